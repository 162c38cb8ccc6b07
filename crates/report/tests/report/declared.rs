//! The columns, headings and labels of a `[[table]]`.

use spillway_report::Report;
use spillway_results::standard::*;
use spillway_results::*;

use crate::support::*;

/// `x` halves the cold routine of each program, and adds a tenth to the hot one.
fn study(programs: usize) -> Study {
    let counts = [
        ("CB", "hot", 1000),
        ("CB", "cold", 10),
        ("x", "hot", 1100),
        ("x", "cold", 5),
    ];
    let of_program =
        |n| counts.map(|(series, name, ops)| row(series, name, ops).program(&format!("p{n}")));
    Study::of(&Vec::from_iter((0..programs).flat_map(of_program)))
}

fn table(programs: usize, kind: TableKind, fields: &[Field]) -> Report {
    let request = TableRequest {
        kind,
        fields: fields.iter().copied().map(FieldRequest::of).collect(),
        ..TableRequest::default()
    };
    study(programs)
        .request("mine", ReportKind::Table(request))
        .unwrap()
}

/// The cells of a line of the Markdown, where the headings are line 0 and the first row is line 2.
fn shown(report: &Report, line: usize) -> String {
    let cells = lines(report, ".md")[2 + line].trim_matches('|').split('|');
    Vec::from_iter(cells.map(str::trim)).join(",")
}

#[test]
fn the_usual_summary_leads_with_programs_and_its_csv_has_everything() {
    let report = table(1, TableKind::Summary, &[]);
    let headings =
        "Machine,k,Allocator,Program rank,Program geomean,Program overhead,Routine geomean";
    assert_eq!(shown(&report, 0), headings);
    assert_eq!(shown(&report, 3), "thesis,8,x,2,1.094,4.525,0.742");
    assert!(lines(&report, ".csv")[0].contains("geo_stddev"));
    assert!(shown(&table(5, TableKind::Summary, &[]), 0).contains("Program 95% from"));
}

#[test]
fn totals_have_the_chosen_columns_after_the_keys_that_vary() {
    let fields = [
        Field::Ratio,
        Field::Metric(&OPS),
        Field::Metric(&CYCLES),
        Field::Routines,
    ];
    let report = table(2, TableKind::Totals, &fields);
    let csv = lines(&report, ".csv");
    assert_eq!(csv[0], "program,allocator,ratio,ops,cycles,routines");
    assert_eq!(csv[1..3], ["p0,CB,1.0000,1010,,2", "p0,x,1.0941,1105,,2"]);
    assert_eq!(
        shown(&report, 0),
        "Program,Allocator,Ratio to baseline,Executed,Cycles,Routines"
    );
    assert_eq!(shown(&report, 3), "p0,x,1.094,1105,,2");
}

#[test]
fn a_chosen_column_holds_what_the_usual_table_has_under_that_name() {
    for kind in [TableKind::Totals, TableKind::Routines] {
        let usual = table(2, kind, &[]).data;
        let field = |name: &String| Field::all(kind).into_iter().find(|it| it.name() == name);
        let fields = Vec::from_iter(usual.columns().iter().map(|name| field(name).expect(name)));
        assert_eq!(table(2, kind, &fields).data.to_csv(), usual.to_csv());
    }
}

#[test]
fn routines_are_named_by_series_and_end_with_the_settings() {
    let report = table(1, TableKind::Routines, &[]);
    assert!(shown(&report, 0).starts_with("Program,Routine,Series,Machine,k,Size before,"));
    assert!(shown(&report, 2).ends_with(",1000,CB:for=hot"));
}

#[test]
fn headings_differ_and_are_not_names() {
    let statistics = Statistic::ALL.map(|it| it.1.heading(&[&COST])).to_vec();
    let of_kind = |kind| Vec::from_iter(Field::all(kind).iter().map(|it| heading_of(it.name())));
    for headings in [
        statistics,
        of_kind(TableKind::Totals),
        of_kind(TableKind::Routines),
    ] {
        for heading in &headings {
            assert!(heading == "k" || heading.starts_with(char::is_uppercase));
            assert!(!heading.contains('_'), "{heading}");
            assert_eq!(headings.iter().filter(|it| *it == heading).count(), 1);
        }
    }
    assert_eq!(
        Statistic::Total.heading(&[&LOADS, &STORES]),
        "Total: loads + stores"
    );
}

#[test]
fn every_table_has_a_label_of_its_own() {
    let labels = |made: Made| {
        let latex = lines(&made.unwrap(), ".tex").concat();
        let rests = latex.split(r"\label{").skip(1);
        Vec::from_iter(rests.map(|rest| rest.split_once('}').unwrap().0.to_owned()))
    };
    let labelled = |name, label| {
        let request = TableRequest {
            label,
            ..TableRequest::default()
        };
        labels(study(1).request(name, ReportKind::Table(request)))
    };
    assert_eq!(labelled("a}é", None), ["tab:aU007DU00E9"]);
    assert_eq!(labelled("a", "t:mine".parse().ok()), ["t:mine"]);
    let rows = [row("CB", "f", 100), row("AC", "f", 90)];
    assert_eq!(
        labels(make("table-6.3", &rows)),
        ["tab:table-6.3", "tab:table-6.3:2"]
    );
}
