//! An exact profile of Cranelift's blocks.
//!
//! An allocator can add only moves. So each counter goes in as a *marker*: four stores to slots far
//! beyond any frame, whose distances give its number. In the machine code, the marker is then
//! overwritten with an increment of that counter, and of the count of all instructions.
//!
//! A *stretch* of instructions has one counter. It starts with a block, after a call, which may never
//! return, or at a jump, so that every edge has a count even if the program traps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use regalloc2::{Allocation, Edit, Function as _, Inst, SpillSlot};
use spillway_harness::native::NativeError;
use spillway_ir::{EntityRef, OpId, RoutineProfile};

use crate::registers::RAX;
use crate::routine::Function;
use crate::vcode::VCode;

/// Slots are numbered below 2^24, and no frame is a thousandth of this.
const FAR_SLOT: usize = 1 << 23;
/// `mov %rax, disp32(%rsp)`, without the displacement.
const STORE: [u8; 4] = [0x48, 0x89, 0x84, 0x24];
const STORE_BYTES: usize = 8;
const MARKER_BYTES: usize = 4 * STORE_BYTES;

fn marker(before: Inst, number: usize) -> [(Inst, Edit); 4] {
    [0, 0, 0, number].map(|distance| {
        let (from, to) = (
            Allocation::reg(RAX),
            Allocation::stack(SpillSlot::new(FAR_SLOT + distance)),
        );
        (before, Edit::Move { from, to })
    })
}

/// One at the function's entry, for code that is never run.
pub(crate) fn name_marker(vcode: &VCode, number: usize) -> [(Inst, Edit); 4] {
    marker(vcode.first_instruction(vcode.entry_block()), number)
}

/// The offset and the number of each marker in some code.
pub(crate) fn markers(code: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let number = |at: usize| {
        let (stores, _) = code.get(at..at + MARKER_BYTES)?.as_chunks::<STORE_BYTES>();
        let slot = |store: &[u8; STORE_BYTES]| {
            let displacement = store.strip_prefix(&STORE)?.try_into().ok()?;
            Some(u32::from_le_bytes(displacement) as usize / 8)
        };
        let first = slot(&stores[0]).filter(|&slot| slot >= FAR_SLOT)?;
        let number = slot(&stores[3])?.checked_sub(first)?;
        stores[1..3]
            .iter()
            .all(|store| *store == stores[0])
            .then_some(number)
    };
    let mut end = 0;
    memchr::memmem::find_iter(code, &STORE).filter_map(move |at| {
        let number = number(at).filter(|_| at >= end)?;
        end = at + MARKER_BYTES;
        Some((at, number))
    })
}

/// The counters of a whole module.
pub(crate) struct Counters {
    /// For each function, the first instruction of each stretch, ascending, and the first one's number.
    stretches: Vec<(Vec<Inst>, usize)>,
    /// The instructions in each stretch.
    lengths: Vec<u32>,
    /// The count of all instructions, and then that of each stretch. Only the guest's thread writes them.
    counts: Box<[AtomicU64]>,
}

impl Counters {
    pub(crate) fn new(functions: &[Arc<Function>]) -> Result<Self, NativeError> {
        let (mut stretches, mut lengths) = (Vec::new(), Vec::new());
        for function in functions {
            let (starts, first) = (starts(function), lengths.len());
            let ends = starts[1..]
                .iter()
                .map(|it| it.index())
                .chain([function.vcode.num_insts()]);
            lengths.extend(
                starts
                    .iter()
                    .zip(ends)
                    .map(|(start, end)| (end - start.index()) as u32),
            );
            stretches.push((starts, first));
        }
        if lengths.len() >= FAR_SLOT {
            return Err(NativeError::Compile(format!(
                "it has over {FAR_SLOT} blocks and calls, which is too many to profile; use --static"
            )));
        }
        let counts = (0..=lengths.len()).map(|_| AtomicU64::new(0)).collect();
        Ok(Self {
            stretches,
            lengths,
            counts,
        })
    }

    pub(crate) fn markers(&self, function: usize) -> impl Iterator<Item = (Inst, Edit)> {
        let (starts, first) = &self.stretches[function];
        starts
            .iter()
            .zip(*first..)
            .flat_map(|(&start, number)| marker(start, number))
    }

    /// Overwrites each marker in a module's code. The counters must outlive every run of it.
    pub(crate) fn patch(&self, code: &mut [u8]) -> Result<(), NativeError> {
        let mut found = Vec::from_iter(markers(code));
        found.sort_by_key(|&(_, number)| number);
        // All the true markers are there, so a constant that looks like one makes one too many.
        if !found
            .iter()
            .map(|&(_, number)| number)
            .eq(0..self.lengths.len())
        {
            let why = "one of its constants looks like a profile's marker; use --static";
            return Err(NativeError::Compile(why.to_owned()));
        }
        for ((at, number), length) in found.into_iter().zip(&self.lengths) {
            let offset = 8 * (number as u32 + 1);
            // The flags are dead where a stretch starts, and Cranelift keeps nothing below `rsp`.
            let increment: [&[u8]; 8] = [
                &[0x50, 0x48, 0xb8], // push %rax; movabs $counts, %rax
                &(self.counts.as_ptr() as u64).to_le_bytes(),
                &[0x48, 0x81, 0x00], // addq $length, (%rax)
                &length.to_le_bytes(),
                &[0x48, 0xff, 0x80], // incq offset(%rax)
                &offset.to_le_bytes(),
                &[0x58],                               // pop %rax
                &[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00], // nop
            ];
            code[at..at + MARKER_BYTES].copy_from_slice(&increment.concat());
        }
        Ok(())
    }

    /// The instructions that have run so far.
    pub(crate) fn work(&self) -> u64 {
        self.counts[0].load(Ordering::Relaxed)
    }

    pub(crate) fn profile(&self, nth: usize, function: &Function) -> RoutineProfile {
        let ((starts, first), vcode) = (&self.stretches[nth], &function.vcode);
        let runs = |inst: Inst| {
            let stretch = starts.partition_point(|&start| start <= inst) - 1;
            self.counts[1 + first + stretch].load(Ordering::Relaxed)
        };
        let mut profile = RoutineProfile {
            entries: runs(vcode.first_instruction(vcode.entry_block())),
            ..RoutineProfile::default()
        };
        let mut ops = (0..).map(OpId::new);
        for (&block, code) in function
            .blocks
            .values()
            .zip(function.routine.blocks.values())
        {
            let (last, edges) = (vcode.block_insns(block).last(), profile.edges.len());
            // A branch's successor has no other predecessor.
            profile
                .edges
                .extend(vcode.block_succs(block).iter().map(|&to| {
                    runs(if vcode.ends_in_jump(block) {
                        last
                    } else {
                        vcode.first_instruction(to)
                    })
                }));
            let left: u64 = profile.edges[edges..].iter().sum();
            for (op, id) in code.ops.iter().zip(&mut ops) {
                let Some(inst) = function.instruction(op).filter(|&inst| !vcode.is_ret(inst))
                else {
                    continue;
                };
                let stops = runs(inst).saturating_sub(if inst == last {
                    left
                } else {
                    runs(inst.next())
                });
                profile.stops.extend((stops > 0).then_some((id, stops)));
            }
        }
        profile
    }
}

fn starts(function: &Function) -> Vec<Inst> {
    let vcode = &function.vcode;
    let mut starts = Vec::new();
    for block in vcode.blocks() {
        starts.push(vcode.first_instruction(block));
        starts.extend(
            vcode
                .ends_in_jump(block)
                .then(|| vcode.block_insns(block).last()),
        );
    }
    let calls = function
        .routine
        .ops()
        .filter(|op| op.opcode.is_call() && !op.uses.is_empty());
    starts.extend(
        calls
            .filter_map(|call| function.instruction(call))
            .map(Inst::next),
    );
    starts.sort_unstable();
    starts.dedup();
    starts
}
