//! Limits on a program's files.
//!
//! Passing one ends the run. An error number would send the program down a path that it does not
//! take on a real computer, and that path would be measured.

use crate::RunError;

/// Of a path that a program gives or leaves behind.
pub(super) const MAX_PATH_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileLimit {
    #[error("the files that the program reads are over the limit of {} MiB", self.value() >> 20)]
    BytesRead,
    #[error("the program looks up more paths under --dir than the limit of {}", self.value())]
    PathsRead,
    /// Of the changed files that exist at one time.
    #[error("the files that the program writes are over the limit of {} MiB", self.value() >> 20)]
    BytesWritten,
    /// Of the new files and folders that exist at one time.
    #[error("the program creates more files and folders than the limit of {}", self.value())]
    FilesCreated,
    #[error("the program leaves a path longer than the limit of {} bytes", self.value())]
    PathLength,
}

impl FileLimit {
    pub const fn value(self) -> u64 {
        match self {
            FileLimit::BytesRead => 1 << 30,
            FileLimit::PathsRead => 100_000,
            FileLimit::BytesWritten => 256 << 20,
            FileLimit::FilesCreated => 10_000,
            FileLimit::PathLength => MAX_PATH_BYTES,
        }
    }

    pub(super) fn check(self, amount: u64) -> Result<(), RunError> {
        if amount > self.value() {
            return Err(RunError::FileLimit(self));
        }
        Ok(())
    }
}
