//! Links a program's objects with wasm-ld, after making them fit each other.

mod common;
mod map;
mod messages;
mod signatures;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use self::signatures::{Adapters, Definitions};
use super::clang::{Clang, EMULATED, LIBRARY_FLAGS, joined};
use super::object::{Edit, Object, Symbol};
use super::unit::{Code, MAIN, START, Unit};
use super::{Language, Result, fortran};
use crate::module::FINALISER;
use crate::owners;

/// A native program's stack, placed so that overflowing it traps.
const STACK: &str = "-Wl,--stack-first,-z,stack-size=8388608";
/// How the names of the Fortran runtime's objects begin, and of the one with adapters and COMMON blocks.
const OWN_OBJECT: &str = "spillway-runtime";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mode {
    pub library: bool,
    pub allow_undefined: bool,
}

/// One of the user's files.
pub(super) struct Input {
    pub unit: Arc<Unit>,
    /// None for an archive.
    pub object: Option<Arc<Object>>,
}

impl Input {
    fn objects(&self) -> impl Iterator<Item = &Object> {
        let members = match &self.unit.code {
            Code::Archive(members) => &members[..],
            _ => &[],
        };
        self.object.as_deref().into_iter().chain(members)
    }
}

/// The module, with a section that says whose each function is.
pub(super) fn link(
    clang: &Clang,
    inputs: &[Input],
    runtime: &[Arc<Object>],
    cflags: &[String],
    mode: Mode,
) -> Result<Vec<u8>> {
    let linker = Linker {
        clang,
        inputs,
        runtime,
        cflags,
        mode,
    };
    let mut definitions = Definitions::new(inputs, runtime);
    let mut linked = linker.run(&definitions)?;
    // Only the linker's warnings tell of libc's signatures.
    if definitions.learn(&messages::mismatches(&linked.warnings)) {
        linked = linker.run(&definitions)?;
    }
    let functions = map::functions(&linked.map);
    linker.require_matching_calls(&functions, &messages::mismatches(&linked.warnings))?;
    let owners = Vec::from_iter(
        functions
            .iter()
            .map(|function| function.owner(linker.input_named(function.file))),
    );
    owners::append(&mut linked.module, &owners);
    Ok(linked.module)
}

struct Linker<'a> {
    clang: &'a Clang,
    inputs: &'a [Input],
    runtime: &'a [Arc<Object>],
    cflags: &'a [String],
    mode: Mode,
}

/// The texts name temporary files without their folder.
struct Linked {
    module: Vec<u8>,
    map: String,
    warnings: String,
}

impl Linker<'_> {
    fn run(&self, definitions: &Definitions) -> Result<Linked> {
        let (module, map) = (
            self.clang.path("program.wasm"),
            self.clang.path("program.map"),
        );
        let units = || self.inputs.iter().map(|input| &input.unit);
        let starts_at = |names: &[&str]| units().any(|unit| unit.starts_at(names));
        let has_main = starts_at(&MAIN) || !self.runtime.is_empty() && starts_at(&[fortran::MAIN]);
        let mut command = self.clang.linker();
        command.args(
            units()
                .any(|unit| unit.language == Language::Cpp)
                .then_some("--driver-mode=g++"),
        );
        command.args(self.write_objects(definitions)?).arg(STACK);
        if starts_at(&[START]) {
            command.arg("-nostartfiles");
        } else if self.mode.library || !has_main {
            command.args(["-mexec-model=reactor", "-Wl,--export-dynamic"]);
            command.arg(format!(
                "-Wl,--undefined={FINALISER},--export-if-defined={FINALISER}"
            ));
        }
        command.args(self.mode.allow_undefined.then_some("-Wl,--allow-undefined"));
        // Given -O, clang would also run wasm-opt wherever that is installed.
        command.args(self.cflags.iter().filter(|flag| !flag.starts_with("-O")));
        command
            .arg("-lm")
            .args(EMULATED.map(|(_, library)| library));
        command
            .arg("-Xlinker")
            .arg(joined("--Map=", &map))
            .arg("-o")
            .arg(&module);
        let output = self
            .clang
            .run(&mut command)
            .map_err(|error| error.reworded(|output| self.in_users_terms(output)))?;
        let text = |bytes: &[u8]| self.clang.without_folder(&String::from_utf8_lossy(bytes));
        Ok(Linked {
            module: fs::read(module)?,
            map: text(&fs::read(map)?),
            warnings: text(&output.stderr),
        })
    }

    /// The linker's operands. The user's come first, so that their functions do too.
    fn write_objects(&self, definitions: &Definitions) -> Result<Vec<PathBuf>> {
        let (blocks, mut adapters) = (common::undefined_blocks(self.inputs)?, Adapters::default());
        let mut files = Vec::new();
        for (index, input) in self.inputs.iter().enumerate() {
            let edit = |symbol: &Symbol| {
                if symbol.is_global_definition()
                    && symbol.function().is_none()
                    && blocks.contains_key(&*symbol.name)
                {
                    return Some(Edit::Weaken);
                }
                adapters
                    .redirect(&input.unit, symbol, definitions)
                    .map(Edit::Rename)
            };
            files.push(match &input.object {
                Some(object) => self.clang.write(&object_name(index), object.edited(edit))?,
                None => input.unit.file.clone(),
            });
        }
        // The runtime gives up any name that the program has a use for, and keeps its routine under another.
        let names = self
            .runtime
            .iter()
            .flat_map(|object| object.definitions())
            .map(|symbol| &symbol.name);
        let taken = BTreeSet::from_iter(
            names.filter(|name| self.inputs.iter().any(|input| input.unit.defines(name))),
        );
        for (index, object) in self.runtime.iter().enumerate() {
            let edit = |symbol: &Symbol| {
                taken
                    .contains(&symbol.name)
                    .then(|| Edit::Rename(format!("{}.runtime", symbol.name)))
            };
            files.push(
                self.clang
                    .write(&format!("{OWN_OBJECT}-{index}.o"), object.edited(edit))?,
            );
        }
        let glue = common::definitions(&blocks) + &adapters.definitions();
        if !glue.is_empty() {
            let object = self.clang.compile(
                &self.clang.write("glue.c", glue)?,
                LIBRARY_FLAGS.iter().chain(&["-fno-builtin"]),
            )?;
            files.push(self.clang.write(&format!("{OWN_OBJECT}.o"), object.bytes)?);
        }
        Ok(files)
    }

    /// The input that the linker calls `name`, which for an archive's member is `ARCHIVE(MEMBER)`.
    fn input_named(&self, name: &str) -> Option<&Input> {
        let mut inputs = self.inputs.iter().enumerate();
        let found = inputs.find(|(index, input)| match input.object {
            Some(_) => name == object_name(*index),
            None => name
                .strip_prefix(&*input.unit.file.to_string_lossy())
                .is_some_and(|rest| rest.starts_with('(')),
        });
        found.map(|(_, input)| input)
    }
}

fn object_name(index: usize) -> String {
    format!("spillway-input-{index}.o")
}
