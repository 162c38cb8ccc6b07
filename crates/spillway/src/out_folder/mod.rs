//! The folder that `--out` names, in which only Spillway's own files are replaced.
//!
//! A file under a name that the index does not list is refused before the work starts. One under a
//! listed name may have been edited, or updated by git, or written by a release that kept no
//! checksums. These cannot be told apart, so it is renamed to a backup unless its content is known.

mod catalogue;
mod checksums;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use spillway_harness::{Content, WriteError, check_output, write_file};
use spillway_report::{Index, Indexed, OutputFile};

pub(crate) use self::catalogue::described;
use self::checksums::Checksums;
use crate::console::{Console, tell};
use crate::failure::Failure;

/// Begins the name under which the index lists the files that a program wrote.
const RUN: &str = "run of ";

pub(crate) struct OutFolder {
    pub(crate) path: PathBuf,
    pub(crate) console: Console,
}

impl OutFolder {
    /// Fails if one of these files is there and may not be replaced.
    pub(crate) fn check<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<(), Failure> {
        let (index, checksums) = (Index::read(&self.path)?, Checksums::read(&self.path));
        names.into_iter().try_for_each(|name| {
            let is_ours = index.owner(name).is_some() || checksums.is_unchanged(name);
            self.check_one(name, is_ours)
        })
    }

    fn check_one(&self, name: &str, is_ours: bool) -> Result<(), Failure> {
        let path = self.path.join(name);
        check_output(&path, Content::Indexed)?;
        if !is_ours && path.symlink_metadata().is_ok() {
            return Err(WriteError::Foreign(path).into());
        }
        Ok(())
    }

    /// `files` are those that `reports` name.
    pub(crate) fn write_reports(
        &self,
        reports: Vec<Indexed>,
        files: &[&OutputFile],
    ) -> Result<(), Failure> {
        self.write(reports, files, |_| true)
    }

    /// A program chooses these names, so they may replace only what a program wrote.
    pub(crate) fn save_run(
        &self,
        program: &str,
        command: String,
        mut files: Vec<OutputFile>,
    ) -> Result<Vec<String>, Failure> {
        for file in &mut files {
            let mut reserved = Index::MANIFESTS
                .iter()
                .chain(&[Index::PAGE, Checksums::FILE]);
            if reserved.any(|name| name.eq_ignore_ascii_case(&file.name)) {
                file.name = format!("{program}-{}", file.name);
            }
        }
        let names = Vec::from_iter(files.iter().map(|file| file.name.clone()));
        // What earlier runs wrote stays Spillway's to replace.
        let (name, index) = (format!("{RUN}{program}"), Index::read(&self.path)?);
        let earlier = index
            .files_of(&name)
            .iter()
            .filter(|file| !names.contains(file) && self.path.join(file).is_file());
        let run = Indexed {
            description: "The files that the program wrote".to_owned(),
            files: names.iter().chain(earlier).cloned().collect(),
            allocators: Vec::new(),
            name,
            command,
        };
        self.write(vec![run], &Vec::from_iter(&files), |owner| {
            owner.name.starts_with(RUN)
        })?;
        Ok(names)
    }

    fn write(
        &self,
        reports: Vec<Indexed>,
        files: &[&OutputFile],
        may_replace: fn(&Indexed) -> bool,
    ) -> Result<(), Failure> {
        create_folder(&self.path)?;
        // Commands may finish together. Where a folder cannot be locked, the later one wins.
        let _lock = File::open(&self.path).inspect(|folder| drop(folder.lock()));
        let mut index = Index::read(&self.path)?;
        let mut checksums = Checksums::read(&self.path);
        for file in files {
            let is_ours = match index.owner(&file.name) {
                Some(owner) => may_replace(owner),
                // git may have put back an index from before the file was written.
                None => checksums.is_unchanged(&file.name),
            };
            self.check_one(&file.name, is_ours)?;
        }
        // The list goes first, so that a kill leaves no file that the next run takes for the user's.
        let bundled = catalogue::bundled();
        index.add(reports, &bundled);
        let manifest = index.manifest();
        self.put(&manifest)?;
        for file in files {
            self.replace(file, &mut checksums)?;
        }
        if manifest.name != Index::MANIFESTS[0] {
            self.leave_alone(Index::MANIFESTS[0]);
        }
        match index.page(&bundled) {
            Some(page) => self.replace(&page, &mut checksums)?,
            None => self.leave_alone(Index::PAGE),
        }
        let list = self.path.join(Checksums::FILE);
        if !checksums.was_read && list.is_file() {
            back_up(&list)?;
        }
        // A kill before this costs the next run at most some needless backups.
        Ok(self.put(&checksums.file())?)
    }

    fn replace(&self, file: &OutputFile, checksums: &mut Checksums) -> Result<(), WriteError> {
        let path = self.path.join(&file.name);
        if path.is_file() && !checksums.is_unchanged(&file.name) && !holds(&path, &file.bytes) {
            back_up(&path)?;
        }
        self.put(file)?;
        checksums.record(file);
        Ok(())
    }

    fn put(&self, file: &OutputFile) -> Result<(), WriteError> {
        let path = self.path.join(&file.name);
        path.parent().map_or(Ok(()), create_folder)?;
        write_file(&path, Content::Indexed, |target| {
            target.write_all(&file.bytes)
        })
    }

    fn leave_alone(&self, name: &str) {
        let path = self.path.join(name);
        if path.exists() {
            self.console.note(format!(
                "note: {} is not Spillway's, and is left alone; move it away to get the index under that name",
                path.display()
            ));
        }
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|held| held == bytes)
}

/// Renames a file to the first free name of the form `NAME.1.bak`. A link is renamed itself, so the
/// file that it leads to is not touched.
fn back_up(path: &Path) -> Result<(), WriteError> {
    let mut names = (1u64..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let backup = names.find(|name| name.symlink_metadata().is_err());
    let backup = backup.expect("a folder has finitely many files");
    fs::rename(path, &backup).map_err(|cause| WriteError::Io {
        path: backup.clone(),
        cause,
    })?;
    // Even under --quiet, since someone's file has moved.
    tell(format!(
        "note: {} may have been edited, so it is kept as {}",
        path.display(),
        backup.display()
    ));
    Ok(())
}

pub(crate) fn create_folder(path: &Path) -> Result<(), WriteError> {
    fs::create_dir_all(path).map_err(|cause| WriteError::Folder {
        path: path.to_owned(),
        cause,
    })
}
