//! Liu's tables, on surveys small enough to work by hand.

use spillway_report::{
    Context, FigureStyle, Provenance, Report, ReportError, Row, Survey, Trace, Visit, bundled,
    bundled_names,
};

use crate::bundled::pairs;
use crate::{lines, row};

fn make(name: &str, rows: &[Row], surveys: &[Survey]) -> Result<Report, ReportError> {
    bundled(name).unwrap()(&Context {
        local: &Default::default(),
        rows,
        surveys,
        baseline: "integer",
        provenance: &Provenance::default(),
        style: &FigureStyle {
            width: 108.0,
            font_size: 4.0,
        },
        parameters: &[],
        spaces: &[],
    })
}

fn csv(name: &str, surveys: &[Survey]) -> Vec<String> {
    let data = make(name, &[row("integer", "f", 1)], surveys)
        .unwrap()
        .data
        .to_csv();
    lines(&data)[1..]
        .iter()
        .map(|&line| line.to_owned())
        .collect()
}

fn survey(series: &str, searched: &[&str], runs: Vec<Vec<Visit>>) -> Survey {
    Survey {
        program: "scimark".into(),
        series: series.into(),
        group: series.into(),
        settings: pairs(&[
            ("metric", "cost"),
            ("coalesce-float", "8"),
            ("simplify-float", "7"),
        ]),
        searched: searched.iter().map(|&name| name.into()).collect(),
        runs,
        ..Survey::default()
    }
}

/// A row for each simplification threshold. At (x, y), ranges x to x + y are spilled.
fn surface(series: &str, costs: [[u64; 3]; 3]) -> Survey {
    let visit = |x: u32, y: u32| Visit {
        settings: vec![x.to_string(), y.to_string()],
        cost: costs[y as usize][x as usize],
        trace: Some(Trace {
            degrees: vec![1, 0, 3],
            spilled: (x..=x + y).collect(),
            ..Trace::default()
        }),
        ..Visit::default()
    };
    let visits = (0..3).flat_map(|x| (0..3).map(move |y| visit(x, y)));
    survey(
        series,
        &["coalesce-int", "simplify-int"],
        vec![visits.collect()],
    )
}

const COSTS: [[u64; 3]; 3] = [[100, 100, 101], [125, 125, 125], [125, 120, 80]];

/// Each run is its visits' paths, steps and costs.
fn search(series: &str, patience: Option<u32>, runs: &[&[(u32, u32, u64)]]) -> Survey {
    let visit = |&(path, step, cost): &(u32, u32, u64)| Visit {
        path,
        step,
        cost,
        ..Visit::default()
    };
    let runs = runs.iter().map(|run| run.iter().map(visit).collect());
    Survey {
        patience,
        ..survey(series, &["a", "b", "c", "d"], runs.collect())
    }
}

#[test]
fn a_surface_has_its_range_and_roughness() {
    // Of twelve adjacent pairs four are equal, and one differs by 1%.
    assert_eq!(
        csv("liu-table-4.1", &[surface("integer", COSTS)]),
        ["scimark,integer,cost,80,\"{2,2}\",125,\"{0,1}\",111,36.00,29.92,33.3,58.3,2"]
    );
}

#[test]
fn the_presets_are_relative_to_the_best_of_both_classes() {
    let preset = |series, routine, ops| Row {
        program: "scimark".into(),
        settings: pairs(&[("metric", "cost")]),
        ..row(series, routine, ops)
    };
    let rows = [
        preset("aggressive", "f", 30),
        preset("aggressive", "g", 30),
        preset("conservative", "f", 100),
    ];
    let surfaces = [surface("integer", COSTS), surface("float", [[160; 3]; 3])];
    let data = make("liu-table-4.3", &rows, &surfaces)
        .unwrap()
        .data
        .to_csv();
    assert_eq!(
        lines(&data)[1],
        "scimark,cost,80,\"{2,2,8,7}\",2.0000,1.4583,0.7500,1.3057,1.2500,1.1600"
    );
}

#[test]
fn ranges_leave_and_enter_as_one_threshold_moves() {
    let surfaces = [surface("integer", COSTS)];
    assert_eq!(
        csv("liu-table-5.5", &surfaces)[..2],
        ["scimark,integer,1,0,1,1", "scimark,integer,1,1,1,1"]
    );
    assert_eq!(
        csv("liu-table-5.6", &surfaces)[..2],
        ["scimark,integer,0,1,0,1", "scimark,integer,0,2,0,1"]
    );
    assert_eq!(
        csv("liu-table-5.7", &surfaces)[0],
        "scimark,integer,1,0,0,0"
    );
    assert_eq!(
        csv("liu-figure-5.10", &surfaces),
        ["scimark,0,1,25.00", "scimark,1,1,0.00", "scimark,2,1,75.00"]
    );
}

#[test]
fn a_climb_ends_with_the_path_that_reaches_a_hundred_steps() {
    let run = [
        (1, 0, 9),
        (1, 99, 8),
        (2, 0, 9),
        (2, 1, 7),
        (2, 2, 7),
        (3, 0, 1),
    ];
    assert_eq!(
        csv("liu-table-5.1", &[search("climb", Some(25), &[&run])]),
        ["scimark,25,1,7,2,101,5"]
    );
}

#[test]
fn a_path_that_the_budget_cut_short_is_left_out_and_pifft_gets_110_steps() {
    let run = [(1, 0, 9), (1, 105, 8), (2, 0, 9), (2, 1, 7), (3, 0, 1)];
    assert_eq!(
        csv("liu-table-5.2", &[search("climb", Some(25), &[&run])]),
        ["scimark,25,1,7,2,106,4"]
    );
}

#[test]
fn a_grid_over_other_parameters_is_no_surface() {
    let mut other = surface("integer", COSTS);
    other.searched[0] = "simplify-float".into();
    let made = make("liu-table-4.1", &[row("integer", "f", 1)], &[other]);
    assert!(matches!(made, Err(ReportError::MissingSurvey(_))));
}

#[test]
fn tries_are_averaged_over_the_runs_that_reach_the_goal() {
    let runs: [&[_]; 3] = [
        &[(0, 0, 84), (0, 0, 99), (0, 0, 80)],
        &[(0, 0, 77)],
        &[(0, 0, 85)],
    ];
    assert_eq!(
        csv(
            "liu-table-5.3",
            &[surface("integer", COSTS), search("random", None, &runs)]
        ),
        [
            "scimark,105,84,random,3,1.00,0.00,,33.3,",
            "scimark,100,80,random,3,2.00,1.00,10.47,33.3,0.0",
            "scimark,95,76,random,3,,,16.83,100.0,0.0"
        ]
    );
}

#[test]
fn a_shifted_surface_shows_no_interaction() {
    let shifted = COSTS.map(|row| row.map(|cost| cost + 50));
    let mut bent = shifted;
    bent[2][2] += 60;
    let surfaces = [
        surface("integer", COSTS),
        surface("shifted", shifted),
        surface("bent", bent),
    ];
    let text = make("liu-figure-4.10", &[row("integer", "f", 1)], &surfaces)
        .unwrap()
        .text;
    let cells = |series| {
        let line = text.lines().find(|line| line.contains(series)).unwrap();
        Vec::from_iter(line.split_whitespace().skip(3))
    };
    assert_eq!(cells("shifted"), ["0.000", "100.0"]);
    assert_eq!(cells("bent")[0], "75.000");
}

#[test]
fn every_report_copes_with_even_surveys_and_names_what_it_lacks() {
    let run: &[_] = &[(1, 0, 5)];
    let even = [
        surface("integer", [[5; 3]; 3]),
        search("climb", Some(25), &[run]),
        search("random", None, &[run]),
    ];
    let rows = [row("integer", "f", 1)];
    for name in bundled_names()
        .into_iter()
        .filter(|name| name.starts_with("liu"))
    {
        let report = make(name, &rows, &even).unwrap();
        assert!(
            report.files.iter().all(|file| file.name.starts_with(name)),
            "{name}"
        );
        assert!(!report.text.contains("NaN"), "{name}");
        assert!(
            matches!(make(name, &rows, &[]), Err(ReportError::MissingSurvey(_))),
            "{name}"
        );
    }
}
