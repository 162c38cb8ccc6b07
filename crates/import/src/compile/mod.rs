//! C, C++ and Fortran 77 to WebAssembly, through clang and f2c.
//!
//! Each file becomes a `unit` on its own, so that programs can share it. `link` then settles what
//! only a whole program shows: the sizes of COMMON blocks, and calls that differ from definitions.

mod c_text;
mod cache;
mod clang;
mod error;
mod flags;
mod fortran;
mod link;
mod memo;
mod object;
mod tool;
mod unit;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::clang::{Clang, Toolchain};
pub use self::error::CompileError;
pub use self::flags::unusual_flag;
pub(crate) use self::fortran::{F2C_OUTPUT, fortran_variable};
use self::link::{Input, Mode};
use self::memo::Memo;
use self::object::Object;
use self::unit::{Code, Unit};

type Result<T> = std::result::Result<T, CompileError>;
/// Names and texts.
type Files = &'static [(&'static str, &'static str)];

/// The Fortran runtime, as `build.rs` lists it.
const RUNTIME: Files = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
const FREE_FORM: [&str; 4] = ["f90", "f95", "f03", "f08"];

/// In the order in which their files are linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    C,
    Cpp,
    Fortran,
    /// An object file or an archive, which goes straight to the linker.
    Object,
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            _ if extension == "C" => Language::Cpp,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "f" | "for" | "f77" => Language::Fortran,
            other if FREE_FORM.contains(&other) => Language::Fortran,
            "o" | "a" => Language::Object,
            _ => return None,
        })
    }
}

/// How sources are built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build<'a> {
    /// They follow the defaults, and so override them.
    pub cflags: &'a [String],
    /// The preprocessor's macros, each with its value.
    pub defines: &'a [(String, String)],
    /// Folders to search for headers and for Fortran's INCLUDE files.
    pub includes: &'a [PathBuf],
    pub sysroot: Option<&'a Path>,
    /// Keeps and exports every global function, as is done anyway if there is no `main`.
    pub library: bool,
    /// Makes an undefined function an import from `env`, not an error.
    pub allow_undefined: bool,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub module: Vec<u8>,
    /// The sources that went through the preprocessor, and every header that they include.
    pub preprocessed: BTreeSet<PathBuf>,
    /// The files that Fortran's INCLUDE lines name.
    pub included: BTreeSet<PathBuf>,
}

/// The part of a [`Build`] on which a file's code depends.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Options {
    cflags: Vec<String>,
    defines: Vec<(String, String)>,
    includes: Vec<PathBuf>,
    /// The flags that say where clang's headers and libraries are.
    location: Vec<std::ffi::OsString>,
}

impl From<Build<'_>> for Options {
    fn from(build: Build) -> Self {
        Self {
            cflags: build.cflags.into(),
            defines: build.defines.into(),
            includes: build.includes.into(),
            location: clang::location_flags(build.sysroot, build.cflags),
        }
    }
}

/// Compiles and links, and does neither twice. Each file must have a [`Language`].
#[derive(Default)]
pub struct Compiler {
    headers: Files,
    toolchains: Memo<Vec<std::ffi::OsString>, Arc<Toolchain>>,
    units: Memo<(PathBuf, Options), Arc<Unit>>,
    /// Also by the runtime's routines that the program replaces with its own.
    fortran_objects: Memo<(PathBuf, Options, Vec<String>), Arc<Object>>,
    runtime_objects: Memo<(&'static str, Arc<Toolchain>), Arc<Object>>,
    modules: Memo<(Vec<PathBuf>, Options, Mode), Compiled>,
}

impl Compiler {
    /// `headers` has the names and texts of more headers, which are searched last.
    pub fn new(headers: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            headers,
            ..Self::default()
        }
    }

    /// Whether each file has a main program.
    pub fn has_main(&self, files: &[PathBuf], build: Build) -> Result<Vec<bool>> {
        let units = self.units(files, &build.into())?;
        Ok(units.iter().map(|unit| unit.has_main()).collect())
    }

    /// Links the files into a module.
    pub fn link(&self, files: &[PathBuf], build: Build) -> Result<Compiled> {
        let options = Options::from(build);
        let units = self.units(files, &options)?;
        let toolchain = self.toolchain(&options)?;
        let mut inputs = in_parallel(&units, |unit| self.input(unit, &units, &options))?;
        inputs.sort_by_key(|input| input.unit.language);
        let runtime = in_parallel(&fortran::runtime_files(&units), |&name| {
            let compile = || cache::runtime_object(name, &toolchain).map(Arc::new);
            self.runtime_objects.get((name, toolchain.clone()), compile)
        })?;
        let mode = Mode {
            library: build.library,
            allow_undefined: build.allow_undefined,
        };
        self.modules.get((files.into(), options.clone(), mode), || {
            let clang = Clang::new(&toolchain, &[])?;
            Ok(Compiled {
                module: link::link(&clang, &inputs, &runtime, &options.cflags, mode)?,
                preprocessed: units
                    .iter()
                    .flat_map(|unit| unit.preprocessed.clone())
                    .collect(),
                included: units
                    .iter()
                    .flat_map(|unit| unit.included.clone())
                    .collect(),
            })
        })
    }

    fn toolchain(&self, options: &Options) -> Result<Arc<Toolchain>> {
        let find = || Toolchain::find(&options.location).map(Arc::new);
        self.toolchains.get(options.location.clone(), find)
    }

    fn units(&self, files: &[PathBuf], options: &Options) -> Result<Vec<Arc<Unit>>> {
        let clang = || Clang::new(&self.toolchain(options)?, self.headers);
        in_parallel(files, |file| {
            let compile = || Unit::new(file, options, clang).map(Arc::new);
            self.units.get((file.clone(), options.clone()), compile)
        })
    }

    fn input(&self, unit: &Arc<Unit>, program: &[Arc<Unit>], options: &Options) -> Result<Input> {
        let object = match &unit.code {
            Code::Object(object) => Some(object.clone()),
            Code::Archive(_) => None,
            Code::Fortran(translation) => {
                let replaced = translation.replaced_extensions(program);
                let key = (unit.file.clone(), options.clone(), replaced.clone());
                Some(self.fortran_objects.get(key, || {
                    let clang = Clang::new(&self.toolchain(options)?, RUNTIME)?;
                    translation
                        .compile(&clang, &replaced, &options.cflags)
                        .map(Arc::new)
                })?)
            }
        };
        Ok(Input {
            unit: unit.clone(),
            object,
        })
    }
}

/// Fails with the first item's error, whichever thread meets one first.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    let results: Vec<_> = items.par_iter().map(work).collect();
    results.into_iter().collect()
}

/// No file's name may pass for an option.
fn as_operand(file: &Path) -> PathBuf {
    let is_ambiguous = file.to_string_lossy().starts_with(['-', '@']);
    Path::new(if is_ambiguous { "." } else { "" }).join(file)
}

fn read(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).map_err(|cause| CompileError::Unreadable {
        file: file.into(),
        cause: cause.into(),
    })
}
