//! Runs a listing cycle by cycle.
//!
//! An operation reads its operands when it issues, and its result lands after its latency. Without
//! interlocks, whatever reads it earlier sees the old value, which is how a schedule is checked.

use std::fmt;
use std::io::{self, BufRead, Write};
use std::ops::{ControlFlow, Range};

use spillway_interp::{Cause, read_character, read_number, word};
use spillway_ir::{
    Access, Console, Memory, Opcode, Pipeline, SecondaryMap, Type, Unit, VReg, eval,
};

use crate::listing::{Listing, Operation};

/// What an instruction waits for. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interlocks {
    /// A branch takes one cycle, so this never stalls.
    Branches,
    Memory,
    #[default]
    Registers,
}

#[derive(Clone, Debug)]
pub struct Simulator<'a> {
    pub pipeline: Pipeline,
    pub interlocks: Interlocks,
    /// With N, only r0 to r(N-1) exist.
    pub registers: Option<u32>,
    pub max_ops: u64,
    /// The listing's text, if each cycle is to be printed.
    pub trace: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub instructions: u64,
    pub operations: u64,
    pub cycles: u64,
}

/// The simulators' closing line.
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Totals {
            instructions,
            operations,
            cycles,
        } = self;
        write!(
            f,
            "Executed {instructions} instructions and {operations} operations in {cycles} cycles."
        )
    }
}

#[derive(Debug)]
pub struct SimError {
    /// The operation's bytes in the text.
    pub span: Range<usize>,
    pub fault: SimFault,
}

#[derive(Debug, thiserror::Error)]
pub enum SimFault {
    #[error(transparent)]
    Trap(#[from] Cause),
    #[error("the address {address} is outside the memory of {size} bytes; -m sets its size")]
    OutsideMemory { address: i32, size: usize },
    #[error("there is no register {name}; with -r {count}, all are numbered below {count}")]
    NoRegister { name: String, count: u32 },
    #[error("this machine issues at most {0} in a cycle; split the bundle")]
    Overfull(String),
    #[error("stopped after {0} operations; raise --max-ops if the program does end")]
    TooManyOps(u64),
    #[error("cannot read the program's input: {0}")]
    Input(io::Error),
    #[error("cannot write the program's output: {0}")]
    Output(io::Error),
}

impl Default for Simulator<'_> {
    fn default() -> Self {
        Self {
            pipeline: Pipeline::default(),
            interlocks: Interlocks::default(),
            registers: None,
            max_ops: spillway_interp::Limits::default().max_ops,
            trace: None,
        }
    }
}

impl Simulator<'_> {
    /// `memory` holds its own data.
    pub fn run(
        &self,
        listing: &Listing,
        memory: &Memory,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> Result<Totals, SimError> {
        self.observe(listing, memory, input, output, &mut ())
    }

    pub(crate) fn observe(
        &self,
        listing: &Listing,
        memory: &Memory,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        observer: &mut impl Observer,
    ) -> Result<Totals, SimError> {
        let mut bytes = vec![0; memory.bytes() as usize];
        for segment in &memory.data {
            bytes[segment.address as usize..][..segment.bytes.len()]
                .copy_from_slice(&segment.bytes);
        }
        let mut missing = SecondaryMap::new();
        for (register, name) in &listing.registers {
            let number = name[1..].parse::<u32>();
            missing[register] = self
                .registers
                .is_some_and(|count| !number.is_ok_and(|n| n < count));
        }
        let mut run = Run {
            simulator: self,
            listing,
            missing,
            values: SecondaryMap::new(),
            memory: bytes,
            pending: Vec::new(),
            totals: Totals::default(),
            next: 0,
            input,
            output,
        };
        while let Some(instruction) = listing.instructions.get(run.next) {
            run.issue(instruction, observer)?;
        }
        let drained = run.pending.iter().map(|write| write.due).max();
        run.totals.cycles = run.totals.cycles.max(drained.unwrap_or(0));
        Ok(run.totals)
    }
}

/// Sees each operation just before it is executed, and may end the run there.
pub(crate) trait Observer {
    fn execute(&mut self, _: &Operation, _accessed: Option<(Access, u32)>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// All of an instruction's operations have been executed.
    fn retire(&mut self) {}
}

impl Observer for () {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Register(VReg),
    Memory(Access, u32),
}

/// A result that is on its way.
struct Pending {
    due: u64,
    target: Target,
    value: u32,
}

struct Run<'a> {
    simulator: &'a Simulator<'a>,
    listing: &'a Listing,
    missing: SecondaryMap<VReg, bool>,
    values: SecondaryMap<VReg, u32>,
    memory: Vec<u8>,
    /// In the order in which they land.
    pending: Vec<Pending>,
    /// Its `cycles` is the current cycle.
    totals: Totals,
    next: usize,
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
}

/// How an operation reaches memory, with the offset and the registers whose sum is the address.
pub(crate) fn memory_access<R>(opcode: Opcode, uses: &[R]) -> Option<(Access, u32, &[R])> {
    Some(match opcode {
        Opcode::Load(access, offset) => (access, offset, uses),
        Opcode::Store(access, offset) => (access, offset, &uses[1..]),
        Opcode::Console(Console::Output(offset)) => (Access::Word, offset, uses),
        Opcode::Console(Console::OutputChar(offset)) => (Access::Char, offset, uses),
        _ => return None,
    })
}

pub(crate) fn bytes(access: Access, address: u32) -> Range<u64> {
    u64::from(address)..u64::from(address) + if access == Access::Word { 4 } else { 1 }
}

fn overlap(a: Range<u64>, b: Range<u64>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// What an instruction has too many of. As in the course, a machine of width 1 takes any bundle.
fn excess(pipeline: &Pipeline, instruction: &[Operation]) -> Option<String> {
    let width = pipeline.width();
    if width == 1 {
        return None;
    }
    if instruction.len() > width as usize {
        return Some(format!("{width} operations"));
    }
    let takers = |unit| {
        instruction
            .iter()
            .filter(|op| op.work().unit() == unit)
            .count()
    };
    let unit = *Unit::ALL
        .iter()
        .find(|&&unit| takers(unit) > pipeline.units(unit) as usize)?;
    Some(format!(
        "{} of its {} operations",
        pipeline.units(unit),
        unit.mnemonic()
    ))
}

impl Run<'_> {
    fn issue(
        &mut self,
        instruction: &[Operation],
        observer: &mut impl Observer,
    ) -> Result<(), SimError> {
        let at = |operation: &Operation, fault| SimError {
            span: operation.span.clone(),
            fault,
        };
        let first = &instruction[0];
        if let Some(excess) = excess(&self.simulator.pipeline, instruction) {
            return Err(at(first, SimFault::Overfull(excess)));
        }
        self.land();
        while instruction
            .iter()
            .any(|operation| self.must_wait(operation))
        {
            self.trace(&[]).map_err(|fault| at(first, fault))?;
            self.totals.cycles += 1;
            self.land();
        }
        self.trace(instruction).map_err(|fault| at(first, fault))?;
        self.next += 1;
        for operation in instruction {
            if observer
                .execute(operation, self.accessed(operation))
                .is_break()
            {
                self.next = self.listing.instructions.len();
                return Ok(());
            }
            self.execute(operation)
                .map_err(|fault| at(operation, fault))?;
        }
        observer.retire();
        self.totals.instructions += 1;
        self.totals.cycles += 1;
        Ok(())
    }

    /// Writes the results that are due.
    fn land(&mut self) {
        let due = self
            .pending
            .partition_point(|write| write.due <= self.totals.cycles);
        for Pending { target, value, .. } in self.pending.drain(..due) {
            match target {
                Target::Register(register) => self.values[register] = value,
                Target::Memory(Access::Word, address) => {
                    self.memory[address as usize..][..4].copy_from_slice(&value.to_be_bytes());
                }
                Target::Memory(_, address) => self.memory[address as usize] = value as u8,
            }
        }
    }

    fn must_wait(&self, operation: &Operation) -> bool {
        let interlocks = self.simulator.interlocks;
        self.pending.iter().any(|write| match write.target {
            Target::Register(register) => {
                interlocks >= Interlocks::Registers
                    && operation.registers().any(|own| own == register)
            }
            Target::Memory(access, address) => {
                let read = self
                    .source(operation)
                    .filter(|_| interlocks >= Interlocks::Memory);
                read.is_some_and(|(own, at)| overlap(bytes(own, at), bytes(access, address)))
            }
        })
    }

    fn address(&self, registers: &[VReg], offset: u32) -> u32 {
        registers.iter().fold(offset, |sum, &register| {
            sum.wrapping_add(self.values[register])
        })
    }

    /// The memory that an operation reads or writes.
    fn accessed(&self, operation: &Operation) -> Option<(Access, u32)> {
        let (access, offset, registers) = memory_access(operation.opcode?, &operation.uses)?;
        Some((access, self.address(registers, offset)))
    }

    /// The memory that it reads.
    fn source(&self, operation: &Operation) -> Option<(Access, u32)> {
        let is_store = matches!(operation.opcode, Some(Opcode::Store(..)));
        self.accessed(operation).filter(|_| !is_store)
    }

    /// What is in memory there, if it may be accessed.
    fn access(&mut self, access: Access, address: u32) -> Result<u32, SimFault> {
        if bytes(access, address).end > self.memory.len() as u64 {
            let (address, size) = (address.cast_signed(), self.memory.len());
            return Err(SimFault::OutsideMemory { address, size });
        }
        Ok(match access {
            Access::Word => u32::from_be_bytes(*word(&mut self.memory, address)?),
            _ => self.memory[address as usize].cast_signed() as u32,
        })
    }

    fn execute(&mut self, operation: &Operation) -> Result<(), SimFault> {
        self.admit(operation)?;
        let Some(opcode) = operation.opcode else {
            return Ok(());
        };
        // What it reads from memory, or else from its first register.
        let first = match (self.source(operation), operation.uses.first()) {
            (Some((access, address)), _) => self.access(access, address)?,
            (None, register) => register.map_or(0, |&register| self.values[register]),
        };
        let binary =
            |op, right| eval::binary(op, Type::I32, first.into(), right).map_err(Cause::from);
        let mut target = operation.result.map(Target::Register);
        let mut value = first.into();
        match opcode {
            Opcode::Const(bits) => value = bits,
            Opcode::Unary(op) => {
                value = eval::unary(op, Type::I32, Type::I32, value).map_err(Cause::from)?
            }
            Opcode::Binary(op) => value = binary(op, self.values[operation.uses[1]].into())?,
            Opcode::BinaryImm(op, bits) => value = binary(op, bits)?,
            Opcode::Store(access, offset) => {
                let address = self.address(&operation.uses[1..], offset);
                self.access(access, address)?;
                target = Some(Target::Memory(access, address));
            }
            Opcode::Console(console) => value = self.console(console, first)?,
            Opcode::Jump => self.next = operation.targets[0],
            Opcode::Branch => self.next = operation.targets[usize::from(first == 0)],
            Opcode::Return => self.next = self.listing.instructions.len(),
            _ => {}
        }
        if let Some(target) = target {
            let due =
                self.totals.cycles + u64::from(self.simulator.pipeline.latency(operation.work()));
            let position = self.pending.partition_point(|write| write.due <= due);
            self.pending.insert(
                position,
                Pending {
                    due,
                    target,
                    value: value as u32,
                },
            );
        }
        Ok(())
    }

    /// Counts the operation, unless it breaks a limit.
    fn admit(&mut self, operation: &Operation) -> Result<(), SimFault> {
        if self.totals.operations >= self.simulator.max_ops {
            return Err(SimFault::TooManyOps(self.simulator.max_ops));
        }
        if let Some(count) = self.simulator.registers
            && let Some(register) = operation
                .registers()
                .find(|&register| self.missing[register])
        {
            let name = self.listing.registers[register].clone();
            return Err(SimFault::NoRegister { name, count });
        }
        self.totals.operations += 1;
        Ok(())
    }

    fn console(&mut self, console: Console, value: u32) -> Result<u64, SimFault> {
        let number = value.cast_signed();
        // Someone may be waiting to see it before they type.
        if matches!(console, Console::Read | Console::ReadChar) {
            self.output.flush().map_err(SimFault::Output)?;
        }
        let printed = match console {
            Console::Read => {
                return Ok(read_number(self.input, Type::I32).map_err(SimFault::Input)??);
            }
            Console::ReadChar => return Ok(read_character(self.input).map_err(SimFault::Input)??),
            Console::Output(_) | Console::Write => writeln!(self.output, "{number}"),
            Console::OutputChar(_) | Console::WriteChar => {
                self.output.write_all(&[value as u8, b'\n'])
            }
            Console::Out(text) => writeln!(self.output, "{}{number}", &self.listing.strings[text]),
        };
        printed.map(|()| 0).map_err(SimFault::Output)
    }

    /// Prints the cycle's operations with the registers that they read. None is a stall.
    fn trace(&mut self, instruction: &[Operation]) -> Result<(), SimFault> {
        let Some(text) = self.simulator.trace else {
            return Ok(());
        };
        let show = |operation: &Operation| {
            let words: Vec<_> = text[operation.span.clone()].split_whitespace().collect();
            let reads = operation.uses.iter().map(|&register| {
                format!(
                    " ({} = {})",
                    self.listing.registers[register],
                    self.values[register].cast_signed()
                )
            });
            reads.fold(words.join(" "), |line, read| line + &read)
        };
        let shown: Vec<_> = instruction.iter().map(show).collect();
        let line = if shown.is_empty() {
            "stall".to_owned()
        } else {
            shown.join("; ")
        };
        writeln!(self.output, "{}:\t[{line}]", self.totals.cycles).map_err(SimFault::Output)
    }
}
