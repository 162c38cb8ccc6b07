//! Where each value is at each point: the problem behind `ssa`, `best` and the lower bound.
//!
//! A [`Problem`] gives a [`Model`] for each class. Only the room at its tight points ties one
//! variable to another, so each alone is a minimum [`cut`]. A [`Packing`] places them one at a time
//! into the room that is left, and a [`Market`] lets them bid for it.

mod build;
mod cut;
mod fuse;
pub(crate) mod homes;
mod market;
mod model;
mod packing;
mod pressure;
mod program;
mod reduce;
mod rewrite;

use spillway_ir::{Class, Constraint, Op, PerClass, Routine, Type, VReg, Weights};

use crate::shared::flow::{Flow, Frequencies};
use homes::Homes;
pub(crate) use market::Market;
pub(crate) use model::{Location, Locations, Model, NodeId, Site};
pub(crate) use packing::Packing;
pub(crate) use pressure::Pressure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Any locations that fit can be written as code.
    Code,
    /// Any allocation gives locations that fit, and that cost no more.
    Bound,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) purpose: Purpose,
    pub(crate) registers: PerClass<i32>,
    /// How many of those a call leaves alone.
    pub(crate) preserved: PerClass<i32>,
    /// How many of those an f64 takes.
    pub(crate) f64_width: u8,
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

    /// The registers that an operation clobbers are kept clear even of its operands.
    #[inline]
    fn set_aside(&self, op: &Op, class: Class) -> i32 {
        match &op.constraints {
            Some(own) if self.purpose == Purpose::Code => own.clobbers[class].len() as i32,
            _ => 0,
        }
    }
}

/// A lowered routine, with all that its models are built from.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) flow: &'a Flow,
    pub(crate) frequencies: &'a Frequencies,
    pub(crate) homes: &'a Homes,
    pub(crate) rules: &'a Rules,
    pub(crate) pressure: &'a Pressure,
    /// By block, whether a variable that neither it nor the block before it in the order refers to
    /// has one location in both. That makes the model smaller and coarser.
    pub(crate) joined: &'a [bool],
    /// For a bound, an unused variable for what the caller left in each callee-saved register.
    pub(crate) callers_values: &'a PerClass<Vec<VReg>>,
}

/// The results that an operation leaves on the stack.
#[inline]
fn on_stack(op: &Op) -> impl Iterator<Item = VReg> {
    let pairs = op
        .constraints
        .iter()
        .flat_map(|all| op.defs.iter().zip(&all.defs));
    pairs.filter_map(|(def, &constraint)| def.vreg().filter(|_| constraint == Constraint::Stack))
}
