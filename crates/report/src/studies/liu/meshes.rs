//! Figures 4.1 to 4.9: surfaces, each drawn as a mesh and again as a heat map.

use spillway_results::Trial;

use super::surface::{self, Surface};
use super::{OVER_LEAST, draw, least, title, trace};
use crate::figure::{Chart, Panel, Relief, Scale};
use crate::output::Plot;
use crate::statistics::{correlation, explained};
use crate::table::{Sheet, TRACE_COUNTS, heading};
use crate::{Context, Figure, Report, Result, Table, distinct, nested};

/// The files that go with a figure of meshes.
pub(super) const HEAT: &[&str] = &["-heat.png", "-heat.svg", "-heat.pdf", "-summary.md"];

/// Titled reliefs, with their numbers.
pub(super) struct Reliefs {
    pub(super) panels: Vec<(String, Relief)>,
    /// What the heights are.
    pub(super) label: &'static str,
    pub(super) data: Table,
}

fn relief(surface: &Surface, heights: Vec<f64>, scale: Scale) -> Relief {
    let places = surface.places.iter().copied().map(f64::from).collect();
    Relief {
        places,
        heights,
        scale,
    }
}

type TrialOf<'a> = (&'a Surface<'a>, &'a Trial);

fn trials<'a>(surfaces: &'a [Surface]) -> Vec<TrialOf<'a>> {
    nested(surfaces, |surface| surface.trials.iter().copied())
}

impl Sheet<'_, TrialOf<'_>> {
    fn thresholds(self) -> Self {
        let threshold = |trial: &Trial, at: usize| trial.settings[at].parse::<u32>().ok();
        self.column("coalescing", |(_, trial)| threshold(trial, 0))
            .column("simplification", |(_, trial)| threshold(trial, 1))
    }
}

impl Reliefs {
    /// Each surface's operations. One program's panels share a scale.
    pub(super) fn of_costs(context: &Context, surfaces: &[Surface]) -> Self {
        let panel = |surface: &Surface| {
            let (program, least) = (surface.program, least(context, surface.program));
            let heights = |it: &Surface| Vec::from_iter(it.costs().iter().map(|cost| cost / least));
            let siblings = surfaces.iter().filter(|other| other.program == program);
            let scale = Scale::linear(siblings.flat_map(heights));
            let title = [program, &surface.log.key.series.group, &surface.metric].join(", ");
            (title, relief(surface, heights(surface), scale))
        };
        let data = Sheet::of(&trials(surfaces))
            .column("program", |(surface, _)| surface.program)
            .column("series", |(surface, _)| &surface.log.key.series.group)
            .column("metric", |(surface, _)| &surface.metric)
            .thresholds()
            .column("cost", |(_, trial)| trial.cost)
            .data;
        Self {
            panels: surfaces.iter().map(panel).collect(),
            label: OVER_LEAST,
            data,
        }
    }

    fn panels(&self, y: fn(&Relief) -> Scale) -> impl Iterator<Item = Panel> {
        self.panels.iter().map(move |(title, relief)| Panel {
            relief: Some(relief.clone()),
            ..Panel::new(title.clone(), relief.side(0.5), y(relief), Vec::new())
        })
    }

    /// The meshes as `NAME`, the heat maps as `NAME-heat`, and the summary as `NAME-summary.md`.
    pub(super) fn report(self, context: &Context, subject: &str, summary: Table) -> Result<Report> {
        let x_label = "Coalescing threshold (across) and simplification threshold (into the page)";
        let mesh = Figure::new(Chart::Mesh, x_label, self.label)
            .with_panels(self.panels(|relief| relief.scale.clone()));
        let (x_label, y_label) = ("Coalescing threshold", "Simplification threshold");
        let heat = Figure::new(Chart::Heat, x_label, y_label)
            .with_panels(self.panels(|relief| relief.side(0.5)))
            .with_notes([format!("Colour: {}.", self.label.to_lowercase())]);
        let written = (summary.clone())
            .with_title(context.provenance.title(&title(context, subject)))
            .with_notes(context.provenance.notes());
        Ok(draw(context, subject, Plot::new(mesh, self.data, summary))?
            .with(context.pictures("-heat", heat)?)
            .with([context.file("-summary.md", written.to_markdown())]))
    }
}

/// The surface's correlation with itself, with the two thresholds exchanged.
fn symmetry(surface: &Surface) -> Option<f64> {
    let side = || 0..surface.places.len();
    let mirrored = side().flat_map(|x| side().map(move |y| surface.at(x, y).cost as f64));
    correlation(&surface.costs(), &Vec::from_iter(mirrored))
}

pub(super) fn surfaces(context: &Context) -> Result<Report> {
    let mut surfaces = Surface::all(context)?;
    // As Liu has them: a row for each metric, and a column for each class.
    let row = |it: &Surface| (it.program.to_owned(), it.metric.clone());
    let rows = distinct(surfaces.iter().map(row));
    surfaces.sort_by_cached_key(|it| rows.iter().position(|other| *other == row(it)));
    let sheet = surface::sheet(&surfaces)
        .column(heading("Best"), |it| it.best().cost)
        .column(heading("Worst"), |it| it.worst().cost)
        .ratio(heading("Symmetry"), symmetry);
    let note =
        "Symmetry: the surface's correlation with itself, with the two thresholds exchanged.";
    let summary = sheet.shown.with_notes([note]);
    Reliefs::of_costs(context, &surfaces).report(context, "operations over the thresholds", summary)
}

/// How well some of the allocator's statistics predict the operations executed.
struct Fit<'a> {
    program: &'a str,
    statistic: &'static str,
    correlation: Option<f64>,
    explained: Option<f64>,
}

pub(super) fn figure_4_9(context: &Context) -> Result<Report> {
    let surfaces = Surface::all(context)?;
    let (mut fits, mut panels) = (Vec::new(), Vec::new());
    for surface in &surfaces {
        let (program, costs) = (surface.program, surface.costs());
        let traces = surface.trials.iter().map(|trial| trace(trial));
        let traces: Vec<_> = traces.collect::<Result<_>>()?;
        let values =
            TRACE_COUNTS.map(|count| Vec::from_iter(traces.iter().map(|it| (count.of)(it) as f64)));
        let mut add_panel = |heading: &str, values: Vec<f64>| {
            let scale = Scale::linear(values.iter().copied());
            let title = format!("{program}: {}", heading.to_lowercase());
            panels.push((title, relief(surface, values, scale)));
        };
        let millions = costs.iter().map(|cost| cost / 1e6).collect();
        add_panel("Millions of operations", millions);
        for (count, values) in TRACE_COUNTS.iter().zip(&values) {
            add_panel(count.heading, values.clone());
            fits.push(Fit {
                program,
                statistic: count.heading,
                correlation: correlation(&costs, values),
                explained: explained(&costs, std::slice::from_ref(values)),
            });
        }
        fits.push(Fit {
            program,
            statistic: "All five",
            correlation: None,
            explained: explained(&costs, &values),
        });
    }
    let data = Sheet::of(&trials(&surfaces))
        .column("program", |(surface, _)| surface.program)
        .column("series", |(surface, _)| &surface.log.key.series.label)
        .thresholds()
        .outcome(|(_, trial)| trial)
        .data;
    let sheet = Sheet::of(&fits)
        .column(heading("Program"), |it| it.program)
        .column(heading("Statistic"), |it| it.statistic)
        .ratio(heading("Correlation"), |it| it.correlation)
        .ratio(heading("R²"), |it| it.explained);
    let note =
        "R²: the share of the variance in operations executed that a linear regression explains.";
    let subject = "the allocator's statistics against operations executed";
    let label = "The count in each title";
    let reliefs = Reliefs {
        panels,
        label,
        data,
    };
    reliefs.report(context, subject, sheet.shown.with_notes([note]))
}
