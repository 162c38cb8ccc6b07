//! The command that makes a report again: the options that change its bytes, and no others.

use super::cluster::tagged;
use crate::arguments::{Reproduce, Sweep};
use crate::flags::Shared;
use crate::shell;

pub(super) struct Replay {
    /// The experiment file, if a user's. A bundled report is made again by its own name, however
    /// it was reached.
    file: Option<String>,
    options: Vec<String>,
    is_trusted: bool,
}

impl Replay {
    pub(super) fn sweep(arguments: &Sweep, shared: &Shared) -> Self {
        Self {
            file: Some(arguments.file.display().to_string()),
            options: shared.spell(arguments.quick),
            is_trusted: shared.trust,
        }
    }

    pub(super) fn reproduce(arguments: &Reproduce, shared: &Shared) -> Self {
        let mut options = shared.spell(arguments.quick);
        options.extend(
            arguments
                .allocators
                .iter()
                .flat_map(|spec| ["-a".to_owned(), spec.to_string()]),
        );
        options.extend((!arguments.programs.is_empty()).then(|| "--programs".to_owned()));
        options.extend(
            arguments
                .programs
                .iter()
                .map(|path| path.display().to_string()),
        );
        Self {
            file: None,
            options,
            // Only a file of programs has a use for it.
            is_trusted: shared.trust && !arguments.programs.is_empty(),
        }
    }

    /// The arguments that make these studies.
    pub(super) fn words(&self, names: &[String]) -> Vec<String> {
        let start = match &self.file {
            Some(file) => vec!["sweep".to_owned(), file.clone()],
            None => [&["reproduce".to_owned()], names].concat(),
        };
        let trust = Vec::from_iter(self.is_trusted.then(|| "--trust".to_owned()));
        [start, self.options.clone(), trust].concat()
    }

    pub(super) fn has_options(&self) -> bool {
        !self.options.is_empty()
    }

    /// A name for a folder, which differs where the file, the options or the plug-ins do.
    pub(super) fn variant(&self) -> String {
        let words = Vec::from_iter(self.file.iter().chain(&self.options));
        let readable = words.iter().map(|word| {
            let word = shell::without_secret(word);
            word.rsplit('/')
                .next()
                .unwrap_or_default()
                .trim_matches(['-', '\''])
                .to_owned()
        });
        let title = Some(Vec::from_iter(readable).join("-")).filter(|title| !title.is_empty());
        tagged(
            &title.unwrap_or_else(shell::program),
            &(shell::program() + &shell::join(words)),
        )
    }

    pub(super) fn command(&self, report: &str) -> String {
        shell::command(self.words(&[report.to_owned()]))
    }
}
