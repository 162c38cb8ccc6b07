//! Counts a trial from its plans, without writing the code.
//!
//! The input has no dead code, so the clean-up can delete only copies, constants and spill code,
//! and whether it does depends on one register class alone. So each class's plan is swept and
//! counted by itself, and the result serves every trial that shares the plan. The classes meet only
//! in jumps: a critical edge that keeps code of either class gains one, and a block that keeps code
//! of neither loses one.

use fixedbitset::FixedBitSet;
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{
    BlockId, Counts, EntityRef, Machine, Op, Opcode, Operand, Origin, PerClass, Place,
    RoutineProfile,
};

use super::emit::ClassPlan;
use super::families::{Families, Role};
use super::shape::{Position, Shape};

/// A profile, laid out by position.
pub(super) struct Frequencies {
    pub(super) profile: RoutineProfile,
    /// How often each operation starts, and how often it finishes.
    ops: Vec<(u64, u64)>,
    /// The executed operations that no clean-up can delete, and the input's jumps.
    lasting: u64,
    /// Where a jump may come or go, with its frequency.
    jumps: Vec<(Jump, u64)>,
    /// For each edge, and for each block's own operations, the jump that code there calls for.
    jump_of_edge: Vec<Option<usize>>,
    jump_of_block: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    /// Needed if a critical edge has code.
    Added,
    /// Ends a block of the input that could become empty.
    Own,
}

fn may_vanish(op: &Op) -> bool {
    matches!(op.opcode, Opcode::Copy | Opcode::Const(_))
}

impl Frequencies {
    pub(super) fn new(shape: &Shape, profile: &RoutineProfile) -> Self {
        let routine = shape.routine;
        let mut this = Self {
            profile: profile.clone(),
            ops: Vec::new(),
            lasting: 0,
            jumps: Vec::new(),
            jump_of_edge: vec![None; routine.edge_count()],
            jump_of_block: vec![None; routine.blocks.len()],
        };
        for &id in shape.cfg.order() {
            let block = &routine.blocks[id];
            let incoming = shape.cfg.incoming(id).iter();
            let mut reaching: u64 = incoming
                .map(|&edge| profile.edges[edge_index(shape, edge)])
                .sum();
            reaching += if id == routine.entry() {
                profile.entries
            } else {
                0
            };
            for op in &block.ops {
                let started = reaching;
                if let Origin::Input(origin) = op.origin {
                    reaching = reaching.saturating_sub(profile.stops_at(origin));
                }
                this.ops.push((started, reaching));
                this.lasting += if may_vanish(op) || op.opcode == Opcode::Enter {
                    0
                } else {
                    started
                };
            }
            if block.ends_in_jump() && block.ops.iter().rev().skip(1).all(may_vanish) {
                this.jump_of_block[id.index()] = Some(this.jumps.len());
                this.jumps.push((Jump::Own, reaching));
            }
        }
        for (target, edge) in shape
            .cfg
            .order()
            .iter()
            .flat_map(|&b| shape.cfg.incoming(b).iter().map(move |&e| (b, e)))
        {
            let index = edge_index(shape, edge);
            this.jump_of_edge[index] = if routine.blocks[edge.from].ends_in_jump() {
                this.jump_of_block[edge.from.index()]
            } else if shape.cfg.incoming(target).len() == 1 {
                this.jump_of_block[target.index()]
            } else {
                this.jumps.push((Jump::Added, profile.edges[index]));
                Some(this.jumps.len() - 1)
            };
        }
        this
    }

    /// The counts of the routine that has these two classes.
    pub(super) fn total(&self, classes: PerClass<&Tally>) -> Counts {
        let [int, float] = spillway_ir::Class::ALL.map(|class| classes[class]);
        let mut counts = int.counts;
        counts += float.counts;
        counts.ops += self.lasting;
        for (nth, &(jump, frequency)) in self.jumps.iter().enumerate() {
            match (jump, int.needs_jump[nth] || float.needs_jump[nth]) {
                (Jump::Added, true) => {
                    counts.jumps += frequency;
                    counts.ops += frequency;
                }
                (Jump::Own, false) => counts.ops -= frequency,
                _ => {}
            }
        }
        counts
    }
}

fn edge_index(shape: &Shape, edge: EdgeRef) -> usize {
    let origin = shape.routine.blocks[edge.from].successors[edge.index as usize].origin;
    origin.map_or(0, EntityRef::index)
}

/// What one class adds to the lasting operations, after the clean-up.
pub(super) struct Tally {
    counts: Counts,
    needs_jump: FixedBitSet,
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
        frequencies: &Frequencies,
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
        frequencies: &Frequencies,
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
        streams: &mut [&[(Position, Op)]; 2],
        upto: Position,
        machine: &Machine,
        frequencies: &Frequencies,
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

    fn add_op(&mut self, op: &Op, frequency: u64, machine: &Machine) {
        match op.as_copy() {
            Some((from, to)) => self.add_copy(from, to, frequency, machine),
            None => self.add(
                None,
                op.defs.first().copied(),
                Kind::Remat,
                frequency,
                machine,
            ),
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
