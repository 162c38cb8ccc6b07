//! Figure 6.5: how often the search reserved each number of registers for local live ranges.

use spillway_results::Observation;
use spillway_results::standard::TRIALS;

use super::choices::{LOCAL_REGISTERS, searched};
use crate::figure::{Chart, Facet, Panel, Point, Scale, Series};
use crate::frame::{Dimension, groups, setting};
use crate::output::Plot;
use crate::table::Sheet;
use crate::{Context, Figure, Report, ReportError, Result, distinct};

/// In the order of a setting's two numbers.
const FILES: [&str; 2] = ["Integer", "Float"];

fn parse(setting: &str) -> Option<[u16; 2]> {
    let (integer, float) = setting.split_once('/')?;
    Some([integer.parse().ok()?, float.parse().ok()?])
}

/// The registers of each file that the best settings reserve. A routine that never ran ties under
/// all settings, so the search chose nothing for it.
fn choice(case: &Observation) -> Option<[u16; 2]> {
    case.get(&TRIALS).filter(|_| case.ran())?;
    parse(&setting(&case.allocator, LOCAL_REGISTERS)?)
}

pub(super) fn figure_6_5(context: &Context) -> Result<Report> {
    let facets = Facet::by_registers(context.observations())?;
    let has_choice = |it: &&Observation| choice(it).is_some();
    let chosen = context.observations().iter().filter(has_choice);
    let labels = distinct(chosen.map(Observation::label));
    let needs = "a search of the priority allocator on a routine that runs";
    labels.first().ok_or(ReportError::NothingToPlot(needs))?;
    let (mut bars, mut panels) = (Vec::new(), Vec::new());
    for facet in facets {
        let cases = || facet.observations.iter().copied().filter(has_choice);
        let possible = searched(LOCAL_REGISTERS, &facet.observations[0].key.machine);
        let all = cases()
            .filter_map(choice)
            .chain(possible.iter().filter_map(|it| parse(it)));
        let most = all.flatten().max().unwrap_or(0);
        for (file, name) in FILES.into_iter().enumerate() {
            let (mut series, mut tallest) = (Vec::new(), 1);
            for own in groups(cases(), &[Dimension::Series]) {
                let chosen = Vec::from_iter(own.iter().filter_map(|it| Some(choice(it)?[file])));
                let mut points = Vec::new();
                for reserved in 0..=most {
                    let count = chosen.iter().filter(|&&it| it == reserved).count();
                    bars.push((&own[0].key, name, reserved, count));
                    points.extend((count > 0).then(|| Point::new(reserved.into(), count as f64)));
                    tallest = tallest.max(count);
                }
                let label = if labels.len() > 1 { own[0].label() } else { "" };
                series.push(Series::new(label, points));
            }
            let x = Scale::whole(-0.5, f64::from(most) + 0.5);
            let y = Scale::whole(0.0, 1.06 * tallest as f64);
            panels.push(Panel::new(facet.title_of(name), x, y, series));
        }
    }
    let sheet = Sheet::of(&bars)
        .keyed(|(key, ..)| key)
        .column("file", |(_, file, ..)| file.to_lowercase())
        .column("reserved", |&(.., reserved, _)| reserved)
        .column("routines", |&(.., count)| count);
    let x_label = "Extra registers for local allocation";
    let figure = Figure::new(Chart::Histogram, x_label, "Routines").with_panels(panels);
    let title = "Figure 6.5, local registers in the best settings found";
    context.figure(title, Plot::new(figure, sheet.data, None))
}
