//! A smaller model with the same optimum.
//!
//! Costs are submodular, so a node that its component leaves in memory when registers are free can
//! stay there at any penalty. A point goes if what is left fits, or if its neighbour is the
//! tighter.

use spillway_ir::EntityRef;

use super::min_cut::MinCut;
use super::model::{Link, Model, NodeId};
use crate::shared::sums::counts_before;

impl Model {
    /// Also gives what each node has become.
    pub(crate) fn reduced(&self) -> (Model, Vec<NodeId>) {
        let (mut min_cut, mut wanted) = (MinCut::default(), self.in_memory());
        for component in &self.components {
            min_cut.cut(self, component, |_| Some(0), &mut wanted);
        }
        let mut smaller = Model::new(self.capacity.clone());
        let mut renamed = vec![NodeId::OUT; self.nodes.len()];
        renamed[NodeId::IN.index()] = NodeId::IN;
        for component in &self.components {
            for node in component.nodes().filter(|&node| wanted[node].is_held()) {
                renamed[node.index()] = smaller.nodes.push(self.nodes[node].clone());
            }
            let rename = |link: &Link| link.renamed(|id| renamed[id.index()]);
            let kept = self.links(component).iter().map(rename);
            smaller.links.extend(kept.filter(Link::can_cost));
            smaller.close_component();
        }
        smaller.drop_slack_points();
        (smaller, renamed)
    }

    fn drop_slack_points(&mut self) {
        let count = self.capacity.len();
        let (mut starts, mut ends) = (vec![false; count + 1], vec![false; count + 1]);
        for node in self.nodes.values().filter(|node| !node.points.is_empty()) {
            starts[node.points.start as usize] = true;
            ends[node.points.end as usize] = true;
        }
        let mut kept = Vec::from_iter(self.slack(|_| true).iter().map(|&slack| slack < 0));
        // The last point that is kept, and whether any node has started or ended since.
        let (mut last, mut has_started, mut has_ended) = (None::<usize>, false, false);
        for point in 0..count {
            (has_started, has_ended) = (has_started | starts[point], has_ended | ends[point]);
            match last {
                _ if !kept[point] => {}
                Some(last) if !has_started && self.capacity[last] <= self.capacity[point] => {
                    kept[point] = false
                }
                _ => {
                    if let Some(last) = last
                        .filter(|&last| !has_ended && self.capacity[point] <= self.capacity[last])
                    {
                        kept[last] = false;
                    }
                    (last, has_started, has_ended) = (Some(point), false, false);
                }
            }
        }
        let before = counts_before(kept.iter().copied());
        for node in self.nodes.values_mut() {
            node.points = before[node.points.start as usize]..before[node.points.end as usize];
        }
        let mut kept = kept.into_iter();
        self.capacity.retain(|_| kept.next() == Some(true));
    }
}
