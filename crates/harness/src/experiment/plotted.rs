//! The metrics that an experiment's figures show, and whether its work can give them.

use spillway_alloc::spilling;
use spillway_results::standard::{FRAME, SAVES, TRIALS, local_memory};
use spillway_results::{Measure, Metric, ReportKind};

use super::{Experiment, Series};
use crate::Error;

impl Experiment {
    /// Each figure that shows a metric, by its name.
    fn figures(&self) -> impl Iterator<Item = (&str, Measure, &'static Metric)> {
        self.reports.iter().filter_map(|report| match &report.kind {
            ReportKind::Figure(figure) => Some((&report.name[..], figure.y, figure.y.metric()?)),
            _ => None,
        })
    }

    pub(crate) fn plots(&self, metric: &Metric) -> bool {
        self.figures().any(|(_, _, shown)| shown == metric)
    }

    /// Fails if a figure would have nothing to show once the work is done.
    pub(crate) fn require_plotted_metrics(&self) -> Result<(), Error> {
        for (figure, y, metric) in self.figures() {
            let is_baseline = |series: &&Series| Some(&series.label[..]) == self.baseline_label();
            let of_any = self.remedy(metric, self.series.iter());
            let of_baseline = (self.remedy(metric, self.series.iter().filter(is_baseline)))
                .filter(|_| matches!(y, Measure::Relative(_)))
                .map(|_| "the baseline does not have it; set relative = false".to_owned());
            if let Some(remedy) = of_any.or(of_baseline) {
                return Err(Error::NotMeasured {
                    figure: figure.to_owned(),
                    metric: metric.name,
                    remedy,
                });
            }
        }
        Ok(())
    }

    /// What to do, if none of `series` can have the metric.
    fn remedy<'a>(
        &self,
        metric: &Metric,
        mut series: impl Iterator<Item = &'a Series>,
    ) -> Option<String> {
        let (is_given, remedy) = if [&SAVES, &FRAME].contains(&metric) {
            let remedy = "only a machine with a calling convention has it; add one, such as x86-64";
            let has_convention = self.machines.iter().any(|kind| kind.has_convention());
            (has_convention, remedy.to_owned())
        } else if metric == &TRIALS {
            let remedy = "only a search has it; add a series with one";
            (series.any(|it| it.search.is_some()), remedy.to_owned())
        } else if local_memory::ALL.contains(&metric) {
            let remedy = "only a local memory has it; add [scratchpad] for its report";
            (false, remedy.to_owned())
        } else {
            let names = spilling::allocators_with(metric)?;
            let remedy = format!("add an allocator that has it ({})", names.join(", "));
            let is_listed = |it: &Series| names.contains(&it.spec.entry().name);
            (series.any(is_listed), remedy)
        };
        (!is_given).then_some(remedy)
    }
}
