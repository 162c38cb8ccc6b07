//! Split register allocation (Diouf, Cohen, Rastello and Cavazos 2010).
//!
//! Offline, the scan's own problem is solved optimally. Online, the scan spills an annotated variable
//! if one is active, and otherwise the one that ends furthest. So only those of the optimum's spills
//! need annotating that the scan would miss.

use spillway_ilp::Limits;

use super::optimal::optimal;
use super::problem::{Problem, Spills, Var};
use super::scan::{Scan, Victim};

fn victim(scan: &Scan, eligible: &[Var], preferred: &Spills) -> Option<Var> {
    let all = || eligible.iter().copied();
    let first = scan.victim(Victim::FurthestEnd, all().filter(|&var| preferred[var]));
    first.or_else(|| scan.victim(Victim::FurthestEnd, all()))
}

pub(super) fn online(problem: &Problem, registers: u32, annotated: &Spills) -> Spills {
    let scan = Scan::new(problem, false);
    scan.run(problem.no_spills(), registers, |eligible| {
        victim(&scan, eligible, annotated)
    })
}

pub(super) struct Stage {
    pub(super) spills: Spills,
    pub(super) is_optimal: bool,
    pub(super) annotated: Spills,
}

pub(super) fn offline(problem: &Problem, registers: u32, limits: Limits) -> Stage {
    let (spills, bound) = optimal(&problem.without_holes(), registers, limits);
    Stage {
        is_optimal: bound == problem.cost(&spills),
        annotated: compress(problem, registers, &spills),
        spills,
    }
}

/// The annotation with which the scan spills nothing outside `wanted`, which is a solution.
///
/// A new annotation also changes the scan's earlier choices, so it is replayed until none is added.
pub(super) fn compress(problem: &Problem, registers: u32, wanted: &Spills) -> Spills {
    let (scan, mut annotated, mut changed) = (Scan::new(problem, false), problem.no_spills(), true);
    while std::mem::take(&mut changed) {
        scan.run(problem.no_spills(), registers, |eligible| {
            victim(&scan, eligible, &annotated)
                .filter(|&var| wanted[var])
                .or_else(|| {
                    let missed = victim(&scan, eligible, wanted)?;
                    (annotated[missed], changed) = (true, true);
                    Some(missed)
                })
        });
    }
    annotated
}
