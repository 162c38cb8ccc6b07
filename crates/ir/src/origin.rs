//! Where operations and blocks come from.

use crate::opcode::mnemonics;
use crate::{BlockId, EdgeId, OpId};

/// Where an operation comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Made before allocation, and not yet stamped.
    New,
    /// This operation of the allocator's input.
    Input(OpId),
    /// Added by an allocator.
    Inserted(Insertion, Reason),
}

mnemonics! {
    /// The kinds of operation that an allocator may add.
    Insertion {
        Load "load",
        Store "store",
        Copy "copy",
        Remat "remat",
        Jump "jump",
    }
}

mnemonics! {
    /// Why an allocator added an operation.
    Reason {
        /// The live range got no register.
        Spilled "spilled",
        /// Control passes from one piece of a split range to another.
        Boundary "boundary",
        /// Another value needed the register.
        Evicted "evicted",
        /// Temporaries do not outlive their block.
        BlockEnd "block-end",
        /// A value in a temporary moves to its range's register.
        Promoted "promoted",
        /// A constant meets other values of its variable.
        RematSplit "remat-split",
        /// Code on a critical edge needs a block of its own.
        EdgeSplit "edge-split",
        /// A constant or a copy is put off until it is needed.
        Sunk "sunk",
        /// A peer allocator asked for it, and gave no reason.
        Peer "peer",
        /// The machine wants the operand in a particular register, or on the stack.
        Fixed "fixed",
        /// The operation overwrites its operand.
        TwoAddress "two-address",
        /// A call clobbers the value's register.
        CallerSaved "caller-saved",
        /// The routine uses a register that its caller expects to keep.
        CalleeSaved "callee-saved",
    }
}

/// Where a block comes from. Merged blocks keep the origin of the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlockOrigin {
    /// Made before allocation, and not yet stamped.
    #[default]
    New,
    /// This block of the allocator's input.
    Input(BlockId),
    /// Splits this edge of the allocator's input.
    Edge(EdgeId),
}
