//! Spill code: carries out the plan for the ranges that got no colour.

use spillway_ir::{Op, Operand, Place, Reason, SecondaryMap, VReg};

use super::ranges::Ranges;
use super::spill_plan::{Action, Plan, Sharing};
use crate::shared::spill::{Home, store};

pub(crate) fn insert(ranges: &mut Ranges, spilled: &[VReg], plan: &Plan) {
    let mut homes = SecondaryMap::with_capacity(ranges.facts.len());
    for &range in spilled {
        homes[range] = Some(ranges.home(range));
    }
    let mut blocks = std::mem::take(&mut ranges.code.blocks);
    let mut rewriter = Rewriter {
        ranges,
        homes,
        sharing: &plan.sharing,
        actions: plan.actions.iter(),
        holders: SecondaryMap::new(),
        ops: Vec::new(),
    };
    for block in blocks.values_mut() {
        rewriter.ops.reserve(block.ops.len() * 3 / 2);
        for op in block.ops.drain(..) {
            rewriter.rewrite(op);
        }
        std::mem::swap(&mut block.ops, &mut rewriter.ops);
    }
    ranges.code.blocks = blocks;
}

struct Rewriter<'a> {
    ranges: &'a mut Ranges,
    /// `Some` for the ranges being spilled.
    homes: SecondaryMap<VReg, Option<Home>>,
    sharing: &'a SecondaryMap<VReg, Sharing>,
    actions: std::slice::Iter<'a, Action>,
    /// The short range that last held each spilled one.
    holders: SecondaryMap<VReg, Option<Operand>>,
    ops: Vec<Op>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, mut op: Op) {
        let at_call = op.takes_slots();
        let mut recomputed = None;
        for used in &mut op.uses {
            match self.next(*used) {
                None => {}
                Some((range, _, Action::Share)) => *used = self.holders[range].unwrap_or(*used),
                Some((_, Home::Slot(slot), Action::Direct)) => used.place = Place::Slot(slot),
                Some((_, home, Action::Direct)) => recomputed = Some(home),
                Some((range, home, _)) => {
                    // If a call has more constant operands than there are registers, some must be
                    // free to go to a slot in a later round.
                    *used = self.holder(range, (!at_call).then_some(home), at_call);
                    self.ops.push(home.reload(*used, Reason::Spilled));
                }
            }
        }
        let (mut stores, tied) = (Vec::new(), op.tied_use().map(|nth| op.uses[nth]));
        let mut vanishes = false;
        for def in &mut op.defs {
            match self.next(*def) {
                None => {}
                Some((_, Home::Constant(_), _) | (_, Home::Memory(_), Action::Direct)) => {
                    vanishes = true
                }
                // The first load stays, since it may trap.
                Some((range, home @ Home::Memory(_), _)) => {
                    *def = self.holder(range, Some(home), false)
                }
                Some((_, Home::Slot(slot), Action::Direct)) => def.place = Place::Slot(slot),
                Some((range, home @ Home::Slot(slot), action)) => {
                    *def = tied.unwrap_or_else(|| self.holder(range, Some(home), at_call));
                    if action == (Action::Define { store: true }) {
                        stores.push(store(*def, slot, Reason::Spilled));
                    }
                }
            }
        }
        if !vanishes {
            self.push(op, recomputed);
        }
        self.ops.append(&mut stores);
    }

    /// Adds an operation. A copy that now has no register at either end gets one.
    fn push(&mut self, op: Op, recomputed: Option<Home>) {
        let Some((from, to)) = op.as_copy() else {
            return self.ops.push(op);
        };
        let source = match from.place {
            Place::Slot(slot) => Some(Home::Slot(slot)),
            _ => recomputed,
        };
        match (source, to.place) {
            _ if from == to => {}
            (Some(home), Place::Slot(slot)) => {
                let carrier = self.ranges.add(to.ty, None, true);
                self.ops.push(home.reload(carrier, Reason::Spilled));
                self.ops.push(store(carrier, slot, Reason::Spilled));
            }
            (Some(home), _) => self.ops.push(home.reload(to, Reason::Spilled)),
            (None, Place::Slot(slot)) => self.ops.push(store(from, slot, Reason::Spilled)),
            (None, _) => self.ops.push(op),
        }
    }

    /// Takes an operand's action from the plan, and returns it if the operand's range is spilled.
    fn next(&mut self, operand: Operand) -> Option<(VReg, Home, Action)> {
        let range = operand.vreg()?;
        let action = *self.actions.next()?;
        Some((range, self.homes[range]?, action))
    }

    /// A new short range to hold `range` for now.
    fn holder(&mut self, range: VReg, home: Option<Home>, at_call: bool) -> Operand {
        let tiny = self.sharing[range] == Sharing::Nothing && !at_call;
        let holder = self.ranges.add(self.ranges.code.vregs[range], home, tiny);
        self.holders[range] = Some(holder);
        holder
    }
}
