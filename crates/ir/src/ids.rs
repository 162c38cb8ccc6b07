//! Dense, typed indices.

use cranelift_entity::entity_impl;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// A routine of a program.
    RoutineId "routine";
    /// A basic block of a routine.
    BlockId "L";
    /// A virtual register.
    VReg "v";
    /// A spill slot. It holds one value of any type, and the program cannot address it.
    Slot "slot";
    /// An operation of a stamped routine, numbered in block order.
    OpId "op";
    /// An edge of a stamped routine, numbered by block and then by successor index.
    EdgeId "e";
    /// A global variable.
    GlobalId "g";
    /// A name or a text that operations refer to.
    StringId "s";
    /// A source file of a routine.
    FileId "file";
}
