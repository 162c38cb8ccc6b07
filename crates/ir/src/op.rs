//! Operations and their operands.

use std::convert::identity;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{
    BinaryOp, Builtin, Class, Constraint, Constraints, Effects, Insertion, Opcode, Origin, Reason,
    Reg, Slot, Type, UnaryOp, VReg,
};

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Virtual(VReg),
    /// A register of the value's class; for a pair, the first of the two.
    Register(Reg),
    Slot(Slot),
}

/// A typed reference to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
}

pub type Operands = SmallVec<[Operand; 2]>;

impl Operand {
    #[inline]
    pub fn new(place: Place, ty: Type) -> Self {
        Self { place, ty }
    }

    #[inline]
    pub fn virt(vreg: VReg, ty: Type) -> Self {
        Self::new(Place::Virtual(vreg), ty)
    }

    #[inline]
    pub fn vreg(self) -> Option<VReg> {
        match self.place {
            Place::Virtual(vreg) => Some(vreg),
            _ => None,
        }
    }

    #[inline]
    pub fn is_slot(self) -> bool {
        matches!(self.place, Place::Slot(_))
    }
}

/// An operation. It reads all of its uses before it writes any result, unless its constraints say
/// otherwise.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Op {
    pub opcode: Opcode,
    pub uses: Operands,
    pub defs: Operands,
    pub origin: Origin,
    /// Shared, so that copying a routine does not copy them.
    pub constraints: Option<Arc<Constraints>>,
}

/// A `SmallVec` clones one element at a time.
impl Clone for Op {
    #[inline]
    fn clone(&self) -> Self {
        self.with_places(|operand| operand.place)
    }
}

/// Fixed-size copies need no call to `memcpy`.
#[inline(always)]
fn operands(list: &[Operand], mut map: impl FnMut(Operand) -> Operand) -> Operands {
    match *list {
        [] => Operands::new(),
        [only] => Operands::from_buf_and_len([map(only); 2], 1),
        [first, second] => Operands::from_buf([map(first), map(second)]),
        _ => Operands::from_vec(list.iter().copied().map(map).collect()),
    }
}

impl Op {
    #[inline]
    pub fn new(opcode: Opcode, uses: &[Operand], defs: &[Operand]) -> Self {
        Self {
            opcode,
            uses: operands(uses, identity),
            defs: operands(defs, identity),
            origin: Origin::New,
            constraints: None,
        }
    }

    #[inline]
    pub fn copy(from: Operand, to: Operand) -> Self {
        Self::new(Opcode::Copy, &[from], &[to])
    }

    #[inline]
    pub fn constant(bits: u64, to: Operand) -> Self {
        Self::new(Opcode::Const(bits), &[], &[to])
    }

    /// The same operation in other places, which are asked for in the order of [`Self::operands`].
    #[inline]
    pub fn with_places(&self, mut place: impl FnMut(Operand) -> Place) -> Self {
        let mut moved = |operand: Operand| Operand::new(place(operand), operand.ty);
        Self {
            opcode: self.opcode,
            uses: operands(&self.uses, &mut moved),
            defs: operands(&self.defs, &mut moved),
            origin: self.origin,
            constraints: self.constraints.clone(),
        }
    }

    pub fn jump() -> Self {
        Self::new(Opcode::Jump, &[], &[])
    }

    /// Marks a copy, constant, reread or jump as an allocator's addition.
    #[inline]
    pub fn inserted(mut self, reason: Reason) -> Self {
        let kind = match self.opcode {
            Opcode::Jump => Insertion::Jump,
            Opcode::Const(_) | Opcode::Reread(_) => Insertion::Remat,
            _ if self.uses.iter().any(|from| from.is_slot()) => Insertion::Load,
            _ if self.defs.iter().any(|to| to.is_slot()) => Insertion::Store,
            _ => Insertion::Copy,
        };
        self.origin = Origin::Inserted(kind, reason);
        self
    }

    /// The source and destination, if this is a copy.
    #[inline]
    pub fn as_copy(&self) -> Option<(Operand, Operand)> {
        match (self.opcode, &self.uses[..], &self.defs[..]) {
            (Opcode::Copy, &[from], &[to]) => Some((from, to)),
            _ => None,
        }
    }

    /// Whether an allocator may give any of its operands a slot, for the price of a load or store.
    #[inline]
    pub fn takes_slots(&self) -> bool {
        self.opcode.takes_slots() && self.constraints.is_none()
    }

    /// Whether the slots that it names are places on the stack, and so cost nothing here.
    #[inline]
    pub fn passes_on_stack(&self) -> bool {
        let constraints = self.constraints.as_deref();
        constraints.is_some_and(|all| all.iter().any(|each| each == Constraint::Stack))
    }

    /// Whether each slot that it names costs a load or a store beside the operation itself.
    #[inline]
    pub fn pays_for_slots(&self) -> bool {
        let may_name_one = self.opcode.takes_slots() || self.constraints.is_some();
        may_name_one && self.opcode != Opcode::Copy && !self.passes_on_stack()
    }

    /// The index of the first use that must share its register with a result.
    #[inline]
    pub fn tied_use(&self) -> Option<usize> {
        let mut uses = self.constraints.as_ref()?.uses.iter();
        uses.position(|each| matches!(each, Constraint::Tied(_)))
    }

    /// The uses, then the results.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.uses.iter().chain(&self.defs)
    }

    #[inline]
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.uses.iter_mut().chain(&mut self.defs)
    }

    #[inline]
    pub fn used_vregs(&self) -> impl Iterator<Item = VReg> {
        self.uses.iter().filter_map(|operand| operand.vreg())
    }

    #[inline]
    pub fn defined_vregs(&self) -> impl Iterator<Item = VReg> {
        self.defs.iter().filter_map(|operand| operand.vreg())
    }

    #[inline]
    pub fn effects(&self) -> Effects {
        let mut effects = Effects::NONE;
        match self.opcode {
            Opcode::Load(..) => (effects.reads, effects.may_trap) = (true, true),
            Opcode::Store(..) => (effects.writes, effects.may_trap) = (true, true),
            Opcode::Reread(_) | Opcode::GetGlobal(_) | Opcode::Builtin(Builtin::MemorySize) => {
                effects.reads = true
            }
            Opcode::SetGlobal(_) => effects.writes = true,
            Opcode::Console(_) | Opcode::Opaque(..) => effects = Effects::ALL,
            opcode if opcode.is_call() => effects = Effects::ALL,
            Opcode::Trap => effects.may_trap = true,
            Opcode::Unary(UnaryOp::Convert | UnaryOp::ConvertU) => {
                effects.may_trap = self.uses.iter().all(|from| from.ty.class() == Class::Float)
                    && self.defs.iter().all(|to| to.ty.class() == Class::Int);
            }
            Opcode::Binary(op) => effects.may_trap = self.division_may_trap(op, None),
            Opcode::BinaryImm(op, bits) => {
                effects.may_trap = self.division_may_trap(op, Some(bits));
            }
            _ => {}
        }
        effects
    }

    fn division_may_trap(&self, op: BinaryOp, divisor: Option<u64>) -> bool {
        use BinaryOp::*;
        if !matches!(op, Div | DivU | Rem | RemU) {
            return false;
        }
        let minus_one = match self.uses.first().map(|left| left.ty) {
            Some(Type::I32) => u64::from(u32::MAX),
            Some(Type::I64) => u64::MAX,
            _ => return false,
        };
        divisor.is_none_or(|bits| bits == 0 || (op == Div && bits == minus_one))
    }

    /// Whether the operation may be deleted when nothing reads its results.
    #[inline]
    pub fn is_removable(&self) -> bool {
        let effects = self.effects();
        let observable = effects.writes || effects.input_output || effects.may_trap;
        !observable && self.opcode != Opcode::Enter && !self.opcode.is_terminator()
    }
}
