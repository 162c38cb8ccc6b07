//! A program whose instructions a real compiler has selected: its profile, its code and its runs.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use spillway_alloc::Spec;
use spillway_interp::{Environment, Execution, Host, Limits, RunError, Streams};
use spillway_ir::{
    Counts, Machine, Opcode, PrimaryMap, Profile, Program, Routine, RoutineId, RoutineProfile,
    SecondaryMap, Weights, count,
};

use crate::digest::Digest;
use crate::native::{Code, Executable, Guest, Layout, NativeModule, Ran, backend};
use crate::{Error, Input, Inputs, Loaded, RunOptions, Source};

#[derive(Clone, Debug)]
pub(crate) struct Native {
    pub(crate) module: Arc<dyn NativeModule>,
    /// Of the module and the call, since the routines leave out its data.
    pub(crate) digest: Digest,
    name: String,
    invoke: Vec<String>,
}

impl Native {
    pub(super) fn new(
        bytes: Vec<u8>,
        source: &Source,
        options: &RunOptions,
    ) -> Result<(Program, Self), Error> {
        let mut invoke = options.invoke.clone();
        if let [only] = &options.invoke[..] {
            invoke = Vec::from_iter(only.split_whitespace().map(str::to_owned));
            invoke.extend_from_slice(&options.arguments);
        }
        let (digest, name) = (Digest::of((&bytes, &invoke)), source.to_string());
        let (program, module) = backend()?.lower(bytes).map_err(|source| Error::Native {
            program: name.clone(),
            source,
        })?;
        let module = module.into();
        Ok((
            program,
            Self {
                module,
                digest,
                name,
                invoke,
            },
        ))
    }

    pub(crate) fn emit(
        &self,
        machine: Machine,
        code: &SecondaryMap<RoutineId, Code>,
        layouts: &[Layout],
    ) -> Result<Vec<Box<dyn Executable>>, Error> {
        (self.module.emit(machine, code, layouts)).map_err(|source| Error::Native {
            program: self.name.clone(),
            source,
        })
    }

    /// Also gives the work at each reading of a clock.
    pub(super) fn profile(
        &self,
        program: &Program,
        mut host: Host,
        limits: Limits,
    ) -> Result<(Execution, Vec<u64>), RunError> {
        let (profile, ran) = self.module.profile(self.guest(&mut host, limits))?;
        let routines = program.routines.values().zip(profile.values());
        let counts = PrimaryMap::from_iter(routines.map(|(it, profile)| instructions(it, profile)));
        let busiest = counts.iter().max_by_key(|(_, counts)| counts.ops);
        if let Some((id, _)) = busiest
            && counts.values().map(|counts| counts.ops).sum::<u64>() > limits.max_ops
        {
            let (routine, limit) = (program.routines[id].name.clone(), limits.max_ops);
            return Err(RunError::TooManyOps { routine, limit });
        }
        let execution = Execution {
            profile,
            counts,
            ..finish(host, &ran)?
        };
        Ok((execution, ran.clock_work))
    }

    /// The execution has no counts.
    pub(super) fn run(
        &self,
        executable: &dyn Executable,
        mut host: Host,
        limits: Limits,
        clock_work: &[u64],
    ) -> Result<(Execution, Duration), RunError> {
        let ran = executable.run(self.guest(&mut host, limits), clock_work)?;
        Ok((finish(host, &ran)?, ran.cpu_time))
    }

    fn guest<'g, 'h>(&'g self, host: &'g mut Host<'h>, limits: Limits) -> Guest<'g, 'h> {
        let invoke = &self.invoke;
        Guest {
            host,
            limits,
            invoke,
        }
    }
}

fn finish(mut host: Host, ran: &Ran) -> Result<Execution, RunError> {
    host.flush()?;
    let files = host.finish()?;
    Ok(Execution {
        end: ran.end.clone(),
        written: files.written,
        deleted: files.deleted,
        unopened: files.unopened,
        profile: Profile::new(),
        counts: PrimaryMap::new(),
        cycles: None,
    })
}

/// The compiler's own. The copies stand for block parameters, so they are the allocator's.
fn instructions(routine: &Routine, profile: &RoutineProfile) -> Counts {
    let mut bare = routine.clone();
    for block in bare.blocks.values_mut() {
        block.ops.retain(|op| op.opcode != Opcode::Copy);
    }
    spillway_opt::clean(&mut bare);
    count(&bare, profile)
}

impl Loaded {
    /// Allocates and checks every routine, and gives the module as the engine's own tools load it.
    pub fn compile(
        &self,
        spec: &Spec,
        machine: Machine,
        guide: Option<&Profile>,
        weights: Weights,
    ) -> Result<Box<dyn Executable>, Error> {
        self.emit(
            spec,
            machine,
            self.allocated(spec, machine, guide, weights)?,
        )
    }

    fn emit(
        &self,
        spec: &Spec,
        machine: Machine,
        allocated: Program,
    ) -> Result<Box<dyn Executable>, Error> {
        let mut code = SecondaryMap::new();
        for (id, routine) in allocated.routines {
            code[id] = Code::new(spec, routine);
        }
        Ok(self
            .native()
            .emit(machine, &code, &[Layout::Plain])?
            .remove(0))
    }

    /// Runs it in silence for its profile and its clocks, allocates it, and runs that for all to see.
    pub fn execute_natively(
        &self,
        spec: &Spec,
        machine: Machine,
        weights: Weights,
        (input, inputs): (&Input, &mut Inputs),
        [output, errors]: [&mut dyn Write; 2],
    ) -> Result<Execution, Error> {
        let recording = self.record(input, inputs)?;
        let profile = &recording.execution.profile;
        let allocated = self.allocated(spec, machine, Some(profile), weights)?;
        let routines = allocated.routines.values().zip(profile.values());
        let counts = routines
            .map(|(routine, profile)| count(routine, profile))
            .collect();
        let executable = self.emit(spec, machine, allocated)?;
        let (environment, input): (&Environment, _) =
            (&recording.environment, &mut &recording.input[..]);
        let host = Host::new(
            environment,
            Streams {
                input,
                output,
                errors,
            },
        );
        let run = (self.native()).run(
            &*executable,
            host,
            recording.limits_of_repeat(),
            &recording.clock_work,
        );
        let (execution, _) = run.map_err(|source| self.run_error(source))?;
        Ok(Execution {
            counts,
            ..execution
        })
    }

    fn native(&self) -> &Native {
        self.native.as_ref().expect("it was loaded for `cranelift`")
    }
}
