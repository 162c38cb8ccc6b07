//! A program's reported allocations: built, checked, counted from the profile, and then executed
//! to confirm the output and the counts. Only what has passed all of that is stored.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use spillway_alloc::{Spec, Spilling};
use spillway_interp::{End, Execution};
use spillway_ir::{Counts, Program, RoutineId};

use crate::digest::Digest;
use crate::site::Site;
use crate::store::{Kind, Question};
use crate::{Error, Store};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Measured {
    #[serde(with = "StoredCounts")]
    pub(crate) counts: Counts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cycles: Option<u64>,
    pub(crate) time: Duration,
    /// In slots.
    #[serde(default)]
    pub(crate) frame: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) spilling: Option<Spilling>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Counts")]
struct StoredCounts {
    ops: u64,
    loads: u64,
    stores: u64,
    copies: u64,
    remats: u64,
    jumps: u64,
    #[serde(default)]
    saves: u64,
    #[serde(default)]
    restores: u64,
}

/// Routines of one program, each with its settings.
pub(crate) struct Build<'a> {
    pub(crate) parts: Vec<(Site, &'a Spec)>,
    /// Names it in an error.
    pub(crate) series: &'a str,
    pub(crate) counts_cycles: bool,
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

    /// Routines that the store knows stay unallocated, since the two kinds can call each other.
    pub(crate) fn measure(&self, store: &Store) -> Result<Vec<Measured>, Error> {
        let known = self
            .parts
            .iter()
            .map(|part| store.recall(&self.question(part)));
        let mut all: Vec<Option<Measured>> = known.collect::<Result<_, _>>()?;
        let (mut program, mut new) = (None::<Program>, Vec::new());
        for (part @ (site, spec), measured) in
            self.parts.iter().zip(&mut all).filter(|it| it.1.is_none())
        {
            let (allocation, counts) = site.allocate(spec)?;
            let measured = measured.insert(Measured {
                counts,
                cycles: None,
                time: allocation.time,
                spilling: allocation.spilling,
                frame: allocation.routine.frame_size() as u64,
            });
            program
                .get_or_insert_with(|| site.subject.program.clone())
                .routines[site.id] = allocation.routine;
            new.push((part, measured));
        }
        program.map_or(Ok(()), |program| self.execute(program, &mut new))?;
        for (part, measured) in new {
            store.record(self.question(part), measured);
        }
        Ok(all.into_iter().flatten().collect())
    }

    fn execute(
        &self,
        mut program: Program,
        new: &mut [(&(Site, &Spec), &mut Measured)],
    ) -> Result<(), Error> {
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
        program.machine = Some(*machine);
        let is_reordered = self.parts.iter().any(|(_, spec)| spec.reorders());
        let timed_on = self.counts_cycles.then_some(*machine.pipeline());
        let execution = recording
            .repeat(&program, is_reordered, timed_on)
            .map_err(diverged)?;
        for ((site, _), Measured { counts, cycles, .. }) in new {
            let routine = (site.id, site.routine().name.as_str());
            confirm(&execution, routine, *counts, is_reordered).map_err(diverged)?;
            let ran = execution.counts[site.id];
            (*counts, *cycles) = (ran, execution.cycles.as_ref().map(|all| all[site.id]));
        }
        Ok(())
    }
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
