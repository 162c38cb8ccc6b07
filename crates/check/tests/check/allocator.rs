//! A naive allocator that does everything that the checker allows.
//!
//! A few values own a register, constants are rematerialised, and the rest live in slots and pass
//! through two scratch registers. Some edges are split, to hold a needless store and reload.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::{
    Block, BlockOrigin, Class, EntityRef, Machine, Op, Opcode, Operand, PerClass, Place, Reason,
    Reg, Routine, SecondaryMap, Slot, Type, VReg,
};

/// Room for a frame pointer and two scratch pairs.
pub(crate) const MIN_REGISTERS: u32 = 4;

#[derive(Clone, Copy)]
enum Home {
    At(Operand),
    Constant(u64),
}

/// The input has no unreachable blocks.
pub(crate) fn allocate(input: &Routine, machine: &Machine, seed: u64) -> Routine {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let homes = homes(input, machine, &mut rng);
    let mut routine = input.clone();
    routine.vregs.clear();
    for block in routine.blocks.values_mut() {
        for op in std::mem::take(&mut block.ops) {
            rewrite(op, &homes, &mut block.ops);
        }
    }
    let mut registers = Vec::new();
    let mut zeros = Vec::new();
    for (vreg, &home) in input.vregs.keys().zip(&homes) {
        let Home::At(home) = home else { continue };
        registers.extend((!home.is_slot()).then_some(home));
        if !input.parameters().contains(&input.operand(vreg)) {
            let scratch = scratch(0, home.ty);
            zeros.extend([Op::constant(0, scratch), Op::copy(scratch, home)].map(spill_code));
        }
    }
    routine.blocks[input.entry()].ops.splice(1..1, zeros);
    split_edges(&mut routine, &registers, Slot::new(homes.len()), &mut rng);
    routine
}

fn spill_code(op: Op) -> Op {
    op.inserted(Reason::Spilled)
}

fn scratch(index: usize, ty: Type) -> Operand {
    let registers = PerClass::new([1, 2], [0, 2]);
    Operand::new(Place::Register(Reg(registers[ty.class()][index])), ty)
}

fn homes(input: &Routine, machine: &Machine, rng: &mut ChaCha8Rng) -> Vec<Home> {
    let constants = constants(input);
    let mut next = PerClass::<u32>::new(3, 4);
    let home = |(vreg, &ty): (VReg, &Type)| {
        if let Some(bits) = constants[vreg].filter(|_| rng.random_bool(0.7)) {
            return Home::Constant(bits);
        }
        let (class, width): (Class, _) = (ty.class(), machine.width(ty));
        let first = next[class].next_multiple_of(width);
        let mut place = Place::Slot(Slot::new(vreg.index()));
        if first + width <= machine.size(class) && rng.random_bool(0.5) {
            next[class] = first + width;
            place = Place::Register(Reg(first as u8));
        }
        Home::At(Operand::new(place, ty))
    };
    input.vregs.iter().map(home).collect()
}

/// The registers that are set to a constant once, and read only later in that block.
fn constants(input: &Routine) -> SecondaryMap<VReg, Option<u64>> {
    let mut constants = SecondaryMap::new();
    let mut first_block = SecondaryMap::<VReg, Option<_>>::new();
    for (id, block) in &input.blocks {
        for op in &block.ops {
            for vreg in op.used_vregs() {
                if *first_block[vreg].get_or_insert(id) != id {
                    constants[vreg] = None;
                }
            }
            for vreg in op.defined_vregs() {
                constants[vreg] = match (first_block[vreg].replace(id), op.opcode) {
                    (None, Opcode::Const(bits)) => Some(bits),
                    _ => None,
                };
            }
        }
    }
    constants
}

fn rewrite(mut op: Op, homes: &[Home], ops: &mut Vec<Op>) {
    let home = |operand: &Operand| homes[operand.vreg().unwrap().index()];
    if op
        .defs
        .iter()
        .any(|def| matches!(home(def), Home::Constant(_)))
    {
        return;
    }
    let takes_slots = op.opcode.takes_slots();
    for (index, operand) in op.uses.iter_mut().enumerate() {
        *operand = match home(operand) {
            Home::At(home) if takes_slots || !home.is_slot() => home,
            Home::At(slot) => {
                ops.push(spill_code(Op::copy(slot, scratch(index, slot.ty))));
                scratch(index, slot.ty)
            }
            Home::Constant(bits) if takes_slots => {
                let slot = Operand::new(Place::Slot(Slot::new(homes.len() + index)), operand.ty);
                let scratch = scratch(0, slot.ty);
                ops.extend([Op::constant(bits, scratch), Op::copy(scratch, slot)].map(spill_code));
                slot
            }
            Home::Constant(bits) => {
                ops.push(spill_code(Op::constant(bits, scratch(index, operand.ty))));
                scratch(index, operand.ty)
            }
        };
    }
    let mut store = None;
    for operand in &mut op.defs {
        let Home::At(home) = home(operand) else {
            continue;
        };
        *operand = home;
        // A copy becomes the store itself.
        if home.is_slot() && !takes_slots && op.opcode != Opcode::Copy {
            *operand = scratch(0, home.ty);
            store = Some(spill_code(Op::copy(*operand, home)));
        }
    }
    ops.push(op);
    ops.extend(store);
}

fn split_edges(routine: &mut Routine, registers: &[Operand], spare: Slot, rng: &mut ChaCha8Rng) {
    for id in routine.blocks.keys() {
        for index in 0..routine.blocks[id].successors.len() {
            if rng.random_bool(0.6) {
                continue;
            }
            let edge = routine.blocks[id].successors[index];
            let mut ops = Vec::new();
            if let Some(&register) = registers.get(rng.random_range(0..=registers.len())) {
                let slot = Operand::new(Place::Slot(spare), register.ty);
                ops.extend([Op::copy(register, slot), Op::copy(slot, register)].map(spill_code));
            }
            ops.push(Op::jump().inserted(Reason::EdgeSplit));
            routine.blocks[id].successors[index].target = routine.blocks.push(Block {
                ops,
                successors: [edge].into_iter().collect(),
                origin: BlockOrigin::Edge(edge.origin.unwrap()),
            });
        }
    }
}
