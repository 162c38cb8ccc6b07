//! The WASI functions that take a path.

use super::abi::{Call, Errno, Fault, FileType, store};
use super::descriptors::{
    APPEND, Descriptor, Descriptors, OpenFile, OpenFolder, RIGHT_TO_READ, RIGHT_TO_WRITE,
};
use super::layer::{Base, Entry, LastLink, WORKING_FOLDER};
use super::limits::MAX_PATH_BYTES;
use crate::memory::MemoryView;

const CREATE: u64 = 1 << 0;
const FOLDER_ONLY: u64 = 1 << 1;
const EXCLUSIVE: u64 = 1 << 2;
const TRUNCATE: u64 = 1 << 3;
/// A lookup flag.
const FOLLOW_LINK: u64 = 1 << 0;

/// Of the paths that could not be opened, this many are remembered.
const MOST_UNOPENED: usize = 4;

/// A path that the program gives.
struct Argument {
    base: Base,
    /// From the base.
    relative: String,
    /// From the working folder, as far as can be told: libc has taken off the name of the base.
    full: String,
}

/// How `path_open` is to open a file.
#[derive(Clone, Copy)]
struct OpenMode {
    lookup_flags: u64,
    open_flags: u64,
    rights: u64,
    descriptor_flags: u64,
}

fn last_link(lookup_flags: u64) -> LastLink {
    match lookup_flags & FOLLOW_LINK {
        0 => LastLink::FollowBeforeSlash,
        _ => LastLink::Follow,
    }
}

impl Descriptors<'_> {
    pub(super) fn path_call(&mut self, call: Call, memory: &mut MemoryView) -> Result<(), Fault> {
        let mut entry = |fd, path, length, last_link| -> Result<Entry, Fault> {
            let path = self.argument(fd, path, length, memory)?;
            self.layer.resolve(path.base, &path.relative, last_link)
        };
        match (call.name, call.arguments) {
            (
                "path_open",
                &[
                    fd,
                    lookup_flags,
                    path,
                    length,
                    open_flags,
                    rights,
                    _,
                    descriptor_flags,
                    to,
                ],
            ) => {
                let path = self.argument(fd, path, length, memory)?;
                let mode = OpenMode {
                    lookup_flags,
                    open_flags,
                    rights,
                    descriptor_flags,
                };
                let opened = self.open(&path, mode);
                let fd = opened.inspect_err(|_| self.note_unopened(path.full))?;
                store(memory, to, &fd.to_le_bytes())
            }
            ("path_filestat_get", &[fd, flags, path, length, to]) => {
                let node = entry(fd, path, length, last_link(flags))?.existing()?;
                store(memory, to, &self.file_status(Some(node), call.version))
            }
            // Nothing has a date.
            ("path_filestat_set_times", &[fd, flags, path, length, _, _, _]) => {
                entry(fd, path, length, last_link(flags))?.existing()?;
                Ok(())
            }
            ("path_readlink", &[fd, path, length, buffer, room, to]) => {
                let node = entry(fd, path, length, LastLink::FollowBeforeSlash)?.existing()?;
                let target = self.layer.link_target(node).ok_or(Errno::Invalid)??;
                let fitting = &target.as_bytes()[..target.len().min(room as usize)];
                store(memory, buffer, fitting)?;
                store(memory, to, &(fitting.len() as u32).to_le_bytes())
            }
            ("path_create_directory", &[fd, path, length]) => {
                let entry = entry(fd, path, length, LastLink::Keep)?;
                self.layer.create_folder(entry)
            }
            ("path_remove_directory", &[fd, path, length]) => {
                let entry = entry(fd, path, length, LastLink::Keep)?;
                self.layer.remove_folder(&entry)
            }
            ("path_unlink_file", &[fd, path, length]) => {
                let entry = entry(fd, path, length, LastLink::Keep)?;
                self.layer.remove_file(&entry)
            }
            ("path_rename", &[fd, path, length, new_fd, new_path, new_length]) => {
                let from = entry(fd, path, length, LastLink::Keep)?;
                let to = entry(new_fd, new_path, new_length, LastLink::Keep)?;
                self.layer.rename(&from, to)
            }
            ("path_link" | "path_symlink", _) => Err(Errno::NotSupported.into()),
            _ => Err(Fault::Unknown),
        }
    }

    fn argument(
        &mut self,
        fd: u64,
        path: u64,
        length: u64,
        memory: &mut MemoryView,
    ) -> Result<Argument, Fault> {
        let folder = self.folder(fd)?;
        if length.saturating_add(folder.path.len() as u64) > MAX_PATH_BYTES {
            return Err(Errno::NameTooLong.into());
        }
        let relative = str::from_utf8(memory.span(path, length)?).or(Err(Errno::NotUnicode))?;
        let full = match (folder.path.as_str(), relative) {
            ("", path) | (path, ".") => path.to_owned(),
            (folder, _) => format!("{}/{relative}", folder.trim_end_matches('/')),
        };
        let (base, is_working) = (folder.base, folder.preopened_as == Some(WORKING_FOLDER));
        let named = is_working.then(|| self.layer.under_named_root(relative));
        let (base, relative) = named.flatten().unwrap_or((base, relative));
        Ok(Argument {
            base,
            relative: relative.to_owned(),
            full,
        })
    }

    fn open(&mut self, path: &Argument, mode: OpenMode) -> Result<u32, Fault> {
        let has = |flags| mode.open_flags & flags == flags;
        let may_write = mode.rights & RIGHT_TO_WRITE != 0;
        if has(FOLDER_ONLY | CREATE) {
            return Err(Errno::Invalid.into());
        }
        let fd = self.free_number()?;
        let must_be_new = has(CREATE | EXCLUSIVE);
        let last_link = match must_be_new {
            true => LastLink::Keep,
            false => last_link(mode.lookup_flags),
        };
        let entry = self.layer.resolve(path.base, &path.relative, last_link)?;
        let existed = entry.node.is_some();
        let node = match entry.node {
            Some(_) if must_be_new => return Err(Errno::Exists.into()),
            None if has(CREATE) => self.layer.create_file(entry)?,
            _ => entry.existing()?,
        };
        let descriptor = if self.layer.kind(node) == FileType::Folder {
            if may_write || has(CREATE) || has(TRUNCATE) {
                return Err(Errno::IsFolder.into());
            }
            let base = Base {
                folder: node,
                ..path.base
            };
            Descriptor::Folder(OpenFolder::new(base, path.full.clone()))
        } else {
            if has(FOLDER_ONLY) {
                return Err(Errno::NotFolder.into());
            }
            if self.layer.kind(node) == FileType::Link {
                return Err(Errno::LinkLoop.into());
            }
            if has(TRUNCATE) {
                self.layer.resize(node, 0)?;
            }
            // A host file that cannot be read fails here, where programs look for errors.
            self.layer.contents(node)?;
            Descriptor::File(OpenFile {
                node,
                path: path.full.clone(),
                position: 0,
                may_read: mode.rights & RIGHT_TO_READ != 0 || !may_write,
                may_write,
                appends: mode.descriptor_flags & APPEND != 0,
            })
        };
        // A new file may yet prove to be a missing input, as when Fortran's OPEN creates one.
        if existed {
            self.unopened.retain(|unopened| *unopened != path.full);
        }
        self.install(fd, descriptor);
        Ok(fd as u32)
    }

    fn note_unopened(&mut self, path: String) {
        self.unopened.retain(|unopened| *unopened != path);
        self.unopened.push(path);
        if self.unopened.len() > MOST_UNOPENED {
            self.unopened.remove(0);
        }
    }
}
