//! A program that is ready to be measured: prepared, and run once for its profile.

use sha2::{Digest as _, Sha256};
use spillway_interp::{End, Execution, Limits, RunError};
use spillway_ir::analysis::{Cfg, Loops, peak_pressure};
use spillway_ir::{EntityRef, PerClass, PrimaryMap, Program, RoutineId, text};

use crate::digest::Digest;
use crate::{Error, Input, Inputs, Source};

#[derive(Debug)]
pub struct Subject {
    pub name: String,
    /// What allocators receive.
    pub program: Program,
    /// The routines that count in results.
    pub measured: Vec<RoutineId>,
    pub execution: Execution,
    /// Of each routine's code and profile.
    pub(crate) contents: PrimaryMap<RoutineId, Digest>,
    /// Of the whole program and its input.
    pub(crate) digest: Digest,
    input: Vec<u8>,
    output: Vec<u8>,
}

/// How hard a routine is to allocate.
#[derive(Clone, Debug)]
pub struct RoutineFacts {
    pub name: String,
    /// Static operations.
    pub size: u64,
    pub loop_depth: u32,
    /// The most values of each class that are live at once.
    pub pressure: PerClass<u32>,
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
        let input = reader.into_bytes();
        let contents = program.routines.iter().map(|(id, routine)| {
            let profile = &execution.profile[id];
            Digest::of((&routine.results, &routine.blocks, &routine.vregs, profile))
        });
        Ok(Self {
            name,
            contents: contents.collect(),
            digest: Digest::of((text::print(&program), &input)),
            measured: source.measured(&program),
            program,
            execution,
            input,
            output,
        })
    }

    /// One for each of [`Self::measured`].
    pub fn facts(&self) -> Vec<RoutineFacts> {
        let routines = self.measured.iter().map(|&id| &self.program.routines[id]);
        let facts = routines.map(|routine| RoutineFacts {
            name: routine.name.clone(),
            size: routine.size() as u64,
            loop_depth: Loops::new(routine, &Cfg::new(routine)).max_depth(),
            pressure: peak_pressure(routine, |_| 1),
        });
        facts.collect()
    }

    /// Sixteen hexadecimal digits that change with a prepared routine's text or its profile, and
    /// are the same in every build and on every platform.
    pub fn fingerprint(&self, id: RoutineId) -> String {
        let profile = &self.execution.profile[id];
        let code = text::print_routine(&self.program, &self.program.routines[id]);
        let edges = profile.edges.iter().copied();
        let stops = profile
            .stops
            .iter()
            .flat_map(|&(op, times)| [op.index() as u64, times]);
        let mut hash = Sha256::new_with_prefix(code);
        for number in [profile.entries].into_iter().chain(edges).chain(stops) {
            hash.update(number.to_le_bytes());
        }
        format!("{:.16x}", hash.finalize())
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
