//! The figures that an experiment file asks for.

use spillway_alloc::spilling::{GAP, SPILL_COST, allocators_with};

use crate::support::{Folder, Record, records};

const HEAD: &str = "programs = ['fmin', 'seval']\nregisters = 8\nallocators = ['briggs', 'ssa']\n";
const SWEEP: &str = "sweep mine.toml --out out --figure-width 108 --font-size 4";

fn with_file(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("mine.toml", text);
    folder
}

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn figures_by_program_agree_with_the_rows() {
    let figures = [
        "",
        "y = 'cycles'",
        "y = 'code_size'\nrelative = false",
        "kind = 'stacked'",
    ];
    let figures = figures.map(|keys| format!("[[figure]]\nx = 'program'\n{keys}\n"));
    let folder = with_file(&(HEAD.to_owned() + &figures.concat()));
    folder.ok(SWEEP);
    let read = |name: &str| records(&folder.read(&format!("out/mine-{name}.csv")));
    let rows = read("rows");
    assert!(!rows[0].contains_key("code_size"));
    let total = |series: &str, metric| {
        let own = (rows.iter()).filter(|it| it["series"] == series && it["program"] == "seval");
        own.map(|it| number(it, metric)).sum::<f64>()
    };
    let drawn = |name, column| {
        let is_own = |it: &Record| it["series"] == "ssa" && it["x"] == "seval";
        number(&read(name).into_iter().find(is_own).unwrap(), column)
    };
    let ratio = |metric| total("ssa", metric) / total("briggs", metric);
    let loads = 100.0 * total("ssa", "loads") / total("ssa", "base");
    for (name, column, expected) in [
        ("geomean", "program_geomean", ratio("ops")),
        ("cycles", "program_geomean", ratio("cycles")),
        ("spill-code", "loads_percent", loads),
    ] {
        assert!((drawn(name, column) - expected).abs() < 1e-4, "{name}");
    }
    assert!(drawn("code_size", "program_code_size") > total("ssa", "size"));
}

#[test]
fn a_metric_is_a_mean_over_routines_unless_the_figure_says_otherwise() {
    let figures = [
        ("plain", "y = 'loads'", "x,routines,mean_loads"),
        (
            "totals",
            "y = 'loads'\nby = 'program'",
            "x,programs,program_loads",
        ),
        (
            "ratio",
            "y = 'loads'\nrelative = true",
            "x,programs,metric,program_geomean",
        ),
        (
            "each",
            "y = 'loads'\nrelative = true\nby = 'routine'",
            "x,routines,metric,geomean",
        ),
        ("least", "y = 'bound'", "x,routines,mean_bound"),
    ];
    let tables = figures.map(|(name, keys, _)| format!("[[figure]]\nname = '{name}'\n{keys}\n"));
    let folder = with_file(&(HEAD.replace("'fmin', 'seval'", "'zeroin'") + &tables.concat()));
    folder.ok(SWEEP);
    for (name, _, columns) in figures {
        assert!(
            folder.read(&format!("out/{name}.csv")).contains(columns),
            "{name}"
        );
    }
}

#[test]
fn a_machine_that_lacks_the_metric_has_no_panel() {
    let folder = with_file(&format!(
        "{HEAD}machines = ['flat', 'x86-32']\n[[figure]]\ny = 'frame'"
    ));
    folder.ok(SWEEP);
    let picture = folder.read("out/mine-frame.svg");
    assert!(picture.contains("x86-32 machine") && !picture.contains("flat machine"));
}

#[test]
fn a_figure_that_cannot_be_drawn_is_refused_before_the_work() {
    for (keys, expected) in [
        ("y = 'frame'", "calling convention"),
        ("y = 'trials'\nname = 'n'", "only a search"),
        ("y = 'latency'", "local memory"),
        ("y = 'gap'", "(optimal-spill)"),
        (
            "y = 'spill_cost'\nrelative = true\n[[series]]\nallocator = 'linear-scan'",
            "relative = false",
        ),
        ("x = 'program'\nkind = 'lines'", "mine.toml:6:8"),
        ("x = 'program'\nby = 'routine'", "its totals"),
        ("x = 'programs'", "`program`?"),
        ("kind = 'stacked'\ny = 'loads'", "kinds of spill code"),
        ("y = 'overhead'\nrelative = true", "goes with a metric"),
    ] {
        let message = with_file(&format!("{HEAD}[[figure]]\n{keys}\n")).refused(SWEEP);
        assert!(message.contains(expected), "{keys}: {message}");
        assert!(!message.contains("allocations"), "{keys}: {message}");
    }
}

#[test]
fn the_allocators_that_are_said_to_give_a_metric_are_those_that_do() {
    let folder =
        with_file("programs = 'urand'\nmachines = 'flat'\nregisters = 8\nallocators = 'all'");
    folder.ok(SWEEP);
    for row in records(&folder.read("out/mine-rows.csv")) {
        let spec: spillway_alloc::Spec = row["allocator"].parse().unwrap();
        for metric in [&SPILL_COST, &GAP] {
            let is_listed = allocators_with(metric)
                .unwrap()
                .contains(&spec.entry().name);
            assert_eq!(is_listed, !row[metric.name].is_empty(), "{spec}");
        }
    }
}
