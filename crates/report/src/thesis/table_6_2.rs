//! Table 6.2: each extension alone and all combined, here with what each achieves.

use crate::comparison::Comparison;
use crate::frame::{Key, groups};
use crate::results::Results;
use crate::sheet::{INTERVAL_NOTE, by_registers, report};
use crate::{Cell, Context, Report, ReportError, Row, Table};

const SERIES_NOTE: &str =
    "b: most operations in a block; 0 is no limit. Allocator: the text that replays the series.";

const NOTES: [&str; 3] = [
    "Each cell: geometric mean of operations executed, relative to Chaitin-Briggs, and its 95% \
     interval.",
    INTERVAL_NOTE,
    "Peixotto (2008) prints no numbers for these. The thesis reports that only local-2 and global matter \
     alone, and that local-2 comes within 5 to 8% of Chaitin-Briggs. The claims report tests both.",
];

pub(super) fn table_6_2(context: &Context) -> Result<Report, ReportError> {
    let results = Results::new(context)?;
    let columns = "series,block_size,allocator,registers,routines,geomean,ci_low,ci_high";
    let mut data = Table::new(columns.split(','));
    let mut series_table = Table::new(["Series", "b", "Allocator"])
        .with_title("Table 6.2, each extension alone and all combined")
        .with_notes([SERIES_NOTE]);
    let mut means = by_registers(&["Series", "b"], &results.registers, &[])
        .with_title("Table 6.2, what each series achieves");
    let rows = Vec::from_iter(
        context
            .rows
            .iter()
            .filter(|row| row.series != context.baseline),
    );
    for series in groups(&rows, &[Key::Series])? {
        let labels = labels(&series);
        series_table.push(labels.clone());
        let mut line = labels[..2].to_vec();
        for &k in &results.registers {
            let estimate = results.get(&series[0].series, k).map(Comparison::estimate);
            if let Some(estimate) = estimate {
                data.push([&labels[..], &[k.into()], &estimate.cells()].concat());
            }
            line.push(estimate.map(|estimate| estimate.to_string()).into());
        }
        means.push(line);
    }
    Ok(report(
        context,
        "table-6.2",
        data,
        vec![series_table, means],
        &NOTES,
    ))
}

fn labels(series: &[&Row]) -> [Cell; 3] {
    let first = series[0];
    let (name, block_size) = match &first.varied[..] {
        [(parameter, size)] if parameter == "block-size" => {
            (&first.group, size.parse::<u32>().ok())
        }
        _ => (&first.series, None),
    };
    let fixed = series.iter().all(|row| row.allocator == first.allocator);
    let allocator = if fixed {
        &first.allocator
    } else {
        "(differs by routine)"
    };
    [name.into(), block_size.into(), allocator.into()]
}
