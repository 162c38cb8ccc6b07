//! The one definition of arithmetic, shared by constant folding and the interpreter.
//!
//! Values are `u64` bits, with the 32-bit types zero-extended. The semantics are WebAssembly's,
//! and libm supplies the mathematics. Hardware differs in which NaN it produces, so arithmetic
//! always gives the canonical one; `neg`, `abs`, `copysign` and `bits` keep the payload.
//!
//! Everything inlines, so that a caller with a constant operation and type gets that case alone.

use libm::Libm;

use crate::{BinaryOp, Type, UnaryOp};

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ArithmeticTrap {
    #[error("integer division by zero")]
    DivisionByZero,
    #[error("integer overflow")]
    Overflow,
    #[error("conversion of NaN to an integer")]
    NanToInteger,
    /// The verifier rejects such an operation.
    #[error("the operation does not exist for its type")]
    IllTyped,
}

type Outcome = Result<u64, ArithmeticTrap>;

/// Applies `op` to a value of type `from`, for a result of type `to`.
#[inline(always)]
pub fn unary(op: UnaryOp, from: Type, to: Type, bits: u64) -> Outcome {
    use {Type::*, UnaryOp::*};
    match (op, from, to) {
        (Reinterpret, I32, F32) | (Reinterpret, F32, I32) => Ok(int32::to_bits(bits as i32)),
        (Reinterpret, I64, F64) | (Reinterpret, F64, I64) => Ok(bits),
        (Convert, I64, I32) | (ConvertU, I32, I64) => Ok(int32::to_bits(bits as i32)),
        (Convert, I32, I64) | (Extend32, I64, I64) => Ok(int64::to_bits(i64::from(bits as i32))),
        (Convert, F32, F64) => Ok(float64::to_bits(float32::from_bits(bits).into())),
        (Convert, F64, F32) => Ok(float32::to_bits(float64::from_bits(bits) as f32)),
        (_, I32, I32) => int32::unary(op, bits),
        (_, I64, I64) => int64::unary(op, bits),
        (_, F32, F32) => float32::unary(op, bits),
        (_, F64, F64) => float64::unary(op, bits),
        (_, _, F32) => float32::from_integer(op, from, bits),
        (_, _, F64) => float64::from_integer(op, from, bits),
        (_, F32, I32) => int32::from_float(op, float32::from_bits(bits).into()),
        (_, F32, I64) => int64::from_float(op, float32::from_bits(bits).into()),
        (_, F64, I32) => int32::from_float(op, float64::from_bits(bits)),
        (_, F64, I64) => int64::from_float(op, float64::from_bits(bits)),
        _ => Err(ArithmeticTrap::IllTyped),
    }
}

/// Applies `op` to two values of type `ty`.
#[inline(always)]
pub fn binary(op: BinaryOp, ty: Type, left: u64, right: u64) -> Outcome {
    match ty {
        Type::I32 => int32::binary(op, left, right),
        Type::I64 => int64::binary(op, left, right),
        Type::F32 => float32::binary(op, left, right),
        Type::F64 => float64::binary(op, left, right),
    }
}

macro_rules! integer_arithmetic {
    ($module:ident, $signed:ty, $unsigned:ty) => {
        mod $module {
            use super::*;

            #[inline(always)]
            pub(super) fn to_bits(value: $signed) -> u64 {
                value as $unsigned as u64
            }

            #[inline(always)]
            pub(super) fn unary(op: UnaryOp, bits: u64) -> Outcome {
                let value = bits as $signed;
                Ok(match op {
                    UnaryOp::Clz => value.leading_zeros().into(),
                    UnaryOp::Ctz => value.trailing_zeros().into(),
                    UnaryOp::Popcnt => value.count_ones().into(),
                    UnaryOp::Extend8 => to_bits((value as i8).into()),
                    UnaryOp::Extend16 => to_bits((value as i16).into()),
                    _ => return Err(ArithmeticTrap::IllTyped),
                })
            }

            #[inline(always)]
            pub(super) fn binary(op: BinaryOp, left: u64, right: u64) -> Outcome {
                use BinaryOp::*;
                let (a, b) = (left as $signed, right as $signed);
                let (ua, ub) = (left as $unsigned, right as $unsigned);
                Ok(to_bits(match op {
                    Div | DivU | Rem | RemU if b == 0 => return Err(ArithmeticTrap::DivisionByZero),
                    Add => a.wrapping_add(b),
                    Sub => a.wrapping_sub(b),
                    Mul => a.wrapping_mul(b),
                    Div => a.checked_div(b).ok_or(ArithmeticTrap::Overflow)?,
                    DivU => (ua / ub) as $signed,
                    Rem => a.wrapping_rem(b),
                    RemU => (ua % ub) as $signed,
                    And => a & b,
                    Or => a | b,
                    Xor => a ^ b,
                    LogicalAnd => (a != 0 && b != 0).into(),
                    LogicalOr => (a != 0 || b != 0).into(),
                    ReverseSub => b.wrapping_sub(a),
                    Shl => a.wrapping_shl(right as u32),
                    Shr => a.wrapping_shr(right as u32),
                    ShrU => ua.wrapping_shr(right as u32) as $signed,
                    Rotl => a.rotate_left(right as u32),
                    Rotr => a.rotate_right(right as u32),
                    LtU => (ua < ub).into(),
                    LeU => (ua <= ub).into(),
                    GtU => (ua > ub).into(),
                    GeU => (ua >= ub).into(),
                    _ => return compare(op, a, b),
                }))
            }

            #[inline(always)]
            pub(super) fn from_float(op: UnaryOp, value: f64) -> Outcome {
                // A power of two, so exact.
                const HALF: f64 = -(<$signed>::MIN as f64);
                let (signed, unsigned) = (to_bits(value as $signed), value as $unsigned as u64);
                match op {
                    UnaryOp::Saturate => Ok(signed),
                    UnaryOp::SaturateU => Ok(unsigned),
                    UnaryOp::Convert => fits(value, -HALF..HALF).map(|()| signed),
                    UnaryOp::ConvertU => fits(value, 0.0..2.0 * HALF).map(|()| unsigned),
                    _ => Err(ArithmeticTrap::IllTyped),
                }
            }
        }
    };
}

macro_rules! float_arithmetic {
    ($module:ident, $float:ty, $bits:ty, $canonical_nan:literal) => {
        mod $module {
            use super::*;

            type Maths = Libm<$float>;
            const SIGN: u64 = 1 << (<$bits>::BITS - 1);

            #[inline(always)]
            pub(super) fn from_bits(bits: u64) -> $float {
                <$float>::from_bits(bits as $bits)
            }

            #[inline(always)]
            pub(super) fn to_bits(value: $float) -> u64 {
                // Tested as an integer: the compiler may take one NaN float for another.
                let bits = value.to_bits() as u64;
                if bits & !SIGN > <$float>::INFINITY.to_bits() as u64 {
                    std::hint::cold_path();
                    return $canonical_nan;
                }
                bits
            }

            #[inline(always)]
            pub(super) fn unary(op: UnaryOp, bits: u64) -> Outcome {
                let value = from_bits(bits);
                Ok(to_bits(match op {
                    UnaryOp::Neg => return Ok(bits ^ SIGN),
                    UnaryOp::Abs => return Ok(bits & !SIGN),
                    UnaryOp::Ceil => Maths::ceil(value),
                    UnaryOp::Floor => Maths::floor(value),
                    UnaryOp::Trunc => Maths::trunc(value),
                    UnaryOp::Nearest => Maths::roundeven(value),
                    UnaryOp::Sqrt => Maths::sqrt(value),
                    UnaryOp::Exp => Maths::exp(value),
                    UnaryOp::Log => Maths::log(value),
                    UnaryOp::Sin => Maths::sin(value),
                    UnaryOp::Cos => Maths::cos(value),
                    UnaryOp::Tan => Maths::tan(value),
                    UnaryOp::Atan => Maths::atan(value),
                    UnaryOp::Tanh => Maths::tanh(value),
                    _ => return Err(ArithmeticTrap::IllTyped),
                }))
            }

            #[inline(always)]
            pub(super) fn binary(op: BinaryOp, left: u64, right: u64) -> Outcome {
                use BinaryOp::*;
                let (a, b) = (from_bits(left), from_bits(right));
                Ok(to_bits(match op {
                    Add => a + b,
                    Sub => a - b,
                    Mul => a * b,
                    Div => a / b,
                    Min | Max if a.is_nan() || b.is_nan() => <$float>::NAN,
                    // The total order puts -0 below +0.
                    Min => std::cmp::min_by(a, b, <$float>::total_cmp),
                    Max => std::cmp::max_by(a, b, <$float>::total_cmp),
                    CopySign => return Ok(left & !SIGN | right & SIGN),
                    Pow => Maths::pow(a, b),
                    Atan2 => Maths::atan2(a, b),
                    _ => return compare(op, a, b),
                }))
            }

            #[inline(always)]
            pub(super) fn from_integer(op: UnaryOp, from: Type, bits: u64) -> Outcome {
                Ok(to_bits(match (op, from) {
                    (UnaryOp::Convert, Type::I32) => bits as i32 as $float,
                    (UnaryOp::Convert, Type::I64) => bits as i64 as $float,
                    (UnaryOp::ConvertU, Type::I32) => bits as u32 as $float,
                    (UnaryOp::ConvertU, Type::I64) => bits as $float,
                    _ => return Err(ArithmeticTrap::IllTyped),
                }))
            }
        }
    };
}

integer_arithmetic!(int32, i32, u32);
integer_arithmetic!(int64, i64, u64);
float_arithmetic!(float32, f32, u32, 0x7fc0_0000);
float_arithmetic!(float64, f64, u64, 0x7ff8_0000_0000_0000);

#[inline(always)]
fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Outcome {
    Ok(u64::from(match op {
        BinaryOp::Eq => a == b,
        BinaryOp::Ne => a != b,
        BinaryOp::Lt => a < b,
        BinaryOp::Le => a <= b,
        BinaryOp::Gt => a > b,
        BinaryOp::Ge => a >= b,
        _ => return Err(ArithmeticTrap::IllTyped),
    }))
}

/// Whether the value's integer part lies in the range.
#[inline]
fn fits(value: f64, range: std::ops::Range<f64>) -> Result<(), ArithmeticTrap> {
    if range.contains(&value) || range.contains(&libm::trunc(value)) {
        Ok(())
    } else if value.is_nan() {
        Err(ArithmeticTrap::NanToInteger)
    } else {
        Err(ArithmeticTrap::Overflow)
    }
}
