//! From the words that name programs to programs that are ready to be measured.
//!
//! A [`Source`] is read or compiled into a [`Loaded`] program. Once that is prepared and has run for
//! its profile, it is a [`Subject`].

pub(crate) mod annotations;
mod compile;
pub(crate) mod course;
mod ending;
mod execute;
mod input;
pub(crate) mod limits;
mod load;
mod option_use;
mod options;
pub(crate) mod recording;
pub(crate) mod selection;
mod source;
mod subject;

pub use annotations::annotate;
pub use compile::Binary;
pub use course::Course;
pub use ending::{WrongEnding, ending_of};
pub use input::{Input, Inputs, Reader};
pub use limits::TooLarge;
pub use load::Loaded;
pub use option_use::{OptionUse, UnusedOption};
pub use options::{BadOption, OptionKey, ProgramOptions, RoutineChoice, RunOptions};
pub use selection::Selection;
pub use source::{GROUPS, Source};
pub use subject::{RoutineFacts, Subject};
