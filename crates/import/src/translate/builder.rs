//! Builds a routine's graph without empty or unreachable blocks.
//!
//! A block is made only when an operation needs one. Until then control is a set of edges that
//! have no target yet, and a jump from there just hands those edges on.

use std::mem;

use spillway_ir::{Block, BlockId, Edge, Op, OpId, Opcode, Operand, Origin, Routine, Type};

/// Edges that lead to the same place, as yet unknown.
#[derive(Default)]
pub(super) struct Dangling(Vec<(BlockId, usize)>);

impl Dangling {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Moves the smaller set, so that edges leave a deep nest in less than quadratic time.
    pub(super) fn merge(&mut self, mut other: Dangling) {
        if self.0.len() < other.0.len() {
            mem::swap(self, &mut other);
        }
        self.0.append(&mut other.0);
    }
}

/// Where the next operation goes.
enum Cursor {
    In(BlockId),
    /// Unreachable if there are no edges.
    After(Dangling),
}

pub(super) struct Builder {
    routine: Routine,
    cursor: Cursor,
    /// Of the current operator, from the start of the body. It is each operation's origin.
    pub position: u32,
}

impl Builder {
    /// `routine` has no blocks yet.
    pub(super) fn new(mut routine: Routine) -> Self {
        let cursor = Cursor::In(routine.blocks.push(Block::default()));
        Self {
            routine,
            cursor,
            position: 0,
        }
    }

    pub(super) fn finish(self) -> Routine {
        self.routine
    }

    pub(super) fn fresh(&mut self, ty: Type) -> Operand {
        self.routine.fresh(ty)
    }

    pub(super) fn is_reachable(&self) -> bool {
        !matches!(&self.cursor, Cursor::After(edges) if edges.is_empty())
    }

    /// The cursor must be reachable.
    pub(super) fn emit(&mut self, mut op: Op) -> BlockId {
        op.origin = Origin::Input(OpId::from_u32(self.position));
        let block = self.block();
        self.routine.blocks[block].ops.push(op);
        block
    }

    /// Ends the block, and gives its edges one by one.
    pub(super) fn terminate(
        &mut self,
        op: Op,
        successors: usize,
    ) -> impl Iterator<Item = Dangling> + use<> {
        let block = self.emit(op);
        let placeholder = Edge::to(block);
        let edges = &mut self.routine.blocks[block].successors;
        edges.resize(successors, placeholder);
        self.cursor = Cursor::After(Dangling::default());
        (0..successors).map(move |index| Dangling(vec![(block, index)]))
    }

    /// Ends the block with a return or a trap.
    pub(super) fn stop(&mut self, op: Op) {
        drop(self.terminate(op, 0));
    }

    /// The edges taken when the condition holds, and when it does not.
    pub(super) fn branch(&mut self, condition: Operand) -> [Dangling; 2] {
        let mut edges = self.terminate(Op::new(Opcode::Branch, &[condition], &[]), 2);
        [(); 2].map(|()| edges.next().unwrap_or_default())
    }

    /// Gives up control, as edges for the caller to lead somewhere.
    pub(super) fn leave(&mut self) -> Dangling {
        match &mut self.cursor {
            Cursor::After(edges) => mem::take(edges),
            Cursor::In(_) => self.terminate(Op::jump(), 1).next().unwrap_or_default(),
        }
    }

    /// Goes on from these edges. The cursor must be unreachable.
    pub(super) fn resume(&mut self, edges: Dangling) {
        self.cursor = Cursor::After(edges);
    }

    /// Starts a block that later edges can lead to.
    pub(super) fn start_block(&mut self) -> BlockId {
        let block = self.routine.blocks.push(Block::default());
        self.jump(block);
        self.cursor = Cursor::In(block);
        block
    }

    pub(super) fn jump(&mut self, target: BlockId) {
        for (block, index) in self.leave().0 {
            self.routine.blocks[block].successors[index].target = target;
        }
    }

    /// The block that the next operation goes to. The cursor must be reachable.
    pub(super) fn block(&mut self) -> BlockId {
        match &self.cursor {
            Cursor::In(block) => *block,
            Cursor::After(edges) => match edges.0[..] {
                // Nothing else leads here, so the jump was needless.
                [(source, _)] if self.routine.blocks[source].ends_in_jump() => {
                    self.routine.blocks[source].ops.pop();
                    self.routine.blocks[source].successors.clear();
                    self.cursor = Cursor::In(source);
                    source
                }
                _ => self.start_block(),
            },
        }
    }
}
