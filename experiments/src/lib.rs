//! Spillway's bundled experiment files.
