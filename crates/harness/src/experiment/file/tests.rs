use std::path::Path;

use spillway_ir::Weights;
use spillway_results::{ReportKind, Role};

use crate::{Experiment, FileOptions, Mistakes};

const OPTIONS: FileOptions = FileOptions {
    is_trusted: false,
    seed: None,
};

const CROSSED: &str = r#"
programs = "fmin"
seeds = [3, 4]
allocators = "briggs"
[[series]]
label = "S"
allocator = "priority"
vary = { t = [true, false], block_size = 5 }
search = { budget = 7 }
[[figure]]
x = "t"
"#;

fn parse(text: &str, options: FileOptions) -> Result<Experiment, Mistakes> {
    Experiment::parse(text, Path::new("study.toml"), options)
}

fn labels(experiment: &Experiment) -> Vec<&str> {
    experiment
        .series
        .iter()
        .map(|series| series.label.as_str())
        .collect()
}

/// The text under each caret, with its message.
fn mistakes(text: &str) -> Vec<(&str, String)> {
    let list = parse(text, OPTIONS).unwrap_err().list.into_iter();
    list.map(|mistake| (&text[mistake.span], mistake.message))
        .collect()
}

#[test]
fn scalars_stand_for_lists_and_the_rest_has_defaults() {
    let text = "programs = 'fmin'\nallocators = ['classic', 'briggs']\nweights = [2, '4/1']\nregisters = 8";
    let experiment = parse(text, OPTIONS).unwrap();
    assert_eq!(experiment.registers, [8]);
    assert_eq!(
        experiment.weights,
        [Weights::of_memory(2, 2), Weights::of_memory(4, 1)]
    );
    assert_eq!(experiment.baseline_label(), Some("briggs"));
    assert!(experiment.optimise && experiment.timing_runs == 0);
}

#[test]
fn values_multiply_and_seeds_multiply_only_searches() {
    let experiment = parse(CROSSED, OPTIONS).unwrap();
    assert_eq!(
        labels(&experiment),
        [
            "briggs",
            "S trim=on seed=3",
            "S trim=on seed=4",
            "S trim=off seed=3",
            "S trim=off seed=4"
        ]
    );
    let last = &experiment.series[4];
    assert_eq!(last.spec.to_string(), "priority:block-size=5,trim=off");
    assert_eq!(
        last.search.map(|search| (search.budget, search.seed)),
        Some((7, 4))
    );
    let varied = [("trim", "off"), ("block-size", "5"), ("seed", "4")];
    assert_eq!(
        last.varied,
        varied.map(|(key, value)| (key.to_owned(), value.to_owned()))
    );
    let report = &experiment.reports[0];
    let ReportKind::Figure(figure) = &report.kind else {
        panic!("{report:?}")
    };
    assert_eq!(
        (report.name.as_str(), &figure.x),
        (
            "study-geomean",
            &spillway_results::Axis::Varied("trim".into())
        )
    );
}

#[test]
fn a_given_seed_replaces_all_of_the_files() {
    let experiment = parse(
        CROSSED,
        FileOptions {
            seed: Some(9),
            ..OPTIONS
        },
    )
    .unwrap();
    assert_eq!(labels(&experiment), ["briggs", "S trim=on", "S trim=off"]);
    assert_eq!(experiment.series[2].search.unwrap().seed, 9);
}

#[test]
fn a_bundled_report_brings_its_declaration_and_the_roles_of_its_labels() {
    let text = "programs = 'fmin'\nreports = ['figure-6.2', 'table-6.3']\nseries = [
        { label = 'CB', allocator = 'briggs' },
        { label = 'EC', allocator = 'classic', role = 'classic' },
        { label = 'mine', allocator = 'ssa' },
    ]";
    let experiment = parse(text, OPTIONS).unwrap();
    assert!(matches!(experiment.reports[0].kind, ReportKind::Figure(_)));
    let roles = Vec::from_iter(experiment.series.iter().map(|series| series.role));
    assert_eq!(
        roles,
        [Some(Role::ChaitinBriggs), Some(Role::Classic), None]
    );
    assert_eq!(
        experiment.series[0].legend.as_deref(),
        Some("Chaitin-Briggs")
    );
}

#[test]
fn one_run_finds_every_mistake() {
    let text = r#"
programs = ["fmn", "missing.iloc"]
machines = "flta"
registers = [8, 8, 129]
weights = "1/2/3"
input = "secnd"
optimize = true
baseline = "cb"
reports = "table-63"
[[series]]
label = "CB"
allocator = "briggs"
[[series]]
label = "CB"
allocator = "classic"
[[series]]
label = "A"
allocator = "priority:g"
vary = { trimm = [true], c = [0, 9], g = [false] }
search = { strategy = "hill-clim", budget = 0 }
seeds = 2
[[series]]
label = "B"
allocator = "brigs"
effects = true
[[table]]
name = "../up"
kind = "sumary"
[[figure]]
name = "Study-rows"
x = "register"
y = "laods"
[[series]]
label = "E"
allocator = "engineered"
role = "adaptd"
[[series]]
allocator = "ssa"
legend = ["a", "b"]
[[table]]
also = "nothing"
columns = ["geomen", "rank", { value = "rank", of = "lodas" }, { name = "n" }]
[[table]]
kind = "totals"
columns = []
"#;
    let expected = [
        ("\"fmn\"", "`fmin`?"),
        ("\"missing.iloc\"", "no file"),
        ("\"flta\"", "`flat`?"),
        ("8", "twice"),
        ("129", "1 to 128"),
        ("\"1/2/3\"", "LOAD/STORE"),
        ("\"secnd\"", "`second`?"),
        ("optimize", "`optimise`?"),
        ("\"cb\"", "`CB`?"),
        ("\"table-63\"", "`table-6.3`?"),
        ("\"CB\"", "two series"),
        ("trimm", "`trim`?"),
        ("9", "it takes first"),
        ("g", "set twice"),
        ("\"hill-clim\"", "`hill-climb`?"),
        ("0", "from 1"),
        ("seeds", "move it above"),
        ("\"brigs\"", "`briggs`?"),
        ("true", "needs a search"),
        ("\"../up\"", "plain file name"),
        ("\"sumary\"", "`summary`?"),
        ("\"Study-rows\"", "also write"),
        ("\"register\"", "`registers`?"),
        ("\"laods\"", "`loads`?"),
        ("\"adaptd\"", "`adapted`?"),
        (r#"["a", "b"]"#, "one legend for each"),
        ("\"nothing\"", "no output"),
        ("\"geomen\"", "`geomean`?"),
        (r#"{ value = "rank", of = "lodas" }"#, "two columns"),
        ("\"lodas\"", "not of any metric"),
        ("\"lodas\"", "`loads`?"),
        (r#"{ name = "n" }"#, "no value"),
        ("[]", "no column is shown"),
    ];
    let found = mistakes(text);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for ((place, message), (wrong, remedy)) in found.iter().zip(expected) {
        assert!(
            *place == wrong && message.contains(remedy),
            "{place}: {message}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_run_says_why() {
    let values = Vec::from_iter(0..100);
    let huge = format!(
        "programs = 'fmin'\n[[series]]\nallocator = 'priority'\nvary = {{ b = {values:?}, l = {values:?} }}"
    );
    for (text, remedy) in [
        ("version = 2\nnew-key = 1", "version = 1"),
        ("programs = 'fmin'", "measures nothing"),
        ("allocators = 'briggs'", "no programs"),
        ("programs = []\nallocators = 'briggs'", "empty"),
        (&huge, "40000 combinations"),
    ] {
        let found = mistakes(text);
        assert!(found.len() == 1 && found[0].1.contains(remedy), "{found:?}");
    }
}

#[test]
fn every_cut_of_a_file_is_read_or_refused_in_place() {
    for end in 0..CROSSED.len() {
        let text = &CROSSED[..end];
        if let Err(mistakes) = parse(text, OPTIONS) {
            assert!(
                mistakes
                    .list
                    .iter()
                    .all(|mistake| text.get(mistake.span.clone()).is_some()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_table_s_columns_and_label_are_checked() {
    let text = r#"
programs = "fmin"
allocators = "briggs"
[[table]]
kind = "totals"
label = 'a}\input{b'
columns = ["lods", "frame", "series", { value = "ops", of = "loads" }]
[[table]]
kind = "routines"
label = "tab:study-summary"
columns = ["frame", "ratio"]
[[table]]
kind = "summary"
"#;
    let expected = [
        "a label has only",
        "`loads`?",
        "`frame` has no total",
        "no column `series`",
        "no key `of`",
        "no column `ratio`",
        "two tables have the label `tab:study-summary`",
    ];
    let found = mistakes(text);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for ((_, message), expected) in found.iter().zip(expected) {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_column_s_heading_is_its_own_or_its_name_or_the_usual_one() {
    let text = r#"
programs = "fmin"
allocators = "briggs"
[[table]]
kind = "routines"
columns = [
    { value = "ops", name = "a", heading = "A" },
    { value = "ops", name = "b" },
    "ops",
    { value = "loads", shown = false },
]
"#;
    let experiment = parse(text, OPTIONS).unwrap();
    let ReportKind::Table(table) = &experiment.reports[0].kind else {
        panic!("{:?}", experiment.reports)
    };
    let headings = Vec::from_iter(table.fields.iter().map(|it| it.heading.as_deref()));
    assert_eq!(headings, [Some("A"), Some("b"), Some("Executed"), None]);
}
