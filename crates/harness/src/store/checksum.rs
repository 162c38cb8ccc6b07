//! A checksum over each row's key and value, since SQLite notices only damage to its own structure.
//!
//! It is computed from the columns alone, so a store can be verified without the programs and
//! machines that filled it.

use std::collections::BTreeMap;

use rusqlite::{Connection, Row};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Fault, Score};

/// The hash of a context's key, from which its rows' checksums start.
#[derive(Clone, Copy)]
pub(super) struct Checksums(u64);

impl Checksums {
    pub(super) fn new(build: &str, content: &str, machine: &str, registers: u32) -> Self {
        Self(registers.into()).then([build, content, machine].map(str::as_bytes))
    }

    fn then<const N: usize>(self, fields: [&[u8]; N]) -> Self {
        let fold = |seed, field| xxh3_64_with_seed(field, seed);
        Self(fields.into_iter().fold(self.0, fold))
    }

    pub(super) fn trial(self, settings: &str, score: Score) -> i32 {
        let counts = [score.ops, score.loads, score.stores].map(u64::to_le_bytes);
        self.then([counts.as_flattened(), settings.as_bytes()]).0 as i32
    }

    pub(super) fn answer(self, kind: &str, settings: &str, conditions: &str, answer: &str) -> i32 {
        self.then([kind, settings, conditions, answer].map(str::as_bytes))
            .0 as i32
    }
}

pub(super) fn mismatch(routine: &str) -> Fault {
    Fault::Damaged(format!("a row for `{routine}` fails its checksum"))
}

/// What the rows of one build have shown.
#[derive(Default)]
struct Verdict {
    has_match: bool,
    /// The routine of a row that does not match.
    mismatch: Option<String>,
}

/// Reads every row. Another build may compute its checksums in another way, in which case none of
/// its rows match; only that build uses them, and it checks each as it does.
pub(super) fn verify(connection: &Connection, this_build: &str) -> Result<(), Fault> {
    let mut verdicts = BTreeMap::<String, Verdict>::new();
    let mut trials = connection
        .prepare("SELECT checksum, settings, ops, loads, stores FROM trials WHERE context = ?")?;
    let mut answers = connection.prepare(
        "SELECT checksum, kind, settings, conditions, answer FROM answers WHERE context = ?",
    )?;
    let mut select = connection
        .prepare("SELECT id, build, content, machine, registers, routine FROM contexts")?;
    let mut contexts = select.query([])?;
    while let Some(context) = contexts.next()? {
        let (id, build): (i64, _) = (context.get(0)?, text(context, 1)?);
        let sums = Checksums::new(build, text(context, 2)?, text(context, 3)?, context.get(4)?);
        let trials = trials.query_map([id], |row| {
            Ok(row.get::<_, i32>(0)? == sums.trial(text(row, 1)?, Score::read(row, 2)?))
        })?;
        let answers = answers.query_map([id], |row| {
            let sum = sums.answer(text(row, 1)?, text(row, 2)?, text(row, 3)?, text(row, 4)?);
            Ok(row.get::<_, i32>(0)? == sum)
        })?;
        let verdict = verdicts.entry(build.to_owned()).or_default();
        for matches in trials.chain(answers) {
            if matches? {
                verdict.has_match = true;
            } else if verdict.mismatch.is_none() {
                verdict.mismatch = Some(context.get(5)?);
            }
        }
    }
    let damaged = verdicts
        .into_iter()
        .filter(|(build, verdict)| build == this_build || verdict.has_match)
        .find_map(|(_, verdict)| verdict.mismatch);
    damaged.map_or(Ok(()), |routine| Err(mismatch(&routine)))
}

fn text<'a>(row: &'a Row, column: usize) -> rusqlite::Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}
