//! The options that every command takes, in groups. [`usage`] says which act on which command.

mod output;
mod program;
mod target;
pub(crate) mod usage;

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use spillway_harness::{Benchmark, Error, Experiment, ProgramList, Search};
use spillway_ir::Weights;

pub(crate) use self::output::{FileFlags, Format, PrintFlags};
pub(crate) use self::program::{ProgramFlags, flag_trailing_words};
pub(crate) use self::target::TargetFlags;
use crate::failure::Failure;
use crate::shell;

#[derive(Debug, Args)]
#[command(next_help_heading = "Shared options")]
pub(crate) struct Shared {
    #[command(flatten)]
    pub(crate) target: TargetFlags,
    /// The seed of every search [default: 1]
    #[arg(long, global = true)]
    pub(crate) seed: Option<u64>,
    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_parser = threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Let an experiment file or a baseline start commands, and give clang any flags
    #[arg(long, global = true)]
    pub(crate) trust: bool,
    #[command(flatten)]
    pub(crate) files: FileFlags,
    #[command(flatten)]
    pub(crate) printing: PrintFlags,
    #[command(flatten)]
    pub(crate) program: ProgramFlags,
}

impl Shared {
    /// Overrides the experiment with whatever was given, but for the seed, which shapes its series.
    pub(crate) fn apply(&self, experiment: &mut Experiment) {
        experiment.optimise &= !self.program.no_opt;
        if let Some(machine) = self.target.machine {
            experiment.machines = vec![machine];
            experiment.machine_words = Vec::from_iter(self.target.machine_word.clone());
        }
        if let Some(weights) = self.target.weights {
            experiment.weights = vec![weights];
        }
        if let Some(timing) = &self.target.timing {
            experiment.timings = vec![timing.clone()];
        }
        experiment.cycles |= self.target.cycles;
        // Once it is scheduled, `briggs` would no longer be found.
        experiment.baseline = experiment.baseline_label().map(str::to_owned);
        experiment
            .series
            .iter_mut()
            .for_each(|series| self.target.offer_scheduling(&mut series.spec));
        experiment.programs.override_with(&self.program.settings());
    }

    /// The programs that the words name, with the flags' input and options.
    pub(crate) fn programs(&self, words: &[PathBuf]) -> Result<ProgramList, Error> {
        let mut programs = ProgramList::of_words(words, self.trust)?;
        programs.override_with(&self.program.settings());
        Ok(programs)
    }

    /// The same, for a command that takes one.
    pub(crate) fn only_program(&self, words: &[PathBuf]) -> Result<Benchmark, Failure> {
        let mut benchmarks = self.programs(words)?.resolve()?;
        if let [first, _, ..] = &benchmarks[..] {
            return Err(Failure::SeveralPrograms {
                words: shell::join(words.iter().map(|word| word.to_string_lossy())),
                count: benchmarks.len(),
                first: shell::join(first.command_words()),
            });
        }
        Ok(benchmarks.remove(0))
    }

    /// The options that change a result's bytes, and no others.
    pub(crate) fn spell(&self, quick: bool) -> Vec<String> {
        fn option(name: &str, value: Option<impl Display>) -> Vec<String> {
            value.map_or_else(Vec::new, |value| vec![name.to_owned(), value.to_string()])
        }
        let flag = |name: &str, given: bool| Vec::from_iter(given.then(|| name.to_owned()));
        let weights = self.target.weights.map(Weights::spelt_out);
        [
            option("--machine", self.target.machine_word.as_ref()),
            option("--timing", self.target.timing.as_ref()),
            option("--schedule", self.target.schedule.as_ref()),
            flag("--post-schedule", self.target.post_schedule),
            flag("--cycles", self.target.cycles),
            option("--seed", self.seed),
            option("--input", self.program.input.as_ref()),
            option("--weights", weights),
            option("--figure-width", self.printing.figure_width),
            option("--font-size", self.printing.font_size),
            flag("--quick", quick),
            flag("--no-opt", self.program.no_opt),
            self.program.spell_options(|_| true).collect(),
        ]
        .concat()
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(Search::default().seed)
    }
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse::<NonZeroUsize>().ok();
    count
        .filter(|count| count.get() <= 1024)
        .ok_or("choose from 1 to 1024")
}
