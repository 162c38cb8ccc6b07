//! Routines as control-flow graphs.

use smallvec::SmallVec;

use crate::{
    BlockId, BlockOrigin, EdgeId, EntityRef, Machine, Op, OpId, Opcode, Operand, Origin, Place,
    PrimaryMap, Slot, Type, VReg,
};

/// An edge out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub target: BlockId,
    /// The edge of the allocator's input that is taken exactly as often. `None` until stamped.
    pub origin: Option<EdgeId>,
}

impl Edge {
    pub fn to(target: BlockId) -> Self {
        Self {
            target,
            origin: None,
        }
    }
}

/// A basic block. Its last operation, and no other, is a terminator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub ops: Vec<Op>,
    pub successors: SmallVec<[Edge; 2]>,
    pub origin: BlockOrigin,
}

impl Block {
    #[inline]
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self.successors.iter().map(|edge| edge.target)
    }

    #[inline]
    pub fn ends_in_jump(&self) -> bool {
        self.ops.last().is_some_and(|op| op.opcode.is_jump())
    }

    #[inline]
    pub fn ends_in_fall(&self) -> bool {
        self.ops.last().is_some_and(|op| op.opcode == Opcode::Fall)
    }

    /// Adds operations just before the terminator.
    pub fn append(&mut self, ops: impl IntoIterator<Item = Op>) {
        let terminator = self.ops.pop();
        self.ops.extend(ops);
        self.ops.extend(terminator);
    }
}

/// A routine. Block 0 is the entry: it has no predecessors, and opens with [`Opcode::Enter`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Routine {
    pub name: String,
    pub results: Vec<Type>,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// Empty once the routine is allocated.
    pub vregs: PrimaryMap<VReg, Type>,
    /// Whether an allocation may only add moves, and delete copies. It may then recompute, delete or
    /// commute nothing.
    pub moves_only: bool,
}

impl Routine {
    /// A routine with no blocks yet.
    pub fn new(name: impl Into<String>, results: Vec<Type>) -> Self {
        Self {
            name: name.into(),
            results,
            blocks: PrimaryMap::new(),
            vregs: PrimaryMap::new(),
            moves_only: false,
        }
    }

    #[inline]
    pub fn entry(&self) -> BlockId {
        BlockId::new(0)
    }

    pub fn parameters(&self) -> &[Operand] {
        let enter = self.blocks.values().next().and_then(|b| b.ops.first());
        enter.map_or(&[], |op| &op.defs)
    }

    /// A new virtual register.
    pub fn fresh(&mut self, ty: Type) -> Operand {
        Operand::virt(self.vregs.push(ty), ty)
    }

    pub fn operand(&self, vreg: VReg) -> Operand {
        Operand::virt(vreg, self.vregs[vreg])
    }

    /// Every operation, in block order.
    #[inline]
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.values().flat_map(|block| &block.ops)
    }

    pub fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        self.blocks.values_mut().flat_map(|block| &mut block.ops)
    }

    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.ops().flat_map(Op::operands)
    }

    /// Static operations, less the free ones.
    pub fn size(&self) -> usize {
        self.ops().filter(|op| !op.opcode.is_free()).count()
    }

    pub fn edge_count(&self) -> usize {
        self.blocks.values().map(|b| b.successors.len()).sum()
    }

    /// One more than the highest slot that the routine names.
    pub fn slot_count(&self) -> usize {
        let mut count = 0;
        self.operands().for_each(|operand| {
            if let Place::Slot(slot) = operand.place {
                count = count.max(slot.index() + 1);
            }
        });
        count
    }

    /// How many of the first slots are set aside for what it passes on the stack.
    pub fn outgoing_area(&self) -> usize {
        let passed = self
            .ops()
            .filter_map(|op| Some(op.constraints.as_ref()?.outgoing()));
        passed.max().unwrap_or(0)
    }

    /// The size of each slot: that of the largest value which it holds.
    pub fn slot_sizes(&self, machine: &Machine) -> PrimaryMap<Slot, u32> {
        let mut sizes = PrimaryMap::<Slot, u32>::from(vec![1; self.slot_count()]);
        for operand in self.operands() {
            if let Place::Slot(slot) = operand.place {
                sizes[slot] = sizes[slot].max(machine.slot_size(operand.ty.class()));
            }
        }
        sizes
    }

    /// The size of its own frame: parameters on the stack lie in the caller's.
    pub fn frame_size(&self, machine: &Machine) -> u32 {
        let enter = self.ops().next().filter(|enter| enter.passes_on_stack());
        let incoming = enter
            .iter()
            .flat_map(|enter| &enter.defs)
            .filter(|def| def.is_slot());
        let incoming: u32 = incoming.map(|def| machine.slot_size(def.ty.class())).sum();
        self.slot_sizes(machine).values().sum::<u32>() - incoming
    }

    /// Of an unallocated routine: whether it asks more of an allocator than its machine does.
    pub fn states_constraints(&self) -> bool {
        let states = |op: &Op| op.constraints.is_some() || op.opcode.is_opaque();
        self.moves_only || self.ops().any(states)
    }

    /// Whether any operand is a machine register or a slot.
    pub fn is_allocated(&self) -> bool {
        self.operands().any(|operand| operand.vreg().is_none())
    }

    /// Keeps the blocks of `order`, in that order. No kept block may lead to a dropped one.
    pub fn reorder_blocks(&mut self, order: &[BlockId]) {
        let mut renamed = vec![self.entry(); self.blocks.len()];
        let mut blocks = PrimaryMap::with_capacity(order.len());
        for &old in order {
            renamed[old.index()] = blocks.push(std::mem::take(&mut self.blocks[old]));
        }
        for edge in blocks
            .values_mut()
            .flat_map(|b: &mut Block| &mut b.successors)
        {
            edge.target = renamed[edge.target.index()];
        }
        self.blocks = blocks;
    }

    /// Makes the routine its own origin, and numbers its virtual registers by first appearance.
    ///
    /// Allocators take stamped routines, and profiles refer to their numbering.
    pub fn stamp(&mut self) {
        let (mut ops, mut edges) = ((0..).map(OpId::new), (0..).map(EdgeId::new));
        for (id, block) in self.blocks.iter_mut() {
            block.origin = BlockOrigin::Input(id);
            for (op, origin) in block.ops.iter_mut().zip(&mut ops) {
                op.origin = Origin::Input(origin);
            }
            for (edge, origin) in block.successors.iter_mut().zip(&mut edges) {
                edge.origin = Some(origin);
            }
        }
        self.compact_vregs();
    }

    /// Numbers the virtual registers by first appearance, and forgets the unused ones.
    pub fn compact_vregs(&mut self) {
        let mut renamed = vec![None; self.vregs.len()];
        let mut vregs = PrimaryMap::new();
        for operand in self.ops_mut().flat_map(Op::operands_mut) {
            if let Place::Virtual(old) = &mut operand.place {
                *old = *renamed[old.index()].get_or_insert_with(|| vregs.push(operand.ty));
            }
        }
        self.vregs = vregs;
    }
}
