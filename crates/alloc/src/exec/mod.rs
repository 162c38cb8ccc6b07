//! `exec`: an allocator, or one decision of an allocator, in another process.
//!
//! A [`Command`] keeps a process for each thread that uses it, and talks to it in lines of JSON.
//! `docs/protocol.md` states them.

mod command;
mod error;
mod message;
mod process;
mod reply;
mod request;

use spillway_ir::{Machine, Routine};

use crate::entry::{Reach, Start};
use crate::heuristic::Heuristic;
use crate::plugged::{self, finish};
use crate::{AllocError, Allocation, Allocator, Entry, Settings};
pub use command::COMMAND_KEYS;
pub(crate) use command::Command;
pub(crate) use command::SCORES;
pub use error::CommandError;

/// It is not in the registry, since it is no allocator without a command.
pub static EXEC: Entry = Entry {
    name: "exec",
    description: "An allocator, or a heuristic, in any language: a command that talks in lines of JSON",
    parameters: &[],
    presets: &[],
    starts: &[],
    decision: None,
    reach: Reach::WITH_REPAIR,
    needs: |machine, class| 2 * machine.widest(class),
    start: Start::External(|routine, input, machine| {
        Box::new(External {
            routine,
            input,
            machine,
        })
    }),
};

struct External<'a> {
    routine: &'a Routine,
    /// Before lowering, and so with all its constraints.
    input: &'a Routine,
    machine: Machine,
}

impl Allocator for External<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let Some(Heuristic::Command(command)) = &settings.heuristic else {
            unreachable!("`exec` is read only with a command");
        };
        let routine = plugged::Routine::new(self.routine, self.machine);
        let request = request::Allocate::new(&routine, self.input, command.sends_neighbours())?;
        let reply: reply::Allocated = command.ask("allocate", &request, |_| Ok(()))?;
        finish(
            reply.decisions(&routine).map_err(AllocError::Bug)?,
            &routine,
        )
    }
}
