//! Counts from a profile against counts along a path.

use rand::Rng;
use spillway_ir::{Counts, EntityRef, OpId, Opcode, Origin, RoutineProfile, count};

use crate::{ALLOCATED, parsed, random};

#[test]
fn a_profile_gives_the_operations_of_its_walks_wherever_they_stop() {
    for seed in 0..1000 {
        let (routine, mut rng) = (random::routine(seed), random::rng(seed));
        let mut profile = RoutineProfile::default();
        profile.edges.resize(routine.edge_count(), 0);
        let mut stops = std::collections::BTreeMap::new();
        let mut walked = Counts::default();
        'activation: for _ in 0..5 {
            profile.entries += 1;
            let mut block = &routine.blocks[routine.entry()];
            loop {
                for op in block.ops.iter().filter(|op| op.opcode != Opcode::Enter) {
                    walked.ops += 1;
                    walked.copies += u64::from(op.opcode == Opcode::Copy);
                    if let (Origin::Input(id), true) = (op.origin, rng.random_ratio(1, 40)) {
                        *stops.entry(id).or_default() += 1;
                        continue 'activation;
                    }
                }
                if block.successors.is_empty() {
                    break;
                }
                let edge = block.successors[rng.random_range(0..block.successors.len())];
                profile.edges[edge.origin.unwrap().index()] += 1;
                block = &routine.blocks[edge.target];
            }
        }
        profile.stops = stops.into_iter().collect();
        assert_eq!(count(&routine, &profile), walked, "seed {seed}");
    }
}

#[test]
fn spill_code_counts_once_and_a_call_that_never_returns_stores_nothing() {
    let profile = RoutineProfile {
        entries: 10,
        edges: vec![3, 7],
        stops: vec![(OpId::new(4), 2)],
    };
    // The reload, the call's argument and the returned value; the parameter, the spill and the
    // call's result.
    let (loads, stores) = (10 + 10 + 8, 10 + 3 + 8);
    let (copies, remats, jumps) = (3, 10, 3);
    let mult_cbr_call_ret = 10 + 10 + 10 + 8;
    let ops = mult_cbr_call_ret + loads + stores + copies + remats + jumps;
    let program = parsed(ALLOCATED);
    let counts = count(program.routines.values().next().unwrap(), &profile);
    assert_eq!(
        counts,
        Counts {
            ops,
            loads,
            stores,
            copies,
            remats,
            jumps,
            ..Counts::default()
        }
    );
}
