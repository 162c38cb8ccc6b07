//! Renumber: finds the live ranges, and isolates the constant parts of each by splits.
//!
//! Values that a φ or a copy connects join one range if their tags are equal. Where a constant
//! flows into a φ that is not constant, a *split* copies it across:
//!
//! ```text
//! p ← 123                 p0 ← 123
//! loop: y ← y + [p]       loop: y ← y + [p0]
//!                         p1 ← p0            (split)
//! loop: p ← p + 1         loop: p1 ← p1 + 1
//! ```

use std::collections::BTreeMap;

use spillway_ir::analysis::{Cfg, Liveness, Loops, Tag, UnionFind, ValueId, Values};
use spillway_ir::{EntityRef, Op, Operand, Reason, Routine};
use spillway_opt::coalesce::rename;
use spillway_opt::edges::insert_on_edges;

use super::ranges::{Range, Ranges};
use crate::spill::Home;

pub(super) fn renumber(routine: &Routine, rematerialise: bool) -> Ranges {
    let cfg = Cfg::new(routine);
    let mut values = Values::new(routine, &cfg, &Liveness::new(routine, &cfg));
    if !rematerialise {
        values.tags.values_mut().for_each(|tag| *tag = Tag::Bottom);
    }
    let mut sets = values.remat_sets();
    join_constant_copies(routine, &values, &mut sets);

    let mut ranges = Ranges::new(routine.clone());
    let mut names: Vec<Operand> = Vec::with_capacity(values.registers.len());
    for (value, &vreg) in values.registers.iter() {
        // A set is named by its least member, which therefore has its range already.
        let known = names.get(sets.find(value).index()).copied();
        names.push(known.unwrap_or_else(|| {
            let home = values.tags[value].constant().map(Home::Constant);
            ranges.add(routine.vregs[vreg], Range { home, tiny: false })
        }));
    }
    for (id, block) in ranges.code.blocks.iter_mut() {
        let operands = block.ops.iter_mut().flat_map(Op::operands_mut);
        for (operand, value) in operands.zip(values.operands(id)) {
            *operand = names[value.index()];
        }
    }
    insert_splits(&mut ranges.code, &cfg, &values, &names);
    rename(&mut ranges.code, |range| range);
    ranges
}

fn join_constant_copies(routine: &Routine, values: &Values, sets: &mut UnionFind<ValueId>) {
    for (id, block) in routine.blocks.iter() {
        let mut operands = values.operands(id);
        for op in &block.ops {
            if op.as_copy().is_some() && values.tags[operands[0]].constant().is_some() {
                sets.union(operands[0], operands[1]);
            }
            operands = &operands[op.uses.len() + op.defs.len()..];
        }
    }
}

/// A split goes at the end of its edge's source, where it costs no jump, unless the edge leaves a
/// loop. That is safe on the source's other edges: both ends stand for one variable.
fn insert_splits(code: &mut Routine, cfg: &Cfg, values: &Values, names: &[Operand]) {
    let loops = Loops::new(code, cfg);
    let mut at_ends = Vec::new();
    let mut on_edges: BTreeMap<_, Vec<Op>> = BTreeMap::new();
    let split = |from, to| Op::copy(from, to).inserted(Reason::RematSplit);
    for flow in &values.phi_arguments {
        let (from, to) = (names[flow.argument.index()], names[flow.phi.index()]);
        if from == to {
            continue;
        }
        let target = code.blocks[flow.edge.from].successors[flow.edge.index as usize].target;
        if loops.leaves_a_loop(flow.edge.from, target) {
            on_edges.entry(flow.edge).or_default().push(split(from, to));
        } else {
            at_ends.push((flow.edge.from, from, to));
        }
    }
    at_ends.sort_unstable();
    at_ends.dedup();
    for (block, from, to) in at_ends {
        code.blocks[block].append([split(from, to)]);
    }
    insert_on_edges(code, on_edges.into_iter().collect());
}
