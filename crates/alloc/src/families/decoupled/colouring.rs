//! Chaitin-Briggs as a spiller, so that graph colouring can be measured in the same model.
//!
//! Each round simplifies by cost/degree and selects optimistically. A spilled variable leaves a node
//! at each of its references, and the rounds end when every node has a colour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::Lists;
use spillway_ir::limits::{MAX_INTERFERENCES, TooManyInterferences};
use spillway_ir::{EntityRef, RegSet};

use super::problem::{Point, Segment, SpillProblem, Spills, Var};
use crate::shared::colouring::Cost;

pub(super) fn colouring(
    problem: &SpillProblem,
    registers: u32,
) -> Result<Spills, TooManyInterferences> {
    let mut occupied = vec![0; problem.costs.len()];
    for segment in &problem.segments {
        occupied[segment.var.index()] += segment.end - segment.start;
    }
    for (_, var) in &problem.references {
        occupied[var.index()] -= 1;
    }
    let cost = |node: Var| match occupied.get(node.index()) {
        Some(1..) => Cost::Finite(problem.costs[node] as f64),
        _ => Cost::Tiny,
    };
    let mut spills = problem.no_spills();
    loop {
        let (nodes, graph) = interference(problem, &spills)?;
        let (mut colours, mut is_finished) = (vec![RegSet::EMPTY; nodes], true);
        for node in simplify(nodes, &graph, registers, cost).into_iter().rev() {
            let taken = graph[node].iter().map(|other| colours[other.index()]);
            let free = taken.fold(RegSet::range(0, registers), |free, taken| free - taken);
            match free.lowest() {
                Some(colour) => colours[node.index()] = RegSet::of(colour),
                None => (spills[node], is_finished) = (true, false),
            }
        }
        if is_finished {
            return Ok(spills);
        }
    }
}

/// The variables keep their numbers, and the references to spilled ones come after them.
fn interference(
    problem: &SpillProblem,
    spills: &Spills,
) -> Result<(usize, Lists<Var, Var>), TooManyInterferences> {
    let mut is_defined = vec![false; problem.costs.len()];
    let kept = problem.segments.iter().filter(|it| !spills[it.var]);
    let mut is_first = |var: Var| !std::mem::replace(&mut is_defined[var.index()], true);
    let mut segments = Vec::from_iter(kept.map(|&it| (it, is_first(it.var))));
    let mut nodes = problem.costs.len();
    for &(start, _) in problem.references.iter().filter(|&&(_, var)| spills[var]) {
        let (var, end) = (Var::new(nodes), start + 1);
        segments.push((Segment { var, start, end }, true));
        nodes += 1;
    }
    // Of two that interfere, one is live where the other is defined.
    segments.sort_by_key(|&(segment, is_definition)| (segment.start, is_definition));
    let count = count_edges(&segments, problem.points);
    TooManyInterferences::check(count, MAX_INTERFERENCES)?;
    let (mut live, mut edges) = (Vec::<Segment>::new(), Vec::with_capacity(count as usize));
    for (segment, is_definition) in segments {
        if is_definition {
            live.retain(|other| other.end > segment.start);
            edges.extend(live.iter().map(|other| (segment.var, other.var)));
        }
        live.push(segment);
    }
    let both_ways = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    Ok((nodes, Lists::group_all(nodes, both_ways)))
}

/// A definition has an edge to each earlier segment that has not ended.
fn count_edges(segments: &[(Segment, bool)], points: Point) -> u64 {
    let mut ended = vec![0u32; points as usize + 1];
    for (segment, _) in segments {
        ended[segment.end as usize] += 1;
    }
    for point in 1..ended.len() {
        ended[point] += ended[point - 1];
    }
    let definitions = segments.iter().zip(0u64..).filter(|(it, _)| it.1);
    definitions
        .map(|((segment, _), earlier)| earlier - u64::from(ended[segment.start as usize]))
        .sum()
}

fn simplify(
    nodes: usize,
    graph: &Lists<Var, Var>,
    registers: u32,
    cost: impl Fn(Var) -> Cost,
) -> Vec<Var> {
    let all = || (0..nodes).map(Var::new);
    let mut degrees = Vec::from_iter(all().map(|node| graph[node].len() as u32));
    let key = |node: Var, degree: u32| Reverse((cost(node).per(degree.into()), node));
    let (mut stack, high): (Vec<_>, Vec<_>) =
        all().partition(|node| degrees[node.index()] < registers);
    let mut candidates = BinaryHeap::from_iter(
        high.into_iter()
            .map(|node| key(node, degrees[node.index()])),
    );
    let mut next = 0;
    loop {
        // A node is on the stack from when its degree is below the number of registers.
        while let Some(&node) = stack.get(next) {
            next += 1;
            for other in &graph[node] {
                let degree = &mut degrees[other.index()];
                stack.extend((*degree == registers).then_some(*other));
                *degree = degree.saturating_sub(1);
            }
        }
        let Some(least @ Reverse((_, node))) = candidates.pop() else {
            return stack;
        };
        match degrees[node.index()] {
            degree if degree < registers => {}
            degree if key(node, degree) != least => candidates.push(key(node, degree)),
            _ => {
                degrees[node.index()] = 0;
                stack.push(node);
            }
        }
    }
}
