//! The manual's results against `reports/` and `data/originals/`, and its parameters against the registry.
//!
//! `SPILLWAY_BLESS=1` rewrites `reports/README.md`. The other pages are only compared.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::support::{Folder, Record, records};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Each table of a page, as the title above it and its rows of cells. The first row is the heading.
fn tables(page: &str) -> Vec<(&str, Vec<Vec<&str>>)> {
    let (mut tables, mut title) = (Vec::new(), "");
    for paragraph in page.split("\n\n").map(str::trim) {
        if paragraph.starts_with('#') {
            title = paragraph.lines().next().unwrap();
        } else if paragraph.starts_with('|') {
            let rows = paragraph.lines().filter(|line| !line.starts_with("|--"));
            let cells =
                |line| Vec::from_iter(str::trim_matches(line, '|').split('|').map(str::trim));
            tables.push((title, rows.map(cells).collect()));
        }
    }
    tables
}

/// For each k and version in a file of routines' counts, a row of means over the routines.
fn means(routines: &[Record]) -> Vec<Record> {
    let case = |row: &Record| ["program", "routine", "registers"].map(|key| row[key].clone());
    let baseline = routines.iter().filter(|row| row["version"] == "CB");
    let baseline = BTreeMap::from_iter(baseline.map(|row| (case(row), number(&row["ops"]))));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in routines {
        let k: u32 = row["registers"].parse().unwrap();
        let group = groups.entry((Reverse(k), &row["version"]));
        group.or_default().push(row);
    }
    let means = groups.into_iter().map(|((Reverse(k), version), rows)| {
        let count = rows.len() as f64;
        let sum = |of: &dyn Fn(&Record) -> f64| rows.iter().map(|row| of(row)).sum::<f64>();
        let log_ratio = |row: &Record| (number(&row["ops"]) / baseline[&case(row)]).ln();
        let mean = sum(&log_ratio) / count;
        let deviation = (sum(&|row| (log_ratio(row) - mean).powi(2)) / (count - 1.0)).sqrt();
        let overhead = sum(&|row| number(&row["ops"]) / number(&row["base"]) - 1.0) / count;
        let figures = [
            ("registers", k.into()),
            ("routines", count),
            ("geomean", mean.exp()),
            ("geo_stddev", deviation.exp()),
            ("times_sigma", (mean + deviation).exp()),
            ("over_sigma", (mean - deviation).exp()),
            ("overhead_percent", 100.0 * overhead),
        ];
        let mut row = Record::from(figures.map(|(key, value)| (key.into(), value.to_string())));
        row.insert("version".into(), version.clone());
        row
    });
    means.collect()
}

/// What a query selects, in the order of the report's rows.
///
/// A query is terms `key=value`, separated by `;`, of which a later one overrides an earlier.
/// `report` names a CSV file and `show` its column. Any other term keeps the rows that have that
/// value, or one of the values that ` or ` separates. `span` keeps the least and greatest result.
///
/// The file is in `reports`, or else in `folder`. A file of routines stands for its [`means`], over
/// those of the program `only`, or of all programs `without` one, or of at least `least_size`.
fn select(query: &str) -> Vec<String> {
    let terms = query.split(';').map(str::trim).filter(|it| !it.is_empty());
    let mut terms = BTreeMap::from_iter(terms.map(|it| it.split_once('=').unwrap_or((it, ""))));
    let [report, show, span] = ["report", "show", "span"].map(|key| terms.remove(key));
    let (folder, report) = (terms.remove("folder").unwrap_or("reports"), report.unwrap());
    let mut rows = records(&read(&format!("{folder}/{report}.csv")));
    if report.ends_with("-routines") {
        let [only, without, least] = ["only", "without", "least_size"].map(|key| terms.remove(key));
        rows.retain(|row| {
            only.is_none_or(|program| row["program"] == program)
                && without.is_none_or(|program| row["program"] != program)
                && least.is_none_or(|size| number(&row["size"]) >= number(size))
        });
        rows = means(&rows);
    }
    for (column, values) in terms {
        rows.retain(|row| values.split(" or ").any(|value| row[column] == value));
    }
    let shown = |row: &Record| Vec::from_iter(show.unwrap().split(',').map(|it| row[it].clone()));
    let mut values = Vec::from_iter(rows.iter().flat_map(shown));
    if span.is_some() {
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
        values.drain(1..values.len() - 1);
    }
    values
}

fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

fn figures(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_matches(['(', ')', '%', ',', '.']));
    words.filter(|word| word.parse::<f64>().is_ok())
}

/// Whether each figure is its value, rounded. The values are rounded too, so a tie goes either way.
fn agree(figures: &[&str], values: &[String]) -> bool {
    let is_rounded = |(figure, value): (&&str, &String)| {
        let decimals = figure.split_once('.').map_or(0, |it| it.1.len());
        (number(figure) - number(value)).abs() <= 0.5001 / 10f64.powi(decimals as i32)
    };
    figures.len() == values.len() && figures.iter().zip(values).all(is_rounded)
}

/// The lines `label => query` of a paragraph of `docs.txt`.
fn labelled(paragraph: &str) -> Vec<(&str, &str)> {
    let lines = paragraph.lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.filter_map(|line| line.split_once("=>"));
    Vec::from_iter(pairs.map(|(label, query)| (label.trim(), query)))
}

#[test]
fn the_results_are_those_of_the_reports() {
    let mut faults = Vec::new();
    for paragraph in include_str!("docs.txt").split("\n\n") {
        let lines = labelled(paragraph);
        let Some(&(place, common)) = lines.first() else {
            continue;
        };
        let (name, corner) = place.split_once(": ").unwrap_or((place, ""));
        let page = read(name);
        if corner.is_empty() {
            let prose = Vec::from_iter(page.split_whitespace()).join(" ");
            for (lead, query) in &lines[1..] {
                let (_, rest) = prose.split_once(lead).expect(lead);
                let values = select(&format!("{common};{query}"));
                let found = Vec::from_iter(figures(rest).take(values.len().max(1)));
                if !agree(&found, &values) {
                    faults.push(format!("{name}: `{lead}` has {found:?}, for {values:?}"));
                }
            }
            continue;
        }

        let mut tables = tables(&page).into_iter().map(|table| table.1);
        let table = tables.find(|rows| rows[0][0] == corner).expect(place);
        let (heading, body) = table.split_first().unwrap();
        let (columns, rows): (Vec<_>, Vec<_>) =
            lines[1..].iter().partition(|it| it.0.starts_with('|'));
        let titles = columns
            .iter()
            .map(|it: &&(&str, &str)| it.0.trim_start_matches("| "));
        assert_eq!(heading[1..], Vec::from_iter(titles), "{place}");
        assert_eq!(body.len(), rows.len(), "{place}: rows");
        for (cells, (label, row)) in body.iter().zip(rows) {
            assert!(cells[0].starts_with(label), "{place}: {label}");
            assert_eq!(cells.len(), heading.len(), "{place}: {label}");
            for (cell, (title, column)) in cells[1..].iter().zip(&columns) {
                let values = select(&format!("{common};{column};{row}"));
                if !agree(&Vec::from_iter(figures(cell)), &values) {
                    faults.push(format!(
                        "{place}: {label} {title} is {cell}, for {values:?}"
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_originals_table_follows_from_their_routines() {
    let table = records(&read("data/originals/table-6.3.csv"));
    let mut means = means(&records(&read("data/originals/table-6.3-routines.csv")));
    means.retain(|row| row["version"] != "CB");
    assert_eq!((table.len(), means.len()), (12, 12));
    for mean in means {
        let (k, version) = (&mean["registers"], &mean["version"]);
        let is_it = |row: &&Record| row["registers"] == *k && row["version"] == *version;
        let row = table.iter().find(is_it).unwrap();
        for column in [
            "routines",
            "geomean",
            "geo_stddev",
            "times_sigma",
            "over_sigma",
        ] {
            let value = [mean[column].clone()];
            assert!(agree(&[&row[column]], &value), "{column}: {row:?} {mean:?}");
        }
        let query =
            format!("report=table-6.3; registers={k}; version={version}; show=published_geomean");
        assert_eq!(select(&query), [row["published_geomean"].as_str()]);

        // A bootstrap interval is random, but lies near the one that a normal distribution gives.
        let log = |row: &Record, column: &str| number(&row[column]).ln();
        let margin = 1.96 * log(&mean, "geo_stddev") / number(&mean["routines"]).sqrt();
        for (end, expected) in [("ci_low", -1.0), ("ci_high", 1.0)] {
            let margins = (log(row, end) - log(&mean, "geomean")) / margin;
            assert!((margins - expected).abs() < 0.2, "{end}: {row:?}");
        }
    }
}

#[test]
fn the_verdicts_are_those_of_the_claims() {
    let (page, claims) = (
        read("docs/results.md"),
        records(&read("reports/claims.csv")),
    );
    let rows = Vec::from_iter(tables(&page).into_iter().flat_map(|table| table.1));
    let pairs = include_str!("docs.txt")
        .lines()
        .filter_map(|line| line.split_once(" <= "));
    let (labels, phrases): (Vec<_>, Vec<_>) = pairs.unzip();
    assert_eq!(phrases.len(), claims.len());
    for ((label, phrase), claim) in labels.iter().zip(phrases).zip(claims) {
        assert!(claim["claim"].contains(phrase), "{phrase}");
        let row = rows
            .iter()
            .find(|row| row[1].contains(label.trim()))
            .expect(label);
        let verdict = row[2].to_lowercase();
        assert!(verdict.starts_with(&claim["verdict"]), "{label}: {claim:?}");
    }
}

/// The words of a cell that are set as code.
fn code(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

/// A table with a column of parameters lists all those of an allocator: the one that starts the
/// row, or else the one in the title above. A default is in its own column, or after `=`.
#[test]
fn the_parameters_are_those_of_the_registry() {
    let registry = records(&Folder::new().ok("list parameters --format csv"));
    let mut documented = BTreeSet::new();
    for name in ["allocators", "decoupled", "protocol", "scheduling", "ssa"] {
        let page = read(&format!("docs/{name}.md"));
        for (title, rows) in tables(&page) {
            let column = |name| rows[0].iter().position(|it| it.starts_with(name));
            let Some(names) = column("Parameter") else {
                continue;
            };
            for row in &rows[1..] {
                let cell = |name| column(name).map(|at| row[at].trim_matches('`'));
                let family = cell("Allocator").or(code(title).next()).expect(title);
                for word in code(row[names]) {
                    let (key, default) = word
                        .split_once('=')
                        .map_or((word, cell("Default")), |it| (it.0, Some(it.1)));
                    let mut known = registry.iter().filter(|it| it["family"] == family);
                    let known = known.find(|it| it["name"] == key);
                    let known = known.unwrap_or_else(|| panic!("{family} has no {key}"));
                    for (column, stated) in [("default", default), ("letter", cell("Letter"))] {
                        assert!(
                            stated.is_none_or(|it| it == known[column]),
                            "{name}.md: {column} of {known:?}"
                        );
                    }
                    documented.insert(known);
                }
            }
        }
    }
    // The parameters of these are described in prose.
    let in_prose = ["all", "best", "chaitin", "regalloc2", "regalloc2-fast"];
    for parameter in &registry {
        let is_in_prose =
            in_prose.contains(&parameter["family"].as_str()) || parameter["name"] == "formula";
        assert!(
            is_in_prose || documented.contains(parameter),
            "no table has {parameter:?}"
        );
    }
}

/// Whether git keeps a file of `reports/`. The last pattern that matches decides.
fn is_committed(ignored: &str, file: &str) -> bool {
    let matches = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => file.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
        None => pattern == file,
    };
    let mut patterns = ignored
        .lines()
        .filter_map(|line| line.split_once("/reports/"));
    patterns
        .rfind(|it| matches(it.1))
        .is_none_or(|it| it.0 == "!")
}

const INTRODUCTION: &str = "\
# Reports

`spillway reproduce all` writes these reports, but for those of running time.
[Results](../docs/results.md) says what to make of them.
The repository keeps each study's summary, and one picture of each figure. A study's command also writes its tables as
LaTeX, its figures as PNG, SVG and PDF, the rows behind them, and `index.html`, a page that shows the reports together.

<!-- Generated from index.json by `SPILLWAY_BLESS=1 cargo test -p spillway --test cli docs::`. -->
";

/// A study is listed under the first of these groups that it is in.
const GROUPS: [(&str, &str); 6] = [
    ("thesis", "Peixotto's thesis"),
    ("time", "Running time, with `spillway-wasmtime`"),
    ("liu", "Liu's thesis"),
    ("diouf", "Diouf's decoupled allocation"),
    ("scratchpad", "Local memory"),
    ("all", "Further studies"),
];

#[test]
fn the_index_lists_the_committed_reports() {
    let index: serde_json::Value = serde_json::from_str(&read("reports/index.json")).unwrap();
    let (reports, ignored) = (index["reports"].as_array().unwrap(), read(".gitignore"));
    let mut studies = records(&Folder::new().ok("list experiments --format csv"));
    let mut page = INTRODUCTION.to_owned();
    for (group, title) in GROUPS {
        page += &format!("\n## {title}\n\n| Report | Command | Files |\n|---|---|---|\n");
        for study in studies.extract_if(.., |it| it["groups"].split(' ').any(|it| it == group)) {
            let name = study["name"].as_str();
            let report = reports.iter().find(|it| it["name"] == name).expect(name);
            let files = report["files"].as_array().unwrap().iter();
            let files = files.map(|file| file.as_str().unwrap());
            let links = files
                .filter(|file| is_committed(&ignored, file))
                .map(|file| {
                    assert!(path("reports").join(file).is_file(), "{file} is missing");
                    format!(
                        "[{}]({file})",
                        file.trim_start_matches(name).trim_start_matches(['.', '-'])
                    )
                });
            let links = Vec::from_iter(links).join(", ");
            let [about, command] =
                ["description", "command"].map(|key| report[key].as_str().unwrap());
            page += &format!("| {about} | `{command}` | {links} |\n");
        }
    }
    if std::env::var_os("SPILLWAY_BLESS").is_some_and(|it| it == "1") {
        std::fs::write(path("reports/README.md"), &page).unwrap();
    }
    assert!(
        read("reports/README.md") == page,
        "reports/README.md is stale; SPILLWAY_BLESS=1 rewrites it"
    );
}
