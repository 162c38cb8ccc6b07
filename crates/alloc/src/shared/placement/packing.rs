//! Locations that fit, and the move that improves them: take one component out, and put it back by
//! minimum cut into the capacity that the others leave.

use fixedbitset::FixedBitSet;

use super::min_cut::MinCut;
use super::model::{Component, Location, Locations, Model, Node, NodeId};
use crate::shared::flow::Weight;
use crate::shared::sort::sort_by_rank;

pub(crate) struct Packing<'a> {
    model: &'a Model,
    pub(crate) locations: Locations,
    slack: Vec<i32>,
    full: FixedBitSet,
    min_cut: MinCut,
}

impl<'a> Packing<'a> {
    /// `locations` must fit.
    pub(crate) fn new(model: &'a Model, locations: Locations) -> Self {
        let slack = model.slack(|node| locations[node].is_held());
        debug_assert!(slack.iter().all(|&slack| slack >= 0));
        let mut full = FixedBitSet::with_capacity(slack.len());
        full.extend((0..slack.len()).filter(|&point| slack[point] == 0));
        Self {
            model,
            locations,
            slack,
            full,
            min_cut: MinCut::default(),
        }
    }

    #[inline]
    fn fits(&self, node: &Node) -> bool {
        match node.width {
            _ if node.points.is_empty() => true,
            1 => !self.full.contains_any_in_range(node.points()),
            width => self.slack[node.points()]
                .iter()
                .all(|&slack| slack >= width.into()),
        }
    }

    #[inline]
    fn change(&mut self, node: &Node, sign: i32) {
        for point in node.points() {
            self.slack[point] += sign * i32::from(node.width);
            self.full.set(point, self.slack[point] == 0);
        }
    }

    /// Moves the component to memory.
    fn remove(&mut self, component: &Component) {
        for id in component.nodes() {
            if std::mem::replace(&mut self.locations[id], Location::Memory).is_held() {
                self.change(&self.model.nodes[id], 1);
            }
        }
    }

    /// Gives the component its cheapest locations that fit, at these penalties.
    pub(super) fn place(&mut self, component: &Component, penalty: impl Fn(NodeId) -> Weight) {
        self.remove(component);
        let (model, mut excluded) = (self.model, Vec::new());
        // Two nodes of one component may each fit where both do not, if copies are free.
        loop {
            let mut min_cut = std::mem::take(&mut self.min_cut);
            let mut locations = std::mem::take(&mut self.locations);
            let is_allowed = |id| self.fits(&model.nodes[id]) && !excluded.contains(&id);
            min_cut.cut(
                model,
                component,
                |id| is_allowed(id).then(|| penalty(id)),
                &mut locations,
            );
            (self.min_cut, self.locations) = (min_cut, locations);
            let before = excluded.len();
            for id in component.nodes() {
                if !self.locations[id].is_held() {
                } else if self.fits(&model.nodes[id]) {
                    self.change(&model.nodes[id], -1);
                } else {
                    self.locations[id] = Location::Memory;
                    excluded.push(id);
                }
            }
            if excluded.len() == before {
                return;
            }
            self.remove(component);
        }
    }

    /// Places each component again that costs anything, the costliest first. Returns the gain.
    pub(crate) fn improve(&mut self) -> Weight {
        let model = self.model;
        let with_cost = |component| (model.component_cost(component, &self.locations), component);
        let costs = model.components.iter().map(with_cost);
        let mut costly = Vec::from_iter(costs.filter(|&(cost, _)| cost > 0));
        sort_by_rank(&mut costly, |&(cost, _)| -i128::from(cost));
        let gains = costly.into_iter().map(|(cost, component)| {
            self.place(component, |_| 0);
            cost - model.component_cost(component, &self.locations)
        });
        gains.sum()
    }
}
