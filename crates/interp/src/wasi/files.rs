//! The folders that a program may read, and a recording of all that it has seen of them.
//!
//! Each question is put to the host once, so later runs get the same answers whatever has happened
//! to the files. cap-std keeps every path inside its folder, through `..` and symbolic links too.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::abi::{Errno, FileType};

/// Of all the files that one program reads.
const MAX_BYTES: u64 = 1 << 30;
/// Of the different paths that it asks about.
const MAX_PATHS: usize = 100_000;

/// A folder's number, and a path from it.
pub(super) type Location = (usize, String);

#[derive(Debug, Default)]
pub struct Files {
    /// Each with the name that the program knows it by.
    roots: Vec<(String, Dir)>,
    seen: Mutex<BTreeMap<Location, Result<Arc<Node>, Errno>>>,
    bytes_read: AtomicU64,
}

/// A file or a folder.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) location: Location,
    pub(super) kind: FileType,
    pub(super) size: u64,
    /// In place of the host's inode number.
    pub(super) serial: u64,
    contents: OnceLock<Result<Vec<u8>, Errno>>,
    entries: OnceLock<Result<Vec<(String, FileType)>, Errno>>,
}

impl Files {
    /// Lets the program read what lies under `folder`, by the name `name`.
    pub fn allow(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        let folder = Dir::open_ambient_dir(folder, ambient_authority())?;
        self.roots.push((name.to_owned(), folder));
        Ok(())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn find(&self, location: Location) -> Result<Arc<Node>, Errno> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen.get(&location) {
            return known.clone();
        }
        if seen.len() >= MAX_PATHS {
            return Err(Errno::TooManyOpen);
        }
        let metadata = self.roots[location.0].1.metadata(&location.1);
        let node = metadata.map_err(Errno::from).map(|metadata| Node {
            location: location.clone(),
            kind: kind(metadata.file_type()),
            size: if metadata.is_file() {
                metadata.len()
            } else {
                0
            },
            serial: seen.len() as u64 + 1,
            contents: OnceLock::new(),
            entries: OnceLock::new(),
        });
        seen.entry(location).or_insert(node.map(Arc::new)).clone()
    }

    pub(super) fn contents<'a>(&self, node: &'a Node) -> Result<&'a [u8], Errno> {
        let read = || match node.kind {
            FileType::Folder => Err(Errno::IsFolder),
            // Reading a pipe or a device might never end.
            FileType::Unknown | FileType::Link => Err(Errno::NotSupported),
            _ if self.bytes_read.load(Ordering::Relaxed) + node.size > MAX_BYTES => {
                Err(Errno::TooLarge)
            }
            FileType::File => {
                self.bytes_read.fetch_add(node.size, Ordering::Relaxed);
                let (root, path) = &node.location;
                let mut bytes = Vec::new();
                self.roots[*root]
                    .1
                    .open(path)?
                    .take(node.size)
                    .read_to_end(&mut bytes)?;
                Ok(bytes)
            }
        };
        node.contents
            .get_or_init(read)
            .as_deref()
            .map_err(|&errno| errno)
    }

    /// Sorted by name, since the host's order is chance.
    pub(super) fn entries<'a>(&self, node: &'a Node) -> Result<&'a [(String, FileType)], Errno> {
        let list = || {
            let (root, path) = &node.location;
            let mut entries =
                Vec::from([".", ".."].map(|name| (name.to_owned(), FileType::Folder)));
            for entry in self.roots[*root].1.read_dir(path)? {
                let entry = entry?;
                if let Ok(name) = entry.file_name().into_string() {
                    entries.push((name, kind(entry.file_type()?)));
                }
            }
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            Ok(entries)
        };
        node.entries
            .get_or_init(list)
            .as_deref()
            .map_err(|&errno| errno)
    }
}

fn kind(file_type: cap_std::fs::FileType) -> FileType {
    match file_type {
        _ if file_type.is_dir() => FileType::Folder,
        _ if file_type.is_file() => FileType::File,
        _ if file_type.is_symlink() => FileType::Link,
        _ => FileType::Unknown,
    }
}

/// Of what has been seen so far.
impl Hash for Files {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.names().for_each(|name| name.hash(state));
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        for (location, node) in seen.iter() {
            let answers = node.as_ref().map(|node| {
                (
                    node.kind,
                    node.size,
                    node.contents.get(),
                    node.entries.get(),
                )
            });
            (location, answers).hash(state);
        }
    }
}
