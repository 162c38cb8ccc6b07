//! A program's profiled run, with all that it takes to repeat it.

use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, Write};
use std::time::Duration;

use spillway_interp::{
    End, Environment, Execution, Host, Limits, RunError, Streams, Watcher, run_in, run_watched,
};
use spillway_ir::{Pipeline, Program};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::native::Native;
use crate::Reader;
use crate::native::Executable;

/// How much of the end of stderr an error shows.
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 10;

#[derive(Debug)]
pub(crate) struct Recording {
    pub(crate) execution: Execution,
    pub(crate) environment: Environment,
    pub(super) input: Vec<u8>,
    pub(crate) output: Output,
    /// Of a native run, the work that had been done at each reading of a clock.
    pub(super) clock_work: Vec<u64>,
}

/// What a run leaves behind.
#[derive(Debug)]
pub(crate) struct Output {
    /// Of stdout, stderr and the changes to files, any of which may be huge. Baselines keep it, so it
    /// is the same in every build.
    pub(crate) hash: u128,
    pub(crate) end_of_stderr: String,
}

impl Recording {
    pub(crate) fn new(
        program: &Program,
        environment: Environment,
        input: Reader,
        limits: &Limits,
    ) -> Result<Self, RunError> {
        Self::of(environment, input, |environment, streams| {
            Ok((run_in(environment, program, streams, limits)?, Vec::new()))
        })
    }

    pub(super) fn native(
        native: &Native,
        program: &Program,
        environment: Environment,
        input: Reader,
        limits: &Limits,
    ) -> Result<Self, RunError> {
        Self::of(environment, input, |environment, streams| {
            native.profile(program, Host::new(environment, streams), *limits)
        })
    }

    fn of(
        environment: Environment,
        mut input: Reader,
        engine: impl Engine<Vec<u64>>,
    ) -> Result<Self, RunError> {
        let (mut execution, output, clock_work) = run(&environment, &mut input, engine)?;
        // The hash stands for them, and a recording lasts as long as the command.
        execution.written.clear();
        Ok(Self {
            execution,
            environment,
            input: input.into_bytes(),
            output,
            clock_work,
        })
    }

    fn ops(&self) -> u64 {
        self.execution
            .counts
            .values()
            .map(|counts| counts.ops)
            .sum()
    }

    /// Runs the program again under a watcher. The error says how it differs from the profiled run.
    pub(crate) fn watch(&self, program: &Program, watcher: &mut dyn Watcher) -> Result<(), String> {
        // A run that the watcher has led astray need not end.
        let limits = Limits {
            max_ops: self.ops().saturating_mul(2),
            ..Limits::default()
        };
        let again = self.again(false, |environment, streams| {
            Ok((
                run_watched(environment, program, streams, &limits, Some(watcher))?,
                (),
            ))
        });
        again.map(drop)
    }

    /// The same for an allocation of the program.
    /// A reordered block may reach another of its traps first.
    pub(crate) fn repeat(
        &self,
        allocated: &Program,
        is_reordered: bool,
        timed_on: Option<Pipeline>,
    ) -> Result<Execution, String> {
        // Spill code may take a run past the limit that the profiled one kept to.
        let limits = Limits {
            max_ops: u64::MAX / 4,
            timed_on,
            ..Limits::default()
        };
        let again = self.again(is_reordered, |environment, streams| {
            Ok((run_in(environment, allocated, streams, &limits)?, ()))
        });
        again.map(|(execution, ())| execution)
    }

    /// The same for machine code, with the time that it took.
    pub(crate) fn repeat_natively(
        &self,
        native: &Native,
        executable: &dyn Executable,
    ) -> Result<Duration, String> {
        let again = self.again(false, |environment, streams| {
            let host = Host::new(environment, streams);
            native.run(executable, host, self.limits_of_repeat(), &self.clock_work)
        });
        again.map(|(_, time)| time)
    }

    /// The profiled run has ended, so this limit only stops code that has gone astray.
    pub(super) fn limits_of_repeat(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            max_ops: self.ops().saturating_mul(10).max(usual.max_ops),
            ..usual
        }
    }

    fn again<T>(
        &self,
        is_reordered: bool,
        engine: impl Engine<T>,
    ) -> Result<(Execution, T), String> {
        let repeated = run(&self.environment, &mut &self.input[..], engine);
        let (execution, output, more) = repeated.map_err(|error| error.to_string())?;
        let ends_alike = match (&execution.end, &self.execution.end) {
            (End::Trap(own), End::Trap(first)) if is_reordered => {
                (&own.routine, &own.callers) == (&first.routine, &first.callers)
            }
            (own, first) => own == first,
        };
        if !ends_alike {
            return Err(format!(
                "it ends with {:?}, not {:?}",
                execution.end, self.execution.end
            ));
        }
        if output.hash != self.output.hash {
            return Err("its output differs".to_owned());
        }
        Ok((execution, more))
    }
}

/// Of all that the run saw.
impl Hash for Recording {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.environment, &self.input).hash(state);
    }
}

/// Runs a program, and gives something more of its own.
trait Engine<T>:
    for<'a> FnOnce(&'a Environment, Streams<'a>) -> Result<(Execution, T), RunError>
{
}

impl<T, F> Engine<T> for F where
    F: for<'a> FnOnce(&'a Environment, Streams<'a>) -> Result<(Execution, T), RunError>
{
}

fn run<T>(
    environment: &Environment,
    input: &mut dyn BufRead,
    engine: impl Engine<T>,
) -> Result<(Execution, Output, T), RunError> {
    let (mut output, mut errors) = (Hashed::default(), Hashed::default());
    let streams = Streams {
        input,
        output: &mut output,
        errors: &mut errors,
    };
    let (execution, more) = engine(environment, streams)?;
    let mut hash = Xxh3::new();
    for stream in [&output, &errors] {
        hash.update(&stream.hash.digest128().to_le_bytes());
    }
    // No path has a NUL, so each part ends where it should.
    for (path, bytes) in &execution.written {
        hash.update(format!("{path}\0{:032x}", xxh3_128(bytes)).as_bytes());
    }
    for path in &execution.deleted {
        hash.update(format!("{path}\0deleted").as_bytes());
    }
    let output = Output {
        hash: hash.digest128(),
        end_of_stderr: errors.last_lines(),
    };
    Ok((execution, output, more))
}

/// A stream of which only a hash and the end are kept.
#[derive(Default)]
struct Hashed {
    hash: Xxh3,
    tail: Vec<u8>,
}

impl Hashed {
    fn last_lines(&self) -> String {
        let text = String::from_utf8_lossy(last(&self.tail, TAIL_BYTES));
        last(&Vec::from_iter(text.trim_end().lines()), TAIL_LINES).join("\n")
    }
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

impl Write for Hashed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        self.tail.extend(last(bytes, TAIL_BYTES));
        if self.tail.len() > 2 * TAIL_BYTES {
            self.tail.drain(..TAIL_BYTES);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
