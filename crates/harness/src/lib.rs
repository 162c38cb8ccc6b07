//! Runs Spillway's experiments.
