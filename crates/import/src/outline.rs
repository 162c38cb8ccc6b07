//! A module's functions by their names, for a compiler that translates them itself.

use rustc_hash::FxHashMap;
use spillway_ir::{EntityRef, Program, Routine};
use wasmparser::{ExternalKind, KnownCustom, Parser, Payload, TypeRef};

use crate::{ImportError, names, owners};

/// A routine without blocks for each function that the module defines, named as an import would name
/// it. The compiler's own `helpers` follow them, as library routines. Any feature is allowed.
pub fn outline(bytes: &[u8], helpers: &[String]) -> Result<Program, ImportError> {
    let (mut imported, mut bodies, mut known_owners) = (0, Vec::new(), None);
    let (mut exported, mut named) = (FxHashMap::default(), FxHashMap::default());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(
                        import?.ty,
                        TypeRef::Func(_) | TypeRef::FuncExact(_)
                    ));
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let export = export?;
                    if export.kind == ExternalKind::Func && !export.name.is_empty() {
                        exported.entry(export.index).or_insert(export.name);
                    }
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            Payload::CustomSection(custom) if custom.name() == owners::SECTION => {
                known_owners = owners::read(custom.data(), &bodies);
            }
            Payload::CustomSection(custom) => {
                if let KnownCustom::Name(section) = custom.as_known() {
                    named.extend(names::in_section(section));
                }
            }
            _ => {}
        }
    }
    let name =
        |index| names::of_function(index, named.get(&index).or(exported.get(&index)).copied());
    let all = (imported..)
        .take(bodies.len())
        .map(name)
        .chain(helpers.iter().cloned());
    let mut program = Program {
        routines: all.map(|name| Routine::new(name, Vec::new())).collect(),
        ..Program::default()
    };
    names::restore_main(&mut program);
    names::alias_derived(&mut program);
    names::settle(&mut program, known_owners.as_deref());
    let helpers = program
        .routines
        .keys()
        .filter(|id| id.index() >= bodies.len());
    program.library.extend(helpers);
    Ok(program)
}
