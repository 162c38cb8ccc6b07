//! What a `[[figure]]` shows upwards: its values, their columns in CSV, and the words for them.

use spillway_results::standard::{COPIES, COST, JUMPS, LOADS, OPS, REMATS, SAVES, STORES};
use spillway_results::{
    Average, Axis, FigureKind, FigureRequest, Measure, Metric, Observation, Sum,
};

use super::Case;
use crate::comparison::Comparison;
use crate::figure::means::relative_to;
use crate::figure::{Chart, Point};
use crate::statistics::{Estimate, Interval, mean};
use crate::table::{Sheet, is_measured, is_weighted};
use crate::{Context, Figure};

/// The layers of a stack, from the bottom.
static SPILL_CODE: [(&Metric, &str); 6] = [
    (&LOADS, "Loads"),
    (&STORES, "Stores"),
    (&COPIES, "Copies"),
    (&REMATS, "Rematerializations"),
    (&JUMPS, "Jumps"),
    (&SAVES, "Saves and restores"),
];

const STACK_NOTE: &str = "A bar is the operations of these kinds that are executed, for each 100 executed \
    before allocation. It can be higher than the net overhead, since copies include the program's own, and \
    allocation also deletes operations.";
const ZERO_NOTE: &str = "A ratio with 0 on either side is left out of the geometric mean.";

pub(super) struct Quantity<'r> {
    pub(super) request: &'r FigureRequest,
    /// The kinds of spill code that were measured.
    layers: Vec<(&'static Metric, &'static str)>,
    is_weighted: bool,
}

impl<'r> Quantity<'r> {
    pub(super) fn new(request: &'r FigureRequest, all: &[Observation]) -> Self {
        let layers = SPILL_CODE.into_iter().filter(|it| is_measured(all, it.0));
        Self {
            request,
            layers: layers.collect(),
            is_weighted: is_weighted(all),
        }
    }

    /// A routine that never ran executes nothing, but it is part of a program's size.
    pub(super) fn counts_every_routine(&self) -> bool {
        let metric = self.request.y.metric();
        self.request.by == Average::Programs && metric.is_some_and(|it| it != &COST)
    }

    /// The geometric mean of the ratios to the baseline, and its interval.
    fn ratio(&self, case: &Case, metric: &Metric) -> (Option<f64>, Option<Interval>) {
        let (it, metrics) = (&case.comparison, &[metric]);
        if self.request.by == Average::Routines {
            let estimate = Estimate::of(it.ratios(metrics));
            return (estimate.geomean, estimate.interval);
        }
        // A program's ratio may be 0, though that has no place in a geometric mean.
        let program = it.programs().next().filter(|_| case.is_one_program);
        let is_zero =
            program.is_some_and(|it| it.own(metrics) == Some(0) && it.baseline(metrics) > Some(0));
        let geomean = it.program_geomean(metrics).or(is_zero.then_some(0.0));
        (geomean, it.program_interval(metrics))
    }

    fn overhead(&self, it: &Comparison) -> Option<f64> {
        match self.request.by {
            Average::Routines => it.mean_overhead(),
            Average::Programs => it.program_overhead(),
        }
    }

    fn mean(&self, it: &Comparison, metric: &Metric) -> Option<f64> {
        if self.request.by == Average::Routines {
            return it.mean_of(&[metric]);
        }
        mean(it.programs().filter_map(|program| match metric.sum {
            Sum::Total => Some(program.own(&[metric])? as f64),
            Sum::Never => {
                (it.only(|pair| pair.own.key.program == program.name())).mean_of(&[metric])
            }
        }))
    }

    /// For each 100 operations executed before allocation.
    fn percent(&self, it: &Comparison, metric: &Metric) -> Option<f64> {
        let shares = it
            .programs()
            .map(|it| it.overhead(metric).map_or(0.0, |added| added + 1.0));
        let share = match self.request.by {
            Average::Routines => it.per_operation(&[metric]),
            Average::Programs => mean(shares),
        };
        Some(100.0 * share?)
    }

    fn net_overhead_percent(&self, it: &Comparison) -> Option<f64> {
        Some(self.percent(it, &OPS)? - 100.0)
    }

    /// One, or else the top of each layer of a stack.
    pub(super) fn points(&self, case: &Case) -> Vec<Option<Point>> {
        let (it, at) = (&case.comparison, |y| Point::new(0.0, y));
        match self.request.y {
            Measure::Relative(metric) => {
                let (ratio, interval) = self.ratio(case, metric);
                let whisker = interval.map(|ends| (ends.low, ends.high));
                // A missing bar would read as a ratio of 1.
                let is_marked = self.request.kind == FigureKind::Bars && it.routines() > 0;
                let missing = is_marked.then_some(Point {
                    marker: Some(1.0),
                    ..at(1.0)
                });
                vec![ratio.map(|y| Point { whisker, ..at(y) }).or(missing)]
            }
            Measure::Overhead => vec![self.overhead(it).map(|share| at(100.0 * share))],
            Measure::Mean(metric) => vec![self.mean(it, metric).map(at)],
            Measure::SpillCode => {
                let (marker, mut top) = (self.net_overhead_percent(it), 0.0);
                let layer = |&(metric, _): &(&Metric, &str)| {
                    top += self.percent(it, metric)?;
                    Some(Point { marker, ..at(top) })
                };
                self.layers.iter().map(layer).collect()
            }
        }
    }

    /// Adds how many routines or programs each line is of, and its values.
    pub(super) fn columns<'a>(&self, sheet: Sheet<'a, Case<'a>>) -> Sheet<'a, Case<'a>> {
        let (sheet, prefix, mean_prefix) = match self.request.by {
            Average::Routines => (
                sheet.column("routines", |it| it.comparison.routines()),
                "",
                "mean",
            ),
            Average::Programs => {
                let programs = |it: &Case| it.comparison.programs().count();
                (sheet.column("programs", programs), "program_", "program")
            }
        };
        match self.request.y {
            Measure::Relative(metric) => {
                let [geomean, low, high] =
                    ["geomean", "ci_low", "ci_high"].map(|name| format!("{prefix}{name}"));
                sheet
                    .column((metric != &COST).then_some("metric"), |_| metric.name)
                    .ratio(&geomean[..], |it| self.ratio(it, metric).0)
                    .ratio(&low[..], |it| Some(self.ratio(it, metric).1?.low))
                    .ratio(&high[..], |it| Some(self.ratio(it, metric).1?.high))
            }
            Measure::Overhead => {
                let name = format!("{mean_prefix}_overhead");
                sheet.ratio(&name[..], |it| self.overhead(&it.comparison))
            }
            Measure::Mean(metric) => {
                let name = format!("{mean_prefix}_{}", metric.name);
                sheet.ratio(&name[..], |it| self.mean(&it.comparison, metric))
            }
            Measure::SpillCode => sheet
                .each(&self.layers, |sheet, (metric, _)| {
                    let name = format!("{}_percent", metric.name);
                    sheet.ratio(&name[..], |it| self.percent(&it.comparison, metric))
                })
                .ratio("overhead_percent", |it| {
                    self.net_overhead_percent(&it.comparison)
                }),
        }
    }

    /// Under the group that follows the programs.
    pub(super) fn mean_name(&self) -> &'static str {
        match self.request.y {
            Measure::Relative(_) => "Geomean",
            _ => "Mean",
        }
    }

    fn noun(&self, metric: &Metric) -> String {
        match metric == &OPS || metric == &COST && !self.is_weighted {
            true => "operations".into(),
            false => metric.name.replace('_', " "),
        }
    }

    fn y_label(&self) -> String {
        let FigureRequest { x, y, by, .. } = self.request;
        let (subject, mean) = match *y {
            Measure::Relative(metric) => {
                (format!("Relative {}", self.noun(metric)), "geometric mean")
            }
            Measure::Overhead => ("Overhead, %".into(), "mean"),
            Measure::Mean(metric) if *by == Average::Routines => (self.noun(metric), "mean"),
            Measure::Mean(metric) => match metric.sum {
                Sum::Total => (format!("Total {}", self.noun(metric)), "mean"),
                Sum::Never => (format!("Mean {} of a routine", self.noun(metric)), "mean"),
            },
            Measure::SpillCode => ("Spill code, %".into(), "mean"),
        };
        match (x, y, by) {
            (Axis::Program, ..) => subject,
            (_, _, Average::Programs) => format!("{subject} ({mean} over programs)"),
            (_, Measure::Relative(_), _) => format!("{subject} ({mean})"),
            (_, Measure::Overhead, _) => "Mean overhead (%)".into(),
            _ => format!("{subject} ({mean} over routines)"),
        }
    }

    /// Whether a geometric mean leaves out a ratio that has a 0 in it.
    fn has_zero(&self, it: &Comparison, metric: &Metric) -> bool {
        match self.request.by {
            Average::Routines => it.ratios(&[metric]).count() < it.routines(),
            Average::Programs => it.programs().any(|it| it.ratio(&[metric]).is_none()),
        }
    }

    /// With its legend and notes, but no panels yet. `points` are those of all the `cases`.
    pub(super) fn figure(&self, context: &Context, cases: &[Case], points: &[Point]) -> Figure {
        let mut figure = Figure::default();
        if let Measure::Relative(metric) = self.request.y {
            figure = relative_to(context, context.baseline);
            let interval = match self.request.by {
                Average::Routines => "Bootstrap 95% interval",
                Average::Programs => "95% interval over programs",
            };
            let is_drawn = |part: fn(&Point) -> bool| points.iter().any(part);
            figure.whisker_label = is_drawn(|it| it.whisker.is_some()).then(|| interval.into());
            figure.marker_label = is_drawn(|it| it.marker.is_some()).then(|| "No ratio".into());
            let has_zero = cases.iter().any(|it| self.has_zero(&it.comparison, metric));
            figure.notes.extend(has_zero.then(|| ZERO_NOTE.into()));
        }
        if self.request.kind == FigureKind::Lines {
            figure.chart = Chart::Lines;
        }
        if self.request.y == Measure::SpillCode {
            figure.chart = Chart::Stacks;
            figure.layers = self.layers.iter().map(|it| it.1.into()).collect();
            figure.marker_label = Some("Net overhead".into());
            figure.notes.push(STACK_NOTE.into());
        }
        figure.y_label = self.y_label();
        figure
    }
}
