//! A course program as it was written.

use std::ops::Range;

use smallvec::SmallVec;
use spillway_ir::{Console, DataSegment, Opcode, PrimaryMap, Strings, VReg, Work};

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    /// `None` is `nop`.
    pub(crate) opcode: Option<Opcode>,
    /// As in the IR, but that a store may have two registers in its address.
    pub(crate) uses: SmallVec<[VReg; 3]>,
    pub(crate) result: Option<VReg>,
    /// Indices of instructions. One past the last is the end of the program.
    pub(crate) targets: SmallVec<[usize; 2]>,
    pub(crate) span: Range<usize>,
}

impl Operation {
    pub(crate) fn registers(&self) -> impl Iterator<Item = VReg> {
        self.uses.iter().copied().chain(self.result)
    }

    pub(crate) fn work(&self) -> Work {
        self.opcode.map_or(Work::Other, Work::of_opcode)
    }

    pub(crate) fn is_terminator(&self) -> bool {
        self.opcode.is_some_and(Opcode::is_terminator)
    }
}

/// Operations that issue together. All of them read before any writes.
pub(crate) type Instruction = SmallVec<[Operation; 1]>;

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub(crate) instructions: Vec<Instruction>,
    /// In lower case, and without leading zeros.
    pub(crate) registers: PrimaryMap<VReg, String>,
    pub(crate) strings: Strings,
    /// What its `dis` and `dcs` lines put in memory.
    pub data: Vec<DataSegment>,
    /// The same, as lines.
    pub(crate) directives: Vec<String>,
}

impl Listing {
    pub fn reads_input(&self) -> bool {
        let mut opcodes = self
            .instructions
            .iter()
            .flatten()
            .filter_map(|operation| operation.opcode);
        opcodes.any(|opcode| matches!(opcode, Opcode::Console(Console::Read | Console::ReadChar)))
    }

    /// The most operations in one instruction.
    pub fn width(&self) -> usize {
        self.instructions
            .iter()
            .map(SmallVec::len)
            .max()
            .unwrap_or(0)
    }
}
