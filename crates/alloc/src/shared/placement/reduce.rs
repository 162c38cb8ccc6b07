//! A smaller model with the same optimum.
//!
//! Costs are submodular, so a node that its family leaves in memory when registers are free can stay
//! there at any price. A point goes if what is left fits, or if its neighbour is the tighter.

use spillway_ir::{EntityRef, PrimaryMap};

use super::cut::Cuts;
use super::model::{Family, Link, Model, NodeId};

impl Model {
    pub(crate) fn reduced(&self) -> Model {
        let (mut cuts, mut wanted) = (Cuts::default(), self.in_memory());
        for family in &self.families {
            cuts.cut((self, family), |_| Some(0), &mut wanted);
        }
        let mut smaller = Model {
            room: self.room.clone(),
            nodes: PrimaryMap::from_iter(self.nodes.values().take(2).cloned()),
            links: Vec::new(),
            is_tracked: self.is_tracked.clone(),
            families: Vec::new(),
        };
        let mut renamed = vec![NodeId::OUT; self.nodes.len()];
        renamed[NodeId::IN.index()] = NodeId::IN;
        for family in &self.families {
            let (nodes, links) = (smaller.nodes.len(), smaller.links.len());
            for node in family.nodes().filter(|&node| wanted[node].is_held()) {
                renamed[node.index()] = smaller.nodes.push(self.nodes[node].clone());
            }
            let kept = self
                .links(family)
                .iter()
                .map(|link| link.renamed(|id| renamed[id.index()]));
            smaller.links.extend(kept.filter(Link::can_cost));
            smaller.families.push(Family {
                nodes: nodes..smaller.nodes.len(),
                links: links..smaller.links.len(),
            });
        }
        smaller.drop_slack_points();
        smaller
    }

    fn drop_slack_points(&mut self) {
        let count = self.room.len();
        let (mut starts, mut ends) = (vec![false; count + 1], vec![false; count + 1]);
        for node in self.nodes.values().filter(|node| !node.points.is_empty()) {
            (
                starts[node.points.start as usize],
                ends[node.points.end as usize],
            ) = (true, true);
        }
        let mut kept = Vec::from_iter(self.spare(|_| true).iter().map(|&spare| spare < 0));
        // The last point that is kept, and whether any node has started or ended since.
        let (mut last, mut has_started, mut has_ended) = (None::<usize>, false, false);
        for point in 0..count {
            (has_started, has_ended) = (has_started | starts[point], has_ended | ends[point]);
            match last {
                _ if !kept[point] => {}
                Some(last) if !has_started && self.room[last] <= self.room[point] => {
                    kept[point] = false
                }
                _ => {
                    if let Some(last) =
                        last.filter(|&last| !has_ended && self.room[point] <= self.room[last])
                    {
                        kept[last] = false;
                    }
                    (last, has_started, has_ended) = (Some(point), false, false);
                }
            }
        }
        let mut before = vec![0; count + 1];
        (0..count).for_each(|point| before[point + 1] = before[point] + u32::from(kept[point]));
        for node in self.nodes.values_mut() {
            node.points = before[node.points.start as usize]..before[node.points.end as usize];
        }
        let mut kept = kept.into_iter();
        self.room.retain(|_| kept.next() == Some(true));
    }
}
