//! The terminal: data goes to stdout, and progress and messages to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use spillway_harness::Progress;

use crate::failure::Failure;

/// Passes bytes on, but to a terminal none that it would obey: they come from users' files.
struct Guarded<W> {
    stream: W,
    is_terminal: bool,
    /// Whether the last byte, which is held back, may have begun a C1 control in UTF-8.
    holds_lead_byte: bool,
}

impl<W: Write + IsTerminal> Guarded<W> {
    fn new(stream: W) -> Self {
        Self {
            is_terminal: stream.is_terminal(),
            holds_lead_byte: false,
            stream,
        }
    }
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const C1_LEAD: u8 = 0xc2;
        if !self.is_terminal {
            return self.stream.write(bytes);
        }
        let mut shown = Vec::new();
        for &byte in bytes {
            let follows_lead = std::mem::replace(&mut self.holds_lead_byte, byte == C1_LEAD);
            let is_c1 = follows_lead && (0x80..0xa0).contains(&byte);
            shown.extend((follows_lead && !is_c1).then_some(C1_LEAD));
            match byte {
                b'\n' | b'\t' => shown.push(byte),
                _ if is_c1 || byte.is_ascii_control() => {
                    shown.extend(char::from(byte).escape_default().map(|c| c as u8))
                }
                C1_LEAD => {}
                _ => shown.push(byte),
            }
        }
        self.stream.write_all(&shown).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = Guarded::new(io::stdout().lock());
    let written = stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush());
    written.map_err(Failure::Stdout)
}

/// Stdout for a program that is run: by lines on a terminal, and else by blocks.
pub(crate) fn program_output() -> impl Write {
    let stdout = Guarded::new(io::stdout().lock());
    BufWriter::with_capacity(if stdout.is_terminal { 0 } else { 1 << 13 }, stdout)
}

/// Stderr for such a program.
pub(crate) fn program_errors() -> impl Write {
    Guarded::new(io::stderr())
}

/// Joins the words with spaces, or with `line_break` where the line would grow too long for a terminal.
pub(crate) fn wrapped(
    words: impl IntoIterator<Item = impl AsRef<str>>,
    line_break: &str,
) -> String {
    const MOST_WIDTH: usize = 94;
    let (mut text, mut width) = (String::new(), 0);
    for word in words {
        let word = word.as_ref();
        width += word.chars().count() + 1;
        if width > MOST_WIDTH && !text.is_empty() {
            text += line_break;
            width = word.chars().count() + line_break.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += word;
    }
    text
}

/// Prints a line to stderr. If that is closed, there is nobody left to tell.
pub(crate) fn tell(message: impl Display) {
    // A log is read on a terminal sooner or later.
    let mut stderr = Guarded {
        is_terminal: true,
        ..Guarded::new(io::stderr())
    };
    let _ = stderr.write_all(format!("{message}\n").as_bytes());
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
        let style = ProgressStyle::with_template(
            "{spinner} {wide_bar} {percent:>3}%  {elapsed} so far, {eta} to go",
        );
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
        // One routine or one execution may take minutes, and tells nothing until it is done.
        self.bar.enable_steady_tick(Duration::from_millis(200));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_control_character_however_the_bytes_are_cut() {
        let text = "é§\u{1b}[2J\u{9b}\u{7}\r\t中\n";
        for size in 1..text.len() {
            let mut guarded = Guarded {
                stream: Vec::new(),
                is_terminal: true,
                holds_lead_byte: false,
            };
            text.as_bytes()
                .chunks(size)
                .for_each(|chunk| guarded.write_all(chunk).unwrap());
            assert_eq!(
                String::from_utf8(guarded.stream).unwrap(),
                "é§\\u{1b}[2J\\u{9b}\\u{7}\\r\t中\n"
            );
        }
    }
}
