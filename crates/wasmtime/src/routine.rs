//! One of Cranelift's functions as a routine for Spillway's allocators.
//!
//! Each instruction becomes an opaque operation with its constraints. Block parameters become copies,
//! which are coalesced as they are on any machine. Cranelift has split every critical edge, but such a
//! block costs nothing while it is empty, so the routine has the bare edge instead.

use std::time::{Duration, Instant};

use regalloc2::{Function as _, Inst, MachineEnv, OperandConstraint, OperandKind, OperandPos};
use spillway_ir::{
    Block, BlockId, Class, Constraint, Constraints, Edge, EntityRef, Machine, MachineKind, Op,
    OpId, Opaque, Opcode, Operand, Origin, PrimaryMap, RegSet, Routine, SecondaryMap, VReg,
};
use spillway_opt::parallel_copy::sequence;

use crate::assembly::Text;
use crate::compile::Recorded;
use crate::registers::{class_of, numbered, numbered_set};
use crate::vcode::VCode;

/// A routine, with the way back to the function that it stands for.
#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) vcode: VCode,
    pub(crate) environment: MachineEnv,
    pub(crate) routine: Routine,
    /// `None` for the entry and the copies.
    pub(crate) instructions: PrimaryMap<OpId, Option<Inst>>,
    pub(crate) blocks: PrimaryMap<BlockId, regalloc2::Block>,
    pub(crate) translation_time: Duration,
}

impl Function {
    pub(crate) fn new(name: String, recorded: Recorded, texts: &[Text]) -> Result<Self, String> {
        let started = Instant::now();
        let Recorded {
            vcode, environment, ..
        } = recorded;
        let mut routine = Routine::new(name, Vec::new());
        routine.moves_only = true;
        let translator = Translator {
            vcode: &vcode,
            routine,
            values: SecondaryMap::new(),
            machine: Machine::whole(MachineKind::cranelift()).expect("it lists its registers"),
        };
        let mut routine = translator.routine(texts)?;
        spillway_opt::remove_dead_values(&mut routine);
        spillway_opt::coalesce::coalesce_copies(&mut routine);
        let blocks = drop_empty_edge_blocks(&mut routine, &vcode);
        let instructions = routine.ops().map(|op| match op.origin {
            Origin::Input(id) => Some(Inst::new(id.index())),
            _ => None,
        });
        let instructions = instructions.collect();
        routine.stamp();
        Ok(Self {
            vcode,
            environment,
            routine,
            instructions,
            blocks,
            translation_time: started.elapsed(),
        })
    }

    /// The instruction that an operation of the routine, or of an allocation of it, stands for.
    pub(crate) fn instruction(&self, op: &Op) -> Option<Inst> {
        match op.origin {
            Origin::Input(id) => self.instructions[id],
            _ => None,
        }
    }
}

/// For each of an instruction's operands, its place in [`Op::operands`], where the uses come first.
pub(crate) fn positions(operands: &[regalloc2::Operand]) -> impl Iterator<Item = usize> {
    let uses = operands
        .iter()
        .filter(|it| it.kind() == OperandKind::Use)
        .count();
    let (mut uses, mut results) = (0..uses, uses..operands.len());
    operands
        .iter()
        .filter_map(move |operand| match operand.kind() {
            OperandKind::Use => uses.next(),
            OperandKind::Def => results.next(),
        })
}

struct Translator<'a> {
    vcode: &'a VCode,
    routine: Routine,
    /// By Cranelift's number.
    values: SecondaryMap<VReg, Option<Operand>>,
    machine: Machine,
}

impl Translator<'_> {
    /// It has Cranelift's blocks, and each operation's origin is the number of its instruction.
    fn routine(mut self, texts: &[Text]) -> Result<Routine, String> {
        let vcode = self.vcode;
        for block in vcode.blocks() {
            let mut ops = Vec::from_iter(
                (block == vcode.entry_block()).then(|| Op::new(Opcode::Enter, &[], &[])),
            );
            if let &[from] = vcode.block_preds(block)
                && !vcode.ends_in_jump(from)
            {
                ops.extend(self.parameter_copies(from, block));
            }
            for inst in vcode.block_insns(block).iter() {
                let mut op = if vcode.is_branch(inst) && vcode.ends_in_jump(block) {
                    ops.extend(self.parameter_copies(block, vcode.block_succs(block)[0]));
                    Op::jump()
                } else {
                    self.operation(inst, texts[inst.index()])?
                };
                op.origin = Origin::Input(OpId::new(inst.index()));
                ops.push(op);
            }
            let targets = vcode.block_succs(block).iter();
            self.routine.blocks.push(Block {
                ops,
                successors: targets
                    .map(|to| Edge::to(BlockId::new(to.index())))
                    .collect(),
                ..Block::default()
            });
        }
        Ok(self.routine)
    }

    /// Its type stands for a whole register, since Cranelift moves nothing less.
    fn value(&mut self, value: regalloc2::VReg) -> Operand {
        let ty = class_of(value.class()).widest_type();
        *self.values[VReg::new(value.vreg())].get_or_insert_with(|| self.routine.fresh(ty))
    }

    fn parameter_copies(&mut self, from: regalloc2::Block, to: regalloc2::Block) -> Vec<Op> {
        let vcode = self.vcode;
        let nth = vcode
            .block_succs(from)
            .iter()
            .position(|&it| it == to)
            .expect("it is a successor");
        let arguments = vcode.branch_blockparams(from, vcode.block_insns(from).last(), nth);
        let pairs = arguments.iter().zip(vcode.block_params(to));
        let moves = Vec::from_iter(pairs.map(|(&from, &to)| (self.value(from), self.value(to))));
        let ordered = sequence(&moves, |_| 1, |ty| Some(self.routine.fresh(ty)));
        ordered
            .into_iter()
            .flatten()
            .map(|(from, to)| Op::copy(from, to))
            .collect()
    }

    fn operation(&mut self, inst: Inst, text: Text) -> Result<Op, String> {
        let (vcode, mut op) = (self.vcode, Op::new(Opcode::Trap, &[], &[]));
        for operand in vcode.inst_operands(inst) {
            let value = self.value(operand.vreg());
            match operand.kind() {
                OperandKind::Use => op.uses.push(value),
                OperandKind::Def => op.defs.push(value),
            }
        }
        let constraints = constraints(vcode, inst, &op)?;
        let is_bare = op.operands().next().is_none() && constraints == Constraints::default();
        let kind = match () {
            _ if vcode.is_branch(inst) => Opaque::Branch,
            _ if vcode.is_ret(inst) && is_bare && text.is_trap => return Ok(op),
            _ if vcode.is_ret(inst) => Opaque::Return,
            _ if self.is_like_a_call(inst, &op, &constraints) => Opaque::Call,
            _ => Opaque::Plain,
        };
        op.opcode = Opcode::Opaque(kind, text.template);
        let is_stated = op.opcode.takes_slots() || constraints != Constraints::none(&op);
        op.constraints = is_stated.then(|| constraints.into());
        Ok(op)
    }

    /// The instruction that defines the arguments is one too, since nothing lives through it.
    fn is_like_a_call(&self, inst: Inst, op: &Op, constraints: &Constraints) -> bool {
        let mut overwritten = constraints.clobbers;
        for (def, &constraint) in op.defs.iter().zip(&constraints.defs) {
            if let Constraint::Fixed(reg) = constraint {
                overwritten[def.ty.class()] |= RegSet::of(reg);
            }
        }
        let overwrites_all =
            |class| (self.machine.call_clobbers(class) - overwritten[class]).is_empty();
        let defines_arguments =
            inst.index() == 0 && op.uses.is_empty() && constraints.marks_an_operand();
        defines_arguments || Class::ALL.into_iter().all(overwrites_all)
    }
}

fn constraints(vcode: &VCode, inst: Inst, op: &Op) -> Result<Constraints, String> {
    let operands = vcode.inst_operands(inst);
    let positions = Vec::from_iter(positions(operands));
    let mut each = vec![Constraint::Register; operands.len()];
    let mut held_throughout = Vec::new();
    let clobbers = numbered_set(vcode.inst_clobbers(inst));
    for (operand, &nth) in operands.iter().zip(&positions) {
        let unknown = || format!("Cranelift has an operand of a new kind, `{operand}`");
        match operand.constraint() {
            OperandConstraint::Reg => {}
            OperandConstraint::Any => each[nth] = Constraint::RegisterOrSlot,
            OperandConstraint::FixedReg(name) => {
                each[nth] = Constraint::Fixed(numbered(name).ok_or_else(unknown)?)
            }
            OperandConstraint::Reuse(used) => {
                each[positions[used]] = Constraint::Tied((nth - op.uses.len()) as u8)
            }
            OperandConstraint::Stack | OperandConstraint::Limit(_) => return Err(unknown()),
        }
        let is_throughout = match (operand.kind(), operand.pos()) {
            (OperandKind::Use, position) => position == OperandPos::Late,
            (OperandKind::Def, position) => position == OperandPos::Early,
        };
        held_throughout.extend(is_throughout.then_some(nth));
    }
    // In regalloc2, unlike here, a result is never in a clobbered register.
    for (nth, def) in (op.uses.len()..).zip(&op.defs) {
        let is_free = matches!(each[nth], Constraint::Register | Constraint::RegisterOrSlot);
        if is_free && !clobbers[def.ty.class()].is_empty() && !held_throughout.contains(&nth) {
            held_throughout.push(nth);
        }
    }
    held_throughout.sort_unstable();
    let defs = each.split_off(op.uses.len());
    Ok(Constraints {
        uses: each,
        defs,
        held_throughout,
        clobbers,
    })
}

/// Gives Cranelift's block for each that is left.
fn drop_empty_edge_blocks(
    routine: &mut Routine,
    vcode: &VCode,
) -> PrimaryMap<BlockId, regalloc2::Block> {
    let mut bypasses = SecondaryMap::<BlockId, Option<BlockId>>::new();
    for (block, (id, code)) in vcode.blocks().zip(&routine.blocks) {
        let follows_a_branch =
            matches!(vcode.block_preds(block), &[from] if !vcode.ends_in_jump(from));
        if follows_a_branch && code.ops.len() == 1 && code.ends_in_jump() {
            bypasses[id] = Some(code.successors[0].target);
        }
    }
    for edge in routine
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.successors)
    {
        edge.target = bypasses[edge.target].unwrap_or(edge.target);
    }
    let kept = Vec::from_iter(routine.blocks.keys().filter(|&id| bypasses[id].is_none()));
    routine.reorder_blocks(&kept);
    kept.iter()
        .map(|id| regalloc2::Block::new(id.index()))
        .collect()
}
