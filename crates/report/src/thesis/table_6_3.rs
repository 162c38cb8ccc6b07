//! Table 6.3: the adapted, engineered and classic allocators against Chaitin-Briggs.

use super::headline::Headline;
use super::published::Measure;
use crate::comparison::{Comparison, DATA_DECIMALS};
use crate::row::routine_table;
use crate::{Cell, OutputFile, Provenance, Report, ReportError, Row, Table};

const SHOWN_DECIMALS: usize = 3;
const PUBLISHED_DECIMALS: usize = 2;

const EXPLANATION: [&str; 5] = [
    "Geomean: geometric mean over routines of operations executed, relative to Chaitin-Briggs.",
    "σ: geometric standard deviation. k: registers in each class. Lower is better.",
    "AC, EC, CC: the priority-based allocator adapted to each routine, engineered, and classic.",
    "Pub.: as published by Peixotto (2008), who measured other programs.",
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
    let shown = [
        beside_published(&headline, &headline.comparisons)
            .with_title(provenance.title("Table 6.3, all routines")),
        beside_published(&headline, &subsets)
            .with_title(provenance.title("Table 6.3, the thesis's subset"))
            .with_notes(EXPLANATION)
            .with_notes(headline.label_notes())
            .with_notes(provenance.notes()),
    ];
    let both = |render: fn(&Table) -> String| shown.each_ref().map(render).join("\n");
    let data = data_table(&headline, &subsets);
    let routines = routine_table(rows, &[("version", |row| row.series.as_str().into())]);
    let files = vec![
        OutputFile::new("table-6.3.csv", data.to_csv()),
        OutputFile::new("table-6.3-routines.csv", routines.to_csv()),
        OutputFile::new("table-6.3.md", both(Table::to_markdown)),
        OutputFile::new("table-6.3.tex", both(Table::to_latex)),
    ];
    Ok(Report {
        text: both(Table::to_text),
        data,
        files,
    })
}

fn beside_published(headline: &Headline, comparisons: &[Comparison]) -> Table {
    let columns = "k,Version,Routines,Geomean,σ,×σ,/σ,Pub. mean,Pub. σ,Pub. ×σ,Pub. /σ";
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
        table.push(labels.into_iter().chain(ours).chain(published));
    }
    table
}

fn data_table(headline: &Headline, subsets: &[Comparison]) -> Table {
    let columns = "registers,version,routines,geomean,geo_stddev,times_sigma,over_sigma,\
                   published_geomean,subset_routines,subset_geomean";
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
        table.push(cells);
    }
    table
}
