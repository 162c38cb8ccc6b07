//! The series in the order of their program totals.

use spillway_results::standard::{BOUND, CYCLES, LOADS, SAVES, STORES};

use super::Overview;
use crate::comparison::Comparison;
use crate::statistics::geomean;
use crate::table::{Sheet, is_measured};
use crate::{Cell, Table};

type Ranked<'c, 'a> = (Option<usize>, &'c Comparison<'a>);

impl<'a> Overview<'a> {
    pub(super) fn ranking(&self) -> Table {
        let mut rows: Vec<Ranked> = Vec::new();
        for field in self.targets() {
            let ranks = Comparison::ranks(field, |it| it.program_geomean(&[self.metric]));
            let start = rows.len();
            rows.extend(ranks.into_iter().zip(field));
            rows[start..].sort_by_key(|&(rank, _)| rank);
        }
        let lines = self.columns(&rows);
        let mut table = Table::new(lines.columns());
        for (at, line) in lines.rows().iter().enumerate() {
            if at > 0 && rows[at - 1].1.target() != rows[at].1.target() {
                table.push(line.iter().map(|_| Cell::Empty));
            }
            table.push(line.clone());
        }
        table.with_title(self.title()).with_notes(self.notes())
    }

    /// With the decimals of data, since totals that are ranked apart are often that close.
    fn columns(&self, rows: &[Ranked<'_, 'a>]) -> Table {
        let (metric, is_one) = (&[self.metric], self.programs.len() == 1);
        let total = |it: &Comparison, metrics| it.programs().next()?.own(metrics);
        let interval = |(_, it): &Ranked| it.program_interval(metric);
        let has_interval = rows.iter().any(|row| interval(row).is_some());
        let has_bound = is_measured(self.observations, &BOUND);
        let has_cycles = is_measured(self.observations, &CYCLES) && self.metric != &CYCLES;
        let memory = [&LOADS, &STORES, &SAVES];
        self.with_target(Sheet::of(rows), |(_, it)| it.first)
            .column("Rank", |&(rank, _)| rank)
            .column("Allocator", |(_, it)| it.label())
            .column(is_one.then_some("Total"), |(_, it)| total(it, metric))
            .ratio("Ratio", |(_, it)| it.program_geomean(metric))
            .ratio(has_interval.then_some("95% from"), |row| {
                interval(row).map(|it| it.low)
            })
            .ratio(has_interval.then_some("95% to"), |row| {
                interval(row).map(|it| it.high)
            })
            .real("Overhead %", 2, |(_, it)| {
                Some(100.0 * it.program_overhead()?)
            })
            .column(is_one.then_some("Spill code"), |(_, it)| total(it, &memory))
            .column((!is_one).then_some("Wins"), |(_, it)| {
                it.program_wins_and_losses(metric).0
            })
            .column((!is_one).then_some("Losses"), |(_, it)| {
                it.program_wins_and_losses(metric).1
            })
            .ratio(has_bound.then_some("Over bound"), |(_, it)| {
                it.program_over_bound()
            })
            .ratio(has_cycles.then_some("Cycles"), |(_, it)| {
                it.program_geomean(&[&CYCLES])
            })
            .ratio("Routine geomean", |(_, it)| geomean(it.ratios(metric)))
            .data
    }

    fn title(&self) -> String {
        let whose = match self.programs[..] {
            [program] => format!("in {program}"),
            _ => format!("in {} programs", self.programs.len()),
        };
        let machine = match self.comparisons.first() {
            Some(first) if !self.has_machines() => format!(" on {}", first.machine()),
            _ => String::new(),
        };
        format!(
            "{} {whose}{machine}, relative to {}",
            self.quantity(),
            self.baseline
        )
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let routines = self.comparisons.first().map_or(0, Comparison::routines);
        let plural = if routines == 1 { "" } else { "s" };
        let (is_one, has) = (self.programs.len() == 1, |metric| {
            is_measured(self.observations, metric)
        });
        let notes = [
            (
                is_one,
                "Overhead: what allocation adds. Spill code: its loads, stores and saves, as executed.",
            ),
            (
                !is_one,
                "Ratio: the geometric mean of the programs' ratios. Wins and losses count programs.",
            ),
            (
                !is_one,
                "Overhead: what allocation adds to a program, as a mean over programs.",
            ),
            (
                has(&BOUND),
                "Over bound: operations executed, relative to a count that no allocation can go below.",
            ),
            (
                has(&CYCLES) && self.metric != &CYCLES,
                "Cycles: the same ratio for cycles.",
            ),
        ];
        let mean = format!(
            "Routine geomean: the geometric mean over {routines} routine{plural}, which weighs cold and hot alike."
        );
        let notes = notes.into_iter().filter(|note| note.0);
        notes.map(|note| note.1.to_owned()).chain([mean])
    }
}
