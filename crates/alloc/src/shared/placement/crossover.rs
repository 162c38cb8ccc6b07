//! The best of two solutions, region by region (partition crossover).
//!
//! The nodes where the two differ fall into groups that share no link and no point. Each group can
//! come from either solution, whatever the others do.

use spillway_ir::SecondaryMap;
use spillway_ir::analysis::UnionFind;

use super::model::{Locations, Model, NodeId};
use crate::shared::flow::Weight;
use crate::shared::sort::sort_by_rank;

impl Model {
    /// Both must fit. `best` still does afterwards, and costs no more than either did.
    pub(super) fn crossover(&self, best: &mut Locations, other: &Locations) {
        let differing = Vec::from_iter(self.nodes.keys().filter(|&node| best[node] != other[node]));
        let mut groups = UnionFind::<NodeId>::new(self.nodes.len());
        let moves = |&node: &NodeId| {
            best[node].is_held() != other[node].is_held() && !self.nodes[node].points.is_empty()
        };
        let mut moving = Vec::from_iter(differing.iter().copied().filter(moves));
        sort_by_rank(&mut moving, |&node| self.nodes[node].points.start.into());
        let (mut last, mut reach) = (NodeId::OUT, 0);
        for node in moving {
            let points = &self.nodes[node].points;
            if points.start < reach {
                groups.union(last, node);
            }
            (last, reach) = (node, reach.max(points.end));
        }
        let mut changes = Vec::new();
        for link in &self.links {
            let ends = [link.held, link.dirty, link.to].into_iter();
            let group = ends
                .filter(|&node| best[node] != other[node])
                .reduce(|a, b| groups.union(a, b));
            changes.extend(group.map(|group| (group, link.cost(other) - link.cost(best))));
        }
        for &node in &differing {
            let hold_cost =
                |at: &Locations| Weight::from(at[node].is_held()) * self.nodes[node].hold_cost;
            changes.push((node, hold_cost(other) - hold_cost(best)));
        }
        let mut losses = SecondaryMap::<NodeId, Weight>::new();
        for (node, change) in changes {
            losses[groups.find(node)] += change;
        }
        // Taking ties too lets a later round find other groups.
        for node in differing {
            if losses[groups.find(node)] <= 0 {
                best[node] = other[node];
            }
        }
    }
}
