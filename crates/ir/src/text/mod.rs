//! ILOC text, as `docs/iloc.md` describes it.
//!
//! Parsing a printed program gives it back, if its routines are stamped or allocated. Any other
//! routine comes back with its virtual registers numbered by first appearance, which is also how
//! it is printed, so printing is always a fixed point. Strings, too, are numbered by first
//! appearance.

mod body;
mod literals;
mod mnemonics;
mod operation;
mod parser;
mod printer;
mod source_map;
mod tokens;

use std::ops::Range;

pub use literals::parse_constant;
pub use parser::{is_versioned, parse};
pub use printer::{Piece, pieces, print, print_op, print_routine};

/// The version that is printed, and the newest that is read.
pub const VERSION: u32 = 1;

/// A mistake in ILOC text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ParseError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The bytes of the given text that are at fault.
    pub span: Range<usize>,
    pub message: String,
}
