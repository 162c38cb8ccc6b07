//! Reads the source files that debug information names.
//!
//! A module may come from someone else, and its page may be passed on. So a file is quoted only if,
//! with links resolved, it is a regular file of a source language in a folder that the user named.

use std::path::{Path, PathBuf};

use spillway_import::SourcePath;
use spillway_ir::SourceFile;

use crate::files::{decode, read_bytes};

const EXTENSIONS: [&str; 20] = [
    "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "tcc", "f", "for", "f77", "fi",
    "fh", "inc", "rs", "go", "zig",
];
const MAX_FILE_BYTES: u64 = 16 << 20;
/// One file can go by many names.
const MAX_TOTAL_BYTES: u64 = 4 * MAX_FILE_BYTES;

pub(super) struct Sources {
    /// The working folder, those of the program's files, and those of `-I`, with links resolved.
    folders: Vec<PathBuf>,
    /// Those of the program's files.
    beside: Vec<PathBuf>,
    bytes_left: u64,
}

impl Sources {
    pub(super) fn new(files: &[PathBuf], includes: &[PathBuf]) -> Self {
        let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        let beside = Vec::from_iter(files.iter().filter_map(|file| real(file.parent()?)));
        let mut folders = Vec::from_iter(real(Path::new(".")));
        folders.extend(beside.iter().cloned());
        folders.extend(includes.iter().filter_map(|folder| real(folder)));
        Self {
            folders,
            beside,
            bytes_left: MAX_TOTAL_BYTES,
        }
    }

    pub(super) fn read(&mut self, SourcePath { folder, path }: &SourcePath) -> SourceFile {
        let relative = path.strip_prefix(folder).unwrap_or(path);
        let bare = Path::new(path.file_name().unwrap_or_default());
        let beside = self
            .beside
            .iter()
            .flat_map(|it| [it.join(relative), it.join(bare)]);
        let mut candidates = [folder.join(path)].into_iter().chain(beside);
        let found = candidates.find_map(|file| self.quotable(&file));
        let Some((name, bytes)) = found else {
            let name = if relative.has_root() { bare } else { relative };
            return SourceFile {
                name: shown(name),
                text: Vec::new(),
            };
        };
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        SourceFile {
            name,
            text: decode(&bytes).lines().map(String::from).collect(),
        }
    }

    /// Its name from the first folder that holds it, and its contents.
    fn quotable(&self, file: &Path) -> Option<(String, Vec<u8>)> {
        let real = file.canonicalize().ok()?;
        let name = self
            .folders
            .iter()
            .find_map(|folder| real.strip_prefix(folder).ok())?;
        let (extension, metadata) = (real.extension()?, real.metadata().ok()?);
        let is_source = EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known));
        if !is_source || !metadata.is_file() || metadata.len() > MAX_FILE_BYTES.min(self.bytes_left)
        {
            return None;
        }
        Some((shown(name), read_bytes(&real).ok()?))
    }
}

fn shown(name: &Path) -> String {
    let name = name.strip_prefix(".").unwrap_or(name);
    name.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
