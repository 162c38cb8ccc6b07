//! The spelling of opcodes. The parser's table is derived from the printer's function.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tokens::{Parsed, Token};
use crate::{Access, BinaryOp, Builtin, EntityRef, GlobalId, Op, Opcode, RoutineId, UnaryOp};

pub(super) const SPILL: &str = "spill";
pub(super) const RELOAD: &str = "reload";

pub(super) fn mnemonic(op: &Op) -> Cow<'static, str> {
    let memory = |verb: &str, access: Access, offset: u32| {
        let mode = if offset == 0 { "" } else { "AI" };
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
        Opcode::Store(access, offset) => return memory("store", access, offset),
        Opcode::GetGlobal(_) => "getGlobal",
        Opcode::SetGlobal(_) => "setGlobal",
        Opcode::Call(_) => "call",
        Opcode::CallIndirect => "icall",
        Opcode::Builtin(builtin) => builtin.mnemonic(),
        Opcode::Jump => "jump",
        Opcode::Branch => "cbr",
        Opcode::Table => "tbl",
        Opcode::Return => "ret",
        Opcode::Trap => "trap",
    })
}

/// One opcode for each mnemonic.
fn templates() -> Vec<Opcode> {
    use Opcode::*;
    let (global, routine) = (GlobalId::new(0), RoutineId::new(0));
    let mut all = vec![Enter, Const(0), Copy, Jump, Branch, Table, Return, Trap];
    all.extend([GetGlobal(global), SetGlobal(global)]);
    all.extend([Call(routine), CallIndirect]);
    all.extend(UnaryOp::ALL.iter().copied().map(Unary));
    all.extend(self::Builtin::ALL.iter().copied().map(Builtin));
    for &op in BinaryOp::ALL {
        all.extend([Binary(op), BinaryImm(op, 0)]);
    }
    for &access in Access::ALL {
        all.extend([0, 1].map(|offset| Load(access, offset)));
        all.extend([0, 1].map(|offset| Store(access, offset)));
    }
    all
}

/// The spelling and template of each mnemonic, by its lower case.
static TABLE: LazyLock<FxHashMap<String, (Cow<str>, Opcode)>> = LazyLock::new(|| {
    let spell = |opcode| (mnemonic(&Op::new(opcode, &[], &[])), opcode);
    (templates().into_iter().map(spell))
        .chain([SPILL, RELOAD].map(|name| (name.into(), Opcode::Copy)))
        .map(|entry| (entry.0.to_ascii_lowercase(), entry))
        .collect()
});

/// The opcode, with its fields yet to be filled. An offset is 1 if the mnemonic takes one.
pub(super) fn template(token: Token) -> Parsed<Opcode> {
    match TABLE.get(&token.text.to_ascii_lowercase()) {
        Some(&(_, opcode)) => Ok(opcode),
        None => {
            let known = TABLE.values().map(|(name, _)| name.as_ref());
            let remedy = "docs/iloc.md lists them, and a label needs a `:`";
            Err(token.unknown("operation", known, remedy))
        }
    }
}
