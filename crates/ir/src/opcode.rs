//! What operations do. Types come from the operands, so one opcode serves every width.

use crate::{GlobalId, RoutineId, StringId, Type};

/// Declares an enum whose variants have a mnemonic in ILOC text.
macro_rules! mnemonics {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$note])* $variant,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub fn mnemonic(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)*
                }
            }
        }
    };
}
pub(crate) use mnemonics;

mnemonics! {
    /// A function of one value, with WebAssembly's semantics where it has the operation.
    UnaryOp {
        Clz "clz",
        Ctz "ctz",
        Popcnt "popcnt",
        /// Sign-extends the low 8 bits within one integer type; likewise 16, and 32 for i64.
        Extend8 "sext8",
        Extend16 "sext16",
        Extend32 "sext32",
        Neg "neg",
        Abs "abs",
        Ceil "ceil",
        Floor "floor",
        Trunc "trunc",
        Nearest "nearest",
        Sqrt "sqrt",
        Exp "exp",
        Log "log",
        Sin "sin",
        Cos "cos",
        Tan "tan",
        Atan "atan",
        Tanh "tanh",
        /// To any other type, reading or writing integers as signed. Float to integer traps
        /// when the value does not fit.
        Convert "cvt",
        /// As `Convert`, with unsigned integers: i32 to i64, integer to float, float to integer.
        ConvertU "cvtU",
        /// Float to integer, saturating.
        Saturate "sat",
        SaturateU "satU",
        /// The same bits in the other class.
        Reinterpret "bits",
    }
}

mnemonics! {
    /// A function of two values of one type. Integers are signed unless the name ends in `U`.
    /// Comparisons give an i32, 1 or 0.
    BinaryOp {
        Add "add",
        Sub "sub",
        Mul "mult",
        Div "div",
        DivU "divU",
        Rem "rem",
        RemU "remU",
        And "and",
        Or "or",
        Xor "xor",
        /// 1 if neither is zero, else 0: course ILOC's `and`.
        LogicalAnd "andL",
        LogicalOr "orL",
        /// The right minus the left.
        ReverseSub "rsub",
        Shl "lshift",
        Shr "rshift",
        ShrU "rshiftU",
        Rotl "rotl",
        Rotr "rotr",
        Min "min",
        Max "max",
        CopySign "copysign",
        Pow "pow",
        Atan2 "atan2",
        Eq "cmp_EQ",
        Ne "cmp_NE",
        Lt "cmp_LT",
        Le "cmp_LE",
        Gt "cmp_GT",
        Ge "cmp_GE",
        LtU "cmp_LTU",
        LeU "cmp_LEU",
        GtU "cmp_GTU",
        GeU "cmp_GEU",
    }
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge | LtU | LeU | GtU | GeU)
    }

    /// The operation that gives the same result with its operands exchanged.
    pub fn swapped(self) -> Option<BinaryOp> {
        use BinaryOp::*;
        Some(match self {
            Add | Mul | And | Or | Xor | LogicalAnd | LogicalOr | Min | Max | Eq | Ne => self,
            Lt => Gt,
            Le => Ge,
            Gt => Lt,
            Ge => Le,
            LtU => GtU,
            LeU => GeU,
            GtU => LtU,
            GeU => LeU,
            _ => return None,
        })
    }
}

mnemonics! {
    /// How much memory a load or store touches. Memory is little-endian and needs no alignment.
    /// Only integers have narrow accesses, and narrow stores use the unsigned variants.
    Access {
        Whole "",
        S8 "s8",
        U8 "u8",
        S16 "s16",
        U16 "u16",
        S32 "s32",
        U32 "u32",
        /// Course ILOC's word: a big-endian i32, which must be aligned.
        Word "word",
        /// Course ILOC's character: a signed byte of an i32.
        Char "char",
    }
}

impl Access {
    /// How much memory it touches for a value of this type.
    pub fn bytes(self, ty: Type) -> u32 {
        match self {
            Access::Whole => ty.bytes(),
            Access::S8 | Access::U8 | Access::Char => 1,
            Access::S16 | Access::U16 => 2,
            Access::S32 | Access::U32 | Access::Word => 4,
        }
    }

    /// Whether addresses are formed as in course ILOC: the offset wraps, so it may be negative,
    /// and a load may take it from a second register.
    pub fn wraps(self) -> bool {
        matches!(self, Access::Word | Access::Char)
    }
}

mnemonics! {
    /// A call to the run-time system.
    Builtin {
        /// `=> x`: the next number of the input, of the result's type.
        Read "read",
        /// `x`: prints the number and a newline.
        Write "write",
        /// `i32`: prints one byte.
        WriteChar "putc",
        /// `i32`: ends the program with that status.
        Exit "exit",
        /// `=> i32`: the memory's size in pages.
        MemorySize "memSize",
        /// `pages => i32`: the old size, or -1.
        MemoryGrow "memGrow",
        /// `to, from, length`
        MemoryCopy "memCopy",
        /// `to, byte, length`
        MemoryFill "memFill",
        /// `to, from, length, segment`: copies from a passive segment.
        MemoryInit "memInit",
        /// `segment`: empties a passive segment.
        DataDrop "dataDrop",
    }
}

/// Course ILOC's input and output. They are instructions, not calls, so they take no slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Console {
    /// Prints the word at this address, to which an operand, if there is one, is added.
    Output(u32),
    /// Prints the character at this address.
    OutputChar(u32),
    Read,
    ReadChar,
    Write,
    WriteChar,
    /// Prints the text, then the operand.
    Out(StringId),
}

mnemonics! {
    /// All that is known of an operation whose meaning is another compiler's business.
    Opaque {
        Plain "op",
        /// Any operand may name a slot.
        Flexible "op.any",
        Call "op.call",
        /// To one of its successors, in which its results are live.
        Branch "op.branch",
        Return "op.ret",
    }
}

/// An operation without its register operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Opcode {
    /// Defines the parameters. It opens the entry block, and counts nothing.
    Enter,
    /// The result's bits.
    Const(u64),
    /// Register to register, or a spill load or store when one side is a slot.
    Copy,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// Integers only. The right operand is given as the bits of a value of the left's type.
    BinaryImm(BinaryOp, u64),
    /// `address => value`. The offset does not wrap, unless [`Access::wraps`].
    Load(Access, u32),
    /// Loads again from an address that has been loaded from, so it cannot trap. Only allocators
    /// add it.
    Reread(u32),
    /// `value, address`
    Store(Access, u32),
    GetGlobal(GlobalId),
    SetGlobal(GlobalId),
    Call(RoutineId),
    /// The first operand indexes the program's table; the rest are arguments.
    CallIndirect,
    Builtin(Builtin),
    /// Calls a function that the program imports. It is looked up only when it is called.
    Host {
        module: StringId,
        name: StringId,
    },
    Console(Console),
    Jump,
    /// A jump that counts nothing, as when course ILOC falls into a label.
    Fall,
    /// To the first successor if the i32 operand is not zero, else to the second.
    Branch,
    /// To the successor that the i32 operand indexes, or to the last if it is out of range.
    Table,
    Return,
    /// A return that counts nothing, as when course ILOC runs off its end.
    End,
    Trap,
    /// It can be allocated and counted, but not run. The text is for people.
    Opaque(Opaque, StringId),
}

impl Opcode {
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Opcode::{Fall, Jump, Trap};
        matches!(self, Jump | Fall | Trap) || self.is_branch() || self.returns()
    }

    /// Whether it chooses among its block's successors.
    #[inline]
    pub fn is_branch(self) -> bool {
        matches!(
            self,
            Opcode::Branch | Opcode::Table | Opcode::Opaque(Opaque::Branch, _)
        )
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        matches!(self, Opcode::Opaque(..))
    }

    /// Whether control always goes on to the block's one successor.
    #[inline]
    pub fn is_jump(self) -> bool {
        matches!(self, Opcode::Jump | Opcode::Fall)
    }

    /// Whether it stands for no instruction, and so counts nothing.
    #[inline]
    pub fn is_free(self) -> bool {
        matches!(self, Opcode::Enter | Opcode::Fall | Opcode::End)
    }

    /// Whether it clobbers what the machine's calls clobber.
    #[inline]
    pub fn is_call(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Call(_) | CallIndirect | Builtin(_) | Host { .. } | Opaque(self::Opaque::Call, _)
        )
    }

    /// Whether control goes back to the caller.
    #[inline]
    pub fn returns(self) -> bool {
        matches!(
            self,
            Opcode::Return | Opcode::End | Opcode::Opaque(Opaque::Return, _)
        )
    }

    /// Whether its two operands may change places.
    pub fn commutes(self) -> bool {
        matches!(self, Opcode::Binary(op) if op.swapped() == Some(op))
    }

    /// Whether operands and results may name slots.
    #[inline]
    pub fn takes_slots(self) -> bool {
        self.is_call()
            || matches!(
                self,
                Opcode::Enter
                    | Opcode::Return
                    | Opcode::Opaque(Opaque::Flexible | Opaque::Return, _)
            )
    }
}

/// What an operation does besides defining its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Reads memory or a global.
    pub reads: bool,
    /// Writes memory or a global.
    pub writes: bool,
    pub input_output: bool,
    /// Never to be speculated, moved across input or output, or deleted as dead.
    pub may_trap: bool,
}

impl Effects {
    pub const NONE: Effects = Effects {
        reads: false,
        writes: false,
        input_output: false,
        may_trap: false,
    };
    pub const ALL: Effects = Effects {
        reads: true,
        writes: true,
        input_output: true,
        may_trap: true,
    };
}
