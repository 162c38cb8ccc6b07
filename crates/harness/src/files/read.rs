//! Reads users' files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::note_input;
use crate::Error;
use crate::program::limits::MAX_FILE_BYTES;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    note_input(path);
    read_all(File::open(path), path)
}

/// `path` names the source in errors.
pub(crate) fn read_all(source: io::Result<impl Read>, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > MAX_FILE_BYTES => Err(Error::FileTooLarge(path.to_owned())),
        Ok(_) => Ok(bytes),
        Err(source) => Err(Error::Read {
            path: path.to_owned(),
            source,
        }),
    }
}

/// A text file as editors save it: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Error> {
    require_exact(decode(&read_bytes(path)?), path)
}

/// Bytes that are no text become U+FFFD, which does no harm in a comment.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn require_exact(text: String, path: &Path) -> Result<String, Error> {
    refuse(&['\0', char::REPLACEMENT_CHARACTER], text, path)
}

/// NUL is in no text, but in every binary file and in UTF-16 without its mark.
pub(crate) fn require_text(text: String, path: &Path) -> Result<String, Error> {
    refuse(&['\0'], text, path)
}

fn refuse(characters: &[char], text: String, path: &Path) -> Result<String, Error> {
    match text.find(characters) {
        None => Ok(text),
        Some(at) => Err(Error::NotText {
            file: path.to_owned(),
            line: 1 + text[..at].matches('\n').count(),
        }),
    }
}
