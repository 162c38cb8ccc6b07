//! Users' files: reading them, and writing beside them without replacing any.

pub(crate) mod csv;
mod read;
mod write;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::read::read_text;
pub(crate) use self::read::{decode, read_all, read_bytes, require_exact, require_text};
pub use self::write::{Content, WriteError, check_output, write_file};

/// The real paths of the command's inputs. One input names another, as an experiment file does a
/// program and that a header, so they are noted wherever they are read.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn inputs() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps [`write_file`] from replacing this file.
pub fn note_input(path: &Path) {
    inputs().extend(path.canonicalize());
}

fn is_input(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|real| inputs().contains(&real))
}
