//! The programs of an experiment file, and how they are run.

use std::path::{Path, PathBuf};

use spillway_ir::spelling::suggestion;
use toml::de::DeValue;

use super::values::{Keys, Reader, Value, elements};
use crate::{Experiment, Input, OptionKey, ProgramOptions, Source, Special};

pub(super) fn option_keys() -> impl Iterator<Item = &'static str> {
    OptionKey::ALL.iter().map(|&(key, ..)| key.name())
}

pub(super) fn read(reader: &mut Reader, keys: Keys, folder: &Path, experiment: &mut Experiment) {
    experiment.options = options(reader, keys, folder);
    if let Some(value) = keys.get("input") {
        experiment.input = input(reader, value, folder).unwrap_or_default();
    }
    let Some(value) = keys.get("programs") else {
        return;
    };
    experiment.programs = reader.list(value, |reader, value| {
        if !value.get_ref().is_table() {
            return program(reader, value, folder);
        }
        let known: Vec<_> = ["program", "input"]
            .into_iter()
            .chain(option_keys())
            .collect();
        let keys = reader.table(value, &known)?;
        let mut special = Special {
            input: keys
                .get("input")
                .and_then(|value| input(reader, value, folder)),
            options: experiment.options.clone(),
        };
        special
            .options
            .override_with(&options(reader, keys, folder));
        if let Some(value) = keys.get(OptionKey::Static.name()) {
            reader.note(
                value.span(),
                "estimates and counts do not mix; set `static` for the whole file",
            );
        }
        let named = keys
            .get("program")
            .or_else(|| reader.refuse(value, "this names no program; add program = \"FILE\""))?;
        let path = program(reader, named, folder)?;
        for source in Source::resolve(&[&path]).unwrap_or_default() {
            experiment
                .special
                .insert(source.to_string(), special.clone());
        }
        Some(path)
    });
}

fn options(reader: &mut Reader, keys: Keys, folder: &Path) -> ProgramOptions {
    let mut options = ProgramOptions::default();
    for (key, name, ..) in OptionKey::ALL {
        let Some(value) = keys.get(name) else {
            continue;
        };
        let items: Vec<(String, Value)> = match value.get_ref() {
            DeValue::Table(table) if matches!(key, OptionKey::Env | OptionKey::Define) => table
                .iter()
                .map(|(name, value)| (format!("{}=", name.get_ref()), value))
                .collect(),
            _ if key.is_list() => elements(value)
                .iter()
                .map(|value| (String::new(), value))
                .collect(),
            _ => vec![(String::new(), value)],
        };
        for (prefix, value) in items {
            let word = match value.get_ref() {
                DeValue::Float(float) => Some(float.as_str().to_owned()),
                _ => reader.word(value),
            };
            if let Some(word) = word {
                reader.accept(value, options.add(key, &(prefix + &word), folder));
            }
        }
    }
    if let Some(value) = keys
        .get(OptionKey::Cflags.name())
        .filter(|_| !reader.is_trusted)
    {
        reader.accept(value, options.require_ordinary_cflags());
    }
    options
}

/// The name of a bundled program or group, or else the path of a file that exists.
fn program(reader: &mut Reader, value: Value, folder: &Path) -> Option<PathBuf> {
    let word = reader.text(value)?;
    let path = folder.join(word);
    match Source::resolve(&[word]) {
        Ok(sources) if sources.iter().all(|source| source.kernel().is_some()) => Some(word.into()),
        _ if path.is_file() => Some(path),
        Err(error) => reader.refuse(value, error),
        Ok(_) => reader.refuse(value, no_file(&path, &[])),
    }
}

pub(super) fn input(reader: &mut Reader, value: Value, folder: &Path) -> Option<Input> {
    let Ok(input) = reader.text(value)?.parse();
    let Input::File(path) = input else {
        return Some(input);
    };
    let path = folder.join(path);
    if !path.exists() || path.is_dir() {
        return reader.refuse(value, no_file(&path, &["first", "second"]));
    }
    Some(Input::File(path))
}

/// Suggests a file beside the missing one, or one of `words`.
fn no_file(path: &Path, words: &[&str]) -> String {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let mut names: Vec<String> = files
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = suggestion(
        &wanted,
        words
            .iter()
            .copied()
            .chain(names.iter().map(String::as_str)),
    );
    let remedy = if nearest.ends_with('?') {
        &nearest
    } else {
        "paths are relative to the experiment file"
    };
    format!("there is no file {}; {remedy}", path.display())
}
