//! The number and types of each opcode's operands.

use smallvec::SmallVec;

use super::Defect;
use crate::Type::{F32, F64, I32, I64};
use crate::{
    Access, BinaryOp, Builtin, Class, Console, GlobalId, Op, Opcode, Operand, Program, Routine,
    RoutineId, StringId, Type, UnaryOp,
};

type Types = SmallVec<[Type; 8]>;

/// Whether the operands are right, and what would be.
type Verdict = (bool, &'static str);

pub(super) fn check(op: &Op, routine: &Routine, program: Option<&Program>) -> Result<(), Defect> {
    let (uses, defs) = (types(&op.uses), types(&op.defs));
    let (right, expected) = shape(op.opcode, &uses, &defs);
    if !right {
        let found = signature(&uses, &defs);
        return Err(Defect::Operands { expected, found });
    }
    match (op.opcode, program) {
        (Opcode::Const(bits), _) => check_fits(bits, defs[0]),
        (Opcode::BinaryImm(_, bits), _) => check_fits(bits, uses[0]),
        (Opcode::Store(Access::S8 | Access::S16 | Access::S32, _), _) => Err(Defect::SignedStore),
        (Opcode::Return | Opcode::End, _) if uses[..] != routine.results => {
            Err(Defect::ReturnSignature {
                expected: list(&routine.results),
                found: list(&uses),
            })
        }
        (Opcode::GetGlobal(id), Some(program)) => check_global(program, id, defs[0]),
        (Opcode::SetGlobal(id), Some(program)) => check_global(program, id, uses[0]),
        (Opcode::Call(id), Some(program)) => check_call(program, id, &uses, &defs),
        (Opcode::Host { module, name }, Some(program)) => {
            check_string(program, module).and(check_string(program, name))
        }
        (Opcode::Console(Console::Out(text)) | Opcode::Opaque(_, text), Some(program)) => {
            check_string(program, text)
        }
        _ => Ok(()),
    }
}

fn check_string(program: &Program, id: StringId) -> Result<(), Defect> {
    let found = program.strings.get(id);
    found.map(drop).ok_or(Defect::UnknownString(id))
}

pub(super) fn check_fits(bits: u64, ty: Type) -> Result<(), Defect> {
    if ty.bytes() == 4 && bits > u64::from(u32::MAX) {
        return Err(Defect::ConstantTooWide { bits, ty });
    }
    Ok(())
}

fn check_global(program: &Program, id: GlobalId, found: Type) -> Result<(), Defect> {
    match program.globals.get(id).map(|global| global.ty) {
        None => Err(Defect::UnknownGlobal(id)),
        Some(expected) if expected != found => Err(Defect::GlobalType { expected, found }),
        Some(_) => Ok(()),
    }
}

fn check_call(
    program: &Program,
    id: RoutineId,
    uses: &[Type],
    defs: &[Type],
) -> Result<(), Defect> {
    let callee = program.routines.get(id);
    let callee = callee.ok_or(Defect::UnknownRoutine(id))?;
    let parameters = types(callee.parameters());
    if parameters[..] == *uses && callee.results == defs {
        return Ok(());
    }
    Err(Defect::CallSignature {
        expected: signature(&parameters, &callee.results),
        found: signature(uses, defs),
    })
}

fn shape(opcode: Opcode, uses: &[Type], defs: &[Type]) -> Verdict {
    let both = (uses, defs);
    match opcode {
        Opcode::Enter => (uses.is_empty(), "results only"),
        Opcode::Const(_)
        | Opcode::Reread(_)
        | Opcode::GetGlobal(_)
        | Opcode::Builtin(Builtin::Read) => (matches!(both, ([], [_])), "one result"),
        Opcode::SetGlobal(_) | Opcode::Builtin(Builtin::Write) => {
            (matches!(both, ([_], [])), "one value and no result")
        }
        Opcode::Copy => (
            matches!(both, ([from], [to]) if from == to),
            "one value and a result of its type",
        ),
        Opcode::Unary(op) => {
            let (converts, expected) = unary(op);
            (matches!(both, (&[a], &[b]) if converts(a, b)), expected)
        }
        Opcode::Binary(op) => binary(op, uses, defs),
        Opcode::BinaryImm(op, _) => match uses {
            &[ty] if is_int(ty) && takes(op) != Some(Class::Float) => {
                let (right, _) = binary(op, &[ty, ty], defs);
                (
                    right,
                    "an integer and a result of its type (an i32, if compared)",
                )
            }
            _ => (false, "one integer, for an operation on integers"),
        },
        Opcode::Load(access, 0) if access.wraps() && uses.len() == 2 => {
            (matches!(both, ([I32, I32], [I32])), "`i32, i32 => i32`")
        }
        Opcode::Load(access, _) => (
            matches!(both, ([I32], &[ty]) if reaches(access, ty)),
            "an i32 address and a result (for a narrow load, a wider integer)",
        ),
        Opcode::Store(access, _) => (
            matches!(both, (&[ty, I32], []) if reaches(access, ty)),
            "a value (for a narrow store, a wider integer) and an i32 address",
        ),
        Opcode::Call(_) | Opcode::Host { .. } | Opcode::Opaque(..) => (true, "anything"),
        Opcode::Console(Console::Output(_)) => (
            matches!(both, ([] | [I32], [])),
            "at most one i32, and no result",
        ),
        Opcode::Builtin(Builtin::MemoryInit) => (
            matches!(both, ([I32, I32, I32, I32], [])),
            "`i32, i32, i32, i32`",
        ),
        Opcode::CallIndirect => (
            uses.first() == Some(&I32),
            "an i32 table index, then the arguments",
        ),
        Opcode::Branch
        | Opcode::Table
        | Opcode::Builtin(Builtin::WriteChar | Builtin::Exit | Builtin::DataDrop)
        | Opcode::Console(Console::Write | Console::WriteChar | Console::Out(_)) => {
            (matches!(both, ([I32], [])), "one i32 and no result")
        }
        Opcode::Builtin(Builtin::MemorySize)
        | Opcode::Console(Console::Read | Console::ReadChar) => {
            (matches!(both, ([], [I32])), "one i32 result")
        }
        Opcode::Builtin(Builtin::MemoryGrow) => (matches!(both, ([I32], [I32])), "`i32 => i32`"),
        Opcode::Builtin(Builtin::MemoryCopy | Builtin::MemoryFill) => {
            (matches!(both, ([I32, I32, I32], [])), "`i32, i32, i32`")
        }
        Opcode::Jump
        | Opcode::Fall
        | Opcode::End
        | Opcode::Trap
        | Opcode::Console(Console::OutputChar(_)) => (matches!(both, ([], [])), "absent"),
        Opcode::Return => (defs.is_empty(), "values only"),
    }
}

/// A test of the operand's and the result's types, and its description.
fn unary(op: UnaryOp) -> (fn(Type, Type) -> bool, &'static str) {
    use UnaryOp::*;
    match op {
        Clz | Ctz | Popcnt | Extend8 | Extend16 => (
            |from, to| is_int(from) && from == to,
            "one integer and a result of its type",
        ),
        Extend32 => (|from, to| (from, to) == (I64, I64), "`i64 => i64`"),
        Neg | Abs | Ceil | Floor | Trunc | Nearest | Sqrt | Exp | Log | Sin | Cos | Tan | Atan
        | Tanh => (
            |from, to| !is_int(from) && from == to,
            "one float and a result of its type",
        ),
        Convert => (
            |from, to| from != to,
            "one value and a result of another type",
        ),
        ConvertU => (
            |from, to| from.class() != to.class() || (from, to) == (I32, I64),
            "`i32 => i64`, or one value and a result of the other class",
        ),
        Saturate | SaturateU => (
            |from, to| matches!((from, to), (F32 | F64, I32 | I64)),
            "one float and an integer result",
        ),
        Reinterpret => (
            |from, to| from.class() != to.class() && from.bytes() == to.bytes(),
            "one value and a result of its size in the other class",
        ),
    }
}

fn binary(op: BinaryOp, uses: &[Type], defs: &[Type]) -> Verdict {
    let right = matches!((uses, defs), (&[left, right], &[result])
        if left == right
            && takes(op).is_none_or(|class| class == left.class())
            && result == if op.is_comparison() { I32 } else { left });
    let expected = match (takes(op), op.is_comparison()) {
        (None, true) => "two values of one type and an i32 result",
        (Some(_), true) => "two integers of one type and an i32 result",
        (None, false) => "two values and a result, all of one type",
        (Some(Class::Int), false) => "two integers and a result, all of one type",
        (Some(Class::Float), false) => "two floats and a result, all of one type",
    };
    (right, expected)
}

/// The class that an operation is confined to, if any.
fn takes(op: BinaryOp) -> Option<Class> {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Div | Eq | Ne | Lt | Le | Gt | Ge => None,
        Min | Max | CopySign | Pow | Atan2 => Some(Class::Float),
        DivU | Rem | RemU | And | Or | Xor | Shl | Shr | ShrU | Rotl | Rotr | LtU | LeU | GtU
        | GeU | LogicalAnd | LogicalOr | ReverseSub => Some(Class::Int),
    }
}

fn reaches(access: Access, ty: Type) -> bool {
    match access {
        Access::Whole => true,
        Access::S8 | Access::U8 | Access::S16 | Access::U16 => is_int(ty),
        Access::S32 | Access::U32 => ty == I64,
        Access::Word | Access::Char => ty == I32,
    }
}

fn is_int(ty: Type) -> bool {
    ty.class() == Class::Int
}

fn types(operands: &[Operand]) -> Types {
    operands.iter().map(|operand| operand.ty).collect()
}

fn list(types: &[Type]) -> String {
    let names: Vec<_> = types.iter().map(|ty| ty.name()).collect();
    format!("({})", names.join(", "))
}

fn signature(uses: &[Type], defs: &[Type]) -> String {
    format!("{} => {}", list(uses), list(defs))
}
