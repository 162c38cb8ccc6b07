//! Finished reports, and writing files so that a reader never sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{Format, Provenance, ReportError, Table};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    /// A file name, with no folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl OutputFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

/// A table or figure in all its forms.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// For the terminal.
    pub text: String,
    /// The numbers, as in the report's main CSV file.
    pub data: Table,
    pub files: Vec<OutputFile>,
}

impl Report {
    /// `NAME.csv` from `data`, and `NAME.md` and `NAME.tex` from `shown`, with their provenance.
    pub(crate) fn of_tables(
        name: &str,
        data: Table,
        shown: Vec<Table>,
        provenance: &Provenance,
    ) -> Self {
        let warn = |table: Table| {
            let title = provenance.title(table.title().unwrap_or(name));
            table.with_title(title)
        };
        let mut shown = Vec::from_iter(shown.into_iter().map(warn));
        let last = shown.pop().map(|last| last.with_notes(provenance.notes()));
        shown.extend(last);
        let all =
            |render: fn(&Table) -> String| Vec::from_iter(shown.iter().map(render)).join("\n");
        Self {
            text: all(Table::to_text),
            files: vec![
                OutputFile::new(format!("{name}.csv"), data.to_csv()),
                OutputFile::new(format!("{name}.md"), all(Table::to_markdown)),
                OutputFile::new(format!("{name}.tex"), all(Table::to_latex)),
            ],
            data,
        }
    }

    /// What to print on standard output.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.text.clone(),
            Format::Csv | Format::Json => self.data.render(format),
        }
    }

    /// Writes each file atomically into `dir`, which is created if need be.
    pub fn write(&self, dir: impl AsRef<Path>) -> Result<(), ReportError> {
        let dir = dir.as_ref();
        fs::create_dir_all(dir).map_err(|cause| ReportError::CreateFolder {
            path: dir.to_owned(),
            cause,
        })?;
        self.files
            .iter()
            .try_for_each(|file| write_atomically(dir.join(&file.name), &file.bytes))
    }
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was. Its folder must exist.
///
/// An existing file keeps its permissions, and a link to one is followed. A pipe or a device is
/// written to directly.
pub fn write_atomically(
    path: impl AsRef<Path>,
    bytes: impl AsRef<[u8]>,
) -> Result<(), ReportError> {
    let (path, bytes) = (path.as_ref(), bytes.as_ref());
    let written = match fs::metadata(path) {
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(old) => {
            fs::canonicalize(path).and_then(|file| replace(&file, bytes, Some(old.permissions())))
        }
        Err(_) => replace(path, bytes, None),
    };
    written.map_err(|cause| ReportError::Write {
        path: path.to_owned(),
        cause,
    })
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // tempfile's own files are private to their owner, which a report should not be.
    let mut temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let file = temporary.as_file_mut();
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}
