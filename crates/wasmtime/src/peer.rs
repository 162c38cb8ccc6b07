//! Cranelift's own allocator: its answer, and that answer as an allocated routine.

use std::time::{Duration, Instant};

use regalloc2::{Edit, Function as _, InstOrEdit, Output, RegallocOptions};
use rustc_hash::FxHashMap;
use spillway_alloc::{AllocError, Allocation, NativePeer, PeerAlgorithm};
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{EntityRef, Machine, Op, Opcode, Operand, Place, Reason, Routine, Slot};
use spillway_opt::edges::insert_on_edges;

use crate::registers::{capped, class_of, numbered};
use crate::routine::{Function, positions};

impl Function {
    /// Without a machine, it has all the registers that Cranelift gives it.
    pub(crate) fn peer_answer(
        &self,
        algorithm: PeerAlgorithm,
        machine: Option<Machine>,
    ) -> Result<Output, AllocError> {
        let capped = machine.map(|machine| capped(&self.environment, &machine));
        let options = RegallocOptions {
            algorithm: algorithm.into(),
            ..RegallocOptions::default()
        };
        let answer = regalloc2::run(
            &self.vcode,
            capped.as_ref().unwrap_or(&self.environment),
            &options,
        );
        answer.map_err(|error| AllocError::Peer(error.to_string()))
    }

    /// The routine's copies go, since the answer's moves do their work.
    fn allocated(&self, answer: &Output) -> Routine {
        let (mut routine, mut on_edges) = (self.routine.clone(), Vec::new());
        let mut reader = Reader::default();
        for (id, block) in routine.blocks.iter_mut() {
            let mut ops = std::mem::take(&mut block.ops)
                .into_iter()
                .filter(|op| op.opcode != Opcode::Copy);
            block
                .ops
                .extend(ops.by_ref().take(usize::from(id == self.routine.entry())));
            for step in answer.block_insts_and_edits(&self.vcode, self.blocks[id]) {
                block.ops.extend(match step {
                    InstOrEdit::Edit(edit) => Some(reader.transfer(edit)),
                    InstOrEdit::Inst(inst) => ops.next().map(|mut op| {
                        let positions = positions(self.vcode.inst_operands(inst));
                        let mut operands = Vec::from_iter(op.operands_mut());
                        for (nth, &allocation) in positions.zip(answer.inst_allocs(inst)) {
                            operands[nth].place = reader.place(allocation);
                        }
                        op
                    }),
                });
            }
            let successors = self
                .vcode
                .block_succs(self.blocks[id])
                .iter()
                .zip(block.targets());
            for (index, (&successor, target)) in (0..).zip(successors) {
                if successor != self.blocks[target] {
                    let moves = answer
                        .block_insts_and_edits(&self.vcode, successor)
                        .filter_map(|step| match step {
                            InstOrEdit::Edit(edit) => Some(reader.transfer(edit)),
                            InstOrEdit::Inst(_) => None,
                        });
                    on_edges.push((EdgeRef { from: id, index }, moves.collect()));
                }
            }
        }
        insert_on_edges(&mut routine, on_edges);
        routine.vregs.clear();
        routine
    }
}

impl NativePeer for Function {
    fn allocate(
        &self,
        algorithm: PeerAlgorithm,
        machine: Machine,
    ) -> Result<Allocation, AllocError> {
        let started = Instant::now();
        let answer = self.peer_answer(algorithm, Some(machine))?;
        Ok(Allocation {
            time: Some(started.elapsed()),
            is_verbatim: true,
            ..self.allocated(&answer).into()
        })
    }

    fn conversion_time(&self, allocated: &Routine, machine: Machine) -> Duration {
        let started = Instant::now();
        std::hint::black_box(self.answer(allocated, &machine));
        self.translation_time + started.elapsed()
    }
}

#[derive(Default)]
struct Reader {
    /// regalloc2 numbers a slot by its offset, which leaves gaps.
    slots: FxHashMap<regalloc2::Allocation, Slot>,
}

impl Reader {
    fn place(&mut self, allocation: regalloc2::Allocation) -> Place {
        let next = Slot::new(self.slots.len());
        match allocation.as_reg().and_then(numbered) {
            Some(reg) => Place::Register(reg),
            None => Place::Slot(*self.slots.entry(allocation).or_insert(next)),
        }
    }

    fn transfer(&mut self, &Edit::Move { from, to }: &Edit) -> Op {
        let register = from
            .as_reg()
            .or(to.as_reg())
            .expect("no move is from slot to slot");
        let ty = class_of(register.class()).widest_type();
        let [from, to] = [from, to].map(|end| Operand::new(self.place(end), ty));
        Op::copy(from, to).inserted(Reason::Peer)
    }
}
