//! One class's registers at a point of the walk, and the choice among the free ones.

use spillway_ir::{Class, Machine, Reg, RegSet, VReg};

use super::Wish;

pub(super) struct File {
    /// Where values come in pairs, the first of each.
    pub(super) all: RegSet,
    pub(super) free: RegSet,
    /// Of the registers that are not free.
    pub(super) holders: Vec<VReg>,
    /// Those that calls leave alone, if the others they do not.
    preserved: RegSet,
    /// The homes of variables that are yet to be defined again.
    claimed: RegSet,
    /// Of each claimed register, that variable and the point of its next definition.
    claims: Vec<(VReg, u32)>,
}

impl File {
    pub(super) fn new(machine: &Machine, class: Class) -> Self {
        let (all, nobody) = (super::registers(machine, class), VReg::from_u32(0));
        let size = machine.size(class) as usize;
        Self {
            all,
            free: all,
            holders: vec![nobody; size],
            preserved: machine.callee_saved(class),
            claimed: RegSet::EMPTY,
            claims: vec![(nobody, 0); size],
        }
    }

    /// Each register that holds a variable.
    #[inline]
    pub(super) fn held(&self) -> impl Iterator<Item = (VReg, Reg)> {
        (self.all - self.free)
            .iter()
            .map(|reg| (self.holders[reg.index()], reg))
    }

    /// Keeps the register for the variable's next definition, or lets it go if there is none.
    #[inline]
    pub(super) fn claim(&mut self, home: Reg, variable: VReg, next_definition: Option<u32>) {
        if let Some(point) = next_definition {
            self.claimed |= RegSet::of(home);
            self.claims[home.index()] = (variable, point);
        } else if self.claims[home.index()].0 == variable {
            self.claimed = self.claimed - RegSet::of(home);
        }
    }

    /// A free register among `allowed`, of which there must be one. `homes` are those that would
    /// save a copy on an edge, and `source` one that would save a copy here.
    #[inline]
    pub(super) fn choose(
        &self,
        allowed: RegSet,
        wish: &Wish,
        homes: [Option<Reg>; 2],
        source: Option<Reg>,
    ) -> Reg {
        let free = self.free & allowed;
        let cheap = if wish.crosses_call {
            free & self.preserved
        } else {
            free - self.preserved
        };
        let cheap = if cheap.is_empty() { free } else { cheap };
        let within = |reg: Option<Reg>, set: RegSet| reg.filter(|&reg| set.contains(reg));
        let unclaimed = cheap - self.claimed;
        within(homes[0], free)
            .or_else(|| within(source, if wish.crosses_call { cheap } else { free }))
            .or_else(|| within(homes[1], free))
            .or_else(|| within(wish.register, unclaimed))
            .or_else(|| unclaimed.lowest())
            .or_else(|| cheap.iter().max_by_key(|reg| self.claims[reg.index()].1))
            .expect("the spiller leaves room")
    }
}
