//! Makes a finished allocation meet constraints that its allocator did not know.
//!
//! Each operation is repaired by itself. Moves before it bring the uses to their places, and take the
//! values that outlast it out of the way. Moves after it put those back, and bring the results to where
//! the allocator expects them. With `%r1` live throughout:
//!
//! ```text
//! shl %r0[tied 0], %r2[1] => %r3      copy %r1 => %r4
//!                                     copy %r2 => %r1
//!                                     copy %r0 => %r3
//!                                     shl %r3[tied 0], %r1[1] => %r3
//!                                     copy %r4 => %r1
//! ```

use std::sync::Arc;

use spillway_ir::analysis::{Cfg, EdgeRef, Liveness, SparseSet};
use spillway_ir::text::print_op;
use spillway_ir::{
    Block, Class, Constraint, Constraints, EntityRef, Machine, Op, OpId, Opcode, Operand, Origin,
    PerClass, Place, Reason, Reg, RegSet, Routine, SecondaryMap, Storage, Type, VReg,
};
use spillway_opt::edges::insert_on_edges;
use spillway_opt::parallel_copy::{Move, sequence};

use super::choice::{Choice, choose, constraints_of};
use super::{follows_convention, repeats_of_ties};
use crate::AllocError;
use crate::shared::convention::Slots;

pub(crate) struct Repair<'a> {
    machine: Machine,
    /// The input's operations that may need it.
    originals: SecondaryMap<OpId, Option<&'a Op>>,
    may_commute: bool,
}

impl<'a> Repair<'a> {
    pub(crate) fn new(input: &'a Routine, machine: Machine) -> Self {
        let mut originals = SecondaryMap::new();
        for op in input.ops().filter(|op| !follows_convention(op, &machine)) {
            let is_hidden = op.opcode.is_opaque() || input.moves_only && op.opcode != Opcode::Copy;
            if let Origin::Input(id) = op.origin
                && (is_hidden || machine.constraints(op).is_some())
            {
                originals[id] = Some(op);
            }
        }
        Self {
            machine,
            originals,
            may_commute: !input.moves_only,
        }
    }

    /// `routine` is an allocation of the simplified input.
    pub(crate) fn apply(&self, routine: &mut Routine) -> Result<(), AllocError> {
        let mut is_met = true;
        for op in routine.ops_mut() {
            is_met &= self
                .original(op)
                .is_none_or(|original| self.accept(op, original));
        }
        if is_met {
            self.rejoin_branches(routine);
            return Ok(());
        }
        // Dead code may read a register that holds nothing.
        spillway_opt::remove_dead_code(routine, &self.machine);
        let names = Names(self.machine.k() as usize);
        let liveness = Liveness::of(routine, &Cfg::new(routine), names.len(), |it| names.of(it));
        let (mut slots, mut live) = (Slots::after(routine), SparseSet::new(names.len()));
        for (id, block) in routine.blocks.iter_mut() {
            if block.ops.iter_mut().all(|op| {
                self.original(op)
                    .is_none_or(|original| self.accept(op, original))
            }) {
                continue;
            }
            live.reset(liveness.live_out(id));
            let mut backwards = Vec::with_capacity(block.ops.len());
            for mut op in block.ops.drain(..).rev() {
                for def in op.defs.iter().filter_map(|&def| names.of(def)) {
                    live.remove(def);
                }
                let (used, first) = (op.uses.clone(), backwards.len());
                match self.original(&op) {
                    Some(original) if !self.accept(&mut op, original) => {
                        let outlasting =
                            Vec::from_iter(live.members().iter().map(|&it| names.operand(it)));
                        self.operation(op, original, &outlasting, &mut slots, &mut backwards)?;
                        backwards[first..].reverse();
                    }
                    _ => backwards.push(op),
                }
                for used in used.iter().filter_map(|&used| names.of(used)) {
                    live.insert(used);
                }
            }
            block.ops.extend(backwards.into_iter().rev());
        }
        self.rejoin_branches(routine);
        Ok(())
    }

    fn original(&self, op: &Op) -> Option<&'a Op> {
        match op.origin {
            Origin::Input(origin) => self.originals[origin],
            _ => None,
        }
    }

    /// Gives the operation its own opcode and constraints back, if it meets those as it is.
    fn accept(&self, op: &mut Op, original: &Op) -> bool {
        let is_met = match &original.constraints {
            Some(own) => self.meets(op, original, own),
            None => {
                original.opcode.is_opaque()
                    && !original.opcode.takes_slots()
                    && op.operands().all(|it| !it.is_slot())
            }
        };
        if is_met {
            (op.opcode, op.constraints) = (original.opcode, original.constraints.clone());
        }
        is_met
    }

    /// It may say no where a closer look would find nothing wrong.
    fn meets(&self, op: &Op, original: &Op, own: &Constraints) -> bool {
        let is_in_place =
            |(operand, constraint): (&Operand, Constraint)| match (constraint, operand.place) {
                (Constraint::Register | Constraint::RegisterOrSlot, Place::Register(_)) => true,
                (Constraint::Fixed(wanted), Place::Register(reg)) => reg == wanted,
                (Constraint::Subset(set), Place::Register(reg)) => set.contains(reg),
                (Constraint::Tied(result), place @ Place::Register(_)) => {
                    op.defs[usize::from(result)].place == place
                }
                _ => false,
            };
        // The allocator has kept values only out of what it was told of.
        let is_known = |class| {
            let lost = original.opcode.is_call() || !own.clobbers[class].is_empty();
            !lost
                || op.constraints.is_some()
                    && (self.machine.clobbers(original)[class] - self.machine.clobbers(op)[class])
                        .is_empty()
        };
        let is_preserved = |used: &Operand| {
            self.span(*used)
                .intersects(self.machine.callee_saved(used.ty.class()))
        };
        own.held_throughout.is_empty()
            && op.operands().zip(own.iter()).all(is_in_place)
            && Class::ALL.into_iter().all(is_known)
            && !(original.opcode.returns() && op.operands().any(is_preserved))
            && repeats_of_ties(original, own)
                .iter()
                .all(|&(repeat, tied)| op.uses[repeat] == op.uses[tied])
    }

    fn rejoin_branches(&self, routine: &mut Routine) {
        let mut on_edges = Vec::new();
        for (from, block) in routine.blocks.iter_mut() {
            if block.ops.last().is_some_and(|op| op.origin == Origin::New) {
                let after = self.rejoin_branch(block);
                let edges = (0..block.successors.len() as u32).filter(|_| !after.is_empty());
                on_edges.extend(edges.map(|index| (EdgeRef { from, index }, after.clone())));
            }
        }
        insert_on_edges(routine, on_edges);
    }

    /// Adds the operation to `ops`, with its moves.
    fn operation(
        &self,
        mut op: Op,
        original: &Op,
        outlasting: &[Operand],
        slots: &mut Slots,
        ops: &mut Vec<Op>,
    ) -> Result<(), AllocError> {
        op.opcode = original.opcode;
        let (constraints, mut choice) = self.cheapest(&op, original, self.registers(outlasting))?;
        for (repeat, tied) in repeats_of_ties(original, &constraints) {
            op.uses[repeat] = op.uses[tied];
            choice.registers[repeat] = choice.registers[tied];
        }
        let (mut before, mut after, uses) = (Vec::new(), Vec::new(), op.uses.len());
        let mut busy = self.registers(op.operands().chain(outlasting));
        for ((nth, operand), chosen) in op.operands_mut().enumerate().zip(choice.registers) {
            let wanted = match chosen {
                Some(reg) => Operand::new(Place::Register(reg), operand.ty),
                None if operand.is_slot() => continue,
                None => slots.fresh(operand.ty),
            };
            let given = std::mem::replace(operand, wanted);
            match nth < uses {
                _ if given == wanted => {}
                true if before.contains(&(given, wanted)) => {}
                true => before.push((given, wanted)),
                false => after.push((wanted, given)),
            }
        }
        let mut written = self.registers(before.iter().map(|(_, to)| to).chain(&op.defs));
        for class in Class::ALL {
            written[class] |= constraints.clobbers[class];
            busy[class] |= written[class];
        }
        for &value in outlasting {
            if written[value.ty.class()].intersects(self.span(value)) {
                let refuge = self.take_free(value.ty, &mut busy);
                let refuge = refuge.unwrap_or_else(|| slots.fresh(value.ty));
                before.push((value, refuge));
                after.push((refuge, value));
            }
        }
        // Nothing follows a return.
        after.retain(|_| !op.opcode.returns());
        let reason = match constraints.ties().next() {
            Some(_) => Reason::TwoAddress,
            None => Reason::Fixed,
        };
        op.constraints = self.machine.constraints(original).map(|stated| {
            Arc::new(Constraints {
                uses: constraints.uses,
                ..stated.into_owned()
            })
        });
        ops.extend(self.ordered(&before, reason, slots));
        ops.push(op);
        ops.extend(self.ordered(&after, reason, slots));
        Ok(())
    }

    /// A machine's two-address operation that commutes may overwrite either operand.
    fn cheapest(
        &self,
        op: &Op,
        original: &Op,
        live: PerClass<RegSet>,
    ) -> Result<(Constraints, Choice), AllocError> {
        let stated = constraints_of(original, &self.machine);
        let commutes = self.may_commute && original.constraints.is_none() && op.opcode.commutes();
        let swapped = commutes.then(|| {
            let mut swapped = stated.clone();
            swapped.uses.swap(0, 1);
            swapped
        });
        let choices = [stated]
            .into_iter()
            .chain(swapped)
            .filter_map(|constraints| {
                let choice = choose(op, &constraints, live, &self.machine)?;
                Some((constraints, choice))
            });
        let cheapest = choices.min_by_key(|(_, choice)| choice.cost);
        cheapest.ok_or_else(|| AllocError::Unsatisfiable {
            operation: print_op(original),
            k: self.machine.k(),
        })
    }

    fn span(&self, operand: Operand) -> RegSet {
        match operand.place {
            Place::Register(reg) => RegSet::span(reg, self.machine.width(operand.ty)),
            _ => RegSet::EMPTY,
        }
    }

    fn registers<'b>(&self, operands: impl IntoIterator<Item = &'b Operand>) -> PerClass<RegSet> {
        let mut all = PerClass::<RegSet>::default();
        for &operand in operands {
            all[operand.ty.class()] |= self.span(operand);
        }
        all
    }

    /// A callee-saved register would have to be saved in its turn, so it is the last resort.
    fn take_free(&self, ty: Type, busy: &mut PerClass<RegSet>) -> Option<Operand> {
        let (class, machine) = (ty.class(), &self.machine);
        let free = (machine.allocatable(class) - busy[class]).starts(machine.width(ty));
        let reg = (free - machine.callee_saved(class))
            .lowest()
            .or(free.lowest())?;
        let taken = Operand::new(Place::Register(reg), ty);
        busy[class] |= self.span(taken);
        Some(taken)
    }

    /// Stores come first and loads last. A cycle of copies goes through a slot.
    fn ordered(&self, moves: &[Move], reason: Reason, slots: &mut Slots) -> Vec<Op> {
        let those = |is_kind: fn(&Move) -> bool| moves.iter().copied().filter(is_kind);
        let copies = Vec::from_iter(those(|(from, to)| !from.is_slot() && !to.is_slot()));
        let copies = sequence(
            &copies,
            |ty| self.machine.width(ty),
            |ty| Some(slots.fresh(ty)),
        );
        let all = those(|(_, to)| to.is_slot())
            .chain(copies.into_iter().flatten())
            .chain(those(|(from, _)| from.is_slot()));
        all.map(|(from, to)| Op::copy(from, to).inserted(reason))
            .collect()
    }

    /// Drops the bare branch that the simplified routine had. Of the code between it and the real
    /// one, what can go before the branch does, and the rest is returned for every edge.
    fn rejoin_branch(&self, block: &mut Block) -> Vec<Op> {
        let Some(at) = block.ops.iter().position(|op| op.opcode.is_branch()) else {
            return Vec::new();
        };
        let mut between = block.ops.split_off(at + 1);
        between.pop();
        let (machine, branch) = (Some(&self.machine), &block.ops[at]);
        let (lost, mut written) = (
            self.machine.clobbers(branch),
            Storage::written_by(branch, machine),
        );
        for class in Class::ALL {
            written.extend(lost[class].iter().map(|reg| Storage::Register(class, reg)));
        }
        let read = Storage::read_by(branch, machine);
        let is_independent = |op: &&Op| {
            let mut own_reads = Storage::read_by(op, machine).into_iter();
            let mut own_writes = Storage::written_by(op, machine).into_iter();
            op.effects() == Default::default()
                && !own_reads.any(|it| written.contains(&it))
                && !own_writes.any(|it| written.contains(&it) || read.contains(&it))
        };
        let after = between.split_off(between.iter().take_while(is_independent).count());
        block.append(between);
        after
    }
}

/// Numbers each register of each type, for liveness. It holds the size of a register file.
struct Names(usize);

impl Names {
    fn len(&self) -> usize {
        Type::ALL.len() * self.0
    }

    fn of(&self, operand: Operand) -> Option<VReg> {
        match operand.place {
            Place::Register(reg) => Some(VReg::new(operand.ty as usize * self.0 + reg.index())),
            _ => None,
        }
    }

    fn operand(&self, name: VReg) -> Operand {
        let reg = Reg((name.index() % self.0) as u8);
        Operand::new(Place::Register(reg), Type::ALL[name.index() / self.0])
    }
}
