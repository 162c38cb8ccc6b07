//! What a program can add to Spillway. These items are promised to users, so none shows the IR.

mod parameter;
mod strategy;

pub use spillway_alloc::plugged::{
    Allocation, Block, Move, Operation, Place, Register, Routine, Value,
};
use spillway_alloc::{Entry, Spec};
pub use spillway_alloc::{LiveRange, SpillCandidate};
use spillway_ir::Machine;
use spillway_search::StrategyKind;

pub use self::parameter::{Parameter, Settings};
pub use self::strategy::Strategy;

/// A register allocator.
///
/// Spillway adds the code for a calling convention and for two-address and fixed-register operations,
/// cleans the result up, and proves it equal to the input.
pub trait Allocator {
    /// What `-a` calls it: lower-case letters, digits and hyphens.
    const NAME: &'static str;
    /// One line, for `list allocators`.
    const DESCRIPTION: &'static str;
    /// What can be written after the name, and what `tune` searches.
    const PARAMETERS: &'static [Parameter] = &[];
    /// How many values of a class the machine must have room for. No allocator can do with fewer
    /// than 2.
    const FEWEST_REGISTERS: u32 = 2;

    /// The result must depend on the arguments alone, since it is stored: not on the time, or on
    /// the order of a `HashMap`.
    fn allocate(routine: &Routine, settings: &Settings) -> Allocation;
}

/// One addition, for [`crate::main_with`].
#[derive(Debug)]
pub struct Plugin(Kind);

#[derive(Debug)]
enum Kind {
    Allocator(Entry),
    Strategy(spillway_search::Plugged),
}

impl Plugin {
    /// A whole allocator.
    pub fn allocator<A: Allocator>() -> Self {
        Self(Kind::Allocator(Entry::of_allocator(
            (A::NAME, A::DESCRIPTION),
            A::PARAMETERS.iter().map(|parameter| parameter.0).collect(),
            |machine, class| {
                A::FEWEST_REGISTERS.clamp(2, Machine::MAX_REGISTERS) * machine.widest(class)
            },
            |routine, settings| A::allocate(routine, &Settings(settings)),
        )))
    }

    /// `briggs`, spilling the candidate for which `choice` is least. Its own is `cost / degree`.
    pub fn spill_choice(
        name: &'static str,
        description: &'static str,
        choice: fn(&SpillCandidate) -> f64,
    ) -> Self {
        Self(Kind::Allocator(Entry::of_spill_choice(
            (name, description),
            choice,
        )))
    }

    /// `engineered`, colouring first the range for which `priority` is greatest. Its own is
    /// `savings / blocks`. A constrained range whose priority is not positive gets no register.
    pub fn priority(
        name: &'static str,
        description: &'static str,
        priority: fn(&LiveRange) -> f64,
    ) -> Self {
        Self(Kind::Allocator(Entry::of_priority(
            (name, description),
            priority,
        )))
    }

    /// A way to search.
    pub fn strategy<S: Strategy>() -> Self {
        Self(Kind::Strategy(strategy::plugged::<S>()))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadPlugin {
    #[error(
        "`{0}` cannot be a name; begin with a letter, and use lower-case letters, digits and hyphens"
    )]
    Spelling(&'static str),
    #[error("the name `{0}` is taken; choose another")]
    Taken(&'static str),
    #[error(
        "the default or a searched value of `{0}` is not one of its values; correct its declaration"
    )]
    OutOfRange(&'static str),
}

/// Adds a name to those that are taken, if commands can spell it.
fn claim(name: &'static str, taken: &mut Vec<&str>) -> Result<(), BadPlugin> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_plain) {
        return Err(BadPlugin::Spelling(name));
    }
    if taken.contains(&name) {
        return Err(BadPlugin::Taken(name));
    }
    taken.push(name);
    Ok(())
}

pub(crate) fn register(plugins: Vec<Plugin>) -> Result<(), BadPlugin> {
    let mut allocator_names = Vec::from_iter(Spec::names());
    let mut strategy_names = Vec::from_iter(StrategyKind::all().map(StrategyKind::name));
    let (mut entries, mut strategies) = (Vec::new(), Vec::new());
    for Plugin(kind) in plugins {
        match kind {
            Kind::Allocator(entry) => {
                claim(entry.name, &mut allocator_names)?;
                parameter::validate(entry.parameters)?;
                entries.push(entry);
            }
            Kind::Strategy(strategy) => {
                claim(strategy.name, &mut strategy_names)?;
                strategies.push(strategy);
            }
        }
    }
    spillway_alloc::plug_in(entries);
    spillway_search::plug_in(strategies);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_must_be_free_and_plain() {
        let refusal = |names: &[&'static str]| {
            let plugin = |&name| Plugin::spill_choice(name, "", |range| range.cost);
            register(names.iter().map(plugin).collect()).unwrap_err()
        };
        assert_eq!(refusal(&["classic"]), BadPlugin::Taken("classic"));
        assert_eq!(refusal(&["mine", "mine"]), BadPlugin::Taken("mine"));
        for name in ["", "Mine", "a:b", "a b", "-a", "7"] {
            assert_eq!(refusal(&[name]), BadPlugin::Spelling(name));
        }
    }
}
