//! Figure 6.4: Table 6.3's means over all routines, as bars.

use super::headline::Headline;
use super::published::Measure;
use crate::comparison::{Comparison, DATA_DECIMALS};
use crate::figure::{Bar, BarChart, BarSeries, Chart};
use crate::{Cell, Figure, FigureStyle, OutputFile, Provenance, Report, ReportError, Row, Table};

/// Draws what [`table_6_3`](crate::table_6_3) tabulates, from the same arguments.
pub fn figure_6_4(
    rows: &[Row],
    published_csv: &str,
    provenance: &Provenance,
    style: &FigureStyle,
) -> Result<Report, ReportError> {
    let headline = Headline::new(rows, published_csv)?;
    let figure = Figure {
        chart: Chart::Bars(bar_chart(&headline)),
        warning: provenance.warning(),
        notes: headline.label_notes().collect(),
    };
    let data = data_table(&headline)
        .with_title(provenance.title("Figure 6.4, all routines"))
        .with_notes(provenance.notes());
    let mut files = figure.files("figure-6.4", style)?;
    files.push(OutputFile::new("figure-6.4.csv", data.to_csv()));
    Ok(Report {
        text: data.to_text(),
        data,
        files,
    })
}

fn bar_chart(headline: &Headline) -> BarChart {
    let groups: Vec<_> = headline
        .comparisons
        .chunk_by(|a, b| a.registers == b.registers)
        .collect();
    let series = |&version: &&str| {
        let in_group = |group: &&[Comparison]| {
            bar(
                headline,
                group
                    .iter()
                    .find(|comparison| comparison.series == version)?,
            )
        };
        BarSeries {
            label: legend(headline, version),
            bars: groups.iter().map(in_group).collect(),
        }
    };
    BarChart {
        x_label: "Registers".into(),
        y_label: "Relative operations (geometric mean)".into(),
        groups: groups
            .iter()
            .map(|group| group[0].registers.to_string())
            .collect(),
        series: headline.versions.iter().map(series).collect(),
        origin: 1.0,
        origin_label: Some("Chaitin-Briggs".into()),
        whisker_label: Some("/σ to ×σ".into()),
        marker_label: Some("Published mean (Peixotto 2008)".into()),
    }
}

fn bar(headline: &Headline, comparison: &Comparison) -> Option<Bar> {
    let ratio = comparison.ratio()?;
    Some(Bar {
        value: ratio.mean,
        whisker: Some((ratio.over_sigma(), ratio.times_sigma())),
        marker: headline.published(comparison, Measure::Geomean),
    })
}

fn legend(headline: &Headline, version: &str) -> String {
    match version {
        "AC" => "Adapted (AC)".into(),
        "EC" => "Engineered (EC)".into(),
        "CC" => "Classic (CC)".into(),
        _ => headline.label(version),
    }
}

fn data_table(headline: &Headline) -> Table {
    let columns = "registers,version,routines,geomean,times_sigma,over_sigma,published_geomean";
    let mut table = Table::new(columns.split(','));
    for comparison in &headline.comparisons {
        let [mean, _, times_sigma, over_sigma] = comparison.ratio_cells(DATA_DECIMALS);
        table.push([
            comparison.registers.into(),
            comparison.series.into(),
            comparison.routines().into(),
            mean,
            times_sigma,
            over_sigma,
            Cell::optional_real(
                headline.published(comparison, Measure::Geomean),
                DATA_DECIMALS,
            ),
        ]);
    }
    table
}
