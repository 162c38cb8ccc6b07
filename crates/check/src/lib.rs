//! Proves register allocations correct, and generates programs to try them on.
