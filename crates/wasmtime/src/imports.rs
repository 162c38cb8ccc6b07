//! Gives each of a module's imports the meaning that it has in Spillway's interpreter.

use spillway_import::intrinsic;
use spillway_ir::{Opcode, Type, eval};
use wasmtime::{Caller, Extern, Linker, Module, Store, Val, ValType};

use crate::guest::{Limiter, SERVICES};

pub(crate) fn linker(
    store: &mut Store<Limiter>,
    module: &Module,
) -> wasmtime::Result<Linker<Limiter>> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    let mut memories = module
        .exports()
        .filter(|export| export.ty().memory().is_some());
    let memory = memories
        .next()
        .and_then(|export| module.get_export_index(export.name()));
    for import in module.imports() {
        let Some(ty) = import.ty().func().cloned() else {
            continue;
        };
        let (from, name) = (import.module(), import.name());
        let types = types_of(ty.params()).zip(types_of(ty.results()));
        let (parameters, results) = types.ok_or_else(|| {
            wasmtime::format_err!(
                "the import {from:?} {name:?} takes or gives something other than numbers"
            )
        })?;
        let opcode = intrinsic(from, name, &parameters, &results);
        let first = parameters
            .first()
            .or(results.first())
            .map_or(Type::I32, |&ty| ty);
        if let Some(opcode @ (Opcode::Unary(_) | Opcode::Binary(_))) = opcode {
            mathematical(&mut linker, (from, name), opcode, first)?;
            continue;
        }
        let names = (from.to_owned(), name.to_owned());
        linker.func_new(
            from,
            name,
            ty,
            move |mut caller: Caller<Limiter>, arguments, answers| {
                let arguments =
                    Vec::from_iter(arguments.iter().filter_map(bits_of).map(|(_, bits)| bits));
                let exported = memory
                    .and_then(|it| caller.get_module_export(&it))
                    .and_then(Extern::into_memory);
                let bytes = exported.map_or(&mut [][..], |memory| memory.data_mut(&mut caller));
                let answer = SERVICES.with(|services| match opcode {
                    Some(Opcode::Builtin(builtin)) => {
                        services.builtin(builtin, first, arguments.first().copied().unwrap_or(0))
                    }
                    _ => services.import(&names.0, &names.1, &arguments, bytes),
                })?;
                for (place, &ty) in answers.iter_mut().zip(&results) {
                    *place = value_of(ty, answer);
                }
                Ok(())
            },
        )?;
    }
    // Nobody else is there to fill a memory, a table or a global, so they start empty.
    linker.define_unknown_imports_as_default_values(store, module)?;
    Ok(linker)
}

/// These are called in inner loops, so they take Wasmtime's quicker way for functions with known types.
fn mathematical(
    linker: &mut Linker<Limiter>,
    (from, name): (&str, &str),
    opcode: Opcode,
    ty: Type,
) -> wasmtime::Result<()> {
    let apply = move |left: u64, right: u64| {
        let result = match opcode {
            Opcode::Unary(op) => eval::unary(op, ty, ty, left),
            Opcode::Binary(op) => eval::binary(op, ty, left, right),
            _ => unreachable!("the caller has matched it"),
        };
        result.expect("no function of floats traps")
    };
    let double =
        move |left: f64, right: f64| f64::from_bits(apply(left.to_bits(), right.to_bits()));
    let single = move |left: f32, right: f32| {
        f32::from_bits(apply(left.to_bits().into(), right.to_bits().into()) as u32)
    };
    match (opcode, ty) {
        (Opcode::Unary(_), Type::F64) => linker.func_wrap(from, name, move |x: f64| double(x, 0.0)),
        (Opcode::Unary(_), _) => linker.func_wrap(from, name, move |x: f32| single(x, 0.0)),
        (_, Type::F64) => linker.func_wrap(from, name, double),
        _ => linker.func_wrap(from, name, single),
    }
    .map(drop)
}

/// `None` if any is a vector or a reference.
pub(crate) fn types_of(types: impl Iterator<Item = ValType>) -> Option<Vec<Type>> {
    let number = |ty| match ty {
        ValType::I32 => Some(Type::I32),
        ValType::I64 => Some(Type::I64),
        ValType::F32 => Some(Type::F32),
        ValType::F64 => Some(Type::F64),
        _ => None,
    };
    types.map(number).collect()
}

pub(crate) fn bits_of(value: &Val) -> Option<(Type, u64)> {
    Some(match *value {
        Val::I32(number) => (Type::I32, number.cast_unsigned().into()),
        Val::I64(number) => (Type::I64, number.cast_unsigned()),
        Val::F32(bits) => (Type::F32, bits.into()),
        Val::F64(bits) => (Type::F64, bits),
        _ => return None,
    })
}

pub(crate) fn value_of(ty: Type, bits: u64) -> Val {
    match ty {
        Type::I32 => Val::I32(bits as i32),
        Type::I64 => Val::I64(bits.cast_signed()),
        Type::F32 => Val::F32(bits as u32),
        Type::F64 => Val::F64(bits),
    }
}
