//! Tokens. Any text has them, so every mistake is left to the parser to name.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Letters, digits and `_`, perhaps after a sign.
    Word,
    /// `@name`
    Symbol,
    /// With its quotes.
    Text,
    Comma,
    Colon,
    Semicolon,
    Arrow,
    /// `<-`
    Assign,
    Open,
    Close,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
    /// Whether no token precedes it on its line.
    pub(super) opens_line: bool,
}

impl Token<'_> {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// For a message: short, and with nothing that a terminal would act on.
    pub(super) fn shown(self) -> String {
        let start: String = self.text.chars().take(40).collect();
        format!("`{}`", start.escape_debug()).replace("\\\"", "\"")
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_space(c: char) -> bool {
    // The last is the end-of-file mark of DOS.
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(super) fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2212}')
}

/// The last is [`Kind::End`].
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut opens_line) = (Vec::new(), text, true);
    loop {
        let after_space = rest.trim_start_matches(is_space);
        opens_line |= rest[..rest.len() - after_space.len()].contains(['\n', '\r']);
        rest = after_space;
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
            continue;
        }
        let (kind, length) = scan(rest);
        tokens.push(Token {
            kind,
            text: &rest[..length],
            start: text.len() - rest.len(),
            opens_line: opens_line || kind == Kind::End,
        });
        if kind == Kind::End {
            return tokens;
        }
        (rest, opens_line) = (&rest[length..], false);
    }
}

/// The first token's kind and length.
fn scan(text: &str) -> (Kind, usize) {
    let Some(first) = text.chars().next() else {
        return (Kind::End, 0);
    };
    let (width, rest) = (first.len_utf8(), &text[first.len_utf8()..]);
    let word = || text.len() - rest.trim_start_matches(is_word).len();
    match first {
        '=' | '-' if rest.starts_with('>') => (Kind::Arrow, 2),
        '<' if rest.starts_with('-') => (Kind::Assign, 2),
        '⇒' | '→' => (Kind::Arrow, width),
        ',' => (Kind::Comma, 1),
        ':' => (Kind::Colon, 1),
        ';' => (Kind::Semicolon, 1),
        '[' => (Kind::Open, 1),
        ']' => (Kind::Close, 1),
        '@' => (Kind::Symbol, word()),
        '"' => match rest.find(['"', '\n', '\r']) {
            Some(end) if rest[end..].starts_with('"') => (Kind::Text, end + 2),
            _ => (Kind::Stray, 1),
        },
        _ if is_word(first) => (Kind::Word, word()),
        _ if (is_minus(first) || first == '+') && rest.starts_with(is_word) => (Kind::Word, word()),
        _ => (Kind::Stray, width),
    }
}
