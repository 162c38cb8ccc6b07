//! The custom section in which a module that Spillway links says whose each function is.
//!
//! It holds a version byte, a hash of the functions' code, and then an entry for each function that
//! the module defines: 0 for a library's, 1 for the user's, or 2 and a name for the user's Fortran.

use wasm_encoder::{CustomSection, Encode, Section};
use wasmparser::{BinaryReader, FunctionBody, Parser, Payload};
use xxhash_rust::xxh3::Xxh3;

pub(crate) const SECTION: &str = "spillway.owners";
const VERSION: u8 = 1;
const LIBRARY: u8 = 0;
const USER: u8 = 1;
const FORTRAN: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Library,
    User,
    /// The user's, with its name in the source.
    Fortran(String),
}

pub(crate) fn append(module: &mut Vec<u8>, owners: &[Owner]) {
    let bodies = Parser::new(0)
        .parse_all(module)
        .map_while(Result::ok)
        .filter_map(|payload| match payload {
            Payload::CodeSectionEntry(body) => Some(body),
            _ => None,
        });
    let mut data = vec![VERSION];
    data.extend(hash(&Vec::from_iter(bodies)).to_le_bytes());
    for owner in owners {
        match owner {
            Owner::Library => data.push(LIBRARY),
            Owner::User => data.push(USER),
            Owner::Fortran(name) => {
                data.push(FORTRAN);
                name.encode(&mut data);
            }
        }
    }
    CustomSection {
        name: SECTION.into(),
        data: data.into(),
    }
    .append_to(module);
}

/// One for each body. None if the section is damaged or newer, or if a tool such as wasm-opt has
/// changed the functions and kept the section.
pub(crate) fn read(section: &[u8], bodies: &[FunctionBody]) -> Option<Vec<Owner>> {
    let mut reader = BinaryReader::new(section, 0);
    if reader.read_u8().ok()? != VERSION || reader.read_u64().ok()? != hash(bodies) {
        return None;
    }
    let owner = |_| match reader.read_u8().ok()? {
        LIBRARY => Some(Owner::Library),
        USER => Some(Owner::User),
        FORTRAN => reader
            .read_string()
            .ok()
            .filter(|name| !name.is_empty())
            .map(|name| Owner::Fortran(name.into())),
        _ => None,
    };
    let owners = bodies.iter().map(owner).collect::<Option<_>>()?;
    reader.eof().then_some(owners)
}

fn hash(bodies: &[FunctionBody]) -> u64 {
    let mut hasher = Xxh3::new();
    bodies
        .iter()
        .for_each(|body| hasher.update(body.as_bytes()));
    hasher.digest()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use spillway_ir::{EntityRef, Program};

    use super::*;
    use crate::fuzz::mutants;

    const MODULE: &str = r#"(module (import "env" "f" (func $f)) (export "f" (func $f))
        (func $rand_) (func $MAIN__) (func $both_) (func $both) (func $main) (func $rand)
        (func (@name "pad")) (func (@name "pad") nop))"#;

    /// The module, and the section for it.
    fn example() -> (Vec<u8>, Vec<u8>) {
        use Owner::{Fortran, Library, User};
        let module = crate::assemble(MODULE, None).unwrap();
        let [rand, main, both] = ["rand", "main", "both"].map(|name| Fortran(name.into()));
        let mut marked = module.clone();
        append(
            &mut marked,
            &[rand, main, both, User, Library, Library, Library, User],
        );
        let section = marked.split_off(module.len());
        (module, section)
    }

    fn described(program: &Program) -> Vec<String> {
        let describe = |id| {
            let mark = if program.library.contains(&id) {
                "library "
            } else {
                ""
            };
            format!("{mark}{}", Vec::from_iter(program.names(id)).join(" "))
        };
        program.routines.keys().map(describe).collect()
    }

    #[test]
    fn the_users_routines_get_the_plain_names() {
        let (module, section) = example();
        let module = crate::import_module(&[module, section].concat()).unwrap();
        assert_eq!(
            described(&module.program),
            [
                "rand rand_",
                "main MAIN__",
                "both_",
                "both",
                "library main_2",
                "library rand_2",
                "library pad_3",
                "pad pad_2",
                "library f"
            ]
        );
        assert_eq!(module.find("rand_").map(EntityRef::index), Some(0));
    }

    #[test]
    fn a_section_for_other_code_is_ignored() {
        let changed = crate::assemble(&MODULE.replace("nop", ""), None).unwrap();
        let program = crate::import(&[changed, example().1].concat()).unwrap();
        assert_eq!(described(&program)[0], "rand_");
        assert!(program.library.is_empty());
    }

    #[test]
    fn a_damaged_section_leaves_the_module_usable() {
        let (module, section) = example();
        // After the id, the section's length, and the name with its length.
        for data in mutants(&section[3 + SECTION.len()..]) {
            let mut damaged = module.clone();
            CustomSection {
                name: SECTION.into(),
                data: data.into(),
            }
            .append_to(&mut damaged);
            let program = crate::import(&damaged).unwrap();
            let names = BTreeSet::from_iter(program.routines.values().map(|routine| &routine.name));
            assert_eq!(names.len(), program.routines.len());
        }
    }
}
