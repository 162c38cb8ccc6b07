//! Split register allocation (Diouf, Cohen, Rastello and Cavazos 2010).
//!
//! Offline, the scan's own problem is solved optimally. Online, the scan spills an annotated variable
//! if one is active, and otherwise the one that ends furthest. So only those of the optimum's spills
//! need annotating that the scan would miss.

use spillway_ilp::Limits;

use super::optimal::optimal;
use super::problem::{SpillProblem, Spills, Var};
use super::scan::{Scan, Victim};
use crate::AllocError;

fn rank(scan: &Scan, var: Var, preferred: &Spills) -> impl Ord + use<> {
    (preferred[var], scan.rank(Victim::FurthestEnd, var))
}

pub(super) fn online(problem: &SpillProblem, registers: u32, annotated: &Spills) -> Spills {
    let scan = Scan::new(problem, false);
    scan.run(problem.no_spills(), registers, |var| {
        rank(&scan, var, annotated)
    })
}

pub(super) struct OfflineStage {
    pub(super) spills: Spills,
    pub(super) is_optimal: bool,
    pub(super) annotated: Spills,
}

pub(super) fn offline(
    problem: &SpillProblem,
    registers: u32,
    limits: Limits,
) -> Result<OfflineStage, AllocError> {
    let (spills, bound) = optimal(&problem.without_holes(), registers, limits)?;
    Ok(OfflineStage {
        is_optimal: bound == problem.cost(&spills),
        annotated: compress(problem, registers, &spills),
        spills,
    })
}

/// The annotation with which the scan spills nothing outside `wanted`, which is a solution.
///
/// A new annotation also changes the scan's earlier choices, so it is replayed until none is added.
pub(super) fn compress(problem: &SpillProblem, registers: u32, wanted: &Spills) -> Spills {
    let (scan, mut annotated, mut changed) = (Scan::new(problem, false), problem.no_spills(), true);
    while std::mem::take(&mut changed) {
        scan.run_choosing(problem.no_spills(), registers, |eligible, _, spills| {
            let victim = |preferred: &Spills| {
                let all = eligible.iter().copied();
                (all.max_by_key(|&var| rank(&scan, var, preferred))).expect("some are eligible")
            };
            let mut chosen = victim(&annotated);
            if !wanted[chosen] {
                chosen = victim(wanted);
                (annotated[chosen], changed) = (true, true);
            }
            spills[chosen] = true;
        });
    }
    annotated
}
