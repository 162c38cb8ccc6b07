//! Each command on the machine `cranelift`.

use crate::number;
use crate::support::{Folder, records};

/// Sums the squares up to a number in memory, which Cranelift cannot know.
fn squares(limit: u8) -> String {
    format!(
        r#"(module (memory 1) (data (i32.const 0) "\{limit:02x}")
             (func $main (export "main") (result i32) (local $n i32) (local $sum i32)
               (local.set $n (i32.load8_u (i32.const 0)))
               (loop
                 (local.set $sum (i32.add (local.get $sum) (i32.mul (local.get $n) (local.get $n))))
                 (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
               (i32.eqz (local.get $sum))))"#
    )
}

#[test]
fn the_profile_is_exact() {
    let folder = Folder::new();
    let base = |limit| {
        folder.write("squares.wat", squares(limit));
        let rows = records(
            &folder
                .ok("compare squares.wat --routines main --machine cranelift -a ssa --format csv"),
        );
        number(&rows[0], "base")
    };
    let [one, two, many] = [1, 2, 201].map(base);
    let listing = folder.ok("alloc squares.wat --machine cranelift -a ssa");
    let mut blocks = listing.split("\nL");
    let body = blocks.find(|block| block.contains("imul")).unwrap();
    let instructions = body
        .lines()
        .filter(|line| line.trim_start().starts_with("op"))
        .count() as f64;
    assert_eq!(
        [two - one, many - one],
        [instructions, 200.0 * instructions]
    );
}

#[test]
fn no_allocator_is_below_the_bound() {
    let command =
        "compare fmin urand solve --machine cranelift -a regalloc2 -a best --bound --format csv";
    let rows = records(&Folder::new().ok(command));
    assert!(
        rows.iter()
            .all(|row| number(row, "base") <= number(row, "bound")
                && number(row, "bound") <= number(row, "ops"))
    );
    assert!(
        rows.iter()
            .any(|row| number(row, "base") < number(row, "bound"))
    );
}

#[test]
fn time_adds_its_columns_and_a_control() {
    let folder = Folder::new();
    let command = "compare urand --machine cranelift -a regalloc2 -a ssa --time";
    let rows = records(&folder.ok(&format!("{command} --by program --format csv")));
    assert_eq!(rows.len(), 2);
    for row in &rows {
        let [seconds, low, ratio, high] =
            ["seconds", "time_low", "time_ratio", "time_high"].map(|it| number(row, it));
        assert!(seconds > 0.0 && low <= ratio && ratio <= high, "{row:?}");
    }
    assert!(folder.ok(command).contains("the control"));
    assert!(
        folder
            .refused("compare urand --machine x86-64 --time")
            .contains("cranelift")
    );
}

#[test]
fn tune_searches_by_count_and_by_time() {
    let folder = Folder::new();
    let ops = |command: &str| {
        number(
            &records(&folder.ok(&format!(
                "{command} svd --routines svd --machine cranelift -a briggs --weights 1 --format csv"
            )))[0],
            "ops",
        )
    };
    assert!(ops("tune --budget 30") < ops("compare"));
    let by_time = "tune urand --machine cranelift -a briggs --per-program --objective time --budget 3 --by routine --format csv";
    assert_eq!(records(&folder.ok(by_time))[0]["trials"], "3");
}

#[test]
fn sweep_and_regress_work() {
    let folder = Folder::new();
    folder.write("mine.toml", "version = 1\nprograms = ['fmin']\nmachines = ['cranelift']\nallocators = ['regalloc2', 'ssa']\n");
    folder.ok("sweep mine.toml --out out");
    assert!(
        records(&folder.read("out/mine-rows.csv"))
            .iter()
            .all(|row| row["machine"] == "cranelift")
    );

    folder.ok("regress fmin --machine cranelift -a ssa --baseline base.csv --bless");
    folder.ok("regress --baseline base.csv");
    let ops = &records(&folder.read("base.csv"))[0]["ops"];
    folder.write("base.csv", folder.read("base.csv").replace(ops, "1"));
    assert_eq!(folder.run("regress --baseline base.csv", "").status, 1);
}

#[test]
fn explain_shows_the_real_assembly() {
    let folder = Folder::new();
    let answer = folder.ok("compare fmin --machine cranelift -a regalloc2 -a linear-scan");
    let suggestion = answer.split_once("spillway-wasmtime explain").unwrap().1;
    folder.ok(&format!("explain {}", suggestion.replace("\\\n", "")));
    let page = folder.read("why.html");
    assert!(
        ["mulsd", "xmm0", "rax"]
            .iter()
            .all(|word| page.contains(word))
            && !page.contains("{0}")
    );
}

#[test]
fn what_is_not_webassembly_is_refused() {
    let folder = Folder::new();
    folder.write("sum.iloc", crate::support::SUM);
    assert!(
        folder
            .refused("compare sum.iloc --machine cranelift")
            .contains("WebAssembly")
    );
    folder.write("cut.wasm", &spillway_data::KERNELS[0].wasm[..100]);
    assert!(
        folder
            .refused("compare cut.wasm --machine cranelift")
            .contains("cut.wasm")
    );
}

#[test]
fn an_instruction_that_clears_a_register_names_it_twice() {
    for allocator in crate::ALLOCATORS {
        let listing = Folder::new().ok(&format!("alloc urand --machine cranelift -a {allocator}"));
        let clears = Vec::from_iter(
            listing
                .lines()
                .filter_map(|line| line.split_once(r#""xorpd {0}, ({2} <- {0})", "#)),
        );
        assert!(!clears.is_empty());
        for (_, operands) in clears {
            let (tied, rest) = operands.split_once("[tied 0], ").unwrap();
            assert!(
                rest.starts_with(&format!("{tied} =>")),
                "{allocator}: {operands}"
            );
        }
    }
}

#[test]
fn the_commands_of_the_manual_run() {
    let folder = Folder::new();
    folder.write("tool.wasm", spillway_data::KERNELS[0].wasm);
    folder.write("mine.in", spillway_data::KERNELS[0].inputs[0]);
    let page = include_str!("../../../../docs/wasmtime.md");
    let mut commands = Vec::from_iter(
        page.lines()
            .filter_map(|line| line.strip_prefix("    spillway-wasmtime ")),
    );
    // It takes minutes, and has a test of its own.
    commands.retain(|command| !command.starts_with("reproduce"));
    assert!(commands.len() > 3);
    commands
        .into_iter()
        .for_each(|command| _ = folder.ok(command));
}

#[test]
fn the_default_prices_are_the_fitted_ones() {
    let fitted = records(include_str!(
        "../../../../reports/counts-and-time-prices.csv"
    ));
    let fitted = Vec::from_iter(fitted.iter().map(|row| row["price"].as_str())).join("/");
    assert_eq!(
        fitted.parse(),
        Ok(spillway_ir::MachineKind::cranelift().usual_weights())
    );
}

#[test]
fn the_timed_studies_are_made() {
    let folder = Folder::new();
    folder.ok("reproduce time --quick --programs zeroin --out out");
    for report in [
        "counts-and-time",
        "table-6.3-timed",
        "liu-table-2.2",
        "liu-table-2.3",
        "liu-figure-4.1-timed",
    ] {
        assert!(
            !records(&folder.read(&format!("out/{report}.csv"))).is_empty(),
            "{report}"
        );
    }
}
