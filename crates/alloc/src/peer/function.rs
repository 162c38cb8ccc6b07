//! A routine and a machine, in regalloc2's terms.

use regalloc2::{
    Block, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind, OperandPos, PReg,
    PRegSet, RegClass,
};
use spillway_ir::analysis::{Cfg, Lists};
use spillway_ir::{BlockId, Class, EntityRef, Machine, OpId, Opcode, Reg, SecondaryMap, VReg};

use super::strict::Strict;

fn reg_class(class: Class) -> RegClass {
    match class {
        Class::Int => RegClass::Int,
        Class::Float => RegClass::Float,
    }
}

/// Every register is preferred, and none is set aside as scratch.
pub(super) fn environment(machine: &Machine) -> MachineEnv {
    let [int, float] = Class::ALL.map(|class| {
        let numbers = 0..machine.allocatable(class).len() as usize;
        numbers
            .map(|number| PReg::new(number, reg_class(class)))
            .collect()
    });
    MachineEnv {
        preferred_regs_by_class: [int, float, PRegSet::empty()],
        non_preferred_regs_by_class: [PRegSet::empty(); 3],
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

/// Everything is laid out beforehand, so that regalloc2's time is its own.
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
    values: usize,
}

impl Function {
    pub(super) fn new(Strict { code, phis }: &Strict) -> Self {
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
                let constraint = match op.opcode.takes_slots() {
                    true => OperandConstraint::Any,
                    false => OperandConstraint::Reg,
                };
                let uses = op
                    .used_vregs()
                    .map(|v| (v, OperandKind::Use, OperandPos::Early));
                let defs = op
                    .defined_vregs()
                    .map(|v| (v, OperandKind::Def, OperandPos::Late));
                operands.extend(uses.chain(defs).map(|(value, kind, position)| {
                    let operand = Operand::new(name(value), constraint, kind, position);
                    (OpId::new(opcodes.len()), operand)
                }));
                opcodes.push(op.opcode);
            }
        }
        starts.push(Inst::new(opcodes.len()));
        let blocks = code.blocks.len();
        Self {
            starts,
            successors: Lists::group(blocks, &successors),
            predecessors: Lists::group(blocks, &predecessors),
            parameters: Lists::group(blocks, &parameters),
            arguments: Lists::group(blocks, &arguments),
            operands: Lists::group(opcodes.len(), &operands),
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
        matches!(
            self.opcodes[inst.index()],
            Opcode::Return | Opcode::End | Opcode::Trap
        )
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

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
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
