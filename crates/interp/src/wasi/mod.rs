//! WASI preview 1 and its forerunner `wasi_unstable`, made deterministic.
//!
//! Time depends only on the program's work (`clocks`), and the random stream is fixed. Files have
//! no times. They come from a recording of the host (`files`), and each run changes only a private
//! layer over it (`layer`). A read gives as many bytes as were asked for unless the input ends, so
//! that no count depends on how a pipe happened to deliver them.

mod abi;
mod clocks;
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

pub(crate) use self::abi::{Call, Version};
use self::abi::{Errno, Fault, store};
use self::clocks::{ClockId, Clocks};
use self::descriptors::Descriptors;
pub use self::files::Files;
pub(crate) use self::layer::Changes;
pub use self::limits::FileLimit;
use crate::memory::MemoryView;
use crate::outcome::Halt;
use crate::{Environment, RunError, Streams};

pub(crate) struct Wasi<'a> {
    environment: &'a Environment,
    descriptors: Descriptors<'a>,
    clocks: Clocks,
    random: ChaCha8Rng,
}

impl<'a> Wasi<'a> {
    pub(crate) fn new(environment: &'a Environment) -> Self {
        Self {
            environment,
            descriptors: Descriptors::new(&environment.files),
            clocks: Clocks::new(environment.clock_rate),
            random: ChaCha8Rng::seed_from_u64(0),
        }
    }

    /// The error number, or `None` if WASI has no such function with that many arguments.
    pub(crate) fn call(
        &mut self,
        call: Call,
        memory: &mut MemoryView,
        streams: &mut Streams,
    ) -> Result<Option<u16>, Halt> {
        let outcome = match self.process_call(call, memory) {
            Err(Fault::Unknown) => self.descriptors.call(call, memory, streams),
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
    fn process_call(&mut self, call: Call, memory: &mut MemoryView) -> Result<(), Fault> {
        let environment = self.environment;
        match (call.name, call.arguments) {
            ("args_sizes_get", &[count, size]) => {
                sizes(&environment.arguments, count, size, memory)
            }
            ("args_get", &[list, text]) => strings(&environment.arguments, list, text, memory),
            ("environ_sizes_get", &[count, size]) => {
                sizes(&environment.variables, count, size, memory)
            }
            ("environ_get", &[list, text]) => strings(&environment.variables, list, text, memory),
            ("clock_res_get", &[clock, to]) => {
                ClockId::try_from(clock)?;
                store(memory, to, &self.clocks.resolution().to_le_bytes())
            }
            ("clock_time_get", &[clock, _, to]) => {
                let clock = ClockId::try_from(clock)?;
                self.clocks.advance(call.work);
                store(memory, to, &self.clocks.now(clock).to_le_bytes())
            }
            ("poll_oneoff", &[from, to, count, ready]) => {
                self.clocks.advance(call.work);
                let events = self.clocks.poll(call.version, from, to, count, memory)?;
                store(memory, ready, &events.to_le_bytes())
            }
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
}

fn sizes(strings: &[String], count: u64, size: u64, memory: &mut MemoryView) -> Result<(), Fault> {
    let bytes: usize = strings.iter().map(|string| string.len() + 1).sum();
    store(memory, count, &(strings.len() as u32).to_le_bytes())?;
    store(memory, size, &(bytes as u32).to_le_bytes())
}

/// Writes the strings from `text` on, and their addresses from `list` on.
fn strings(
    strings: &[String],
    mut list: u64,
    mut text: u64,
    memory: &mut MemoryView,
) -> Result<(), Fault> {
    for string in strings {
        store(memory, list, &(text as u32).to_le_bytes())?;
        store(memory, text, &[string.as_bytes(), &[0]].concat())?;
        list += 4;
        text += string.len() as u64 + 1;
    }
    Ok(())
}
