//! The symbolic checker, which validates each allocation and each schedule on its own.
//!
//! An allocation equals its input if both run the same operations, in the same order, on the same
//! values, along every path. Four phases prove that, and none shares an analysis with the
//! allocators:
//!
//! 1. [`rules`]: each allocated operation, taken alone, is legal on the machine and is what its
//!    origin says.
//! 2. [`product`]: the two graphs, walked in step, differ only by deleted operations that may be
//!    deleted and by inserted copies, constants, rereads and jumps.
//! 3. [`equations`]: each operand holds the value of the virtual register that it replaces, and
//!    each callee-saved register holds at a return what it did on entry.
//! 4. [`edges`]: each edge is taken as often as the input edge that it names, so counts are exact.
//!
//! A schedule is a step of its own before or after that, which [`order`] proves.

mod addresses;
mod edges;
mod equations;
mod error;
mod order;
mod placement;
mod product;
mod rules;

use spillway_ir::{BlockId, Machine, Routine, SecondaryMap};

use error::Fault;
pub use error::{CheckError, Violation};

/// Proves that `allocated` behaves as `input` on every path, and that a profile of `input` counts
/// it exactly.
///
/// `input` is stamped and unallocated, and may have been reordered since. `allocated` has no unreachable blocks, as after clean-up.
pub fn check(input: &Routine, allocated: &Routine, machine: &Machine) -> Result<(), CheckError> {
    prove(input, allocated, machine).map_err(|fault| fault.in_routine(input))
}

/// Proves that `after` is `before` with the operations of its blocks reordered within their
/// dependences. Both are allocated or neither is. Values within a block may have new names.
pub fn check_order(before: &Routine, after: &Routine, machine: &Machine) -> Result<(), CheckError> {
    order::check(before, after, machine).map_err(|fault| fault.in_routine(before))
}

fn prove<'a>(
    input: &'a Routine,
    allocated: &'a Routine,
    machine: &Machine,
) -> Result<(), Fault<'a>> {
    let kept = rules::check(input, allocated, machine)?;
    let product = product::build(input, allocated, &kept)?;
    equations::solve(input, &product, machine)?;
    edges::check(input, allocated)
}

/// Which blocks a path from the entry leads to.
pub(crate) fn reachable(routine: &Routine) -> SecondaryMap<BlockId, bool> {
    let mut reached = SecondaryMap::new();
    let mut stack = vec![routine.entry()];
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            stack.extend(routine.blocks[block].targets());
        }
    }
    reached
}
