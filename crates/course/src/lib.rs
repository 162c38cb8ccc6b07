//! ILOC as compiler courses write it (Cooper and Torczon, *Engineering a Compiler*), in the form
//! that Rice's simulators accept.
//!
//! Text becomes a [`Listing`] (`parse`), which keeps every `nop` and bundle as written. A listing
//! can be run cycle by cycle (`simulate`), or become a program of one routine (`translate`), whose
//! allocation prints as course ILOC again (`print`), with its spills clear of the data (`footprint`).

mod flags;
mod footprint;
mod forms;
mod listing;
mod parse;
mod print;
mod simulate;
mod translate;

pub use flags::{FlagError, Flags, Header, Unit, preload};
pub use footprint::{Footprint, Given, Incomplete, Missing};
pub use forms::Dialect;
pub use listing::Listing;
pub use parse::{Mistake, Reading, number, parse, parse_data};
pub use print::{print, spill_area};
pub use simulate::{Interlocks, SimError, SimFault, Simulator, Totals};
pub use translate::translate;
