//! Spillway's passes before and after register allocation.
