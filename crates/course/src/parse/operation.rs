//! Reads one operation.

use spillway_ir::VReg;

use super::names::{is_number, number, register};
use super::tokens::{Kind, Token};
use super::{Mistake, Parsed, Parser, mistake};
use crate::forms::{Form, Part, replace_constant};
use crate::listing::Operation;

/// In the textbook, but in none of Rice's simulators.
const TEXTBOOK_ONLY: [&str; 10] = [
    "jump", "tbl", "comp", "cbr_lt", "cbr_le", "cbr_eq", "cbr_ne", "cbr_ge", "cbr_gt", "rdivi",
];

impl<'a> Parser<'a> {
    /// The operation, and the labels that it leads to.
    pub(super) fn operation(&mut self) -> Parsed<(Operation, Vec<Token<'a>>)> {
        let word = self.take();
        let form = self.form(word).ok_or_else(|| self.unknown(word))?;
        let mut operation = Operation {
            opcode: form.opcode,
            uses: Default::default(),
            result: None,
            targets: Default::default(),
            span: word.span(),
        };
        let mut labels = Vec::new();
        for &part in form.parts {
            let token = self.peek();
            if !self.fits(part, token) {
                return Err(self.misfit(part, token, form));
            }
            self.take();
            operation.span.end = token.span().end;
            let mut constant = None;
            match part {
                Part::Use => operation.uses.push(self.register(token)),
                Part::Def => operation.result = Some(self.register(token)),
                Part::Constant => constant = Some(self.constant(token)?),
                Part::Text => {
                    let text = &token.text[1..token.text.len() - 1];
                    constant = Some(self.listing.strings.intern(text).as_u32());
                }
                Part::Label => labels.push(token),
                Part::Comma | Part::Arrow => {}
            }
            if let Some((opcode, constant)) = operation.opcode.as_mut().zip(constant) {
                replace_constant(opcode, constant);
            }
        }
        Ok((operation, labels))
    }

    fn form(&self, word: Token) -> Option<Form> {
        self.forms.get(&word.text.to_ascii_lowercase()).copied()
    }

    /// An operand may be on the next line, but what begins a statement there is none.
    pub(super) fn fits(&self, part: Part, token: Token) -> bool {
        let is_word = token.kind == Kind::Word && !self.at_definition();
        match part {
            Part::Use | Part::Def => {
                is_word && register(token.text).is_some() && self.form(token).is_none()
            }
            Part::Constant => token.kind == Kind::Symbol || is_word && is_number(token.text),
            Part::Label => is_word && !(token.opens_line && self.form(token).is_some()),
            Part::Text => token.kind == Kind::Text,
            Part::Comma => token.kind == Kind::Comma,
            Part::Arrow => token.kind == Kind::Arrow,
        }
    }

    fn misfit(&self, part: Part, token: Token, form: Form) -> Mistake {
        let expected = match part {
            Part::Use | Part::Def => "a register",
            Part::Constant => "a number",
            Part::Label => "a label",
            Part::Text => "text in double quotes",
            Part::Comma => "`,`",
            Part::Arrow => "an arrow",
        };
        let (mut span, mut found) = (token.span(), token.shown());
        if token.opens_line {
            let end = self.tokens[self.next - 1].span().end;
            (span, found) = (end..end, "the end of the line".to_owned());
        }
        let mut message = format!(
            "expected {expected}, but found {found}; write it like `{}`",
            form.example()
        );
        if matches!(part, Part::Use | Part::Def) && found.starts_with("`r") {
            message += ". A register is `r` and digits, `r` and letters, or `r_` and any name";
        }
        Mistake { span, message }
    }

    fn unknown(&self, word: Token) -> Mistake {
        let (shown, lower) = (word.shown(), word.text.to_ascii_lowercase());
        let mnemonics = self.forms.values().map(|form| form.mnemonic);
        let nearest = spillway_ir::spelling::did_you_mean(word.text, mnemonics);
        let message = match nearest {
            _ if word.text == "#" || word.text == "/" || word.kind == Kind::Semicolon => {
                format!("unexpected {shown}; a comment starts with `//`")
            }
            _ if word.text == "." => {
                "unexpected `.`; a file in Spillway's own ILOC begins with `.iloc 1`".to_owned()
            }
            _ if word.text.contains(char::REPLACEMENT_CHARACTER) => {
                "this character is not UTF-8; retype it, or save the file as UTF-8".to_owned()
            }
            _ if lower == "outputai" => "`outputAI` needs --dialect rutgers".to_owned(),
            _ if TEXTBOOK_ONLY.contains(&lower.as_str()) => format!(
                "{shown} is not in Rice's simulators; use `cmp_LT` and its kin, `cbr` and `br`"
            ),
            Some(remedy)
                if word.kind == Kind::Word
                    && register(word.text).is_none_or(|_| lower.len() > 3) =>
            {
                format!("unknown operation {shown}; {remedy}")
            }
            _ if word.opens_line && word.kind == Kind::Word => {
                format!("unknown operation {shown}; if it is a label, add a `:`")
            }
            _ => {
                format!("expected an operation, but found {shown}; remove it, or put it after `//`")
            }
        };
        mistake(word, message)
    }

    fn register(&mut self, token: Token) -> VReg {
        let entry = self
            .registers
            .entry(register(token.text).unwrap_or_default());
        *entry.or_insert_with_key(|name| self.listing.registers.push(name.clone()))
    }

    pub(super) fn constant(&self, token: Token) -> Parsed<u32> {
        let shown = token.shown();
        let Some(name) = token.text.strip_prefix('@') else {
            let message = || format!("expected a number that fits 32 bits, but found {shown}");
            return number(token.text).ok_or_else(|| mistake(token, message()));
        };
        let value = self.defined.get(name).or_else(|| self.symbols.get(name));
        value.ok_or_else(|| {
            let name = shown.trim_matches(['`', '@']);
            mistake(token, format!("{shown} has no value; give it one with --define {name}=N, or a line `{name} <- N`"))
        })
    }
}
