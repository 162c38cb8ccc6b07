//! Simplifying and finding colours (§3.1).

use spillway_ir::{PerClass, PrimaryMap, Reg, RegSet, VReg};

use super::costs::Costs;
use super::degrees::Degrees;
use super::threshold::Threshold;
use crate::shared::colouring::{Colouring, Cost, Rounds, SpillMetric, free};

/// An ordinary range takes the first free colour and a tiny one the last, which keeps the tiny ones
/// in few registers. The colours of a `settled` round come before any other but the tiny ones'.
pub(super) fn colour(
    rounds: &Rounds,
    costs: &Costs,
    thresholds: &mut PerClass<Threshold>,
    metric: SpillMetric,
    settled: Option<&Colouring>,
) -> Colouring {
    let (types, allowed) = (&rounds.code().vregs, allowed(rounds));
    let mut colours: PrimaryMap<_, _> = types.keys().map(|_| RegSet::EMPTY).collect();
    let mut stack = simplify(rounds, costs, thresholds, metric, &allowed);
    let mut spilled = Vec::new();
    let open = |colours: &_, node| free(rounds, colours, node) & allowed[node];
    let mut choose = |colours: &mut PrimaryMap<_, _>, node, end: fn(RegSet) -> Option<Reg>| {
        let width = rounds.machine.width(types[node]);
        match end(open(colours, node).starts(width)) {
            Some(colour) => colours[node] = RegSet::span(colour, width),
            None => spilled.push(node),
        }
    };
    while let Some(node) = stack.pop_if(|node| costs.of(*node) == Cost::Tiny) {
        choose(&mut colours, node, RegSet::highest);
    }
    if let Some(settled) = settled {
        stack.retain(|&node| {
            let old = settled
                .colours
                .get(node)
                .filter(|&&old| (old - open(&colours, node)).is_empty());
            colours[node] = old.copied().unwrap_or(RegSet::EMPTY);
            colours[node].is_empty()
        });
    }
    for node in stack.into_iter().rev() {
        choose(&mut colours, node, RegSet::lowest);
    }
    Colouring { colours, spilled }
}

/// A range that lives through a call interferes with every register that the call clobbers.
fn allowed(rounds: &Rounds) -> PrimaryMap<VReg, RegSet> {
    let (types, machine) = (&rounds.code().vregs, &rounds.machine);
    if !rounds.is_constrained {
        return types
            .values()
            .map(|ty| machine.allocatable(ty.class()))
            .collect();
    }
    let preferences = rounds.preferences();
    let registers = preferences
        .iter()
        .map(|(range, own)| match own.crossing.calls > 0.0 {
            true => own.allowed - machine.call_clobbers(types[range].class()),
            false => own.allowed,
        });
    registers.collect()
}

/// The stack. First come the unconstrained nodes that could be spilled, and those that their going
/// leaves unconstrained. Then come all others, by the metric.
fn simplify(
    rounds: &Rounds,
    costs: &Costs,
    thresholds: &mut PerClass<Threshold>,
    metric: SpillMetric,
    allowed: &PrimaryMap<VReg, RegSet>,
) -> Vec<VReg> {
    let (types, graph, mut degrees) = (&rounds.code().vregs, &rounds.graph, Degrees::new(rounds));
    let mut stack = Vec::with_capacity(types.len());
    // The degree of each node that is constrained so far.
    let mut constrained = PrimaryMap::<VReg, Option<u32>>::with_capacity(types.len());
    for (node, ty) in types {
        let degree = costs
            .of(node)
            .is_finite()
            .then(|| degrees.count(node, graph.neighbours(node).iter().copied(), u32::MAX));
        constrained.push(degree.filter(|&degree| !thresholds[ty.class()].admits(degree)));
        stack.extend((degree.is_some() && constrained[node].is_none()).then_some(node));
    }
    let mut next = 0;
    while let Some(&node) = stack.get(next) {
        next += 1;
        let threshold = &mut thresholds[types[node].class()];
        for &other in graph.neighbours(node) {
            let is_freed = |degree: &mut u32| {
                *degree -= degrees.edge(other, node);
                threshold.admits(*degree)
            };
            stack.extend(constrained[other].take_if(is_freed).map(|_| other));
        }
    }
    let rest = types.keys().filter_map(|node| {
        let divisor = match costs.of(node) {
            Cost::Absent => return None,
            // Those with the fewest choices are coloured first.
            Cost::Tiny | Cost::Infinite => allowed[node].len().max(1).into(),
            _ => metric.divisor(constrained[node]?, || 1.0),
        };
        Some((costs.of(node).per(divisor), node))
    });
    let mut rest = Vec::from_iter(rest);
    rest.sort_unstable();
    stack.extend(rest.into_iter().map(|(_, node)| node));
    stack
}
