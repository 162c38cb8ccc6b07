//! What a store knows of the shards that filled it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::{Archive, Context, Entry, Fault, Kind, Question, Store, StoreError};
use crate::digest::Digest;
use crate::{Error, Shard};

/// A shard that has at least begun.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardRecord {
    /// What all its fellows run.
    pub command: String,
    /// A hash of what the command came to. Only those of one build can be compared.
    pub work: String,
    pub shard: Shard,
    pub is_finished: bool,
    pub build: String,
    /// Whether that is the executable that is running.
    pub is_current: bool,
}

#[derive(Debug)]
pub struct BegunShard(Shard, Question);

impl Store {
    /// It replaces this store's records of that shard of that command.
    pub(crate) fn begin_shard(
        &self,
        shard: Shard,
        command: &str,
        work: Digest,
    ) -> Result<BegunShard, StoreError> {
        let question = Question {
            context: Context::without_machine(work, "*"),
            kind: Kind::Shard,
            settings: command.to_owned(),
            conditions: format!("{shard} begun"),
        };
        if let Some(file) = self.file() {
            file.write(Entry::ForgetShard(command.to_owned(), shard));
        }
        self.record(question.clone(), &());
        self.commit().map(|()| BegunShard(shard, question))
    }

    pub(crate) fn finish_shard(
        &self,
        BegunShard(shard, begun): BegunShard,
    ) -> Result<(), StoreError> {
        self.record(
            Question {
                conditions: format!("{shard} finished"),
                ..begun
            },
            &(),
        );
        self.commit()
    }
}

impl Archive {
    /// One for each shard, build and work.
    pub fn shards(&self) -> Result<Vec<ShardRecord>, Error> {
        let select = self.connection.prepare(
            "SELECT settings, substr(conditions, 1, instr(conditions, ' ')), max(conditions LIKE '%finished'), build, content
             FROM contexts CROSS JOIN answers ON context = id WHERE kind = 'shard'
             GROUP BY 1, 2, 4, 5 ORDER BY 1, 2, 4, 5",
        );
        let record = |row: &rusqlite::Row| {
            let (command, shard, is_finished, build, work): (String, String, bool, String, String) =
                row.try_into()?;
            let shard = shard
                .parse()
                .map_err(|error| rusqlite::types::FromSqlError::Other(Box::new(error)))?;
            Ok(ShardRecord {
                is_current: build == self.build,
                command,
                work,
                shard,
                is_finished,
                build,
            })
        };
        let records = select.and_then(|mut select| select.query_map([], record)?.collect());
        records.map_err(|error| self.failed(error))
    }
}

/// Keeps a shard's store to one process. SQLite's log is safe only within one computer, so its own
/// locks will not do. The lock ends with the process, however that ends.
#[derive(Debug)]
pub struct ShardLock(#[allow(dead_code, reason = "it is held, not read")] Option<File>);

impl ShardLock {
    /// For the shard itself.
    pub fn write(store: &Path) -> Result<Self, Error> {
        let folder = store.parent().map_or(Ok(()), fs::create_dir_all);
        let open = || {
            File::options()
                .append(true)
                .create(true)
                .open(Self::path(store))
        };
        let file = folder.and_then(|()| open());
        let file = file.map_err(|error| Fault::from(error).at(store))?;
        Self::taken(file.try_lock(), file, store)
    }

    /// For a merge.
    pub fn read(store: &Path) -> Result<Self, Error> {
        File::open(Self::path(store)).map_or(Ok(Self(None)), |file| {
            Self::taken(file.try_lock_shared(), file, store)
        })
    }

    /// Not the store itself, since closing that would drop SQLite's locks on it.
    fn path(store: &Path) -> PathBuf {
        store.with_added_extension("lock")
    }

    fn taken(outcome: Result<(), TryLockError>, file: File, store: &Path) -> Result<Self, Error> {
        match outcome {
            Err(TryLockError::WouldBlock) => Err(Fault::ShardRunning.at(store).into()),
            // Some cluster file systems have no locks.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(Some(file))),
        }
    }
}
