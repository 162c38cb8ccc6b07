//! Stores and reloads the values that an allocation leaves in clobbered registers across calls.
//!
//! It works on the finished allocation, so it serves any allocator. Each web of a register is
//! stored before its calls, or after its definitions if those run less often; a constant is not
//! stored at all. It is reloaded after every call, and the clean-up drops the reloads nobody reads.

use spillway_ir::analysis::{Cfg, DepthWeights, Liveness, Loops, SparseSet, Tag, Values};
use spillway_ir::{
    BlockId, EntityRef, Machine, Op, Operand, Place, PrimaryMap, Reason, Reg, Routine,
    SecondaryMap, Type, VReg,
};

use super::{CallCrossings, Slots};
use crate::shared::spill::{Home, TRIPS};
use crate::shared::values::operands_mut;

/// One value's stay in one clobbered register.
struct Web {
    register: Operand,
    tag: Tag,
    crossing: CallCrossings,
    slot: Option<Operand>,
    /// The block in which its slot is known to be current.
    stored_in: Option<BlockId>,
}

/// The operands of calls need not be in their places yet.
pub(crate) fn save_across_calls(routine: &mut Routine, machine: &Machine) {
    if !machine.kind().has_convention() || !routine.ops().any(|op| op.opcode.is_call()) {
        return;
    }
    // Dead code may read a register that holds nothing.
    spillway_opt::remove_dead_code(routine, machine);
    let cfg = Cfg::new(routine);
    let (shadow, mut webs) = find_webs(routine, &cfg, machine);
    let mut crossers = crossers(&shadow, &cfg, &mut webs).into_iter().rev();
    let mut slots = Slots::after(routine);
    for (id, block) in routine.blocks.iter_mut() {
        let ops = std::mem::take(&mut block.ops);
        for (op, named) in ops.into_iter().zip(&shadow.blocks[id].ops) {
            let crossing = op.opcode.is_call().then(|| crossers.next());
            let crossing = crossing.flatten().unwrap_or_default();
            for &web in &crossing {
                if !webs[web].crossing.stores_early() && webs[web].stored_in.replace(id) != Some(id)
                {
                    block.ops.extend(webs[web].store(&mut slots));
                }
            }
            block.ops.push(op);
            block
                .ops
                .extend(crossing.iter().map(|&web| webs[web].reload(&mut slots)));
            for web in named.defined_vregs() {
                webs[web].stored_in = None;
                if webs[web].crossing.stores_early() {
                    block.ops.extend(webs[web].store(&mut slots));
                }
            }
        }
    }
}

impl Web {
    fn slot(&mut self, slots: &mut Slots) -> Operand {
        *self
            .slot
            .get_or_insert_with(|| slots.fresh(self.register.ty))
    }

    fn store(&mut self, slots: &mut Slots) -> Option<Op> {
        let is_needed = self.tag.constant().is_none();
        is_needed.then(|| Op::copy(self.register, self.slot(slots)).inserted(Reason::CallerSaved))
    }

    fn reload(&mut self, slots: &mut Slots) -> Op {
        match self.tag.constant() {
            Some(bits) => Home::Constant(bits).reload(self.register, Reason::CallerSaved),
            None => Op::copy(self.slot(slots), self.register).inserted(Reason::CallerSaved),
        }
    }
}

/// The routine with a virtual register for each web of a clobbered register.
fn find_webs(routine: &Routine, cfg: &Cfg, machine: &Machine) -> (Routine, PrimaryMap<VReg, Web>) {
    let (mut shadow, k) = (routine.clone(), machine.k() as usize);
    shadow.vregs = Type::ALL
        .into_iter()
        .flat_map(|ty| std::iter::repeat_n(ty, k))
        .collect();
    for operand in shadow.ops_mut().flat_map(Op::operands_mut) {
        if let Place::Register(reg) = operand.place
            && machine.call_clobbers(operand.ty.class()).contains(reg)
        {
            operand.place = Place::Virtual(VReg::new(operand.ty as usize * k + reg.index()));
        }
    }
    let values = Values::new(&shadow, cfg, &Liveness::new(&shadow, cfg));
    let (mut sets, mut names) = (values.webs(), SecondaryMap::<_, Option<VReg>>::new());
    let mut webs = PrimaryMap::<VReg, Web>::new();
    for (id, block) in shadow.blocks.iter_mut() {
        for (operand, &value) in operands_mut(block, values.operands(id)) {
            let web = *names[sets.find(value)].get_or_insert_with(|| {
                let reg = Reg((values.registers[value].index() % k) as u8);
                webs.push(Web {
                    register: Operand::new(Place::Register(reg), operand.ty),
                    tag: Tag::Top,
                    crossing: CallCrossings::default(),
                    slot: None,
                    stored_in: None,
                })
            });
            webs[web].tag = webs[web].tag.meet(values.tags[value]);
            operand.place = Place::Virtual(web);
        }
    }
    shadow.vregs = webs.values().map(|web| web.register.ty).collect();
    (shadow, webs)
}

/// The webs that live through each call, the last call first. It also weighs each web's crossings.
fn crossers(shadow: &Routine, cfg: &Cfg, webs: &mut PrimaryMap<VReg, Web>) -> Vec<Vec<VReg>> {
    let (liveness, loops) = (Liveness::new(shadow, cfg), Loops::new(shadow, cfg));
    let (mut live, weights) = (SparseSet::new(webs.len()), DepthWeights::new(TRIPS));
    let mut crossers = Vec::new();
    for (id, block) in shadow.blocks.iter().rev() {
        let weight = weights.at(loops.depth(id));
        live.reset(liveness.live_out(id));
        for op in block.ops.iter().rev() {
            for web in op.defined_vregs() {
                live.remove(web);
                webs[web].crossing.definitions += weight;
            }
            if op.opcode.is_call() {
                for &web in live.members() {
                    webs[web].crossing.calls += weight;
                }
                crossers.push(live.members().to_vec());
            }
            op.used_vregs().for_each(|web| _ = live.insert(web));
        }
    }
    crossers
}
