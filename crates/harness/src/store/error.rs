//! Why a store cannot be used.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use super::database::SCHEMA_VERSION;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the store {} {fault}", path.display())]
pub struct StoreError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("does not exist; name one with --store")]
    Missing,
    #[error("is not a Spillway store; name another file with --store")]
    Foreign,
    #[error(
        "has schema version {0}, which is newer than this Spillway's {SCHEMA_VERSION}; \
         upgrade Spillway, or name another file with --store"
    )]
    Newer(i32),
    #[error("is damaged ({0}); move it away to start afresh, or name another file with --store")]
    Damaged(String),
    #[error(
        "cannot be written: the disk is full or failing ({0}); make room and run again, or pass \
         --no-store"
    )]
    Full(String),
    #[error(
        "cannot be written: it or its folder is read-only; name another file with --store, or \
         pass --no-store"
    )]
    ReadOnly,
    #[error("is locked by another process; run again when that is done, or pass --no-store")]
    Locked,
    #[error(
        "is on a file system without locks, and another command is writing to it; if none is, delete {}",
        .0.display()
    )]
    Claimed(PathBuf),
    #[error("is being written by a shard that is still running; wait for it, or cancel it")]
    ShardRunning,
    #[error("needs a hash of this executable, which cannot be read ({0}); pass --no-store")]
    UnknownBuild(String),
    #[error("cannot be used ({0}); name another file with --store, or pass --no-store")]
    Other(String),
}

impl Fault {
    pub(super) fn at(self, path: &Path) -> StoreError {
        StoreError {
            path: path.to_owned(),
            fault: self,
        }
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        let detail = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => Fault::Full(detail),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Fault::ReadOnly
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Fault::Locked,
            // The statements are fixed, so a missing table or a value of the wrong type is damage.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
            | None => Fault::Damaged(detail),
            Some(_) => Fault::Other(detail),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        match error.kind() {
            PermissionDenied | ReadOnlyFilesystem => Fault::ReadOnly,
            StorageFull | QuotaExceeded => Fault::Full(error.to_string()),
            _ => Fault::Other(error.to_string()),
        }
    }
}
