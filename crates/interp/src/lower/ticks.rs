//! The ticks that drive the clock. A slot that a call names is a load before it or a store after it.

use smallvec::SmallVec;
use spillway_ir::{Footprint, Op, Opcode, Operand, RoutineId, Storage, Work};

use super::Lowering;
use crate::clock::{Held, Holder, Then, Tick, Touch};
use crate::code::Instr;

/// The operands that cost a load or store of their own.
fn priced<'a>(op: &'a Op, operands: &'a [Operand]) -> impl Iterator<Item = Operand> {
    let is_priced = op.pays_for_slots();
    operands
        .iter()
        .copied()
        .filter(move |operand| is_priced && operand.is_slot())
}

impl Lowering<'_> {
    pub(super) fn ticks_before(&mut self, op: &Op, routine: RoutineId) -> Option<()> {
        let mut awaited = SmallVec::new();
        for (nth, slot) in priced(op, &op.uses).enumerate() {
            let passed = self.holder(Held::Passed(nth));
            awaited.push(passed);
            let slot = self.holders(Storage::of(slot, None)).collect();
            self.transfer_tick(Work::Load, slot, [passed].into_iter().collect());
        }
        if op.opcode.is_free() {
            if op.opcode == Opcode::End {
                self.emit(Instr::Drain { routine });
            }
            return Some(());
        }
        let (read, mut written) = (
            Storage::read_by(op, self.machine),
            Storage::written_by(op, self.machine),
        );
        // A store does not wait for an earlier one to the same place.
        let is_register = |it: &Storage| matches!(it, Storage::Register(..) | Storage::Virtual(_));
        awaited.extend(
            self.holders(
                read.into_iter()
                    .chain(written.iter().copied().filter(is_register)),
            ),
        );
        let then = match op.opcode {
            opcode if opcode.takes_slots() => {
                written.clear();
                Then::Drained(routine)
            }
            opcode if opcode.is_terminator() => Then::NextCycle,
            _ => Then::AtOnce,
        };
        let touch = match Footprint::of(op) {
            Some(Footprint {
                registers,
                offset,
                bytes,
                ..
            }) => {
                let cells = registers
                    .iter()
                    .map(|&register| Some(self.read(register, false)?.cell));
                Some(Touch {
                    cells: cells.collect::<Option<_>>()?,
                    offset,
                    bytes,
                })
            }
            None => None,
        };
        let written = self.holders(written).collect();
        self.tick(Tick {
            work: Work::of(op),
            awaited,
            written,
            touch,
            then,
        });
        Some(())
    }

    pub(super) fn ticks_after(&mut self, op: &Op) {
        for slot in priced(op, &op.defs) {
            let slot = self.holders(Storage::of(slot, None)).collect();
            self.transfer_tick(Work::Store, SmallVec::new(), slot);
        }
    }

    fn transfer_tick(
        &mut self,
        work: Work,
        awaited: SmallVec<[Holder; 4]>,
        written: SmallVec<[Holder; 2]>,
    ) {
        self.tick(Tick {
            work,
            awaited,
            written,
            touch: None,
            then: Then::AtOnce,
        });
    }

    fn tick(&mut self, tick: Tick) {
        self.emit(Instr::Tick {
            tick: self.code.ticks.len() as u32,
        });
        self.code.ticks.push(tick);
    }

    fn holders(&mut self, all: impl IntoIterator<Item = Storage>) -> impl Iterator<Item = Holder> {
        all.into_iter()
            .map(|storage| self.holder(Held::In(storage)))
    }

    /// Routines share them, since nothing is on the way across a call.
    fn holder(&mut self, held: Held) -> Holder {
        let next = self.code.holders.len() as Holder;
        *self.code.holders.entry(held).or_insert(next)
    }
}
