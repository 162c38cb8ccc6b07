//! Operations that fix or clobber registers, other than calls.
//!
//! One that clobbers has had room set aside for all that it needs. Any other constrains at most one
//! operand, so moving values between registers is enough.

use spillway_ir::{
    Class, Constraint, Constraints, EntityRef, Op, Place, Reason, Reg, RegSet, VReg,
};

use super::{Assignment, OperandInfo, register_of};

/// The registers that a result may have, where that is not all of them.
pub(super) fn result_subset(demands: &Constraints, nth: usize) -> Option<RegSet> {
    match demands.defs[nth] {
        Constraint::Subset(set) => Some(set),
        _ => None,
    }
}

/// Of an operation whose uses are in their places.
pub(super) fn result_register(op: &Op, demands: &Constraints, nth: usize) -> Option<Reg> {
    match demands.defs[nth] {
        Constraint::Fixed(reg) => Some(reg),
        _ => register_of(op.uses[op.tied_use()?]),
    }
}

impl Assignment<'_> {
    /// Puts the uses in their places.
    pub(super) fn meet_constraints(
        &mut self,
        op: &mut Op,
        demands: &Constraints,
        infos: &[OperandInfo],
    ) {
        for class in Class::ALL {
            for reg in (demands.clobbers[class] - self.files[class].free).iter() {
                let holder = self.files[class].holders[reg.index()];
                let mut reads =
                    (0..op.uses.len()).filter(|&nth| op.uses[nth].vreg() == Some(holder));
                let is_spent =
                    |nth: usize| demands.uses[nth] == Constraint::Fixed(reg) && infos[nth].dies;
                if !(reads.next().is_some_and(is_spent) && reads.next().is_none()) {
                    self.relocate(holder, self.files[class].all - demands.clobbers[class]);
                }
            }
        }
        for used in &op.uses {
            if let Some(variable) = used
                .vreg()
                .filter(|_| demands.clobbers[used.ty.class()].is_empty())
            {
                self.ensure_in_register(*used, variable, self.files[used.ty.class()].all);
            }
        }
        for (used, constraint) in op.uses.iter_mut().zip(&demands.uses) {
            let Some(variable) = used.vreg() else {
                continue;
            };
            let allowed = match *constraint {
                Constraint::Fixed(reg) if demands.clobbers[used.ty.class()].contains(reg) => {
                    let from = self.place(variable);
                    used.place = Place::Register(reg);
                    self.transfer(*used, from, used.place, Reason::Fixed);
                    continue;
                }
                Constraint::Fixed(reg) => RegSet::of(reg),
                Constraint::Subset(set) => set,
                _ => continue,
            };
            self.ensure_in_register(*used, variable, allowed);
            self.relocate(variable, allowed);
        }
        if let [Constraint::Subset(set)] = demands.defs[..] {
            self.make_room_in(set, op, infos);
        }
        for used in &mut op.uses {
            used.place = used
                .vreg()
                .map_or(used.place, |variable| self.place(variable));
        }
    }

    /// Sees that one of `set` is free for the result, once the uses have been read.
    fn make_room_in(&mut self, set: RegSet, op: &Op, infos: &[OperandInfo]) {
        let (class, uses) = (op.defs[0].ty.class(), op.uses.iter().zip(infos));
        let spent = uses
            .filter(|(used, info)| used.ty.class() == class && (info.dies || !info.is_resident));
        let spent = Vec::from_iter(spent.filter_map(|(used, _)| used.vreg()));
        let file = &self.files[class];
        let is_vacated =
            |reg: Reg| file.free.contains(reg) || spent.contains(&file.holders[reg.index()]);
        match (set.lowest(), spent.first()) {
            _ if set.iter().any(is_vacated) => {}
            (Some(_), Some(&variable)) if file.free.is_empty() => self.relocate(variable, set),
            (Some(first), _) => self.relocate(file.holders[first.index()], file.all - set),
            (None, _) => {}
        }
    }

    /// Moves a variable that is in a register to one of `allowed`, unless it is there.
    fn relocate(&mut self, variable: VReg, allowed: RegSet) {
        let like = self.source.operand(variable);
        let (class, held) = (like.ty.class(), self.variables[variable.index()].register);
        let (Some(held), Some(first)) = (
            held.filter(|&held| !allowed.contains(held)),
            allowed.lowest(),
        ) else {
            return;
        };
        let (file, mut from) = (&self.files[class], Place::Register(held));
        if !file.free.intersects(allowed) {
            let (occupant, elsewhere) = (file.holders[first.index()], file.all - allowed);
            if file.free.is_empty() {
                // The two change places, through a slot.
                from = Place::Slot(self.fresh_slot());
                self.transfer(like, Place::Register(held), from, Reason::Fixed);
                self.release(class, variable);
            }
            self.relocate(occupant, elsewhere);
        }
        self.release(class, variable);
        let to = self.take_scratch(like, variable, allowed, None);
        self.transfer(like, from, Place::Register(to), Reason::Fixed);
    }
}
