//! Guesses at the addresses of loads and stores. A guess is relied on only once it is proved.

use std::ops::Range;

use spillway_ir::{Op, Opcode, Operand, Routine, SecondaryMap, VReg};

/// The bits of each register that a single constant defines.
pub(super) struct Addresses(SecondaryMap<VReg, Option<u64>>);

/// If `base` holds `bits`, the operation touches no memory but `bytes`.
pub(super) struct Guess<'a> {
    pub(super) base: &'a Operand,
    pub(super) bits: u64,
    pub(super) bytes: Range<u64>,
}

impl Addresses {
    pub(super) fn new(input: &Routine) -> Self {
        let (mut constants, mut defined) = (SecondaryMap::new(), SecondaryMap::<_, bool>::new());
        for op in input.ops() {
            for vreg in op.defined_vregs() {
                constants[vreg] = match (op.opcode, std::mem::replace(&mut defined[vreg], true)) {
                    (Opcode::Const(bits), false) => Some(bits),
                    _ => None,
                };
            }
        }
        Self(constants)
    }

    pub(super) fn guess<'a>(&self, op: &'a Op) -> Option<Guess<'a>> {
        let (access, offset, value) = match op.opcode {
            Opcode::Load(access, offset) => (access, offset, op.defs[0]),
            Opcode::Store(access, offset) => (access, offset, op.uses[0]),
            _ => return None,
        };
        let base = op.uses.last().filter(|_| !access.wraps())?;
        let bits = self.0[base.vreg()?]?;
        let start = bits + u64::from(offset);
        let bytes = start..start + u64::from(value.ty.bytes());
        Some(Guess { base, bits, bytes })
    }
}
