//! Reads what the linker says, and says it again with the user's files and lines.

use std::path::Path;

use super::map::{Function, LINKER_MADE};
use super::{Linker, OWN_OBJECT, object_name, signatures};
use crate::compile::Result;
use crate::compile::error::{Mismatch, Place, Role, Usage};
use crate::compile::fortran::{runtime_form, source_name, symbol_of};

/// wasm-ld's, of a call that it has replaced with a trap.
pub(super) struct Warning<'a> {
    pub name: &'a str,
    call: Quoted<'a>,
    pub definition: Quoted<'a>,
}

pub(super) struct Quoted<'a> {
    pub signature: &'a str,
    file: &'a str,
}

pub(super) fn mismatches(warnings: &str) -> Vec<Warning<'_>> {
    fn quoted(line: &str) -> Option<Quoted<'_>> {
        let (signature, file) = line.strip_prefix(">>> defined as ")?.split_once(" in ")?;
        Some(Quoted { signature, file })
    }
    let parts = warnings.split("function signature mismatch: ").skip(1);
    let warnings = parts.filter_map(|part| {
        let mut lines = part.lines();
        Some(Warning {
            name: lines.next()?,
            call: quoted(lines.next()?)?,
            definition: quoted(lines.next()?)?,
        })
    });
    warnings.collect()
}

impl Linker<'_> {
    /// Fails if the module has a trap in place of a call. Code that the linker dropped may have any.
    pub(super) fn require_matching_calls(
        &self,
        functions: &[Function],
        warnings: &[Warning],
    ) -> Result<()> {
        let mismatch = functions.iter().find_map(|function| {
            let is_its_trap =
                |warning: &&Warning| function.file == LINKER_MADE && function.name == warning.name;
            match warnings.iter().find(is_its_trap) {
                Some(warning) => Some(self.mismatch(warning, Role::Definition)),
                None => self.mismatch_within_file(function),
            }
        });
        mismatch.map_or(Ok(()), |mismatch| Err(mismatch.into()))
    }

    /// Where both signatures are in one file, clang makes the trap, and warns of nothing.
    fn mismatch_within_file(&self, trap: &Function) -> Option<Mismatch> {
        let (name, _) = trap
            .name
            .trim_start_matches(".L")
            .split_once("_bitcast_invalid")?;
        let object = self.input_named(trap.file)?.object.as_ref()?;
        let symbol = |name| object.symbols.iter().find(|symbol| symbol.name == name);
        let signature = |name| Some(signatures::print(&symbol(name)?.function()?.signature));
        let (call, definition) = (signature(trap.name)?, signature(name)?);
        let quoted = |signature| Quoted {
            signature,
            file: trap.file,
        };
        let role = if symbol(name)?.is_undefined() {
            Role::Call
        } else {
            Role::Definition
        };
        Some(self.mismatch(
            &Warning {
                name,
                call: quoted(&call),
                definition: quoted(&definition),
            },
            role,
        ))
    }

    fn mismatch(&self, warning: &Warning, other_role: Role) -> Mismatch {
        let usage = |quoted: &Quoted, role| Usage {
            role,
            place: self.place(quoted.file, warning.name, role),
            signature: quoted.signature.into(),
        };
        let caller = self.input_named(warning.call.file);
        let is_fortran = caller.is_some_and(|input| input.unit.translation().is_some());
        Mismatch {
            routine: if is_fortran {
                source_name(warning.name)
            } else {
                warning.name
            }
            .into(),
            call: usage(&warning.call, Role::Call),
            other: usage(&warning.definition, other_role),
            is_fortran,
        }
    }

    fn place(&self, file: &str, name: &str, role: Role) -> Place {
        let library = match self.input_named(file) {
            Some(input) => return input.unit.place(name, role),
            None if file.starts_with(OWN_OBJECT) => "the Fortran runtime".as_ref(),
            None => Path::new(file).file_name().unwrap_or_default(),
        };
        Place {
            file: library.into(),
            line: None,
        }
    }

    /// Puts sources in place of the objects that were made of them.
    pub(super) fn in_users_terms(&self, output: &str) -> String {
        let (mut symbol, mut role) = (String::new(), Role::Definition);
        let lines = output.lines().map(|line| {
            let mut line = line.to_owned();
            if let Some((before, name)) = line.rsplit_once(" symbol: ") {
                symbol = name.to_owned();
                role = if before.ends_with("undefined") {
                    Role::Call
                } else {
                    Role::Definition
                };
                if let Some((routine, count)) = runtime_form(name) {
                    symbol = symbol_of(routine);
                    line = format!("{before} symbol: {routine} with {count} arguments, a form that the runtime lacks");
                }
            }
            let mut objects = (0..self.inputs.len()).map(object_name);
            match objects.find(|object| line.contains(object)) {
                Some(object) => {
                    line.replace(&object, &self.place(&object, &symbol, role).to_string())
                }
                None => line,
            }
        });
        Vec::from_iter(lines).join("\n")
    }
}
