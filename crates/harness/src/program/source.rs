//! Where a program's code comes from: the bundled programs, or files.

use std::fmt;
use std::path::{Path, PathBuf};

use spillway_data::Kernel;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// By its name.
    Bundled(&'static str),
    /// One, or several to link. The program is known by `main`, which is among them.
    Files { files: Vec<PathBuf>, main: PathBuf },
}

/// A program that has not been read yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(super) name: String,
    /// Whether the user chose its name.
    pub(super) is_named: bool,
    pub(super) location: Location,
}

impl Source {
    pub fn file(file: PathBuf) -> Self {
        Self::linked(vec![file.clone()], file)
    }

    /// Files that are linked into one program, which is known by `main`.
    pub fn linked(files: Vec<PathBuf>, main: PathBuf) -> Self {
        Self::at(Location::Files { files, main })
    }

    fn at(location: Location) -> Self {
        let mut source = Self {
            name: String::new(),
            is_named: false,
            location,
        };
        source.name = source.stem();
        source
    }

    /// What results call the program: the name that it was given, or its file's stem, or that
    /// file's path if another program has the same stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn kernel(&self) -> Option<&'static Kernel> {
        match self.location {
            Location::Bundled(name) => spillway_data::bundled().find(|it| it.name == name),
            Location::Files { .. } => None,
        }
    }

    pub(crate) fn stem(&self) -> String {
        match &self.location {
            Location::Bundled(name) => (*name).to_owned(),
            Location::Files { main, .. } => {
                let stem = main.file_stem().unwrap_or_default();
                stem.to_string_lossy().into_owned()
            }
        }
    }

    pub(crate) fn files(&self) -> &[PathBuf] {
        match &self.location {
            Location::Bundled(_) => &[],
            Location::Files { files, .. } => files,
        }
    }

    /// The file that it is known by, unless it is bundled or has been given a name.
    pub(super) fn main_file(&self) -> Option<&Path> {
        match &self.location {
            Location::Files { main, .. } if !self.is_named => Some(main),
            _ => None,
        }
    }
}

impl From<&'static Kernel> for Source {
    fn from(kernel: &'static Kernel) -> Self {
        Self::at(Location::Bundled(kernel.name))
    }
}

/// What messages call the program.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.main_file() {
            Some(file) => file.display().fmt(f),
            None => f.write_str(&self.name),
        }
    }
}
