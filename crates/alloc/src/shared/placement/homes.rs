//! The variables that can be recomputed, and so need no slot.

use rustc_hash::{FxHashMap, FxHashSet};
use spillway_ir::analysis::{Liveness, SparseSet, Tag, Values};
use spillway_ir::{
    Class, Op, Opcode, Operand, PerClass, PrimaryMap, Reason, Routine, SecondaryMap, Type, VReg,
};

use crate::shared::colouring::rereadable;
use crate::shared::flow::Flow;
use crate::shared::sort::sort_by_rank;
use crate::shared::spill::Home;

pub(crate) type Homes = SecondaryMap<VReg, Option<Home>>;

/// Adds each variable that is only ever set to one constant.
pub(crate) fn add_constants(routine: &Routine, homes: &mut Homes) {
    let mut tags = SecondaryMap::with_default(Tag::Top);
    tags.resize(routine.vregs.len());
    for op in routine.ops() {
        let tag = match op.opcode {
            Opcode::Const(bits) => Tag::Const(bits),
            _ => Tag::Bottom,
        };
        op.defined_vregs()
            .for_each(|def| tags[def] = tags[def].meet(tag));
    }
    for (variable, tag) in tags.iter() {
        if let Some(bits) = tag.constant() {
            homes[variable] = Some(Home::Constant(bits));
        }
    }
}

/// Adds each value that can be loaded again from where it came.
pub(crate) fn add_rereads(routine: &Routine, liveness: &Liveness, homes: &mut Homes) {
    for (variable, address) in rereadable(routine, liveness).iter() {
        if let &Some(address) = address {
            homes[variable] = Some(Home::Memory(address));
        }
    }
}

/// A call cannot name the slot of a value that has none. So where it takes more such values than
/// there are registers, the last of them get slots after all. The variables from `shared` on cannot.
pub(crate) fn limit_at_calls(
    routine: &Routine,
    registers: PerClass<i32>,
    shared: usize,
    homes: &mut Homes,
) {
    let fewest = registers[Class::Int].min(registers[Class::Float]).max(0) as usize;
    for op in routine.ops().filter(|op| op.uses.len() > fewest) {
        let mut used = Vec::from_iter(op.used_vregs().filter(|&it| homes[it].is_some()));
        sort_by_rank(&mut used, |it| {
            i128::from(it.as_u32() < shared as u32) << 32 | i128::from(it.as_u32())
        });
        used.dedup();
        let mut left = registers;
        for variable in used {
            let left = &mut left[routine.vregs[variable].class()];
            *left -= 1;
            homes[variable].take_if(|_| *left < 0);
        }
    }
}

/// Whether a model can afford a node for every constant in every block.
pub(crate) fn can_share_constants(routine: &Routine) -> bool {
    const MOST_NODES: usize = 1_000_000;
    let constants = routine.ops().filter_map(|op| match op.opcode {
        Opcode::Const(bits) => Some(bits),
        _ => None,
    });
    FxHashSet::from_iter(constants).len() * routine.blocks.len() <= MOST_NODES
}

/// One variable for each constant, with no definition: it is live from the entry, so its loads can
/// go anywhere.
#[derive(Default)]
struct Constants(FxHashMap<(u64, Type), VReg>);

impl Constants {
    fn operand(
        &mut self,
        bits: u64,
        ty: Type,
        types: &mut PrimaryMap<VReg, Type>,
        homes: &mut Homes,
    ) -> Operand {
        let variable = *self.0.entry((bits, ty)).or_insert_with(|| types.push(ty));
        homes[variable] = Some(Home::Constant(bits));
        Operand::virt(variable, ty)
    }
}

/// Makes every use of a constant read its one variable, as far as an operation has registers.
pub(crate) fn share_constants(
    routine: &mut Routine,
    flow: &Flow,
    registers: PerClass<i32>,
    homes: &mut Homes,
) {
    let values = Values::new(routine, &flow.cfg, &flow.liveness);
    let mut constants = Constants::default();
    for (id, block) in routine.blocks.iter_mut() {
        let mut named = values.operands(id).iter();
        for op in &mut block.ops {
            let (tied, mut left) = (op.tied_use().map(|nth| op.uses[nth]), registers);
            let is_plain_copy = op.as_copy().is_some_and(|(_, to)| !to.is_slot());
            for used in op.uses.iter_mut().filter(|used| used.vreg().is_some()) {
                let constant = named
                    .next()
                    .and_then(|&value| values.tags[value].constant());
                let Some(bits) =
                    constant.filter(|_| tied != Some(*used) && left[used.ty.class()] > 0)
                else {
                    continue;
                };
                left[used.ty.class()] -= 1;
                if is_plain_copy {
                    *op = Op::constant(bits, op.defs[0]).inserted(Reason::Sunk);
                    break;
                }
                *used = constants.operand(bits, used.ty, &mut routine.vregs, homes);
            }
            op.defined_vregs().for_each(|_| _ = named.next());
        }
    }
    remove_dead_constants(routine, flow);
}

fn remove_dead_constants(routine: &mut Routine, flow: &Flow) {
    let liveness = Liveness::new(routine, &flow.cfg);
    let mut live = SparseSet::new(routine.vregs.len());
    for (id, block) in routine.blocks.iter_mut() {
        live.reset(liveness.live_out(id));
        block.ops.reverse();
        block.ops.retain(|op| {
            let read = op.defined_vregs().filter(|&def| live.remove(def)).count();
            op.used_vregs().for_each(|used| _ = live.insert(used));
            read > 0 || !matches!(op.opcode, Opcode::Const(_))
        });
        block.ops.reverse();
    }
}
