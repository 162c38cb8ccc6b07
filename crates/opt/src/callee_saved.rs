//! Saves and restores the callee-saved registers that a routine writes, with shrink-wrapping (after
//! Chow 1988).
//!
//! A register's *region* is the blocks that name it, and those on any path from one such block to
//! another. It is saved where control enters the region, and restored where control leaves. No path
//! enters twice, and a region grows until no save or restore needs a jump of its own. So on any
//! profile this costs no more than saving on entry and restoring at each return.

use spillway_ir::analysis::Cfg;
use spillway_ir::{
    BlockId, Class, EntityRef, Machine, Op, Operand, Origin, Place, Reason, Reg, RegSet, Routine,
    SecondaryMap, Slot,
};

/// Regions that are still growing after so many rounds take the whole routine.
const MOST_ROUNDS: usize = 8;

/// For each block, a set of registers of one class.
type ByBlock = SecondaryMap<BlockId, RegSet>;

/// It leaves alone the registers that the allocator has saved by itself.
pub(crate) fn preserve(routine: &mut Routine, machine: &Machine) {
    if !machine.kind().has_convention() {
        return;
    }
    let unsaved = Class::ALL.map(|class| (class, unsaved(routine, machine, class)));
    if unsaved.iter().all(|(_, registers)| registers.is_empty()) {
        return;
    }
    let (cfg, mut slots) = (Cfg::new(routine), routine.slot_count()..);
    let returning = cfg.returning(routine);
    for (class, registers) in unsaved.into_iter().filter(|(_, it)| !it.is_empty()) {
        let graph = Graph {
            routine,
            cfg: &cfg,
            returning: &returning,
        };
        let regions = match machine.kind().is_native() {
            // A real compiler's prologue is not ours to move.
            true => ByBlock::with_default(registers),
            false => graph.regions(class, registers),
        };
        let borders = graph.borders(&regions);
        let homes = Vec::from_iter(registers.iter().zip(&mut slots));
        write(routine, &borders, class, &homes);
    }
}

/// The callee-saved registers that the routine writes, and does not save.
fn unsaved(routine: &Routine, machine: &Machine, class: Class) -> RegSet {
    let (mut written, mut saved) = (RegSet::EMPTY, RegSet::EMPTY);
    for op in routine.ops() {
        written |= written_by(op, class);
        if let Origin::Inserted(_, Reason::CalleeSaved) = op.origin {
            saved |= registers(&op.uses, class);
        }
    }
    (written & machine.callee_saved(class)) - saved
}

fn written_by(op: &Op, class: Class) -> RegSet {
    let clobbers = op.constraints.as_ref().map(|own| own.clobbers[class]);
    registers(&op.defs, class) | clobbers.unwrap_or_default()
}

fn registers(operands: &[Operand], class: Class) -> RegSet {
    let register = |operand: &Operand| match operand.place {
        Place::Register(reg) if operand.ty.class() == class => Some(reg),
        _ => None,
    };
    operands.iter().filter_map(register).collect()
}

/// What is saved and restored at one end of a block.
#[derive(Clone, Copy, Default)]
struct Border {
    saves: RegSet,
    restores: RegSet,
}

/// By block.
#[derive(Default)]
struct Borders {
    heads: SecondaryMap<BlockId, Border>,
    tails: SecondaryMap<BlockId, Border>,
    /// Each block that must join regions, since a critical edge would have code otherwise.
    growth: Vec<(BlockId, RegSet)>,
}

struct Graph<'a> {
    routine: &'a Routine,
    cfg: &'a Cfg,
    /// Nobody would miss a register in the other blocks.
    returning: &'a [bool],
}

impl Graph<'_> {
    fn regions(&self, class: Class, wanted: RegSet) -> ByBlock {
        let mut regions = ByBlock::new();
        for (id, block) in &self.routine.blocks {
            for op in &block.ops {
                regions[id] |= (written_by(op, class) | registers(&op.uses, class)) & wanted;
            }
        }
        for round in 1.. {
            self.fill_between(&mut regions);
            let growth = self.borders(&regions).growth;
            if growth.is_empty() {
                break;
            }
            let growing = growth.iter().fold(RegSet::EMPTY, |all, it| all | it.1);
            match round < MOST_ROUNDS {
                true => growth
                    .into_iter()
                    .for_each(|(id, more)| regions[id] |= more),
                false => regions.values_mut().for_each(|region| *region |= growing),
            }
        }
        regions
    }

    /// Adds each block that lies on a path between two of a region.
    fn fill_between(&self, regions: &mut ByBlock) {
        let (mut after, mut before) = (regions.clone(), regions.clone());
        let join = |sets: &mut ByBlock, id: BlockId, others: &mut dyn Iterator<Item = BlockId>| {
            let all = others.fold(sets[id], |all, other| all | sets[other]);
            std::mem::replace(&mut sets[id], all) != all
        };
        let blocks = &self.routine.blocks;
        (self.cfg).until_stable_backwards(|id| join(&mut before, id, &mut blocks[id].targets()));
        let mut stack = Vec::from_iter(self.cfg.order().iter().rev().copied());
        while let Some(id) = stack.pop() {
            for target in blocks[id].targets() {
                if join(&mut after, target, &mut [id].into_iter()) {
                    stack.push(target);
                }
            }
        }
        for &id in self.cfg.order() {
            regions[id] = after[id] & before[id];
        }
    }

    fn borders(&self, regions: &ByBlock) -> Borders {
        let mut borders = Borders::default();
        for &id in self
            .cfg
            .order()
            .iter()
            .filter(|id| self.returning[id.index()])
        {
            let (inside, arriving) = (regions[id], self.cfg.predecessors(id).map(|it| regions[it]));
            let (any, all) = arriving
                .map(|it| (it, it))
                .reduce(|a, b| (a.0 | b.0, a.1 & b.1))
                .unwrap_or_default();
            borders.heads[id] = Border {
                saves: inside - any,
                restores: all - inside,
            };
            // Where the ways in differ, the code goes on them.
            let mixed = any - all;
            for from in self.cfg.predecessors(id) {
                let saves = (inside - regions[from]) & mixed;
                let restores = (regions[from] - inside) & mixed;
                if self.routine.blocks[from].ends_in_jump() {
                    borders.tails[from] = Border { saves, restores };
                } else {
                    let growth = [(from, saves), (id, restores)];
                    borders
                        .growth
                        .extend(growth.into_iter().filter(|it| !it.1.is_empty()));
                }
            }
            if self.routine.blocks[id].successors.is_empty() {
                borders.tails[id].restores = inside;
            }
        }
        borders
    }
}

/// `homes` gives each register's slot.
fn write(routine: &mut Routine, borders: &Borders, class: Class, homes: &[(Reg, usize)]) {
    let code = |border: Border| {
        homes.iter().filter_map(move |&(reg, slot)| {
            let places = [Place::Register(reg), Place::Slot(Slot::new(slot))];
            let [register, home] = places.map(|place| Operand::new(place, class.widest_type()));
            let save = border.saves.contains(reg).then(|| Op::copy(register, home));
            let restore = || {
                border
                    .restores
                    .contains(reg)
                    .then(|| Op::copy(home, register))
            };
            Some(save.or_else(restore)?.inserted(Reason::CalleeSaved))
        })
    };
    let entry = routine.entry();
    for (id, block) in routine.blocks.iter_mut() {
        block.append(code(borders.tails[id]));
        let first = usize::from(id == entry);
        block.ops.splice(first..first, code(borders.heads[id]));
    }
}
