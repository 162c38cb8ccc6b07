//! The command that makes a report again: the options that change its bytes, and no others.

use crate::arguments::{Reproduce, Sweep};
use crate::shared::Shared;
use crate::shell;

pub(super) struct Replay {
    /// The experiment file, if a user's. A bundled report is made again by its own name, however
    /// it was reached.
    file: Option<String>,
    options: Vec<String>,
}

impl Replay {
    pub(super) fn sweep(arguments: &Sweep, shared: &Shared) -> Self {
        Self {
            file: Some(arguments.file.display().to_string()),
            options: shared.spell(arguments.quick),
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
        }
    }

    /// The arguments that make these studies.
    pub(super) fn words(&self, names: &[String]) -> Vec<String> {
        let start = match &self.file {
            Some(file) => vec!["sweep".to_owned(), file.clone()],
            None => [&["reproduce".to_owned()], names].concat(),
        };
        [start, self.options.clone()].concat()
    }

    pub(super) fn command(&self, report: &str) -> String {
        shell::command(self.words(&[report.to_owned()]))
    }
}
