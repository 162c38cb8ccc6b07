//! `reports`, `[[table]]` and `[[figure]]`. No two of them may write the same file.

use std::collections::BTreeSet;

use spillway_ir::spelling::suggestion;
use spillway_results::{Label, ReportKind, ReportRequest, TableKind, TableRequest};

use super::columns::columns;
use super::values::{Keys, Reader, Value};
use super::{Origin, figure};
use crate::{Experiment, Study};

const TABLE_KINDS: [(&str, TableKind); 3] = [
    ("summary", TableKind::Summary),
    ("totals", TableKind::Totals),
    ("routines", TableKind::Routines),
];

/// Those that every kind of output has.
const COMMON_KEYS: [&str; 4] = ["name", "description", "groups", "also"];
const TABLE_KEYS: [&str; 6] = ["kind", "caption", "label", "columns", "notes", "routines"];

const LONGEST_NAME: usize = 100;

pub(super) struct Outputs<'a> {
    origin: Origin,
    /// The experiment file's name, less its extension.
    stem: &'a str,
    /// What a figure can lie along: each key as it may be written, and its name.
    varied: &'a [(String, String)],
    /// The stems of CSV files, in lower case, which is all the same to some file systems.
    taken: BTreeSet<String>,
    labels: BTreeSet<Label>,
    /// The bundled reports that the file names.
    bundled: Vec<String>,
    /// The values of `also`, which can be checked only once every output has its name.
    companions: Vec<Value<'a>>,
}

impl<'a> Outputs<'a> {
    pub(super) fn new(origin: Origin, stem: &'a str, varied: &'a [(String, String)]) -> Self {
        let raw = ["rows", "trials"].map(|raw| format!("{stem}-{raw}").to_lowercase());
        Self {
            origin,
            stem,
            varied,
            taken: raw.into(),
            labels: BTreeSet::new(),
            bundled: Vec::new(),
            companions: Vec::new(),
        }
    }

    pub(super) fn read(mut self, reader: &mut Reader, keys: Keys<'a>, experiment: &mut Experiment) {
        let bundled = self.bundled_reports(reader, keys, experiment);
        let mut reports = Vec::new();
        for value in keys.each("table") {
            reports.extend(self.table(reader, value));
        }
        for value in keys.each("figure") {
            reports.extend(self.figure(reader, value));
        }
        reports.extend(bundled);

        let names = Vec::from_iter(reports.iter().map(|report| report.name.as_str()));
        for value in self.companions {
            if let Some(name) = reader.text(value).filter(|name| !names.contains(name)) {
                let remedy = suggestion(name, names.iter().copied());
                let message = format!("this file has no output `{name}`; {remedy}");
                reader.note(value.span(), message);
            }
        }
        let groups = keys.texts(reader, "groups");
        for report in &mut reports {
            if report.description.is_empty() {
                report.description.clone_from(&experiment.description);
            }
            if report.groups.is_empty() {
                report.groups.clone_from(&groups);
            }
        }
        experiment.reports = reports;
    }

    /// Those in `reports`, and those that `[scratchpad]` and `[fragmentation]` bring with them.
    fn bundled_reports(
        &mut self,
        reader: &mut Reader,
        keys: Keys<'a>,
        experiment: &mut Experiment,
    ) -> Vec<ReportRequest> {
        let mut reports = Vec::new();
        for value in keys.each("reports") {
            let is_table = value.get_ref().is_table();
            let own = is_table
                .then(|| reader.table(value, &COMMON_KEYS))
                .flatten();
            let named = own.map_or(Some(value), |own| own.get("name"));
            let named = named
                .or_else(|| reader.refuse(value, "this names no report; add name = \"table-6.3\""));
            let Some(name) = named.and_then(|named| self.bundled_name(reader, named)) else {
                continue;
            };
            if self.bundled.iter().any(|known| known == name) {
                reader.note(value.span(), "this is listed twice; keep one");
            }
            let mut report = self.bundled_report(name, experiment);
            if let Some(own) = own {
                self.read_common_keys(reader, own, &mut report);
            }
            reports.push(report);
        }
        for (name, is_measured) in [
            ("scratchpad-latency", experiment.scratchpad.is_some()),
            (
                "scratchpad-fragmentation",
                experiment.fragmentation.is_some(),
            ),
        ] {
            if is_measured && !self.bundled.iter().any(|known| known == name) {
                reports.push(self.bundled_report(name, experiment));
            }
        }
        reports
    }

    fn bundled_name(&self, reader: &mut Reader, value: Value<'a>) -> Option<&'a str> {
        if self.origin == Origin::Bundled {
            return reader.text(value);
        }
        let known = Vec::from_iter(Study::names().into_iter().map(|name| (name, name)));
        reader.choice(value, "report", &known)
    }

    /// A user's file gets the report as its bundled file declares it. The series that are labelled
    /// as in that file get their roles and legends from it, unless they have their own.
    fn bundled_report(&mut self, name: &str, experiment: &mut Experiment) -> ReportRequest {
        self.bundled.push(name.to_owned());
        let studies = match self.origin {
            Origin::Bundled => &[],
            Origin::User => Study::all(),
        };
        let Some(study) = studies.iter().find(|study| study.name() == name) else {
            return ReportRequest::new(name, ReportKind::BuiltIn);
        };
        let taken = Vec::from_iter(
            experiment
                .series
                .iter()
                .map(|it| it.shown_name().to_owned()),
        );
        for series in &mut experiment.series {
            for namesake in study.series.iter().filter(|it| it.group == series.group) {
                series.role = series.role.or(namesake.role);
                let is_free = !taken.iter().any(|name| name == namesake.shown_name());
                if series.legend.is_none() && series.label == namesake.label && is_free {
                    series.legend.clone_from(&namesake.legend);
                }
            }
        }
        study.report.clone()
    }

    fn table(&mut self, reader: &mut Reader, value: Value<'a>) -> Option<ReportRequest> {
        let keys = reader.table(value, &[&COMMON_KEYS[..], &TABLE_KEYS].concat())?;
        let (word, kind) = choose(reader, keys.get("kind"), "kind of table", &TABLE_KINDS);
        let (columns, fields) = columns(reader, kind, keys.get("columns"));
        let label = keys.get("label").and_then(|value| {
            let text = reader.text(value)?;
            reader.accept(value, text.parse::<Label>())
        });
        let table = TableRequest {
            kind,
            caption: keys.text(reader, "caption"),
            label: label.clone(),
            columns,
            fields,
            notes: keys.texts(reader, "notes"),
            with_routines: keys.flag(reader, "routines") == Some(true),
        };
        let routines = keys.get("routines").filter(|_| table.with_routines);
        let report = self.output(reader, value, keys, word, ReportKind::Table(table))?;
        let label = label.unwrap_or_else(|| Label::of_report(&report.name));
        if let Some(label) = self.labels.replace(label) {
            let message = format!("two tables have the label `{label}`; give one another `label`");
            reader.note(keys.get("label").unwrap_or(value).span(), message);
        }
        if let Some(place) = routines {
            self.take(reader, place, &format!("{}-routines", report.name))?;
        }
        Some(report)
    }

    fn figure(&mut self, reader: &mut Reader, value: Value<'a>) -> Option<ReportRequest> {
        let keys = reader.table(value, &[&COMMON_KEYS[..], &figure::KEYS].concat())?;
        let (word, figure) = figure::read(reader, keys, self.varied);
        self.output(reader, value, keys, word, ReportKind::Figure(figure))
    }

    /// Unless it has a name of its own, it has the file's with `suffix`.
    fn output(
        &mut self,
        reader: &mut Reader,
        output: Value,
        keys: Keys<'a>,
        suffix: &str,
        kind: ReportKind,
    ) -> Option<ReportRequest> {
        let (place, name) = match keys.get("name") {
            Some(value) => (value, plain_name(reader, value)?),
            None => (output, format!("{}-{suffix}", self.stem)),
        };
        self.take(reader, place, &name)?;
        let mut report = ReportRequest::new(name, kind);
        self.read_common_keys(reader, keys, &mut report);
        Some(report)
    }

    fn read_common_keys(
        &mut self,
        reader: &mut Reader,
        keys: Keys<'a>,
        report: &mut ReportRequest,
    ) {
        if let Some(description) = keys.text(reader, "description") {
            report.description = description;
        }
        report.groups = keys.texts(reader, "groups");
        let also = keys.each("also");
        let names = also.iter().filter_map(|value| value.get_ref().as_str());
        report.also = names.map(str::to_owned).collect();
        self.companions.extend(also);
    }

    fn take(&mut self, reader: &mut Reader, place: Value, stem: &str) -> Option<()> {
        let lower = stem.to_lowercase();
        // A bundled report may write NAME-routines.csv and the like.
        let is_of_report = |report: &String| {
            let rest = lower.strip_prefix(report);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        if self.bundled.iter().any(is_of_report) || !self.taken.insert(lower) {
            let message =
                format!("another output would also write {stem}.csv; give this one another name");
            return reader.refuse(place, message);
        }
        Some(())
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
