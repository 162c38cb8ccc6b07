//! The run-time system: what built-ins, course ILOC's input and output, and imports do.

use spillway_ir::{Builtin, Console, Program, StringId, Type};

use crate::code::{CallSite, Service};
use crate::execute::Thread;
use crate::memory::{Memory, word};
use crate::numbers::show;
use crate::outcome::Halt;
use crate::wasi::{Call, Version, Wasi};
use crate::{Environment, RunError, Streams, read_character, read_number, watcher};

pub(crate) struct Runtime<'a> {
    program: &'a Program,
    environment: &'a Environment,
    streams: Streams<'a>,
    pub(crate) wasi: Wasi<'a>,
    /// What is left of each passive segment.
    passive: Vec<&'a [u8]>,
}

impl<'a> Runtime<'a> {
    pub(crate) fn new(
        program: &'a Program,
        environment: &'a Environment,
        streams: Streams<'a>,
    ) -> Self {
        Self {
            program,
            environment,
            streams,
            wasi: Wasi::new(environment),
            passive: program.memory.passive.iter().map(Vec::as_slice).collect(),
        }
    }

    pub(crate) fn call(
        &mut self,
        service: Service,
        site: &CallSite,
        frame: &mut [u64],
        Thread {
            memory,
            watcher,
            tally,
            ..
        }: &mut Thread,
    ) -> Result<(), Halt> {
        let arguments = site.arguments.iter().map(|value| value.read(frame));
        let arguments: smallvec::SmallVec<[u64; 9]> = arguments.collect();
        let result = match service {
            Service::Builtin(builtin) => self.builtin(builtin, site, &arguments, memory)?,
            Service::Console(console) => self.console(console, &arguments, memory)?,
            Service::Host { module, name } if self.program.strings[module] == *watcher::MODULE => {
                let name = &self.program.strings[name];
                watcher
                    .iter_mut()
                    .for_each(|watcher| watcher.call(name, &arguments, memory.bytes()));
                0
            }
            Service::Host { module, name } => {
                let work = tally.work + memory.bulk_work();
                self.host(module, name, &arguments, work, memory)?
            }
        };
        if let Some((watcher, log)) = watcher.as_mut().zip(memory.foreign.as_mut()) {
            log.drain(..).for_each(|range| watcher.foreign(range));
        }
        for to in &site.results {
            frame[to.cell.index()] = result;
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> Result<(), RunError> {
        self.streams.output.flush().map_err(RunError::Output)
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        site: &CallSite,
        arguments: &[u64],
        memory: &mut Memory,
    ) -> Result<u64, Halt> {
        let argument = |index: usize| arguments[index];
        match builtin {
            Builtin::Read => return self.read(site.results[0].ty),
            Builtin::Write => self.line(show(site.arguments[0].ty, argument(0)).as_bytes())?,
            Builtin::WriteChar => self.print(&[argument(0) as u8])?,
            Builtin::Exit => return Err(Halt::Exit(argument(0) as i32)),
            Builtin::MemorySize => return Ok(memory.pages().into()),
            Builtin::MemoryGrow => {
                return Ok(memory.grow(argument(0) as u32).unwrap_or(u32::MAX).into());
            }
            Builtin::MemoryCopy => memory.copy(argument(0), argument(1), argument(2))?,
            Builtin::MemoryFill => memory
                .span(argument(0), argument(2))?
                .fill(argument(1) as u8),
            Builtin::MemoryInit => {
                let segment = self.passive.get(argument(3) as usize).copied();
                let segment = segment.unwrap_or_default();
                let from = crate::memory::range(segment, argument(1), argument(2))?;
                memory
                    .span(argument(0), argument(2))?
                    .copy_from_slice(&segment[from]);
            }
            Builtin::DataDrop => {
                if let Some(segment) = self.passive.get_mut(argument(0) as usize) {
                    *segment = &[];
                }
            }
        }
        Ok(0)
    }

    fn console(
        &mut self,
        console: Console,
        arguments: &[u64],
        memory: &mut Memory,
    ) -> Result<u64, Halt> {
        let operand = arguments.first().map_or(0, |&bits| bits as u32);
        let number = |bits: u32| bits.cast_signed().to_string();
        match console {
            Console::Read => return self.read(Type::I32),
            Console::ReadChar => {
                self.flush()?;
                return Ok(read_character(self.streams.input).map_err(RunError::Input)??);
            }
            Console::Write => self.line(number(operand).as_bytes()),
            Console::WriteChar => self.line(&[operand as u8]),
            Console::Out(text) => {
                self.line((self.program.strings[text].to_owned() + &number(operand)).as_bytes())
            }
            Console::Output(offset) => {
                let bytes = word(memory.bytes(), operand.wrapping_add(offset))?;
                self.line(number(u32::from_be_bytes(*bytes)).as_bytes())
            }
            Console::OutputChar(address) => self.line(memory.span(address.into(), 1)?),
        }?;
        Ok(0)
    }

    fn host(
        &mut self,
        module: StringId,
        name: StringId,
        arguments: &[u64],
        work: u64,
        memory: &mut Memory,
    ) -> Result<u64, Halt> {
        let (module, name) = (&self.program.strings[module], &self.program.strings[name]);
        if self.environment.stubs.iter().any(|stub| stub == module) {
            return Ok(0);
        }
        let mut errno = None;
        if let Some(version) = Version::of_module(module) {
            let call = Call {
                version,
                name,
                arguments,
                work,
            };
            errno = self.wasi.call(call, memory, &mut self.streams)?;
        }
        errno.map(u64::from).ok_or_else(|| Halt::UnknownImport {
            module: module.to_owned(),
            name: name.to_owned(),
        })
    }

    fn read(&mut self, expected: Type) -> Result<u64, Halt> {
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

    fn line(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        self.print(bytes).and_then(|()| self.print(b"\n"))
    }
}
