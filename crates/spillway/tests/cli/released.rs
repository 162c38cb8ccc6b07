//! What the first release stored still opens whole. The files in `tests/released` are never remade.

use crate::support::{Folder, records};

fn folder() -> Folder {
    Folder::copy_of("released")
}

#[test]
fn a_store_keeps_every_row_when_a_sweep_adds_to_it() {
    let folder = folder();
    let released = folder.read("store-export.csv");
    assert_eq!(folder.ok("store export --store store.sqlite"), released);
    folder.ok("sweep experiment.toml --store store.sqlite --out out");
    folder.ok("merge store.sqlite --store merged.sqlite");
    for store in ["store.sqlite", "merged.sqlite"] {
        let exported = folder.ok(&format!("store export --store {store}"));
        assert!(exported.len() > released.len());
        for row in released.lines() {
            assert!(exported.lines().any(|line| line == row), "{row}");
        }
    }
}

#[test]
fn iloc_runs_with_the_same_counts() {
    let folder = folder();
    let output = folder.ok("run allocated.iloc --stats stats.csv");
    assert_eq!(folder.read("stats.csv"), folder.read("allocated-stats.csv"));
    assert_eq!(folder.ok("run unallocated.iloc"), output);
}

#[test]
fn a_baseline_passes() {
    let verdict = folder().ok("regress --baseline baseline.csv");
    assert_eq!(verdict, "Checked 6 counts: nothing moved.\n");
}

#[test]
fn an_annotation_still_names_its_code() {
    let line = "compare zeroin --machine flat -k 6 -a split --format csv";
    let folder = folder();
    let ops = |line: &str| records(&folder.ok(line))[0]["ops"].clone();
    assert_eq!(
        ops(&format!("{line} --annotations annotation.toml")),
        ops(line)
    );
}

#[test]
fn an_experiment_file_gives_the_same_rows() {
    let folder = folder();
    folder.ok("sweep experiment.toml --out out");
    assert_eq!(
        folder.read("out/experiment-rows.csv"),
        folder.read("experiment-rows.csv")
    );
}

#[test]
fn a_machine_file_is_accepted() {
    let rows = records(&folder().ok("compare urand --machine tiny.toml -a briggs --format csv"));
    assert_eq!(
        (&rows[0]["machine"][..], &rows[0]["registers"][..]),
        ("tiny", "6")
    );
}

#[test]
fn an_index_keeps_its_reports() {
    let folder = folder();
    let reports = |text: String| {
        let index: serde_json::Value = text.parse().unwrap();
        index["reports"].as_array().unwrap().clone()
    };
    let released = reports(folder.read("index.json"));
    folder.write("out/index.json", folder.read("index.json"));
    for file in released
        .iter()
        .flat_map(|report| report["files"].as_array().unwrap())
    {
        folder.write(&format!("out/{}", file.as_str().unwrap()), "kept\n");
    }
    folder.ok("reproduce table-5.1 --out out");
    let now = reports(folder.read("out/index.json"));
    assert_eq!(now.len(), released.len() + 1);
    assert!(released.iter().all(|report| now.contains(report)));
}
