//! The registers that a routine will use. A callee-saved one must earn its save and restore.

use spillway_ir::{Class, Machine, Op, Operand, PerClass, RegSet, Routine, Type, Weights};

use crate::shared::flow::{Weight, WeightedRoutine};
use crate::shared::placement::{Pressure, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RegisterPool {
    pub(crate) registers: PerClass<RegSet>,
    machine: Machine,
}

/// The most registers that one operation takes, with those that it clobbers.
fn fewest_registers(routine: &Routine, machine: &Machine, class: Class) -> u32 {
    let need = |op: &Op| {
        let count =
            |operands: &[Operand]| operands.iter().filter(|it| it.ty.class() == class).count();
        let clobbered = op
            .constraints
            .as_ref()
            .map_or(0, |all| all.clobbers[class].len());
        (count(&op.uses) as u32 + clobbered).max(count(&op.defs) as u32)
    };
    let needs = routine
        .ops()
        .filter(|op| !op.opcode.takes_slots())
        .map(need);
    needs.fold(machine.registers_at_once(class), u32::max)
}

impl RegisterPool {
    /// Where floats come in pairs, all take one if any does.
    pub(crate) fn whole(routine: &Routine, machine: Machine) -> Self {
        let has_f64 = routine.vregs.values().any(|&ty| ty == Type::F64);
        let registers = PerClass::from_fn(|class| match has_f64 {
            true => crate::shared::assignment::registers(&machine, class),
            false => machine.allocatable(class),
        });
        Self { registers, machine }
    }

    pub(crate) fn preserved(&self, class: Class) -> RegSet {
        self.registers[class] & self.machine.callee_saved(class)
    }

    pub(crate) fn rules(&self, jump_percent: u32, weights: Weights) -> Rules {
        Rules {
            registers: PerClass::from_fn(|class| self.registers[class].len() as i32),
            preserved: PerClass::from_fn(|class| self.preserved(class).len() as i32),
            f64_width: 1,
            reserves_clobbers: true,
            jump_percent,
            weights,
        }
    }

    /// Without the callee-saved registers whose absence would cost at most `percent` of what
    /// saving them does.
    pub(crate) fn without_unprofitable(mut self, code: WeightedRoutine, percent: u32) -> Self {
        let (routine, flow, frequencies) = (code.routine, code.flow, code.frequencies);
        let pressure = Pressure::new(routine, flow, &self.rules(0, Weights::default()));
        let entry = frequencies.block(&routine.blocks[routine.entry()]);
        for class in Class::ALL {
            let (peaks, mut missing) = (pressure.peaks(flow, class), 0);
            let fewest = fewest_registers(routine, &self.machine, class);
            while let Some(last) = self.preserved(class).highest()
                && self.registers[class].len() > fewest
            {
                missing += 1;
                let blocks = routine.blocks.values().zip(&peaks);
                let short = blocks.filter(|&(_, peak)| peak + missing > 0);
                let cost: Weight = short.map(|(block, _)| frequencies.block(block)).sum();
                if cost > entry * Weight::from(percent) / 100 {
                    break;
                }
                self.registers[class] = self.registers[class] - RegSet::of(last);
            }
        }
        self
    }
}
