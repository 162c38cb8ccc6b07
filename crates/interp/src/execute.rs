//! The inner loop: runs one activation until it calls, returns or halts.

use spillway_ir::eval::{self, ArithmeticTrap};
use spillway_ir::{BinaryOp, GlobalId, PrimaryMap, Program, Type, UnaryOp};

use crate::code::{Cell, Code, Instr, Site, Transfer, with_specialised};
use crate::memory::{Memory, word};
use crate::outcome::Halt;
use crate::tally::Tally;
use crate::{Cause, Limits, RunError};

/// What all activations share.
pub(crate) struct State {
    pub memory: Memory,
    pub tally: Tally,
    globals: PrimaryMap<GlobalId, u64>,
}

impl State {
    pub(crate) fn new(program: &Program, code: &Code, limits: &Limits) -> Result<Self, RunError> {
        let globals = program.globals.values();
        Ok(Self {
            memory: Memory::new(&program.memory, limits)?,
            tally: Tally::new(program, &code.targets, limits.max_ops),
            globals: globals.map(|global| global.initial).collect(),
        })
    }
}

/// Runs from `*pc` to the next call or return, and leaves `*pc` just past the last instruction
/// that started.
#[inline(never)]
pub(crate) fn execute<'c>(
    code: &'c Code,
    state: &mut State,
    frame: &mut [u64],
    pc: &mut usize,
) -> Result<&'c Site, Halt> {
    // A local, so that it stays in a register.
    let mut next = *pc;
    let site = dispatch(code, state, Frame(frame), &mut next);
    *pc = next;
    Ok(&code.sites[site? as usize])
}

#[inline(always)]
fn dispatch(code: &Code, state: &mut State, mut frame: Frame, pc: &mut usize) -> Result<u32, Halt> {
    let (instrs, memory, tally) = (&code.instrs[..], state.memory.bytes(), &mut state.tally);
    macro_rules! step {
        ([$($op32:ident: $cells:ident $imm:ident,)*] [$($op:ident $ty:ident: $other:ident,)*]) => {
            match instrs[*pc - 1] {
                $(Instr::$cells { to, left, right } => {
                    frame.binary(BinaryOp::$op32, Type::I32, to, left, frame.get(right))?;
                })*
                $(Instr::$imm { to, left, right } => {
                    frame.binary(BinaryOp::$op32, Type::I32, to, left, right.into())?;
                })*
                $(Instr::$other { to, left, right } => {
                    frame.binary(BinaryOp::$op, Type::$ty, to, left, frame.get(right))?;
                })*
                Instr::Binary { op, ty, to, left, right } => {
                    frame.set(to, any_binary(op, ty, frame.get(left), frame.get(right))?);
                }
                Instr::Unary { op, from_ty, to_ty, to, from } => {
                    frame.set(to, any_unary(op, from_ty, to_ty, frame.get(from))?);
                }
                Instr::Const { to, bits } => frame.set(to, bits),
                Instr::Copy32 { to, from } => frame.set(to, frame.low(from).into()),
                Instr::Copy64 { to, from } => frame.set(to, frame.get(from)),
                Instr::GetHalf { to, from, shift } => frame.set(to, frame.get(from) >> shift & LOW),
                Instr::SetHalf { to, from, shift } => {
                    frame.set(to, frame.get(to) & !(LOW << shift) | (frame.get(from) & LOW) << shift);
                }
                Instr::Load8(transfer) => frame.load::<1>(memory, transfer)?,
                Instr::Load16(transfer) => frame.load::<2>(memory, transfer)?,
                Instr::Load32(transfer) => frame.load::<4>(memory, transfer)?,
                Instr::Load64(transfer) => frame.load::<8>(memory, transfer)?,
                Instr::Store8(transfer) => frame.store::<1>(memory, transfer)?,
                Instr::Store16(transfer) => frame.store::<2>(memory, transfer)?,
                Instr::Store32(transfer) => frame.store::<4>(memory, transfer)?,
                Instr::Store64(transfer) => frame.store::<8>(memory, transfer)?,
                Instr::LoadWord(Transfer { value, address, .. }) => {
                    frame.set(value, u32::from_be_bytes(*word(memory, frame.low(address))?).into());
                }
                Instr::StoreWord(Transfer { value, address, .. }) => {
                    *word(memory, frame.low(address))? = frame.low(value).to_be_bytes();
                }
                Instr::GetGlobal { to, global } => frame.set(to, state.globals[global]),
                Instr::SetGlobal { from, global } => state.globals[global] = frame.get(from),
                Instr::Jump { block, edge } => *pc = tally.follow(block, edge)?,
                Instr::Branch { block, edge, condition } => {
                    *pc = tally.follow(block, edge + u32::from(frame.low(condition) == 0))?;
                }
                Instr::Table { block, table, index } => {
                    let table = code.tables[table as usize];
                    let edge = table.first_edge + frame.low(index).min(table.last_index);
                    *pc = tally.follow(block, edge)?;
                }
                Instr::Call { site } => return Ok(site),
                Instr::Return { block, site } => return tally.complete(block).map(|()| site),
                Instr::Trap => return Err(Cause::Explicit.into()),
            }
        };
    }
    loop {
        *pc += 1;
        with_specialised!(step);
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
    ) -> Result<(), ArithmeticTrap> {
        self.set(to, eval::binary(op, ty, self.get(left), right)?);
        Ok(())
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
        let start = u64::from(self.low(transfer.address)) + u64::from(transfer.offset);
        let range = crate::memory::range(memory, start, N as u64)?;
        Ok(&mut memory[range])
    }
}

// Out of line, to keep the loop small.
#[inline(never)]
fn any_binary(op: BinaryOp, ty: Type, left: u64, right: u64) -> Result<u64, ArithmeticTrap> {
    eval::binary(op, ty, left, right)
}

#[inline(never)]
fn any_unary(op: UnaryOp, from: Type, to: Type, bits: u64) -> Result<u64, ArithmeticTrap> {
    eval::unary(op, from, to, bits)
}
