//! A sweep's means against the register count or a varied key.

use super::facet::{Facet, place, placed_table};
use super::means::{Mean, baseline_label, panels, ratio_label};
use super::{Draft, distinct};
use crate::comparison::{Comparison, DATA_DECIMALS};
use crate::figure::{Chart, Point};
use crate::{Cell, Context, Figure, Report, ReportError, Row, Table};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FigureSpec {
    pub kind: FigureKind,
    pub x: Axis,
    pub y: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FigureKind {
    Bars,
    Lines,
}

/// Its values are evenly spaced, whatever they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axis {
    Registers,
    /// A key of [`Row::varied`]. A series that does not vary it is shown at every value.
    Varied(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Of the cost over the baseline's, with its bootstrap 95% interval.
    Geomean,
    /// The mean of what allocation adds to the operations executed.
    Overhead,
}

/// A panel for each machine and weighting, and for each register count unless that is the axis.
pub fn custom_figure(
    context: &Context,
    name: &str,
    spec: &FigureSpec,
) -> Result<Report, ReportError> {
    draft(context, spec, |row| spec.x.label(row))?.report(context, name, name)
}

impl Axis {
    fn value(&self, row: &Row) -> Option<String> {
        match self {
            Self::Registers => Some(row.registers.to_string()),
            Self::Varied(key) => row
                .varied
                .iter()
                .find(|pair| pair.0 == *key)
                .map(|pair| pair.1.clone()),
        }
    }

    /// The series' label, less what this axis shows.
    fn label(&self, row: &Row) -> String {
        match self {
            Self::Varied(key) if self.value(row).is_some() => {
                let others = row.varied.iter().filter(|pair| pair.0 != *key);
                others.fold(row.group.clone(), |label, (key, value)| {
                    format!("{label} {key}={value}")
                })
            }
            _ => row.series.clone(),
        }
    }

    /// Bars keep the experiment's order. Lines join numbers from least to greatest.
    fn groups(&self, rows: &[Row], kind: FigureKind) -> Result<Vec<String>, ReportError> {
        let mut groups = distinct(rows.iter().filter_map(|row| self.value(row)));
        if let (Self::Varied(key), []) = (self, &groups[..]) {
            let keys = rows
                .iter()
                .flat_map(|row| &row.varied)
                .map(|pair| pair.0.as_str());
            return Err(ReportError::NotVaried {
                key: key.clone(),
                choices: distinct(["registers"].into_iter().chain(keys)).join("`, `"),
            });
        }
        if kind == FigureKind::Lines {
            groups.sort_by_key(|group| group.parse().unwrap_or(u64::MAX));
        }
        Ok(groups)
    }
}

impl Measure {
    fn point(self, comparison: &Comparison) -> Option<Point> {
        Some(match self {
            Self::Geomean => Point {
                whisker: comparison.interval().map(|ends| (ends.low, ends.high)),
                ..Point::new(0.0, comparison.geomean()?)
            },
            Self::Overhead => Point::new(0.0, 100.0 * comparison.mean_overhead()?),
        })
    }

    /// A figure with the labels that this measure needs, and nothing else.
    fn figure(self, context: &Context, means: &[Mean]) -> Figure {
        let whiskers = means
            .iter()
            .any(|mean| mean.point.is_some_and(|point| point.whisker.is_some()));
        match self {
            Self::Geomean => Figure {
                y_label: ratio_label(context.rows),
                origin: 1.0,
                origin_label: Some(baseline_label(context.baseline)),
                whisker_label: whiskers.then(|| "Bootstrap 95% interval".into()),
                ..Figure::default()
            },
            Self::Overhead => Figure {
                y_label: "Mean overhead (%)".into(),
                ..Figure::default()
            },
        }
    }

    fn table(self, comparisons: &[Comparison], means: &[Mean]) -> Table {
        let mut table = placed_table(match self {
            Self::Geomean => "x,routines,geomean,ci_low,ci_high",
            Self::Overhead => "x,routines,mean_overhead",
        });
        for (comparison, mean) in comparisons.iter().zip(means) {
            let (low, high) = mean.point.and_then(|point| point.whisker).unzip();
            let values = match self {
                Self::Geomean => vec![comparison.geomean(), low, high],
                Self::Overhead => vec![comparison.mean_overhead()],
            };
            let cells =
                place(mean.row).chain([mean.group.as_ref().into(), comparison.routines().into()]);
            table.push(
                cells.chain(
                    values
                        .into_iter()
                        .map(|value| Cell::optional_real(value, DATA_DECIMALS)),
                ),
            );
        }
        table
    }
}

pub(super) fn draft(
    context: &Context,
    spec: &FigureSpec,
    label: impl Fn(&Row) -> String,
) -> Result<Draft, ReportError> {
    let (facets, x_label) = match &spec.x {
        Axis::Registers => (Facet::across_registers(context.rows)?, "Registers"),
        Axis::Varied(key) => (Facet::by_registers(context.rows)?, key.as_str()),
    };
    let groups = spec.x.groups(context.rows, spec.kind)?;
    let mut comparisons = Comparison::all(context.rows, context.baseline)?;
    if spec.y == Measure::Geomean {
        // The origin's line stands for the baseline, unless that would leave a gap in a sweep.
        let swept = |row| spec.x != Axis::Registers && spec.x.value(row).is_some();
        comparisons.retain(|it| it.series != context.baseline || swept(it.first));
    }
    let means = Vec::from_iter(comparisons.iter().map(|comparison| Mean {
        row: comparison.first,
        label: label(comparison.first),
        group: spec.x.value(comparison.first),
        point: spec.y.point(comparison),
    }));
    let labelled = spec.y.figure(context, &means);
    let figure = Figure {
        chart: match spec.kind {
            FigureKind::Bars => Chart::Bars,
            FigureKind::Lines => Chart::Lines,
        },
        x_label: x_label.into(),
        panels: panels(&facets, &groups, &means, labelled.origin),
        ..labelled
    };
    Ok(Draft {
        figure,
        data: spec.y.table(&comparisons, &means),
        summary: None,
    })
}
