//! The addresses that a program uses, which its spills must stay clear of.
//!
//! If every address is a constant, the code alone gives them. Otherwise a run does. That run may
//! lack some input, so it tracks which values depend on what is missing (taint analysis). It stops
//! when one becomes an address or decides a branch, since another input would then go elsewhere.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::{ControlFlow, Range};

use fixedbitset::FixedBitSet;
use spillway_interp::Cause;
use spillway_ir::{Access, Console, EntityRef, Memory, Opcode, Routine, SecondaryMap, VReg};

use crate::listing::{Listing, Operation};
use crate::simulate::{Observer, SimError, SimFault, Simulator, bytes, memory_access};

const WORD_BYTES: u32 = 4;

/// A set of words of memory.
#[derive(Clone, Debug)]
pub struct Footprint(FixedBitSet);

/// The input that a run is given.
pub struct Given<'a> {
    /// What `read` takes.
    pub stream: Option<&'a mut dyn BufRead>,
    /// Whether the simulator's flags are known, so that the rest of memory starts as zeros.
    pub has_preloads: bool,
}

/// Input that was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Preloads,
    Stream,
}

/// Why a run may not have met every address.
#[derive(Debug)]
pub enum Incomplete {
    /// With the operation that depends on it.
    Missing(Missing, Range<usize>),
    Failed(SimError),
}

impl Footprint {
    /// The program's data alone.
    fn new(memory: &Memory) -> Self {
        let words = memory.bytes().div_ceil(WORD_BYTES.into());
        let mut footprint = Self(FixedBitSet::with_capacity(words as usize));
        for segment in &memory.data {
            let start = u64::from(segment.address);
            footprint.insert(start..start + segment.bytes.len() as u64);
        }
        footprint
    }

    /// The part of these bytes that is in memory.
    fn words(&self, bytes: Range<u64>) -> Range<usize> {
        let (start, end) = (
            bytes.start / u64::from(WORD_BYTES),
            bytes.end.div_ceil(WORD_BYTES.into()),
        );
        (start as usize).min(self.0.len())..(end as usize).min(self.0.len())
    }

    fn insert(&mut self, bytes: Range<u64>) {
        self.0.insert_range(self.words(bytes));
    }

    /// `None` unless every address in the routine is a constant, which optimising it first makes
    /// more likely.
    pub fn of_code(routine: &Routine, memory: &Memory) -> Option<Self> {
        let (mut constants, mut is_defined) = (
            SecondaryMap::<VReg, Option<u32>>::new(),
            SecondaryMap::<VReg, bool>::new(),
        );
        for op in routine.ops() {
            for vreg in op.defs.iter().filter_map(|def| def.vreg()) {
                constants[vreg] = match op.opcode {
                    Opcode::Const(bits) if !is_defined[vreg] => Some(bits as u32),
                    _ => None,
                };
                is_defined[vreg] = true;
            }
        }
        let mut footprint = Self::new(memory);
        for op in routine.ops() {
            if let Some((access, offset, registers)) = memory_access(op.opcode, &op.uses) {
                let address = registers.iter().try_fold(offset, |sum, register| {
                    Some(sum.wrapping_add(constants[register.vreg()?]?))
                });
                footprint.insert(bytes(access, address?));
            }
        }
        Some(footprint)
    }

    /// Runs the program to its end, or as far as the given input decides its addresses.
    pub fn of_run(
        simulator: &Simulator,
        listing: &Listing,
        memory: &Memory,
        given: Given,
    ) -> (Self, Option<Incomplete>) {
        let mut taint = Taint::new(memory, &given);
        let mut placeholder = BufReader::new(Ones);
        let stream: &mut dyn BufRead = match given.stream {
            Some(stream) => stream,
            None => &mut placeholder,
        };
        let ran = simulator.observe(listing, memory, stream, &mut io::sink(), &mut taint);
        let incomplete = match ran {
            Ok(_) => taint.stopped,
            Err(error) => match (&error.fault, taint.last_operands) {
                (SimFault::Trap(Cause::MissingInput(_) | Cause::MissingCharacter), _) => {
                    Some(Incomplete::Missing(Missing::Stream, error.span))
                }
                (SimFault::Trap(_), Some(missing)) => {
                    Some(Incomplete::Missing(missing, error.span))
                }
                // That is how the program ends on this input.
                (SimFault::Trap(_) | SimFault::OutsideMemory { .. }, _) => None,
                _ => Some(Incomplete::Failed(error)),
            },
        };
        (taint.footprint, incomplete)
    }

    /// The lowest of these addresses that the program uses.
    pub fn first_in(&self, area: Range<u32>) -> Option<u32> {
        let mut words = self.words(area.start.into()..area.end.into());
        words
            .find(|&word| self.0[word])
            .map(|word| word as u32 * WORD_BYTES)
    }

    /// The highest base at which that many bytes are unused. Data tends to grow upwards from a low
    /// address, so that leaves it most room on other inputs.
    pub fn highest_gap(&self, size: u32, memory: &Memory) -> Option<u32> {
        let needed = size.div_ceil(WORD_BYTES) as usize;
        let mut end = (memory.bytes() / u64::from(WORD_BYTES)) as usize;
        for used in self.0.ones().rev() {
            if used + needed < end {
                break;
            }
            end = end.min(used);
        }
        Some(end.checked_sub(needed)? as u32 * WORD_BYTES)
    }
}

/// Stands for input that was not given. Any number and any character can be read from it.
struct Ones;

impl Read for Ones {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        b"1 ".as_slice().read(buffer)
    }
}

/// What a value depends on, if on any missing input.
type Source = Option<Missing>;

struct Taint {
    footprint: Footprint,
    of_stream: Source,
    registers: Vec<Source>,
    /// By byte.
    memory: Vec<Source>,
    /// The writes of the current instruction, which land after all of its reads.
    pending: Vec<(Written, Source)>,
    last_operands: Source,
    stopped: Option<Incomplete>,
}

enum Written {
    Register(VReg),
    Memory(Range<usize>),
}

impl Taint {
    fn new(memory: &Memory, given: &Given) -> Self {
        let unwritten = (!given.has_preloads).then_some(Missing::Preloads);
        let mut sources = vec![unwritten; memory.bytes() as usize];
        for segment in &memory.data {
            sources[segment.address as usize..][..segment.bytes.len()].fill(None);
        }
        Self {
            footprint: Footprint::new(memory),
            of_stream: given.stream.is_none().then_some(Missing::Stream),
            registers: Vec::new(),
            memory: sources,
            pending: Vec::new(),
            last_operands: None,
            stopped: None,
        }
    }

    fn of(&self, registers: &[VReg]) -> Source {
        let sources = registers
            .iter()
            .filter_map(|register| *self.registers.get(register.index())?);
        sources.max()
    }
}

impl Observer for Taint {
    fn execute(
        &mut self,
        operation: &Operation,
        accessed: Option<(Access, u32)>,
    ) -> ControlFlow<()> {
        let Some(opcode) = operation.opcode else {
            return ControlFlow::Continue(());
        };
        let deciding = match memory_access(opcode, &operation.uses) {
            Some((.., address)) => address,
            None if opcode == Opcode::Branch => &operation.uses[..],
            None => &[],
        };
        if let Some(missing) = self.of(deciding) {
            self.stopped = Some(Incomplete::Missing(missing, operation.span.clone()));
            return ControlFlow::Break(());
        }
        let mut source = self.of(&operation.uses);
        self.last_operands = source;
        if let Some((access, address)) = accessed {
            let touched = bytes(access, address);
            self.footprint.insert(touched.clone());
            let touched = touched.start as usize..touched.end as usize;
            // The simulator refuses an address that is outside.
            match (opcode, self.memory.get(touched.clone())) {
                (_, None) => {}
                (Opcode::Store(..), _) => self.pending.push((Written::Memory(touched), source)),
                (_, Some(sources)) => source = sources.iter().copied().max().flatten(),
            }
        }
        if matches!(opcode, Opcode::Console(Console::Read | Console::ReadChar)) {
            source = self.of_stream;
        }
        self.pending.extend(
            operation
                .result
                .map(|result| (Written::Register(result), source)),
        );
        ControlFlow::Continue(())
    }

    fn retire(&mut self) {
        for (written, source) in self.pending.drain(..) {
            match written {
                Written::Memory(bytes) => self.memory[bytes].fill(source),
                Written::Register(register) => {
                    let length = self.registers.len().max(register.index() + 1);
                    self.registers.resize(length, None);
                    self.registers[register.index()] = source;
                }
            }
        }
    }
}
