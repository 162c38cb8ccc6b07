//! Each spiller's cost over the optimum, with the operations that it then executes.

use super::{COST_NOTE, OPTIMAL, costs, over_optimum, results, spilling};
use crate::draft::distinct;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::row::routines_file;
use crate::sheet::{Sheet, percent, ratio};
use crate::{Cell, Context, Figure, Report, ReportError};

const NAME: &str = "diouf-spill-cost";

const NOTES: [&str; 4] = [
    COST_NOTE,
    "Spilling: how many those routines are. Optimal: the percentage of them at the optimum. Total: \
     their costs' sum over the optima's.",
    "Executed: operations, relative to the optimal spiller's, by geometric mean over all routines.",
    "Proven: the routines whose optimum is proven. Gap: the largest of the others', in percent.",
];

pub(super) fn spill_cost(context: &Context) -> Result<Report, ReportError> {
    let results = results(context)?;
    let mut sheet = Sheet::new(
        "Spill cost over the optimum",
        "registers=k,version=Version,routines,spilling=Spilling,cost=Cost,total_cost=Total,\
         optimal_percent=Optimal,executed=Executed,mean_overhead=Overhead,proven=Proven,largest_gap=Gap",
    );
    for comparison in &results.comparisons {
        let (count, hits) = (
            costs(comparison).count(),
            costs(comparison).filter(|(own, best)| own == best).count(),
        );
        let [own, best] = costs(comparison).fold([0.0; 2], |sums, (own, best)| {
            [sums[0] + own as f64, sums[1] + best as f64]
        });
        let all = || comparison.pairs.iter().map(|pair| spilling(pair.row));
        let gap = all().filter_map(|it| it.gap()).reduce(f64::max);
        sheet.push(vec![
            comparison.registers.into(),
            comparison.series.into(),
            comparison.routines().into(),
            comparison.first.spilling.map(|_| count).into(),
            ratio(over_optimum(comparison)),
            ratio((count > 0).then(|| own / best)),
            percent(hits, count),
            ratio(comparison.geomean()),
            ratio(comparison.mean_overhead()),
            gap.map(|_| all().filter(|it| it.is_proven()).count())
                .into(),
            Cell::optional_real(gap, 3),
        ]);
    }
    let labels = distinct(
        results
            .comparisons
            .iter()
            .map(|it| it.series)
            .filter(|&series| series != OPTIMAL),
    );
    let panel = |title: &str, measure: fn(&crate::comparison::Comparison) -> Option<f64>| {
        let line = |&label: &&str| {
            let point = |&k: &u32| Some(Point::new(k.into(), measure(results.get(label, k)?)?));
            Series {
                label: label.to_owned(),
                points: results.registers.iter().rev().filter_map(point).collect(),
            }
        };
        let series = Vec::from_iter(labels.iter().map(line));
        let heights = series
            .iter()
            .flat_map(|line| &line.points)
            .map(|point| point.y);
        Panel {
            title: Some(title.to_owned()),
            x: Scale::Whole {
                low: 0.0,
                high: f64::from(results.registers[0] + 1),
            },
            y: Scale::linear(heights.chain([1.0])),
            series,
            level: None,
            relief: None,
        }
    };
    let figure = Figure {
        chart: Chart::Lines,
        x_label: "Registers".into(),
        y_label: "Relative to optimal-spill".into(),
        panels: vec![
            panel("Spill cost", over_optimum),
            panel("Operations executed", |it| it.geomean()),
        ],
        origin: 1.0,
        origin_label: Some(OPTIMAL.into()),
        warning: context.provenance.warning(),
        ..Figure::default()
    };
    let mut report = sheet.report(context, NAME, &NOTES);
    report.files.extend(figure.files(NAME, context.style)?);
    report.files.push(routines_file(NAME, context.rows));
    Ok(report)
}
