//! Where registers differ, which one a range gets matters too.
//!
//! A range takes the cheapest, counting the code around calls, the saving of callee-saved registers
//! and the copies to and from pinned ones. It is spilled if that is cheaper still.

use spillway_ir::{Class, PerClass, PrimaryMap, Reg, RegSet, VReg};

use crate::shared::colouring::{Cost, Rounds};
use crate::shared::convention::{Preferences, RegisterCosts};
use crate::shared::spill::{CHEAP, Home, MEMORY};

/// What a neighbour's hint counts for against a range's own: the neighbour may not get it anyway.
const NEIGHBOUR_HINT_WEIGHT: f64 = 0.5;

pub(super) struct ColourCosts<'a> {
    preferences: PrimaryMap<VReg, Preferences>,
    /// What a caller-saved register would cost each range.
    around_calls: PrimaryMap<VReg, f64>,
    costs: &'a PrimaryMap<VReg, Cost>,
    register_costs: PerClass<RegisterCosts>,
    /// By register, for the range that is choosing.
    extra: Vec<f64>,
}

impl<'a> ColourCosts<'a> {
    pub(super) fn new(rounds: &Rounds, costs: &'a PrimaryMap<VReg, Cost>) -> Self {
        let (ranges, machine) = (&rounds.ranges, &rounds.machine);
        let mut preferences = rounds.preferences();
        let around_calls = preferences.iter_mut().map(|(range, own)| {
            let price = match ranges.facts[range].home {
                Some(Home::Constant(_)) => CHEAP * own.crossing.calls,
                _ => MEMORY * own.crossing.accesses(),
            };
            if costs[range].is_below(price) {
                own.allowed = own.allowed - machine.call_clobbers(ranges.code.vregs[range].class());
            }
            price
        });
        Self {
            around_calls: around_calls.collect(),
            preferences,
            costs,
            register_costs: PerClass::from_fn(|class| RegisterCosts::new(machine, class, MEMORY)),
            extra: vec![0.0; machine.k() as usize],
        }
    }

    /// The registers that the range can have, and is better off in than in memory.
    pub(super) fn allowed(&self, range: VReg) -> RegSet {
        self.preferences[range].allowed
    }

    /// How much the best register saves over the worst.
    pub(super) fn benefit(&self, range: VReg) -> f64 {
        let hints = self.preferences[range].hints.iter();
        self.around_calls[range] + CHEAP * hints.fold(0.0, |most, hint| hint.1.max(most))
    }

    /// `partners` are the colours at the other ends of its copies, and `waiting` its neighbours
    /// that have yet to choose.
    pub(super) fn choose(
        &mut self,
        range: VReg,
        class: Class,
        free: RegSet,
        partners: impl Iterator<Item = Reg>,
        waiting: impl Iterator<Item = VReg>,
    ) -> Option<Reg> {
        let (own, around_calls) = (&self.preferences[range], self.around_calls[range]);
        self.extra.fill(0.0);
        for other in waiting.map(|other| &self.preferences[other]) {
            for &(reg, weight) in other.hints.iter().filter(|it| other.allowed.contains(it.0)) {
                self.extra[reg.index()] += NEIGHBOUR_HINT_WEIGHT * CHEAP * weight;
            }
        }
        let biases = partners.map(|reg| (reg, 1.0));
        for (reg, weight) in own.hints.iter().copied().chain(biases) {
            self.extra[reg.index()] -= CHEAP * weight;
        }
        let register_costs = &mut self.register_costs[class];
        let reg = register_costs.cheapest(free & own.allowed, around_calls, |reg| {
            self.extra[reg.index()]
        })?;
        if self.costs[range]
            .is_below(register_costs.of(reg, around_calls) - CHEAP * own.hint_weight(reg))
        {
            return None;
        }
        register_costs.take(reg);
        Some(reg)
    }
}
