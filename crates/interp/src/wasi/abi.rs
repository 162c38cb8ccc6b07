//! WASI's error numbers, and its values as they lie in memory.

use std::io;

use crate::RunError;
use crate::memory::MemoryView;
use crate::outcome::Halt;

/// The two differ in `whence`, `filestat` and `subscription`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    /// Also called preview 0.
    Unstable,
    Preview1,
}

impl Version {
    pub(crate) fn of_module(module: &str) -> Option<Self> {
        match module {
            "wasi_unstable" => Some(Version::Unstable),
            "wasi_snapshot_preview1" => Some(Version::Preview1),
            _ => None,
        }
    }
}

/// A program's call of a WASI function.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub version: Version,
    pub name: &'a str,
    pub arguments: &'a [u64],
    /// The run's [`crate::work`] up to this call.
    pub work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u16)]
pub(super) enum Errno {
    BadDescriptor = 8,
    Busy = 10,
    Exists = 20,
    NotUnicode = 25,
    Invalid = 28,
    Io = 29,
    IsFolder = 31,
    LinkLoop = 32,
    TooManyOpen = 33,
    NameTooLong = 37,
    NotFound = 44,
    NotFolder = 54,
    NotEmpty = 55,
    NotSupported = 58,
    NotSeekable = 70,
    NotPermitted = 76,
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Errno::NotFound,
            io::ErrorKind::NotADirectory => Errno::NotFolder,
            io::ErrorKind::PermissionDenied => Errno::NotPermitted,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidFilename => Errno::Invalid,
            _ => Errno::Io,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum FileType {
    /// The standard streams too, so that no program takes them for a terminal.
    Unknown = 0,
    Folder = 3,
    File = 4,
    Link = 7,
}

/// Why a call does not succeed.
pub(super) enum Fault {
    Errno(Errno),
    Halt(Halt),
    /// There is no such function.
    Unknown,
}

impl From<Errno> for Fault {
    fn from(errno: Errno) -> Self {
        Fault::Errno(errno)
    }
}

impl From<Halt> for Fault {
    fn from(halt: Halt) -> Self {
        Fault::Halt(halt)
    }
}

impl From<RunError> for Fault {
    fn from(error: RunError) -> Self {
        Fault::Halt(error.into())
    }
}

/// An unsigned number of at most 8 bytes.
pub(super) fn load(memory: &mut MemoryView, at: u64, bytes: u64) -> Result<u64, Fault> {
    let mut value = [0; 8];
    value[..bytes as usize].copy_from_slice(memory.span(at, bytes)?);
    Ok(u64::from_le_bytes(value))
}

pub(super) fn store(memory: &mut MemoryView, at: u64, bytes: &[u8]) -> Result<(), Fault> {
    memory.span(at, bytes.len() as u64)?.copy_from_slice(bytes);
    Ok(())
}

/// A structure whose fields are zero unless they are set.
pub(super) struct Record<const BYTES: usize>(pub(super) [u8; BYTES]);

impl<const BYTES: usize> Record<BYTES> {
    pub(super) fn new() -> Self {
        Self([0; BYTES])
    }

    pub(super) fn with(mut self, offset: usize, field: &[u8]) -> Self {
        self.0[offset..offset + field.len()].copy_from_slice(field);
        self
    }
}
