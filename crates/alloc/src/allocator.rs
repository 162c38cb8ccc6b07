//! What every allocator does.

use std::time::Duration;

use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Class, Counts, Machine, MachineKind, Routine, RoutineProfile, ValueName};

use crate::{Region, Settings, Spilling, Trace};

/// An allocator at work on one routine and one machine.
///
/// A search allocates a routine thousands of times, so an allocator may keep analyses and buffers
/// between calls. What it returns must depend on the settings alone.
pub trait Allocator: Send {
    /// Gives every value a machine register or a slot. Operations, blocks and edges keep their
    /// origins. The result has not been cleaned up.
    fn allocate(&mut self, settings: &Settings) -> Result<Routine, AllocError>;

    /// What the allocation would execute once cleaned up. An allocator may have a quicker way to
    /// the same answer. The profile only counts: it must not change the allocation.
    fn count(
        &mut self,
        settings: &Settings,
        machine: &Machine,
        profile: &RoutineProfile,
    ) -> Result<Counts, AllocError> {
        Ok(spillway_ir::count(
            &self.cleaned_up(settings, machine)?,
            profile,
        ))
    }

    fn cleaned_up(
        &mut self,
        settings: &Settings,
        machine: &Machine,
    ) -> Result<Routine, AllocError> {
        let mut allocated = self.allocate(settings)?;
        spillway_opt::clean_up(&mut allocated, machine);
        Ok(allocated)
    }

    /// For an allocator that reorders, its input in the order that it last allocated.
    fn reordered(&self) -> Option<&Routine> {
        None
    }

    /// What became of the live ranges in the last allocation, if the allocator keeps track.
    fn trace(&self) -> Option<&Trace> {
        None
    }

    /// Settings that would all have given the last allocation, if the allocator knows any others.
    fn region(&self) -> Option<&Region> {
        None
    }

    /// For a decoupled allocator, what the last allocation spilled.
    fn spilling(&self) -> Option<Spilling> {
        None
    }

    /// The time of the last allocation, if some of it does not count: for a peer our conversions,
    /// and for a split allocator the offline stage.
    fn own_time(&self) -> Option<Duration> {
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
        "it cannot honour the two-address or fixed-register operations of the machine `{0}`; use `--machine riscv64`"
    )]
    Irregular(MachineKind),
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
        "it has constraints of its own, and allocators honour only a machine's; remove them, and describe the machine in a file"
    )]
    Constraints,
    #[error("it is already allocated; give the program as it was before allocation")]
    AlreadyAllocated,
    /// In an allocator that was plugged in.
    #[error("{0}")]
    Bug(String),
}
