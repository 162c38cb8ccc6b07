//! Lines and their tokens. Any text has tokens, so every mistake is left to the parser to name.

use std::ops::Range;

pub(super) type Span = Range<usize>;
pub(super) type Parsed<T> = Result<T, Mistake>;

/// A parse error that has no line number yet.
pub(super) struct Mistake {
    pub(super) span: Span,
    pub(super) message: String,
}

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The span of each line without its ending, which is LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Span> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = text[start..].find(['\n', '\r']).map(|at| start + at);
        next = end.map(|end| end + 1 + usize::from(text[end..].starts_with("\r\n")));
        Some(start..end.unwrap_or(text.len()))
    })
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "_.$".contains(c))
}

/// A word, a quoted string, an arrow or a punctuation mark. It is empty at the end of a line.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn span(self) -> Span {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub(super) fn is_string(self) -> bool {
        self.text.starts_with('"')
    }

    pub(super) fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake {
            span: self.span(),
            message: message.into(),
        }
    }

    pub(super) fn expected(self, what: &str) -> Mistake {
        self.mistake(format!("expected {what}, but found {}", self.shown()))
    }

    /// The token for a message: short, and with nothing that a terminal would act on.
    pub(super) fn shown(self) -> String {
        const LONGEST: usize = 40;
        if self.text.is_empty() {
            return "the end of the line".into();
        }
        let mut chars = self.text.chars();
        let mut shown = String::new();
        for c in chars.by_ref().take(LONGEST) {
            match c {
                ' '..='~' => shown.push(c),
                _ => shown.extend(c.escape_debug()),
            }
        }
        format!("`{shown}{}`", chars.next().map_or("", |_| "..."))
    }

    /// An error for a name that is not among `known`, with the nearest one or else `remedy`.
    pub(super) fn unknown<'k>(
        self,
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
        remedy: &str,
    ) -> Mistake {
        let remedy = crate::spelling::did_you_mean(self.text, known).unwrap_or(remedy.into());
        self.mistake(format!("unknown {what} {}; {remedy}", self.shown()))
    }
}

/// What remains of one line.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    /// The whole text up to the end of the line, so that offsets are the caller's.
    text: &'a str,
    ahead: Token<'a>,
    /// The end of the last token taken.
    taken: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, line: Span) -> Self {
        let text = &text[..line.end];
        Self {
            text,
            ahead: scan(text, line.start),
            taken: line.start,
        }
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        self.taken = self.ahead.span().end;
        std::mem::replace(&mut self.ahead, scan(self.text, self.taken))
    }

    /// From `first` to the last token taken.
    pub(super) fn span_from(&self, first: Token) -> Span {
        first.start..self.taken
    }

    pub(super) fn at_end(&self) -> bool {
        self.ahead.text.is_empty()
    }

    /// Takes the next token if it is `text`, in any case.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.ahead.is(text);
        if found {
            self.take();
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.ahead.expected(&format!("`{text}`")))
    }

    pub(super) fn finish(&self) -> Parsed<()> {
        if self.at_end() {
            return Ok(());
        }
        let expected = "the end of the line (lists need `,`, results `=>` and comments `//`)";
        Err(self.ahead.expected(expected))
    }

    /// One or more items, with commas between them.
    pub(super) fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, BYTE_ORDER_MARK | '\u{200b}')
}

fn symbol_length(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'-' | b'=', b'>', ..] => Some(2),
        [b',' | b':' | b'{' | b'}' | b'[' | b']', ..] => Some(1),
        _ => None,
    }
}

/// The first token at or after `from`.
fn scan(text: &str, from: usize) -> Token<'_> {
    let rest = text[from..].trim_start_matches(is_space);
    if rest.is_empty() || rest.starts_with("//") {
        let (text, start) = ("", from);
        return Token { text, start };
    }
    let length = if rest.starts_with('"') {
        let mut escaped = false;
        let close = rest.bytes().skip(1).position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        close.map(|at| at + 2)
    } else {
        symbol_length(rest).or_else(|| {
            let ends_word = |&(at, c): &(usize, char)| {
                let rest = &rest[at..];
                is_space(c) || c == '"' || rest.starts_with("//") || symbol_length(rest).is_some()
            };
            rest.char_indices().find(ends_word).map(|(at, _)| at)
        })
    };
    Token {
        text: &rest[..length.unwrap_or(rest.len())],
        start: text.len() - rest.len(),
    }
}
