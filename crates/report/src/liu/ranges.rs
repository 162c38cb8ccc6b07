//! Tables 4.1 to 4.3: how much the thresholds matter, and how the presets stand.

use spillway_data::published::{LIU_TABLE_4_1, LIU_TABLE_4_3};

use super::surface::Surface;
use super::{Exhibit, PUBLISHED_NOTE, least, namesake};
use crate::draft::distinct;
use crate::sheet::{Sheet, ratio, report};
use crate::statistics::mean;
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError, Row, Visit};

const RANGE_NOTES: [&str; 4] = [
    "Best, worst and mean: operations executed over all pairs of one class's thresholds. At: the \
     coalescing and the simplification threshold.",
    "Spread: (worst - best) / worst, in percent.",
    "Even, steep: the percentage of adjacent points that are equal, and that differ by more than \
     1.65%, Liu's allowance for timing error. Minima: points or even areas with nothing lower beside them.",
    PUBLISHED_NOTE,
];

fn braced<'a>(settings: impl Iterator<Item = &'a str>) -> Cell {
    format!("{{{}}}", Vec::from_iter(settings).join(",")).into()
}

pub(super) fn ranges(context: &Context, exhibit: Exhibit) -> Result<Report, ReportError> {
    let printed = Printed::<4>::parse(LIU_TABLE_4_1)?;
    let mut sheet = Sheet::new(
        &exhibit.title("operations over the parameter space"),
        "program=Program,class=Class,metric=Metric,best=Best,best_at=At,worst=Worst,worst_at=Worst at,\
         mean=Mean,spread=Spread,published_spread=Pub.,even=Even,steep=Steep,minima=Minima",
    );
    let spread = |best: f64, worst: f64| Cell::real(100.0 * (worst - best) / worst, 2);
    let surfaces = Surface::all(context)?;
    sheet.shown = sheet.shown.with_notes(Surface::coarseness(&surfaces));
    for surface in &surfaces {
        let (survey, roughness) = (surface.survey, surface.roughness());
        let published = |measure| {
            printed.get([
                namesake(&survey.program),
                surface.class,
                surface.metric(),
                measure,
            ])
        };
        let mut cells =
            Vec::from([&survey.program, surface.class, surface.metric()].map(Cell::from));
        for visit in [surface.best(), surface.worst()] {
            cells.extend([
                visit.cost.into(),
                braced(visit.settings.iter().map(String::as_str)),
            ]);
        }
        cells.extend([
            Cell::optional_real(mean(&surface.costs()), 0),
            spread(surface.best().cost as f64, surface.worst().cost as f64),
            published("best")
                .zip(published("worst"))
                .map(|(best, worst)| spread(best, worst))
                .into(),
            Cell::real(roughness.even, 1),
            Cell::real(roughness.steep, 1),
            roughness.minima.into(),
        ]);
        sheet.push(cells);
    }
    Ok(sheet.report(context, &exhibit.name(), &RANGE_NOTES))
}

const PRESETS: [&str; 2] = ["aggressive", "conservative"];
const THRESHOLDS: [&str; 4] = [
    "coalesce-int",
    "simplify-int",
    "coalesce-float",
    "simplify-float",
];

const PRESET_NOTES: [&str; 2] = [
    "Best: the fewest operations on the integer and float surfaces. At: the integer and then the \
     float thresholds, for coalescing and for simplification. The other columns are relative to it.",
    PUBLISHED_NOTE,
];

/// The program's cost under the series whose rows are `wanted`.
fn total(context: &Context, program: &str, wanted: impl Fn(&Row) -> bool) -> Option<f64> {
    let own = || context.rows.iter().filter(|row| row.program == program);
    let series = &own().find(|row| wanted(row))?.series;
    Some(
        own()
            .filter(|row| row.series == *series)
            .map(|row| row.cost() as f64)
            .sum(),
    )
}

pub(super) fn table_4_3(context: &Context) -> Result<Report, ReportError> {
    let (exhibit, printed) = (Exhibit::Table("4.3"), Printed::<3>::parse(LIU_TABLE_4_3)?);
    let surfaces = Surface::all(context)?;
    let mut sheet = Sheet::new(
        &exhibit.title("the best thresholds against conservative and aggressive coalescing"),
        "program=Program,metric=Metric,best=Best,best_at=At,worst=Worst,published_worst=Pub. worst,\
         aggressive=Aggressive,published_aggressive=Pub. aggr.,conservative=Conservative,\
         published_conservative=Pub. cons.",
    );
    let cases = surfaces
        .iter()
        .map(|surface| (surface.survey.program.as_str(), surface.metric()));
    for (program, metric) in distinct(cases) {
        let own = || {
            surfaces
                .iter()
                .filter(|it| it.survey.program == program && it.metric() == metric)
        };
        let Some(winner) = own().min_by_key(|surface| surface.best().cost) else {
            continue;
        };
        let best: &Visit = winner.best();
        let at = THRESHOLDS
            .iter()
            .filter_map(|name| winner.survey.setting(best, name));
        let mut cells = vec![program.into(), metric.into(), best.cost.into(), braced(at)];
        let worst = own()
            .map(|surface| surface.worst().cost)
            .max()
            .map(|cost| cost as f64);
        let presets = PRESETS.map(|preset| {
            let is_it = |row: &Row| row.group == preset && row.setting("metric") == Some(metric);
            (preset, total(context, program, is_it))
        });
        let published = |version| printed.get([namesake(program), metric, version]);
        for (version, cost) in [("worst", worst)].into_iter().chain(presets) {
            cells.push(ratio(cost.map(|cost| cost / best.cost as f64)));
            cells.push(ratio(
                published(version)
                    .zip(published("best"))
                    .map(|(time, best)| time / best),
            ));
        }
        sheet.push(cells);
    }
    let mut shown = vec![sheet.shown.with_notes(Surface::coarseness(&surfaces))];
    shown.extend(others(context, &surfaces));
    Ok(report(
        context,
        &exhibit.name(),
        sheet.data,
        shown,
        &PRESET_NOTES,
    ))
}

/// The series that Liu did not have.
fn others(context: &Context, surfaces: &[Surface]) -> Option<crate::Table> {
    let rows = context
        .rows
        .iter()
        .filter(|row| row.trials.is_none() && !PRESETS.contains(&row.group.as_str()));
    let mut sheet = Sheet::new(
        "Other allocators, relative to the best of all surfaces",
        "program=Program,allocator=Allocator,relative=Operations",
    );
    for (program, series) in distinct(rows.map(|row| (&row.program, &row.series))) {
        if surfaces
            .iter()
            .any(|surface| surface.survey.program == *program)
        {
            let cost = total(context, program, |row| row.series == *series);
            sheet.push(vec![
                program.into(),
                series.into(),
                ratio(cost.map(|cost| cost / least(context, program))),
            ]);
        }
    }
    (!sheet.shown.rows().is_empty()).then_some(sheet.shown)
}
