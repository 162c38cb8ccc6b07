//! All that a program can reach outside itself, whichever engine runs it.

use std::collections::{BTreeMap, BTreeSet};

use spillway_ir::{Builtin, Type};

use crate::memory::{MemoryView, Meter};
use crate::numbers::show;
use crate::wasi::{Call, Version, Wasi};
use crate::{Environment, Halt, Limits, RunError, Streams, read_number};

/// What a run did to its files. [`crate::Execution`] describes each part.
#[derive(Debug, Default)]
pub struct FileEffects {
    pub written: BTreeMap<String, Vec<u8>>,
    pub deleted: BTreeSet<String>,
    pub unopened: Vec<String>,
}

/// The streams, WASI and stubs of one run.
pub struct Host<'a> {
    environment: &'a Environment,
    pub(crate) streams: Streams<'a>,
    wasi: Wasi<'a>,
}

/// Counts what a [`Host`] touches in another engine's memory.
pub struct ForeignMemory(Meter);

impl ForeignMemory {
    pub fn new(limits: &Limits) -> Self {
        Self(Meter::new(limits))
    }
}

/// A call of an imported function.
#[derive(Clone, Copy, Debug)]
pub struct ImportCall<'a> {
    pub module: &'a str,
    pub name: &'a str,
    pub arguments: &'a [u64],
    /// The program's own so far, by which its clocks advance.
    pub work: u64,
}

impl<'a> Host<'a> {
    pub fn new<'s: 'a>(environment: &'a Environment, streams: Streams<'s>) -> Self {
        // Taken apart, so that the streams may outlive the environment.
        let Streams {
            input,
            output,
            errors,
        } = streams;
        Self {
            environment,
            streams: Streams {
                input,
                output,
                errors,
            },
            wasi: Wasi::new(environment),
        }
    }

    /// Whether the import's answer depends on [`ImportCall::work`].
    pub fn reads_clock(name: &str) -> bool {
        matches!(name, "clock_time_get" | "poll_oneoff")
    }

    /// Serves an import of a program whose memory is `bytes`.
    pub fn serve(
        &mut self,
        call: ImportCall,
        bytes: &mut [u8],
        memory: &mut ForeignMemory,
    ) -> Result<u64, Halt> {
        let meter = &mut memory.0;
        self.import(call, &mut MemoryView { bytes, meter })
    }

    pub(crate) fn import(
        &mut self,
        call: ImportCall,
        memory: &mut MemoryView,
    ) -> Result<u64, Halt> {
        let ImportCall { module, name, .. } = call;
        if self.environment.stubs.iter().any(|stub| stub == module) {
            return Ok(0);
        }
        let mut errno = None;
        if let Some(version) = Version::of_module(module) {
            let call = Call {
                version,
                name,
                arguments: call.arguments,
                work: call.work + memory.meter.work(),
            };
            errno = self.wasi.call(call, memory, &mut self.streams)?;
        }
        errno.map(u64::from).ok_or_else(|| Halt::UnknownImport {
            module: module.to_owned(),
            name: name.to_owned(),
        })
    }

    /// A built-in that reads, writes or exits. `ty` is that of its argument, or else of its result.
    pub fn builtin(&mut self, builtin: Builtin, ty: Type, argument: u64) -> Result<u64, Halt> {
        match builtin {
            Builtin::Read => return self.read(ty),
            Builtin::Write => self.line(show(ty, argument).as_bytes())?,
            Builtin::WriteChar => self.print(&[argument as u8])?,
            Builtin::Exit => return Err(Halt::Exit(argument as i32)),
            _ => unreachable!("the engine works on its own memory"),
        }
        Ok(0)
    }

    pub fn flush(&mut self) -> Result<(), RunError> {
        self.streams.output.flush().map_err(RunError::Output)
    }

    pub fn finish(self) -> Result<FileEffects, RunError> {
        let (changes, unopened) = self.wasi.finish()?;
        Ok(FileEffects {
            written: changes.written,
            deleted: changes.deleted,
            unopened,
        })
    }

    pub(crate) fn read(&mut self, expected: Type) -> Result<u64, Halt> {
        // Someone may be waiting to see it before they type.
        self.flush()?;
        Ok(read_number(self.streams.input, expected).map_err(RunError::Input)??)
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        self.streams
            .output
            .write_all(bytes)
            .map_err(RunError::Output)
    }

    pub(crate) fn line(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        self.print(bytes).and_then(|()| self.print(b"\n"))
    }
}
