//! An allocator as users write it: `NAME` or `NAME:key=value,key=value`.

use std::fmt;
use std::str::FromStr;

use spillway_ir::spelling::suggestion;
use spillway_ir::{Machine, MachineKind, Routine};

use crate::parameter::assignments;
use crate::{
    AllocError, Entry, Lowered, Parameter, Preset, SCHEDULING, Scheduling, Settings, Value,
    allocators,
};

/// An allocator with its settings. It prints as text that reads back as the same settings.
#[derive(Clone, Debug)]
pub struct Spec {
    entry: &'static Entry,
    preset: Option<&'static Preset>,
    settings: Settings,
    scheduling: Settings,
    /// Which parameters were written out: the family's, and then those of scheduling.
    written: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpecError {
    #[error("there is no allocator `{name}`; {remedy}")]
    UnknownAllocator { name: String, remedy: String },
    #[error("`{allocator}` has no parameter `{key}`; {remedy}")]
    UnknownParameter {
        allocator: &'static str,
        key: String,
        remedy: String,
    },
    #[error("`{value}` is not a value of `{parameter}`; it takes {accepted}")]
    BadValue {
        parameter: &'static str,
        value: String,
        accepted: String,
    },
    #[error("`{0}` is set twice; keep one")]
    Repeated(&'static str),
}

impl Spec {
    /// Every name that a spec can start with: each family, then its presets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        allocators().flat_map(|entry| {
            let presets = entry.presets.iter().map(|preset| preset.name);
            std::iter::once(entry.name).chain(presets)
        })
    }

    /// Each of [`Self::names`].
    pub fn all() -> impl Iterator<Item = Spec> {
        Self::names().filter_map(|name| name.parse().ok())
    }

    /// Those that can allocate for this kind of machine.
    pub fn serving(kind: MachineKind) -> impl Iterator<Item = Spec> {
        Self::all().filter(move |spec| spec.entry.serves(kind))
    }

    /// Its family and scheduling with these settings, written as their differences from the defaults.
    pub(crate) fn with(&self, settings: Settings) -> Self {
        let all = settings.iter().chain(self.scheduling.iter());
        Self {
            entry: self.entry,
            preset: None,
            written: all.map(|(p, value)| value != p.default).collect(),
            scheduling: self.scheduling.clone(),
            settings,
        }
    }

    fn all_settings(&self) -> impl Iterator<Item = (&'static Parameter, Value)> {
        self.settings.iter().chain(self.scheduling.iter())
    }

    pub fn scheduling(&self) -> Scheduling {
        Scheduling::new(&self.scheduling)
    }

    /// Whether the input's operations may end up in another order.
    pub fn reorders(&self) -> bool {
        self.entry.reorders() || self.scheduling() != Scheduling::default()
    }

    /// As [`crate::lower`], after the scheduler that it names.
    pub fn lower<'a>(
        &self,
        input: &'a Routine,
        machine: Machine,
    ) -> Result<Lowered<'a>, AllocError> {
        if self.reorders() && !input.is_allocated() && input.states_constraints() {
            return Err(AllocError::OwnConstraints);
        }
        Lowered::new(input, self.scheduling().before, machine)
    }

    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn names_a_preset(&self) -> bool {
        self.preset.is_some()
    }

    pub(crate) fn written(&self) -> &[bool] {
        &self.written
    }

    /// Whether both allocate alike, however they were written.
    pub fn same_as(&self, other: &Spec) -> bool {
        self.entry.name == other.entry.name
            && self.settings.values == other.settings.values
            && self.scheduling.values == other.scheduling.values
    }

    /// Short text that replays these settings, and is the same however they were written.
    pub fn compact(&self) -> String {
        let mut text = self.entry.name.to_owned();
        let changed = self.all_settings().filter(|(p, value)| *value != p.default);
        for (nth, (parameter, value)) in changed.enumerate() {
            text.push(if nth == 0 { ':' } else { ',' });
            match parameter.letter {
                Some(letter) => text.push(letter),
                None => text.push_str(parameter.name),
            }
            match value {
                Value::Flag(true) => {}
                Value::Choice(index) => text += &format!("={index}"),
                _ => text += &format!("={}", parameter.show(value)),
            }
        }
        text
    }

    /// Sets one parameter from text.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), SpecError> {
        let parameters = self.entry.parameters.iter().chain(SCHEDULING);
        let found = parameters
            .clone()
            .enumerate()
            .find(|(_, p)| p.answers_to(key));
        let (index, parameter) = found.ok_or_else(|| SpecError::UnknownParameter {
            allocator: self.entry.name,
            key: key.to_owned(),
            remedy: suggestion(key, parameters.map(|p| p.name)),
        })?;
        if std::mem::replace(&mut self.written[index], true) {
            return Err(SpecError::Repeated(parameter.name));
        }
        let value = match index.checked_sub(self.settings.values.len()) {
            Some(index) => &mut self.scheduling.values[index],
            None => &mut self.settings.values[index],
        };
        *value = parameter.parse(text).ok_or_else(|| SpecError::BadValue {
            parameter: parameter.name,
            value: text.to_owned(),
            accepted: parameter.accepted(),
        })?;
        Ok(())
    }

    /// As [`Self::offer`], of so many trials.
    pub fn offer_budget(&mut self, trials: u32) -> Result<bool, SpecError> {
        self.offer(&crate::families::best::BUDGET, &trials.to_string())
    }

    /// Sets a parameter, unless its own setting is written out. Returns whether it has one.
    pub fn offer(&mut self, parameter: &Parameter, text: &str) -> Result<bool, SpecError> {
        match self.set(parameter.name, text) {
            Ok(()) | Err(SpecError::Repeated(_)) => Ok(true),
            Err(SpecError::UnknownParameter { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (name, list) = text.split_once(':').unwrap_or((text, ""));
        let is_named = |candidate: &str| candidate.eq_ignore_ascii_case(name.trim());
        let found = allocators().find_map(|entry| {
            let preset = entry.presets.iter().find(|preset| is_named(preset.name));
            (preset.is_some() || is_named(entry.name)).then_some((entry, preset))
        });
        let (entry, preset) = found.ok_or_else(|| SpecError::UnknownAllocator {
            name: name.to_owned(),
            remedy: suggestion(name, Spec::names()),
        })?;
        let mut spec = Spec {
            entry,
            preset,
            settings: entry.settings(preset.map_or("", |preset| preset.settings)),
            scheduling: Settings::defaults(SCHEDULING),
            written: vec![false; entry.parameters.len() + SCHEDULING.len()],
        };
        for (key, value) in assignments(list) {
            spec.set(key, &value)?;
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.preset.map_or(self.entry.name, |preset| preset.name))?;
        let written = self.all_settings().zip(&self.written).filter(|(_, w)| **w);
        for (nth, ((parameter, value), _)) in written.enumerate() {
            let separator = if nth == 0 { ':' } else { ',' };
            write!(f, "{separator}{}={}", parameter.name, parameter.show(value))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(text: &str) -> String {
        text.parse::<Spec>().unwrap().to_string()
    }

    fn error(text: &str) -> String {
        text.parse::<Spec>().unwrap_err().to_string()
    }

    #[test]
    fn letters_are_aliases_and_the_text_replays() {
        let text = canonical("Priority: x=3, l=4,2, t, b=5");
        assert_eq!(
            text,
            "priority:block-size=5,local-registers=4/2,trim=on,priority-function=log"
        );
        assert_eq!(canonical(&text), text);
        let compact = text.parse::<Spec>().unwrap().compact();
        assert_eq!(compact, "priority:b=5,l=4/2,t,x=3");
        assert_eq!(canonical(&compact), text);
    }

    #[test]
    fn presets_are_the_thesis_settings() {
        let same = |a: &str, b: &str| a.parse::<Spec>().unwrap().same_as(&b.parse().unwrap());
        assert!(same("engineered", "priority:b=1,t,z,e,o,c=2,g,n,a"));
        assert!(same("classic", "priority:b=1"));
        assert!(same("classic:b=0", "priority"));
        assert!(!same("classic", "priority"));
    }

    #[test]
    fn mistakes_get_a_remedy() {
        assert!(error("brigs").ends_with("did you mean `briggs`?"));
        assert!(error("priority:trimm=on").ends_with("did you mean `trim`?"));
        assert!(error("priority:c=4").contains("it takes first, "));
        assert!(error("priority:t=on,trim=off").contains("set twice"));
    }
}
