//! `reproduce`.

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
