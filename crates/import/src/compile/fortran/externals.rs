//! Gives each external routine one type throughout a file's C.
//!
//! f2c declares an EXTERNAL that is only passed on as a subroutine, which contradicts its definition
//! or its calls as a function.

use std::collections::BTreeMap;

use super::generated::{Generated, Summary};

/// Two uses of a routine that disagree on its result. Each has f2c's type, and the offset of a call.
pub(super) struct Conflict {
    pub name: String,
    pub call: (String, usize),
    /// The definition has no offset.
    pub other: (String, Option<usize>),
}

/// The mended C.
pub(super) fn reconcile(c: &Generated, summary: &Summary) -> Result<String, Conflict> {
    let defined = summary.routines.iter();
    let mut results: BTreeMap<&str, (&str, Option<usize>)> = defined
        .map(|(name, prototype)| (name.as_str(), (prototype.result.as_str(), None)))
        .collect();
    let declarations = Vec::from_iter(c.declarations());
    for declaration in &declarations {
        for &name in &declaration.names {
            let Some(call) = c.calls_under(declaration, name).next() else {
                continue;
            };
            let (known, place) = *results
                .entry(name)
                .or_insert((declaration.result, Some(call)));
            if c_type(known) != c_type(declaration.result) {
                return Err(Conflict {
                    name: name.into(),
                    call: (declaration.result.into(), call),
                    other: (known.into(), place),
                });
            }
        }
    }
    let (mut mended, mut copied) = (String::new(), 0);
    for declaration in declarations {
        let result_of = |&name| {
            (
                results.entry(name).or_insert((declaration.result, None)).0,
                name,
            )
        };
        let typed = Vec::from_iter(declaration.names.iter().map(result_of));
        let is_right = typed
            .iter()
            .all(|(result, _)| c_type(result) == c_type(declaration.result));
        if is_right || declaration.span.start < copied {
            continue;
        }
        mended += &c.text[copied..declaration.span.start];
        mended.extend(
            typed
                .iter()
                .map(|(result, name)| format!("extern {result} {name}(); ")),
        );
        copied = declaration.span.end;
    }
    Ok(mended + &c.text[copied..])
}

/// What `f2c.h` makes of a result's type.
pub(super) fn c_type(name: &str) -> &str {
    match name {
        "integer" | "logical" => "int",
        "shortint" | "shortlogical" => "short",
        "integer1" | "logical1" => "signed char",
        "longint" => "long long",
        "doublereal" | "E_f" => "double",
        "VOID" | "C_f" | "Z_f" | "H_f" => "void",
        other => other,
    }
}
