//! How a user's program is built, run and narrowed down.
//!
//! Flags, the keys of experiment files, and the options that reports and baselines record are all
//! spelt by [`Key`], and read by [`ProgramOptions::add`].

use std::path::{Path, PathBuf};

use spillway_course::{Dialect, Flags};
use spillway_interp::Limits;
use spillway_ir::spelling::suggestion;

use spillway_results::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Args,
    Env,
    Dir,
    Stub,
    Invoke,
    MaxOps,
    ExpectExit,
    Routines,
    Exclude,
    Static,
    Cflags,
    Sysroot,
    Dialect,
    Define,
    SimInput,
    PhiCopies,
    Annotations,
}

impl Key {
    /// Each with its name, what its value is, and what it does.
    pub const ALL: [(Key, &str, &str, &str); 17] = [
        (
            Key::Args,
            "args",
            "ARG",
            "An argument of the program; so is all that follows `--`",
        ),
        (
            Key::Env,
            "env",
            "NAME=VALUE",
            "A variable of the program's environment, which is otherwise empty",
        ),
        (
            Key::Dir,
            "dir",
            "DIR[::NAME]",
            "A folder that the program sees, and changes only in private; the first is its working folder",
        ),
        (
            Key::Stub,
            "stub",
            "MODULE",
            "Make this module's imports do nothing, and give zeros",
        ),
        (
            Key::Invoke,
            "invoke",
            "NAME ARGS",
            "Run this export or routine instead of the program's start, and print its results",
        ),
        (
            Key::MaxOps,
            "max-ops",
            "N",
            "Stop a run after this many operations [default: 10000000000]",
        ),
        (
            Key::ExpectExit,
            "expect-exit",
            "N|trap",
            "How a run must end to be measured: with this exit status, or with a trap [default: 0]",
        ),
        (
            Key::Routines,
            "routines",
            "PATTERN",
            "Measure only these routines; `*` and `?` are wildcards",
        ),
        (
            Key::Exclude,
            "exclude",
            "PATTERN",
            "Leave these routines out",
        ),
        (
            Key::Static,
            "static",
            "",
            "Run nothing, and estimate counts from loop depth",
        ),
        (Key::Cflags, "cflags", "FLAGS", "More flags for clang"),
        (
            Key::Sysroot,
            "sysroot",
            "DIR",
            "Where clang finds WASI's libc",
        ),
        (
            Key::Dialect,
            "dialect",
            "NAME",
            "Of course ILOC: `rice`, or `rutgers` for bitwise `and` and `or` [default: rice]",
        ),
        (
            Key::Define,
            "define",
            "NAME=VALUE",
            "A macro of C or C++, as with clang's -D, or the value of `@NAME` in course ILOC",
        ),
        (
            Key::SimInput,
            "sim-input",
            "FLAGS",
            "The simulator's flags, such as \"-i 1024 5\" [default: the file's //SIM INPUT: header]",
        ),
        (
            Key::PhiCopies,
            "phi-copies",
            "",
            "Leave the copies of φ elimination for the allocator to coalesce",
        ),
        (
            Key::Annotations,
            "annotations",
            "FILE",
            "What `split` obeys in place of its offline stage, from `spillway annotate`",
        ),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it takes no value on a command line.
    pub fn is_flag(self) -> bool {
        Self::ALL[self as usize].2.is_empty()
    }

    /// Whether a second value is added to the first, not put in its place.
    pub fn is_list(self) -> bool {
        use Key::*;
        !matches!(
            self,
            MaxOps | ExpectExit | Static | Sysroot | Dialect | SimInput | PhiCopies | Annotations
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramOptions {
    pub arguments: Vec<String>,
    pub variables: Vec<String>,
    /// Each with the name that the program knows it by.
    pub folders: Vec<(PathBuf, String)>,
    pub stubs: Vec<String>,
    /// A routine's name, then its arguments.
    pub invoke: Vec<String>,
    pub max_ops: Option<u64>,
    pub expect_exit: Option<Ending>,
    pub routines: Vec<String>,
    pub exclude: Vec<String>,
    pub estimate: bool,
    pub cflags: Vec<String>,
    pub sysroot: Option<PathBuf>,
    pub dialect: Option<Dialect>,
    /// Each name with its value.
    pub defines: Vec<(String, String)>,
    /// Its text, and the folder that a `-d` in it starts from.
    pub sim_input: Option<(String, PathBuf)>,
    pub phi_copies: bool,
    pub annotations: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadOption(String);

fn bad(message: impl ToString) -> BadOption {
    BadOption(message.to_string())
}

impl ProgramOptions {
    /// Reads one value. Paths in it start from `base`.
    pub fn add(&mut self, key: Key, text: &str, base: &Path) -> Result<(), BadOption> {
        let owned = text.to_owned();
        match key {
            Key::Args => self.arguments.push(owned),
            Key::Env => self
                .variables
                .push(assignment(text, "NAME=VALUE").map(|_| owned)?),
            Key::Dir => {
                let (path, name) = text.split_once("::").unwrap_or((text, text));
                self.folders
                    .push((folder(base.join(path))?, name.to_owned()));
            }
            Key::Stub => self.stubs.push(owned),
            Key::Invoke => self.invoke.push(owned),
            Key::MaxOps => self.max_ops = Some(count(text)?),
            Key::ExpectExit => self.expect_exit = Some(text.parse().map_err(bad)?),
            Key::Routines => self.routines.push(owned),
            Key::Exclude => self.exclude.push(owned),
            Key::Static => self.estimate = flag(text)?,
            Key::Annotations => self.annotations = Some(base.join(text)),
            Key::PhiCopies => self.phi_copies = flag(text)?,
            Key::Cflags => {
                let flags = shlex::split(text).ok_or_else(|| bad("a quote in it is not closed"))?;
                self.cflags.extend(flags);
            }
            Key::Sysroot => self.sysroot = Some(folder(base.join(text))?),
            Key::Dialect => self.dialect = Some(dialect(text)?),
            Key::Define => self.defines.push(definition(text)?),
            Key::SimInput => {
                text.parse::<Flags>().map_err(bad)?;
                self.sim_input = Some((owned, base.to_owned()));
            }
        }
        Ok(())
    }

    /// Values that [`Self::add`] reads back as these options, with paths as `spell` writes them.
    pub fn values(&self, spell: impl Fn(&Path) -> String) -> Vec<(Key, String)> {
        let folders = self.folders.iter().map(|(path, name)| match spell(path) {
            path if path == *name => path,
            path => format!("{path}::{name}"),
        });
        let cflags = self
            .cflags
            .iter()
            .filter_map(|flag| shlex::try_quote(flag).ok());
        let sim_input = self.sim_input.iter().map(|(text, base)| {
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
        let lists: [(Key, Vec<String>); Key::ALL.len()] = [
            (Key::Args, self.arguments.clone()),
            (Key::Env, self.variables.clone()),
            (Key::Dir, folders.collect()),
            (Key::Stub, self.stubs.clone()),
            (Key::Invoke, self.invoke.clone()),
            (
                Key::MaxOps,
                self.max_ops.iter().map(u64::to_string).collect(),
            ),
            (
                Key::ExpectExit,
                self.expect_exit.iter().map(Ending::to_string).collect(),
            ),
            (Key::Routines, self.routines.clone()),
            (Key::Exclude, self.exclude.clone()),
            (
                Key::Static,
                Vec::from_iter(self.estimate.then(|| true.to_string())),
            ),
            (Key::Cflags, cflags.map(String::from).collect()),
            (
                Key::Sysroot,
                self.sysroot.iter().map(|path| spell(path)).collect(),
            ),
            (
                Key::Dialect,
                self.dialect
                    .iter()
                    .map(|dialect| dialect.name().to_owned())
                    .collect(),
            ),
            (
                Key::Define,
                self.defines
                    .iter()
                    .map(|(name, value)| format!("{name}={value}"))
                    .collect(),
            ),
            (Key::SimInput, sim_input.collect()),
            (
                Key::PhiCopies,
                Vec::from_iter(self.phi_copies.then(|| true.to_string())),
            ),
            (
                Key::Annotations,
                self.annotations.iter().map(|path| spell(path)).collect(),
            ),
        ];
        let values = lists
            .into_iter()
            .map(|(key, list)| list.into_iter().map(move |value| (key, value)));
        values.flatten().collect()
    }

    /// Replaces each option that `other` gives.
    pub fn override_with(&mut self, other: &Self) {
        let unset = Self::default();
        macro_rules! take {
            ($($field:ident)*) => {
                let Self { $($field),* } = other;
                $(if *$field != unset.$field {
                    self.$field.clone_from($field);
                })*
            };
        }
        take!(arguments variables folders stubs invoke max_ops expect_exit routines exclude estimate cflags sysroot dialect defines sim_input phi_copies annotations);
    }

    /// Refuses what only a trusted file may ask of clang.
    pub fn require_ordinary_cflags(&self) -> Result<(), BadOption> {
        spillway_import::unusual_flag(&self.cflags).map_or(Ok(()), |flag| {
            Err(bad(format!(
                "`{flag}` is not an ordinary compile flag, and may make clang run a program or \
                 write a file; if you trust this file, add --trust"
            )))
        })
    }

    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            max_ops: self.max_ops.unwrap_or(default.max_ops),
            ..default
        }
    }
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
