//! The thesis's other tables, and users' own, on examples small enough to work by hand.

use spillway_report::{
    Context, FigureStyle, ParameterFacts, Provenance, Report, ReportError, Row, SpaceFacts,
    TableKind, Weights, bundled, bundled_names, custom_table, raw_rows,
};

use crate::{lines, row};

fn with_context<T>(rows: &[Row], make: impl Fn(&Context) -> T) -> T {
    let facts = |name: &str, settings: &str| ParameterFacts {
        name: name.into(),
        letter: name.chars().next(),
        description: "text".into(),
        kind: "kind".into(),
        searched: [16, 8]
            .map(|k| (k, settings.split_whitespace().map(String::from).collect()))
            .into(),
    };
    make(&Context {
        local: &Default::default(),
        rows,
        surveys: &[],
        baseline: "CB",
        provenance: &Provenance {
            version: "1.2.3".into(),
            ..Provenance::default()
        },
        style: &FigureStyle::default(),
        parameters: &[
            facts("local-registers", "0/0 1/0 2/0"),
            facts("aggressive-motion", "off on"),
            facts("remat", "off on"),
            facts(
                "priority-function",
                "standard total squared log log-squared",
            ),
            facts("split-cap", ""),
        ],
        spaces: &[SpaceFacts {
            registers: 8,
            size: 1_600_000,
            local_settings: 3,
            neighbours: 7,
        }],
    })
}

pub(crate) fn make(name: &str, rows: &[Row]) -> Result<Report, ReportError> {
    with_context(rows, bundled(name).unwrap())
}

/// The lines of the report's CSV file, without the header.
pub(crate) fn csv(name: &str, rows: &[Row]) -> Vec<String> {
    let report = make(name, rows).unwrap();
    let names = Vec::from_iter(report.files.iter().map(|file| file.name.clone()));
    assert_eq!(
        names,
        ["csv", "md", "tex"].map(|format| format!("{name}.{format}"))
    );
    for file in &report.files[1..] {
        assert!(
            str::from_utf8(&file.bytes)
                .unwrap()
                .contains("Spillway 1.2.3")
        );
    }
    let text = str::from_utf8(&report.files[0].bytes).unwrap();
    text.lines().skip(1).map(String::from).collect()
}

pub(crate) fn pairs(entries: &[(&str, &str)]) -> Vec<(String, String)> {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    entries.iter().map(owned).collect()
}

pub(crate) fn tuned(routine: &str, ops: u64, settings: &[(&str, &str)]) -> Row {
    Row {
        settings: pairs(settings),
        trials: Some(2000),
        ..row("AC", routine, ops)
    }
}

#[test]
fn the_search_space_is_counted_beside_the_published_one() {
    let expected = [
        "local-registers,l,kind,text,8,3,10",
        "aggressive-motion,a,kind,text,8,2,2",
        "remat,r,kind,text,8,2,2",
        "priority-function,p,kind,text,8,5,5",
        "split-cap,s,kind,text,8,0,",
    ];
    assert_eq!(csv("table-5.1", &[]), expected);
    assert_eq!(csv("table-5.2", &[]), ["8,1600000,3,7,3,4505600,10,38,8"]);
}

#[test]
fn a_routine_counts_once_however_often_it_was_measured() {
    let of = |program: &str, series, routine, size| Row {
        program: program.into(),
        size,
        ..row(series, routine, 1)
    };
    let rows = [
        of("rkf45", "CB", "f", 10),
        of("rkf45", "x", "f", 10),
        of("rkf45", "CB", "g", 30),
        of("mine", "CB", "f", 5),
    ];
    let table = csv("table-6.1", &rows);
    assert!(
        table[0].starts_with("FMM,rkf45,2,3,40,30,200,"),
        "{table:?}"
    );
    assert_eq!(table[1..], [",mine,1,,5,5,100,", ",TOTAL,3,3,45,30,300,"]);
}

#[test]
fn extensions_are_listed_with_the_text_that_replays_them() {
    let mut rows = vec![row("CB", "f", 100), row("CB", "g", 100)];
    rows.extend([("f", 100), ("g", 400)].map(|(routine, ops)| Row {
        group: "t".into(),
        allocator: "priority:b=5,t".into(),
        varied: pairs(&[("block-size", "5")]),
        ..row("t block-size=5", routine, ops)
    }));
    assert_eq!(
        csv("table-6.2", &rows),
        ["t,5,\"priority:b=5,t\",8,2,2.0000,1.0000,4.0000"]
    );
}

#[test]
fn the_largest_routines_are_in_the_subset_at_every_register_count() {
    let mut rows = Vec::new();
    for (registers, size) in [16, 8]
        .into_iter()
        .flat_map(|k| (1..=23).map(move |size| (k, size)))
    {
        let routine = if size == 22 {
            "jacld".into()
        } else {
            format!("f{size}")
        };
        let cost = if (3..=22).contains(&size) { 150 } else { 900 };
        rows.extend([("CB", 100), ("AC", cost)].map(|(series, ops)| Row {
            registers,
            size,
            in_subset: (registers, size) != (8, 23),
            ..row(series, &routine, ops)
        }));
    }
    let table = csv("table-6.4", &rows);
    assert_eq!(table.len(), 2 * 21);
    assert_eq!(table[0], "16,AC,p,jacld,22,1.5000,,,0.92");
    assert_eq!(
        table[19..21],
        [
            "16,AC,p,f3,3,1.5000,,,",
            "16,AC,,GEOMEAN,,1.5000,1.5000,1.5000,0.99"
        ]
    );
}

#[test]
fn frequencies_follow_the_thesis_s_numbering_and_skip_idle_routines() {
    let chose = |routine, function, remat| {
        tuned(
            routine,
            1,
            &[("priority-function", function), ("remat", remat)],
        )
    };
    let rows = [
        chose("f", "log", "on"),
        chose("g", "log", "off"),
        chose("h", "squared", "off"),
        Row {
            registers: 16,
            ..chose("f", "log", "off")
        },
        Row {
            base: 0,
            ..chose("idle", "log", "on")
        },
    ];
    let expected = [
        "priority-function,log,3,16,1,1,100.0,18,",
        "priority-function,log,3,8,3,2,66.7,11,",
        "priority-function,log,3,all,4,3,75.0,74,18",
        "priority-function,squared,4,16,1,0,0.0,14,",
    ];
    assert_eq!(csv("table-6.5", &rows)[6..10], expected);
    assert_eq!(
        csv("table-6.6", &rows)[8],
        "remat,on,true,all,4,1,25.0,122,29"
    );
}

#[test]
fn times_are_summarised_and_related_to_the_baseline() {
    let timed = |series, micros: [u64; 3]| {
        let routines = ["f", "g", "h"].into_iter().zip(micros);
        routines.map(move |(routine, micros)| Row {
            micros,
            ..row(series, routine, 1)
        })
    };
    let rows = Vec::from_iter(timed("CB", [100, 200, 300]).chain(timed("EC", [50, 50, 1550])));
    let expected = "8,EC,3,2,0.000050,0.000550,0.000866,0.25,2.75,8.66,\
                    0.0576,1.2876,6.8937,2.56,15.86,25.91";
    assert_eq!(csv("table-6.7", &rows)[1], expected);
}

#[test]
fn users_get_raw_rows_and_tables_of_their_own() {
    let weights = Weights { load: 2, store: 3 };
    let rows = [
        Row {
            weights,
            ..row("CB", "f", 100)
        },
        Row {
            weights,
            loads: 10,
            stores: 5,
            seed: Some(4),
            micros: 9,
            ..tuned("f", 100, &[])
        },
    ];
    let raw = with_context(&rows, |context| raw_rows(context, "mine")).unwrap();
    assert_eq!(raw.files[0].name, "mine-rows.csv");
    let expected = "p,f,AC:for=f,thesis,8,0,100,100,10,5,0,0,0,AC,4,2/3,120,2000";
    assert_eq!(lines(&raw.data.to_csv())[2], expected);
    for (kind, expected) in [
        (
            TableKind::Summary,
            "thesis,8,AC,1,1.2000,1.0000,1.2000,1.2000,0.2000,0,1,,,2/3,2",
        ),
        (
            TableKind::Totals,
            "p,AC,thesis,8,1,0,100,100,10,5,0,0,0,2/3,120",
        ),
        (
            TableKind::Routines,
            "p,f,AC:for=f,thesis,8,0,100,100,10,5,0,0,0,AC,2/3,120",
        ),
    ] {
        let report = with_context(&rows, |context| custom_table(context, "mine", kind)).unwrap();
        assert_eq!(lines(&report.data.to_csv())[2], expected);
        assert!(report.text.starts_with("mine: "));
    }
}

fn table_names() -> impl Iterator<Item = &'static str> {
    bundled_names().into_iter().filter(|name| {
        !["figure", "liu", "diouf", "scratchpad"]
            .iter()
            .any(|start| name.starts_with(start))
    })
}

#[test]
fn little_to_show_gives_a_table_or_an_error_that_says_what_is_missing() {
    let lone = ["CB", "AC", "AC-other", "EC", "CB-tuned"].map(|series| row(series, "f", 100));
    let idle = lone.clone().map(|row| Row {
        base: 0,
        ops: 0,
        ..row
    });
    for name in table_names() {
        for rows in [&lone, &idle] {
            match make(name, rows) {
                Err(ReportError::NoEffects) => assert_eq!(name, "parameter-effects"),
                result => assert!(!result.unwrap().text.contains("NaN"), "{name}"),
            }
        }
        assert_eq!(
            make(name, &[]).is_ok(),
            name.starts_with("table-5"),
            "{name}"
        );
    }
    assert!(matches!(
        make("table-6.5", &lone[..1]),
        Err(ReportError::MissingSeries("AC"))
    ));
    let dear = Row {
        weights: Weights { load: 2, store: 2 },
        ..lone[0].clone()
    };
    let mixed = make("table-6.3", &[lone[0].clone(), dear]);
    assert!(matches!(mixed, Err(ReportError::MixedWeights(..))));
}

#[test]
fn only_the_tables_of_allocation_time_depend_on_it() {
    let rows = ["CB", "AC", "AC-other", "EC"].map(|series| row(series, "f", 100));
    let slower = rows.clone().map(|row| Row { micros: 7, ..row });
    for name in table_names() {
        assert_eq!(
            make(name, &rows).ok() == make(name, &slower).ok(),
            !["table-6.7", "rematerialization", "leaderboard"].contains(&name),
            "{name}"
        );
    }
}
