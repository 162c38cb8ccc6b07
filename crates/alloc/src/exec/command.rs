//! A command as users write it, with the processes that run it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::process::{Process, Silence};
use super::{CommandError, message};
use crate::{Decision, Parameter, SpecError, Value};

const COMMAND: &str = "command";
pub(crate) const SCORES: &str = "scores";
const FOLDER: &str = "folder";
const TIMEOUT: Parameter = Parameter::integer(
    "timeout",
    "The seconds that each reply may take",
    (1, 30, 1_000_000),
    &[],
);
const NEIGHBOURS: Parameter = Parameter::flag(
    "neighbours",
    "A routine is sent with its interference graph",
    true,
);

/// The name, default, values and description of each key of `exec`.
pub const COMMAND_KEYS: [[&str; 4]; 5] = [
    [
        COMMAND,
        "",
        "words",
        "The program and its arguments, which no shell sees",
    ],
    [
        SCORES,
        "",
        "an allocator with a formula",
        "The command scores that allocator's candidates, and its parameters can be set too",
    ],
    [FOLDER, ".", "a folder", "Where the command runs"],
    [TIMEOUT.name, "30", "1 to 1000000", TIMEOUT.description],
    [NEIGHBOURS.name, "on", "on, off", NEIGHBOURS.description],
];

#[derive(Clone, Debug)]
pub(super) struct Invocation {
    /// There is at least one.
    pub(super) words: Vec<String>,
    /// Empty for the current one.
    pub(super) folder: PathBuf,
    /// Whether its stderr is discarded.
    pub(super) is_silenced: bool,
    timeout: Value,
    neighbours: Value,
}

/// Its processes end when it is dropped.
#[derive(Debug)]
pub(crate) struct Command {
    invocation: Invocation,
    idle: Mutex<Vec<Process>>,
    /// Then it is asked nothing more, or each routine would wait for its own timeout.
    has_failed: AtomicBool,
}

#[derive(Serialize)]
struct Candidates {
    candidates: Vec<BTreeMap<&'static str, f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scores {
    scores: Vec<f64>,
}

impl Command {
    /// Of the assignments to [`COMMAND_KEYS`], by their names there.
    pub(crate) fn new(own: &BTreeMap<&'static str, String>) -> Result<Self, SpecError> {
        let words = |key: &'static str, accepted: &str| {
            let Some(text) = own.get(key) else {
                return Ok(None);
            };
            let words = shlex::split(text).filter(|it| !it.is_empty() && !text.contains('\0'));
            let words = words.filter(|words| key == COMMAND || words.len() == 1);
            words.map(Some).ok_or_else(|| SpecError::BadValue {
                parameter: key,
                value: text.clone(),
                accepted: format!("{accepted}, quoted as in a POSIX shell"),
            })
        };
        let value = |parameter: Parameter| {
            (own.get(parameter.name)).map_or(Ok(parameter.default), |text| parameter.read(text))
        };
        Ok(Self::of(Invocation {
            words: words(COMMAND, "a program and its arguments")?.ok_or(SpecError::NoCommand)?,
            folder: words(FOLDER, "one path")?.into_iter().flatten().collect(),
            is_silenced: false,
            timeout: value(TIMEOUT)?,
            neighbours: value(NEIGHBOURS)?,
        }))
    }

    fn of(invocation: Invocation) -> Self {
        Self {
            invocation,
            idle: Mutex::default(),
            has_failed: AtomicBool::new(false),
        }
    }

    /// The same, with its folder taken to be relative to `folder`.
    pub(crate) fn within(&self, folder: &Path) -> Self {
        Self::of(Invocation {
            folder: folder.join(&self.invocation.folder).components().collect(),
            ..self.invocation.clone()
        })
    }

    /// The same with new processes, which may be silenced.
    pub(crate) fn restarted(&self, is_silenced: bool) -> Self {
        Self::of(Invocation {
            is_silenced,
            ..self.invocation.clone()
        })
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// Those that read back as this command.
    pub(crate) fn assignments(&self) -> Vec<(&'static str, String)> {
        let Invocation { words, folder, .. } = &self.invocation;
        let quoted = |words: &[String]| {
            shlex::try_join(words.iter().map(String::as_str)).expect("a NUL is refused")
        };
        let mut all = vec![(COMMAND, quoted(words))];
        if !folder.as_os_str().is_empty() {
            all.push((FOLDER, quoted(&[folder.display().to_string()])));
        }
        let values = [
            (TIMEOUT, self.invocation.timeout),
            (NEIGHBOURS, self.invocation.neighbours),
        ];
        let changed = values
            .into_iter()
            .filter(|(it, value)| *value != it.default);
        all.extend(changed.map(|(it, value)| (it.name, it.show(value))));
        all
    }

    pub(super) fn sends_neighbours(&self) -> bool {
        self.invocation.neighbours == Value::Flag(true)
    }

    /// One for each candidate.
    pub(crate) fn scores(
        &self,
        decision: Decision,
        candidates: Vec<BTreeMap<&'static str, f64>>,
    ) -> Result<Vec<f64>, CommandError> {
        let count = candidates.len();
        let is_complete = |reply: &Scores| match reply.scores.len() {
            given if given == count => Ok(()),
            given => Err(format!("it has {given} scores for {count} candidates")),
        };
        let reply = self.ask(decision.name(), &Candidates { candidates }, is_complete)?;
        Ok(reply.scores)
    }

    /// `check` says what else is wrong with a reply.
    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        kind: &'static str,
        body: &impl Serialize,
        check: impl Fn(&T) -> Result<(), String>,
    ) -> Result<T, CommandError> {
        if self.has_failed() {
            return Err(CommandError::FailedElsewhere);
        }
        let idle = self.idle().pop();
        let mut process = idle.map_or_else(|| Process::start(&self.invocation), Ok)?;
        let reply = self.exchange(&mut process, kind, body);
        let reply = reply.and_then(|line| message::read(&line, process.requests(), check));
        match reply {
            Ok(_) | Err(CommandError::Refused(_)) => self.idle().push(process),
            Err(_) => {
                self.has_failed.store(true, Relaxed);
                process.kill();
            }
        }
        reply
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn exchange(
        &self,
        process: &mut Process,
        kind: &'static str,
        body: &impl Serialize,
    ) -> Result<Vec<u8>, CommandError> {
        let Value::Integer(seconds) = self.invocation.timeout else {
            unreachable!("the timeout is an integer");
        };
        let request = message::request(process.requests() + 1, kind, body);
        let line = process.exchange(request, Duration::from_secs(seconds.into()));
        line.map_err(|silence| match silence {
            Silence::Ended(how) => CommandError::Ended { how, kind },
            Silence::TimedOut => CommandError::TimedOut(seconds),
            Silence::Endless => CommandError::Endless,
        })
    }
}
