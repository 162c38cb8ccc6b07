//! What every allocator does.

use std::time::Duration;

use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Class, Counts, Machine, MachineKind, Routine, RoutineProfile, ValueName};

use spillway_results::{Metrics, Trace};

use crate::{CommandError, Region, Settings};

/// What an allocator returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// Every value has a machine register or a slot. Operations, blocks and edges keep their origins.
    /// It has not been cleaned up.
    pub routine: Routine,
    /// What the allocator tells of its work. Each reaches every table from its declaration.
    pub metrics: Metrics,
    /// From an allocator that reorders: its input, in the order that it allocated.
    pub reordered: Option<Routine>,
    /// Its time, if not all of the call counts: a peer's leaves out our conversions, and a split
    /// allocator's the offline stage.
    pub time: Option<Duration>,
    /// What became of the live ranges, if the allocator keeps track.
    pub trace: Option<Trace>,
    /// Settings that would all have given this allocation, if the allocator knows any others.
    pub region: Option<Region>,
    /// Whether a compiler's own allocator made it. It is then emitted, and counted, as it is.
    pub is_verbatim: bool,
}

impl Allocation {
    /// All of the clean-up that changes a count.
    pub fn clean_up(&mut self, machine: &Machine) {
        match self.is_verbatim {
            true => spillway_opt::finish(&mut self.routine, machine),
            false => spillway_opt::clean_up(&mut self.routine, machine),
        }
    }
}

/// One of regalloc2's algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PeerAlgorithm {
    Ion,
    SinglePass,
}

/// regalloc2 at work on a routine as its compiler posed it, without our conversions.
pub trait NativePeer: Sync + std::fmt::Debug {
    fn allocate(
        &self,
        algorithm: PeerAlgorithm,
        machine: Machine,
    ) -> Result<Allocation, AllocError>;

    /// What any other allocator needs besides its own time: to make the routine from the compiler's
    /// function, and the compiler's answer from `allocated`.
    fn conversion_time(&self, allocated: &Routine, machine: Machine) -> Duration;
}

impl From<Routine> for Allocation {
    fn from(routine: Routine) -> Self {
        Self {
            routine,
            metrics: Metrics::default(),
            reordered: None,
            time: None,
            trace: None,
            region: None,
            is_verbatim: false,
        }
    }
}

/// An allocator at work on one routine and one machine.
///
/// A search allocates a routine thousands of times, so an allocator may keep analyses and buffers
/// between calls. What it returns must depend on the settings alone.
pub trait Allocator: Send {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError>;

    /// What the allocation would execute once cleaned up, if the allocator can tell without building
    /// it. The profile only counts: it must not change the allocation.
    fn count(
        &mut self,
        _settings: &Settings,
        _profile: &RoutineProfile,
    ) -> Option<Result<Counts, AllocError>> {
        None
    }
}

/// Why a routine cannot be allocated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AllocError {
    #[error("k = {k} is too small for its {class} values; the minimum is k = {minimum}")]
    TooFewRegisters { class: Class, k: u32, minimum: u32 },
    #[error(
        "`{parameter}` reserves {extra} more {class} registers, which leaves none to colour with \
         at k = {k}; the minimum for this setting is k = {minimum}"
    )]
    TooManyReserved {
        parameter: &'static str,
        class: Class,
        extra: u32,
        k: u32,
        minimum: u32,
    },
    #[error("it has no register pairs, which the machine `{0}` needs; use `--machine flat`")]
    Pairs(MachineKind),
    #[error(
        "its model has no calling convention or irregular operations, which the machine `{0}` needs; use `--machine flat`"
    )]
    Constrained(MachineKind),
    #[error(
        "its annotation names `{0}`, which is not one of its values; run `spillway annotate` again"
    )]
    UnknownValue(ValueName),
    #[error("k = {k} is more registers than it can number; the maximum is k = {maximum}")]
    TooManyRegisters { k: u32, maximum: u32 },
    #[error("{0}; use `ssa` or `linear-scan`, which need no graph")]
    Interferences(#[from] TooManyInterferences),
    #[error(
        "its integer program needs {found} coefficients, over the limit of {limit}; use `ssa` or \
         `linear-scan`, which need no solver"
    )]
    Coefficients { found: u64, limit: u64 },
    #[error(
        "its live ranges need {found} live units, over the limit of {limit}; use larger blocks \
         (`b=0`), or `ssa` or `linear-scan`, which need no live units"
    )]
    LiveUnits { found: u64, limit: u64 },
    #[error("the peer gave up ({0}); try a larger k")]
    Peer(String),
    #[error(
        "the routine has constraints of its own, or opaque operations, which cannot be reordered or \
         annotated; use an allocator such as `ssa`, without scheduling"
    )]
    OwnConstraints,
    #[error(
        "only the machine's calling convention can place the operands of `{0}`; remove its \
         constraints, or make it an `op.call`"
    )]
    AgainstConvention(String),
    #[error(
        "no choice of registers at k = {k} suits `{operation}`; raise k, or loosen its constraints"
    )]
    Unsatisfiable { operation: String, k: u32 },
    #[error("it is already allocated; give the program as it was before allocation")]
    AlreadyAllocated,
    #[error(
        "its formula has a range in braces, which only a search can fill; use `spillway tune`, or write a number"
    )]
    OpenRange,
    #[error(transparent)]
    Command(#[from] CommandError),
    /// In an allocator that was plugged in, or that a command runs.
    #[error("{0}")]
    Bug(String),
}
