//! The table of descriptors, and the WASI functions that work on one.

use super::abi::{Call, Errno, Fault, FileType, Record, Version, store};
use super::files::Files;
use super::layer::{Base, Layer, Listed, NodeId, WORKING_FOLDER};
use super::transfers::buffers;
use crate::Streams;
use crate::memory::MemoryView;

/// Linux's usual limit.
const MAX_OPEN: usize = 1024;

/// Those that WASI has defined.
const ALL_RIGHTS: u64 = (1 << 30) - 1;
pub(super) const RIGHT_TO_READ: u64 = 1 << 1;
pub(super) const RIGHT_TO_WRITE: u64 = 1 << 6;
const RIGHT_TO_LIST: u64 = 1 << 14;
/// A descriptor's flag.
pub(super) const APPEND: u64 = 1 << 0;

/// What `fd_seek` counts from.
#[derive(Clone, Copy)]
enum Whence {
    Start,
    Current,
    End,
}

impl Whence {
    fn numbered(number: u64, version: Version) -> Result<Self, Errno> {
        let all = match version {
            Version::Unstable => [Whence::Current, Whence::End, Whence::Start],
            Version::Preview1 => [Whence::Start, Whence::Current, Whence::End],
        };
        all.get(number as usize).copied().ok_or(Errno::Invalid)
    }
}

pub(super) enum Descriptor<'a> {
    Input,
    Output,
    Errors,
    Folder(OpenFolder<'a>),
    File(OpenFile),
}

impl Descriptor<'_> {
    fn node(&self) -> Option<NodeId> {
        match self {
            Descriptor::Folder(folder) => Some(folder.base.folder),
            Descriptor::File(file) => Some(file.node),
            _ => None,
        }
    }
}

pub(super) struct OpenFolder<'a> {
    pub(super) base: Base,
    /// What the program called it. Empty for the working folder.
    pub(super) path: String,
    /// Its name, if the program started with it.
    pub(super) preopened_as: Option<&'a str>,
    /// Taken when a listing starts, so that deleting entries on the way skips no others.
    listing: Vec<Listed>,
}

impl OpenFolder<'_> {
    pub(super) fn new(base: Base, path: String) -> Self {
        Self {
            base,
            path,
            preopened_as: None,
            listing: Vec::new(),
        }
    }
}

pub(super) struct OpenFile {
    pub(super) node: NodeId,
    /// What the program called it.
    pub(super) path: String,
    pub(super) position: u64,
    pub(super) may_read: bool,
    pub(super) may_write: bool,
    pub(super) appends: bool,
}

pub(super) struct Descriptors<'a> {
    pub(super) layer: Layer<'a>,
    table: Vec<Option<Descriptor<'a>>>,
    /// See [`crate::Execution::unopened`].
    pub(super) unopened: Vec<String>,
}

impl<'a> Descriptors<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        let streams = [Descriptor::Input, Descriptor::Output, Descriptor::Errors];
        let mut descriptors = Self {
            layer: Layer::new(files),
            table: streams.map(Some).into(),
            unopened: Vec::new(),
        };
        for root in descriptors.layer.roots.clone() {
            let base = Base {
                folder: root.node,
                root: root.node,
            };
            let path = match root.name {
                WORKING_FOLDER => "",
                name => name,
            };
            let folder = OpenFolder {
                preopened_as: Some(root.name),
                ..OpenFolder::new(base, path.to_owned())
            };
            descriptors.install(descriptors.table.len(), Descriptor::Folder(folder));
        }
        descriptors
    }

    pub(super) fn call(
        &mut self,
        call: Call,
        memory: &mut MemoryView,
        streams: &mut Streams,
    ) -> Result<(), Fault> {
        match (call.name, call.arguments) {
            ("fd_write", &[fd, list, count, to]) => {
                let written = self.write(fd, &buffers(memory, list, count)?, memory, streams)?;
                store(memory, to, &(written as u32).to_le_bytes())
            }
            ("fd_pwrite", &[fd, list, count, start, to]) => {
                let written = self.write_at(fd, start, &buffers(memory, list, count)?, memory)?;
                store(memory, to, &(written as u32).to_le_bytes())
            }
            ("fd_read", &[fd, list, count, to]) => {
                let read = self.read(fd, &buffers(memory, list, count)?, memory, streams)?;
                store(memory, to, &(read as u32).to_le_bytes())
            }
            ("fd_pread", &[fd, list, count, start, to]) => {
                let read = self.read_at(fd, start, &buffers(memory, list, count)?, memory)?;
                store(memory, to, &(read as u32).to_le_bytes())
            }
            ("fd_filestat_set_size", &[fd, size]) => self.set_size(fd, size, memory),
            ("fd_allocate", &[fd, start, length]) => self.allocate(fd, start, length, memory),
            ("fd_seek", &[fd, offset, whence, to]) => {
                let whence = Whence::numbered(whence, call.version)?;
                let position = self.seek(fd, offset.cast_signed(), whence)?;
                store(memory, to, &position.to_le_bytes())
            }
            ("fd_tell", &[fd, to]) => store(
                memory,
                to,
                &self.seek(fd, 0, Whence::Current)?.to_le_bytes(),
            ),
            ("fd_close", &[fd]) => Ok(self.close(fd)?),
            ("fd_renumber", &[from, to]) => {
                self.get(from)?;
                self.get(to)?;
                if from != to {
                    self.close(to)?;
                    self.table.swap(from as usize, to as usize);
                }
                Ok(())
            }
            ("fd_fdstat_get", &[fd, to]) => store(memory, to, &self.status(fd)?.0),
            ("fd_fdstat_set_flags", &[fd, flags]) => {
                if let Descriptor::File(file) = self.get(fd)? {
                    file.appends = flags & APPEND != 0;
                }
                Ok(())
            }
            ("fd_filestat_get", &[fd, to]) => {
                let node = self.get(fd)?.node();
                store(memory, to, &self.file_status(node, call.version))
            }
            ("fd_prestat_get", &[fd, to]) => {
                let length = self.preopened_name(fd)?.len() as u32;
                let prestat = Record::<8>::new().with(4, &length.to_le_bytes());
                store(memory, to, &prestat.0)
            }
            ("fd_prestat_dir_name", &[fd, to, room]) => match self.preopened_name(fd)? {
                name if name.len() as u64 > room => Err(Errno::NameTooLong.into()),
                name => store(memory, to, name.as_bytes()),
            },
            ("fd_readdir", &[fd, buffer, room, cookie, to]) => {
                let listing = self.listing(fd, cookie, room, memory)?;
                store(memory, buffer, &listing)?;
                store(memory, to, &(listing.len() as u32).to_le_bytes())
            }
            (
                "fd_advise"
                | "fd_datasync"
                | "fd_sync"
                | "fd_filestat_set_times"
                | "fd_fdstat_set_rights",
                &[fd, ..],
            ) => Ok(self.get(fd).map(drop)?),
            ("sock_accept" | "sock_recv" | "sock_send" | "sock_shutdown", _) => {
                Err(Errno::NotSupported.into())
            }
            _ => self.path_call(call, memory),
        }
    }

    pub(super) fn get(&mut self, fd: u64) -> Result<&mut Descriptor<'a>, Errno> {
        let entry = self.table.get_mut(fd as usize).and_then(Option::as_mut);
        entry.ok_or(Errno::BadDescriptor)
    }

    pub(super) fn file(&mut self, fd: u64) -> Result<&mut OpenFile, Errno> {
        match self.get(fd)? {
            Descriptor::File(file) => Ok(file),
            Descriptor::Folder(_) => Err(Errno::IsFolder),
            _ => Err(Errno::NotSeekable),
        }
    }

    pub(super) fn folder(&mut self, fd: u64) -> Result<&mut OpenFolder<'a>, Errno> {
        match self.get(fd)? {
            Descriptor::Folder(folder) => Ok(folder),
            _ => Err(Errno::NotFolder),
        }
    }

    pub(super) fn free_number(&self) -> Result<usize, Errno> {
        let free = self.table.iter().position(Option::is_none);
        match free.unwrap_or(self.table.len()) {
            MAX_OPEN.. => Err(Errno::TooManyOpen),
            fd => Ok(fd),
        }
    }

    pub(super) fn install(&mut self, fd: usize, descriptor: Descriptor<'a>) {
        if let Some(node) = descriptor.node() {
            self.layer.open(node);
        }
        let length = self.table.len().max(fd + 1);
        self.table.resize_with(length, || None);
        self.table[fd] = Some(descriptor);
    }

    fn close(&mut self, fd: u64) -> Result<(), Errno> {
        if let Some(node) = self.get(fd)?.node() {
            self.layer.close(node);
        }
        self.table[fd as usize] = None;
        Ok(())
    }

    fn preopened_name(&mut self, fd: u64) -> Result<&'a str, Errno> {
        let name = self.folder(fd).ok().and_then(|folder| folder.preopened_as);
        name.ok_or(Errno::BadDescriptor)
    }

    fn seek(&mut self, fd: u64, offset: i64, whence: Whence) -> Result<u64, Errno> {
        let &mut OpenFile { node, position, .. } = self.file(fd)?;
        let from = match whence {
            Whence::Start => 0,
            Whence::Current => position,
            Whence::End => self.layer.size(node),
        };
        let to = from.cast_signed().checked_add(offset);
        let to = to.and_then(|to| u64::try_from(to).ok());
        let to = to.ok_or(Errno::Invalid)?;
        self.file(fd)?.position = to;
        Ok(to)
    }

    fn status(&mut self, fd: u64) -> Result<Record<24>, Errno> {
        let only_if = |condition: bool, bits: u64| if condition { bits } else { 0 };
        let (kind, flags, rights) = match self.get(fd)? {
            Descriptor::Input => (FileType::Unknown, 0, RIGHT_TO_READ),
            Descriptor::Output | Descriptor::Errors => (FileType::Unknown, 0, RIGHT_TO_WRITE),
            Descriptor::Folder(_) => (FileType::Folder, 0, ALL_RIGHTS & !RIGHT_TO_WRITE),
            Descriptor::File(file) => {
                // libc takes the right to list for the right to read.
                let withheld = only_if(!file.may_read, RIGHT_TO_READ | RIGHT_TO_LIST)
                    | only_if(!file.may_write, RIGHT_TO_WRITE);
                let flags = only_if(file.appends, APPEND);
                (FileType::File, flags, ALL_RIGHTS & !withheld)
            }
        };
        Ok(Record::new()
            .with(0, &[kind as u8])
            .with(2, &(flags as u16).to_le_bytes())
            .with(8, &rights.to_le_bytes())
            .with(16, &ALL_RIGHTS.to_le_bytes()))
    }

    /// A `filestat`, which is all zeros for a stream.
    pub(super) fn file_status(&self, node: Option<NodeId>, version: Version) -> Vec<u8> {
        // The count of links grew from 32 bits to 64.
        let (links_at, size_at, length) = match version {
            Version::Unstable => (20, 24, 56),
            Version::Preview1 => (24, 32, 64),
        };
        let status = node.map_or(Record::<64>::new(), |node| {
            // The host's count would tell of names outside the allowed folders.
            let links = 1u32;
            Record::new()
                .with(8, &self.layer.inode(node).0.to_le_bytes())
                .with(16, &[self.layer.kind(node) as u8])
                .with(links_at, &links.to_le_bytes())
                .with(size_at, &self.layer.size(node).to_le_bytes())
        });
        status.0[..length].to_vec()
    }

    /// A folder's entries from number `cookie` on, cut off at `room` bytes.
    fn listing(
        &mut self,
        fd: u64,
        cookie: u64,
        room: u64,
        memory: &mut MemoryView,
    ) -> Result<Vec<u8>, Fault> {
        const ENTRY_BYTES: usize = 24;
        if cookie == 0 || self.folder(fd)?.listing.is_empty() {
            let base = self.folder(fd)?.base;
            let entries = self.layer.read_folder(base)?;
            memory.charge((entries.len() * ENTRY_BYTES) as u64)?;
            self.folder(fd)?.listing = entries;
        }
        let entries = self.folder(fd)?.listing.iter().enumerate();
        let mut listing = Vec::new();
        for (index, Listed { name, kind, inode }) in
            entries.skip(usize::try_from(cookie).unwrap_or(usize::MAX))
        {
            if listing.len() as u64 >= room {
                break;
            }
            let next = index as u64 + 1;
            let entry = Record::<ENTRY_BYTES>::new()
                .with(0, &next.to_le_bytes())
                .with(8, &inode.map_or(0, |inode| inode.0).to_le_bytes())
                .with(16, &(name.len() as u32).to_le_bytes())
                .with(20, &[*kind as u8]);
            listing.extend(entry.0);
            listing.extend(name.as_bytes());
        }
        listing.truncate(room as usize);
        Ok(listing)
    }
}
