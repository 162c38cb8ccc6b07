//! Experiment files, as `docs/experiments.md` describes them.
//!
//! The document is walked by hand, not deserialised, so that one run reports every wrong key and
//! value. Only broken TOML and an unknown version hide the mistakes after them.

mod columns;
mod figure;
mod options;
mod outputs;
mod paths;
mod programs;
mod scratchpad;
mod series;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;

use spillway_ir::{Machine, MachineKind, Timing, Weights};
use toml::de::DeTable;

use self::outputs::Outputs;
use self::series::Crosser;
use self::values::{Keys, Reader};
use crate::{Error, Experiment, Mistakes, Search, read_text};

const VERSION: u32 = 1;

const KEYS: [&str; 25] = [
    "version",
    "description",
    "minutes",
    "groups",
    "programs",
    "machines",
    "timings",
    "registers",
    "input",
    "optimise",
    "seeds",
    "weights",
    "timing-runs",
    "bound",
    "cycles",
    "time",
    "simultaneous",
    "baseline",
    "reports",
    "allocators",
    "series",
    "table",
    "figure",
    "scratchpad",
    "fragmentation",
];

/// All that may stand above the first line in brackets.
fn top_keys() -> Vec<&'static str> {
    KEYS.into_iter().chain(options::keys()).collect()
}

/// Of series, machines, register counts and weights. Each gives a row for every routine.
const MOST_COMBINATIONS: usize = 20_000;
const MOST_TIMING_RUNS: u32 = 1000;
const MOST_SIMULTANEOUS: u32 = 16;

/// What reading a file depends on besides the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileOptions {
    /// Replaces the file's seeds.
    pub seed: Option<u64>,
    /// Whether the file may give clang any flags at all.
    pub is_trusted: bool,
}

/// A bundled file declares the reports that it names. A user's file refers to those declarations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Bundled,
    User,
}

impl Experiment {
    pub fn read(file: &Path, options: FileOptions) -> Result<Self, Error> {
        Ok(Self::parse(&read_text(file)?, file, options)?)
    }

    /// Reads the text of `file`, to which the paths in it are relative.
    pub fn parse(text: &str, file: &Path, options: FileOptions) -> Result<Self, Mistakes> {
        Self::parse_from(Origin::User, text, file, options)
    }

    pub(super) fn parse_from(
        origin: Origin,
        text: &str,
        file: &Path,
        options: FileOptions,
    ) -> Result<Self, Mistakes> {
        let reader = Reader {
            is_trusted: options.is_trusted,
            ..Reader::default()
        };
        read_document(reader, text, file, |reader, keys| {
            let mut experiment = Experiment::default();
            experiment.read_keys(reader, keys, file, origin, options);
            experiment
        })
    }

    fn read_keys(
        &mut self,
        reader: &mut Reader,
        keys: Keys,
        file: &Path,
        origin: Origin,
        options: FileOptions,
    ) {
        let folder = file.parent().unwrap_or(Path::new(""));
        self.read_settings(reader, keys, folder);
        self.programs = programs::read(reader, keys, folder);
        let seeds = keys.get("seeds");
        let seeds = seeds
            .map(|value| reader.list(value, |reader, value| reader.number(value, 0..=u64::MAX)));
        let seeds =
            (options.seed.map(|seed| vec![seed])).or(seeds.filter(|seeds| !seeds.is_empty()));
        let seeds = seeds.unwrap_or(vec![Search::default().seed]);

        let first_seed = seeds[0];
        let mut crosser = Crosser::new(folder, seeds, self);
        for value in keys.each("allocators") {
            crosser.plain(reader, value);
        }
        for value in keys.each("series") {
            crosser.table(reader, value);
        }
        self.baseline = keys
            .get("baseline")
            .and_then(|value| crosser.baseline(reader, value));
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        self.series = crosser.series;
        scratchpad::read(reader, keys, first_seed, self);
        Outputs::new(origin, &stem, &crosser.varied).read(reader, keys, self);
        require_work(reader, keys);
    }

    fn read_settings(&mut self, reader: &mut Reader, keys: Keys, folder: &Path) {
        self.description = keys.text(reader, "description").unwrap_or_default();
        self.minutes = keys.number(reader, "minutes", 0..=u32::MAX);
        if let Some(value) = keys.get("machines") {
            self.machines = reader.machines(value, folder);
            let words = values::elements(value)
                .iter()
                .filter_map(|it| it.get_ref().as_str());
            let from_here = |word: &str| match MachineKind::from_name(word.trim()) {
                Some(kind) => kind.to_string(),
                None => Path::new(".").join(folder).join(word).display().to_string(),
            };
            self.machine_words = words.map(from_here).collect();
        }
        if let Some(value) = keys.get("timings") {
            self.timings = reader.list(value, |reader, value| {
                let timing = reader.word(value)?.parse::<Timing>();
                reader.accept(value, timing)
            });
        }
        self.cycles = keys.flag(reader, "cycles").unwrap_or(self.cycles);
        self.time = keys.flag(reader, "time").unwrap_or(self.time);
        if let Some(value) = keys.get("simultaneous") {
            self.simultaneous = reader.list(value, |reader, value| {
                reader.number(value, 1..=MOST_SIMULTANEOUS)
            });
        }
        if let Some(value) = keys.get("registers") {
            self.registers = reader.list(value, |reader, value| {
                reader.number(value, 1..=Machine::MAX_REGISTERS)
            });
        }
        if let Some(value) = keys.get("weights") {
            self.weights = reader.list(value, |reader, value| {
                let weights = reader.word(value)?.parse::<Weights>();
                reader.accept(value, weights)
            });
        }
        self.optimise = keys.flag(reader, "optimise").unwrap_or(self.optimise);
        self.bound = keys.flag(reader, "bound").unwrap_or(self.bound);
        let runs = keys.number(reader, "timing-runs", 0..=MOST_TIMING_RUNS);
        self.timing_runs = runs.unwrap_or_default();
    }
}

/// What `read` makes of a document's keys, unless there is a mistake in it.
fn read_document<T>(
    mut reader: Reader,
    text: &str,
    file: &Path,
    read: impl FnOnce(&mut Reader, Keys) -> T,
) -> Result<T, Mistakes> {
    let (document, broken) = DeTable::parse_recoverable(text);
    let mut lines = std::collections::BTreeSet::new();
    for error in broken {
        let span = error.span().unwrap_or(0..0);
        // One slip can upset the parser several times on its line.
        if lines.insert(text.get(..span.start).and_then(|before| before.rfind('\n'))) {
            reader.note(span, error.message());
        }
    }
    if reader.mistakes.is_empty() && knows_version(&mut reader, Keys(document.get_ref())) {
        let keys = reader.keys(document.get_ref(), &top_keys());
        let read = read(&mut reader, keys);
        if reader.mistakes.is_empty() {
            return Ok(read);
        }
    }
    reader.mistakes.sort_by_key(|mistake| mistake.span.start);
    Err(Mistakes {
        file: file.display().to_string(),
        text: text.to_owned(),
        list: reader.mistakes,
    })
}

fn knows_version(reader: &mut Reader, keys: Keys) -> bool {
    let Some(value) = keys.get("version") else {
        return true;
    };
    let known = Reader::default().number(value, VERSION..=VERSION).is_some();
    if !known {
        reader.note(
            value.span(),
            format!("this Spillway reads only `version = {VERSION}`"),
        );
    }
    known
}

/// Only a file that asks for nothing but bundled reports may measure nothing.
fn require_work(reader: &mut Reader, keys: Keys) {
    let has = |key: &str| !keys.each(key).is_empty();
    let measures = has("allocators") || has("series") || has("scratchpad");
    let has_stray_key = keys
        .0
        .keys()
        .any(|key| !top_keys().contains(&key.get_ref().as_ref()));
    if has_stray_key
        || (has("reports") || has("fragmentation"))
            && !measures
            && !["programs", "table", "figure"].into_iter().any(has)
    {
        // A stray key is likely to be the missing one.
        return;
    }
    programs::require(reader, keys);
    if !measures {
        reader.note(0..0, "the file measures nothing; add allocators = [\"briggs\", \"engineered\"], or a [[series]]");
    }
}
