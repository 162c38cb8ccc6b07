//! Calls whose signature is not quite their routine's.
//!
//! A native machine forgives a result that nobody reads, and lengths of strings that nobody reads.
//! WebAssembly traps. Such a call goes through an adapter instead, and any other is an error.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spillway_ir::Type;

use super::Input;
use super::messages::Warning;
use crate::compile::c_text::is_in_name;
use crate::compile::fortran::Translation;
use crate::compile::object::{Function, Object, Symbol};
use crate::compile::unit::Unit;
use crate::types::Signature;

struct Definition<'a> {
    signature: Signature,
    fortran: Option<&'a Translation>,
}

pub(super) struct Definitions<'a>(FxHashMap<String, Definition<'a>>);

impl<'a> Definitions<'a> {
    pub(super) fn new(inputs: &'a [Input], runtime: &'a [Arc<Object>]) -> Self {
        let mut all = Vec::new();
        for input in inputs {
            let is_archive = input.object.is_none();
            let symbols = input.objects().flat_map(Object::definitions);
            all.extend(symbols.map(|symbol| {
                (
                    (is_archive, symbol.is_weak()),
                    symbol,
                    input.unit.translation(),
                )
            }));
        }
        // The linker prefers an object's to an archive's, and a strong one to a weak one.
        all.sort_by_key(|&(precedence, ..)| precedence);
        let users = all
            .into_iter()
            .map(|(_, symbol, fortran)| (symbol, fortran));
        let runtime = runtime.iter().flat_map(|object| object.definitions());
        let mut definitions = FxHashMap::default();
        for (symbol, fortran) in users.chain(runtime.map(|symbol| (symbol, None))) {
            if let Some(Function { signature, .. }) = symbol.function() {
                definitions
                    .entry(symbol.name.clone())
                    .or_insert(Definition {
                        signature: signature.clone(),
                        fortran,
                    });
            }
        }
        Self(definitions)
    }

    /// Says whether any of the definitions that they quote is new.
    pub(super) fn learn(&mut self, warnings: &[Warning]) -> bool {
        let before = self.0.len();
        for warning in warnings {
            if let Some(signature) = parse(warning.definition.signature) {
                self.0.entry(warning.name.into()).or_insert(Definition {
                    signature,
                    fortran: None,
                });
            }
        }
        self.0.len() > before
    }
}

/// The C of each adapter, by its name.
#[derive(Default)]
pub(super) struct Adapters(BTreeMap<String, String>);

impl Adapters {
    /// The adapter that a file must use in place of a function, if it needs one and one will do.
    pub(super) fn redirect(
        &mut self,
        user: &Unit,
        symbol: &Symbol,
        definitions: &Definitions,
    ) -> Option<String> {
        let name = &symbol.name;
        let reference = symbol
            .function()
            .filter(|_| symbol.is_undefined() && name.chars().all(is_in_name))?;
        let definition = definitions.0.get(name)?;
        let (wanted, actual) = (&reference.signature, &definition.signature);
        let wanted = if reference.is_called {
            let is_harmless = (wanted.results == actual.results || !reference.is_result_used)
                && (wanted.parameters == actual.parameters
                    || differ_in_lengths(user, name, wanted, definition));
            (wanted != actual && is_harmless).then(|| wanted.clone())?
        } else {
            // Fortran calls an EXTERNAL subroutine as one that returns the number of an alternate return.
            let is_c_subroutine = definition.fortran.is_none() && actual.results.is_empty();
            let is_external = user.translation().is_some() && wanted.results == [Type::I32];
            (is_c_subroutine && is_external).then(|| Signature {
                parameters: actual.parameters.clone(),
                results: vec![Type::I32],
            })?
        };
        let result = wanted.results.first().map_or("void", |ty| ty.name());
        let adapter = format!("{name}.as.{result}.{}", wanted.parameters.len());
        let id = self.0.len();
        self.0
            .entry(adapter.clone())
            .or_insert_with(|| adapter_in_c(id, (&adapter, &wanted), (name, actual)));
        Some(adapter)
    }

    pub(super) fn definitions(self) -> String {
        self.0.into_values().collect()
    }
}

/// Whether the parameters differ only in lengths of strings, none of which the routine would miss.
fn differ_in_lengths(caller: &Unit, name: &str, call: &Signature, definition: &Definition) -> bool {
    let (passed, taken) = (&call.parameters, &definition.signature.parameters);
    let lengths_read = definition
        .fortran
        .map_or(Vec::new(), |file| file.lengths_read(name));
    let declared = taken.len().saturating_sub(lengths_read.len());
    let written = caller
        .translation()
        .and_then(|file| file.most_arguments(name))
        .unwrap_or(passed.len());
    let has_all = match definition.fortran {
        Some(_) if caller.translation().is_some() => written == declared,
        // In C, the lengths are ordinary parameters, of which it may have only the first.
        _ => written <= taken.len() && declared <= passed.len(),
    };
    has_all
        && passed
            .iter()
            .zip(taken)
            .all(|(passed, taken)| passed == taken)
        && !lengths_read
            .iter()
            .skip(passed.len().saturating_sub(declared))
            .any(|&is_read| is_read)
}

/// What the caller does not pass is 0, and so is a result that the routine does not give.
fn adapter_in_c(
    id: usize,
    (adapter, wanted): (&str, &Signature),
    (target, actual): (&str, &Signature),
) -> String {
    let c_type = |ty: &Type| match ty {
        Type::I32 => "int",
        Type::I64 => "long long",
        Type::F32 => "float",
        Type::F64 => "double",
    };
    let heading = |name: &str,
                   Signature {
                       parameters,
                       results,
                   }: &Signature| {
        let parameters = Vec::from_iter(
            parameters
                .iter()
                .enumerate()
                .map(|(n, ty)| format!("{} p{n}", c_type(ty))),
        );
        let list = if parameters.is_empty() {
            "void".into()
        } else {
            parameters.join(", ")
        };
        format!(
            "{} {name}{id}({list})",
            results.first().map_or("void", c_type)
        )
    };
    let argument = |n| {
        if n < wanted.parameters.len() {
            format!("p{n}")
        } else {
            "0".into()
        }
    };
    let call = format!(
        "target{id}({})",
        Vec::from_iter((0..actual.parameters.len()).map(argument)).join(", ")
    );
    let body = match &wanted.results[..] {
        [] => call,
        results if results == actual.results => format!("return {call}"),
        _ => format!("{call}; return 0"),
    };
    let (outer, inner) = (heading("adapter", wanted), heading("target", actual));
    format!(
        "{inner} __asm__(\"{target}\");\n{outer} __asm__(\"{adapter}\");\n{outer} {{ {body}; }}\n"
    )
}

/// As wasm-ld writes it: `(i32, f64) -> void`.
pub(super) fn print(signature: &Signature) -> String {
    let parameters = Vec::from_iter(signature.parameters.iter().map(|ty| ty.name()));
    let result = signature.results.first().map_or("void", |ty| ty.name());
    format!("({}) -> {result}", parameters.join(", "))
}

fn parse(text: &str) -> Option<Signature> {
    let types = |list: &str| {
        let names = list.split(", ").filter(|name| !["", "void"].contains(name));
        let known = [Type::I32, Type::I64, Type::F32, Type::F64];
        names
            .map(|name| known.into_iter().find(|ty| ty.name() == name))
            .collect::<Option<_>>()
    };
    let (parameters, results) = text.strip_prefix('(')?.split_once(") -> ")?;
    Some(Signature {
        parameters: types(parameters)?,
        results: types(results)?,
    })
}
