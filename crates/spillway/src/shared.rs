//! The options that every command takes.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use spillway_alloc::{POST_SCHEDULE, SCHEDULE, Scheduling, Spec};
use spillway_harness::{Experiment, Input, Search, parse_weights};
use spillway_ir::{Machine, MachineError, MachineKind, Timing, Weights};
use spillway_report::{FigureStyle, ReportError};

use crate::console::Console;
use crate::program_flags::{self, ProgramFlags};

#[derive(Debug, Args)]
#[command(next_help_heading = "Shared options")]
pub(crate) struct Shared {
    /// The machine to allocate for: one from `spillway list machines`, or a file [default: thesis]
    #[arg(long = "machine", global = true, value_name = "NAME|FILE")]
    pub(crate) machine_word: Option<String>,
    /// What that word names.
    #[arg(skip)]
    pub(crate) machine: Option<MachineKind>,
    /// The pipeline: 506, 412-alloc or 412-sched, with any changes, as in 506:load=20,width=2
    /// [default: the machine's own, which is 506]
    #[arg(long, global = true)]
    pub(crate) timing: Option<Timing>,
    /// Also measure cycles, by execution
    #[arg(long, global = true)]
    pub(crate) cycles: bool,
    /// Schedule before allocation: latency, pressure, ips or none
    #[arg(long, global = true, value_name = "SCHEDULER", value_parser = scheduler)]
    pub(crate) schedule: Option<String>,
    /// Schedule for latency after allocation
    #[arg(long, global = true)]
    pub(crate) post_schedule: bool,
    /// Skip the passes before allocation
    #[arg(long, global = true)]
    pub(crate) no_opt: bool,
    /// What programs read: `first` or `second` of a bundled program's inputs, a file, or `-` for
    /// stdin [default: first, or stdin for a program of your own]
    #[arg(long, global = true)]
    pub(crate) input: Option<Input>,
    /// The seed of every search [default: 1]
    #[arg(long, global = true)]
    pub(crate) seed: Option<u64>,
    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_parser = threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Where reports go, and the files that a program writes under `run` [default: reports, or a
    /// folder in it for a quick or changed study, and for a run]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// The database that keeps results between runs [default: results.sqlite in --out]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) store: Option<PathBuf>,
    /// Neither read nor keep stored results
    #[arg(long, global = true, conflicts_with = "store")]
    pub(crate) no_store: bool,
    /// What a spill load and a spill store cost, where other operations cost 1 [default: 1]
    #[arg(long, global = true, value_name = "N|LOAD/STORE", value_parser = parse_weights)]
    pub(crate) weights: Option<Weights>,
    /// The width of figures, at 72 points to the inch [default: 432]
    #[arg(long, global = true, value_name = "POINTS")]
    pub(crate) figure_width: Option<f64>,
    /// The size of text in figures [default: 9]
    #[arg(long, global = true, value_name = "POINTS")]
    pub(crate) font_size: Option<f64>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t = Format::Table)]
    pub(crate) format: Format,
    /// Let an experiment file or a baseline give clang any flags, even those that run programs
    #[arg(long, global = true)]
    pub(crate) trust: bool,
    /// Print no progress and no messages, only results and errors
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) program: ProgramFlags,
}

impl Shared {
    /// Overrides the experiment with whatever was given, but for the seed, which shapes its series.
    pub(crate) fn apply(&self, experiment: &mut Experiment) {
        experiment.optimise &= !self.no_opt;
        if let Some(machine) = self.machine {
            experiment.machines = vec![machine];
        }
        if let Some(weights) = self.weights {
            experiment.weights = vec![weights];
        }
        if let Some(timing) = &self.timing {
            experiment.timings = vec![timing.clone()];
        }
        experiment.cycles |= self.cycles;
        // Once it is scheduled, `briggs` would no longer be found.
        experiment.baseline = experiment.baseline_label().map(str::to_owned);
        experiment
            .series
            .iter_mut()
            .for_each(|series| self.offer_scheduling(&mut series.spec));
        experiment.override_with(self.input.as_ref(), &self.program.0);
    }

    /// What an allocator's own text says of scheduling stays.
    pub(crate) fn offer_scheduling(&self, spec: &mut Spec) {
        let flags = [
            (SCHEDULE, self.schedule.as_deref()),
            (POST_SCHEDULE, self.post_schedule.then_some("on")),
        ];
        for (parameter, text) in flags {
            if let Some(text) = text {
                spec.offer(&parameter, text)
                    .expect("the flag has been read as this parameter");
            }
        }
    }

    pub(crate) fn scheduling(&self) -> Scheduling {
        Scheduling::named(
            self.schedule.as_deref().unwrap_or("none"),
            self.post_schedule,
        )
        .unwrap_or_default()
    }

    pub(crate) fn target(&self, k: Option<u32>) -> Result<Machine, MachineError> {
        let kind = self.machine.unwrap_or_default();
        let machine = k.map_or_else(|| Machine::whole(kind), |k| Machine::new(kind, k))?;
        Ok(self.timed(machine))
    }

    pub(crate) fn timed(&self, machine: Machine) -> Machine {
        self.timing
            .as_ref()
            .map_or(machine, |timing| machine.with_timing(timing))
    }

    /// The options that change a result's bytes, and no others.
    pub(crate) fn spell(&self, quick: bool) -> Vec<String> {
        fn option(name: &str, value: Option<impl Display>) -> Vec<String> {
            value.map_or_else(Vec::new, |value| vec![name.to_owned(), value.to_string()])
        }
        let flag = |name: &str, given: bool| Vec::from_iter(given.then(|| name.to_owned()));
        let weights = self
            .weights
            .map(|weights| format!("{}/{}", weights.load, weights.store));
        [
            option("--machine", self.machine_word.as_ref()),
            option("--timing", self.timing.as_ref()),
            option("--schedule", self.schedule.as_ref()),
            flag("--post-schedule", self.post_schedule),
            flag("--cycles", self.cycles),
            option("--seed", self.seed),
            option("--input", self.input.as_ref()),
            option("--weights", weights),
            option("--figure-width", self.figure_width),
            option("--font-size", self.font_size),
            flag("--quick", quick),
            flag("--no-opt", self.no_opt),
            program_flags::spell(&self.program.0).collect(),
        ]
        .concat()
    }

    pub(crate) fn console(&self) -> Console {
        Console { quiet: self.quiet }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(Search::default().seed)
    }

    /// The folder of the store and of shards. A changed study's reports may go below it.
    pub(crate) fn out(&self, quick: bool) -> PathBuf {
        let default = Path::new(if quick { "reports/quick" } else { "reports" });
        self.out.as_deref().unwrap_or(default).to_owned()
    }

    /// The store's file, unless there is to be none.
    pub(crate) fn store(&self, quick: bool) -> Option<PathBuf> {
        let default = || self.out(quick).join("results.sqlite");
        (!self.no_store).then(|| self.store.clone().unwrap_or_else(default))
    }

    pub(crate) fn style(&self) -> Result<FigureStyle, ReportError> {
        let default = FigureStyle::default();
        let style = FigureStyle {
            width: self.figure_width.unwrap_or(default.width),
            font_size: self.font_size.unwrap_or(default.font_size),
        };
        style.validate().map(|()| style)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Table,
    Csv,
    Json,
}

impl From<Format> for spillway_report::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Table => Self::Table,
            Format::Csv => Self::Csv,
            Format::Json => Self::Json,
        }
    }
}

fn scheduler(name: &str) -> Result<String, String> {
    let known = Scheduling::named(name, false).map(|_| name.to_owned());
    known.ok_or_else(|| format!("choose from {}", SCHEDULE.accepted()))
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse::<NonZeroUsize>().ok();
    count
        .filter(|count| count.get() <= 1024)
        .ok_or("choose from 1 to 1024")
}
