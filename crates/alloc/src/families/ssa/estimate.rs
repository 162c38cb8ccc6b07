//! Frequencies without a profile.
//!
//! Each edge gets odds from what its branch compares and what its target does (after Ball and Larus
//! 1993). A block divides its frequency by those odds. A loop runs a fixed number of times, and its
//! exits share the frequency of its entries.

use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{BinaryOp, Block, BlockId, Edge, EntityRef, Opcode, Routine, SecondaryMap};

use crate::shared::flow::{Flow, Frequencies, MAX_WEIGHT};

/// What an estimate takes for granted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopHeuristics {
    /// Of a loop, each time that it is entered.
    pub(crate) trips: f64,
    /// A branch is so many times likelier to enter a loop than to pass it by.
    pub(crate) entering: f64,
}

/// The frequency of the entry. It leaves room below for the blocks that many branches guard.
const ENTRIES: f64 = 65536.0;

/// The odds of a branch to code that can only trap, to a block with a call, and that two values are equal.
const TRAP_ODDS: f64 = 1.0 / 256.0;
const CALL_ODDS: f64 = 0.3;
const EQUAL_ODDS: f64 = 0.4;

/// Odds stop shrinking after so many loops, so that they stay above 0.
const DEEPEST: usize = 8;

pub(crate) fn estimate(routine: &Routine, flow: &Flow, heuristics: LoopHeuristics) -> Frequencies {
    let odds = odds(routine, flow);
    let propagate =
        |routine, loops, order| Graph::new(routine, loops, order, &odds, heuristics).edges();
    let shortcuts = shortcuts(routine, &flow.cfg);
    if shortcuts.is_empty() {
        return Frequencies::of_edges(
            routine,
            ENTRIES,
            &propagate(routine, &flow.loops, &flow.order),
        );
    }
    let threaded = threaded(routine, &shortcuts);
    let cfg = Cfg::new(&threaded);
    let loops = Loops::new(&threaded, &cfg);
    let order = loops.nested_order(&cfg);
    let mut edges = propagate(&threaded, &loops, &order);
    for Shortcut { from, case } in shortcuts {
        edges[number(&case)] += edges[number(&routine.blocks[from].successors[0])];
    }
    Frequencies::of_edges(routine, ENTRIES, &edges)
}

fn number(edge: &Edge) -> usize {
    edge.origin.expect("the routine is stamped").index()
}

/// By edge, against the other edges of its block.
fn odds(routine: &Routine, flow: &Flow) -> Vec<f64> {
    let mut of_targets = vec![1.0; routine.blocks.len()];
    let mut only_traps = vec![false; routine.blocks.len()];
    for &id in flow.order.iter().rev() {
        let (block, odds) = (&routine.blocks[id], &mut of_targets[id.index()]);
        only_traps[id.index()] = match block.successors[..] {
            [] => block.ops.last().is_some_and(|op| op.opcode == Opcode::Trap),
            _ => block.targets().all(|to| only_traps[to.index()]),
        };
        if only_traps[id.index()] {
            *odds = TRAP_ODDS;
        } else if flow.cfg.incoming(id).len() == 1 && block.ops.iter().any(|op| op.opcode.is_call())
        {
            *odds = CALL_ODDS;
        }
    }
    let (mut odds, mut cases) = (
        vec![1.0; routine.edge_count()],
        vec![0.0; routine.blocks.len()],
    );
    for block in routine
        .blocks
        .values()
        .filter(|block| block.successors.len() > 1)
    {
        // A table names one case many times, most often its default.
        block.targets().for_each(|to| cases[to.index()] += 1.0);
        for edge in &block.successors {
            odds[number(edge)] = of_targets[edge.target.index()] / cases[edge.target.index()];
        }
        block.targets().for_each(|to| cases[to.index()] = 0.0);
        odds[number(&block.successors[0])] *= odds_of_truth(block);
    }
    odds
}

/// That the block's branch takes its first edge.
fn odds_of_truth(block: &Block) -> f64 {
    let Some((branch, earlier)) = block
        .ops
        .split_last()
        .filter(|it| it.0.opcode == Opcode::Branch)
    else {
        return 1.0;
    };
    let tested = earlier
        .iter()
        .rev()
        .find(|op| op.defs[..] == branch.uses[..]);
    match tested.map(|op| op.opcode) {
        // Zero is as common as all other values together.
        Some(Opcode::BinaryImm(_, 0)) => 1.0,
        Some(Opcode::Binary(BinaryOp::Eq) | Opcode::BinaryImm(BinaryOp::Eq, _)) => EQUAL_ODDS,
        Some(Opcode::Binary(BinaryOp::Ne) | Opcode::BinaryImm(BinaryOp::Ne, _)) => 1.0 / EQUAL_ODDS,
        _ => 1.0,
    }
}

/// A block that sets a table's index to a constant and jumps there, and so in effect to one case.
struct Shortcut {
    from: BlockId,
    case: Edge,
}

/// State machines have them, and so do compilers that turn `goto` into a table.
fn shortcuts(routine: &Routine, cfg: &Cfg) -> Vec<Shortcut> {
    let mut found = Vec::new();
    for &id in cfg.order() {
        let dispatch = &routine.blocks[id];
        let Some(table) = dispatch.ops.last().filter(|op| op.opcode == Opcode::Table) else {
            continue;
        };
        let definition = |block: &Block| {
            let sets_index = block
                .ops
                .iter()
                .rev()
                .find(|op| op.defs.contains(&table.uses[0]));
            sets_index.map(|op| op.opcode)
        };
        if definition(dispatch).is_some() {
            continue;
        }
        for from in cfg
            .predecessors(id)
            .filter(|&from| routine.blocks[from].ends_in_jump())
        {
            if let Some(Opcode::Const(index)) = definition(&routine.blocks[from]) {
                let last = dispatch.successors.len() - 1;
                found.push(Shortcut {
                    from,
                    case: dispatch.successors[index.min(last as u64) as usize],
                });
            }
        }
    }
    found
}

/// The graph alone, with the shortcuts taken. Such a table keeps the cases that nothing else leads
/// to, since the others would enter every loop in its middle.
fn threaded(routine: &Routine, shortcuts: &[Shortcut]) -> Routine {
    let mut graph = Routine::new("", Vec::new());
    let bare = |block: &Block| Block {
        successors: block.successors.clone(),
        ..Block::default()
    };
    graph.blocks = routine.blocks.values().map(bare).collect();
    let mut is_threaded = SecondaryMap::<BlockId, bool>::new();
    for &Shortcut { from, case } in shortcuts {
        let edge = &mut graph.blocks[from].successors[0];
        is_threaded[std::mem::replace(&mut edge.target, case.target)] = true;
    }
    let mut is_reached = SecondaryMap::<BlockId, bool>::new();
    let (mut stack, mut cases) = (vec![routine.entry()], std::collections::VecDeque::new());
    loop {
        while let Some(id) = stack.pop() {
            match std::mem::replace(&mut is_reached[id], true) {
                true => {}
                false if is_threaded[id] => {
                    cases.extend(graph.blocks[id].successors.drain(..).map(|case| (id, case)))
                }
                false => stack.extend(graph.blocks[id].targets()),
            }
        }
        match cases.pop_front() {
            Some((_, case)) if is_reached[case.target] => {}
            Some((table, case)) => {
                graph.blocks[table].successors.push(case);
                stack.push(case.target);
            }
            None => return graph,
        }
    }
}

/// An edge, with all that its frequency depends on.
struct Way {
    number: usize,
    target: usize,
    odds: f64,
    /// The header of the outermost loop that it leaves.
    exit_of: Option<usize>,
}

struct Graph<'a> {
    order: &'a [BlockId],
    /// For each block in that order: how often it runs for each arrival, and where its ways end.
    blocks: Vec<(f64, usize)>,
    ways: Vec<Way>,
    block_count: usize,
    edge_count: usize,
}

impl<'a> Graph<'a> {
    fn new(
        routine: &Routine,
        loops: &Loops,
        order: &'a [BlockId],
        odds: &[f64],
        heuristics: LoopHeuristics,
    ) -> Self {
        let (mut blocks, mut ways) = (
            Vec::with_capacity(order.len()),
            Vec::with_capacity(odds.len()),
        );
        for &id in order {
            let depth = loops.depth(id);
            for edge in &routine.blocks[id].successors {
                let (to, mut odds) = (edge.target, odds[number(edge)]);
                let beyond = match routine.blocks[to].successors[..] {
                    [only] => only.target,
                    _ => to,
                };
                let exit_of = loops.outermost_left(id, to);
                match exit_of {
                    // An exit from an inner loop competes as the entries of that loop do.
                    Some(header) => (loops.depth(header)..depth)
                        .take(DEEPEST)
                        .for_each(|_| odds /= heuristics.trips),
                    None if loops.depth(beyond).max(loops.depth(to)) > depth => {
                        odds *= heuristics.entering
                    }
                    None => {}
                }
                ways.push(Way {
                    number: number(edge),
                    target: to.index(),
                    odds,
                    exit_of: exit_of.map(BlockId::index),
                });
            }
            blocks.push((
                if loops.is_header(id) {
                    heuristics.trips
                } else {
                    1.0
                },
                ways.len(),
            ));
        }
        Self {
            order,
            blocks,
            ways,
            block_count: routine.blocks.len(),
            edge_count: odds.len(),
        }
    }

    /// Each block, with how often it runs for each arrival, and its ways.
    fn each_block(&self) -> impl Iterator<Item = (usize, f64, &[Way])> {
        let mut first = 0;
        let blocks = self.order.iter().zip(&self.blocks);
        blocks.map(move |(id, &(trips, end))| {
            (
                id.index(),
                trips,
                &self.ways[std::mem::replace(&mut first, end)..end],
            )
        })
    }

    /// The frequency of each edge.
    fn edges(&self) -> Vec<f64> {
        let (blocks, edges) = self.propagate(&vec![1.0; self.block_count]);
        match self.ways.iter().filter(|way| way.exit_of.is_some()).nth(1) {
            None => edges,
            // An exit from a block that seldom runs is seldom taken.
            Some(_) => self.propagate(&blocks).1,
        }
    }

    /// Gives the frequencies of blocks and of edges. A loop's exits share its entries by their odds
    /// times their blocks' `weights`.
    fn propagate(&self, weights: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut exit_weights = vec![0.0; self.block_count];
        for (block, _, ways) in self.each_block() {
            for (way, header) in ways.iter().filter_map(|way| Some((way, way.exit_of?))) {
                exit_weights[header] += weights[block].max(1.0) * way.odds;
            }
        }
        let [mut entries, mut arriving, mut blocks] = [(); 3].map(|()| vec![0.0; self.block_count]);
        let mut edges = vec![0.0; self.edge_count];
        arriving[0] = ENTRIES;
        for (block, trips, ways) in self.each_block() {
            // A back edge reaches its header too late to count.
            entries[block] = arriving[block];
            blocks[block] = (entries[block] * trips).min(MAX_WEIGHT as f64);
            let (mut left, mut odds) = (blocks[block], 0.0);
            for way in ways {
                let Some(header) = way.exit_of else {
                    odds += way.odds;
                    continue;
                };
                let share =
                    entries[header] * weights[block].max(1.0) * way.odds / exit_weights[header];
                edges[way.number] = share.min(blocks[block] / ways.len() as f64);
                left -= edges[way.number];
            }
            for way in ways {
                if way.exit_of.is_none() {
                    edges[way.number] = left * way.odds / odds;
                }
                arriving[way.target] += edges[way.number];
            }
        }
        (blocks, edges)
    }
}
