//! `--shard` and `--slurm`: a study in parts, each with a store of its own.

use std::io;
use std::path::PathBuf;

use spillway_harness::{Experiment, Lab, Shard, ShardLock, Store};
use xxhash_rust::xxh3::xxh3_64;

use super::slurm;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::runner::{Announce, Runner};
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

/// Shards count from 1, and Slurm's highest index is one less than its setting.
const ARRAY_LIMIT: &str =
    "; --slurm can be at most MaxArraySize - 1, which `scontrol show config` shows";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClusterError {
    #[error("--sbatch has an unclosed quote in `{0}`; close it")]
    Quote(String),
    #[error("--slurm makes the array and its scripts itself; leave `{0}` out of --sbatch")]
    OwnOption(String),
    #[error("cannot tell where this program is, or its working folder: {0}")]
    Lost(io::Error),
    #[error("cannot run sbatch: {0}; use a cluster's login node, or --dry-run to see the scripts")]
    NoSbatch(io::Error),
    #[error("sbatch did not take {job}: {said}{}", if said.contains("job array") { ARRAY_LIMIT } else { "" })]
    Refused { job: String, said: String },
    #[error("{} holds no store; name the folder `shards` in the --out that the shards had", .0.display())]
    NoStores(PathBuf),
    #[error("{0} of the stores could not be merged")]
    Unmerged(usize),
    #[error(
        "the shards are not complete; run those named above again, or remove their stores if they are abandoned"
    )]
    Incomplete,
}

/// What `reproduce` or `sweep` was asked for.
pub(super) struct Job<'a> {
    pub(super) studies: Vec<(&'a str, &'a Experiment)>,
    /// The studies as they were named, or the file's stem.
    pub(super) title: String,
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

/// A short tag that differs where the text does.
pub(super) fn tag(text: &str) -> String {
    format!("{:08x}", xxh3_64(text.as_bytes()) as u32)
}

/// A plain name that people know by its title, and that differs where `identity` does.
pub(super) fn tagged(title: &str, identity: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-.+".contains(c);
    let title = title.chars().map(|c| if is_plain(c) { c } else { '_' });
    format!("{}-{}", String::from_iter(title.take(60)), tag(identity))
}

impl Job<'_> {
    /// Fit for a file or a Slurm job. Commands that differ in an option share no store.
    pub(super) fn name(&self) -> String {
        tagged(&self.title, &(shell::program() + &shell::join(&self.words)))
    }

    /// What passes `--out` on to another command. Without it, each has its own default.
    pub(super) fn out_flag(&self) -> Option<String> {
        self.shared
            .files
            .out
            .as_ref()
            .map(|out| format!("--out={}", out.display()))
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.shared.files.out(self.quick).join("shards")
    }

    /// A shard's store is named by these two, with its index between them.
    pub(super) fn store_name(&self, count: u32) -> (PathBuf, String) {
        (
            self.folder().join(format!("{}-", self.name())),
            format!("-of-{count}.sqlite"),
        )
    }

    /// Does `work` on each study that measures something and suits the programs.
    fn each_study(
        &self,
        mut work: impl FnMut(&str, &Experiment) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for (name, experiment) in self.studies.iter().filter(|study| study.1.measures()) {
            match work(name, experiment) {
                // The command that reports will say so.
                Err(Failure::Harness(error))
                    if error.rules_out_one_study() && self.studies.len() > 1 => {}
                done => done?,
            }
        }
        Ok(())
    }

    /// A slip is better found before the queue than after it.
    fn validate(&self) -> Result<(), Failure> {
        self.shared.printing.style()?;
        let mut runner = Runner::new(Lab::without_stdin(), self.shared.printing.console());
        runner.load(self.studies.iter().map(|study| study.1))?;
        self.each_study(|_, experiment| Ok(runner.lab.plan(experiment).map(drop)?))
    }

    fn run_shard(&self, shard: Shard) -> Result<(), Failure> {
        let (console, command) = (self.shared.printing.console(), shell::command(&self.words));
        let store = self.shared.files.store.clone().unwrap_or_else(|| {
            let (start, end) = self.store_name(shard.count);
            let mut path = start.into_os_string();
            path.push(format!("{}{end}", shard.index));
            path.into()
        });
        let _lock = ShardLock::write(&store)?;
        let mut runner = Runner::new(Lab::new(Store::open_shard(&store)?), console);
        runner.load(self.studies.iter().map(|study| study.1))?;
        runner.lab.keep_to(shard);
        self.each_study(|_, experiment| Ok(runner.lab.plan(experiment).map(drop)?))?;
        let begun = runner.lab.begin_shard(shard, &command)?;
        self.each_study(|name, experiment| {
            let name = format!("{name}, shard {shard}");
            Ok(runner.measure(experiment, Announce::As(&name)).map(drop)?)
        })?;
        runner.lab.finish_shard(begun)?;
        let stores = match self.shared.files.store {
            Some(_) => "STORE...".to_owned(),
            None => self.folder().display().to_string(),
        };
        console.note(format!(
            "Shard {shard} is in {}. Once all are done:\n    {}\n    {}",
            store.display(),
            shell::command([
                "merge".to_owned(),
                stores,
                format!("--out={}", self.shared.files.out(self.quick).display())
            ]),
            shell::command(self.words.iter().cloned().chain(self.out_flag()))
        ));
        Ok(())
    }
}
