//! `reproduce`.

use std::collections::BTreeSet;

use spillway_harness::Study;
use spillway_results::ReportKind;

use crate::support::{Folder, records};

#[test]
fn table_6_3_has_twelve_cells_from_every_routine() {
    let folder = Folder::new();
    let text = folder.ok("reproduce table-6.3 --quick --programs fmm");
    assert!(
        text.contains("QUICK") && text.contains("176 checked, 176 executed"),
        "{text}"
    );
    let cells = records(&folder.read("reports/quick/table-6.3.csv"));
    let rows = records(&folder.read("reports/quick/table-6.3-routines.csv"));
    assert_eq!((cells.len(), rows.len()), (12, 4 * 4 * 11));
    for cell in cells {
        let log_ops = |version: &str| -> f64 {
            let rows = rows
                .iter()
                .filter(|row| row["registers"] == cell["registers"] && row["version"] == version);
            rows.map(|row| row["ops"].parse::<f64>().unwrap().ln())
                .sum()
        };
        let geomean = ((log_ops(&cell["version"]) - log_ops("CB")) / 11.0).exp();
        assert_eq!(
            (cell["routines"].as_str(), &cell["geomean"]),
            ("11", &format!("{geomean:.4}"))
        );
    }
    for file in [
        "table-6.3.md",
        "table-6.3.tex",
        "figure-6.4.png",
        "figure-6.4.svg",
    ] {
        assert!(folder.path("reports/quick").join(file).is_file(), "{file}");
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let folder = Folder::new();
    for threads in [1, 2] {
        folder.ok(&format!(
            "reproduce table-6.3 --quick --programs rkf45 solve --threads {threads} --out {threads}"
        ));
    }
    for file in [
        "table-6.3.csv",
        "table-6.3-routines.csv",
        "table-6.3.md",
        "figure-6.4.svg",
    ] {
        assert_eq!(
            folder.read(&format!("1/{file}")),
            folder.read(&format!("2/{file}"))
        );
    }
}

#[test]
fn an_allocator_adds_a_row() {
    let csv =
        Folder::new().ok("reproduce table-6.3 --quick --programs fmin -a briggs --format csv");
    let added: Vec<_> = records(&csv)
        .into_iter()
        .filter(|row| row["version"] == "briggs")
        .collect();
    assert_eq!(added.len(), 4);
    assert!(
        added
            .iter()
            .all(|row| row["geomean"] == "1.0000" && row["published_geomean"].is_empty())
    );
}

#[test]
fn a_report_is_the_same_however_it_is_reached() {
    let folder = Folder::new();
    let options = "--quick --programs fmin --no-store";
    let outcome = folder.run(&format!("reproduce all {options} --out all"), "");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_eq!(outcome.stderr.matches("figure-6.4").count(), 1);
    folder.ok(&format!(
        "reproduce figure-6.4 figure-6.7 claims {options} --out named"
    ));
    let files = folder.path("named").read_dir().unwrap().map(Result::unwrap);
    let of_whole_folder = ["index.json", "index.html", ".spillway-checksums.json"];
    for file in files.filter(|file| !of_whole_folder.iter().any(|it| file.file_name() == *it)) {
        let in_group = folder.path("all").join(file.file_name());
        assert!(
            std::fs::read(file.path()).unwrap() == std::fs::read(in_group).unwrap(),
            "{file:?}"
        );
    }
    assert!(folder.read("named/figure-6.7.csv").contains("fmin"));
}

#[test]
fn several_studies_print_one_document() {
    let folder = Folder::new();
    let alone = folder.ok("reproduce table-5.2 --format json");
    let both = folder.ok("reproduce table-5.1 table-5.2 --format json");
    let [alone, both] = [alone, both].map(|text| text.parse::<serde_json::Value>().unwrap());
    assert_eq!(both["table-5.2"], alone);
    let cells = records(&folder.ok("reproduce table-5.1 table-5.2 --format csv"));
    let table = records(&folder.read("reports/table-5.2.csv"));
    let cells = cells.iter().filter(|cell| cell["report"] == "table-5.2");
    assert_eq!(cells.count(), table.len() * table[0].len());
}

#[test]
fn a_closed_pipe_stops_no_study() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("reproduce table-5.1 table-5.2");
    assert!(command.stdout(writer).output().unwrap().status.success());
    assert!(folder.path("reports/table-5.2.csv").is_file());
}

#[test]
fn the_built_in_reports_are_those_that_the_bundled_files_name() {
    let studies = Study::all().iter();
    let named = studies.filter(|study| study.report.kind == ReportKind::BuiltIn);
    let named = BTreeSet::from_iter(named.map(Study::name));
    assert_eq!(named, spillway_report::built_in_names().collect());
}
