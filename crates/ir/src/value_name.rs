//! Names for the SSA values of a stamped routine, which annotations use.

use std::fmt;
use std::str::FromStr;

use crate::{BlockId, OpId, VReg};

/// Written `7@12` for register 7 as operation 12 defines it, and `7@L3` for its φ in block 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueName {
    pub register: VReg,
    pub definition: Definition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Op(OpId),
    Phi(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a value as REGISTER@OPERATION or REGISTER@LBLOCK, such as 7@12 or 7@L3")]
pub struct BadValueName;

impl fmt::Display for ValueName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.definition {
            Definition::Op(op) => write!(f, "{}@{}", self.register.as_u32(), op.as_u32()),
            Definition::Phi(block) => write!(f, "{}@L{}", self.register.as_u32(), block.as_u32()),
        }
    }
}

impl FromStr for ValueName {
    type Err = BadValueName;

    fn from_str(text: &str) -> Result<Self, BadValueName> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|&it| it < u32::MAX)
                .ok_or(BadValueName)
        };
        let (register, place) = text.split_once('@').ok_or(BadValueName)?;
        Ok(Self {
            register: VReg::from_u32(number(register)?),
            definition: match place.strip_prefix(['L', 'l']) {
                Some(block) => Definition::Phi(BlockId::from_u32(number(block)?)),
                None => Definition::Op(OpId::from_u32(number(place)?)),
            },
        })
    }
}
