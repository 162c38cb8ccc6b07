//! Commands as text that a POSIX shell reads back.

use std::path::Path;

use spillway_search::StrategyKind;

/// What this program is called. One with plug-ins has a name of its own.
pub(crate) fn program() -> String {
    let is_extended = spillway_alloc::allocators().any(|entry| entry.is_plugged())
        || StrategyKind::all().any(|kind| matches!(kind, StrategyKind::Plugged(_)));
    let called = std::env::args_os().next().filter(|_| is_extended);
    let stem = called.as_ref().and_then(|path| Path::new(path).file_stem());
    stem.map_or("spillway".into(), |stem| stem.to_string_lossy().into())
}

/// This program with these arguments.
pub(crate) fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("{} {}", quote(&program()), join(words))
}

pub(crate) fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

pub(crate) fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
