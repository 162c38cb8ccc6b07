//! One program of a list, with all that it takes to build and run it.

use std::path::{Path, PathBuf};

use crate::{Input, ProgramOptions, ProgramSettings, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Benchmark {
    pub source: Source,
    pub settings: ProgramSettings,
    /// The TOML file that lists it, and its name there.
    pub(super) listed_in: Option<(PathBuf, String)>,
}

impl Benchmark {
    pub fn new(source: Source, settings: ProgramSettings) -> Self {
        Self {
            source,
            settings,
            listed_in: None,
        }
    }

    pub fn options(&self) -> &ProgramOptions {
        &self.settings.options
    }

    /// The input that it is measured on.
    pub fn input(&self) -> Input {
        self.own_input(self.settings.input.as_ref().unwrap_or(&Input::First))
    }

    /// What `input` means for this program.
    pub(crate) fn own_input(&self, input: &Input) -> Input {
        let file = match input {
            _ if self.source.kernel().is_some() => None,
            Input::First | Input::Long => self.settings.first_input.clone(),
            Input::Second => self.settings.second_input.clone(),
            Input::Stdin | Input::File(_) => None,
        };
        file.map_or_else(|| input.clone(), Input::File)
    }

    /// Records that it comes from the TOML file `list`.
    pub fn list_in(&mut self, list: &Path) {
        let name = Path::new(self.source.name());
        // A name that is a path must not depend on the working folder.
        let inner = match (self.source.main_file(), list.parent()) {
            (Some(file), Some(folder)) if file == name => name.strip_prefix(folder).unwrap_or(name),
            _ => name,
        };
        self.listed_in = Some((list.to_owned(), inner.to_string_lossy().into_owned()));
    }

    /// The words that name it alone on a command line, with paths as `spell` writes them.
    pub fn words<E>(&self, spell: impl Fn(&Path) -> Result<String, E>) -> Result<Vec<String>, E> {
        match (&self.listed_in, self.source.kernel()) {
            (Some((list, name)), _) => Ok(vec![format!("{}:{name}", spell(list)?)]),
            (None, Some(kernel)) => Ok(vec![kernel.name.to_owned()]),
            (None, None) => self.source.files().iter().map(|it| spell(it)).collect(),
        }
    }

    /// The same, with paths as the user wrote them.
    pub fn command_words(&self) -> Vec<String> {
        let Ok(words) =
            self.words::<std::convert::Infallible>(|path| Ok(path.display().to_string()));
        words
    }
}
