use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use spillway_ir::{Machine, MachineKind};
use tempfile::TempDir;

use super::locking::Locking;
use super::*;

const SCORE: Score = Score {
    copies: 0,
    jumps: 0,
    ops: u64::MAX,
    loads: 2,
    stores: 1,
};

fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("s.db");
    (folder, path)
}

fn open(path: &Path, build: &str) -> Store {
    Store::open_as(path, build.to_owned(), Writer::Command).unwrap()
}

fn context(content: u32, kind: MachineKind, k: u32) -> Context {
    Context {
        content: Digest::of(content),
        machine: Machine::new(kind, k).unwrap(),
        program: "p".to_owned(),
        routine: "r'; --".to_owned(),
    }
}

fn usual() -> Context {
    context(0, MachineKind::thesis(), 8)
}

fn question(context: Context) -> Question {
    Question {
        context,
        kind: Kind::Search,
        settings: "s".to_owned(),
        conditions: String::new(),
    }
}

/// Asks for a trial and an answer, and says how many of the two had to be computed.
fn misses(store: &Store, context: Context) -> Result<u32, Error> {
    let mut misses = 0;
    let mut compute = || {
        misses += 1;
        Ok(SCORE)
    };
    let trial = store
        .trials(context.clone())?
        .score(|| "s".to_owned(), &mut compute)?;
    assert_eq!(
        (trial, store.answer(question(context), compute)?),
        (SCORE, SCORE)
    );
    store.commit()?;
    Ok(misses)
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Store(error) => error.fault,
        other => panic!("{other}"),
    }
}

#[test]
fn every_part_of_the_key_counts_and_names_do_not() {
    let (_folder, path) = scratch();
    assert_eq!(misses(&open(&path, "a"), usual()).unwrap(), 2);
    let store = open(&path, "a");
    let renamed = Context {
        routine: "other".to_owned(),
        ..usual()
    };
    assert_eq!(misses(&store, renamed).unwrap(), 0);
    for other in [
        context(1, MachineKind::thesis(), 8),
        context(0, MachineKind::flat(), 8),
        context(0, MachineKind::thesis(), 9),
    ] {
        assert_eq!(misses(&store, other).unwrap(), 2);
    }
    assert_eq!(misses(&open(&path, "b"), usual()).unwrap(), 2);
}

#[test]
fn memory_keeps_answers_but_not_trials() {
    let store = Store::in_memory();
    assert_eq!([(); 2].map(|()| misses(&store, usual()).unwrap()), [2, 1]);
}

#[test]
fn an_altered_value_is_damage_and_not_an_answer() {
    for change in [
        "UPDATE trials SET loads = 3",
        "UPDATE answers SET answer = replace(answer, '2', '3')",
    ] {
        let (_folder, path) = scratch();
        misses(&open(&path, "a"), usual()).unwrap();
        Connection::open(&path)
            .unwrap()
            .execute_batch(change)
            .unwrap();
        let before = fs::read(&path).unwrap();
        let error = misses(&open(&path, "a"), usual()).unwrap_err();
        assert!(matches!(fault(error), Fault::Damaged(_)));
        assert!(fs::read(&path).unwrap() == before);
    }
}

#[test]
fn a_commit_that_does_not_fit_leaves_nothing_and_stops_every_search() {
    let (_folder, path) = scratch();
    misses(&open(&path, "a"), usual()).unwrap();
    let before = fs::read(&path).unwrap();
    let connection = database::open(&path, Locking::Available).unwrap();
    connection.pragma_update(None, "max_page_count", 1).unwrap();
    let file = StoreFile::new(connection, &path, "a".to_owned(), Locking::Available, None).unwrap();
    let store = Store(Backend::File(file));
    let mut bystander = store.trials(usual()).unwrap();
    store.record(
        question(context(1, MachineKind::flat(), 8)),
        &vec![0; 10_000],
    );
    assert!(matches!(store.commit().unwrap_err().fault, Fault::Full(_)));
    let next_trial = bystander.score(String::new, || Ok(SCORE));
    assert!(matches!(fault(next_trial.unwrap_err()), Fault::Full(_)));
    drop(bystander);
    drop(store);
    assert!(fs::read(&path).unwrap() == before);
}

#[test]
fn a_foreign_database_keeps_its_unmerged_log() {
    let (folder, path) = scratch();
    let foreign = Connection::open(&path).unwrap();
    foreign
        .execute_batch("PRAGMA journal_mode = wal; CREATE TABLE t (x)")
        .unwrap();
    database::leave_untouched(&foreign, &path);
    drop(foreign);
    let files = || ["s.db", "s.db-wal"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = files();
    assert_eq!(
        Store::open_as(&path, String::new(), Writer::Command).unwrap_err(),
        Fault::Foreign
    );
    assert!(files() == before);
}

#[test]
fn a_run_outlives_the_pruning_of_its_rows() {
    let (_folder, path) = scratch();
    let store = open(&path, "old");
    misses(&store, usual()).unwrap();
    let pruned = Archive::open_as(&path, "new".to_owned()).unwrap().prune();
    assert_eq!(pruned.unwrap()[0].trials, 1);
    // This takes the id that the pruned context had.
    misses(&open(&path, "new"), usual()).unwrap();
    assert_eq!([(); 2].map(|()| misses(&store, usual()).unwrap()), [2, 0]);
}
