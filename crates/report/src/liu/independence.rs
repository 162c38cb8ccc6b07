//! Figures 4.10 and 4.11: one class's surface, under several settings of the other class.

use super::Exhibit;
use super::meshes::Reliefs;
use super::surface::Surface;
use crate::sheet::{Sheet, percent, ratio};
use crate::statistics::{correlation, extremes};
use crate::{Cell, Context, Report, ReportError};

const NOTES: [&str; 3] = [
    "Each surface is compared with the baseline's.",
    "Interaction: how much the difference between the two varies, in percent of the least count. \
     It is 0 if the classes are independent.",
    "Combined: where a change to each class helps alone, how often both together are best of all, in percent.",
];

pub(super) fn independence(context: &Context, exhibit: Exhibit) -> Result<Report, ReportError> {
    let surfaces = Surface::all(context)?;
    let mut sheet = Sheet::new(
        "",
        "program=Program,series=Series,correlation=Correlation,interaction=Interaction,combined=Combined",
    );
    for surface in &surfaces {
        let survey = surface.survey;
        let is_baseline = |other: &&Surface| {
            other.survey.program == survey.program
                && other.survey.series == context.baseline
                && other.places == surface.places
        };
        let Some(baseline) = surfaces.iter().find(is_baseline) else {
            return Err(ReportError::MissingSurvey("a surface as its baseline"));
        };
        let (own, theirs) = (surface.costs(), baseline.costs());
        let shifts = extremes(own.iter().zip(&theirs).map(|(own, theirs)| own - theirs));
        let interaction =
            shifts.map(|(low, high)| 100.0 * (high - low) / baseline.best().cost as f64);
        let [(hits, cases), (more_hits, more_cases)] =
            [combined(&own, &theirs), combined(&theirs, &own)];
        sheet.push(vec![
            Cell::from(&survey.program),
            Cell::from(&survey.series),
            ratio(correlation(&own, &theirs)),
            Cell::optional_real(interaction, 3),
            percent(hits + more_hits, cases + more_cases),
        ]);
    }
    let mut reliefs = Reliefs::of_costs(context, &surfaces, sheet.shown);
    reliefs.notes.extend(NOTES.map(String::from));
    reliefs.report(context, exhibit, "independence of the register classes")
}

/// Liu's question in §4.5, of every move that helps on `before` from a point where `after` is
/// lower too. Gives how many times doing both is best, and out of how many.
fn combined(before: &[f64], after: &[f64]) -> (usize, usize) {
    let (mut hits, mut cases) = (0, 0);
    for from in (0..before.len()).filter(|&from| after[from] < before[from]) {
        for to in (0..before.len()).filter(|&to| before[to] < before[from]) {
            cases += 1;
            hits += usize::from(after[to] < before[to] && after[to] < after[from]);
        }
    }
    (hits, cases)
}
