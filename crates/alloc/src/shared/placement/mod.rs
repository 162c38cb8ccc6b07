//! Where each value is at each point: the problem behind `ssa`, `best` and the lower bound.
//!
//! A [`PlacementProblem`] gives a [`Model`] for each class. Only the capacity at its tight points ties one
//! variable to another, so each alone is a minimum [`cut`]. A [`Packing`] places them one at a time
//! into the capacity that is left, and a [`Lagrangian`] lets them bid for it.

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
