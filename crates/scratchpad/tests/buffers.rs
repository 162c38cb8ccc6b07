//! Buffers with given lifetimes, against brute force and against the definitions.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_scratchpad::{
    Buffer, GraphClass, Invalid, Method, Settings, Work, classify, generate, least_capacity,
    max_size, solve, validate,
};

fn buffer(lower: i64, upper: i64, size: u64) -> Buffer {
    Buffer::new(lower..upper, size, size)
}

fn random(rng: &mut ChaCha8Rng, count: usize) -> Vec<Buffer> {
    let one = |_| {
        let lower = rng.random_range(0..7);
        let cost = rng.random_range(0..20);
        Buffer::new(
            lower..lower + rng.random_range(1..5),
            rng.random_range(1..4),
            cost,
        )
    };
    (0..count).map(one).collect()
}

fn settings(capacity: u64, wraps: bool) -> Settings {
    Settings {
        capacity,
        wraps,
        method: Method::Ilp,
        work: Work::millions(Work::DEFAULT_MILLIONS),
    }
}

fn overlap(a: &Buffer, b: &Buffer) -> bool {
    a.lower < b.upper && b.lower < a.upper
}

/// Tries every offset of every buffer, and main memory. Gives the least cost, if that is below `limit`.
fn brute_force(
    buffers: &[Buffer],
    cells: &mut Vec<u32>,
    (capacity, wraps): (u64, bool),
    mut limit: u64,
) -> u64 {
    let Some(next) = buffers.get(cells.len()) else {
        return 0;
    };
    let fitting = (0..capacity)
        .filter(|offset| next.size <= if wraps { capacity } else { capacity - offset });
    let masks = fitting
        .map(|offset| (0..next.size).fold(0, |mask, nth| mask | 1 << ((offset + nth) % capacity)));
    for (mask, cost) in masks.map(|mask| (mask, 0)).chain([(0, next.cost)]) {
        if cost < limit
            && buffers
                .iter()
                .zip(&*cells)
                .all(|(other, taken)| taken & mask == 0 || !overlap(other, next))
        {
            cells.push(mask);
            limit = limit.min(cost + brute_force(buffers, cells, (capacity, wraps), limit - cost));
            cells.pop();
        }
    }
    limit
}

/// Every point is full, which is where MaxSize is often not enough.
fn full(rng: &mut ChaCha8Rng, capacity: u64) -> Vec<Buffer> {
    let mut buffers = Vec::<Buffer>::new();
    for now in 0..6 {
        let mut room = capacity
            - buffers
                .iter()
                .filter(|it| it.upper > now)
                .map(|it| it.size)
                .sum::<u64>();
        while room > 0 {
            let size = rng.random_range(1..=3).min(room);
            let cost = rng.random_range(1..20);
            buffers.push(Buffer::new(now..now + rng.random_range(1..4), size, cost));
            room -= size;
        }
    }
    buffers
}

#[test]
fn small_instances_equal_brute_force() {
    let (mut fragmented, mut helped) = (0, 0);
    for seed in 0..3000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let capacity = rng.random_range(4..7);
        let buffers = if seed % 8 == 0 {
            random(rng, 8)
        } else {
            full(rng, capacity)
        };
        let [ship, submarine] = [false, true].map(|wraps| {
            let found = solve(&buffers, settings(capacity, wraps));
            assert_eq!(
                validate(&buffers, &found.offsets, capacity, wraps),
                Ok(()),
                "seed {seed}"
            );
            let least = brute_force(&buffers, &mut Vec::new(), (capacity, wraps), found.cost + 1);
            assert_eq!(
                (found.cost, found.bound),
                (least, least),
                "seed {seed}, wraps: {wraps}"
            );
            for method in Method::ALL {
                let hasty = solve(
                    &buffers,
                    Settings {
                        method,
                        work: Work::millions(0),
                        ..settings(capacity, wraps)
                    },
                );
                assert_eq!(
                    validate(&buffers, &hasty.offsets, capacity, wraps),
                    Ok(()),
                    "seed {seed}"
                );
                assert!(hasty.bound <= least && least <= hasty.cost, "seed {seed}");
            }
            least
        });
        fragmented += usize::from(ship > 0 && max_size(&buffers) <= capacity);
        helped += usize::from(submarine < ship);
    }
    assert!(fragmented > 0 && helped > 0, "{fragmented} {helped}");
}

#[test]
fn huge_sizes_and_costs_change_nothing() {
    for seed in 0..200 {
        let small = random(&mut ChaCha8Rng::seed_from_u64(seed), 9);
        // The odd bytes leave the sizes no common factor, and the capacity has room for them all.
        let scale = |(it, odd): (&Buffer, u64)| {
            Buffer::new(it.lower..it.upper, (it.size << 36) + odd, it.cost << 20)
        };
        let huge = Vec::from_iter(small.iter().zip(0..).map(scale));
        let (capacity, least) = (
            (5 << 36) + 100,
            solve(&small, settings(5, false)).cost << 20,
        );
        let found = solve(&huge, settings(capacity, false));
        assert_eq!(validate(&huge, &found.offsets, capacity, false), Ok(()));
        assert!(
            found.bound <= least && found.cost == least,
            "seed {seed}: {found:?}, not {least}"
        );
    }
}

#[test]
fn the_least_capacity_is_the_first_at_which_all_fit() {
    for seed in 0..1500 {
        let buffers = full(&mut ChaCha8Rng::seed_from_u64(seed), 5);
        for wraps in [false, true] {
            let least = least_capacity(&buffers, wraps, Work::millions(100));
            let first = (5..).find(|&capacity| {
                brute_force(&buffers, &mut Vec::new(), (capacity, wraps), 1) == 0
            });
            assert_eq!(
                [Some(least.capacity), Some(least.bound)],
                [first; 2],
                "seed {seed}"
            );
        }
    }
}

fn assert_fits_in_max_size(buffers: &[Buffer]) {
    let capacity = max_size(buffers);
    let found = solve(
        buffers,
        Settings {
            work: Work::millions(0),
            ..settings(capacity, true)
        },
    );
    assert!(found.offsets.iter().all(Option::is_some), "{buffers:?}");
    assert_eq!(
        validate(buffers, &found.offsets, capacity, true),
        Ok(()),
        "{buffers:?}"
    );
}

#[test]
fn classes_are_recognised_as_defined_and_not_so_proper_graphs_fit_in_max_size() {
    let mut seen = [0; 3];
    for seed in 0..40_000 {
        let all = random(&mut ChaCha8Rng::seed_from_u64(seed), 3 + seed as usize % 6);
        let same = |a: &Buffer, b: &Buffer| (a.lower, a.upper) == (b.lower, b.upper);
        let inside = |a: &Buffer, b: &Buffer| b.lower <= a.lower && a.upper <= b.upper;
        let crosses = |a: &Buffer| {
            all.iter()
                .any(|b| overlap(a, b) && !inside(a, b) && !inside(b, a))
        };
        let is_nsp = !all
            .iter()
            .any(|a| crosses(a) && all.iter().any(|b| inside(a, b) && !same(a, b)));
        let has_claw = all.iter().any(|centre| {
            let near = || all.iter().filter(|it| overlap(it, centre));
            near().any(|b| near().any(|a| a.upper <= b.lower) && near().any(|c| b.upper <= c.lower))
        });
        let class = classify(&all);
        assert_eq!(class == GraphClass::Proper, !has_claw, "{all:?}");
        assert!(!is_nsp || class != GraphClass::General, "{all:?}");
        if class != GraphClass::General {
            assert_fits_in_max_size(&all);
        }
        seen[class as usize] += 1;
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
}

#[test]
fn large_instances_are_of_their_class_and_every_heuristic_places_them_validly() {
    for (seed, class) in (0..60).zip(GraphClass::ALL.into_iter().cycle()) {
        let buffers = generate::instance(class, 400, seed);
        assert_eq!(classify(&buffers), class);
        if class != GraphClass::General {
            assert_fits_in_max_size(&buffers);
        }
        let capacity = 20 + 2 * seed;
        let found = solve(
            &buffers,
            Settings {
                method: Method::Clustering,
                work: Work::millions(1),
                ..settings(capacity, seed % 2 == 0)
            },
        );
        assert_eq!(
            validate(&buffers, &found.offsets, capacity, seed % 2 == 0),
            Ok(())
        );
        assert!(found.offsets.iter().flatten().count() > 50);
    }
}

#[test]
fn the_validator_rejects_each_kind_of_fault() {
    let buffers = [buffer(0, 2, 3), buffer(1, 3, 2), buffer(2, 4, 3)];
    for (offsets, wraps, verdict) in [
        ([0, 3, 0], false, Ok(())),
        ([0, 2, 4], false, Err(Invalid::Outside(2))),
        ([0, 2, 0], false, Err(Invalid::Overlap(0, 1))),
        ([2, 0, 1], false, Err(Invalid::Overlap(1, 2))),
        ([4, 2, 4], true, Ok(())),
        ([4, 1, 3], true, Err(Invalid::Overlap(0, 1))),
        ([5, 3, 0], true, Err(Invalid::Outside(0))),
    ] {
        assert_eq!(
            validate(&buffers, &offsets.map(Some), 5, wraps),
            verdict,
            "{offsets:?}"
        );
    }
}
