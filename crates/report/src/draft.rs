//! From a figure to its report.

use crate::{Context, Figure, OutputFile, Report, ReportError, Table};

/// A figure with its numbers, before it is given a name and a provenance.
pub(crate) struct Draft {
    pub(crate) figure: Figure,
    pub(crate) data: Table,
    /// What the terminal shows, if the data is too long to read.
    pub(crate) summary: Option<Table>,
}

impl Draft {
    pub(crate) fn report(
        mut self,
        context: &Context,
        name: &str,
        title: &str,
    ) -> Result<Report, ReportError> {
        let provenance = context.provenance;
        self.figure.warning = provenance.warning();
        let annotate = |table: Table| {
            let table = table.with_title(provenance.title(title));
            table
                .with_notes(&self.figure.notes)
                .with_notes(provenance.notes())
        };
        let data = annotate(self.data);
        let summary = self.summary.map(annotate);
        self.figure.notes.extend(provenance.guidance());
        let mut files = self.figure.files(name, context.style)?;
        files.push(OutputFile::new(format!("{name}.csv"), data.to_csv()));
        let text = summary.as_ref().unwrap_or(&data).to_text();
        Ok(Report { text, data, files })
    }
}

/// Each item once, by first appearance.
pub(crate) fn distinct<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}
