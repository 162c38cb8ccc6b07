//! Whole experiments, through `Lab`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use spillway_harness::{
    Archive, Experiment, Input, Lab, Objective, ProgramList, Progress, Record, Scope, Search,
    Series, Store,
};
use spillway_ir::{MachineKind, Weights};
use spillway_results::standard::*;
use spillway_results::{Metric, Observation};
use spillway_search::StrategyKind;

const HEAVY: Weights = Weights::of_memory(4, 2);

#[derive(Default)]
struct Tally {
    promised: AtomicU64,
    done: AtomicU64,
    steps: AtomicU64,
}

impl Progress for Tally {
    fn start(&self, work: u64, _trials: u64) {
        self.promised.store(work, Relaxed);
    }

    fn advance(&self, work: u64) {
        self.done.fetch_add(work, Relaxed);
        self.steps.fetch_add(u64::from(work > 0), Relaxed);
    }
}

fn plain(allocator: &str) -> Series {
    Series::new(allocator.to_owned(), allocator.parse().unwrap(), None)
}

fn tuned(allocator: &str, budget: u32) -> Series {
    let search = Search {
        budget,
        runs: 2,
        ..Search::default()
    };
    Series {
        search: Some(search),
        ..plain(allocator)
    }
}

fn on_fmin(series: Vec<Series>) -> Experiment {
    Experiment {
        programs: ProgramList::of_words(&["fmin"], false).unwrap(),
        registers: vec![8],
        series,
        ..Experiment::default()
    }
}

fn run_in(lab: &mut Lab, experiment: &Experiment) -> Vec<Observation> {
    let (plan, tally) = (lab.plan(experiment).unwrap(), Tally::default());
    let measurements = lab.run(&plan, &tally).unwrap().observations;
    assert_eq!(tally.done.into_inner(), tally.promised.into_inner());
    assert_eq!(measurements.len() as u64, plan.allocations());
    measurements
}

fn run(experiment: &Experiment) -> Vec<Observation> {
    run_in(&mut Lab::new(Store::in_memory()), experiment)
}

fn value(observation: &Observation, metric: &Metric) -> u64 {
    observation.metrics.get(metric).unwrap()
}

fn counts(observation: &Observation) -> [u64; 4] {
    [&OPS, &LOADS, &STORES, &COPIES].map(|metric| value(observation, metric))
}

fn untimed(mut measurements: Vec<Observation>) -> String {
    measurements
        .iter_mut()
        .for_each(|m| m.metrics.set(&MICROS, 0));
    format!("{measurements:?}")
}

#[test]
fn what_the_store_holds_changes_nothing() {
    let study = |budget| {
        let mut series = vec![
            tuned("priority", budget),
            tuned("engineered:b=2", budget),
            plain("briggs"),
        ];
        series[0].effects = true;
        Experiment {
            machines: vec![MachineKind::thesis(), MachineKind::flat()],
            weights: vec![Weights::default(), HEAVY],
            ..on_fmin(series)
        }
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.db");
    let stored = |budget| {
        untimed(run_in(
            &mut Lab::new(Store::open(&path).unwrap()),
            &study(budget),
        ))
    };
    let held = || Archive::open(&path).unwrap().builds().unwrap();
    let expected = untimed(run(&study(20)));
    stored(10);
    assert!(stored(20) == expected, "with some trials stored");
    let before = held();
    assert!(stored(20) == expected, "with everything stored");
    assert_eq!(held(), before);
}

#[test]
fn a_search_minimises_the_weighted_cost_and_a_preset_is_its_first_trial() {
    let found = run(&Experiment {
        weights: vec![HEAVY],
        ..on_fmin(vec![tuned("classic", 30), plain("classic")])
    });
    let [best, preset] = [0, 1].map(|nth| value(&found[nth], &COST));
    assert!(best < preset && best > value(&found[0], &OPS));
    assert_eq!(
        (found[0].metrics.get(&TRIALS), found[0].descents.len()),
        (Some(60), 2)
    );
    for descent in &found[0].descents {
        assert_eq!((descent[0].trial, descent[0].cost), (1, preset));
        assert!(descent.is_sorted_by(|a, b| a.trial < b.trial && a.cost > b.cost));
    }
    let ends = found[0].descents.iter().flatten().map(|step| step.cost);
    assert_eq!(ends.min(), Some(best));
}

#[test]
fn settings_tuned_on_one_input_are_measured_on_the_other() {
    let on_first = run(&on_fmin(vec![tuned("priority", 20)])).remove(0);
    let crossed = Series {
        tuned_on: Some(Input::First),
        ..tuned("priority", 20)
    };
    let mut experiment = on_fmin(vec![crossed, plain(&on_first.allocator)]);
    experiment.programs.settings.input = Some(Input::Second);
    let on_second = run(&experiment);
    assert_eq!(on_second[0].descents, on_first.descents);
    assert_eq!(on_second[0].allocator, on_first.allocator);
    assert_eq!(counts(&on_second[0]), counts(&on_second[1]));
    assert_ne!(counts(&on_second[0]), counts(&on_first));
}

#[test]
fn an_effect_is_the_cost_with_one_parameter_changed() {
    let mut series = tuned("priority:block-size=3", 10);
    series.effects = true;
    let found = run(&on_fmin(vec![series])).remove(0);
    assert!(
        found
            .effects
            .iter()
            .all(|effect| effect.parameter != "block-size")
    );
    let spec: spillway_alloc::Spec = found.allocator.parse().unwrap();
    let changed = found.effects.iter().map(|effect| {
        let settings = spec.settings().iter().map(|(parameter, value)| {
            match parameter.name == effect.parameter {
                true => format!("{}={}", parameter.name, effect.setting),
                false => format!("{}={}", parameter.name, parameter.show(value)),
            }
        });
        plain(&format!("priority:{}", Vec::from_iter(settings).join(",")))
    });
    let executed = run(&on_fmin(changed.collect()));
    assert!(executed.iter().any(|m| counts(m) != counts(&found)));
    for (effect, measured) in found.effects.iter().zip(executed) {
        assert_eq!(effect.cost, value(&measured, &OPS), "{effect:?}");
    }
}

#[test]
fn equal_searches_run_once_and_a_lab_times_an_allocation_once() {
    let mut series = vec![tuned("priority", 5); 3];
    series[2].search.as_mut().unwrap().seed = 2;
    let experiment = Experiment {
        timing_runs: 2,
        ..on_fmin(series)
    };
    let mut lab = Lab::new(Store::in_memory());
    assert_eq!(lab.plan(&experiment).unwrap().trials(), 20);
    let [first, again] = [(); 2].map(|()| run_in(&mut lab, &experiment));
    assert_eq!(value(&first[0], &MICROS), value(&again[1], &MICROS));
    assert_ne!(first[0].descents, first[2].descents);
}

#[test]
fn a_search_over_a_program_reports_what_each_setting_would_cost_and_picks_one_for_the_program() {
    let search = |record| Search {
        scope: Scope::Program(record),
        budget: 60,
        runs: 3,
        ..Search::default()
    };
    let on = |series| {
        let mut experiment = Experiment {
            programs: ProgramList::of_words(&["sim"], false).unwrap(),
            ..on_fmin(series)
        };
        experiment.programs.settings.options.prepare.phi_copies = true;
        experiment
    };
    let searched = |record| {
        on(vec![Series {
            search: Some(search(record)),
            ..plain("thresholds")
        }])
    };
    let mut lab = Lab::new(Store::in_memory());
    let plan = lab.plan(&searched(Record::Costs)).unwrap();
    let [log] = &lab.run(&plan, &Tally::default()).unwrap().trial_logs[..] else {
        panic!("there is one program and one series");
    };
    let total = |rows: &[Observation]| rows.iter().map(|row| value(row, &OPS)).sum::<u64>();
    for trial in log.runs[2].iter().step_by(6) {
        let pairs = log.searched.iter().zip(&trial.settings);
        let settings = Vec::from_iter(pairs.map(|(name, setting)| format!("{name}={setting}")));
        let alone = run_in(
            &mut lab,
            &on(vec![plain(&format!("thresholds:{}", settings.join(",")))]),
        );
        assert_eq!(trial.cost, total(&alone));
    }
    assert_ne!(log.runs[0], log.runs[1]);
    let winners = run(&searched(Record::Best));
    assert_eq!(
        log.runs.iter().flatten().map(|trial| trial.cost).min(),
        Some(total(&winners))
    );
    assert!(
        winners
            .iter()
            .all(|row| row.allocator == winners[0].allocator
                && row.metrics.get(&TRIALS) == Some(180))
    );
}

#[test]
fn a_preset_takes_the_place_of_no_point_of_a_grid_under_either_objective() {
    let [for_ops, for_cycles] = [Objective::Ops, Objective::Cycles].map(|objective| {
        let search = Search {
            strategy: StrategyKind::Grid,
            scope: Scope::Program(Record::Costs),
            budget: 4,
            objective,
            ..Search::default()
        };
        let mut lab = Lab::new(Store::in_memory());
        let plan = lab.plan(&on_fmin(vec![Series::tuned(
            "classic".parse().unwrap(),
            search,
        )]));
        let results = lab.run(&plan.unwrap(), &Tally::default()).unwrap();
        let trials = results.trial_logs[0].runs[0].iter();
        Vec::from_iter(trials.map(|trial| trial.settings.clone()))
    });
    assert_eq!((for_ops.len(), &for_ops), (4, &for_cycles));
}

#[test]
fn progress_moves_with_each_routine_of_one_job() {
    let experiment = Experiment {
        programs: ProgramList::of_words(&["llu"], false).unwrap(),
        ..on_fmin(vec![plain("briggs")])
    };
    let (mut lab, tally) = (Lab::new(Store::in_memory()), Tally::default());
    let plan = lab.plan(&experiment).unwrap();
    let routines = lab.run(&plan, &tally).unwrap().observations.len() as u64;
    assert_eq!(tally.steps.into_inner(), routines + 1);
}
