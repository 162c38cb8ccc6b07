//! The registers that are reserved for local allocation, and which of them to give up (§3.6.1).

use spillway_ir::{EntityRef, Reg, RegSet};

use super::families::{FamilyId, Reference};
use super::shape::Position;

/// A value in a temporary.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resident {
    pub(super) family: FamilyId,
    pub(super) register: Reg,
    pub(super) width: u32,
    pub(super) next_use: Position,
    pub(super) live_out: bool,
    /// Newer than the slot.
    pub(super) dirty: bool,
}

impl Resident {
    #[inline]
    pub(super) fn span(&self) -> RegSet {
        RegSet::span(self.register, self.width)
    }

    /// Whether giving up the register takes a store.
    pub(super) fn needs_store(&self) -> bool {
        self.dirty && (self.next_use != Reference::NEVER || self.live_out)
    }
}

pub(super) struct Temporaries {
    all: RegSet,
    free: RegSet,
    residents: Vec<Resident>,
    /// The temporary that holds each family.
    holding: Vec<Option<Reg>>,
}

impl Temporaries {
    pub(super) fn new(all: RegSet, families: usize) -> Self {
        Self {
            all,
            free: all,
            residents: Vec::new(),
            holding: vec![None; families],
        }
    }

    #[inline]
    pub(super) fn holding(&self, family: FamilyId) -> Option<Reg> {
        self.holding[family.index()]
    }

    #[inline]
    pub(super) fn resident(&mut self, family: FamilyId) -> Option<&mut Resident> {
        self.holding(family)?;
        self.residents
            .iter_mut()
            .rfind(|resident| resident.family == family)
    }

    #[inline]
    pub(super) fn lowest_free(&self, width: u32) -> Option<Reg> {
        self.free.starts(width).lowest()
    }

    #[inline]
    pub(super) fn admit(&mut self, resident: Resident) {
        self.free = self.free - resident.span();
        self.holding[resident.family.index()] = Some(resident.register);
        self.residents.push(resident);
    }

    /// Frees the temporaries of the residents that `leaves` picks, and hands each to `gone`.
    #[inline]
    pub(super) fn release(
        &mut self,
        leaves: impl Fn(&Resident) -> bool,
        mut gone: impl FnMut(&Resident),
    ) {
        self.residents.retain(|resident| {
            let leaves = leaves(resident);
            if leaves {
                self.free |= resident.span();
                self.holding[resident.family.index()] = None;
                gone(resident);
            }
            !leaves
        });
    }

    /// Best's rule: the place outside `pinned` whose occupants are next used furthest away, with
    /// that use. Under `prefer_clean`, any place without a dirty occupant comes first.
    pub(super) fn victim(
        &self,
        width: u32,
        pinned: RegSet,
        prefer_clean: bool,
    ) -> Option<(Reg, Position)> {
        let candidates = (self.all - pinned).starts(width);
        // Dirty last, then the furthest use, then the lowest register: the least key wins.
        let key = |dirty: bool, next_use: Position, first: Reg| {
            u64::from(dirty & prefer_clean) << 40 | u64::from(!next_use) << 8 | u64::from(first.0)
        };
        let mut least = u64::MAX;
        for resident in &self.residents {
            let first = Reg(resident.register.0 & !(width as u8 - 1));
            let (mut dirty, mut next_use) = (resident.dirty, resident.next_use);
            if resident.width != width {
                let place = RegSet::span(first, width);
                for other in self
                    .residents
                    .iter()
                    .filter(|other| other.span().intersects(place))
                {
                    (dirty, next_use) = (dirty || other.dirty, next_use.min(other.next_use));
                }
            }
            if key(dirty, next_use, first) < least && candidates.contains(first) {
                least = key(dirty, next_use, first);
            }
        }
        (least != u64::MAX).then_some((Reg(least as u8), !((least >> 8) as Position)))
    }
}
