//! Typed parameters and their settings.

use spillway_formula::Formula;
use spillway_ir::{Class, Machine, PerClass};

use crate::SpecError;
use crate::heuristic::Heuristic;

/// One setting of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Flag(bool),
    /// An index into the parameter's choices.
    Choice(u32),
    Integer(u32),
    PerClass(PerClass<u32>),
    /// As many as the machine has.
    Registers,
}

/// The values that a parameter takes, and which of them a search tries.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    Flag,
    /// Written by name, or by position counting from 0.
    Choice(&'static [&'static str]),
    /// A search leaves the parameter alone if `searched` is empty.
    Integer {
        min: u32,
        max: u32,
        searched: &'static [u32],
    },
    /// A bound on a degree: a number, `inf`, or `k` for the registers of the class. A search starts
    /// from 0 to `searched`, and one that steps may go higher.
    Threshold {
        searched: u32,
    },
    /// A number for each register class, written `INT/FLOAT`, or once for both.
    PerClass {
        searched: fn(&Machine, Class) -> Vec<u32>,
    },
}

/// A knob of an allocator.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    /// The paper's one-letter name, accepted as an alias.
    pub letter: Option<char>,
    pub description: &'static str,
    pub domain: Domain,
    pub default: Value,
}

impl Parameter {
    pub(crate) const fn new(
        name: &'static str,
        description: &'static str,
        domain: Domain,
        default: Value,
    ) -> Self {
        Self {
            name,
            letter: None,
            description,
            domain,
            default,
        }
    }

    pub(crate) const fn flag(name: &'static str, description: &'static str, default: bool) -> Self {
        Self::new(name, description, Domain::Flag, Value::Flag(default))
    }

    /// `default` is an index into `choices`.
    pub(crate) const fn choice(
        name: &'static str,
        description: &'static str,
        choices: &'static [&'static str],
        default: u32,
    ) -> Self {
        Self::new(
            name,
            description,
            Domain::Choice(choices),
            Value::Choice(default),
        )
    }

    pub const fn integer(
        name: &'static str,
        description: &'static str,
        (min, default, max): (u32, u32, u32),
        searched: &'static [u32],
    ) -> Self {
        let domain = Domain::Integer { min, max, searched };
        Self::new(name, description, domain, Value::Integer(default))
    }

    pub(crate) const fn with_letter(mut self, letter: char) -> Self {
        self.letter = Some(letter);
        self
    }

    pub(crate) fn answers_to(&self, key: &str) -> bool {
        let key = key.to_ascii_lowercase().replace('_', "-");
        key == self.name || self.letter.is_some_and(|letter| key == letter.to_string())
    }

    pub(crate) fn read(&self, text: &str) -> Result<Value, SpecError> {
        self.parse(text).ok_or_else(|| SpecError::BadValue {
            parameter: self.name,
            value: text.to_owned(),
            accepted: self.accepted(),
        })
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        let text = text.to_ascii_lowercase();
        match self.domain {
            Domain::Flag => match text.as_str() {
                "on" | "true" | "yes" | "1" => Some(Value::Flag(true)),
                "off" | "false" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Domain::Choice(names) => {
                let index = names.iter().position(|&name| name == text);
                let index = index.or_else(|| text.parse().ok())?;
                (index < names.len()).then_some(Value::Choice(index as u32))
            }
            Domain::Integer { min, max, .. } => {
                let number = text.parse().ok()?;
                (min..=max)
                    .contains(&number)
                    .then_some(Value::Integer(number))
            }
            Domain::Threshold { .. } => match text.as_str() {
                "k" => Some(Value::Registers),
                "inf" | "∞" => Some(Value::Integer(u32::MAX)),
                _ => text.parse().ok().map(Value::Integer),
            },
            Domain::PerClass { .. } => {
                let (int, float) = text.split_once('/').unwrap_or((&text, &text));
                let registers = |text: &str| {
                    let number = text.trim().parse().ok();
                    number.filter(|&number| number <= Machine::MAX_REGISTERS)
                };
                Some(Value::PerClass(PerClass::new(
                    registers(int)?,
                    registers(float)?,
                )))
            }
        }
    }

    /// A value as users write it.
    pub fn show(&self, value: Value) -> String {
        match (value, self.domain) {
            (Value::Flag(on), _) => if on { "on" } else { "off" }.to_owned(),
            (Value::Choice(index), Domain::Choice(names)) => names[index as usize].to_owned(),
            (Value::Registers, _) => "k".to_owned(),
            (Value::Integer(u32::MAX), Domain::Threshold { .. }) => "inf".to_owned(),
            (Value::Choice(number) | Value::Integer(number), _) => number.to_string(),
            (Value::PerClass(each), _) => format!("{}/{}", each[Class::Int], each[Class::Float]),
        }
    }

    /// The accepted values, for people.
    pub fn accepted(&self) -> String {
        match self.domain {
            Domain::Flag => "on, off".to_owned(),
            Domain::Choice(names) => names.join(", "),
            Domain::Integer { min, max, .. } => format!("{min} to {max}"),
            Domain::Threshold { .. } => "N, inf or k".to_owned(),
            Domain::PerClass { .. } => "N or INT/FLOAT".to_owned(),
        }
    }

    /// The settings that a search tries on this machine.
    pub fn searched(&self, machine: &Machine) -> Vec<Value> {
        match self.domain {
            Domain::Flag => vec![Value::Flag(false), Value::Flag(true)],
            Domain::Choice(names) => (0..names.len() as u32).map(Value::Choice).collect(),
            Domain::Integer { searched, .. } => {
                searched.iter().copied().map(Value::Integer).collect()
            }
            Domain::Threshold { searched } => (0..=searched).map(Value::Integer).collect(),
            Domain::PerClass { searched } => {
                let floats = searched(machine, Class::Float);
                let with = |int| floats.iter().map(move |&float| PerClass::new(int, float));
                let pairs = searched(machine, Class::Int).into_iter().flat_map(with);
                pairs.map(Value::PerClass).collect()
            }
        }
    }
}

/// The keys and values of `key=value,key=value`. A key by itself is a flag that is on.
pub(crate) fn assignments(list: &str) -> Vec<(&str, String)> {
    let mut pairs: Vec<(&str, String)> = Vec::new();
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let items = list.split(separator()).map(str::trim);
    for item in items.filter(|s| !s.is_empty()) {
        match (item.split_once('='), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key.trim(), value.trim().to_owned())),
            // `l=4,2` is how the thesis's allocator took one number for each class.
            (None, Some((_, value))) if is_number(value) && is_number(item) => {
                *value = format!("{value}/{item}");
            }
            (None, _) => pairs.push((item, "on".to_owned())),
        }
    }
    pairs
}

/// Is given each character in turn, and finds the commas outside a formula's brackets and a
/// command's quotes.
fn separator() -> impl FnMut(char) -> bool {
    let (mut depth, mut quote, mut is_escaped) = (0u32, None, false);
    move |c| {
        match (quote, c) {
            _ if is_escaped => is_escaped = false,
            (None | Some('"'), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '{') => depth += 1,
            (None, ')' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return c == ',' && depth == 0,
        }
        false
    }
}

/// A value for each of an allocator's parameters.
///
/// The typed getters panic if the parameter is not the allocator's or has another type: that is a
/// mistake in the allocator, not in its input.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) parameters: &'static [Parameter],
    pub(crate) values: Vec<Value>,
    pub(crate) heuristic: Option<Heuristic>,
}

impl Settings {
    pub(crate) fn defaults(parameters: &'static [Parameter]) -> Self {
        let values = parameters.iter().map(|parameter| parameter.default);
        Self {
            parameters,
            values: values.collect(),
            heuristic: None,
        }
    }

    pub(crate) fn formula(&self) -> Option<&Formula> {
        match &self.heuristic {
            Some(Heuristic::Formula(formula)) => Some(formula),
            _ => None,
        }
    }

    /// Whether its formula leaves constants to a search.
    pub fn has_ranges(&self) -> bool {
        self.formula()
            .is_some_and(|it| it.ranges().next().is_some())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Parameter, Value)> {
        self.parameters.iter().zip(self.values.iter().copied())
    }

    fn get(&self, wanted: &Parameter) -> Option<Value> {
        let mut settings = self.iter();
        // The letter is the quicker to compare.
        let is_wanted = |p: &Parameter| p.letter == wanted.letter && p.name == wanted.name;
        settings.find_map(|(parameter, value)| is_wanted(parameter).then_some(value))
    }

    pub fn flag(&self, parameter: &Parameter) -> bool {
        match self.get(parameter) {
            Some(Value::Flag(on)) => on,
            _ => panic!("`{}` is not a flag of this allocator", parameter.name),
        }
    }

    pub fn integer(&self, parameter: &Parameter) -> u32 {
        match self.get(parameter) {
            Some(Value::Integer(number)) => number,
            _ => panic!("`{}` is not an integer of this allocator", parameter.name),
        }
    }

    /// A threshold, for a class of so many registers.
    pub fn threshold(&self, parameter: &Parameter, registers: u32) -> u32 {
        match self.get(parameter) {
            Some(Value::Registers) => registers,
            _ => self.integer(parameter),
        }
    }

    /// The element of `choices`, which lie in the order of the parameter's names, that is set.
    pub fn choice<T: Copy>(&self, parameter: &Parameter, choices: &[T]) -> T {
        self.optional_choice(parameter, choices)
            .unwrap_or_else(|| panic!("`{}` is not a choice of this allocator", parameter.name))
    }

    /// The same, of a parameter that a plug-in may have replaced.
    pub(crate) fn optional_choice<T: Copy>(
        &self,
        parameter: &Parameter,
        choices: &[T],
    ) -> Option<T> {
        match self.get(parameter)? {
            Value::Choice(index) => Some(choices[index as usize]),
            _ => None,
        }
    }

    pub fn per_class(&self, parameter: &Parameter) -> PerClass<u32> {
        match self.get(parameter) {
            Some(Value::PerClass(each)) => each,
            _ => panic!("`{}` is not per class in this allocator", parameter.name),
        }
    }
}
