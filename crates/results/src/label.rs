//! The name by which a LaTeX document refers to a table.

use std::fmt;
use std::str::FromStr;

/// The argument of `\label`. It holds nothing that TeX would obey.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(String);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a label has only ASCII letters, digits, `:`, `-`, `_` and `.`, as in \"tab:spill-code\"")]
pub struct BadLabel;

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

impl Label {
    /// `tab:NAME`, with the code point of any character that a label cannot hold.
    pub fn of_report(name: &str) -> Self {
        let spell = |c: char| match is_plain(c) {
            true => c.to_string(),
            false => format!("U{:04X}", u32::from(c)),
        };
        Self(format!(
            "tab:{}",
            String::from_iter(name.chars().map(spell))
        ))
    }

    /// For a report's table with that number, from 1. The first has the report's own label.
    #[must_use]
    pub fn numbered(&self, number: usize) -> Self {
        match number {
            1 => self.clone(),
            _ => Self(format!("{self}:{number}")),
        }
    }
}

impl FromStr for Label {
    type Err = BadLabel;

    fn from_str(text: &str) -> Result<Self, BadLabel> {
        let is_safe = !text.is_empty() && text.chars().all(|c| is_plain(c) || c == ':');
        is_safe.then(|| Self(text.to_owned())).ok_or(BadLabel)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
