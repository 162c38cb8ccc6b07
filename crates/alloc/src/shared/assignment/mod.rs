//! SSA assignment (Hack 2006): a register for every value that a spiller has left room for.
//!
//! Under SSA, colouring the definitions in dominance order never needs more registers than values
//! are live at once. The walk needs no renaming for that: each definition of a variable is a new
//! value, and takes any free register. A block starts as one of its predecessors ended, and parallel
//! copies on its other [`edges`] are the φs. A variable has one slot, since its values never overlap.
//!
//! What remains is to avoid those copies. [`Assignment`] does so greedily: a variable's values all
//! prefer one register, which others keep out of while they can, and each value's [`Hint`] names a
//! copy's other end or a fixed register.
//!
//! The routine must be lowered, and at every point the values that are to be in registers must fit,
//! with those that only pass through one. Where some values of a class take a pair, all do.
//!
//! # Example
//!
//! The two arms define r1 and r2 in opposite orders. Taking the lowest free register would leave them
//! exchanged in L2, and need a parallel copy on its edge. But r2 prefers the register that it had in
//! L1, so there is no copy (`tests/files/ssa_assignment.iloc`).
//!
//! ```text
//! L1: read => r1              L1: read => %r1
//!     read => r2                  read => %r2
//!     jump -> L3                  jump -> L3
//! L2: read => r2              L2: read => %r2
//!     read => r1                  read => %r1
//!     jump -> L3                  jump -> L3
//! L3: write r1                L3: write %r1
//!     write r2                    write %r2
//! ```

mod edges;
mod irregular;
mod register_file;

use std::ops::Range;

use spillway_ir::analysis::{Cfg, Liveness, Loops};
use spillway_ir::{
    Block, BlockId, Class, EntityRef, Machine, Op, Opcode, Operand, Origin, PerClass, Place,
    PrimaryMap, Reason, Reg, RegSet, Routine, Slot, VReg,
};

use crate::shared::convention::{save_across_calls, shuffle};
use register_file::RegisterFile;

/// The registers that values of a class can have. Where some take a pair, all do.
pub(crate) fn registers(machine: &Machine, class: Class) -> RegSet {
    machine.allocatable(class).starts(machine.widest(class))
}

/// What bears on a value's choice of register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hint {
    /// Where an operation wants it.
    pub(crate) register: Option<Reg>,
    /// A variable that it is copied to.
    pub(crate) partner: Option<VReg>,
    /// The point in the walk of its variable's next value.
    pub(crate) next_definition: Option<u32>,
    pub(crate) crosses_call: bool,
}

impl Hint {
    pub(crate) const NONE: Hint = Hint {
        register: None,
        partner: None,
        next_definition: None,
        crosses_call: false,
    };
}

/// What the spiller says of one operand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperandInfo<'a> {
    /// Whether the value lives in a register, and not just passes through one here.
    pub(crate) is_resident: bool,
    /// Whether it is dead after the operation.
    pub(crate) dies: bool,
    /// Of a result.
    pub(crate) hint: &'a Hint,
}

impl OperandInfo<'_> {
    /// Of an operand that is a slot.
    pub(crate) const NONE: Self = OperandInfo {
        is_resident: false,
        dies: false,
        hint: &Hint::NONE,
    };
}

#[derive(Clone, Copy, Default)]
struct Variable {
    register: Option<Reg>,
    /// The register that all its values try to take, so that edges need no copies.
    preferred: Option<Reg>,
    slot: Option<Slot>,
    /// Where it was at the end of the predecessor that is being looked at.
    before: Option<Reg>,
}

/// Takes the blocks so that each comes after its dominators, and each block's operations in order.
pub(crate) struct Assignment<'a> {
    source: &'a Routine,
    machine: Machine,
    files: PerClass<RegisterFile>,
    variables: Vec<Variable>,
    slots: usize,
    /// Of the block in hand.
    ops: Vec<Op>,
    blocks: PrimaryMap<BlockId, Block>,
    /// What the registers hold at the ends of blocks, and where each block's head and tail lie there.
    ends: Vec<(VReg, Reg)>,
    heads: Vec<Range<usize>>,
    tails: Vec<Option<Range<usize>>>,
}

impl<'a> Assignment<'a> {
    pub(crate) fn new(source: &'a Routine, machine: Machine) -> Self {
        let blocks = source.blocks.len();
        Self {
            files: PerClass::from_fn(|class| RegisterFile::new(&machine, class)),
            variables: vec![Variable::default(); source.vregs.len()],
            slots: if machine.kind().is_regular() {
                0
            } else {
                source.slot_count()
            },
            ops: Vec::new(),
            blocks: (0..blocks).map(|_| Block::default()).collect(),
            ends: Vec::with_capacity(16 * blocks),
            heads: vec![0..0; blocks],
            tails: vec![None; blocks],
            source,
            machine,
        }
    }

    /// Begins a block with these variables in registers. The other live ones are in their slots.
    pub(crate) fn enter(
        &mut self,
        block: BlockId,
        cfg: &Cfg,
        loops: &Loops,
        residents: &[(VReg, &Hint)],
    ) {
        let done = cfg
            .predecessors(block)
            .filter(|before| self.tails[before.index()].is_some());
        let busiest = done.max_by_key(|&before| loops.depth(before));
        let tail = busiest
            .and_then(|before| self.tails[before.index()].clone())
            .unwrap_or(0..0);
        self.load_predecessor(tail.clone());
        for (variable, hint) in residents {
            if let Some(reg) = self.variables[variable.index()].before {
                self.variables[variable.index()].preferred = Some(reg);
                self.bind(self.source.operand(*variable), *variable, reg, hint);
            }
        }
        for (variable, hint) in residents {
            if self.variables[variable.index()].register.is_none() {
                let like = self.source.operand(*variable);
                self.define(like, *variable, self.files[like.ty.class()].all, hint, None);
            }
        }
        for (variable, _) in &self.ends[tail] {
            self.variables[variable.index()].before = None;
        }
        self.begin(block);
    }

    fn begin(&mut self, block: BlockId) {
        self.heads[block.index()] = self.snapshot();
        self.ops
            .reserve(self.source.blocks[block].ops.len() * 3 / 2);
    }

    /// `infos` has one for each operand.
    #[inline]
    pub(crate) fn op(&mut self, op: &Op, infos: &[OperandInfo]) {
        let (mut new, (used, defined)) = (op.clone(), infos.split_at(op.uses.len()));
        // A copy can be the load or the store itself.
        let takes_slots = op.opcode.takes_slots()
            || op.opcode == Opcode::Copy
                && infos.iter().any(|info| info.is_resident)
                && !op.defs[0].is_slot();
        let demands = op.constraints.as_deref().filter(|_| !takes_slots);
        match demands {
            Some(demands) => self.meet_constraints(&mut new, demands, used),
            None => {
                for operand in &mut new.uses {
                    let Some(variable) = operand.vreg() else {
                        continue;
                    };
                    if !takes_slots {
                        self.ensure_in_register(
                            *operand,
                            variable,
                            self.files[operand.ty.class()].all,
                        );
                    }
                    operand.place = self.place(variable);
                }
            }
        }
        self.release_unneeded(&op.uses, used);
        let source = new.as_copy().and_then(|(from, _)| register_of(from));
        for (nth, info) in defined.iter().enumerate() {
            let Some(variable) = op.defs[nth].vreg() else {
                continue;
            };
            let subset = demands.and_then(|demands| irregular::result_subset(demands, nth));
            let allowed = subset.unwrap_or(self.files[op.defs[nth].ty.class()].all);
            if let Some(reg) =
                demands.and_then(|demands| irregular::result_register(&new, demands, nth))
            {
                self.bind(op.defs[nth], variable, reg, info.hint);
            } else if info.is_resident {
                self.define(op.defs[nth], variable, allowed, info.hint, source);
            } else if !takes_slots {
                self.take_scratch(op.defs[nth], variable, allowed, source);
            }
            new.defs[nth].place = self.place(variable);
        }
        if let Origin::Inserted(_, reason) = op.origin {
            new = new.inserted(reason);
        }
        self.ops.push(new);
        for (&def, info) in op.defs.iter().zip(defined) {
            if !info.is_resident
                && let Some(variable) = def.vreg()
                && self.variables[variable.index()].register.is_some()
            {
                let (from, to) = (self.place(variable), Place::Slot(self.slot(variable)));
                self.transfer(def, from, to, Reason::Spilled);
            }
        }
        self.release_unneeded(&op.defs, defined);
    }

    pub(crate) fn leave(&mut self, block: BlockId) {
        let tail = self.snapshot();
        for (variable, _) in &self.ends[tail.clone()] {
            self.variables[variable.index()].register = None;
        }
        for class in Class::ALL {
            self.files[class].free = self.files[class].all;
        }
        self.tails[block.index()] = Some(tail);
        let original = &self.source.blocks[block];
        self.blocks[block] = Block {
            ops: std::mem::take(&mut self.ops),
            successors: original.successors.clone(),
            origin: original.origin,
        };
    }

    pub(crate) fn finish(mut self, liveness: &Liveness) -> Routine {
        let code = self.edge_code(liveness);
        let mut routine = Routine::new(self.source.name.clone(), self.source.results.clone());
        routine.blocks = self.blocks;
        spillway_opt::edges::insert_on_edges(&mut routine, code);
        save_across_calls(&mut routine, &self.machine);
        shuffle(&mut routine, &self.machine);
        routine
    }

    fn snapshot(&mut self) -> Range<usize> {
        let first = self.ends.len();
        for class in Class::ALL {
            self.ends.extend(self.files[class].held());
        }
        first..self.ends.len()
    }

    fn load_predecessor(&mut self, tail: Range<usize>) {
        for &(variable, reg) in &self.ends[tail] {
            self.variables[variable.index()].before = Some(reg);
        }
    }

    fn fresh_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot::new(self.slots - 1)
    }

    fn slot(&mut self, variable: VReg) -> Slot {
        let slot = self.variables[variable.index()]
            .slot
            .unwrap_or_else(|| self.fresh_slot());
        *self.variables[variable.index()].slot.insert(slot)
    }

    #[inline]
    fn place(&mut self, variable: VReg) -> Place {
        let register = self.variables[variable.index()].register;
        register.map_or_else(|| Place::Slot(self.slot(variable)), Place::Register)
    }

    #[inline]
    fn transfer(&mut self, like: Operand, from: Place, to: Place, reason: Reason) {
        let [from, to] = [from, to].map(|place| Operand::new(place, like.ty));
        self.ops.push(Op::copy(from, to).inserted(reason));
    }

    #[inline]
    fn occupy(&mut self, class: Class, variable: VReg, reg: Reg) {
        let file = &mut self.files[class];
        file.free = file.free - RegSet::of(reg);
        file.holders[reg.index()] = variable;
        self.variables[variable.index()].register = Some(reg);
    }

    #[inline]
    fn release(&mut self, class: Class, variable: VReg) {
        if let Some(reg) = self.variables[variable.index()].register.take() {
            self.files[class].free |= RegSet::of(reg);
        }
    }

    #[inline]
    fn release_unneeded(&mut self, operands: &[Operand], infos: &[OperandInfo]) {
        for (operand, info) in operands.iter().zip(infos) {
            if let Some(variable) = operand.vreg().filter(|_| info.dies || !info.is_resident) {
                self.release(operand.ty.class(), variable);
            }
        }
    }

    /// Puts a new value in a register, which its variable then prefers, unless it prefers another.
    #[inline]
    fn bind(&mut self, like: Operand, variable: VReg, reg: Reg, hint: &Hint) {
        self.occupy(like.ty.class(), variable, reg);
        let preferred = *self.variables[variable.index()]
            .preferred
            .get_or_insert(reg);
        self.files[like.ty.class()].reserve(preferred, variable, hint.next_definition);
    }

    #[inline]
    fn define(
        &mut self,
        like: Operand,
        variable: VReg,
        allowed: RegSet,
        hint: &Hint,
        source: Option<Reg>,
    ) {
        let preferred_by = |variable: VReg| self.variables[variable.index()].preferred;
        let file = &self.files[like.ty.class()];
        let preferred = [preferred_by(variable), hint.partner.and_then(preferred_by)];
        let reg = file.choose(allowed, hint, preferred, source);
        self.bind(like, variable, reg, hint);
    }

    /// A register for the length of one operation.
    #[inline]
    fn take_scratch(
        &mut self,
        like: Operand,
        variable: VReg,
        allowed: RegSet,
        source: Option<Reg>,
    ) -> Reg {
        let reg = self.files[like.ty.class()].choose(allowed, &Hint::NONE, [None; 2], source);
        self.occupy(like.ty.class(), variable, reg);
        reg
    }

    /// Loads the variable, unless it is in a register.
    #[inline(always)]
    fn ensure_in_register(&mut self, like: Operand, variable: VReg, allowed: RegSet) {
        if self.variables[variable.index()].register.is_none() {
            let from = Place::Slot(self.slot(variable));
            let to = Place::Register(self.take_scratch(like, variable, allowed, None));
            self.transfer(like, from, to, Reason::Spilled);
        }
    }
}

fn register_of(operand: Operand) -> Option<Reg> {
    match operand.place {
        Place::Register(reg) => Some(reg),
        _ => None,
    }
}
