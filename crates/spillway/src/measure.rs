//! From an experiment to the rows that reports are made of.

use spillway_harness::{Experiment, Inputs, Measurement, Source, Subject, sweep};
use spillway_interp::End;
use spillway_report::Row;

use crate::console::Console;
use crate::failure::Failure;

/// Reads and profiles the experiment's programs.
pub(crate) fn load(
    experiment: &Experiment,
    inputs: &mut Inputs,
    console: Console,
) -> Result<Vec<Subject>, Failure> {
    let mut subjects = Vec::new();
    for source in Source::resolve(&experiment.programs)? {
        let subject = Subject::new(&source, experiment.optimise, &experiment.input, inputs)?;
        match &subject.execution.end {
            End::Exit(0) => {}
            End::Exit(status) => {
                console.note(format!("warning: {source} exits with status {status}"))
            }
            End::Trap(trap) => console.note(format!("warning: {source} is counted up to a {trap}")),
        }
        subjects.push(subject);
    }
    Ok(subjects)
}

pub(crate) fn measure(
    experiment: &Experiment,
    subjects: &[Subject],
    console: Console,
) -> Result<Vec<Row>, Failure> {
    let results = sweep(experiment, subjects, &console.bar())?;
    Ok(results.measurements.into_iter().map(row).collect())
}

fn row(measurement: Measurement) -> Row {
    let Measurement {
        counts, machine, ..
    } = measurement;
    Row {
        program: measurement.program,
        routine: measurement.routine,
        allocator: measurement.allocator,
        machine: machine.kind().to_string(),
        registers: machine.k(),
        size: measurement.size,
        base: measurement.base,
        ops: counts.ops,
        loads: counts.loads,
        stores: counts.stores,
        copies: counts.copies,
        remats: counts.remats,
        jumps: counts.jumps,
        micros: u64::try_from(measurement.time.as_nanos().div_ceil(1000)).unwrap_or(u64::MAX),
        trials: measurement.trials,
        series: measurement.series,
        in_subset: measurement.in_subset,
        ..Row::default()
    }
}
