//! Machines: register files, value widths and what calls clobber.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{Class, PerClass, Type};

/// A register, by its index in its class's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u8);

impl Reg {
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A set of registers of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u128);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    const EVEN: u128 = u128::MAX / 3;

    /// The registers `start..end`.
    #[inline]
    pub fn range(start: u32, end: u32) -> Self {
        let below = |n: u32| 1u128.checked_shl(n).map_or(u128::MAX, |bit| bit - 1);
        Self(below(end) & !below(start))
    }

    /// The one or two registers that a value of this width takes at `first`.
    #[inline]
    pub fn span(first: Reg, width: u32) -> Self {
        let bits: u128 = if width == 2 { 3 } else { 1 };
        Self(bits.checked_shl(u32::from(first.0)).unwrap_or(0))
    }

    /// Where a value of this width can start so as to lie within the set. Pairs are even-aligned.
    #[inline]
    pub fn starts(self, width: u32) -> Self {
        if width == 2 {
            Self(self.0 & (self.0 >> 1) & Self::EVEN)
        } else {
            self
        }
    }

    /// Where a value of this width would take one of the set, if it started there.
    #[inline]
    pub fn overlapping(self, width: u32) -> Self {
        if width == 2 {
            Self(self.0 | self.0 >> 1)
        } else {
            self
        }
    }

    #[inline]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn contains(self, reg: Reg) -> bool {
        self.intersects(Self::span(reg, 1))
    }

    #[inline]
    pub fn intersects(self, other: RegSet) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn lowest(self) -> Option<Reg> {
        (self.0 != 0).then(|| Reg(self.0.trailing_zeros() as u8))
    }

    /// The members, in ascending order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let lowest = self.lowest()?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        let singles = regs.into_iter().map(|reg| Self::span(reg, 1));
        singles.fold(Self::EMPTY, BitOr::bitor)
    }
}

impl BitOr for RegSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A built-in machine, before its number of registers is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MachineKind {
    #[default]
    Thesis,
    Flat,
}

impl MachineKind {
    pub const ALL: &[MachineKind] = &[MachineKind::Thesis, MachineKind::Flat];

    pub fn name(self) -> &'static str {
        match self {
            MachineKind::Thesis => "thesis",
            MachineKind::Flat => "flat",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            MachineKind::Thesis => {
                "k integer registers (one is the frame pointer), k float; an f64 takes a pair"
            }
            MachineKind::Flat => "As thesis, but an f64 takes one register",
        }
    }

    /// Whether an f64 takes two registers.
    pub fn has_pairs(self) -> bool {
        self == MachineKind::Thesis
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for MachineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MachineError {
    #[error("k = {0} is out of range; choose at most {max} registers", max = Machine::MAX_REGISTERS)]
    TooManyRegisters(u32),
}

/// What an allocator needs to know of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    kind: MachineKind,
    sizes: PerClass<u32>,
    /// The lowest registers of each class, which hold no values: the frame pointer.
    reserved: PerClass<u32>,
    f64_width: u32,
    call_clobbers: PerClass<RegSet>,
}

impl Machine {
    pub const MAX_REGISTERS: u32 = u128::BITS;

    /// The machine with `k` registers in each file.
    pub fn new(kind: MachineKind, k: u32) -> Result<Self, MachineError> {
        if k > Self::MAX_REGISTERS {
            return Err(MachineError::TooManyRegisters(k));
        }
        Ok(Self {
            kind,
            sizes: PerClass::new(k, k),
            reserved: PerClass::new(1, 0),
            f64_width: if kind.has_pairs() { 2 } else { 1 },
            call_clobbers: PerClass::default(),
        })
    }

    pub fn kind(&self) -> MachineKind {
        self.kind
    }

    /// The size of the largest register file.
    pub fn k(&self) -> u32 {
        self.sizes[Class::Int].max(self.sizes[Class::Float])
    }

    /// The size of a register file, reserved registers included.
    #[inline]
    pub fn size(&self, class: Class) -> u32 {
        self.sizes[class]
    }

    /// How many of a file's lowest registers hold no values.
    #[inline]
    pub fn reserved(&self, class: Class) -> u32 {
        self.reserved[class]
    }

    #[inline]
    pub fn allocatable(&self, class: Class) -> RegSet {
        RegSet::range(self.reserved[class], self.sizes[class])
    }

    /// How many registers a value takes: 1, or 2 for an even-aligned pair.
    #[inline]
    pub fn width(&self, ty: Type) -> u32 {
        if ty == Type::F64 { self.f64_width } else { 1 }
    }

    /// The width of the class's widest value.
    pub fn widest(&self, class: Class) -> u32 {
        match class {
            Class::Int => 1,
            Class::Float => self.f64_width,
        }
    }

    pub fn call_clobbers(&self, class: Class) -> RegSet {
        self.call_clobbers[class]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_start_at_even_registers_with_a_free_partner() {
        let starts: Vec<_> = RegSet::range(1, 7).starts(2).iter().collect();
        assert_eq!(starts, [Reg(2), Reg(4)]);
    }

    #[test]
    fn the_largest_machine_has_every_register_but_the_frame_pointer() {
        let machine = Machine::new(MachineKind::Thesis, Machine::MAX_REGISTERS).unwrap();
        assert_eq!(machine.allocatable(Class::Int).len(), 127);
        assert_eq!(machine.allocatable(Class::Float).len(), 128);
        assert!(Machine::new(MachineKind::Flat, 129).is_err());
    }
}
