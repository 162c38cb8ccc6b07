//! How a user's program is built, run and narrowed down.
//!
//! Flags, the keys of experiment files, and the options that reports and baselines record are all
//! spelt by [`OptionKey`], and read by [`ProgramOptions::add`].

mod key;

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use spillway_course::{Dialect, Flags};
use spillway_interp::Limits;
use spillway_ir::spelling::suggestion;

use spillway_results::Ending;

pub use self::key::OptionKey;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramOptions {
    pub compile: CompileOptions,
    pub course: CourseOptions,
    pub prepare: PrepareOptions,
    pub run: RunOptions,
    pub choice: RoutineChoice,
}

/// What clang is told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompileOptions {
    pub cflags: Vec<String>,
    pub sysroot: Option<PathBuf>,
    pub includes: Vec<PathBuf>,
    /// Each name with its value. Course ILOC takes them too.
    pub defines: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CourseOptions {
    pub dialect: Option<Dialect>,
    /// Its text, and the folder that a `-d` in it starts from.
    pub sim_input: Option<(String, PathBuf)>,
}

/// What allocators receive, besides the optimised code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrepareOptions {
    pub phi_copies: bool,
    pub annotations: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunOptions {
    pub arguments: Vec<String>,
    pub variables: Vec<String>,
    /// Each with the name that the program knows it by.
    pub folders: Vec<(PathBuf, String)>,
    pub stubs: Vec<String>,
    /// A routine's name, then its arguments.
    pub invoke: Vec<String>,
    pub max_ops: Option<u64>,
    pub clock_rate: Option<NonZeroU64>,
    pub expect_exit: Option<Ending>,
    /// Whether to run nothing, and estimate from loop depth.
    pub estimate: bool,
}

/// Patterns for the routines to measure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoutineChoice {
    pub routines: Vec<String>,
    pub exclude: Vec<String>,
    /// Whether the libraries' routines count without being named.
    pub all_routines: bool,
    /// The exact names of routines that count even if they are a library's, as a baseline has them.
    pub recorded: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadOption(String);

fn bad(message: impl ToString) -> BadOption {
    BadOption(message.to_string())
}

impl ProgramOptions {
    /// Reads one value. Paths in it start from `base`.
    pub fn add(&mut self, key: OptionKey, text: &str, base: &Path) -> Result<(), BadOption> {
        let owned = text.to_owned();
        match key {
            OptionKey::Args => self.run.arguments.push(owned),
            OptionKey::Env => self
                .run
                .variables
                .push(assignment(text, "NAME=VALUE").map(|_| owned)?),
            OptionKey::Dir => {
                let (path, name) = text.split_once("::").unwrap_or((text, text));
                self.run
                    .folders
                    .push((folder(base.join(path))?, name.to_owned()));
            }
            OptionKey::Stub => self.run.stubs.push(owned),
            OptionKey::Invoke => self.run.invoke.push(owned),
            OptionKey::MaxOps => self.run.max_ops = Some(count(text)?),
            OptionKey::ExpectExit => self.run.expect_exit = Some(text.parse().map_err(bad)?),
            OptionKey::Routines => self.choice.routines.push(owned),
            OptionKey::Exclude => self.choice.exclude.push(owned),
            OptionKey::Static => self.run.estimate = flag(text)?,
            OptionKey::Annotations => self.prepare.annotations = Some(base.join(text)),
            OptionKey::PhiCopies => self.prepare.phi_copies = flag(text)?,
            OptionKey::Cflags => {
                let flags = shlex::split(text).ok_or_else(|| bad("a quote in it is not closed"))?;
                self.compile.cflags.extend(flags);
            }
            OptionKey::Sysroot => self.compile.sysroot = Some(folder(base.join(text))?),
            OptionKey::Include => self.compile.includes.push(folder(base.join(text))?),
            OptionKey::AllRoutines => self.choice.all_routines = flag(text)?,
            OptionKey::ClockRate => self.run.clock_rate = NonZeroU64::new(count(text)?),
            OptionKey::Dialect => self.course.dialect = Some(dialect(text)?),
            OptionKey::Define => self.compile.defines.push(definition(text)?),
            OptionKey::SimInput => {
                text.parse::<Flags>().map_err(bad)?;
                self.course.sim_input = Some((owned, base.to_owned()));
            }
        }
        Ok(())
    }

    /// Values that [`Self::add`] reads back as these options, with paths as `spell` writes them.
    pub fn values(&self, spell: impl Fn(&Path) -> String) -> Vec<(OptionKey, String)> {
        let folders = self
            .run
            .folders
            .iter()
            .map(|(path, name)| match spell(path) {
                path if path == *name => path,
                path => format!("{path}::{name}"),
            });
        let cflags = self
            .compile
            .cflags
            .iter()
            .filter_map(|flag| shlex::try_quote(flag).ok());
        let sim_input = self.course.sim_input.iter().map(|(text, base)| {
            let words: Vec<_> = text.split_whitespace().collect();
            let respelt = words
                .iter()
                .enumerate()
                .map(|(nth, &word)| match words[..nth].last() {
                    Some(&"-d") => spell(&base.join(word)),
                    _ => word.to_owned(),
                });
            respelt.collect::<Vec<_>>().join(" ")
        });
        let flag = |is_set: bool| Vec::from_iter(is_set.then(|| true.to_string()));
        let paths = |paths: &[PathBuf]| paths.iter().map(|path| spell(path)).collect();
        let dialect = self.course.dialect.iter().map(|it| it.name().to_owned());
        let defines = self.compile.defines.iter();
        let defines = defines.map(|(name, value)| format!("{name}={value}"));
        let lists: [(OptionKey, Vec<String>); OptionKey::ALL.len()] = [
            (OptionKey::Args, self.run.arguments.clone()),
            (OptionKey::Env, self.run.variables.clone()),
            (OptionKey::Dir, folders.collect()),
            (OptionKey::Stub, self.run.stubs.clone()),
            (OptionKey::Invoke, self.run.invoke.clone()),
            (OptionKey::MaxOps, text_of(self.run.max_ops)),
            (OptionKey::ExpectExit, text_of(self.run.expect_exit)),
            (OptionKey::Routines, self.choice.routines.clone()),
            (OptionKey::Exclude, self.choice.exclude.clone()),
            (OptionKey::Static, flag(self.run.estimate)),
            (OptionKey::Cflags, cflags.map(String::from).collect()),
            (OptionKey::Sysroot, paths(self.compile.sysroot.as_slice())),
            (OptionKey::Dialect, dialect.collect()),
            (OptionKey::Define, defines.collect()),
            (OptionKey::SimInput, sim_input.collect()),
            (OptionKey::PhiCopies, flag(self.prepare.phi_copies)),
            (
                OptionKey::Annotations,
                paths(self.prepare.annotations.as_slice()),
            ),
            (OptionKey::Include, paths(&self.compile.includes)),
            (OptionKey::AllRoutines, flag(self.choice.all_routines)),
            (OptionKey::ClockRate, text_of(self.run.clock_rate)),
        ];
        let values = lists
            .into_iter()
            .map(|(key, list)| list.into_iter().map(move |value| (key, value)));
        values.flatten().collect()
    }

    /// Replaces each option that `other` gives. Its macros and header folders join those there are.
    pub fn override_with(&mut self, other: &Self) {
        let unset = Self::default();
        // Each group is taken apart in full, so that no option can be forgotten here.
        macro_rules! take {
            ($group:ident: $kind:ident { $($field:ident),* $(; $($joined:ident),*)? }) => {
                let $kind { $($field),* $($(, $joined: _)*)? } = &other.$group;
                $(if *$field != unset.$group.$field {
                    self.$group.$field.clone_from($field);
                })*
            };
        }
        take!(compile: CompileOptions { cflags, sysroot; includes, defines });
        let (own, other_compile) = (&mut self.compile, &other.compile);
        own.includes
            .retain(|folder| !other_compile.includes.contains(folder));
        own.includes
            .splice(0..0, other_compile.includes.iter().cloned());
        own.defines
            .retain(|(name, _)| other_compile.defines.iter().all(|it| it.0 != *name));
        own.defines.extend(other_compile.defines.iter().cloned());
        take!(course: CourseOptions { dialect, sim_input });
        take!(prepare: PrepareOptions { phi_copies, annotations });
        take!(run: RunOptions { arguments, variables, folders, stubs, invoke, max_ops, clock_rate, expect_exit, estimate });
        take!(choice: RoutineChoice { routines, exclude, all_routines, recorded });
    }

    /// Refuses what only a trusted file may ask of clang.
    pub fn require_ordinary_cflags(&self) -> Result<(), BadOption> {
        spillway_import::unusual_flag(&self.compile.cflags).map_or(Ok(()), |flag| {
            Err(bad(format!(
                "`{flag}` is not an ordinary compile flag, and may make clang run a program or \
                 write a file; if you trust this file, add --trust"
            )))
        })
    }
}

impl RunOptions {
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            max_ops: self.max_ops.unwrap_or(default.max_ops),
            ..default
        }
    }
}

fn text_of(value: Option<impl ToString>) -> Vec<String> {
    value.iter().map(ToString::to_string).collect()
}

fn assignment<'a>(text: &'a str, form: &str) -> Result<(&'a str, &'a str), BadOption> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    parts.ok_or_else(|| bad(format!("write it as {form}")))
}

/// A name alone has the value 1, as for a C compiler.
fn definition(text: &str) -> Result<(String, String), BadOption> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let name = name.trim().trim_start_matches('@');
    if !name.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
        return Err(bad("write it as NAME=VALUE"));
    }
    Ok((name.to_owned(), value.trim().to_owned()))
}

fn flag(text: &str) -> Result<bool, BadOption> {
    text.parse().map_err(|_| bad("this must be true or false"))
}

fn folder(path: PathBuf) -> Result<PathBuf, BadOption> {
    if !path.is_dir() {
        return Err(bad(format!("there is no folder {}", path.display())));
    }
    Ok(path)
}

/// Also `1_000_000` and `2.5e9`.
fn count(text: &str) -> Result<u64, BadOption> {
    let digits = text.replace('_', "");
    let real = digits
        .parse::<f64>()
        .ok()
        .filter(|real| real.fract() == 0.0);
    let count = digits.parse().ok().or(real.map(|real| real as u64));
    count
        .filter(|&count| count > 0)
        .ok_or_else(|| bad("give a whole number above 0, such as 5000 or 1e9"))
}

fn dialect(text: &str) -> Result<Dialect, BadOption> {
    let found = Dialect::ALL
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text));
    let remedy = || suggestion(text, Dialect::ALL.map(|(name, _)| name));
    found
        .map(|&(_, dialect)| dialect)
        .ok_or_else(|| bad(format!("there is no dialect `{text}`; {}", remedy())))
}
