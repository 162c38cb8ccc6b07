//! `index.html`, which shows every report in a folder, whichever run made it.
//!
//! `index.json` remembers each report's files and command. The page is made from those files.

mod page;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{ReportError, bundled_names, write_atomically};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Indexed {
    pub name: String,
    pub description: String,
    /// It makes the report again.
    pub command: String,
    /// Names within the folder.
    pub files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    reports: Vec<Indexed>,
}

/// Adds reports whose files are in `folder`, and drops those whose files are gone.
pub fn update_index(folder: &Path, new: Vec<Indexed>) -> Result<(), ReportError> {
    // Commands may finish together. Where a folder cannot be locked, the later one wins.
    let _lock = File::open(folder).inspect(|folder| drop(folder.lock()));
    let (manifest_path, page_path) = (folder.join("index.json"), folder.join("index.html"));
    if fs::read(&page_path).is_ok_and(|old| !page::is_ours(&old)) {
        return Err(ReportError::ForeignIndex(page_path));
    }
    let mut reports =
        read(&manifest_path).ok_or_else(|| ReportError::ForeignIndex(manifest_path.clone()))?;
    for report in &mut reports {
        let is_replaced = |file: &String| {
            new.iter()
                .any(|it| it.name == report.name || it.files.contains(file))
        };
        let is_here = |file: &String| {
            Path::new(file).file_name() == Some(file.as_ref()) && folder.join(file).is_file()
        };
        report
            .files
            .retain(|file| !is_replaced(file) && is_here(file));
    }
    reports.retain(|report| !report.files.is_empty());
    reports.extend(new);
    // Users' own come first, and then the main result.
    let bundled = bundled_names();
    reports.sort_by_cached_key(|report| {
        let place = bundled.iter().position(|&name| name == report.name);
        (
            place.map(|place| (report.name != "table-6.3", place)),
            report.name.clone(),
        )
    });
    let page = page::render(&reports, folder);
    let manifest = serde_json::to_string_pretty(&Manifest {
        version: VERSION,
        reports,
    });
    write_atomically(manifest_path, manifest.expect("it is plain data") + "\n")?;
    write_atomically(page_path, page)
}

/// `None` if the file is someone else's, or a later version's.
fn read(path: &Path) -> Option<Vec<Indexed>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Some(Vec::new()),
        read => {
            let manifest: Manifest = serde_json::from_slice(&read.ok()?).ok()?;
            (manifest.version == VERSION).then_some(manifest.reports)
        }
    }
}
