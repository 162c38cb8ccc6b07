//! Why a command failed, and how it says so.

use std::io;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use spillway_harness::{Error, Mistakes};
use spillway_interp::Trap;
use spillway_report::ReportError;

use crate::commands::BaselineError;
use crate::console::tell;

/// A file that is of another kind altogether is wrong on every line.
const MOST_MISTAKES_SHOWN: usize = 50;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Harness(#[from] Error),
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    Trap(#[from] Trap),
    #[error("there is no experiment `{name}`; {remedy}")]
    UnknownExperiment { name: String, remedy: String },
    #[error("`{0}` is several programs, and this command takes one; see `spillway list programs`")]
    SeveralPrograms(String),
    #[error("`store` works on a store; leave out --no-store")]
    NoStore,
    #[error("{0} could not be made")]
    Unmade(String),
    #[error(transparent)]
    Baseline(#[from] BaselineError),
    #[error("{0}")]
    Regressed(String),
    #[error("cannot start the threads: {0}; try a smaller --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write to stdout: {0}")]
    Stdout(io::Error),
}

impl From<Mistakes> for Failure {
    fn from(mistakes: Mistakes) -> Self {
        Failure::Harness(mistakes.into())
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
            _ => tell(format!("error: {self}")),
        }
        match self {
            Failure::Harness(error) if error.is_failed_check() => ExitCode::from(1),
            Failure::Regressed(_) => ExitCode::from(1),
            _ => ExitCode::from(2),
        }
    }
}

fn show(mistakes: &Mistakes) {
    for mistake in mistakes.list.iter().take(MOST_MISTAKES_SHOWN) {
        let place = AnnotationKind::Primary.span(mistake.span.clone());
        let snippet = Snippet::source(&mistakes.text)
            .path(&mistakes.file)
            .annotation(place);
        let report = Level::ERROR
            .primary_title(&mistake.message)
            .element(snippet);
        tell(Renderer::plain().render(&[report]));
    }
    if let Some(more @ 1..) = mistakes.list.len().checked_sub(MOST_MISTAKES_SHOWN) {
        tell(format!("error: and {more} more in {}", mistakes.file));
    }
}
