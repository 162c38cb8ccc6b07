//! Where programs come from: files, and the bundled ones by name or group.

use std::path::{Path, PathBuf};

use spillway_data::{Kernel, Suite};
use spillway_ir::spelling::suggestion;

use crate::Error;

/// Names for several bundled programs.
pub const GROUPS: [(&str, &[Suite]); 6] = [
    ("suite", &[Suite::Fmm, Suite::Spec92, Suite::Spec95]),
    ("fmm", &[Suite::Fmm]),
    ("spec92", &[Suite::Spec92]),
    ("spec95", &[Suite::Spec95]),
    ("liu", &[Suite::Liu]),
    ("tiled", &[Suite::Diouf]),
];

#[derive(Clone, Debug)]
enum Location {
    Bundled(&'static Kernel),
    /// One, or several to link.
    Files(Vec<PathBuf>),
}

/// A program that has not been read yet.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    location: Location,
}

impl Source {
    /// The programs that `words` name, each once and under a name of its own.
    pub fn resolve(words: &[impl AsRef<Path>]) -> Result<Vec<Source>, Error> {
        let mut sources: Vec<Source> = Vec::new();
        for word in words {
            for source in Self::named(word.as_ref())? {
                if !sources
                    .iter()
                    .any(|known| known.to_string() == source.to_string())
                {
                    sources.push(source);
                }
            }
        }
        let short: Vec<String> = sources.iter().map(|source| source.name.clone()).collect();
        for source in &mut sources {
            if short.iter().filter(|&name| *name == source.name).count() > 1 {
                source.name = source.to_string();
            }
        }
        Ok(sources)
    }

    fn named(word: &Path) -> Result<Vec<Source>, Error> {
        let name = word.to_string_lossy();
        let group = GROUPS
            .iter()
            .find(|(group, _)| group.eq_ignore_ascii_case(&name));
        let bundled = spillway_data::bundled().filter(|kernel| match group {
            Some((_, suites)) => suites.contains(&kernel.group),
            None => kernel.name.eq_ignore_ascii_case(&name),
        });
        let bundled: Vec<_> = bundled.map(Source::from).collect();
        if !bundled.is_empty() {
            return Ok(bundled);
        }
        if word.extension().is_none() && !word.exists() {
            let names = GROUPS
                .iter()
                .map(|group| group.0)
                .chain(spillway_data::bundled().map(|k| k.name));
            return Err(Error::UnknownProgram {
                remedy: suggestion(&name, names),
                name: name.into_owned(),
            });
        }
        Ok(vec![Self::linked(vec![word.to_owned()])])
    }

    /// What results call the program: a file's stem, or its path if another has the same stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn kernel(&self) -> Option<&'static Kernel> {
        match self.location {
            Location::Bundled(kernel) => Some(kernel),
            Location::Files(_) => None,
        }
    }

    /// Several files that are linked into one program.
    pub fn linked(files: Vec<PathBuf>) -> Self {
        let mut source = Self {
            name: String::new(),
            location: Location::Files(files),
        };
        source.name = source.stem();
        source
    }

    pub(crate) fn stem(&self) -> String {
        match (
            self.kernel(),
            self.files().first().and_then(|file| file.file_stem()),
        ) {
            (Some(kernel), _) => kernel.name.to_owned(),
            (None, stem) => stem.unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    pub(crate) fn files(&self) -> &[PathBuf] {
        match &self.location {
            Location::Bundled(_) => &[],
            Location::Files(files) => files,
        }
    }
}

impl From<&'static Kernel> for Source {
    fn from(kernel: &'static Kernel) -> Self {
        Source {
            name: kernel.name.to_owned(),
            location: Location::Bundled(kernel),
        }
    }
}

/// The word that names the program on a command line.
impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.location {
            Location::Bundled(kernel) => f.write_str(kernel.name),
            Location::Files(files) => {
                let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
                f.write_str(&names.join(" "))
            }
        }
    }
}
