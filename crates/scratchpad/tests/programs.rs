//! Random programs over arrays, planned and then replayed.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_interp::Watcher;
use spillway_scratchpad::program::{
    Copying, Flow, Latencies, Plan, Recorder, Replay, Replayed, Scheme,
};
use spillway_scratchpad::{Method, Settings, Work, validate};

const BLOCKS: usize = 7;

/// Walks at random among a few points, each of which does the same to the same blocks at every visit.
fn run(seed: u64, watcher: &mut dyn Watcher) {
    let (rng, mut memory) = (
        &mut ChaCha8Rng::seed_from_u64(seed),
        Vec::from_iter((0..=255).rev()),
    );
    let blocks =
        Vec::from_iter((0..BLOCKS).map(|nth| 32 * nth..32 * nth + 4 * rng.random_range(1..=8)));
    for block in &blocks {
        watcher.call(
            "array",
            &[255, block.start as u64, block.len() as u64, 32],
            &mut memory,
        );
    }
    let (mut point, mut sum) = (0, 1u32);
    for _ in 0..40 {
        point = if rng.random_ratio(1, 5) {
            rng.random_range(0..10)
        } else {
            (point + 1) % 10
        };
        match point {
            9 => watcher.call("leave", &[0], &mut memory),
            _ => watcher.call("point", &[0, point], &mut memory),
        }
        let own = &mut ChaCha8Rng::seed_from_u64(seed << 8 | point);
        for _ in 0..3 {
            let (block, kind) = (
                &blocks[own.random_range(0..BLOCKS)],
                own.random_range(0..12),
            );
            // Some accesses straddle the end of a block.
            let words = block
                .clone()
                .skip(if kind == 0 { 2 } else { 0 })
                .step_by(4)
                .map(|at| at..at + 4);
            for word in words.cycle().take(own.random_range(1..30)) {
                if kind == 1 {
                    watcher.foreign(word.clone());
                    memory[word.start] ^= 1;
                } else if kind < 8 {
                    let mut value = [0; 8];
                    value[..4].copy_from_slice(&memory[word.clone()]);
                    watcher.load(word.clone(), &mut value);
                    sum = sum
                        .wrapping_mul(31)
                        .wrapping_add(u64::from_le_bytes(value) as u32);
                }
                if kind >= 6 {
                    sum = sum.wrapping_add(7);
                    watcher.store(word, &sum.to_le_bytes(), &mut memory);
                }
            }
        }
    }
}

fn record(seed: u64) -> Flow {
    let mut recorder = Recorder::default();
    run(seed, &mut recorder);
    recorder.finish().unwrap()
}

fn replay(seed: u64, plan: &Plan) -> Replayed {
    let mut replay = Replay::new(plan, Latencies::default());
    run(seed, &mut replay);
    replay.totals
}

fn plan(flow: &Flow, scheme: Scheme, method: Method, (capacity, wraps): (u64, bool)) -> Plan {
    Plan::new(
        flow,
        scheme,
        &Latencies::default(),
        Settings {
            capacity,
            wraps,
            method,
            work: Work::millions(1000),
        },
    )
}

#[test]
fn every_plan_replays_as_predicted_and_finer_schemes_do_no_worse() {
    let (mut moved, mut finer) = (0, 0);
    for seed in 0..120 {
        let (flow, memory) = (record(seed), (seed % 10 * 10, seed % 3 == 0));
        let optima = Scheme::ALL.map(|scheme| {
            let [ilp, clustering] = Method::ALL.map(|method| {
                let plan = plan(&flow, scheme, method, memory);
                let (buffers, offsets): (Vec<_>, Vec<_>) = plan
                    .stays
                    .iter()
                    .map(|it| (it.buffer.clone(), it.offset))
                    .unzip();
                assert_eq!(
                    validate(&buffers, &offsets, memory.0, memory.1),
                    Ok(()),
                    "seed {seed}"
                );
                assert_eq!(
                    replay(seed, &plan),
                    Replayed {
                        latency: plan.latency,
                        loaded: flow.loaded
                    },
                    "seed {seed}"
                );
                moved += plan
                    .copies
                    .values()
                    .flatten()
                    .filter(|it| matches!(it.1, Copying::Move { .. }))
                    .count();
                plan
            });
            assert_eq!(
                ilp.latency - ilp.moving,
                ilp.bound,
                "seed {seed}, {scheme:?}"
            );
            let heuristic = clustering.latency - clustering.moving;
            assert!(
                ilp.bound <= heuristic && heuristic <= flow.in_main_memory(&Latencies::default()),
                "seed {seed}"
            );
            ilp.bound
        });
        assert!(optima.is_sorted(), "seed {seed}: {optima:?}");
        finer += usize::from(optima[0] < optima[1] && optima[1] < optima[2]);
    }
    assert!(moved > 20 && finer > 20, "{moved} {finer}");
}

#[test]
fn a_replay_without_one_of_its_copies_loads_other_values() {
    let mut caught = [0; 3];
    for seed in 0..30 {
        let flow = record(seed);
        let right = plan(&flow, Scheme::Operation, Method::Clustering, (60, false));
        for (edge, copies) in right.copies.iter().filter(|(_, copies)| !copies.is_empty()) {
            let (mut wrong, at) = (right.clone(), seed as usize % copies.len());
            let kind = match wrong.copies.get_mut(edge).unwrap().remove(at).1 {
                Copying::Spill { .. } => 0,
                Copying::Move { .. } => 1,
                Copying::Reload { .. } => 2,
            };
            let replayed = replay(seed, &wrong);
            assert!(replayed.latency < right.latency);
            caught[kind] += usize::from(replayed.loaded != flow.loaded);
        }
    }
    assert!(caught.iter().all(|&count| count > 3), "{caught:?}");
}

#[test]
fn a_block_is_reloaded_once_if_it_is_read_and_not_at_all_if_it_is_overwritten() {
    let (mut recorder, mut memory) = (Recorder::default(), [0; 64]);
    recorder.call("array", &[0, 16, 32, 16], &mut memory);
    for point in 0..2 {
        recorder.call("point", &[0, point], &mut memory);
        for at in [16, 20, 24, 28] {
            recorder.load(at..at + 4, &mut [0; 8]);
            recorder.store(at + 16..at + 20, &[1; 4], &mut memory);
        }
    }
    recorder.call("leave", &[0], &mut memory);
    recorder.load(32..36, &mut [0; 8]);
    let flow = recorder.finish().unwrap();
    let latency = |capacity| plan(&flow, Scheme::Operation, Method::Ilp, (capacity, false)).latency;
    // The second block is spilled once, for what follows the kernel.
    let copy = 128 + 4 * 16;
    assert_eq!(
        [0, 16, 32].map(latency),
        [16 * 128, 8 * 128 + 8 * 8 + copy, 16 * 8 + 2 * copy]
    );
}
