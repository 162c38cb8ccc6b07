//! The laboratory's results as reports take them: plain data, which names no allocator's types.

use spillway_alloc::{BoundKind, Spec};
use spillway_harness::{Ending, Fragmented, Measurement, Surveyed, Timed};
use spillway_report::{
    Bound, Effect, FragmentationRow, Frame, LatencyRow, Offline, Row, Spilling, Step, Survey,
    Trace, Visit, Weights,
};
use spillway_scratchpad::Method;

pub(crate) fn row(measurement: Measurement) -> Row {
    let Measurement {
        counts, machine, ..
    } = measurement;
    let descents = measurement.descents.iter().map(|descent| {
        let steps = descent.iter().map(|step| Step {
            trial: step.trial,
            cost: step.cost,
        });
        steps.collect()
    });
    let effects = measurement.effects.into_iter().map(|effect| Effect {
        parameter: effect.parameter.to_owned(),
        setting: effect.setting,
        cost: effect.cost,
    });
    Row {
        program: measurement.program,
        routine: measurement.routine,
        allocator: measurement.allocator,
        machine: machine.name(),
        registers: machine.k(),
        size: measurement.size,
        base: measurement.base,
        ops: counts.ops,
        cycles: measurement.cycles,
        estimated: measurement.estimated,
        ending: measurement.ending.map(Ending::label),
        is_guided: measurement.spec.entry().is_profile_guided(),
        bound: measurement.bound.map(|bound| Bound {
            ops: bound.ops,
            is_optimum: bound.kind == BoundKind::Optimum,
        }),
        loads: counts.loads,
        stores: counts.stores,
        copies: counts.copies,
        remats: counts.remats,
        jumps: counts.jumps,
        frame: machine.kind().has_convention().then_some(Frame {
            saves: counts.saves,
            restores: counts.restores,
            slots: measurement.frame,
        }),
        micros: u64::try_from(measurement.time.as_nanos().div_ceil(1000)).unwrap_or(u64::MAX),
        spilling: measurement.spilling.map(spilling),
        trials: measurement.trials,
        series: measurement.series,
        in_subset: measurement.in_subset,
        group: measurement.group,
        varied: measurement.varied,
        seed: measurement.seed,
        weights: weights(measurement.weights),
        settings: settings(&measurement.spec),
        descents: descents.collect(),
        effects: effects.collect(),
    }
}

fn spilling(
    spillway_alloc::Spilling {
        values,
        cost,
        bound,
        nests,
        offline,
    }: spillway_alloc::Spilling,
) -> Spilling {
    let offline = offline.map(|it| Offline {
        spilled: it.spilled,
        cost: it.cost,
        is_optimal: it.is_optimal,
        annotated: it.annotated,
    });
    Spilling {
        values,
        cost,
        bound,
        nests,
        offline,
    }
}

fn settings(spec: &Spec) -> Vec<(String, String)> {
    let all = spec.settings().iter();
    all.map(|(parameter, value)| (parameter.name.to_owned(), parameter.show(value)))
        .collect()
}

fn weights(spillway_ir::Weights { load, store }: spillway_ir::Weights) -> Weights {
    Weights { load, store }
}

pub(crate) fn survey(surveyed: Surveyed) -> Survey {
    let Surveyed {
        series, machine, ..
    } = surveyed;
    let runs = surveyed.runs.into_iter();
    let search = series
        .search
        .filter(|search| search.strategy.has_patience());
    Survey {
        program: surveyed.program,
        series: series.label,
        group: series.group,
        machine: machine.name(),
        registers: machine.k(),
        weights: weights(surveyed.weights),
        patience: search.map(|search| search.patience),
        settings: settings(&series.spec),
        searched: surveyed.parameters.into_iter().map(str::to_owned).collect(),
        runs: runs
            .map(|run| run.into_iter().map(visit).collect())
            .collect(),
    }
}

fn visit(visit: spillway_harness::Visit) -> Visit {
    Visit {
        settings: visit.settings,
        cost: visit.cost,
        path: visit.path,
        step: visit.step,
        trace: visit.trace.map(|trace| Trace {
            degrees: trace.degrees,
            floats: trace.floats,
            spilled: trace.spilled,
            coalesced: trace.coalesced,
            loads: trace.loads,
            stores: trace.stores,
            spill_cost: trace.spill_cost,
        }),
    }
}

pub(crate) fn latency_row(timed: Timed) -> LatencyRow {
    LatencyRow {
        program: timed.program,
        scheme: timed.scheme.name(),
        method: timed.method.name(),
        percent: timed.percent,
        capacity: timed.plan.capacity,
        latency: timed.plan.latency,
        moving: timed.plan.moving,
        bound: (timed.method == Method::Ilp).then_some(timed.plan.bound),
        in_main_memory: timed.in_main_memory,
    }
}

pub(crate) fn fragmentation_row(found: Fragmented) -> FragmentationRow {
    let Fragmented {
        class,
        buffers,
        assigner,
        max_size,
        needed,
        bound,
    } = found;
    FragmentationRow {
        class: class.name(),
        buffers,
        assigner: assigner.name(),
        max_size,
        needed,
        bound,
    }
}
