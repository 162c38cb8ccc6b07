//! Every registered allocator, tried through the crate's public interface.

mod bound;
mod constraints;
mod files;
mod formulas;
mod kernels;
mod machines;
mod peers;
mod properties;
mod scheduling;
mod support;
mod thresholds;
