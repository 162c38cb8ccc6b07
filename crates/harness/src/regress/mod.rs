//! Every routine's count, absolute and normalised, against a baseline.

mod baseline;
mod changes;
mod parse;
mod record;
mod scope;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use spillway_alloc::Spec;
use spillway_results::standard::OPS;
use spillway_results::{Ending, Observation, Results};

pub use self::baseline::{Baseline, BaselineError};
pub use self::changes::{Changes, Moved, counts};
use self::record::{Count, Key, Method, OutputHash, Setup};
pub use self::record::{Ratio, Records, columns};
use self::scope::{Grid, Scope};
use crate::{Error, Experiment, Input, ProgramOptions, Search, Series, WrongEnding};

/// What counts are normalised to.
const REFERENCE: &str = "briggs";

/// What to check. An empty list or `None` asks for whatever the baseline records.
pub struct Request<'a> {
    pub programs: &'a [PathBuf],
    pub input: Option<&'a Input>,
    pub options: &'a ProgramOptions,
    /// If not, only the lines without optimisation.
    pub optimise: bool,
    /// A built-in machine's name, or a file.
    pub machine: Option<&'a str>,
    pub allocators: &'a [Spec],
    pub registers: &'a [u32],
    pub seed: Option<u64>,
    /// In percent.
    pub tolerance: f64,
    /// Whether the counts are to be recorded, and not only checked.
    pub blesses: bool,
    pub is_trusted: bool,
}

pub struct Checked {
    pub changes: Changes,
    pub measured: Records,
    /// The baseline's lines that the request does not cover.
    pub others: Records,
    /// The runs that no longer end as the baseline says.
    pub wrong_endings: Vec<WrongEnding>,
    /// Whether the request has program options, which select the lines that have just those.
    pub has_options: bool,
}

pub fn check(
    baseline: &Baseline,
    request: &Request,
    mut measure: impl FnMut(&Experiment) -> Result<Results, Error>,
) -> Result<Checked, Error> {
    let scope = Scope::new(request, baseline)?;
    let recorded = match baseline.read() {
        // Nothing of it would be kept, so this mends it after a merge.
        Err(_) if request.blesses && scope.is_default(baseline) => Records::new(),
        recorded => recorded?,
    };
    let (covered, others): (Records, Records) =
        recorded.into_iter().partition(|(key, _)| scope.covers(key));
    let grids = scope.grids(baseline, &covered, covered.is_empty() && others.is_empty())?;
    if grids.is_empty() || covered.is_empty() && !request.blesses {
        return Err(BaselineError::NothingRecorded(baseline.to_string()).into());
    }
    let has_options = scope.options.is_some();
    let endings = BTreeMap::from_iter(
        covered
            .iter()
            .map(|(key, count)| (&key.setup, count.ending)),
    );
    let mut experiments = Vec::new();
    for (setup, grid) in &grids {
        let mut options = baseline.options(&setup.options, request.is_trusted || has_options)?;
        options.run.expect_exit = request
            .options
            .run
            .expect_exit
            .or(endings.get(setup).copied());
        experiments.extend(experiment(baseline, setup, grid, options)?.map(|it| (setup, grid, it)));
    }
    let (mut measured, mut failed, mut wrong_endings) =
        (Records::new(), BTreeSet::new(), Vec::new());
    for (setup, grid, experiment) in experiments {
        match measure(&experiment) {
            Err(Error::Ending(wrong)) if !request.blesses && endings.contains_key(setup) => {
                wrong_endings.push(*wrong);
                failed.insert(setup);
            }
            results => measured.extend(records(&results?, setup, grid)),
        }
    }
    Ok(Checked {
        changes: Changes::new(&covered, &measured, &failed, request.tolerance),
        measured,
        others,
        wrong_endings,
        has_options,
    })
}

/// `None` if the program is gone. An allocator that is gone is left out.
fn experiment(
    baseline: &Baseline,
    setup: &Setup,
    grid: &Grid,
    options: ProgramOptions,
) -> Result<Option<Experiment>, Error> {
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

fn records(results: &Results, setup: &Setup, grid: &Grid) -> Records {
    let (program, observations) = (&results.programs[0], &results.observations);
    let methods = BTreeMap::from_iter(
        grid.methods
            .iter()
            .map(|method| (method.to_string(), method)),
    );
    let ops = |it: &Observation| it.metrics.get(&OPS).expect("every allocation is counted");
    let references = observations
        .iter()
        .filter(|it| it.key.series.label == REFERENCE);
    let references =
        BTreeMap::from_iter(references.map(|it| ((&it.key.routine, it.key.machine.k()), ops(it))));
    let record = |it: &Observation| {
        let key = Key {
            setup: setup.clone(),
            // Fields are trimmed when they are read back.
            routine: it.key.routine.trim().to_owned(),
            method: Method::clone(methods.get(&it.key.series.label)?),
            registers: it.key.machine.k(),
        };
        let count = Count {
            ops: ops(it),
            normalised: Ratio::of(ops(it), references[&(&it.key.routine, key.registers)]),
            output: program.output_hash.map(|hash| OutputHash(hash as u32)),
            ending: program.basis.unusual_ending().unwrap_or(Ending::SUCCESS),
        };
        Some((key, count))
    };
    observations.iter().filter_map(record).collect()
}
