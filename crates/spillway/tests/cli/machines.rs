//! `--machine`, with the real machines and a user's own.

use crate::support::{Folder, Record, first_block, records};

/// The example in the manual.
fn example() -> &'static str {
    first_block(include_str!("../../../../docs/machines.md"), "toml")
}

fn number(row: &Record, column: &str) -> u64 {
    row[column].parse().unwrap()
}

#[test]
fn a_real_machine_needs_no_k_and_adds_the_frame_s_columns() {
    let folder = Folder::new();
    let csv = folder.ok("compare rkf45 --machine x86-64 -a briggs --format csv --weights 3");
    assert!(
        csv.lines()
            .next()
            .unwrap()
            .ends_with("micros,cost,saves,frame")
    );
    let rows = records(&csv);
    assert!(rows.iter().all(|row| row["registers"] == "16"));
    assert!(
        rows.iter()
            .any(|row| number(row, "saves") > 0 && number(row, "frame") > 0)
    );
    for row in &rows {
        let memory = ["loads", "stores", "saves"].map(|column| number(row, column));
        assert_eq!(
            number(row, "cost"),
            number(row, "ops") + 2 * memory.iter().sum::<u64>()
        );
    }
    let capped = folder.ok("compare rkf45 --machine x86-64 -a briggs -k 32,24,8 --format csv");
    assert_eq!(records(&capped).len(), 2 * rows.len());
    assert_eq!(
        folder.ok("run rkf45 -a briggs --machine x86-32"),
        folder.ok("run rkf45")
    );
}

#[test]
fn a_user_s_machine_serves_every_command_and_travels_with_its_iloc() {
    let folder = Folder::new();
    folder.write("work/tiny.toml", example());
    folder.ok("alloc zeroin -a briggs --machine work/tiny.toml -o zeroin.iloc");
    folder.ok("regress zeroin --machine work/tiny.toml --baseline work/base.csv --bless");
    assert_eq!(
        records(&folder.read("work/base.csv"))[0]["machine"],
        "tiny.toml"
    );
    folder.ok("regress --baseline work/base.csv");
    folder.write(
        "work/own.toml",
        "programs = 'zeroin'\nmachines = 'tiny.toml'\nallocators = 'briggs'",
    );
    let ops = || {
        folder.ok("sweep work/own.toml");
        number(&records(&folder.read("reports/own-rows.csv"))[0], "ops")
    };
    let before = ops();
    // The store must not answer for an edited file.
    folder.write(
        "work/tiny.toml",
        example().replace("two-address = true", ""),
    );
    assert!(ops() < before);
    std::fs::remove_file(folder.path("work/tiny.toml")).unwrap();
    let input = spillway_data::kernel("zeroin").unwrap().inputs[0];
    assert_eq!(
        folder.run("run zeroin.iloc", input).stdout,
        folder.ok("run zeroin")
    );
}

#[test]
fn compare_leaves_out_an_allocator_that_the_machine_is_too_small_for() {
    let folder = Folder::new();
    let files = "[integer]\nregisters = ['a', 'b']\n[float]\nregisters = ['x', 'y']";
    folder.write("two.toml", format!("name = 'two'\n{files}"));
    let rows = records(&folder.ok("compare fmin --machine two.toml --format csv"));
    let allocators = Vec::from_iter(rows.iter().map(|row| row["allocator"].as_str()));
    assert_eq!(allocators, ["briggs", "ssa", "regalloc2"]);
}

#[test]
fn what_cannot_be_done_gets_a_remedy() {
    let folder = Folder::new();
    folder.write("bad.toml", "name = 'bad'\n[integer]\nregisters = ['a', 'b']\nresults = ['c']\n[float]\nregisters = ['x', 'y']");
    folder.write(
        "uses.toml",
        "programs = 'fmin'\nmachines = 'bad.toml'\nallocators = 'briggs'",
    );
    folder.write("course.i", "loadI 1 => r1\nwrite r1");
    for (line, remedy) in [
        ("compare fmin --machine bad.toml", "bad.toml:4:12"),
        ("sweep uses.toml", "bad.toml, line 4"),
        ("compare fmin --machine none.toml", "cannot read none.toml"),
        (
            "compare fmin --machine x86-64 -a optimal-spill",
            "--machine flat",
        ),
        (
            "compare fmin --machine cranelift",
            "cargo install --locked --path crates/wasmtime",
        ),
        (
            "compile fmin -a ssa -o fmin.cwasm",
            "cargo install --locked --path crates/wasmtime",
        ),
        (
            "reproduce counts-and-time",
            "cargo install --locked --path crates/wasmtime",
        ),
        ("compare fmin --machine x86-64 -k 2", "the minimum is k = 3"),
        ("run fmin -a briggs", "add -k"),
        (
            "alloc course.i -a briggs --machine riscv64",
            "no frame pointer",
        ),
    ] {
        let message = folder.refused(line);
        assert!(message.contains(remedy), "{line}: {message}");
    }
}
