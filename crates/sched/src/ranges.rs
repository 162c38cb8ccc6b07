//! The live ranges of a block that is not allocated, for the schedulers that count registers.

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Lists, Liveness};
use spillway_ir::{BlockId, Class, EntityRef, Machine, PerClass, PrimaryMap, Routine, VReg};

use crate::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RangeId(u32);
entity_impl!(RangeId);

#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) class: Class,
    /// In registers.
    pub(crate) width: i32,
    pub(crate) is_live_out: bool,
}

pub(crate) struct Ranges {
    pub(crate) all: PrimaryMap<RangeId, Range>,
    /// An operation that reads a range twice is listed once.
    pub(crate) read: Lists<Node, RangeId>,
    pub(crate) readers: Lists<RangeId, Node>,
    pub(crate) defined: Lists<Node, RangeId>,
    /// The registers that are free on entry, or how many too few there are.
    pub(crate) free: PerClass<i32>,
}

impl Ranges {
    pub(crate) fn new(
        routine: &Routine,
        block: BlockId,
        liveness: &Liveness,
        machine: &Machine,
    ) -> Self {
        let range = |vreg: VReg| {
            let ty = routine.vregs[vreg];
            Range {
                class: ty.class(),
                width: machine.width(ty) as i32,
                is_live_out: false,
            }
        };
        let ops = &routine.blocks[block].ops;
        let (mut all, mut current) = (PrimaryMap::new(), FxHashMap::default());
        let (mut reads, mut defined) = (Vec::new(), Lists::with_capacity(ops.len(), ops.len()));
        for (at, op) in ops.iter().enumerate() {
            let mut read = smallvec::SmallVec::<[VReg; 4]>::from_iter(op.used_vregs());
            read.sort_unstable();
            read.dedup();
            for vreg in read {
                reads.push((
                    Node::new(at),
                    *current.entry(vreg).or_insert_with(|| all.push(range(vreg))),
                ));
            }
            for vreg in op.defined_vregs() {
                let id = all.push(range(vreg));
                current.insert(vreg, id);
                defined.push(id);
            }
            defined.close();
        }
        for vreg in liveness.live_out(block) {
            current
                .get(&vreg)
                .into_iter()
                .for_each(|&id| all[id].is_live_out = true);
        }
        let mut free = PerClass::from_fn(|class| machine.allocatable(class).len() as i32);
        for Range { class, width, .. } in liveness.live_in(block).map(range) {
            free[class] -= width;
        }
        Self {
            read: Lists::group(ops.len(), &reads),
            readers: Lists::group_all(all.len(), reads.iter().map(|&(node, id)| (id, node))),
            all,
            defined,
            free,
        }
    }

    /// The registers that an operation's results take beyond the operation itself.
    pub(crate) fn taken_by(&self, node: Node) -> PerClass<i32> {
        let is_live = |&&id: &&RangeId| self.all[id].is_live_out || !self.readers[id].is_empty();
        self.widths(self.defined[node].iter().filter(is_live).copied())
    }

    pub(crate) fn widths(&self, ids: impl Iterator<Item = RangeId>) -> PerClass<i32> {
        let mut total = PerClass::default();
        ids.for_each(|id| total[self.all[id].class] += self.all[id].width);
        total
    }
}
