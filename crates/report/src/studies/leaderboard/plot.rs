//! Each allocator's overhead and time. Times differ from run to run, so they have a file of their own.

use spillway_results::standard::MICROS;

use super::standings::Standings;
use crate::comparison::Comparison;
use crate::figure::{Chart, Column, Panel, Point, Scale, Series, machine_name};
use crate::table::{Sheet, guidance};
use crate::{Context, Figure, OutputFile, Result};

const NOTE: &str = "Overhead: operations added for each 100 that a program executes before allocation, \
    as a mean over programs. It is negative where allocation deletes more than it adds. Each panel has \
    its own scale. ms: the time to allocate all routines that ran. The lower bound does not hold for an \
    allocator that reorders.";

/// The bound's row, and its series.
const BOUND: &str = "lower bound";

/// A time too short to measure counts as a microsecond.
fn micros(entry: &Comparison) -> i128 {
    entry.total(&[&MICROS]).unwrap_or(0).max(1)
}

/// An allocator, or the bound, which has no time.
struct Row<'a> {
    label: &'a str,
    percent: Option<f64>,
    micros: Option<i128>,
}

fn rows<'a>(standings: &Standings<'a>) -> Vec<Row<'a>> {
    let bound = standings.leader().program_bound_overhead();
    let bound = bound.map(|share| Row {
        label: BOUND,
        percent: Some(100.0 * share),
        micros: None,
    });
    let entries = standings.entries.iter().map(|it| Row {
        label: it.label(),
        percent: it.program_overhead().map(|share| 100.0 * share),
        micros: Some(micros(it)),
    });
    bound.into_iter().chain(entries).collect()
}

/// A few allocators are so far above the rest that they would hide the differences, so the scale
/// ends before them.
fn scale(rows: &[Row]) -> Scale {
    const MOST_MEDIANS: f64 = 2.5;
    /// So that a bar that is cut short is still the longest.
    const ROOM_FOR_CUT: f64 = 1.3;
    let mut rising = Vec::from_iter(rows.iter().filter_map(|row| row.percent));
    rising.sort_by(f64::total_cmp);
    let low = rising.first().map_or(0.0, |least| least.min(0.0));
    let median = rising.get(rising.len() / 2).copied().unwrap_or(0.0);
    let limit = (low + MOST_MEDIANS * (median - low)).max(1.0);
    let greatest = rising.last().copied().unwrap_or(0.0);
    let kept = rising
        .into_iter()
        .filter(|&it| it <= limit)
        .fold(1.0, f64::max);
    let high = (low + ROOM_FOR_CUT * (kept - low)).min(greatest.max(kept));
    Scale::Linear { low, high }
}

fn panel(standings: &Standings) -> Panel {
    let rows = rows(standings);
    let series = |label, is_timed: bool| {
        let own = (0u32..)
            .zip(&rows)
            .filter(|it| it.1.micros.is_some() == is_timed);
        let points = own.filter_map(|(at, row)| Some(Point::new(row.percent?, at.into())));
        Series::new(label, points)
    };
    let mut series = vec![series("allocator", true), series(BOUND, false)];
    series.retain(|it| !it.points.is_empty());
    let column = |heading: &str, cell: &dyn Fn(&Row) -> Option<String>| Column {
        heading: heading.into(),
        cells: rows
            .iter()
            .map(|row| cell(row).unwrap_or_default())
            .collect(),
    };
    let is_quick = rows
        .iter()
        .filter_map(|row| row.micros)
        .any(|it| it < 10_000);
    let milliseconds = |micros| format!("{:.*}", usize::from(is_quick), micros as f64 / 1e3);
    let machine = &standings.leader().first.key.machine;
    let title = (standings.title()).replacen(&machine.name(), &machine_name(machine), 1);
    let labels = Scale::Groups(rows.iter().map(|row| row.label.into()).collect());
    Panel {
        columns: vec![
            column("%", &|row| Some(format!("{:.1}", row.percent?))),
            column("ms", &|row| row.micros.map(milliseconds)),
        ],
        ..Panel::new(title, scale(&rows), labels, series)
    }
}

pub(super) fn files(context: &Context, all: &[Standings]) -> Result<Vec<OutputFile>> {
    let figure = Figure::new(Chart::Rows, "Overhead", "")
        .with_panels(all.iter().map(panel))
        .with_notes([NOTE])
        .with_notes(context.provenance.guidance());
    let entries = Vec::from_iter(all.iter().flat_map(|standings| &standings.entries));
    let times = Sheet::of(&entries)
        .column("machine", |it| it.machine())
        .column("registers", |it| it.registers())
        .column("allocator", |it| it.label())
        .column("guidance", |it| guidance(it.first))
        .ratio("mean_overhead", |it| it.mean_overhead())
        .column("micros", |it| micros(it))
        .ratio("program_overhead", |it| it.program_overhead());
    let mut files = context.pictures("", figure)?;
    files.push(context.csv("-times", times.data));
    Ok(files)
}
