//! The host's folders that a program may read, and a recording of all that it has seen of them.
//!
//! Each question is put to the host once, so later runs get the same answers whatever has happened
//! to the files. Nothing here writes, and cap-std keeps every path inside its folder.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};

use super::abi::{Errno, Fault, FileType};
use super::limits::FileLimit;

/// A place on the host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Location {
    /// The number of the allowed folder that it lies in.
    pub(super) root: usize,
    /// The names that lead there. None but the last is that of a symbolic link.
    pub(super) names: Vec<String>,
}

impl Location {
    pub(super) fn join(&self, name: &str) -> Self {
        let mut joined = self.clone();
        joined.names.push(name.to_owned());
        joined
    }

    fn path(&self) -> PathBuf {
        let names = self.names.iter().map(String::as_str);
        ["."].into_iter().chain(names).collect()
    }
}

#[derive(Debug, Default)]
pub struct Files {
    roots: Vec<Root>,
    seen: Mutex<BTreeMap<Location, Result<Arc<HostFile>, Errno>>>,
    /// The files among those that have several hard links.
    linked: Mutex<BTreeMap<HostInode, Arc<HostFile>>>,
    bytes_read: AtomicU64,
}

/// It differs between machines, so no program sees it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct HostInode {
    device: u64,
    number: u64,
}

#[derive(Debug)]
struct Root {
    /// What the program knows it by.
    name: String,
    canonical: PathBuf,
    folder: Dir,
}

/// A file of any type, folders too.
#[derive(Debug)]
pub(super) struct HostFile {
    /// Of its hard links, the first that was seen.
    pub(super) location: Location,
    pub(super) has_hard_links: bool,
    pub(super) kind: FileType,
    pub(super) size: u64,
    /// Where it leads, if it is a symbolic link.
    pub(super) target: Option<Result<String, Errno>>,
    contents: OnceLock<Result<Vec<u8>, Errno>>,
    entries: OnceLock<Result<Vec<(String, FileType)>, Errno>>,
}

impl Files {
    /// Shows the program what lies under `folder`, by the name `name`.
    pub fn allow(&mut self, folder: &Path, name: &str) -> io::Result<()> {
        self.roots.push(Root {
            name: name.to_owned(),
            canonical: folder.canonicalize()?,
            folder: Dir::open_ambient_dir(folder, ambient_authority())?,
        });
        Ok(())
    }

    /// The host's files whose contents a run has read.
    pub fn read(&self) -> Vec<PathBuf> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let is_read = |file: &Arc<HostFile>| file.contents.get().is_some();
        let read = seen
            .iter()
            .filter(|(_, file)| file.as_ref().is_ok_and(is_read));
        read.map(|(location, _)| self.roots[location.root].canonical.join(location.path()))
            .collect()
    }

    /// Each folder's name, and its place in the outermost folder that holds it. So a file has one
    /// location, however many names reach it.
    pub(super) fn roots(&self) -> impl Iterator<Item = (&str, Location)> {
        self.roots.iter().map(|inner| {
            let places = self.roots.iter().enumerate().filter_map(|(root, outer)| {
                let path = inner.canonical.strip_prefix(&outer.canonical).ok()?;
                let names = path.iter().map(|name| name.to_str().map(str::to_owned));
                let names = names.collect::<Option<_>>()?;
                Some(Location { root, names })
            });
            let outermost = places.max_by_key(|place| (place.names.len(), place.root));
            let outermost = outermost.expect("a folder holds itself");
            (inner.name.as_str(), outermost)
        })
    }

    /// A symbolic link is not followed.
    pub(super) fn find(&self, location: &Location) -> Result<Arc<HostFile>, Fault> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen.get(location) {
            return Ok(known.clone()?);
        }
        FileLimit::PathsRead.check(seen.len() as u64 + 1)?;
        let file = self.examine(location);
        seen.insert(location.clone(), file.clone());
        Ok(file?)
    }

    fn examine(&self, location: &Location) -> Result<Arc<HostFile>, Errno> {
        let (folder, path) = (&self.roots[location.root].folder, location.path());
        let metadata = folder.symlink_metadata(&path)?;
        let kind = kind(metadata.file_type());
        let target = match kind {
            FileType::Link => Some(confined(folder.read_link_contents(&path)?, location)),
            _ => None,
        };
        let inode = linked_inode(&metadata).filter(|_| kind == FileType::File);
        let file = Arc::new(HostFile {
            location: location.clone(),
            has_hard_links: inode.is_some(),
            kind,
            size: match (kind, &target) {
                (FileType::File, _) => metadata.len(),
                (_, Some(Ok(target))) => target.len() as u64,
                _ => 0,
            },
            target,
            contents: OnceLock::new(),
            entries: OnceLock::new(),
        });
        let Some(inode) = inode else { return Ok(file) };
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(linked.entry(inode).or_insert(file).clone())
    }

    pub(super) fn contents<'a>(&self, file: &'a HostFile) -> Result<&'a [u8], Fault> {
        // Reading a pipe or a device might never end.
        if file.kind != FileType::File {
            return Err(Errno::NotSupported.into());
        }
        if file.contents.get().is_none() {
            let bytes_read = self.bytes_read.load(Ordering::Relaxed);
            FileLimit::BytesRead.check(bytes_read.saturating_add(file.size))?;
        }
        let read = || {
            self.bytes_read.fetch_add(file.size, Ordering::Relaxed);
            let folder = &self.roots[file.location.root].folder;
            let mut bytes = Vec::new();
            let opened = folder.open(file.location.path())?;
            opened.take(file.size).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let contents = file.contents.get_or_init(read);
        contents.as_deref().map_err(|&errno| errno.into())
    }

    /// Sorted by name, since the host's order is chance.
    pub(super) fn entries(&self, location: &Location) -> Result<Vec<(String, FileType)>, Fault> {
        let list = || {
            let mut entries = Vec::new();
            for entry in self.roots[location.root].folder.read_dir(location.path())? {
                let entry = entry?;
                if let Ok(name) = entry.file_name().into_string() {
                    entries.push((name, kind(entry.file_type()?)));
                }
            }
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            Ok(entries)
        };
        Ok(self.find(location)?.entries.get_or_init(list).clone()?)
    }
}

/// The target of the symbolic link at `link`, unless it is absolute or climbs out of the allowed
/// folder. Even the text of such a target would tell of the rest of the host.
fn confined(target: PathBuf, link: &Location) -> Result<String, Errno> {
    let depth = link.names.len() - 1;
    let end = target
        .components()
        .try_fold(depth, |depth, step| match step {
            Component::CurDir => Some(depth),
            Component::Normal(_) => Some(depth + 1),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        });
    end.ok_or(Errno::NotPermitted)?;
    target
        .into_os_string()
        .into_string()
        .or(Err(Errno::NotUnicode))
}

/// `None` if the file has only one name.
#[cfg(unix)]
fn linked_inode(metadata: &Metadata) -> Option<HostInode> {
    use cap_std::fs::MetadataExt;
    (metadata.nlink() > 1).then(|| HostInode {
        device: metadata.dev(),
        number: metadata.ino(),
    })
}

#[cfg(not(unix))]
fn linked_inode(_: &Metadata) -> Option<HostInode> {
    None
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
        self.roots().for_each(|root| root.hash(state));
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        for (location, file) in seen.iter() {
            let answers = file.as_ref().map(|file| {
                let (contents, entries) = (file.contents.get(), file.entries.get());
                (
                    &file.location,
                    file.kind,
                    file.size,
                    &file.target,
                    contents,
                    entries,
                )
            });
            (location, answers).hash(state);
        }
    }
}
