//! What Spillway last wrote to each file of a folder.
//!
//! The checksums stay out of the index, which a repository may hold, since timings and pictures
//! differ from run to run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use spillway_report::OutputFile;
use xxhash_rust::xxh3::xxh3_128;

pub(super) struct Checksums {
    folder: PathBuf,
    by_name: BTreeMap<String, String>,
    /// Whether the list's own name held such a list.
    pub(super) was_read: bool,
}

impl Checksums {
    pub(super) const FILE: &str = ".spillway-checksums.json";

    /// If the list is missing or damaged, no file is known to be unchanged.
    pub(super) fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(Self::FILE)).unwrap_or_default();
        let by_name = serde_json::from_slice(&bytes).ok();
        Self {
            folder: folder.to_owned(),
            was_read: by_name.is_some(),
            by_name: by_name.unwrap_or_default(),
        }
    }

    /// Whether the file is there, as Spillway wrote it.
    pub(super) fn is_unchanged(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        self.by_name.get(name).is_some_and(|written| {
            path.is_file() && fs::read(&path).is_ok_and(|bytes| checksum(&bytes) == *written)
        })
    }

    pub(super) fn record(&mut self, file: &OutputFile) {
        self.by_name
            .insert(file.name.clone(), checksum(&file.bytes));
    }

    pub(super) fn file(&self) -> OutputFile {
        let text = serde_json::to_string_pretty(&self.by_name).expect("it is plain data");
        OutputFile::new(Self::FILE, text + "\n")
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}
