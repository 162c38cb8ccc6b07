//! Imported functions. A call to one becomes a single operation.

use spillway_ir::{BinaryOp, Builtin, Opcode, Strings, Type, UnaryOp};
use wasmparser::Import;

use crate::ImportError;
use crate::types::Signature;

const MODULE: &str = "spillway";

/// The operation behind an imported function.
pub(crate) fn resolve(
    import: &Import,
    declared: &Signature,
    strings: &mut Strings,
    offset: u64,
) -> Result<Opcode, ImportError> {
    let name = import.name;
    match known(import.module, name) {
        Some((opcode, expected)) if expected == *declared => Ok(opcode),
        Some((_, expected)) => Err(ImportError::ImportSignature {
            name: name.to_owned(),
            expected: expected.to_string(),
            found: declared.to_string(),
            offset,
        }),
        None => Ok(deferred(import, strings)),
    }
}

/// The operation behind an import from the module `spillway`, if it has these types.
pub fn intrinsic(
    module: &str,
    name: &str,
    parameters: &[Type],
    results: &[Type],
) -> Option<Opcode> {
    let (opcode, expected) = known(module, name)?;
    (expected.parameters == parameters && expected.results == results).then_some(opcode)
}

fn known(module: &str, name: &str) -> Option<(Opcode, Signature)> {
    builtin(name)
        .or_else(|| mathematical(name, Type::F64))
        .or_else(|| mathematical(name.strip_suffix('f')?, Type::F32))
        .filter(|_| module == MODULE)
}

/// Leaves the import to be looked up when it is used.
pub(crate) fn deferred(import: &Import, strings: &mut Strings) -> Opcode {
    Opcode::Host {
        module: strings.intern(import.module),
        name: strings.intern(import.name),
    }
}

fn builtin(name: &str) -> Option<(Opcode, Signature)> {
    let (builtin, parameter, result) = match name {
        "read_i32" => (Builtin::Read, None, Some(Type::I32)),
        "read_f64" => (Builtin::Read, None, Some(Type::F64)),
        "write_i32" => (Builtin::Write, Some(Type::I32), None),
        "write_i64" => (Builtin::Write, Some(Type::I64), None),
        "write_f64" => (Builtin::Write, Some(Type::F64), None),
        "write_char" => (Builtin::WriteChar, Some(Type::I32), None),
        "exit" => (Builtin::Exit, Some(Type::I32), None),
        _ => return None,
    };
    let signature = Signature {
        parameters: Vec::from_iter(parameter),
        results: Vec::from_iter(result),
    };
    Some((Opcode::Builtin(builtin), signature))
}

fn mathematical(name: &str, ty: Type) -> Option<(Opcode, Signature)> {
    let (opcode, arity) = match name {
        "sqrt" => (Opcode::Unary(UnaryOp::Sqrt), 1),
        "exp" => (Opcode::Unary(UnaryOp::Exp), 1),
        "log" => (Opcode::Unary(UnaryOp::Log), 1),
        "sin" => (Opcode::Unary(UnaryOp::Sin), 1),
        "cos" => (Opcode::Unary(UnaryOp::Cos), 1),
        "tan" => (Opcode::Unary(UnaryOp::Tan), 1),
        "atan" => (Opcode::Unary(UnaryOp::Atan), 1),
        "tanh" => (Opcode::Unary(UnaryOp::Tanh), 1),
        "pow" => (Opcode::Binary(BinaryOp::Pow), 2),
        "atan2" => (Opcode::Binary(BinaryOp::Atan2), 2),
        _ => return None,
    };
    let signature = Signature {
        parameters: vec![ty; arity],
        results: vec![ty],
    };
    Some((opcode, signature))
}
