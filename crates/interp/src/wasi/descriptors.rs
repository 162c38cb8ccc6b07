//! The WASI functions that take a descriptor.

use std::io::{self, Read};
use std::sync::Arc;

use super::abi::{Errno, Fault, FileType, Record, load, store};
use super::files::{Files, Node};
use crate::memory::Memory;
use crate::{RunError, Streams};

const MAX_OPEN: usize = 1024;
const MAX_PATH_BYTES: u64 = 4096;
/// POSIX's `IOV_MAX`.
const MAX_BUFFERS: u64 = 1024;

/// Those that WASI has defined. Writing is refused when it is tried, which gives the clearer error.
const ALL_RIGHTS: u64 = (1 << 30) - 1;
const RIGHT_TO_READ: u64 = 1 << 1;
const RIGHT_TO_WRITE: u64 = 1 << 6;
const OPEN_FOLDER: u64 = 1 << 1;
/// Create, exclusive and truncate.
const OPEN_TO_CHANGE: u64 = 0b1101;

/// The functions that would change a file.
const CHANGES: [&str; 11] = [
    "fd_allocate",
    "fd_filestat_set_size",
    "fd_filestat_set_times",
    "fd_pwrite",
    "path_create_directory",
    "path_filestat_set_times",
    "path_link",
    "path_remove_directory",
    "path_rename",
    "path_symlink",
    "path_unlink_file",
];

enum Descriptor<'a> {
    Input,
    Output,
    Errors,
    /// A folder that the program starts with, by its number and name.
    Root(usize, &'a str),
    Opened {
        node: Arc<Node>,
        position: u64,
    },
}

pub(super) struct Descriptors<'a> {
    files: &'a Files,
    table: Vec<Option<Descriptor<'a>>>,
}

impl<'a> Descriptors<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        let streams = [Descriptor::Input, Descriptor::Output, Descriptor::Errors];
        let roots = files.names().enumerate();
        let roots = roots.map(|(root, name)| Descriptor::Root(root, name));
        let table = streams.into_iter().chain(roots).map(Some).collect();
        Self { files, table }
    }

    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[u64],
        memory: &mut Memory,
        streams: &mut Streams,
    ) -> Result<(), Fault> {
        match (name, arguments) {
            ("fd_write", &[fd, list, count, to]) => {
                let written = self.write(fd, &buffers(memory, list, count)?, memory, streams)?;
                store(memory, to, &(written as u32).to_le_bytes())
            }
            ("fd_read", &[fd, list, count, to]) => {
                let read = self.read(fd, &buffers(memory, list, count)?, memory, streams)?;
                store(memory, to, &(read as u32).to_le_bytes())
            }
            ("fd_pread", &[fd, list, count, position, to]) => {
                let (node, buffers) = (self.node(fd)?, buffers(memory, list, count)?);
                let read = self.read_at(&node, position, &buffers, memory)?;
                store(memory, to, &(read as u32).to_le_bytes())
            }
            ("fd_seek", &[fd, offset, whence, to]) => store(
                memory,
                to,
                &self.seek(fd, offset.cast_signed(), whence)?.to_le_bytes(),
            ),
            ("fd_tell", &[fd, to]) => store(memory, to, &self.seek(fd, 0, 1)?.to_le_bytes()),
            ("fd_close", &[fd]) => self.close(fd).map(drop),
            ("fd_renumber", &[from, to]) => {
                self.get(to)?;
                self.table[to as usize] = Some(self.close(from)?);
                Ok(())
            }
            ("fd_fdstat_get", &[fd, to]) => store(memory, to, &self.status(fd)?.0),
            ("fd_filestat_get", &[fd, to]) => match self.get(fd)? {
                Descriptor::Root(..) | Descriptor::Opened { .. } => {
                    store(memory, to, &file_status(&*self.node(fd)?).0)
                }
                _ => store(memory, to, &Record::<64>::new().0),
            },
            ("fd_prestat_get", &[fd, to]) => {
                let length = self.root_name(fd)?.len() as u32;
                store(
                    memory,
                    to,
                    &Record::<8>::new().with(4, &length.to_le_bytes()).0,
                )
            }
            ("fd_prestat_dir_name", &[fd, to, room]) => match self.root_name(fd)? {
                name if name.len() as u64 > room => Err(Errno::NameTooLong.into()),
                name => store(memory, to, name.as_bytes()),
            },
            ("fd_readdir", &[fd, buffer, room, cookie, to]) => {
                let listing = self.listing(fd, cookie, room)?;
                store(memory, buffer, &listing)?;
                store(memory, to, &(listing.len() as u32).to_le_bytes())
            }
            ("path_open", &[fd, _, path, length, flags, rights, _, _, to]) => {
                if flags & OPEN_TO_CHANGE != 0 || rights & RIGHT_TO_WRITE != 0 {
                    return Err(Errno::ReadOnly.into());
                }
                let node = self.find(fd, memory, path, length)?;
                store(memory, to, &self.open(node, flags)?.to_le_bytes())
            }
            ("path_filestat_get", &[fd, _, path, length, to]) => {
                let node = self.find(fd, memory, path, length)?;
                store(memory, to, &file_status(&node).0)
            }
            // Links are always followed, so no path names one.
            ("path_readlink", &[fd, path, length, _, _, _]) => {
                self.find(fd, memory, path, length)?;
                Err(Errno::Invalid.into())
            }
            (
                "fd_advise"
                | "fd_datasync"
                | "fd_sync"
                | "fd_fdstat_set_flags"
                | "fd_fdstat_set_rights",
                &[fd, ..],
            ) => Ok(self.get(fd).map(drop)?),
            ("sock_accept" | "sock_recv" | "sock_send" | "sock_shutdown", _) => {
                Err(Errno::NotSupported.into())
            }
            _ if CHANGES.contains(&name) => Err(Errno::ReadOnly.into()),
            _ => Err(Fault::Unknown),
        }
    }

    fn get(&mut self, fd: u64) -> Result<&mut Descriptor<'a>, Errno> {
        let entry = self.table.get_mut(fd as usize).and_then(Option::as_mut);
        entry.ok_or(Errno::BadDescriptor)
    }

    fn close(&mut self, fd: u64) -> Result<Descriptor<'a>, Fault> {
        let entry = self.table.get_mut(fd as usize).and_then(Option::take);
        Ok(entry.ok_or(Errno::BadDescriptor)?)
    }

    fn root_name(&mut self, fd: u64) -> Result<&'a str, Errno> {
        match *self.get(fd)? {
            Descriptor::Root(_, name) => Ok(name),
            _ => Err(Errno::BadDescriptor),
        }
    }

    fn node(&mut self, fd: u64) -> Result<Arc<Node>, Errno> {
        match self.get(fd)? {
            &mut Descriptor::Root(root, _) => self.files.find((root, ".".to_owned())),
            Descriptor::Opened { node, .. } => Ok(Arc::clone(node)),
            _ => Err(Errno::NotSeekable),
        }
    }

    fn find(
        &mut self,
        fd: u64,
        memory: &mut Memory,
        path: u64,
        length: u64,
    ) -> Result<Arc<Node>, Fault> {
        let folder = self.node(fd)?;
        let (root, inside) = &folder.location;
        if length.saturating_add(inside.len() as u64) > MAX_PATH_BYTES {
            return Err(Errno::NameTooLong.into());
        }
        match str::from_utf8(memory.span(path, length)?) {
            Err(_) => Err(Errno::NotUnicode.into()),
            Ok("") => Err(Errno::NotFound.into()),
            Ok(path) if path.starts_with('/') => Err(Errno::NotPermitted.into()),
            Ok(path) => Ok(self.files.find((*root, format!("{inside}/{path}")))?),
        }
    }

    fn open(&mut self, node: Arc<Node>, flags: u64) -> Result<u32, Errno> {
        match node.kind {
            FileType::Folder => {}
            _ if flags & OPEN_FOLDER != 0 => return Err(Errno::NotFolder),
            _ => drop(self.files.contents(&node)?),
        }
        let free = self.table.iter().position(Option::is_none);
        let fd = free.unwrap_or(self.table.len());
        if fd >= MAX_OPEN {
            return Err(Errno::TooManyOpen);
        }
        self.table
            .resize_with(self.table.len().max(fd + 1), || None);
        self.table[fd] = Some(Descriptor::Opened { node, position: 0 });
        Ok(fd as u32)
    }

    fn write(
        &mut self,
        fd: u64,
        buffers: &[Buffer],
        memory: &mut Memory,
        streams: &mut Streams,
    ) -> Result<u64, Fault> {
        let stream = match self.get(fd)? {
            Descriptor::Output => &mut *streams.output,
            Descriptor::Errors => &mut *streams.errors,
            _ => return Err(Errno::BadDescriptor.into()),
        };
        for &(start, length) in buffers {
            stream
                .write_all(memory.span(start, length)?)
                .map_err(RunError::Output)?;
        }
        // The program does its own buffering.
        stream.flush().map_err(RunError::Output)?;
        Ok(buffers.iter().map(|buffer| buffer.1).sum())
    }

    fn read(
        &mut self,
        fd: u64,
        buffers: &[Buffer],
        memory: &mut Memory,
        streams: &mut Streams,
    ) -> Result<u64, Fault> {
        match self.get(fd)? {
            Descriptor::Input => scatter(&mut streams.input, buffers, memory),
            Descriptor::Opened { node, position } => {
                let (node, start) = (Arc::clone(node), *position);
                let read = self.read_at(&node, start, buffers, memory)?;
                self.seek(fd, read.cast_signed(), 1)?;
                Ok(read)
            }
            Descriptor::Root(..) => Err(Errno::IsFolder.into()),
            Descriptor::Output | Descriptor::Errors => Err(Errno::BadDescriptor.into()),
        }
    }

    fn read_at(
        &self,
        node: &Node,
        start: u64,
        buffers: &[Buffer],
        memory: &mut Memory,
    ) -> Result<u64, Fault> {
        let contents = self.files.contents(node)?;
        let start = start.min(contents.len() as u64) as usize;
        scatter(&mut &contents[start..], buffers, memory)
    }

    fn seek(&mut self, fd: u64, offset: i64, whence: u64) -> Result<u64, Errno> {
        let Descriptor::Opened { node, position } = self.get(fd)? else {
            return Err(Errno::NotSeekable);
        };
        let from = [0, *position, node.size].get(whence as usize).copied();
        let to = from.and_then(|from| from.checked_add_signed(offset));
        *position = to.ok_or(Errno::Invalid)?;
        Ok(*position)
    }

    fn status(&mut self, fd: u64) -> Result<Record<24>, Errno> {
        let (kind, rights) = match self.get(fd)? {
            Descriptor::Input => (FileType::Unknown, RIGHT_TO_READ),
            Descriptor::Output | Descriptor::Errors => (FileType::Unknown, RIGHT_TO_WRITE),
            _ => (self.node(fd)?.kind, ALL_RIGHTS & !RIGHT_TO_WRITE),
        };
        let status = Record::new()
            .with(0, &[kind as u8])
            .with(8, &rights.to_le_bytes());
        Ok(status.with(16, &ALL_RIGHTS.to_le_bytes()))
    }

    /// A folder's entries from number `cookie` on, cut off at `room` bytes.
    fn listing(&mut self, fd: u64, cookie: u64, room: u64) -> Result<Vec<u8>, Errno> {
        let folder = self.node(fd)?;
        let entries = (1u64..).zip(self.files.entries(&folder)?);
        let mut listing = Vec::new();
        for (next, (name, kind)) in entries.skip(usize::try_from(cookie).unwrap_or(usize::MAX)) {
            if listing.len() as u64 >= room {
                break;
            }
            let entry = Record::<24>::new()
                .with(0, &next.to_le_bytes())
                .with(8, &next.to_le_bytes());
            let entry = entry.with(16, &(name.len() as u32).to_le_bytes());
            listing.extend(entry.with(20, &[*kind as u8]).0);
            listing.extend(name.as_bytes());
        }
        listing.truncate(room as usize);
        Ok(listing)
    }
}

/// An address and a length.
type Buffer = (u64, u64);

fn buffers(memory: &mut Memory, list: u64, count: u64) -> Result<Vec<Buffer>, Fault> {
    if count > MAX_BUFFERS {
        return Err(Errno::Invalid.into());
    }
    let buffer = |index| {
        let pair = load(memory, list.saturating_add(8 * index), 8)?;
        Ok((pair & u64::from(u32::MAX), pair >> 32))
    };
    (0..count).map(buffer).collect()
}

/// Fills the buffers in turn until the source ends, and gives the number of bytes.
fn scatter(source: &mut dyn Read, buffers: &[Buffer], memory: &mut Memory) -> Result<u64, Fault> {
    let mut total = 0;
    for &(start, length) in buffers {
        let read = io::copy(&mut source.take(length), &mut memory.span(start, length)?);
        let read = read.map_err(RunError::Input)?;
        total += read;
        if read < length {
            break;
        }
    }
    Ok(total)
}

fn file_status(node: &Node) -> Record<64> {
    let links = 1u64;
    Record::new()
        .with(8, &node.serial.to_le_bytes())
        .with(16, &[node.kind as u8])
        .with(24, &links.to_le_bytes())
        .with(32, &node.size.to_le_bytes())
}
