//! What an object file defines.

use wasmparser::{KnownCustom, Linking, Parser, Payload, SymbolFlags, SymbolInfo};

/// Whether the object defines a function with one of these names.
pub(super) fn defines(object: &[u8], names: &[&str]) -> bool {
    let payloads = Parser::new(0).parse_all(object).map_while(Result::ok);
    let subsections = payloads.filter_map(|payload| match payload {
        Payload::CustomSection(section) => match section.as_known() {
            KnownCustom::Linking(linking) => Some(linking.into_iter().map_while(Result::ok)),
            _ => None,
        },
        _ => None,
    });
    let symbols = subsections
        .flatten()
        .filter_map(|subsection| match subsection {
            Linking::SymbolTable(table) => Some(table.into_iter().map_while(Result::ok)),
            _ => None,
        });
    symbols.flatten().any(|symbol| {
        matches!(symbol, SymbolInfo::Func { flags, name: Some(name), .. }
            if !flags.contains(SymbolFlags::UNDEFINED) && names.contains(&name))
    })
}
