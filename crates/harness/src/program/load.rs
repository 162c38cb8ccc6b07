//! From a source of any kind to a verified program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use spillway_alloc::Spec;
use spillway_import::{Build, Language, Module};
use spillway_interp::Environment;
use spillway_ir::spelling::suggestion;
use spillway_ir::{Machine, Profile, Program, Routine, RoutineId, Weights, text};

use super::annotations::{self, Annotations};
use super::limits;
use crate::files::{Text, note_input, read_bytes, read_text};
use crate::program::selection::Pattern;
use crate::{
    AllocatorInput, Course, Diagnostic, Error, Mistakes, OptionUse, ProgramOptions, Selection,
    Source, allocate_program,
};

const WASM_MAGIC: &[u8] = b"\0asm";

/// A WebAssembly module.
pub struct Binary {
    pub bytes: Vec<u8>,
    pub option_use: OptionUse,
}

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
    phi_copies: bool,
    annotation_file: Option<PathBuf>,
    /// From that file, once the program is prepared.
    pub(crate) annotations: Annotations,
}

impl Loaded {
    pub fn new(source: &Source, options: &ProgramOptions) -> Result<Self, Error> {
        let (module, course, mut option_use) = match source.webassembly(options)? {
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
        let program = match options.invoke.split_first() {
            Some((name, [])) => invoke(module, name, &options.arguments, source)?,
            Some((name, arguments)) => invoke(module, name, arguments, source)?,
            None => module.program,
        };
        limits::check(&program).map_err(|error| Error::TooLarge {
            program: source.to_string(),
            source: error,
        })?;
        option_use.add_exclusions(options, &program);
        Ok(Self {
            option_use,
            driver: program.start.filter(|_| !options.invoke.is_empty()),
            phi_copies: options.phi_copies,
            annotation_file: options.annotations.clone(),
            annotations: Annotations::new(),
            source: source.clone(),
            program,
            course,
        })
    }

    /// Makes the program what allocators receive.
    pub fn prepare(&mut self, optimise: bool) -> Result<(), Error> {
        let immediates = self.program.immediates;
        let routines: Vec<&mut Routine> = self.program.routines.values_mut().collect();
        let prepare = |routine: &mut Routine| {
            spillway_opt::prepare_routine(routine, optimise, immediates);
            if self.phi_copies {
                spillway_opt::restore_phi_copies(routine);
            }
        };
        routines.into_par_iter().for_each(prepare);
        limits::check_prepared(&self.program).map_err(|error| Error::TooLarge {
            program: self.source.to_string(),
            source: error,
        })?;
        if let Some(file) = &self.annotation_file {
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
        let input = |id, routine| AllocatorInput {
            profile: guide.map(|guide| &guide[id]),
            annotation: self.annotations[id].as_deref(),
            weights,
            ..AllocatorInput::new(self.source.name(), routine)
        };
        self.program = allocate_program(&self.program, input, spec, machine)?;
        Ok(())
    }

    /// The routines that count in results: those that the options choose, but no driver.
    pub fn measured(&self, options: &ProgramOptions) -> Vec<RoutineId> {
        let (program, selection) = (&self.program, Selection::new(options));
        let mut routines: Vec<_> = match self.source.kernel() {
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
        };
        routines.retain(|&id| selection.keeps(program, id));
        routines
    }

    pub fn environment(&self, options: &ProgramOptions) -> Result<Environment, Error> {
        // Not the path, since counts would then depend on where the file is.
        let name = self.source.stem();
        let mut environment = Environment {
            arguments: [&[name][..], &options.arguments].concat(),
            variables: options.variables.clone(),
            stubs: options.stubs.clone(),
            ..Environment::default()
        };
        // WASI has no working folder, so libraries look for relative paths under `/`.
        let folders = options
            .folders
            .iter()
            .map(|(path, name)| match name.as_str() {
                "." | "./" => (path, "/"),
                name => (path, name),
            });
        let has_working = folders.clone().any(|(_, name)| name == "/");
        let working = folders
            .clone()
            .next()
            .filter(|_| !has_working)
            .map(|(path, _)| (path, "/"));
        for (path, name) in folders.chain(working) {
            let allowed = environment.files.allow(path, name);
            allowed.map_err(|source| Error::Read {
                path: path.clone(),
                source,
            })?;
        }
        Ok(environment)
    }
}

impl Source {
    /// The program as a binary module, compiled if need be. `None` if it is ILOC.
    pub fn webassembly(&self, options: &ProgramOptions) -> Result<Option<Binary>, Error> {
        let precompiled = |bytes| Binary {
            bytes,
            option_use: OptionUse::of_source(options, None, None),
        };
        if let Some(kernel) = self.kernel() {
            return Ok(Some(precompiled(kernel.wasm.to_vec())));
        }
        let file = match self.files() {
            [file] if Language::of(file).is_none() => file,
            files => return self.compile(files, options).map(Some),
        };
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match extension.to_str() {
            Some("wasm") => read_bytes(file).map(Some),
            Some("wat") => {
                let assembled = spillway_import::assemble(&read_text(file)?, Some(file));
                assembled
                    .map(Some)
                    .map_err(|error| self.import_error(error))
            }
            Some("iloc" | "i" | "il") => Ok(None),
            Some("") => Ok(Some(read_bytes(file)?).filter(|bytes| bytes.starts_with(WASM_MAGIC))),
            _ => Err(Error::UnknownFormat(file.clone())),
        };
        Ok(bytes?.map(precompiled))
    }

    /// Fails unless each of its files can be read.
    pub fn require_files(&self) -> Result<(), Error> {
        self.files()
            .iter()
            .try_for_each(|file| read_bytes(file).map(drop))
    }

    fn compile(&self, files: &[PathBuf], options: &ProgramOptions) -> Result<Binary, Error> {
        if let Some(file) = files.iter().find(|file| Language::of(file).is_none()) {
            return Err(Error::NotLinkable(file.clone()));
        }
        self.require_files()?;
        let build = Build {
            cflags: &options.cflags,
            defines: &options.defines,
            sysroot: options.sysroot.as_deref(),
            headers: &[("scratchpad.h", spillway_data::SCRATCHPAD_H)],
            library: options.estimate || !options.invoke.is_empty(),
            allow_undefined: options.estimate || options.stubs.iter().any(|module| module == "env"),
        };
        let compiled = spillway_import::compile(files, build).map_err(|source| Error::Compile {
            program: self.to_string(),
            source,
        })?;
        compiled
            .preprocessed
            .iter()
            .for_each(|file| note_input(file));
        Ok(Binary {
            bytes: compiled.module,
            option_use: OptionUse::of_source(options, Some(&compiled.preprocessed), None),
        })
    }

    fn import_error(&self, source: spillway_import::ImportError) -> Error {
        Error::Import {
            program: self.to_string(),
            source,
        }
    }
}

fn read_iloc(file: &Path, options: &ProgramOptions) -> Result<(Program, Option<Course>), Error> {
    let text = Text::decode(&read_bytes(file)?, file)?;
    if !text::is_versioned(&text.lossy) {
        // Only a comment can hold a malformed character and not be an error.
        let mut course = Course::parse(file, text.lossy, options)?;
        if !options.arguments.is_empty() {
            return Err(Error::CourseArguments(file.to_owned()));
        }
        course.supply_own(options)?;
        let program = spillway_course::translate(&course.listing, course.memory.clone());
        return Ok((program, Some(course)));
    }
    let text = text.exact(file)?;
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
