//! What Spillway has written in a folder, whichever run wrote it.
//!
//! `index.json` remembers each report's files, command and allocators. `index.html` is made from
//! those files.

mod contents;
mod glossary;
mod markdown;
mod page;
mod rows;
mod section;
mod summaries;

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{OutputFile, ReportError};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Indexed {
    pub name: String,
    pub description: String,
    /// It makes the report again.
    pub command: String,
    /// Names within the folder.
    pub files: Vec<String>,
    /// They are kept here since the program that next makes the page may lack their plug-ins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allocators: Vec<Described>,
}

/// What a report calls an allocator, and what that is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Described {
    pub label: String,
    /// With its settings, as `--allocator` takes it.
    pub allocator: String,
    pub description: String,
}

/// What is known of a bundled report, whichever release wrote its files.
pub struct Bundled<'a> {
    pub name: &'a str,
    /// Those of `reproduce`.
    pub groups: &'a [String],
    /// The name of its experiment file.
    pub experiment: &'a str,
    pub allocators: Vec<Described>,
}

/// A file with other keys is someone else's, and writing it again would lose them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: u32,
    reports: Vec<Indexed>,
}

pub struct Index {
    folder: PathBuf,
    manifest_name: &'static str,
    reports: Vec<Indexed>,
}

impl Index {
    pub const PAGE: &str = "index.html";
    /// The second is for a folder where someone else has taken the first.
    pub const MANIFESTS: [&str; 2] = ["index.json", "spillway-index.json"];

    pub fn read(folder: &Path) -> Result<Self, ReportError> {
        let [usual, second] = Self::MANIFESTS;
        let open = |manifest_name| {
            Some(Self {
                reports: read(&folder.join(manifest_name))?,
                folder: folder.to_owned(),
                manifest_name,
            })
        };
        let usual = open(usual).filter(|_| !folder.join(second).exists());
        let index = usual.or_else(|| open(second));
        index.ok_or_else(|| ReportError::ForeignIndex(folder.join(second)))
    }

    /// The report that a file in the folder belongs to.
    pub fn owner(&self, file: &str) -> Option<&Indexed> {
        self.reports
            .iter()
            .find(|report| report.files.iter().any(|own| own == file))
    }

    pub fn files_of(&self, report: &str) -> &[String] {
        let found = self.reports.iter().find(|known| known.name == report);
        found.map_or(&[], |report| &report.files)
    }

    /// Adds reports, and drops those whose files are all gone. One that has some keeps its whole list,
    /// since a checkout holds only part of each report. `bundled` gives the order.
    pub fn add(&mut self, new: Vec<Indexed>, bundled: &[Bundled]) {
        self.reports.retain_mut(|report| {
            let is_replaced = |file: &String| {
                new.iter()
                    .any(|it| it.name == report.name || it.files.contains(file))
            };
            let is_inside = |file: &String| {
                Path::new(file)
                    .components()
                    .all(|step| matches!(step, Component::Normal(_)))
            };
            report
                .files
                .retain(|file| !is_replaced(file) && is_inside(file));
            report
                .files
                .iter()
                .any(|file| self.folder.join(file).is_file())
        });
        self.reports.extend(new);
        // Users' own come first, and then the main result.
        self.reports.sort_by_cached_key(|report| {
            let place = bundled.iter().position(|it| it.name == report.name);
            (
                place.map(|place| (report.name != "table-6.3", place)),
                report.name.clone(),
            )
        });
    }

    pub fn manifest(&self) -> OutputFile {
        let manifest = serde_json::to_string_pretty(&Manifest {
            version: VERSION,
            reports: self.reports.clone(),
        });
        OutputFile::new(
            self.manifest_name,
            manifest.expect("it is plain data") + "\n",
        )
    }

    /// Of the files as they now are. `None` if someone else has taken its name.
    pub fn page(&self, bundled: &[Bundled]) -> Option<OutputFile> {
        let is_foreign =
            fs::read(self.folder.join(Self::PAGE)).is_ok_and(|old| !page::is_ours(&old));
        let render = || page::render(&self.reports, bundled, &self.folder);
        (!is_foreign).then(|| OutputFile::new(Self::PAGE, render()))
    }
}

/// `None` if the file is someone else's, or a later version's.
fn read(path: &Path) -> Option<Vec<Indexed>> {
    match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Some(Vec::new())
        }
        read => {
            let manifest: Manifest = serde_json::from_slice(&read.ok()?).ok()?;
            (manifest.version == VERSION).then_some(manifest.reports)
        }
    }
}
