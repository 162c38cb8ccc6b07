//! The thesis's other tables, and users' own, on examples small enough to work by hand.

use spillway_report::{ReportError, built_in_names};
use spillway_results::standard::*;
use spillway_results::{ColumnRequest, ReportKind, Role, Statistic, TableKind, TableRequest};

use crate::support::*;

#[test]
fn the_search_space_is_counted_beside_the_published_one() {
    let table = csv("table-5.1", &[]);
    for (start, end) in [
        ("local-registers,l,integer per class,", ",8,10,10"),
        ("remat,z,Boolean,", ",8,2,2"),
        ("priority-function,", ",8,5,5"),
        ("split-cap,", ",8,0,"),
    ] {
        let is_it = |line: &String| line.starts_with(start) && line.ends_with(end);
        assert!(table.iter().any(is_it), "{start} {table:#?}");
    }
    assert_eq!(csv("table-5.2", &[]), ["8,4505600,10,38,8,4505600,10,38,8"]);
}

#[test]
fn a_routine_counts_once_however_often_it_was_measured() {
    let of =
        |program, series, routine, size| row(series, routine, 1).program(program).with(&SIZE, size);
    let rows = [
        of("rkf45", "CB", "f", 10),
        of("rkf45", "x", "f", 10),
        of("rkf45", "CB", "g", 30),
        of("mine", "CB", "f", 5),
    ];
    let table = csv("table-6.1", &rows);
    assert!(
        table[0].starts_with("FMM,rkf45,2,3,40,30,200,"),
        "{table:?}"
    );
    assert_eq!(table[1..], [",mine,1,,5,5,100,", ",TOTAL,3,3,45,30,300,"]);
}

#[test]
fn extensions_are_listed_with_the_text_that_replays_them() {
    let mut rows = vec![row("CB", "f", 100), row("CB", "g", 100)];
    rows.extend([("f", 100), ("g", 400)].map(|(routine, ops)| {
        let row = row("t", routine, ops).varied("block-size", 5);
        row.edit(|it| it.allocator = "priority:b=5,t".into())
    }));
    let expected = "t,5,\"priority:b=5,t\",8,2,2.0000,1.0000,4.0000";
    assert_eq!(csv("table-6.2", &rows), [expected]);
}

#[test]
fn the_largest_routines_are_in_the_subset_at_every_register_count() {
    let mut rows = Vec::new();
    for size in 1..=23 {
        let routine = match size {
            22 => "jacld".into(),
            23 => "wide_8".into(),
            _ => format!("f{size}"),
        };
        let cost = if (3..=22).contains(&size) { 150 } else { 900 };
        for (series, ops) in [("CB", 100), ("AC", cost)] {
            let row = row(series, &routine, ops).program("applu");
            rows.extend([16, 8].map(|k| row.clone().k(k).with(&SIZE, size)));
        }
    }
    let table = csv("table-6.4", &rows);
    assert_eq!(table.len(), 2 * 21);
    assert_eq!(table[0], "16,AC,applu,jacld,22,1.5000,,,0.92");
    assert_eq!(table[19], "16,AC,applu,f3,3,1.5000,,,");
    assert_eq!(table[20], "16,AC,,GEOMEAN,,1.5000,1.5000,1.5000,0.99");
}

#[test]
fn frequencies_follow_the_thesis_s_numbering_and_skip_idle_routines() {
    let rows = [
        tuned("f", 1, "priority-function=log,remat=on"),
        tuned("g", 1, "priority-function=log,remat=off"),
        tuned("h", 1, "priority-function=squared,remat=off"),
        tuned("f", 1, "priority-function=log,remat=off").k(16),
        tuned("idle", 1, "priority-function=log,remat=on").with(&BASE, 0),
    ];
    let expected = [
        "priority-function,log,3,16,1,1,100.0,18,",
        "priority-function,log,3,8,3,2,66.7,11,",
        "priority-function,log,3,all,4,3,75.0,74,18",
        "priority-function,squared,4,16,1,0,0.0,14,",
    ];
    let mut table = csv("table-6.5", &rows);
    table.retain(|line| line.starts_with("priority-function"));
    assert_eq!(table[6..10], expected);
    let table = csv("table-6.6", &rows);
    assert_eq!(table[8], "remat,on,true,all,4,1,25.0,122,29");
}

#[test]
fn times_are_summarised_and_related_to_the_baseline() {
    let timed = |series, micros: [u64; 3]| {
        let routines = ["f", "g", "h"].into_iter().zip(micros);
        routines.map(move |(routine, micros)| row(series, routine, 1).with(&MICROS, micros))
    };
    let rows = Vec::from_iter(timed("CB", [100, 200, 300]).chain(timed("EC", [50, 50, 1550])));
    let expected = "8,EC,3,2,0.000050,0.000550,0.000866,0.25,2.75,8.66,\
                    0.0576,1.2876,6.8937,2.56,15.86,25.91";
    assert_eq!(csv("table-6.7", &rows)[1], expected);
}

#[test]
fn users_get_raw_rows_and_tables_of_their_own() {
    let spilling = row("AC", "f", 100)
        .with(&LOADS, 10)
        .with(&STORES, 5)
        .with(&COST, 120);
    let searched = spilling.with(&TRIALS, 2000).series(|it| it.seed = Some(4));
    let rows = [row("CB", "f", 100), searched.with(&MICROS, 9)];
    let study = Study::of(&rows.map(|row| row.weights(2, 3)));
    let expected = "p,f,AC:for=f,thesis,8,0,100,100,10,5,0,0,0,AC,4,2/3,120,2000";
    assert_eq!(
        records(study.request("mine-rows", ReportKind::Rows))[1],
        expected
    );
    let kinds = [TableKind::Summary, TableKind::Totals, TableKind::Routines];
    let expected = [
        "thesis,8,AC,1,1.2000,1.0000,1.2000,1.2000,0.2000,0,1,,,2/3,2,1,1.2000,,,0.2000,2",
        "p,AC,thesis,8,1,0,100,100,10,5,0,0,0,2/3,120,1.2000",
        "p,f,AC:for=f,thesis,8,0,100,100,10,5,0,0,0,AC,2/3,120",
    ];
    for (kind, expected) in kinds.into_iter().zip(expected) {
        let table = TableRequest {
            kind,
            ..TableRequest::default()
        };
        let made = study.request("mine", ReportKind::Table(table));
        assert!(made.as_ref().unwrap().text.starts_with("mine: "));
        assert_eq!(records(made)[1], expected);
    }
}

#[test]
fn a_summary_has_the_columns_that_are_asked_for() {
    use Statistic::*;
    let loads = [
        ("CB", "f", 40),
        ("CB", "g", 10),
        ("x", "f", 10),
        ("x", "g", 10),
    ];
    let rows = loads.map(|(series, routine, loads)| {
        row(series, routine, 100)
            .with(&LOADS, loads)
            .with(&STORES, 10)
    });
    let of_spill_code = |value| ColumnRequest {
        of: vec![&LOADS, &STORES],
        ..ColumnRequest::of(value)
    };
    let statistics = [
        Allocator,
        Total,
        TotalRatio,
        Mean,
        PerOperation,
        Better,
        Geomean,
    ];
    let mut columns = statistics.map(of_spill_code).to_vec();
    (columns[1].heading, columns[3].decimals) = (None, Some(1));
    let table = TableRequest {
        columns,
        with_routines: true,
        ..TableRequest::default()
    };
    let made = Study::of(&rows).request("mine", ReportKind::Table(table));
    let shown = Vec::from_iter(made.as_ref().unwrap().text.split_whitespace()).join(" ");
    assert!(shown.contains("x 0.571 20.0 0.200 1 0.632"), "{shown}");
    assert_eq!(records(made)[1], "x,40,0.5714,20.0,0.2000,1,0.6325");
}

fn table_names() -> impl Iterator<Item = &'static str> {
    let others = ["figure", "liu", "diouf", "scratchpad"];
    built_in_names().filter(move |name| !others.iter().any(|start| name.starts_with(start)))
}

#[test]
fn little_to_show_gives_a_table_or_an_error_that_says_what_is_missing() {
    let lone = ["CB", "AC", "AC-other", "EC", "CB-tuned"].map(|series| row(series, "f", 100));
    let idle = lone
        .clone()
        .map(|row| row.with(&BASE, 0).with(&OPS, 0).with(&COST, 0));
    for name in table_names() {
        for rows in [&lone, &idle] {
            match make(name, rows) {
                Err(ReportError::NoEffects) => assert_eq!(name, "parameter-effects"),
                Err(ReportError::NoTimes) => assert!(name.contains("time"), "{name}"),
                made => {
                    let report = made.unwrap();
                    assert!(!report.text.contains("NaN"), "{name}");
                    let is_signed = |form| lines(&report, form).concat().contains("Spillway 1.2.3");
                    assert!(is_signed(".md") && is_signed(".tex"), "{name}");
                }
            }
        }
        let needs_no_rows = name.starts_with("table-5");
        assert_eq!(make(name, &[]).is_ok(), needs_no_rows, "{name}");
    }
    let unadapted = make("table-6.5", &lone[..1]);
    assert!(matches!(
        unadapted,
        Err(ReportError::MissingRole(Role::Adapted))
    ));
    let mixed = make(
        "table-6.3",
        &[lone[0].clone(), lone[0].clone().weights(2, 2)],
    );
    assert!(matches!(mixed, Err(ReportError::MixedWeights(..))));
}

#[test]
fn only_the_tables_of_allocation_time_depend_on_it() {
    let rows = ["CB", "AC", "AC-other", "EC"].map(|series| row(series, "f", 100));
    let slower = rows.clone().map(|row| row.with(&MICROS, 7));
    for name in table_names() {
        let is_same = make(name, &rows).ok() == make(name, &slower).ok();
        assert_ne!(
            is_same,
            ["table-6.7", "leaderboard"].contains(&name),
            "{name}"
        );
    }
}
