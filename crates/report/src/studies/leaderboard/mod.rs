//! Every allocator on every machine, against Chaitin-Briggs and against the lower bound.

mod plot;
mod standings;

use std::cmp::Ordering;

use spillway_results::standard::{BASE, BOUND, BOUND_KIND, COST, OPS};

use self::standings::Standings;
use super::INTERVAL_NOTE;
use crate::comparison::Comparison;
use crate::frame::Pair;
use crate::table::{Sheet, guidance, heading, is_measured};
use crate::{Context, Report, Result, Table, nested};

pub(super) const DETAILS: &[&str] = &["-bounds.csv", "-routines.csv"];

const NOTES: [&str; 5] = [
    "Overhead: operations added for each of the routine's own, as a mean over routines. Saved: how \
     much less that is than the baseline's. Its cell is empty where the overhead is more than twice the baseline's.",
    "Geomean: geometric mean of operations executed, relative to the baseline.",
    INTERVAL_NOTE,
    "Wins and losses: routines with fewer and more operations than under the baseline. Firsts: \
     those where no allocator has fewer.",
    "Over bound: geometric mean of operations executed, relative to the lower bound. It does not hold for an allocator that reorders.",
];

pub(super) fn with_times(context: &Context) -> Result<Report> {
    let all = Standings::all(context)?;
    Ok(report(context, &all).with(plot::files(context, &all)?))
}

pub(super) fn tables(context: &Context) -> Result<Report> {
    Ok(report(context, &Standings::all(context)?))
}

/// An allocator, and the standings that it is in.
type Entry<'a> = (&'a Standings<'a>, &'a Comparison<'a>);

fn report(context: &Context, all: &[Standings]) -> Report {
    let entries = nested(all, |standings| &standings.entries);
    let sheet = ranking(&entries);
    let mut shown =
        sheet.shown_by(|(all, _)| format!("{}, against {}", all.title(), context.baseline));
    let mut files = Vec::new();
    if is_measured(context.observations(), &BOUND) {
        let bounds = bounds(all);
        shown.push(bounds.shown);
        files.push(context.csv("-bounds", bounds.data));
    }
    files.push(context.csv("-routines", routines(&entries)));
    context.tables(sheet.data, shown, &NOTES).with(files)
}

fn in_percent(share: Option<f64>) -> Option<f64> {
    share.map(|share| 100.0 * share)
}

/// Over the routines whose bound is a proven optimum.
fn proven<'a>(comparison: &Comparison<'a>) -> Comparison<'a> {
    comparison.only(|pair| pair.own.word(&BOUND_KIND) == Some("optimum"))
}

/// Over the routines that have only a dual bound.
fn unproven<'a>(comparison: &Comparison<'a>) -> Comparison<'a> {
    comparison.only(|pair| pair.own.word(&BOUND_KIND) == Some("dual"))
}

fn ranking<'a>(entries: &'a [Entry<'a>]) -> Sheet<'a, Entry<'a>> {
    let saved = |(all, it): &Entry| in_percent(all.saved(it.mean_overhead()));
    // "1000% less" tells a reader nothing that the overhead does not.
    let shown_saving = |entry| saved(entry).filter(|&percent| percent >= -100.0);
    let firsts = |&(all, it): &Entry<'a>| {
        it.observations()
            .filter(|it| all.rank_on_routine(it) == 1)
            .count()
    };
    let by_ratio = |a: &&Pair, b: &&Pair| a.ratio().total_cmp(&b.ratio());
    let name = |it: &Pair| {
        let (program, routine) = it.own.name();
        format!("{program} {routine} {:.2}", it.ratio())
    };
    Sheet::of(entries)
        .column("machine", |(_, it)| it.machine())
        .column("registers", |(_, it)| it.registers())
        .column(("rank", "Rank"), |(all, it)| all.rank(it))
        .column(("allocator", "Allocator"), |(_, it)| it.label())
        .column("guidance", |(_, it)| guidance(it.first))
        .column("routines", |(_, it)| it.routines())
        .ratio("mean_overhead", |(_, it)| it.mean_overhead())
        .real(("overhead_percent", "Overhead %"), 2, |(_, it)| {
            in_percent(it.mean_overhead())
        })
        .real("saved_percent", 1, saved)
        .real(heading("Saved %"), 1, shown_saving)
        .ratio(("geomean", "Geomean"), |(_, it)| it.geomean())
        .interval(|(_, it)| it.estimate().interval)
        .column(("wins", "Wins"), |(_, it)| it.better(&[&COST]))
        .column(("losses", "Losses"), |(_, it)| it.worse(&[&COST]))
        .column(("firsts", "Firsts"), firsts)
        .ratio(("over_bound", "Over bound"), |(_, it)| it.over_bound())
        .ratio("over_optimum", |(_, it)| proven(it).over_bound())
        .ratio("over_dual", |(_, it)| unproven(it).over_bound())
        .column(("greatest_win", "Greatest win"), |(_, it)| {
            let least = it.pairs.iter().min_by(by_ratio);
            least.filter(|pair| pair.ratio() < 1.0).map(name)
        })
        .column(("greatest_loss", "Greatest loss"), |(_, it)| {
            let greatest = it.pairs.iter().max_by(by_ratio);
            greatest.filter(|pair| pair.ratio() > 1.0).map(name)
        })
}

fn bounds<'a>(all: &'a [Standings<'a>]) -> Sheet<'a, Standings<'a>> {
    Sheet::of(all)
        .titled("The lower bound, and how far the leader is above it")
        .column(("machine", "Machine"), |it| it.leader().machine())
        .column(("registers", "k"), |it| it.leader().registers())
        .column(("routines", "Routines"), |it| it.leader().routines())
        .column(("optima", "Optima"), |it| proven(it.leader()).routines())
        .real(("overhead_percent", "Overhead %"), 2, |it| {
            in_percent(it.bound())
        })
        .real(("saved_percent", "Saved %"), 1, |it| {
            in_percent(it.saved(it.bound()))
        })
        .column(("leader", "Leader"), |it| it.leader().label())
        .ratio(("over_optimum", "Over optima"), |it| {
            proven(it.leader()).over_bound()
        })
        .ratio(("over_dual", "Over dual bounds"), |it| {
            unproven(it.leader()).over_bound()
        })
}

/// Each allocator's wins and losses, routine by routine.
fn routines(entries: &[Entry]) -> Table {
    let rows = nested(entries, |(_, entry)| &entry.pairs);
    let outcome = |pair: &Pair| match pair.own.cost().cmp(&pair.baseline.cost()) {
        Ordering::Less => "win",
        Ordering::Equal => "tie",
        Ordering::Greater => "loss",
    };
    Sheet::of(&rows)
        .column("machine", |(_, it)| it.own.key.machine.name())
        .column("registers", |(_, it)| it.own.registers())
        .column("allocator", |(_, it)| it.own.label())
        .column("guidance", |(_, it)| guidance(it.own))
        .column("program", |(_, it)| &it.own.key.program)
        .column("routine", |(_, it)| &it.own.key.routine)
        .each([&BASE, &OPS, &BOUND], |sheet, metric| {
            sheet.column(metric.name, |(_, it)| it.own.get(metric))
        })
        .ratio("ratio", |(_, it)| it.ratio())
        .column("outcome", |(_, it)| outcome(it))
        .column("rank", |((all, _), it)| all.rank_on_routine(it.own))
        .data
}
