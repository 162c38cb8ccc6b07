//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use spillway_alloc::Spec;
use spillway_harness::{Objective, Search};
use spillway_ir::spelling::suggestion;
use spillway_search::StrategyKind;

use crate::commands::{
    By, Cluster, Compile, Explain, Fuzz, Merge, Scratchpad, Serve, Sim, StoreCommand,
};
use crate::failure::Failure;
use crate::flags::Shared;

const TERMS: &str = "\
PROGRAM is a file (.c, .cpp, .f, .wasm, .wat, .iloc, .i), a bundled program, a group such as `suite`,
or a TOML file's programs (FILE.toml, or FILE.toml:NAME for one). Sources without a main program are linked
into each one that has it.
ALLOCATOR is NAME or NAME:key=value,key=value. `spillway list` shows what exists.";

/// A register-allocation laboratory
#[derive(Debug, Parser)]
#[command(name = "spillway", version, after_help = TERMS, max_term_width = 100)]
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
    /// Count the operations that programs execute under several allocators
    #[command(after_help = "Example: spillway compare svd -a briggs -a engineered -k 8,16")]
    Compare(Compare),
    /// Search for each routine's best settings
    #[command(after_help = "Example: spillway tune rkf45 -a priority -k 16 --budget 200")]
    Tune(Tune),
    /// Answer each allocator named on stdin with its totals, as a line of JSON
    #[command(after_help = "Example: spillway serve svd -k 8 --bound")]
    Serve(Serve),
    /// Execute a program, allocated or not
    #[command(after_help = "Example: spillway run fmin -a briggs -k 8 --stats fmin.csv")]
    Run(Run),
    /// Print a program's allocated ILOC
    #[command(after_help = "Example: spillway alloc fmin -a engineered -k 8 -o fmin.iloc")]
    Alloc(Alloc),
    /// Write an allocated module for Wasmtime to load (only in `spillway-wasmtime`)
    #[command(
        after_help = "Example: spillway-wasmtime compile program.wasm -a best -o program.cwasm"
    )]
    Compile(Compile),
    /// Show why an allocator spilled in one routine, as a web page
    #[command(
        after_help = "Example: spillway explain svd --routine svd -a briggs -a ssa -k 8 -o svd.html"
    )]
    Explain(Explain),
    /// Run random programs through an allocator, and shrink one that it gets wrong
    #[command(after_help = "Example: spillway fuzz -a engineered --cases 200")]
    Fuzz(Fuzz),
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
    /// Join the stores of shards, or any others, into --store
    #[command(after_help = "Example: spillway merge reports/shards")]
    Merge(Merge),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example: spillway completions bash > spillway.bash")]
    Completions { shell: clap_complete::Shell },
    /// Show what exists
    #[command(after_help = "Example: spillway list parameters")]
    List { what: Listing },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Listing {
    Allocators,
    Parameters,
    Features,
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
    #[command(flatten)]
    pub(crate) cluster: Cluster,
}

#[derive(Debug, Args)]
pub(crate) struct Sweep {
    /// An experiment file
    #[arg(value_name = "FILE.toml")]
    pub(crate) file: PathBuf,
    /// Print a row for each program or routine [default for CSV and JSON: one for each series]
    #[arg(long, value_name = "WHAT")]
    pub(crate) by: Option<By>,
    /// Search with a small budget, for a first look
    #[arg(long)]
    pub(crate) quick: bool,
    #[command(flatten)]
    pub(crate) cluster: Cluster,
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
    /// A file, a bundled program or group, or a TOML file's programs
    #[arg(required = true, value_name = "PROGRAM")]
    pub(crate) programs: Vec<PathBuf>,
    /// Registers in each file, as a comma list [default: 32,24,16,8, or all that a real machine has]
    #[arg(short = 'k', long, value_name = "K", value_delimiter = ',')]
    pub(crate) registers: Vec<u32>,
    /// Print a row for each program or routine [default for CSV and JSON: routine]
    #[arg(long, value_name = "WHAT")]
    pub(crate) by: Option<By>,
    /// What ratios divide by [default: briggs, or regalloc2 on `cranelift`]
    #[arg(long, value_name = "ALLOCATOR")]
    pub(crate) relative_to: Option<Spec>,
    /// Add a count that no allocation of each routine can go below
    #[arg(long)]
    pub(crate) bound: bool,
    /// Also measure running time, on the machine `cranelift`
    #[arg(long)]
    pub(crate) time: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Compare {
    /// An allocator to measure; repeat it for more [default: briggs, ssa, engineered, classic and the
    /// peers, where they serve the machine]
    #[arg(short, long = "allocator", value_name = "ALLOCATOR")]
    pub(crate) allocators: Vec<Spec>,
    #[command(flatten)]
    pub(crate) field: Field,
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
    /// The percentage of its neighbours that a climber tries before it restarts [default: 20]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u32).range(0..=100))]
    pub(crate) patience: Option<u32>,
    /// What to minimise: `ops`; `cycles`, which takes an execution for each round of trials; or `time`,
    /// with --per-program on the machine `cranelift`
    #[arg(long, value_parser = objective, default_value = "ops")]
    pub(crate) objective: Objective,
    /// Find one setting for each program, not one for each routine
    #[arg(long)]
    pub(crate) per_program: bool,
}

#[derive(Debug, Args)]
pub(crate) struct OneProgram {
    /// A program, or the sources of one
    #[arg(required = true, value_name = "PROGRAM")]
    pub(crate) words: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Run {
    #[command(flatten)]
    pub(crate) program: OneProgram,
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
    #[command(flatten)]
    pub(crate) program: OneProgram,
    /// The allocator
    #[arg(short, long)]
    pub(crate) allocator: Spec,
    /// Registers in each file; a real machine has all of its own by default
    #[arg(short = 'k', long, value_name = "K")]
    pub(crate) registers: Option<u32>,
    #[command(flatten)]
    pub(crate) budget: Budget,
    /// Where course ILOC keeps its spills [default: 3000000, unless the program uses that]
    #[arg(long, value_name = "ADDRESS", value_parser = spill_base)]
    pub(crate) spill_base: Option<u32>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Annotate {
    #[command(flatten)]
    pub(crate) program: OneProgram,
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
    #[command(flatten)]
    pub(crate) program: OneProgram,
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
    let names = StrategyKind::all().map(StrategyKind::name);
    StrategyKind::from_name(name).ok_or_else(|| suggestion(name, names))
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
