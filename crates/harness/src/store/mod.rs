//! The store: work that need not be done again.
//!
//! It holds single trials, and the answers to larger questions: whole searches, effects and
//! measurements. Everything is keyed by content and by a hash of the executable, so what it gives
//! back is what would have been computed.

mod archive;
mod checksum;
mod database;
mod error;
mod file;
mod locking;
mod merge;
mod rows;
mod shards;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use spillway_alloc::Spec;

pub use archive::{Archive, BuildSummary};
pub use error::{Fault, StoreError};
use file::StoreFile;
pub(crate) use rows::{Context, Kind, Question, Score};
use rows::{Entry, Tried};
pub use shards::{BegunShard, ShardLock, ShardRecord};

use crate::Error;
use crate::digest::Digest;

/// How long a search keeps its new trials before it queues them.
const HANDOVER_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Store(Backend);

#[derive(Debug)]
enum Backend {
    /// Answers only: the trials of a large study would take gigabytes.
    Memory(Mutex<HashMap<Digest, String>>),
    File(StoreFile),
    Nothing,
}

#[derive(Clone, Copy)]
enum Writer {
    Command,
    /// Its store's name is its own, and after a kill it must resume with nobody to clear up.
    Shard,
}

impl Store {
    /// Opens the store, making it and its folder if they do not exist.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_for(path.as_ref(), Writer::Command)
    }

    /// The same for a shard.
    pub fn open_shard(path: &Path) -> Result<Self, Error> {
        Self::open_for(path, Writer::Shard)
    }

    fn open_for(path: &Path, writer: Writer) -> Result<Self, Error> {
        let opened = this_build().and_then(|build| Self::open_as(path, build, writer));
        Ok(opened.map_err(|fault| fault.at(path))?)
    }

    fn open_as(path: &Path, build: String, writer: Writer) -> Result<Self, Fault> {
        let locking = database::make_folder(path)?;
        let claim = match writer {
            Writer::Command => locking.claim(path)?,
            Writer::Shard => None,
        };
        let file = StoreFile::new(database::open(path, locking)?, path, build, locking, claim)?;
        Ok(Self(Backend::File(file)))
    }

    /// A store that ends with the process.
    pub fn in_memory() -> Self {
        Self(Backend::Memory(Mutex::default()))
    }

    /// Where an allocator's results belong. A command's are never kept, since it may have changed.
    pub(crate) fn serving(&self, spec: &Spec) -> &Self {
        static NOTHING: Store = Store(Backend::Nothing);
        if spec.is_external() { &NOTHING } else { self }
    }

    fn file(&self) -> Option<&StoreFile> {
        match &self.0 {
            Backend::Memory(_) | Backend::Nothing => None,
            Backend::File(file) => Some(file),
        }
    }

    /// Waits until all that was recorded can be recalled.
    pub(crate) fn commit(&self) -> Result<(), StoreError> {
        self.file().map_or(Ok(()), StoreFile::commit)
    }

    /// Fails once any reading or writing has failed.
    pub(crate) fn status(&self) -> Result<(), StoreError> {
        self.file().map_or(Ok(()), StoreFile::status)
    }

    pub(crate) fn recall<T: DeserializeOwned>(
        &self,
        question: &Question,
    ) -> Result<Option<T>, StoreError> {
        let json = match &self.0 {
            Backend::Memory(answers) => lock(answers).get(&question.key()).cloned(),
            Backend::File(file) => file.read(|rows| rows.answer(question))?,
            Backend::Nothing => None,
        };
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub(crate) fn record(&self, question: Question, answer: &impl Serialize) {
        let json = serde_json::to_string(answer).expect("answers are plain data");
        match &self.0 {
            Backend::Memory(answers) => drop(lock(answers).insert(question.key(), json)),
            Backend::File(file) => file.write(Entry::Answer(question, json)),
            Backend::Nothing => {}
        }
    }

    /// Recalls an answer, or else computes and records it.
    pub(crate) fn answer<T: Serialize + DeserializeOwned>(
        &self,
        question: Question,
        compute: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.recall(&question)? {
            Some(answer) => Ok(answer),
            None => compute().inspect(|answer| self.record(question, answer)),
        }
    }

    pub(crate) fn trials(&self, context: Context) -> Result<TrialCache<'_>, StoreError> {
        let tried = self
            .file()
            .map(|file| file.read(|rows| rows.tried(&context)));
        Ok(TrialCache {
            file: self.file(),
            tried: tried.transpose()?.unwrap_or_default(),
            context,
            new: Vec::new(),
            handed_over: Instant::now(),
        })
    }
}

/// One search's view of the trials in its context.
pub(crate) struct TrialCache<'a> {
    file: Option<&'a StoreFile>,
    context: Context,
    tried: Tried,
    new: Vec<(String, Score)>,
    handed_over: Instant,
}

impl TrialCache<'_> {
    /// Recalls a trial, or else computes and records it.
    pub(crate) fn score(
        &mut self,
        settings: impl FnOnce() -> String,
        compute: impl FnOnce() -> Result<Score, Error>,
    ) -> Result<Score, Error> {
        let Some(file) = self.file else {
            return compute();
        };
        file.status()?;
        let settings = settings();
        if self.tried.may_contain(&settings)
            && let Some(score) = file.read(|rows| rows.trial(&self.context, &settings))?
        {
            return Ok(score);
        }
        let score = compute()?;
        self.new.push((settings, score));
        if self.handed_over.elapsed() >= HANDOVER_INTERVAL {
            self.hand_over();
        }
        Ok(score)
    }

    fn hand_over(&mut self) {
        if let Some(file) = self.file.filter(|_| !self.new.is_empty()) {
            let trials = std::mem::take(&mut self.new);
            file.write(Entry::Trials(self.context.clone(), trials));
        }
        self.handed_over = Instant::now();
    }
}

impl Drop for TrialCache<'_> {
    fn drop(&mut self) {
        self.hand_over();
    }
}

fn this_build() -> Result<String, Fault> {
    let digest = Digest::of_executable().map_err(|error| Fault::UnknownBuild(error.to_string()))?;
    Ok(digest.to_string())
}

/// No update under these locks can be left half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
