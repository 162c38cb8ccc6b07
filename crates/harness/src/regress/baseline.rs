//! Where a baseline lives, and how the paths in it relate to the working folder.

use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use crate::program::list::ListFile;
use crate::{
    Benchmark, Error, Input, Mistakes, OptionKey, ProgramOptions, find_machine, read_text,
};
use spillway_ir::MachineKind;

use super::parse::parse;
use super::record::Records;

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("outside Spillway's checkout, --bless needs --baseline FILE")]
    NotInCheckout,
    #[error(
        "there is no baseline {0}; make it with `spillway regress PROGRAM... --baseline {0} --bless`"
    )]
    Missing(String),
    #[error("{0} records nothing of this; name the programs and add --bless to record them")]
    NothingRecorded(String),
    #[error("{baseline} has the options `{options}`: {problem}")]
    Options {
        baseline: String,
        options: String,
        problem: String,
    },
    #[error(
        "{baseline} has `{allocator}`, which starts a command; if you trust this file, add --trust"
    )]
    Untrusted { baseline: String, allocator: String },
    #[error("cannot use the folder {}: {cause}", path.display())]
    Folder { path: PathBuf, cause: io::Error },
}

pub struct Baseline {
    /// Without one, it is the copy in the binary.
    file: Option<PathBuf>,
    /// Whether it is the suite's, and not one that the user named.
    pub(super) is_suite: bool,
}

impl Baseline {
    pub fn find(named: Option<&Path>, to_bless: bool) -> Result<Self, BaselineError> {
        let file = named.map(Path::to_owned).or_else(in_checkout);
        match &file {
            None if to_bless => Err(BaselineError::NotInCheckout),
            Some(file) if !to_bless && !file.exists() => {
                Err(BaselineError::Missing(file.display().to_string()))
            }
            _ => Ok(Self {
                file,
                is_suite: named.is_none(),
            }),
        }
    }

    pub(super) fn read(&self) -> Result<Records, Error> {
        let text = match &self.file {
            Some(file) if file.exists() => read_text(file)?,
            Some(_) => String::new(),
            None => spillway_data::BASELINE.to_owned(),
        };
        let file = self.to_string();
        parse(&text).map_err(|list| Mistakes { file, text, list }.into())
    }

    /// The file to bless.
    pub fn file(&self) -> Result<&Path, BaselineError> {
        self.file.as_deref().ok_or(BaselineError::NotInCheckout)
    }

    fn folder(&self) -> &Path {
        self.file.as_deref().map_or(Path::new("."), folder_of)
    }

    /// How the baseline spells a program: its one word, or several quoted as for a shell.
    pub(super) fn spell_program(&self, benchmark: &Benchmark) -> Result<String, BaselineError> {
        let words = benchmark.words(|path| self.spell_path(path))?;
        Ok(match &words[..] {
            [word] => word.clone(),
            _ => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
        })
    }

    pub(super) fn spell_input(&self, input: &Input) -> Result<String, BaselineError> {
        let Input::File(path) = input else {
            return Ok(input.to_string());
        };
        let path = self.spell_path(path)?;
        let reads_back = matches!(path.parse(), Ok(Input::File(_)));
        Ok(if reads_back {
            path
        } else {
            format!("./{path}")
        })
    }

    pub(super) fn spell_machine(&self, word: &str) -> Result<String, BaselineError> {
        if let Some(kind) = MachineKind::from_name(word.trim()) {
            return Ok(kind.to_string());
        }
        let path = self.spell_path(Path::new(word))?;
        Ok(if path.contains(['.', '/']) {
            path
        } else {
            format!("./{path}")
        })
    }

    pub(super) fn machine(&self, spelt: &str) -> Result<MachineKind, Error> {
        find_machine(spelt, self.folder())
    }

    pub(super) fn spell_options(&self, options: &ProgramOptions) -> String {
        // Each path has been found to exist, or soon will not be.
        let spell = |path: &Path| {
            self.spell_path(path)
                .unwrap_or_else(|_| path.display().to_string())
        };
        // The ending has a column, and is not what tells one line from another.
        let words = options
            .values(spell)
            .into_iter()
            .filter(|&(key, _)| key != OptionKey::ExpectExit);
        let words = words.map(|(key, value)| {
            format!(
                "{}={}",
                key.name(),
                shlex::try_quote(&value).unwrap_or_default()
            )
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub(super) fn options(
        &self,
        spelt: &str,
        is_trusted: bool,
    ) -> Result<ProgramOptions, BaselineError> {
        let wrong = |problem: String| BaselineError::Options {
            baseline: self.to_string(),
            options: spelt.to_owned(),
            problem,
        };
        let mut options = ProgramOptions::default();
        for word in shlex::split(spelt).ok_or_else(|| wrong("a quote is not closed".to_owned()))? {
            let (name, value) = word.split_once('=').unwrap_or((&word, ""));
            let key = OptionKey::ALL.iter().find(|known| known.1 == name);
            let (key, ..) = key.ok_or_else(|| wrong(format!("there is no option `{name}`")))?;
            options
                .add(*key, value, self.folder())
                .map_err(|error| wrong(error.to_string()))?;
        }
        if !is_trusted {
            options
                .require_ordinary_cflags()
                .map_err(|error| wrong(error.to_string()))?;
        }
        Ok(options)
    }

    /// The way from the baseline's folder to a file, with `/` on every platform.
    fn spell_path(&self, file: &Path) -> Result<String, BaselineError> {
        let real = |folder: &Path| {
            folder
                .canonicalize()
                .map_err(|cause| BaselineError::Folder {
                    path: folder.to_owned(),
                    cause,
                })
        };
        let from = real(self.folder())?;
        let to = match file.file_name() {
            Some(name) => real(folder_of(file))?.join(name),
            None => real(file)?,
        };
        let shared = from
            .components()
            .zip(to.components())
            .take_while(|(a, b)| a == b)
            .count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        let steps = up.chain(to.components().skip(shared));
        let steps: Vec<_> = steps
            .map(|step| step.as_os_str().to_string_lossy())
            .collect();
        Ok(if steps.is_empty() {
            ".".to_owned()
        } else {
            steps.join("/")
        })
    }

    /// The words of the program that the baseline spells so, unless it is gone.
    pub(super) fn program(&self, spelt: &str) -> Option<Vec<PathBuf>> {
        if spillway_data::bundled().any(|kernel| kernel.name == spelt) {
            return Some(vec![spelt.into()]);
        }
        let existing = |word: &str| {
            let word = self.folder().join(word);
            let list = ListFile::parse(&word).map(|list| list.path);
            list.as_ref().unwrap_or(&word).exists().then_some(word)
        };
        let several = || shlex::split(spelt)?.iter().map(|it| existing(it)).collect();
        existing(spelt).map(|word| vec![word]).or_else(several)
    }

    /// `None` for its first, which a TOML file may choose.
    pub(super) fn input(&self, spelt: &str) -> Option<Input> {
        match spelt.parse() {
            Ok(Input::First) => None,
            Ok(Input::File(path)) => Some(Input::File(self.folder().join(path))),
            Ok(input) => Some(input),
        }
    }
}

impl std::fmt::Display for Baseline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.file {
            Some(file) => file.display().fmt(f),
            None => f.write_str("the bundled baseline"),
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// `data/baseline.csv`, if the working folder lies in a checkout of Spillway.
fn in_checkout() -> Option<PathBuf> {
    let is_root = |folder: &Path| {
        let manifest = fs::read_to_string(folder.join("data/Cargo.toml"));
        manifest.is_ok_and(|manifest| manifest.contains("name = \"spillway-data\""))
    };
    let levels = env::current_dir().ok()?.ancestors().position(is_root)?;
    let root: PathBuf = std::iter::repeat_n(Component::ParentDir, levels).collect();
    Some(root.join("data/baseline.csv"))
}
