//! Figures 4.1 to 4.9: surfaces, each drawn as a mesh and again as a heat map.

use super::surface::Surface;
use super::{Exhibit, OVER_LEAST, least, trace};
use crate::draft::Draft;
use crate::figure::{Chart, Panel, Relief, Scale};
use crate::sheet::{Sheet, ratio};
use crate::statistics::{correlation, explained};
use crate::survey::STATISTICS;
use crate::{Cell, Context, Figure, Report, ReportError, Table};

/// Titled reliefs, and what goes with them.
pub(super) struct Reliefs {
    pub(super) panels: Vec<(String, Relief)>,
    pub(super) label: &'static str,
    pub(super) data: Table,
    pub(super) summary: Table,
    pub(super) notes: Vec<String>,
}

fn relief(surface: &Surface, heights: Vec<f64>, scale: Scale) -> Relief {
    Relief {
        places: surface.places.iter().copied().map(f64::from).collect(),
        heights,
        scale,
    }
}

impl Reliefs {
    /// Each surface's operations. One program's panels share a scale.
    pub(super) fn of_costs(context: &Context, surfaces: &[Surface], summary: Table) -> Self {
        let mut data = Table::new([
            "program",
            "series",
            "metric",
            "coalescing",
            "simplification",
            "cost",
        ]);
        let mut panels = Vec::new();
        for surface in surfaces {
            let (survey, least) = (surface.survey, least(context, &surface.survey.program));
            let heights =
                |surface: &Surface| Vec::from_iter(surface.costs().iter().map(|cost| cost / least));
            let siblings = surfaces
                .iter()
                .filter(|other| other.survey.program == survey.program);
            let scale = Scale::linear(siblings.flat_map(heights));
            let title = format!("{}, {}, {}", survey.program, survey.group, surface.metric());
            panels.push((title, relief(surface, heights(surface), scale)));
            for visit in &surface.visits {
                let labels = [&survey.program, &survey.group, surface.metric()].map(Cell::from);
                let settings = visit
                    .settings
                    .iter()
                    .map(|it| it.parse::<u32>().ok().into());
                data.push(
                    labels
                        .into_iter()
                        .chain(settings)
                        .chain([visit.cost.into()]),
                );
            }
        }
        Self {
            panels,
            label: OVER_LEAST,
            data,
            summary,
            notes: Vec::new(),
        }
    }

    fn figure(&self, chart: Chart) -> Figure {
        let panel = |(title, relief): &(String, Relief)| Panel {
            title: Some(title.clone()),
            x: relief.side(0.5),
            y: if chart == Chart::Mesh {
                relief.scale.clone()
            } else {
                relief.side(0.5)
            },
            series: Vec::new(),
            level: None,
            relief: Some(relief.clone()),
        };
        let (x_label, y_label, key) = match chart {
            Chart::Mesh => (
                "Coalescing threshold (across) and simplification threshold (into the page)",
                self.label,
                None,
            ),
            _ => (
                "Coalescing threshold",
                "Simplification threshold",
                Some(format!("Colour: {}.", self.label.to_lowercase())),
            ),
        };
        Figure {
            chart,
            x_label: x_label.into(),
            y_label: y_label.into(),
            panels: self.panels.iter().map(panel).collect(),
            notes: key.into_iter().collect(),
            ..Figure::default()
        }
    }

    /// The meshes as `NAME`, the heat maps as `NAME-heat`, and the summary as `NAME-summary.md`.
    pub(super) fn report(
        self,
        context: &Context,
        exhibit: Exhibit,
        subject: &str,
    ) -> Result<Report, ReportError> {
        let heat = Figure {
            warning: context.provenance.warning(),
            ..self.figure(Chart::Heat)
        };
        let (name, figure) = (exhibit.name(), self.figure(Chart::Mesh));
        let summary = self.summary.with_notes(self.notes);
        let written = summary
            .clone()
            .with_title(context.provenance.title(&exhibit.title(subject)));
        let written = written.with_notes(context.provenance.notes()).to_markdown();
        let draft = Draft {
            figure,
            data: self.data,
            summary: Some(summary),
        };
        let mut report = exhibit.draw(context, subject, draft)?;
        report
            .files
            .extend(heat.files(&format!("{name}-heat"), context.style)?);
        report.files.push(crate::OutputFile::new(
            format!("{name}-summary.md"),
            written,
        ));
        Ok(report)
    }
}

pub(super) fn surfaces(context: &Context, exhibit: Exhibit) -> Result<Report, ReportError> {
    let mut surfaces = Surface::all(context)?;
    // As Liu has them: a row for each metric, and a column for each class.
    let rows = crate::draft::distinct(surfaces.iter().map(|it| (&it.survey.program, it.metric())));
    surfaces.sort_by_key(|it| {
        rows.iter()
            .position(|&row| row == (&it.survey.program, it.metric()))
    });
    let mut sheet = Sheet::new(
        "",
        "program=Program,class=Class,metric=Metric,best=Best,worst=Worst,mirror=Symmetry",
    );
    for surface in &surfaces {
        let (survey, side) = (surface.survey, 0..surface.places.len());
        let mirrored = side
            .clone()
            .flat_map(|x| side.clone().map(move |y| surface.at(x, y).cost as f64));
        let mut cells =
            Vec::from([&survey.program, surface.class, surface.metric()].map(Cell::from));
        cells.extend([surface.best(), surface.worst()].map(|visit| visit.cost.into()));
        cells.push(ratio(correlation(
            &surface.costs(),
            &Vec::from_iter(mirrored),
        )));
        sheet.push(cells);
    }
    let mut reliefs = Reliefs::of_costs(context, &surfaces, sheet.shown);
    reliefs.notes.push(
        "Symmetry: the surface's correlation with itself, with the two thresholds exchanged."
            .into(),
    );
    reliefs.report(context, exhibit, "operations over the thresholds")
}

pub(super) fn figure_4_9(context: &Context) -> Result<Report, ReportError> {
    let columns = ["program", "series", "coalescing", "simplification", "cost"].into_iter();
    let mut data = Table::new(columns.chain(STATISTICS.map(|statistic| statistic.0)));
    let mut sheet = Sheet::new(
        "",
        "program=Program,statistic=Statistic,correlation=Correlation,explained=R²",
    );
    let mut panels = Vec::new();
    for surface in Surface::all(context)? {
        let (program, costs) = (&surface.survey.program, surface.costs());
        let traces: Vec<_> = surface
            .visits
            .iter()
            .map(|visit| trace(visit))
            .collect::<Result<_, _>>()?;
        let values = STATISTICS
            .map(|(.., find)| Vec::from_iter(traces.iter().map(|trace| find(trace) as f64)));
        let mut add_panel = |heading: &str, values: &[f64]| {
            let scale = Scale::linear(values.iter().copied());
            panels.push((
                format!("{program}: {}", heading.to_lowercase()),
                relief(&surface, values.into(), scale),
            ));
        };
        add_panel(
            "Millions of operations",
            &Vec::from_iter(costs.iter().map(|cost| cost / 1e6)),
        );
        for ((_, heading, _), values) in STATISTICS.iter().zip(&values) {
            add_panel(heading, values);
            let alone = explained(&costs, std::slice::from_ref(values));
            sheet.push(vec![
                program.into(),
                (*heading).into(),
                ratio(correlation(&costs, values)),
                ratio(alone),
            ]);
        }
        sheet.push(vec![
            program.into(),
            "All five".into(),
            Cell::Empty,
            ratio(explained(&costs, &values)),
        ]);
        for (visit, trace) in surface.visits.iter().zip(traces) {
            let mut cells = vec![program.into(), Cell::from(&surface.survey.series)];
            cells.extend(
                visit
                    .settings
                    .iter()
                    .map(|it| it.parse::<u32>().ok().into()),
            );
            cells.push(visit.cost.into());
            data.push(
                cells
                    .into_iter()
                    .chain(STATISTICS.map(|(.., find)| find(trace).into())),
            );
        }
    }
    let note =
        "R²: the share of the variance in operations executed that a linear regression explains.";
    let reliefs = Reliefs {
        panels,
        label: "The count in each title",
        data,
        summary: sheet.shown,
        notes: vec![note.into()],
    };
    reliefs.report(
        context,
        Exhibit::Figure("4.9"),
        "the allocator's statistics against operations executed",
    )
}
