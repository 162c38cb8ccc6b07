//! What programs read. Standard input is recorded, so that every run of a program sees the same.

use std::convert::Infallible;
use std::io::{self, BufRead, Cursor, Read};
use std::path::PathBuf;
use std::str::FromStr;

use crate::files::read_bytes;
use crate::program::limits::MAX_FILE_BYTES;
use crate::{Error, Loaded};

/// Which input to run on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Input {
    /// A bundled program's first input; the `-d` file of course ILOC; or else standard input.
    #[default]
    First,
    /// A bundled program's other input.
    Second,
    /// A bundled program's input for timing.
    Long,
    Stdin,
    File(PathBuf),
}

impl FromStr for Input {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text {
            "first" => Input::First,
            "second" => Input::Second,
            "long" => Input::Long,
            "-" => Input::Stdin,
            path => Input::File(path.into()),
        })
    }
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Input::First => f.write_str("first"),
            Input::Second => f.write_str("second"),
            Input::Long => f.write_str("long"),
            Input::Stdin => f.write_str("-"),
            Input::File(path) => path.display().fmt(f),
        }
    }
}

/// Hands out inputs. Standard input is read only as far as some program asks.
#[derive(Debug, Default)]
pub struct Inputs {
    recorded: Vec<u8>,
    lacks_stdin: bool,
}

/// One run's view of its input.
pub struct Reader<'a> {
    own: Cursor<Vec<u8>>,
    /// The recording to extend from standard input when `own` runs out.
    recording: Option<&'a mut Vec<u8>>,
    lacks_stdin: bool,
}

impl Inputs {
    pub(crate) fn without_stdin() -> Self {
        Self {
            lacks_stdin: true,
            ..Self::default()
        }
    }

    pub fn open(&mut self, loaded: &Loaded, input: &Input) -> Result<Reader<'_>, Error> {
        let source = &loaded.source;
        let own = loaded
            .course
            .as_ref()
            .and_then(|course| course.input.as_ref());
        let (bytes, recording) = match (input, source.kernel()) {
            (Input::First, Some(kernel)) => (kernel.inputs[0].into(), None),
            (Input::Second, Some(kernel)) => (kernel.inputs[1].into(), None),
            (Input::Long, Some(kernel)) => (kernel.long_input.into(), None),
            (Input::Long, None) => return Err(Error::NoLongInput(source.to_string())),
            (Input::First, None) if own.is_some() => (own.cloned().unwrap_or_default(), None),
            (Input::Second, None) => return Err(Error::NoSecondInput(source.to_string())),
            (Input::File(path), _) => (read_bytes(path)?, None),
            (Input::First | Input::Stdin, _) => (self.recorded.clone(), Some(&mut self.recorded)),
        };
        Ok(Reader {
            own: Cursor::new(bytes),
            recording,
            lacks_stdin: self.lacks_stdin,
        })
    }
}

impl Reader<'_> {
    pub(crate) fn empty() -> Self {
        Self {
            own: Cursor::default(),
            recording: None,
            lacks_stdin: true,
        }
    }

    /// All that the run saw, which is enough to repeat it.
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.own.into_inner()
    }
}

impl BufRead for Reader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if let (Some(recording), []) = (&mut self.recording, self.own.fill_buf()?) {
            if self.lacks_stdin {
                return Err(io::Error::other(
                    "a job has no stdin, nor has a program under `serve`; give --input a file, which may be empty",
                ));
            }
            if recording.len() as u64 > MAX_FILE_BYTES {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "stdin is over the limit of {limit} MiB"
                )));
            }
            let mut stdin = io::stdin().lock();
            let more = stdin.fill_buf()?;
            recording.extend(more);
            self.own.get_mut().extend(more);
            let length = more.len();
            stdin.consume(length);
        }
        self.own.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.own.consume(amount);
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.own.read(buffer)
    }
}
