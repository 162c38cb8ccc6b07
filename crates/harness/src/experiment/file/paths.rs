//! The files that an experiment file names, which are found from its folder.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use spillway_ir::spelling::suggestion;

use super::values::{Reader, Value};
use crate::Input;

/// The file of that name, or those that the pattern matches, sorted. There is at least one.
pub(super) fn files(reader: &mut Reader, value: Value, folder: &Path) -> Option<Vec<PathBuf>> {
    let word = reader.text(value)?;
    let path = folder.join(word);
    if path.is_file() {
        return Some(vec![path]);
    }
    if Pattern::escape(word) == word {
        return reader.refuse(value, no_file(&path, &[]));
    }
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(word);
    let as_a_shell = MatchOptions {
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let found = glob::glob_with(&pattern.to_string_lossy(), as_a_shell);
    let found = reader.accept(
        value,
        found.map_err(|error| format!("this is no pattern: {}", error.msg)),
    )?;
    let mut files = reader.accept(value, found.collect::<Result<Vec<_>, _>>())?;
    files.retain(|file| file.is_file());
    if files.is_empty() {
        return reader.refuse(
            value,
            format!(
                "no file matches {}; paths are relative to the experiment file",
                path.display()
            ),
        );
    }
    // A match loses any `./` at its start, and must be spelt as the same file is without a pattern.
    let inside = |file: PathBuf| match folder.strip_prefix(".") {
        Ok(_) if file.is_relative() && !file.starts_with(".") => Path::new(".").join(file),
        _ => file,
    };
    Some(files.into_iter().map(inside).collect())
}

pub(super) fn input(reader: &mut Reader, value: Value, folder: &Path) -> Option<Input> {
    let Ok(input) = reader.text(value)?.parse();
    let Input::File(path) = input else {
        return Some(input);
    };
    let path = folder.join(path);
    if !path.exists() || path.is_dir() {
        return reader.refuse(value, no_file(&path, &["first", "second", "long"]));
    }
    Some(Input::File(path))
}

/// Suggests a file beside the missing one, or one of `words`.
pub(super) fn no_file(path: &Path, words: &[&str]) -> String {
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
