//! The measure of work by which a program's clocks advance.
//!
//! A program that reads a clock must behave alike under every allocation, so the measure leaves out
//! all that an allocator or a machine's lowering can add or delete: copies, spill code, constants,
//! rereads and jumps. Every other operation of a prepared routine is live, so clean-up keeps it, and
//! no schedule moves it across a call. A call is charged the work up to and including itself, and a
//! block's exits the rest. So at each call the sum is exact, however blocks are split or merged.

use spillway_ir::{Block, Op, Opcode};

pub(crate) fn of(op: &Op) -> u32 {
    use Opcode::*;
    let is_incidental = matches!(op.opcode, Copy | Const(_) | Reread(_) | Jump);
    u32::from(!is_incidental && !op.opcode.is_free())
}

pub(crate) fn after_last_call(block: &Block) -> u32 {
    let backwards = block.ops.iter().rev();
    let rest = backwards.take_while(|op| !op.opcode.is_call());
    rest.map(of).sum()
}
