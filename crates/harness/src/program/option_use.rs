//! Whether each option does something for the programs that it is given to.
//!
//! An option may be meant for only some of a command's programs. If none has a use for it, the user
//! is not getting what they asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use spillway_ir::Program;

use crate::{Course, OptionKey, ProgramOptions, RoutineChoice, Selection};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum UnusedOption {
    #[error("--{} is for C, C++ and Fortran sources, and nothing here is compiled; leave it out, or give the source", .0.name())]
    ForSources(OptionKey),
    #[error("--{} is for course ILOC, and no program here is; leave it out", .0.name())]
    ForCourse(OptionKey),
    #[error(
        "--define {0} would change nothing, since no C or C++ source or header mentions `{0}`, and no course ILOC `@{0}`; correct the name, or leave it out"
    )]
    Define(String),
    #[error("no routine matches `--exclude {0}`; correct it, or leave it out")]
    Exclude(String),
}

/// For one program, each option that could be unused, and whether the program used it.
#[derive(Clone, Debug, Default)]
pub struct OptionUse(Vec<(UnusedOption, bool)>);

impl OptionUse {
    /// `preprocessed` has the files that went through clang's preprocessor, if clang was run.
    pub fn of_source(
        options: &ProgramOptions,
        preprocessed: Option<&BTreeSet<PathBuf>>,
        course: Option<&Course>,
    ) -> Self {
        let mut uses = Vec::new();
        for (key, _) in options.values(|_| String::new()) {
            match key {
                OptionKey::Cflags | OptionKey::Sysroot | OptionKey::Include => {
                    uses.push((UnusedOption::ForSources(key), preprocessed.is_some()))
                }
                OptionKey::Dialect | OptionKey::SimInput => {
                    uses.push((UnusedOption::ForCourse(key), course.is_some()))
                }
                _ => {}
            }
        }
        for (name, _) in &options.compile.defines {
            let in_file = |file| fs::read(file).is_ok_and(|text| mentions(&text, name));
            let is_used = preprocessed.into_iter().flatten().any(in_file)
                || course.is_some_and(|course| course.has_symbol(name));
            uses.push((UnusedOption::Define(name.clone()), is_used));
        }
        Self(uses)
    }

    /// One pattern that matches is enough, since lists of library routines serve many programs.
    pub(crate) fn add_exclusions(&mut self, options: &ProgramOptions, program: &Program) {
        if options.choice.exclude.is_empty() {
            return;
        }
        let selection = Selection::new(&RoutineChoice {
            routines: Vec::new(),
            all_routines: true,
            ..options.choice.clone()
        });
        let is_used = program
            .routines
            .keys()
            .any(|id| !selection.keeps(program, id));
        self.0.push((
            UnusedOption::Exclude(options.choice.exclude.join(",")),
            is_used,
        ));
    }

    /// Fails if some option is used by none of these programs.
    pub fn require<'a>(programs: impl IntoIterator<Item = &'a Self>) -> Result<(), UnusedOption> {
        let mut by_any = BTreeMap::<_, bool>::new();
        for (option, is_used) in programs.into_iter().flat_map(|program| &program.0) {
            *by_any.entry(option).or_default() |= is_used;
        }
        let unused = by_any.into_iter().find(|&(_, is_used)| !is_used);
        unused.map_or(Ok(()), |(option, _)| Err(option.clone()))
    }
}

/// Whether the macro's name, less any parameters, is a word of the text.
fn mentions(text: &[u8], name: &str) -> bool {
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"_$".contains(byte);
    let name = name.as_bytes().split(is_separator).next();
    text.split(is_separator).any(|word| Some(word) == name)
}
