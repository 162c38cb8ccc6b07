//! The routines on which the series differ most, and the settings that searches found.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use spillway_results::Observation;

use super::Overview;
use crate::Table;
use crate::frame::Dimension::{Machine, Program, Registers, Routine, Weights};
use crate::frame::groups;
use crate::table::Sheet;
use crate::text::printable;

const MOST_ROUTINES: usize = 5;
const MOST_SETTINGS: usize = 24;
/// In characters. C++ has names of any length.
const MOST_NAME: usize = 36;

/// One routine on one machine at one k, under the series that do best and worst on it.
#[derive(Clone, Copy, Debug)]
pub struct Difference<'a> {
    pub best: &'a Observation,
    pub worst: &'a Observation,
    size: u64,
}

impl<'a> Overview<'a> {
    /// The greatest first. Each routine comes once, on the target where its difference is greatest.
    pub fn differences(&self) -> Vec<Difference<'a>> {
        let value = |it: &&&Observation| it.count(self.metric);
        let cases = groups(
            self.observations,
            &[Program, Routine, Machine, Registers, Weights],
        );
        let mut all = Vec::from_iter(cases.iter().filter_map(|case| {
            let (best, worst) = (
                case.iter().min_by_key(value)?,
                case.iter().max_by_key(value)?,
            );
            let size = value(&worst) - value(&best);
            (size > 0).then_some(Difference { best, worst, size })
        }));
        all.sort_by_key(|it| Reverse(it.size));
        let mut seen = BTreeSet::new();
        all.retain(|it| seen.insert(it.best.name()));
        all.truncate(MOST_ROUTINES);
        all
    }

    pub fn differences_table(&self, differences: &[Difference<'a>]) -> Table {
        let routines = Sheet::of(differences)
            .column((self.programs.len() > 1).then_some("Program"), |it| {
                &it.best.key.program
            })
            .column("Routine", |it| shortened(&it.best.key.routine));
        let table = self
            .with_target(routines, |it| it.best)
            .column("Difference", |it| it.size)
            .column("Best", |it| it.best.label())
            .column("Worst", |it| it.worst.label());
        let quantity = self.quantity().to_lowercase();
        table
            .data
            .with_title(format!("Where the allocators differ most, in {quantity}"))
    }

    /// What the searches chose: for each program that has one setting, and for the routines that differ most.
    pub fn settings(&self, differences: &[Difference]) -> Option<String> {
        let mut lines = Vec::new();
        for comparison in self
            .comparisons
            .iter()
            .filter(|it| it.first.key.series.seed.is_some())
        {
            let all = Vec::from_iter(comparison.observations());
            for program in all.chunk_by(|a, b| a.key.program == b.key.program) {
                let mut line = |what: &str, it: &Observation| {
                    let target = self.describe_target(it);
                    lines.push(format!(
                        "{what} on {target}, by {}:\n    {}\n",
                        printable(it.label()),
                        printable(&it.allocator)
                    ));
                };
                if program
                    .iter()
                    .all(|it| it.allocator == program[0].allocator)
                {
                    line(&printable(&program[0].key.program), program[0]);
                    continue;
                }
                let is_listed = |it: &&&Observation| {
                    let key = |it: &'_ Observation| (it.key.machine, it.key.weights);
                    differences
                        .iter()
                        .any(|other| other.best.name() == it.name() && key(other.best) == key(it))
                };
                for it in program.iter().filter(is_listed) {
                    let (program, routine) = it.name();
                    line(
                        &printable(&format!("{} in {program}", shortened(routine))),
                        it,
                    );
                }
            }
        }
        if lines.len() > MOST_SETTINGS {
            lines.truncate(MOST_SETTINGS);
            lines.push("...\n".to_owned());
        }
        (!lines.is_empty()).then(|| {
            format!(
                "Settings found, as they differ from the defaults\n\n{}",
                lines.concat()
            )
        })
    }
}

fn shortened(name: &str) -> String {
    match name.chars().count() > MOST_NAME {
        true => name
            .chars()
            .take(MOST_NAME - 3)
            .chain("...".chars())
            .collect(),
        false => name.to_owned(),
    }
}
