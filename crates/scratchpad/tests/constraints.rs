//! Alignment, fixed offsets, hints and gaps, against a brute force that works cell by cell.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_scratchpad::{
    Buffer, Constraints, GraphClass, Invalid, Method, Rectangle, Settings, Work, classify,
    generate, least_capacity, max_size, solve, validate,
};

const TIMES: usize = 8;

/// A bit for each address, at each time.
type Cells = [u64; TIMES];

#[derive(Clone, Copy, Debug)]
struct Memory {
    capacity: u64,
    wraps: bool,
}

impl Memory {
    /// Those that a buffer takes at an offset, or `None` if it may not lie there.
    fn cells(self, buffer: &Buffer, offset: u64) -> Option<Cells> {
        let Constraints {
            alignment,
            fixed,
            gaps,
            ..
        } = buffer.constraints();
        let mut cells = [0; TIMES];
        for now in buffer.lower..buffer.upper {
            let gap = gaps.iter().find(|gap| gap.time.contains(&now));
            for byte in gap.map_or(0..buffer.size, |gap| gap.window.clone()) {
                cells[now as usize] |= 1 << (offset + byte).checked_rem(self.capacity)?;
            }
        }
        let end = if self.wraps {
            buffer.size.max(offset + 1)
        } else {
            offset + buffer.size
        };
        let is_inside = end <= self.capacity || cells == [0; TIMES];
        let is_allowed = offset.is_multiple_of(*alignment) && fixed.is_none_or(|it| it == offset);
        (is_inside && is_allowed).then_some(cells)
    }

    fn admits(self, buffers: &[Buffer], offsets: &[Option<u64>]) -> bool {
        let taken = buffers
            .iter()
            .zip(offsets)
            .try_fold([0; TIMES], |taken, (buffer, offset)| match *offset {
                Some(offset) => join(taken, self.cells(buffer, offset)?),
                None => buffer.constraints().fixed.is_none().then_some(taken),
            });
        taken.is_some()
    }

    /// Tries every offset of every buffer, and main memory. Gives the least cost, if that is below `limit`.
    fn least_cost(self, buffers: &[Buffer], taken: Cells, mut limit: u64) -> u64 {
        let Some((next, rest)) = buffers.split_first() else {
            return 0;
        };
        let fixed = next.constraints().fixed;
        let offsets = fixed.map_or(0..=self.capacity, |offset| offset..=offset);
        let mut placed =
            Vec::from_iter(offsets.filter_map(|offset| join(taken, self.cells(next, offset)?)));
        placed.dedup();
        let left_out = fixed.is_none().then_some((taken, next.cost));
        for (taken, cost) in placed.into_iter().map(|taken| (taken, 0)).chain(left_out) {
            if cost < limit {
                limit = limit.min(cost + self.least_cost(rest, taken, limit - cost));
            }
        }
        limit
    }

    /// Every cost is above 0.
    fn holds_all(self, buffers: &[Buffer]) -> bool {
        self.least_cost(buffers, [0; TIMES], 1) == 0
    }

    fn settings(self, method: Method, millions: u32) -> Settings {
        Settings {
            capacity: self.capacity,
            wraps: self.wraps,
            method,
            work: Work::millions(millions),
        }
    }
}

/// `None` if they share a cell.
fn join(one: Cells, other: Cells) -> Option<Cells> {
    let is_apart = one.iter().zip(other).all(|(one, other)| one & other == 0);
    is_apart.then(|| std::array::from_fn(|now| one[now] | other[now]))
}

fn fixed_offsets(buffers: &[Buffer]) -> Vec<Option<u64>> {
    buffers.iter().map(|it| it.constraints().fixed).collect()
}

fn random_gaps(rng: &mut ChaCha8Rng, buffer: &Buffer, may_be_raised: bool) -> Vec<Rectangle> {
    let (mut gaps, mut start) = (Vec::new(), buffer.lower);
    while start < buffer.upper {
        let end = buffer.upper.min(start + rng.random_range(1..3));
        let high = rng.random_range(0..=buffer.size);
        let low = if may_be_raised {
            rng.random_range(0..=high)
        } else {
            0
        };
        if rng.random() {
            gaps.push(Rectangle {
                time: start..end,
                window: low..high,
            });
        }
        start = end;
    }
    gaps
}

/// Each feature is in some instances and not in others, since each selects other algorithms. The
/// fixed offsets are valid in `memory`.
fn instance(rng: &mut ChaCha8Rng, count: usize, memory: Memory) -> Vec<Buffer> {
    let [has_fixed, has_hints, has_gaps, has_raised_windows] =
        [(); 4].map(|()| rng.random::<bool>());
    let alignments: &[u64] = [&[1][..], &[2], &[3], &[2, 4], &[1, 2, 3, 4]]
        .choose(rng)
        .unwrap();
    let scale = if rng.random_ratio(1, 5) { 2 } else { 1 };
    let mut buffers = Vec::new();
    while buffers.len() < count {
        let lower = rng.random_range(0..4);
        let size = scale * rng.random_range(1..=4 / scale);
        let buffer = Buffer::new(
            lower..lower + rng.random_range(1..5),
            size,
            rng.random_range(1..20),
        );
        let alignment = *alignments.choose(rng).unwrap();
        let constraints = Constraints {
            alignment,
            fixed: (has_fixed && rng.random_ratio(1, 3))
                .then(|| alignment * rng.random_range(0..=8 / alignment)),
            hint: (has_hints && rng.random()).then(|| rng.random_range(0..9)),
            gaps: if has_gaps {
                random_gaps(rng, &buffer, has_raised_windows)
            } else {
                Vec::new()
            },
        };
        buffers.push(buffer.with(constraints));
        if !memory.admits(&buffers, &fixed_offsets(&buffers)) {
            buffers.pop();
        }
    }
    buffers
}

/// For what must hold whatever the capacity.
const AMPLE: Memory = Memory {
    capacity: 64,
    wraps: false,
};

#[test]
fn the_least_cost_equals_brute_force_and_is_proven() {
    let mut fragmented = 0;
    for seed in 0..4000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let memory = Memory {
            capacity: rng.random_range(3..11),
            wraps: rng.random(),
        };
        let buffers = instance(rng, 3 + seed as usize % 4, memory);
        let least = memory.least_cost(&buffers, [0; TIMES], u64::MAX);
        let found = solve(&buffers, memory.settings(Method::Ilp, 1000));
        assert!(memory.admits(&buffers, &found.offsets), "seed {seed}");
        assert_eq!((found.cost, found.bound), (least, least), "seed {seed}");
        for (method, millions) in [
            (Method::Ilp, 0),
            (Method::Clustering, 0),
            (Method::Clustering, 10),
        ] {
            let hasty = solve(&buffers, memory.settings(method, millions));
            assert!(memory.admits(&buffers, &hasty.offsets), "seed {seed}");
            assert!(hasty.bound <= least && least <= hasty.cost, "seed {seed}");
        }
        fragmented += usize::from(least > 0 && max_size(&buffers) <= memory.capacity);
    }
    assert!(fragmented > 200, "{fragmented}");
}

#[test]
fn the_least_capacity_equals_brute_force_and_is_proven() {
    let (mut searched, mut not_monotone) = (0, 0);
    for seed in 0..3000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (buffers, wraps) = (instance(rng, 2 + seed as usize % 4, AMPLE), rng.random());
        let holds_all = |capacity| Memory { capacity, wraps }.holds_all(&buffers);
        if !buffers.iter().any(Buffer::takes_room) {
            continue;
        }
        let least = (1..).find(|&capacity| holds_all(capacity)).unwrap();
        let [found, hasty] = [1000, 0].map(|millions| {
            let found = least_capacity(&buffers, wraps, Work::millions(millions));
            let offsets = Vec::from_iter(found.offsets.iter().copied().map(Some));
            assert!(
                Memory {
                    capacity: found.capacity,
                    wraps
                }
                .admits(&buffers, &offsets),
                "seed {seed}"
            );
            found
        });
        assert_eq!((found.capacity, found.bound), (least, least), "seed {seed}");
        assert!(
            hasty.bound <= least && least <= hasty.capacity,
            "seed {seed}"
        );
        searched += usize::from(hasty.bound < hasty.capacity);
        not_monotone += usize::from(!holds_all(least + 1));
    }
    assert!(
        searched > 200 && not_monotone > 0,
        "{searched} {not_monotone}"
    );
}

#[test]
fn hints_that_suit_the_least_capacity_are_all_followed() {
    let mut moved = 0;
    for seed in 0..1500 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (buffers, wraps) = (instance(rng, 4, AMPLE), rng.random());
        let change = |change: &dyn Fn(&Constraints) -> Constraints| {
            Vec::from_iter(
                buffers
                    .iter()
                    .map(|it| it.clone().with(change(it.constraints()))),
            )
        };
        let unhinted = change(&|it| Constraints {
            hint: None,
            ..it.clone()
        });
        let pinned = change(&|it| Constraints {
            fixed: it.fixed.or(it.hint),
            ..it.clone()
        });
        let [with, without] =
            [&buffers, &unhinted].map(|it| least_capacity(it, wraps, Work::millions(1000)));
        assert_eq!(with.capacity, without.capacity, "seed {seed}");
        let memory = Memory {
            capacity: with.capacity,
            wraps,
        };
        if memory.holds_all(&pinned) {
            let given = solve(&buffers, memory.settings(Method::Ilp, 1000)).offsets;
            for (at, buffer) in pinned.iter().enumerate().filter(|(_, it)| it.takes_room()) {
                if let Some(wanted) = buffer.constraints().fixed {
                    assert_eq!(
                        (with.offsets[at], given[at]),
                        (wanted, Some(wanted)),
                        "seed {seed}"
                    );
                    moved += usize::from(without.offsets[at] != wanted);
                }
            }
        }
    }
    assert!(moved > 50, "{moved}");
}

#[test]
fn the_validator_and_max_size_agree_with_the_cells() {
    let mut verdicts = [0; 5];
    for seed in 0..20_000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let buffers = instance(rng, 3, AMPLE);
        let memory = Memory {
            capacity: rng.random_range(3..11),
            wraps: rng.random(),
        };
        let offsets = Vec::from_iter(buffers.iter().map(|buffer| {
            let Constraints {
                alignment, fixed, ..
            } = *buffer.constraints();
            let any = rng.random_range(0..memory.capacity);
            match rng.random_range(0..10) {
                0 => None,
                1 => Some(any),
                _ => fixed.or(Some(any - any % alignment)),
            }
        }));
        let verdict = validate(&buffers, &offsets, memory.capacity, memory.wraps);
        assert_eq!(
            verdict.is_ok(),
            memory.admits(&buffers, &offsets),
            "seed {seed}"
        );
        verdicts[match verdict {
            Ok(()) => 0,
            Err(Invalid::Outside(_)) => 1,
            Err(Invalid::Overlap(..)) => 2,
            Err(Invalid::Misaligned(_)) => 3,
            Err(Invalid::Moved(_)) => 4,
        }] += 1;
        let cells = |it: &Buffer| {
            AMPLE
                .cells(it, it.constraints().fixed.unwrap_or(0))
                .unwrap()
        };
        let load = |now: usize| {
            buffers
                .iter()
                .map(|it| u64::from(cells(it)[now].count_ones()))
                .sum()
        };
        assert_eq!(
            Some(max_size(&buffers)),
            (0..TIMES).map(load).max(),
            "seed {seed}"
        );
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn large_instances_are_placed_validly_and_near_their_bound() {
    for (seed, class) in (0..12).zip(GraphClass::ALL.into_iter().cycle()) {
        let (rng, wraps) = (&mut ChaCha8Rng::seed_from_u64(seed), seed % 2 == 0);
        let plain = generate::instance(class, if seed < 10 { 150 } else { 4000 }, seed);
        let buffers = Vec::from_iter(plain.into_iter().zip(0..).map(|(buffer, nth)| {
            let constraints = Constraints {
                alignment: 1 << rng.random_range(0..3),
                fixed: (nth % 100 == 7).then_some(16),
                hint: None,
                gaps: if nth % 3 == 0 {
                    random_gaps(rng, &buffer, seed % 4 < 2)
                } else {
                    Vec::new()
                },
            };
            buffer.with(constraints)
        }));
        let least = least_capacity(&buffers, wraps, Work::millions(3));
        let offsets = Vec::from_iter(least.offsets.into_iter().map(Some));
        assert_eq!(validate(&buffers, &offsets, least.capacity, wraps), Ok(()));
        assert!(
            2 * least.capacity < 3 * least.bound,
            "seed {seed}: {} {}",
            least.capacity,
            least.bound
        );
        for method in Method::ALL {
            let found = solve(
                &buffers,
                Memory {
                    capacity: 90,
                    wraps,
                }
                .settings(method, 3),
            );
            assert_eq!(validate(&buffers, &found.offsets, 90, wraps), Ok(()));
            assert!(
                2 * found.offsets.iter().flatten().count() > buffers.len(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_gap_can_take_the_claw_out_of_a_graph() {
    let with_gap = |window| {
        let gaps = vec![Rectangle { time: 2..4, window }];
        let centre = Buffer::new(0..6, 2, 1).with(Constraints {
            gaps,
            ..Constraints::NONE
        });
        let [first, second, third] = [0..2, 2..4, 4..6].map(|time| Buffer::new(time, 1, 1));
        classify(&[centre, first, second, third])
    };
    assert_eq!(
        [0..0, 0..1].map(with_gap),
        [GraphClass::Proper, GraphClass::NotSoProper]
    );
}
