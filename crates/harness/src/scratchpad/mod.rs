//! Local-memory allocation of files of buffers and of programs. Nothing leaves here unchecked.

mod buffer_file;
mod studies;

use std::sync::Arc;

use spillway_scratchpad::program::{Flow, Latencies, Plan, Recorder, Replay, Replayed, Scheme};
use spillway_scratchpad::{Buffer, Placement, Settings, Work, least_capacity, solve, validate};

pub use buffer_file::BufferFile;
pub use studies::{FragmentationStudy, LatencyStudy};
pub(crate) use studies::{Placing, plan};

use crate::{Error, Subject};

fn wrong(name: &str, why: impl ToString) -> Error {
    Error::Placement {
        name: name.to_owned(),
        why: why.to_string(),
    }
}

/// `name` names the buffers in an error.
pub fn place_buffers(
    name: &str,
    buffers: &[Buffer],
    settings: Settings,
) -> Result<Placement, Error> {
    let placement = solve(buffers, settings);
    validate(
        buffers,
        &placement.offsets,
        settings.capacity,
        settings.wraps,
    )
    .map_err(|why| wrong(name, why))?;
    Ok(placement)
}

/// In the least memory that is found, which is given with a capacity that none can be below.
pub fn place_all_buffers(
    name: &str,
    buffers: &[Buffer],
    wraps: bool,
    work: Work,
) -> Result<(Placement, [u64; 2]), Error> {
    let least = least_capacity(buffers, wraps, work);
    let offsets = Vec::from_iter(least.offsets.into_iter().map(Some));
    validate(buffers, &offsets, least.capacity, wraps).map_err(|why| wrong(name, why))?;
    Ok((
        Placement {
            offsets,
            cost: 0,
            bound: 0,
        },
        [least.capacity, least.bound],
    ))
}

/// A program, with what its run did to its arrays.
#[derive(Debug)]
pub struct Traced {
    subject: Arc<Subject>,
    pub flow: Flow,
}

impl Traced {
    pub fn new(subject: Arc<Subject>) -> Result<Self, Error> {
        let name = &subject.name;
        let recording = subject
            .recording()
            .ok_or_else(|| Error::ArraysWithoutRun(name.clone()))?;
        let mut recorder = Recorder::default();
        recording
            .watch(&subject.program, &mut recorder)
            .map_err(|why| wrong(name, why))?;
        let flow = recorder.finish().map_err(|source| Error::Arrays {
            program: name.clone(),
            source,
        })?;
        Ok(Self { subject, flow })
    }

    /// The plan is validated, and then replayed through a local memory.
    pub fn plan(
        &self,
        scheme: Scheme,
        latencies: Latencies,
        settings: Settings,
    ) -> Result<Plan, Error> {
        let (name, plan) = (
            &self.subject.name,
            Plan::new(&self.flow, scheme, &latencies, settings),
        );
        let (buffers, offsets): (Vec<_>, Vec<_>) = plan
            .stays
            .iter()
            .map(|stay| (stay.buffer.clone(), stay.offset))
            .unzip();
        validate(&buffers, &offsets, plan.capacity, settings.wraps)
            .map_err(|why| wrong(name, why))?;
        let mut replay = Replay::new(&plan, latencies);
        let recording = self.subject.recording().expect("it was traced");
        recording
            .watch(&self.subject.program, &mut replay)
            .map_err(|why| wrong(name, why))?;
        match replay.totals {
            Replayed { loaded, .. } if loaded != self.flow.loaded => {
                Err(wrong(name, "its replay loads other values"))
            }
            Replayed { latency, .. } if latency != plan.latency || latency < plan.bound => {
                Err(wrong(
                    name,
                    format!(
                        "its replay takes {latency} cycles, where the plan has {} and its bound {}",
                        plan.latency, plan.bound
                    ),
                ))
            }
            _ => Ok(plan),
        }
    }
}
