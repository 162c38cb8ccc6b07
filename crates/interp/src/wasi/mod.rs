//! WASI preview 1, made deterministic.
//!
//! The clock and the random stream are fixed. Files have no times. They come from a recording of
//! the host (`files`), and each run changes only a private layer over it (`layer`). A read gives as
//! many bytes as were asked for unless the input ends, so that no count depends on how a pipe
//! happened to deliver them.

mod abi;
mod descriptors;
mod files;
mod layer;
mod limits;
mod paths;
#[cfg(test)]
mod tests;
mod transfers;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use self::abi::{Errno, Fault, Record, load, store};
use self::descriptors::Descriptors;
pub use self::files::Files;
pub(crate) use self::layer::Changes;
pub use self::limits::FileLimit;
use crate::memory::Memory;
use crate::outcome::Halt;
use crate::{Environment, RunError, Streams};

pub(crate) const MODULE: &str = "wasi_snapshot_preview1";

/// Nanoseconds that each reading adds to the clock, so that a program which waits for it ends.
const TICK: u64 = 1_000_000;
/// Where the real-time clock starts: 2000-01-01, in nanoseconds since 1970.
const EPOCH: u64 = 946_684_800_000_000_000;
const REAL_TIME_CLOCK: u64 = 0;

pub(crate) struct Wasi<'a> {
    environment: &'a Environment,
    descriptors: Descriptors<'a>,
    elapsed: u64,
    random: ChaCha8Rng,
}

impl<'a> Wasi<'a> {
    pub(crate) fn new(environment: &'a Environment) -> Self {
        Self {
            environment,
            descriptors: Descriptors::new(&environment.files),
            elapsed: 0,
            random: ChaCha8Rng::seed_from_u64(0),
        }
    }

    /// The error number, or `None` if WASI has no such function with that many arguments.
    pub(crate) fn call(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut Memory,
        streams: &mut Streams,
    ) -> Result<Option<u16>, Halt> {
        let outcome = match self.process_call(name, arguments, memory) {
            Err(Fault::Unknown) => self.descriptors.call(name, arguments, memory, streams),
            outcome => outcome,
        };
        match outcome {
            Ok(()) => Ok(Some(0)),
            Err(Fault::Errno(errno)) => Ok(Some(errno as u16)),
            Err(Fault::Unknown) => Ok(None),
            Err(Fault::Halt(halt)) => Err(halt),
        }
    }

    /// What the run did to its files, and the last paths that it failed to open.
    pub(crate) fn finish(self) -> Result<(Changes, Vec<String>), RunError> {
        let changes = self.descriptors.layer.into_changes()?;
        Ok((changes, self.descriptors.unopened))
    }

    /// The functions that take no descriptor.
    fn process_call(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut Memory,
    ) -> Result<(), Fault> {
        let environment = self.environment;
        match (name, arguments) {
            ("args_sizes_get", &[count, size]) => {
                sizes(&environment.arguments, count, size, memory)
            }
            ("args_get", &[list, text]) => strings(&environment.arguments, list, text, memory),
            ("environ_sizes_get", &[count, size]) => {
                sizes(&environment.variables, count, size, memory)
            }
            ("environ_get", &[list, text]) => strings(&environment.variables, list, text, memory),
            ("clock_res_get", &[_, to]) => store(memory, to, &TICK.to_le_bytes()),
            ("clock_time_get", &[clock, _, to]) => {
                self.elapsed = self.elapsed.saturating_add(TICK);
                store(memory, to, &self.now(clock).to_le_bytes())
            }
            ("poll_oneoff", &[from, to, count, ready]) => self.poll(from, to, count, ready, memory),
            ("random_get", &[to, length]) => {
                self.random.fill_bytes(memory.span(to, length)?);
                Ok(())
            }
            ("sched_yield", []) => Ok(()),
            ("proc_exit", &[status]) => Err(Halt::Exit(status as i32).into()),
            ("proc_raise", [_]) => Err(Errno::NotSupported.into()),
            _ => Err(Fault::Unknown),
        }
    }

    fn now(&self, clock: u64) -> u64 {
        let start = if clock == REAL_TIME_CLOCK { EPOCH } else { 0 };
        start.saturating_add(self.elapsed)
    }

    /// Descriptors are always ready. Without any, the clock leaps to the first deadline.
    fn poll(
        &mut self,
        from: u64,
        to: u64,
        count: u64,
        ready: u64,
        memory: &mut Memory,
    ) -> Result<(), Fault> {
        const SUBSCRIPTION_BYTES: u64 = 48;
        let mut waits = Vec::new();
        memory.span(from, count.saturating_mul(SUBSCRIPTION_BYTES))?;
        for at in (0..count).map(|index| from + index * SUBSCRIPTION_BYTES) {
            let mut field = |offset, bytes| load(memory, at + offset, bytes);
            let (user_data, kind) = (field(0, 8)?, field(8, 1)?);
            let (clock, timeout, is_absolute) =
                (field(16, 4)?, field(24, 8)?, field(40, 2)? & 1 == 1);
            let wait = match kind {
                0 if is_absolute => timeout.saturating_sub(self.now(clock)),
                0 => timeout,
                _ => 0,
            };
            waits.push((wait, user_data, kind as u8));
        }
        let shortest = waits
            .iter()
            .map(|wait| wait.0)
            .min()
            .ok_or(Errno::Invalid)?;
        self.elapsed = self.elapsed.saturating_add(shortest);
        waits.retain(|wait| wait.0 == shortest);
        let events = waits.iter().flat_map(|&(_, user_data, kind)| {
            Record::<32>::new()
                .with(0, &user_data.to_le_bytes())
                .with(10, &[kind])
                .0
        });
        store(memory, to, &Vec::from_iter(events))?;
        store(memory, ready, &(waits.len() as u32).to_le_bytes())
    }
}

fn sizes(strings: &[String], count: u64, size: u64, memory: &mut Memory) -> Result<(), Fault> {
    let bytes: usize = strings.iter().map(|string| string.len() + 1).sum();
    store(memory, count, &(strings.len() as u32).to_le_bytes())?;
    store(memory, size, &(bytes as u32).to_le_bytes())
}

/// Writes the strings from `text` on, and their addresses from `list` on.
fn strings(
    strings: &[String],
    mut list: u64,
    mut text: u64,
    memory: &mut Memory,
) -> Result<(), Fault> {
    for string in strings {
        store(memory, list, &(text as u32).to_le_bytes())?;
        store(memory, text, &[string.as_bytes(), &[0]].concat())?;
        list += 4;
        text += string.len() as u64 + 1;
    }
    Ok(())
}
