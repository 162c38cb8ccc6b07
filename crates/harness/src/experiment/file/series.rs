//! `[[series]]` and `allocators`, and crossing them with parameter values, strategies and seeds.

use std::collections::BTreeSet;
use std::path::Path;

use spillway_alloc::{Spec, SpecError};
use spillway_ir::MachineKind;
use spillway_ir::spelling::{did_you_mean, suggestion};
use spillway_results::Role;
use spillway_search::StrategyKind;

use super::MOST_COMBINATIONS;
use super::paths::input;
use super::values::{Keys, Reader, Value, elements};
use crate::{Experiment, Objective, Record, Scope, Search, Series};

const KEYS: [&str; 9] = [
    "label",
    "role",
    "legend",
    "allocator",
    "vary",
    "search",
    "tuned-on",
    "effects",
    "machines",
];
const SEARCH_KEYS: [&str; 7] = [
    "strategy",
    "budget",
    "runs",
    "patience",
    "scope",
    "record",
    "objective",
];

/// One way in which the series of a group differ.
enum Axis {
    Parameter { name: String, values: Vec<String> },
    Strategy(Vec<StrategyKind>),
    Patience(Vec<u32>),
    Seed(Vec<u64>),
}

impl Axis {
    fn len(&self) -> usize {
        match self {
            Axis::Parameter { values, .. } => values.len(),
            Axis::Strategy(strategies) => strategies.len(),
            Axis::Patience(levels) => levels.len(),
            Axis::Seed(seeds) => seeds.len(),
        }
    }

    /// `series` at the axis's `nth` value.
    fn at(&self, nth: usize, series: &Series) -> Result<Series, SpecError> {
        let mut series = series.clone();
        let (key, value) = match self {
            Axis::Parameter { name, values } => {
                series.spec.set(name, &values[nth])?;
                (name.as_str(), values[nth].clone())
            }
            Axis::Strategy(strategies) => {
                let strategy = strategies[nth];
                series.search = series.search.map(|search| Search { strategy, ..search });
                ("strategy", strategy.name().to_owned())
            }
            Axis::Patience(levels) => {
                let patience = levels[nth];
                series.search = series.search.map(|search| Search { patience, ..search });
                ("patience", patience.to_string())
            }
            Axis::Seed(seeds) => {
                let seed = seeds[nth];
                series.search = series.search.map(|search| Search { seed, ..search });
                ("seed", seed.to_string())
            }
        };
        if self.len() > 1 {
            series.label += &format!(" {key}={value}");
        }
        if self.len() > 1 || matches!(self, Axis::Parameter { .. }) {
            series.varied.push((key.to_owned(), value));
        }
        Ok(series)
    }
}

/// Gathers a file's series.
pub(super) struct Crosser<'a> {
    folder: &'a Path,
    machines: Vec<MachineKind>,
    seeds: Vec<u64>,
    /// The machines times the register counts times the weights.
    settings: usize,
    pub(super) series: Vec<Series>,
    labels: BTreeSet<String>,
    /// The labels of series with mistakes, so that naming one is not a further mistake.
    broken: Vec<String>,
    /// Each key that a figure can lie along: as it may be written, and as results have it.
    pub(super) varied: Vec<(String, String)>,
}

impl<'a> Crosser<'a> {
    pub(super) fn new(folder: &'a Path, seeds: Vec<u64>, experiment: &Experiment) -> Self {
        Self {
            folder,
            machines: experiment.machines.clone(),
            seeds,
            settings: experiment.targets().map_or(1, |all| all.len())
                * experiment.weights.len().max(1),
            series: Vec::new(),
            labels: BTreeSet::new(),
            broken: Vec::new(),
            varied: Vec::new(),
        }
    }

    /// An element of `allocators`.
    pub(super) fn plain(&mut self, reader: &mut Reader, value: Value) {
        if value.get_ref().as_str() == Some("all") {
            for spec in Spec::all() {
                let mut series = Series::from(spec);
                series.is_optional = true;
                self.cross(reader, value, series, &[]);
            }
            return;
        }
        match spec(reader, value) {
            Some(spec) => self.cross(reader, value, spec.into(), &[]),
            None => self.broken.push(String::new()),
        }
    }

    /// A `[[series]]`.
    pub(super) fn table(&mut self, reader: &mut Reader, value: Value) {
        let before = reader.mistakes.len();
        let Some(keys) = reader.table(value, &KEYS) else {
            return;
        };
        let label = keys.get("label").and_then(|value| label(reader, value));
        let spec = match keys.get("allocator") {
            Some(value) => spec(reader, value),
            // A misspelt key has been noted already.
            None if reader.mistakes.len() > before => None,
            None => reader.refuse(
                value,
                "this series needs an allocator, such as allocator = \"priority\"",
            ),
        };
        let vary = keys.get("vary");
        let mut axes = vary.map_or(Vec::new(), |vary| self.vary(reader, vary, spec.as_ref()));
        let search = keys
            .get("search")
            .and_then(|value| self.search(reader, value, &mut axes));
        let tuned_on = match spec
            .as_ref()
            .is_some_and(|spec| spec.entry().is_profile_guided())
        {
            true => keys.get("tuned-on"),
            false => searched_only(reader, keys, "tuned-on"),
        };
        let tuned_on = tuned_on.and_then(|value| input(reader, value, self.folder));
        let effects = keys.flag(reader, "effects") == Some(true);
        if effects
            && let Some(value) = searched_only(reader, keys, "effects")
            && search.is_some_and(|search| search.objective == Objective::Cycles)
        {
            reader.note(
                value.span(),
                "`effects` are in operations; remove this, or the objective",
            );
        }
        if let Some(value) = keys.get("effects").filter(|_| effects)
            && spec
                .as_ref()
                .is_some_and(|spec| spec.settings().has_ranges())
        {
            reader.note(
                value.span(),
                "`effects` are of parameters, which a search of ranges leaves alone; remove this, or write numbers for the ranges",
            );
        }
        let machines = keys
            .get("machines")
            .map(|value| self.machines(reader, value));
        let role = keys.choice(reader, "role", &Role::ALL);
        let legends = keys.texts(reader, "legend");
        let (Some(spec), true) = (spec, reader.mistakes.len() == before) else {
            return self.broken.push(label.unwrap_or_default());
        };
        let series = match (label, search) {
            (Some(label), _) => Series::new(label, spec, search),
            (None, Some(search)) => Series::tuned(spec, search),
            (None, None) => spec.into(),
        };
        let series = Series {
            role,
            tuned_on,
            effects,
            machines,
            ..series
        };
        let place = keys.get("label").or(keys.get("allocator")).unwrap_or(value);
        let first = self.series.len();
        self.cross(reader, place, series, &axes);
        if let Some(value) = keys
            .get("legend")
            .filter(|_| reader.mistakes.len() == before)
        {
            let named = name_in_figures(&mut self.series[first..], legends);
            reader.accept(value, named);
        }
        if reader.mistakes.len() == before {
            reader.accept(
                keys.get("legend").unwrap_or(place),
                require_distinct_legends(&self.series),
            );
        }
    }

    fn machines(&self, reader: &mut Reader, value: Value) -> Vec<MachineKind> {
        let machines = reader.machines(value, self.folder);
        if let Some(stray) = machines.iter().find(|kind| !self.machines.contains(kind)) {
            reader.note(
                value.span(),
                format!("`{stray}` is not among the file's `machines`; add it there"),
            );
        }
        machines
    }

    fn vary(&mut self, reader: &mut Reader, value: Value, spec: Option<&Spec>) -> Vec<Axis> {
        let Some(table) = value.get_ref().as_table() else {
            reader.note(
                value.span(),
                "this must be a table, such as { block-size = [0, 5] }",
            );
            return Vec::new();
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let (mut axes, mut spec) = (Vec::new(), spec.cloned());
        for (key, values) in entries {
            let written: &str = key.get_ref();
            let mut name = written.to_owned();
            if let Some(spec) = &mut spec {
                let family = spec.clone();
                // Whatever the value, this tells whether the key is unknown or already set.
                match spec.set(written, "") {
                    Ok(()) | Err(SpecError::BadValue { .. } | SpecError::Formula(_)) => {
                        let settings = reader.list(values, |reader, value| {
                            setting(reader, value, &family, written)
                        });
                        name = settings.first().map_or(name, |setting| setting.0.clone());
                        let values = settings.into_iter().map(|setting| setting.1).collect();
                        axes.push(Axis::Parameter {
                            name: name.clone(),
                            values,
                        });
                    }
                    Err(error) => reader.note(key.span(), error),
                }
            }
            self.may_plot(written, &name);
            self.may_plot(&name, &name);
        }
        axes
    }

    fn may_plot(&mut self, written: &str, name: &str) {
        if !self.varied.iter().any(|known| known.0 == written) {
            self.varied.push((written.to_owned(), name.to_owned()));
        }
    }

    fn search(
        &mut self,
        reader: &mut Reader,
        value: Value,
        axes: &mut Vec<Axis>,
    ) -> Option<Search> {
        let keys = reader.table(value, &SEARCH_KEYS)?;
        if let Some(value) = keys.get("strategy") {
            let known = Vec::from_iter(StrategyKind::all().map(|kind| (kind.name(), kind)));
            axes.push(Axis::Strategy(reader.list(value, |reader, value| {
                reader.choice(value, "strategy", &known)
            })));
            if elements(value).len() > 1 {
                self.may_plot("strategy", "strategy");
            }
        }
        if let Some(value) = keys.get("patience") {
            axes.push(Axis::Patience(
                reader.list(value, |reader, value| reader.number(value, 0..=100)),
            ));
            if elements(value).len() > 1 {
                self.may_plot("patience", "patience");
            }
        }
        let scope = scope(reader, keys);
        let objective = keys.choice(reader, "objective", &Objective::ALL);
        if let (Some(Objective::Cycles | Objective::Time), Some(value)) =
            (objective, keys.get("record"))
        {
            reader.note(
                value.span(),
                "`record` is for a search by operations; remove this, or the objective",
            );
        }
        axes.push(Axis::Seed(self.seeds.clone()));
        if self.seeds.len() > 1 {
            self.may_plot("seed", "seed");
        }
        let mut number = |key, range| keys.number(reader, key, range);
        let default = Search::default();
        Some(Search {
            budget: number("budget", 1..=u32::MAX).unwrap_or(default.budget),
            runs: number("runs", 1..=Search::MOST_RUNS).unwrap_or(default.runs),
            scope,
            objective: objective.unwrap_or(default.objective),
            ..default
        })
    }

    fn cross(&mut self, reader: &mut Reader, place: Value, first: Series, axes: &[Axis]) {
        let count = axes.iter().map(Axis::len).fold(1, usize::saturating_mul);
        let total = (count.saturating_add(self.series.len())).saturating_mul(self.settings.max(1));
        if total > MOST_COMBINATIONS {
            self.broken.push(first.label);
            let message = format!(
                "with this series the file crosses {total} combinations, and the limit is \
                 {MOST_COMBINATIONS}; list fewer values, or search instead"
            );
            return reader.note(place.span(), message);
        }
        let crossed = axes.iter().try_fold(vec![first], |crossed, axis| {
            let along = |series| (0..axis.len()).map(move |nth| axis.at(nth, series));
            crossed
                .iter()
                .flat_map(along)
                .collect::<Result<Vec<_>, _>>()
        });
        for mut series in reader.accept(place, crossed).unwrap_or_default() {
            series.spec.run_within(self.folder);
            if !self.labels.insert(series.label.clone()) {
                let message = format!(
                    "two series are labelled `{}`; give one another label",
                    series.label
                );
                return reader.note(place.span(), message);
            }
            self.series.push(series);
        }
    }

    /// The label of the series that `baseline` names, by its label or by its allocator.
    pub(super) fn baseline(&self, reader: &mut Reader, value: Value) -> Option<String> {
        let text = reader.text(value)?;
        if self.labels.contains(text) || self.broken.iter().any(|label| text.starts_with(label)) {
            return Some(text.to_owned());
        }
        let spec = text.parse::<Spec>().ok();
        let is_it = |series: &&Series| {
            series.search.is_none() && spec.as_ref().is_some_and(|spec| spec.same_as(&series.spec))
        };
        if let Some(series) = self.series.iter().find(is_it) {
            return Some(series.label.clone());
        }
        let labels = self.series.iter().map(|series| series.label.as_str());
        let remedy = did_you_mean(text, self.labels.iter().map(String::as_str))
            .unwrap_or_else(|| suggestion(text, labels));
        reader.refuse(value, format!("no series is labelled `{text}`; {remedy}"))
    }
}

/// Gives each of a group's series its legend, in the order in which they were crossed.
fn name_in_figures(group: &mut [Series], legends: Vec<String>) -> Result<(), String> {
    if legends.len() != group.len() {
        let labels = Vec::from_iter(group.iter().map(|series| series.label.as_str()));
        return Err(format!(
            "list one legend for each of these series: {}",
            labels.join("; ")
        ));
    }
    for (series, legend) in group.iter_mut().zip(legends) {
        series.legend = Some(legend);
    }
    Ok(())
}

/// A figure would draw two series of one name as one.
fn require_distinct_legends(all: &[Series]) -> Result<(), String> {
    let mut seen = std::collections::HashSet::new();
    match all
        .iter()
        .map(Series::shown_name)
        .find(|&name| !seen.insert(name))
    {
        Some(name) => Err(format!(
            "figures would call two series `{name}`; change a legend"
        )),
        None => Ok(()),
    }
}

fn spec(reader: &mut Reader, value: Value) -> Option<Spec> {
    let spec = reader.text(value)?.parse::<Spec>();
    let spec = reader.accept(value, spec)?;
    if spec.is_external() && !reader.is_trusted {
        return reader.refuse(
            value,
            "this starts a command; if you trust this file, add --trust",
        );
    }
    Some(spec)
}

fn scope(reader: &mut Reader, keys: Keys) -> Scope {
    let scopes = [
        ("routine", Scope::Routine),
        ("program", Scope::Program(Record::Best)),
    ];
    let scope = keys
        .get("scope")
        .map(|value| reader.choice(value, "scope", &scopes));
    let scope = scope.unwrap_or(Some(Scope::Routine));
    let Some(value) = keys.get("record") else {
        return scope.unwrap_or(Scope::Routine);
    };
    if scope == Some(Scope::Routine) {
        reader.note(
            value.span(),
            "`record` needs a search of whole programs; add scope = \"program\"",
        );
    }
    let records = [
        ("best", Record::Best),
        ("costs", Record::Costs),
        ("traces", Record::Traces),
    ];
    Scope::Program(
        reader
            .choice(value, "record", &records)
            .unwrap_or(Record::Best),
    )
}

fn label(reader: &mut Reader, value: Value) -> Option<String> {
    let label = reader.text(value)?;
    if label.trim().is_empty() || label.chars().any(char::is_control) {
        return reader.refuse(value, "a label must be one line of text, and not blank");
    }
    Some(label.to_owned())
}

fn searched_only<'a>(reader: &mut Reader, keys: Keys<'a>, key: &str) -> Option<Value<'a>> {
    let value = keys.get(key)?;
    if keys.get("search").is_none() {
        return reader.refuse(
            value,
            format!("`{key}` needs a search; add search = {{ budget = 1000 }}"),
        );
    }
    Some(value)
}

/// A parameter's full name and its value, as results spell them.
fn setting(
    reader: &mut Reader,
    value: Value,
    family: &Spec,
    key: &str,
) -> Option<(String, String)> {
    let set = family.clone().set_and_spell(key, &reader.word(value)?);
    let (name, shown) = reader.accept(value, set)?;
    Some((name.to_owned(), shown))
}
