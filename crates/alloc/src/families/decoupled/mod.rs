//! Decoupled allocation (Diouf 2011): a spiller decides which SSA values stay in registers, and the
//! shared assignment then finds them one.
//!
//! [`form`] turns a routine into a spill-everywhere [`problem`] for each class. Every spiller here
//! solves that same problem, so their costs can be compared with its optimum.

mod clustering;
mod colouring;
mod entries;
mod everywhere;
mod form;
mod iterated;
pub mod metrics;
mod offline;
mod optimal;
mod problem;
mod rescheduling;
mod scan;
mod split;
#[cfg(test)]
mod tests;
mod tight;

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use spillway_ilp::Limits;
use spillway_ir::{Class, Machine, PerClass, Routine, ValueName};

use crate::{AllocError, Allocation, Allocator, Settings};
pub(crate) use entries::{CLUSTERING, COLOURING, ITERATED, LINEAR_SCAN, OPTIMAL, SPLIT};
use form::Form;
use metrics::Findings;
pub use offline::{Annotated, SpillModel, annotate};
use problem::{SpillProblem, Spills};
pub(crate) use rescheduling::RESCHEDULING;
use scan::{Scan, Victim};
use tight::Tight;

/// What the offline stage of `split` found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offline {
    pub spilled: u32,
    pub cost: u64,
    pub is_optimal: bool,
    pub annotated: u32,
}

impl Offline {
    const NOTHING: Self = Self {
        spilled: 0,
        cost: 0,
        is_optimal: true,
        annotated: 0,
    };

    fn add(&mut self, problem: &SpillProblem, stage: &split::OfflineStage) {
        let count = |set: &Spills| set.values().filter(|&&is_member| is_member).count() as u32;
        self.spilled += count(&stage.spills);
        self.cost = self.cost.saturating_add(problem.cost(&stage.spills));
        self.is_optimal &= stage.is_optimal;
        self.annotated += count(&stage.annotated);
    }
}

#[derive(Clone, Copy)]
enum Spiller {
    Scan {
        victim: Victim,
        has_holes: bool,
    },
    Optimal {
        limits: Limits,
        tests_inclusion: bool,
    },
    Iterated {
        step: u32,
        limits: Limits,
    },
    Clustering,
    Colouring,
    Split {
        offline_k: u32,
        limits: Limits,
    },
}

fn registers(machine: &Machine, class: Class) -> u32 {
    crate::shared::assignment::registers(machine, class).len()
}

struct Decoupled<'a> {
    routine: &'a Routine,
    machine: Machine,
    spiller: fn(&Settings) -> Spiller,
    /// The values that an earlier offline stage has advised spilling.
    annotation: Option<Vec<ValueName>>,
    /// Of the allocation in hand.
    findings: Findings,
    offline_time: Duration,
}

impl<'a> Decoupled<'a> {
    fn new(routine: &'a Routine, machine: Machine, spiller: fn(&Settings) -> Spiller) -> Self {
        Self {
            routine,
            machine,
            spiller,
            annotation: None,
            findings: Findings::default(),
            offline_time: Duration::ZERO,
        }
    }

    fn spill(&mut self, spiller: Spiller, form: &Form, class: Class) -> Result<Spills, AllocError> {
        let (problem, registers) = (&form.problems[class], registers(&self.machine, class));
        Ok(match spiller {
            Spiller::Scan { victim, has_holes } => {
                let scan = Scan::new(problem, has_holes);
                scan.run(problem.no_spills(), registers, |var| scan.rank(victim, var))
            }
            Spiller::Optimal {
                limits,
                tests_inclusion,
            } => {
                let (spills, bound) = optimal::optimal(problem, registers, limits)?;
                let is_decidable = tests_inclusion && bound == problem.cost(&spills);
                let nests = is_decidable
                    .then(|| optimal::nests(problem, registers, &spills, limits))
                    .flatten();
                let found = &mut self.findings;
                found.nests = match (found.bound.map_or(Some(true), |_| found.nests), nests) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (before, own) => before.and(own),
                };
                found.bound = Some(found.bound.unwrap_or(0).saturating_add(bound));
                spills
            }
            Spiller::Iterated { step, limits } => match Tight::new(problem, registers) {
                Some(tight) => iterated::iterated_optimal(problem, tight, step, limits)?,
                None => problem.no_spills(),
            },
            Spiller::Clustering => match Tight::new(problem, registers) {
                Some(tight) => clustering::clustering(problem, tight, registers),
                None => problem.no_spills(),
            },
            Spiller::Colouring => colouring::colouring(problem, registers)?,
            Spiller::Split { offline_k, limits } => {
                let annotated = match &self.annotation {
                    Some(names) => {
                        let names = FxHashSet::from_iter(names);
                        form.values[class]
                            .values()
                            .map(|value| names.contains(&value.name))
                            .collect()
                    }
                    None => self.offline(problem, class, offline_k, limits)?,
                };
                split::online(problem, registers, &annotated)
            }
        })
    }

    /// The annotation for `k` registers, or for the machine's own if that is 0.
    fn offline(
        &mut self,
        problem: &SpillProblem,
        class: Class,
        k: u32,
        limits: Limits,
    ) -> Result<Spills, AllocError> {
        let (started, machine) = (Instant::now(), &self.machine);
        let count = if k == 0 {
            registers(machine, class)
        } else {
            k.saturating_sub(machine.reserved(class))
        };
        let stage = split::offline(problem, count.max((SPLIT.needs)(machine, class)), limits)?;
        self.findings
            .offline
            .get_or_insert(Offline::NOTHING)
            .add(problem, &stage);
        self.offline_time += started.elapsed();
        Ok(stage.annotated)
    }

    fn unknown_value(&self, form: &Form) -> Option<ValueName> {
        let (annotation, classes) = (self.annotation.as_ref()?, Class::ALL.into_iter());
        let known = FxHashSet::from_iter(
            classes
                .flat_map(|class| form.values[class].values())
                .map(|value| value.name),
        );
        annotation
            .iter()
            .copied()
            .find(|name| !known.contains(name))
    }
}

impl Allocator for Decoupled<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let (started, spiller) = (Instant::now(), (self.spiller)(settings));
        (self.findings, self.offline_time) = (Findings::default(), Duration::ZERO);
        let form = Form::new(self.routine, &self.machine);
        if let (Spiller::Split { .. }, Some(name)) = (spiller, self.unknown_value(&form)) {
            return Err(AllocError::UnknownValue(name));
        }
        let mut spills = PerClass::<Spills>::default();
        for class in Class::ALL {
            spills[class] = self.spill(spiller, &form, class)?;
            let cost = form.problems[class].cost(&spills[class]);
            self.findings.values += spills[class].len() as u64;
            self.findings.cost = self.findings.cost.saturating_add(cost);
        }
        let routine = everywhere::assign(self.routine, self.machine, &form, &spills);
        drop(form);
        Ok(Allocation {
            metrics: self.findings.metrics(),
            time: self
                .findings
                .offline
                .map(|_| started.elapsed() - self.offline_time),
            ..routine.into()
        })
    }
}
