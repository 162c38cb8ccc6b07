//! Typed values out of a TOML document. A wrong one is noted with its place and reads as absent,
//! so that one pass finds every mistake.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use spillway_ir::MachineKind;
use spillway_ir::spelling::suggestion;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, find_machine};

pub(super) type Value<'a> = &'a Spanned<DeValue<'a>>;

/// A table whose keys have been checked.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a>(pub(super) &'a DeTable<'a>);

impl<'a> Keys<'a> {
    pub(super) fn get(self, key: &str) -> Option<Value<'a>> {
        self.0.get(key)
    }

    /// The elements of the key's value, or none if the key is absent.
    pub(super) fn each(self, key: &str) -> &'a [Spanned<DeValue<'a>>] {
        self.get(key).map_or(&[], elements)
    }

    // As the reader's methods of these names, for a key that may be absent.

    pub(super) fn text(self, reader: &mut Reader, key: &str) -> Option<String> {
        reader.text(self.get(key)?).map(str::to_owned)
    }

    pub(super) fn texts(self, reader: &mut Reader, key: &str) -> Vec<String> {
        let texts = self.each(key).iter().filter_map(|it| reader.text(it));
        texts.map(str::to_owned).collect()
    }

    pub(super) fn flag(self, reader: &mut Reader, key: &str) -> Option<bool> {
        reader.flag(self.get(key)?)
    }

    pub(super) fn number<T>(
        self,
        reader: &mut Reader,
        key: &str,
        of: RangeInclusive<T>,
    ) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        reader.number(self.get(key)?, of)
    }

    /// The key is also the noun for its choices.
    pub(super) fn choice<T: Copy>(
        self,
        reader: &mut Reader,
        key: &str,
        of: &[(&str, T)],
    ) -> Option<T> {
        reader.choice(self.get(key)?, key, of)
    }
}

/// The elements of a list. Any other value stands for the list of itself.
pub(super) fn elements(value: Value<'_>) -> &[Spanned<DeValue<'_>>] {
    match value.get_ref() {
        DeValue::Array(array) => array,
        _ => std::slice::from_ref(value),
    }
}

#[derive(Default)]
pub(super) struct Reader {
    pub(super) mistakes: Vec<Diagnostic>,
    pub(super) is_trusted: bool,
    /// How many files list this one among their programs, each inside the last.
    pub(super) depth: usize,
}

impl Reader {
    pub(super) fn note(&mut self, span: Range<usize>, message: impl Display) {
        let message = message.to_string();
        self.mistakes.push(Diagnostic { span, message });
    }

    pub(super) fn refuse<T>(&mut self, value: Value, message: impl Display) -> Option<T> {
        self.note(value.span(), message);
        None
    }

    pub(super) fn accept<T>(&mut self, value: Value, read: Result<T, impl Display>) -> Option<T> {
        read.map_or_else(|error| self.refuse(value, error), Some)
    }

    pub(super) fn keys<'a>(&mut self, table: &'a DeTable<'a>, known: &[&str]) -> Keys<'a> {
        for key in table.keys() {
            let name: &str = key.get_ref();
            if known.contains(&name) {
                continue;
            }
            let remedy = if super::top_keys().contains(&name) {
                "move it above the first line in [brackets]".to_owned()
            } else {
                suggestion(name, known.iter().copied())
            };
            self.note(
                key.span(),
                format!("there is no key `{name}` here; {remedy}"),
            );
        }
        Keys(table)
    }

    pub(super) fn table<'a>(&mut self, value: Value<'a>, known: &[&str]) -> Option<Keys<'a>> {
        match value.get_ref() {
            DeValue::Table(table) => Some(self.keys(table, known)),
            _ => {
                let keys = known.join(", ");
                self.refuse(
                    value,
                    format!("this must be a table, with any of the keys {keys}"),
                )
            }
        }
    }

    pub(super) fn text<'a>(&mut self, value: Value<'a>) -> Option<&'a str> {
        let text = value.get_ref().as_str();
        self.accept(value, text.ok_or("this must be text, in quotes"))
    }

    pub(super) fn flag(&mut self, value: Value) -> Option<bool> {
        let flag = value.get_ref().as_bool();
        self.accept(
            value,
            flag.ok_or("this must be true or false, without quotes"),
        )
    }

    pub(super) fn number<T>(&mut self, value: Value, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let number = integer(value).and_then(|number| T::try_from(number).ok());
        let (least, most) = (range.start(), range.end());
        let quotes = if value.get_ref().is_str() {
            ", without quotes"
        } else {
            ""
        };
        let wrong = || format!("this must be a whole number from {least} to {most}{quotes}");
        self.accept(
            value,
            number.filter(|n| range.contains(n)).ok_or_else(wrong),
        )
    }

    /// Text, a whole number or a Boolean, as it would be typed on the command line.
    pub(super) fn word(&mut self, value: Value) -> Option<String> {
        let word = match value.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Boolean(flag) => Some(flag.to_string()),
            _ => integer(value).map(|number| number.to_string()),
        };
        self.accept(
            value,
            word.ok_or("this must be a whole number, true, false, or text in quotes"),
        )
    }

    /// What the value names among `choices`, each of which is a `noun`.
    pub(super) fn choice<T: Copy>(
        &mut self,
        value: Value,
        noun: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let text = self.text(value)?;
        let found = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let wrong = || {
            let remedy = suggestion(text, choices.iter().map(|choice| choice.0));
            format!("there is no {noun} `{text}`; {remedy}")
        };
        self.accept(value, found.map(|choice| choice.1).ok_or_else(wrong))
    }

    /// Built-in machines, and files in `folder`.
    pub(super) fn machines(&mut self, value: Value, folder: &Path) -> Vec<MachineKind> {
        self.list(value, |reader, value| {
            let found = find_machine(reader.text(value)?, folder);
            reader.accept(value, found.map_err(|error| error.in_brief()))
        })
    }

    pub(super) fn require_elements(&mut self, value: Value) {
        if elements(value).is_empty() {
            self.note(
                value.span(),
                "this list is empty; add a value, or leave the key out",
            );
        }
    }

    /// The right elements of a list that must have some, and none twice.
    pub(super) fn list<'a, T: std::fmt::Debug>(
        &mut self,
        value: Value<'a>,
        mut element: impl FnMut(&mut Self, Value<'a>) -> Option<T>,
    ) -> Vec<T> {
        self.require_elements(value);
        // Debug text stands in for an order, which not every kind of element has.
        let (mut list, mut seen) = (Vec::new(), BTreeSet::new());
        for value in elements(value) {
            match element(self, value) {
                Some(read) if seen.insert(format!("{read:?}")) => list.push(read),
                Some(_) => self.note(value.span(), "this is listed twice; keep one"),
                None => {}
            }
        }
        list
    }
}

fn integer(value: Value) -> Option<i128> {
    let integer = value.get_ref().as_integer()?;
    i128::from_str_radix(integer.as_str(), integer.radix()).ok()
}
