//! A routine and a machine, in regalloc2's terms.

use regalloc2::{
    Algorithm, Block, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind,
    OperandPos, PReg, PRegSet, RegClass,
};
use spillway_ir::analysis::{Cfg, Lists};
use spillway_ir::{
    BlockId, Class, Constraint, EntityRef, Machine, Op, OpId, Opcode, Reg, RegSet, SecondaryMap,
    VReg,
};

use super::strict::Strict;
use crate::shared::convention::{clobbers, is_unconstrained};

fn reg_class(class: Class) -> RegClass {
    match class {
        Class::Int => RegClass::Int,
        Class::Float => RegClass::Float,
    }
}

fn name_of(class: Class, reg: Reg, machine: &Machine) -> PReg {
    PReg::new(
        reg.index() - machine.reserved(class) as usize,
        reg_class(class),
    )
}

fn names_of(class: Class, registers: RegSet, machine: &Machine) -> PRegSet {
    registers
        .iter()
        .map(|reg| name_of(class, reg, machine))
        .collect()
}

/// As in Cranelift, the callee-saved registers are not preferred. None is set aside as scratch.
pub(super) fn environment(machine: &Machine) -> MachineEnv {
    let by_class = |registers: &dyn Fn(Class) -> RegSet| {
        let [int, float] = Class::ALL.map(|class| names_of(class, registers(class), machine));
        [int, float, PRegSet::empty()]
    };
    MachineEnv {
        preferred_regs_by_class: by_class(&|class| {
            machine.allocatable(class) - machine.callee_saved(class)
        }),
        non_preferred_regs_by_class: by_class(&|class| machine.callee_saved(class)),
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

/// The register that [`environment`] gave this name.
pub(super) fn register(name: PReg, machine: &Machine) -> (Class, Reg) {
    let class = if name.class() == RegClass::Int {
        Class::Int
    } else {
        Class::Float
    };
    (
        class,
        Reg((name.hw_enc() as u32 + machine.reserved(class)) as u8),
    )
}

/// What an operation overwrites, less its fixed results, which regalloc2 must not be told twice.
fn clobber_set(op: &Op, machine: &Machine) -> PRegSet {
    let mut lost = PRegSet::empty();
    let Some(all) = &op.constraints else {
        return lost;
    };
    for class in Class::ALL {
        lost.union_from(names_of(class, clobbers(op, class, machine), machine));
    }
    for (def, &constraint) in op.defs.iter().zip(&all.defs) {
        if let Constraint::Fixed(reg) = constraint {
            lost.remove(name_of(def.ty.class(), reg, machine));
        }
    }
    lost
}

/// The terms of the operand at `nth`, counting results after uses.
fn terms(
    op: &Op,
    nth: usize,
    class: Class,
    machine: &Machine,
    algorithm: Algorithm,
) -> (OperandConstraint, OperandKind, OperandPos) {
    let (kind, mut position) = match nth < op.uses.len() {
        true => (OperandKind::Use, OperandPos::Early),
        false => (OperandKind::Def, OperandPos::Late),
    };
    let fixed = |reg| OperandConstraint::FixedReg(name_of(class, reg, machine));
    let own = op.constraints.as_ref().and_then(|all| all.iter().nth(nth));
    let constraint = match (own, op.tied_use()) {
        (None, _) if op.takes_slots() => OperandConstraint::Any,
        (_, Some(tied)) if kind == OperandKind::Def => OperandConstraint::Reuse(tied),
        (Some(Constraint::Fixed(reg)), _) => fixed(reg),
        (Some(Constraint::Stack), _) if matches!(algorithm, Algorithm::Ion) => {
            OperandConstraint::Stack
        }
        // The fast allocator stores to such a result's slot before it has loaded from there. So it
        // may take a register instead, and the load is added afterwards.
        (Some(Constraint::Stack), _) => OperandConstraint::Any,
        // It has no subsets. But a late use avoids the clobbers, and Ion can keep to the first few.
        (Some(Constraint::Subset(set)), _) => {
            if set == machine.allocatable(class) - clobbers(op, class, machine) {
                position = OperandPos::Late;
                OperandConstraint::Reg
            } else if set == RegSet::range(0, set.len())
                && set.has_several()
                && matches!(algorithm, Algorithm::Ion)
            {
                OperandConstraint::Limit(1 << set.len().ilog2())
            } else {
                set.iter().last().map_or(OperandConstraint::Reg, fixed)
            }
        }
        _ => OperandConstraint::Reg,
    };
    (constraint, kind, position)
}

/// Everything is laid out beforehand, so that regalloc2's time is its own.
#[derive(Debug)]
pub(super) struct Function {
    /// Each block's first instruction, and then the number of instructions.
    starts: Vec<Inst>,
    successors: Lists<BlockId, Block>,
    predecessors: Lists<BlockId, Block>,
    parameters: Lists<BlockId, regalloc2::VReg>,
    /// Only a block with one successor has any.
    arguments: Lists<BlockId, regalloc2::VReg>,
    opcodes: Vec<Opcode>,
    operands: Lists<OpId, Operand>,
    /// Empty if nothing is constrained.
    clobbers: Vec<PRegSet>,
    values: usize,
}

impl Function {
    pub(super) fn new(
        Strict { code, phis }: &Strict,
        machine: &Machine,
        algorithm: Algorithm,
    ) -> Self {
        // Folding has left gaps, which would only enlarge regalloc2's tables.
        let (mut numbers, mut values) = (SecondaryMap::<VReg, Option<usize>>::new(), 0);
        let mut name = |value: VReg| {
            let number = *numbers[value].get_or_insert_with(|| {
                values += 1;
                values - 1
            });
            regalloc2::VReg::new(number, reg_class(code.vregs[value].class()))
        };
        let cfg = Cfg::new(code);
        let (mut starts, mut opcodes, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        let [mut successors, mut predecessors] = [Vec::new(), Vec::new()];
        let [mut parameters, mut arguments] = [Vec::new(), Vec::new()];
        for (id, block) in &code.blocks {
            starts.push(Inst::new(opcodes.len()));
            successors.extend(block.targets().map(|to| (id, Block::new(to.index()))));
            predecessors.extend(
                cfg.predecessors(id)
                    .map(|from| (id, Block::new(from.index()))),
            );
            for phi in &phis[id] {
                parameters.push((id, name(phi.result)));
                arguments.extend(phi.arguments.iter().map(|&(edge, v)| (edge.from, name(v))));
            }
            for op in &block.ops {
                for (nth, operand) in op.operands().enumerate() {
                    // An argument on the stack is there already.
                    let Some(value) = operand.vreg() else {
                        continue;
                    };
                    let (constraint, kind, position) =
                        terms(op, nth, operand.ty.class(), machine, algorithm);
                    operands.push((
                        OpId::new(opcodes.len()),
                        Operand::new(name(value), constraint, kind, position),
                    ));
                }
                opcodes.push(op.opcode);
            }
        }
        starts.push(Inst::new(opcodes.len()));
        let (blocks, is_constrained) = (code.blocks.len(), !is_unconstrained(code, machine));
        Self {
            starts,
            successors: Lists::group(blocks, &successors),
            predecessors: Lists::group(blocks, &predecessors),
            parameters: Lists::group(blocks, &parameters),
            arguments: Lists::group(blocks, &arguments),
            operands: Lists::group(opcodes.len(), &operands),
            clobbers: (code.ops().filter(|_| is_constrained))
                .map(|op| clobber_set(op, machine))
                .collect(),
            opcodes,
            values,
        }
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.opcodes.len()
    }

    fn num_blocks(&self) -> usize {
        self.starts.len() - 1
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        InstRange::new(self.starts[block.index()], self.starts[block.index() + 1])
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.successors[BlockId::new(block.index())]
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.predecessors[BlockId::new(block.index())]
    }

    fn block_params(&self, block: Block) -> &[regalloc2::VReg] {
        &self.parameters[BlockId::new(block.index())]
    }

    fn is_ret(&self, inst: Inst) -> bool {
        let opcode = self.opcodes[inst.index()];
        opcode.returns() || opcode == Opcode::Trap
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.opcodes[inst.index()].is_terminator() && !self.is_ret(inst)
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[regalloc2::VReg] {
        &self.arguments[BlockId::new(block.index())]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[OpId::new(inst.index())]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.clobbers.get(inst.index()).copied().unwrap_or_default()
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }

    /// As Cranelift marks them.
    fn is_block_cold(&self, block: Block) -> bool {
        self.opcodes[self.block_insns(block).last().index()] == Opcode::Trap
    }
}
