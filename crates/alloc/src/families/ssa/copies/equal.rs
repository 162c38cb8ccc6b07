//! Where copies make two variables equal on every way into a block, only one needs to get there.
//!
//! The block then starts by copying that one to the other. The copies before it may now be dead,
//! and the new one can mostly be coalesced.

use spillway_ir::{BlockId, EntityRef, Op, Reason, Routine, SecondaryMap, VReg};

use super::LocalValues;
use crate::shared::flow::Flow;

/// `counts` gives the copies in each block. Returns whether it has added any.
pub(super) fn merge(routine: &mut Routine, flow: &Flow, counts: &[usize]) -> bool {
    let mut values = SecondaryMap::<BlockId, Option<std::rc::Rc<LocalValues>>>::new();
    let mut merges = Vec::new();
    for &id in &flow.order {
        let copies = || flow.cfg.predecessors(id).map(|from| counts[from.index()]);
        if !copies().all(|count| count > 0) || !copies().any(|count| count > 1) {
            continue;
        }
        let of = |from: BlockId| {
            values[from]
                .get_or_insert_with(|| LocalValues::new(&routine.blocks[from]).into())
                .clone()
        };
        let arriving = Vec::from_iter(flow.cfg.predecessors(id).map(of));
        let keyed = arriving[0].leaving.iter().filter_map(|&(variable, _)| {
            let key: Option<Vec<usize>> = arriving.iter().map(|all| all.of(variable)).collect();
            Some((key?, variable))
        });
        let mut keyed = Vec::from_iter(keyed);
        keyed.sort();
        let is_needed_elsewhere = |&variable: &VReg| {
            let mut others = flow
                .cfg
                .predecessors(id)
                .flat_map(|from| routine.blocks[from].targets());
            others.any(|other| other != id && flow.liveness.is_live_in(other, variable))
        };
        for equals in keyed
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|equals| equals.len() > 1)
        {
            let members = equals.iter().map(|&(_, variable)| variable);
            let live = members
                .clone()
                .filter(|&variable| flow.liveness.is_live_in(id, variable));
            let kept = (live.clone().find(is_needed_elsewhere))
                .or(members.clone().find(is_needed_elsewhere))
                .or(live.clone().next());
            if let Some(kept) = kept {
                merges.extend(
                    live.filter(|it| *it != kept && !is_needed_elsewhere(it))
                        .map(|variable| (id, kept, variable)),
                );
            }
        }
    }
    for &(id, from, to) in &merges {
        let copy = Op::copy(routine.operand(from), routine.operand(to)).inserted(Reason::Sunk);
        routine.blocks[id].ops.insert(0, copy);
    }
    !merges.is_empty()
}
