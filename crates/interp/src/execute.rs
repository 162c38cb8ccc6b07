//! Runs one activation until it calls, returns or halts.

use spillway_ir::{GlobalId, PrimaryMap, Program};

use crate::clock::Clock;
use crate::code::{CallSite, Code, Instr};
use crate::handlers::handler;
use crate::memory::Memory;
use crate::outcome::Halt;
use crate::tally::Tally;
use crate::{Cause, Limits, RunError, Watcher};

/// Nothing promises that a handler's last call becomes a jump, and unoptimised it does not. So the
/// chain pauses after blocks of this many operations, and within a block after this many steps.
pub(crate) const OPS_IN_A_CHAIN: i64 = if cfg!(debug_assertions) { 200 } else { 2000 };
pub(crate) const STRAIGHT_IN_A_CHAIN: usize = 100;

/// Runs the first of the steps, and then those that it leads to, on a frame.
pub(crate) type Handler = fn(&mut Thread, &[Step], &mut [u64]);

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub run: Handler,
    pub instr: Instr,
}

pub(crate) fn thread_code(code: &Code) -> Vec<Step> {
    // Every handler may look at the next step, so the last has one too.
    let instrs = code.instrs.iter().copied().chain([Instr::Trap; 2]);
    let steps = instrs.clone().zip(instrs.skip(1));
    steps
        .map(|(instr, next)| Step {
            run: handler(instr, next),
            instr,
        })
        .collect()
}

/// Why a chain of handlers ended.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    Paused,
    /// A call or a return, as an index into [`Code::sites`].
    At(u32),
    /// For [`Thread::cause`].
    Trap,
}

/// What all activations share.
pub(crate) struct Thread<'a> {
    pub code: &'a Code,
    steps: &'a [Step],
    pub memory: Memory,
    pub tally: Tally,
    pub clock: Clock,
    pub watcher: Option<&'a mut dyn Watcher>,
    pub globals: PrimaryMap<GlobalId, u64>,
    /// Where the last chain would go on, and why it did not.
    pc: usize,
    stop: Stop,
    cause: Cause,
}

impl<'a> Thread<'a> {
    pub(crate) fn new(
        program: &Program,
        code: &'a Code,
        steps: &'a [Step],
        limits: &Limits,
    ) -> Result<Self, RunError> {
        let globals = program.globals.values();
        Ok(Self {
            code,
            steps,
            memory: Memory::new(&program.memory, limits)?,
            tally: Tally::new(program, &code.targets, limits.max_ops),
            clock: Clock::new(limits.timed_on.unwrap_or_default(), code),
            watcher: None,
            globals: globals.map(|global| global.initial).collect(),
            pc: 0,
            stop: Stop::Paused,
            cause: Cause::Explicit,
        })
    }

    /// Runs from `*pc` to the next call or return, and leaves `*pc` just past the last instruction
    /// that started.
    #[inline]
    pub(crate) fn execute(
        &mut self,
        frame: &mut [u64],
        pc: &mut usize,
    ) -> Result<&'a CallSite, Halt> {
        loop {
            let steps = &self.steps[*pc..];
            (steps[0].run)(self, steps, frame);
            *pc = self.pc;
            self.tally.end_chain();
            match self.stop {
                _ if self.tally.ops_left < 0 => return Err(Halt::OutOfOps),
                Stop::Paused => {}
                Stop::At(site) => {
                    let site = &self.code.sites[site as usize];
                    self.tally.work += u64::from(site.work);
                    return Ok(site);
                }
                Stop::Trap => return Err(self.cause.clone().into()),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn memory(&mut self) -> &mut [u8] {
        self.memory.bytes()
    }

    /// Ends the chain at the first of `steps`.
    #[inline(always)]
    pub(crate) fn stop(&mut self, steps: &[Step], stop: Stop) {
        (self.pc, self.stop) = (self.steps.len() - steps.len() + 1, stop);
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn trap(&mut self, steps: &[Step], cause: Cause) {
        self.cause = cause;
        self.stop(steps, Stop::Trap);
    }

    /// Leaves a block by an edge.
    #[inline(always)]
    pub(crate) fn follow(&mut self, frame: &mut [u64], edge: u32) {
        let target = self.tally.take(edge);
        match self.steps.get(target..) {
            Some(steps @ [first, ..]) if self.tally.chain_may_go_on() => {
                (first.run)(self, steps, frame)
            }
            _ => (self.pc, self.stop) = (target, Stop::Paused),
        }
    }

    /// Takes `edge` or else the next.
    #[inline(always)]
    pub(crate) fn branch(&mut self, frame: &mut [u64], is_taken: bool, edge: u32) {
        if is_taken {
            self.follow(frame, edge);
        } else {
            // This keeps the two ways apart, so that the host predicts a branch and does not wait
            // for a sum.
            std::hint::black_box(());
            self.follow(frame, edge + 1);
        }
    }
}
