//! Operands, constants and expressions.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use spillway_ir::{Access, BinaryOp, Class, Opcode, Operand, Type, UnaryOp};

use super::{REGION_BYTES, Writer};
use crate::builder::bits_of;

/// Often small, so that constants repeat and algebraic identities apply.
pub(super) fn constant(rng: &mut ChaCha8Rng, ty: Type) -> u64 {
    let number = rng.random_range(-999..1000i32);
    match (rng.random_range(0..12u32), ty) {
        (0..3, _) => bits_of(rng.random_range(-1..4), ty),
        (3, Type::I32) => u64::from(rng.random::<u32>()),
        (3, Type::I64) => rng.random(),
        (_, Type::F32) => u64::from((number as f32 / 64.0).to_bits()),
        (_, Type::F64) => (f64::from(number) / 100.0).to_bits(),
        _ => bits_of(number.into(), ty),
    }
}

/// Where the memory that holds values of this type starts.
pub(super) fn region(ty: Type) -> u32 {
    ty as u32 * REGION_BYTES
}

impl Writer<'_> {
    pub(super) fn assign_constant(&mut self, to: Operand) {
        let bits = constant(self.rng, to.ty);
        self.builder.emit(Opcode::Const(bits), &[], &[to]);
    }

    /// Gives a register its first value, usually one that no optimiser can know.
    pub(super) fn initialise(&mut self, to: Operand) {
        if self.rng.random_bool(0.3) {
            return self.assign_constant(to);
        }
        let cell = self.rng.random_range(0..REGION_BYTES / to.ty.bytes());
        let load = Opcode::Load(Access::Whole, region(to.ty) + cell * to.ty.bytes());
        let address = self.builder.constant(0, Type::I32);
        self.builder.emit(load, &[address], &[to]);
    }

    pub(super) fn variables_of(&self, ty: Type) -> Vec<Operand> {
        let variables = self.variables.iter().copied();
        variables.filter(|variable| variable.ty == ty).collect()
    }

    /// A register to read.
    pub(super) fn source(&mut self, ty: Type) -> Operand {
        let recent = self.readable.iter().rfind(|value| value.ty == ty);
        if let Some(&recent) = recent.filter(|_| self.rng.random_bool(0.3)) {
            return recent;
        }
        let mut choices = self.variables_of(ty);
        choices.extend(self.readable.iter().filter(|value| value.ty == ty));
        choices.choose(self.rng).copied().unwrap_or_else(|| {
            let value = self.builder.fresh(ty);
            self.initialise(value);
            self.readable.push(value);
            value
        })
    }

    /// A register to write: a variable, or a new one that later code may read or leave dead.
    pub(super) fn destination(&mut self, ty: Type) -> Operand {
        let variable = self.variables_of(ty).choose(self.rng).copied();
        let variable = variable.filter(|_| self.rng.random_bool(0.65));
        variable.unwrap_or_else(|| {
            let value = self.builder.fresh(ty);
            self.readable.push(value);
            value
        })
    }

    /// An i32 to branch on.
    pub(super) fn condition(&mut self) -> Operand {
        use BinaryOp::*;
        let ty = self.any_type();
        match self.rng.random_range(0..10u32) {
            0 => {
                let truth = self.rng.random_range(0..2);
                self.builder.constant(truth, Type::I32)
            }
            1 => self.source(Type::I32),
            2..6 => {
                let value = self.source(Type::I32);
                let bit = 1 << self.rng.random_range(0..3u32);
                self.builder.immediate(And, value, bit)
            }
            _ => {
                let all = [Eq, Ne, Lt, Le, Gt, Ge, LtU, LeU, GtU, GeU];
                let op = self.pick(&all[..if ty.class() == Class::Int { 10 } else { 6 }]);
                let uses = [self.source(ty), self.source(ty)];
                self.builder.value(Opcode::Binary(op), &uses, Type::I32)
            }
        }
    }

    /// An operation with a result of this type. It can trap only if the style allows.
    pub(super) fn expression(&mut self, ty: Type) -> (Opcode, Vec<Operand>) {
        let other = self.any_type();
        if other != ty && self.rng.random_bool(0.2) {
            let op = self.conversion(other, ty);
            return (Opcode::Unary(op), vec![self.source(other)]);
        }
        let left = self.source(ty);
        let opcode = match ty.class() {
            Class::Int => self.integer_opcode(ty),
            Class::Float => self.float_opcode(),
        };
        match opcode {
            Opcode::Binary(_) => (opcode, vec![left, self.source(ty)]),
            _ => (opcode, vec![left]),
        }
    }

    fn conversion(&mut self, from: Type, to: Type) -> UnaryOp {
        use UnaryOp::*;
        match (from.class(), to.class()) {
            (Class::Float, Class::Int) if from.bytes() == to.bytes() => {
                self.pick(&[Saturate, Reinterpret])
            }
            (Class::Float, Class::Int) if self.style.stops => self.pick(&[Convert, ConvertU]),
            (Class::Float, Class::Int) => self.pick(&[Saturate, SaturateU]),
            (Class::Int, _) if to != Type::I32 => self.pick(&[Convert, Convert, ConvertU]),
            _ => Convert,
        }
    }

    /// Mostly operations that keep information, so that errors reach the output.
    fn integer_opcode(&mut self, ty: Type) -> Opcode {
        use {BinaryOp::*, UnaryOp::*};
        let bits = constant(self.rng, ty);
        match self.rng.random_range(0..20u32) {
            0 => Opcode::Unary(self.pick(&[Clz, Ctz, Popcnt, Extend8, Extend16])),
            1 | 2 => Opcode::Binary(self.pick(&[And, Or, Shl, Shr, ShrU, Rotl, Rotr])),
            3 => Opcode::BinaryImm(self.pick(&[And, Or, Shl, Shr, ShrU, Rotl]), bits),
            4 if self.style.stops => Opcode::Binary(self.pick(&[Div, DivU, Rem, RemU])),
            4 => Opcode::BinaryImm(self.pick(&[Div, DivU, Rem, RemU]), bits % 97 + 1),
            5..10 => Opcode::BinaryImm(self.pick(&[Add, Add, Sub, Mul, Xor]), bits),
            _ => Opcode::Binary(self.pick(&[Add, Add, Sub, Mul, Xor])),
        }
    }

    /// Mostly operations that stay finite, because a NaN hides every error after it.
    fn float_opcode(&mut self) -> Opcode {
        use {BinaryOp::*, UnaryOp::*};
        match self.rng.random_range(0..20u32) {
            0..3 => Opcode::Unary(self.pick(&[Neg, Abs, Floor, Nearest, Sin, Cos, Atan])),
            3 | 4 => Opcode::Binary(self.pick(&[Min, Max, CopySign, Atan2, Div])),
            _ => Opcode::Binary(self.pick(&[Add, Add, Sub, Sub, Mul])),
        }
    }
}
