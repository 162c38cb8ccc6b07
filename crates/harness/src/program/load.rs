//! From a source of any kind to a verified program.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use spillway_alloc::Spec;
use spillway_import::Module;
use spillway_ir::spelling::suggestion;
use spillway_ir::{Machine, MachineKind, Profile, Program, Routine, RoutineId, Weights, text};

use super::annotations::{self, Annotations};
use super::limits;
use super::native::Native;
use super::options::PrepareOptions;
use crate::files::{decode, read_bytes, require_exact, require_text};
use crate::program::selection::Pattern;
use crate::run::allocation::program_ops;
use crate::{
    AllocatorInput, Binary, Course, Diagnostic, Error, Mistakes, OptionUse, ProgramOptions,
    Selection, Source, allocate_program,
};

/// A program as written: verified, but not prepared.
#[derive(Debug)]
pub struct Loaded {
    pub source: Source,
    pub program: Program,
    /// The file, if it is course ILOC.
    pub course: Option<Course>,
    pub option_use: OptionUse,
    /// The routine that was added to make the call of `--invoke`.
    driver: Option<RoutineId>,
    pub(crate) options: ProgramOptions,
    /// From the file that the options name, once the program is prepared.
    pub(crate) annotations: Annotations,
    /// If a real compiler has selected the instructions.
    pub(crate) native: Option<Native>,
}

impl Loaded {
    /// As the machine's allocators are to receive it.
    pub fn for_machine(
        source: &Source,
        options: &ProgramOptions,
        kind: MachineKind,
    ) -> Result<Self, Error> {
        if !kind.is_native() {
            return Self::new(source, options);
        }
        crate::native::backend()?;
        let binary = source.webassembly(options)?;
        let binary = binary.ok_or_else(|| Error::NotWebAssembly(source.to_string()))?;
        let (program, native) = Native::new(binary.bytes, source, &options.run)?;
        let loaded = Self::of(program, binary.option_use, source, options)?;
        Ok(Self {
            native: Some(native),
            ..loaded
        })
    }

    /// For any model.
    pub fn new(source: &Source, options: &ProgramOptions) -> Result<Self, Error> {
        let (module, course, option_use) = match source.webassembly(options)? {
            Some(Binary { bytes, option_use }) => {
                let module = spillway_import::import_module(&bytes);
                (
                    module.map_err(|error| source.import_error(error))?,
                    None,
                    option_use,
                )
            }
            None => {
                let (program, course) = read_iloc(&source.files()[0], options)?;
                let option_use = OptionUse::of_source(options, None, course.as_ref());
                (program.into(), course, option_use)
            }
        };
        let program = match options.run.invoke.split_first() {
            Some((name, [])) => invoke(module, name, &options.run.arguments, source)?,
            Some((name, arguments)) => invoke(module, name, arguments, source)?,
            None => module.program,
        };
        Ok(Self {
            course,
            ..Self::of(program, option_use, source, options)?
        })
    }

    fn of(
        program: Program,
        mut option_use: OptionUse,
        source: &Source,
        options: &ProgramOptions,
    ) -> Result<Self, Error> {
        limits::check(&program).map_err(|error| Error::TooLarge {
            program: source.to_string(),
            source: error,
        })?;
        option_use.add_exclusions(options, &program);
        Ok(Self {
            option_use,
            driver: program.start.filter(|_| !options.run.invoke.is_empty()),
            options: options.clone(),
            annotations: Annotations::new(),
            source: source.clone(),
            program,
            course: None,
            native: None,
        })
    }

    /// Makes the program what allocators receive.
    pub fn prepare(&mut self, optimise: bool) -> Result<(), Error> {
        if self.native.is_some() {
            let PrepareOptions {
                phi_copies,
                annotations,
                ..
            } = &self.options.prepare;
            let given = [
                ("--no-opt", !optimise),
                ("--phi-copies", *phi_copies),
                ("--annotations", annotations.is_some()),
            ];
            let idle = given.into_iter().find(|&(_, is_given)| is_given);
            return idle.map_or(Ok(()), |(flag, _)| Err(Error::OnlyOnModels(flag)));
        }
        let immediates = self.program.immediates;
        let routines: Vec<&mut Routine> = self.program.routines.values_mut().collect();
        let prepare = |routine: &mut Routine| {
            spillway_opt::prepare_routine(routine, optimise, immediates);
            if self.options.prepare.phi_copies {
                spillway_opt::restore_phi_copies(routine);
            }
        };
        routines.into_par_iter().for_each(prepare);
        limits::check_prepared(&self.program).map_err(|error| Error::TooLarge {
            program: self.source.to_string(),
            source: error,
        })?;
        if let Some(file) = &self.options.prepare.annotations {
            self.annotations = annotations::read(file, &self.program)?;
        }
        Ok(())
    }

    /// Allocates and checks every routine. A profile-guided allocator reads `guide` and `weights`.
    pub fn allocate(
        &mut self,
        spec: &Spec,
        machine: Machine,
        guide: Option<&Profile>,
        weights: Weights,
    ) -> Result<(), Error> {
        self.program = self.allocated(spec, machine, guide, weights)?;
        Ok(())
    }

    pub(crate) fn allocated(
        &self,
        spec: &Spec,
        machine: Machine,
        guide: Option<&Profile>,
        weights: Weights,
    ) -> Result<Program, Error> {
        let program_ops = guide.map_or(0, |guide| program_ops(&self.program, guide));
        let input = |id, routine| AllocatorInput {
            program_ops,
            profile: guide.map(|guide| &guide[id]),
            annotation: self.annotations[id].as_deref(),
            weights,
            native_peer: self.native.as_ref().map(|native| native.module.peer(id)),
            ..AllocatorInput::new(self.source.name(), routine)
        };
        allocate_program(&self.program, input, spec, machine)
    }

    /// The routines that count in results.
    pub fn measured(&self) -> Vec<RoutineId> {
        let (selection, mut routines) = (Selection::new(&self.options.choice), self.measurable());
        routines.retain(|&id| selection.keeps(&self.program, id));
        routines
    }

    /// Those that count unless the options leave them out: all but a driver.
    pub(crate) fn measurable(&self) -> Vec<RoutineId> {
        let program = &self.program;
        match self.source.kernel() {
            Some(kernel) => kernel
                .routines
                .iter()
                .filter_map(|name| program.routine_named(name))
                .collect(),
            None => program
                .routines
                .keys()
                .filter(|&id| Some(id) != self.driver)
                .collect(),
        }
    }
}

fn read_iloc(file: &Path, options: &ProgramOptions) -> Result<(Program, Option<Course>), Error> {
    let text = require_text(decode(&read_bytes(file)?), file)?;
    if !text::is_versioned(&text) {
        // Only a comment can hold a malformed character and not be an error.
        let mut course = Course::parse(file, text, options)?;
        if !options.run.arguments.is_empty() {
            return Err(Error::CourseArguments(file.to_owned()));
        }
        course.supply_own(options)?;
        let program = spillway_course::translate(&course.listing, course.memory.clone());
        return Ok((program, Some(course)));
    }
    let text = require_exact(text, file)?;
    let program = text::parse(&text).map_err(|errors| {
        let list = errors.into_iter().map(|error| Diagnostic {
            span: error.span,
            message: error.message,
        });
        Mistakes {
            file: file.display().to_string(),
            list: list.collect(),
            text,
        }
    })?;
    Ok((program, None))
}

fn invoke(
    module: Module,
    name: &str,
    arguments: &[String],
    source: &Source,
) -> Result<Program, Error> {
    // One word may hold the name and the arguments too.
    if let ([], None, Some((name, rest))) = (arguments, module.find(name), name.split_once(' ')) {
        let arguments: Vec<_> = rest.split_whitespace().map(str::to_owned).collect();
        return invoke(module, name, &arguments, source);
    }
    let pattern = Pattern::new(name);
    let mut alike = module
        .callable()
        .filter(|(known, _)| pattern.matches(known))
        .map(|(_, id)| id);
    let only = alike
        .next()
        .filter(|&first| alike.all(|other| other == first));
    let routine = module
        .find(name)
        .or(only)
        .ok_or_else(|| Error::UnknownRoutine {
            program: source.to_string(),
            name: name.to_owned(),
            remedy: suggestion(
                name,
                BTreeSet::from_iter(module.callable().map(|(name, _)| name)),
            ),
        })?;
    drop(alike);
    let call = module.call(routine, arguments)?;
    Ok(module.invoke(&[call]))
}
