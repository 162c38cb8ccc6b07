//! Tables 5.3 and 5.4, and Figure 5.9: how many tries each strategy needs to reach a goal.

use spillway_data::published::LIU_TABLE_5_3;

use super::surface::Surface;
use super::{Exhibit, PUBLISHED_NOTE, namesake, surveys};
use crate::draft::{Draft, distinct};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::sheet::{Sheet, percent};
use crate::statistics::mean;
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Figure, Report, ReportError, Survey, Table};

/// In percent of the best count on the surface.
const GOALS: [u32; 3] = [105, 100, 95];

const NOTES: [&str; 3] = [
    "Goal: in percent of the fewest operations on the surface, where only the integer thresholds vary.",
    "Tries: the mean over the runs that reach the goal, with its standard error (±). Missed: the \
     percentage of runs that do not.",
    PUBLISHED_NOTE,
];

/// The searches over all thresholds.
fn searches<'a>(context: &Context<'a>) -> Result<Vec<&'a Survey>, ReportError> {
    let needs = "a recorded search over all four thresholds";
    surveys(context, needs, |survey| {
        (survey.searched.len() > 2).then_some(survey)
    })
}

/// Of each run that reaches the goal.
fn tries(survey: &Survey, goal: f64) -> Vec<f64> {
    let runs = survey.runs.iter();
    let firsts =
        runs.filter_map(|visits| visits.iter().position(|visit| visit.cost as f64 <= goal));
    firsts.map(|first| first as f64 + 1.0).collect()
}

fn standard_error(values: &[f64]) -> Option<f64> {
    let centre = mean(values).filter(|_| values.len() > 1)?;
    let squares = Vec::from_iter(
        values
            .iter()
            .map(|value| (value - centre) * (value - centre)),
    );
    Some(libm::sqrt(mean(&squares)? / (values.len() - 1) as f64))
}

pub(super) fn goals(context: &Context, exhibit: Exhibit) -> Result<Report, ReportError> {
    let (printed, searches) = (Printed::<4>::parse(LIU_TABLE_5_3)?, searches(context)?);
    let mut sheet = Sheet::new(
        &exhibit.title("hill climbing against random probing"),
        "program=Program,goal_percent=Goal,goal,series=Search,runs=Runs,tries=Tries,tries_error=±,\
         published_tries=Pub. tries,missed=Missed,published_missed=Pub. missed",
    );
    for surface in Surface::all(context)? {
        let program = &surface.survey.program;
        for share in GOALS {
            let goal = (surface.best().cost as f64 * f64::from(share) / 100.0).floor();
            for survey in searches.iter().filter(|survey| survey.program == *program) {
                let (tries, runs) = (tries(survey, goal), survey.runs.len());
                let patience = survey
                    .patience
                    .map_or(survey.group.clone(), |patience| patience.to_string());
                let published = |measure| {
                    printed.get([namesake(program), &share.to_string(), &patience, measure])
                };
                let missed = published("unsuccessful").zip(published("runs"));
                sheet.push(vec![
                    program.into(),
                    share.into(),
                    Cell::real(goal, 0),
                    Cell::from(&survey.series),
                    runs.into(),
                    Cell::optional_real(mean(&tries), 2),
                    Cell::optional_real(standard_error(&tries), 2),
                    Cell::optional_real(published("tries"), 2),
                    percent(runs - tries.len(), runs),
                    Cell::optional_real(missed.map(|(missed, runs)| 100.0 * missed / runs), 1),
                ]);
            }
        }
    }
    Ok(sheet.report(context, &exhibit.name(), &NOTES))
}

pub(super) fn figure_5_9(context: &Context) -> Result<Report, ReportError> {
    const MOST_TRIES: u32 = 40;
    let searches = searches(context)?;
    let (mut data, mut panels) = (
        Table::new(["program", "series", "tries", "percent"]),
        Vec::new(),
    );
    let mut summary = Table::new(["Program", "Search", "Mean tries"]);
    for program in distinct(searches.iter().map(|survey| &survey.program)) {
        let own = || searches.iter().filter(|survey| survey.program == *program);
        let probes = own()
            .filter(|survey| survey.patience.is_none())
            .flat_map(|survey| survey.visits());
        let mut costs = Vec::from_iter(probes.map(|visit| visit.cost));
        costs.sort_unstable();
        let goal = costs
            .get(costs.len() / 10)
            .ok_or(ReportError::MissingSurvey("a recorded search by `random`"))?;
        let mut curve = |label: &str, reached: &dyn Fn(f64) -> f64| {
            let points = Vec::from_iter(
                (1..=MOST_TRIES)
                    .map(f64::from)
                    .map(|k| Point::new(k, 100.0 * reached(k))),
            );
            for point in &points {
                data.push([
                    program.into(),
                    label.into(),
                    Cell::real(point.x, 0),
                    Cell::real(point.y, 2),
                ]);
            }
            Series {
                label: label.to_owned(),
                points,
            }
        };
        // Ties can make it far more than a tenth.
        let top = costs.partition_point(|cost| cost <= goal) as f64 / costs.len() as f64;
        let mut series = vec![curve("1 - (1 - t)^tries", &|k| {
            1.0 - libm::pow(1.0 - top, k)
        })];
        for survey in own() {
            let (tries, runs) = (tries(survey, *goal as f64), survey.runs.len() as f64);
            summary.push([
                program.into(),
                Cell::from(&survey.series),
                Cell::optional_real(mean(&tries), 2),
            ]);
            series.push(curve(&survey.series, &|k| {
                tries.iter().filter(|&&each| each <= k).count() as f64 / runs
            }));
        }
        panels.push(Panel {
            title: Some(format!("{program}, t = {top:.3}")),
            x: Scale::Whole {
                low: 0.0,
                high: f64::from(MOST_TRIES + 1),
            },
            y: Scale::linear([0.0, 100.0]),
            series,
            level: None,
            relief: None,
        });
    }
    let figure = Figure {
        chart: Chart::Lines,
        x_label: "Tries".into(),
        y_label: "Runs that have reached the best tenth of random points (%)".into(),
        panels,
        notes: vec!["t: the share of random points in the best tenth, or tied with it.".into()],
        ..Figure::default()
    };
    Exhibit::Figure("5.9").draw(
        context,
        "reaching the top 10%",
        Draft {
            figure,
            data,
            summary: Some(summary),
        },
    )
}
