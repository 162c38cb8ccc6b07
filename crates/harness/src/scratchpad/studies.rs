//! What an experiment file's `[scratchpad]` and `[fragmentation]` measure.

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spillway_scratchpad::program::{Latencies, Scheme};
use spillway_scratchpad::{GraphClass, Method, Settings, Work, classify, generate, max_size};

use super::{Traced, place_all_buffers};
use crate::digest::Digest;
use crate::shard::Dealer;
use crate::store::{Context, Kind, Question};
use crate::{Error, Store, Subject};

/// Answers independent cases: from the store if it can, and in a shard only its own.
pub(crate) struct Cases<'a> {
    pub(crate) store: &'a Store,
    pub(crate) dealer: Option<&'a mut Dealer>,
}

impl Cases<'_> {
    /// `conditions` spells all that a case depends on besides the context.
    fn answer<C: Copy + Send, T: Serialize + DeserializeOwned + Send>(
        &mut self,
        (context, work): (Context, u32),
        cases: impl Iterator<Item = C>,
        conditions: impl Fn(C) -> String,
        compute: impl Fn(C) -> Result<T, Error> + Sync,
    ) -> Result<Vec<(C, T)>, Error> {
        let mut asked = Vec::from_iter(cases.map(|case| {
            let conditions = format!("{} work={work}", conditions(case));
            (
                case,
                Question {
                    context: context.clone(),
                    kind: Kind::Placement,
                    settings: String::new(),
                    conditions,
                },
            )
        }));
        if let Some(dealer) = &mut self.dealer {
            // About as long as so many trials of one operation.
            dealer.deal(asked.iter().map(|it| (it.1.key(), u64::from(work) * 1000)));
            asked.retain(|it| dealer.owns(it.1.key()));
        }
        let store = self.store;
        let answer = |(case, question)| Ok((case, store.answer(question, || compute(case))?));
        let answers: Vec<_> = asked.into_par_iter().with_max_len(1).map(answer).collect();
        answers.into_iter().collect()
    }
}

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
    pub plan: Planned,
    pub in_main_memory: u64,
}

/// The figures of a [`spillway_scratchpad::program::Plan`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Planned {
    pub capacity: u64,
    pub latency: u64,
    pub moving: u64,
    pub bound: u64,
}

impl LatencyStudy {
    pub(crate) fn measure(
        &self,
        subject: &Subject,
        cases: &mut Cases,
    ) -> Result<Vec<Timed>, Error> {
        let Self {
            wraps,
            latencies,
            work,
            ..
        } = *self;
        let traced = Traced::new(subject)?;
        let ways = Scheme::ALL
            .into_iter()
            .flat_map(|scheme| Method::ALL.map(|method| (scheme, method)));
        let max_size = traced.flow.max_size();
        let planned = cases.answer(
            (
                Context::without_machine(subject.digest, &subject.name),
                work,
            ),
            ways.flat_map(|way| self.capacities.iter().map(move |&percent| (way, percent))),
            |((scheme, method), percent)| {
                format!(
                    "{} {} {percent}% wraps={wraps} {latencies:?}",
                    scheme.name(),
                    method.name()
                )
            },
            |((scheme, method), percent)| {
                let capacity = max_size * u64::from(percent) / 100;
                let plan = traced.plan(
                    scheme,
                    latencies,
                    Settings {
                        capacity,
                        wraps,
                        method,
                        work: Work::millions(work),
                    },
                )?;
                Ok(Planned {
                    capacity: plan.capacity,
                    latency: plan.latency,
                    moving: plan.moving,
                    bound: plan.bound,
                })
            },
        )?;
        let in_main_memory = traced.flow.in_main_memory(&latencies);
        let timed = |(((scheme, method), percent), plan)| Timed {
            program: subject.name.clone(),
            scheme,
            method,
            percent,
            plan,
            in_main_memory,
        };
        Ok(planned.into_iter().map(timed).collect())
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
    pub(crate) fn measure(&self, cases: &mut Cases) -> Result<Vec<Fragmented>, Error> {
        let sizes = GraphClass::ALL
            .into_iter()
            .flat_map(|class| self.buffers.iter().map(move |&count| (class, count)));
        let instances = sizes.flat_map(|size| (0..self.instances).map(move |nth| (size, nth)));
        let assigners = [Assigner::ShipHeuristic, Assigner::Ship, Assigner::Submarine];
        let instance = |((class, count), nth): ((GraphClass, u32), u32)| {
            generate::instance(
                class,
                count as usize,
                self.seed.rotate_left(32) ^ u64::from(nth),
            )
        };
        let found = cases.answer(
            (
                Context::without_machine(Digest::of(self.seed), "random buffers"),
                self.work,
            ),
            instances.flat_map(|which| assigners.map(|assigner| (which, assigner))),
            |(((class, count), nth), assigner)| {
                format!(
                    "{} buffers={count} instance={nth} {}",
                    class.name(),
                    assigner.name()
                )
            },
            |(which @ ((class, _), _), assigner)| {
                let work = Work::millions(if assigner == Assigner::ShipHeuristic {
                    0
                } else {
                    self.work
                });
                Ok(place_all_buffers(
                    class.name(),
                    &instance(which),
                    assigner == Assigner::Submarine,
                    work,
                )?
                .1)
            },
        )?;
        let fragmented = found
            .into_iter()
            .map(|((which, assigner), [needed, bound])| {
                let buffers = instance(which);
                Fragmented {
                    class: classify(&buffers),
                    buffers: which.0.1,
                    max_size: max_size(&buffers),
                    assigner,
                    needed,
                    bound,
                }
            });
        Ok(fragmented.collect())
    }
}
