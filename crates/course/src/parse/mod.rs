//! Text to listings.
//!
//! As in Rice's simulators, a newline is only a separator. But a mistake costs the rest of its
//! line and no more, so that one run reports every wrong line.

mod foreign;
mod names;
mod operation;
mod tokens;

use std::ops::Range;

use rustc_hash::FxHashMap;
use spillway_ir::{DataSegment, VReg};

use self::names::Scope;
pub use self::names::number;
use self::tokens::{Kind, Token, tokens};
use crate::forms::{Dialect, Form, Part, forms};
use crate::listing::{Instruction, Listing};

/// Far more than any machine issues at once.
const MAX_BUNDLE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
}

type Parsed<T> = Result<T, Mistake>;

/// What reading a file depends on besides the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading<'a> {
    pub dialect: Dialect,
    /// Values of symbols, which override the file's. The last for a name counts.
    pub defines: &'a [(String, i32)],
}

/// The mistakes come in the order of the text.
pub fn parse(text: &str, reading: Reading) -> Result<Listing, Vec<Mistake>> {
    let mut parser = Parser::new(text, reading);
    if let Some(refusal) = foreign::refusal(&parser.tokens) {
        return Err(vec![refusal]);
    }
    parser.statements();
    if parser.listing.instructions.is_empty() && parser.mistakes.is_empty() {
        let message = "the file has no operations; a program needs at least one".to_owned();
        parser.mistakes.push(Mistake {
            span: 0..0,
            message,
        });
    }
    parser.finish()
}

/// Reads a file of `dis` and `dcs` lines. `None` if the text does not begin as one.
pub fn parse_data(text: &str) -> Option<Result<Vec<DataSegment>, Vec<Mistake>>> {
    let mut parser = Parser::new(text, Reading::default());
    if !is_directive(parser.peek()) {
        return None;
    }
    parser.statements();
    if let Some(instruction) = parser.listing.instructions.first() {
        parser.mistakes.push(Mistake {
            span: instruction[0].span.clone(),
            message: "a data file holds only `dis` and `dcs` lines".to_owned(),
        });
    }
    Some(parser.finish().map(|listing| listing.data))
}

fn mistake(token: Token, message: impl Into<String>) -> Mistake {
    Mistake {
        span: token.span(),
        message: message.into(),
    }
}

fn is_directive(token: Token) -> bool {
    ["dis", "dcs"]
        .iter()
        .any(|word| token.text.eq_ignore_ascii_case(word))
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// By mnemonic, in lower case.
    forms: FxHashMap<String, Form>,
    registers: FxHashMap<String, VReg>,
    /// The symbols of `--define`, and those of the file.
    defined: Scope<u32>,
    symbols: Scope<u32>,
    labels: Scope<usize>,
    /// Each use of a label, with its instruction and its operation there.
    branches: Vec<(usize, usize, Token<'a>)>,
    /// The `[` that is still open, and the operations since.
    bundle: Option<(Token<'a>, Instruction)>,
    listing: Listing,
    mistakes: Vec<Mistake>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, reading: Reading) -> Self {
        let forms = forms(reading.dialect).into_iter();
        let mut parser = Self {
            tokens: tokens(text),
            next: 0,
            forms: forms
                .map(|form| (form.mnemonic.to_ascii_lowercase(), form))
                .collect(),
            registers: FxHashMap::default(),
            defined: Scope::new(),
            symbols: Scope::new(),
            labels: Scope::new(),
            branches: Vec::new(),
            bundle: None,
            listing: Listing::default(),
            mistakes: Vec::new(),
        };
        for (name, value) in reading.defines.iter().rev() {
            parser.defined.define(name, value.cast_unsigned());
        }
        // A symbol may be used above its line.
        for &[name, assign, value] in parser.tokens.array_windows() {
            if assign.kind == Kind::Assign
                && !parser
                    .symbols
                    .define(name.text, number(value.text).unwrap_or(0))
            {
                parser.mistakes.push(mistake(
                    name,
                    format!("{} already has a value; remove one", name.shown()),
                ));
            }
        }
        parser
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    /// Whether a label or a symbol is defined next.
    fn at_definition(&self) -> bool {
        let second = self.tokens.get(self.next + 1).map(|token| token.kind);
        self.peek().kind == Kind::Word && matches!(second, Some(Kind::Colon | Kind::Assign))
    }

    fn statements(&mut self) {
        while self.peek().kind != Kind::End {
            if let Err(mistake) = self.statement() {
                self.mistakes.push(mistake);
                self.skip_line();
            }
        }
        self.require_closed();
    }

    fn skip_line(&mut self) {
        while !self.peek().opens_line {
            if self.take().kind == Kind::Close {
                self.close_bundle();
            }
        }
    }

    fn statement(&mut self) -> Parsed<()> {
        let first = self.peek();
        match first.kind {
            _ if self.at_definition() => self.definition()?,
            _ if is_directive(first) => self.directive()?,
            Kind::Open => {
                self.require_closed();
                self.bundle = Some((self.take(), Instruction::new()));
            }
            Kind::Semicolon if self.bundle.is_some() => _ = self.take(),
            Kind::Close if self.bundle.is_some() => {
                self.take();
                if !self.close_bundle() && self.mistakes.is_empty() {
                    return Err(mistake(first, "this bundle is empty; put a `nop` in it"));
                }
            }
            _ => self.add_operation()?,
        }
        Ok(())
    }

    fn definition(&mut self) -> Parsed<()> {
        self.require_closed();
        let (name, sign) = (self.take(), self.take());
        if sign.kind == Kind::Assign {
            let value = self.take();
            let message = || {
                format!(
                    "a symbol takes a number that fits 32 bits, like `{} <- 4`",
                    name.text
                )
            };
            return number(value.text)
                .map(drop)
                .ok_or_else(|| mistake(sign, message()));
        }
        if !self
            .labels
            .define(name.text, self.listing.instructions.len())
        {
            let message = format!("{} is already a label; rename one", name.shown());
            self.mistakes.push(mistake(name, message));
        }
        Ok(())
    }

    /// `dis ADDRESS words...` or `dcs ADDRESS characters...`
    fn directive(&mut self) -> Parsed<()> {
        let word = self.take();
        if !self.listing.instructions.is_empty() {
            return Err(mistake(
                word,
                "data must come before the first operation; move this line up",
            ));
        }
        if self.peek().opens_line {
            return Err(mistake(
                word,
                "an address must follow, as in `dis 1024 1 2 3`",
            ));
        }
        let place = self.take();
        let (address, mut bytes) = (self.constant(place)?, Vec::new());
        let mut line = format!("{} {address}", word.text.to_ascii_lowercase());
        if word.text.eq_ignore_ascii_case("dis") {
            if !address.is_multiple_of(4) {
                return Err(mistake(place, "a word's address must be a multiple of 4"));
            }
            while self.fits(Part::Constant, self.peek()) {
                let token = self.take();
                let value = self.constant(token)?;
                bytes.extend(value.to_be_bytes());
                line += &format!(" {}", value.cast_signed());
            }
        } else {
            while !self.peek().opens_line {
                let follows_space = self.tokens[self.next - 1].span().end < self.peek().start;
                let token = self.take();
                if let Some(first) = token.text.chars().next().filter(|_| follows_space) {
                    let byte = u8::try_from(first).ok().filter(u8::is_ascii);
                    bytes.push(
                        byte.ok_or_else(|| mistake(token, "`dcs` takes ASCII characters only"))?,
                    );
                    line += &format!(" {first}");
                }
            }
        }
        self.listing.data.push(DataSegment { address, bytes });
        self.listing.directives.push(line);
        Ok(())
    }

    fn add_operation(&mut self) -> Parsed<()> {
        let (operation, labels) = self.operation()?;
        let others = self.bundle.as_ref().map_or(&[][..], |(_, others)| others);
        let clash = others.iter().find_map(|other| match operation.result {
            _ if others.len() >= MAX_BUNDLE => Some("this bundle is too long; is a `]` missing?"),
            Some(_) if other.result == operation.result => {
                Some("two operations of this bundle write one register; split it")
            }
            _ if other.is_terminator() && operation.is_terminator() => {
                Some("two operations of this bundle branch; split it")
            }
            _ => None,
        });
        if let Some(message) = clash {
            return Err(Mistake {
                span: operation.span,
                message: message.to_owned(),
            });
        }
        let (instruction, position) = (self.listing.instructions.len(), others.len());
        self.branches.extend(
            labels
                .into_iter()
                .map(|label| (instruction, position, label)),
        );
        match &mut self.bundle {
            Some((_, operations)) => operations.push(operation),
            None => self.listing.instructions.push([operation].into()),
        }
        Ok(())
    }

    /// Whether it held any operation.
    fn close_bundle(&mut self) -> bool {
        let bundle = self.bundle.take().map(|(_, operations)| operations);
        let bundle = bundle.filter(|operations| !operations.is_empty());
        bundle
            .map(|operations| self.listing.instructions.push(operations))
            .is_some()
    }

    fn require_closed(&mut self) {
        if let Some((open, _)) = self.bundle {
            self.mistakes
                .push(mistake(open, "this bundle is not closed; add a `]`"));
            self.close_bundle();
        }
    }

    fn finish(mut self) -> Result<Listing, Vec<Mistake>> {
        for (instruction, position, label) in self.branches {
            match self.labels.get(label.text) {
                Some(target) => self.listing.instructions[instruction][position]
                    .targets
                    .push(target),
                None => {
                    let shown = label.shown();
                    let message = format!(
                        "there is no label {shown}; define it, with a `:`, before an operation"
                    );
                    self.mistakes.push(mistake(label, message));
                }
            }
        }
        if self.mistakes.is_empty() {
            return Ok(self.listing);
        }
        self.mistakes.sort_by_key(|mistake| mistake.span.start);
        Err(self.mistakes)
    }
}
