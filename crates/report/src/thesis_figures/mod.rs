//! The figures of Peixotto (2008), and those that users ask for.

mod custom;
mod descent;
mod facet;
mod figure_6_4;
mod local_registers;
mod means;
mod times;

pub use custom::{Axis, FigureKind, FigureSpec, Measure, custom_figure};

use crate::{Context, Figure, Maker, OutputFile, Report, ReportError, Table};

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("figure-6.1", means::figure_6_1),
    ("figure-6.2", means::figure_6_2),
    ("figure-6.3", means::figure_6_3),
    ("figure-6.4", figure_6_4::figure_6_4),
    ("figure-6.5", local_registers::figure_6_5),
    ("figure-6.6", descent::figure_6_6),
    ("figure-6.7", descent::figure_6_7),
    ("figure-6.8", times::figure_6_8),
];

/// A figure with its numbers, before it is given a name and a provenance.
struct Draft {
    figure: Figure,
    data: Table,
    /// What the terminal shows, if the data is too long to read.
    summary: Option<Table>,
}

impl Draft {
    fn report(mut self, context: &Context, name: &str, title: &str) -> Result<Report, ReportError> {
        let provenance = context.provenance;
        self.figure.warning = provenance.warning();
        let annotate = |table: Table| {
            let table = table.with_title(provenance.title(title));
            table
                .with_notes(&self.figure.notes)
                .with_notes(provenance.notes())
        };
        let data = annotate(self.data);
        let mut files = self.figure.files(name, context.style)?;
        files.push(OutputFile::new(format!("{name}.csv"), data.to_csv()));
        let text = self
            .summary
            .map_or_else(|| data.to_text(), |table| annotate(table).to_text());
        Ok(Report { text, data, files })
    }
}

/// Each item once, by first appearance.
fn distinct<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}
