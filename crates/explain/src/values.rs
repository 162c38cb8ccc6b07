//! Which of the input's values each place holds, at each operation of an allocation.
//!
//! An input operation names its own. The need for them flows backwards through inserted copies,
//! loads and stores, which so learn what they move. Where a copy of the input has vanished, a need
//! for its destination becomes one for its source.

use std::collections::BTreeMap;

use spillway_ir::analysis::Cfg;
use spillway_ir::{
    BlockId, Class, Op, OpId, Operand, Origin, Place, PrimaryMap, Routine, SecondaryMap, VReg,
};

/// Only machine registers are numbered by class.
pub(crate) type Location = (Option<Class>, Place);

/// The places that will be read, each with the value that it will be read as.
pub(crate) type Needs = BTreeMap<Location, (Operand, VReg)>;

pub(crate) fn location(operand: Operand) -> Location {
    (
        (!operand.is_slot()).then(|| operand.ty.class()),
        operand.place,
    )
}

pub(crate) struct Values {
    /// For each operation, one for each of [`Op::operands`]. Saves and restores have none.
    pub(crate) named: SecondaryMap<BlockId, Vec<Vec<Option<VReg>>>>,
    pub(crate) live_out: SecondaryMap<BlockId, Needs>,
}

/// The input's copies that lie on some stretch and are not in the allocation: source, destination.
type Vanished = Vec<(VReg, VReg)>;

/// The input, with what the allocation kept of it.
struct Input<'a> {
    routine: &'a Routine,
    places: PrimaryMap<OpId, (BlockId, usize)>,
    is_kept: SecondaryMap<OpId, bool>,
}

impl Values {
    pub(crate) fn find(input: &Routine, allocated: &Routine) -> Self {
        let input = Input::new(input, allocated);
        let mut found = Self {
            named: SecondaryMap::new(),
            live_out: SecondaryMap::new(),
        };
        let mut live_in = SecondaryMap::<BlockId, Needs>::new();
        Cfg::new(allocated).until_stable_backwards(|id| {
            let (block, mut needs) = (&allocated.blocks[id], Needs::new());
            for (nth, target) in block.targets().enumerate().rev() {
                let mut onward = live_in[target].clone();
                if let Some(Origin::Input(last)) = block.ops.last().map(|op| op.origin) {
                    rename(&mut onward, &input.beyond(last, nth));
                }
                needs.extend(onward);
            }
            found.live_out[id] = needs.clone();
            found.named[id] = input.walk_back(&block.ops, &mut needs);
            // The places only grow. Names that alternate, as coalesced ones may, must not go on for ever.
            let has_grown = needs.len() > live_in[id].len();
            live_in[id] = needs;
            has_grown
        });
        found
    }
}

/// What a value was called before the copies.
fn source(value: VReg, copies: &Vanished) -> VReg {
    copies.iter().rev().fold(
        value,
        |value, &(from, to)| if value == to { from } else { value },
    )
}

fn rename(needs: &mut Needs, copies: &Vanished) {
    if !copies.is_empty() {
        needs
            .values_mut()
            .for_each(|(_, value)| *value = source(*value, copies));
    }
}

impl<'a> Input<'a> {
    fn new(routine: &'a Routine, allocated: &Routine) -> Self {
        let places = routine
            .blocks
            .iter()
            .flat_map(|(id, block)| (0..block.ops.len()).map(move |at| (id, at)));
        let mut is_kept = SecondaryMap::new();
        allocated
            .ops()
            .filter_map(origin)
            .for_each(|id| is_kept[id] = true);
        Self {
            routine,
            places: places.collect(),
            is_kept,
        }
    }

    fn is_gone(&self, op: &Op) -> bool {
        origin(op).is_some_and(|id| !self.is_kept[id])
    }

    /// Those since the last kept operation of its block.
    fn leading_to(&self, id: OpId) -> Vanished {
        let (block, at) = self.places[id];
        let before = &self.routine.blocks[block].ops[..at];
        let start = before
            .iter()
            .rposition(|op| !self.is_gone(op))
            .map_or(0, |kept| kept + 1);
        before[start..].iter().filter_map(as_copy).collect()
    }

    /// Those after it that lead to no kept operation of their own block. A branch takes its `nth` edge.
    fn beyond(&self, id: OpId, mut nth: usize) -> Vanished {
        let ((mut block, at), mut copies) = (self.places[id], Vanished::new());
        let mut rest = &self.routine.blocks[block].ops[at + 1..];
        // The bound is for a loop in which nothing is kept.
        for _ in self.routine.blocks.keys() {
            let next = self.routine.blocks[block]
                .successors
                .get(std::mem::take(&mut nth));
            let Some(edge) = next.filter(|_| rest.iter().all(|op| self.is_gone(op))) else {
                break;
            };
            copies.extend(rest.iter().filter_map(as_copy));
            (block, rest) = (edge.target, &self.routine.blocks[edge.target].ops);
        }
        copies
    }

    /// Gives the values of each operation's operands.
    fn walk_back(&self, ops: &[Op], needs: &mut Needs) -> Vec<Vec<Option<VReg>>> {
        let (mut all, mut vanished) = (vec![Vec::new(); ops.len()], Vanished::new());
        for (at, op) in ops.iter().enumerate().rev() {
            if let Some(id) = origin(op).filter(|_| at + 1 < ops.len()) {
                rename(
                    needs,
                    &[self.beyond(id, 0), std::mem::take(&mut vanished)].concat(),
                );
            }
            let needed = op
                .defs
                .iter()
                .fold(None, |needed, &def| needs.remove(&location(def)).or(needed));
            let named = &mut all[at];
            match origin(op) {
                Some(id) => {
                    let (block, position) = self.places[id];
                    named.extend(
                        self.routine.blocks[block].ops[position]
                            .operands()
                            .map(|it| it.vreg()),
                    );
                    vanished = self.leading_to(id);
                }
                None => named.extend(op.operands().map(|_| needed.map(|it| it.1))),
            }
            for (&used, value) in op.uses.iter().zip(named) {
                needs.extend(value.map(|value| (location(used), (used, value))));
                // A slot that was written before those copies holds their source.
                let mut added = ops[..at].iter().rev().take_while(|it| origin(it).is_none());
                if origin(op).is_none()
                    && used.is_slot()
                    && !vanished.is_empty()
                    && added.all(|it| !it.defs.contains(&used))
                {
                    *value = value.map(|value| source(value, &vanished));
                }
            }
        }
        rename(needs, &vanished);
        all
    }
}

pub(crate) fn origin(op: &Op) -> Option<OpId> {
    match op.origin {
        Origin::Input(id) => Some(id),
        _ => None,
    }
}

fn as_copy(op: &Op) -> Option<(VReg, VReg)> {
    let (from, to) = op.as_copy()?;
    from.vreg().zip(to.vreg())
}
