//! `compare`, `tune`, `run`, `alloc`, `import` and `list`.

use crate::support::{Folder, Record, SUM, exiting_with, records};

const COLUMNS: &str = "program,routine,allocator,machine,registers,size,base,ops,loads,stores,copies,remats,jumps,micros";

fn ops(row: &Record) -> u64 {
    row["ops"].parse().unwrap()
}

#[test]
fn compare_has_a_row_for_each_routine_allocator_and_k() {
    let csv = Folder::new()
        .ok("compare rkf45 rkf45 -a classic -a engineered -a classic -k 8,16,8 --format csv");
    assert_eq!(csv.lines().next(), Some(COLUMNS));
    assert_eq!(records(&csv).len(), 3 * 2 * 2);
}

#[test]
fn the_summary_divides_by_the_baseline_even_if_it_is_not_asked_for() {
    let folder = Folder::new();
    let rows = records(&folder.ok("compare zeroin -a classic -a engineered -k 8 --format csv"));
    let ratio = format!("{:.4}", ops(&rows[0]) as f64 / ops(&rows[1]) as f64);
    let text = folder.ok("compare zeroin -a classic -k 8 --relative-to engineered");
    assert!(
        text.contains("relative to engineered") && text.contains(&ratio),
        "{text}"
    );
}

#[test]
fn on_the_flat_machine_the_summary_ranks_the_peers_too() {
    let text = Folder::new().ok("compare svd --machine flat -k 8");
    let (_, summary) = text.split_once("relative to briggs").unwrap();
    let mut lines: Vec<Vec<&str>> = (summary.lines().filter(|line| line.starts_with("8 ")))
        .map(|line| line.split_whitespace().collect())
        .collect();
    lines.sort_by_key(|cells| cells[4]);
    let ranks: Vec<_> = lines.iter().map(|cells| cells[1]).collect();
    assert_eq!(ranks, ["1", "2", "3", "4", "5", "6"], "{summary}");
    assert_eq!(lines[5][2], "regalloc2-fast");
}

#[test]
fn a_tuned_result_replays_from_its_allocator_text() {
    let folder = Folder::new();
    let csv = folder.ok("tune zeroin -a priority:trim=on -k 8 --budget 30 --format csv");
    assert_eq!(csv.lines().next().unwrap(), format!("{COLUMNS},trials"));
    let tuned = &records(&csv)[0];
    assert_eq!(tuned["trials"], "30");
    assert!(tuned["allocator"].contains("trim=on"));
    let replay = folder.ok(&format!(
        "compare zeroin -a {} -k 8 --format csv",
        tuned["allocator"]
    ));
    assert_eq!(ops(&records(&replay)[0]), ops(tuned));
}

#[test]
fn tuning_a_preset_never_makes_it_worse() {
    let folder = Folder::new();
    let tuned = records(&folder.ok("tune solve -a engineered -k 32 --budget 2 --format csv"));
    let plain = records(&folder.ok("compare solve -a engineered -k 32 --format csv"));
    assert_eq!(tuned.len(), 2);
    assert!(
        tuned
            .iter()
            .zip(&plain)
            .all(|(tuned, plain)| ops(tuned) <= ops(plain))
    );
}

#[test]
fn a_routines_search_depends_on_the_seed_and_not_on_its_company() {
    let folder = Folder::new();
    let found = |rest: &str| {
        let rows = records(&folder.ok(&format!("tune {rest} --budget 80 --format csv")));
        let row = rows
            .iter()
            .find(|row| row["routine"] == "fmin" && row["registers"] == "8");
        row.unwrap()["allocator"].clone()
    };
    assert_eq!(found("fmin -k 8"), found("zeroin fmin -k 16,8"));
    assert_ne!(found("fmin -k 8"), found("fmin -k 8 --seed 2"));
}

#[test]
fn allocated_text_runs_with_the_counts_that_compare_gives() {
    let folder = Folder::new();
    let expected = folder.ok("run svd");
    folder.ok("alloc svd -a engineered -k 8 -o svd.iloc");
    let input = spillway_data::kernel("svd").unwrap().inputs[0];
    assert_eq!(
        folder.run("run svd.iloc --stats stats.csv", input).stdout,
        expected
    );
    let stats = records(&folder.read("stats.csv"));
    let compared = records(&folder.ok("compare svd -a engineered -k 8 --format csv"));
    assert_eq!(
        ops(stats.iter().find(|row| row["routine"] == "svd").unwrap()),
        ops(&compared[0])
    );
    assert_eq!(
        folder.ok("run svd -a briggs -k 6 --no-opt --machine flat"),
        expected
    );
    assert_ne!(folder.ok("run svd --input second"), expected);
}

#[test]
fn imported_text_measures_as_its_module_does() {
    let folder = Folder::new();
    folder.ok("import zeroin -o copy.iloc");
    folder.write("input", spillway_data::kernel("zeroin").unwrap().inputs[0]);
    let rows =
        records(&folder.ok("compare zeroin copy.iloc -a briggs -k 8 --input input --format csv"));
    let both: Vec<_> = rows
        .iter()
        .filter(|row| row["routine"] == "zeroin")
        .map(ops)
        .collect();
    assert_eq!(both, [both[0]; 2]);
}

#[test]
fn a_users_program_has_stdin_stdout_and_the_exit_status() {
    let folder = Folder::new();
    folder.write("sum.iloc", exiting_with(3));
    let outcome = folder.run("run sum.iloc -a classic -k 4", "20 22 0");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (3, "42\n"));
}

#[test]
fn stdin_is_recorded_for_every_run_of_every_program() {
    let folder = Folder::new();
    folder.write("a/sum.iloc", SUM);
    folder.write("b/sum.iloc", SUM);
    let outcome = folder.run(
        "compare a/sum.iloc b/sum.iloc -a briggs -k 4 --format csv",
        "1 2 0",
    );
    let rows = records(&outcome.stdout);
    let seen: Vec<_> = rows
        .iter()
        .map(|row| (row["program"].as_str(), ops(row)))
        .collect();
    assert_eq!(
        seen,
        [
            ("a/sum.iloc", 0),
            ("a/sum.iloc", 14),
            ("b/sum.iloc", 0),
            ("b/sum.iloc", 14)
        ]
    );
}

#[test]
fn utf_16_reads_as_utf_8_does() {
    let folder = Folder::new();
    let marked = format!("\u{feff}{}", SUM.replace('\n', "\r\n"));
    folder.write(
        "sum.iloc",
        marked
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(folder.run("run sum.iloc", "5 0").stdout, "5\n");
}

#[test]
fn every_list_starts_with_names() {
    let folder = Folder::new();
    for (what, member) in [
        ("allocators", "engineered"),
        ("parameters", "block-size"),
        ("programs", "applu"),
        ("experiments", "table-6.3"),
        ("machines", "flat"),
        ("strategies", "hill-climb"),
    ] {
        let csv = folder.ok(&format!("list {what} --format csv"));
        assert!(csv.starts_with("name,"), "{csv}");
        assert!(
            records(&csv).iter().any(|row| row["name"] == member),
            "{csv}"
        );
    }
}
