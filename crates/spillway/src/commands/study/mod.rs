//! `reproduce` and `sweep`, which differ only in where their experiment files come from.

mod cluster;
mod replay;
mod session;
mod slurm;
mod stdout;

use spillway_harness::{Error, Experiment, FileOptions, ProgramList, Series, Study};
use spillway_ir::spelling::suggestion;
use spillway_report::{file_names, printable, programs_table, rows_table, summary_table};

use self::cluster::Job;
pub(crate) use self::cluster::{Cluster, ClusterError};
use self::replay::Replay;
use self::session::Session;
use self::stdout::Stdout;
use super::answer::{Answer, By};
use super::distinct;
use crate::arguments::{Reproduce, Sweep};
use crate::console::print;
use crate::failure::Failure;
use crate::flags::usage::{IdleFlag, check_studies};
use crate::flags::{Format, Shared};
use crate::out_folder::OutFolder;

/// Evaluations in each search under `--quick`, which also makes one run and one timing only.
const QUICK_BUDGET: u32 = 40;

/// The same for local memories: millions of steps for each placement, and random instances of each kind.
const QUICK_WORK: u32 = 5;
const QUICK_INSTANCES: u32 = 4;

pub(super) fn reproduce(arguments: &Reproduce, shared: &Shared) -> Result<(), Failure> {
    let named: Result<Vec<_>, _> = arguments.names.iter().map(|name| find(name)).collect();
    let programs = ProgramList::of_words(&arguments.programs, shared.trust)?;
    let mut studies = Vec::new();
    for study in distinct(named?.into_iter().flatten(), |study| study.name()) {
        let mut experiment = study.experiment(shared.seed);
        extend(&mut experiment, &programs, arguments);
        adjust(&mut experiment, arguments.quick, shared);
        studies.push((study.name(), experiment));
    }
    let replay = Replay::reproduce(arguments, shared);
    let job = Job {
        studies: studies
            .iter()
            .map(|(name, experiment)| (*name, experiment))
            .collect(),
        title: arguments.names.join("+"),
        words: replay.words(&arguments.names),
        quick: arguments.quick,
        shared,
    };
    let experiments = Vec::from_iter(studies.iter().map(|study| &study.1));
    require_extended(&experiments, arguments)?;
    check_studies(&experiments, shared)?;
    let reports = experiments
        .iter()
        .flat_map(|experiment| &experiment.reports);
    let files = Vec::from_iter(reports.flat_map(file_names));
    let mut series = experiments.iter().flat_map(|experiment| &experiment.series);
    let has_plugins = series.any(|series| series.spec.entry().is_plugged());
    let out = out_folder(&job, &replay, has_plugins);
    out.check(&files)?;
    if let Some(done) = arguments.cluster.run(&job) {
        return done;
    }
    let mut session = Session::open(shared, arguments.quick, &experiments, replay, out, &files)?;
    let mut stdout = Stdout::new(shared.printing.format, studies.len() > 1);
    let ran = studies.iter().try_for_each(|(name, experiment)| {
        let ran = match session.run(name, experiment, &experiment.reports) {
            // Users' programs rule out this study alone.
            Err(Failure::Harness(error @ Error::NoSecondInput(_))) => {
                session.give_up(name, error);
                Ok(())
            }
            Err(Failure::Harness(error)) if error.rules_out_one_study() && studies.len() > 1 => {
                shared
                    .printing
                    .console()
                    .note(format!("note: {name} is left out: {error}"));
                Ok(())
            }
            ran => ran,
        };
        if let Some(report) = session.report(name) {
            stdout.show(name, report);
        }
        ran
    });
    let printed = stdout.finish();
    ran.and(session.finish()).and(printed)
}

pub(super) fn sweep(arguments: &Sweep, shared: &Shared) -> Result<(), Failure> {
    let options = FileOptions {
        seed: shared.seed,
        is_trusted: shared.trust,
    };
    let mut experiment = Experiment::read(&arguments.file, options)?;
    adjust(&mut experiment, arguments.quick, shared);
    let name = arguments
        .file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let wanted = session::sweep_reports(&name, &experiment);
    let replay = Replay::sweep(arguments, shared);
    let job = Job {
        studies: vec![(&name, &experiment)],
        title: name.to_string(),
        words: replay.words(&[]),
        quick: arguments.quick,
        shared,
    };
    check_studies(&[&experiment], shared)?;
    if arguments.by.is_some() && experiment.series.is_empty() {
        let purpose = "it acts on a file that measures allocators";
        return Err(IdleFlag {
            flag: "by",
            purpose,
        }
        .into());
    }
    let files = Vec::from_iter(wanted.iter().flat_map(file_names));
    let mut bundled = Study::all()
        .iter()
        .flat_map(|study| file_names(&study.report));
    let out = out_folder(&job, &replay, bundled.any(|file| files.contains(&file)));
    out.check(&files)?;
    if let Some(done) = arguments.cluster.run(&job) {
        return done;
    }
    let mut session = Session::open(shared, arguments.quick, &[&experiment], replay, out, &files)?;
    let ran = session.run(&name, &experiment, &wanted);

    let printed = match &session.last_results {
        Some(results) if !experiment.series.is_empty() => {
            let answer = Answer {
                experiment: &experiment,
                file: Some(&arguments.file),
                results,
                provenance: &session.provenance(&name, &experiment, results),
                shared,
            };
            print_sweep(&answer, arguments.by)
        }
        // A file that measures no allocators has no summary, only its reports.
        _ => {
            let mut stdout = Stdout::new(shared.printing.format, experiment.reports.len() > 1);
            for request in &experiment.reports {
                if let Some(report) = session.report(&request.name) {
                    stdout.show(&request.name, report);
                }
            }
            stdout.finish()
        }
    };
    ran.and(session.finish()).and(printed)
}

fn print_sweep(answer: &Answer, by: Option<By>) -> Result<(), Failure> {
    let (all, format) = (&answer.results.observations, answer.shared.printing.format);
    let baseline = answer.experiment.baseline_label().unwrap_or_default();
    let rows = match by {
        Some(By::Program) => Some(programs_table(
            all,
            &answer.results.run_times,
            baseline,
            |_| true,
        )?),
        Some(By::Routine) => Some(rows_table(all)),
        None => None,
    };
    if format == Format::Table {
        let notes = answer.provenance.making().into_iter();
        let notes = notes.map(|note| printable(&note) + "\n");
        return print(format!(
            "{}\n{}",
            answer.text(rows)?,
            String::from_iter(notes)
        ));
    }
    let rows = rows.map_or_else(|| summary_table(all, baseline), Ok)?;
    print(answer.provenance.with_endings(rows).render(format.into()))
}

/// By default, a study that is not the plain one has a folder of its own, so that it replaces
/// neither the plain one's reports nor another variant's. `is_changed` says so for a reason other
/// than its options.
fn out_folder(job: &Job, replay: &Replay, is_changed: bool) -> OutFolder {
    let mut path = job.shared.files.out(job.quick);
    if job.shared.files.out.is_none() && !job.quick && (is_changed || replay.has_options()) {
        path.extend(["variants".to_owned(), replay.variant()]);
    }
    OutFolder {
        path,
        console: job.shared.printing.console(),
    }
}

/// The study of that name, or the members of the group.
fn find(name: &str) -> Result<Vec<&'static Study>, Failure> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name);
    let studies = Study::all()
        .iter()
        .filter(|study| is_it(study.name()) || study.groups().any(is_it));
    let mut studies: Vec<_> = studies.collect();
    // A group is made as far as this program can. Of the rest, loading says what is missing.
    let is_available = |study: &&Study| Study::available().any(|it| it.name() == study.name());
    if studies.iter().any(is_available) {
        studies.retain(is_available);
    }
    if studies.is_empty() {
        let groups = distinct(Study::all().iter().flat_map(Study::groups), |&group| group);
        return Err(Failure::UnknownExperiment {
            name: name.to_owned(),
            remedy: suggestion(name, Study::names().into_iter().chain(groups)),
        });
    }
    Ok(studies)
}

/// `--programs` and `-a` must each act on some study.
fn require_extended(experiments: &[&Experiment], arguments: &Reproduce) -> Result<(), IdleFlag> {
    if !arguments.programs.is_empty() && experiments.iter().all(|it| it.programs.is_empty()) {
        return Err(IdleFlag {
            flag: "programs",
            purpose: "it acts on a study that measures programs",
        });
    }
    if !arguments.allocators.is_empty() && experiments.iter().all(|it| it.series.is_empty()) {
        return Err(IdleFlag {
            flag: "allocator",
            purpose: "it acts on a study that measures allocators",
        });
    }
    Ok(())
}

/// Applies `--programs` and `-a` to a study that measures something.
fn extend(experiment: &mut Experiment, programs: &ProgramList, arguments: &Reproduce) {
    if !programs.is_empty() && !experiment.programs.is_empty() {
        experiment.programs.replace_with(programs);
    }
    if experiment.series.is_empty() {
        return;
    }
    // An added `briggs` must not become the baseline of a study that names none.
    experiment.baseline = experiment.baseline_label().map(str::to_owned);
    let added = arguments.allocators.iter().cloned().map(Series::from);
    experiment.series = distinct(experiment.series.drain(..).chain(added), |series| {
        series.label.clone()
    });
}

fn adjust(experiment: &mut Experiment, quick: bool, shared: &Shared) {
    shared.apply(experiment);
    if quick {
        if let Some(study) = &mut experiment.scratchpad {
            study.work = study.work.min(QUICK_WORK);
        }
        if let Some(study) = &mut experiment.fragmentation {
            (study.work, study.instances) = (
                study.work.min(QUICK_WORK),
                study.instances.min(QUICK_INSTANCES),
            );
        }
        experiment.timing_runs = experiment.timing_runs.min(1);
        for search in experiment
            .series
            .iter_mut()
            .filter_map(|series| series.search.as_mut())
        {
            (search.budget, search.runs) = (search.budget.min(QUICK_BUDGET), 1);
        }
    }
}
