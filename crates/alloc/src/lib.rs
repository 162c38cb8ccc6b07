//! Spillway's register allocators.
