//! How the layer differs from the host at the end of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Body, Layer, NodeId, WORKING_FOLDER};
use crate::RunError;
use crate::outcome::Halt;
use crate::wasi::abi::{Fault, FileType};
use crate::wasi::files::Location;
use crate::wasi::limits::FileLimit;

/// The fields of [`crate::Execution`] that have these names.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) written: BTreeMap<String, Vec<u8>>,
    pub(crate) deleted: BTreeSet<String>,
}

impl Changes {
    /// A path for the changes under a root: its own name made relative, unless that is taken.
    fn free_prefix(&self, root_name: &str) -> String {
        let names = root_name.split('/');
        let names: Vec<_> = names
            .filter(|&name| !matches!(name, "" | "." | ".."))
            .collect();
        let own = Some(names.join("/")).filter(|own| !own.is_empty());
        let is_free = |prefix: &String| {
            let mut paths = self.written.keys().chain(&self.deleted);
            !paths.any(|path| {
                Path::new(path).starts_with(prefix) || Path::new(prefix).starts_with(path)
            })
        };
        let numbered = (2u64..).map(|number| format!("dir-{number}"));
        let free = own.into_iter().chain(numbered).find(is_free);
        free.expect("there are more numbers than paths") + "/"
    }
}

/// A node that is yet to be compared with the host.
struct Visit {
    node: NodeId,
    path: String,
    /// What its path means on the host.
    location: Option<Location>,
}

impl Layer<'_> {
    pub(in crate::wasi) fn into_changes(mut self) -> Result<Changes, RunError> {
        let mut roots = self.roots.clone();
        roots.sort_by_key(|root| root.name != WORKING_FOLDER);
        let (mut changes, mut visited) = (Changes::default(), FxHashSet::default());
        let mut missing = self.hidden.clone();
        for (nth, root) in roots.into_iter().enumerate() {
            let prefix = match nth {
                0 => String::new(),
                _ => changes.free_prefix(root.name),
            };
            let origin = self.nodes[&root.node].origin.clone();
            let mut pending = vec![Visit {
                node: root.node,
                path: prefix.clone(),
                location: origin.clone(),
            }];
            while let Some(visit) = pending.pop() {
                if let Some(location) = visit
                    .location
                    .as_ref()
                    .filter(|it| self.stands_for(visit.node, it))
                {
                    missing.remove(location);
                }
                if !visited.insert(visit.node) {
                    continue;
                }
                // Other faults leave out a renamed host file that is unreadable, which the host still has.
                if let Err(Fault::Halt(Halt::Error(error))) =
                    self.compare(visit, &mut pending, &mut changes)
                {
                    return Err(error);
                }
            }
            let Some(origin) = origin else { continue };
            missing.retain(|location| {
                let inside = location.names.strip_prefix(&origin.names[..]);
                let inside =
                    inside.filter(|names| location.root == origin.root && !names.is_empty());
                let path = inside.map(|names| prefix.clone() + &names.join("/"));
                changes.deleted.extend(path);
                inside.is_none()
            });
        }
        Ok(changes)
    }

    /// Whether the node is what the host has there, or a file in place of a file.
    fn stands_for(&self, node: NodeId, location: &Location) -> bool {
        let is_file = |kind| kind == FileType::File;
        self.nodes[&node].origin.as_ref() == Some(location)
            || self.hidden.contains(location)
                && is_file(self.kind(node))
                && self.files.find(location).is_ok_and(|old| is_file(old.kind))
    }

    /// Takes a changed file's bytes, or queues a folder's entries.
    fn compare(
        &mut self,
        visit: Visit,
        pending: &mut Vec<Visit>,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let has_moved = self.nodes[&visit.node].origin != visit.location;
        let inode = self.inode(visit.node);
        let node = self.node_mut(inode);
        let bytes = match &mut node.body {
            Body::Folder(_) => return self.queue_entries(&visit, has_moved, pending),
            Body::Written(bytes) if node.has_hard_links => bytes.clone(),
            Body::Written(bytes) => mem::take(bytes),
            Body::Unchanged(file) if has_moved && file.kind == FileType::File => {
                self.contents(visit.node)?.to_vec()
            }
            Body::Unchanged(_) | Body::HardLink(_) => return Ok(()),
        };
        // Each further name gets a copy.
        if inode != visit.node {
            self.bytes_written += bytes.len() as u64;
            FileLimit::BytesWritten.check(self.bytes_written)?;
        }
        changes.written.insert(visit.path, bytes);
        Ok(())
    }

    fn queue_entries(
        &mut self,
        folder: &Visit,
        has_moved: bool,
        pending: &mut Vec<Visit>,
    ) -> Result<(), Fault> {
        // All that it holds has a new path, whether or not the program has named it.
        let mut has_joined = Ok(());
        if has_moved {
            has_joined = self.list(folder.node).and_then(|listing| {
                let mut names = listing.keys();
                names.try_for_each(|name| self.child(folder.node, name).map(drop))
            });
        }
        for (name, &node) in self.children(folder.node) {
            let mut path = folder.path.clone() + name;
            FileLimit::PathLength.check(path.len() as u64)?;
            path.extend((self.kind(node) == FileType::Folder).then_some('/'));
            pending.push(Visit {
                node,
                path,
                location: folder.location.as_ref().map(|location| location.join(name)),
            });
        }
        has_joined
    }
}
