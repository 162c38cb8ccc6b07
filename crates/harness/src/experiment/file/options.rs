//! The keys that say how programs are built and run.

use std::path::Path;

use toml::de::DeValue;

use super::paths;
use super::values::{Keys, Reader, Value, elements};
use crate::{Input, OptionKey, ProgramOptions, ProgramSettings};

pub(super) const SECOND_INPUT: &str = "second-input";

pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    OptionKey::ALL.iter().map(|&(key, ..)| key.name())
}

pub(super) fn settings(reader: &mut Reader, keys: Keys, folder: &Path) -> ProgramSettings {
    let input = keys
        .get("input")
        .and_then(|value| paths::input(reader, value, folder));
    let second_input =
        keys.get(SECOND_INPUT)
            .and_then(|value| match paths::input(reader, value, folder)? {
                Input::File(file) => Some(file),
                _ => reader.refuse(value, "this must be a file"),
            });
    let first_input = match &input {
        Some(Input::File(file)) => Some(file.clone()),
        _ => None,
    };
    ProgramSettings {
        // With two inputs, the experiment says which is measured.
        input: input.filter(|_| first_input.is_none() || second_input.is_none()),
        first_input,
        second_input,
        options: options(reader, keys, folder),
    }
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
