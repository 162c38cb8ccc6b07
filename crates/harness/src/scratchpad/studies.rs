//! What an experiment file's `[scratchpad]` and `[fragmentation]` measure.

use rayon::prelude::*;
use spillway_scratchpad::program::{Latencies, Plan, Scheme};
use spillway_scratchpad::{GraphClass, Method, Settings, Work, classify, generate, max_size};

use super::{Traced, place_all_buffers};
use crate::{Error, Subject};

/// Each program at each capacity, under each scheme and method.
#[derive(Clone, Debug)]
pub struct LatencyStudy {
    /// Percentages of a program's MaxSize.
    pub capacities: Vec<u32>,
    pub wraps: bool,
    pub latencies: Latencies,
    /// In millions of steps.
    pub work: u32,
}

#[derive(Clone, Debug)]
pub struct Timed {
    pub program: String,
    pub scheme: Scheme,
    pub method: Method,
    pub percent: u32,
    pub plan: Plan,
    pub in_main_memory: u64,
}

impl LatencyStudy {
    pub fn measure(&self, subject: &Subject) -> Result<Vec<Timed>, Error> {
        let traced = Traced::new(subject)?;
        let ways = Scheme::ALL
            .into_iter()
            .flat_map(|scheme| Method::ALL.map(|method| (scheme, method)));
        let cases = Vec::from_iter(
            ways.flat_map(|way| self.capacities.iter().map(move |&percent| (way, percent))),
        );
        let max_size = traced.flow.max_size();
        let measure = |((scheme, method), percent): ((Scheme, Method), u32)| {
            let capacity = max_size * u64::from(percent) / 100;
            let settings = Settings {
                capacity,
                wraps: self.wraps,
                method,
                work: Work::millions(self.work),
            };
            Ok(Timed {
                program: subject.name.clone(),
                plan: traced.plan(scheme, self.latencies, settings)?,
                in_main_memory: traced.flow.in_main_memory(&self.latencies),
                scheme,
                method,
                percent,
            })
        };
        cases
            .into_par_iter()
            .with_max_len(1)
            .map(measure)
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    }
}

/// The memory that random instances of each class need.
#[derive(Clone, Debug)]
pub struct FragmentationStudy {
    /// The sizes of instance.
    pub buffers: Vec<u32>,
    /// Of each class and size.
    pub instances: u32,
    pub seed: u64,
    /// In millions of steps, for each instance and assigner.
    pub work: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assigner {
    ShipHeuristic,
    Ship,
    Submarine,
}

impl Assigner {
    pub fn name(self) -> &'static str {
        ["ship, heuristic", "ship", "submarine"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fragmented {
    pub class: GraphClass,
    pub buffers: u32,
    pub assigner: Assigner,
    pub max_size: u64,
    pub needed: u64,
    /// No less memory would do.
    pub bound: u64,
}

impl FragmentationStudy {
    /// An instance counts under the narrowest class that it is of.
    pub fn measure(&self) -> Result<Vec<Fragmented>, Error> {
        let sizes = GraphClass::ALL
            .into_iter()
            .flat_map(|class| self.buffers.iter().map(move |&count| (class, count)));
        let cases =
            Vec::from_iter(sizes.flat_map(|size| (0..self.instances).map(move |nth| (size, nth))));
        let measure = |((class, count), nth): ((GraphClass, u32), u32)| {
            let buffers = generate::instance(
                class,
                count as usize,
                self.seed.rotate_left(32) ^ u64::from(nth),
            );
            [Assigner::ShipHeuristic, Assigner::Ship, Assigner::Submarine].map(|assigner| {
                let work = Work::millions(if assigner == Assigner::ShipHeuristic {
                    0
                } else {
                    self.work
                });
                let (_, [needed, bound]) = place_all_buffers(
                    class.name(),
                    &buffers,
                    assigner == Assigner::Submarine,
                    work,
                )?;
                Ok(Fragmented {
                    class: classify(&buffers),
                    buffers: count,
                    assigner,
                    max_size: max_size(&buffers),
                    needed,
                    bound,
                })
            })
        };
        cases
            .into_par_iter()
            .with_max_len(1)
            .map(measure)
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
            .collect()
    }
}
