//! Constant folding, immediate forms and algebraic identities, for one operation at a time.
//!
//! Nothing here removes a trap that could happen, and no identity applies to floats: even `x * 1.0`
//! changes the bits of a NaN. An add is never folded into a memory offset, because it wraps and the
//! offset does not.

use spillway_ir::{BinaryOp, Class, Immediates, Op, Opcode, Operand, Type, VReg, eval};

/// The operation's result, if it is arithmetic on constants and does not trap.
pub(super) fn fold(op: &Op, constant: impl Fn(VReg) -> Option<u64>) -> Option<u64> {
    let bits = |index: usize| constant(op.uses[index].vreg()?);
    match op.opcode {
        _ if op.constraints.is_some() => None,
        Opcode::Const(bits) => Some(bits),
        Opcode::Copy => bits(0),
        Opcode::Unary(unary) => eval::unary(unary, op.uses[0].ty, op.defs[0].ty, bits(0)?).ok(),
        Opcode::Binary(binary) => eval::binary(binary, op.uses[0].ty, bits(0)?, bits(1)?).ok(),
        Opcode::BinaryImm(binary, right) => {
            eval::binary(binary, op.uses[0].ty, bits(0)?, right).ok()
        }
        _ => None,
    }
}

/// A cheaper operation with the same result, given which operands are constant and which have the
/// same value `number`. Copies stay copies: the constant they read may have been hoisted.
pub(super) fn simplified(
    op: &Op,
    immediates: Immediates,
    constant: impl Fn(VReg) -> Option<u64>,
    number: impl Fn(VReg) -> VReg,
) -> Option<Op> {
    if op.constraints.is_some() || op.opcode == Opcode::Copy {
        return None;
    }
    if let Some(bits) = fold(op, &constant) {
        return Some(Op::constant(bits, op.defs[0]));
    }
    let (&left, &result) = (op.uses.first()?, op.defs.first()?);
    match op.opcode {
        _ if left.ty.class() != Class::Int => None,
        Opcode::BinaryImm(binary, bits) => Some(with_immediate(binary, left, bits, result)),
        Opcode::Binary(binary) => {
            let right = op.uses[1];
            let (a, b) = (left.vreg()?, right.vreg()?);
            let simpler = match (constant(a), constant(b)) {
                (_, Some(bits)) => Some(with_immediate(binary, left, bits, result)),
                (Some(bits), _) => Some(with_immediate(binary.swapped()?, right, bits, result)),
                _ if number(a) == number(b) => with_itself(binary, left, result),
                _ => None,
            };
            simpler.filter(|simpler| match simpler.opcode {
                Opcode::BinaryImm(binary, bits) => immediates.allow(binary, bits),
                _ => true,
            })
        }
        _ => None,
    }
}

fn with_immediate(binary: BinaryOp, left: Operand, bits: u64, result: Operand) -> Op {
    use BinaryOp::*;
    let ones = match left.ty {
        Type::I32 => u64::from(u32::MAX),
        _ => u64::MAX,
    };
    match (binary, bits) {
        (Add | Sub | Or | Xor | Shl | Shr | ShrU | Rotl | Rotr, 0) | (Mul | Div | DivU, 1) => {
            Op::copy(left, result)
        }
        (And, _) if bits == ones => Op::copy(left, result),
        (Or, _) if bits == ones => Op::constant(ones, result),
        (Mul | And, 0) | (Rem | RemU, 1) => Op::constant(0, result),
        _ => Op::new(Opcode::BinaryImm(binary, bits), &[left], &[result]),
    }
}

fn with_itself(binary: BinaryOp, operand: Operand, result: Operand) -> Option<Op> {
    use BinaryOp::*;
    match binary {
        And | Or => Some(Op::copy(operand, result)),
        Sub | Xor | Ne | Lt | Gt | LtU | GtU => Some(Op::constant(0, result)),
        Eq | Le | Ge | LeU | GeU => Some(Op::constant(1, result)),
        _ => None,
    }
}
