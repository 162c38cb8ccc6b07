//! Finds the tail calls that may lie on a cycle of them, by Kosaraju's strongly connected components.
//!
//! A signature is a node between the indirect calls that have it and the routines that they may
//! reach, which keeps the graph linear in size.

use rustc_hash::FxHashMap;

use super::{Callee, Candidates, TailCall};

pub(super) fn retain_cyclic(calls: &mut Vec<TailCall>, candidates: &Candidates) {
    let mut numbers = FxHashMap::default();
    let mut node = |callee: Callee| {
        let next = numbers.len();
        *numbers.entry(callee).or_insert(next)
    };
    let mut edges = Vec::new();
    for call in calls.iter() {
        edges.push((
            node(Callee::Routine(call.caller)),
            node(call.callee.clone()),
        ));
    }
    for (signature, routines) in candidates {
        let from = node(Callee::Indirect(signature.clone()));
        edges.extend(routines.iter().map(|&to| (from, node(Callee::Routine(to)))));
    }
    let components = components(numbers.len(), &edges);
    let mut is_cyclic = edges
        .iter()
        .map(|&(from, to)| components[from] == components[to]);
    calls.retain(|_| is_cyclic.next() == Some(true));
}

/// For each node, the one that stands for its component.
fn components(nodes: usize, edges: &[(usize, usize)]) -> Vec<Option<usize>> {
    let (mut successors, mut predecessors) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for &(from, to) in edges {
        successors[from].push(to);
        predecessors[to].push(from);
    }
    let (mut is_seen, mut postorder, mut stack) = (vec![false; nodes], Vec::new(), Vec::new());
    for start in 0..nodes {
        stack.extend((!std::mem::replace(&mut is_seen[start], true)).then_some(start));
        while let Some(&node) = stack.last() {
            match successors[node].pop() {
                Some(next) if !std::mem::replace(&mut is_seen[next], true) => stack.push(next),
                Some(_) => {}
                None => postorder.extend(stack.pop()),
            }
        }
    }
    let mut roots = vec![None; nodes];
    for root in postorder.into_iter().rev() {
        stack.push(root);
        while let Some(node) = stack.pop() {
            if roots[node].is_none() {
                roots[node] = Some(root);
                stack.extend(&predecessors[node]);
            }
        }
    }
    roots
}
