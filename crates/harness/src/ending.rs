//! How a run must end to count as a measurement.

use std::fmt;
use std::str::FromStr;

use spillway_interp::End;

/// What `--expect-exit` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Exit(i32),
    Trap,
}

impl Ending {
    pub const SUCCESS: Self = Ending::Exit(0);

    pub fn of(end: &End) -> Self {
        match *end {
            End::Exit(status) => Ending::Exit(status),
            End::Trap(_) => Ending::Trap,
        }
    }

    pub fn accepts(self, end: &End) -> bool {
        match (self, end) {
            // A shell shows only the low byte, so 255 is how users know `exit(-1)`.
            (Ending::Exit(expected @ 1..), &End::Exit(status)) if status & 0xff == expected => true,
            _ => self == Self::of(end),
        }
    }

    /// As results show it: `exit 3` or `trap`.
    pub fn label(self) -> String {
        match self {
            Ending::Exit(status) => format!("exit {status}"),
            Ending::Trap => self.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give an exit status such as 1, or `trap`")]
pub struct BadEnding;

impl FromStr for Ending {
    type Err = BadEnding;

    fn from_str(text: &str) -> Result<Self, BadEnding> {
        match text.trim() {
            text if text.eq_ignore_ascii_case("trap") => Ok(Ending::Trap),
            text => text.parse().map(Ending::Exit).map_err(|_| BadEnding),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exit(status) => status.fmt(f),
            Ending::Trap => f.write_str("trap"),
        }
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
            Ending::of(&self.end)
        )
    }
}
