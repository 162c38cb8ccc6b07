//! Observations as the reports' older rows.

use spillway_alloc::{Spec, spilling::*};
use spillway_report::*;
use spillway_results::standard::{local_memory::*, *};
use spillway_results::{Basis, Observation, Results, TrialLog};

pub(crate) fn row(it: &Observation, results: &Results) -> Row {
    let (key, get) = (&it.key, |metric| it.metrics.get(metric));
    let count = |metric| get(metric).unwrap_or(0);
    let code = &results
        .programs
        .iter()
        .find(|program| program.name == key.program)
        .unwrap()
        .code;
    let steps = |descent: &Vec<spillway_results::Improvement>| {
        descent
            .iter()
            .map(|step| Step {
                trial: step.trial,
                cost: step.cost,
            })
            .collect()
    };
    Row {
        program: key.program.clone(),
        routine: key.routine.clone(),
        allocator: it.allocator.clone(),
        machine: key.machine.name(),
        registers: key.machine.k(),
        size: count(&SIZE),
        base: count(&BASE),
        ops: count(&OPS),
        cost: get(&COST),
        cycles: get(&CYCLES),
        estimated: it.basis == Basis::Estimate,
        ending: it.basis.unusual_ending().map(|ending| ending.label()),
        is_guided: key.series.is_guided,
        bound: get(&BOUND).map(|ops| Bound {
            ops,
            is_optimum: count(&BOUND_KIND) == 1,
        }),
        loads: count(&LOADS),
        stores: count(&STORES),
        copies: count(&COPIES),
        remats: count(&REMATS),
        jumps: count(&JUMPS),
        frame: get(&SAVES).map(|saves| Frame {
            saves,
            restores: 0,
            slots: count(&FRAME),
        }),
        micros: count(&MICROS),
        spilling: get(&SPILL_COST).map(|cost| Spilling {
            values: count(&VALUES) as u32,
            cost,
            bound: get(&SPILL_BOUND),
            nests: get(&NESTS).map(|nests| nests == 1),
            offline: get(&OFFLINE_COST).map(|cost| Offline {
                spilled: count(&OFFLINE_SPILLED) as u32,
                cost,
                is_optimal: count(&OFFLINE_OPTIMAL) == 1,
                annotated: count(&ANNOTATED) as u32,
            }),
        }),
        trials: get(&TRIALS).map(|trials| trials as u32),
        series: key.series.label.clone(),
        in_subset: crate::subset::thesis_keeps(
            &code.routines[code.routine_named(&key.routine).unwrap()],
            &key.machine,
        ),
        group: key.series.group.clone(),
        varied: key.series.varied.clone(),
        seed: key.series.seed,
        weights: Weights {
            load: key.weights.load,
            store: key.weights.store,
        },
        settings: settings(&it.allocator),
        descents: it.descents.iter().map(steps).collect(),
        effects: it
            .effects
            .iter()
            .map(|it| Effect {
                parameter: it.parameter.to_owned(),
                setting: it.setting.clone(),
                cost: it.cost,
            })
            .collect(),
    }
}

fn settings(allocator: &str) -> Vec<(String, String)> {
    let spec: Spec = allocator.parse().unwrap();
    let all = spec.settings().iter();
    all.map(|(parameter, value)| (parameter.name.to_owned(), parameter.show(value)))
        .collect()
}

pub(crate) fn survey(log: TrialLog) -> Survey {
    let visit = |it: spillway_results::Trial| Visit {
        settings: it.settings,
        cost: it.cost,
        path: it.path,
        step: it.step,
        trace: it.trace.map(|it| Trace {
            degrees: it.degrees,
            floats: it.floats,
            spilled: it.spilled,
            coalesced: it.coalesced,
            loads: it.loads,
            stores: it.stores,
            spill_cost: it.spill_cost,
        }),
    };
    Survey {
        program: log.key.program,
        series: log.key.series.label.clone(),
        group: log.key.series.group.clone(),
        machine: log.key.machine.name(),
        registers: log.key.machine.k(),
        weights: Weights {
            load: log.key.weights.load,
            store: log.key.weights.store,
        },
        patience: log.patience,
        settings: settings(&log.allocator),
        searched: log.searched.into_iter().map(str::to_owned).collect(),
        runs: log
            .runs
            .into_iter()
            .map(|run| run.into_iter().map(visit).collect())
            .collect(),
    }
}

pub(crate) fn local(placements: &[Observation]) -> LocalMemory {
    let mut local = LocalMemory::default();
    for it in placements {
        let case = |nth: usize| -> &'static str { it.key.series.varied[nth].1.clone().leak() };
        let count = |metric| it.metrics.get(metric).unwrap_or(0);
        match it.metrics.get(&LATENCY) {
            Some(latency) => local.latencies.push(LatencyRow {
                program: it.key.program.clone(),
                scheme: case(0),
                method: case(1),
                percent: case(2).parse().unwrap(),
                capacity: count(&CAPACITY),
                latency,
                moving: count(&MOVING),
                bound: it.metrics.get(&LATENCY_BOUND),
                in_main_memory: count(&IN_MAIN_MEMORY),
            }),
            None => local.fragmentation.push(FragmentationRow {
                class: case(0),
                buffers: case(1).parse().unwrap(),
                assigner: case(2),
                max_size: count(&MAX_SIZE),
                needed: count(&NEEDED),
                bound: count(&NEEDED_BOUND),
            }),
        }
    }
    local
}
