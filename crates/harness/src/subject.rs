//! A program that is ready to be measured: prepared, and run once for its profile.

use spillway_interp::{End, Execution, Limits, RunError};
use spillway_ir::{Program, RoutineId};

use crate::{Error, Input, Inputs, Source};

#[derive(Debug)]
pub struct Subject {
    pub name: String,
    /// What allocators receive.
    pub program: Program,
    /// The routines that count in results.
    pub measured: Vec<RoutineId>,
    pub execution: Execution,
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Subject {
    pub fn new(
        source: &Source,
        optimise: bool,
        input: &Input,
        inputs: &mut Inputs,
    ) -> Result<Self, Error> {
        let name = source.name().to_owned();
        let mut program = source.read()?;
        spillway_opt::prepare(&mut program, optimise);
        let (mut reader, mut output) = (inputs.open(source, input)?, Vec::new());
        let execution =
            spillway_interp::run(&program, &mut reader, &mut output, &Limits::default());
        let execution = execution.map_err(|source| Error::Run {
            program: name.clone(),
            source,
        })?;
        let on_own_input =
            source.kernel().is_some() && matches!(input, Input::First | Input::Second);
        if on_own_input && execution.end != End::Exit(0) {
            return Err(Error::SelfCheck(name));
        }
        Ok(Self {
            name,
            measured: source.measured(&program),
            program,
            execution,
            input: reader.into_bytes(),
            output,
        })
    }

    /// Names a routine in an error.
    pub(crate) fn describe(&self, routine: RoutineId) -> String {
        format!("`{}` of {}", self.program.routines[routine].name, self.name)
    }

    /// Runs an allocation of the program. The error says how it differs from the profiled run.
    pub(crate) fn repeat(&self, allocated: &Program) -> Result<Execution, String> {
        // Spill code may take a run past the limit that the profiled one kept to.
        let limits = Limits {
            max_ops: u64::MAX / 4,
            ..Limits::default()
        };
        let mut output = Vec::with_capacity(self.output.len());
        let execution = spillway_interp::run(allocated, &mut &self.input[..], &mut output, &limits);
        let execution = execution.map_err(|error: RunError| error.to_string())?;
        if execution.end != self.execution.end {
            return Err(format!(
                "it ends with {:?}, not {:?}",
                execution.end, self.execution.end
            ));
        }
        if output != self.output {
            return Err("its output differs".to_owned());
        }
        Ok(execution)
    }
}
