//! A store seen whole, with the rows of every build: to describe, export or prune.

use std::path::{Path, PathBuf};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, TransactionBehavior};

use super::locking::{Claim, Locking};
use super::{Fault, checksum, database, this_build};
use crate::Error;

/// In the order of the keys, so that an export does not depend on the order of writing or merging.
const EXPORT: [&str; 2] = [
    "SELECT build, program, routine, content, machine, registers, 'trial',
        settings, ops, loads, stores, '', ''
    FROM contexts CROSS JOIN trials ON context = id
    ORDER BY build, content, machine, registers, settings",
    // The builds of release 0.1.0 wrote a measurement's metrics as `counts`.
    "SELECT build, program, routine, content, machine, registers, kind, settings,
        coalesce(answer ->> '$.metrics.ops', answer ->> '$.counts.ops'),
        coalesce(answer ->> '$.metrics.loads', answer ->> '$.counts.loads'),
        coalesce(answer ->> '$.metrics.stores', answer ->> '$.counts.stores'),
        conditions, answer
    FROM contexts CROSS JOIN answers ON context = id
    ORDER BY build, content, machine, registers, kind, settings, conditions",
];

/// What one executable has put in a store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildSummary {
    pub hash: String,
    /// Whether it is the executable that is running.
    pub is_current: bool,
    /// In UTC.
    pub last_written: String,
    pub trials: u64,
    /// Trials computed. More than `trials` if searches that ran side by side met the same point.
    pub computed: u64,
    pub searches: u64,
    pub measurements: u64,
}

#[derive(Debug)]
pub struct Archive {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
    pub(super) build: String,
    /// Held while it is written to.
    pub(super) claim: Option<Claim>,
}

impl Archive {
    pub const SCHEMA_VERSION: i32 = database::SCHEMA_VERSION;

    /// The fields of an exported row.
    pub const COLUMNS: [&str; 13] = [
        "build",
        "program",
        "routine",
        "content",
        "machine",
        "registers",
        "kind",
        "allocator",
        "ops",
        "loads",
        "stores",
        "conditions",
        "answer",
    ];

    /// Opens a store that exists, and checks the structure of all of it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let opened = this_build().and_then(|build| Self::open_as(path, build));
        Ok(opened.map_err(|fault| fault.at(path))?)
    }

    pub(super) fn open_as(path: &Path, build: String) -> Result<Self, Fault> {
        Ok(Self {
            connection: database::open_existing(path)?,
            path: path.to_owned(),
            build,
            claim: None,
        })
    }

    /// Checks every row against its checksum.
    pub fn verify(&self) -> Result<(), Error> {
        let verdict = checksum::verify(&self.connection, &self.build);
        Ok(verdict.map_err(|fault| fault.at(&self.path))?)
    }

    pub(super) fn failed(&self, error: rusqlite::Error) -> Error {
        Fault::from(error).at(&self.path).into()
    }

    /// The latest first.
    pub fn builds(&self) -> Result<Vec<BuildSummary>, Error> {
        let select = self.connection.prepare(
            "SELECT build, max(written), sum((SELECT count(*) FROM trials WHERE context = id)),
                sum(computed),
                sum((SELECT count(*) FROM answers WHERE context = id AND kind = 'search')),
                sum((SELECT count(*) FROM answers WHERE context = id AND kind = 'measurement'))
             FROM contexts GROUP BY build ORDER BY 2 DESC, 1",
        );
        let summary = |row: &rusqlite::Row| {
            let count = |column| row.get(column).map(i64::cast_unsigned);
            let hash: String = row.get(0)?;
            Ok(BuildSummary {
                is_current: hash == self.build,
                hash,
                last_written: row.get(1)?,
                trials: count(2)?,
                computed: count(3)?,
                searches: count(4)?,
                measurements: count(5)?,
            })
        };
        let builds = select.and_then(|mut select| select.query_map([], summary)?.collect());
        builds.map_err(|error| self.failed(error))
    }

    /// Hands over every row in turn, so that a store of any size takes little memory.
    pub fn export<E: From<Error>>(
        &self,
        mut take: impl FnMut([String; Self::COLUMNS.len()]) -> Result<(), E>,
    ) -> Result<(), E> {
        let failed = |error| self.failed(error);
        for query in EXPORT {
            let mut select = self.connection.prepare(query).map_err(failed)?;
            let mut rows = select.query([]).map_err(failed)?;
            while let Some(row) = rows.next().map_err(failed)? {
                take(std::array::from_fn(|column| {
                    field(row.get_ref_unwrap(column))
                }))?;
            }
        }
        Ok(())
    }

    /// Deletes the rows of all other builds, gives their space back, and says which they were.
    pub fn prune(&mut self) -> Result<Vec<BuildSummary>, Error> {
        let mut old = self.builds()?;
        old.retain(|build| !build.is_current);
        if !old.is_empty() {
            let claim = Locking::of(&self.path).claim(&self.path);
            self.claim = claim.map_err(|fault| fault.at(&self.path))?;
            self.delete_others().map_err(|error| {
                database::leave_untouched(&self.connection, &self.path);
                self.failed(error)
            })?;
        }
        Ok(old)
    }

    fn delete_others(&mut self) -> rusqlite::Result<()> {
        let transaction =
            (self.connection).transaction_with_behavior(TransactionBehavior::Immediate)?;
        for delete in [
            "DELETE FROM trials WHERE context IN (SELECT id FROM contexts WHERE build != ?)",
            "DELETE FROM answers WHERE context IN (SELECT id FROM contexts WHERE build != ?)",
            "DELETE FROM contexts WHERE build != ?",
        ] {
            transaction.execute(delete, [&self.build])?;
        }
        transaction.commit()?;
        self.connection.execute_batch("VACUUM")
    }
}

fn field(value: ValueRef<'_>) -> String {
    match value {
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
        _ => String::new(),
    }
}
