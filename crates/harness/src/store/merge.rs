//! Joining stores. Where two have the same key, the choice between their rows depends on the rows
//! alone, so stores can be merged in any order, and again.

use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, TransactionBehavior, params_from_iter};

use super::{Archive, Fault, database, this_build};
use crate::Error;

const CONTEXTS: (&str, &str) = (
    "SELECT build, content, machine, registers, program, routine, written, computed, id FROM contexts",
    "INSERT INTO contexts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        program = iif((excluded.program, excluded.routine) < (program, routine), excluded.program, program),
        routine = iif((excluded.program, excluded.routine) < (program, routine), excluded.routine, routine),
        written = max(written, excluded.written), computed = max(computed, excluded.computed)
     RETURNING id",
);

/// Equal keys have equal trials, and answers that differ at most in the time that they took.
const ROWS: [(&str, &str); 2] = [
    (
        "SELECT settings, ops, loads, stores, checksum FROM trials WHERE context = ?",
        "INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?, ?, ?)",
    ),
    (
        "SELECT kind, settings, conditions, answer, checksum FROM answers WHERE context = ?",
        "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
         SET answer = excluded.answer, checksum = excluded.checksum WHERE excluded.answer < answer",
    ),
];

const RECOUNT: &str = "UPDATE contexts
    SET computed = max(computed, (SELECT count(*) FROM trials WHERE context = ?1)) WHERE id = ?1";

impl Archive {
    /// Opens a store to merge into, making it if it does not exist.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let open = || {
            let locking = database::make_folder(path)?;
            Ok(Self {
                claim: locking.claim(path)?,
                connection: database::open(path, locking)?,
                path: path.to_owned(),
                build: this_build()?,
            })
        };
        Ok(open().map_err(|fault: Fault| fault.at(path))?)
    }

    /// Adds all of another store's rows, of every build, or none of them.
    pub fn merge(&mut self, other: &Archive) -> Result<(), Error> {
        copy(&other.connection, &mut self.connection).map_err(|error| {
            database::leave_untouched(&self.connection, &self.path);
            self.failed(error)
        })
    }
}

fn copy(from: &Connection, to: &mut Connection) -> rusqlite::Result<()> {
    let to = to.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut select = from.prepare(CONTEXTS.0)?;
    let mut contexts = select.query([])?;
    while let Some(context) = contexts.next()? {
        let id: i64 = to
            .prepare_cached(CONTEXTS.1)?
            .query_row(params_from_iter(fields(context, 8)), |row| row.get(0))?;
        for (select, insert) in ROWS {
            let (mut select, mut insert) =
                (from.prepare_cached(select)?, to.prepare_cached(insert)?);
            let mut rows = select.query([context.get::<_, i64>(8)?])?;
            while let Some(row) = rows.next()? {
                let own = [ValueRef::Integer(id)];
                insert.execute(params_from_iter(own.into_iter().chain(fields(row, 5))))?;
            }
        }
        to.prepare_cached(RECOUNT)?.execute([id])?;
    }
    to.commit()
}

/// The first `count`.
fn fields<'a>(row: &'a rusqlite::Row, count: usize) -> impl Iterator<Item = ValueRef<'a>> {
    (0..count).map(|column| row.get_ref_unwrap(column))
}
