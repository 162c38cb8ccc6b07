//! Under a calling convention, colours differ in price (Chow and Hennessy 1990).
//!
//! A piece takes the cheapest of its free colours, given the calls that it lives through and the
//! registers that it is passed in. It stays in memory if even that would cost all it saves.

use spillway_ir::analysis::Lists;
use spillway_ir::{Class, Constraint, Machine, Reg, RegSet};

use super::bits::{Segment, Word};
use super::colouring::Colouring;
use super::families::{Families, FamilyId, Role};
use super::graph::PieceId;
use super::segments::Segments;
use super::shape::{Position, Shape};
use crate::shared::convention::{CallCrossings, RegisterCosts};

/// How the families of one class meet the convention.
pub(super) struct Calls {
    machine: Machine,
    class: Class,
    /// Ascending.
    pub(super) positions: Vec<Position>,
    /// The calls that each family lives through.
    crossed: Lists<FamilyId, Position>,
    /// The register in which each reference is passed, if any.
    passed_in: Vec<Option<Reg>>,
}

impl Calls {
    pub(super) fn new(shape: &Shape, families: &Families, class: Class, machine: Machine) -> Self {
        let (mut positions, mut passed_in) = (Vec::new(), Vec::new());
        let ops_of = |&block| &shape.routine.blocks[block].ops;
        for (op, at) in shape.cfg.order().iter().flat_map(ops_of).zip(0..) {
            positions.extend(op.opcode.is_call().then_some(at));
            let mut constraints = op.constraints.iter().flat_map(|all| all.iter());
            for (operand, constraint) in op.operands().map(|operand| (operand, constraints.next()))
            {
                if operand.vreg().is_some() && operand.ty.class() == class {
                    passed_in.push(match constraint {
                        Some(Constraint::Fixed(reg)) => Some(reg),
                        _ => None,
                    });
                }
            }
        }
        let mut crossed = Lists::with_capacity(families.list.len(), positions.len());
        for family in families.list.keys() {
            for span in &families.spans[family] {
                let first = span.first + Position::from(!span.live_in);
                let from = &positions[positions.partition_point(|&at| at < first)..];
                crossed.extend(from.iter().copied().take_while(|&at| at < span.last));
            }
            crossed.close();
        }
        Self {
            machine,
            class,
            positions,
            crossed,
            passed_in,
        }
    }

    /// The segment of each call that a piece of the family lives through.
    pub(super) fn crossed_within(
        &self,
        family: FamilyId,
        words: &[Word],
        segments: &Segments,
    ) -> impl Iterator<Item = Segment> {
        let all = self.crossed[family].iter().map(|&call| segments.at(call));
        all.filter(|segment| {
            let word = words.binary_search_by_key(&segment.word(), |word| word.index());
            word.is_ok_and(|at| words[at].mask & segment.bit() != 0)
        })
    }

    /// In loads and stores, as savings are.
    pub(super) fn register_costs(&self) -> RegisterCosts {
        RegisterCosts::new(&self.machine, self.class, 1.0)
    }
}

impl Colouring<'_> {
    /// Those of `free` that cost the piece least: none, if it is better off in memory.
    pub(super) fn cheapest(&self, id: PieceId, free: RegSet) -> RegSet {
        let (Some(calls), Some(register_costs)) = (self.problem.calls, &self.state.register_costs)
        else {
            return free;
        };
        let problem = self.problem;
        let piece = &self.state.graph.pieces[id];
        let words = self.state.graph.words(id);
        let weight = |segment| self.state.weights.at(problem.segments.depth(segment));
        let (mut crossing, mut savings, mut hints) = (CallCrossings::default(), 0.0, Vec::new());
        for segment in calls.crossed_within(piece.family, words, problem.segments) {
            crossing.calls += weight(segment);
        }
        problem.units.references(words, |nth, segment| {
            let index = problem.families.by_family.items()[nth] as usize;
            let reference = problem.families.references[index];
            if reference.is_def {
                crossing.definitions += weight(segment);
            }
            // In a register it needs a copy where in memory it needs a load or store.
            if reference.role != Role::Call {
                savings += weight(segment);
            }
            hints.extend(calls.passed_in[index].map(|reg| (reg, weight(segment))));
        });
        // A piece that is split off is loaded at least once.
        crossing.definitions = crossing.definitions.max(1.0);
        let around_calls = if piece.constant.is_some() {
            crossing.calls
        } else {
            crossing.accesses()
        };
        let copies = |reg| {
            let met = hints.iter().filter(|hint| hint.0 == reg);
            -met.map(|hint| hint.1).sum::<f64>()
        };
        let price = |reg| register_costs.of(reg, around_calls) + copies(reg);
        let Some(best) = register_costs.cheapest(free, around_calls, copies) else {
            return free;
        };
        let clobbered = calls.machine.call_clobbers(calls.class);
        let is_as_good = |&reg: &Reg| {
            price(reg) == price(best) && clobbered.contains(reg) == clobbered.contains(best)
        };
        free.iter()
            .filter(|reg| price(best) <= savings && is_as_good(reg))
            .collect()
    }
}
