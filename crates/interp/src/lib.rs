//! Runs a Spillway program for its output and edge profile.
