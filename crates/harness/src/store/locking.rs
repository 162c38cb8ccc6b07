//! Stores on file systems without locks, such as Lustre mounted with `noflock` or NFS without its
//! lock daemon.
//!
//! There SQLite is told to take no locks. That is safe with one writer that has one connection.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use tempfile::NamedTempFile;

use super::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Locking {
    Available,
    Missing,
}

impl Locking {
    /// Reads a new, empty database beside the store. Nobody else knows of that one, so its lock is
    /// refused only if all are.
    pub(super) fn of(store: &Path) -> Self {
        let probe = store.parent().map(NamedTempFile::new_in);
        let is_refused = |probe: NamedTempFile| {
            let read = Connection::open(&probe).and_then(|connection| {
                connection.busy_timeout(Duration::ZERO)?;
                connection.execute_batch("PRAGMA schema_version")
            });
            read.is_err()
        };
        match probe.and_then(Result::ok).is_some_and(is_refused) {
            true => Locking::Missing,
            false => Locking::Available,
        }
    }

    pub(super) fn connect(self, path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
        if self == Locking::Available {
            return Connection::open_with_flags(path, flags);
        }
        let connection = Connection::open_with_flags_and_vfs(path, flags, "unix-none")?;
        // The index of the write-ahead log then stays in this process, and needs no locks either.
        connection.pragma_update(None, "locking_mode", "exclusive")?;
        Ok(connection)
    }

    /// Keeps other writers out, where locks do not.
    pub(super) fn claim(self, store: &Path) -> Result<Option<Claim>, Fault> {
        if self == Locking::Available {
            return Ok(None);
        }
        let path = store.with_added_extension("writer");
        match File::create_new(&path) {
            Ok(_) => Ok(Some(Claim(path))),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Fault::Claimed(path)),
            Err(error) => Err(error.into()),
        }
    }
}

/// A file that exists for as long as its store has a writer.
#[derive(Debug)]
pub(super) struct Claim(PathBuf);

impl Drop for Claim {
    fn drop(&mut self) {
        // If it stays, the next writer says so.
        let _ = fs::remove_file(&self.0);
    }
}
