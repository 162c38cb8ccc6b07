//! What each kind of added operation costs, in whole numbers.

use spillway_ir::{Op, Opcode, Price, Weights};

use crate::shared::flow::Weight;

/// A cost is one of these times a frequency.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    pub(super) load: Weight,
    pub(super) store: Weight,
    pub(super) copy: Weight,
    pub(super) jump: Weight,
    /// Of loading a constant, which costs what any of the program's own operations does.
    pub(super) constant: Weight,
}

impl Prices {
    /// The price of the dearest kind, near enough.
    pub(super) const SCALE: u32 = 256;

    /// Nothing is quite free, and where a copy would cost the same as a load or store, it wins.
    pub(super) fn new(weights: Weights) -> Self {
        let dearest = weights
            .prices()
            .into_iter()
            .fold(Price::ONE, Price::max)
            .hundredths;
        let scaled = |price: Price| Weight::from(price.hundredths * Self::SCALE / dearest).max(1);
        let memory = |price| scaled(price) + (scaled(price) / 32).max(1);
        Self {
            load: memory(weights.load),
            store: memory(weights.store),
            copy: scaled(weights.copy),
            jump: scaled(weights.jump),
            constant: scaled(Price::ONE),
        }
    }

    /// Of a copy, a constant or spill code.
    pub(super) fn of(&self, transfer: &Op) -> Weight {
        match transfer.as_copy() {
            Some((from, _)) if from.is_slot() => self.load,
            Some((_, to)) if to.is_slot() => self.store,
            Some(_) => self.copy,
            None if matches!(transfer.opcode, Opcode::Const(_)) => self.constant,
            None => self.load,
        }
    }
}
