//! The edge cases of arithmetic.

use spillway_ir::eval::ArithmeticTrap::*;
use spillway_ir::eval::{binary, unary};
use spillway_ir::{BinaryOp::*, Type::*, UnaryOp::*};

const NAN32: u64 = 0x7fc0_0000;
const NAN64: u64 = 0x7ff8_0000_0000_0000;
/// Negative and signalling, with a payload.
const ODD_NAN: u64 = 0xfff0_0000_0000_1234;

fn int(value: i32) -> u64 {
    value.cast_unsigned().into()
}

fn double(value: f64) -> u64 {
    value.to_bits()
}

#[test]
fn division_traps_on_zero_and_on_overflow_alone() {
    for op in [Div, DivU, Rem, RemU] {
        assert_eq!(binary(op, I32, 1, 0), Err(DivisionByZero));
        assert_eq!(binary(op, I64, 1, 0), Err(DivisionByZero));
    }
    assert_eq!(binary(Div, I32, int(i32::MIN), int(-1)), Err(Overflow));
    assert_eq!(binary(Div, I64, 1 << 63, u64::MAX), Err(Overflow));
    assert_eq!(binary(Rem, I32, int(i32::MIN), int(-1)), Ok(0));
    assert_eq!(binary(Div, I32, int(-7), 2), Ok(int(-3)));
    assert_eq!(binary(Rem, I32, int(-7), 2), Ok(int(-1)));
}

#[test]
fn i32_wraps_and_stays_zero_extended() {
    assert_eq!(binary(Sub, I32, 0, 1), Ok(0xffff_ffff));
    assert_eq!(binary(Shl, I32, 1, 33), Ok(2));
    assert_eq!(binary(Shr, I32, int(-8), 33), Ok(int(-4)));
    assert_eq!(binary(Rotr, I32, 1, 33), Ok(1 << 31));
    assert_eq!(unary(Extend8, I32, I32, 0x180), Ok(0xffff_ff80));
    assert_eq!(unary(Clz, I32, I32, 0), Ok(32));
}

#[test]
fn arithmetic_gives_the_canonical_nan() {
    for op in [Add, Sub, Mul, Div, Min, Max, Pow, Atan2] {
        assert_eq!(binary(op, F64, ODD_NAN, double(2.0)), Ok(NAN64), "{op:?}");
        assert_eq!(binary(op, F64, double(2.0), ODD_NAN), Ok(NAN64), "{op:?}");
    }
    for op in [
        Ceil, Floor, Trunc, Nearest, Sqrt, Exp, Log, Sin, Cos, Tan, Atan, Tanh,
    ] {
        assert_eq!(unary(op, F64, F64, ODD_NAN), Ok(NAN64), "{op:?}");
        assert_eq!(unary(op, F32, F32, 0xff80_1234), Ok(NAN32), "{op:?}");
    }
    assert_eq!(binary(Div, F32, 0, 0), Ok(NAN32));
    assert_eq!(unary(Sqrt, F64, F64, double(-1.0)), Ok(NAN64));
    assert_eq!(unary(Convert, F64, F32, ODD_NAN), Ok(NAN32));
    assert_eq!(unary(Convert, F32, F64, 0xff80_1234), Ok(NAN64));
}

#[test]
fn sign_operations_keep_the_payload() {
    let positive = ODD_NAN & !(1 << 63);
    assert_eq!(unary(Neg, F64, F64, ODD_NAN), Ok(positive));
    assert_eq!(unary(Abs, F64, F64, ODD_NAN), Ok(positive));
    assert_eq!(binary(CopySign, F64, positive, double(-0.0)), Ok(ODD_NAN));
    assert_eq!(unary(Reinterpret, F64, I64, ODD_NAN), Ok(ODD_NAN));
}

#[test]
fn zeros_keep_their_signs_and_ties_go_to_even() {
    for (a, b) in [(0.0, -0.0), (-0.0, 0.0)] {
        assert_eq!(binary(Min, F64, double(a), double(b)), Ok(double(-0.0)));
        assert_eq!(binary(Max, F64, double(a), double(b)), Ok(double(0.0)));
        assert_eq!(binary(Eq, F64, double(a), double(b)), Ok(1));
    }
    for (value, nearest) in [(2.5, 2.0), (3.5, 4.0), (-0.5, -0.0)] {
        assert_eq!(unary(Nearest, F64, F64, double(value)), Ok(double(nearest)));
    }
}

#[test]
fn conversion_traps_just_outside_the_range() {
    let convert = |op, to, value| unary(op, F64, to, double(value));
    assert_eq!(convert(Convert, I32, -2147483648.9), Ok(int(i32::MIN)));
    assert_eq!(convert(Convert, I32, -2147483649.0), Err(Overflow));
    assert_eq!(convert(Convert, I32, 2147483648.0), Err(Overflow));
    assert_eq!(convert(ConvertU, I32, -0.9), Ok(0));
    assert_eq!(convert(ConvertU, I32, -1.0), Err(Overflow));
    assert_eq!(convert(Convert, I64, i64::MIN as f64), Ok(1 << 63));
    assert_eq!(convert(ConvertU, I64, u64::MAX as f64), Err(Overflow));
    assert_eq!(convert(Convert, I64, f64::NAN), Err(NanToInteger));
    assert_eq!(convert(Saturate, I32, -1e30), Ok(int(i32::MIN)));
    assert_eq!(convert(SaturateU, I64, f64::NAN), Ok(0));
}

#[test]
fn an_operation_outside_its_types_has_no_result() {
    assert_eq!(binary(Xor, F64, 0, 0), Err(IllTyped));
    assert_eq!(binary(Pow, I32, 0, 0), Err(IllTyped));
    assert_eq!(unary(Extend32, I32, I32, 0), Err(IllTyped));
    assert_eq!(unary(Reinterpret, I32, F64, 0), Err(IllTyped));
}
