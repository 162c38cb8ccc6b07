//! The simulator's flags that give a program its input, and the header comment that holds them.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use spillway_ir::{DataSegment, Memory};

use crate::parse::number;

const DEFAULT_MEMORY_BYTES: u32 = 4_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// `-i` and `-c`
    pub preloads: Vec<DataSegment>,
    /// `-d`
    pub data_file: Option<PathBuf>,
    /// `-m`
    pub memory_bytes: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FlagError {
    #[error("an address must come first, as in `-i 1024 5 6`")]
    NoAddress,
    #[error("`{0}` is not a whole number that fits {1} bits")]
    Number(String, u32),
    #[error("the address of words must be a multiple of 4, but is {0}")]
    Misaligned(u32),
    #[error("`{0}` takes one value")]
    OneValue(String),
    #[error("expected -i, -c, -d or -m, but found `{0}`")]
    Unknown(String),
    #[error("the data at address {0} do not fit in {1} bytes of memory; raise -m")]
    OutsideMemory(u32, u32),
    #[error("the memory can have at most {} bytes", Flags::MAX_MEMORY_BYTES)]
    TooMuchMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Word,
    Byte,
}

fn bits(word: &str) -> Result<u32, FlagError> {
    number(word).ok_or_else(|| FlagError::Number(word.escape_debug().to_string(), 32))
}

/// Reads an address, and the values that go there.
pub fn preload<'a>(
    unit: Unit,
    words: impl IntoIterator<Item = &'a str>,
) -> Result<DataSegment, FlagError> {
    let mut words = words.into_iter();
    let (address, mut bytes) = (bits(words.next().ok_or(FlagError::NoAddress)?)?, Vec::new());
    if unit == Unit::Word && !address.is_multiple_of(4) {
        return Err(FlagError::Misaligned(address));
    }
    for word in words {
        match (unit, bits(word)?.cast_signed()) {
            (Unit::Word, value) => bytes.extend(value.to_be_bytes()),
            (Unit::Byte, value @ -128..=255) => bytes.push(value as u8),
            (Unit::Byte, _) => return Err(FlagError::Number(word.to_owned(), 8)),
        }
    }
    Ok(DataSegment { address, bytes })
}

impl Flags {
    pub const MAX_MEMORY_BYTES: u32 = 1 << 30;

    /// The memory that a program starts with, given its own data, which are loaded last.
    pub fn memory(&self, own: &[DataSegment]) -> Result<Memory, FlagError> {
        let size = self.memory_bytes.unwrap_or(DEFAULT_MEMORY_BYTES);
        if size > Self::MAX_MEMORY_BYTES {
            return Err(FlagError::TooMuchMemory);
        }
        let data = [&self.preloads, own].concat();
        let overflows = |segment: &&DataSegment| {
            u64::from(segment.address) + segment.bytes.len() as u64 > size.into()
        };
        match data.iter().find(overflows) {
            Some(segment) => Err(FlagError::OutsideMemory(segment.address, size)),
            None => Ok(Memory {
                data,
                ..Memory::of_bytes(size)
            }),
        }
    }
}

impl FromStr for Flags {
    type Err = FlagError;

    fn from_str(text: &str) -> Result<Self, FlagError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_flag =
            |word: &str| matches!(word.as_bytes(), [b'-', letter] if letter.is_ascii_alphabetic());
        let mut flags = Flags::default();
        for group in words.chunk_by(|_, next| !is_flag(next)) {
            let (flag, values) = (group[0], &group[1..]);
            match (flag.to_ascii_lowercase().as_str(), values) {
                // Some headers have the flag and nothing to go with it.
                ("-i" | "-c", []) => {}
                ("-i", _) => flags
                    .preloads
                    .push(preload(Unit::Word, values.iter().copied())?),
                ("-c", _) => flags
                    .preloads
                    .push(preload(Unit::Byte, values.iter().copied())?),
                ("-d", [file]) => flags.data_file = Some(file.into()),
                ("-m", [bytes]) => flags.memory_bytes = Some(bits(bytes)?),
                // These say how to simulate, not what the input is.
                ("-r" | "-s", [_]) | ("-t", []) => {}
                ("-d" | "-m" | "-r" | "-s", _) => return Err(FlagError::OneValue(flag.to_owned())),
                _ => return Err(FlagError::Unknown(flag.escape_debug().to_string())),
            }
        }
        Ok(flags)
    }
}

/// A comment that test scripts read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    SimInput,
    Output,
}

impl Header {
    pub fn name(self) -> &'static str {
        match self {
            Header::SimInput => "SIM INPUT",
            Header::Output => "OUTPUT",
        }
    }

    /// Where the header's value is. Prose may echo a header, so the first exact one counts, and a
    /// looser one only if its value looks right.
    pub fn find(self, text: &str) -> Option<Range<usize>> {
        let mut start = 0;
        let candidates = text.split(['\n', '\r']).filter_map(|line| {
            let end = start + line.len();
            start = end + 1;
            let comment = line
                .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
                .strip_prefix("//")?;
            let mut rest = comment;
            for word in self.name().split(' ') {
                let (found, after) = rest
                    .trim_start()
                    .trim_start_matches('_')
                    .split_at_checked(word.len())?;
                rest = found.eq_ignore_ascii_case(word).then_some(after)?;
            }
            let is_exact = rest.starts_with(':') && !comment.starts_with(char::is_whitespace);
            let value = rest.trim_start().trim_start_matches(':').trim_start();
            let start = end - value.len();
            let value = value.split("//").next().unwrap_or_default().trim_end();
            let looks_right = self == Header::SimInput
                && value.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            (is_exact || looks_right).then_some((!is_exact, start..start + value.len()))
        });
        candidates
            .min_by_key(|&(is_loose, _)| is_loose)
            .map(|(_, span)| span)
    }
}
