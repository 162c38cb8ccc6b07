//! What the store holds, and the statements that read and write it.
//!
//! Rows name their context by a small integer. It is looked up in every statement and never kept,
//! because another process may prune at any time.

use std::hash::{Hash, Hasher};

use rusqlite::{Connection, OptionalExtension, Row, params};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use spillway_ir::{Counts, Machine, MachineKind, Weights};
use xxhash_rust::xxh3::xxh3_64;

use super::Fault;
use super::checksum::{Checksums, mismatch};
use crate::Shard;
use crate::digest::Digest;

/// A routine with its profile, on a machine.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub(crate) content: Digest,
    pub(crate) machine: Machine,
    /// The names are for people, and no part of the key.
    pub(crate) program: String,
    pub(crate) routine: String,
}

impl Context {
    /// For work that involves no registers.
    pub(crate) fn without_machine(content: Digest, program: &str) -> Self {
        Self {
            content,
            machine: Machine::new(MachineKind::flat(), 0).expect("`flat` has no least k"),
            program: program.to_owned(),
            routine: "*".to_owned(),
        }
    }
}

impl Hash for Context {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.content, self.machine).hash(state);
    }
}

/// As much of an allocation's counts as gives its cost under any weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) ops: u64,
    pub(crate) loads: u64,
    pub(crate) stores: u64,
    /// A stored trial lacks these two, and so serves only weights that price them at 1.
    #[serde(default)]
    pub(crate) copies: u64,
    #[serde(default)]
    pub(crate) jumps: u64,
}

impl From<Counts> for Score {
    fn from(counts: Counts) -> Self {
        let [loads, stores, copies, jumps] = counts.priced();
        Self {
            ops: counts.ops,
            loads,
            stores,
            copies,
            jumps,
        }
    }
}

impl Score {
    /// From three columns, of which `first` has the operations.
    pub(super) fn read(row: &Row, first: usize) -> rusqlite::Result<Self> {
        let count = |nth| row.get(first + nth).map(i64::cast_unsigned);
        Ok(Self {
            ops: count(0)?,
            loads: count(1)?,
            stores: count(2)?,
            copies: 0,
            jumps: 0,
        })
    }

    pub(crate) fn cost(self, weights: Weights) -> u64 {
        let counts = Counts {
            ops: self.ops,
            loads: self.loads,
            stores: self.stores,
            copies: self.copies,
            jumps: self.jumps,
            ..Counts::default()
        };
        counts.cost(weights)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Search,
    Effects,
    Measurement,
    Bound,
    Placement,
    /// That a shard has begun, or finished.
    Shard,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Search => "search",
            Kind::Effects => "effects",
            Kind::Measurement => "measurement",
            Kind::Bound => "bound",
            Kind::Placement => "placement",
            Kind::Shard => "shard",
        }
    }
}

/// A piece of work larger than a trial. It must name everything that its answer depends on.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Question {
    pub(crate) context: Context,
    pub(crate) kind: Kind,
    pub(crate) settings: String,
    pub(crate) conditions: String,
}

impl Question {
    pub(crate) fn key(&self) -> Digest {
        Digest::of(self)
    }

    fn checksum(&self, build: &str, answer: &str) -> i32 {
        checksums(build, &self.context).answer(
            self.kind.name(),
            &self.settings,
            &self.conditions,
            answer,
        )
    }
}

#[derive(Debug)]
pub(super) enum Entry {
    Trials(Context, Vec<(String, Score)>),
    /// The answer is JSON.
    Answer(Question, String),
    /// Of a command.
    ForgetShard(String, Shard),
}

/// Hashes of the settings that a context has trials of, which spare a query for any other.
#[derive(Default)]
pub(super) struct Tried(FxHashSet<u64>);

impl Tried {
    pub(super) fn may_contain(&self, settings: &str) -> bool {
        self.0.contains(&xxh3_64(settings.as_bytes()))
    }
}

fn checksums(build: &str, context: &Context) -> Checksums {
    let (content, machine, k) = columns(context);
    Checksums::new(build, &content, &machine, k)
}

/// One build's rows.
pub(super) struct Rows<'a> {
    pub(super) connection: &'a Connection,
    pub(super) build: &'a str,
}

impl Rows<'_> {
    pub(super) fn tried(&self, context: &Context) -> Result<Tried, Fault> {
        let mut select = self.connection.prepare_cached(
            "SELECT settings FROM contexts JOIN trials ON context = id
             WHERE (build, content, machine, registers) = (?, ?, ?, ?)",
        )?;
        let (content, machine, k) = columns(context);
        let hash = |row: &Row| Ok(xxh3_64(row.get_ref(0)?.as_bytes()?));
        let hashes = select.query_map((self.build, content, machine, k), hash)?;
        Ok(Tried(hashes.collect::<Result<_, _>>()?))
    }

    pub(super) fn trial(&self, context: &Context, settings: &str) -> Result<Option<Score>, Fault> {
        let mut select = self.connection.prepare_cached(
            "SELECT ops, loads, stores, checksum FROM contexts JOIN trials ON context = id
             WHERE (build, content, machine, registers, settings) = (?, ?, ?, ?, ?)",
        )?;
        let (content, machine, k) = columns(context);
        let read = |row: &Row| Ok((Score::read(row, 0)?, row.get::<_, i32>(3)?));
        let key = (self.build, content, machine, k, settings);
        match select.query_row(key, read).optional()? {
            Some((score, sum)) if sum != checksums(self.build, context).trial(settings, score) => {
                Err(mismatch(&context.routine))
            }
            found => Ok(found.map(|(score, _)| score)),
        }
    }

    pub(super) fn answer(&self, question: &Question) -> Result<Option<String>, Fault> {
        let mut select = self.connection.prepare_cached(
            "SELECT answer, checksum FROM contexts JOIN answers ON context = id
             WHERE (build, content, machine, registers) = (?, ?, ?, ?)
             AND (kind, settings, conditions) = (?, ?, ?)",
        )?;
        let (content, machine, k) = columns(&question.context);
        let (kind, settings, conditions) = (
            question.kind.name(),
            &question.settings,
            &question.conditions,
        );
        let key = params![self.build, content, machine, k, kind, settings, conditions];
        let found: Option<(String, i32)> =
            select.query_row(key, |row| row.try_into()).optional()?;
        match found {
            Some((answer, checksum)) if checksum != question.checksum(self.build, &answer) => {
                Err(mismatch(&question.context.routine))
            }
            found => Ok(found.map(|(answer, _)| answer)),
        }
    }

    /// A row that is already there has the same value, so it stays.
    pub(super) fn insert(&self, entry: Entry) -> Result<(), Fault> {
        match entry {
            Entry::Trials(context, mut trials) => {
                let id = self.intern(&context, trials.len())?;
                let mut insert = (self.connection)
                    .prepare_cached("INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?, ?, ?)")?;
                let checksums = checksums(self.build, &context);
                // Keys in order touch fewer pages.
                trials.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                for (settings, score) in &trials {
                    let [ops, loads, stores] =
                        [score.ops, score.loads, score.stores].map(u64::cast_signed);
                    insert.execute((
                        id,
                        settings,
                        ops,
                        loads,
                        stores,
                        checksums.trial(settings, *score),
                    ))?;
                }
            }
            Entry::ForgetShard(command, shard) => {
                self.connection.execute(
                    "DELETE FROM answers WHERE kind = 'shard' AND settings = ? AND conditions LIKE ?",
                    (command, format!("{shard} %")),
                )?;
            }
            Entry::Answer(question, answer) => {
                let id = self.intern(&question.context, 0)?;
                let mut insert = (self.connection)
                    .prepare_cached("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?)")?;
                let (kind, checksum) =
                    (question.kind.name(), question.checksum(self.build, &answer));
                insert.execute((
                    id,
                    kind,
                    question.settings,
                    question.conditions,
                    answer,
                    checksum,
                ))?;
            }
        }
        Ok(())
    }

    /// The context's id, noting that so many more trials were computed in it.
    fn intern(&self, context: &Context, computed: usize) -> Result<i64, Fault> {
        let mut upsert = self.connection.prepare_cached(
            "INSERT INTO contexts VALUES (NULL, ?, ?, ?, ?, ?, ?, datetime(), ?)
             ON CONFLICT DO UPDATE
             SET written = excluded.written, computed = computed + excluded.computed
             RETURNING id",
        )?;
        let (content, machine, k) = columns(context);
        let (program, routine) = (&context.program, &context.routine);
        let values = (
            self.build,
            content,
            machine,
            k,
            program,
            routine,
            computed as i64,
        );
        Ok(upsert.query_row(values, |row| row.get(0))?)
    }
}

fn columns(context: &Context) -> (String, String, u32) {
    let Context {
        content, machine, ..
    } = context;
    (content.to_string(), machine.key(), machine.k())
}
