//! The inclusion property: whether what is best spilled with more registers is also spilled with
//! fewer.

use spillway_alloc::spilling::{NESTS, SPILL_COST};
use spillway_results::{Observation, Role};

use super::PUBLISHED_NOTE;
use crate::frame::Dimension::{Program, Registers, Routine};
use crate::frame::groups;
use crate::studies::one_machine::register_counts;
use crate::table::Sheet;
use crate::{Cell, Context, Report, Result};

const PUBLISHED_PERCENT: f64 = 99.83;

const NOTES: [&str; 3] = [
    "At k, a routine nests if some optimum with one more register spills only what some optimum with \
     k does. It is open if the solver's limits leave that undecided. Nesting: percent of the decided.",
    "Spilling: the routines that must spill at k; the others nest trivially. All: those that nest at every \
     k here, fail at some k, or neither. Diouf went on until nothing spilled, which can only add failures.",
    PUBLISHED_NOTE,
];

/// The routines at one register count, or at all.
struct Line {
    registers: Option<u32>,
    must_spill: Option<usize>,
    /// Whether each routine nests, if that was decided.
    verdicts: Vec<Option<bool>>,
}

impl Line {
    fn count(&self, verdict: Option<bool>) -> usize {
        self.verdicts.iter().filter(|&&it| it == verdict).count()
    }
}

/// A routine fails if it does at any k, and otherwise is open if it is at any.
fn at_every_k(routine: &[&Observation]) -> Option<bool> {
    let has = |verdict| routine.iter().any(|it| it.flag(&NESTS) == verdict);
    let mut verdicts = [Some(false), None].into_iter();
    verdicts.find(|&verdict| has(verdict)).unwrap_or(Some(true))
}

pub(super) fn inclusion(context: &Context) -> Result<Report> {
    let label = context.label_of(Role::Optimal)?;
    register_counts(context.observations())?;
    let optimal = || (context.observations().iter()).filter(|it| it.label() == label);
    let mut lines = Vec::from_iter(groups(optimal(), &[Registers]).iter().map(|all| Line {
        registers: Some(all[0].registers()),
        must_spill: Some(all.iter().filter(|it| it.count(&SPILL_COST) > 0).count()),
        verdicts: all.iter().map(|it| it.flag(&NESTS)).collect(),
    }));
    lines.sort_by_key(|line| line.registers);
    let routines = groups(optimal(), &[Program, Routine]);
    lines.push(Line {
        registers: None,
        must_spill: None,
        verdicts: routines.iter().map(|it| at_every_k(it)).collect(),
    });
    let decided = |it: &Line| it.verdicts.len() - it.count(None);
    let published = |it: &Line| it.registers.is_none().then_some(PUBLISHED_PERCENT);
    let sheet = Sheet::of(&lines)
        .titled("Routines whose optimal spill sets nest")
        .column(("registers", "k"), |it| {
            it.registers.map_or("All".into(), Cell::from)
        })
        .column(("routines", "Routines"), |it| it.verdicts.len())
        .column(("spilling", "Spilling"), |it| it.must_spill)
        .column(("nest", "Nest"), |it| it.count(Some(true)))
        .column(("fail", "Fail"), |it| it.count(Some(false)))
        .column(("open", "Open"), |it| it.count(None))
        .percent(("percent", "Nesting"), |it| {
            (it.count(Some(true)), decided(it))
        })
        .real(("published_percent", "Pub."), 2, published);
    Ok(sheet.report(context, &NOTES))
}
