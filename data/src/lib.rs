//! Spillway's bundled programs and the published figures.
