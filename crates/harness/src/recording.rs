//! A program's profiled run, with all that it takes to repeat it.

use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, Write};

use spillway_interp::{
    End, Environment, Execution, Limits, RunError, Streams, Watcher, run_watched,
};
use spillway_ir::{Pipeline, Program};
use xxhash_rust::xxh3::Xxh3;

use crate::Reader;

#[derive(Debug)]
pub(crate) struct Recording {
    pub(crate) execution: Execution,
    environment: Environment,
    input: Vec<u8>,
    /// Hashes of stdout and stderr, either of which may be huge.
    printed: [u128; 2],
}

impl Recording {
    pub(crate) fn new(
        program: &Program,
        environment: Environment,
        mut input: Reader,
        limits: &Limits,
    ) -> Result<Self, RunError> {
        let (execution, printed) = run(program, &environment, &mut input, limits, None)?;
        Ok(Self {
            execution,
            environment,
            input: input.into_bytes(),
            printed,
        })
    }

    /// Runs the program again under a watcher. The error says how it differs from the profiled run.
    pub(crate) fn watch(&self, program: &Program, watcher: &mut dyn Watcher) -> Result<(), String> {
        // A run that the watcher has led astray need not end.
        let max_ops = self
            .execution
            .counts
            .values()
            .map(|counts| counts.ops)
            .sum::<u64>()
            .saturating_mul(2);
        self.again(
            program,
            false,
            Limits {
                max_ops,
                ..Limits::default()
            },
            Some(watcher),
        )
        .map(drop)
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
        self.again(allocated, is_reordered, limits, None)
    }

    fn again(
        &self,
        program: &Program,
        is_reordered: bool,
        limits: Limits,
        watcher: Option<&mut dyn Watcher>,
    ) -> Result<Execution, String> {
        let repeated = run(
            program,
            &self.environment,
            &mut &self.input[..],
            &limits,
            watcher,
        );
        let (execution, printed) = repeated.map_err(|error| error.to_string())?;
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
        if printed != self.printed {
            return Err("its output differs".to_owned());
        }
        Ok(execution)
    }
}

/// Of all that the run saw.
impl Hash for Recording {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.environment, &self.input).hash(state);
    }
}

fn run(
    program: &Program,
    environment: &Environment,
    input: &mut dyn BufRead,
    limits: &Limits,
    watcher: Option<&mut dyn Watcher>,
) -> Result<(Execution, [u128; 2]), RunError> {
    let (mut output, mut errors) = (Hashed::default(), Hashed::default());
    let streams = Streams {
        input,
        output: &mut output,
        errors: &mut errors,
    };
    let execution = run_watched(environment, program, streams, limits, watcher)?;
    Ok((execution, [output.0.digest128(), errors.0.digest128()]))
}

#[derive(Default)]
struct Hashed(Xxh3);

impl Write for Hashed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
