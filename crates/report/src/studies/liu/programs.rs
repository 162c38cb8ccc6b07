//! Table 2.1 and Figure 5.10: the programs' live ranges before anything is done to them.

use spillway_data::kernel;
use spillway_data::published::LIU_TABLE_2_1;
use spillway_results::standard::SIZE;
use spillway_results::{Key, Trace};

use super::histogram::{Bins, Histogram, plot};
use super::{PUBLISHED_NOTE, TRACES, draw, namesake, searches, title};
use crate::table::Sheet;
use crate::{Context, Report, Result};

/// The first trace of each program.
fn traces<'a>(context: &Context<'a>) -> Result<Vec<(&'a Key, &'a Trace)>> {
    let mut all = searches(context, TRACES, |log| {
        Some((&log.key, log.trials().next()?.trace.as_ref()?))
    })?;
    all.dedup_by_key(|(key, _)| &key.program);
    Ok(all)
}

pub(super) fn table_2_1(context: &Context) -> Result<Report> {
    let sizes = |key: &Key| {
        let all = context.observations().iter();
        let own = all.filter(|it| it.key.program == key.program && it.label() == key.series.label);
        Vec::from_iter(own.map(|it| it.count(&SIZE)))
    };
    let traces = traces(context)?;
    let sheet = Sheet::of(&traces)
        .titled(title(context, "the programs"))
        .column(("program", "Program"), |(key, _)| &key.program)
        .column(("type", "Type"), |(_, trace)| match trace.floats {
            0 => "Integer",
            _ => "Integer + float",
        })
        .column(("routines", "Routines"), |(key, _)| sizes(key).len())
        .column(("size", "Size"), |(key, _)| sizes(key).iter().sum::<u64>())
        .column(("intervals", "Intervals"), |(_, trace)| {
            trace.degrees.iter().sum::<u32>()
        })
        .real(("published_intervals", "Pub."), 0, |(key, _)| {
            LIU_TABLE_2_1.get([namesake(&key.program)])
        })
        .column(("description", "Description"), |(key, _)| {
            Some(kernel(&key.program)?.description)
        });
    let note = "Size: operations before allocation. Intervals: live ranges before coalescing.";
    let source = PUBLISHED_NOTE.replace("from the running times that", "as");
    Ok(sheet.report(context, &[note, &source]))
}

pub(super) fn figure_5_10(context: &Context) -> Result<Report> {
    // The few that span a routine would otherwise squeeze the rest into a bin or two.
    const HIGHEST: u32 = 29;
    let histograms = Vec::from_iter(traces(context)?.into_iter().map(|(key, trace)| {
        let degrees = (0..trace.degrees.len() as u32).map(|degree| f64::from(degree.min(HIGHEST)));
        let bins = Bins::new(degrees.clone(), 0);
        let ranges = degrees.zip(trace.degrees.iter().copied());
        Histogram::new(key.program.clone(), bins, ranges)
    }));
    let x_label = format!("Degree ({HIGHEST} stands for all higher ones too)");
    let plot = plot(&histograms, &x_label, "Live ranges (%)");
    draw(context, "the degrees of the initial live ranges", plot)
}
