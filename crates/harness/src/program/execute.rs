//! Runs a loaded program: for its profile, or for all to see.

use std::io::Write;

use spillway_interp::{ClockRate, End, Environment, Execution, Limits, RunError, Streams};
use spillway_ir::{Pipeline, Profile};
use spillway_results::Ending;

use super::recording::Recording;
use crate::files::note_input;
use crate::{Error, Input, Inputs, Loaded, Reader, WrongEnding, ending_of};

impl Loaded {
    /// Of a run that prints nothing.
    pub fn profile(&self, input: &Input, inputs: &mut Inputs) -> Result<Profile, Error> {
        Ok(self.record_as_expected(input, inputs)?.execution.profile)
    }

    /// The same however the run ends, for a command that will then repeat it for all to see.
    pub fn profile_of_any_run(&self, input: &Input, inputs: &mut Inputs) -> Result<Profile, Error> {
        Ok(self.record(input, inputs)?.execution.profile)
    }

    /// A run that prints to these streams. With a pipeline, it also counts cycles.
    pub fn execute(
        &self,
        mut input: Reader,
        output: &mut dyn Write,
        errors: &mut dyn Write,
        timed_on: Option<Pipeline>,
    ) -> Result<Execution, Error> {
        let limits = Limits {
            timed_on,
            ..self.options.run.limits()
        };
        let (environment, input) = (self.environment()?, &mut input);
        let execution = spillway_interp::run_in(
            &environment,
            &self.program,
            Streams {
                input,
                output,
                errors,
            },
            &limits,
        );
        note_files_read(&environment);
        execution.map_err(|source| self.run_error(source))
    }

    /// Fails unless the run ended as `expected`. `stderr` has the last lines that it wrote there.
    pub fn require_ending(
        &self,
        expected: Ending,
        execution: &Execution,
        stderr: &str,
    ) -> Result<(), Error> {
        if expected.accepts(ending_of(&execution.end)) {
            return Ok(());
        }
        Err(Error::Ending(Box::new(WrongEnding {
            program: self.source.to_string(),
            expected,
            end: execution.end.clone(),
            stderr: stderr.to_owned(),
            unopened: execution.unopened.clone(),
        })))
    }

    pub(super) fn record(&self, input: &Input, inputs: &mut Inputs) -> Result<Recording, Error> {
        let (environment, reader) = (self.environment()?, inputs.open(self, input)?);
        let (program, limits) = (&self.program, &self.options.run.limits());
        let recording = match &self.native {
            Some(native) => Recording::native(native, program, environment, reader, limits),
            None => Recording::new(program, environment, reader, limits),
        };
        let recording = recording.map_err(|source| self.run_error(source))?;
        note_files_read(&recording.environment);
        Ok(recording)
    }

    /// A run that went wrong is not a measurement.
    pub(super) fn record_as_expected(
        &self,
        input: &Input,
        inputs: &mut Inputs,
    ) -> Result<Recording, Error> {
        let (recording, options) = (self.record(input, inputs)?, &self.options.run);
        let checks_itself = self.source.kernel().is_some()
            && matches!(input, Input::First | Input::Second | Input::Long)
            && options.invoke.is_empty();
        if checks_itself && recording.execution.end != End::Exit(0) {
            return Err(Error::SelfCheck(self.source.to_string()));
        }
        let expected = options.expect_exit.unwrap_or(Ending::SUCCESS);
        self.require_ending(
            expected,
            &recording.execution,
            &recording.output.end_of_stderr,
        )?;
        Ok(recording)
    }

    pub(super) fn run_error(&self, source: RunError) -> Error {
        Error::Run {
            program: self.source.to_string(),
            source,
        }
    }

    fn environment(&self) -> Result<Environment, Error> {
        let options = &self.options;
        // Not the path, since counts would then depend on where the file is.
        let name = self.source.stem();
        let mut environment = Environment {
            arguments: [&[name][..], &options.run.arguments].concat(),
            variables: options.run.variables.clone(),
            stubs: options.run.stubs.clone(),
            clock_rate: options.run.clock_rate.map(ClockRate).unwrap_or_default(),
            ..Environment::default()
        };
        // WASI has no working folder, so libraries look for relative paths under `/`.
        let folders = options.run.folders.iter();
        let mut folders = Vec::from_iter(folders.map(|(path, name)| match name.as_str() {
            "." | "./" => (path, "/"),
            name => (path, name),
        }));
        if let Some(&(first, _)) = folders.first() {
            let working = folders.iter().position(|&(_, name)| name == "/");
            let working = working.unwrap_or_else(|| {
                folders.push((first, "/"));
                folders.len() - 1
            });
            // Go works in the first folder that it is given. The others keep their descriptors.
            folders.swap(0, working);
        }
        for (path, name) in folders {
            let allowed = environment.files.allow(path, name);
            allowed.map_err(|source| Error::Read {
                path: path.clone(),
                source,
            })?;
        }
        Ok(environment)
    }
}

fn note_files_read(environment: &Environment) {
    environment
        .files
        .read()
        .iter()
        .for_each(|file| note_input(file));
}
