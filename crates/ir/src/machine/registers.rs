//! Machine registers, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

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
    pub fn of(reg: Reg) -> Self {
        Self::span(reg, 1)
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
    pub fn highest(self) -> Option<Reg> {
        self.0.checked_ilog2().map(|index| Reg(index as u8))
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
