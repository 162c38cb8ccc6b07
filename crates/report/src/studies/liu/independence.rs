//! Figures 4.10 and 4.11: one class's surface, under several settings of the other class.

use super::meshes::Reliefs;
use super::surface::Surface;
use crate::statistics::{correlation, extremes};
use crate::table::{Sheet, heading};
use crate::{Context, Report, ReportError, Result};

const NOTES: [&str; 3] = [
    "Each surface is compared with the baseline's.",
    "Interaction: how much the difference between the two varies, in percent of the least count. \
     It is 0 if the classes are independent.",
    "Combined: where a change to each class helps alone, how often both together are best of all, in percent.",
];

pub(super) fn independence(context: &Context) -> Result<Report> {
    let (surfaces, mut pairs) = (Surface::all(context)?, Vec::new());
    for own in &surfaces {
        let baseline = surfaces.iter().find(|other| {
            let is_alike = other.program == own.program && other.places == own.places;
            is_alike && other.log.key.series.label == context.baseline
        });
        let missing = ReportError::MissingSearch("a surface as its baseline");
        pairs.push((own, baseline.ok_or(missing)?));
    }
    let sheet = Sheet::of(&pairs)
        .column(heading("Program"), |(own, _)| own.program)
        .column(heading("Series"), |(own, _)| &own.log.key.series.label)
        .ratio(heading("Correlation"), |(own, baseline)| {
            correlation(&own.costs(), &baseline.costs())
        })
        .real(heading("Interaction"), 3, |(own, baseline)| {
            let costs = own.costs().into_iter().zip(baseline.costs());
            let (low, high) = extremes(costs.map(|(own, theirs)| own - theirs))?;
            Some(100.0 * (high - low) / baseline.best().cost as f64)
        })
        .percent(heading("Combined"), |(own, baseline)| {
            let (own, theirs) = (own.costs(), baseline.costs());
            let (forth, back) = (combined(&own, &theirs), combined(&theirs, &own));
            (forth.0 + back.0, forth.1 + back.1)
        });
    let subject = "independence of the register classes";
    Reliefs::of_costs(context, &surfaces).report(context, subject, sheet.shown.with_notes(NOTES))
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
