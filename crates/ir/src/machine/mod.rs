//! Machines: register files, value widths, calling conventions, irregular operations and pipelines.

mod demands;
mod description;
mod kind;
mod pipeline;
mod registers;

pub use description::BadMachine;
pub use kind::MachineKind;
pub use pipeline::{BadTiming, Issue, Pipeline, Timing, Unit, Work};
pub use registers::{Reg, RegSet};

use crate::{Class, PerClass, Type};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MachineError {
    #[error("k = {0} is out of range; choose at most {max} registers", max = Machine::MAX_REGISTERS)]
    TooManyRegisters(u32),
    #[error("k = {k} leaves out registers that `{kind}` cannot do without; the minimum is k = {}", kind.minimum_k())]
    TooFewRegisters { kind: MachineKind, k: u32 },
    #[error("`{0}` has as many registers as it is given; add -k")]
    NoSize(MachineKind),
}

/// What an allocator needs to know of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    kind: MachineKind,
    sizes: PerClass<u32>,
    /// The lowest registers of each class, which hold no values: the frame pointer.
    reserved: PerClass<u32>,
    f64_width: u32,
    pipeline: Pipeline,
}

impl Machine {
    pub const MAX_REGISTERS: u32 = u128::BITS;

    /// The machine with `k` registers in each file, or all that the file has if those are fewer.
    pub fn new(kind: MachineKind, k: u32) -> Result<Self, MachineError> {
        if k > Self::MAX_REGISTERS {
            return Err(MachineError::TooManyRegisters(k));
        }
        if k < kind.minimum_k() {
            return Err(MachineError::TooFewRegisters { kind, k });
        }
        let files = &kind.0.files;
        Ok(Self {
            kind,
            sizes: PerClass::from_fn(|class| files[class].size.map_or(k, |size| size.min(k))),
            reserved: PerClass::from_fn(|class| files[class].reserved),
            f64_width: if kind.has_pairs() { 2 } else { 1 },
            pipeline: kind.pipeline(),
        })
    }

    /// The machine with all of its registers.
    pub fn whole(kind: MachineKind) -> Result<Self, MachineError> {
        Self::new(kind, kind.size().ok_or(MachineError::NoSize(kind))?)
    }

    pub fn kind(&self) -> MachineKind {
        self.kind
    }

    #[must_use]
    pub fn with_timing(self, timing: &Timing) -> Self {
        Self {
            pipeline: timing.applied_to(self.pipeline),
            ..self
        }
    }

    #[inline]
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Its kind's name, then `+` and its pipeline if that is not the kind's own.
    pub fn name(&self) -> String {
        self.with_pipeline(self.kind.name().to_owned())
    }

    /// As [`MachineKind::key`], with the pipeline.
    pub fn key(&self) -> String {
        self.with_pipeline(self.kind.key())
    }

    fn with_pipeline(&self, name: String) -> String {
        match self.pipeline == self.kind.pipeline() {
            true => name,
            false => format!("{name}+{}", self.pipeline),
        }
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

    /// How much of the frame a spilled value takes.
    pub fn slot_size(&self, class: Class) -> u32 {
        self.kind.0.files[class].slot_size
    }

    /// The width of the class's widest value.
    pub fn widest(&self, class: Class) -> u32 {
        match class {
            Class::Int => 1,
            Class::Float => self.f64_width,
        }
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
        let machine = Machine::new(MachineKind::thesis(), Machine::MAX_REGISTERS).unwrap();
        assert_eq!(machine.allocatable(Class::Int).len(), 127);
        assert_eq!(machine.allocatable(Class::Float).len(), 128);
        assert!(Machine::new(MachineKind::flat(), 129).is_err());
    }
}
