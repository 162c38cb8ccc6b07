//! Every allocator on every machine, against Chaitin-Briggs and against the lower bound.

mod plot;
mod standings;

use std::cmp::Ordering;

use spillway_results::standard::{BASE, BOUND, BOUND_KIND, COST, OPS};

use self::standings::Standings;
use crate::comparison::Comparison;
use crate::frame::Pair;
use crate::program_totals::ProgramTotal;
use crate::table::{Sheet, guidance, heading, is_measured};
use crate::{Context, Report, Result, Table, nested};

pub(super) const DETAILS: &[&str] = &["-bounds.csv", "-programs.csv", "-routines.csv"];

const NOTES: [&str; 7] = [
    "Ratio: the operations that a program executes in all, relative to the baseline, as a geometric mean over programs. Ranks follow it.",
    "95%: Student's interval for that mean, if there are at least five programs.",
    "Overhead: operations added for each of the program's own, as a mean over programs. Saved: how \
     much less that is than the baseline's. Its cell is empty where the overhead is more than twice the baseline's.",
    "Wins and losses: programs with fewer and more operations than under the baseline.",
    "Over bound: a program's operations relative to its lower bound, as a geometric mean. It does not hold for an allocator that reorders.",
    "Routine geomean: the geometric mean of the routines' ratios, which weighs a cold routine like a hot one.",
    "Optima: the routines whose bound is a proven optimum. The others have a dual bound. The two columns after it are means over those routines.",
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
    files.push(context.csv("-programs", programs(&entries)));
    files.push(context.csv("-routines", routines(&entries)));
    let has_bound = is_measured(context.observations(), &BOUND);
    let notes = &NOTES[..NOTES.len() - usize::from(!has_bound)];
    context.tables(sheet.data, shown, notes).with(files)
}

fn in_percent(share: Option<f64>) -> Option<f64> {
    share.map(|share| 100.0 * share)
}

/// The percentage of the baseline's overhead, if it has any, that this one is below it.
fn saved(overhead: Option<f64>, baseline: Option<f64>) -> Option<f64> {
    Some(100.0 * (1.0 - overhead? / baseline.filter(|&whole| whole > 0.0)?))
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
    let sheet = Sheet::of(entries)
        .column("machine", |(_, it)| it.machine())
        .column("registers", |(_, it)| it.registers())
        .column(("rank", "Rank"), |(all, it)| all.rank(it))
        .column(("allocator", "Allocator"), |(_, it)| it.label())
        .column("guidance", |(_, it)| guidance(it.first));
    over_programs(over_routines(sheet))
}

fn over_routines<'a>(sheet: Sheet<'a, Entry<'a>>) -> Sheet<'a, Entry<'a>> {
    let firsts = |&(all, it): &Entry<'a>| {
        it.observations()
            .filter(|it| all.rank_on_routine(it) == 1)
            .count()
    };
    let ratios = |(_, it): &Entry<'a>| {
        let named = |pair: &Pair| {
            (
                format!("{} {}", pair.own.key.program, pair.own.key.routine),
                pair.ratio(),
            )
        };
        greatest_win_and_loss(it.pairs.iter().map(named))
    };
    sheet
        .column("routines", |(_, it)| it.routines())
        .ratio("mean_overhead", |(_, it)| it.mean_overhead())
        .real("overhead_percent", 2, |(_, it)| {
            in_percent(it.mean_overhead())
        })
        .real("saved_percent", 1, |(all, it)| {
            saved(it.mean_overhead(), all.baseline.mean_overhead())
        })
        .ratio("geomean", |(_, it)| it.geomean())
        .ratio("ci_low", |(_, it)| Some(it.estimate().interval?.low))
        .ratio("ci_high", |(_, it)| Some(it.estimate().interval?.high))
        .column("wins", |(_, it)| it.better(&[&COST]))
        .column("losses", |(_, it)| it.worse(&[&COST]))
        .column("firsts", firsts)
        .ratio("over_bound", |(_, it)| it.over_bound())
        .ratio("over_optimum", |(_, it)| proven(it).over_bound())
        .ratio("over_dual", |(_, it)| unproven(it).over_bound())
        .column("greatest_win", |entry| ratios(entry).0)
        .column("greatest_loss", |entry| ratios(entry).1)
        .column("routine_rank", |(all, it)| all.routine_rank(it))
}

fn over_programs<'a>(sheet: Sheet<'a, Entry<'a>>) -> Sheet<'a, Entry<'a>> {
    let saved = |(all, it): &Entry| saved(it.program_overhead(), all.baseline.program_overhead());
    // "1000% less" tells a reader nothing that the overhead does not.
    let shown_saving = |entry| saved(entry).filter(|&percent| percent >= -100.0);
    let interval = |(_, it): &Entry| it.program_interval(&[&COST]);
    let ratios = |(_, it): &Entry| {
        let named = |it: ProgramTotal| Some((it.name().to_owned(), it.ratio(&[&COST])?));
        greatest_win_and_loss(it.programs().filter_map(named))
    };
    sheet
        .column("programs", |(_, it)| it.programs().count())
        .ratio(("program_geomean", "Ratio"), |(_, it)| {
            it.program_geomean(&[&COST])
        })
        .ratio(("program_ci_low", "95% from"), |entry| {
            Some(interval(entry)?.low)
        })
        .ratio(("program_ci_high", "95% to"), |entry| {
            Some(interval(entry)?.high)
        })
        .real(("program_overhead_percent", "Overhead %"), 2, |(_, it)| {
            in_percent(it.program_overhead())
        })
        .real("program_saved_percent", 1, saved)
        .real(heading("Saved %"), 1, shown_saving)
        .column(("program_wins", "Wins"), |(_, it)| {
            it.program_wins_and_losses(&[&COST]).0
        })
        .column(("program_losses", "Losses"), |(_, it)| {
            it.program_wins_and_losses(&[&COST]).1
        })
        .ratio(("program_over_bound", "Over bound"), |(_, it)| {
            it.program_over_bound()
        })
        .ratio(heading("Routine geomean"), |(_, it)| it.geomean())
        .column(heading("Greatest win"), |entry| ratios(entry).0)
        .column(heading("Greatest loss"), |entry| ratios(entry).1)
}

/// Each as its name and ratio, if there is one.
fn greatest_win_and_loss(
    ratios: impl Iterator<Item = (String, f64)>,
) -> (Option<String>, Option<String>) {
    let ratios = Vec::from_iter(ratios);
    let by_ratio = |a: &&(String, f64), b: &&(String, f64)| a.1.total_cmp(&b.1);
    let show = |(name, ratio): &(String, f64)| format!("{name} {ratio:.2}");
    let win = ratios.iter().min_by(by_ratio).filter(|it| it.1 < 1.0);
    let loss = ratios.iter().max_by(by_ratio).filter(|it| it.1 > 1.0);
    (win.map(show), loss.map(show))
}

fn bounds<'a>(all: &'a [Standings<'a>]) -> Sheet<'a, Standings<'a>> {
    let overhead = |it: &Standings| it.leader().program_bound_overhead();
    Sheet::of(all)
        .titled("The lower bound, and how far the leader is above it")
        .column(("machine", "Machine"), |it| it.leader().machine())
        .column(("registers", "k"), |it| it.leader().registers())
        .column("routines", |it| it.leader().routines())
        .column("optima", |it| proven(it.leader()).routines())
        .real("overhead_percent", 2, |it| in_percent(it.bound()))
        .real("saved_percent", 1, |it| {
            saved(it.bound(), it.baseline.mean_overhead())
        })
        .column("leader", |it| it.leader().label())
        .ratio("over_optimum", |it| proven(it.leader()).over_bound())
        .ratio("over_dual", |it| unproven(it.leader()).over_bound())
        .real(("program_overhead_percent", "Overhead %"), 2, |it| {
            in_percent(overhead(it))
        })
        .real(("program_saved_percent", "Saved %"), 1, |it| {
            saved(overhead(it), it.baseline.program_overhead())
        })
        .column(heading("Leader"), |it| it.leader().label())
        .ratio(("program_over_bound", "Over bound"), |it| {
            it.leader().program_over_bound()
        })
        .column(heading("Routines"), |it| it.leader().routines())
        .column(heading("Optima"), |it| proven(it.leader()).routines())
        .ratio(heading("Over optima"), |it| {
            proven(it.leader()).over_bound()
        })
        .ratio(heading("Over dual bounds"), |it| {
            unproven(it.leader()).over_bound()
        })
}

/// Each allocator's total on each program.
fn programs(entries: &[Entry]) -> Table {
    let rows = nested(entries, |(_, entry)| entry.programs());
    Sheet::of(&rows)
        .column("machine", |((_, entry), _)| entry.machine())
        .column("registers", |((_, entry), _)| entry.registers())
        .column("allocator", |((_, entry), _)| entry.label())
        .column("guidance", |((_, entry), _)| guidance(entry.first))
        .column("program", |(_, it)| it.name())
        .each([&BASE, &OPS, &BOUND], |sheet, metric| {
            sheet.column(metric.name, |(_, it)| it.own(&[metric]))
        })
        .ratio("ratio", |(_, it)| it.ratio(&[&COST]))
        .data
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
