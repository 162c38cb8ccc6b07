//! Every registered allocator, tried through the crate's public interface.

mod briggs;
mod kernels;
mod machines;
mod peers;
mod properties;
mod support;
mod thresholds;
