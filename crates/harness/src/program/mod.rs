//! From the words that name programs to programs that are ready to be measured.
//!
//! A [`ProgramList`] resolves to [`Benchmark`]s. The [`Source`] of each is read or compiled into a [`Loaded`] program. Once that is prepared and has run for
//! its profile, it is a [`Subject`].

pub(crate) mod annotations;
mod compile;
pub(crate) mod course;
mod debug;
mod ending;
mod execute;
mod input;
pub(crate) mod limits;
pub(crate) mod list;
mod load;
pub(crate) mod native;
mod option_use;
mod options;
pub(crate) mod recording;
pub(crate) mod selection;
mod settings;
mod source;
mod subject;

pub use annotations::annotate;
pub use compile::Binary;
pub use course::Course;
pub use debug::{DebugNote, Debugged};
pub use ending::{WrongEnding, ending_of};
pub use input::{Input, Inputs, Reader};
pub use limits::TooLarge;
pub use list::{Benchmark, GROUPS, ProgramList};
pub use load::Loaded;
pub use option_use::{OptionUse, UnusedOption};
pub use options::{BadOption, OptionKey, ProgramOptions, RoutineChoice, RunOptions};
pub use selection::Selection;
pub use settings::ProgramSettings;
pub use source::Source;
pub use subject::{RoutineFacts, Subject};
