//! Table 6.4: the 20 largest routines that the thesis's allocator accepts at every register count.

use spillway_data::published::TABLE_6_4;

use super::printed::Printed;
use crate::comparison::{Comparison, PUBLISHED_DECIMALS, SHOWN_DECIMALS};
use crate::results::Results;
use crate::sheet::{INTERVAL_NOTE, PUBLISHED_NOTE, ratio, report};
use crate::{Cell, Context, Report, ReportError, Row, Table};

pub(crate) const LARGEST: usize = 20;

/// The published table's name for its last row.
const GEOMEAN: &str = "GEOMEAN";

const NOTES: [&str; 6] = [
    "Operations executed, relative to Chaitin-Briggs. Size: static operations before allocation.",
    "These are the largest routines that are in the thesis's subset at every k, up to 20 of them.",
    INTERVAL_NOTE,
    PUBLISHED_NOTE,
    "Equal names are not equal code: a published ratio is that of another routine of the same \
     name, and the published means are over the thesis's own 20. It prints none for k=24.",
    "The published ratios of debico and repvid under CC at k=16 may have been swapped.",
];

pub(super) fn table_6_4(context: &Context) -> Result<Report, ReportError> {
    let results = Results::new(context)?;
    let printed = Printed::<3>::parse(TABLE_6_4)?;
    let largest = results.largest(LARGEST)?;
    let columns = "registers,version,program,routine,size,ratio,ci_low,ci_high,published_ratio";
    let mut data = Table::new(columns.split(','));
    let mut shown = Vec::new();
    for &k in &results.registers {
        let version = |comparison| Version::new(comparison, &largest, &printed);
        let versions = Vec::from_iter(results.at(k).map(version));
        for version in &versions {
            version.record(k, &largest, &mut data);
        }
        let title = format!("Table 6.4, the {} largest routines, k={k}", largest.len());
        shown.push(side_by_side(&versions, &largest).with_title(title));
    }
    Ok(report(context, "table-6.4", data, shown, &NOTES))
}

/// A series' column at one register count.
struct Version<'a> {
    name: &'a str,
    /// For each routine, and then the geometric mean and the two ends of its interval.
    ours: Vec<Option<f64>>,
    /// In the same order.
    published: Vec<Cell>,
}

impl<'a> Version<'a> {
    fn new(all: &Comparison<'a>, largest: &[&Row], printed: &Printed<3>) -> Self {
        let comparison = all.only(largest);
        let ratio = |row: &&Row| {
            let mut pairs = comparison.pairs.iter();
            Some(pairs.find(|pair| pair.row.name() == row.name())?.ratio())
        };
        let interval = comparison.interval();
        let summary = [
            comparison.geomean(),
            interval.map(|i| i.low),
            interval.map(|i| i.high),
        ];
        let k = all.registers.to_string();
        let names = largest
            .iter()
            .map(|row| row.routine.as_str())
            .chain([GEOMEAN]);
        let published = names.map(|name| printed.cell([name, &k, all.series], PUBLISHED_DECIMALS));
        Self {
            name: all.series,
            ours: largest.iter().map(ratio).chain(summary).collect(),
            published: published.chain([Cell::Empty, Cell::Empty]).collect(),
        }
    }

    fn record(&self, registers: u32, largest: &[&Row], data: &mut Table) {
        for at in 0..=largest.len() {
            let end = |offset: usize| ratio(self.ours[at + offset].filter(|_| at == largest.len()));
            let mut cells = vec![registers.into(), self.name.into()];
            cells.extend(labels(largest, at));
            cells.extend([
                ratio(self.ours[at]),
                end(1),
                end(2),
                self.published[at].clone(),
            ]);
            data.push(cells);
        }
    }
}

fn labels(largest: &[&Row], at: usize) -> [Cell; 3] {
    match largest.get(at) {
        Some(row) => [
            Cell::from(&row.program),
            Cell::from(&row.routine),
            row.size.into(),
        ],
        None => [
            Cell::Empty,
            [GEOMEAN, "95% from", "95% to"][at - largest.len()].into(),
            Cell::Empty,
        ],
    }
}

fn side_by_side(versions: &[Version], largest: &[&Row]) -> Table {
    let mut columns = ["Program", "Routine", "Size"].map(String::from).to_vec();
    columns.extend(versions.iter().map(|version| version.name.to_owned()));
    let in_thesis = |version: &&Version| version.published[largest.len()] != Cell::Empty;
    let published = Vec::from_iter(versions.iter().filter(in_thesis));
    columns.extend(
        published
            .iter()
            .map(|version| format!("Pub. {}", version.name)),
    );
    let mut table = Table::new(columns);
    for at in 0..largest.len() + 3 {
        let ours = versions
            .iter()
            .map(|v| Cell::optional_real(v.ours[at], SHOWN_DECIMALS));
        let theirs = published
            .iter()
            .map(|version| version.published[at].clone());
        table.push(labels(largest, at).into_iter().chain(ours).chain(theirs));
    }
    table
}
