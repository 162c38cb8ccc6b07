//! Lazy code motion (Knoop, Rüthing and Steffen, "Lazy Code Motion"), in the form of Drechsler and
//! Stadel ("A Variation of Knoop, Rüthing, and Steffen's Lazy Code Motion").
//!
//! Equal expressions get one name, as in Briggs and Cooper's "Effective Partial Redundancy
//! Elimination", and an expression is killed wherever one of its operands is computed. Expressions
//! are placed in order of height, each seeing where its operands went, so a whole invariant tree
//! leaves its loop. Only those that are exposed at the head of a block, and that occur twice or in a
//! loop, get a bit in the equations.
//!
//! Copies and jumps count as operations here, so two kinds of motion would lengthen a path and are
//! not made. The definition of a φ's argument stays, since a copy would take its place. And nothing
//! is inserted on a critical edge, unless the edge enters a loop: the jump out of that landing pad
//! is the one operation that a path can gain, and only if it leaves the loop on its first trip.
//!
//! An expression that may trap is not anticipated across a write, input or output, a different
//! trap, or a loop, which might not end.

mod equations;

use rustc_hash::FxHashMap;
use spillway_ir::analysis::ssa::{Ssa, rename_all};
use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{Block, BlockId, Edge, Op, Opcode, Routine, SecondaryMap, VReg};

use self::equations::{Bits, Equations, Graph};
use super::expression::{Expression, MemoryStates, Position, sited_ops};
use super::{is_header, loops, retreats};

/// Splits the critical edges that enter loops. Clean removes the pads that stay empty.
pub(super) fn add_landing_pads(routine: &mut Routine) {
    let cfg = Cfg::new(routine);
    for &header in cfg.order().iter().filter(|&&b| is_header(&cfg, b)) {
        for edge in cfg.incoming(header) {
            if !retreats(&cfg, edge.from, header) && !routine.blocks[edge.from].ends_in_jump() {
                let mut pad = Block::default();
                pad.ops.push(Op::jump());
                pad.successors.push(Edge::to(header));
                let pad = routine.blocks.push(pad);
                routine.blocks[edge.from].successors[edge.index as usize].target = pad;
            }
        }
    }
}

pub(super) fn move_expressions(ssa: &mut Ssa) {
    let (names, mut candidates) = Names::new(ssa);
    candidates.sort_by_key(|candidate| candidate.height);
    let mut motion = Motion {
        graph: Graph::new(ssa.routine, &ssa.cfg),
        barriers: Barriers::new(ssa),
        loops: loops(ssa),
        names,
        deleted: SecondaryMap::new(),
        inserted: Vec::new(),
        shared: SecondaryMap::new(),
    };
    for level in candidates.chunk_by(|a, b| a.height == b.height) {
        let movable: Vec<_> = level.iter().filter(|c| motion.may_move(c)).collect();
        for batch in movable.chunks(Bits::BITS as usize) {
            motion.place(batch);
        }
    }
    motion.rewrite(ssa);
}

/// An expression, named by the first value that it defines.
struct Candidate {
    name: VReg,
    expression: Expression,
    /// Its first occurrence.
    op: Op,
    /// One more than its highest operand's.
    height: u32,
    /// Counts first occurrences in reverse postorder, so its operands' are less.
    sequence: usize,
}

/// The name space. A value that is no candidate's is its own name.
#[derive(Default)]
struct Names {
    of: SecondaryMap<VReg, Option<VReg>>,
    /// Where each name is computed, and as which value. A block's sites are in order.
    definitions: SecondaryMap<VReg, Vec<(Position, VReg)>>,
}

impl Names {
    fn new(ssa: &Ssa) -> (Self, Vec<Candidate>) {
        let memory = MemoryStates::new(ssa);
        let (mut names, mut candidates) = (Self::default(), Vec::new());
        let mut heights = SecondaryMap::<VReg, u32>::new();
        let mut table = FxHashMap::default();
        for &block in ssa.cfg.order() {
            for phi in &ssa.phis[block] {
                names.definitions[phi.result].push((Position::head(block), phi.result));
            }
            for (site, op) in sited_ops(ssa, block) {
                if let Some(value) = Expression::result(op).filter(|&v| !ssa.is_tied(v)) {
                    let expression = Expression::new(op, &memory, |v| names.name(v));
                    let name = *table.entry(expression.clone()).or_insert(value);
                    names.of[value] = Some(name);
                    if name == value {
                        let below = expression.operands.iter().map(|&v| heights[v]).max();
                        heights[name] = below.unwrap_or(0) + 1;
                        candidates.push(Candidate {
                            name,
                            expression,
                            op: op.clone(),
                            height: heights[name],
                            sequence: candidates.len(),
                        });
                    }
                }
                for value in op.defined_vregs() {
                    let name = names.name(value);
                    names.definitions[name].push((site, value));
                }
            }
        }
        (names, candidates)
    }

    fn name(&self, value: VReg) -> VReg {
        self.of[value].unwrap_or(value)
    }

    fn kills(&self, candidate: &Candidate) -> impl Iterator<Item = Position> {
        let operands = candidate.expression.operands.iter();
        let definitions = operands.flat_map(|&operand| &self.definitions[operand]);
        let sites = definitions.map(|&(site, _)| site);
        sites.chain(candidate.expression.memory)
    }
}

/// The first site in each block that an expression which may trap cannot move up past.
#[derive(Default)]
struct Barriers {
    /// Loads may pass each other, because they all trap alike.
    for_loads: Vec<Position>,
    for_arithmetic: Vec<Position>,
}

impl Barriers {
    fn new(ssa: &Ssa) -> Self {
        let mut barriers = Self::default();
        for &block in ssa.cfg.order() {
            let observable = || sited_ops(ssa, block).filter(|(_, op)| is_observable(op));
            let first = observable().next();
            barriers.for_arithmetic.extend(first.map(|(site, _)| site));
            let first = observable().find(|(_, op)| !matches!(op.opcode, Opcode::Load(..)));
            barriers.for_loads.extend(first.map(|(site, _)| site));
        }
        barriers
    }

    fn of(&self, op: &Op) -> &[Position] {
        match op.opcode {
            _ if !op.effects().may_trap => &[],
            Opcode::Load(..) => &self.for_loads,
            _ => &self.for_arithmetic,
        }
    }
}

fn is_observable(op: &Op) -> bool {
    let effects = op.effects();
    effects.writes || effects.input_output || effects.may_trap
}

struct Motion<'a> {
    graph: Graph,
    barriers: Barriers,
    loops: Loops,
    names: Names,
    /// The values whose operations are redundant.
    deleted: SecondaryMap<VReg, bool>,
    inserted: Vec<(BlockId, &'a Candidate)>,
    /// The names whose values must all be in one register.
    shared: SecondaryMap<VReg, bool>,
}

impl<'a> Motion<'a> {
    fn may_move(&self, candidate: &Candidate) -> bool {
        match self.names.definitions[candidate.name][..] {
            [(only, _)] => {
                let precedes =
                    |kill: Position| kill.block == only.block && kill.position < only.position;
                self.loops.depth(only.block) > 0 && !self.names.kills(candidate).any(precedes)
            }
            _ => true,
        }
    }

    /// Places expressions of one height, one for each bit.
    fn place(&mut self, batch: &[&'a Candidate]) {
        let bits = || (0..).map(|index| 1 << index);
        let mut problem = Equations::new(&self.graph);
        for (candidate, bit) in batch.iter().zip(bits()) {
            let occurrences = self.names.definitions[candidate.name].iter();
            problem.describe(
                bit,
                occurrences.map(|&(site, _)| site),
                self.names.kills(candidate),
            );
            if candidate.op.effects().may_trap {
                problem.restrain(bit, self.barriers.of(&candidate.op));
            }
        }
        let mut placement = problem.solve();
        for (&Candidate { name, .. }, bit) in batch.iter().copied().zip(bits()) {
            self.names.definitions[name].retain(|&(site, value)| {
                self.deleted[value] = placement.take_deletion(site.block, bit);
                self.shared[name] |= self.deleted[value];
                !self.deleted[value]
            });
        }
        for (block, inserted) in placement.insertions {
            for (candidate, _) in batch
                .iter()
                .zip(bits())
                .filter(|(_, bit)| inserted & bit != 0)
            {
                self.insert(candidate, block);
            }
        }
    }

    fn insert(&mut self, candidate: &'a Candidate, block: BlockId) {
        let position = usize::MAX;
        self.names.definitions[candidate.name].push((Position { block, position }, candidate.name));
        self.inserted.push((block, candidate));
        for &name in candidate
            .expression
            .operands
            .iter()
            .chain([&candidate.name])
        {
            self.shared[name] = true;
        }
    }

    fn rewrite(mut self, ssa: &mut Ssa) {
        for block in ssa.routine.blocks.values_mut() {
            let redundant = |op: &Op| op.defined_vregs().any(|value| self.deleted[value]);
            block.ops.retain(|op| !redundant(op));
        }
        // In the program's order, because order of height would keep every subexpression live.
        self.inserted.sort_by_key(|(_, moved)| moved.sequence);
        for (block, moved) in self.inserted {
            ssa.routine.blocks[block].append([moved.op.clone()]);
        }
        let register = |value| {
            let name = self.names.name(value);
            if self.shared[name] { name } else { value }
        };
        for op in ssa.routine.ops_mut() {
            rename_all(&mut op.uses, register);
            rename_all(&mut op.defs, register);
        }
    }
}
