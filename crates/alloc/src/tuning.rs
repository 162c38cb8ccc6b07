//! The settings that a search may try.

use spillway_ir::{Class, Machine};
use spillway_search::{Point, Space};

use crate::{Domain, FORMULA, Parameter, Settings, Spec, Value};

/// A spec's search space: the ranges of its formula if that has any, and else every searchable
/// parameter that the spec does not write out.
#[derive(Clone, Debug)]
pub struct Tuning {
    fixed: Spec,
    /// A parameter's index and its candidate values.
    dimensions: Vec<(usize, Vec<Value>)>,
    /// The candidate values of each range.
    constants: Vec<Vec<f64>>,
}

impl Tuning {
    pub fn new(spec: &Spec, machine: &Machine) -> Self {
        let parameters = spec.entry().parameters.iter().enumerate();
        let dimensions = parameters
            .filter(|_| !spec.settings().has_ranges())
            .filter(|&(index, parameter)| !spec.written()[index] && !spec.is_replaced(parameter))
            .map(|(index, parameter)| (index, parameter.searched(machine)))
            .filter(|(_, values)| !values.is_empty());
        let ranges = spec
            .settings()
            .formula()
            .into_iter()
            .flat_map(|it| it.ranges());
        Self {
            constants: ranges.map(|range| range.values()).collect(),
            fixed: spec.clone(),
            dimensions: dimensions.collect(),
        }
    }

    pub fn space(&self) -> Space {
        if !self.constants.is_empty() {
            let sizes = self.constants.iter().map(|values| values.len() as u32);
            let middle = Point::new(sizes.clone().map(|size| size / 2).collect());
            return Space::new(sizes.clone().collect())
                .with_scales(sizes.map(|size| vec![size]).collect())
                .with_starts(vec![middle]);
        }
        let sizes = self
            .dimensions
            .iter()
            .map(|(_, values)| values.len() as u32);
        let is_open = |each: &Parameter| matches!(each.domain, Domain::Threshold { .. });
        let scales = self.dimensions.iter().map(|(_, values)| scales(values));
        Space::new(sizes.collect())
            .with_open_ends(self.parameters().map(is_open).collect())
            .with_scales(scales.collect())
            .with_starts(self.starts().map(|start| self.nearest(&start)).collect())
    }

    /// The spec itself, its family's presets, and the family's other starts.
    fn starts(&self) -> impl Iterator<Item = Settings> {
        let entry = self.fixed.entry();
        let presets = entry.presets.iter().map(|preset| &preset.settings);
        let others = presets.chain(entry.starts).map(|list| entry.settings(list));
        std::iter::once(self.fixed.settings().clone()).chain(others)
    }

    fn nearest(&self, settings: &Settings) -> Point {
        let index = |(parameter, values): &(usize, Vec<Value>)| {
            let wanted = settings.values[*parameter];
            let distance = |&at: &usize| match (values[at], wanted) {
                (Value::Integer(a), Value::Integer(b)) => a.abs_diff(b),
                (Value::PerClass(a), Value::PerClass(b)) => Class::ALL
                    .map(|class| a[class].abs_diff(b[class]))
                    .iter()
                    .sum(),
                (a, b) => u32::from(a != b),
            };
            (0..values.len()).min_by_key(distance).unwrap_or(0) as u32
        };
        Point::new(self.dimensions.iter().map(index).collect())
    }

    /// The searched parameters, in the order of the space's dimensions.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let all = self.fixed.entry().parameters;
        self.dimensions.iter().map(|&(index, _)| &all[index])
    }

    /// Their names, or `formula` for its ranges.
    pub fn names(&self) -> Vec<&'static str> {
        let names = self.parameters().map(|parameter| parameter.name);
        names
            .chain(self.constants.first().map(|_| FORMULA))
            .collect()
    }

    /// A spec's settings of those, as users write them.
    pub fn show(&self, spec: &Spec) -> Vec<String> {
        let searched = self.parameters().zip(&self.dimensions);
        let shown =
            searched.map(|(parameter, (at, _))| parameter.show(spec.settings().values[*at]));
        let formula = spec
            .settings()
            .formula()
            .filter(|_| !self.constants.is_empty());
        shown.chain(formula.map(ToString::to_string)).collect()
    }

    /// Every other setting of each searched parameter, with the rest as in `from`. A parameter with
    /// a number for each class changes one number at a time.
    pub fn single_changes(&self, from: &Spec) -> Vec<(&'static Parameter, Value, Spec)> {
        let entry = self.fixed.entry();
        let mut changes = Vec::new();
        for (parameter, values) in &self.dimensions {
            let current = from.settings().values[*parameter];
            let is_one_step = |&&value: &&Value| match (value, current) {
                (Value::PerClass(a), Value::PerClass(b)) => {
                    (a[Class::Int] == b[Class::Int]) != (a[Class::Float] == b[Class::Float])
                }
                _ => value != current,
            };
            for &value in values.iter().filter(is_one_step) {
                let mut settings = from.settings().clone();
                settings.values[*parameter] = value;
                changes.push((&entry.parameters[*parameter], value, from.with(settings)));
            }
        }
        changes
    }

    /// The allocator at a point of [`Self::space`].
    pub fn spec(&self, point: &Point) -> Spec {
        if !self.constants.is_empty() {
            let chosen = self.constants.iter().zip(point.indices());
            return (self.fixed).with_constants(chosen.map(|(values, &at)| values[at as usize]));
        }
        let mut settings = self.fixed.settings().clone();
        for ((parameter, values), &index) in self.dimensions.iter().zip(point.indices()) {
            // Past an open end, a threshold is its own index.
            let listed = values.get(index as usize).copied();
            settings.values[*parameter] = listed.unwrap_or(Value::Integer(index));
        }
        self.fixed.with(settings)
    }
}

/// As [`Space::with_scales`] takes them.
fn scales(values: &[Value]) -> Vec<u32> {
    match values[0] {
        Value::Integer(_) => vec![values.len() as u32],
        Value::PerClass(first) => {
            let shares_int = |value: &&Value| matches!(value, Value::PerClass(each) if each[Class::Int] == first[Class::Int]);
            let floats = values.iter().filter(shares_int).count() as u32;
            vec![floats, values.len() as u32 / floats]
        }
        _ => Vec::new(),
    }
}
