//! The bundled studies: each report of each file in `experiments/`.

use std::path::Path;
use std::sync::LazyLock;

use spillway_experiments::{FILES, File};
use spillway_results::ReportRequest;

use super::file::Origin;
use crate::{Experiment, FileOptions, Series};

/// The group that is listed first.
const THESIS: &str = "thesis";

/// A report that `reproduce` knows by name.
#[derive(Debug)]
pub struct Study {
    pub report: ReportRequest,
    /// Roughly how long it takes on two cores with an empty store.
    pub minutes: Option<u32>,
    pub series: Vec<Series>,
    /// Whether it takes a real compiler.
    pub is_native: bool,
    file: &'static File,
}

impl Study {
    /// The group that every study is in.
    pub const ALL: &str = "all";

    /// The thesis's, then those in no group, then each other group's. Within those, tables come
    /// before figures, each in the order of their numbers.
    pub fn all() -> &'static [Study] {
        static STUDIES: LazyLock<Vec<Study>> = LazyLock::new(|| {
            let mut studies = Vec::new();
            for file in FILES {
                let experiment = parse(file, None);
                let is_native = experiment.is_native();
                studies.extend(experiment.reports.into_iter().map(|report| Study {
                    report,
                    minutes: experiment.minutes,
                    series: experiment.series.clone(),
                    is_native,
                    file,
                }));
            }
            studies.sort_by_cached_key(|study| place(&study.report));
            studies
        });
        &STUDIES
    }

    /// Those that this program can make.
    pub fn available() -> impl Iterator<Item = &'static Study> {
        let has_backend = crate::native::backend().is_ok();
        Self::all()
            .iter()
            .filter(move |study| has_backend || !study.is_native)
    }

    pub fn names() -> Vec<&'static str> {
        Self::all().iter().map(Study::name).collect()
    }

    pub fn name(&self) -> &str {
        &self.report.name
    }

    /// The name of its experiment's file, which other studies may share.
    pub fn file_name(&self) -> &str {
        self.file.name
    }

    pub fn groups(&self) -> impl Iterator<Item = &str> {
        let own = self.report.groups.iter().map(String::as_str);
        own.chain([Self::ALL])
    }

    /// Its file's experiment, asking only for this report and those that go with it. A `seed`
    /// replaces the file's.
    pub fn experiment(&self, seed: Option<u64>) -> Experiment {
        let mut experiment = parse(self.file, seed);
        let goes_with = |other: &ReportRequest| self.report.also.contains(&other.name);
        experiment.reports.retain(goes_with);
        experiment.reports.insert(0, self.report.clone());
        experiment
    }
}

/// The files name only what is bundled too, so one that the tests can read is read anywhere.
fn parse(file: &File, seed: Option<u64>) -> Experiment {
    let options = FileOptions {
        seed,
        ..FileOptions::default()
    };
    Experiment::parse_from(Origin::Bundled, file.text, Path::new(file.name), options)
        .unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

fn place(report: &ReportRequest) -> impl Ord + use<> {
    let group = report.groups.first().cloned();
    let is_thesis = group.as_deref() == Some(THESIS);
    let [is_table, is_figure] = ["table-", "figure-"].map(|kind| report.name.contains(kind));
    let numbers = report.name.split(['-', '.']).map(str::parse::<u32>);
    let numbers = Vec::from_iter(numbers.flatten());
    (!is_thesis, group, !is_table, !is_figure, numbers)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn every_study_has_a_name_of_its_own_and_is_described() {
        let mut names = BTreeSet::from_iter(Study::all().iter().flat_map(Study::groups));
        for study in Study::all() {
            assert!(names.insert(study.name()), "{}", study.name());
            let is_described = study.minutes.is_some() && !study.report.description.is_empty();
            assert!(is_described, "{}", study.name());
        }
    }

    #[test]
    fn no_experiment_is_a_copy_of_another() {
        let mut files = BTreeMap::new();
        for file in FILES {
            let measured = Experiment {
                description: String::new(),
                minutes: None,
                reports: Vec::new(),
                ..parse(file, None)
            };
            let twin = files.insert(format!("{measured:?}"), file.name);
            assert_eq!(twin, None, "{} should give its reports", file.name);
        }
    }
}
