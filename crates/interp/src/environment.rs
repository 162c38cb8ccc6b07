//! What a program can reach outside itself.

use std::io::{BufRead, Write};

use crate::Files;

/// All that is the same in every run of a program, apart from its input.
#[derive(Debug, Default, Hash)]
pub struct Environment {
    /// The program's name comes first.
    pub arguments: Vec<String>,
    /// Each is `NAME=VALUE`.
    pub variables: Vec<String>,
    /// The modules whose imports do nothing, and give zeros.
    pub stubs: Vec<String>,
    pub files: Files,
}

pub struct Streams<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    pub errors: &'a mut dyn Write,
}
