//! Spill placement: whether each value is in a register, in memory or in both, at each point. It is
//! the problem behind `ssa`, `best` and the lower bound.
//!
//! A variable's life is split into *nodes* at its references and at the ends of blocks, and each
//! node gets one [`Location`]. *Links* join consecutive nodes, and cost a load or a store, times
//! its frequency, where the two locations call for one. A point is *tight* if its live values do not
//! fit, and there the nodes in registers may not exceed its *capacity*. That is a [`Model`], and each
//! class has its own. [`code_model`] builds the one that [`rewrite`] can turn into code. The bound
//! builds another with the same [`Builder`].
//!
//! Only the capacities tie one variable to another, so each *component* of linked nodes is by itself
//! a minimum cut ([`min_cut`]). A [`Packing`] places one component at a time in the capacity that the
//! others leave, which improves any feasible solution. A [`Lagrangian`] moves the capacities into
//! the objective with a multiplier each, which gives both a lower bound and good solutions.
//! [`ilp`] hands what is left of the gap to branch and bound.
//!
//! The routine must be lowered and stamped, and the registers must be enough for any one operation.
//! Then every node in memory is always feasible.
//!
//! # Example
//!
//! With two registers, the only tight points are in L1, where r1, r2 and r3 are live, and r1 has a
//! node that spans them. It goes to memory. Its nodes in the other blocks stay in a register, so the
//! links into and out of L1 cost a store and a load, and the other way costs nothing
//! (`tests/files/ssa_store_on_one_way.iloc`).
//!
//! ```text
//!     read => r1                  read => %r1
//!     read => r2                  read => %r2
//!     cbr r2 -> L1, L2            cbr %r2 -> L1, L2
//! L1:                         L1: spill %r1 => @r0
//!     read => r2                  read => %r1
//!     read => r3                  read => %r2
//!     add r2, r3 => r2            add %r1, %r2 => %r1
//!     write r2                    write %r1
//!                                 reload @r0 => %r1
//!     jump -> L2                  jump -> L2
//! L2: write r1                L2: write %r1
//! ```

mod builder;
mod code_model;
mod crossover;
pub(crate) mod homes;
mod ilp;
mod lagrangian;
mod min_cut;
mod model;
mod packing;
mod pressure;
mod reduce;
mod rewrite;

use spillway_ir::{Class, Constraint, Op, PerClass, Routine, Type, VReg, Weights};

use crate::shared::flow::{Flow, Frequencies};
use crate::shared::spill::Home;
pub(crate) use builder::Builder;
use homes::Homes;
pub(crate) use lagrangian::Lagrangian;
pub(crate) use model::{Location, Locations, Model, NodeId, SpillSite};
pub(crate) use packing::Packing;
pub(crate) use pressure::Pressure;

/// The registers that a model has, and what its spill code costs.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) registers: PerClass<i32>,
    /// How many of those a call leaves alone.
    pub(crate) preserved: PerClass<i32>,
    /// How many of those an f64 takes.
    pub(crate) f64_width: u8,
    /// Whether the registers that an operation clobbers are kept clear even of its operands.
    pub(crate) reserves_clobbers: bool,
    /// How much of a critical edge's jump each load or store there pays for.
    pub(crate) jump_percent: u32,
    /// What a load and a store cost, where a constant, a copy or a jump costs 1.
    pub(crate) weights: Weights,
}

impl Rules {
    #[inline]
    fn width(&self, ty: Type) -> u8 {
        if ty == Type::F64 { self.f64_width } else { 1 }
    }

    #[inline]
    fn reserved_clobbers(&self, op: &Op, class: Class) -> i32 {
        match &op.constraints {
            Some(own) if self.reserves_clobbers => own.clobbers[class].len() as i32,
            _ => 0,
        }
    }
}

/// A lowered routine, with all that its models are built from.
#[derive(Clone, Copy)]
pub(crate) struct PlacementProblem<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) flow: &'a Flow,
    pub(crate) frequencies: &'a Frequencies,
    pub(crate) homes: &'a Homes,
    pub(crate) rules: &'a Rules,
    pub(crate) pressure: &'a Pressure,
}

impl PlacementProblem<'_> {
    #[inline]
    pub(crate) fn is_constant(&self, variable: VReg) -> bool {
        matches!(self.homes[variable], Some(Home::Constant(_)))
    }
}

/// The results that an operation leaves on the stack.
#[inline]
pub(crate) fn on_stack(op: &Op) -> impl Iterator<Item = VReg> {
    let pairs = op
        .constraints
        .iter()
        .flat_map(|all| op.defs.iter().zip(&all.defs));
    pairs.filter_map(|(def, &constraint)| def.vreg().filter(|_| constraint == Constraint::Stack))
}
