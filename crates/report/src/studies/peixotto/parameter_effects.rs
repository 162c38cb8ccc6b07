//! What each parameter is worth, and whether the search's choices of it beat chance.
//!
//! A case is a routine at a register count. Its effects are the costs of its best combination with
//! one parameter changed. Many cases tie under every setting of a parameter, so the choices are
//! tested twice: over all cases, and over those in which some change alters the cost.

use spillway_results::Observation;

use super::chance::{Test, adjust, against_uniform, votes};
use super::choices::{ALL_COUNTS, Cases, is_on, parameters, searched};
use crate::frame::{Dimension, groups};
use crate::statistics::{Estimate, extremes, geomean};
use crate::studies::INTERVAL_NOTE;
use crate::table::{Sheet, heading};
use crate::{Context, Report, ReportError, Result};

const P_DECIMALS: usize = 4;

const EFFECT_NOTES: [&str; 5] = [
    "A case is a routine at one k. Matters: cases in which changing this parameter alone, from the \
     best combination found, changes the cost. Improves: those in which it lowers the cost.",
    "Geomean: the cost after such a change over the cost before, averaged over the other settings, \
     then over k, then over routines. Worst: the largest such ratio.",
    INTERVAL_NOTE,
    "Favourite: the most frequent setting in the cases where the parameter matters.",
    "Promotion implies aggressive-motion. So aggressive-motion is judged only where promotion is \
     off, and the effect of promotion includes that of the motion it brings.",
];

const TEST_NOTES: [&str; 4] = [
    "p: chi-square test of the winning settings against uniform chance, with Holm's adjustment for \
     all the tests in this report. Below 0.05, chance is a poor explanation.",
    "One routine at several k is not several independent cases, so at all k each routine has one \
     vote, shared among its cases. This errs towards chance.",
    "There is no test where a setting expects fewer than 5 votes, or the settings depend on k.",
    "Peixotto (2008) reports no such figures.",
];

/// One parameter in some cases.
struct Finding<'a> {
    parameter: &'a str,
    registers: &'a str,
    cases: usize,
    matters: usize,
    improves: usize,
    change: Estimate,
    worst: Option<f64>,
    favourite: Option<String>,
    /// Over all the cases, and over those where the parameter matters.
    tests: [Option<Test>; 2],
}

/// The cost after each change of `parameter`, over the cost before.
fn changes(case: &Observation, parameter: &str) -> impl Iterator<Item = f64> {
    let effects = case
        .effects
        .iter()
        .filter(move |it| it.parameter == parameter);
    effects.map(|effect| effect.cost as f64 / case.cost() as f64)
}

impl<'a> Finding<'a> {
    fn new(parameter: &'a str, slice: &'a Cases) -> Self {
        let is_masked = |case| parameter == "aggressive-motion" && is_on(case, "promotion");
        let mut cases = slice.all.clone();
        cases.retain(|case| changes(case, parameter).next().is_some() && !is_masked(case));
        let mut matters = cases.clone();
        matters.retain(|case| changes(case, parameter).any(|ratio| ratio != 1.0));
        let improves = |case: &&&Observation| changes(case, parameter).any(|ratio| ratio < 1.0);

        let by_routine = [Dimension::Program, Dimension::Routine];
        let routines = groups(cases.clone(), &by_routine);
        let sensitive = groups(matters.clone(), &by_routine);
        let of_case = |case: &&Observation| geomean(changes(case, parameter));
        let of_routine = |cases: &Vec<&Observation>| geomean(cases.iter().filter_map(of_case));
        let ratios = cases.iter().flat_map(|case| changes(case, parameter));
        let settings = common_settings(parameter, &cases);
        let votes = [&routines, &sensitive].map(|routines| votes(routines, parameter, &settings));
        Self {
            parameter,
            registers: &slice.registers,
            cases: cases.len(),
            matters: matters.len(),
            improves: cases.iter().filter(improves).count(),
            change: Estimate::of(routines.iter().filter_map(of_routine)),
            worst: ratios.reduce(f64::max),
            favourite: sole_maximum(&votes[1]).map(|at| settings[at].clone()),
            tests: votes.map(|votes| against_uniform(&votes)),
        }
    }
}

/// The settings that every case chose from; none if they had different choices.
fn common_settings(parameter: &str, cases: &[&Observation]) -> Vec<String> {
    let mut machines = Vec::from_iter(cases.iter().map(|case| case.key.machine));
    machines.dedup();
    let mut each = machines.iter().map(|machine| searched(parameter, machine));
    let first = each
        .next()
        .filter(|first| each.all(|other| other == *first));
    first.unwrap_or_default()
}

fn sole_maximum(votes: &[f64]) -> Option<usize> {
    let (_, most) = extremes(votes.iter().copied())?;
    // Shares of a vote do not add up exactly.
    let leaders = Vec::from_iter((0..votes.len()).filter(|&at| votes[at] > most - 1e-9));
    (most > 0.0 && leaders.len() == 1).then(|| leaders[0])
}

pub(super) fn parameter_effects(context: &Context) -> Result<Report> {
    let slices = Cases::by_registers(context)?;
    let mut findings = Vec::new();
    for parameter in parameters() {
        let own = Vec::from_iter(slices.iter().map(|it| Finding::new(parameter.name, it)));
        if own.iter().any(|finding| finding.cases > 0) {
            findings.extend(own);
        }
    }
    findings.first().ok_or(ReportError::NoEffects)?;
    let tests = findings.iter_mut().flat_map(|finding| &mut finding.tests);
    adjust(tests.flatten().collect());

    let by_parameter = Vec::from_iter(findings.chunks(slices.len()));
    let tests = |which: usize, title: &str| {
        let sheet = Sheet::of(&by_parameter)
            .titled(format!("Winning settings against chance, {title}"))
            .column(heading("Parameter"), |own| own[0].parameter);
        sheet.each(slices.iter().enumerate(), |sheet, (at, slice)| {
            let title = format!("p, k={}", slice.registers);
            sheet.column(heading(&title), |own| own[at].tests[which].map(shown_p))
        })
    };
    let overall = Vec::from_iter(findings.iter().filter(|it| it.registers == ALL_COUNTS));
    let shown = vec![
        effects(&overall).shown.with_notes(EFFECT_NOTES),
        tests(0, "in all cases").shown,
        tests(1, "where the parameter matters").shown,
    ];
    let data = effects(&Vec::from_iter(&findings)).data;
    Ok(context.tables(data, shown, &TEST_NOTES))
}

fn effects<'a, 'f>(findings: &'a [&'f Finding<'f>]) -> Sheet<'a, &'f Finding<'f>> {
    let tests = [
        ["chi_square", "p", "p_holm"],
        ["matters_chi_square", "matters_p", "matters_p_holm"],
    ];
    Sheet::of(findings)
        .titled("What changing one parameter costs")
        .column(("parameter", "Parameter"), |it| it.parameter)
        .column("registers", |it| it.registers)
        .column(("cases", "Cases"), |it| it.cases)
        .percent(("matters_percent", "Matters %"), |it| {
            (it.matters, it.cases)
        })
        .percent(("improves_percent", "Improves %"), |it| {
            (it.improves, it.cases)
        })
        .column("routines", |it| it.change.routines)
        .ratio(("geomean", "Geomean"), |it| it.change.geomean)
        .interval(|it| it.change.interval)
        .ratio(("worst", "Worst"), |it| it.worst)
        .column(("favourite", "Favourite"), |it| it.favourite.as_ref())
        .each(0..tests.len(), |sheet, at| {
            let [statistic, p, adjusted] = tests[at];
            sheet
                .real(statistic, 2, |it| Some(it.tests[at]?.statistic))
                .real(p, P_DECIMALS, |it| Some(it.tests[at]?.p))
                .real(adjusted, P_DECIMALS, |it| Some(it.tests[at]?.adjusted))
        })
}

fn shown_p(test: Test) -> String {
    match test.adjusted {
        p if p < 0.001 => "<0.001".to_owned(),
        p => format!("{p:.3}"),
    }
}
