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
    let text = Text::decode(&read_bytes(path)?, path)?;
    text.exact(path)
}

/// Text, or else the nearest to it: what is not UTF-8 is read as Latin-1.
pub(crate) struct Text {
    pub(crate) lossy: String,
    is_exact: bool,
}

impl Text {
    pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Self, Error> {
        let utf_16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            let (pairs, odd) = rest.as_chunks();
            let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
            (
                String::from_utf16_lossy(&units),
                odd.is_empty() && String::from_utf16(&units).is_ok(),
            )
        };
        let (lossy, is_exact) = match bytes {
            [0xff, 0xfe, rest @ ..] => utf_16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf_16(rest, u16::from_be_bytes),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
                Ok(text) => (text.to_owned(), true),
                Err(_) => (rest.iter().copied().map(char::from).collect(), false),
            },
        };
        if lossy.contains('\0') {
            return Err(Error::NotText(path.to_owned()));
        }
        Ok(Self { lossy, is_exact })
    }

    pub(crate) fn exact(self, path: &Path) -> Result<String, Error> {
        self.is_exact
            .then_some(self.lossy)
            .ok_or_else(|| Error::NotText(path.to_owned()))
    }
}
