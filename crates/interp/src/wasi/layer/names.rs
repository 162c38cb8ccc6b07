//! Paths in the layer: resolving them, and creating, removing and renaming what they name.
//!
//! Where POSIX allows several errors, they are those of Linux.

use std::collections::BTreeMap;

use super::{Body, Layer, NodeId};
use crate::wasi::abi::{Errno, Fault, FileType};
use crate::wasi::limits::FileLimit;

/// Linux's `NAME_MAX`.
const MAX_NAME_BYTES: usize = 255;
/// The most symbolic links that Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// Where a path starts.
#[derive(Clone, Copy)]
pub(in crate::wasi) struct Base {
    pub(in crate::wasi) folder: NodeId,
    /// The folder that `..` cannot leave.
    pub(in crate::wasi) root: NodeId,
}

/// What to do if the last name of a path is that of a symbolic link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::wasi) enum LastLink {
    Follow,
    /// Only if the path ends in a slash, as `lstat` does.
    FollowBeforeSlash,
    Keep,
}

/// An entry of a folder, as the program reads it.
pub(in crate::wasi) struct Listed {
    pub(in crate::wasi) name: String,
    pub(in crate::wasi) kind: FileType,
    /// `None` if the host lists it but will say no more.
    pub(in crate::wasi) inode: Option<NodeId>,
}

/// The last name of a path, in a folder that exists.
pub(in crate::wasi) struct Entry {
    folder: NodeId,
    name: String,
    /// What has that name, if anything.
    pub(in crate::wasi) node: Option<NodeId>,
    ends_in_slash: bool,
}

impl Entry {
    pub(in crate::wasi) fn existing(&self) -> Result<NodeId, Errno> {
        self.node.ok_or(Errno::NotFound)
    }

    fn is_dots(&self) -> bool {
        self.name == "." || self.name == ".."
    }
}

/// The names of a path, of which there is at least one, last first.
fn names_reversed(path: &str) -> Result<impl Iterator<Item = String>, Errno> {
    match path {
        "" => Err(Errno::NotFound),
        _ if path.starts_with('/') => Err(Errno::NotPermitted),
        _ if path.contains('\0') => Err(Errno::Invalid),
        _ => Ok((path.rsplit('/').filter(|name| !name.is_empty())).map(str::to_owned)),
    }
}

/// What is left of a relative path under the root of that name, if it starts with that name.
fn strip_root<'p>(path: &'p str, root_name: &str) -> Option<&'p str> {
    let mut names = root_name
        .split('/')
        .filter(|&name| !matches!(name, "" | "."))
        .peekable();
    names.peek()?;
    names.try_fold(path, |path, name| {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        (first == name).then_some(rest.trim_start_matches('/'))
    })
}

impl Layer<'_> {
    /// Where a path from the working folder really starts, if it opens with another root's name, and
    /// the rest of it. C's library does this itself, but Go's does so only for absolute names.
    pub(in crate::wasi) fn under_named_root<'p>(&self, path: &'p str) -> Option<(Base, &'p str)> {
        let matches = self
            .roots
            .iter()
            .filter_map(|root| Some((root.node, strip_root(path, root.name)?)));
        let (root, rest) = matches.min_by_key(|(_, rest)| rest.len())?;
        let base = Base { folder: root, root };
        Some((base, if rest.is_empty() { "." } else { rest }))
    }

    pub(in crate::wasi) fn resolve(
        &mut self,
        base: Base,
        path: &str,
        last_link: LastLink,
    ) -> Result<Entry, Fault> {
        let mut pending: Vec<String> = names_reversed(path)?.collect();
        let (mut folder, mut ends_in_slash, mut links) = (base.folder, path.ends_with('/'), 0);
        loop {
            let name = pending.pop().expect("the last name ends the loop");
            if self.kind(folder) != FileType::Folder {
                return Err(Errno::NotFolder.into());
            }
            let node = match name.as_str() {
                "." => Some(folder),
                _ if self.nodes[&folder].is_unlinked => return Err(Errno::NotFound.into()),
                ".." => Some(self.parent(folder, base.root).ok_or(Errno::NotPermitted)?),
                name => self.child(folder, name)?,
            };
            let is_last = pending.is_empty();
            let target = node.and_then(|node| self.link_target(node));
            let follows_last = match last_link {
                LastLink::Follow => true,
                LastLink::FollowBeforeSlash => ends_in_slash,
                LastLink::Keep => false,
            };
            if let Some(target) = target.filter(|_| !is_last || follows_last) {
                let target = target?;
                links += 1;
                if links > MAX_LINKS {
                    return Err(Errno::LinkLoop.into());
                }
                ends_in_slash |= is_last && target.ends_with('/');
                pending.extend(names_reversed(target)?);
            } else if !is_last {
                folder = node.ok_or(Errno::NotFound)?;
            } else if ends_in_slash && node.is_some_and(|id| self.kind(id) != FileType::Folder) {
                return Err(Errno::NotFolder.into());
            } else {
                return Ok(Entry {
                    folder,
                    name,
                    node,
                    ends_in_slash,
                });
            }
        }
    }

    /// `None` unless it is a symbolic link.
    pub(in crate::wasi) fn link_target(&self, id: NodeId) -> Option<Result<&str, Errno>> {
        match &self.nodes[&id].body {
            Body::Unchanged(file) => Some(file.target.as_ref()?.as_deref().map_err(|&errno| errno)),
            _ => None,
        }
    }

    pub(super) fn children(&self, folder: NodeId) -> &BTreeMap<String, NodeId> {
        match &self.nodes[&folder].body {
            Body::Folder(children) => children,
            _ => unreachable!("only folders are searched"),
        }
    }

    fn children_mut(&mut self, folder: NodeId) -> &mut BTreeMap<String, NodeId> {
        match &mut self.node_mut(folder).body {
            Body::Folder(children) => children,
            _ => unreachable!("only folders are searched"),
        }
    }

    /// What a folder has by that name, which joins the tree if it is only on the host so far.
    pub(super) fn child(&mut self, folder: NodeId, name: &str) -> Result<Option<NodeId>, Fault> {
        if name.len() > MAX_NAME_BYTES {
            return Err(Errno::NameTooLong.into());
        }
        if let Some(&node) = self.children(folder).get(name) {
            return Ok(Some(node));
        }
        let origin = self.nodes[&folder].origin.as_ref();
        let location = origin.map(|origin| origin.join(name));
        let Some(location) = location.filter(|location| !self.hidden.contains(location)) else {
            return Ok(None);
        };
        let node = match self.files.find(&location) {
            Ok(file) => self.add_host_file(file, location),
            Err(Fault::Errno(Errno::NotFound)) => return Ok(None),
            Err(fault) => return Err(fault),
        };
        self.link(folder, name.to_owned(), node);
        Ok(Some(node))
    }

    /// All that a folder holds, by name. It joins the tree, since that gives it its inode numbers.
    pub(in crate::wasi) fn read_folder(&mut self, base: Base) -> Result<Vec<Listed>, Fault> {
        let mut kinds = self.list(base.folder)?;
        kinds.extend([".", ".."].map(|name| (name.to_owned(), FileType::Folder)));
        let listed = kinds.into_iter().map(|(name, kind)| {
            let node = match name.as_str() {
                "." => Some(base.folder),
                ".." => self.parent(base.folder, base.root).or(Some(base.folder)),
                name => match self.child(base.folder, name) {
                    Err(Fault::Errno(_)) => None,
                    found => found?,
                },
            };
            let inode = node.map(|node| self.inode(node));
            Ok(Listed { name, kind, inode })
        });
        listed.collect()
    }

    /// A root has none, and nor has a folder that was removed.
    fn parent(&self, folder: NodeId, root: NodeId) -> Option<NodeId> {
        let node = &self.nodes[&folder];
        node.parent.filter(|_| folder != root && !node.is_unlinked)
    }

    /// All that a folder holds, apart from `.` and `..`.
    pub(super) fn list(&self, folder: NodeId) -> Result<BTreeMap<String, FileType>, Fault> {
        let mut listing = BTreeMap::new();
        if let Some(origin) = &self.nodes[&folder].origin {
            let entries = self.files.entries(origin)?.into_iter();
            listing.extend(entries.filter(|(name, _)| !self.hidden.contains(&origin.join(name))));
        }
        let children = self.children(folder).iter();
        listing.extend(children.map(|(name, &node)| (name.clone(), self.kind(node))));
        Ok(listing)
    }

    pub(super) fn link(&mut self, folder: NodeId, name: String, node: NodeId) {
        self.children_mut(folder).insert(name, node);
        self.node_mut(node).parent = Some(folder);
    }

    /// Takes the entry's node out of its folder.
    fn detach(&mut self, entry: &Entry, node: NodeId) {
        self.children_mut(entry.folder).remove(&entry.name);
        self.hidden.extend(self.nodes[&node].origin.clone());
    }

    fn unlink(&mut self, entry: &Entry, node: NodeId) {
        self.detach(entry, node);
        self.node_mut(node).is_unlinked = true;
        self.free_if_unused(node);
    }

    fn create(&mut self, entry: Entry, body: Body) -> Result<NodeId, Fault> {
        if entry.node.is_some() {
            return Err(Errno::Exists.into());
        }
        self.files_created += 1;
        FileLimit::FilesCreated.check(self.files_created)?;
        let node = self.add(body, None);
        self.link(entry.folder, entry.name, node);
        Ok(node)
    }

    pub(in crate::wasi) fn create_file(&mut self, entry: Entry) -> Result<NodeId, Fault> {
        if entry.ends_in_slash {
            return Err(Errno::IsFolder.into());
        }
        self.create(entry, Body::Written(Vec::new()))
    }

    pub(in crate::wasi) fn create_folder(&mut self, entry: Entry) -> Result<(), Fault> {
        self.create(entry, Body::empty_folder()).map(drop)
    }

    pub(in crate::wasi) fn remove_file(&mut self, entry: &Entry) -> Result<(), Fault> {
        let node = entry.existing()?;
        if self.kind(node) == FileType::Folder {
            return Err(Errno::IsFolder.into());
        }
        self.unlink(entry, node);
        Ok(())
    }

    pub(in crate::wasi) fn remove_folder(&mut self, entry: &Entry) -> Result<(), Fault> {
        let node = entry.existing()?;
        if self.kind(node) != FileType::Folder {
            return Err(Errno::NotFolder.into());
        }
        if entry.name == "." {
            return Err(Errno::Invalid.into());
        }
        if entry.is_dots() || !self.children(node).is_empty() || !self.list(node)?.is_empty() {
            return Err(Errno::NotEmpty.into());
        }
        self.unlink(entry, node);
        Ok(())
    }

    pub(in crate::wasi) fn rename(&mut self, from: &Entry, to: Entry) -> Result<(), Fault> {
        if from.is_dots() || to.is_dots() {
            return Err(Errno::Busy.into());
        }
        let node = from.existing()?;
        let is_folder = self.kind(node) == FileType::Folder;
        if to.ends_in_slash && !is_folder {
            return Err(Errno::NotFolder.into());
        }
        if self.lies_in(to.folder, node) {
            return Err(Errno::Invalid.into());
        }
        match to.node {
            None => {}
            Some(replaced) if self.inode(replaced) == self.inode(node) => return Ok(()),
            Some(replaced) if self.lies_in(node, replaced) => return Err(Errno::NotEmpty.into()),
            Some(_) if is_folder => self.remove_folder(&to)?,
            Some(_) => self.remove_file(&to)?,
        }
        self.detach(from, node);
        self.link(to.folder, to.name, node);
        Ok(())
    }

    /// Whether `inner` is `outer` or lies somewhere under it.
    fn lies_in(&self, inner: NodeId, outer: NodeId) -> bool {
        let mut ancestors = std::iter::successors(Some(inner), |id| self.nodes[id].parent);
        ancestors.any(|ancestor| ancestor == outer)
    }
}
