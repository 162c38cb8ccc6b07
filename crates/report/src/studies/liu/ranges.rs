//! Tables 4.1 to 4.3: how much the thresholds matter, and how the presets stand.

use spillway_data::published::{LIU_TABLE_4_1, LIU_TABLE_4_3};
use spillway_results::Role;
use spillway_results::standard::{COST, TRIALS};

use super::surface::{self, Surface};
use super::{PUBLISHED_NOTE, least, namesake, title};
use crate::frame::Dimension::{Program, Series};
use crate::frame::{Totals, setting, totals};
use crate::statistics::mean;
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result, Table, distinct};

const RANGE_NOTES: [&str; 4] = [
    "Best, worst and mean: operations executed over all pairs of one class's thresholds. At: the \
     coalescing and the simplification threshold.",
    "Spread: (worst - best) / worst, in percent.",
    "Even, steep: the percentage of adjacent points that are equal, and that differ by more than \
     1.65%, Liu's allowance for timing error. Minima: points or even areas with nothing lower beside them.",
    PUBLISHED_NOTE,
];

fn braced(settings: &[String]) -> String {
    format!("{{{}}}", settings.join(","))
}

pub(super) fn ranges(context: &Context) -> Result<Report> {
    let surfaces = Surface::all(context)?;
    let spread = |best: f64, worst: f64| 100.0 * (worst - best) / worst;
    let our_spread = |it: &Surface| spread(it.best().cost as f64, it.worst().cost as f64);
    let published_spread = |it: &Surface| {
        let time = |end| LIU_TABLE_4_1.get([namesake(it.program), it.class, &it.metric, end]);
        Some(spread(time("best")?, time("worst")?))
    };
    let sheet = surface::sheet(&surfaces)
        .titled(title(context, "operations over the parameter space"))
        .column(("best", "Best"), |it| it.best().cost)
        .column(("best_at", "At"), |it| braced(&it.best().settings))
        .column(("worst", "Worst"), |it| it.worst().cost)
        .column(("worst_at", "Worst at"), |it| braced(&it.worst().settings))
        .real(("mean", "Mean"), 0, |it| mean(it.costs()))
        .real(("spread", "Spread"), 2, our_spread)
        .real(("published_spread", "Pub."), 2, published_spread)
        .real(("even", "Even"), 1, |it| it.roughness().even)
        .real(("steep", "Steep"), 1, |it| it.roughness().steep)
        .column(("minima", "Minima"), |it| it.roughness().minima);
    let shown = sheet.shown.with_notes(Surface::coarseness(&surfaces));
    Ok(context.tables(sheet.data, vec![shown], &RANGE_NOTES))
}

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

/// One program under one spill metric.
struct Case<'a> {
    /// The surface of either class that has the least cost.
    winner: &'a Surface<'a>,
    worst: u64,
}

impl Case<'_> {
    fn over_best(&self, cost: f64) -> f64 {
        cost / self.winner.best().cost as f64
    }

    /// The cost of the preset with the role, over the best.
    fn preset(&self, totals: &[Totals], role: Role) -> Option<f64> {
        let preset = totals.iter().find(|it| {
            let first = it.members[0];
            (first.key.program == self.winner.program && first.has_role(role))
                && setting(&first.allocator, "metric").as_ref() == Some(&self.winner.metric)
        });
        Some(self.over_best(preset?.get(&COST)? as f64))
    }

    fn published(&self, version: &str) -> Option<f64> {
        let (program, metric) = (namesake(self.winner.program), &self.winner.metric);
        let time = |version| LIU_TABLE_4_3.get([program, metric, version]);
        Some(time(version)? / time("best")?)
    }
}

pub(super) fn table_4_3(context: &Context) -> Result<Report> {
    let surfaces = Surface::all(context)?;
    let totals = totals(context.observations(), &[Program, Series], &[&COST]);
    let keys = distinct(surfaces.iter().map(|it| (it.program, &it.metric)));
    let cases = Vec::from_iter(keys.into_iter().filter_map(|key| {
        let own = || surfaces.iter().filter(|it| (it.program, &it.metric) == key);
        Some(Case {
            winner: own().min_by_key(|surface| surface.best().cost)?,
            worst: own().map(|surface| surface.worst().cost).max()?,
        })
    }));
    let subject = "the best thresholds against conservative and aggressive coalescing";
    let sheet = Sheet::of(&cases)
        .titled(title(context, subject))
        .column(("program", "Program"), |it| it.winner.program)
        .column(("metric", "Metric"), |it| &it.winner.metric)
        .column(("best", "Best"), |it| it.winner.best().cost)
        .column(("best_at", "At"), |Case { winner, .. }| {
            let settings = THRESHOLDS.map(|name| winner.setting(winner.best(), name));
            braced(&Vec::from_iter(settings.into_iter().flatten()))
        })
        .ratio(("worst", "Worst"), |it| it.over_best(it.worst as f64))
        .ratio(("published_worst", "Pub. worst"), |it| {
            it.published("worst")
        })
        .ratio(("aggressive", "Aggressive"), |it| {
            it.preset(&totals, Role::Aggressive)
        })
        .ratio(("published_aggressive", "Pub. aggr."), |it| {
            it.published("aggressive")
        })
        .ratio(("conservative", "Conservative"), |it| {
            it.preset(&totals, Role::Conservative)
        })
        .ratio(("published_conservative", "Pub. cons."), |it| {
            it.published("conservative")
        });
    let mut shown = vec![sheet.shown.with_notes(Surface::coarseness(&surfaces))];
    shown.extend(others(context, &surfaces, totals));
    Ok(context.tables(sheet.data, shown, &PRESET_NOTES))
}

/// The series that Liu did not have.
fn others(context: &Context, surfaces: &[Surface], mut totals: Vec<Totals>) -> Option<Table> {
    totals.retain(|it| {
        let first = it.members[0];
        let is_preset = first.has_role(Role::Aggressive) || first.has_role(Role::Conservative);
        let has_surface = surfaces.iter().any(|it| it.program == first.key.program);
        has_surface && !is_preset && first.get(&TRIALS).is_none()
    });
    let sheet = Sheet::of(&totals)
        .titled("Other allocators, relative to the best of all surfaces")
        .column(heading("Program"), |it| &it.members[0].key.program)
        .column(heading("Allocator"), |it| it.members[0].label())
        .ratio(heading("Operations"), |it| {
            Some(it.get(&COST)? as f64 / least(context, &it.members[0].key.program))
        });
    (!totals.is_empty()).then_some(sheet.shown)
}
