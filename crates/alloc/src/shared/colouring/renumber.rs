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

use spillway_ir::analysis::{
    Cfg, Lists, Liveness, Loops, PhiArgument, Tag, UnionFind, ValueId, Values,
};
use spillway_ir::{EntityRef, Op, Opcode, Operand, Place, Reason, Routine, SecondaryMap};
use spillway_opt::coalesce::rename;

use super::ranges::{Range, Ranges};
use super::rereads::rereadable;
use crate::shared::edges;
use crate::shared::spill::Home;
use crate::shared::values::{operands_mut, operations};

/// Which values are recomputed when spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remat {
    None,
    /// Webs that hold one constant throughout.
    Chaitin,
    /// Also the constant parts of other webs.
    Briggs,
    /// Also values whose memory is not written while they live.
    Loads,
}

pub(crate) fn renumber(code: Routine, remat: Remat) -> Ranges {
    let (routine, types) = (&code, code.vregs.clone());
    let cfg = Cfg::new(routine);
    let liveness = Liveness::new(routine, &cfg);
    let mut values = Values::new(routine, &cfg, &liveness);
    let mut addresses = SecondaryMap::new();
    match remat {
        Remat::None => values.tags.values_mut().for_each(|tag| *tag = Tag::Bottom),
        Remat::Chaitin => tag_whole_webs(routine, &mut values),
        Remat::Briggs => {}
        Remat::Loads => addresses = rereadable(routine, &liveness),
    }
    let ties = ties(routine, &values);
    // The operation overwrites it, so it is no constant's range.
    ties.iter()
        .for_each(|&(used, _)| values.tags[used] = Tag::Bottom);
    let mut sets = values.remat_sets();
    ties.iter()
        .for_each(|&(used, result)| _ = sets.union(used, result));
    join_constant_copies(routine, &values, &mut sets);

    let mut ranges = Ranges::new(code);
    let mut names: Vec<Operand> = Vec::with_capacity(values.registers.len());
    for (value, &vreg) in values.registers.iter() {
        // A set is named by its least member, which therefore has its range already.
        let known = names.get(sets.find(value).index()).copied();
        names.push(known.unwrap_or_else(|| {
            let home = values.tags[value].constant().map(Home::Constant);
            let home = home.or(addresses[vreg].map(Home::Memory));
            ranges.add(types[vreg], home, false)
        }));
    }
    for (id, block) in ranges.code.blocks.iter_mut() {
        for (operand, value) in operands_mut(block, values.operands(id)) {
            *operand = names[value.index()];
        }
        for (from, to) in block.ops.iter().filter_map(Op::as_copy) {
            if let (Place::Slot(slot), Some(range)) = (from.place, to.vreg()) {
                ranges.facts[range] = Range {
                    home: Some(Home::Slot(slot)),
                    owns_home: true,
                    tiny: false,
                };
            }
        }
    }
    insert_splits(&mut ranges.code, &cfg, &values, &names);
    rename(&mut ranges.code, |range| range);
    ranges
}

/// A φ that is not constant takes the tags of all its web with it, and of the copies from that.
fn tag_whole_webs(routine: &Routine, values: &mut Values) {
    let both_ways = |flow: &PhiArgument| [(flow.argument, flow.phi), (flow.phi, flow.argument)];
    let mut links = Vec::from_iter(values.phi_arguments.iter().flat_map(both_ways));
    for (op, named) in operations(routine, values) {
        if let (Opcode::Copy, &[from, to]) = (op.opcode, named) {
            links.push((from, to));
        }
    }
    let (links, tags) = (Lists::group(values.tags.len(), &links), &mut values.tags);
    let mut lost = Vec::from_iter(tags.keys().filter(|&value| tags[value] == Tag::Bottom));
    while let Some(value) = lost.pop() {
        let linked = links[value].iter().copied();
        lost.extend(
            linked.filter(|&other| std::mem::replace(&mut tags[other], Tag::Bottom) != Tag::Bottom),
        );
    }
}

/// Each value that a two-address operation overwrites, with the result.
fn ties(routine: &Routine, values: &Values) -> Vec<(ValueId, ValueId)> {
    if routine.ops().all(|op| op.constraints.is_none()) {
        return Vec::new();
    }
    let tie = |(op, named): (&Op, &[ValueId])| {
        // A pinned operand has no value.
        let before = op.uses[..op.tied_use()?].iter().filter_map(|it| it.vreg());
        Some((named[before.count()], *named.last()?))
    };
    operations(routine, values).filter_map(tie).collect()
}

fn join_constant_copies(routine: &Routine, values: &Values, sets: &mut UnionFind<ValueId>) {
    for (op, named) in operations(routine, values) {
        if let (Opcode::Copy, &[from, to]) = (op.opcode, named)
            && values.tags[to].constant().is_some()
        {
            sets.union(from, to);
        }
    }
}

/// A split goes at the end of its edge's source, where it costs no jump, unless the edge leaves a
/// loop. That is safe on the source's other edges: both ends stand for one variable.
fn insert_splits(code: &mut Routine, cfg: &Cfg, values: &Values, names: &[Operand]) {
    let loops = Loops::new(code, cfg);
    let mut at_ends = Vec::new();
    let mut on_edges = Vec::new();
    let split = |from, to| Op::copy(from, to).inserted(Reason::RematSplit);
    for flow in &values.phi_arguments {
        let (from, to) = (names[flow.argument.index()], names[flow.phi.index()]);
        if from == to {
            continue;
        }
        if loops.leaves_a_loop(flow.edge.from, edges::target(code, flow.edge)) {
            on_edges.push((flow.edge, split(from, to)));
        } else {
            at_ends.push((flow.edge.from, from, to));
        }
    }
    at_ends.sort_unstable();
    at_ends.dedup();
    for (block, from, to) in at_ends {
        code.blocks[block].append([split(from, to)]);
    }
    edges::insert(code, on_edges);
}
