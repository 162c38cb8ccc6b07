//! The call stack. It lives on the heap, so the program's recursion is not the host's.

use spillway_ir::{OpId, RoutineId};

use crate::code::{CallSite, Callee, Code, Value};
use crate::execute::Thread;
use crate::outcome::Halt;
use crate::runtime::Runtime;
use crate::{Cause, POISON};

/// 512 MiB of frames: the depth limit alone would let a large routine exhaust the host.
const MAX_CELLS: usize = 1 << 26;

struct Activation<'a> {
    routine: RoutineId,
    /// Where its frame starts, and where it ends.
    base: usize,
    end: usize,
    /// The instruction after the last that it started.
    pc: usize,
    /// `None` for the start routine.
    call: Option<&'a CallSite>,
}

pub(crate) struct Activations<'a> {
    code: &'a Code,
    table: &'a [Option<RoutineId>],
    start: RoutineId,
    max_depth: usize,
    stack: Vec<Activation<'a>>,
    /// The frames, end to end, and then what deeper calls have left.
    cells: Vec<u64>,
}

impl<'a> Activations<'a> {
    pub(crate) fn new(
        code: &'a Code,
        table: &'a [Option<RoutineId>],
        start: RoutineId,
        max_depth: usize,
    ) -> Self {
        Self {
            code,
            table,
            start,
            max_depth,
            stack: Vec::new(),
            cells: Vec::new(),
        }
    }

    pub(crate) fn run(&mut self, thread: &mut Thread<'a>, runtime: &mut Runtime) -> Halt {
        let mut going = self.enter(self.start, None, thread).map_err(Halt::from);
        loop {
            match going {
                Ok(()) => going = self.resume(thread, runtime),
                Err(halt) => return halt,
            }
        }
    }

    /// The routine that was running when the program halted.
    pub(crate) fn last_routine(&self) -> RoutineId {
        self.stack.last().map_or(self.start, |top| top.routine)
    }

    /// Of that routine, nearest first.
    pub(crate) fn callers(&self) -> impl Iterator<Item = RoutineId> {
        self.stack.iter().rev().skip(1).map(|caller| caller.routine)
    }

    /// The operation that each activation has started and not finished.
    pub(crate) fn stops(&self) -> impl Iterator<Item = (RoutineId, OpId)> {
        let stack = self.stack.iter();
        stack.map(|stopped| (stopped.routine, self.code.positions[stopped.pc - 1]))
    }

    /// Runs the top activation through its next call or return.
    #[inline(always)]
    fn resume(&mut self, thread: &mut Thread<'a>, runtime: &mut Runtime) -> Result<(), Halt> {
        let Some(top) = self.stack.last_mut() else {
            return Err(Halt::Exit(0));
        };
        let frame = &mut self.cells[top.base..top.end];
        let site = thread.execute(frame, &mut top.pc)?;
        let callee = match site.callee {
            Callee::Routine(routine) => routine,
            Callee::Indirect(cell, signature) => {
                let index = frame[cell.index()] as u32;
                let entry = self.table.get(index as usize).copied().flatten();
                let routine = entry.ok_or(Cause::NoTableEntry(index))?;
                if self.code.entries[routine].signature != signature {
                    return Err(Cause::WrongSignature(index).into());
                }
                routine
            }
            Callee::Runtime(service) => {
                return runtime.call(service, site, frame, thread);
            }
            Callee::Caller => {
                self.leave(site);
                return Ok(());
            }
        };
        Ok(self.enter(callee, Some(site), thread)?)
    }

    #[inline(always)]
    fn enter(
        &mut self,
        routine: RoutineId,
        call: Option<&'a CallSite>,
        thread: &mut Thread<'a>,
    ) -> Result<(), Cause> {
        let (entry, base) = (
            &self.code.entries[routine],
            self.stack.last().map_or(0, |top| top.end),
        );
        let end = base + entry.frame.size;
        if self.stack.len() >= self.max_depth || end > MAX_CELLS {
            return Err(Cause::StackExhausted);
        }
        thread.tally.enter(routine);
        if self.cells.len() < end {
            self.cells.resize(end, POISON);
        }
        entry.frame.fill(&mut self.cells[base..]);
        if let Some(call) = call {
            let shared = self.code.shared;
            let (caller, callee) = self.split(base);
            if shared > 0 {
                callee[..shared].copy_from_slice(&caller[..shared]);
            }
            pass(&call.arguments, caller, &entry.parameters, callee);
        }
        self.stack.push(Activation {
            routine,
            base,
            end,
            pc: entry.pc,
            call,
        });
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, site: &CallSite) {
        if let Some(Activation {
            base,
            call: Some(call),
            ..
        }) = self.stack.pop()
        {
            let shared = self.code.shared;
            let (caller, callee) = self.split(base);
            if shared > 0 {
                caller[..shared].copy_from_slice(&callee[..shared]);
                call.clobbered
                    .iter()
                    .for_each(|cell| caller[cell.index()] = POISON);
            }
            pass(&site.arguments, callee, &call.results, caller);
        }
    }

    /// The frame of the top activation, and that of its callee, which starts at `base`.
    #[inline(always)]
    fn split(&mut self, base: usize) -> (&mut [u64], &mut [u64]) {
        let (below, callee) = self.cells.split_at_mut(base);
        let caller_base = self.stack.last().map_or(0, |caller| caller.base);
        (&mut below[caller_base..], callee)
    }
}

#[inline]
fn pass(values: &[Value], from: &[u64], targets: &[Value], to: &mut [u64]) {
    for (value, target) in values.iter().zip(targets) {
        to[target.cell.index()] = value.read(from);
    }
}
