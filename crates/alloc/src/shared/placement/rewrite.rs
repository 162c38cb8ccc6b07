//! Writes the loads and stores that locations imply. A reload defines the variable again, so the
//! result is a routine whose live values fit at every point.

use spillway_ir::{
    Block, EntityRef, Op, Opcode, Operand, Origin, Place, Reason, Routine, SecondaryMap, Slot, VReg,
};

use super::PlacementProblem;
use super::model::{Locations, Model, SpillSite};
use crate::shared::edges;
use crate::shared::spill::{Home, store};

/// In the order that they take before one operation. The last two change the operation itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Store,
    Load,
    StoreOperand,
    ReadSlot,
    WriteSlot,
}

struct Writer<'a> {
    problem: &'a PlacementProblem<'a>,
    slots: SecondaryMap<VReg, Option<Slot>>,
    slot_count: usize,
    models: Vec<&'a Model>,
}

impl PlacementProblem<'_> {
    /// Takes each class that has a model.
    pub(crate) fn rewrite(&self, placed: &[(Model, Locations)]) -> Routine {
        let (mut at_ops, mut on_edges, mut models) = (Vec::new(), Vec::new(), Vec::new());
        for (model, at) in placed {
            models.push(model);
            for link in &model.links {
                let (loads, stores, variable) = (link.loads(at), link.stores(at), link.variable);
                let mut add = |is_needed: bool, op, action| {
                    at_ops.extend(is_needed.then_some((op, action, variable)))
                };
                match link.site {
                    SpillSite::Before(op) => {
                        add(stores, op, Action::Store);
                        add(loads, op, Action::Load);
                    }
                    SpillSite::AfterUse(op) => {
                        add(stores, op, Action::StoreOperand);
                        add(loads, op + 1, Action::Load);
                    }
                    SpillSite::Operand(op) => add(loads, op, Action::ReadSlot),
                    SpillSite::Result(op) if at[link.to].is_held() => {
                        add(stores, op + 1, Action::Store)
                    }
                    SpillSite::Result(op) => add(true, op, Action::WriteSlot),
                    SpillSite::Edge(edge) => {
                        on_edges.extend(stores.then_some((edge, Action::Store, variable)));
                        on_edges.extend(loads.then_some((edge, Action::Load, variable)));
                    }
                }
            }
        }
        at_ops.sort_unstable();
        on_edges.sort_unstable();
        let mut writer = Writer {
            problem: self,
            models,
            slots: SecondaryMap::new(),
            slot_count: self.routine.outgoing_area(),
        };
        let mut routine = writer.blocks(&at_ops);
        let code = on_edges.into_iter().map(|(edge, action, variable)| {
            (edge, writer.transfer(action, variable, Reason::Boundary))
        });
        edges::insert(&mut routine, code.collect());
        routine
    }
}

impl Writer<'_> {
    fn slot(&mut self, variable: VReg) -> Slot {
        *self.slots[variable].get_or_insert_with(|| {
            self.slot_count += 1;
            Slot::new(self.slot_count - 1)
        })
    }

    fn transfer(&mut self, action: Action, variable: VReg, reason: Reason) -> Op {
        let operand = self.problem.routine.operand(variable);
        match (action, self.problem.homes[variable]) {
            (Action::Load, Some(home)) => home.reload(operand, reason),
            (Action::Load, None) => Home::Slot(self.slot(variable)).reload(operand, reason),
            _ => store(operand, self.slot(variable), reason),
        }
    }

    fn name_slot(&mut self, operands: &mut [Operand], variable: VReg) {
        for operand in operands.iter_mut().filter(|it| it.vreg() == Some(variable)) {
            operand.place = Place::Slot(self.slot(variable));
        }
    }

    fn blocks(&mut self, mut actions: &[(u32, Action, VReg)]) -> Routine {
        let source = self.problem.routine;
        let mut routine = Routine::new(source.name.clone(), source.results.clone());
        routine.vregs = source.vregs.clone();
        routine.blocks = source.blocks.keys().map(|_| Block::default()).collect();
        let mut number = 0;
        for &id in &self.problem.flow.order {
            let block = &source.blocks[id];
            let end = number + block.ops.len() as u32;
            let mut ops =
                Vec::with_capacity(block.ops.len() + actions.partition_point(|it| it.0 < end));
            let mut deleted = None;
            for op in &block.ops {
                let mut new = op.clone();
                while let Some((&(_, action, variable), rest)) =
                    actions.split_first().filter(|(it, _)| it.0 == number)
                {
                    actions = rest;
                    match action {
                        Action::ReadSlot => self.name_slot(&mut new.uses, variable),
                        Action::WriteSlot => self.name_slot(&mut new.defs, variable),
                        _ => {
                            let mut transfer = self.transfer(action, variable, Reason::Evicted);
                            // A constant that is loaded where it was defined has not moved.
                            if let Some((_, origin)) = deleted.filter(|&(it, _)| it == variable) {
                                transfer.origin = origin;
                            }
                            ops.push(transfer);
                        }
                    }
                }
                deleted = self.deleted(op);
                if deleted.is_none() {
                    self.take_from_stack(&mut new);
                    ops.push(new);
                }
                number += 1;
            }
            routine.blocks[id] = Block {
                ops,
                successors: block.successors.clone(),
                origin: block.origin,
            };
        }
        routine
    }

    /// The definition of a constant, whose loads the model places.
    #[inline]
    fn deleted(&self, op: &Op) -> Option<(VReg, Origin)> {
        let variable = matches!(op.opcode, Opcode::Const(_)).then(|| op.defs[0].vreg())??;
        let is_tracked = self.models.iter().any(|it| it.is_tracked[variable.index()]);
        (is_tracked && self.problem.homes[variable].is_some()).then_some((variable, op.origin))
    }

    /// A result that comes on the stack has that slot for its home.
    #[inline]
    fn take_from_stack(&mut self, op: &mut Op) {
        for variable in Vec::from_iter(super::on_stack(op)) {
            self.name_slot(&mut op.defs, variable);
        }
    }
}
