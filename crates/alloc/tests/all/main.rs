//! Every registered allocator, tried through the crate's public interface.

mod briggs;
mod kernels;
mod properties;
mod support;
