//! The command line.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use spillway_alloc::{POST_SCHEDULE, SCHEDULE, Scheduling, Spec, suggestion};
use spillway_harness::{Experiment, Input, Objective, Search, parse_weights};
use spillway_ir::{Machine, MachineError, MachineKind, Timing, Weights};
use spillway_report::{FigureStyle, ReportError};
use spillway_search::StrategyKind;

use crate::commands::{Scratchpad, Sim, StoreCommand};
use crate::console::Console;
use crate::failure::Failure;
use crate::program_flags::ProgramFlags;

const TERMS: &str = "\
PROGRAM is a file (.c, .cpp, .f, .wasm, .wat, .iloc, .i), a bundled program, or a group such as `suite`.
ALLOCATOR is NAME or NAME:key=value,key=value. `spillway list` shows what exists.";

/// A register-allocation laboratory
#[derive(Debug, Parser)]
#[command(name = "spillway", version, after_help = TERMS)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) shared: Shared,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Compute a published table or figure
    #[command(after_help = "Example: spillway reproduce table-6.3 --quick")]
    Reproduce(Reproduce),
    /// Run an experiment file
    #[command(after_help = "Example: spillway sweep blocks.toml --out results")]
    Sweep(Sweep),
    /// Check that no routine's count has got worse than in a baseline
    #[command(after_help = "Example: spillway regress mine.iloc --baseline mine.csv --bless")]
    Regress(Regress),
    /// Count each routine's executed operations under several allocators
    #[command(after_help = "Example: spillway compare svd -a briggs -a engineered -k 8,16")]
    Compare(Compare),
    /// Search for each routine's best settings
    #[command(after_help = "Example: spillway tune rkf45 -a priority -k 16 --budget 200")]
    Tune(Tune),
    /// Execute a program, allocated or not
    #[command(after_help = "Example: spillway run fmin -a briggs -k 8 --stats fmin.csv")]
    Run(Run),
    /// Print a program's allocated ILOC
    #[command(after_help = "Example: spillway alloc fmin -a engineered -k 8 -o fmin.iloc")]
    Alloc(Alloc),
    /// Solve offline which values to spill, for the allocator `split` to obey
    #[command(after_help = "Example: spillway annotate svd -k 8 -o svd.toml")]
    Annotate(Annotate),
    /// Print the integer program of `optimal-spill` as an LP file
    #[command(after_help = "Example: spillway model svd -k 8 --routines svd -o svd.lp")]
    Model(Model),
    /// Print a program as ILOC, or link several source files into one
    #[command(after_help = "Example: spillway import main.c util.c -o program.wasm")]
    Import(Import),
    /// Run course ILOC as the course's simulator does
    #[command(after_help = "Example: spillway sim -i 1024 5 6 -r 8 block.i")]
    Sim(Sim),
    /// Place buffers, or a program's arrays, in a local memory
    #[command(
        after_help = "Example: spillway scratchpad mxm --capacity 16K -o mxm.csv --draw mxm.svg"
    )]
    Scratchpad(Scratchpad),
    /// Look at, export or prune the stored results
    #[command(after_help = "Example: spillway store export -o trials.csv")]
    Store {
        #[command(subcommand)]
        command: StoreCommand,
    },
    /// Show what exists
    #[command(after_help = "Example: spillway list parameters")]
    List { what: Listing },
}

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
    /// Where tables and figures go [default: reports, or reports/quick under --quick]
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

    pub(crate) fn console(&self) -> Console {
        Console { quiet: self.quiet }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(Search::default().seed)
    }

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

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Listing {
    Allocators,
    Parameters,
    Programs,
    Experiments,
    Machines,
    Strategies,
}

#[derive(Debug, Args)]
pub(crate) struct Reproduce {
    /// A name from `spillway list experiments`, or a group: `thesis`, `figures`, `liu`, `diouf`, `scratchpad` or `all`
    #[arg(required = true, value_name = "NAME")]
    pub(crate) names: Vec<String>,
    /// Search with a small budget, for a first look
    #[arg(long)]
    pub(crate) quick: bool,
    /// Measure these programs instead of the study's own
    #[arg(long, num_args = 1.., value_name = "PROGRAM")]
    pub(crate) programs: Vec<PathBuf>,
    /// Add a row or series
    #[arg(short, long = "allocator", value_name = "ALLOCATOR")]
    pub(crate) allocators: Vec<Spec>,
}

#[derive(Debug, Args)]
pub(crate) struct Sweep {
    /// An experiment file
    #[arg(value_name = "FILE.toml")]
    pub(crate) file: PathBuf,
    /// Search with a small budget, for a first look
    #[arg(long)]
    pub(crate) quick: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Regress {
    /// Only these programs [default: those that the baseline records]
    #[arg(value_name = "PROGRAM")]
    pub(crate) programs: Vec<PathBuf>,
    /// Write today's counts to the baseline
    #[arg(long)]
    pub(crate) bless: bool,
    /// A baseline of your own [default: the suite's]
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    /// How much worse a count may get
    #[arg(long, value_name = "PERCENT", value_parser = percent, default_value = "0", allow_negative_numbers = true)]
    pub(crate) tolerance: f64,
    /// Only this allocator; repeat it for more [default: those that the baseline records]
    #[arg(short, long = "allocator", value_name = "ALLOCATOR")]
    pub(crate) allocators: Vec<Spec>,
    /// Only these register counts, as a comma list [default: those that the baseline records]
    #[arg(short = 'k', long, value_name = "K", value_delimiter = ',')]
    pub(crate) registers: Vec<u32>,
}

/// What `compare` and `tune` both take.
#[derive(Debug, Args)]
pub(crate) struct Field {
    #[arg(required = true, value_name = "PROGRAM")]
    pub(crate) programs: Vec<PathBuf>,
    /// Registers in each file, as a comma list [default: 32,24,16,8, or all that a real machine has]
    #[arg(short = 'k', long, value_name = "K", value_delimiter = ',')]
    pub(crate) registers: Vec<u32>,
    /// What the summary divides by
    #[arg(long, value_name = "ALLOCATOR", default_value = "briggs")]
    pub(crate) relative_to: Spec,
    /// Add a count that no allocation of each routine can go below
    #[arg(long)]
    pub(crate) bound: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Compare {
    #[command(flatten)]
    pub(crate) field: Field,
    /// An allocator to measure; repeat it for more [default: briggs, engineered, classic, and the
    /// peers where they serve the machine]
    #[arg(short, long = "allocator", value_name = "ALLOCATOR")]
    pub(crate) allocators: Vec<Spec>,
    #[command(flatten)]
    pub(crate) budget: Budget,
}

#[derive(Clone, Copy, Debug, Args)]
pub(crate) struct Budget {
    /// The trials that `best` may make for each routine [default: 64]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    budget: Option<u32>,
}

impl Budget {
    /// It is a mistake to give one that none of `specs` takes.
    pub(crate) fn apply(self, specs: &mut [Spec]) -> Result<(), Failure> {
        let Some(trials) = self.budget else {
            return Ok(());
        };
        let taken: Result<Vec<_>, _> = specs
            .iter_mut()
            .map(|spec| spec.offer_budget(trials))
            .collect();
        taken?
            .contains(&true)
            .then_some(())
            .ok_or(Failure::IdleBudget)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Tune {
    #[command(flatten)]
    pub(crate) field: Field,
    /// An allocator to tune; the settings written after its name stay fixed
    #[arg(
        short,
        long = "allocator",
        value_name = "ALLOCATOR",
        default_value = "priority"
    )]
    pub(crate) allocators: Vec<Spec>,
    /// A name from `spillway list strategies`
    #[arg(long, value_parser = strategy, default_value = StrategyKind::Race.name())]
    pub(crate) strategy: StrategyKind,
    /// Evaluations for each routine in each run
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), default_value_t = Search::default().budget)]
    pub(crate) budget: u32,
    /// Independent runs, of which the best counts
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Search::MOST_RUNS)), default_value_t = Search::default().runs)]
    pub(crate) runs: u32,
    /// The percentage of its neighbours that a climber tries before it restarts
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(0..=100), default_value_t = Search::default().patience)]
    pub(crate) patience: u32,
    /// What to minimise: `ops`, or `cycles`, which takes an execution for each round of trials
    #[arg(long, value_parser = objective, default_value = "ops")]
    pub(crate) objective: Objective,
    /// Find one setting for each program, not one for each routine
    #[arg(long)]
    pub(crate) per_program: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Run {
    pub(crate) program: PathBuf,
    /// Allocate first
    #[arg(short, long)]
    pub(crate) allocator: Option<Spec>,
    /// Registers in each file; a real machine has all of its own by default
    #[arg(short = 'k', long, value_name = "K", requires = "allocator")]
    pub(crate) registers: Option<u32>,
    #[command(flatten)]
    pub(crate) budget: Budget,
    /// Write each routine's executed operations, and with --cycles its cycles, as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) stats: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Alloc {
    pub(crate) program: PathBuf,
    /// The allocator
    #[arg(short, long)]
    pub(crate) allocator: Spec,
    /// Registers in each file; a real machine has all of its own by default
    #[arg(short = 'k', long, value_name = "K")]
    pub(crate) registers: Option<u32>,
    #[command(flatten)]
    pub(crate) budget: Budget,
    /// Where course ILOC keeps its spills
    #[arg(long, value_name = "ADDRESS", value_parser = spill_base, default_value_t = 3_000_000)]
    pub(crate) spill_base: u32,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Annotate {
    pub(crate) program: PathBuf,
    /// Registers in each file, on `flat` unless --machine names another
    #[arg(short = 'k', long, value_name = "K")]
    pub(crate) registers: Option<u32>,
    /// `split`, with any limits for its solver
    #[arg(short, long, default_value = "split")]
    pub(crate) allocator: Spec,
    /// The annotation file, which --annotations reads
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: PathBuf,
}

#[derive(Debug, Args)]
pub(crate) struct Model {
    pub(crate) program: PathBuf,
    /// Registers in each file, on `flat` unless --machine names another
    #[arg(short = 'k', long, value_name = "K")]
    pub(crate) registers: Option<u32>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Import {
    /// A program, or source files to link
    #[arg(required = true, value_name = "FILE")]
    pub(crate) programs: Vec<PathBuf>,
    /// Print it optimised, as allocators receive it
    #[arg(long, conflicts_with = "no_opt")]
    pub(crate) opt: bool,
    /// Write to this file instead of stdout; a .wasm file gets the module itself
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

fn strategy(name: &str) -> Result<StrategyKind, String> {
    let names = StrategyKind::ALL.map(StrategyKind::name);
    StrategyKind::from_name(name).ok_or_else(|| suggestion(name, names))
}

fn scheduler(name: &str) -> Result<String, String> {
    let known = Scheduling::named(name, false).map(|_| name.to_owned());
    known.ok_or_else(|| format!("choose from {}", SCHEDULE.accepted()))
}

fn objective(name: &str) -> Result<Objective, String> {
    let found = Objective::ALL
        .iter()
        .find(|known| known.0.eq_ignore_ascii_case(name));
    found
        .map(|known| known.1)
        .ok_or_else(|| suggestion(name, Objective::ALL.map(|known| known.0)))
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse::<f64>().ok();
    percent
        .filter(|percent| percent.is_finite() && *percent >= 0.0)
        .ok_or("give a percentage of 0 or more, such as 0.5")
}

fn spill_base(text: &str) -> Result<u32, String> {
    let address = text.replace([',', '_'], "").parse::<u32>().ok();
    let limit = spillway_course::Flags::MAX_MEMORY_BYTES;
    let address = address.filter(|&address| address.is_multiple_of(4) && address < limit);
    address.ok_or_else(|| format!("give a multiple of 4 below {limit}"))
}

fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse::<NonZeroUsize>().ok();
    count
        .filter(|count| count.get() <= 1024)
        .ok_or("choose from 1 to 1024")
}
