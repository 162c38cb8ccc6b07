//! What each parameter is worth, and whether the search's choices of it beat chance.
//!
//! A case is a routine at a register count. Its effects are the costs of its best combination with
//! one parameter changed. Many cases tie under every setting of a parameter, so the choices are
//! tested twice: over all cases, and over those in which some change alters the cost.

use super::chance::{Test, adjust, against_uniform, votes};
use crate::comparison::Estimate;
use crate::frame::{Key, groups};
use crate::results::adapted_cases;
use crate::sheet::{INTERVAL_NOTE, Sheet, percent, ratio, report};
use crate::statistics::{Geometric, extremes};
use crate::thesis::frequencies::{ALL_COUNTS, slices};
use crate::{Cell, Context, ParameterFacts, Report, ReportError, Row, Table};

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
    favourite: Option<&'a str>,
    /// Over all the cases, and over those where the parameter matters.
    tests: [Option<Test>; 2],
}

/// The cost after each change of `parameter`, over the cost before.
fn changes<'a>(row: &'a Row, parameter: &'a str) -> impl Iterator<Item = f64> + 'a {
    let effects = row.effects.iter().filter(move |e| e.parameter == parameter);
    effects.map(|effect| effect.cost as f64 / row.cost() as f64)
}

impl<'a> Finding<'a> {
    fn new(
        facts: &'a ParameterFacts,
        registers: &'a str,
        all: &[&Row],
    ) -> Result<Self, ReportError> {
        let parameter = facts.name.as_str();
        let masked =
            |row: &Row| parameter == "aggressive-motion" && row.setting("promotion") == Some("on");
        let mut cases = all.to_vec();
        cases.retain(|row| !masked(row) && changes(row, parameter).next().is_some());
        let mut matters = cases.clone();
        matters.retain(|row| changes(row, parameter).any(|ratio| ratio != 1.0));
        let improves = cases
            .iter()
            .filter(|row| changes(row, parameter).any(|ratio| ratio < 1.0));

        let by_routine = |cases| groups(cases, &[Key::Program, Key::Routine]);
        let (routines, sensitive) = (by_routine(&cases)?, by_routine(&matters)?);
        let of_case = |row: &&Row| Some(Geometric::of(changes(row, parameter))?.mean);
        let of_routine =
            |cases: &Vec<&Row>| Some(Geometric::of(cases.iter().filter_map(of_case))?.mean);
        let settings = common_settings(facts, &cases);
        let votes = [&routines, &sensitive].map(|routines| votes(routines, parameter, settings));
        Ok(Self {
            parameter,
            registers,
            cases: cases.len(),
            matters: matters.len(),
            improves: improves.count(),
            change: Estimate::of(&Vec::from_iter(routines.iter().filter_map(of_routine))),
            worst: extremes(cases.iter().flat_map(|row| changes(row, parameter)))
                .map(|ends| ends.1),
            favourite: sole_maximum(&votes[1]).map(|at| settings[at].as_str()),
            tests: votes.map(|votes| against_uniform(&votes)),
        })
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = vec![
            self.parameter.into(),
            self.registers.into(),
            self.cases.into(),
        ];
        cells.extend([self.matters, self.improves].map(|part| percent(part, self.cases)));
        cells.extend(self.change.cells());
        cells.extend([ratio(self.worst), self.favourite.into()]);
        for test in self.tests {
            cells.push(Cell::optional_real(test.map(|test| test.statistic), 2));
            let both = [test.map(|test| test.p), test.map(|test| test.adjusted)];
            cells.extend(both.map(|p| Cell::optional_real(p, P_DECIMALS)));
        }
        cells
    }
}

/// The settings that every case chose from; none if they had different choices.
fn common_settings<'a>(facts: &'a ParameterFacts, cases: &[&Row]) -> &'a [String] {
    let mut each = cases.iter().map(|row| facts.settings(row.registers));
    let first = each.next().unwrap_or_default();
    if each.all(|settings| settings == first) {
        first
    } else {
        &[]
    }
}

fn sole_maximum(votes: &[f64]) -> Option<usize> {
    let (_, most) = extremes(votes.iter().copied())?;
    // Shares of a vote do not add up exactly.
    let leaders = Vec::from_iter((0..votes.len()).filter(|&at| votes[at] > most - 1e-9));
    (most > 0.0 && leaders.len() == 1).then(|| leaders[0])
}

pub(super) fn parameter_effects(context: &Context) -> Result<Report, ReportError> {
    let cases = adapted_cases(context.rows)?;
    if cases.iter().all(|row| row.effects.is_empty()) {
        return Err(ReportError::NoEffects);
    }
    let slices = slices(context.rows, &cases);
    let mut findings = Vec::new();
    for facts in context.parameters {
        let mut own = Vec::new();
        for (registers, cases) in &slices {
            own.push(Finding::new(facts, registers, cases)?);
        }
        if own.iter().any(|finding| finding.cases > 0) {
            findings.push(own);
        }
    }
    adjust(
        findings
            .iter_mut()
            .flatten()
            .flat_map(|f| f.tests.iter_mut().flatten())
            .collect(),
    );

    let mut sheet = Sheet::new(
        "What changing one parameter costs",
        "parameter=Parameter,registers,cases=Cases,matters_percent=Matters %,\
         improves_percent=Improves %,routines,geomean=Geomean,ci_low=95% from,ci_high=95% to,\
         worst=Worst,favourite=Favourite,chi_square,p,p_holm,matters_chi_square,matters_p,matters_p_holm",
    );
    for finding in findings.iter().flatten() {
        if finding.registers == ALL_COUNTS {
            sheet.push(finding.cells());
        } else {
            sheet.data.push(finding.cells());
        }
    }
    let tests = |which: usize, title: &str| {
        let headings = slices.iter().map(|slice| format!("p, k={}", slice.0));
        let mut table = Table::new(["Parameter".to_owned()].into_iter().chain(headings));
        for own in &findings {
            let values = own
                .iter()
                .map(|finding| finding.tests[which].map(shown_p).into());
            table.push([own[0].parameter.into()].into_iter().chain(values));
        }
        table.with_title(format!("Winning settings against chance, {title}"))
    };
    let shown = vec![
        sheet.shown.with_notes(EFFECT_NOTES),
        tests(0, "in all cases"),
        tests(1, "where the parameter matters"),
    ];
    Ok(report(
        context,
        "parameter-effects",
        sheet.data,
        shown,
        &TEST_NOTES,
    ))
}

fn shown_p(test: Test) -> String {
    match test.adjusted {
        p if p < 0.001 => "<0.001".to_owned(),
        p => format!("{p:.3}"),
    }
}
