//! Figures 5.6 to 5.8: what points drawn at random cost.

use super::histogram::{Bins, Histogram, plot};
use super::{OVER_LEAST, draw, least, searches};
use crate::{Context, Report, Result};

pub(super) fn probes(context: &Context) -> Result<Report> {
    let mut histograms = Vec::new();
    for log in searches(context, "a recorded search", Some)? {
        let (program, least) = (&log.key.program, least(context, &log.key.program));
        let values = || log.trials().map(|trial| trial.cost as f64 / least);
        let bins = Bins::new(values(), 2);
        let title = format!("{program}, {} points", values().count());
        let plain = Histogram::new(title, bins, values().map(|value| (value, 1)));
        let (title, mut shares) = (format!("{program}, cumulative"), plain.shares.clone());
        (1..shares.len()).for_each(|bin| shares[bin] += shares[bin - 1]);
        histograms.extend([
            plain,
            Histogram {
                title,
                bins,
                shares,
            },
        ]);
    }
    let plot = plot(&histograms, OVER_LEAST, "Points (%)");
    draw(context, "random points", plot)
}
