//! The settings that a search may try.

use spillway_ir::{Class, Machine};
use spillway_search::{Point, Space};

use crate::{Parameter, Spec, Value};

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
        Space::new(sizes.collect())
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
            settings.values[*parameter] = values[index as usize];
        }
        Spec::with(self.fixed.entry(), settings)
    }
}
