//! A program's reported allocations: built, checked, counted from the profile, and then executed
//! to confirm the output and the counts. Only what has passed all of that is stored.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use spillway_alloc::{Spec, Spilling};
use spillway_ir::{Counts, Program};

use crate::digest::Digest;
use crate::plan::Cell;
use crate::site::Site;
use crate::store::{Kind, Question};
use crate::{Error, Store};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Measured {
    #[serde(with = "StoredCounts")]
    pub(crate) counts: Counts,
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

/// A cell with the settings of each of its routines.
pub(crate) struct Build<'a> {
    pub(crate) cell: &'a Cell,
    pub(crate) specs: Vec<&'a Spec>,
}

fn question(site: &Site, spec: &Spec) -> Question {
    // An execution vouches only for this routine of this program, on this input.
    let mut conditions = format!("run={}/{}", site.subject.digest, site.id.as_u32());
    conditions.extend(site.guidance(spec).map(|guide| format!(" guide={guide}")));
    site.question(Kind::Measurement, spec.compact(), conditions)
}

impl Build<'_> {
    fn parts(&self) -> impl Iterator<Item = (Site, &Spec)> {
        self.cell.sites().zip(self.specs.iter().copied())
    }

    pub(crate) fn key(&self) -> Digest {
        let questions = self.parts().map(|(site, spec)| question(&site, spec));
        Digest::of(questions.collect::<Vec<_>>())
    }

    /// Routines that the store knows stay unallocated, since the two kinds can call each other.
    pub(crate) fn measure(&self, store: &Store) -> Result<Vec<Measured>, Error> {
        let mut program: Option<Program> = None;
        let (mut all, mut new) = (Vec::new(), Vec::new());
        for (site, spec) in self.parts() {
            let question = question(&site, spec);
            if let Some(measured) = store.recall(&question)? {
                all.push(measured);
                continue;
            }
            let (allocation, counts) = site.allocate(spec)?;
            let measured = Measured {
                counts,
                time: allocation.time,
                spilling: allocation.spilling,
                frame: allocation.routine.frame_size() as u64,
            };
            let program = program.get_or_insert_with(|| site.subject.program.clone());
            program.routines[site.id] = allocation.routine;
            all.push(measured);
            new.push((site, question, measured));
        }
        if let Some((mut program, recording)) = program.zip(self.cell.subject.recording()) {
            program.machine = Some(self.cell.machine);
            let execution = recording
                .repeat(&program)
                .map_err(|why| self.diverged(why))?;
            for (site, _, Measured { counts, .. }) in &new {
                let (name, ran) = (&site.routine().name, execution.counts[site.id]);
                if ran != *counts {
                    let why = format!("`{name}` ran {ran:?}, but the profile gives {counts:?}");
                    return Err(self.diverged(why));
                }
            }
        }
        for (_, question, measured) in new {
            store.record(question, &measured);
        }
        Ok(all)
    }

    fn diverged(&self, difference: String) -> Error {
        Error::Diverged {
            program: self.cell.subject.name.clone(),
            series: self.cell.series.label.clone(),
            k: self.cell.machine.k(),
            difference,
        }
    }
}
