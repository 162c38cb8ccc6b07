//! The command that makes a report again: the options that change its bytes, and no others.

use std::fmt::Display;

use crate::arguments::{Reproduce, Shared, Sweep};
use crate::program_flags::spell;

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
            ..Self::new(arguments.quick, shared)
        }
    }

    pub(super) fn reproduce(arguments: &Reproduce, shared: &Shared) -> Self {
        let mut replay = Self::new(arguments.quick, shared);
        replay.option("-a", &arguments.allocators);
        replay.flag("--programs", !arguments.programs.is_empty());
        let programs = arguments.programs.iter();
        replay
            .options
            .extend(programs.map(|path| path.display().to_string()));
        replay
    }

    fn new(quick: bool, shared: &Shared) -> Self {
        let mut replay = Self {
            file: None,
            options: Vec::new(),
        };
        let weights = shared
            .weights
            .map(|weights| format!("{}/{}", weights.load, weights.store));
        replay.option("--machine", &shared.machine_word);
        replay.option("--timing", &shared.timing);
        replay.option("--schedule", &shared.schedule);
        replay.flag("--post-schedule", shared.post_schedule);
        replay.flag("--cycles", shared.cycles);
        replay.option("--seed", shared.seed);
        replay.option("--input", &shared.input);
        replay.option("--weights", weights);
        replay.option("--figure-width", shared.figure_width);
        replay.option("--font-size", shared.font_size);
        replay.flag("--quick", quick);
        replay.flag("--no-opt", shared.no_opt);
        replay.options.extend(spell(&shared.program.0));
        replay
    }

    fn option(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) {
        for value in values {
            self.options.extend([name.to_owned(), value.to_string()]);
        }
    }

    fn flag(&mut self, name: &str, given: bool) {
        self.options.extend(given.then(|| name.to_owned()));
    }

    pub(super) fn command(&self, report: &str) -> String {
        let start = match &self.file {
            Some(file) => ["spillway", "sweep", file],
            None => ["spillway", "reproduce", report],
        };
        let words = start
            .into_iter()
            .chain(self.options.iter().map(String::as_str));
        words.map(quote).collect::<Vec<_>>().join(" ")
    }
}

/// A word as a POSIX shell reads it back.
fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
