//! The further studies, on examples small enough to work by hand.

use spillway_results::standard::{COST, REMATS};
use spillway_results::{Effect, Observation};

use crate::support::{Edit, csv, row, tuned};

#[test]
fn the_spread_is_over_seeds() {
    let mut rows = vec![row("CB", "f", 100), row("extra", "f", 500)];
    rows.extend([(1, 98), (2, 95), (3, 99)].map(|(seed, ops)| {
        let row = tuned("f", ops, "").varied("seed", seed);
        row.series(|it| it.seed = Some(seed))
    }));
    let table = csv("seed-spread", &rows);
    assert_eq!(table.len(), 3);
    assert_eq!(table[0], "8,1,1,0.9800,,,0.9500,0.9900,0.0400,0.99");
}

#[test]
fn the_gain_that_survives_is_a_share_of_the_whole() {
    let study = |adapted| {
        let counts = [("CB", 100), ("AC", adapted), ("AC-other", 95), ("EC", 125)];
        csv(
            "other-input",
            &counts.map(|(series, ops)| row(series, "f", ops)),
        )
    };
    let expected = [
        "CB,8,AC,1,0.8000,,,20.00,",
        "CB,8,AC-other,1,0.9500,,,5.00,25.0",
        "CB,8,EC,1,1.2500,,,-25.00,",
        "EC,8,AC,1,0.6400,,,36.00,",
        "EC,8,AC-other,1,0.7600,,,24.00,66.7",
    ];
    assert_eq!(study(80), expected);
    assert_eq!(study(101)[1], "CB,8,AC-other,1,0.9500,,,5.00,");
}

#[test]
fn each_weight_has_its_own_baseline() {
    let mut rows = Vec::new();
    for (weight, cost, settings) in [(4, 160, "remat=on"), (1, 100, "remat=off")] {
        for (routine, remats) in [("f", 0), ("g", 3)] {
            let briggs = row("CB", routine, 100).with(&COST, cost);
            let adapted = tuned(routine, 120, settings).with(&REMATS, remats);
            rows.extend([briggs, adapted].map(|row| row.weights(weight, weight)));
        }
    }
    let expected = [
        "1,8,AC,2,1.2000,1.2000,1.2000,0.99,0.0,0.0,54.1",
        "4,8,AC,2,0.7500,0.7500,0.7500,,100.0,50.0,",
    ];
    assert_eq!(csv("memory-weights", &rows), expected);
}

fn changed(routine: usize, settings: &str, parameter: &'static str, cost: u64) -> Observation {
    let setting = "other".into();
    let effect = Effect {
        parameter,
        setting,
        cost,
    };
    tuned(&format!("f{routine}"), 100, settings).edit(|it| it.effects.push(effect))
}

/// Remat quadruples the cost of 10 routines that have it off, and is idle in 10 that have it on.
fn half_indifferent(k: u32) -> impl Iterator<Item = Observation> {
    (0..20).map(move |routine| match routine {
        ..10 => changed(routine, "remat=off", "remat", 400).k(k),
        _ => changed(routine, "remat=on", "remat", 100).k(k),
    })
}

#[test]
fn ties_hide_a_preference_that_shows_where_the_parameter_matters() {
    let rows = Vec::from_iter(half_indifferent(16).chain(half_indifferent(8)));
    let table = csv("parameter-effects", &rows);
    assert_eq!(table.len(), 3);
    // A chi-square of 10 has p = 0.001565, and there are six tests. The routines chose alike at
    // both register counts, which must not double the statistic.
    for (line, start) in table.iter().zip(["16,20", "8,20", "all,40"]) {
        assert!(
            line.starts_with(&format!("remat,{start},50.0,0.0,20,2.0000,")),
            "{line}"
        );
        assert!(
            line.ends_with(",4.0000,off,0.00,1.0000,1.0000,10.00,0.0016,0.0094"),
            "{line}"
        );
    }
}

#[test]
fn motion_is_judged_only_where_promotion_does_not_force_it() {
    let case = |routine, settings, cost| changed(routine, settings, "aggressive-motion", cost);
    let rows = [case(0, "promotion=on", 100), case(1, "promotion=off", 90)];
    let table = csv("parameter-effects", &rows);
    assert_eq!(
        table[0],
        "aggressive-motion,8,1,100.0,100.0,1,0.9000,,,0.9000,off,,,,,,"
    );
}
