//! The product of the two control-flow graphs.
//!
//! A node starts at a position in each routine. The input runs ahead through deleted operations,
//! then the allocation through inserted ones, and then both must be at the same kept operation.
//! A node ends when either side takes an edge. Because the input always moves first, paths that
//! join in either routine soon share a node, and the product is about as large as the two graphs.

use rustc_hash::FxHashMap;
use spillway_ir::text::print_op;
use spillway_ir::{BlockId, Op, OpId, Origin, Routine, SecondaryMap};

use super::error::{Fault, Violation};

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    /// Deleted from the input, or inserted by the allocator.
    Alone(&'a Op),
    Together {
        input: &'a Op,
        allocated: &'a Op,
    },
}

#[derive(Default)]
pub(super) struct Node<'a> {
    pub(super) steps: Vec<Step<'a>>,
    pub(super) predecessors: Vec<usize>,
}

/// A block, and an index into its operations.
type Position = (BlockId, usize);

/// The nodes in depth-first order of discovery, starting with the entry.
pub(super) fn build<'a>(
    input: &'a Routine,
    allocated: &'a Routine,
    kept: &SecondaryMap<OpId, bool>,
) -> Result<Vec<Node<'a>>, Fault<'a>> {
    let is_deleted = |op: &Op| !matches!(op.origin, Origin::Input(id) if kept[id]);
    let sides = Sides {
        input: Side::new(input, &is_deleted),
        allocated: Side::new(allocated, &|op| matches!(op.origin, Origin::Inserted(..))),
    };
    let entry = ((input.entry(), 0), (allocated.entry(), 0));
    let mut ids = FxHashMap::from_iter([(entry, 0)]);
    let mut nodes = vec![Node::default()];
    let mut stack = vec![(0, entry)];
    while let Some((id, start)) = stack.pop() {
        for next in sides.walk(start, &mut nodes[id].steps)? {
            let successor = *ids.entry(next).or_insert_with(|| {
                stack.push((nodes.len(), next));
                nodes.push(Node::default());
                nodes.len() - 1
            });
            nodes[successor].predecessors.push(id);
        }
    }
    Ok(nodes)
}

struct Side<'a, 'b> {
    routine: &'a Routine,
    /// Whether the other side lacks this operation.
    is_alone: &'b dyn Fn(&Op) -> bool,
    /// The blocks from which nothing but such operations ever runs.
    spins: SecondaryMap<BlockId, bool>,
}

impl<'a, 'b> Side<'a, 'b> {
    fn new(routine: &'a Routine, is_alone: &'b dyn Fn(&Op) -> bool) -> Self {
        let mut spins = SecondaryMap::new();
        let mut visited = SecondaryMap::<_, bool>::new();
        let mut path = Vec::new();
        for mut id in routine.blocks.keys() {
            // Blocks on the path are presumed to spin, which is right if it comes back to one.
            while !std::mem::replace(&mut visited[id], true) {
                let block = &routine.blocks[id];
                if block.ends_in_jump() && block.ops.iter().all(is_alone) {
                    spins[id] = true;
                    path.push(id);
                    id = block.successors[0].target;
                }
            }
            let verdict = spins[id];
            path.drain(..).for_each(|passed| spins[passed] = verdict);
        }
        Self {
            routine,
            is_alone,
            spins,
        }
    }

    fn op(&self, (block, index): Position) -> &'a Op {
        &self.routine.blocks[block].ops[index]
    }

    fn targets(&self, (block, _): Position) -> impl Iterator<Item = Position> {
        self.routine.blocks[block]
            .targets()
            .map(|target| (target, 0))
    }

    /// Runs up to the next shared operation, or else gives the target of a jump on the way.
    fn run_alone(
        &self,
        at: &mut Position,
        steps: &mut Vec<Step<'a>>,
    ) -> Result<Option<Position>, Fault<'a>> {
        while (self.is_alone)(self.op(*at)) {
            match self.op(*at) {
                op if op.opcode.is_jump() => return Ok(self.targets(*at).next()),
                op if op.is_removable() => steps.push(Step::Alone(op)),
                op => return Err(Violation::Deleted.at(op)),
            }
            at.1 += 1;
        }
        Ok(None)
    }

    fn spins_from(&self, (block, index): Position) -> bool {
        let block = &self.routine.blocks[block];
        block.ops[index..].iter().all(self.is_alone) && block.targets().all(|b| self.spins[b])
    }
}

struct Sides<'a, 'b> {
    input: Side<'a, 'b>,
    allocated: Side<'a, 'b>,
}

impl<'a> Sides<'a, '_> {
    /// Lists one node's steps, and gives the starts of its successors.
    fn walk(
        &self,
        (mut before, mut after): (Position, Position),
        steps: &mut Vec<Step<'a>>,
    ) -> Result<Vec<(Position, Position)>, Fault<'a>> {
        loop {
            // Going round such a cycle would match nothing, and so prove nothing.
            if self.input.spins[before.0] && !self.allocated.spins_from(after) {
                return Err(Violation::Diverges.at(self.allocated.op(after)));
            }
            if let Some(target) = self.input.run_alone(&mut before, steps)? {
                return Ok(vec![(target, after)]);
            }
            if self.allocated.spins[after.0] {
                return Err(Violation::Diverges.at(self.allocated.op(after)));
            }
            if let Some(target) = self.allocated.run_alone(&mut after, steps)? {
                return Ok(vec![(before, target)]);
            }
            let (input, allocated) = (self.input.op(before), self.allocated.op(after));
            if input.origin != allocated.origin {
                return Err(Violation::OutOfOrder(print_op(input)).at(allocated));
            }
            steps.push(Step::Together { input, allocated });
            if input.opcode.is_terminator() {
                let targets = self.input.targets(before);
                return Ok(targets.zip(self.allocated.targets(after)).collect());
            }
            before.1 += 1;
            after.1 += 1;
        }
    }
}
