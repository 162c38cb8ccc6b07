//! Registers, labels and symbols, in any letter case.

use rustc_hash::FxHashMap;

use super::tokens::is_minus;

/// Names that are looked up as written, or else in any case if only one then fits.
pub(super) struct Scope<T> {
    exact: FxHashMap<String, T>,
    folded: FxHashMap<String, Option<T>>,
}

impl<T: Copy> Scope<T> {
    pub(super) fn new() -> Self {
        Self {
            exact: FxHashMap::default(),
            folded: FxHashMap::default(),
        }
    }

    /// Whether the name is new. If not, it keeps its old value.
    pub(super) fn define(&mut self, name: &str, value: T) -> bool {
        if self.exact.contains_key(name) {
            return false;
        }
        self.exact.insert(name.to_owned(), value);
        let folded = self.folded.entry(name.to_lowercase());
        folded
            .and_modify(|value| *value = None)
            .or_insert(Some(value));
        true
    }

    pub(super) fn get(&self, name: &str) -> Option<T> {
        let exact = self.exact.get(name).copied();
        exact.or_else(|| *self.folded.get(&name.to_lowercase())?)
    }
}

/// The one spelling of a register: `r17`, `r_any_name2` or `rletters`.
///
/// A word such as `ra2` is none, since it is far likelier a slip than a name.
pub(super) fn register(word: &str) -> Option<String> {
    let rest = word
        .strip_prefix(['r', 'R'])
        .filter(|rest| !rest.is_empty())?;
    if rest.bytes().all(|byte| byte.is_ascii_digit()) {
        let digits = rest.trim_start_matches('0');
        return Some(format!("r{digits:0>1}"));
    }
    let is_named = rest.starts_with('_') || rest.chars().all(char::is_alphabetic);
    is_named.then(|| word.to_lowercase())
}

/// Whether the word is decimal digits, perhaps after a sign.
pub(super) fn is_number(word: &str) -> bool {
    let digits = word
        .strip_prefix(|c| is_minus(c) || c == '+')
        .unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The bits of a decimal number that fits 32 of them, signed or not.
pub fn number(word: &str) -> Option<u32> {
    let value: i64 = word.replace(is_minus, "-").parse().ok()?;
    u32::try_from(value)
        .ok()
        .or(i32::try_from(value).ok().map(i32::cast_unsigned))
}
