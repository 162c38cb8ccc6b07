//! The operators and functions, for numbers and for anything that stands for one.

use std::fmt::Debug;
use std::marker::PhantomData;

use exmex::{BinOp, DataType, MakeOperators, Operator};

#[derive(Clone, Copy)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Sqrt,
    Exp,
    Log,
    Log2,
}

#[derive(Clone, Copy)]
pub(crate) enum Binary {
    Less,
    AtMost,
    Add,
    Subtract,
    Multiply,
    Divide,
    Pow,
    Min,
    Max,
}

pub(crate) trait Arithmetic: DataType {
    fn unary(operator: Unary, a: Self) -> Self;
    fn binary(operator: Binary, a: Self, b: Self) -> Self;
}

impl Arithmetic for f64 {
    #[inline]
    fn unary(operator: Unary, a: f64) -> f64 {
        match operator {
            Unary::Negate => -a,
            Unary::Abs => a.abs(),
            Unary::Sqrt => a.sqrt(),
            Unary::Exp => libm::exp(a),
            Unary::Log => libm::log(a),
            Unary::Log2 => libm::log2(a),
        }
    }

    #[inline]
    fn binary(operator: Binary, a: f64, b: f64) -> f64 {
        match operator {
            Binary::Less => f64::from(a < b),
            Binary::AtMost => f64::from(a <= b),
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a / b,
            Binary::Pow => libm::pow(a, b),
            // `f64::min` leaves the sign of a zero to the platform.
            Binary::Min if b < a => b,
            Binary::Max if b > a => b,
            Binary::Min | Binary::Max => a,
        }
    }
}

/// Each function, with the number of its arguments.
pub(crate) const FUNCTIONS: [(&str, usize); 8] = [
    ("sqrt", 1),
    ("log", 1),
    ("log2", 1),
    ("exp", 1),
    ("abs", 1),
    ("pow", 2),
    ("min", 2),
    ("max", 2),
];

#[derive(Clone, Debug)]
pub(crate) struct Operators<T>(PhantomData<T>);

impl<T: Arithmetic> MakeOperators<T> for Operators<T> {
    fn make<'a>() -> Vec<Operator<'a, T>> {
        // exmex would regroup a commutative operator, and so round differently.
        let infix = |prio, apply| BinOp {
            apply,
            prio,
            is_commutative: false,
        };
        let binary = |name, prio, apply| Operator::make_bin(name, infix(prio, apply));
        vec![
            binary("<", 0, |a, b| T::binary(Binary::Less, a, b)),
            binary(">", 0, |a, b| T::binary(Binary::Less, b, a)),
            binary("<=", 0, |a, b| T::binary(Binary::AtMost, a, b)),
            binary(">=", 0, |a, b| T::binary(Binary::AtMost, b, a)),
            binary("+", 1, |a, b| T::binary(Binary::Add, a, b)),
            Operator::make_bin_unary(
                "-",
                infix(1, |a, b| T::binary(Binary::Subtract, a, b)),
                |a| T::unary(Unary::Negate, a),
            ),
            binary("*", 2, |a, b| T::binary(Binary::Multiply, a, b)),
            binary("/", 2, |a, b| T::binary(Binary::Divide, a, b)),
            binary("pow", 3, |a, b| T::binary(Binary::Pow, a, b)),
            binary("min", 3, |a, b| T::binary(Binary::Min, a, b)),
            binary("max", 3, |a, b| T::binary(Binary::Max, a, b)),
            Operator::make_unary("sqrt", |a| T::unary(Unary::Sqrt, a)),
            Operator::make_unary("log", |a| T::unary(Unary::Log, a)),
            Operator::make_unary("log2", |a| T::unary(Unary::Log2, a)),
            Operator::make_unary("exp", |a| T::unary(Unary::Exp, a)),
            Operator::make_unary("abs", |a| T::unary(Unary::Abs, a)),
        ]
    }
}
