//! Each operation's mnemonic, operands and meaning. Reading and printing share this one table.

use spillway_ir::{Access, BinaryOp, Console, EntityRef, Opcode, StringId, UnaryOp};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// `and` and `or` are logical.
    #[default]
    Rice,
    /// `and` and `or` are bitwise, and there is `outputAI`.
    Rutgers,
}

impl Dialect {
    pub const ALL: [(&str, Dialect); 2] = [("rice", Dialect::Rice), ("rutgers", Dialect::Rutgers)];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Use,
    Def,
    Constant,
    Label,
    Text,
    Comma,
    Arrow,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub(crate) mnemonic: &'static str,
    /// With 0 for its constant. `None` is `nop`.
    pub(crate) opcode: Option<Opcode>,
    pub(crate) parts: &'static [Part],
}

impl Form {
    /// The operation, with `operand` giving the text of each operand in turn.
    pub(crate) fn spell(&self, mut operand: impl FnMut(Part) -> String) -> String {
        let branches = self.parts.contains(&Part::Label);
        let parts = self.parts.iter().map(|&part| match part {
            Part::Comma => ",".to_owned(),
            Part::Arrow if branches => " ->".to_owned(),
            Part::Arrow => " =>".to_owned(),
            _ => format!(" {}", operand(part)),
        });
        parts.fold(self.mnemonic.to_owned(), |text, part| text + &part)
    }

    pub(crate) fn example(&self) -> String {
        let (mut registers, mut labels) = (1.., 1..);
        self.spell(|part| match part {
            Part::Constant => "4".to_owned(),
            Part::Text => "\"text\"".to_owned(),
            Part::Label => format!("L{}", labels.next().unwrap_or(0)),
            _ => format!("r{}", registers.next().unwrap_or(0)),
        })
    }
}

/// Of two forms that mean the same, the one to print comes first.
pub(crate) fn forms(dialect: Dialect) -> Vec<Form> {
    use {BinaryOp::*, Part::*};
    const UNARY: &[Part] = &[Use, Arrow, Def];
    const BINARY: &[Part] = &[Use, Comma, Use, Arrow, Def];
    const IMMEDIATE: &[Part] = &[Use, Comma, Constant, Arrow, Def];
    let mut forms = vec![Form {
        mnemonic: "nop",
        opcode: None,
        parts: &[],
    }];
    let mut add = |mnemonic, opcode, parts| {
        forms.push(Form {
            mnemonic,
            opcode: Some(opcode),
            parts,
        })
    };

    let (and, or) = match dialect {
        Dialect::Rice => (LogicalAnd, LogicalOr),
        Dialect::Rutgers => (And, Or),
    };
    for (mnemonic, immediate, op) in [
        ("add", "addI", Add),
        ("sub", "subI", Sub),
        ("mult", "multI", Mul),
        ("div", "divI", Div),
        ("lshift", "lshiftI", Shl),
        ("rshift", "rshiftI", Shr),
        ("and", "andI", and),
        ("or", "orI", or),
        ("xor", "xorI", Xor),
    ] {
        add(mnemonic, Opcode::Binary(op), BINARY);
        add(immediate, Opcode::BinaryImm(op, 0), IMMEDIATE);
    }
    add("rsubI", Opcode::BinaryImm(ReverseSub, 0), IMMEDIATE);
    add("not", Opcode::BinaryImm(Eq, 0), UNARY);
    for op in [Lt, Le, Eq, Ne, Ge, Gt] {
        add(op.mnemonic(), Opcode::Binary(op), BINARY);
    }
    add("loadI", Opcode::Const(0), &[Constant, Arrow, Def]);
    add("i2i", Opcode::Copy, UNARY);
    for mnemonic in ["i2c", "c2i", "c2c"] {
        add(mnemonic, Opcode::Unary(UnaryOp::Extend8), UNARY);
    }
    for (access, loads, stores) in [
        (
            Access::Word,
            ["load", "loadAI", "loadAO"],
            ["store", "storeAI", "storeAO"],
        ),
        (
            Access::Char,
            ["cload", "cloadAI", "cloadAO"],
            ["cstore", "cstoreAI", "cstoreAO"],
        ),
    ] {
        let (load, store) = (Opcode::Load(access, 0), Opcode::Store(access, 0));
        add(loads[0], load, UNARY);
        add(loads[1], load, IMMEDIATE);
        add(loads[2], load, BINARY);
        add(stores[0], store, &[Use, Arrow, Use]);
        add(stores[1], store, &[Use, Arrow, Use, Comma, Constant]);
        add(stores[2], store, &[Use, Arrow, Use, Comma, Use]);
    }
    add("br", Opcode::Jump, &[Arrow, Label]);
    add("jumpI", Opcode::Jump, &[Arrow, Label]);
    add("cbr", Opcode::Branch, &[Use, Arrow, Label, Comma, Label]);
    add("halt", Opcode::Return, &[]);

    let mut add = |mnemonic, console, parts| add(mnemonic, Opcode::Console(console), parts);
    add("output", Console::Output(0), &[Constant]);
    add("coutput", Console::OutputChar(0), &[Constant]);
    add("read", Console::Read, &[Arrow, Def]);
    add("cread", Console::ReadChar, &[Arrow, Def]);
    add("write", Console::Write, &[Use]);
    add("cwrite", Console::WriteChar, &[Use]);
    add("out", Console::Out(StringId::new(0)), &[Text, Comma, Use]);
    if dialect == Dialect::Rutgers {
        add("outputAI", Console::Output(0), &[Use, Comma, Constant]);
    }
    forms
}

/// Takes the constant, or the number of the text, out of an opcode, and puts `new` in its place.
pub(crate) fn replace_constant(opcode: &mut Opcode, new: u32) -> u32 {
    use std::mem::replace;
    match opcode {
        Opcode::Const(bits) | Opcode::BinaryImm(_, bits) => replace(bits, new.into()) as u32,
        Opcode::Load(_, offset)
        | Opcode::Store(_, offset)
        | Opcode::Console(Console::Output(offset) | Console::OutputChar(offset)) => {
            replace(offset, new)
        }
        Opcode::Console(Console::Out(text)) => replace(text, StringId::from_u32(new)).as_u32(),
        _ => 0,
    }
}
