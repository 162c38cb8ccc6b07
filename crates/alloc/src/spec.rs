//! An allocator as users write it: `NAME` or `NAME:key=value,key=value`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use spillway_formula::{Formula, FormulaError};
use spillway_ir::spelling::suggestion;
use spillway_ir::{Machine, MachineKind, Routine};

use crate::exec::{Command, SCORES};
use crate::heuristic::Heuristic;
use crate::parameter::assignments;
use crate::{
    AllocError, COMMAND_KEYS, Decision, EXEC, Entry, FORMULA, Lowered, Parameter, Preset,
    SCHEDULING, Scheduling, Settings, Value, allocators,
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
    #[error(transparent)]
    Formula(#[from] FormulaError),
    #[error("a formula or a command takes the place of `{0}`; keep one")]
    Replaced(&'static str),
    #[error("`exec` needs a command, as in `exec:command=python3 greedy.py`")]
    NoCommand,
}

impl Spec {
    fn new(entry: &'static Entry, preset: Option<&'static Preset>) -> Self {
        Self {
            entry,
            preset,
            settings: entry.settings(preset.map_or("", |preset| preset.settings)),
            scheduling: Settings::defaults(SCHEDULING),
            written: vec![false; entry.parameters.len() + SCHEDULING.len()],
        }
    }

    fn named(name: &str) -> Option<Self> {
        let is_named = |candidate: &str| candidate.eq_ignore_ascii_case(name.trim());
        allocators().find_map(|entry| {
            let preset = entry.presets.iter().find(|preset| is_named(preset.name));
            (preset.is_some() || is_named(entry.name)).then(|| Self::new(entry, preset))
        })
    }

    /// `exec`, or the allocator that it scores for. Takes the keys of `exec` out of `pairs`.
    fn external(pairs: &mut Vec<(&str, String)>) -> Result<Self, SpecError> {
        let mut own = BTreeMap::new();
        for [name, ..] in COMMAND_KEYS {
            for (_, value) in pairs.extract_if(.., |it| it.0.eq_ignore_ascii_case(name)) {
                own.insert(name, value)
                    .map_or(Ok(()), |_| Err(SpecError::Repeated(name)))?;
            }
        }
        let can_be_scored = |spec: &Spec| spec.entry.decision.is_some();
        let mut spec = match own.get(SCORES) {
            None => Self::new(&EXEC, None),
            Some(name) => Self::named(name).filter(can_be_scored).ok_or_else(|| {
                let names = Self::all().filter(can_be_scored).map(|it| it.name());
                SpecError::BadValue {
                    parameter: SCORES,
                    value: name.clone(),
                    accepted: Vec::from_iter(names).join(", "),
                }
            })?,
        };
        spec.settings.heuristic = Some(Heuristic::Command(Command::new(&own)?.into()));
        Ok(spec)
    }

    fn name(&self) -> &'static str {
        self.preset.map_or(self.entry.name, |preset| preset.name)
    }

    /// Every name that is an allocator by itself: each family, then its presets.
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
            && self.settings.heuristic == other.settings.heuristic
            && self.scheduling.values == other.scheduling.values
    }

    /// Short text that replays these settings, and is the same however they were written.
    pub fn compact(&self) -> String {
        let changed = self.all_settings().filter(|(p, value)| *value != p.default);
        let items = changed.map(|(parameter, value)| {
            let key = parameter
                .letter
                .map_or(parameter.name.to_owned(), String::from);
            match value {
                Value::Flag(true) => key,
                Value::Choice(index) => format!("{key}={index}"),
                _ => format!("{key}={}", parameter.show(value)),
            }
        });
        self.spell(self.entry.name, items)
    }

    /// The name, the heuristic, and then `items`.
    fn spell(&self, mut name: &'static str, items: impl Iterator<Item = String>) -> String {
        let mut pairs = Vec::from_iter(self.settings.formula().map(|it| (FORMULA, it.to_string())));
        if let Some(command) = self.command() {
            pairs = command.assignments();
            pairs.extend(self.entry.decision.map(|_| (SCORES, name.to_owned())));
            name = EXEC.name;
        }
        let pairs = pairs.iter().map(|(key, value)| format!("{key}={value}"));
        match Vec::from_iter(pairs.chain(items)).join(",").as_str() {
            "" => name.to_owned(),
            list => format!("{name}:{list}"),
        }
    }

    /// Sets one parameter from text.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), SpecError> {
        self.set_and_spell(key, text).map(drop)
    }

    /// The same. Returns the parameter's full name and its value, as the spec prints them.
    pub fn set_and_spell(
        &mut self,
        key: &str,
        text: &str,
    ) -> Result<(&'static str, String), SpecError> {
        let mut parameters = self.entry.parameters.iter().chain(SCHEDULING).enumerate();
        let Some((index, parameter)) = parameters.find(|(_, p)| p.answers_to(key)) else {
            return match self.entry.decision {
                Some(decision) if key.eq_ignore_ascii_case(FORMULA) => {
                    Ok((FORMULA, self.set_formula(decision, text)?))
                }
                _ => Err(self.unknown(key)),
            };
        };
        if self.is_replaced(parameter) {
            return Err(SpecError::Replaced(parameter.name));
        }
        if std::mem::replace(&mut self.written[index], true) {
            return Err(SpecError::Repeated(parameter.name));
        }
        let value = match index.checked_sub(self.settings.values.len()) {
            Some(index) => &mut self.scheduling.values[index],
            None => &mut self.settings.values[index],
        };
        *value = parameter.read(text)?;
        Ok((parameter.name, parameter.show(*value)))
    }

    fn set_formula(&mut self, decision: Decision, text: &str) -> Result<String, SpecError> {
        match self.settings.heuristic {
            Some(Heuristic::Formula(_)) => return Err(SpecError::Repeated(FORMULA)),
            Some(_) => return Err(SpecError::Replaced(FORMULA)),
            None => {}
        }
        let mut written = self.entry.parameters.iter().zip(&self.written);
        if let Some((parameter, _)) = written.find(|it| *it.1 && decision.replaces(it.0.name)) {
            return Err(SpecError::Replaced(parameter.name));
        }
        let features = Vec::from_iter(decision.features().iter().map(|it| it.0.name()));
        let formula = Formula::parse(text, &features)?;
        let spelt = formula.to_string();
        self.settings.heuristic = Some(Heuristic::Formula(formula.into()));
        Ok(spelt)
    }

    /// Whether its formula or command leaves the parameter with nothing to do.
    pub(crate) fn is_replaced(&self, parameter: &Parameter) -> bool {
        self.settings.heuristic.is_some() && self.entry.heuristic_replaces(parameter)
    }

    fn unknown(&self, key: &str) -> SpecError {
        let mut names = Vec::from_iter(
            self.entry
                .parameters
                .iter()
                .chain(SCHEDULING)
                .map(|p| p.name),
        );
        match self.command() {
            Some(_) => names.extend(COMMAND_KEYS.map(|[name, ..]| name)),
            None => names.extend(self.entry.decision.map(|_| FORMULA)),
        }
        let mut remedy = suggestion(key, names);
        remedy.extend(
            self.command()
                .map(|_| " (a comma in a command needs quotes)"),
        );
        SpecError::UnknownParameter {
            allocator: self.command().map_or(self.entry.name, |_| EXEC.name),
            key: key.to_owned(),
            remedy,
        }
    }

    /// With the middle of each range in its formula, for where no search chooses.
    pub fn settled(&self) -> Self {
        let ranges = self
            .settings
            .formula()
            .into_iter()
            .flat_map(Formula::ranges);
        let middles = ranges
            .map(|range| range.values())
            .map(|all| all[all.len() / 2]);
        self.with_constants(middles)
    }

    /// With these in the place of its formula's ranges.
    pub(crate) fn with_constants(&self, constants: impl IntoIterator<Item = f64>) -> Self {
        let mut filled = self.clone();
        if let Some(formula) = self.settings.formula() {
            let formula = formula.with_constants(constants);
            filled.settings.heuristic = Some(Heuristic::Formula(formula.into()));
        }
        filled
    }

    fn command(&self) -> Option<&Command> {
        match &self.settings.heuristic {
            Some(Heuristic::Command(command)) => Some(command),
            _ => None,
        }
    }

    /// Whether it starts a command. Its results may then change while its text does not.
    pub fn is_external(&self) -> bool {
        self.command().is_some()
    }

    fn change_command(&mut self, change: impl FnOnce(&Command) -> Option<Command>) {
        if let Some(command) = self.command().and_then(change) {
            self.settings.heuristic = Some(Heuristic::Command(command.into()));
        }
    }

    /// Makes any command run relative to this folder.
    pub fn run_within(&mut self, folder: &Path) {
        self.change_command(|command| Some(command.within(folder)));
    }

    /// Discards what any command writes to stderr.
    pub fn silence(&mut self) {
        self.change_command(|command| Some(command.restarted(true)));
    }

    /// Gives a command that has failed another try, silenced.
    pub fn recover(&mut self) {
        self.change_command(|command| command.has_failed().then(|| command.restarted(true)));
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
        let mut pairs = assignments(list);
        let mut spec = match Self::named(name) {
            Some(spec) => spec,
            None if name.trim().eq_ignore_ascii_case(EXEC.name) => Self::external(&mut pairs)?,
            None => {
                return Err(SpecError::UnknownAllocator {
                    name: name.to_owned(),
                    remedy: suggestion(name, Spec::names().chain([EXEC.name])),
                });
            }
        };
        for (key, value) in pairs {
            spec.set(key, &value)?;
        }
        Ok(spec)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.all_settings().zip(&self.written).filter(|(_, w)| **w);
        let items = written.map(|((it, value), _)| format!("{}={}", it.name, it.show(value)));
        f.write_str(&self.spell(self.name(), items))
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
    fn formulas_and_commands_keep_their_commas_and_replay() {
        for (written, printed) in [
            (
                "briggs:bias=off, Formula = max(cost, 1)/Degree",
                "briggs:formula=max(cost,1)/degree,bias=off",
            ),
            (
                "engineered:formula=savings/pow(blocks,{0..1}),l=4,2",
                "engineered:formula=savings/pow(blocks,{0..1}),local-registers=4/2",
            ),
            (
                "exec:timeout=5,command=python3  My.py",
                "exec:command=python3 My.py,timeout=5",
            ),
            (
                r#"exec:command=run "a,b" 'c(' d\,e,scores=classic,t"#,
                "exec:command=run 'a,b' 'c(' 'd,e',scores=classic,trim=on",
            ),
        ] {
            assert_eq!(canonical(written), printed);
            assert_eq!(canonical(printed), printed);
            let spec: Spec = written.parse().unwrap();
            assert!(spec.same_as(&spec.compact().parse().unwrap()));
            assert!(!spec.same_as(&"briggs:bias=off".parse().unwrap()));
        }
    }

    #[test]
    fn the_keys_of_exec_have_the_defaults_that_are_listed() {
        for [key, default, ..] in &COMMAND_KEYS[3..] {
            assert_eq!(
                canonical(&format!("exec:command=a,{key}={default}")),
                "exec:command=a"
            );
        }
    }

    #[test]
    fn mistakes_get_a_remedy() {
        assert!(error("brigs").ends_with("did you mean `briggs`?"));
        assert!(error("priority:trimm=on").ends_with("did you mean `trim`?"));
        assert!(error("priority:c=4").contains("it takes first, "));
        assert!(error("priority:t=on,trim=off").contains("set twice"));
        assert!(error("briggs:formla=cost").ends_with("did you mean `formula`?"));
        assert!(error("briggs:formula=cost,metric=cost").contains("the place of `metric`"));
        assert!(error("ssa:store-weight=1,formula=1").contains("the place of `store-weight`"));
        assert!(error("exec").contains("needs a command"));
        assert!(error("exec:command=a 'b").contains("quoted as in a POSIX shell"));
        assert!(error("exec:command=a 1,2").contains("needs quotes"));
        assert!(error("exec:command=a,scores=best").contains("it takes briggs, "));
    }
}
