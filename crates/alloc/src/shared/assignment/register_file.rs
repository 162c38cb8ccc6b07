//! One class's registers at a point of the walk, and the choice among the free ones.

use spillway_ir::{Class, Machine, Reg, RegSet, VReg};

use super::Hint;

pub(super) struct RegisterFile {
    /// Where values come in pairs, the first of each.
    pub(super) all: RegSet,
    pub(super) free: RegSet,
    /// Of the registers that are not free.
    pub(super) holders: Vec<VReg>,
    /// Those that calls leave alone, if the others they do not.
    preserved: RegSet,
    /// The preferred registers of variables that are yet to be defined again.
    reserved: RegSet,
    /// Of each reserved register, that variable and the point of its next definition.
    reservations: Vec<(VReg, u32)>,
}

impl RegisterFile {
    pub(super) fn new(machine: &Machine, class: Class) -> Self {
        let (all, unset) = (super::registers(machine, class), VReg::from_u32(0));
        let size = machine.size(class) as usize;
        Self {
            all,
            free: all,
            holders: vec![unset; size],
            preserved: machine.callee_saved(class),
            reserved: RegSet::EMPTY,
            reservations: vec![(unset, 0); size],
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
    pub(super) fn reserve(&mut self, preferred: Reg, variable: VReg, next_definition: Option<u32>) {
        if let Some(point) = next_definition {
            self.reserved |= RegSet::of(preferred);
            self.reservations[preferred.index()] = (variable, point);
        } else if self.reservations[preferred.index()].0 == variable {
            self.reserved = self.reserved - RegSet::of(preferred);
        }
    }

    /// A free register among `allowed`, of which there must be one. `preferred` are those that would
    /// save a copy on an edge, and `source` one that would save a copy here.
    #[inline]
    pub(super) fn choose(
        &self,
        allowed: RegSet,
        hint: &Hint,
        preferred: [Option<Reg>; 2],
        source: Option<Reg>,
    ) -> Reg {
        let free = self.free & allowed;
        let cheap = if hint.crosses_call {
            free & self.preserved
        } else {
            free - self.preserved
        };
        let cheap = if cheap.is_empty() { free } else { cheap };
        let within = |reg: Option<Reg>, set: RegSet| reg.filter(|&reg| set.contains(reg));
        let unreserved = cheap - self.reserved;
        within(preferred[0], free)
            .or_else(|| within(source, if hint.crosses_call { cheap } else { free }))
            .or_else(|| within(preferred[1], free))
            .or_else(|| within(hint.register, unreserved))
            .or_else(|| unreserved.lowest())
            .or_else(|| {
                cheap
                    .iter()
                    .max_by_key(|reg| self.reservations[reg.index()].1)
            })
            .expect("the spiller leaves room")
    }
}
