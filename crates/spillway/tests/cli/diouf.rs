//! The decoupled allocators: proofs, annotation files and LP files.

use crate::support::{Folder, Record, records};

fn number(row: &Record, column: &str) -> u64 {
    row[column].parse().unwrap()
}

fn compare(folder: &Folder, flags: &str) -> Vec<Record> {
    records(&folder.ok(&format!(
        "compare solve --machine flat --format csv {flags}"
    )))
}

#[test]
fn a_result_is_proven_or_gives_a_gap_that_holds() {
    let folder = Folder::new();
    let (proven, cut) = (
        compare(&folder, "-k 6 -a optimal-spill"),
        compare(&folder, "-k 6 -a optimal-spill:rows=0"),
    );
    assert!(
        proven
            .iter()
            .all(|row| row["proven"] == "true" && row["gap"] == "0.000")
    );
    assert!(cut.iter().any(|row| row["proven"] == "false"));
    for (best, cut) in proven.iter().zip(&cut) {
        let (least, cost) = (
            number(best, "spill_cost") as f64,
            number(cut, "spill_cost") as f64,
        );
        assert!(
            cost * (1.0 - cut["gap"].parse::<f64>().unwrap() / 100.0) <= least && least <= cost
        );
    }
    for allocator in [
        "linear-scan",
        "iterated-optimal",
        "clustering",
        "ssa-colouring",
        "split",
    ] {
        for (best, row) in proven
            .iter()
            .zip(compare(&folder, &format!("-k 6 -a {allocator}")))
        {
            assert!(
                number(&row, "spill_cost") >= number(best, "spill_cost"),
                "{allocator}"
            );
        }
    }
}

#[test]
fn the_online_stage_obeys_its_file_at_any_k_without_the_solver() {
    let folder = Folder::new();
    let offline = records(&folder.ok("annotate solve -k 8 -o solve.toml --format csv"));
    let counts =
        |flags: &str| Vec::from_iter(compare(&folder, flags).iter().map(|row| number(row, "ops")));
    // With `rows=0`, a stage of its own would find something else.
    let obeying = "-a split:rows=0 --annotations solve.toml";
    assert_eq!(
        counts(&format!("-k 8,6,12 {obeying}")),
        counts("-k 8,6,12 -a split:offline-k=8")
    );
    assert_ne!(counts("-k 8 -a split"), counts("-k 8 -a split:rows=0"));
    for row in compare(&folder, &format!("-k 8 {obeying}")) {
        let planned = offline
            .iter()
            .find(|it| it["routine"] == row["routine"])
            .unwrap();
        assert!(number(&row, "spill_cost") <= number(planned, "spill_cost"));
    }
    assert_eq!(
        folder.ok(&format!("run solve --machine flat -k 5 {obeying}")),
        folder.ok("run solve")
    );
}

#[test]
fn an_annotation_for_other_code_is_refused_by_name() {
    let folder = Folder::new();
    assert!(
        folder
            .refused("annotate solve -k 8 -a split:offline-k=6 -o x.toml")
            .contains("by -k")
    );
    folder.ok("annotate solve -k 8 -o solve.toml");
    let text = folder.read("solve.toml");
    folder.write("later.toml", text.replace("version = 1", "version = 2"));
    folder.write(
        "unknown.toml",
        text.replacen("spill = [\"", "spill = [\"9999@1\", \"", 1),
    );
    folder.write(
        "wrong.toml",
        text.replacen("spill = [\"", "spill = [\"r7\", \"", 1),
    );
    for (flags, message) in [
        (
            "solve --no-opt --annotations solve.toml",
            "`decomp` was made for other code",
        ),
        ("svd --annotations solve.toml", "no annotation for `svd`"),
        ("solve --annotations later.toml", "later.toml:1:11"),
        ("solve --annotations unknown.toml", "names `9999@1`"),
        ("solve --annotations wrong.toml", "such as 7@12"),
        ("solve --annotations none.toml", "cannot read none.toml"),
    ] {
        let error = folder.refused(&format!("run -a split --machine flat -k 8 {flags}"));
        assert!(error.contains(message), "{flags}: {error}");
    }
    assert!(
        folder
            .refused("annotate solve --machine riscv64 -o x.toml")
            .contains("--machine flat")
    );
}

#[test]
fn the_lp_file_has_a_row_for_the_one_overfull_point() {
    let folder = Folder::new();
    let body = "read => r1\n read => r2\n read => r3\n add r3, r3 => r4\n write r4\n write r2\n write r1\n ret";
    folder.write(
        "own.iloc",
        format!(".iloc 1\n.start main\n.routine main\n{body}"),
    );
    let model = folder.ok("model own.iloc -k 3 --no-opt");
    assert!(
        model.contains("+ 2 s0_0_at_1\n")
            && model.contains("Subject To\n  c0: + s0_0_at_1 + s0_1_at_2 >= 1\nBinary"),
        "{model}"
    );
    assert!(
        folder
            .refused("model own.iloc -k 3 -o own.iloc")
            .contains("write to another file")
    );
}
