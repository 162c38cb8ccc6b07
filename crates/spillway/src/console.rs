//! The terminal: data goes to stdout, and progress and messages to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use spillway_harness::Progress;

use crate::failure::Failure;

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
    written.map_err(Failure::Stdout)
}

/// Stdout for a program that is run: by lines on a terminal, and else by blocks.
pub(crate) fn program_output() -> impl Write {
    let stdout = io::stdout().lock();
    BufWriter::with_capacity(if stdout.is_terminal() { 0 } else { 1 << 13 }, stdout)
}

/// Prints a line to stderr. If that is closed, there is nobody left to tell.
pub(crate) fn tell(message: impl Display) {
    // Names in it come from users' files, and must not steer the terminal.
    let steers = |c: char| c.is_control() && c != '\n' && c != '\t';
    let _ = writeln!(
        io::stderr(),
        "{}",
        message.to_string().replace(steers, "\u{fffd}")
    );
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Console {
    pub(crate) quiet: bool,
}

impl Console {
    pub(crate) fn note(self, message: impl Display) {
        if !self.quiet {
            tell(message);
        }
    }

    pub(crate) fn bar(self) -> Bar {
        // indicatif draws nothing unless stderr is a terminal.
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        let style =
            ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed} so far, {eta} to go");
        Bar {
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
        }
    }
}

pub(crate) struct Bar {
    bar: ProgressBar,
}

impl Progress for Bar {
    fn start(&self, work: u64, _trials: u64) {
        self.bar.set_length(work);
    }

    fn advance(&self, work: u64) {
        self.bar.inc(work);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
