//! Diouf's studies, on rows small enough to work by hand.

use spillway_report::{Offline, Row, Spilling};

use crate::bundled::make;
use crate::{lines, row};

fn csv(name: &str, rows: &[Row]) -> Vec<String> {
    let data = make(name, rows).unwrap().data.to_csv();
    lines(&data)[1..]
        .iter()
        .map(|&line| line.to_owned())
        .collect()
}

fn spilled(series: &str, routine: &str, cost: u64, bound: Option<u64>) -> Row {
    let spilling = Some(Spilling {
        values: 100,
        cost,
        bound,
        ..Spilling::default()
    });
    Row {
        spilling,
        micros: 1000 * cost,
        ..row(series, routine, 100)
    }
}

/// Only the first two must spill and are proven.
fn rows() -> Vec<Row> {
    let optima = [
        ("f", 10, 10),
        ("g", 30, 30),
        ("open", 50, 40),
        ("easy", 0, 0),
    ];
    let optima =
        optima.map(|(routine, cost, bound)| spilled("optimal", routine, cost, Some(bound)));
    let others = [("f", 40), ("g", 30), ("open", 900), ("easy", 10)];
    [
        optima,
        others.map(|(routine, cost)| spilled("other", routine, cost, None)),
    ]
    .concat()
}

#[test]
fn costs_and_times_are_compared_only_with_proven_optima() {
    assert_eq!(
        csv("diouf-spill-cost", &rows()),
        [
            "8,optimal,4,2,1.0000,1.0000,100.0,1.0000,0.0000,3,20.000",
            "8,other,4,2,2.0000,1.7500,50.0,1.0000,0.0000,,"
        ]
    );
    assert_eq!(
        csv("diouf-solve-time", &rows()),
        ["8,other,3,40.0,80.0,0.50,,2.0000"]
    );
}

#[test]
fn annotations_are_shares_of_all_ranges_and_of_the_offline_spills() {
    let mut rows = rows();
    for spilling in rows[4..].iter_mut().flat_map(|row| &mut row.spilling) {
        spilling.offline = Some(Offline {
            spilled: 8,
            annotated: 2,
            is_optimal: spilling.cost < 99,
            cost: 0,
        });
    }
    assert_eq!(
        csv("diouf-split", &rows)[1],
        "8,other,4,2.0000,1.0000,0.0000,2.00,75.00,3"
    );
}

#[test]
fn a_routine_nests_only_if_it_does_at_every_k() {
    let verdicts = [
        ("f", [Some(true); 2]),
        ("g", [Some(false), None]),
        ("h", [None, Some(true)]),
    ];
    let rows = verdicts.into_iter().flat_map(|(routine, each)| {
        (3..).zip(each).map(move |(registers, nests)| Row {
            registers,
            spilling: Some(Spilling {
                nests,
                ..Spilling::default()
            }),
            ..row("optimal", routine, 100)
        })
    });
    assert_eq!(
        csv("diouf-inclusion", &Vec::from_iter(rows)),
        [
            "3,3,0,1,1,1,50.0,",
            "4,3,0,2,0,1,100.0,",
            "All,3,,1,1,1,50.0,99.83"
        ]
    );
}
