//! `sweep`, and the options that it shares with `compare` and `tune`.

use crate::support::{Folder, SUM, first_block, records};

#[test]
fn the_manuals_example_runs() {
    let manual = include_str!("../../../../docs/experiments.md");
    let example = first_block(manual, "toml");
    let folder = Folder::new();
    folder.write("blocks.toml", example);
    let outcome = folder.run("sweep blocks.toml --out results", "");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let announced = outcome.stderr.lines().next().unwrap();
    assert!(manual.contains(announced), "{announced}");
    assert!(outcome.stdout.contains("priority block-size=5"));

    let rows = records(&folder.read("results/blocks-rows.csv"));
    let trials: u32 = rows
        .iter()
        .filter_map(|row| row["trials"].parse::<u32>().ok())
        .sum();
    assert_eq!(
        announced,
        format!(
            "blocks: up to {trials} trials, then {} allocations.",
            rows.len()
        )
    );
    for file in [
        "blocks-summary.tex",
        "by-block-size.svg",
        "by-block-size.csv",
        "results.sqlite",
    ] {
        assert!(folder.path("results").join(file).is_file(), "{file}");
    }
}

#[test]
fn paths_are_relative_to_the_file_and_options_override_it() {
    let folder = Folder::new();
    folder.write("study/sum.iloc", SUM);
    folder.write("study/numbers", "1 2 0");
    folder.write(
        "study/own.toml",
        "programs = 'sum.iloc'\ninput = 'numbers'\nregisters = 8\nmachines = ['thesis', 'flat']\n\
         seeds = [2, 3]\n[[series]]\nallocator = 'priority'\nsearch = { budget = 500, runs = 2 }",
    );
    folder.ok("sweep study/own.toml --quick --seed 7 --machine flat --no-store");
    let rows = records(&folder.read("reports/quick/own-rows.csv"));
    let main = ["routine", "machine", "seed", "trials"].map(|column| rows[1][column].as_str());
    assert_eq!((rows.len(), main), (2, ["main", "flat", "7", "40"]));
    assert!(!folder.path("reports/quick/results.sqlite").exists());
}

#[test]
fn a_wrong_file_gets_every_line_before_any_work() {
    let folder = Folder::new();
    folder.write(
        "bad.toml",
        "programs = ['fmin']\nallocators = ['brigs']\nregister = 8\n",
    );
    let message = folder.refused("sweep bad.toml");
    for expected in [
        "bad.toml:2:15",
        "`briggs`?",
        "bad.toml:3:1",
        "`registers`?",
        "^^^",
    ] {
        assert!(message.contains(expected), "{message}");
    }
    assert!(!folder.path("reports").exists());
}

#[test]
fn a_report_that_fails_costs_no_rows() {
    let folder = Folder::new();
    folder.write(
        "x.toml",
        "programs = 'fmin'\nallocators = 'briggs'\nreports = 'table-6.5'",
    );
    assert_eq!(folder.run("sweep x.toml --out reports", "").status, 2);
    assert_eq!(records(&folder.read("reports/x-rows.csv")).len(), 4);
}

#[test]
fn weights_add_a_last_column() {
    let folder = Folder::new();
    for command in ["compare fmin -a classic", "tune fmin --budget 5"] {
        let header = |csv: &str| csv.lines().next().unwrap().to_owned();
        let plain = folder.ok(&format!("{command} -k 8 --format csv"));
        let csv = folder.ok(&format!("{command} -k 8 --format csv --weights 4/2"));
        assert_eq!(header(&csv), header(&plain) + ",cost");
        let even = folder.ok(&format!("{command} -k 8 --format csv --weights 1"));
        assert_eq!(header(&even), header(&csv));
        let row = &records(&csv)[0];
        let [ops, loads, stores, cost] =
            ["ops", "loads", "stores", "cost"].map(|column| row[column].parse::<u64>().unwrap());
        assert!(loads > 0 && cost == ops + 3 * loads + stores);
    }
}

#[test]
fn chosen_columns_keep_lines_apart_and_invent_no_value() {
    let folder = Folder::new();
    let file = "programs = 'fmin'\nregisters = 8\nmachines = ['thesis', 'flat']\nallocators = 'ssa'\n\
                [[table]]\nname = 't'\ncaption = 'Against {baseline}'\n\
                columns = [{ value = 'per_op', of = 'cycles' }, { value = 'better', of = 'cycles' }]";
    folder.write("x.toml", file);
    folder.ok("sweep x.toml --out o");
    assert_eq!(
        folder.read("o/t.csv"),
        "machine,per_op,better\nthesis,,\nflat,,\n"
    );
    assert!(folder.read("o/t.md").contains("Against ssa"));
}

#[test]
fn two_series_cannot_share_a_legend() {
    let folder = Folder::new();
    let series = |allocator| format!("[[series]]\nallocator = '{allocator}'\nlegend = 'L'\n");
    folder.write(
        "x.toml",
        format!("programs = 'fmin'\n{}{}", series("ssa"), series("briggs")),
    );
    let message = folder.refused("sweep x.toml --out o");
    assert!(
        message.contains("two series `L`") && message.contains("x.toml:7"),
        "{message}"
    );
}
