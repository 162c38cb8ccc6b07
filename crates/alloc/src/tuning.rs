//! The settings that a search may try.

use spillway_ir::Machine;
use spillway_search::{Point, Space};

use crate::{Spec, Value};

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

    /// The allocator at a point of [`Self::space`].
    pub fn spec(&self, point: &Point) -> Spec {
        let mut settings = self.fixed.settings().clone();
        for ((parameter, values), &index) in self.dimensions.iter().zip(point.indices()) {
            settings.values[*parameter] = values[index as usize];
        }
        Spec::with(self.fixed.entry(), settings)
    }
}
