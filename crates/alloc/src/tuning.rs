//! The settings that a search may try.

use spillway_ir::{Class, Machine};
use spillway_search::{Point, Space};

use crate::{Domain, Parameter, Spec, Value};

/// A spec's search space: every searchable parameter that the spec does not write out.
#[derive(Clone, Debug)]
pub struct Tuning {
    fixed: Spec,
    /// A parameter's index and its candidate values.
    dimensions: Vec<(usize, Vec<Value>)>,
}

impl Tuning {
    pub fn new(spec: &Spec, machine: &Machine) -> Self {
        let parameters = spec.entry().parameters.iter().enumerate();
        let dimensions = parameters
            .filter(|&(index, _)| !spec.written()[index])
            .map(|(index, parameter)| (index, parameter.searched(machine)))
            .filter(|(_, values)| !values.is_empty());
        Self {
            fixed: spec.clone(),
            dimensions: dimensions.collect(),
        }
    }

    pub fn space(&self) -> Space {
        let sizes = self
            .dimensions
            .iter()
            .map(|(_, values)| values.len() as u32);
        let is_open = |each: &Parameter| matches!(each.domain, Domain::Threshold { .. });
        Space::new(sizes.collect()).with_open_ends(self.parameters().map(is_open).collect())
    }

    /// The searched parameters, in the order of the space's dimensions.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        let all = self.fixed.entry().parameters;
        self.dimensions.iter().map(|&(index, _)| &all[index])
    }

    /// A spec's settings of those, as users write them.
    pub fn show(&self, spec: &Spec) -> Vec<String> {
        let searched = self.parameters().zip(&self.dimensions);
        let shown =
            searched.map(|(parameter, (at, _))| parameter.show(spec.settings().values[*at]));
        shown.collect()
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
                changes.push((
                    &entry.parameters[*parameter],
                    value,
                    Spec::with(entry, settings),
                ));
            }
        }
        changes
    }

    /// The allocator at a point of [`Self::space`].
    pub fn spec(&self, point: &Point) -> Spec {
        let mut settings = self.fixed.settings().clone();
        for ((parameter, values), &index) in self.dimensions.iter().zip(point.indices()) {
            // Past an open end, a threshold is its own index.
            let listed = values.get(index as usize).copied();
            settings.values[*parameter] = listed.unwrap_or(Value::Integer(index));
        }
        Spec::with(self.fixed.entry(), settings)
    }
}
