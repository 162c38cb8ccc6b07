//! The file system of one run: a private layer in memory over the host's folders.
//!
//! It is a tree of nodes, which are POSIX's inodes. A host file joins the tree when a path first
//! names it (`names`), and its bytes are copied when they are first changed. At the end of the run,
//! `changes` says how the tree differs from the host.

mod changes;
mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::changes::Changes;
pub(super) use self::names::{Base, Entry, LastLink, Listed};
use super::abi::{Errno, Fault, FileType};
use super::files::{Files, HostFile, Location};
use super::limits::FileLimit;

/// WASI has no working folder, so libraries look for relative paths under this name.
pub(super) const WORKING_FOLDER: &str = "/";

/// Nodes are numbered as they join the tree, so inode numbers do not depend on the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeId(pub(super) u64);

struct Node {
    body: Body,
    /// Where it was on the host, unless the program created it.
    origin: Option<Location>,
    parent: Option<NodeId>,
    /// A node that has lost its name lasts until its last descriptor is closed.
    is_unlinked: bool,
    descriptors: u32,
    /// It then lasts for the whole run, since a name that is not yet in the tree may lead to it.
    has_hard_links: bool,
}

enum Body {
    /// The entries that are in the tree. The folder's origin may have more.
    Folder(BTreeMap<String, NodeId>),
    Unchanged(Arc<HostFile>),
    Written(Vec<u8>),
    /// A further name of that file.
    HardLink(NodeId),
}

/// A folder that the program starts with.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    pub(super) name: &'a str,
    pub(super) node: NodeId,
}

pub(super) struct Layer<'a> {
    files: &'a Files,
    pub(super) roots: Vec<Root<'a>>,
    nodes: FxHashMap<NodeId, Node>,
    last_id: u64,
    /// The host files that have been deleted, replaced or renamed.
    hidden: BTreeSet<Location>,
    /// The node of each host file that has hard links, by [`HostFile::location`].
    linked: BTreeMap<Location, NodeId>,
    bytes_written: u64,
    files_created: u64,
}

impl<'a> Layer<'a> {
    /// If no folder of the host is the working folder, that is an empty one.
    pub(super) fn new(files: &'a Files) -> Self {
        let mut layer = Self {
            files,
            roots: Vec::new(),
            nodes: FxHashMap::default(),
            last_id: 0,
            hidden: BTreeSet::new(),
            linked: BTreeMap::new(),
            bytes_written: 0,
            files_created: 0,
        };
        let mut mounted = BTreeMap::new();
        for (name, location) in files.roots() {
            let node = layer.mount(location, &mut mounted);
            layer.roots.push(Root { name, node });
        }
        if layer.roots.iter().all(|root| root.name != WORKING_FOLDER) {
            let (name, node) = (WORKING_FOLDER, layer.add(Body::empty_folder(), None));
            layer.roots.push(Root { name, node });
        }
        // The end of the run needs the roots, even if the program closes and removes them.
        for root in layer.roots.clone() {
            layer.open(root.node);
        }
        layer
    }

    /// Adds a host folder and those around it, so that roots which overlap share their nodes.
    fn mount(&mut self, location: Location, mounted: &mut BTreeMap<Location, NodeId>) -> NodeId {
        if let Some(&node) = mounted.get(&location) {
            return node;
        }
        let node = self.add(Body::empty_folder(), Some(location.clone()));
        let mut outer = location.clone();
        if let Some(name) = outer.names.pop() {
            let parent = self.mount(outer, mounted);
            self.link(parent, name, node);
        }
        mounted.insert(location, node);
        node
    }

    fn add(&mut self, body: Body, origin: Option<Location>) -> NodeId {
        self.last_id += 1;
        let node = Node {
            body,
            origin,
            parent: None,
            is_unlinked: false,
            descriptors: 0,
            has_hard_links: false,
        };
        self.nodes.insert(NodeId(self.last_id), node);
        NodeId(self.last_id)
    }

    fn add_host_file(&mut self, file: Arc<HostFile>, origin: Location) -> NodeId {
        if file.kind == FileType::Folder {
            return self.add(Body::empty_folder(), Some(origin));
        }
        if let Some(&first) = self.linked.get(&file.location) {
            return self.add(Body::HardLink(first), Some(origin));
        }
        let node = self.add(Body::Unchanged(file.clone()), Some(origin));
        if file.has_hard_links {
            self.node_mut(node).has_hard_links = true;
            self.linked.insert(file.location.clone(), node);
        }
        node
    }

    /// The node that has the file's bytes. Its number is the one that the program sees.
    pub(super) fn inode(&self, id: NodeId) -> NodeId {
        match self.nodes[&id].body {
            Body::HardLink(first) => first,
            _ => id,
        }
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        let node = self.nodes.get_mut(&id);
        node.expect("a node lasts while it has a name or a descriptor")
    }

    pub(super) fn open(&mut self, id: NodeId) {
        self.node_mut(id).descriptors += 1;
    }

    pub(super) fn close(&mut self, id: NodeId) {
        self.node_mut(id).descriptors -= 1;
        self.free_if_unused(id);
    }

    fn free_if_unused(&mut self, id: NodeId) {
        let node = &self.nodes[&id];
        if node.is_unlinked && node.descriptors == 0 && !node.has_hard_links {
            self.bytes_written -= node.body.bytes_written();
            self.files_created -= u64::from(node.origin.is_none());
            self.nodes.remove(&id);
        }
    }

    pub(super) fn kind(&self, id: NodeId) -> FileType {
        match &self.nodes[&id].body {
            Body::Folder(_) => FileType::Folder,
            Body::Unchanged(file) => file.kind,
            Body::Written(_) | Body::HardLink(_) => FileType::File,
        }
    }

    pub(super) fn size(&self, id: NodeId) -> u64 {
        match &self.nodes[&self.inode(id)].body {
            Body::Unchanged(file) => file.size,
            body => body.bytes_written(),
        }
    }

    pub(super) fn contents(&self, id: NodeId) -> Result<&[u8], Fault> {
        match &self.nodes[&id].body {
            Body::Folder(_) => Err(Errno::IsFolder.into()),
            Body::Unchanged(file) => self.files.contents(file),
            Body::Written(bytes) => Ok(bytes),
            &Body::HardLink(first) => self.contents(first),
        }
    }

    /// Cuts the file short or extends it with zeros, and gives its bytes to be changed.
    pub(super) fn resize(&mut self, id: NodeId, size: u64) -> Result<&mut [u8], Fault> {
        let id = self.inode(id);
        let others = self.bytes_written - self.nodes[&id].body.bytes_written();
        FileLimit::BytesWritten.check(others.saturating_add(size))?;
        let length = size as usize;
        if !matches!(self.nodes[&id].body, Body::Written(_)) {
            let kept = match self.kind(id) {
                // What is about to be replaced is no input of the run.
                FileType::File if size == 0 => &[],
                _ => self.contents(id)?,
            };
            self.node_mut(id).body = Body::Written(kept[..length.min(kept.len())].to_vec());
        }
        self.bytes_written = others + size;
        let Body::Written(bytes) = &mut self.node_mut(id).body else {
            unreachable!("the file has just been copied")
        };
        bytes.resize(length, 0);
        // Otherwise files that were once large would hold memory beyond the limit.
        if length < bytes.capacity() / 4 {
            bytes.shrink_to_fit();
        }
        Ok(bytes)
    }
}

impl Body {
    fn empty_folder() -> Self {
        Body::Folder(BTreeMap::new())
    }

    fn bytes_written(&self) -> u64 {
        match self {
            Body::Written(bytes) => bytes.len() as u64,
            _ => 0,
        }
    }
}
