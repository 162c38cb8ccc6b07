//! `index.html`. How it behaves in a browser is among the outside tests.

use crate::support::Folder;

#[test]
fn the_index_has_the_reports_of_every_run_whose_files_remain() {
    let folder = Folder::new();
    folder.ok("reproduce table-5.2 figure-6.1 --programs fmin --out out");
    folder.ok("reproduce table-6.3 --quick --programs fmin --seed 4 --out out");
    let page = folder.read("out/index.html");
    for wanted in [
        "<code>spillway reproduce table-6.3 --seed 4 --quick --programs fmin</code>",
        r#"<img src="figure-6.1.png""#,
        "table-6.3-routines.csv: ",
        ">Pub.</th>",
        r#"id="report-table-5.2""#,
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    assert!(!page.contains("://"));
    for extension in ["csv", "png", "svg", "pdf"] {
        std::fs::remove_file(folder.path(&format!("out/figure-6.1.{extension}"))).unwrap();
    }
    folder.ok("reproduce table-5.2 --out out");
    let page = folder.read("out/index.html");
    assert!(!page.contains("figure-6.1") && page.contains("--seed 4"));
    assert_eq!(page.matches(r#"id="report-table-5.2""#).count(), 1);
}

#[test]
fn someone_else_s_files_are_left_alone() {
    for (file, text) in [
        ("index.html", "<h1>Mine</h1>"),
        ("index.json", "[1]"),
        ("index.json", r#"{"version":1,"reports":[],"by":"me"}"#),
        ("index.json", r#"{"version":2,"reports":[]}"#),
    ] {
        let folder = Folder::new();
        folder.write(file, text);
        let outcome = folder.run("reproduce table-5.2 --out .", "");
        assert!(
            outcome.status == 0 && outcome.stderr.contains("move it away"),
            "{}",
            outcome.stderr
        );
        assert_eq!(folder.read(file), text);
        assert!(folder.path("table-5.2.csv").exists());
    }
}
