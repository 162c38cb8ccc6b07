//! Counts one class of a trial from its plan, without writing the code.
//!
//! The input has no dead code, so the clean-up can delete only copies, constants and spill code,
//! and whether it does depends on one register class alone. So each class's plan is swept and
//! counted by itself, and the result serves every trial that shares the plan.

use fixedbitset::FixedBitSet;
use spillway_ir::{BlockId, Counts, EntityRef, Machine, Operand, Place};

use super::emit::ClassPlan;
use super::families::{Families, Role};
use super::frequencies::{ProfileCounts, edge_index};
use super::shape::{Position, Shape};
use crate::shared::spill::{Source, Transfer};

/// What one class adds to the lasting operations, after the clean-up.
pub(super) struct Tally {
    pub(super) counts: Counts,
    /// Which of [`ProfileCounts::jumps`] the class's code calls for.
    pub(super) needs_jump: FixedBitSet,
}

/// The first and last of the cells that an operand takes. Cell 0 stands for no operand.
type Cells = [u32; 2];

const NOTHING: Cells = [0; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// One operand of an operation that stays.
    Operand,
    Constant,
    Remat,
    Copy,
    Load,
    Store,
}

#[derive(Clone, Copy)]
struct Step {
    reads: Cells,
    writes: Cells,
    frequency: u64,
    kind: Kind,
    stays: bool,
}

/// Buffers that each tally reuses.
#[derive(Default)]
pub(super) struct Tallier {
    steps: Vec<Step>,
    /// The steps of each block, and of each edge.
    blocks: Vec<std::ops::Range<usize>>,
    edges: Vec<std::ops::Range<usize>>,
    /// The cells live into each block, end to end.
    live_in: Vec<u64>,
    /// One more than the highest cell.
    cells: u32,
    /// The cell of each slot that the plan names, or 0.
    slots: Vec<u32>,
}

impl Tallier {
    pub(super) fn tally(
        &mut self,
        shape: &Shape,
        families: &Families,
        plan: &ClassPlan,
        machine: &Machine,
        frequencies: &ProfileCounts,
    ) -> Tally {
        let mut tally = Tally {
            counts: self.list_steps(shape, families, plan, machine, frequencies),
            needs_jump: FixedBitSet::with_capacity(frequencies.jumps.len()),
        };
        self.sweep(shape);
        let jumps = frequencies
            .jump_of_block
            .iter()
            .chain(&frequencies.jump_of_edge);
        for (steps, jump) in self.blocks.iter().chain(&self.edges).zip(jumps) {
            for step in self.steps[steps.clone()]
                .iter()
                .filter(|step| step.stays && step.kind != Kind::Operand)
            {
                let counts = &mut tally.counts;
                counts.ops += step.frequency;
                match step.kind {
                    Kind::Remat => counts.remats += step.frequency,
                    Kind::Copy => counts.copies += step.frequency,
                    Kind::Load => counts.loads += step.frequency,
                    Kind::Store => counts.stores += step.frequency,
                    Kind::Operand | Kind::Constant => {}
                }
                tally.needs_jump.extend(*jump);
            }
        }
        tally
    }

    /// Lists the class's code in the order that `emit` writes it. Returns the price of the slots
    /// that calls name.
    fn list_steps(
        &mut self,
        shape: &Shape,
        families: &Families,
        plan: &ClassPlan,
        machine: &Machine,
        frequencies: &ProfileCounts,
    ) -> Counts {
        self.steps.clear();
        self.slots.clear();
        self.cells = 1 + machine.k();
        for (ranges, count) in [
            (&mut self.blocks, shape.cfg.block_count()),
            (&mut self.edges, frequencies.jump_of_edge.len()),
        ] {
            ranges.clear();
            ranges.resize(count, 0..0);
        }
        let mut counts = Counts::default();
        let mut streams = [&plan.crossings.inside[..], &plan.local_code];
        let mut operands = families.references.iter().zip(&plan.places).peekable();
        for &block in shape.cfg.order() {
            let (first, end) = (self.steps.len(), shape.positions(block).end);
            while let Some((reference, &place)) = operands.next_if(|(r, _)| r.at < end) {
                self.add_inserted(&mut streams, reference.at, machine, frequencies);
                let (started, finished) = frequencies.ops[reference.at as usize];
                let ty = families.list[reference.family].ty;
                let operand = Operand::new(place, ty);
                match reference.role {
                    Role::Constant => {
                        self.add(None, Some(operand), Kind::Constant, started, machine)
                    }
                    Role::Copy => {
                        let to = operands
                            .next()
                            .map_or(operand, |(_, &to)| Operand::new(to, ty));
                        self.add_copy(operand, to, started, machine);
                    }
                    _ if reference.is_def => {
                        counts.stores += u64::from(operand.is_slot()) * finished;
                        self.add(None, Some(operand), Kind::Operand, 0, machine);
                    }
                    _ => {
                        counts.loads += u64::from(operand.is_slot()) * started;
                        self.add(Some(operand), None, Kind::Operand, 0, machine);
                    }
                }
            }
            self.add_inserted(&mut streams, end - 1, machine, frequencies);
            self.blocks[block.index()] = first..self.steps.len();
        }
        for code in plan.crossings.on_edges.chunk_by(|a, b| a.0 == b.0) {
            let (first, edge) = (self.steps.len(), edge_index(shape, code[0].0));
            for (_, op) in code {
                self.add_op(op, frequencies.profile.edges[edge], machine);
            }
            self.edges[edge] = first..self.steps.len();
        }
        counts.ops = counts.loads + counts.stores;
        counts
    }

    /// Adds the inserted operations that precede position `upto`, merging the streams.
    #[inline]
    fn add_inserted(
        &mut self,
        streams: &mut [&[(Position, Transfer)]; 2],
        upto: Position,
        machine: &Machine,
        frequencies: &ProfileCounts,
    ) {
        loop {
            let next = streams.map(|stream| stream.first().map_or(Position::MAX, |&(at, _)| at));
            let nth = usize::from(next[1] < next[0]);
            if next[nth] > upto {
                return;
            }
            self.add_op(
                &streams[nth][0].1,
                frequencies.ops[next[nth] as usize].0,
                machine,
            );
            streams[nth] = &streams[nth][1..];
        }
    }

    #[inline]
    fn add_op(&mut self, &Transfer { from, to, .. }: &Transfer, frequency: u64, machine: &Machine) {
        match from {
            Source::Place(place) => {
                self.add_copy(Operand::new(place, to.ty), to, frequency, machine)
            }
            Source::Constant(_) => self.add(None, Some(to), Kind::Remat, frequency, machine),
            Source::Memory(_) => self.add(None, Some(to), Kind::Load, frequency, machine),
        }
    }

    #[inline]
    fn add_copy(&mut self, from: Operand, to: Operand, frequency: u64, machine: &Machine) {
        let kind = match (from.is_slot(), to.is_slot()) {
            _ if from == to => return,
            (true, _) => Kind::Load,
            (_, true) => Kind::Store,
            _ => Kind::Copy,
        };
        self.add(Some(from), Some(to), kind, frequency, machine);
    }

    #[inline]
    fn add(
        &mut self,
        from: Option<Operand>,
        to: Option<Operand>,
        kind: Kind,
        frequency: u64,
        machine: &Machine,
    ) {
        let reads = from.map_or(NOTHING, |from| self.cells(from, machine));
        let writes = to.map_or(NOTHING, |to| self.cells(to, machine));
        self.steps.push(Step {
            reads,
            writes,
            frequency,
            kind,
            stays: true,
        });
    }

    #[inline]
    fn cells(&mut self, operand: Operand, machine: &Machine) -> Cells {
        match operand.place {
            Place::Register(first) => {
                [1, machine.width(operand.ty)].map(|nth| u32::from(first.0) + nth)
            }
            Place::Slot(slot) => {
                if self.slots.len() <= slot.index() {
                    self.slots.resize(slot.index() + 1, 0);
                }
                if self.slots[slot.index()] == 0 {
                    self.slots[slot.index()] = self.cells;
                    self.cells += 1;
                }
                [self.slots[slot.index()]; 2]
            }
            Place::Virtual(_) => NOTHING,
        }
    }

    /// Marks the steps that stay, by strong liveness as in the clean-up.
    fn sweep(&mut self, shape: &Shape) {
        let words = (self.cells as usize).div_ceil(64);
        let row = |block: BlockId| block.index() * words..(block.index() + 1) * words;
        self.live_in.clear();
        self.live_in.resize(shape.cfg.block_count() * words, 0);
        let (mut live, mut on_edge) = (vec![0; words], vec![0; words]);
        shape.cfg.until_stable_backwards(|block| {
            live.fill(0);
            for edge in &shape.routine.blocks[block].successors {
                on_edge.copy_from_slice(&self.live_in[row(edge.target)]);
                let steps = self.edges[edge.origin.map_or(0, EntityRef::index)].clone();
                step_back(&mut self.steps[steps], &mut on_edge);
                live.iter_mut()
                    .zip(&on_edge)
                    .for_each(|(all, more)| *all |= more);
            }
            step_back(
                &mut self.steps[self.blocks[block.index()].clone()],
                &mut live,
            );
            live[0] &= !1;
            let changed = self.live_in[row(block)] != live[..];
            self.live_in[row(block)].copy_from_slice(&live);
            changed
        });
    }
}

#[inline]
fn step_back(steps: &mut [Step], live: &mut [u64]) {
    for step in steps.iter_mut().rev() {
        let mut read = step.kind == Kind::Operand;
        for cell in step.writes {
            let (word, bit) = (&mut live[cell as usize / 64], 1 << (cell % 64));
            read |= *word & bit != 0;
            *word &= !bit;
        }
        step.stays = read;
        for cell in step.reads {
            live[cell as usize / 64] |= u64::from(read) << (cell % 64);
        }
    }
}
