//! Where programs come from: files, and the bundled ones by name or group.

use std::path::{Path, PathBuf};

use spillway_alloc::suggestion;
use spillway_data::{KERNELS, Kernel, Suite};
use spillway_ir::{Program, RoutineId, text};

use crate::{Diagnostic, Error, Mistakes};

/// Names for several bundled programs. `None` stands for all of the thesis's.
pub const GROUPS: [(&str, Option<Suite>); 4] = [
    ("suite", None),
    ("fmm", Some(Suite::Fmm)),
    ("spec92", Some(Suite::Spec92)),
    ("spec95", Some(Suite::Spec95)),
];

#[derive(Clone, Debug)]
enum Location {
    Bundled(&'static Kernel),
    File(PathBuf),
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
        let bundled = KERNELS.iter().filter(|kernel| match group {
            Some((_, suite)) => suite.is_none_or(|suite| suite == kernel.group),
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
                .chain(KERNELS.iter().map(|k| k.name));
            return Err(Error::UnknownProgram {
                remedy: suggestion(&name, names),
                name: name.into_owned(),
            });
        }
        Ok(vec![Source {
            name: word
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            location: Location::File(word.to_owned()),
        }])
    }

    /// What results call the program: a file's stem, or its path if another has the same stem.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn kernel(&self) -> Option<&'static Kernel> {
        match self.location {
            Location::Bundled(kernel) => Some(kernel),
            Location::File(_) => None,
        }
    }

    /// The program as written: verified, but not prepared.
    pub fn read(&self) -> Result<Program, Error> {
        let imported = match &self.location {
            Location::Bundled(kernel) => spillway_import::import(kernel.wasm),
            Location::File(path) => {
                let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
                match extension.to_str() {
                    Some("wasm") => spillway_import::import(&read_bytes(path)?),
                    Some("wat") => spillway_import::import_text(&read_text(path)?),
                    Some("iloc" | "i") => return parse_iloc(path),
                    _ => return Err(Error::UnknownFormat(path.clone())),
                }
            }
        };
        imported.map_err(|source| Error::Import {
            program: self.to_string(),
            source,
        })
    }

    /// The routines that count in results: all but a bundled program's driver.
    pub fn measured(&self, program: &Program) -> Vec<RoutineId> {
        match self.kernel() {
            Some(kernel) => kernel
                .routines
                .iter()
                .filter_map(|name| program.routine_named(name))
                .collect(),
            None => program.routines.keys().collect(),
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
            Location::File(path) => path.display().fmt(f),
        }
    }
}

fn parse_iloc(path: &Path) -> Result<Program, Error> {
    let text = read_text(path)?;
    text::parse(&text).map_err(|errors| {
        let list = errors.into_iter().map(|error| Diagnostic {
            span: error.span,
            message: error.message,
        });
        Error::Mistakes(Mistakes {
            file: path.display().to_string(),
            list: list.collect(),
            text,
        })
    })
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|source| Error::Read {
        path: path.to_owned(),
        source,
    })
}

/// A text file as editors save it: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = read_bytes(path)?;
    let utf_16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty())
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => utf_16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf_16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    };
    text.ok_or_else(|| Error::NotText(path.to_owned()))
}
