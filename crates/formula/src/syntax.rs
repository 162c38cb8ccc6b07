//! Checks a formula token by token, and spells it for exmex.
//!
//! There each operand is a variable of its own, and `pow(a,b)` is `((a) pow (b))`, since exmex
//! misreads nested calls of two arguments.

use std::ops::Range as Span;

use spillway_ir::spelling::{did_you_mean, suggestion};

use crate::operators::FUNCTIONS;
use crate::range::Range;

/// Of a formula, where each range counts as the longest number that could take its place.
pub const MOST_CHARACTERS: usize = 4000;
const LONGEST_NUMBER: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormulaError {
    #[error("the formula is longer than {MOST_CHARACTERS} characters; shorten it")]
    TooLong,
    /// `span` counts the bytes of `text`.
    #[error("{problem}\n    {text}\n    {}", carets(text, span))]
    At {
        problem: String,
        text: String,
        span: Span<usize>,
    },
}

fn carets(text: &str, span: &Span<usize>) -> String {
    let [before, within] = [0..span.start, span.clone()].map(|it| text[it].chars().count());
    " ".repeat(before) + &"^".repeat(within.max(1))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Feature(usize),
    Number(f64),
}

#[derive(Debug, Default)]
pub(crate) struct Syntax {
    /// Without spaces, and in lower case.
    pub(crate) text: String,
    pub(crate) for_exmex: String,
    pub(crate) operands: Vec<Operand>,
    /// Each with its place in `text`.
    pub(crate) ranges: Vec<(Span<usize>, Range)>,
}

/// A bracket that is not yet closed.
struct Bracket {
    at: usize,
    function: Option<(&'static str, usize)>,
    arguments: usize,
    /// [`Reader::has_compared`] outside it.
    had_compared: bool,
}

struct Reader<'a> {
    text: &'a str,
    features: &'a [&'static str],
    /// The token in hand.
    span: Span<usize>,
    open: Vec<Bracket>,
    /// Since the innermost bracket or comma.
    has_compared: bool,
    syntax: Syntax,
}

impl Syntax {
    pub(crate) fn read(text: &str, features: &[&'static str]) -> Result<Self, FormulaError> {
        if text.len() + LONGEST_NUMBER * text.matches('{').count() > MOST_CHARACTERS {
            return Err(FormulaError::TooLong);
        }
        let text = text.replace(char::is_whitespace, " ").to_ascii_lowercase();
        let mut reader = Reader {
            text: &text,
            features,
            span: 0..0,
            open: Vec::new(),
            has_compared: false,
            syntax: Syntax::default(),
        };
        match reader.formula() {
            Ok(()) => Ok(reader.syntax),
            Err(problem) => Err(FormulaError::At {
                problem,
                span: reader.span,
                text,
            }),
        }
    }
}

impl<'a> Reader<'a> {
    /// It is empty at the end.
    fn next_token(&mut self) -> &'a str {
        let rest = self.text[self.span.end..].trim_start();
        let is_word = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let continues = |&(at, c): &(usize, char)| {
            is_word(c) || is_number && "+-".contains(c) && rest[..at].ends_with('e')
        };
        let length = match rest.chars().next() {
            None => 0,
            Some('{') => rest.find('}').map_or(rest.len(), |at| at + 1),
            _ if ["**", "<=", ">="].iter().any(|it| rest.starts_with(it)) => 2,
            Some(c) if is_word(c) => rest.char_indices().take_while(continues).count(),
            Some(c) => c.len_utf8(),
        };
        let start = self.text.len() - rest.len();
        self.span = start..start + length;
        &rest[..length]
    }

    fn emit(&mut self, shown: &str, for_exmex: &str) {
        self.syntax.text += shown;
        self.syntax.for_exmex += for_exmex;
    }

    fn formula(&mut self) -> Result<(), String> {
        loop {
            self.operand()?;
            let mut token = self.next_token();
            while token == ")" {
                self.close()?;
                token = self.next_token();
            }
            match token {
                "+" | "-" | "*" | "/" => self.emit(token, token),
                "<" | ">" | "<=" | ">=" => self.compare(token)?,
                "," => self.next_argument()?,
                "^" | "**" => return Err("a power is written `pow(a, b)`".to_owned()),
                "" => break,
                _ => return Err("an operator must come here: one of + - * / < > <= >=".to_owned()),
            }
        }
        self.open.last().map_or(Ok(()), |bracket| {
            self.span = bracket.at..bracket.at + 1;
            Err("this bracket is not closed; add a `)`".to_owned())
        })
    }

    fn compare(&mut self, operator: &str) -> Result<(), String> {
        // Python and C would read a chain differently.
        if std::mem::replace(&mut self.has_compared, true) {
            return Err("comparisons cannot be chained; write `(a < b) * (b < c)`".to_owned());
        }
        self.emit(operator, operator);
        Ok(())
    }

    /// With the signs, functions and brackets before it.
    fn operand(&mut self) -> Result<(), String> {
        loop {
            let token = self.next_token();
            let function = FUNCTIONS.into_iter().find(|it| it.0 == token);
            if token == "-" {
                self.emit(token, token);
            } else if token == "(" || function.is_some() {
                self.open(function)?;
            } else {
                return self.leaf(token);
            }
        }
    }

    fn leaf(&mut self, token: &str) -> Result<(), String> {
        let (operand, shown) = match token.chars().next() {
            Some('{') => {
                let range = token[1..].strip_suffix('}').and_then(Range::parse);
                let range =
                    range.ok_or("a range is two numbers, the lower first, as in `{0..1}`")?;
                let (start, shown) = (self.syntax.text.len(), range.show());
                self.syntax.ranges.push((start..start + shown.len(), range));
                (Operand::Number(f64::NAN), shown)
            }
            Some('0'..='9' | '.') => {
                let number = token.parse().map_err(|_| {
                    "this is not a number; write one as `2`, `0.5` or `1e-3`, and a range as `{0..1}`"
                })?;
                (Operand::Number(number), token.to_owned())
            }
            Some('a'..='z' | '_') => (Operand::Feature(self.feature(token)?), token.to_owned()),
            _ => return Err("a feature, a number or a function must come here".to_owned()),
        };
        // exmex orders its variables by name.
        let variable = format!("{{{:05}}}", self.syntax.operands.len());
        self.syntax.operands.push(operand);
        self.emit(&shown, &variable);
        Ok(())
    }

    fn feature(&self, name: &str) -> Result<usize, String> {
        let (features, functions) = (self.features.iter().copied(), FUNCTIONS.map(|it| it.0));
        let is_called = self.text[self.span.end..].trim_start().starts_with('(');
        features.clone().position(|it| it == name).ok_or_else(|| {
            if is_called {
                return format!(
                    "there is no function `{name}`; {}",
                    suggestion(name, functions)
                );
            }
            // A hyphen, as in the names of parameters, ends a name.
            let stem = features
                .clone()
                .find(|it| it.split('_').next() == Some(name));
            let remedy = stem.and_then(|whole| did_you_mean(whole, [whole]));
            let remedy = remedy.unwrap_or_else(|| suggestion(name, features));
            format!("this allocator has no feature `{name}`; {remedy}")
        })
    }

    fn open(&mut self, function: Option<(&'static str, usize)>) -> Result<(), String> {
        match function {
            None => self.emit("(", "("),
            Some((name, arguments)) => {
                if self.next_token() != "(" {
                    return Err(format!("`{name}` is a function; put a `(` here"));
                }
                self.emit(name, if arguments == 1 { name } else { "(" });
                self.emit("(", "(");
            }
        }
        self.open.push(Bracket {
            at: self.span.start,
            function,
            arguments: 1,
            had_compared: std::mem::take(&mut self.has_compared),
        });
        Ok(())
    }

    fn next_argument(&mut self) -> Result<(), String> {
        let function = self.open.last().and_then(|bracket| bracket.function);
        let (Some((name, wanted)), Some(bracket)) = (function, self.open.last_mut()) else {
            return Err("a comma only separates arguments; a fraction is written `0.5`".to_owned());
        };
        bracket.arguments += 1;
        self.has_compared = false;
        if bracket.arguments > wanted {
            return Err(takes(name, wanted));
        }
        self.emit(",", &format!(") {name} ("));
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let bracket = self.open.pop();
        let bracket = bracket.ok_or("this bracket closes nothing; remove it")?;
        self.has_compared = bracket.had_compared;
        match bracket.function {
            Some((name, wanted)) if bracket.arguments < wanted => return Err(takes(name, wanted)),
            _ => self.emit(")", &")".repeat(bracket.arguments)),
        }
        Ok(())
    }
}

fn takes(function: &str, arguments: usize) -> String {
    match arguments {
        1 => format!("`{function}` takes one argument, as in `{function}(a)`"),
        _ => format!("`{function}` takes two arguments, as in `{function}(a, b)`"),
    }
}
