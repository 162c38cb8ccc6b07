//! Machine files, as `docs/machines.md` describes them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::{Machine, Pipeline, Reg, RegSet, Timing};
use crate::{Class, PerClass};

const VERSION: u32 = 1;

/// Why a text describes no machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BadMachine {
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
}

impl BadMachine {
    pub(super) fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self {
            span: value.span(),
            message: message.into(),
        }
    }
}

pub(super) struct Description {
    pub(super) text: String,
    pub(super) name: Spanned<String>,
    pub(super) summary: String,
    pub(super) files: PerClass<File>,
    pub(super) rules: Rules,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct File {
    /// `None` if k sets it.
    pub(super) size: Option<u32>,
    pub(super) reserved: u32,
    pub(super) slot_size: u32,
}

#[derive(PartialEq)]
pub(super) struct Rules {
    pub(super) pairs: bool,
    pub(super) calls: Option<PerClass<Calls>>,
    pub(super) operations: Operations,
    pub(super) minimum_k: u32,
    pub(super) pipeline: Pipeline,
}

/// One class's part in the calling convention.
#[derive(PartialEq)]
pub(super) struct Calls {
    pub(super) arguments: Vec<Reg>,
    pub(super) results: Vec<Reg>,
    pub(super) callee_saved: RegSet,
}

#[derive(Default, PartialEq)]
pub(super) struct Operations {
    pub(super) two_address: PerClass<bool>,
    /// Where the dividend goes and the quotient comes, and where the remainder comes.
    pub(super) divide: Option<(Reg, Reg)>,
    pub(super) shift_count: Option<Reg>,
    pub(super) byte_stores: Option<RegSet>,
    pub(super) comparison_results: Option<RegSet>,
}

type Name = Spanned<String>;
type Names = Spanned<Vec<Name>>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    name: Name,
    #[serde(default)]
    description: String,
    integer: Spanned<WrittenFile>,
    float: Spanned<WrittenFile>,
    #[serde(default)]
    pipeline: BTreeMap<Name, toml::Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenFile {
    registers: Option<Names>,
    frame_pointer: Option<Spanned<bool>>,
    pairs: Option<Spanned<bool>>,
    slot_size: Option<Spanned<u32>>,
    arguments: Option<Names>,
    results: Option<Names>,
    callee_saved: Option<Names>,
    #[serde(default)]
    two_address: bool,
    quotient: Option<Name>,
    remainder: Option<Name>,
    shift_count: Option<Name>,
    byte_stores: Option<Names>,
    comparison_results: Option<Names>,
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, BadMachine> {
    toml::from_str(text).map_err(|error| BadMachine {
        span: error.span().unwrap_or_default(),
        message: error.message().replace("field", "key"),
    })
}

fn require<T>(is_met: bool, value: &Spanned<T>, message: &str) -> Result<(), BadMachine> {
    is_met
        .then_some(())
        .ok_or_else(|| BadMachine::at(value, message))
}

/// Refuses a key that has no place here.
fn forbid<T>(value: &Option<Spanned<T>>, message: &str) -> Result<(), BadMachine> {
    value
        .iter()
        .try_for_each(|value| require(false, value, message))
}

fn is_set(flag: &Option<Spanned<bool>>) -> bool {
    flag.as_ref().is_some_and(|flag| *flag.get_ref())
}

impl Description {
    pub(super) fn parse(text: &str) -> Result<Self, BadMachine> {
        if let Some(version) = read::<Versioned>(text)?.version {
            let message = format!("this Spillway reads only `version = {VERSION}`");
            require(*version.get_ref() == VERSION, &version, &message)?;
        }
        let Written {
            name,
            description,
            integer,
            float,
            pipeline: timing,
            ..
        } = read(text)?;
        let is_plain = |c: char| c.is_alphanumeric() || "-_.+ ".contains(c);
        require(
            name.get_ref().starts_with(char::is_alphanumeric)
                && name.get_ref().chars().all(is_plain),
            &name,
            "start the name with a letter or digit, and keep to those, spaces and - _ . +",
        )?;
        let written = PerClass::new(integer.get_ref(), float.get_ref());
        written[Class::Float].refuse_integer_keys()?;
        forbid(
            &written[Class::Int].pairs,
            "only floats come in pairs; move this under [float]",
        )?;
        let files = PerClass::new(written[Class::Int].file()?, written[Class::Float].file()?);
        let (calls, operations) = (calls(&integer, &float)?, operations(written)?);
        let pairs = &written[Class::Float].pairs;
        if is_set(pairs) && (calls.is_some() || operations != Operations::default()) {
            forbid(
                pairs,
                "pairs go with no calling convention and no irregular operation; remove one or the other",
            )?;
        }
        Ok(Self {
            text: text.to_owned(),
            name,
            summary: description,
            files,
            rules: Rules {
                pairs: is_set(pairs),
                minimum_k: minimum_k(calls.as_ref(), &operations),
                calls,
                operations,
                pipeline: pipeline(&timing)?,
            },
        })
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        self.files == other.files && self.rules == other.rules
    }
}

impl WrittenFile {
    fn names(&self) -> &[Name] {
        self.registers.as_ref().map_or(&[], |names| names.get_ref())
    }

    fn file(&self) -> Result<File, BadMachine> {
        if let Some(size) = &self.slot_size {
            require(
                (1..=64).contains(size.get_ref()),
                size,
                "give a size from 1 to 64",
            )?;
        }
        let slot_size = self.slot_size.as_ref().map_or(1, |size| *size.get_ref());
        let Some(names) = &self.registers else {
            return Ok(File {
                slot_size,
                size: None,
                reserved: is_set(&self.frame_pointer).into(),
            });
        };
        forbid(
            &self.frame_pointer,
            "`registers` lists only those that hold values; leave the frame pointer out of it, and remove this",
        )?;
        let size = names.get_ref().len();
        let message = format!("list from 2 to {} registers", Machine::MAX_REGISTERS);
        require(
            (2..=Machine::MAX_REGISTERS as usize).contains(&size),
            names,
            &message,
        )?;
        self.list(&self.registers)?;
        Ok(File {
            size: Some(size as u32),
            reserved: 0,
            slot_size,
        })
    }

    fn refuse_integer_keys(&self) -> Result<(), BadMachine> {
        let message = "this is about integer registers; move it under [integer]";
        forbid(&self.frame_pointer, message)?;
        forbid(&self.byte_stores, message)?;
        forbid(&self.comparison_results, message)?;
        [&self.quotient, &self.remainder, &self.shift_count]
            .into_iter()
            .try_for_each(|key| forbid(key, message))
    }

    fn find(&self, name: &Name) -> Result<Reg, BadMachine> {
        let wanted = name.get_ref();
        let found =
            (self.names().iter()).position(|known| known.get_ref().eq_ignore_ascii_case(wanted));
        found.map(|index| Reg(index as u8)).ok_or_else(|| {
            BadMachine::at(name, format!("{wanted:?} is not among this file's `registers`; add it there, or mend the name"))
        })
    }

    fn one(&self, name: &Option<Name>) -> Result<Option<Reg>, BadMachine> {
        name.as_ref().map(|name| self.find(name)).transpose()
    }

    fn list(&self, names: &Option<Names>) -> Result<Vec<Reg>, BadMachine> {
        let mut list = Vec::new();
        for name in names.iter().flat_map(Spanned::get_ref) {
            let reg = self.find(name)?;
            require(!list.contains(&reg), name, "this is listed twice; keep one")?;
            list.push(reg);
        }
        Ok(list)
    }

    /// The registers that some operand is restricted to. `if_empty` says why there must be one.
    fn subset(&self, names: &Option<Names>, if_empty: &str) -> Result<Option<RegSet>, BadMachine> {
        let subset = RegSet::from_iter(self.list(names)?);
        if subset.is_empty() {
            forbid(
                names,
                &format!("{if_empty}; list a register, or leave the key out"),
            )?;
        }
        Ok(names.is_some().then_some(subset))
    }

    fn speaks_of_calls(&self) -> bool {
        self.arguments.is_some() || self.results.is_some() || self.callee_saved.is_some()
    }

    fn calls(&self) -> Result<Calls, BadMachine> {
        let callee_saved = RegSet::from_iter(self.list(&self.callee_saved)?);
        for name in [&self.arguments, &self.results]
            .into_iter()
            .flatten()
            .flat_map(Spanned::get_ref)
        {
            require(
                !callee_saved.contains(self.find(name)?),
                name,
                "a register that carries an argument or a result cannot be callee-saved; remove it from one list",
            )?;
        }
        Ok(Calls {
            arguments: self.list(&self.arguments)?,
            results: self.list(&self.results)?,
            callee_saved,
        })
    }
}

fn calls(
    integer: &Spanned<WrittenFile>,
    float: &Spanned<WrittenFile>,
) -> Result<Option<PerClass<Calls>>, BadMachine> {
    if !integer.get_ref().speaks_of_calls() && !float.get_ref().speaks_of_calls() {
        return Ok(None);
    }
    for file in [integer, float] {
        let message =
            "a machine with a calling convention lists the `registers` of both files; add them";
        require(file.get_ref().registers.is_some(), file, message)?;
    }
    let (int, size) = (integer.get_ref().calls()?, integer.get_ref().names().len());
    if int.arguments.len() + int.callee_saved.len() as usize == size {
        let message = "an indirect call needs an integer register that is neither an argument nor callee-saved; free one";
        forbid(&integer.get_ref().callee_saved, message)?;
        forbid(&integer.get_ref().arguments, message)?;
    }
    Ok(Some(PerClass::new(int, float.get_ref().calls()?)))
}

fn operations(written: PerClass<&WrittenFile>) -> Result<Operations, BadMachine> {
    let int = written[Class::Int];
    let divide = int.one(&int.quotient)?.zip(int.one(&int.remainder)?);
    if divide.is_none_or(|(quotient, remainder)| quotient == remainder) {
        let message = "a divide needs both `quotient` and `remainder`, in different registers";
        forbid(&int.remainder, message).and(forbid(&int.quotient, message))?;
    }
    if int.names().len() < 3 {
        let message = "this operation needs three registers; add one to `registers`";
        forbid(&int.quotient, message).and(forbid(&int.shift_count, message))?;
    }
    Ok(Operations {
        two_address: PerClass::from_fn(|class| written[class].two_address),
        divide,
        shift_count: int.one(&int.shift_count)?,
        byte_stores: int.subset(&int.byte_stores, "no byte could be stored")?,
        comparison_results: int.subset(&int.comparison_results, "nothing could be compared")?,
    })
}

fn pipeline(written: &BTreeMap<Name, toml::Value>) -> Result<Pipeline, BadMachine> {
    let mut timing = Timing::default();
    for (key, value) in written {
        let set = timing.set(key.get_ref(), &value.to_string());
        set.map_err(|error| BadMachine::at(key, error.to_string()))?;
    }
    Ok(timing.applied_to(Pipeline::default()))
}

fn minimum_k(calls: Option<&PerClass<Calls>>, operations: &Operations) -> u32 {
    let divide = operations.divide.into_iter().flat_map(<[Reg; 2]>::from);
    // A divisor, or a shifted value and its result, need registers beside the fixed ones.
    let fixed = divide
        .chain(operations.shift_count)
        .map(|reg| reg.max(Reg(2)));
    let scratch = calls.and_then(|calls| {
        (RegSet::range(0, Machine::MAX_REGISTERS) - calls[Class::Int].callee_saved).lowest()
    });
    let needed = fixed
        .chain(scratch)
        .chain(operations.byte_stores.and_then(RegSet::lowest))
        .chain(operations.comparison_results.and_then(RegSet::lowest));
    needed.max().map_or(0, |highest| u32::from(highest.0) + 1)
}
