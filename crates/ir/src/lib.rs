//! Spillway's programs, machines, profiles, ILOC text and analyses.
