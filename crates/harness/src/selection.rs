//! Which routines `--routines` and `--exclude` choose.

use wildmatch::WildMatch;

use crate::ProgramOptions;

pub struct Selection {
    wanted: Patterns,
    unwanted: Patterns,
}

impl Selection {
    pub fn new(options: &ProgramOptions) -> Self {
        Self {
            wanted: Patterns::new(&options.routines),
            unwanted: Patterns::new(&options.exclude),
        }
    }

    pub fn keeps(&self, name: &str) -> bool {
        (self.wanted.0.is_empty() || self.wanted.matches(name)) && !self.unwanted.matches(name)
    }
}

/// A C++ name may hold commas, so a pattern counts both whole and as a comma list.
pub(crate) struct Patterns(Vec<WildMatch>);

impl Patterns {
    pub(crate) fn new(patterns: &[String]) -> Self {
        let pieces = patterns
            .iter()
            .flat_map(|whole| whole.split(',').map(str::trim).chain([whole.as_str()]));
        Self(pieces.map(WildMatch::new).collect())
    }

    /// A name also matches without the parameters of C++, or the `_` that f2c appends.
    pub(crate) fn matches(&self, name: &str) -> bool {
        let bare = name.split('(').next().unwrap_or(name);
        let forms = [name, bare, name.trim_end_matches('_')];
        self.0
            .iter()
            .any(|pattern| forms.iter().any(|form| pattern.matches(form)))
    }
}
