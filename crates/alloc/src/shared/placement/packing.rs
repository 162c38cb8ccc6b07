//! Locations that fit, and the move that improves them: take one family out, and put it back by
//! minimum cut into the room that the others leave.

use fixedbitset::FixedBitSet;

use super::cut::{Cuts, PRICELESS};
use super::model::{Family, Location, Locations, Model, Node, NodeId};
use crate::shared::flow::Weight;

pub(crate) struct Packing<'a> {
    model: &'a Model,
    pub(crate) locations: Locations,
    spare: Vec<i32>,
    full: FixedBitSet,
    cuts: Cuts,
}

impl<'a> Packing<'a> {
    /// `locations` must fit.
    pub(crate) fn new(model: &'a Model, locations: Locations) -> Self {
        let spare = model.spare(|node| locations[node].is_held());
        debug_assert!(spare.iter().all(|&spare| spare >= 0));
        let mut full = FixedBitSet::with_capacity(spare.len());
        full.extend((0..spare.len()).filter(|&point| spare[point] == 0));
        Self {
            model,
            locations,
            spare,
            full,
            cuts: Cuts::default(),
        }
    }

    #[inline]
    fn fits(&self, node: &Node) -> bool {
        match node.width {
            _ if node.points.is_empty() => true,
            1 => !self.full.contains_any_in_range(node.points()),
            width => self.spare[node.points()]
                .iter()
                .all(|&spare| spare >= width.into()),
        }
    }

    #[inline]
    fn change(&mut self, node: &Node, sign: i32) {
        for point in node.points() {
            self.spare[point] += sign * i32::from(node.width);
            self.full.set(point, self.spare[point] == 0);
        }
    }

    /// Moves the family to memory.
    fn remove(&mut self, family: &Family) {
        for id in family.nodes() {
            if std::mem::replace(&mut self.locations[id], Location::Memory).is_held() {
                self.change(&self.model.nodes[id], 1);
            }
        }
    }

    /// Gives the family its cheapest locations that fit, at these prices.
    pub(super) fn place(&mut self, family: &Family, price: impl Fn(NodeId) -> Weight) {
        self.remove(family);
        let (model, mut barred) = (self.model, Vec::new());
        // Two nodes of one family may each fit where both do not, if copies are free.
        loop {
            let (mut cuts, mut locations) = (
                std::mem::take(&mut self.cuts),
                std::mem::take(&mut self.locations),
            );
            let is_allowed = |id| self.fits(&model.nodes[id]) && !barred.contains(&id);
            cuts.cut(
                (model, family),
                |id| is_allowed(id).then(|| price(id)),
                &mut locations,
            );
            (self.cuts, self.locations) = (cuts, locations);
            let before = barred.len();
            for id in family.nodes() {
                if !self.locations[id].is_held() {
                } else if self.fits(&model.nodes[id]) {
                    self.change(&model.nodes[id], -1);
                } else {
                    self.locations[id] = Location::Memory;
                    barred.push(id);
                }
            }
            if barred.len() == before {
                return;
            }
            self.remove(family);
        }
    }

    /// Moves only the stores, to where they run least.
    pub(crate) fn place_stores(&mut self) {
        let (model, before) = (self.model, self.locations.clone());
        let price = |node: NodeId| before[node].is_held().then_some(-PRICELESS);
        for family in model
            .families
            .iter()
            .filter(|family| model.family_cost(family, &before) > 0)
        {
            self.cuts.cut((model, family), price, &mut self.locations);
        }
    }

    /// Places each family again that costs anything, the dearest first. Returns the gain.
    pub(crate) fn polish(&mut self) -> Weight {
        let model = self.model;
        let costs = model
            .families
            .iter()
            .map(|family| (model.family_cost(family, &self.locations), family));
        let mut costly = Vec::from_iter(costs.filter(|&(cost, _)| cost > 0));
        costly.sort_by_key(|&(cost, _)| -cost);
        let gains = costly.into_iter().map(|(cost, family)| {
            self.place(family, |_| 0);
            cost - model.family_cost(family, &self.locations)
        });
        gains.sum()
    }
}
