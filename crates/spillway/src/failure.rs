//! Why a command failed, and how it says so.

use std::io;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use spillway_harness::{Diagnostic, Error, Mistakes, UnusedOption, WriteError};
use spillway_interp::Trap;
use spillway_report::ReportError;

use crate::commands::ClusterError;
use crate::console::tell;
use crate::flags::usage::IdleFlag;
use crate::plugin::BadPlugin;

/// A file that is of another kind altogether is wrong on every line.
const MOST_MISTAKES_SHOWN: usize = 1000;
/// A longer line is not shown, since it would bury the message.
const LONGEST_LINE_SHOWN: usize = 2000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Spec(#[from] spillway_alloc::SpecError),
    #[error(
        "--budget is for an allocator that makes trials; add `-a best`, or use `spillway tune`"
    )]
    IdleBudget,
    #[error(transparent)]
    Harness(#[from] Error),
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    Trap(#[from] Trap),
    #[error("there is no experiment `{name}`; {remedy}")]
    UnknownExperiment { name: String, remedy: String },
    #[error("`{words}` is {count} programs, and this command takes one, such as `{first}`")]
    SeveralPrograms {
        words: String,
        count: usize,
        first: String,
    },
    #[error("the routine cannot be drawn: {0}; use `--dot cfg`, or the HTML page")]
    Undrawable(#[from] spillway_ir::limits::TooManyInterferences),
    /// As clap words it.
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    IdleFlag(#[from] IdleFlag),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("ILOC cannot be written as WebAssembly; leave out --opt, or name the output .iloc")]
    NoModule,
    #[error(
        "course ILOC addresses its spills from r0, and `{0}` has no frame pointer; use `--machine flat`, or `import` the file and allocate that"
    )]
    NoFramePointer(spillway_ir::MachineKind),
    #[error(
        "`annotate` cannot take `{0}`; give the offline k by -k, and by -a only limits, as in `-a split:nodes=1000`"
    )]
    NotSplit(String),
    #[error(
        "--scheme and --latencies are for a program; a file of buffers has its own lifetimes and costs"
    )]
    NotForBuffers,
    #[error(
        "--method chooses the buffers that stay in a memory of a given size; add --capacity, or leave out --method"
    )]
    MethodWithoutCapacity,
    #[error("this works on a store; leave out --no-store")]
    NoStore,
    #[error("{0} could not be made")]
    Unmade(String),

    #[error("{0}")]
    Regressed(String),
    #[error("`{pattern}` is not one routine; choose from {names}")]
    SeveralRoutines { pattern: String, names: String },
    /// By `fuzz`.
    #[error("{0}")]
    Found(String),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    #[error("a plug-in is declared wrongly: {0}")]
    Plugin(#[from] BadPlugin),
    #[error("stopped by the panic above; if it is not a plug-in's, it is a bug in Spillway")]
    Panicked,
    #[error("cannot start the threads: {0}; try a smaller --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot read stdin: {0}")]
    Stdin(io::Error),
    #[error("the line is longer than {0} KiB; give one ALLOCATOR on each line")]
    LongLine(u64),
    #[error("cannot write to stdout: {0}")]
    Stdout(io::Error),
}

impl From<Mistakes> for Failure {
    fn from(mistakes: Mistakes) -> Self {
        Failure::Harness(mistakes.into())
    }
}

impl From<UnusedOption> for Failure {
    fn from(unused: UnusedOption) -> Self {
        Failure::Harness(unused.into())
    }
}

impl Failure {
    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        match &self {
            // The reader has all that it wants, as after `| head`.
            Failure::Stdout(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Failure::Harness(Error::Mistakes(mistakes)) => show(mistakes),
            Failure::Usage(message) => tell(message.trim_end()),
            _ => tell(format!("error: {self}")),
        }
        match self {
            Failure::Harness(error) if error.is_failed_check() => ExitCode::from(1),
            Failure::Regressed(_)
            | Failure::Found(_)
            | Failure::Panicked
            | Failure::Cluster(ClusterError::Incomplete) => ExitCode::from(1),
            _ => ExitCode::from(2),
        }
    }
}

fn show(mistakes: &Mistakes) {
    // Only the line goes to the renderer, which would otherwise walk the whole text each time.
    let text = mistakes.text.replace("\r\n", " \n").replace('\r', "\n");
    let starts: Vec<usize> = [0]
        .into_iter()
        .chain(text.match_indices('\n').map(|(at, _)| at + 1))
        .collect();
    for Diagnostic { span, message } in mistakes.list.iter().take(MOST_MISTAKES_SHOWN) {
        let number = starts.partition_point(|&start| start <= span.start);
        let start = starts[number - 1];
        let line = text[start..].split('\n').next().unwrap_or_default();
        let span = span.start - start..line.len().min(span.end - start);
        if line.len() > LONGEST_LINE_SHOWN {
            let column = line[..span.start].chars().count() + 1;
            tell(format!(
                "error: {message}\n --> {}:{number}:{column}",
                mistakes.file
            ));
            continue;
        }
        // The renderer shows nothing for an empty line.
        let line = if line.is_empty() { " " } else { line };
        let snippet = Snippet::source(line)
            .line_start(number)
            .path(&mistakes.file);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR.primary_title(message).element(snippet);
        tell(Renderer::plain().render(&[report]));
    }
    if let Some(more @ 1..) = mistakes.list.len().checked_sub(MOST_MISTAKES_SHOWN) {
        tell(format!("error: and {more} more in {}", mistakes.file));
    }
}
