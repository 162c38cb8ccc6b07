//! The interface to a real compiler and the engine that runs its code.
//!
//! On the machine `cranelift`, routines are that compiler's instructions, and a program runs on the
//! processor. Only `spillway-wasmtime` has such a [`Backend`], so that nothing else has to build one.

use std::fmt::Debug;
use std::sync::OnceLock;
use std::time::Duration;

use spillway_alloc::{NativePeer, PeerAlgorithm, Spec};
use spillway_interp::{End, Host, Limits, RunError};
use spillway_ir::{Machine, Profile, Program, Routine, RoutineId, SecondaryMap};

use crate::Error;

static BACKEND: OnceLock<&dyn Backend> = OnceLock::new();

/// Only the first call in a process has an effect.
pub fn install(backend: &'static dyn Backend) {
    BACKEND.get_or_init(|| backend);
}

pub fn backend() -> Result<&'static dyn Backend, Error> {
    BACKEND.get().copied().ok_or(Error::NoBackend)
}

pub trait Backend: Sync {
    /// Selects a module's instructions. The program's routines are prepared and stamped.
    fn lower(&self, module: Vec<u8>) -> Result<(Program, Box<dyn NativeModule>), NativeError>;

    /// This computer's.
    fn processor(&self) -> Option<String>;
}

/// A module whose instructions have been selected.
pub trait NativeModule: Debug + Send + Sync {
    fn peer(&self, routine: RoutineId) -> &dyn NativePeer;

    /// Runs it with a counter in each block.
    fn profile(&self, guest: Guest) -> Result<(Profile, Ran), RunError>;

    /// The module with this code, once in each of the `layouts`.
    fn emit(
        &self,
        machine: Machine,
        code: &SecondaryMap<RoutineId, Code>,
        layouts: &[Layout],
    ) -> Result<Vec<Box<dyn Executable>>, NativeError>;
}

/// Who has allocated a routine.
#[derive(Clone, Debug, Default)]
pub enum Code {
    /// The compiler, as it does unaided, whatever the machine's k.
    #[default]
    Stock,
    Peer(PeerAlgorithm),
    /// It has passed the checker.
    Allocated(Routine),
}

impl Code {
    /// A peer's code is emitted from its own answer, of which `allocated` is only a translation.
    pub fn new(spec: &Spec, allocated: Routine) -> Self {
        (spec.entry().peer_algorithm()).map_or(Self::Allocated(allocated), Self::Peer)
    }
}

/// Where code lies. A shift of a few bytes changes its speed, whoever allocated it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As the compiler would have it.
    Plain,
    /// One of `count` in which each function starts with some padding. Over those of one seed, every
    /// function takes evenly spread positions in a cache line.
    Padded { seed: u64, nth: usize, count: usize },
}

pub trait Executable: Send + Sync {
    /// What the engine's own tools load.
    fn bytes(&self) -> &[u8];

    /// Its clocks repeat the `clock_work` of the profiled run.
    fn run(&self, guest: Guest, clock_work: &[u64]) -> Result<Ran, RunError>;
}

/// One run's surroundings.
pub struct Guest<'g, 'h> {
    pub host: &'g mut Host<'h>,
    pub limits: Limits,
    /// An export to call in place of the start, and then its arguments.
    pub invoke: &'g [String],
}

#[derive(Debug)]
pub struct Ran {
    pub end: End,
    /// Of the thread that ran it.
    pub cpu_time: Duration,
    /// The instructions that had run at each reading of a clock, if they were counted.
    pub clock_work: Vec<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum NativeError {
    #[error("{0}")]
    Compile(String),
    #[error("regalloc2's checker rejects the allocation of `{routine}`: {why}")]
    Rejected { routine: String, why: String },
}
