//! WebAssembly's types and constants as the IR's.

use std::fmt;

use spillway_ir::Type;
use wasmparser::{FuncType, Operator, ValType};

use crate::{Feature, ImportError};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
}

impl Signature {
    pub(crate) fn new(ty: &FuncType, offset: u64) -> Result<Self, ImportError> {
        let convert = |types: &[ValType]| -> Result<_, _> {
            types.iter().map(|&ty| value_type(ty, offset)).collect()
        };
        Ok(Self {
            parameters: convert(ty.params())?,
            results: convert(ty.results())?,
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [parameters, results] = [&self.parameters, &self.results].map(|types| {
            let names: Vec<_> = types.iter().map(|ty| ty.name()).collect();
            names.join(", ")
        });
        write!(f, "({parameters}) -> ({results})")
    }
}

pub(crate) fn value_type(ty: ValType, offset: u64) -> Result<Type, ImportError> {
    match ty {
        ValType::I32 => Ok(Type::I32),
        ValType::I64 => Ok(Type::I64),
        ValType::F32 => Ok(Type::F32),
        ValType::F64 => Ok(Type::F64),
        ValType::V128 => Err(Feature::Simd.at(offset)),
        ValType::Ref(_) => Err(Feature::References.at(offset)),
    }
}

/// The type and bits that the operator pushes, if it is a constant.
pub(crate) fn constant(operator: &Operator) -> Option<(Type, u64)> {
    Some(match *operator {
        Operator::I32Const { value } => (Type::I32, value.cast_unsigned().into()),
        Operator::I64Const { value } => (Type::I64, value.cast_unsigned()),
        Operator::F32Const { value } => (Type::F32, value.bits().into()),
        Operator::F64Const { value } => (Type::F64, value.bits()),
        _ => return None,
    })
}
