//! Programs that are loaded once, and then counted under one allocator after another.
//!
//! Each allocation is built in full and checked, and counted from the profile. None is executed or
//! stored, and routines that never ran are left out, since they add nothing to a total.

use spillway_alloc::Spec;
use spillway_ir::{Machine, Weights};
use spillway_results::Metrics;
use spillway_results::standard::*;

use super::allocation::require_registers;
use super::bounds::Bounding;
use super::jobs::Jobs;
use super::measure::of_counts;
use super::site::Site;
use crate::digest::Digest;
use crate::{Error, Plan, Store};

/// What one program executes on one machine.
#[derive(Debug)]
pub struct ProgramTotals<'a> {
    pub program: &'a str,
    pub machine: Machine,
    pub metrics: Metrics,
}

struct Case {
    program: String,
    machine: Machine,
    weights: Weights,
    sites: Vec<Site>,
}

pub struct Workload {
    cases: Vec<Case>,
    /// Each routine, with the place of its case.
    jobs: Jobs<(usize, Site)>,
    /// Only if bounds are wanted.
    bounds: Option<Store>,
}

impl Workload {
    /// The programs, machines and weights of a plan with one series.
    pub fn new(plan: &Plan) -> Self {
        let cases = Vec::from_iter(plan.combinations.iter().map(|combination| {
            let reached = combination.sites.iter().filter(|site| site.is_reached());
            Case {
                program: combination.key.program.clone(),
                machine: combination.key.machine,
                weights: combination.key.weights,
                sites: reached.cloned().collect(),
            }
        }));
        let mut jobs = Jobs::new();
        for (nth, case) in cases.iter().enumerate() {
            for site in &case.sites {
                jobs.add(Digest::of((nth, site.id)), (nth, site.clone()), site.size());
            }
        }
        Self {
            cases,
            jobs,
            bounds: plan.bound.then(Store::in_memory),
        }
    }

    pub fn measure(&self, spec: &Spec) -> Result<Vec<ProgramTotals<'_>>, Error> {
        for case in &self.cases {
            require_registers(case.sites.iter().map(Site::input), spec, case.machine)?;
        }
        let measured = self.jobs.run(&(), |(nth, site), _| {
            self.measure_routine(site, spec, self.cases[*nth].weights)
        })?;
        let mut totals = Vec::from_iter(self.cases.iter().map(|case| ProgramTotals {
            program: &case.program,
            machine: case.machine,
            metrics: Metrics::default(),
        }));
        for ((nth, _), metrics) in self.jobs.iter().zip(measured.values()) {
            totals[*nth].add(metrics);
        }
        Ok(totals)
    }

    fn measure_routine(
        &self,
        site: &Site,
        spec: &Spec,
        weights: Weights,
    ) -> Result<Metrics, Error> {
        let site = &site.clone().weighted_for(spec, weights);
        let allocated = site.allocate(spec)?.allocation.routine;
        let counts = site.frequencies().count(&allocated);
        let mut metrics =
            of_counts(site, counts, Metrics::default()).with(&COST, counts.cost(weights));
        // A bound holds for one order of the operations.
        if let Some(store) = self.bounds.as_ref().filter(|_| !spec.entry().reorders()) {
            let bounding = Bounding { site, spec };
            bounding.add(bounding.find(store)?, &mut metrics)?;
        }
        Ok(metrics)
    }
}

impl ProgramTotals<'_> {
    pub const METRICS: [&'static spillway_results::Metric; 10] = [
        &BASE, &OPS, &COST, &LOADS, &STORES, &COPIES, &REMATS, &JUMPS, &SAVES, &BOUND,
    ];

    fn add(&mut self, more: &Metrics) {
        for metric in Self::METRICS {
            let so_far = self.metrics.get(metric).unwrap_or(0);
            let sum = more.get(metric).map(|it| it.saturating_add(so_far));
            self.metrics.set(metric, sum);
        }
    }
}
