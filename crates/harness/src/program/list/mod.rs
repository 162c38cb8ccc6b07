//! Lists of programs, as a command line or an experiment file writes them.
//!
//! Which programs a list stands for depends on which of its sources have a main program, and so on
//! the flags that they are compiled with. So it is resolved only once all its settings are known.

mod benchmark;
mod resolve;

use std::path::{Path, PathBuf};

use spillway_data::Suite;
use spillway_ir::spelling::suggestion;

pub use self::benchmark::Benchmark;
use crate::{Error, ProgramSettings, Source};

/// Names for several bundled programs.
pub const GROUPS: [(&str, &[Suite]); 6] = [
    ("suite", &[Suite::Fmm, Suite::Spec92, Suite::Spec95]),
    ("fmm", &[Suite::Fmm]),
    ("spec92", &[Suite::Spec92]),
    ("spec95", &[Suite::Spec95]),
    ("liu", &[Suite::Liu]),
    ("tiled", &[Suite::Diouf]),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramList {
    pub(crate) entries: Vec<Entry>,
    /// They hold for each entry, but for what that gives itself.
    pub settings: ProgramSettings,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) listed: Listed,
    pub(crate) name: Option<String>,
    pub(crate) settings: ProgramSettings,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Listed {
    /// A bundled program or a file. A source without a main program is linked into the others.
    One(Source),
    /// Sources that take nothing from the rest of the list.
    Sources(Vec<PathBuf>),
    /// The programs of a TOML file, or the one of them that is named.
    File {
        file: ListFile,
        list: Box<ProgramList>,
    },
}

/// `mine.toml` or `mine.toml:solver`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListFile {
    pub(crate) path: PathBuf,
    pub(crate) only: Option<String>,
}

impl ListFile {
    const EXTENSION: &str = ".toml";

    pub(crate) fn parse(word: &Path) -> Option<Self> {
        let text = word.to_string_lossy();
        let lower_case = text.to_ascii_lowercase();
        if lower_case.ends_with(Self::EXTENSION) {
            let path = word.to_owned();
            return Some(Self { path, only: None });
        }
        let colon = lower_case.rfind(&format!("{}:", Self::EXTENSION))? + Self::EXTENSION.len();
        Some(Self {
            path: text[..colon].into(),
            only: Some(text[colon + 1..].to_owned()),
        })
    }
}

impl From<Listed> for Entry {
    fn from(listed: Listed) -> Self {
        Self {
            listed,
            name: None,
            settings: ProgramSettings::default(),
        }
    }
}

impl ProgramList {
    /// The words of a command line. `is_trusted` lets a TOML file among them give clang any flags.
    pub fn of_words(words: &[impl AsRef<Path>], is_trusted: bool) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for word in words.iter().map(AsRef::as_ref) {
            let bundled = bundled(word);
            if !bundled.is_empty() {
                entries.extend(bundled.into_iter().map(|it| Listed::One(it).into()));
            } else if let Some(file) = ListFile::parse(word) {
                let list = Box::new(Self::read(&file.path, is_trusted)?);
                entries.push(Listed::File { file, list }.into());
            } else if word.extension().is_none() && !word.exists() {
                return Err(unknown_program(word));
            } else {
                entries.push(Listed::One(Source::file(word.to_owned())).into());
            }
        }
        Ok(Self {
            entries,
            ..Self::default()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Overrides whatever is given, for every program.
    pub fn override_with(&mut self, settings: &ProgramSettings) {
        self.settings.override_with(settings);
        for entry in &mut self.entries {
            entry.settings.override_with(settings);
            if let Listed::File { list, .. } = &mut entry.listed {
                list.override_with(settings);
            }
        }
    }

    /// Takes the programs of `other` in place of its own, and measures them on the same of their
    /// inputs.
    pub fn replace_with(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
        self.override_with(&ProgramSettings {
            input: self.settings.input.clone(),
            ..ProgramSettings::default()
        });
    }

    /// Whether the list, or any program in it, is given such settings.
    pub fn has_settings(&self, such: fn(&ProgramSettings) -> bool) -> bool {
        such(&self.settings)
            || self.entries.iter().any(|entry| {
                such(&entry.settings)
                    || matches!(&entry.listed, Listed::File { list, .. } if list.has_settings(such))
            })
    }
}

/// The bundled program of that name, or the members of the group.
pub(crate) fn bundled(word: &Path) -> Vec<Source> {
    let name = word.to_string_lossy();
    let group = GROUPS
        .iter()
        .find(|(group, _)| group.eq_ignore_ascii_case(&name));
    let kernels = spillway_data::bundled().filter(|kernel| match group {
        Some((_, suites)) => suites.contains(&kernel.group),
        None => kernel.name.eq_ignore_ascii_case(&name),
    });
    kernels.map(Source::from).collect()
}

pub(crate) fn unknown_program(word: &Path) -> Error {
    let name = word.to_string_lossy().into_owned();
    let groups = GROUPS.iter().map(|group| group.0);
    let names = groups.chain(spillway_data::bundled().map(|kernel| kernel.name));
    Error::UnknownProgram {
        remedy: suggestion(&name, names),
        name,
    }
}
