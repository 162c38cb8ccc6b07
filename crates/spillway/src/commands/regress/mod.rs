//! `regress`: every routine's count, absolute and normalised, against a baseline.

mod baseline;
mod changes;
mod record;
mod scope;

use std::collections::{BTreeMap, BTreeSet};

use spillway_harness::{Error, Experiment, ProgramOptions, Search, Series};
use spillway_results::Ending;

use self::baseline::Baseline;
pub(crate) use self::baseline::BaselineError;
use self::changes::{Changes, counts};
use self::record::{Count, Key, Method, OutputHash, Ratio, Records, Setup};
use self::scope::{Grid, Scope};
use crate::arguments::Regress;
use crate::console::{Console, print, tell};
use crate::failure::Failure;
use crate::measure::{Announce, Bench};
use crate::shared::{Format, Shared};
use crate::usage::{Flag, Work, obeys_annotations};

/// What counts are normalised to.
const REFERENCE: &str = "briggs";

pub(super) fn regress(arguments: &Regress, shared: &Shared) -> Result<(), Failure> {
    let may_split =
        arguments.allocators.is_empty() || arguments.allocators.iter().any(obeys_annotations);
    let annotations = [Flag::Program(spillway_harness::Key::Annotations)];
    // A baseline counts each operation as 1, and names a schedule in its allocator.
    let work = Work {
        can_schedule: false,
        can_count_cycles: false,
        reports_costs: false,
        prints_table: !arguments.bless,
        also: if may_split { &annotations } else { &[] },
        ..Work::measuring(&[])
    };
    work.check(shared)?;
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
    // Options on the command line select the lines that have just those.
    let is_trusted = shared.trust || scope.options.is_some();
    let endings: BTreeMap<&Setup, Ending> = covered
        .iter()
        .map(|(key, count)| (&key.setup, count.ending))
        .collect();
    let mut experiments = Vec::new();
    for (setup, grid) in &grids {
        let mut options = baseline.options(&setup.options, is_trusted)?;
        options.expect_exit = shared.program.0.expect_exit.or(endings.get(setup).copied());
        experiments
            .extend(experiment(&baseline, setup, grid, options)?.map(|it| (setup, grid, it)));
    }
    // A check leaves no file behind, unless it is given a store.
    let mut bench = Bench::open(shared.store.clone(), &[], shared.console())?;
    let (mut measured, mut failed) = (Records::new(), BTreeSet::new());
    for (setup, grid, experiment) in &experiments {
        match measure(&mut bench, experiment, setup, grid) {
            Err(Failure::Harness(Error::Ending(wrong)))
                if !arguments.bless && endings.contains_key(setup) =>
            {
                tell(format!("error: {wrong}"));
                failed.insert(*setup);
            }
            records => measured.extend(records?),
        }
    }
    if scope.options.is_some() && failed.is_empty() {
        bench.lab.require_options_used()?;
    }

    let changes = Changes::new(&covered, &measured, &failed, arguments.tolerance);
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
        print(changes.table().render(format.into()))?;
    }
    match format {
        _ if changes.fail() => {}
        Format::Table => print(format!("{}\n", changes.verdict()))?,
        Format::Csv | Format::Json => console.note(changes.verdict()),
    }
    Ok(())
}

/// `None` if the program is gone. An allocator that is gone is left out.
fn experiment(
    baseline: &Baseline,
    setup: &Setup,
    grid: &Grid,
    options: ProgramOptions,
) -> Result<Option<Experiment>, Failure> {
    let Some(program) = baseline.program(&setup.program) else {
        return Ok(None);
    };
    let reference = Method::plain(REFERENCE);
    let unlisted = (!grid.methods.contains(&reference)).then_some(&reference);
    Ok(Some(Experiment {
        programs: vec![program],
        input: baseline.input(&setup.input),
        options,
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
    }))
}

fn measure(
    bench: &mut Bench,
    experiment: &Experiment,
    setup: &Setup,
    grid: &Grid,
) -> Result<Records, Failure> {
    let methods: BTreeMap<String, &Method> = grid
        .methods
        .iter()
        .map(|method| (method.to_string(), method))
        .collect();
    let subject = &bench.lab.load(experiment)?[0];
    let output = subject.output_hash().map(|hash| OutputHash(hash as u32));
    let ending = subject.basis().unusual_ending().unwrap_or(Ending::SUCCESS);
    let rows = bench.measure(experiment, Announce::Never)?.rows;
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
                output,
                ending,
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
