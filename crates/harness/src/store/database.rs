//! Opening the file. Nothing is written until it is known to be a store of this version, or empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags, TransactionBehavior};

use super::Fault;
use super::locking::Locking;

pub(super) const SCHEMA_VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Spwy");

/// How long to wait for another process, which may be pruning.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Every command opens the store, so only one of up to this many bytes is read through first.
const LARGEST_VERIFIED: u64 = 32 << 20;

const SMALLEST_PAGE: u64 = 512;

/// Makes a store's folder if need be, and says whether it has locks.
pub(super) fn make_folder(path: &Path) -> Result<Locking, Fault> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(Locking::of(path))
}

/// Opens a store for writing, making it if need be.
pub(super) fn open(path: &Path, locking: Locking) -> Result<Connection, Fault> {
    let length = length(path)?.unwrap_or(0);
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_CREATE, locking)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }
    let ready = prepare(&mut connection, length <= LARGEST_VERIFIED);
    ready.inspect_err(|_| leave_untouched(&connection, path))?;
    Ok(connection)
}

fn prepare(connection: &mut Connection, read_through: bool) -> Result<(), Fault> {
    if !has_schema(connection)? {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have come first.
        if !has_schema(&transaction)? {
            transaction.execute_batch(include_str!("schema.sql"))?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        }
        transaction.commit()?;
    } else if read_through {
        verify(connection)?;
    }
    // With a write-ahead log, readers and the writer do not wait for one another. SQLite does not
    // wait for the lock that the switch needs.
    let started = Instant::now();
    loop {
        let switched = connection.pragma_update(None, "journal_mode", "wal");
        match switched.map_err(Fault::from) {
            Err(Fault::Locked) if started.elapsed() < LONGEST_WAIT => {
                std::thread::sleep(Duration::from_millis(10));
            }
            switched => break switched?,
        }
    }
    Ok(connection.pragma_update(None, "synchronous", "normal")?)
}

/// Opens a store that exists, after reading all of it. It may be read-only.
pub(super) fn open_existing(path: &Path) -> Result<Connection, Fault> {
    length(path)?.ok_or(Fault::Missing)?;
    let locking = Locking::of(path);
    let sound = |connection: Connection| {
        if locking == Locking::Missing {
            // A log may be that of a writer who is still at work.
            leave_untouched(&connection, path);
        }
        let verdict = has_schema(&connection).and_then(|has_schema| match has_schema {
            true => verify(&connection),
            false => Err(Fault::Foreign),
        });
        verdict.inspect_err(|_| leave_untouched(&connection, path))?;
        Ok(connection)
    };
    match connect(path, OpenFlags::empty(), locking).and_then(sound) {
        // SQLite makes a log even to read. Where there is none and can be none, nobody is writing.
        Err(Fault::ReadOnly | Fault::Full(_)) if !has_log(path) => sound(connect_immutable(path)?),
        opened => opened,
    }
}

pub(super) fn connect(
    path: &Path,
    flags: OpenFlags,
    locking: Locking,
) -> Result<Connection, Fault> {
    let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    // SQLite gives relative names such as `:memory:` and `file:x` a meaning of its own.
    let connection = locking.connect(&std::path::absolute(path)?, flags)?;
    connection.busy_timeout(LONGEST_WAIT)?;
    Ok(connection)
}

fn connect_immutable(path: &Path) -> Result<Connection, Fault> {
    let path = std::path::absolute(path)?;
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let uri = format!("file:{escaped}?immutable=1");
    Ok(Connection::open_with_flags(uri, flags)?)
}

/// `None` if there is no such file.
fn length(path: &Path) -> Result<Option<u64>, Fault> {
    match fs::metadata(path) {
        Err(_) => Ok(None),
        Ok(file) if !file.is_file() => Err(Fault::Other("it is not a file".to_owned())),
        // SQLite would take a file of one byte for an empty one, and overwrite it.
        Ok(file) if (1..SMALLEST_PAGE).contains(&file.len()) => {
            Err(Fault::Damaged("it is too short for a database".to_owned()))
        }
        Ok(file) => Ok(Some(file.len())),
    }
}

/// False for an empty database, and an error for any other that is not ours to write.
fn has_schema(connection: &Connection) -> Result<bool, Fault> {
    let identity: (i32, i32, i64) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match identity {
        (0, 0, 0) => Ok(false),
        (APPLICATION_ID, SCHEMA_VERSION, _) => Ok(true),
        (APPLICATION_ID, version, _) if version > SCHEMA_VERSION => Err(Fault::Newer(version)),
        _ => Err(Fault::Foreign),
    }
}

fn verify(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    match verdict.lines().last() {
        Some("ok") => Ok(()),
        finding => Err(Fault::Damaged(finding.unwrap_or_default().to_owned())),
    }
}

fn has_log(path: &Path) -> bool {
    let mut log = (fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path))).into_os_string();
    log.push("-wal");
    fs::metadata(log).is_ok_and(|log| log.len() > 0)
}

/// Keeps the closing of a connection from copying the log into the file.
pub(super) fn leave_untouched(connection: &Connection, path: &Path) {
    // This only sets a flag, and the fault that led here is the one to report.
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log(path));
}
