//! Table 6.2: each extension alone and all combined, here with what each achieves.

use spillway_results::Observation;

use crate::frame::{Dimension, groups};
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result, nested};

const SERIES_NOTE: &str =
    "b: most operations in a block; 0 is no limit. Allocator: the text that replays the series.";

const NOTES: [&str; 3] = [
    "Each cell: geometric mean of operations executed, relative to Chaitin-Briggs, and its 95% \
     interval.",
    INTERVAL_NOTE,
    "Peixotto (2008) prints no numbers for these. The thesis reports that only local-2 and global matter \
     alone, and that local-2 comes within 5 to 8% of Chaitin-Briggs. The claims report tests both.",
];

/// One series, at every register count.
struct Extension<'a> {
    label: &'a str,
    /// The label, less the block size.
    name: &'a str,
    block_size: Option<u32>,
    allocator: &'a str,
}

impl<'a> Extension<'a> {
    fn new(observations: Vec<&'a Observation>) -> Self {
        let (series, allocator) = (&observations[0].key.series, &observations[0].allocator);
        let block_size = series
            .value_of("block-size")
            .filter(|_| series.varied.len() == 1);
        let is_fixed = observations.iter().all(|it| it.allocator == *allocator);
        Self {
            label: &series.label,
            name: block_size.map_or(&series.label, |_| &series.group),
            block_size: block_size.and_then(|size| size.parse().ok()),
            allocator: if is_fixed {
                allocator
            } else {
                "(differs by routine)"
            },
        }
    }
}

pub(super) fn table_6_2(context: &Context) -> Result<Report> {
    let comparisons = Comparisons::new(context, context.baseline)?;
    let series = groups(context.observations(), &[Dimension::Series]);
    let mut extensions = Vec::from_iter(series.into_iter().map(Extension::new));
    extensions.retain(|it| it.label != context.baseline);
    let rows = nested(&extensions, |extension| {
        let others = comparisons.others();
        others.filter(|it| it.label() == extension.label)
    });
    let data = Sheet::of(&rows)
        .column("series", |(extension, _)| extension.name)
        .column("block_size", |(extension, _)| extension.block_size)
        .column("allocator", |(extension, _)| extension.allocator)
        .column("registers", |(_, it)| it.registers())
        .estimate(|(_, it)| it.estimate());
    let named = |title| {
        Sheet::of(&extensions)
            .titled(format!("Table 6.2, {title}"))
            .column(heading("Series"), |it| it.name)
            .column(heading("b"), |it| it.block_size)
    };
    let allocators = named("each extension alone and all combined")
        .column(heading("Allocator"), |it| it.allocator);
    let means = named("what each series achieves").each(&comparisons.registers, |sheet, &k| {
        let mean = |it: &Extension| Some(comparisons.labelled(it.label, k)?.estimate().to_string());
        sheet.column(heading(&format!("k={k}")), mean)
    });
    let shown = vec![allocators.shown.with_notes([SERIES_NOTE]), means.shown];
    Ok(context.tables(data.data, shown, &NOTES))
}
