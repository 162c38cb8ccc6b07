//! `index.html`. How it behaves in a browser is among the outside tests.

use crate::support::{Folder, Record, records};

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

/// Each `mean` of a table is the geometric mean of the `ratio`s in its rows, for the lines
/// that are wanted.
fn assert_averaged(
    folder: &Folder,
    report: &str,
    (mean, ratio): (&str, &str),
    is_wanted: impl Fn(&Record) -> bool,
) {
    let routines = records(&folder.read(&format!("{report}-routines.csv")));
    let mut lines = records(&folder.read(&format!("{report}.csv")));
    lines.retain(is_wanted);
    assert!(
        lines
            .iter()
            .any(|line| !["", "1.0000"].contains(&line[mean].as_str())),
        "{report} {mean}"
    );
    for line in lines {
        let series = line.get("version").unwrap_or_else(|| &line["allocator"]);
        let is_behind = |row: &&Record| {
            let agrees = |key| line.get(key).is_none_or(|value| *value == row[key]);
            row.get("version").unwrap_or(&row["allocator"]) == series
                && agrees("machine")
                && agrees("registers")
        };
        let ratios = routines
            .iter()
            .filter(is_behind)
            .filter_map(|row| row[ratio].parse().ok());
        let logs = Vec::from_iter(ratios.map(f64::ln));
        let found = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        let agrees = line[mean].parse().map_or(logs.is_empty(), |mean: f64| {
            (found / mean - 1.0).abs() < 3e-4
        });
        assert!(agrees, "{report}: {ratio} gives {found} for {line:?}");
    }
}

#[test]
fn the_rows_behind_a_study_have_the_ratios_that_it_averages() {
    let folder = Folder::new();
    let studies = [
        "table-6.3",
        "rematerialization",
        "scheduling",
        "diouf-spill-cost",
        "best-other-input",
    ];
    let names = studies.join(" ");
    folder.ok(&format!(
        "reproduce {names} tuned-briggs other-input --quick --programs fmin --programs seval --out ."
    ));
    for study in studies {
        let mean = if study == "diouf-spill-cost" {
            "executed"
        } else {
            "geomean"
        };
        assert_averaged(&folder, study, (mean, "ratio"), |_| true);
    }
    assert_averaged(&folder, "scheduling", ("cycles", "cycles_ratio"), |_| true);
    assert_averaged(
        &folder,
        "diouf-spill-cost",
        ("cost", "spill_cost_ratio"),
        |_| true,
    );
    for (study, column, baseline, ratio) in [
        ("tuned-briggs", "relative_to", "CB", "ratio"),
        ("tuned-briggs", "relative_to", "CB-tuned", "ratio_to_tuned"),
        ("other-input", "against", "CB", "ratio"),
        ("other-input", "against", "EC", "ratio_to_engineered"),
    ] {
        assert_averaged(&folder, study, ("geomean", ratio), |line| {
            line[column] == baseline
        });
    }
}

const OWN: &str = r#"
version = 1
programs = ["fmin", "seval"]
registers = [8]
weights = "3/2"
baseline = "second"

[[series]]
label = "first"
allocator = "engineered:l=4,2"
vary = { block-size = [1, 5] }

[[series]]
label = "second"
allocator = "briggs"

[[table]]
name = "means"
routines = true
columns = [
    { value = "allocator" },
    { value = "geomean" },
    { value = "geomean", of = ["loads", "stores"], name = "memory" },
]

[[figure]]
name = "bars"
x = "program"
"#;

#[test]
fn a_user_s_sweep_has_its_ratios_links_and_allocators_after_a_later_run() {
    let folder = Folder::new();
    folder.write("own.toml", OWN);
    folder.ok("sweep own.toml --out .");
    assert_averaged(&folder, "means", ("geomean", "ratio"), |_| true);
    assert_averaged(&folder, "means", ("memory", "loads_stores_ratio"), |_| true);
    folder.ok("reproduce table-5.2 --out .");
    let page = folder.read("index.html");
    for wanted in [
        "<summary>Your own</summary>",
        r##"Figures of the same experiment: <a href="#report-bars">"##,
        r##"Tables of the same experiment: <a href="#report-means">"##,
        "Its series differ in block-size. <code>engineered:local-registers=4/2</code>",
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    let bars = records(&folder.read("bars.csv"));
    let means = (0..bars.len()).filter(|&at| bars[at]["x"].is_empty());
    let means = Vec::from_iter(means.map(|at| at.to_string())).join(" ");
    assert!(means.starts_with("2 5"), "{means}");
    assert!(page.contains(&format!(r#""bars.csv" data-summaries="{means}""#)));
    assert_eq!(page.matches(">second</dt><dd>Chaitin-Briggs").count(), 1);
}

#[test]
fn summaries_are_not_found_by_their_names() {
    let folder = Folder::new();
    folder.ok("import fmin -o TOTAL.iloc");
    let studies = "table-6.1 table-6.6 diouf-inclusion";
    folder.ok(&format!(
        "reproduce {studies} --quick --programs TOTAL.iloc --programs seval --static --out ."
    ));
    let page = folder.read("index.html");
    let marks = |report: &str| {
        let section = page
            .split("<section")
            .find(|it| it.starts_with(&format!(" id=\"report-{report}\"")));
        let marks = section.unwrap().split("data-summaries=\"").skip(1);
        Vec::from_iter(marks.map(|rest| rest.split('"').next().unwrap().to_owned()))
    };
    let positions = |report: &str, label: &str| {
        let rows = records(&folder.read(&format!("{report}.csv")));
        let found = (0..rows.len()).filter(|&at| rows[at]["registers"] == label);
        Vec::from_iter(found.map(|at| at.to_string())).join(" ")
    };
    assert_eq!(
        records(&folder.read("table-6.1.csv"))[0]["program"],
        "TOTAL"
    );
    assert_eq!(marks("table-6.1"), ["2", "2"]);
    let (last, fifths) = (
        positions("diouf-inclusion", "All"),
        positions("table-6.6", "all"),
    );
    assert!(!last.is_empty() && fifths.starts_with("4 9 "));
    assert_eq!(marks("diouf-inclusion"), [last.as_str(); 2]);
    assert_eq!(marks("table-6.6"), ["", &fifths]);
}
