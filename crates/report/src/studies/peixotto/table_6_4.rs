//! Table 6.4: the 20 largest routines that the thesis's allocator accepts at every register count.

use spillway_data::published::TABLE_6_4;
use spillway_results::Observation;
use spillway_results::standard::SIZE;

use super::namesakes::published_routine;
use super::subset::largest;
use super::{PUBLISHED_DECIMALS, PUBLISHED_NOTE, published_name};
use crate::comparison::Comparison;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result, Table, nested};

const NOTES: [&str; 6] = [
    "Operations executed, relative to Chaitin-Briggs. Size: static operations before allocation.",
    "These are the largest routines that are in the thesis's subset at every k, up to 20 of them.",
    INTERVAL_NOTE,
    PUBLISHED_NOTE,
    "Equal names are not equal code: a published ratio is that of another routine of the same \
     name, and the published means are over the thesis's own 20. It prints none for k=24.",
    "The published ratios of debico and repvid under CC at k=16 may have been swapped.",
];

#[derive(Clone, Copy, PartialEq)]
enum Line<'a> {
    Routine(&'a Observation),
    Geomean,
    IntervalLow,
    IntervalHigh,
}

impl<'a> Line<'a> {
    fn routine(self) -> Option<&'a Observation> {
        match self {
            Line::Routine(routine) => Some(routine),
            _ => None,
        }
    }

    fn name(self) -> &'a str {
        match self {
            Line::Routine(routine) => &routine.key.routine,
            Line::Geomean => "GEOMEAN",
            Line::IntervalLow => "95% from",
            Line::IntervalHigh => "95% to",
        }
    }

    fn ratio(self, version: &Comparison) -> Option<f64> {
        match self {
            Line::Routine(routine) => {
                let mut pairs = version.pairs.iter();
                Some(pairs.find(|it| it.own.name() == routine.name())?.ratio())
            }
            Line::Geomean => version.geomean(),
            Line::IntervalLow => Some(version.estimate().interval?.low),
            Line::IntervalHigh => Some(version.estimate().interval?.high),
        }
    }

    fn published(self, version: &Comparison) -> Option<f64> {
        let k = version.registers().to_string();
        let name = match self {
            Line::Routine(routine) => published_routine(&routine.key)?.1,
            _ => self.name(),
        };
        TABLE_6_4.get([name, &k, published_name(version.role())?])
    }
}

fn with_routine<'a, T>(sheet: Sheet<'a, T>, line: fn(&T) -> Line) -> Sheet<'a, T> {
    sheet
        .column(("program", "Program"), |it| {
            Some(&line(it).routine()?.key.program)
        })
        .column(("routine", "Routine"), |it| line(it).name())
        .column(("size", "Size"), |it| line(it).routine()?.get(&SIZE))
}

pub(super) fn table_6_4(context: &Context) -> Result<Report> {
    let comparisons = Comparisons::new(context, context.baseline)?;
    let largest = largest(context, &comparisons);
    let is_large = |routine: &Observation| largest.iter().any(|it| it.name() == routine.name());
    let versions = comparisons.others();
    let versions = Vec::from_iter(versions.map(|it| it.only(|pair| is_large(pair.own))));
    let mut lines = Vec::from_iter(largest.iter().map(|routine| Line::Routine(routine)));
    lines.push(Line::Geomean);

    let rows = nested(&versions, |_| lines.clone());
    let data = Sheet::of(&rows)
        .column("registers", |(version, _)| version.registers())
        .column("version", |(version, _)| version.label());
    let data = with_routine(data, |&(_, line)| line)
        .ratio("ratio", |(version, line)| line.ratio(version))
        .interval(|(it, line)| it.estimate().interval.filter(|_| *line == Line::Geomean))
        .real("published_ratio", PUBLISHED_DECIMALS, |(version, line)| {
            line.published(version)
        });

    lines.extend([Line::IntervalLow, Line::IntervalHigh]);
    let shown = comparisons.registers.iter().map(|&k| {
        let versions = Vec::from_iter(versions.iter().filter(|it| it.registers() == k));
        let title = format!("Table 6.4, the {} largest routines, k={k}", largest.len());
        side_by_side(&lines, &versions).with_title(title)
    });
    Ok(context.tables(data.data, shown.collect(), &NOTES))
}

fn side_by_side(lines: &[Line], versions: &[&Comparison]) -> Table {
    let in_thesis = versions
        .iter()
        .filter(|it| Line::Geomean.published(it).is_some());
    with_routine(Sheet::of(lines), |&line| line)
        .each(versions, |sheet, version| {
            sheet.ratio(heading(version.label()), |line| line.ratio(version))
        })
        .each(in_thesis, |sheet, version| {
            let title = format!("Pub. {}", version.label());
            sheet.real(heading(&title), PUBLISHED_DECIMALS, |line| {
                line.published(version)
            })
        })
        .shown
}
