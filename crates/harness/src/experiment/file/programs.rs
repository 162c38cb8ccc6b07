//! The `programs` of an experiment file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::{self, SECOND_INPUT};
use super::values::{Keys, Reader, Value, elements};
use super::{paths, read_document};
use crate::program::list::{Entry, ListFile, Listed, bundled, unknown_program};
use crate::{Error, OptionKey, ProgramList, Source, read_text};

/// Of files that list one another.
const MOST_DEPTH: usize = 4;

impl ProgramList {
    /// The programs of an experiment file, which need have nothing else.
    pub(crate) fn read(file: &Path, is_trusted: bool) -> Result<Self, Error> {
        Self::read_at(0, file, is_trusted)
    }

    fn read_at(depth: usize, file: &Path, is_trusted: bool) -> Result<Self, Error> {
        let reader = Reader {
            is_trusted,
            depth,
            ..Reader::default()
        };
        Ok(read_document(
            reader,
            &read_text(file)?,
            file,
            |reader, keys| {
                require(reader, keys);
                read(reader, keys, file.parent().unwrap_or(Path::new("")))
            },
        )?)
    }
}

pub(super) fn require(reader: &mut Reader, keys: Keys) {
    if keys.get("programs").is_none() {
        reader.note(
            0..0,
            "the file names no programs; add programs = [\"suite\"], or your own files",
        );
    }
}

pub(super) fn read(reader: &mut Reader, keys: Keys, folder: &Path) -> ProgramList {
    let mut list = ProgramList {
        entries: Vec::new(),
        settings: options::settings(reader, keys, folder),
    };
    let Some(programs) = keys.get("programs") else {
        return list;
    };
    reader.require_elements(programs);
    let mut seen = BTreeSet::new();
    for value in elements(programs) {
        let Some(entries) = entries(reader, value, folder) else {
            continue;
        };
        // Debug text stands in for an order, which lists do not have.
        let listed = Vec::from_iter(entries.iter().map(|entry| &entry.listed));
        let name = entries[0].name.clone();
        if !seen.insert(name.clone().ok_or_else(|| format!("{listed:?}"))) {
            reader.note(
                value.span(),
                match name {
                    Some(name) => format!("two programs are named `{name}`; rename one"),
                    None => "this is listed twice; keep one, or give each a `name`".to_owned(),
                },
            );
        }
        list.entries.extend(entries);
    }
    list
}

/// What one element of the list comes to: at least one entry.
fn entries(reader: &mut Reader, value: Value, folder: &Path) -> Option<Vec<Entry>> {
    if !value.get_ref().is_table() {
        return Some(
            program(reader, value, folder)?
                .into_iter()
                .map(Entry::from)
                .collect(),
        );
    }
    let own_keys = ["name", "program", "sources", "input", SECOND_INPUT];
    let known = Vec::from_iter(own_keys.into_iter().chain(options::keys()));
    let keys = reader.table(value, &known)?;
    let settings = options::settings(reader, keys, folder);
    if let Some(value) = keys.get(OptionKey::Static.name()) {
        reader.note(
            value.span(),
            "estimates and counts do not mix; set `static` for the whole file",
        );
    }
    let name = keys.get("name").and_then(|value| name(reader, value));
    let listed = match (keys.get("program"), keys.get("sources")) {
        (Some(word), None) => program(reader, word, folder)?,
        (None, Some(words)) => vec![Listed::Sources(sources(reader, words, folder)?)],
        (Some(_), Some(words)) => {
            return reader.refuse(words, "give `program` or `sources`, not both");
        }
        (None, None) => {
            return reader.refuse(
                value,
                "this names no program; add program = \"FILE\", or sources = [\"*.c\"]",
            );
        }
    };
    if let Some(value) = keys.get("name")
        && !matches!(listed[..], [Listed::One(_) | Listed::Sources(_)])
    {
        return reader.refuse(value, "a name is for one program, and this is a list of them; to link files into one, give them as `sources`");
    }
    if let (Some(value), Listed::One(source)) = (keys.get(SECOND_INPUT), &listed[0])
        && source.kernel().is_some()
    {
        return reader.refuse(
            value,
            "a bundled program has a second input of its own; leave this out",
        );
    }
    let entry = |listed| Entry {
        listed,
        name: name.clone(),
        settings: settings.clone(),
    };
    Some(listed.into_iter().map(entry).collect())
}

/// It also names a folder, and follows a colon on command lines.
fn name(reader: &mut Reader, value: Value) -> Option<String> {
    let name = reader.word(value)?;
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.+ ".contains(c))
        && name.trim() == name
        && ListFile::parse(Path::new(&name)).is_none();
    let wrong = "a name begins with a letter or a digit, and has only those, spaces and - _ . +";
    reader.accept(value, is_plain.then_some(name).ok_or(wrong))
}

/// A bundled program or group, another list, or the files that a name or pattern matches.
fn program(reader: &mut Reader, value: Value, folder: &Path) -> Option<Vec<Listed>> {
    let word = Path::new(reader.text(value)?);
    let bundled = bundled(word);
    if !bundled.is_empty() {
        return Some(bundled.into_iter().map(Listed::One).collect());
    }
    let is_a_name = word.to_string_lossy().chars().all(char::is_alphanumeric);
    if is_a_name && !folder.join(word).exists() {
        return reader.refuse(value, unknown_program(word));
    }
    let words = match ListFile::parse(word) {
        Some(ListFile { only: Some(_), .. }) => vec![folder.join(word)],
        _ => paths::files(reader, value, folder)?,
    };
    let listed = words.into_iter().map(|word| match ListFile::parse(&word) {
        Some(file) => inner_list(reader, value, file),
        None => Some(Listed::One(Source::file(word))),
    });
    listed.collect()
}

fn inner_list(reader: &mut Reader, value: Value, file: ListFile) -> Option<Listed> {
    // After one mistake the others are not read, or files that list one another would take for ever.
    if reader.depth > 0 && !reader.mistakes.is_empty() {
        return None;
    }
    if reader.depth >= MOST_DEPTH {
        return reader.refuse(
            value,
            format!("files may list one another only {MOST_DEPTH} deep; does one list itself?"),
        );
    }
    let list = ProgramList::read_at(reader.depth + 1, &file.path, reader.is_trusted);
    let list = Box::new(reader.accept(value, list.map_err(|error| error.in_brief()))?);
    Some(Listed::File { file, list })
}

/// Each file once, where it is first matched.
fn sources(reader: &mut Reader, value: Value, folder: &Path) -> Option<Vec<PathBuf>> {
    let matches = reader.list(value, |reader, value| {
        let files = paths::files(reader, value, folder)?;
        match files.iter().find(|file| spillway_import::Language::of(file).is_none()) {
            Some(file) => reader.refuse(value, format!("{} is no C, C++, Fortran or object file; leave it out, or give it as `program`", file.display())),
            None => Some(files),
        }
    });
    let mut seen = BTreeSet::new();
    let files = matches
        .into_iter()
        .flatten()
        .filter(|file| seen.insert(file.clone()));
    Some(Vec::from_iter(files)).filter(|files| !files.is_empty())
}
