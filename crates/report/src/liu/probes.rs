//! Figures 5.6 to 5.8: what points drawn at random cost.

use super::histogram::{Bins, Histograms};
use super::{Exhibit, OVER_LEAST, least, surveys};
use crate::{Context, Report, ReportError};

pub(super) fn probes(context: &Context, exhibit: Exhibit) -> Result<Report, ReportError> {
    let mut histograms = Histograms::new();
    for survey in surveys(context, "a recorded search", Some)? {
        let (program, least) = (&survey.program, least(context, &survey.program));
        let values = || survey.visits().map(|visit| visit.cost as f64 / least);
        let bins = Bins::new(values(), 2);
        let mut shares = bins.shares(values().map(|value| (value, 1)));
        histograms.add(
            format!("{program}, {} points", values().count()),
            &bins,
            &shares,
        );
        (1..shares.len()).for_each(|bin| shares[bin] += shares[bin - 1]);
        histograms.add(format!("{program}, cumulative"), &bins, &shares);
    }
    exhibit.draw(
        context,
        "random points",
        histograms.draft(OVER_LEAST, "Points (%)"),
    )
}
