//! The folder that `--out` names, in which only Spillway's own files are replaced.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use spillway_harness::{Content, WriteError, check_output, write_file};
use spillway_report::{Index, Indexed, OutputFile};

use crate::console::Console;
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
        let index = Index::read(&self.path)?;
        names
            .into_iter()
            .try_for_each(|name| self.check_one(name, index.owner(name).is_some()))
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
            if file.name == Index::PAGE || Index::MANIFESTS.contains(&file.name.as_str()) {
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
        for file in files {
            self.check_one(&file.name, index.owner(&file.name).is_some_and(may_replace))?;
        }
        // The list goes first, so that a kill leaves no file that the next run takes for the user's.
        index.add(reports, &spillway_harness::Study::names());
        let manifest = index.manifest();
        self.put(&manifest)?;
        files.iter().try_for_each(|file| self.put(file))?;
        if manifest.name != Index::MANIFESTS[0] {
            self.leave_alone(Index::MANIFESTS[0]);
        }
        match index.page() {
            Some(page) => self.put(&page)?,
            None => self.leave_alone(Index::PAGE),
        }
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

pub(crate) fn create_folder(path: &Path) -> Result<(), WriteError> {
    fs::create_dir_all(path).map_err(|cause| WriteError::Folder {
        path: path.to_owned(),
        cause,
    })
}
