//! Value types and register classes.

use std::fmt;
use std::ops::{Index, IndexMut};

/// The type of a value. Values travel as `u64` bits, with the 32-bit types zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    pub const ALL: [Type; 4] = [Type::I32, Type::I64, Type::F32, Type::F64];

    #[inline]
    pub fn class(self) -> Class {
        match self {
            Type::I32 | Type::I64 => Class::Int,
            Type::F32 | Type::F64 => Class::Float,
        }
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        match self {
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::F64 => 8,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Type::I32 => "i32",
            Type::I64 => "i64",
            Type::F32 => "f32",
            Type::F64 => "f64",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A register file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Int,
    Float,
}

impl Class {
    pub const ALL: [Class; 2] = [Class::Int, Class::Float];

    /// The type that fills a register, where one register holds any value.
    pub fn widest_type(self) -> Type {
        match self {
            Class::Int => Type::I64,
            Class::Float => Type::F64,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Class::Int => "integer",
            Class::Float => "floating-point",
        })
    }
}

/// One `T` for each register class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PerClass<T>([T; 2]);

impl<T> PerClass<T> {
    pub const fn new(int: T, float: T) -> Self {
        Self([int, float])
    }

    pub fn from_fn(make: impl FnMut(Class) -> T) -> Self {
        Self(Class::ALL.map(make))
    }
}

impl<T> Index<Class> for PerClass<T> {
    type Output = T;

    #[inline]
    fn index(&self, class: Class) -> &T {
        &self.0[class as usize]
    }
}

impl<T> IndexMut<Class> for PerClass<T> {
    #[inline]
    fn index_mut(&mut self, class: Class) -> &mut T {
        &mut self.0[class as usize]
    }
}
