//! `regress`: every routine's count, absolute and normalised, against a baseline.

mod baseline;
mod changes;
mod record;
mod scope;

use std::collections::BTreeMap;

use spillway_harness::{Experiment, Search, Series};

use self::baseline::Baseline;
pub(crate) use self::baseline::BaselineError;
use self::changes::{Changes, counts};
use self::record::{Count, Key, Method, Ratio, Records, Setup};
use self::scope::{Grid, Scope};
use crate::arguments::Regress;
use crate::console::{Console, print};
use crate::failure::Failure;
use crate::measure::{Announce, Bench};
use crate::shared::{Format, Shared};

/// What counts are normalised to.
const REFERENCE: &str = "briggs";

pub(super) fn regress(arguments: &Regress, shared: &Shared) -> Result<(), Failure> {
    if shared.weights.is_some() {
        return Err(BaselineError::Weighted.into());
    }
    if shared.cycles || shared.timing.is_some() || shared.schedule.is_some() || shared.post_schedule
    {
        return Err(Failure::RegressTimed);
    }
    let baseline = Baseline::find(arguments.baseline.as_deref(), arguments.bless)?;
    let scope = Scope::new(arguments, shared, &baseline)?;
    let recorded = match baseline.read() {
        // Nothing of it would be kept, so this mends it after a merge.
        Err(_) if arguments.bless && scope.is_default() => Records::new(),
        recorded => recorded?,
    };
    let (covered, mut others): (Records, Records) =
        recorded.into_iter().partition(|(key, _)| scope.covers(key));
    let grids = scope.grids(&baseline, &covered, covered.is_empty() && others.is_empty())?;
    if grids.is_empty() || covered.is_empty() && !arguments.bless {
        return Err(BaselineError::NothingRecorded(baseline.to_string()).into());
    }
    // A check leaves no file behind, unless it is given a store.
    let mut bench = Bench::open(shared.store.clone(), &[], shared.console())?;
    let mut measured = Records::new();
    for (setup, grid) in &grids {
        measured.extend(measure(&mut bench, &baseline, setup, grid)?);
    }

    let changes = Changes::new(&covered, &measured, arguments.tolerance);
    if arguments.bless {
        let (kept, mut message) = (
            others.len(),
            format!("Wrote {} to {baseline}", counts(measured.len())),
        );
        others.extend(measured.clone());
        baseline.write(&others)?;
        if kept > 0 {
            message += &format!(", and kept {kept} more");
        }
        if !covered.is_empty() {
            message += &format!(". Against the old {}", changes.tally());
        }
        shared.console().note(message + ".");
        return Ok(());
    }
    let printed = show(&changes, shared.format, shared.console());
    if changes.fail() {
        let message = format!(
            "against {baseline}, of {}; if that is meant, run again with --bless",
            changes.tally()
        );
        return Err(Failure::Regressed(message));
    }
    printed
}

fn show(changes: &Changes, format: Format, console: Console) -> Result<(), Failure> {
    if format != Format::Table || !changes.is_empty() {
        print(&changes.table().render(format.into()))?;
    }
    match format {
        _ if changes.fail() => {}
        Format::Table => print(&format!("{}\n", changes.verdict()))?,
        Format::Csv | Format::Json => console.note(changes.verdict()),
    }
    Ok(())
}

/// A program or an allocator that is gone gives no records.
fn measure(
    bench: &mut Bench,
    baseline: &Baseline,
    setup: &Setup,
    grid: &Grid,
) -> Result<Records, Failure> {
    let Some(program) = baseline.program(&setup.program) else {
        return Ok(Records::new());
    };
    let methods: BTreeMap<String, &Method> = grid
        .methods
        .iter()
        .map(|method| (method.to_string(), method))
        .collect();
    let reference = Method::plain(REFERENCE);
    let unlisted = (!grid.methods.contains(&reference)).then_some(&reference);
    let experiment = Experiment {
        programs: vec![program],
        input: baseline.input(&setup.input),
        options: baseline.options(&setup.options)?,
        optimise: setup.optimised,
        machines: vec![baseline.machine(&setup.machine)?],
        registers: grid.registers.iter().copied().collect(),
        series: grid
            .methods
            .iter()
            .chain(unlisted)
            .filter_map(series)
            .collect(),
        ..Experiment::default()
    };
    let rows = bench.measure(&experiment, Announce::Never)?.rows;
    let references = rows.iter().filter(|row| row.series == REFERENCE);
    let references: BTreeMap<_, _> = references
        .map(|row| ((&row.routine, row.registers), row.ops))
        .collect();
    let records = rows.iter().filter_map(|row| {
        let key = Key {
            setup: setup.clone(),
            // Fields are trimmed when they are read back.
            routine: row.routine.trim().to_owned(),
            method: (*methods.get(&row.series)?).clone(),
            registers: row.registers,
        };
        let normalised = Ratio::of(row.ops, references[&(&row.routine, row.registers)]);
        Some((
            key,
            Count {
                ops: row.ops,
                normalised,
            },
        ))
    });
    Ok(records.collect())
}

fn series(method: &Method) -> Option<Series> {
    let search = method.search.map(|search| Search {
        budget: search.trials,
        seed: search.seed,
        ..Search::default()
    });
    Some(Series::new(
        method.to_string(),
        method.allocator.parse().ok()?,
        search,
    ))
}
