use spillway_ir::{Machine, MachineKind};
use spillway_report::{Cell, ReportError, compare_table, summary_table, totals_table, tune_table};
use spillway_results::Observation;
use spillway_results::standard::*;

use crate::support::{Edit, row, thesis};

spillway_results::metrics! {
    DETOURS = "detours", Count, Total, Allocator;
    MOOD = "mood", Choice(["calm", "cross"]), Never, Allocator;
}

#[test]
fn a_metric_needs_only_its_declaration_to_have_a_column() {
    let own = |routine, count| row("x", routine, 1).with(&DETOURS, count).with(&MOOD, 1);
    let rows = [own("f", 2), own("g", 3), row("b", "f", 1)];
    let tails = |csv: String| {
        Vec::from_iter(
            csv.lines()
                .map(|line| line.split(',').skip(13).collect::<Vec<_>>().join(",")),
        )
    };
    let expected = ["micros,detours,mood", "0,2,cross", "0,3,cross", "0,,"];
    assert_eq!(tails(compare_table(&rows).to_csv()), expected);
    assert_eq!(
        tails(totals_table(&rows, &[], "b").unwrap().to_csv()),
        ["detours,ratio", "5,2.0000", ",1.0000"]
    );
}

#[test]
fn each_metric_lands_in_its_column() {
    let metrics = (1..).zip([&SIZE, &LOADS, &STORES, &COPIES, &REMATS, &JUMPS, &MICROS]);
    let first = row("x", "f", 120).with(&TRIALS, 9);
    let rows = [metrics.fold(first, |row, (value, metric)| row.with(metric, value))];
    let header = "program,routine,allocator,machine,registers,size,base,ops,loads,stores,copies,\
                  remats,jumps,micros";
    let line = "p,f,x:for=f,thesis,8,1,100,120,2,3,4,5,6,7";
    assert_eq!(compare_table(&rows).to_csv(), format!("{header}\n{line}\n"));
    assert_eq!(
        tune_table(&rows).to_csv(),
        format!("{header},trials\n{line},9\n")
    );
}

#[test]
fn weights_add_a_last_column() {
    let rows = [row("x", "f", 120).weights(4, 2).with(&COST, 129)];
    for table in [compare_table(&rows), tune_table(&rows)] {
        assert_eq!(table.columns().last().unwrap(), "cost");
        assert_eq!(table.rows()[0].last(), Some(&129.into()));
    }
}

#[test]
fn the_interval_agrees_with_the_binomial_and_ignores_order() {
    // Of 400 ratios, half are 1 and half 4. A resample's geomean is 4^(X/400) with X binomial, and
    // X is from 180 to 220 in 95% of them.
    let measure = |at: u64| {
        let routine = format!("f{at}");
        [
            row("x", &routine, 100 + 300 * (at % 2)),
            row("b", &routine, 100),
        ]
    };
    let interval =
        |rows: Vec<Observation>| summary_table(&rows, "b").unwrap().rows()[0][11..13].to_vec();
    let ends = interval((0..400).flat_map(measure).collect());
    assert_eq!(ends, interval((0..400).rev().flat_map(measure).collect()));
    for (end, expected) in ends.iter().zip([180.0, 220.0]) {
        let Cell::Real { value, .. } = *end else {
            panic!("{end:?} is not a real")
        };
        assert!(
            (200.0 * libm::log2(value) - expected).abs() < 1.5,
            "{value}"
        );
    }
}

#[test]
fn totals_follow_first_appearance_and_do_not_overflow() {
    let rows = [
        row("z", "f", u64::MAX),
        row("a", "f", 1),
        row("z", "f", 2).program("b"),
        row("z", "f", 3).k(4),
        row("z", "g", 1),
    ];
    let expected = [
        "program,allocator,machine,registers,routines,size,base,ops,loads,stores,copies,remats,jumps,ratio",
        "p,z,thesis,8,2,0,200,18446744073709551616,0,0,0,0,0,1.0000",
        "p,a,thesis,8,1,0,100,1,0,0,0,0,0,0.0000",
        "b,z,thesis,8,1,0,100,2,0,0,0,0,0,1.0000",
        "p,z,thesis,4,1,0,100,3,0,0,0,0,0,1.0000",
    ];
    let csv = totals_table(&rows, &[], "z").unwrap().to_csv();
    assert_eq!(Vec::from_iter(csv.lines()), expected);
}

fn summary(rows: &[Observation]) -> Vec<String> {
    let csv = summary_table(rows, "b").unwrap().to_csv();
    csv.lines().skip(1).map(String::from).collect()
}

#[test]
fn the_summary_matches_a_worked_example() {
    // The ratios 1/2, 2 and 8 have the base-2 logarithms -1, 1 and 3: mean 1, sample deviation 2.
    // The totals are 1,200 and 450.
    let rows = [
        row("x", "f", 100),
        row("x", "g", 300),
        row("x", "h", 800),
        row("x", "idle", 0).with(&BASE, 0),
        row("b", "idle", 0).with(&BASE, 0),
        row("b", "h", 100),
        row("b", "g", 150),
        row("b", "f", 200),
    ];
    let expected = [
        "thesis,8,x,3,2.0000,4.0000,8.0000,0.5000,3.0000,1,2,0.5000,8.0000,2,1,2.6667,,,3.0000,2",
        "thesis,8,b,3,1.0000,1.0000,1.0000,1.0000,0.5000,0,0,1.0000,1.0000,1,1,1.0000,,,0.5000,1",
    ];
    assert_eq!(summary(&rows), expected);
}

#[test]
fn a_baseline_must_share_program_machine_registers_and_weights() {
    let changes: [fn(&mut Observation); 4] = [
        |r| r.key.program = "q".into(),
        |r| r.key.machine = Machine::new(MachineKind::flat(), 8).unwrap(),
        |r| r.key.machine = thesis(16),
        |r| r.key.weights = "2/1".parse().unwrap(),
    ];
    for change in changes {
        let mut rows = vec![row("b", "f", 100), row("x", "f", 150), row("x", "f", 300)];
        change(&mut rows[2]);
        let result = summary_table(&rows, "b");
        assert!(
            matches!(result, Err(ReportError::MissingBaseline { .. })),
            "{result:?}"
        );
        rows.push(row("b", "f", 200).edit(change));
        let summary = summary(&rows);
        let of_x: Vec<_> = summary.iter().filter(|line| line.contains(",x,")).collect();
        assert!(!of_x.is_empty());
        assert!(
            of_x.iter()
                .all(|line| line.contains(",1.5000,1.0000,1.5000,1.5000,")),
            "{of_x:?}"
        );
    }
}

#[test]
fn nothing_to_average_gives_empty_cells() {
    assert_eq!(
        summary(&[row("b", "f", 0).with(&BASE, 0)]),
        ["thesis,8,b,0,,,,,,0,0,,,,0,,,,,"]
    );
    assert!(summary(&[]).is_empty());
    assert!(totals_table(&[], &[], "b").unwrap().rows().is_empty());
}

#[test]
fn absent_and_repeated_measurements_are_named() {
    let message = |rows: &[Observation]| summary_table(rows, "b").unwrap_err().to_string();
    let name = "routine `f` of `p` under `x` with 8 registers on `thesis`";
    assert!(message(&[row("x", "f", 1)]).starts_with(&format!("{name} has no result under `b`")));
    let repeated = [row("b", "f", 1), row("x", "f", 1), row("x", "f", 2)];
    assert!(message(&repeated).starts_with(&format!("{name} was measured twice")));
    assert!(totals_table(&repeated, &[], "b").is_err());
}

/// Enough rows for polars to spread the work over threads.
#[test]
fn many_rows_are_summed_in_input_order() {
    let ops = |routine: u64, series: u64| 100 + routine * (series + 3) * 7919 % 997;
    let names = ["z", "b", "m"];
    let mut rows = Vec::new();
    for routine in 0..4000 {
        let measure = |(at, name)| row(name, &format!("f{routine}"), ops(routine, at));
        rows.extend((0..).zip(names).map(measure));
    }
    let table = summary_table(&rows, "b").unwrap();
    assert_eq!(table.rows().len(), names.len());
    for ((series, name), cells) in (0..).zip(names).zip(table.rows()) {
        let logs = (0..4000).map(|at| libm::log(ops(at, series) as f64 / ops(at, 1) as f64));
        let mean = libm::exp(logs.sum::<f64>() / 4000.0);
        assert_eq!(cells[2..5], [name.into(), 4000.into(), Cell::real(mean, 4)]);
    }
}
