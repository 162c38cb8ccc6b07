//! Which routines `--routines`, `--exclude` and `--all-routines` choose.

use std::collections::BTreeSet;

use spillway_ir::spelling::suggestion;
use spillway_ir::{Program, RoutineId};
use wildmatch::WildMatch;

use crate::{Error, RoutineChoice};

pub struct Selection {
    wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
    all_routines: bool,
    recorded: BTreeSet<String>,
}

impl Selection {
    pub fn new(choice: &RoutineChoice) -> Self {
        let patterns = |lists: &[String]| {
            let pieces = lists
                .iter()
                .flat_map(|list| split_outside_brackets(list, ','));
            pieces
                .map(str::trim)
                .filter(|piece| !piece.is_empty())
                .map(Pattern::new)
                .collect()
        };
        Self {
            wanted: patterns(&choice.routines),
            unwanted: patterns(&choice.exclude),
            all_routines: choice.all_routines,
            recorded: choice.recorded.clone(),
        }
    }

    /// A pattern matches a routine by its own name or by an alias. Without patterns, the user's own
    /// routines are wanted.
    pub fn keeps(&self, program: &Program, id: RoutineId) -> bool {
        let any = |patterns: &[Pattern]| {
            program
                .names(id)
                .any(|name| patterns.iter().any(|pattern| pattern.matches(name)))
        };
        let is_wanted = match self.wanted[..] {
            [] => {
                self.all_routines
                    || !program.library.contains(&id)
                    || self.recorded.contains(&program.routines[id].name)
            }
            _ => any(&self.wanted),
        };
        is_wanted && !any(&self.unwanted)
    }

    /// As [`Self::require_matches`], of one program's routines.
    pub fn require_in(&self, program: &Program) -> Result<(), Error> {
        self.require_matches(program.routines.keys().flat_map(|id| program.names(id)))
    }

    /// A pattern of `--routines` that matches none of the names is a slip.
    pub(crate) fn require_matches<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<(), Error> {
        let names = Vec::from_iter(names);
        let is_idle = |pattern: &&Pattern| !names.iter().any(|name| pattern.matches(name));
        match self.wanted.iter().find(is_idle) {
            Some(Pattern { text, .. }) => Err(Error::NoMatch {
                pattern: text.clone(),
                remedy: suggestion(text, names),
            }),
            None => Ok(()),
        }
    }
}

pub(crate) struct Pattern {
    text: String,
    exact: WildMatch,
    any_case: WildMatch,
}

impl Pattern {
    pub(crate) fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            exact: WildMatch::new(text),
            any_case: WildMatch::new_case_insensitive(text),
        }
    }

    /// A name also matches as its source spells it: a Fortran one in any case, with or without f2c's
    /// `_`, and a C++ one without its result, its parameters, or its template's arguments too.
    pub(crate) fn matches(&self, name: &str) -> bool {
        let fortran_forms = [name, name.trim_end_matches('_')];
        if name.ends_with('_') && fortran_forms.iter().any(|it| self.any_case.matches(it)) {
            return true;
        }
        let mut forms = vec![name];
        if let Some(head) = name
            .rfind(')')
            .and_then(|end| before_brackets(&name[..=end], '(', ')'))
        {
            let words = split_outside_brackets(head, ' ');
            let start = head.len() - words.last().map_or(0, |word| word.len());
            let bare = &head[start..];
            // With its result, it would match patterns for the result's namespace.
            if start > 0 && self.text != name && !head[..start].contains("operator") {
                forms.clear();
            } else {
                forms.push(head);
            }
            forms.extend([&name[start..], bare]);
            forms.extend(before_brackets(bare, '<', '>'));
        }
        forms.iter().any(|form| self.exact.matches(form))
    }
}

/// What precedes the brackets that end the text.
fn before_brackets(text: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 1;
    let inside = text.strip_suffix(close)?;
    let start = inside.rfind(|c| {
        depth += i32::from(c == close) - i32::from(c == open);
        depth == 0
    })?;
    Some(&text[..start])
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0u32;
    let pieces = text.split(|c| {
        match c {
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use spillway_ir::{EntityRef, Routine};

    use super::*;

    #[test]
    fn names_match_as_their_sources_spell_them() {
        let names = [
            "n::f(int, int)",
            "n::f(double)",
            "std::pair<int, int> n::g<int>(int) const",
            "(anonymous namespace)::w(void (*)(int))",
            "F::operator()(int)",
            "step_",
            "main",
        ];
        let program = Program {
            routines: names
                .iter()
                .map(|&name| Routine::new(name, Vec::new()))
                .collect(),
            ..Program::default()
        };
        for (patterns, expected) in [
            ("n::f(int, int), main", &[0, 6][..]),
            ("n::f", &[0, 1]),
            ("n::*", &[0, 1, 2]),
            ("n::g,*::w", &[2, 3]),
            ("n::g<int>,F::operator()", &[2, 4]),
            ("STEP,MAIN", &[5]),
            ("st?p_", &[5]),
            ("std::*", &[]),
            ("std::pair<int, int> n::g<int>(int) const", &[2]),
        ] {
            let selection = Selection::new(&RoutineChoice {
                routines: vec![patterns.to_owned()],
                ..Default::default()
            });
            let kept: Vec<_> = (0..names.len())
                .filter(|&at| selection.keeps(&program, RoutineId::new(at)))
                .collect();
            assert_eq!(kept, expected, "{patterns}");
        }
    }
}
