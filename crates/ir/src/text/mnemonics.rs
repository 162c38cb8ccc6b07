//! The spelling of opcodes. The parser's table is derived from the printer's function.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tokens::{Parsed, Token};
use crate::{
    Access, BinaryOp, Builtin, Console, EntityRef, GlobalId, Op, Opaque, Opcode, Operand,
    RoutineId, StringId, Type, UnaryOp, VReg,
};

pub(super) const SPILL: &str = "spill";
pub(super) const RELOAD: &str = "reload";

pub(super) fn mnemonic(op: &Op) -> Cow<'static, str> {
    let memory = |verb: &str, access: Access, offset: u32| {
        let mode = match offset {
            0 if verb == "load" && op.uses.len() == 2 => "AO",
            0 => "",
            _ => "AI",
        };
        let dot = if access == Access::Whole { "" } else { "." };
        format!("{verb}{mode}{dot}{}", access.mnemonic()).into()
    };
    Cow::Borrowed(match op.opcode {
        Opcode::Enter => "enter",
        Opcode::Const(_) => "loadI",
        Opcode::Copy if op.uses.iter().any(|from| from.is_slot()) => RELOAD,
        Opcode::Copy if op.defs.iter().any(|to| to.is_slot()) => SPILL,
        Opcode::Copy => "copy",
        Opcode::Unary(op) => op.mnemonic(),
        Opcode::Binary(op) => op.mnemonic(),
        Opcode::BinaryImm(op, _) => return format!("{}I", op.mnemonic()).into(),
        Opcode::Load(access, offset) => return memory("load", access, offset),
        Opcode::Reread(_) => "reread",
        Opcode::Store(access, offset) => return memory("store", access, offset),
        Opcode::GetGlobal(_) => "getGlobal",
        Opcode::SetGlobal(_) => "setGlobal",
        Opcode::Call(_) => "call",
        Opcode::CallIndirect => "icall",
        Opcode::Builtin(builtin) => builtin.mnemonic(),
        Opcode::Host { .. } => "host",
        Opcode::Console(Console::Output(_)) if op.uses.is_empty() => "output",
        Opcode::Console(Console::Output(_)) => "outputAI",
        Opcode::Console(Console::OutputChar(_)) => "coutput",
        Opcode::Console(Console::Read) => "iread",
        Opcode::Console(Console::ReadChar) => "cread",
        Opcode::Console(Console::Write) => "iwrite",
        Opcode::Console(Console::WriteChar) => "cwrite",
        Opcode::Console(Console::Out(_)) => "out",
        Opcode::Jump => "jump",
        Opcode::Fall => "fall",
        Opcode::Branch => "cbr",
        Opcode::Table => "tbl",
        Opcode::Return => "ret",
        Opcode::End => "end",
        Opcode::Trap => "trap",
        Opcode::Opaque(kind, _) => kind.mnemonic(),
    })
}

/// How an address is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Plain,
    /// A register and a constant.
    Immediate,
    /// Two registers.
    Offset,
}

/// An opcode with its fields yet to be filled.
pub(super) type Template = (Opcode, Mode);

/// One template for each mnemonic.
fn templates() -> Vec<Template> {
    use Opcode::*;
    let (global, routine, string) = (GlobalId::new(0), RoutineId::new(0), StringId::new(0));
    let mut all = vec![
        Enter,
        Const(0),
        Copy,
        Jump,
        Fall,
        Branch,
        Table,
        Return,
        End,
        Trap,
    ];
    all.extend([Reread(0), GetGlobal(global), SetGlobal(global)]);
    let (module, name) = (string, string);
    all.extend([Call(routine), CallIndirect, Host { module, name }]);
    all.extend(UnaryOp::ALL.iter().copied().map(Unary));
    all.extend(self::Builtin::ALL.iter().copied().map(Builtin));
    all.extend(consoles(string).map(Console));
    all.extend(self::Opaque::ALL.iter().map(|&kind| Opaque(kind, string)));
    for &op in BinaryOp::ALL {
        all.extend([Binary(op), BinaryImm(op, 0)]);
    }
    let mut addressed = vec![(Console(self::Console::Output(1)), Mode::Immediate)];
    for &access in Access::ALL {
        all.extend([Load(access, 0), Store(access, 0)]);
        addressed.extend([Load(access, 1), Store(access, 1)].map(|op| (op, Mode::Immediate)));
        addressed.extend(access.wraps().then_some((Load(access, 0), Mode::Offset)));
    }
    let plain = all.into_iter().map(|opcode| (opcode, Mode::Plain));
    plain.chain(addressed).collect()
}

fn consoles(text: StringId) -> [Console; 7] {
    use Console::*;
    [
        Output(0),
        OutputChar(0),
        Read,
        ReadChar,
        Write,
        WriteChar,
        Out(text),
    ]
}

/// The spelling and template of each mnemonic, by its lower case.
static TABLE: LazyLock<FxHashMap<String, (Cow<str>, Template)>> = LazyLock::new(|| {
    let registers = [Operand::virt(VReg::new(0), Type::I32); 2];
    let spell = |template @ (opcode, mode): Template| {
        let uses = match mode {
            Mode::Plain => &[],
            Mode::Immediate => &registers[..1],
            Mode::Offset => &registers[..],
        };
        (mnemonic(&Op::new(opcode, uses, &[])), template)
    };
    (templates().into_iter().map(spell))
        .chain([SPILL, RELOAD].map(|name| (name.into(), (Opcode::Copy, Mode::Plain))))
        .map(|entry| (entry.0.to_ascii_lowercase(), entry))
        .collect()
});

pub(super) fn template(token: Token) -> Parsed<Template> {
    match TABLE.get(&token.text.to_ascii_lowercase()) {
        Some(&(_, template)) => Ok(template),
        None => {
            let known = TABLE.values().map(|(name, _)| name.as_ref());
            let remedy = "docs/iloc.md lists them, and a label needs a `:`";
            Err(token.unknown("operation", known, remedy))
        }
    }
}
