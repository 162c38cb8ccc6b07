//! How a run ends.

use std::fmt;
use std::str::FromStr;

/// What `--expect-exit` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Exit(i32),
    Trap,
}

impl Ending {
    pub const SUCCESS: Self = Ending::Exit(0);

    /// Whether a run that should end so may end as `ending`.
    pub fn accepts(self, ending: Ending) -> bool {
        match (self, ending) {
            // A shell shows only the low byte, so 255 is how users know `exit(-1)`.
            (Ending::Exit(expected @ 1..), Ending::Exit(status)) if status & 0xff == expected => {
                true
            }
            _ => self == ending,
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
