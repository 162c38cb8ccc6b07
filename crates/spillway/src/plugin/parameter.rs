//! A plugged-in allocator's parameters, and their settings.

use std::ops::RangeInclusive;

use spillway_alloc::{Domain, SCHEDULING, Value};

use super::{BadPlugin, claim};

/// A knob of an allocator, which users set as in `-a NAME:key=value`.
#[derive(Clone, Copy, Debug)]
pub struct Parameter(pub(super) spillway_alloc::Parameter);

impl Parameter {
    const fn new(
        name: &'static str,
        description: &'static str,
        domain: Domain,
        default: Value,
    ) -> Self {
        Self(spillway_alloc::Parameter {
            name,
            letter: None,
            description,
            domain,
            default,
        })
    }

    /// `on` or `off`. A search tries both.
    pub const fn flag(name: &'static str, description: &'static str, default: bool) -> Self {
        Self::new(name, description, Domain::Flag, Value::Flag(default))
    }

    /// A number in `range`. A search tries those in `searched`, or leaves it alone if there are none.
    pub const fn integer(
        name: &'static str,
        description: &'static str,
        default: u32,
        range: RangeInclusive<u32>,
        searched: &'static [u32],
    ) -> Self {
        let values = (*range.start(), default, *range.end());
        Self(spillway_alloc::Parameter::integer(
            name,
            description,
            values,
            searched,
        ))
    }

    /// One of `choices`, by default the first. A search tries them all.
    pub const fn choice(
        name: &'static str,
        description: &'static str,
        choices: &'static [&'static str],
    ) -> Self {
        Self::new(name, description, Domain::Choice(choices), Value::Choice(0))
    }
}

/// A value for each of an allocator's parameters.
///
/// Each method panics if the parameter is of another kind, or is not among the allocator's.
#[derive(Debug)]
pub struct Settings<'a>(pub(super) &'a spillway_alloc::Settings);

impl Settings<'_> {
    /// Whether a [`Parameter::flag`] is on.
    pub fn flag(&self, parameter: &Parameter) -> bool {
        self.0.flag(&parameter.0)
    }

    /// The value of a [`Parameter::integer`].
    pub fn integer(&self, parameter: &Parameter) -> u32 {
        self.0.integer(&parameter.0)
    }

    /// The value of a [`Parameter::choice`].
    pub fn choice(&self, parameter: &Parameter) -> &'static str {
        match parameter.0.domain {
            Domain::Choice(names) => self.0.choice(&parameter.0, names),
            _ => panic!("`{}` is not a choice", parameter.0.name),
        }
    }
}

pub(super) fn validate(parameters: &[spillway_alloc::Parameter]) -> Result<(), BadPlugin> {
    // Commands set these on whichever allocator has them.
    let mut taken = Vec::from_iter(SCHEDULING.iter().map(|it| it.name).chain(["budget"]));
    for parameter in parameters {
        claim(parameter.name, &mut taken)?;
        let is_sound = match (parameter.domain, parameter.default) {
            (Domain::Integer { min, max, searched }, Value::Integer(default)) => searched
                .iter()
                .chain([&default])
                .all(|value| (min..=max).contains(value)),
            (Domain::Choice(names), _) => {
                let mut taken = Vec::new();
                names.iter().try_for_each(|name| claim(name, &mut taken))?;
                !names.is_empty()
            }
            _ => true,
        };
        is_sound
            .then_some(())
            .ok_or(BadPlugin::OutOfRange(parameter.name))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_that_would_not_replay_is_refused() {
        for (parameter, why) in [
            (
                Parameter::flag("schedule", "", true),
                BadPlugin::Taken("schedule"),
            ),
            (
                Parameter::flag("use_it", "", true),
                BadPlugin::Spelling("use_it"),
            ),
            (
                Parameter::integer("n", "", 0, 1..=2, &[]),
                BadPlugin::OutOfRange("n"),
            ),
            (
                Parameter::integer("n", "", 1, 1..=2, &[3]),
                BadPlugin::OutOfRange("n"),
            ),
            (Parameter::choice("c", "", &[]), BadPlugin::OutOfRange("c")),
            (
                Parameter::choice("c", "", &["a", "a"]),
                BadPlugin::Taken("a"),
            ),
        ] {
            assert_eq!(validate(&[parameter.0]), Err(why));
        }
    }
}
