use spillway_report::{Format, Provenance, Report, ReportError, Row, table_6_3};

use crate::{lines, row};

const PUBLISHED: &str = "registers,allocator,measure,value
8,AC,geomean,0.91
8,AC,geo_stddev,1.02
8,AC,times_sigma,0.93
8,AC,div_sigma,0.89
32,AC,geomean,0.95
";
const EXTRA: &str = "mine:a=<b>&c,a_long_setting=\u{1}";

fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for registers in [8, 32] {
        for (routine, counts) in [("f", [100, 100, 50]), ("g", [100, 400, 200])] {
            let in_subset = registers == 32 && routine == "f";
            for (series, ops) in ["CB", EXTRA, "AC"].into_iter().zip(counts) {
                rows.push(Row {
                    registers,
                    in_subset,
                    ..row(series, routine, ops)
                });
            }
        }
    }
    rows
}

fn provenance(quick: bool) -> Provenance {
    Provenance {
        unusual_endings: Vec::new(),
        version: "1.2.3".into(),
        programs: vec!["p".into(), "q".into()],
        machine: "thesis".into(),
        seeds: vec![77, 78],
        estimated: false,
        search: "hill-climb, 5 evaluations".into(),
        quick,
        checked: 12,
        executed: 11,
        guided: Vec::new(),
        command: "spillway reproduce table-6.3".into(),
    }
}

fn table(quick: bool) -> Report {
    table_6_3(&rows(), PUBLISHED, &provenance(quick)).unwrap()
}

fn bytes<'a>(report: &'a Report, name: &str) -> &'a [u8] {
    &report
        .files
        .iter()
        .find(|file| file.name == name)
        .unwrap()
        .bytes
}

fn text<'a>(report: &'a Report, name: &str) -> &'a str {
    str::from_utf8(bytes(report, name)).unwrap()
}

#[test]
fn the_csv_files_have_their_promised_columns() {
    let report = table(false);
    let expected = format!(
        "registers,version,routines,geomean,geo_stddev,times_sigma,over_sigma,published_geomean,\
         subset_routines,subset_geomean,ci_low,ci_high,subset_ci_low,subset_ci_high
32,\"{EXTRA}\",2,2.0000,2.6651,5.3303,0.7504,,1,1.0000,1.0000,4.0000,,
32,AC,2,1.0000,2.6651,2.6651,0.3752,0.9500,1,0.5000,0.5000,2.0000,,
8,\"{EXTRA}\",2,2.0000,2.6651,5.3303,0.7504,,0,,1.0000,4.0000,,
8,AC,2,1.0000,2.6651,2.6651,0.3752,0.9100,0,,0.5000,2.0000,,
"
    );
    assert_eq!(text(&report, "table-6.3.csv"), expected);
    assert_eq!(report.render(Format::Csv), expected);
    let routines = lines(text(&report, "table-6.3-routines.csv"));
    let header = "program,routine,allocator,machine,registers,size,base,ops,loads,stores,copies,\
                  remats,jumps,version";
    assert_eq!(
        routines[..2],
        [header, "p,f,CB:for=f,thesis,8,0,100,100,0,0,0,0,0,CB"]
    );
    assert_eq!(routines.len(), 13);
}

#[test]
fn timings_reach_no_file() {
    let slower = Vec::from_iter(rows().into_iter().map(|row| Row { micros: 5, ..row }));
    assert_eq!(
        table_6_3(&slower, PUBLISHED, &provenance(false)).unwrap(),
        table(false)
    );
}

#[test]
fn people_see_the_published_values_beside_ours_within_100_columns() {
    let text = table(true).text;
    assert!(
        text.lines().all(|line| line.chars().count() <= 100),
        "{text}"
    );
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    let shown: Vec<_> = text.lines().map(words).collect();
    for line in [
        "8 AC 2 1.000 2.665 2.665 0.375 0.500-2.000 0.91 1.02 0.93 0.89",
        "32 [1] 1 1.000 1.000 1.000 1.000",
        r"[1] is mine:a=<b>&c,a_long_setting=\u{1}",
    ] {
        assert!(shown.contains(&line.to_owned()), "{line} is not in\n{text}");
    }
}

#[test]
fn every_human_form_says_what_made_it() {
    for quick in [false, true] {
        let table = table(quick);
        let [markdown, latex] = ["table-6.3.md", "table-6.3.tex"].map(|name| text(&table, name));
        for form in [&table.text, markdown, latex] {
            for fact in [
                "1.2.3",
                "p, q",
                "machine thesis",
                "seeds 77, 78",
                "5 evaluations",
                "12 checked, 11 executed",
                "spillway reproduce",
            ] {
                assert!(form.contains(fact), "{fact} is not in\n{form}");
            }
            assert_eq!(form.contains("QUICK RUN"), quick);
        }
    }
}

#[test]
fn bad_input_is_an_error() {
    let error = |rows: &[Row], csv| table_6_3(rows, csv, &provenance(false)).unwrap_err();
    assert!(matches!(error(&[], PUBLISHED), ReportError::NoRows));
    let mixed = [
        row("CB", "f", 1),
        Row {
            machine: "flat".into(),
            ..row("CB", "f", 1)
        },
    ];
    assert!(matches!(
        error(&mixed, PUBLISHED),
        ReportError::MixedMachines(..)
    ));
    let misspelt = PUBLISHED.replace("geo_stddev", "stdev");
    let message = error(&rows(), &misspelt).to_string();
    assert!(
        message.contains("line: 3") && message.contains("stdev"),
        "{message}"
    );
}
