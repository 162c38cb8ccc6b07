//! Keeps the Fortran runtime's objects between commands. A cache that fails only costs time.

use std::fs;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::clang::{Clang, EMULATED, LIBRARY_FLAGS, Toolchain};
use super::object::Object;
use super::{RUNTIME, Result};

/// The object of one of the runtime's files.
pub(super) fn runtime_object(name: &str, toolchain: &Arc<Toolchain>) -> Result<Object> {
    let mut key = Xxh3::new();
    let flags = (env!("CARGO_PKG_VERSION"), LIBRARY_FLAGS, EMULATED);
    (RUNTIME, flags, toolchain, toolchain.libc_date()).hash(&mut key);
    let folder = folder().map(|cache| cache.join(format!("fortran-{:032x}", key.digest128())));
    let entry = Path::new(name).with_extension("cached");
    if let Some(bytes) = folder
        .as_ref()
        .and_then(|folder| load(&folder.join(&entry)))
    {
        return Ok(Object::new(bytes));
    }
    let clang = Clang::new(toolchain, RUNTIME)?;
    let object = clang.compile(&clang.path(name), LIBRARY_FLAGS)?;
    if let Some(folder) = folder {
        store(&folder, &entry, &object.bytes).ok();
    }
    Ok(object)
}

fn folder() -> Option<PathBuf> {
    match std::env::var_os("SPILLWAY_CACHE").filter(|name| !name.is_empty()) {
        Some(named) => Some(named.into()),
        None => Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("spillway"),
        ),
    }
}

/// An entry is a checksum, and then the object.
fn load(file: &Path) -> Option<Vec<u8>> {
    let entry = fs::read(file).ok()?;
    let (checksum, bytes) = entry.split_first_chunk()?;
    (u128::from_le_bytes(*checksum) == xxh3_128(bytes)).then(|| bytes.to_vec())
}

fn store(folder: &Path, entry: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&[&xxh3_128(bytes).to_le_bytes(), bytes].concat())?;
    file.persist(folder.join(entry))?;
    Ok(())
}
