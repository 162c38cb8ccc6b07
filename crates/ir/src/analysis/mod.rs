//! Facts about a routine. Each analysis describes the routine as it was when computed.

mod cfg;
mod dominators;
mod frontiers;
mod interference;
mod intervals;
mod lifetimes;
mod lists;
mod liveness;
mod loops;
mod sparse_set;
pub mod ssa;
mod union_find;
mod walk;
mod webs;

pub use cfg::{Cfg, EdgeRef, reverse_postorder};
pub use dominators::Dominators;
pub use frontiers::{FrontierSearch, Frontiers};
pub use interference::Interference;
pub use intervals::{FirstFit, Intervals};
pub use lifetimes::{Coalescer, Lifetimes};
pub use lists::Lists;
pub use liveness::{Liveness, each_pressure, live_along_edges, peak_pressure};
pub use loops::{DepthWeights, Loops};
pub use sparse_set::SparseSet;
pub use union_find::UnionFind;
pub use webs::{PhiArgument, Tag, ValueId, Values};
