//! WebAssembly to Spillway's IR.
