//! A program's reported allocations: built, checked, counted from the profile, and then executed
//! to confirm the output and the counts. Only what has passed all of that is stored.

use std::time::Duration;

use spillway_alloc::Spec;
use spillway_interp::{End, Execution};
use spillway_ir::{Counts, Program, Routine, RoutineId, SecondaryMap};
use spillway_results::Metrics;
use spillway_results::standard::*;

use super::jobs::TRIALS_PER_ALLOCATION;
use super::site::Site;
use crate::digest::Digest;
use crate::native::{Code, Layout};
use crate::store::{Kind, Question, Score};
use crate::{Error, Store};

/// Routines of one program, each with its settings.
pub(crate) struct Build<'a> {
    pub(crate) parts: Vec<(Site, &'a Spec)>,
    /// Names it in an error.
    pub(crate) series: &'a str,
    pub(crate) counts_cycles: bool,
}

/// What is stored of one routine's allocation. It serves under any weights.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Measured {
    pub(crate) metrics: Metrics,
    pub(crate) score: Score,
}

/// One that is not in the store.
struct Fresh<'a> {
    site: &'a Site,
    /// Its place among the parts.
    nth: usize,
    counts: Counts,
    metrics: Metrics,
}

impl Build<'_> {
    fn question(&self, (site, spec): &(Site, &Spec)) -> Question {
        // An execution vouches only for this routine of this program, on this input.
        let mut conditions = format!("run={}/{}", site.subject.digest, site.id.as_u32());
        conditions.extend(site.guidance(spec).map(|guide| format!(" guide={guide}")));
        conditions.extend(self.counts_cycles.then_some(" cycles"));
        site.question(Kind::Measurement, spec.compact(), conditions)
    }

    pub(crate) fn key(&self) -> Digest {
        Digest::of(Vec::from_iter(
            self.parts.iter().map(|part| self.question(part)),
        ))
    }

    /// One for each part. Routines that the store knows stay unallocated, since the two kinds can
    /// call each other. Half of the work is reported routine by routine, and the rest is the execution.
    pub(crate) fn measure(
        &self,
        store: &Store,
        advance: &mut dyn FnMut(u64),
    ) -> Result<Vec<Measured>, Error> {
        let known = self
            .parts
            .iter()
            .map(|part| store.serving(part.1).recall(&self.question(part)));
        let mut all: Vec<Option<Measured>> = known.collect::<Result<_, _>>()?;
        let (mut program, mut fresh) = (None::<Program>, Vec::new());
        for (nth, (site, spec)) in self
            .parts
            .iter()
            .enumerate()
            .filter(|it| all[it.0].is_none())
        {
            let timed = site.allocate(spec)?;
            advance(site.size() * TRIALS_PER_ALLOCATION / 2);
            let (routine, metrics) = (timed.allocation.routine, timed.allocation.metrics);
            fresh.push(Fresh {
                site,
                nth,
                counts: site.frequencies().count(&routine),
                metrics: of_code(site, &routine, metrics).with(&MICROS, micros(timed.time)),
            });
            let program = program.get_or_insert_with(|| Program::clone(&site.subject.program));
            program.routines[site.id] = routine;
        }
        program.map_or(Ok(()), |program| self.execute(program, &mut fresh))?;
        for Fresh {
            site,
            nth,
            counts,
            metrics,
        } in fresh
        {
            let measured = Measured {
                metrics: of_counts(site, counts, metrics),
                score: counts.into(),
            };
            let part = &self.parts[nth];
            store.serving(part.1).record(self.question(part), &measured);
            all[nth] = Some(measured);
        }
        Ok(all.into_iter().flatten().collect())
    }

    fn execute(&self, mut program: Program, fresh: &mut [Fresh]) -> Result<(), Error> {
        let Site {
            subject, machine, ..
        } = &self.parts[0].0;
        let Some(recording) = subject.recording() else {
            return Ok(());
        };
        let diverged = |difference| Error::Diverged {
            program: subject.name.clone(),
            series: self.series.to_owned(),
            k: machine.k(),
            difference,
        };
        if let Some(native) = &subject.native {
            let mut code = SecondaryMap::new();
            for &Fresh { site, nth, .. } in &*fresh {
                code[site.id] = Code::new(self.parts[nth].1, program.routines[site.id].clone());
            }
            let executable = native.emit(*machine, &code, &[Layout::Plain])?.remove(0);
            return recording
                .repeat_natively(native, &*executable)
                .map(drop)
                .map_err(diverged);
        }
        program.machine = Some(*machine);
        let is_reordered = self.parts.iter().any(|(_, spec)| spec.reorders());
        let timed_on = self.counts_cycles.then_some(*machine.pipeline());
        let execution = recording
            .repeat(&program, is_reordered, timed_on)
            .map_err(diverged)?;
        for Fresh {
            site,
            counts,
            metrics,
            ..
        } in fresh
        {
            let routine = (site.id, site.routine().name.as_str());
            confirm(&execution, routine, *counts, is_reordered).map_err(diverged)?;
            *counts = execution.counts[site.id];
            metrics.set(&CYCLES, execution.cycles.as_ref().map(|all| all[site.id]));
        }
        Ok(())
    }
}

/// Adds the metrics that the allocated code gives.
fn of_code(site: &Site, allocated: &Routine, metrics: Metrics) -> Metrics {
    let has_frame = site.machine.kind().has_convention();
    metrics
        .with(&SIZE, site.size())
        .with(&CODE_SIZE, allocated.size() as u64)
        .with(
            &FRAME,
            has_frame.then(|| u64::from(allocated.frame_size(&site.machine))),
        )
}

pub(crate) fn of_counts(site: &Site, counts: Counts, metrics: Metrics) -> Metrics {
    let has_frame = site.machine.kind().has_convention();
    metrics
        .with(&BASE, site.subject.base(site.id))
        .with(&OPS, counts.ops)
        .with(&LOADS, counts.loads)
        .with(&STORES, counts.stores)
        .with(&COPIES, counts.copies)
        .with(&REMATS, counts.remats)
        .with(&JUMPS, counts.jumps)
        .with(&SAVES, has_frame.then_some(counts.saves + counts.restores))
}

/// Rounded up, so that every time has a logarithm.
pub(crate) fn micros(time: Duration) -> u64 {
    u64::try_from(time.as_nanos().div_ceil(1000)).unwrap_or(u64::MAX)
}

/// Whether a routine executed what the profile gives. The error says how they differ.
pub(crate) fn confirm(
    execution: &Execution,
    (id, name): (RoutineId, &str),
    counts: Counts,
    is_reordered: bool,
) -> Result<(), String> {
    let ran = execution.counts[id];
    // The profile cannot tell which of a block's traps comes first in another order.
    let is_unsure =
        is_reordered && matches!(&execution.end, End::Trap(trap) if trap.routine == name);
    if ran != counts && !is_unsure {
        return Err(format!(
            "`{name}` ran {ran:?}, but the profile gives {counts:?}"
        ));
    }
    Ok(())
}
