//! The flat code that routines are lowered to.
//!
//! Instructions take 16 bytes and name cells of the activation's frame. Edges are numbered through
//! the whole program, and so are returns among them. A cell may hold rubbish above a 32-bit
//! value, as when `%r3` is read after `%l3` was written, so readers look at the low half alone.

use rustc_hash::FxHashMap;
use spillway_ir::{
    BinaryOp, Builtin, Console, EntityRef, GlobalId, OpId, PrimaryMap, RoutineId, StringId, Type,
    UnaryOp,
};

use crate::clock::{Held, Holder, Tick};

/// An index into a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub u32);

impl Cell {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Hands `$callback` the binary operations that have instructions of their own: first those on
/// i32, with their immediate forms, then those of other types.
macro_rules! with_specialised {
    ($callback:ident) => {
        $callback! {
            [
                Add: AddI32 AddImm, Sub: SubI32 SubImm, Mul: MulI32 MulImm,
                And: AndI32 AndImm, Or: OrI32 OrImm, Xor: XorI32 XorImm,
                Shl: ShlI32 ShlImm, Shr: ShrI32 ShrImm, ShrU: ShrUI32 ShrUImm,
                Eq: EqI32 EqImm, Ne: NeI32 NeImm,
                Lt: LtI32 LtImm, Le: LeI32 LeImm, Gt: GtI32 GtImm, Ge: GeI32 GeImm,
                LtU: LtUI32 LtUImm, LeU: LeUI32 LeUImm, GtU: GtUI32 GtUImm, GeU: GeUI32 GeUImm,
            ]
            [
                Add I64: AddI64, Sub I64: SubI64, Mul I64: MulI64,
                And I64: AndI64, Or I64: OrI64, Xor I64: XorI64,
                Shl I64: ShlI64, ShrU I64: ShrUI64,
                Add F32: AddF32, Sub F32: SubF32, Mul F32: MulF32, Div F32: DivF32,
                Add F64: AddF64, Sub F64: SubF64, Mul F64: MulF64, Div F64: DivF64,
                Lt F64: LtF64, Le F64: LeF64, Gt F64: GtF64, Ge F64: GeF64,
            ]
        }
    };
}
pub(crate) use with_specialised;

macro_rules! instructions {
    ([$($op32:ident: $cells:ident $imm:ident,)*] [$($op:ident $ty:ident: $other:ident,)*]) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Instr {
            $($cells { to: Cell, left: Cell, right: Cell },)*
            $($imm { to: Cell, left: Cell, right: u32 },)*
            $($other { to: Cell, left: Cell, right: Cell },)*
            Binary { op: BinaryOp, ty: Type, to: Cell, left: Cell, right: Cell },
            Unary { op: UnaryOp, from_ty: Type, to_ty: Type, to: Cell, from: Cell },
            Const { to: Cell, bits: u64 },
            Copy32 { to: Cell, from: Cell },
            Copy64 { to: Cell, from: Cell },
            /// Reads the half of `from` that starts at bit `shift`.
            GetHalf { to: Cell, from: Cell, shift: u8 },
            /// Writes the half of `to` that starts at bit `shift`, and keeps the other.
            SetHalf { to: Cell, from: Cell, shift: u8 },
            Load8(Transfer),
            Load16(Transfer),
            Load32(Transfer),
            Load64(Transfer),
            Store8(Transfer),
            Store16(Transfer),
            Store32(Transfer),
            Store64(Transfer),
            /// Course ILOC's word. These two have no offset.
            LoadWord(Transfer),
            StoreWord(Transfer),
            /// In a watched run, in place of the loads and stores above that have a size in their name.
            WatchedLoad(u8, Transfer),
            WatchedStore(u8, Transfer),
            GetGlobal { to: Cell, global: GlobalId },
            SetGlobal { from: Cell, global: GlobalId },
            Jump { edge: u32 },
            /// Its edges are `edge` and the next.
            Branch { edge: u32, condition: Cell },
            /// `table` indexes [`Code::tables`].
            Table { table: u32, index: Cell },
            /// `site` indexes [`Code::sites`].
            Call { site: u32 },
            Return { edge: u32, site: u32 },
            Trap,
            /// Only in a timed run. `tick` indexes [`Code::ticks`].
            Tick { tick: u32 },
            Drain { routine: RoutineId },
            /// Does nothing, but lets the host's stack unwind.
            Pause,
        }

        impl Instr {
            pub(crate) fn binary(op: BinaryOp, ty: Type, to: Cell, left: Cell, right: Cell) -> Self {
                match (op, ty) {
                    $((BinaryOp::$op32, Type::I32) => Instr::$cells { to, left, right },)*
                    $((BinaryOp::$op, Type::$ty) => Instr::$other { to, left, right },)*
                    _ => Instr::Binary { op, ty, to, left, right },
                }
            }

            /// The immediate form of an operation on i32, if it has one.
            pub(crate) fn immediate(op: BinaryOp, to: Cell, left: Cell, right: u32) -> Option<Self> {
                match op {
                    $(BinaryOp::$op32 => Some(Instr::$imm { to, left, right }),)*
                    _ => None,
                }
            }
        }
    };
}
with_specialised!(instructions);

impl Instr {
    pub(crate) fn watched(self) -> Self {
        match self {
            Instr::Load8(transfer) => Instr::WatchedLoad(1, transfer),
            Instr::Load16(transfer) => Instr::WatchedLoad(2, transfer),
            Instr::Load32(transfer) => Instr::WatchedLoad(4, transfer),
            Instr::Load64(transfer) => Instr::WatchedLoad(8, transfer),
            Instr::Store8(transfer) => Instr::WatchedStore(1, transfer),
            Instr::Store16(transfer) => Instr::WatchedStore(2, transfer),
            Instr::Store32(transfer) => Instr::WatchedStore(4, transfer),
            Instr::Store64(transfer) => Instr::WatchedStore(8, transfer),
            other => other,
        }
    }
}

const _: () = assert!(size_of::<Instr>() == 16);

/// The operands of a load, which zero-extends, or of a store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub value: Cell,
    pub address: Cell,
    pub offset: u32,
}

/// An argument or a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub cell: Cell,
    pub ty: Type,
}

impl Value {
    #[inline]
    pub(crate) fn read(self, frame: &[u64]) -> u64 {
        frame[self.cell.index()] & (u64::MAX >> (64 - 8 * self.ty.bytes()))
    }
}

/// Equal for equal lists of parameter and result types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signature(pub u32);

/// Where a call or a return goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Routine(RoutineId),
    Indirect(Cell, Signature),
    Runtime(Service),
    Caller,
}

/// What the run-time system is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Service {
    Builtin(Builtin),
    Console(Console),
    Host { module: StringId, name: StringId },
}

/// A call or a return. It lists no value that travels in the shared register file.
#[derive(Debug)]
pub(crate) struct CallSite {
    pub callee: Callee,
    pub arguments: Vec<Value>,
    pub results: Vec<Value>,
    /// The caller's cells that hold poison once a routine returns.
    pub clobbered: Vec<Cell>,
    /// Of a call: its block's [`crate::work`] since the call before. A return's is in its edge.
    pub work: u32,
}

/// The edges of a jump table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JumpTable {
    pub first_edge: u32,
    pub last_index: u32,
}

/// The frame of a new activation.
#[derive(Debug)]
pub(crate) struct NewFrame {
    /// The shared file and the virtual registers come first, and end here.
    pub vregs: usize,
    /// Those that may be read before they are written. The rest need no clearing.
    pub zeroed: Vec<Cell>,
    /// The other cells start as poison.
    pub size: usize,
}

/// What a call needs to know of a routine.
#[derive(Debug)]
pub(crate) struct Entry {
    pub pc: usize,
    pub signature: Signature,
    pub parameters: Vec<Value>,
    pub frame: NewFrame,
}

/// A lowered program.
#[derive(Debug, Default)]
pub(crate) struct Code {
    pub instrs: Vec<Instr>,
    /// For each instruction, the position in its routine of the operation that it belongs to.
    pub positions: Vec<OpId>,
    /// For each edge, the first instruction of its target; for a return or trap, anything.
    pub targets: Vec<u32>,
    pub tables: Vec<JumpTable>,
    pub sites: Vec<CallSite>,
    pub entries: PrimaryMap<RoutineId, Entry>,
    /// The cells of the shared register file.
    pub shared: usize,
    pub ticks: Vec<Tick>,
    pub holders: FxHashMap<Held, Holder>,
}

impl Code {
    /// Gives the instructions added since the last call to the operation at `position`.
    pub(crate) fn attribute(&mut self, position: usize) {
        self.positions
            .resize(self.instrs.len(), OpId::new(position));
    }
}
