//! One run of a module in Wasmtime, with Spillway's own host.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use spillway_harness::native::{Guest, Ran};
use spillway_import::{FINALISER, parse_arguments};
use spillway_interp::{Cause, ForeignMemory, Halt, Host, ImportCall, RunError};
use spillway_ir::{Builtin, Memory, Type};
use wasmtime::{Func, Instance, Module, ResourceLimiter, Store, Trap, Val, WasmBacktrace};

use crate::counters::Counters;
use crate::imports::{bits_of, linker, types_of, value_of};
use crate::module::FunctionNames;
use crate::watchdog::watch;

/// As deep as the interpreter lets calls go, at several hundred bytes each.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// Of its clocks, since each is kept.
const MOST_READINGS: usize = 1 << 25;
/// What an entry of a table takes.
const POINTER_BYTES: usize = 8;

/// Where the work comes from by which the program's clocks advance.
pub(crate) enum Clock<'a> {
    Counting(&'a Counters),
    /// The readings of the profiled run, so that this one does the same.
    Repeating(&'a [u64]),
}

scoped_tls_hkt::scoped_thread_local! {
    /// Those of this thread's run. They borrow its streams, which a store's data may not.
    pub(crate) static mut SERVICES: for<'a> &'a mut (dyn Services + 'a)
}

/// What the imports call. An error has been noted, and is to end the run.
pub(crate) trait Services {
    fn import(
        &mut self,
        module: &str,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> wasmtime::Result<u64>;
    fn builtin(&mut self, builtin: Builtin, ty: Type, argument: u64) -> wasmtime::Result<u64>;
}

struct Run<'a, 'h> {
    host: &'a mut Host<'h>,
    memory: ForeignMemory,
    clock: Clock<'a>,
    clock_work: Vec<u64>,
    is_waiting: &'a AtomicBool,
    halt: Option<Halt>,
}

impl Run<'_, '_> {
    fn serve(
        &mut self,
        may_wait: bool,
        call: impl FnOnce(&mut Self) -> Result<u64, Halt>,
    ) -> wasmtime::Result<u64> {
        self.is_waiting.store(may_wait, Ordering::Relaxed);
        let result = call(self);
        self.is_waiting.store(false, Ordering::Relaxed);
        result.map_err(|halt| {
            self.halt = Some(halt);
            wasmtime::Error::msg("the host has ended the run")
        })
    }

    fn read_clock(&mut self) -> u64 {
        let work = match self.clock {
            Clock::Counting(counters) => counters.work(),
            Clock::Repeating(readings) => readings
                .get(self.clock_work.len())
                .copied()
                .unwrap_or(u64::MAX / 4),
        };
        self.clock_work.push(work);
        work
    }
}

impl Services for Run<'_, '_> {
    fn import(
        &mut self,
        module: &str,
        name: &str,
        arguments: &[u64],
        memory: &mut [u8],
    ) -> wasmtime::Result<u64> {
        let work = if Host::reads_clock(name) {
            self.read_clock()
        } else {
            0
        };
        let call = ImportCall {
            module,
            name,
            arguments,
            work,
        };
        let may_wait = matches!(name, "fd_read" | "fd_write");
        self.serve(may_wait, |run| match run.clock_work.len() > MOST_READINGS {
            true => Err(Halt::OutOfOps),
            false => run.host.serve(call, memory, &mut run.memory),
        })
    }

    fn builtin(&mut self, builtin: Builtin, ty: Type, argument: u64) -> wasmtime::Result<u64> {
        self.serve(true, |run| run.host.builtin(builtin, ty, argument))
    }
}

/// Keeps all of a guest's memories and tables within one limit.
pub(crate) struct Limiter {
    bytes_left: usize,
}

impl Limiter {
    fn take(&mut self, bytes: usize) -> bool {
        let left = self.bytes_left.checked_sub(bytes);
        left.map(|left| self.bytes_left = left).is_some()
    }
}

impl ResourceLimiter for Limiter {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(maximum.is_none_or(|most| desired <= most) && self.take(desired - current))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(maximum.is_none_or(|most| desired <= most)
            && self.take((desired - current).saturating_mul(POINTER_BYTES)))
    }
}

pub(crate) fn run(
    module: &Module,
    names: &FunctionNames,
    guest: Guest,
    clock: Clock,
) -> Result<Ran, RunError> {
    let Guest {
        host,
        limits,
        invoke,
    } = guest;
    let is_waiting = AtomicBool::new(false);
    let mut run = Run {
        host,
        memory: ForeignMemory::new(&limits),
        clock,
        clock_work: Vec::new(),
        is_waiting: &is_waiting,
        halt: None,
    };
    let limiter = Limiter {
        bytes_left: limits.max_pages as usize * Memory::PAGE_BYTES as usize,
    };
    let mut cpu_time = Duration::ZERO;
    let mut store = Store::new(module.engine(), limiter);
    store.limiter(|limiter| limiter);
    let outcome = SERVICES.set(&mut run, || {
        let start = || start(&mut store, module, invoke, &mut cpu_time);
        watch(limits.max_ops, &is_waiting, || {
            stacker::grow(2 * STACK_BYTES, start)
        })
    })?;
    let mut frames = Vec::new();
    let halt = match outcome {
        Ok(status) => Halt::Exit(status),
        Err(error) => {
            let backtrace = error
                .downcast_ref::<WasmBacktrace>()
                .map_or(&[][..], |it| it.frames());
            frames.extend(
                backtrace
                    .iter()
                    .filter_map(|frame| names.get(&frame.func_index()).cloned()),
            );
            run.halt.unwrap_or_else(|| halt_of(&error))
        }
    };
    let mut frames = frames.into_iter();
    let end = halt.end(
        frames.next().unwrap_or_else(|| "start".to_owned()),
        frames,
        &limits,
    )?;
    Ok(Ran {
        end,
        cpu_time,
        clock_work: run.clock_work,
    })
}

fn halt_of(error: &wasmtime::Error) -> Halt {
    Halt::Trap(match error.downcast_ref::<Trap>() {
        Some(Trap::UnreachableCodeReached) => Cause::Explicit,
        Some(Trap::MemoryOutOfBounds) => Cause::OutOfBounds,
        Some(Trap::StackOverflow) => Cause::StackExhausted,
        Some(trap) => Cause::Native(trap.to_string()),
        None if error.is::<wasmtime::ThrownException>() => {
            Cause::Native("uncaught exception".to_owned())
        }
        None => return Halt::Error(RunError::Native(format!("{error:#}"))),
    })
}

fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// The inner result is the guest's: its status, or what cut it short.
fn start(
    store: &mut Store<Limiter>,
    module: &Module,
    invoke: &[String],
    cpu_time: &mut Duration,
) -> Result<wasmtime::Result<i32>, RunError> {
    let linker = linker(store, module).map_err(|error| RunError::Native(format!("{error:#}")))?;
    let mut started = thread_time();
    let outcome = match linker.instantiate(&mut *store, module) {
        Ok(instance) => {
            let entry = Entry::find(store, instance, invoke)?;
            // A module without an entry has done its work in its start function.
            if !entry.calls.is_empty() {
                started = thread_time();
            }
            entry.call(store)
        }
        Err(error) => Err(error),
    };
    *cpu_time = thread_time() - started;
    Ok(outcome)
}

/// The exports to call in turn, each with its arguments.
struct Entry {
    calls: Vec<(Func, Vec<Val>)>,
    /// Otherwise a result is the status.
    prints_results: bool,
}

impl Entry {
    fn find(
        store: &mut Store<Limiter>,
        instance: Instance,
        invoke: &[String],
    ) -> Result<Self, RunError> {
        let mut plain = |name| {
            let function = instance.get_func(&mut *store, name)?;
            (function.ty(&*store).params().len() == 0).then_some((function, Vec::new()))
        };
        let Some((name, texts)) = invoke.split_first() else {
            let calls = Vec::from_iter(plain("_start").or_else(|| plain("main")));
            return Ok(Self {
                calls,
                prints_results: false,
            });
        };
        let (before, after) = (plain("_initialize"), plain(FINALISER));
        let refused = |why: &str| {
            RunError::Native(format!(
                "on `cranelift`, --invoke cannot call `{name}`: {why}"
            ))
        };
        let function = instance.get_func(&mut *store, name);
        let function =
            function.ok_or_else(|| refused("the module exports no function of that name"))?;
        let ty = function.ty(&*store);
        let types = types_of(ty.results()).and(types_of(ty.params()));
        let types =
            types.ok_or_else(|| refused("it takes or gives something other than numbers"))?;
        let arguments = parse_arguments(name, &types, texts)
            .map_err(|error| RunError::Native(error.to_string()))?;
        let arguments = types
            .into_iter()
            .zip(arguments)
            .map(|(ty, bits)| value_of(ty, bits))
            .collect();
        let calls = before
            .into_iter()
            .chain([(function, arguments)])
            .chain(after)
            .collect();
        Ok(Self {
            calls,
            prints_results: true,
        })
    }

    fn call(self, store: &mut Store<Limiter>) -> wasmtime::Result<i32> {
        let mut all = Vec::new();
        for (function, arguments) in self.calls {
            let mut results = vec![Val::I32(0); function.ty(&*store).results().len()];
            function.call(&mut *store, &arguments, &mut results)?;
            all.extend(results.iter().filter_map(bits_of));
        }
        if let (&[(Type::I32, status)], false) = (&all[..], self.prints_results) {
            return Ok(status as i32);
        }
        for (ty, bits) in all.into_iter().filter(|_| self.prints_results) {
            SERVICES.with(|services| services.builtin(Builtin::Write, ty, bits))?;
        }
        Ok(0)
    }
}
