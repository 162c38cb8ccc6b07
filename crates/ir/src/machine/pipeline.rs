//! The pipeline: operations issue in order, and a result can be read once its latency has passed.
//!
//! The course simulator, the interpreter's clock and the schedulers all take their timing from here.

use std::fmt;
use std::str::FromStr;

use crate::opcode::mnemonics;
use crate::{BinaryOp, Class, Console, Op, Opcode, UnaryOp};

mnemonics! {
    /// The kinds of operation that have a latency of their own.
    Work {
        Load "load",
        Store "store",
        Multiply "multiply",
        /// Also remainders, square roots and the mathematical functions.
        Divide "divide",
        /// All other arithmetic that reads or gives a float.
        Float "float",
        Output "output",
        Other "other",
    }
}

mnemonics! {
    /// What an operation takes for the cycle in which it issues.
    Unit {
        Memory "memory",
        Multiply "multiply",
        Divide "divide",
        Float "float",
        Output "output",
        Other "other",
    }
}

impl Work {
    /// As on integers in registers.
    pub fn of_opcode(opcode: Opcode) -> Self {
        use {BinaryOp::*, UnaryOp::*};
        match opcode {
            Opcode::Load(..) | Opcode::Reread(_) | Opcode::GetGlobal(_) => Work::Load,
            Opcode::Store(..) | Opcode::SetGlobal(_) => Work::Store,
            Opcode::Binary(op) | Opcode::BinaryImm(op, _) => match op {
                Mul => Work::Multiply,
                Div | DivU | Rem | RemU | Pow | Atan2 => Work::Divide,
                _ => Work::Other,
            },
            Opcode::Unary(Sqrt | Exp | Log | Sin | Cos | Tan | Atan | Tanh) => Work::Divide,
            Opcode::Console(Console::Output(_) | Console::OutputChar(_)) => Work::Output,
            _ => Work::Other,
        }
    }

    pub fn of(op: &Op) -> Self {
        let has_float = || op.operands().any(|it| it.ty.class() == Class::Float);
        match (Self::of_opcode(op.opcode), op.opcode) {
            (_, Opcode::Copy) if op.uses[0].is_slot() => Work::Load,
            (_, Opcode::Copy) if op.defs[0].is_slot() => Work::Store,
            (Work::Other, Opcode::Unary(_) | Opcode::Binary(_)) if has_float() => Work::Float,
            (work, _) => work,
        }
    }

    #[inline]
    pub fn unit(self) -> Unit {
        match self {
            Work::Load | Work::Store => Unit::Memory,
            Work::Multiply => Unit::Multiply,
            Work::Divide => Unit::Divide,
            Work::Float => Unit::Float,
            Work::Output => Unit::Output,
            Work::Other => Unit::Other,
        }
    }
}

const MOST_WIDTH: u16 = 64;
const MOST_LATENCY: u16 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    width: u16,
    latencies: [u16; Work::ALL.len()],
    units: [u16; Unit::ALL.len()],
}

impl Pipeline {
    /// The simulators of Rice's courses, the default first. They have no floats, so here float
    /// arithmetic takes as long as a multiplication.
    pub const PRESETS: [(&str, Pipeline); 3] = {
        let (ample, plenty) = (MOST_WIDTH, [MOST_WIDTH; Unit::ALL.len()]);
        let few = [1, 1, ample, ample, 1, ample];
        [
            (
                "506",
                Self {
                    width: 1,
                    latencies: [5, 5, 3, 6, 3, 1, 1],
                    units: plenty,
                },
            ),
            (
                "412-alloc",
                Self {
                    width: 1,
                    latencies: [3, 3, 1, 1, 1, 1, 1],
                    units: plenty,
                },
            ),
            (
                "412-sched",
                Self {
                    width: 2,
                    latencies: [5, 5, 3, 1, 3, 1, 1],
                    units: few,
                },
            ),
        ]
    };

    /// How many operations issue in a cycle.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width.into()
    }

    /// The cycles from an operation's issue until its result can be read.
    #[inline]
    pub fn latency(&self, work: Work) -> u32 {
        self.latencies[work as usize].into()
    }

    /// How many operations that take this unit issue in a cycle.
    #[inline]
    pub fn units(&self, unit: Unit) -> u32 {
        self.units[unit as usize].min(self.width).into()
    }

    fn knob(&mut self, knob: Knob) -> &mut u16 {
        match knob {
            Knob::Width => &mut self.width,
            Knob::Latency(work) => &mut self.latencies[work as usize],
            Knob::Units(unit) => &mut self.units[unit as usize],
        }
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::PRESETS[0].1
    }
}

/// As a [`Timing`] that gives it on any machine.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = *self;
        let from = |(name, mut preset): (&str, Pipeline)| {
            let changes = Knob::all().filter_map(|knob| {
                let value = *own.knob(knob);
                (value != *preset.knob(knob)).then(|| format!("{knob}={value}"))
            });
            let changes = Vec::from_iter(changes);
            let colon = if changes.is_empty() { "" } else { ":" };
            (changes.len(), format!("{name}{colon}{}", changes.join(",")))
        };
        let nearest = Self::PRESETS.into_iter().map(from).min_by_key(|it| it.0);
        f.write_str(&nearest.unwrap_or_default().1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Knob {
    Width,
    Latency(Work),
    Units(Unit),
}

impl Knob {
    fn all() -> impl Iterator<Item = Knob> {
        let latencies = Work::ALL.iter().copied().map(Knob::Latency);
        let units = Unit::ALL.iter().copied().map(Knob::Units);
        [Knob::Width].into_iter().chain(latencies).chain(units)
    }
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Knob::Width => f.write_str("width"),
            Knob::Latency(work) => f.write_str(work.mnemonic()),
            Knob::Units(unit) => write!(f, "{}-units", unit.mnemonic()),
        }
    }
}

/// A pipeline as users write it: `PRESET`, `PRESET:key=N,key=N`, or the changes alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    preset: Option<Pipeline>,
    changes: Vec<(Knob, u16)>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTiming {
    #[error("there is no timing `{0}`; choose from {names}, or write changes such as load=20", names = Pipeline::PRESETS.map(|it| it.0).join(", "))]
    Preset(String),
    #[error("a pipeline has no `{0}`; choose from {names}", names = Vec::from_iter(Knob::all().map(|it| it.to_string())).join(", "))]
    Key(String),
    #[error("`{key}` takes a whole number from 1 to {most}")]
    Value { key: String, most: u16 },
    #[error("`{0}` is set twice; keep one")]
    Repeated(String),
}

impl Timing {
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), BadTiming> {
        let key = key.trim().to_ascii_lowercase().replace('_', "-");
        let Some(knob) = Knob::all().find(|knob| knob.to_string() == key) else {
            return Err(BadTiming::Key(key));
        };
        if self.changes.iter().any(|change| change.0 == knob) {
            return Err(BadTiming::Repeated(key));
        }
        let most = if matches!(knob, Knob::Latency(_)) {
            MOST_LATENCY
        } else {
            MOST_WIDTH
        };
        let value = value
            .trim()
            .parse()
            .ok()
            .filter(|value| (1..=most).contains(value));
        self.changes
            .push((knob, value.ok_or(BadTiming::Value { key, most })?));
        Ok(())
    }

    /// What it makes of a machine's own pipeline.
    pub fn applied_to(&self, own: Pipeline) -> Pipeline {
        let mut pipeline = self.preset.unwrap_or(own);
        for &(knob, value) in &self.changes {
            *pipeline.knob(knob) = value;
        }
        pipeline
    }
}

impl FromStr for Timing {
    type Err = BadTiming;

    fn from_str(text: &str) -> Result<Self, BadTiming> {
        let (name, changes) = match text.split_once(':') {
            Some((name, changes)) => (Some(name), changes),
            None if text.contains('=') => (None, text),
            None => (Some(text), ""),
        };
        let find = |name: &str| {
            let mut presets = Pipeline::PRESETS.into_iter();
            let found = presets.find(|preset| preset.0.eq_ignore_ascii_case(name.trim()));
            found
                .map(|preset| preset.1)
                .ok_or_else(|| BadTiming::Preset(name.to_owned()))
        };
        let mut timing = Self {
            preset: name.map(find).transpose()?,
            changes: Vec::new(),
        };
        for change in changes
            .split(',')
            .filter(|change| !change.trim().is_empty())
        {
            let (key, value) = change.split_once('=').unwrap_or((change, ""));
            timing.set(key, value)?;
        }
        Ok(timing)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(preset) = self.preset {
            return self.applied_to(preset).fmt(f);
        }
        let changes = self
            .changes
            .iter()
            .map(|(knob, value)| format!("{knob}={value}"));
        f.write_str(&Vec::from_iter(changes).join(","))
    }
}

/// The issue stage: the current cycle, and what has gone out in it.
#[derive(Clone, Copy, Debug)]
pub struct Issue {
    pipeline: Pipeline,
    cycle: u64,
    issued: u16,
    taken: [u16; Unit::ALL.len()],
}

impl Issue {
    pub fn new(pipeline: Pipeline) -> Self {
        Self {
            pipeline,
            cycle: 0,
            issued: 0,
            taken: Default::default(),
        }
    }

    /// The first cycle with room for an operation that takes this unit.
    #[inline]
    pub fn earliest(&self, unit: Unit) -> u64 {
        let is_full = self.issued == self.pipeline.width
            || self.taken[unit as usize] == self.pipeline.units[unit as usize];
        self.cycle + u64::from(is_full)
    }

    /// Issues an operation whose operands are ready in cycle `ready`, and gives its cycle.
    #[inline]
    pub fn issue(&mut self, unit: Unit, ready: u64) -> u64 {
        self.wait_until(self.earliest(unit).max(ready));
        self.issued += 1;
        self.taken[unit as usize] += 1;
        self.cycle
    }

    #[inline]
    pub fn wait_until(&mut self, cycle: u64) {
        if cycle > self.cycle {
            (self.cycle, self.issued, self.taken) = (cycle, 0, Default::default());
        }
    }

    /// The first cycle in which nothing has issued.
    #[inline]
    pub fn elapsed(&self) -> u64 {
        self.cycle + u64::from(self.issued > 0)
    }
}
