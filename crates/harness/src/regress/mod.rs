//! Every routine's count, absolute and normalised, against a baseline.

mod baseline;
mod changes;
mod parse;
mod record;
mod scope;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use spillway_alloc::Spec;
use spillway_ir::Program;
use spillway_results::standard::OPS;
use spillway_results::{Ending, Observation, Results};

pub use self::baseline::{Baseline, BaselineError};
pub use self::changes::{Changes, Moved, counts};
use self::record::{Count, Key, Method, OutputHash, Setup};
pub use self::record::{Ratio, Records, columns};
use self::scope::{Grid, Scope};
use crate::{
    Error, Experiment, Input, ProgramList, ProgramOptions, ProgramSettings, Search, Series,
    WrongEnding,
};

/// What counts are normalised to.
const REFERENCE: &str = "briggs";

/// What to check. An empty list or `None` asks for whatever the baseline records.
pub struct Request<'a> {
    /// With the input and options below.
    pub programs: &'a ProgramList,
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
    let (mut covered, others): (Records, Records) =
        recorded.into_iter().partition(|(key, _)| scope.covers(key));
    let grids = scope.grids(baseline, &covered, covered.is_empty() && others.is_empty())?;
    if grids.is_empty() || covered.is_empty() && !request.blesses {
        return Err(BaselineError::NothingRecorded(baseline.to_string()).into());
    }
    let has_options = scope.options.is_some();
    let mut endings = BTreeMap::<Setup, Ending>::new();
    let mut routines = BTreeMap::<Setup, BTreeSet<String>>::new();
    for (key, count) in &covered {
        endings.insert(key.setup.clone(), count.ending);
        let names = routines.entry(key.setup.clone()).or_default();
        names.insert(key.routine.clone());
    }
    let mut experiments = Vec::new();
    for (setup, grid) in &grids {
        let mut options = baseline.options(&setup.options, request.is_trusted || has_options)?;
        options.run.expect_exit = request
            .options
            .run
            .expect_exit
            .or(endings.get(setup).copied());
        options.choice.recorded = routines.remove(setup).unwrap_or_default();
        if let Some(programs) = programs(baseline, setup, options, request.is_trusted)? {
            experiments.push((setup, grid, experiment(baseline, setup, grid, programs)?));
        }
    }
    // What `-a` names is the user's own, and no other allocator is then measured.
    let mut all = experiments
        .iter()
        .flat_map(|(.., experiment)| &experiment.series);
    if !request.is_trusted
        && request.allocators.is_empty()
        && let Some(series) = all.find(|series| series.spec.is_external())
    {
        return Err(BaselineError::Untrusted {
            baseline: baseline.to_string(),
            allocator: series.spec.to_string(),
        }
        .into());
    }
    let (mut measured, mut failed, mut wrong_endings) =
        (Records::new(), BTreeSet::new(), Vec::new());
    for (setup, grid, experiment) in experiments {
        match measure(&experiment) {
            Err(Error::Ending(wrong)) if !request.blesses && endings.contains_key(setup) => {
                wrong_endings.push(*wrong);
                failed.insert(setup);
            }
            // Its TOML file no longer has it, so it is gone.
            Err(Error::NotListed { .. }) => {}
            results => {
                let results = results?;
                follow_renaming(&mut covered, setup, &results.programs[0].code);
                measured.extend(records(&results, setup, grid));
            }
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

/// `None` if the program is gone.
fn programs(
    baseline: &Baseline,
    setup: &Setup,
    options: ProgramOptions,
    is_trusted: bool,
) -> Result<Option<ProgramList>, Error> {
    let Some(words) = baseline.program(&setup.program) else {
        return Ok(None);
    };
    let mut programs = ProgramList::of_words(&words, is_trusted)?;
    programs.override_with(&ProgramSettings {
        input: baseline.input(&setup.input),
        options,
        ..ProgramSettings::default()
    });
    Ok(Some(programs))
}

/// A line may know a Fortran routine by f2c's name for it, as `rhs_`.
fn follow_renaming(recorded: &mut Records, setup: &Setup, program: &Program) {
    let mut present_names = BTreeMap::new();
    // The body that several ENTRYs share has their names too, so the fewest aliases come last and win.
    let mut routines = Vec::from_iter(&program.routines);
    routines.sort_by_key(|&(id, _)| Reverse((program.aliases[id].len(), id)));
    for (id, routine) in routines {
        let aliases = program.aliases[id].iter();
        present_names.extend(aliases.map(|alias| (alias, &routine.name)));
    }
    program
        .routines
        .values()
        .for_each(|it| _ = present_names.remove(&it.name));
    let renamed = recorded.extract_if(.., |key, _| {
        key.setup == *setup && present_names.contains_key(&key.routine)
    });
    for (mut key, count) in Vec::from_iter(renamed) {
        key.routine.clone_from(present_names[&key.routine]);
        recorded.insert(key, count);
    }
}

/// An allocator that is gone is left out.
fn experiment(
    baseline: &Baseline,
    setup: &Setup,
    grid: &Grid,
    programs: ProgramList,
) -> Result<Experiment, Error> {
    let reference = Method::plain(REFERENCE);
    let unlisted = (!grid.methods.contains(&reference)).then_some(&reference);
    Ok(Experiment {
        programs,
        optimise: setup.optimised,
        machines: vec![baseline.machine(&setup.machine)?],
        machine_words: vec![setup.machine.clone()],
        registers: grid.registers.iter().copied().collect(),
        series: grid
            .methods
            .iter()
            .chain(unlisted)
            .filter_map(series)
            .collect(),
        ..Experiment::default()
    })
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
