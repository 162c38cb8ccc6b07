//! Diouf's studies, on observations small enough to work by hand.

use spillway_alloc::spilling::*;
use spillway_results::Observation;
use spillway_results::standard::MICROS;

use crate::support::{Edit, csv, row};

fn spilled(series: &str, routine: &str, cost: u64) -> Observation {
    let row = row(series, routine, 100).with(&VALUES, 100);
    row.with(&SPILL_COST, cost).with(&MICROS, 1000 * cost)
}

/// Only the first two must spill and are proven.
fn rows() -> Vec<Observation> {
    let optima = [
        ("f", 10, 0),
        ("g", 30, 0),
        ("open", 50, 20_000),
        ("easy", 0, 0),
    ];
    let optima = optima.map(|(routine, cost, gap)| {
        let row = spilled("optimal", routine, cost);
        row.with(&GAP, gap).with(&PROVEN, u64::from(gap == 0))
    });
    let others = [("f", 40), ("g", 30), ("open", 900), ("easy", 10)];
    let others = others.map(|(routine, cost)| spilled("other", routine, cost));
    [optima, others].concat()
}

#[test]
fn costs_and_times_are_compared_only_with_proven_optima() {
    let expected = [
        "8,optimal,4,2,1.0000,1.0000,100.0,1.0000,0.0000,3,20.000",
        "8,other,4,2,2.0000,1.7500,50.0,1.0000,0.0000,,",
    ];
    assert_eq!(csv("diouf-spill-cost", &rows()), expected);
    let expected = ["8,other,3,40.0,80.0,0.50,,2.0000"];
    assert_eq!(csv("diouf-solve-time", &rows()), expected);
}

#[test]
fn annotations_are_shares_of_all_ranges_and_of_the_offline_spills() {
    let mut rows = rows();
    for row in &mut rows[4..] {
        let is_optimal = row.count(&SPILL_COST) < 99;
        row.metrics.set(&OFFLINE_OPTIMAL, u64::from(is_optimal));
        row.metrics.set(&OFFLINE_SPILLED, 8);
        row.metrics.set(&ANNOTATED, 2);
    }
    let expected = "8,other,4,2.0000,1.0000,0.0000,2.00,75.00,3";
    assert_eq!(csv("diouf-split", &rows)[1], expected);
}

#[test]
fn a_routine_nests_only_if_it_does_at_every_k() {
    let verdicts = [
        ("f", [Some(1); 2]),
        ("g", [Some(0), None]),
        ("h", [None, Some(1)]),
    ];
    let rows = Vec::from_iter(verdicts.into_iter().flat_map(|(routine, each)| {
        let at = move |(k, nests)| spilled("optimal", routine, 0).k(k).with(&NESTS, nests);
        (5..).zip(each).map(at)
    }));
    let expected = [
        "5,3,0,1,1,1,50.0,",
        "6,3,0,2,0,1,100.0,",
        "All,3,,1,1,1,50.0,99.83",
    ];
    assert_eq!(csv("diouf-inclusion", &rows), expected);
}
