//! Table 6.3: the adapted, engineered and classic allocators against Chaitin-Briggs.

use super::headline::Headline;
use super::published::Measure;
use crate::comparison::{Comparison, DATA_DECIMALS, PUBLISHED_DECIMALS, SHOWN_DECIMALS};
use crate::row::routines_file;
use crate::sheet::{INTERVAL_NOTE, PUBLISHED_NOTE, weights_note};
use crate::{Cell, Provenance, Report, ReportError, Row, Table};

const EXPLANATION: [&str; 6] = [
    "Geomean: geometric mean over routines of operations executed, relative to Chaitin-Briggs.",
    "σ: geometric standard deviation. k: registers in each class. n: routines. Lower is better.",
    "AC, EC, CC: the priority-based allocator adapted to each routine, engineered, and classic.",
    INTERVAL_NOTE,
    PUBLISHED_NOTE,
    "The subset leaves out, as the thesis did, routines with an operation too wide for k registers.",
];

/// Compares every series in `rows` with the series `CB`.
///
/// `published_csv` has the columns `registers,allocator,measure,value`. A series or register count
/// that it lacks gets empty cells.
pub fn table_6_3(
    rows: &[Row],
    published_csv: &str,
    provenance: &Provenance,
) -> Result<Report, ReportError> {
    let headline = Headline::new(rows, published_csv)?;
    let subsets: Vec<_> = headline
        .comparisons
        .iter()
        .map(Comparison::subset)
        .collect();
    let shown = vec![
        beside_published(&headline, &headline.comparisons).with_title("Table 6.3, all routines"),
        beside_published(&headline, &subsets)
            .with_title("Table 6.3, the thesis's subset")
            .with_notes(EXPLANATION)
            .with_notes(weights_note(rows))
            .with_notes(headline.label_notes()),
    ];
    let data = data_table(&headline, &subsets);
    let mut report = Report::of_tables("table-6.3", data, shown, provenance);
    report.files.push(routines_file("table-6.3", rows));
    Ok(report)
}

fn beside_published(headline: &Headline, comparisons: &[Comparison]) -> Table {
    let columns = "k,Version,n,Geomean,σ,×σ,/σ,95%,Pub.,Pub. σ,Pub. ×σ,Pub. /σ";
    let mut table = Table::new(columns.split(','));
    for comparison in comparisons {
        let labels = [
            comparison.registers.into(),
            headline.label(comparison.series).into(),
            comparison.routines().into(),
        ];
        let published = Measure::ALL.map(|measure| {
            Cell::optional_real(headline.published(comparison, measure), PUBLISHED_DECIMALS)
        });
        let ours = comparison.ratio_cells(SHOWN_DECIMALS);
        let interval = comparison.interval().map(|interval| interval.to_string());
        table.push([&labels[..], &ours, &[interval.into()], &published].concat());
    }
    table
}

fn data_table(headline: &Headline, subsets: &[Comparison]) -> Table {
    let columns = "registers,version,routines,geomean,geo_stddev,times_sigma,over_sigma,\
                   published_geomean,subset_routines,subset_geomean,ci_low,ci_high,\
                   subset_ci_low,subset_ci_high";
    let mut table = Table::new(columns.split(','));
    for (all, subset) in headline.comparisons.iter().zip(subsets) {
        let mut cells = vec![
            all.registers.into(),
            all.series.into(),
            all.routines().into(),
        ];
        cells.extend(all.ratio_cells(DATA_DECIMALS));
        cells.extend([
            Cell::optional_real(headline.published(all, Measure::Geomean), DATA_DECIMALS),
            subset.routines().into(),
            Cell::optional_real(subset.ratio().map(|ratio| ratio.mean), DATA_DECIMALS),
        ]);
        cells.extend(
            [all, subset]
                .into_iter()
                .flat_map(|c| c.interval_cells(DATA_DECIMALS)),
        );
        table.push(cells);
    }
    table
}
