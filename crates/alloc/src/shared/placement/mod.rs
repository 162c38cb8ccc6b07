//! Spill placement: whether each value is in a register, in memory or in both, at each point. It is
//! the problem behind `ssa`, `best` and the lower bound, each of which builds its own [`Model`].
//!
//! A variable's life is split into *nodes* at its references and at the ends of blocks, and each
//! node gets one location. *Links* join consecutive nodes, and cost a load or a store, times its
//! frequency, where the two locations call for one. A point is *tight* if its live values may not
//! fit, and there the nodes in registers may not exceed its *capacity*.
//!
//! Only the capacities tie one variable to another, so each *component* of linked nodes is by itself
//! a minimum cut ([`min_cut`]). A [`packing`] places one component at a time in the capacity that the
//! others leave, which improves any feasible solution. A [`Lagrangian`] moves the capacities into
//! the objective with a multiplier each, which gives both a lower bound and good solutions.
//!
//! The registers must be enough for any one operation. Then every node in memory is always feasible.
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

mod crossover;
mod lagrangian;
mod min_cut;
mod model;
mod packing;
mod reduce;

pub(crate) use lagrangian::Lagrangian;
pub(crate) use min_cut::MinCut;
pub(crate) use model::{Link, Locations, Model, Node, NodeId};
