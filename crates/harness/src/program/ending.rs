//! How a run must end to count as a measurement.

use std::fmt;

use spillway_interp::End;
use spillway_results::Ending;

pub fn ending_of(end: &End) -> Ending {
    match *end {
        End::Exit(status) => Ending::Exit(status),
        End::Trap(_) => Ending::Trap,
    }
}

/// A run that ended in another way than it should, with what may show why.
#[derive(Debug, thiserror::Error)]
pub struct WrongEnding {
    pub program: String,
    pub expected: Ending,
    pub end: End,
    /// The last lines that it wrote to stderr.
    pub stderr: String,
    /// The last paths that it failed to open.
    pub unopened: Vec<String>,
}

impl fmt::Display for WrongEnding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = &self.program;
        match &self.end {
            End::Exit(status) => write!(f, "{program} exits with status {status}")?,
            End::Trap(trap) => write!(f, "{program} ends with a {trap}")?,
        }
        if self.expected != Ending::SUCCESS {
            write!(
                f,
                "\nIt was expected to end with `{}`.",
                self.expected.label()
            )?;
        }
        if !self.stderr.is_empty() {
            write!(f, "\nIts stderr ends:")?;
            for line in self.stderr.lines() {
                write!(f, "\n  | {line}")?;
            }
        }
        if !self.unopened.is_empty() {
            write!(
                f,
                "\nhelp: it failed to open `{}`; it sees only the folders that --dir names, as in `--dir .`",
                self.unopened.join("`, `")
            )?;
        }
        write!(
            f,
            "\nhelp: `spillway run` shows all that it prints; if it is meant to end so, add --expect-exit {}",
            ending_of(&self.end)
        )
    }
}
