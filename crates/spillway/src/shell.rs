//! Commands as text that a POSIX shell reads back.

use std::path::Path;

use spillway_search::StrategyKind;

/// What this program is called. One with plug-ins or a back end has a name of its own.
pub(crate) fn program() -> String {
    let is_extended = spillway_alloc::allocators().any(|entry| entry.is_plugged())
        || spillway_harness::native::backend().is_ok()
        || StrategyKind::all().any(|kind| matches!(kind, StrategyKind::Plugged(_)));
    let called = std::env::args_os().next().filter(|_| is_extended);
    let stem = called.as_ref().and_then(|path| Path::new(path).file_stem());
    stem.map_or("spillway".into(), |stem| stem.to_string_lossy().into())
}

/// This program with these arguments, for reports and logs.
pub(crate) fn command(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    command_words(words).join(" ")
}

/// The same, word by word.
pub(crate) fn command_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let shown = words.into_iter().map(|word| without_secret(word.as_ref()));
    [quote(&program())].into_iter().chain(shown).collect()
}

/// The value of `--env` may be a password, so it is left to the reader's shell.
pub(crate) fn without_secret(word: &str) -> String {
    let Some((name, _)) = word
        .strip_prefix("--env=")
        .and_then(|rest| rest.split_once('='))
    else {
        return quote(word);
    };
    let variable = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("{}\"${{{variable}}}\"", quote(&format!("--env={name}=")))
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
