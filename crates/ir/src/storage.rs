//! What operations read and overwrite, in the smallest parts that can be overwritten alone.

use smallvec::SmallVec;

use crate::{
    Access, Class, Console, GlobalId, Machine, Op, Opcode, Operand, Place, Reg, Slot, VReg,
};

/// Anything that holds a value, but for memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Virtual(VReg),
    Register(Class, Reg),
    Slot(Slot),
    Global(GlobalId),
}

impl Storage {
    /// Two for a pair.
    pub fn of(operand: Operand, machine: Option<&Machine>) -> impl Iterator<Item = Self> + use<> {
        let (first, second) = match operand.place {
            Place::Virtual(vreg) => (Self::Virtual(vreg), None),
            Place::Slot(slot) => (Self::Slot(slot), None),
            Place::Register(reg) => {
                let is_pair = machine.is_some_and(|machine| machine.width(operand.ty) == 2);
                let register = |reg| Self::Register(operand.ty.class(), reg);
                (register(reg), is_pair.then(|| register(Reg(reg.0 | 1))))
            }
        };
        [first].into_iter().chain(second)
    }

    pub fn read_by(op: &Op, machine: Option<&Machine>) -> SmallVec<[Self; 4]> {
        let mut all = SmallVec::from_iter(op.uses.iter().flat_map(|&it| Self::of(it, machine)));
        if let Opcode::GetGlobal(global) = op.opcode {
            all.push(Self::Global(global));
        }
        all
    }

    /// Its results. What it clobbers is not among them.
    pub fn written_by(op: &Op, machine: Option<&Machine>) -> SmallVec<[Self; 4]> {
        let mut all = SmallVec::from_iter(op.defs.iter().flat_map(|&it| Self::of(it, machine)));
        if let Opcode::SetGlobal(global) = op.opcode {
            all.push(Self::Global(global));
        }
        all
    }
}

/// The memory that one operation touches: `bytes` from the sum of `registers` and `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Footprint<'a> {
    pub registers: &'a [Operand],
    pub offset: u32,
    pub bytes: u32,
    pub is_write: bool,
}

impl<'a> Footprint<'a> {
    /// Of anything but a call.
    pub fn of(op: &'a Op) -> Option<Self> {
        let (registers, offset, bytes) = match op.opcode {
            Opcode::Load(access, offset) => (&op.uses[..], offset, access.bytes(op.defs[0].ty)),
            Opcode::Store(access, offset) => (&op.uses[1..], offset, access.bytes(op.uses[0].ty)),
            Opcode::Reread(offset) => (&op.uses[..], offset, Access::Whole.bytes(op.defs[0].ty)),
            Opcode::Console(Console::Output(offset)) => (&op.uses[..], offset, 4),
            Opcode::Console(Console::OutputChar(offset)) => (&op.uses[..], offset, 1),
            _ => return None,
        };
        let is_write = matches!(op.opcode, Opcode::Store(..));
        Some(Self {
            registers,
            offset,
            bytes,
            is_write,
        })
    }
}
