//! The run-time system: what built-ins, course ILOC's input and output, and imports do.

use spillway_ir::{Builtin, Console, Program, Type};

use crate::code::{CallSite, Service};
use crate::execute::Thread;
use crate::memory::{Memory, word};
use crate::outcome::Halt;
use crate::{Host, ImportCall, RunError, read_character, watcher};

pub(crate) struct Runtime<'a> {
    program: &'a Program,
    pub(crate) host: Host<'a>,
    /// What is left of each passive segment.
    passive: Vec<&'a [u8]>,
}

impl<'a> Runtime<'a> {
    pub(crate) fn new(program: &'a Program, host: Host<'a>) -> Self {
        Self {
            program,
            host,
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
                let call = ImportCall {
                    module: &self.program.strings[module],
                    name: &self.program.strings[name],
                    arguments: &arguments,
                    work: tally.work,
                };
                self.host.import(call, &mut memory.view())?
            }
        };
        if let Some((watcher, log)) = watcher.as_mut().zip(memory.meter.foreign.as_mut()) {
            log.drain(..).for_each(|range| watcher.foreign(range));
        }
        for to in &site.results {
            frame[to.cell.index()] = result;
        }
        Ok(())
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
            Builtin::Read => return self.host.read(site.results[0].ty),
            Builtin::Write | Builtin::WriteChar | Builtin::Exit => {
                return self
                    .host
                    .builtin(builtin, site.arguments[0].ty, argument(0));
            }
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
            Console::Read => return self.host.read(Type::I32),
            Console::ReadChar => {
                self.host.flush()?;
                return Ok(read_character(self.host.streams.input).map_err(RunError::Input)??);
            }
            Console::Write => self.host.line(number(operand).as_bytes()),
            Console::WriteChar => self.host.line(&[operand as u8]),
            Console::Out(text) => self
                .host
                .line((self.program.strings[text].to_owned() + &number(operand)).as_bytes()),
            Console::Output(offset) => {
                let bytes = word(memory.bytes(), operand.wrapping_add(offset))?;
                self.host
                    .line(number(u32::from_be_bytes(*bytes)).as_bytes())
            }
            Console::OutputChar(address) => self.host.line(memory.span(address.into(), 1)?),
        }?;
        Ok(0)
    }
}
