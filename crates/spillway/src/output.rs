//! Where a command's one result goes: the file that `-o` names, or else stdout.

use std::path::Path;

use spillway_harness::{Content, check_output, write_file};

use crate::console::print;
use crate::failure::Failure;

#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    path: Option<&'a Path>,
    content: Content,
}

impl<'a> Output<'a> {
    /// Refuses a file that may not be replaced, so make it before the work.
    pub(crate) fn new(path: Option<&'a Path>, content: Content) -> Result<Self, Failure> {
        path.map_or(Ok(()), |path| check_output(path, content))?;
        Ok(Self { path, content })
    }

    pub(crate) fn write(self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        match self.path {
            Some(path) => Ok(write_file(path, self.content, |file| {
                file.write_all(bytes.as_ref())
            })?),
            None => print(bytes),
        }
    }
}
