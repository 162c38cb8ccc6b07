//! Every registered allocator, tried through the crate's public interface.

mod bound;
mod briggs;
mod kernels;
mod machines;
mod peers;
mod properties;
mod scheduling;
mod ssa;
mod support;
mod thresholds;
