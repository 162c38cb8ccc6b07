//! A program's inputs and options, which a file, a program's own table and the flags each may give.

use std::path::PathBuf;

use crate::{Input, ProgramOptions};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramSettings {
    /// The one that it is measured on, if not its first.
    pub input: Option<Input>,
    /// What `first` and `second` mean for a program that is not bundled.
    pub first_input: Option<PathBuf>,
    pub second_input: Option<PathBuf>,
    pub options: ProgramOptions,
}

impl ProgramSettings {
    /// Replaces whatever `other` gives.
    pub fn override_with(&mut self, other: &Self) {
        self.input = other.input.clone().or(self.input.take());
        self.first_input = other.first_input.clone().or(self.first_input.take());
        self.second_input = other.second_input.clone().or(self.second_input.take());
        self.options.override_with(&other.options);
    }
}
