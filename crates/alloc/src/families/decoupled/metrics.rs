//! What a decoupled allocator tells of its spilling, in the terms of the spill-everywhere model.

use spillway_results::{Metric, Metrics};

use super::{CLUSTERING, COLOURING, ITERATED, LINEAR_SCAN, OPTIMAL, Offline, SPLIT};

spillway_results::metrics! {
    /// The estimated cost of the values that it spilled.
    pub SPILL_COST = "spill_cost", Cost, Never, Allocator;
    /// From `optimal-spill`: whether no spiller's cost is less.
    pub PROVEN = "proven", Choice(["false", "true"]), Never, Allocator;
    /// From `optimal-spill`: how much of the cost may be needless. It rounds up, so only a proof gives 0.
    pub GAP = "gap", ThousandthsOfPercent, Never, Allocator;
    /// The values that it chose among.
    pub VALUES = "values", Count, Total, OnRequest;
    /// From `optimal-spill`: a cost that no spiller's is below.
    pub SPILL_BOUND = "spill_bound", Cost, Never, OnRequest;
    /// Whether the inclusion property holds between this k and the next, if that was decided.
    pub NESTS = "nests", Choice(["false", "true"]), Never, OnRequest;
    /// From `split`, if it ran its offline stage: the fields of [`Offline`].
    pub OFFLINE_SPILLED = "offline_spilled", Count, Total, OnRequest;
    pub OFFLINE_COST = "offline_cost", Cost, Never, OnRequest;
    pub OFFLINE_OPTIMAL = "offline_optimal", Choice(["false", "true"]), Never, OnRequest;
    pub ANNOTATED = "annotated", Count, Total, OnRequest;
}

/// The allocators that can give a metric, if it is one of these.
pub fn allocators_with(metric: &Metric) -> Option<Vec<&'static str>> {
    let is_among = |metrics: &[&Metric]| metrics.contains(&metric);
    let entries: &[_] = if is_among(&[&SPILL_COST, &VALUES]) {
        &[LINEAR_SCAN, OPTIMAL, ITERATED, CLUSTERING, COLOURING, SPLIT]
    } else if is_among(&[&PROVEN, &GAP, &SPILL_BOUND, &NESTS]) {
        &[OPTIMAL]
    } else if is_among(&[
        &OFFLINE_SPILLED,
        &OFFLINE_COST,
        &OFFLINE_OPTIMAL,
        &ANNOTATED,
    ]) {
        &[SPLIT]
    } else {
        return None;
    };
    Some(entries.iter().map(|entry| entry.name).collect())
}

/// What a spiller has found in the register classes so far.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) values: u64,
    pub(super) cost: u64,
    pub(super) bound: Option<u64>,
    pub(super) nests: Option<bool>,
    pub(super) offline: Option<Offline>,
}

impl Findings {
    pub(super) fn metrics(&self) -> Metrics {
        let gap = |bound| {
            let share = (self.cost - bound) as f64 / self.cost.max(1) as f64;
            (share * 1e5).ceil() as u64
        };
        let is_proven = self.bound.map(|bound| u64::from(bound == self.cost));
        let offline = |field: fn(Offline) -> u64| self.offline.map(field);
        Metrics::default()
            .with(&SPILL_COST, self.cost)
            .with(&PROVEN, is_proven)
            .with(&GAP, self.bound.map(gap))
            .with(&VALUES, self.values)
            .with(&SPILL_BOUND, self.bound)
            .with(&NESTS, self.nests.map(u64::from))
            .with(&OFFLINE_SPILLED, offline(|it| it.spilled.into()))
            .with(&OFFLINE_COST, offline(|it| it.cost))
            .with(&OFFLINE_OPTIMAL, offline(|it| it.is_optimal.into()))
            .with(&ANNOTATED, offline(|it| it.annotated.into()))
    }
}
