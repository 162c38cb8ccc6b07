//! Predecessors, dominators and loops against their definitions.

use std::collections::BTreeSet;

use spillway_ir::analysis::{Cfg, DepthWeights, Dominators, EdgeRef, Frontiers, Loops};
use spillway_ir::{BlockId, EntityRef, Routine};

use crate::parsed;
use crate::random::{self, reach, reachable};

const SEEDS: u64 = 3000;

fn dominates(routine: &Routine, a: BlockId, b: BlockId) -> bool {
    !reach(routine, [routine.entry()].into_iter(), |block| block != a).contains(&b)
}

#[test]
fn the_graph_has_exactly_the_reachable_blocks_and_their_edges() {
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        let (cfg, blocks) = (Cfg::new(&routine), reachable(&routine));
        assert_eq!(cfg.order().len(), blocks.len(), "seed {seed}");
        for block in routine.blocks.keys() {
            let ranked = cfg.rank(block).map(|rank| cfg.order()[rank as usize]);
            assert_eq!(ranked, blocks.contains(&block).then_some(block));
            let mut incoming = Vec::new();
            for &from in cfg.order() {
                let edges = routine.blocks[from].targets().zip(0..);
                let edges = edges.filter(|&(target, _)| target == block);
                incoming.extend(edges.map(|(_, index)| EdgeRef { from, index }));
            }
            assert_eq!(cfg.incoming(block), incoming, "seed {seed}");
            // Only an edge that closes a cycle may go backwards.
            let onward = reach(&routine, [block].into_iter(), |_| true);
            let in_order = |from| cfg.rank(from) < cfg.rank(block) || onward.contains(&from);
            assert!(cfg.predecessors(block).all(in_order), "seed {seed}");
        }
    }
}

#[test]
fn a_dominator_lies_on_every_path_from_the_entry() {
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        let (tree, blocks) = (Dominators::new(&Cfg::new(&routine)), reachable(&routine));
        for &b in &blocks {
            for a in routine.blocks.keys() {
                assert_eq!(
                    tree.dominates(a, b),
                    dominates(&routine, a, b),
                    "seed {seed}"
                );
                assert_eq!(tree.children(a).contains(&b), tree.parent(b) == Some(a));
            }
            let strict = || {
                blocks
                    .iter()
                    .copied()
                    .filter(|&a| a != b && tree.dominates(a, b))
            };
            let closest = strict().find(|&a| strict().all(|other| tree.dominates(other, a)));
            assert_eq!(tree.parent(b), closest, "seed {seed}");
        }
    }
}

/// Havlak's loops as Ramalingam defines them: a loop is a strongly connected component, its header
/// is the member that the search visits first, and its inner loops are those of the rest.
/// Also says whether a header fails to dominate its loop.
fn nesting(routine: &Routine) -> (Vec<u32>, bool) {
    let (mut depths, mut irreducible) = (vec![0; routine.blocks.len()], false);
    let mut regions = vec![reachable(routine)];
    while let Some(mut region) = regions.pop() {
        let Some(&header) = region.first() else {
            continue;
        };
        let after = |from| {
            reach(routine, routine.blocks[from].targets(), |b| {
                region.contains(&b)
            })
        };
        let on_cycle = |&b: &BlockId| after(header).contains(&b) && after(b).contains(&header);
        let members: Vec<_> = region.iter().copied().filter(on_cycle).collect();
        for &member in &members {
            depths[member.index()] += 1;
            irreducible |= !dominates(routine, header, member);
        }
        region.retain(|block| *block != header && !members.contains(block));
        regions.push(region);
        regions.push(members.into_iter().skip(1).collect());
    }
    (depths, irreducible)
}

#[test]
fn loops_are_nested_strongly_connected_components() {
    let (mut irreducible_cases, mut deepest) = (0, 0);
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        let loops = Loops::new(&routine, &Cfg::new(&routine));
        let (expected, irreducible) = nesting(&routine);
        let depths: Vec<_> = routine.blocks.keys().map(|b| loops.depth(b)).collect();
        assert_eq!(depths, expected, "seed {seed}");
        assert_eq!(Some(loops.max_depth()), expected.into_iter().max());
        irreducible_cases += u64::from(irreducible);
        deepest = deepest.max(loops.max_depth());
    }
    assert!(irreducible_cases > SEEDS / 10 && deepest >= 5);
}

#[test]
fn a_deep_nest_needs_no_stack_and_has_finite_weights() {
    const DEPTH: usize = 20_000;
    let mut source = String::from(".iloc 1\n.routine nest\njump -> in0\n");
    for n in 0..DEPTH {
        let next = n + 1;
        source += &format!("in{n}: jump -> in{next}\nout{next}: cbr r0 -> in{n}, out{n}\n");
    }
    source += &format!("in{DEPTH}: jump -> out{DEPTH}\nout0: ret\n");
    let program = parsed(&source);
    let routine = program.routines.values().next().unwrap();
    let cfg = Cfg::new(routine);
    let loops = Loops::new(routine, &cfg);
    let (second, innermost) = (BlockId::new(3), BlockId::new(2 * DEPTH + 1));
    assert_eq!(loops.depth(innermost) as usize, DEPTH);
    assert_eq!(DepthWeights::new(10.0).at(loops.depth(second)), 100.0);
    assert_eq!(DepthWeights::new(10.0).at(loops.depth(innermost)), 1e12);
    assert!(Dominators::new(&cfg).dominates(second, innermost));
}

#[test]
fn the_nested_order_puts_dominators_first_and_enters_each_loop_once() {
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        let cfg = Cfg::new(&routine);
        let (loops, tree) = (Loops::new(&routine, &cfg), Dominators::new(&cfg));
        let order = loops.nested_order(&cfg);
        assert_eq!(order.len(), cfg.order().len(), "seed {seed}");
        for (at, &block) in order.iter().enumerate() {
            let (before, after) = order.split_at(at);
            assert!(
                tree.parent(block)
                    .is_none_or(|parent| before.contains(&parent)),
                "seed {seed}"
            );
            // Whatever lies within the block's innermost loop follows it without a break.
            let inside = after
                .iter()
                .skip_while(|&&other| !loops.leaves_a_loop(block, other));
            assert!(
                inside
                    .into_iter()
                    .all(|&other| loops.leaves_a_loop(block, other)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_iterated_frontier_is_that_of_its_definition() {
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        let cfg = Cfg::new(&routine);
        let tree = Dominators::new(&cfg);
        let is_in_frontier = |of: BlockId, join: BlockId| {
            cfg.predecessors(join)
                .any(|source| tree.dominates(of, source))
                && (of == join || !tree.dominates(of, join))
        };
        let frontiers = Frontiers::new(&cfg, &tree);
        let mut search = frontiers.search();
        for blocks in cfg.order().chunks(2) {
            let (mut expected, mut work) = (BTreeSet::new(), blocks.to_vec());
            while let Some(of) = work.pop() {
                let joins = cfg.order().iter().filter(|&&join| is_in_frontier(of, join));
                work.extend(joins.filter(|&&join| expected.insert(join)));
            }
            let mut found = BTreeSet::new();
            search.iterate(blocks, |_| true, |join| assert!(found.insert(join)));
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}
