//! Liu's tables, on searches small enough to work by hand.

use spillway_report::{ReportError, built_in_names};
use spillway_results::{Observation, Role, Trace, Trial, TrialLog};

use crate::support::{Edit, Made, Study, records, row};

fn make(name: &str, rows: &[Observation], logs: &[TrialLog]) -> Made {
    let mut study = Study::of(rows);
    (study.baseline, study.results.trial_logs) = ("integer", logs.to_vec());
    study.make(name)
}

fn csv(name: &str, logs: &[TrialLog]) -> Vec<String> {
    records(make(name, &[row("integer", "f", 1)], logs))
}

fn log(series: &str, searched: &[&'static str], runs: Vec<Vec<Trial>>) -> TrialLog {
    let role = (series == "random").then_some(Role::RandomProbing);
    let row = row(series, "*", 1).program("scimark");
    TrialLog {
        key: row.series(|it| it.role = role).key,
        allocator: "thresholds:metric=cost,coalesce-float=8,simplify-float=7".into(),
        patience: None,
        searched: searched.to_vec(),
        runs,
    }
}

/// A row for each simplification threshold. At (x, y), ranges x to x + y are spilled.
fn surface(series: &str, costs: [[u64; 3]; 3]) -> TrialLog {
    let trial = |x: u32, y: u32| Trial {
        settings: vec![x.to_string(), y.to_string()],
        cost: costs[y as usize][x as usize],
        trace: Some(Trace {
            degrees: vec![1, 0, 3],
            spilled: (x..=x + y).collect(),
            ..Trace::default()
        }),
        ..Trial::default()
    };
    let trials = (0..3).flat_map(|x| (0..3).map(move |y| trial(x, y)));
    log(
        series,
        &["coalesce-int", "simplify-int"],
        vec![trials.collect()],
    )
}

const COSTS: [[u64; 3]; 3] = [[100, 100, 101], [125, 125, 125], [125, 120, 80]];

/// Each run is its trials' paths, steps and costs.
fn search(series: &str, patience: Option<u32>, runs: &[&[(u32, u32, u64)]]) -> TrialLog {
    let trial = |&(path, step, cost): &(u32, u32, u64)| Trial {
        path,
        step,
        cost,
        ..Trial::default()
    };
    let runs = runs.iter().map(|run| run.iter().map(trial).collect());
    TrialLog {
        patience,
        ..log(series, &["a", "b", "c", "d"], runs.collect())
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
    let preset = |series, routine, ops| {
        let row = row(series, routine, ops).program("scimark");
        row.edit(|it| it.allocator = format!("{series}:metric=cost"))
    };
    let rows = [
        preset("aggressive", "f", 30),
        preset("aggressive", "g", 30),
        preset("conservative", "f", 100),
    ];
    let surfaces = [surface("integer", COSTS), surface("float", [[160; 3]; 3])];
    assert_eq!(
        records(make("liu-table-4.3", &rows, &surfaces))[0],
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
    other.searched[0] = "simplify-float";
    let made = make("liu-table-4.1", &[row("integer", "f", 1)], &[other]);
    assert!(matches!(made, Err(ReportError::MissingSearch(_))));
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
fn every_report_copes_with_even_searches_and_names_what_it_lacks() {
    let run: &[_] = &[(1, 0, 5)];
    let even = [
        surface("integer", [[5; 3]; 3]),
        search("climb", Some(25), &[run]),
        search("random", None, &[run]),
    ];
    let rows = [row("integer", "f", 1)];
    let timed = ["liu-table-2.2", "liu-table-2.3", "liu-figure-4.1-timed"];
    for name in timed {
        assert!(
            matches!(make(name, &rows, &even), Err(ReportError::NoTimes)),
            "{name}"
        );
    }
    for name in built_in_names().filter(|name| name.starts_with("liu") && !timed.contains(name)) {
        let report = make(name, &rows, &even).unwrap();
        assert!(!report.text.contains("NaN"), "{name}");
        assert!(
            matches!(make(name, &rows, &[]), Err(ReportError::MissingSearch(_))),
            "{name}"
        );
    }
}
