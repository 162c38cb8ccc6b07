//! Table 6.1: the programs and their routines.

use spillway_data::kernel;
use spillway_results::standard::{BASE, SIZE};

use super::namesakes::published_programs;
use crate::frame::Dimension::{Program, Routine};
use crate::frame::{Totals, groups, totals};
use crate::table::Sheet;
use crate::{Context, Report, ReportError, Result};

const NOTES: [&str; 3] = [
    "Operations, Largest: static operations before allocation, in all routines and in the \
     largest. Executed: operations that those routines execute before allocation.",
    "Pub.: the routines of the program of that name in Peixotto (2008), where wave5 is wave5X.",
    "The bundled programs are of the same kinds as the thesis's, but are not the same code.",
];

fn name<'a>(program: &Totals<'a>) -> &'a str {
    &program.members[0].key.program
}

fn published(program: &Totals) -> Option<f64> {
    let counts = published_programs(name(program)).map(|(_, routines)| routines);
    counts.reduce(|a, b| a + b)
}

pub(super) fn table_6_1(context: &Context) -> Result<Report> {
    context.observations().first().ok_or(ReportError::NoRows)?;
    let routines = groups(context.observations(), &[Program, Routine]);
    let programs = totals(routines.iter().map(|it| it[0]), &[Program], &[&SIZE, &BASE]);
    // A line for each program, and one for all.
    let mut lines = Vec::from_iter(programs.chunks(1).map(|one| (name(&one[0]), one)));
    lines.push(("TOTAL", &programs));
    let sum = |all: &[Totals], metric| all.iter().filter_map(|it| it.get(metric)).sum::<i128>();
    let sheet = Sheet::of(&lines)
        .titled("Table 6.1, the programs")
        .column(("suite", "Suite"), |(name, _)| {
            Some(kernel(name)?.group.to_string())
        })
        .column(("program", "Program"), |&(name, _)| name)
        .column(("routines", "Routines"), |(_, all)| {
            all.iter().map(|it| it.members.len()).sum::<usize>()
        })
        .real(("published_routines", "Pub."), 0, |(_, all)| {
            all.iter().filter_map(published).reduce(|a, b| a + b)
        })
        .column(("operations", "Operations"), |(_, all)| sum(all, &SIZE))
        .column(("largest", "Largest"), |(_, all)| {
            let routines = all.iter().flat_map(|it| &it.members);
            routines.map(|it| it.count(&SIZE)).max()
        })
        .column(("executed", "Executed"), |(_, all)| sum(all, &BASE))
        .column(("description", "Computes"), |(name, _)| {
            Some(kernel(name)?.description)
        });
    Ok(sheet.report(context, &NOTES))
}
