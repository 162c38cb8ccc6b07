//! Figure 6.4: Table 6.3's means over all routines, as bars.

use super::facet::Facet;
use super::means::{Mean, baseline_label, panels, ratio_label};
use super::{Draft, distinct};
use crate::comparison::{Comparison, DATA_DECIMALS};
use crate::figure::Point;
use crate::thesis::headline::Headline;
use crate::thesis::published::Measure;
use crate::{Cell, Context, Figure, Report, ReportError, Table, Weights};

pub(super) fn figure_6_4(context: &Context) -> Result<Report, ReportError> {
    let headline = Headline::new(context.rows, spillway_data::published::TABLE_6_3)?;
    let means = Vec::from_iter(headline.comparisons.iter().map(|comparison| Mean {
        row: comparison.first,
        label: legend(&headline, comparison.series),
        group: Some(comparison.registers.to_string()),
        point: bar(&headline, comparison),
    }));
    let groups = distinct(means.iter().filter_map(|mean| mean.group.clone()));
    let figure = Figure {
        x_label: "Registers".into(),
        y_label: ratio_label(context.rows),
        panels: panels(
            &Facet::across_registers(context.rows)?,
            &groups,
            &means,
            1.0,
        ),
        origin: 1.0,
        origin_label: Some(baseline_label("CB")),
        whisker_label: Some("/σ to ×σ".into()),
        marker_label: Some("Published mean (Peixotto 2008)".into()),
        notes: headline.label_notes().collect(),
        ..Figure::default()
    };
    let draft = Draft {
        figure,
        data: data_table(&headline),
        summary: None,
    };
    draft.report(context, "figure-6.4", "Figure 6.4, all routines")
}

fn bar(headline: &Headline, comparison: &Comparison) -> Option<Point> {
    let ratio = comparison.ratio()?;
    Some(Point {
        whisker: Some((ratio.over_sigma(), ratio.times_sigma())),
        marker: headline.published(comparison, Measure::Geomean),
        ..Point::new(0.0, ratio.mean)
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

/// Unless the weights are 1, `weights` comes last.
fn data_table(headline: &Headline) -> Table {
    let columns = "registers,version,routines,geomean,times_sigma,over_sigma,published_geomean,\
                   ci_low,ci_high";
    let weighted = headline
        .comparisons
        .iter()
        .any(|it| it.weights != Weights::default());
    let mut table = Table::new(columns.split(',').chain(weighted.then_some("weights")));
    for comparison in &headline.comparisons {
        let [mean, _, times_sigma, over_sigma] = comparison.ratio_cells(DATA_DECIMALS);
        let published = headline.published(comparison, Measure::Geomean);
        let mut cells = vec![
            comparison.registers.into(),
            comparison.series.into(),
            comparison.routines().into(),
            mean,
            times_sigma,
            over_sigma,
            Cell::optional_real(published, DATA_DECIMALS),
        ];
        cells.extend(comparison.interval_cells(DATA_DECIMALS));
        cells.extend(weighted.then(|| comparison.weights.to_string().into()));
        table.push(cells);
    }
    table
}
