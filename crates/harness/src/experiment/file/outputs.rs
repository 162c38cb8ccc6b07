//! `reports`, `[[table]]` and `[[figure]]`. No two of them may write the same file.

use std::collections::BTreeSet;

use super::values::{Keys, Reader, Value, elements};
use crate::{Experiment, FigureKind, FigureRequest, Measure, TableKind, TableRequest};

const TABLE_KINDS: [(&str, TableKind); 3] = [
    ("summary", TableKind::Summary),
    ("totals", TableKind::Totals),
    ("routines", TableKind::Routines),
];
const FIGURE_KINDS: [(&str, FigureKind); 2] =
    [("bars", FigureKind::Bars), ("lines", FigureKind::Lines)];
const MEASURES: [(&str, Measure); 2] = [
    ("geomean", Measure::Geomean),
    ("overhead", Measure::Overhead),
];

const LONGEST_NAME: usize = 100;

pub(super) struct Outputs<'a> {
    /// The experiment file's name, less its extension.
    stem: &'a str,
    /// In lower case, which is all the same to some file systems.
    taken: BTreeSet<String>,
    reports: Vec<&'a str>,
}

impl<'a> Outputs<'a> {
    pub(super) fn new(stem: &'a str) -> Self {
        Self {
            stem,
            taken: ["rows", "trials"]
                .map(|raw| format!("{stem}-{raw}").to_lowercase())
                .into(),
            reports: Vec::new(),
        }
    }

    /// `varied` is what a figure can lie along: each key as it may be written, and its name.
    pub(super) fn read(
        mut self,
        reader: &mut Reader,
        keys: Keys,
        bundled: &[&'a str],
        varied: &[(String, String)],
        experiment: &mut Experiment,
    ) {
        let each = |key| keys.get(key).map_or(&[][..], elements);
        if let Some(value) = keys.get("reports").filter(|_| !each("reports").is_empty()) {
            let known: Vec<_> = bundled.iter().map(|&name| (name, name)).collect();
            self.reports = reader.list(value, |reader, value| {
                reader.choice(value, "report", &known)
            });
        }
        experiment.reports = self.reports.iter().map(|&name| name.to_owned()).collect();
        for value in each("table") {
            experiment.tables.extend(self.table(reader, value));
        }
        for value in each("figure") {
            experiment
                .figures
                .extend(self.figure(reader, value, varied));
        }
    }

    fn table(&mut self, reader: &mut Reader, value: Value) -> Option<TableRequest> {
        let keys = reader.table(value, &["name", "kind"])?;
        let (word, kind) = choose(reader, keys.get("kind"), "kind of table", &TABLE_KINDS);
        let name = self.name(reader, value, keys, word)?;
        Some(TableRequest { name, kind })
    }

    fn figure(
        &mut self,
        reader: &mut Reader,
        value: Value,
        varied: &[(String, String)],
    ) -> Option<FigureRequest> {
        let keys = reader.table(value, &["name", "kind", "x", "y"])?;
        let mut axes = vec![("registers", None)];
        axes.extend(
            varied
                .iter()
                .map(|(written, name)| (written.as_str(), Some(name))),
        );
        let (_, x) = choose(reader, keys.get("x"), "varied key", &axes);
        let (_, kind) = choose(reader, keys.get("kind"), "kind of figure", &FIGURE_KINDS);
        let (word, y) = choose(reader, keys.get("y"), "measure", &MEASURES);
        let name = self.name(reader, value, keys, word)?;
        Some(FigureRequest {
            name,
            kind,
            x: x.cloned(),
            y,
        })
    }

    /// The output's own name, or else the file's with `suffix`.
    fn name(
        &mut self,
        reader: &mut Reader,
        output: Value,
        keys: Keys,
        suffix: &str,
    ) -> Option<String> {
        let (place, name) = match keys.get("name") {
            Some(value) => (value, plain_name(reader, value)?),
            None => (output, format!("{}-{suffix}", self.stem)),
        };
        let lower = name.to_lowercase();
        // A bundled report may write NAME-routines.csv and the like.
        let of_report = |report: &&str| {
            lower
                .strip_prefix(report)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        if self.reports.iter().any(of_report) || !self.taken.insert(lower) {
            return reader.refuse(
                place,
                format!("another output would also write {name}.csv; give this one another name"),
            );
        }
        Some(name)
    }
}

/// The choice with its word. The first is the default.
fn choose<'a, T: Copy>(
    reader: &mut Reader,
    value: Option<Value>,
    noun: &str,
    choices: &[(&'a str, T)],
) -> (&'a str, T) {
    let pairs: Vec<_> = choices.iter().map(|&choice| (choice.0, choice)).collect();
    let chosen = value.and_then(|value| reader.choice(value, noun, &pairs));
    chosen.unwrap_or(choices[0])
}

fn plain_name(reader: &mut Reader, value: Value) -> Option<String> {
    let name = reader.text(value)?;
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
        && name.len() <= LONGEST_NAME;
    if !is_plain {
        let message = format!(
            "this must be a plain file name: a letter or digit, then letters, digits, `-`, `_` \
             and `.`, up to {LONGEST_NAME} in all; --out chooses the folder"
        );
        return reader.refuse(value, message);
    }
    Some(name.to_owned())
}
