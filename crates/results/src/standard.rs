//! The metrics that the harness takes of any allocator. A family declares its own beside its code.

crate::metrics! {
    /// Static operations before allocation.
    pub SIZE = "size", Operations, Total, Counts;
    /// Operations executed before allocation; 0 if the routine never ran.
    pub BASE = "base", Operations, Total, Counts;
    /// Operations executed after allocation, the kinds below included.
    pub OPS = "ops", Operations, Total, Counts;
    pub LOADS = "loads", Operations, Total, Counts;
    pub STORES = "stores", Operations, Total, Counts;
    pub COPIES = "copies", Operations, Total, Counts;
    pub REMATS = "remats", Operations, Total, Counts;
    /// Jumps that the allocator added.
    pub JUMPS = "jumps", Operations, Total, Counts;

    /// Saves and restores of callee-saved registers. Only under a calling convention.
    pub SAVES = "saves", Operations, Total, Frame;
    /// The size of the stack frame. Only under a calling convention.
    pub FRAME = "frame", Slots, Never, Frame;

    /// The operations that no allocation can go below.
    pub BOUND = "bound", Operations, Total, Bound;
    /// Whether the bound is its model's proven optimum, or only a dual bound.
    pub BOUND_KIND = "bound_kind", Choice(["dual", "optimum"]), Never, Bound;

    pub CYCLES = "cycles", Cycles, Total, Execution;

    /// [`OPS`], with spill code weighted. Ratios are of this.
    pub COST = "cost", Cost, Total, OnRequest;
    /// Static operations after allocation, spill code included.
    pub CODE_SIZE = "code_size", Operations, Total, OnRequest;
    /// The allocator's time. Unlike the others, it differs from run to run.
    pub MICROS = "micros", Microseconds, Total, OnRequest;
    /// The evaluations of the search that chose the settings, over all its runs.
    pub TRIALS = "trials", Count, Never, OnRequest;
}

/// Those of placements in a local memory.
pub mod local_memory {
    crate::metrics! {
        pub CAPACITY = "capacity", Bytes, Never, OnRequest;
        /// Of all accesses to arrays and all transfers.
        pub LATENCY = "latency", Cycles, Total, OnRequest;
        /// The part of [`LATENCY`] that transfers take.
        pub MOVING = "moving", Cycles, Total, OnRequest;
        /// No placement's latency is less. Only from the integer program.
        pub LATENCY_BOUND = "latency_bound", Cycles, Total, OnRequest;
        /// The latency with no local memory.
        pub IN_MAIN_MEMORY = "in_main_memory", Cycles, Total, OnRequest;
        /// The most bytes that are live at once.
        pub MAX_SIZE = "max_size", Bytes, Never, OnRequest;
        /// The least capacity in which all buffers were placed.
        pub NEEDED = "needed", Bytes, Never, OnRequest;
        /// No smaller capacity would do.
        pub NEEDED_BOUND = "needed_bound", Bytes, Never, OnRequest;
    }

    /// No register allocation has any of them.
    pub static ALL: [&crate::Metric; 8] = [
        &CAPACITY,
        &LATENCY,
        &MOVING,
        &LATENCY_BOUND,
        &IN_MAIN_MEMORY,
        &MAX_SIZE,
        &NEEDED,
        &NEEDED_BOUND,
    ];
}
