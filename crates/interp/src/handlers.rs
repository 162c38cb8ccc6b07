//! What each instruction does.
//!
//! Each has a function of its own, which ends by calling the next instruction's. The optimiser makes
//! those calls jumps, and the host predicts each apart, which it could not do for one `match`.

use std::ops::Range;

use spillway_ir::eval::{self, ArithmeticTrap};
use spillway_ir::{BinaryOp, Type, UnaryOp};

use crate::Cause;
use crate::code::{Cell, Instr, Transfer, with_specialised};
use crate::execute::{Handler, Step, Stop, Thread};
use crate::memory::word;

/// A handler for an instruction after which control goes on to the next.
macro_rules! straight {
    ($instr:pat, |$thread:pat_param, $frame:ident| $work:expr) => {
        |thread, steps, cells| {
            let [Step { instr: $instr, .. }, ref next, ..] = *steps else {
                unreachable!()
            };
            let done = attempt(
                thread,
                Frame(cells),
                #[inline(always)]
                |$thread, $frame| {
                    $work;
                    Ok(())
                },
            );
            match done {
                Ok(()) => (next.run)(thread, &steps[1..], cells),
                Err(cause) => thread.trap(steps, cause),
            }
        }
    };
}

/// A handler for an instruction that ends its block.
macro_rules! leaving {
    ($instr:pat, |$thread:ident, $steps:ident, $cells:pat_param| $work:expr) => {
        |$thread, $steps, $cells| {
            let [Step { instr: $instr, .. }, ..] = *$steps else {
                unreachable!()
            };
            $work
        }
    };
}

/// A handler for an operation on i32, which also runs a branch on its result if one is `next`.
macro_rules! on_i32 {
    ($variant:ident, $op:ident, $to:ident, $next:ident, |$frame:ident, $right:ident| $value:expr) => {
        if matches!($next, Instr::Branch { condition, .. } if condition == $to) {
            |thread, steps, cells| {
                let [first, second, ..] = steps else { unreachable!() };
                let (Instr::$variant { to, left, right: $right }, Instr::Branch { edge, .. }) =
                    (first.instr, second.instr)
                else {
                    unreachable!()
                };
                let mut $frame = Frame(cells);
                match $frame.binary(BinaryOp::$op, Type::I32, to, left, $value) {
                    Ok(result) => thread.branch(cells, result != 0, edge),
                    Err(trap) => thread.trap(steps, trap.into()),
                }
            }
        } else {
            straight!(Instr::$variant { to, left, right: $right }, |_, $frame| {
                $frame.binary(BinaryOp::$op, Type::I32, to, left, $value)?
            })
        }
    };
}

#[inline(always)]
fn attempt(
    thread: &mut Thread,
    mut frame: Frame,
    work: impl FnOnce(&mut Thread, &mut Frame) -> Result<(), Cause>,
) -> Result<(), Cause> {
    work(thread, &mut frame)
}

pub(crate) fn handler(instr: Instr, next: Instr) -> Handler {
    macro_rules! arithmetic {
        ([$($op32:ident: $cells:ident $imm:ident,)*] [$($op:ident $ty:ident: $other:ident,)*]) => {
            match instr {
                $(Instr::$cells { to, .. } => {
                    on_i32!($cells, $op32, to, next, |frame, right| frame.get(right))
                })*
                $(Instr::$imm { to, .. } => {
                    on_i32!($imm, $op32, to, next, |frame, right| right.into())
                })*
                $(Instr::$other { .. } => straight!(Instr::$other { to, left, right }, |_, frame| {
                    frame.binary(BinaryOp::$op, Type::$ty, to, left, frame.get(right))?
                }),)*
                _ => other(instr),
            }
        };
    }
    with_specialised!(arithmetic)
}

fn other(instr: Instr) -> Handler {
    macro_rules! choose {
        ($($instr:pat => |$thread:pat_param, $frame:ident| $work:expr,)*) => {
            #[allow(unused_variables, reason = "each pattern both chooses a handler and serves in it")]
            match instr {
                $($instr => straight!($instr, |$thread, $frame| $work),)*
                _ => control(instr),
            }
        };
    }
    choose! {
        Instr::Binary { op, ty, to, left, right } => |_, frame| {
            frame.set(to, any_binary(op, ty, frame.get(left), frame.get(right))?)
        },
        Instr::Unary { op, from_ty, to_ty, to, from } => |_, frame| {
            frame.set(to, any_unary(op, from_ty, to_ty, frame.get(from))?)
        },
        Instr::Const { to, bits } => |_, frame| frame.set(to, bits),
        Instr::Copy32 { to, from } => |_, frame| frame.set(to, frame.low(from).into()),
        Instr::Copy64 { to, from } => |_, frame| frame.set(to, frame.get(from)),
        Instr::GetHalf { to, from, shift } => |_, frame| frame.set(to, frame.get(from) >> shift & LOW),
        Instr::SetHalf { to, from, shift } => |_, frame| {
            frame.set(to, frame.get(to) & !(LOW << shift) | (frame.get(from) & LOW) << shift)
        },
        Instr::Load8(transfer) => |thread, frame| frame.load::<1>(thread.memory(), transfer)?,
        Instr::Load16(transfer) => |thread, frame| frame.load::<2>(thread.memory(), transfer)?,
        Instr::Load32(transfer) => |thread, frame| frame.load::<4>(thread.memory(), transfer)?,
        Instr::Load64(transfer) => |thread, frame| frame.load::<8>(thread.memory(), transfer)?,
        Instr::Store8(transfer) => |thread, frame| frame.store::<1>(thread.memory(), transfer)?,
        Instr::Store16(transfer) => |thread, frame| frame.store::<2>(thread.memory(), transfer)?,
        Instr::Store32(transfer) => |thread, frame| frame.store::<4>(thread.memory(), transfer)?,
        Instr::Store64(transfer) => |thread, frame| frame.store::<8>(thread.memory(), transfer)?,
        Instr::LoadWord(Transfer { value, address, .. }) => |thread, frame| {
            frame.set(value, u32::from_be_bytes(*word(thread.memory(), frame.low(address))?).into())
        },
        Instr::StoreWord(Transfer { value, address, .. }) => |thread, frame| {
            *word(thread.memory(), frame.low(address))? = frame.low(value).to_be_bytes()
        },
        Instr::WatchedLoad(bytes, load) => |thread, frame| {
            let (range, mut value) = (frame.addresses(thread.memory(), load, bytes.into())?, [0; 8]);
            value[..range.len()].copy_from_slice(&thread.memory()[range.clone()]);
            thread.watcher.iter_mut().for_each(|watcher| watcher.load(range.clone(), &mut value));
            frame.set(load.value, u64::from_le_bytes(value))
        },
        Instr::WatchedStore(bytes, store) => |thread, frame| {
            let (range, value) = (frame.addresses(thread.memory(), store, bytes.into())?, frame.get(store.value));
            if let Some(watcher) = &mut thread.watcher {
                watcher.store(range, &value.to_le_bytes()[..bytes.into()], thread.memory.bytes())
            }
        },
        Instr::Tick { tick } => |thread, frame| thread.clock.tick(&thread.code.ticks[tick as usize], frame.0),
        Instr::Drain { routine } => |thread, frame| thread.clock.drain(routine),
        Instr::GetGlobal { to, global } => |thread, frame| frame.set(to, thread.globals[global]),
        Instr::SetGlobal { from, global } => |thread, frame| thread.globals[global] = frame.get(from),
    }
}

fn control(instr: Instr) -> Handler {
    match instr {
        Instr::Jump { .. } => leaving!(Instr::Jump { edge }, |thread, steps, cells| {
            thread.follow(cells, edge)
        }),
        Instr::Branch { .. } => {
            leaving!(Instr::Branch { edge, condition }, |thread, steps, cells| {
                let is_taken = Frame(cells).low(condition) != 0;
                thread.branch(cells, is_taken, edge)
            })
        }
        Instr::Table { .. } => leaving!(Instr::Table { table, index }, |thread, steps, cells| {
            let table = thread.code.tables[table as usize];
            let edge = table.first_edge + Frame(cells).low(index).min(table.last_index);
            thread.follow(cells, edge)
        }),
        Instr::Call { .. } => leaving!(Instr::Call { site }, |thread, steps, _| {
            thread.stop(steps, Stop::At(site))
        }),
        Instr::Return { .. } => leaving!(Instr::Return { edge, site }, |thread, steps, _| {
            thread.tally.take(edge);
            thread.stop(steps, Stop::At(site))
        }),
        Instr::Pause => |thread, steps, _| thread.stop(steps, Stop::Paused),
        _ => |thread, steps, _| thread.trap(steps, Cause::Explicit),
    }
}

const LOW: u64 = u32::MAX as u64;

struct Frame<'a>(&'a mut [u64]);

impl Frame<'_> {
    #[inline(always)]
    fn get(&self, cell: Cell) -> u64 {
        self.0[cell.index()]
    }

    #[inline(always)]
    fn low(&self, cell: Cell) -> u32 {
        self.get(cell) as u32
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, bits: u64) {
        self.0[cell.index()] = bits;
    }

    #[inline(always)]
    fn binary(
        &mut self,
        op: BinaryOp,
        ty: Type,
        to: Cell,
        left: Cell,
        right: u64,
    ) -> Result<u64, ArithmeticTrap> {
        let result = eval::binary(op, ty, self.get(left), right)?;
        self.set(to, result);
        Ok(result)
    }

    #[inline(always)]
    fn load<const N: usize>(&mut self, memory: &mut [u8], load: Transfer) -> Result<(), Cause> {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(self.accessed::<N>(memory, load)?);
        self.set(load.value, u64::from_le_bytes(bytes));
        Ok(())
    }

    #[inline(always)]
    fn store<const N: usize>(&self, memory: &mut [u8], store: Transfer) -> Result<(), Cause> {
        let bytes = self.get(store.value).to_le_bytes();
        self.accessed::<N>(memory, store)?
            .copy_from_slice(&bytes[..N]);
        Ok(())
    }

    #[inline(always)]
    fn accessed<'m, const N: usize>(
        &self,
        memory: &'m mut [u8],
        transfer: Transfer,
    ) -> Result<&'m mut [u8], Cause> {
        let range = self.addresses(memory, transfer, N as u64)?;
        Ok(&mut memory[range])
    }

    #[inline(always)]
    fn addresses(
        &self,
        memory: &[u8],
        transfer: Transfer,
        bytes: u64,
    ) -> Result<Range<usize>, Cause> {
        let start = u64::from(self.low(transfer.address)) + u64::from(transfer.offset);
        crate::memory::range(memory, start, bytes)
    }
}

#[inline(never)]
fn any_binary(op: BinaryOp, ty: Type, left: u64, right: u64) -> Result<u64, ArithmeticTrap> {
    eval::binary(op, ty, left, right)
}

#[inline(never)]
fn any_unary(op: UnaryOp, from: Type, to: Type, bits: u64) -> Result<u64, ArithmeticTrap> {
    eval::unary(op, from, to, bits)
}
