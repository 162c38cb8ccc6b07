//! A store on disk, in use by many workers.
//!
//! Workers queue their rows for one thread, which commits them together once a second, and read
//! through connections of their own, or without locks through the writer's. The first fault ends
//! all writing, and every later call reports it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::locking::{Claim, Locking};
use super::rows::{Entry, Rows};
use super::{Fault, StoreError, database, lock};

const COMMIT_INTERVAL: Duration = Duration::from_secs(1);

/// Workers wait once so many entries are queued, so a stalled disk does not fill the memory.
const LONGEST_QUEUE: usize = 4096;

enum Message {
    Write(Box<Entry>),
    /// Commit now, and then drop the sender.
    Commit(Sender<()>),
    Close,
}

#[derive(Debug)]
struct Shared {
    path: PathBuf,
    build: String,
    fault: OnceLock<Fault>,
    connection: Mutex<Connection>,
}

#[derive(Debug)]
pub(super) struct StoreFile {
    shared: Arc<Shared>,
    idle_readers: Mutex<Vec<Connection>>,
    queue: SyncSender<Message>,
    writer: Option<JoinHandle<()>>,
    locking: Locking,
    /// Last, so that it outlives the connection.
    _claim: Option<Claim>,
}

impl StoreFile {
    /// `connection` comes from [`database::open`].
    pub(super) fn new(
        connection: Connection,
        path: &Path,
        build: String,
        locking: Locking,
        claim: Option<Claim>,
    ) -> Result<Self, Fault> {
        let shared = Arc::new(Shared {
            path: path.to_owned(),
            build,
            fault: OnceLock::new(),
            connection: Mutex::new(connection),
        });
        let (queue, messages) = mpsc::sync_channel(LONGEST_QUEUE);
        let writers_share = Arc::clone(&shared);
        let writer = thread::Builder::new().spawn(move || writers_share.serve(messages))?;
        Ok(Self {
            shared,
            idle_readers: Mutex::default(),
            queue,
            writer: Some(writer),
            locking,
            _claim: claim,
        })
    }

    pub(super) fn status(&self) -> Result<(), StoreError> {
        let fault = self.shared.fault.get();
        fault.map_or(Ok(()), |fault| Err(fault.clone().at(&self.shared.path)))
    }

    pub(super) fn read<T>(
        &self,
        query: impl FnOnce(&Rows) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        self.status()?;
        let Shared {
            path, build, fault, ..
        } = &*self.shared;
        let query = |connection: &Connection| query(&Rows { connection, build });
        let found = match self.locking {
            Locking::Missing => query(&lock(&self.shared.connection)),
            Locking::Available => {
                let idle = lock(&self.idle_readers).pop();
                let connect = || database::connect(path, OpenFlags::empty(), self.locking);
                idle.map_or_else(connect, Ok).and_then(|reader| {
                    let found = query(&reader);
                    lock(&self.idle_readers).push(reader);
                    found
                })
            }
        };
        found.map_err(|new| fault.get_or_init(|| new).clone().at(path))
    }

    pub(super) fn write(&self, entry: Entry) {
        self.send(Message::Write(Box::new(entry)));
    }

    pub(super) fn commit(&self) -> Result<(), StoreError> {
        let (sender, dropped) = mpsc::channel();
        self.send(Message::Commit(sender));
        let _ = dropped.recv();
        self.status()
    }

    fn send(&self, message: Message) {
        if self.queue.send(message).is_err() {
            (self.shared.fault).get_or_init(|| Fault::Other("its writer has stopped".to_owned()));
        }
    }
}

impl Drop for StoreFile {
    fn drop(&mut self) {
        // The last connection to close decides what becomes of the log.
        lock(&self.idle_readers).clear();
        self.send(Message::Close);
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn serve(&self, messages: Receiver<Message>) {
        while let Ok(first) = messages.recv() {
            let (entries, request) = gather(first, &messages);
            if !entries.is_empty()
                && self.fault.get().is_none()
                && let Err(fault) = self.commit(entries)
            {
                self.fault.get_or_init(|| fault);
            }
            match request {
                Some(Message::Close) => break,
                Some(Message::Commit(waiter)) => drop(waiter),
                _ => {}
            }
        }
        if self.fault.get().is_some() {
            database::leave_untouched(&lock(&self.connection), &self.path);
        }
    }

    fn commit(&self, entries: Vec<Entry>) -> Result<(), Fault> {
        let mut connection = lock(&self.connection);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let rows = Rows {
            connection: &transaction,
            build: &self.build,
        };
        entries
            .into_iter()
            .try_for_each(|entry| rows.insert(entry))?;
        Ok(transaction.commit()?)
    }
}

/// The entries of one interval, and the message that cut it short, if any did.
fn gather(first: Message, messages: &Receiver<Message>) -> (Vec<Entry>, Option<Message>) {
    let deadline = Instant::now() + COMMIT_INTERVAL;
    let (mut entries, mut next) = (Vec::new(), Some(first));
    while let Some(Message::Write(entry)) = next {
        entries.push(*entry);
        let left = deadline.checked_duration_since(Instant::now());
        next = left.and_then(|left| messages.recv_timeout(left).ok());
    }
    (entries, next)
}
