//! What several families, or a family and the bound, have in common. Nothing here knows a family.

pub(crate) mod assignment;
pub(crate) mod colouring;
pub(crate) mod constraints;
pub(crate) mod convention;
pub(crate) mod edges;
pub(crate) mod flow;
pub(crate) mod placement;
pub(crate) mod sort;
pub(crate) mod spill;
pub(crate) mod sums;
pub(crate) mod values;
