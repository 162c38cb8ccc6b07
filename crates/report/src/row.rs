//! One routine's measurement, and the tables that list measurements as they are.

use std::fmt;

use crate::{Cell, OutputFile, Spilling, Table};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub program: String,
    pub routine: String,
    /// The allocator with its settings, as text that replays this allocation.
    pub allocator: String,
    pub machine: String,
    pub registers: u32,
    /// Static operations before allocation.
    pub size: u64,
    /// Operations executed before allocation; 0 if the routine never ran.
    pub base: u64,
    /// Operations executed after allocation.
    pub ops: u64,
    pub cost: Option<u64>,
    /// Cycles taken after allocation, if they were measured.
    pub cycles: Option<u64>,
    /// Whether the counts come from loop depth, not from a run.
    pub estimated: bool,
    /// How the run ended, if not with status 0.
    pub ending: Option<String>,
    /// Whether the allocator reads the profile.
    pub is_guided: bool,
    pub bound: Option<Bound>,
    /// Spill loads executed.
    pub loads: u64,
    /// Spill stores executed.
    pub stores: u64,
    /// Copies executed.
    pub copies: u64,
    /// Rematerialisations executed.
    pub remats: u64,
    /// Added jumps executed.
    pub jumps: u64,
    /// Only on a machine with a calling convention.
    pub frame: Option<Frame>,
    /// Only from a decoupled allocator.
    pub spilling: Option<Spilling>,
    /// The time that the allocator took.
    pub micros: u64,
    /// The evaluations of the search that chose the settings, if one did.
    pub trials: Option<u32>,
    /// What rows are grouped by, such as `AC`. It is not `allocator`, because a tuned series has
    /// different settings for each routine.
    pub series: String,
    /// Whether the thesis's allocator would have accepted the routine with this many registers.
    pub in_subset: bool,
    /// The label of the experiment file's series, before it was crossed with anything.
    pub group: String,
    /// What sets this series apart within its group: parameters, `strategy` or `seed`, by name.
    pub varied: Vec<(String, String)>,
    /// The seed of the search that chose the settings, if one did.
    pub seed: Option<u64>,
    pub weights: Weights,
    /// Every parameter of the allocator, by name, with its setting.
    pub settings: Vec<(String, String)>,
    /// For each run of the search, the cost at its first trial and at each improvement.
    pub descents: Vec<Vec<Step>>,
    /// The cost with one searched parameter changed, if the experiment asks for that.
    pub effects: Vec<Effect>,
}

/// The operations that no allocation of a routine can go below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bound {
    pub ops: u64,
    /// Whether it is its model's proven optimum, and not just a dual bound.
    pub is_optimum: bool,
}

/// A routine's stack frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Stores of callee-saved registers executed.
    pub saves: u64,
    /// Loads of them.
    pub restores: u64,
    pub slots: u64,
}

/// What a spill load and a spill store cost, where any other operation costs 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weights {
    pub load: u32,
    pub store: u32,
}

/// As experiment files have it: `2`, or `2/3` if loads and stores differ.
impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.load == self.store {
            write!(f, "{}", self.load)
        } else {
            write!(f, "{}/{}", self.load, self.store)
        }
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self { load: 1, store: 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Counted from 1.
    pub trial: u32,
    pub cost: u64,
}

/// A row's allocation again, with one parameter changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub parameter: String,
    pub setting: String,
    pub cost: u64,
}

/// A column's name, and how to fill it from a row.
pub(crate) type RowColumn<T> = (&'static str, fn(&Row) -> T);

const IDENTITY: [RowColumn<Cell>; 5] = [
    ("program", |row| row.program.as_str().into()),
    ("routine", |row| row.routine.as_str().into()),
    ("allocator", |row| row.allocator.as_str().into()),
    ("machine", |row| row.machine.as_str().into()),
    ("registers", |row| row.registers.into()),
];

/// The columns that depend only on the inputs and add up over routines.
pub(crate) const COUNTS: [RowColumn<u64>; 8] = [
    ("size", |row| row.size),
    ("base", |row| row.base),
    ("ops", |row| row.ops),
    ("loads", |row| row.loads),
    ("stores", |row| row.stores),
    ("copies", |row| row.copies),
    ("remats", |row| row.remats),
    ("jumps", |row| row.jumps),
];

const MICROS: RowColumn<Cell> = ("micros", |row| row.micros.into());
const FRAME: [RowColumn<Cell>; 2] = [
    ("saves", |row| row.frame.map(|_| row.saves()).into()),
    ("frame", |row| row.frame.map(|frame| frame.slots).into()),
];
const BASIS: RowColumn<Cell> = ("basis", |_| "estimate".into());
const BOUND: [RowColumn<Cell>; 2] = [
    ("bound", |row| row.bound.map(|bound| bound.ops).into()),
    ("bound_kind", |row| {
        row.bound
            .map(|bound| if bound.is_optimum { "optimum" } else { "dual" })
            .into()
    }),
];
pub(crate) const GUIDANCE: RowColumn<Cell> = ("guidance", |row| {
    if row.is_guided {
        "profile-guided"
    } else {
        "static"
    }
    .into()
});
pub(crate) const ENDING: &str = "ending";
const ENDINGS: RowColumn<Cell> = (ENDING, |row| {
    row.ending.as_deref().unwrap_or("exit 0").into()
});
const CYCLES: RowColumn<Cell> = ("cycles", |row| row.cycles.into());
pub(crate) const COST: RowColumn<Cell> = ("cost", |row| row.cost().into());

/// Whether any row's cost can differ from its operations.
pub(crate) fn weighted(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.weights != Weights::default())
}

/// Whether any row is from a machine with a calling convention.
pub(crate) fn framed(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.frame.is_some())
}

pub(crate) fn guided(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.is_guided)
}

pub(crate) fn timed(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.cycles.is_some())
}

pub(crate) fn bounded(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.bound.is_some())
}

fn estimated(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.estimated)
}

impl Row {
    /// `ops`, with spill code weighted. Ratios are of this.
    pub fn cost(&self) -> u64 {
        if let Some(cost) = self.cost {
            return cost;
        }
        let frame = self.frame.unwrap_or_default();
        let (loads, stores) = (
            self.loads.saturating_add(frame.restores),
            self.stores.saturating_add(frame.saves),
        );
        let others = self.ops.saturating_sub(loads).saturating_sub(stores);
        others
            .saturating_add(loads.saturating_mul(self.weights.load.into()))
            .saturating_add(stores.saturating_mul(self.weights.store.into()))
    }

    /// Saves and restores of callee-saved registers.
    pub(crate) fn saves(&self) -> u64 {
        self.frame.map_or(0, |frame| frame.saves + frame.restores)
    }

    /// What tells the routine from every other.
    pub(crate) fn name(&self) -> (&str, &str) {
        (&self.program, &self.routine)
    }

    /// The setting of the allocator's parameter of that name.
    pub(crate) fn setting(&self, parameter: &str) -> Option<&str> {
        let found = self.settings.iter().find(|(name, _)| name == parameter);
        found.map(|(_, setting)| setting.as_str())
    }

    /// Names the measurement in an error.
    pub(crate) fn describe(&self) -> String {
        crate::text::printable(&format!(
            "routine `{}` of `{}` under `{}` with {} registers on `{}`",
            self.routine, self.program, self.series, self.registers, self.machine
        ))
    }
}

/// The rows in the order given: identity, counts, the `extra` columns, `basis` for estimates, the
/// frame under a calling convention, what decoupled allocators spilled, the bound, which
/// allocators are profile-guided, cycles, and how runs ended if any failed.
pub(crate) fn routine_table(rows: &[Row], extra: &[RowColumn<Cell>]) -> Table {
    let frame = if framed(rows) { &FRAME[..] } else { &[] };
    let extra = [
        extra,
        estimated(rows).then_some(BASIS).as_slice(),
        frame,
        crate::spilling::columns(rows),
        if bounded(rows) { &BOUND } else { &[] },
        guided(rows).then_some(GUIDANCE).as_slice(),
        timed(rows).then_some(CYCLES).as_slice(),
        rows.iter()
            .any(|row| row.ending.is_some())
            .then_some(ENDINGS)
            .as_slice(),
    ]
    .concat();
    let names = IDENTITY.iter().map(|column| column.0);
    let names = names.chain(COUNTS.iter().map(|column| column.0));
    let mut table = Table::new(names.chain(extra.iter().map(|column| column.0)));
    for row in rows {
        let cells = IDENTITY.iter().map(|(_, cell)| cell(row));
        let cells = cells.chain(COUNTS.iter().map(|(_, count)| count(row).into()));
        table.push(cells.chain(extra.iter().map(|(_, cell)| cell(row))));
    }
    table
}

/// The CSV file of the rows behind the report `name`.
pub(crate) fn routines_file(name: &str, rows: &[Row]) -> OutputFile {
    let table = with_cost(rows, &[("version", |row| row.series.as_str().into())]);
    OutputFile::new(format!("{name}-routines.csv"), table.to_csv())
}

fn with_cost(rows: &[Row], extra: &[RowColumn<Cell>]) -> Table {
    let cost = weighted(rows).then_some(COST);
    routine_table(rows, &[extra, cost.as_slice()].concat())
}

/// What `compare` prints: a line for each row. Unless the weights are 1, `cost` comes last.
pub fn compare_table(rows: &[Row]) -> Table {
    with_cost(rows, &[MICROS])
}

/// What `tune` prints: the columns of `compare`, then `trials`.
pub fn tune_table(rows: &[Row]) -> Table {
    with_cost(rows, &[MICROS, ("trials", |row| row.trials.into())])
}
