use spillway_ir::{Machine, MachineKind};
use spillway_report::{Format, Provenance, Report, ReportError};
use spillway_results::Observation;
use spillway_results::standard::MICROS;

use crate::support::{Edit, Study, lines, make, row, thesis};

const EXTRA: &str = "mine:a=<b>&c,a_long_setting=\u{1}";

/// The thesis's subset has only the first routine, and only with 32 registers.
fn rows() -> Vec<Observation> {
    let mut rows = Vec::new();
    for k in [8, 32] {
        for (routine, counts) in [("wide_9", [100, 100, 50]), ("wide_40", [100, 400, 200])] {
            let series = ["CB", EXTRA, "AC"].into_iter().zip(counts);
            rows.extend(series.map(|(series, ops)| row(series, routine, ops).k(k)));
        }
    }
    rows
}

fn table(rows: &[Observation], quick: bool) -> Report {
    let mut study = Study::of(rows);
    study.provenance = Provenance {
        programs: vec!["p".into(), "q".into()],
        machine: "thesis".into(),
        seeds: vec![77, 78],
        search: "hill-climb, 5 evaluations".into(),
        quick,
        checked: 12,
        executed: 11,
        command: "spillway reproduce table-6.3".into(),
        ..study.provenance
    };
    study.make("table-6.3").unwrap()
}

#[test]
fn the_csv_files_have_their_promised_columns() {
    let report = table(&rows(), false);
    let expected = format!(
        "registers,version,routines,geomean,geo_stddev,times_sigma,over_sigma,published_geomean,\
         subset_routines,subset_geomean,ci_low,ci_high,subset_ci_low,subset_ci_high
32,\"{EXTRA}\",2,2.0000,2.6651,5.3303,0.7504,,1,1.0000,1.0000,4.0000,,
32,AC,2,1.0000,2.6651,2.6651,0.3752,0.9900,1,0.5000,0.5000,2.0000,,
8,\"{EXTRA}\",2,2.0000,2.6651,5.3303,0.7504,,0,,1.0000,4.0000,,
8,AC,2,1.0000,2.6651,2.6651,0.3752,0.9900,0,,0.5000,2.0000,,
"
    );
    assert_eq!(lines(&report, ".csv"), Vec::from_iter(expected.lines()));
    assert_eq!(report.render(Format::Csv), expected);
    let routines = lines(&report, "-routines.csv");
    let header = "program,routine,allocator,machine,registers,size,base,ops,loads,stores,copies,\
                  remats,jumps,version,ratio";
    assert_eq!(
        routines[..2],
        [
            header,
            "p,wide_9,CB:for=wide_9,thesis,8,0,100,100,0,0,0,0,0,CB,1.0000"
        ]
    );
    assert_eq!(routines.len(), 13);
}

#[test]
fn timings_reach_no_file() {
    let slower = Vec::from_iter(rows().into_iter().map(|row| row.with(&MICROS, 5)));
    assert_eq!(table(&slower, false), table(&rows(), false));
}

#[test]
fn people_see_the_published_values_beside_ours_within_100_columns() {
    let text = table(&rows(), true).text;
    assert!(
        text.lines().all(|line| line.chars().count() <= 100),
        "{text}"
    );
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    let shown: Vec<_> = text.lines().map(words).collect();
    for line in [
        "8 AC 2 1.000 2.665 2.665 0.375 0.500-2.000 0.99 1.04 1.02 0.96",
        "32 [1] 1 1.000 1.000 1.000 1.000",
        r"[1] is mine:a=<b>&c,a_long_setting=\u{1}",
    ] {
        assert!(shown.contains(&line.to_owned()), "{line} is not in\n{text}");
    }
}

#[test]
fn every_human_form_says_what_made_it() {
    for quick in [false, true] {
        let table = table(&rows(), quick);
        let [markdown, latex] = [".md", ".tex"].map(|form| lines(&table, form).concat());
        for form in [table.text, markdown, latex] {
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
    assert!(matches!(make("table-6.3", &[]), Err(ReportError::NoRows)));
    let flat = Machine::new(MachineKind::flat(), 8).unwrap();
    let mixed =
        [thesis(8), flat].map(|machine| row("CB", "f", 1).edit(|it| it.key.machine = machine));
    let made = make("table-6.3", &mixed);
    assert!(matches!(made, Err(ReportError::MixedMachines(..))));
}
