//! The nodes that simplify may remove when it is stuck, least rank first.
//!
//! Degrees only fall. So under a rank that never rises with the degree, as each built-in metric's, a
//! stale rank is too small and is mended when it comes to the top. Under any other, the nodes whose
//! degree has changed are ranked again before each choice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::SparseSet;
use spillway_ir::{PrimaryMap, SecondaryMap, VReg};

use super::degrees::Degrees;
use crate::heuristic::{Feature, Features, Scorer, areas, ordered, range_features};
use crate::shared::colouring::{Cost, Rounds, SpillMetric};

/// Whether spilling is futile, and then the metric.
type Rank = (u8, u64);

/// What ranks are made of, in one round.
pub(super) struct Ranking<'a> {
    rounds: &'a Rounds,
    costs: &'a PrimaryMap<VReg, Cost>,
    areas: SecondaryMap<VReg, f64>,
    scorer: Option<&'a Scorer<'a>>,
    features: SecondaryMap<VReg, Features>,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(
        rounds: &'a Rounds,
        costs: &'a PrimaryMap<VReg, Cost>,
        metrics: &[SpillMetric],
        scorer: Option<&'a Scorer<'a>>,
    ) -> Self {
        let (code, liveness, loops) = (rounds.code(), &rounds.liveness, &rounds.loops);
        let needs_area = metrics.iter().any(|metric| metric.needs_area());
        let features = scorer.map(|scorer| range_features(code, liveness, loops, scorer));
        Self {
            rounds,
            costs,
            areas: match needs_area {
                true => areas(code, liveness, loops),
                false => SecondaryMap::new(),
            },
            scorer,
            features: features.unwrap_or_default(),
        }
    }

    #[inline]
    fn rank(
        &self,
        nodes: impl IntoIterator<Item = VReg>,
        degrees: &Degrees,
        metric: SpillMetric,
        mut ranked: impl FnMut(VReg, Rank),
    ) {
        let by_metric =
            |node| self.costs[node].per(metric.divisor(degrees.of(node), || self.areas[node]));
        let Some(scorer) = self.scorer else {
            return nodes
                .into_iter()
                .for_each(|node| ranked(node, by_metric(node)));
        };
        let described = nodes.into_iter().map(|node| {
            let mut features = self.features[node];
            features[Feature::Cost] = self.costs[node].weight();
            features[Feature::Degree] = degrees.of(node).into();
            features[Feature::Recomputable] = self.rounds.ranges.facts[node].home.is_some().into();
            (node, features)
        });
        scorer.score(described, |node, score| match self.costs[node] {
            // A plug-in is promised that the cost which it sees is real.
            cost if scorer.is_plugged() && !cost.is_finite() => ranked(node, by_metric(node)),
            cost => ranked(node, (cost.futility(), ordered(score).unwrap_or(u64::MAX))),
        });
    }
}

pub(super) struct Candidates<'a> {
    ranking: &'a Ranking<'a>,
    metric: SpillMetric,
    heap: BinaryHeap<Reverse<(Rank, VReg)>>,
    /// Only if ranks may rise with the degree.
    changes: Option<Changes>,
}

struct Changes {
    unranked: SparseSet<VReg>,
    /// Entries of the heap that differ are stale.
    ranks: SecondaryMap<VReg, Rank>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        ranking: &'a Ranking<'a>,
        metric: SpillMetric,
        nodes: Vec<VReg>,
        degrees: &Degrees,
    ) -> Self {
        let (mut entries, mut changes) = (Vec::with_capacity(nodes.len()), None);
        if (ranking.scorer).is_none_or(|scorer| scorer.never_rises_with(Feature::Degree)) {
            ranking.rank(nodes, degrees, metric, |node, rank| {
                entries.push(Reverse((rank, node)))
            });
        } else {
            let (mut unranked, ranks) = (SparseSet::new(ranking.costs.len()), SecondaryMap::new());
            unranked.reset(nodes);
            changes = Some(Changes { unranked, ranks });
        }
        Self {
            ranking,
            metric,
            heap: entries.into(),
            changes,
        }
    }

    /// Hears that these have lost an edge.
    #[inline]
    pub(super) fn degrees_fell(&mut self, nodes: &[VReg]) {
        if let Some(changes) = &mut self.changes {
            nodes
                .iter()
                .for_each(|&node| _ = changes.unranked.insert(node));
        }
    }

    /// Every node that is not `removed` must be one that it began with.
    pub(super) fn pop(
        &mut self,
        degrees: &Degrees,
        removed: &PrimaryMap<VReg, bool>,
    ) -> Option<VReg> {
        let (ranking, metric, heap) = (self.ranking, self.metric, &mut self.heap);
        if let Some(Changes { unranked, ranks }) = &mut self.changes {
            let waiting = unranked
                .members()
                .iter()
                .copied()
                .filter(|&node| !removed[node]);
            ranking.rank(waiting, degrees, metric, |node, rank| {
                ranks[node] = rank;
                heap.push(Reverse((rank, node)));
            });
            unranked.reset([]);
        }
        loop {
            let Reverse((rank, node)) = heap.pop()?;
            let mut current = rank;
            match &self.changes {
                _ if removed[node] => continue,
                Some(changes) if changes.ranks[node] != rank => continue,
                Some(_) => {}
                None => ranking.rank([node], degrees, metric, |_, rank| current = rank),
            }
            if current == rank {
                return Some(node);
            }
            heap.push(Reverse((current, node)));
        }
    }
}
