//! A routine as a plugged-in allocator sees it. Its name and its profile are hidden.

use std::cell::OnceCell;
use std::fmt;

use spillway_ir::analysis::{Cfg, Interference, Liveness, Loops};
use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{
    self as ir, BlockId, Class, EntityRef, Machine, Op, Opcode, Operands, Reg, RegSet,
    SecondaryMap, VReg, text,
};

/// A virtual register. It may be written in several places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) VReg);

impl Value {
    /// Its place in [`Routine::values`].
    pub fn index(self) -> usize {
        self.0.index()
    }
}

/// A machine register, or the pair that an `f64` takes on the thesis's machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    pub(crate) class: Class,
    pub(crate) first: Reg,
    pub(crate) width: u32,
}

impl Register {
    /// Whether writing one destroys the other. Use this and not `==`, which misses half of a pair.
    pub fn overlaps(self, other: Register) -> bool {
        self.class == other.class && self.span().intersects(other.span())
    }

    fn span(self) -> RegSet {
        RegSet::span(self.first, self.width)
    }
}

/// The code to allocate, with its analyses and its machine.
#[derive(Debug)]
pub struct Routine<'a> {
    pub(crate) code: &'a ir::Routine,
    pub(crate) machine: Machine,
    cfg: Cfg,
    loops: Loops,
    liveness: Liveness,
    /// Only an allocator that asks for it pays for it.
    graph: OnceCell<Interference>,
    constants: SecondaryMap<VReg, Option<u64>>,
}

impl<'a> Routine<'a> {
    pub(crate) fn new(code: &'a ir::Routine, machine: Machine) -> Self {
        let (mut constants, mut is_written) = (SecondaryMap::new(), SecondaryMap::<_, bool>::new());
        for op in code.ops() {
            for value in op.defined_vregs() {
                let is_first = !std::mem::replace(&mut is_written[value], true);
                constants[value] = match op.opcode {
                    Opcode::Const(bits) if is_first || constants[value] == Some(bits) => Some(bits),
                    _ => None,
                };
            }
        }
        let cfg = Cfg::new(code);
        Self {
            loops: Loops::new(code, &cfg),
            liveness: Liveness::new(code, &cfg),
            graph: OnceCell::new(),
            code,
            machine,
            cfg,
            constants,
        }
    }

    /// Every value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        self.code.vregs.keys().map(Value)
    }

    /// Every block, in reverse postorder.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block<'_>> + DoubleEndedIterator {
        self.cfg
            .order()
            .iter()
            .map(|&id| Block { routine: self, id })
    }

    /// Every operation, block by block.
    pub fn operations(&self) -> impl DoubleEndedIterator<Item = Operation<'_>> {
        self.blocks().flat_map(Block::operations)
    }

    /// The values that cannot share a register with this one: Chaitin's interference graph.
    pub fn neighbours(&self, value: Value) -> impl ExactSizeIterator<Item = Value> {
        // A graph that is over the limit ends the allocation, which then refuses the routine.
        let build = || {
            self.interference()
                .unwrap_or_else(|too_many| std::panic::resume_unwind(Box::new(too_many)))
        };
        self.graph
            .get_or_init(build)
            .neighbours(value.0)
            .iter()
            .copied()
            .map(Value)
    }

    pub(crate) fn interference(&self) -> Result<Interference, TooManyInterferences> {
        Interference::new(self.code, &self.cfg, &self.liveness)
    }

    /// Whether [`Move::recompute`](super::Move::recompute) can make it.
    pub fn is_constant(&self, value: Value) -> bool {
        self.constant(value).is_some()
    }

    pub(crate) fn constant(&self, value: Value) -> Option<u64> {
        self.constants[value.0]
    }

    /// Every register that could hold the value.
    pub fn registers(&self, value: Value) -> Vec<Register> {
        self.within(value, self.machine.allocatable(self.class(value)))
    }

    /// Two of those, for an allocator that sets some aside for spilled values. They are enough for
    /// any operation, and no value's first overlaps any value's second.
    pub fn temporaries(&self, value: Value) -> [Register; 2] {
        self.set_aside(self.class(value))
            .map(|span| self.within(value, span)[0])
    }

    /// The value's registers that overlap no value's temporaries. There may be none.
    pub fn colours(&self, value: Value) -> Vec<Register> {
        let class = self.class(value);
        let [first, second] = self.set_aside(class);
        self.within(value, self.machine.allocatable(class) - first - second)
    }

    fn class(&self, value: Value) -> Class {
        self.code.vregs[value.0].class()
    }

    /// Temporaries hold nothing across a call, so those that calls clobber go first.
    fn set_aside(&self, class: Class) -> [RegSet; 2] {
        let (width, saved) = (self.machine.widest(class), self.machine.callee_saved(class));
        let all = self.machine.allocatable(class).starts(width);
        let mut starts = (all - saved).iter().chain((all & saved).iter());
        [(); 2].map(|()| RegSet::span(starts.next().expect("a smaller k is refused"), width))
    }

    fn within(&self, value: Value, set: RegSet) -> Vec<Register> {
        let (class, width) = (
            self.class(value),
            self.machine.width(self.code.vregs[value.0]),
        );
        let starts = set.starts(width).iter();
        starts
            .map(|first| Register {
                class,
                first,
                width,
            })
            .collect()
    }
}

/// A basic block. Its last operation is a jump, a branch or a return.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    routine: &'a Routine<'a>,
    pub(crate) id: BlockId,
}

impl<'a> Block<'a> {
    /// A number of its own, below the number of blocks. The entry has 0.
    pub fn index(self) -> usize {
        self.id.index()
    }

    /// How many loops contain it.
    pub fn loop_depth(self) -> u32 {
        self.routine.loops.depth(self.id)
    }

    /// In order. The entry's first operation writes the parameters.
    pub fn operations(self) -> impl ExactSizeIterator<Item = Operation<'a>> + DoubleEndedIterator {
        let count = self.routine.code.blocks[self.id].ops.len();
        (0..count).map(move |position| Operation {
            block: self,
            position,
        })
    }

    pub(crate) fn operation(self, position: usize) -> Option<Operation<'a>> {
        let block = self;
        (position < self.operations().len()).then_some(Operation { block, position })
    }

    /// The blocks that it leads to, each once.
    pub fn successors(self) -> Vec<Block<'a>> {
        self.distinct(self.routine.code.blocks[self.id].targets())
    }

    /// The blocks that lead to it, each once.
    pub fn predecessors(self) -> Vec<Block<'a>> {
        self.distinct(self.routine.cfg.predecessors(self.id))
    }

    fn distinct(self, ids: impl Iterator<Item = BlockId>) -> Vec<Block<'a>> {
        let ids = std::collections::BTreeSet::from_iter(ids);
        ids.into_iter().map(|id| Block { id, ..self }).collect()
    }

    /// The values that are live where it begins.
    pub fn live_in(self) -> impl Iterator<Item = Value> {
        self.routine.liveness.live_in(self.id).map(Value)
    }

    /// The values that are live where it ends.
    pub fn live_out(self) -> impl Iterator<Item = Value> {
        self.routine.liveness.live_out(self.id).map(Value)
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.id)
    }
}

/// An operation. It reads all of its operands before it writes any result. `{:?}` shows its ILOC.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    block: Block<'a>,
    pub(crate) position: usize,
}

impl<'a> Operation<'a> {
    pub(crate) fn op(self) -> &'a Op {
        &self.block.routine.code.blocks[self.block.id].ops[self.position]
    }

    /// The block that it is in.
    pub fn block(self) -> Block<'a> {
        self.block
    }

    /// The values that it reads, each once. They are at most two, unless it [takes memory](Self::takes_memory).
    pub fn reads(self) -> impl Iterator<Item = Value> {
        values(&self.op().uses)
    }

    /// The values that it writes: at most one, unless it [takes memory](Self::takes_memory).
    pub fn writes(self) -> impl Iterator<Item = Value> {
        values(&self.op().defs)
    }

    /// Whether its values may be in memory, at the price of a load or store each. That is so for a
    /// call, a return and the entry.
    pub fn takes_memory(self) -> bool {
        self.op().opcode.takes_slots()
    }

    /// Whether it is a call. An allocator need not care: what a call clobbers is saved for it.
    pub fn is_call(self) -> bool {
        self.op().opcode.is_call()
    }

    /// Its source and destination, if it is a copy. Giving both one register removes it.
    pub fn as_copy(self) -> Option<(Value, Value)> {
        let (from, to) = self.op().as_copy()?;
        Some((Value(from.vreg()?), Value(to.vreg()?)))
    }
}

impl fmt::Debug for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::print_op(self.op()))
    }
}

fn values(operands: &Operands) -> impl Iterator<Item = Value> {
    let firsts = operands
        .iter()
        .enumerate()
        .filter(|&(at, it)| !operands[..at].contains(it));
    firsts.filter_map(|(_, operand)| operand.vreg().map(Value))
}
