//! `--shard` and `--slurm`: a study in parts, each with a store of its own.

use std::io;
use std::path::PathBuf;

use spillway_harness::{Experiment, Input, Shard, ShardLock, Source};

use super::slurm;
use crate::failure::Failure;
use crate::measure::{Announce, Bench};
use crate::shared::Shared;
use crate::shell;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Clusters")]
pub(crate) struct Cluster {
    /// Do only part I of N, from 1, into a store of its own, and write no report
    #[arg(long, value_name = "I/N", conflicts_with_all = ["slurm", "no_store"])]
    shard: Option<Shard>,
    /// Submit N shards to Slurm, and a job that merges them and writes the reports
    #[arg(long, value_name = "N", conflicts_with = "no_store", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    slurm: Option<u32>,
    /// Options for sbatch, as in --sbatch "--partition=short --cpus-per-task=8"
    #[arg(
        long,
        value_name = "OPTIONS",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    pub(super) sbatch: Vec<String>,
    /// Print the scripts, and submit nothing
    #[arg(long, requires = "slurm")]
    pub(super) dry_run: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClusterError {
    #[error("a job has no stdin; give --input a file")]
    Stdin,
    #[error("--sbatch has an unclosed quote in `{0}`; close it")]
    Quote(String),
    #[error("--slurm makes the array and its scripts itself; leave `{0}` out of --sbatch")]
    OwnOption(String),
    #[error("cannot tell where this program is, or its working folder: {0}")]
    Lost(io::Error),
    #[error("cannot run sbatch: {0}; use a cluster's login node, or --dry-run to see the scripts")]
    NoSbatch(io::Error),
    #[error("sbatch did not take {job}: {said}")]
    Refused { job: String, said: String },
    #[error("{} holds no store; name the folder `shards` in the --out that the shards had", .0.display())]
    NoStores(PathBuf),
    #[error("{0} of the stores could not be merged")]
    Unmerged(usize),
    #[error("the shards are not complete; run those named above again")]
    Incomplete,
}

/// What `reproduce` or `sweep` was asked for.
pub(super) struct Job<'a> {
    pub(super) studies: Vec<(&'a str, &'a Experiment)>,
    /// Fit for a file or a Slurm job.
    pub(super) name: String,
    /// The arguments that run it whole.
    pub(super) words: Vec<String>,
    pub(super) quick: bool,
    pub(super) shared: &'a Shared,
}

impl Cluster {
    /// `None` if the job is to run whole, and here.
    pub(super) fn run(&self, job: &Job) -> Option<Result<(), Failure>> {
        let submit = |count| {
            job.validate()
                .and_then(|()| slurm::submit(job, count, self))
        };
        self.shard
            .map(|shard| job.run_shard(shard))
            .or_else(|| self.slurm.map(submit))
    }
}

/// One short word from those given.
pub(super) fn job_name(words: &[String]) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || "-.+".contains(c) {
            c
        } else {
            '_'
        }
    };
    words.join("+").chars().map(plain).take(80).collect()
}

impl Job<'_> {
    pub(super) fn folder(&self) -> PathBuf {
        self.shared.out(self.quick).join("shards")
    }

    /// A shard's store is named by these two, with its index between them.
    pub(super) fn store_name(&self, count: u32) -> (PathBuf, String) {
        (
            self.folder().join(format!("{}-", self.name)),
            format!("-of-{count}.sqlite"),
        )
    }

    /// A slip is better found before the queue than after it.
    fn validate(&self) -> Result<(), Failure> {
        for (_, experiment) in &self.studies {
            Source::resolve(&experiment.programs)?
                .iter()
                .try_for_each(Source::require_files)?;
            experiment.targets()?;
            if experiment.input == Input::Stdin {
                return Err(ClusterError::Stdin.into());
            }
        }
        self.shared.style()?;
        Ok(())
    }

    fn run_shard(&self, shard: Shard) -> Result<(), Failure> {
        let (console, command) = (self.shared.console(), shell::command(&self.words));
        for (_, experiment) in &self.studies {
            Source::resolve(&experiment.programs)?;
        }
        let store = self.shared.store.clone().unwrap_or_else(|| {
            let (start, end) = self.store_name(shard.count);
            let mut path = start.into_os_string();
            path.push(format!("{}{end}", shard.index));
            path.into()
        });
        let _lock = ShardLock::write(&store)?;
        let mut bench = Bench::open(Some(store.clone()), &[], console)?;
        bench.lab.begin_shard(shard, &command)?;
        for (name, experiment) in self.studies.iter().filter(|study| study.1.measures()) {
            match bench.measure(experiment, Announce::As(&format!("{name}, shard {shard}"))) {
                Err(Failure::Harness(error))
                    if error.rules_out_one_study() && self.studies.len() > 1 =>
                {
                    console.note(format!("note: {name} is left out: {error}"));
                }
                measured => drop(measured?),
            }
        }
        bench.lab.finish_shard(shard, &command)?;
        console.note(format!(
            "Shard {shard} is in {}. Once all are done, `merge` them into the store of: {command}",
            store.display()
        ));
        Ok(())
    }
}
