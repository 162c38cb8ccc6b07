//! A baseline's lines. Each says in full what was measured, so that the file needs no preamble
//! and survives sorting, filtering and spreadsheets.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use spillway_results::Ending;

pub(super) const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    Version,
    Program,
    Input,
    Optimised,
    Machine,
    Routine,
    Allocator,
    Trials,
    Seed,
    Registers,
    Ops,
    Normalised,
    Options,
    Output,
    Ending,
}

impl Column {
    pub(super) const ALL: [(Column, &str); 15] = [
        (Column::Version, "version"),
        (Column::Program, "program"),
        (Column::Input, "input"),
        (Column::Optimised, "optimised"),
        (Column::Machine, "machine"),
        (Column::Routine, "routine"),
        (Column::Allocator, "allocator"),
        (Column::Trials, "trials"),
        (Column::Seed, "seed"),
        (Column::Registers, "registers"),
        (Column::Ops, "ops"),
        (Column::Normalised, "normalised"),
        (Column::Options, "options"),
        (Column::Output, "output"),
        (Column::Ending, "ending"),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Each of the others is there only if some line needs it.
    pub(super) fn is_required(self) -> bool {
        self < Column::Options
    }
}

/// How a program is run and what it is allocated for. Files are relative to the baseline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setup {
    pub program: String,
    pub input: String,
    /// Words of the form `key=value`, quoted as for a shell.
    pub options: String,
    pub optimised: bool,
    /// A built-in machine's name, or a file.
    pub machine: String,
}

/// An allocator as text, since the baseline may record one that is gone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method {
    pub allocator: String,
    pub search: Option<ShortSearch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShortSearch {
    pub trials: u32,
    pub seed: u64,
}

impl Method {
    pub fn plain(allocator: impl Display) -> Self {
        Self {
            allocator: allocator.to_string(),
            search: None,
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.allocator)?;
        match self.search {
            Some(ShortSearch { trials, seed }) => write!(f, " ({trials} trials, seed {seed})"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub setup: Setup,
    pub routine: String,
    pub method: Method,
    pub registers: u32,
}

/// A ratio in millionths, so that it reads back exactly as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(pub u64);

impl Ratio {
    pub const DECIMALS: usize = 6;
    const ONE: f64 = 1e6;

    pub(super) fn new(ratio: f64) -> Option<Self> {
        (ratio.is_finite() && ratio >= 0.0).then(|| Self((ratio * Self::ONE).round() as u64))
    }

    pub fn of(ops: u64, briggs: u64) -> Option<Self> {
        Self::new(ops as f64 / briggs as f64)
    }

    pub fn value(self) -> f64 {
        self.0 as f64 / Self::ONE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub ops: u64,
    /// Of `ops` to those under `briggs`. A routine that never ran has none.
    pub normalised: Option<Ratio>,
    /// Of the run that was counted, unless the count is an estimate or has none recorded.
    pub output: Option<OutputHash>,
    pub ending: Ending,
}

/// Stands for all that a run printed and wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputHash(pub u32);

impl OutputHash {
    /// Without it, a spreadsheet would take some hashes for numbers.
    const MARK: [char; 2] = ['x', 'X'];

    pub(super) fn parse(text: &str) -> Option<Self> {
        u32::from_str_radix(text.strip_prefix(Self::MARK)?, 16)
            .ok()
            .map(Self)
    }
}

impl Display for OutputHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:08x}", Self::MARK[0], self.0)
    }
}

pub type Records = BTreeMap<Key, Count>;

/// The baseline's columns, each with its name and a cell for every record.
pub fn columns(records: &Records) -> Vec<(&'static str, Vec<String>)> {
    fn text(value: Option<impl ToString>) -> String {
        value.map_or_else(String::new, |value| value.to_string())
    }
    let column = |column: Column| {
        let cell = |(
            Key {
                setup,
                routine,
                method,
                registers,
            },
            count,
        ): (&Key, &Count)| match column {
            Column::Version => VERSION.to_string(),
            Column::Program => setup.program.clone(),
            Column::Input => setup.input.clone(),
            Column::Optimised => if setup.optimised { "yes" } else { "no" }.to_owned(),
            Column::Machine => setup.machine.clone(),
            Column::Routine => routine.clone(),
            Column::Allocator => method.allocator.clone(),
            Column::Trials => text(method.search.map(|search| search.trials)),
            Column::Seed => text(method.search.map(|search| search.seed)),
            Column::Registers => registers.to_string(),
            Column::Ops => count.ops.to_string(),
            Column::Normalised => text(
                count
                    .normalised
                    .map(|ratio| format!("{:.*}", Ratio::DECIMALS, ratio.value())),
            ),
            Column::Options => setup.options.clone(),
            Column::Output => text(count.output),
            Column::Ending => text((count.ending != Ending::SUCCESS).then(|| count.ending.label())),
        };
        let cells = Vec::from_iter(records.iter().map(cell));
        let is_needed = column.is_required() || cells.iter().any(|cell| !cell.is_empty());
        is_needed.then_some((column.name(), cells))
    };
    Column::ALL
        .iter()
        .filter_map(|&(it, _)| column(it))
        .collect()
}
