//! `regress`.

use spillway_alloc::Spec;
use spillway_ir::MachineKind;

use crate::support::{Folder, Record, SUM, records};

/// A folder with a baseline of `fmin` in `base.csv`.
fn blessed() -> Folder {
    let folder = Folder::new();
    folder.ok("regress fmin -k 8,16 --baseline base.csv --bless");
    folder
}

/// The exit status, and what moved.
fn check(folder: &Folder, options: &str) -> (i32, Vec<Record>) {
    let outcome = folder.run(
        &format!("regress --baseline base.csv --format csv {options}"),
        "",
    );
    (outcome.status, records(&outcome.stdout))
}

/// Keeps the lines of one allocator, and passes them off as another's.
fn relabel(folder: &Folder, from: &str, to: &str) {
    let (text, from) = (folder.read("base.csv"), format!(",{from},,,"));
    let lines = text
        .lines()
        .filter(|line| line.starts_with("version") || line.contains(&from));
    let kept = lines.collect::<Vec<_>>().join("\n");
    folder.write("base.csv", kept.replace(&from, &format!(",{to},,,")));
}

/// The recorded allocators with the fewest and the most operations at k = 8.
fn best_and_worst(folder: &Folder) -> [String; 2] {
    let mut rows = records(&folder.read("base.csv"));
    rows.retain(|row| row["registers"] == "8" && row["trials"].is_empty());
    rows.sort_by_key(|row| row["ops"].parse::<u64>().unwrap());
    [0, rows.len() - 1].map(|at| rows[at]["allocator"].clone())
}

#[test]
fn a_fresh_baseline_has_every_allocator_and_a_search_and_passes() {
    let folder = blessed();
    let rows = records(&folder.read("base.csv"));
    let allocators = Spec::serving(MachineKind::thesis()).count();
    assert_eq!(rows.len(), 2 * (allocators + 1));
    assert_eq!(rows.iter().filter(|row| row["trials"] == "20").count(), 2);
    let compared =
        records(&folder.ok("compare fmin -a classic -a briggs -k 8 --format csv --no-store"));
    let [classic, briggs] = [0, 1].map(|at| compared[at]["ops"].parse::<f64>().unwrap());
    let row = rows
        .iter()
        .find(|row| row["allocator"] == "classic" && row["registers"] == "8")
        .unwrap();
    assert_eq!(
        (&row["ops"], &row["normalised"]),
        (&compared[0]["ops"], &format!("{:.6}", classic / briggs))
    );
    assert!(
        folder
            .ok("regress --baseline base.csv")
            .contains("nothing moved")
    );
    assert!(!folder.path("reports").exists());
}

#[test]
fn a_worse_allocation_fails_unless_it_is_tolerated() {
    // As if the worst allocator had once allocated as the best does.
    let folder = blessed();
    let [best, worst] = best_and_worst(&folder);
    relabel(&folder, &best, &worst);
    let (status, moved) = check(&folder, "-k 8");
    assert_eq!(
        (status, moved.len(), moved[0]["change"].as_str()),
        (1, 1, "worse")
    );
    let number = |column: &str| moved[0][column].parse::<f64>().unwrap();
    let percent = 100.0 * (number("ops") / number("ops_before") - 1.0);
    assert!(percent > 1.0 && (number("percent") - percent).abs() < 1e-3);
    assert_eq!(
        check(&folder, &format!("-k 8 --tolerance {}", percent - 0.01)).0,
        1
    );
    assert_eq!(
        check(&folder, &format!("-k 8 --tolerance {}", percent + 0.01)).0,
        0
    );
    folder.ok("regress --baseline base.csv --bless");
    assert_eq!(check(&folder, ""), (0, vec![]));
}

#[test]
fn a_worse_ratio_alone_fails() {
    let folder = blessed();
    folder.write(
        "base.csv",
        folder
            .read("base.csv")
            .replacen(",1.000000", ",0.999000", 1),
    );
    let (status, moved) = check(&folder, "");
    assert_eq!(
        (
            status,
            &*moved[0]["percent"],
            &*moved[0]["normalised_percent"]
        ),
        (1, "0.0000", "0.1001")
    );
}

#[test]
fn a_gain_passes_and_is_pointed_out() {
    let folder = blessed();
    let [best, worst] = best_and_worst(&folder);
    relabel(&folder, &worst, &best);
    assert!(
        folder
            .ok("regress --baseline base.csv -k 8")
            .contains("only got better")
    );
}

#[test]
fn what_is_gone_fails_and_what_is_new_does_not() {
    let folder = blessed();
    let changes = |(status, moved): (i32, Vec<Record>)| {
        (
            status,
            Vec::from_iter(moved.iter().map(|row| row["change"].clone())),
        )
    };
    assert_eq!(
        changes(check(&folder, "-a briggs -k 8,12")),
        (0, vec!["new".to_owned()])
    );
    relabel(&folder, "classic", "withdrawn");
    assert_eq!(
        changes(check(&folder, "-k 8")),
        (1, vec!["gone".to_owned()])
    );
    assert!(
        folder
            .refused("regress svd --baseline base.csv")
            .contains("records nothing")
    );
}

#[test]
fn a_users_baseline_finds_its_files_from_anywhere_and_keeps_its_other_lines() {
    let folder = Folder::new();
    folder.write("code/sum.iloc", SUM);
    folder.write("code/numbers", "1 2 3 0");
    folder.write("checks/base.csv", "");
    folder.ok("regress code/sum.iloc --input code/numbers --machine flat -a classic -k 8 --baseline checks/base.csv --bless");
    folder.ok("regress fmin -a briggs -k 8 --baseline checks/base.csv --bless");
    let rows = records(&folder.read("checks/base.csv"));
    let first = ["program", "input", "machine"].map(|column| rows[0][column].as_str());
    assert_eq!(
        (rows.len(), first),
        (3, ["../code/sum.iloc", "../code/numbers", "flat"])
    );
    let mut elsewhere = folder.command("regress --baseline base.csv");
    assert!(
        elsewhere
            .current_dir(folder.path("checks"))
            .output()
            .unwrap()
            .status
            .success()
    );
    folder.write("code/numbers", "1 2 3 4 0");
    assert_eq!(
        folder.run("regress --baseline checks/base.csv", "").status,
        1
    );
}

#[test]
fn a_spreadsheet_changes_nothing_and_damage_gets_its_line() {
    let folder = blessed();
    let text = folder.read("base.csv");
    let quoted = |line: &str| format!("\"{}\"\r\n", line.replace(',', "\";\"").replace('.', ","));
    folder.write(
        "base.csv",
        format!(
            "\u{feff}{};;;\r\n",
            String::from_iter(text.lines().map(quoted))
        ),
    );
    assert_eq!(check(&folder, ""), (0, vec![]));
    for (right, wrong, remedy) in [
        (",16,", ",sixteen,", "base.csv:3:1"),
        ("\n1,", "\n2,", "reads version 1"),
        (",ops,", ",count,", "`ops` is missing"),
        (",1.000000", "", "`normalised` must be"),
    ] {
        let damaged = text.replacen(right, wrong, 1);
        folder.write("base.csv", &damaged);
        for line in [
            "regress --baseline base.csv",
            "regress fmin --baseline base.csv --bless",
        ] {
            let message = folder.refused(line);
            assert!(message.contains(remedy), "{message}");
        }
        assert_eq!(folder.read("base.csv"), damaged);
    }
}

#[test]
fn the_default_baseline_is_blessed_and_read_in_the_checkout() {
    let folder = Folder::new();
    assert!(
        folder
            .refused("regress fmin --bless")
            .contains("--baseline FILE")
    );
    folder.write("data/Cargo.toml", "[package]\nname = \"spillway-data\"\n");
    folder.ok("regress fmin -a briggs -k 9 --bless");
    assert_eq!(records(&folder.read("data/baseline.csv")).len(), 1);
    assert!(
        folder
            .ok("regress fmin -a briggs -k 9")
            .contains("nothing moved")
    );
}
