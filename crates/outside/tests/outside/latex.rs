//! The tables that Spillway writes, under pdflatex. The documents stay in `target/tmp/latex`.

use std::fs;
use std::path::Path;
use std::process::Command;

use spillway_results::{Field, Statistic, TableKind};

use crate::support::Folder;

/// How far, in points, a box may stick out.
const TOLERANCE: f64 = 1.0;

/// Each `.tex` file, by name.
fn tables(folder: &Folder) -> Vec<(String, String)> {
    let files = folder.files().into_iter();
    let tables = files.filter(|(name, _)| name.ends_with(".tex"));
    Vec::from_iter(tables.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())))
}

/// Sets the files that name those packages, and no others, in an `article` that loads only those.
fn compile(document: &str, options: &str, packages: &str, tables: &[(String, String)]) -> usize {
    let first_line = format!("% Needs \\usepackage{{{packages}}}.\n");
    let tables = Vec::from_iter(tables.iter().filter(|it| it.1.starts_with(&first_line)));
    let mut source = format!("\\documentclass[{options}]{{article}}\\usepackage{{{packages}}}\n");
    source += "\\tracinglostchars=3\n\\begin{document}\n";
    for (_, table) in &tables {
        source += &format!("{table}\\clearpage\n");
    }
    source += "\\end{document}\n";
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("latex");
    fs::create_dir_all(&folder).unwrap();
    let file = folder.join(format!("{document}.tex"));
    fs::write(&file, source).unwrap();
    fs::write(file.with_extension("aux"), "").unwrap();
    let mut pdflatex = Command::new("pdflatex");
    pdflatex.args([
        "-interaction=batchmode",
        "-halt-on-error",
        "-no-shell-escape",
    ]);
    pdflatex.arg(&file).current_dir(&folder);
    // A longtable has its final widths, and a label is known twice, only in the second run.
    for _ in 0..2 {
        let succeeded = pdflatex.output().expect("pdflatex runs").status.success();
        let log = fs::read(file.with_extension("log")).unwrap();
        let log = String::from_utf8_lossy(&log);
        let faults = Vec::from_iter(log.lines().filter(|line| is_fault(line)));
        assert!(succeeded && faults.is_empty(), "{file:?}: {faults:#?}");
    }
    tables.len()
}

fn is_fault(line: &str) -> bool {
    let excess = line.strip_prefix("Overfull").map(|rest| {
        let (_, rest) = rest.split_once('(').unwrap();
        rest.split_once("pt").unwrap().0.parse::<f64>().unwrap()
    });
    let warnings = ["Float too large", "multiply defined"];
    line.starts_with('!')
        || excess.is_some_and(|points| points > TOLERANCE)
        || warnings.iter().any(|warning| line.contains(warning))
}

/// Floats are set on two columns too.
fn compile_all(name: &str, tables: &[(String, String)]) {
    for (name, table) in tables {
        assert!(table.contains(r"\label{"), "{name}");
    }
    let floats = compile(&format!("{name}-floats"), "", "booktabs", tables);
    compile(&format!("{name}-columns"), "twocolumn", "booktabs", tables);
    let long = compile(&format!("{name}-long"), "", "booktabs,longtable", tables);
    assert!(floats > 0 && long > 0);
    assert_eq!(floats + long, tables.len());
}

#[test]
#[ignore = "needs pdflatex"]
fn every_bundled_report_compiles_and_fits_the_page() {
    let folder = Folder::new();
    let outcome = folder.run(
        "reproduce all --quick --programs fmin --no-store --out out",
        "",
    );
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let tables = tables(&folder);
    assert!(tables.len() > 40);
    for (name, table) in &tables {
        assert!(
            !table.contains("(U+"),
            "{name} has a character that LaTeX lacks"
        );
    }
    compile_all("bundled", &tables);

    let committed = include_str!("../../../../reports/table-6.3.tex");
    let tables = [("table-6.3.tex".into(), committed.into())];
    assert_eq!(compile("committed", "", "booktabs", &tables), 1);
}

#[test]
#[ignore = "needs pdflatex"]
fn long_and_wide_tables_with_any_names_compile_and_fit_the_page() {
    let markup = r#"[*]\end{table}\undefined $^_&#%~"'`<|>{ φ≤×é中"#;
    let template = "std::vector<std::pair<int, std::string>, std::allocator<char>>::push_back";
    let mut names = vec![markup.to_owned(), template.repeat(3), "W".repeat(3000)];
    names.extend((0..30).map(|n| format!("routine_{n}")));
    let folder = Folder::new();
    let routine = |name: &String| format!(".routine {name:?}\nL0: enter => r1\nret\n");
    folder.write(
        "a_b&c.iloc",
        ".iloc 1\n.start main\n.routine main\nL0: ret\n".to_owned()
            + &String::from_iter(names.iter().map(routine)),
    );

    let quoted = |text: &str| serde_json::to_string(text).unwrap();
    let (markup, long) = (quoted(markup), quoted(&template.repeat(40)));
    let ranges = [' '..'\u{7f}', '\u{80}'..'\u{500}', '\u{2000}'..'\u{2300}'];
    let characters = Vec::from_iter(ranges.into_iter().flatten());
    let notes = Vec::from_iter(
        characters
            .chunks(64)
            .map(|it| quoted(&String::from_iter(it))),
    );
    let notes = notes.join(", ");
    let statistics = Statistic::ALL.map(|it| it.0);
    let fields = |kind| Vec::from_iter(Field::all(kind).into_iter().map(Field::name));
    let (totals, routines) = (fields(TableKind::Totals), fields(TableKind::Routines));
    let experiment = format!(
        r#"
programs = ["a_b&c.iloc", "fmin"]
registers = [8, 16]
cycles = true
series = [
    {{ allocator = "briggs" }},
    {{ allocator = "engineered", label = {markup} }},
]
table = [
    {{ name = "résumé" }},
    {{ kind = "totals" }},
    {{ kind = "routines" }},
    {{ name = "statistics", columns = {statistics:?}, caption = {markup}, label = "t:a_b.c-d" }},
    {{ name = "all-totals", kind = "totals", columns = {totals:?} }},
    {{ name = "all-routines", kind = "routines", columns = {routines:?}, caption = {long} }},
    {{ name = "headings", columns = [{{ value = "geomean", heading = {long} }}, {{ value = "rank", heading = {markup} }}] }},
    {{ name = "characters", notes = [{notes}, {long}] }},
]
"#
    );
    folder.write("mine.toml", format!("version = 1{experiment}"));
    folder.ok("sweep mine.toml --out out");
    let tables = tables(&folder);
    assert_eq!(tables.len(), 8);
    compile_all("declared", &tables);
}
