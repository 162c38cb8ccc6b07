//! What the index is told of the bundled studies, and of an experiment's allocators.

use spillway_harness::{Scope, Series, Study};
use spillway_report::{Bundled, Described};

use crate::commands::distinct;

pub(super) fn bundled() -> Vec<Bundled<'static>> {
    let bundled = |study: &'static Study| Bundled {
        name: study.name(),
        groups: &study.report.groups,
        experiment: study.file_name(),
        allocators: described(&study.series),
    };
    Study::all().iter().map(bundled).collect()
}

/// The series that were crossed from one `[[series]]` are described together.
pub(crate) fn described(series: &[Series]) -> Vec<Described> {
    let key = |it: &Described| (it.label.clone(), it.allocator.clone());
    distinct(series.iter().map(describe), key)
}

fn describe(series: &Series) -> Described {
    let (entry, spec) = (series.spec.entry(), series.spec.to_string());
    let (name, settings) = spec.split_once(':').unwrap_or((&spec, ""));
    let varied = Vec::from_iter(series.varied.iter().map(|(key, _)| key.as_str()));
    let mut sentences = vec![entry.description.to_owned()];
    if let Some(preset) = entry.presets.iter().find(|preset| preset.name == name) {
        sentences.push(match settings.is_empty() {
            true => preset.description.to_owned(),
            false => format!("{}, except where it is set otherwise", preset.description),
        });
    }
    sentences.extend(series.search.map(|search| match search.scope {
        Scope::Routine => "Adapted to each routine by a search of its settings".to_owned(),
        Scope::Program(_) => "Its settings are searched for each whole program".to_owned(),
    }));
    if entry.is_profile_guided() {
        sentences.push("It reads the profile".to_owned());
    }
    if series.tuned_on.is_some() {
        sentences.push("It is tuned on one input and measured on another".to_owned());
    }
    if !varied.is_empty() {
        sentences.push(format!("Its series differ in {}", varied.join(" and ")));
    }
    let with_stop = |sentence: &String| format!("{}.", sentence.trim_end_matches('.'));
    sentences.retain(|sentence| !sentence.is_empty());
    Described {
        label: series.group.clone(),
        allocator: match without(settings, &varied) {
            common if common.is_empty() => name.to_owned(),
            common => format!("{name}:{common}"),
        },
        description: Vec::from_iter(sentences.iter().map(with_stop)).join(" "),
    }
}

/// A list of `key=value` without those keys.
fn without(settings: &str, keys: &[&str]) -> String {
    let is_kept = |it: &&str| {
        it.split_once('=')
            .is_none_or(|(key, _)| !keys.contains(&key))
    };
    Vec::from_iter(settings.split(',').filter(is_kept)).join(",")
}
