//! Routines' names: as their authors wrote them, and unique.

use std::fmt::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use spillway_ir::{EntityRef, Opcode, Program, RoutineId};
use wasmparser::{Name, NameSectionReader};

use crate::owners::Owner;

/// A name can be crafted to grow without bound when it is demangled.
const MAX_DEMANGLED_BYTES: usize = 4096;

/// By its index in the module, and the name that the module gives it.
pub(crate) fn of_function(index: u32, name: Option<&str>) -> String {
    name.map_or_else(|| format!("func{index}"), demangle)
}

/// The functions that a name section names. It may be damaged, since no validator reads it.
pub(crate) fn in_section<'a>(
    section: NameSectionReader<'a>,
) -> impl Iterator<Item = (u32, &'a str)> {
    let functions = section
        .map_while(Result::ok)
        .filter_map(|subsection| match subsection {
            Name::Function(namings) => Some(namings.into_iter().map_while(Result::ok)),
            _ => None,
        });
    let named = functions.flatten().filter(|naming| !naming.name.is_empty());
    named.map(|naming| (naming.index, naming.name))
}

/// Makes the names unique, and marks the libraries' routines if `owners` has one for each body.
pub(crate) fn settle(program: &mut Program, owners: Option<&[Owner]>) {
    make_unique(program);
    if let Some(owners) = owners {
        // The routines past the module's own were made for it.
        let is_library = |id: &RoutineId| {
            owners
                .get(id.index())
                .is_none_or(|owner| *owner == Owner::Library)
        };
        program.library = program.routines.keys().filter(is_library).collect();
        prefer_users(program, owners);
    }
}

fn demangle(name: &str) -> String {
    let mut text = Bounded(String::new());
    let written = match rustc_demangle::try_demangle(name) {
        // The alternate form leaves out the hash.
        Ok(rust) => write!(text, "{rust:#}").is_ok(),
        // Without the prefix, `f` would be read as the type `float`.
        Err(_) => {
            name.starts_with("_Z")
                && cpp_demangle::Symbol::new(name).is_ok_and(|symbol| {
                    symbol
                        .structured_demangle(&mut text, &Default::default())
                        .is_ok()
                })
        }
    };
    if written { text.0 } else { name.to_owned() }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        (self.0.len() <= MAX_DEMANGLED_BYTES)
            .then_some(())
            .ok_or(fmt::Error)
    }
}

/// Undoes clang's renaming of `main`.
pub(crate) fn restore_main(program: &mut Program) {
    let mut aliases = ["main", "__main_argc_argv", "__original_main"].into_iter();
    if let Some(main) = aliases.find_map(|name| program.routine_named(name)) {
        program.routines[main].name = "main".to_owned();
    }
}

/// Gives the routines that a compiler made of one in the source the name of that one.
pub(crate) fn alias_derived(program: &mut Program) {
    for (id, routine) in program.routines.iter() {
        program.aliases[id].extend(cloned_from(&routine.name).map(str::to_owned));
        // f2c moves the body of `sub`, if it has an ENTRY, to `sub_0_`, which each entry then calls.
        let callees = routine.ops().filter_map(|op| match op.opcode {
            Opcode::Call(callee) => Some(callee),
            _ => None,
        });
        for callee in callees.filter(|_| routine.name.ends_with('_')) {
            let main_entry = program.routines[callee].name.strip_suffix("0_");
            let Some(main_entry) = main_entry.filter(|name| name.ends_with('_')) else {
                continue;
            };
            for entry in [main_entry, &routine.name] {
                if !program.aliases[callee].iter().any(|known| known == entry) {
                    program.aliases[callee].push(entry.to_owned());
                }
            }
        }
    }
}

/// LLVM calls its copies and parts of `f` by names such as `f.1`, `f.cold.1` and `f.specialized.2`.
fn cloned_from(name: &str) -> Option<&str> {
    let (stem, number) = name.rsplit_once('.')?;
    number.parse::<u64>().ok()?;
    let kinds = [".cold", ".llvm", ".specialized"];
    Some(
        kinds
            .iter()
            .find_map(|kind| stem.strip_suffix(kind))
            .unwrap_or(stem),
    )
}

/// The first routine with a name keeps it. Later ones get `_2`, `_3` and so on, passing over any
/// name that another routine has already. They keep the shared name as an alias.
pub(crate) fn make_unique(program: &mut Program) {
    let routines = program.routines.values();
    let mut taken: FxHashSet<String> = routines.map(|routine| routine.name.clone()).collect();
    let mut last_suffix: FxHashMap<String, usize> = FxHashMap::default();
    for (id, routine) in program.routines.iter_mut() {
        let Some(suffix) = last_suffix.get_mut(&routine.name) else {
            last_suffix.insert(routine.name.clone(), 1);
            continue;
        };
        program.aliases[id].push(routine.name.clone());
        routine.name = loop {
            *suffix += 1;
            let candidate = format!("{}_{suffix}", routine.name);
            if taken.insert(candidate.clone()) {
                break candidate;
            }
        };
    }
}

/// Gives the user's routines the names that they have in the source, which a library's routine gives
/// up. Names must be unique already, and stay so. The name that a user's routine had becomes an alias.
fn prefer_users(program: &mut Program, owners: &[Owner]) {
    let routines = program.routines.iter();
    let mut holders: FxHashMap<String, RoutineId> = routines
        .map(|(id, routine)| (routine.name.clone(), id))
        .collect();
    let users = program.routines.keys().zip(owners);
    let mut claims = Vec::from_iter(
        users.filter_map(|(id, owner)| Some((id, source_name(program, id, owner)?))),
    );
    // Fortran's `a_` can have its name only after `a` has left it.
    claims.sort_by_key(|(id, _)| program.routines[*id].name.len());
    for (id, name) in claims {
        match holders.get(&name).copied() {
            Some(holder) if !program.library.contains(&holder) => continue,
            Some(holder) => {
                let mut numbered = (2..).map(|suffix| format!("{name}_{suffix}"));
                let free = numbered
                    .find(|candidate| !holders.contains_key(candidate))
                    .unwrap_or_default();
                holders.insert(free.clone(), holder);
                program.routines[holder].name = free;
            }
            None => {}
        }
        let old = std::mem::replace(&mut program.routines[id].name, name.clone());
        program.aliases[id].retain(|alias| *alias != name);
        // Patterns ignore case only in names as f2c writes them, and `MAIN__` lacks the program's.
        let program_name = (old == "MAIN__" && name != "main").then(|| format!("{name}_"));
        holders.remove(&old);
        holders.insert(name, id);
        program.aliases[id].extend([old].into_iter().chain(program_name));
    }
    // To name one's own routine is not to ask for the library's.
    for &id in &program.library {
        program.aliases[id].retain(|alias| {
            holders
                .get(alias)
                .is_none_or(|holder| program.library.contains(holder))
        });
    }
}

/// What the user calls a routine, where that may not be its name.
fn source_name(program: &Program, id: RoutineId, owner: &Owner) -> Option<String> {
    let name = &program.routines[id].name;
    match owner {
        Owner::Library => None,
        Owner::Fortran(name) => Some(name.clone()),
        Owner::User if name == "__original_main" => Some("main".into()),
        Owner::User => {
            let (shared, _suffix) = name.rsplit_once('_')?;
            program.aliases[id]
                .iter()
                .find(|alias| *alias == shared)
                .cloned()
        }
    }
}
