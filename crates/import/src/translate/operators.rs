//! The operators that become one operation each.

use spillway_ir::{Access, BinaryOp, Builtin, Type, UnaryOp};
use wasmparser::Operator::{self, *};

pub(super) enum Plain {
    /// With the type of the result.
    Unary(UnaryOp, Type),
    Binary(BinaryOp),
    IsZero(Type),
    /// With the offset.
    Load(Access, Type, u32),
    Store(Access, u32),
    /// With the number of arguments and the types of the results.
    Builtin(Builtin, usize, &'static [Type]),
}

pub(super) fn classify(operator: &Operator) -> Option<Plain> {
    Some(match operator {
        I32Eqz => Plain::IsZero(Type::I32),
        I64Eqz => Plain::IsZero(Type::I64),
        MemorySize { .. } => Plain::Builtin(Builtin::MemorySize, 0, &[Type::I32]),
        MemoryGrow { .. } => Plain::Builtin(Builtin::MemoryGrow, 1, &[Type::I32]),
        MemoryCopy { .. } => Plain::Builtin(Builtin::MemoryCopy, 3, &[]),
        MemoryFill { .. } => Plain::Builtin(Builtin::MemoryFill, 3, &[]),
        _ => {
            let kinds = [binary, load, store, unary, conversion];
            return kinds.iter().find_map(|kind| kind(operator));
        }
    })
}

/// The name of an operator that is refused.
pub(super) fn name(operator: &Operator) -> String {
    let name = match operator {
        ElemDrop { .. } => "elem.drop",
        TableInit { .. } => "table.init",
        TableCopy { .. } => "table.copy",
        TableFill { .. } => "table.fill",
        TableGet { .. } => "table.get",
        TableSet { .. } => "table.set",
        TableGrow { .. } => "table.grow",
        TableSize { .. } => "table.size",
        RefNull { .. } => "ref.null",
        RefFunc { .. } => "ref.func",
        RefIsNull => "ref.is_null",
        _ => return format!("{operator:?}"),
    };
    name.to_owned()
}

fn binary(operator: &Operator) -> Option<Plain> {
    Some(Plain::Binary(match operator {
        I32Add | I64Add | F32Add | F64Add => BinaryOp::Add,
        I32Sub | I64Sub | F32Sub | F64Sub => BinaryOp::Sub,
        I32Mul | I64Mul | F32Mul | F64Mul => BinaryOp::Mul,
        I32Eq | I64Eq | F32Eq | F64Eq => BinaryOp::Eq,
        I32Ne | I64Ne | F32Ne | F64Ne => BinaryOp::Ne,
        I32DivS | I64DivS | F32Div | F64Div => BinaryOp::Div,
        I32LtS | I64LtS | F32Lt | F64Lt => BinaryOp::Lt,
        I32LeS | I64LeS | F32Le | F64Le => BinaryOp::Le,
        I32GtS | I64GtS | F32Gt | F64Gt => BinaryOp::Gt,
        I32GeS | I64GeS | F32Ge | F64Ge => BinaryOp::Ge,
        I32RemS | I64RemS => BinaryOp::Rem,
        I32ShrS | I64ShrS => BinaryOp::Shr,
        I32DivU | I64DivU => BinaryOp::DivU,
        I32RemU | I64RemU => BinaryOp::RemU,
        I32And | I64And => BinaryOp::And,
        I32Or | I64Or => BinaryOp::Or,
        I32Xor | I64Xor => BinaryOp::Xor,
        I32Shl | I64Shl => BinaryOp::Shl,
        I32ShrU | I64ShrU => BinaryOp::ShrU,
        I32Rotl | I64Rotl => BinaryOp::Rotl,
        I32Rotr | I64Rotr => BinaryOp::Rotr,
        I32LtU | I64LtU => BinaryOp::LtU,
        I32LeU | I64LeU => BinaryOp::LeU,
        I32GtU | I64GtU => BinaryOp::GtU,
        I32GeU | I64GeU => BinaryOp::GeU,
        F32Min | F64Min => BinaryOp::Min,
        F32Max | F64Max => BinaryOp::Max,
        F32Copysign | F64Copysign => BinaryOp::CopySign,
        _ => return None,
    }))
}

fn unary(operator: &Operator) -> Option<Plain> {
    Some(match operator {
        I32Clz => Plain::Unary(UnaryOp::Clz, Type::I32),
        I64Clz => Plain::Unary(UnaryOp::Clz, Type::I64),
        I32Ctz => Plain::Unary(UnaryOp::Ctz, Type::I32),
        I64Ctz => Plain::Unary(UnaryOp::Ctz, Type::I64),
        I32Popcnt => Plain::Unary(UnaryOp::Popcnt, Type::I32),
        I64Popcnt => Plain::Unary(UnaryOp::Popcnt, Type::I64),
        I32Extend8S => Plain::Unary(UnaryOp::Extend8, Type::I32),
        I64Extend8S => Plain::Unary(UnaryOp::Extend8, Type::I64),
        I32Extend16S => Plain::Unary(UnaryOp::Extend16, Type::I32),
        I64Extend16S => Plain::Unary(UnaryOp::Extend16, Type::I64),
        I64Extend32S => Plain::Unary(UnaryOp::Extend32, Type::I64),
        F32Neg => Plain::Unary(UnaryOp::Neg, Type::F32),
        F64Neg => Plain::Unary(UnaryOp::Neg, Type::F64),
        F32Abs => Plain::Unary(UnaryOp::Abs, Type::F32),
        F64Abs => Plain::Unary(UnaryOp::Abs, Type::F64),
        F32Ceil => Plain::Unary(UnaryOp::Ceil, Type::F32),
        F64Ceil => Plain::Unary(UnaryOp::Ceil, Type::F64),
        F32Floor => Plain::Unary(UnaryOp::Floor, Type::F32),
        F64Floor => Plain::Unary(UnaryOp::Floor, Type::F64),
        F32Trunc => Plain::Unary(UnaryOp::Trunc, Type::F32),
        F64Trunc => Plain::Unary(UnaryOp::Trunc, Type::F64),
        F32Nearest => Plain::Unary(UnaryOp::Nearest, Type::F32),
        F64Nearest => Plain::Unary(UnaryOp::Nearest, Type::F64),
        F32Sqrt => Plain::Unary(UnaryOp::Sqrt, Type::F32),
        F64Sqrt => Plain::Unary(UnaryOp::Sqrt, Type::F64),
        _ => return None,
    })
}

fn conversion(operator: &Operator) -> Option<Plain> {
    let (op, to) = match operator {
        I32WrapI64 | I32TruncF32S | I32TruncF64S => (UnaryOp::Convert, Type::I32),
        I64ExtendI32S | I64TruncF32S | I64TruncF64S => (UnaryOp::Convert, Type::I64),
        F32DemoteF64 | F32ConvertI32S | F32ConvertI64S => (UnaryOp::Convert, Type::F32),
        F64PromoteF32 | F64ConvertI32S | F64ConvertI64S => (UnaryOp::Convert, Type::F64),
        I32TruncF32U | I32TruncF64U => (UnaryOp::ConvertU, Type::I32),
        I64ExtendI32U | I64TruncF32U | I64TruncF64U => (UnaryOp::ConvertU, Type::I64),
        F32ConvertI32U | F32ConvertI64U => (UnaryOp::ConvertU, Type::F32),
        F64ConvertI32U | F64ConvertI64U => (UnaryOp::ConvertU, Type::F64),
        I32TruncSatF32S | I32TruncSatF64S => (UnaryOp::Saturate, Type::I32),
        I64TruncSatF32S | I64TruncSatF64S => (UnaryOp::Saturate, Type::I64),
        I32TruncSatF32U | I32TruncSatF64U => (UnaryOp::SaturateU, Type::I32),
        I64TruncSatF32U | I64TruncSatF64U => (UnaryOp::SaturateU, Type::I64),
        I32ReinterpretF32 => (UnaryOp::Reinterpret, Type::I32),
        I64ReinterpretF64 => (UnaryOp::Reinterpret, Type::I64),
        F32ReinterpretI32 => (UnaryOp::Reinterpret, Type::F32),
        F64ReinterpretI64 => (UnaryOp::Reinterpret, Type::F64),
        _ => return None,
    };
    Some(Plain::Unary(op, to))
}

fn load(operator: &Operator) -> Option<Plain> {
    let (access, ty, memarg) = match operator {
        I32Load { memarg } => (Access::Whole, Type::I32, memarg),
        I64Load { memarg } => (Access::Whole, Type::I64, memarg),
        F32Load { memarg } => (Access::Whole, Type::F32, memarg),
        F64Load { memarg } => (Access::Whole, Type::F64, memarg),
        I32Load8S { memarg } => (Access::S8, Type::I32, memarg),
        I32Load8U { memarg } => (Access::U8, Type::I32, memarg),
        I32Load16S { memarg } => (Access::S16, Type::I32, memarg),
        I32Load16U { memarg } => (Access::U16, Type::I32, memarg),
        I64Load8S { memarg } => (Access::S8, Type::I64, memarg),
        I64Load8U { memarg } => (Access::U8, Type::I64, memarg),
        I64Load16S { memarg } => (Access::S16, Type::I64, memarg),
        I64Load16U { memarg } => (Access::U16, Type::I64, memarg),
        I64Load32S { memarg } => (Access::S32, Type::I64, memarg),
        I64Load32U { memarg } => (Access::U32, Type::I64, memarg),
        _ => return None,
    };
    Some(Plain::Load(access, ty, memarg.offset.try_into().ok()?))
}

fn store(operator: &Operator) -> Option<Plain> {
    let (access, memarg) = match operator {
        I32Store { memarg } | I64Store { memarg } => (Access::Whole, memarg),
        F32Store { memarg } | F64Store { memarg } => (Access::Whole, memarg),
        I32Store8 { memarg } | I64Store8 { memarg } => (Access::U8, memarg),
        I32Store16 { memarg } | I64Store16 { memarg } => (Access::U16, memarg),
        I64Store32 { memarg } => (Access::U32, memarg),
        _ => return None,
    };
    Some(Plain::Store(access, memarg.offset.try_into().ok()?))
}
