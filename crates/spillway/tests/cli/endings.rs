//! A run that went wrong is not a measurement.

use crate::support::{Folder, SUM, exiting_with, records};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("sum.iloc", SUM);
    folder.write("three.iloc", exiting_with(3));
    folder.write("numbers", "4 5 0");
    folder
}

/// Each command that measures `program`.
fn measuring(folder: &Folder, program: &str) -> Vec<String> {
    folder.write(
        "study.toml",
        format!("programs = '{program}'\nregisters = 8\nallocators = 'briggs'\n"),
    );
    let lines = [
        "compare PROGRAM -a briggs -k 8",
        "tune PROGRAM -k 8 --budget 2",
        "explain PROGRAM -k 8",
        "alloc PROGRAM -a best -k 8",
        "regress PROGRAM -a briggs -k 8 --baseline new.csv --bless",
        "reproduce table-6.3 --quick -q --programs PROGRAM",
        "sweep study.toml",
    ];
    lines.map(|line| line.replace("PROGRAM", program)).into()
}

#[test]
fn a_trap_or_a_failing_status_stops_every_command_that_measures() {
    let folder = folder();
    assert!(folder.refused("run sum.iloc").contains("trap in `main`"));
    for (program, input, cause, ending) in [
        ("sum.iloc", "", "trap in `main`", "trap"),
        ("three.iloc", "--input numbers", "exits with status 3", "3"),
    ] {
        for line in measuring(&folder, program) {
            let message = folder.refused(&format!("{line} {input}"));
            let remedy = format!("--expect-exit {ending}");
            assert!(
                message.contains(cause) && message.contains(&remedy),
                "{line}: {message}"
            );
            folder.refused(&format!("{line} {input} --expect-exit 4"));
            folder.ok(&format!("{line} {input} {remedy}"));
        }
    }
}

#[test]
fn an_expected_ending_is_in_every_row_and_report() {
    let folder = folder();
    let rows = records(&folder.ok("compare sum.iloc -k 8 --expect-exit trap --format csv"));
    assert!(rows.iter().all(|row| row["ending"] == "trap"));
    folder.write(
        "study.toml",
        "programs = { program = 'three.iloc', input = 'numbers', expect-exit = 3 }\n\
         registers = 8\nallocators = ['briggs', 'ssa']\n[[table]]\nkind = 'totals'\n[[figure]]\n",
    );
    assert!(folder.ok("sweep study.toml --out out").contains("exit 3"));
    for file in [
        "rows.csv",
        "totals.csv",
        "totals.md",
        "totals.tex",
        "geomean.csv",
        "geomean.svg",
    ] {
        assert!(
            folder.read(&format!("out/study-{file}")).contains("exit 3"),
            "{file}"
        );
    }
}

#[test]
fn regress_fails_when_the_program_does_other_work() {
    let folder = folder();
    folder.ok("regress sum.iloc --input numbers -a briggs -k 8 --baseline b.csv --bless");
    let change = || {
        let outcome = folder.run("regress --baseline b.csv --format csv", "");
        assert_eq!(outcome.status, 1, "{}", outcome.stderr);
        records(&outcome.stdout)[0]["change"].clone()
    };
    folder.write("numbers", "4 0");
    assert_eq!(change(), "output");
    folder.write("numbers", "4");
    assert_eq!(change(), "ending");

    folder.write("numbers", "4 5 0");
    folder.write(
        "sum.iloc",
        SUM.replace("L2: write", "L2: call unused\n write")
            .replace("L0: ret", "L0: loadI 1 => r1\n write r1\n ret"),
    );
    folder.ok("regress --baseline b.csv --bless");
    folder.write(
        "sum.iloc",
        SUM.replace("L2: write", "L2: loadI 1 => r9\n write r9\n write"),
    );
    assert_eq!(change(), "unreached");
}

#[test]
fn a_baseline_keeps_the_expected_ending() {
    let folder = folder();
    folder.ok("regress three.iloc --input numbers --expect-exit 3 -a briggs -k 8 --baseline b.csv --bless");
    folder.ok("regress --baseline b.csv");
    folder.write("three.iloc", SUM);
    assert_eq!(folder.run("regress --baseline b.csv", "").status, 1);
}
