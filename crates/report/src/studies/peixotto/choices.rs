//! The settings that the search could choose for the priority-based allocator, and those that it chose.

use std::collections::BTreeMap;

use spillway_alloc::{Parameter, Spec};
use spillway_ir::Machine;
use spillway_results::{Observation, Role};

use crate::frame::{Dimension, groups, setting};
use crate::studies::one_machine::register_counts;
use crate::{Context, Result};

/// The published tables' label for the sum over register counts.
pub(super) const ALL_COUNTS: &str = "all";

pub(super) const LOCAL_REGISTERS: &str = "local-registers";

pub(super) fn priority() -> Spec {
    "priority".parse().expect("it is registered")
}

pub(super) fn parameters() -> &'static [Parameter] {
    priority().entry().parameters
}

/// The settings of the parameter of that name that a search tries.
pub(super) fn searched(name: &str, machine: &Machine) -> Vec<String> {
    let Some(parameter) = parameters().iter().find(|it| it.name == name) else {
        return Vec::new();
    };
    let values = parameter.searched(machine).into_iter();
    values.map(|value| parameter.show(value)).collect()
}

pub(super) fn is_on(case: &Observation, parameter: &str) -> bool {
    setting(&case.allocator, parameter).is_some_and(|setting| setting == "on")
}

/// The adapted allocator's observations of routines that ran. In the others every setting ties.
pub(super) struct Cases<'a> {
    /// The register count, or [`ALL_COUNTS`].
    pub(super) registers: String,
    pub(super) all: Vec<&'a Observation>,
}

impl<'a> Cases<'a> {
    pub(super) fn at_all_counts(context: &Context<'a>) -> Result<Self> {
        context.label_of(Role::Adapted)?;
        let observations = context.observations().iter();
        let all = observations.filter(|it| it.has_role(Role::Adapted) && it.ran());
        Ok(Self {
            registers: ALL_COUNTS.to_owned(),
            all: all.collect(),
        })
    }

    /// At each register count, from most to fewest, and then at all.
    pub(super) fn by_registers(context: &Context<'a>) -> Result<Vec<Self>> {
        let registers = register_counts(context.observations())?;
        let whole = Self::at_all_counts(context)?;
        let mut each = Vec::from_iter(registers.into_iter().map(|k| Self {
            registers: k.to_string(),
            all: whole.at(k).collect(),
        }));
        each.push(whole);
        Ok(each)
    }

    pub(super) fn at(&self, k: u32) -> impl Iterator<Item = &'a Observation> {
        self.all
            .iter()
            .copied()
            .filter(move |it| it.registers() == k)
    }

    /// How many cases have each setting of the parameter.
    pub(super) fn frequencies(&self, parameter: &'static str) -> BTreeMap<String, usize> {
        let groups = groups(self.all.iter().copied(), &[Dimension::Setting(parameter)]);
        let count =
            |it: &Vec<&Observation>| Some((setting(&it[0].allocator, parameter)?, it.len()));
        groups.iter().filter_map(count).collect()
    }
}
