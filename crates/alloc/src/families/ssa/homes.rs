//! The variables that can be recomputed, and so need no slot.

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Liveness, SparseSet, Tag, Values};
use spillway_ir::{
    Block, BlockId, Class, EntityRef, Op, Opcode, Operand, PerClass, Place, PrimaryMap, Reason,
    Routine, SecondaryMap, Type, VReg,
};

use crate::shared::colouring::rereadable;
use crate::shared::flow::Flow;
use crate::shared::sort::sort_by_rank;
use crate::shared::spill::{Home, Homes};
use crate::shared::values::operands_mut;

/// Shared constants times blocks.
const MOST_LIVE_CONSTANTS: usize = 1_000_000;
/// The most operations that the search for a join looks at.
const LOOKAHEAD: usize = 200;

/// Adds each variable that is only ever set to one constant.
pub(super) fn add_constants(routine: &Routine, homes: &mut Homes) {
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

/// Whether the variable's value from before this operation soon meets others, as when it starts a
/// loop's counter.
fn reaches_join(routine: &Routine, flow: &Flow, variable: VReg, id: BlockId, first: usize) -> bool {
    let (mut stack, mut left) = (vec![(id, first)], LOOKAHEAD);
    while let Some((id, first)) = stack.pop() {
        let (block, ops) = (&routine.blocks[id], &routine.blocks[id].ops[first..]);
        let Some(rest) = left.checked_sub(ops.len()) else {
            return false;
        };
        left = rest;
        if ops
            .iter()
            .any(|op| op.defined_vregs().any(|it| it == variable))
        {
            continue;
        }
        for to in block
            .targets()
            .filter(|&to| flow.liveness.is_live_in(to, variable))
        {
            if flow.cfg.incoming(to).len() > 1 {
                return true;
            }
            stack.push((to, 0));
        }
    }
    false
}

/// Adds each value that can be loaded again from where it came.
pub(super) fn add_rereads(routine: &Routine, liveness: &Liveness, homes: &mut Homes) {
    for (variable, address) in rereadable(routine, liveness).iter() {
        if let &Some(address) = address {
            homes[variable] = Some(Home::Memory(address));
        }
    }
}

/// An operation that may name slots cannot name that of a value which has none. So where it takes more
/// such values than there are registers, the last of them get slots after all. The variables from
/// `shared` on cannot.
pub(super) fn limit_at_calls(
    routine: &Routine,
    registers: PerClass<i32>,
    shared: usize,
    homes: &mut Homes,
) {
    let fewest = registers[Class::Int].min(registers[Class::Float]).max(0) as usize;
    for op in routine
        .ops()
        .filter(|op| op.uses.len() > fewest && op.constraints.is_none())
    {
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

/// Gives each web its own variable, if that might set a constant apart from other values of its name.
/// Returns whether it has.
pub(super) fn separate_constants(routine: &mut Routine, flow: &Flow) -> bool {
    let (mut is_computed, mut loads) = (vec![false; routine.vregs.len()], Vec::new());
    let mut tags = vec![Tag::Top; routine.vregs.len()];
    for (id, block) in &routine.blocks {
        for (at, op) in block.ops.iter().enumerate() {
            match (op.opcode, op.defs.first().and_then(|def| def.vreg())) {
                (Opcode::Const(bits), Some(variable)) => {
                    tags[variable.index()] = tags[variable.index()].meet(Tag::Const(bits));
                    loads.push((variable, id, at));
                }
                _ => op
                    .defined_vregs()
                    .for_each(|variable| is_computed[variable.index()] = true),
            }
        }
    }
    let is_hidden = |&(variable, id, at): &(VReg, BlockId, usize)| {
        let is_reused = is_computed[variable.index()] || tags[variable.index()] == Tag::Bottom;
        is_reused && !reaches_join(routine, flow, variable, id, at + 1)
    };
    if !loads.iter().any(is_hidden) {
        return false;
    }
    let values = Values::new(routine, &flow.cfg, &flow.liveness);
    let (mut webs, mut names, mut types) = (
        values.webs(),
        SecondaryMap::<_, Option<VReg>>::new(),
        PrimaryMap::new(),
    );
    for (id, block) in routine.blocks.iter_mut() {
        for (operand, &value) in operands_mut(block, values.operands(id)) {
            operand.place = Place::Virtual(
                *names[webs.find(value)].get_or_insert_with(|| types.push(operand.ty)),
            );
        }
    }
    routine.vregs = types;
    true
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

/// Makes every use of a constant in the blocks that are `wanted` read its one variable, as far as an
/// operation has registers.
pub(super) fn share_constants(
    routine: &mut Routine,
    flow: &Flow,
    registers: PerClass<i32>,
    homes: &mut Homes,
    wanted: impl Fn(&Block) -> bool,
) {
    let values = Values::new(routine, &flow.cfg, &flow.liveness);
    // Each may be live in every block.
    let (mut constants, most) = (
        Constants::default(),
        MOST_LIVE_CONSTANTS / routine.blocks.len(),
    );
    for (id, block) in routine.blocks.iter_mut().filter(|(_, block)| wanted(block)) {
        let mut named = values.operands(id).iter();
        for op in &mut block.ops {
            let mut left = registers;
            let is_plain_copy = op.as_copy().is_some_and(|(_, to)| !to.is_slot());
            for used in op.uses.iter_mut().filter(|used| used.vreg().is_some()) {
                let constant = named
                    .next()
                    .and_then(|&value| values.tags[value].constant());
                let Some(bits) = constant.filter(|&bits| {
                    left[used.ty.class()] > 0
                        && (constants.0.len() < most || constants.0.contains_key(&(bits, used.ty)))
                }) else {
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
