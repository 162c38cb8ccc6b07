//! Dead code by mark and sweep (Kennedy, "A Survey of Data Flow Analysis Techniques"; Cytron et al.
//! 1991, §7.1).
//!
//! Operations with effects are useful, and so are the definitions that a useful operation reads and
//! the branches that its block is control dependent on. The rest is deleted, and a useless branch
//! becomes a jump to its immediate postdominator.
//!
//! A loop may be endless, so going round one counts as an effect: each retreating edge's terminator
//! is useful, and the edge leads to the exit as far as postdominance is concerned. That also leaves
//! the graph acyclic, so one pass finds the postdominators.
//!
//! A useful φ does not make its incoming edges useful, because leaving SSA puts nothing on them.

use spillway_ir::analysis::Lists;
use spillway_ir::analysis::ssa::Ssa;
use spillway_ir::{BlockId, Op, Opcode, SecondaryMap, VReg};

use super::{jump, retreats};

pub(super) fn mark_and_sweep(ssa: &mut Ssa) {
    let postdominators = postdominators(ssa);
    let useful = mark(ssa, &control_dependences(ssa, &postdominators));
    for id in ssa.routine.blocks.keys() {
        ssa.phis[id].retain(|phi| useful.values[phi.result]);
        ssa.routine.blocks[id]
            .ops
            .retain(|op| op.opcode.is_terminator() || is_critical(op) || useful.defines_any(op));
        if let Some(next) = postdominators[id].filter(|_| !useful.terminators[id])
            && !ssa.routine.blocks[id].ends_in_jump()
        {
            jump(ssa.routine, id, next);
        }
    }
}

fn is_critical(op: &Op) -> bool {
    let only_steers = op.opcode.is_jump() || matches!(op.opcode, Opcode::Branch | Opcode::Table);
    op.constraints.is_some() || !(op.is_removable() || only_steers)
}

#[derive(Default)]
struct Useful {
    values: SecondaryMap<VReg, bool>,
    terminators: SecondaryMap<BlockId, bool>,
    blocks: SecondaryMap<BlockId, bool>,
}

impl Useful {
    fn defines_any(&self, op: &Op) -> bool {
        op.defined_vregs().any(|value| self.values[value])
    }
}

#[derive(Clone, Copy)]
enum Item {
    Value(VReg),
    Terminator(BlockId),
    Block(BlockId),
}

fn mark(ssa: &Ssa, controllers: &Lists<BlockId, BlockId>) -> Useful {
    let (mut work, mut needs) = (Vec::new(), Vec::new());
    for (id, block) in ssa.routine.blocks.iter() {
        for phi in &ssa.phis[id] {
            let arguments = phi.arguments.iter();
            needs.extend(arguments.map(|&(_, value)| (phi.result, Item::Value(value))));
        }
        for op in &block.ops {
            let inputs = || op.used_vregs().map(Item::Value).chain([Item::Block(id)]);
            if is_critical(op) {
                work.extend(inputs());
            } else {
                for result in op.defined_vregs() {
                    needs.extend(inputs().map(|input| (result, input)));
                }
            }
        }
        let loops = block.targets().any(|to| retreats(&ssa.cfg, id, to));
        if loops || block.ops.last().is_some_and(is_critical) {
            work.push(Item::Terminator(id));
        }
    }
    let needs = Lists::group(ssa.routine.vregs.len(), &needs);

    let mut useful = Useful::default();
    let newly = |mark: &mut bool| !std::mem::replace(mark, true);
    while let Some(item) = work.pop() {
        match item {
            Item::Value(value) if newly(&mut useful.values[value]) => work.extend(&needs[value]),
            Item::Terminator(id) if newly(&mut useful.terminators[id]) => {
                let terminator = ssa.routine.blocks[id].ops.last().into_iter();
                work.extend(terminator.flat_map(Op::used_vregs).map(Item::Value));
                work.push(Item::Block(id));
            }
            Item::Block(id) if newly(&mut useful.blocks[id]) => {
                work.extend(controllers[id].iter().copied().map(Item::Terminator));
            }
            _ => {}
        }
    }
    useful
}

/// Each block's immediate postdominator, or `None` for the exit.
type Postdominators = SecondaryMap<BlockId, Option<BlockId>>;

/// A block's successors, with `None` in place of those that retreating edges lead to.
fn forward_targets(ssa: &Ssa, from: BlockId) -> impl Iterator<Item = Option<BlockId>> {
    let targets = ssa.routine.blocks[from].targets();
    targets.map(move |to| (!retreats(&ssa.cfg, from, to)).then_some(to))
}

fn postdominators(ssa: &Ssa) -> Postdominators {
    let mut parents = Postdominators::new();
    for &block in ssa.cfg.order().iter().rev() {
        let intersect = |a: Option<BlockId>, b: Option<BlockId>| {
            let (mut a, mut b) = (a?, b?);
            while a != b {
                let a_is_earlier = ssa.cfg.rank(a) < ssa.cfg.rank(b);
                let earlier = if a_is_earlier { &mut a } else { &mut b };
                *earlier = parents[*earlier]?;
            }
            Some(a)
        };
        parents[block] = forward_targets(ssa, block).reduce(intersect).flatten();
    }
    parents
}

/// For each block, the blocks whose terminators decide whether it runs.
fn control_dependences(ssa: &Ssa, parents: &Postdominators) -> Lists<BlockId, BlockId> {
    let mut pairs = Vec::new();
    let mut added_last = SecondaryMap::<BlockId, Option<BlockId>>::new();
    for &branch in ssa.cfg.order() {
        for target in forward_targets(ssa, branch) {
            let climb = std::iter::successors(target, |&block| parents[block]);
            let controlled = climb.take_while(|&block| {
                Some(block) != parents[branch] && added_last[block].replace(branch) != Some(branch)
            });
            pairs.extend(controlled.map(|block| (block, branch)));
        }
    }
    Lists::group(ssa.cfg.block_count(), &pairs)
}
