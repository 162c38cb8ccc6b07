//! Figure 6.5: how often the search reserved each number of registers for local live ranges.

use super::facet::{Facet, place, placed_table};
use super::{Draft, distinct};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::{Context, Figure, Report, ReportError, Row, Table};

const NAME: &str = "figure-6.5";
const PARAMETER: &str = "local-registers";

/// In the order of a setting's two numbers.
const FILES: [&str; 2] = ["Integer", "Float"];

/// A routine, and the registers of each file that its best settings reserve.
type Choice<'a> = (&'a Row, [u16; 2]);

fn parse(setting: &str) -> Option<[u16; 2]> {
    let (integer, float) = setting.split_once('/')?;
    Some([integer.parse().ok()?, float.parse().ok()?])
}

/// A routine that never ran ties under all settings, so the search chose nothing for it.
fn choice(row: &Row) -> Option<Choice<'_>> {
    row.trials.filter(|_| row.base > 0)?;
    Some((row, parse(row.setting(PARAMETER)?)?))
}

/// The reservations that a search could have made with this many registers.
fn searched(context: &Context, registers: u32) -> Vec<[u16; 2]> {
    let facts = context
        .parameters
        .iter()
        .filter(|facts| facts.name == PARAMETER);
    let settings = facts
        .flat_map(|facts| &facts.searched)
        .filter(|pair| pair.0 == registers);
    settings
        .flat_map(|pair| &pair.1)
        .filter_map(|setting| parse(setting))
        .collect()
}

/// One series' frequencies from 0 to `most`, which also go into `data`.
fn histogram(choices: &[&Choice], file: usize, most: u16, data: &mut Table) -> Vec<Point> {
    let mut points = Vec::new();
    for reserved in 0..=most {
        let count = choices
            .iter()
            .filter(|choice| choice.1[file] == reserved)
            .count();
        data.push(place(choices[0].0).chain([
            FILES[file].to_lowercase().into(),
            reserved.into(),
            count.into(),
        ]));
        if count > 0 {
            points.push(Point::new(reserved.into(), count as f64));
        }
    }
    points
}

pub(super) fn figure_6_5(context: &Context) -> Result<Report, ReportError> {
    let mut data = placed_table("file,reserved,routines");
    let mut panels = Vec::new();
    let labels = distinct(
        context
            .rows
            .iter()
            .filter_map(choice)
            .map(|(row, _)| &row.series),
    );
    for facet in Facet::by_registers(context.rows)? {
        let choices = Vec::from_iter(facet.rows.iter().copied().filter_map(choice));
        let possible = searched(context, facet.rows[0].registers);
        let all = choices.iter().map(|choice| choice.1).chain(possible);
        let most = all.flatten().max().unwrap_or(0);
        for (file, name) in FILES.into_iter().enumerate() {
            let series = Vec::from_iter(labels.iter().filter_map(|&label| {
                let own = Vec::from_iter(choices.iter().filter(|choice| choice.0.series == *label));
                (!own.is_empty()).then(|| Series {
                    label: if labels.len() > 1 {
                        label.clone()
                    } else {
                        String::new()
                    },
                    points: histogram(&own, file, most, &mut data),
                })
            }));
            let tallest = series
                .iter()
                .flat_map(|series| &series.points)
                .fold(1.0, |tallest, point| point.y.max(tallest));
            panels.push(Panel {
                level: None,
                relief: None,
                title: facet.title(Some(name)),
                x: Scale::Whole {
                    low: -0.5,
                    high: f64::from(most) + 0.5,
                },
                y: Scale::Whole {
                    low: 0.0,
                    high: 1.06 * tallest,
                },
                series,
            });
        }
    }
    if labels.is_empty() {
        return Err(ReportError::NothingToPlot {
            figure: NAME,
            needs: "a search of the priority allocator on a routine that runs",
        });
    }
    let figure = Figure {
        chart: Chart::Histogram,
        x_label: "Extra registers for local allocation".into(),
        y_label: "Routines".into(),
        panels,
        ..Figure::default()
    };
    let title = "Figure 6.5, local registers in the best settings found";
    Draft {
        figure,
        data,
        summary: None,
    }
    .report(context, NAME, title)
}
