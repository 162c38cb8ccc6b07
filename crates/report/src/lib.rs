//! Spillway's statistics, tables and figures.
