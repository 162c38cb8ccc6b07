//! Symbolic links, hard links and inode numbers.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use super::*;
use crate::wasi::abi::FileType;

const NO_FOLLOW: u64 = 0;
const FOLLOW: u64 = 1;
const FOLDER: u64 = FileType::Folder as u64;
const FILE: u64 = FileType::File as u64;
const LINK: u64 = FileType::Link as u64;

impl Process<'_> {
    /// The inode, the type and the size.
    fn stat(&mut self, flags: u64, path: &str) -> Result<[u64; 3], Refusal> {
        let (length, to) = (self.put(TEXTS[0], path.as_bytes()), TEXTS[1]);
        self.call("path_filestat_get", &[FIRST, flags, TEXTS[0], length, to])?;
        Ok([(8, 8), (16, 1), (32, 8)].map(|(offset, bytes)| self.number(to + offset, bytes)))
    }

    fn read_link(&mut self, path: &str, room: u64) -> Result<String, Refusal> {
        let length = self.put(TEXTS[0], path.as_bytes());
        let length = self.call(
            "path_readlink",
            &[FIRST, TEXTS[0], length, TEXTS[1], room, RESULT],
        )?;
        Ok(self.text(TEXTS[1], length))
    }

    /// Each entry's inode and type.
    fn list(&mut self, path: &str) -> BTreeMap<String, [u64; 2]> {
        let (fd, mut at) = (self.open(FIRST, path, 0, READ).unwrap(), TEXTS[1]);
        let end = at + self.call("fd_readdir", &[fd, at, 4096, 0, RESULT]).unwrap();
        let mut entries = BTreeMap::new();
        while at < end {
            let length = self.number(at + 16, 4);
            let fields = [self.number(at + 8, 8), self.number(at + 20, 1)];
            entries.insert(self.text(at + 24, length), fields);
            at += 24 + length;
        }
        entries
    }
}

#[test]
fn a_link_is_a_link_unless_it_is_followed() {
    let (folder, environment) = host(&[(".", "/")]);
    for (link, target) in [
        ("file", "sub/b"),
        ("folder", "sub"),
        ("dangling", "none"),
        ("loop", "loop"),
    ] {
        symlink(target, folder.path().join(link)).unwrap();
    }
    let mut process = Process::new(&environment);
    assert_eq!(process.stat(NO_FOLLOW, "file").unwrap()[1..], [LINK, 5]);
    assert_eq!(process.stat(FOLLOW, "file").unwrap()[1..], [FILE, 3]);
    assert_eq!(process.stat(NO_FOLLOW, "folder/").unwrap()[1], FOLDER);
    assert_eq!(process.stat(NO_FOLLOW, "folder/b").unwrap()[1], FILE);
    assert_eq!(process.stat(NO_FOLLOW, "loop").unwrap()[1], LINK);
    assert_eq!(process.stat(FOLLOW, "loop"), errno(Errno::LinkLoop));
    assert_eq!(process.stat(NO_FOLLOW, "loop/x"), errno(Errno::LinkLoop));
    assert_eq!(process.stat(FOLLOW, "dangling"), errno(Errno::NotFound));
    assert_eq!(process.read_link("dangling", 99).unwrap(), "none");
    assert_eq!(process.read_link("file", 3).unwrap(), "sub");
    assert_eq!(process.read_link("a", 99), errno(Errno::Invalid));
    for (path, flags) in [("file", 0), ("file", TRUNCATE), ("dangling", CREATE)] {
        let length = process.put(TEXTS[0], path.as_bytes());
        let arguments = [
            FIRST, NO_FOLLOW, TEXTS[0], length, flags, WRITE, 0, 0, RESULT,
        ];
        assert_eq!(
            process.call("path_open", &arguments),
            errno(Errno::LinkLoop)
        );
    }
    assert_eq!(process.changes(), [""; 0]);
}

#[test]
fn a_link_that_leads_out_tells_nothing_of_its_target() {
    let (folder, environment) = host(&[("sub", "/")]);
    let path = |name| folder.path().join(name);
    symlink(path("a"), path("sub/absolute")).unwrap();
    symlink("none/../../a", path("sub/climbing")).unwrap();
    symlink("../b", path("sub/deep/inside")).unwrap();
    let mut process = Process::new(&environment);
    assert_eq!(process.read_link("deep/inside", 99).unwrap(), "../b");
    process
        .on_paths("path_rename", &["climbing", "deep/moved"])
        .unwrap();
    for link in ["absolute", "deep/moved"] {
        assert_eq!(process.stat(NO_FOLLOW, link).unwrap()[1..], [LINK, 0]);
        assert_eq!(process.read_link(link, 99), errno(Errno::NotPermitted));
        assert_eq!(process.read_file(FIRST, link), errno(Errno::NotPermitted));
    }
}

#[test]
fn a_file_has_one_inode_and_the_host_does_not_choose_it() {
    let listings = [false, true].map(|has_name_outside| {
        let (folder, environment) = host(&[("sub", "/"), ("sub/deep", "other")]);
        let path = |name| folder.path().join(name);
        fs::hard_link(path("sub/deep/c"), path("sub/hard")).unwrap();
        symlink("deep/c", path("sub/soft")).unwrap();
        if has_name_outside {
            fs::hard_link(path("sub/b"), path("outside")).unwrap();
        }
        let mut process = Process::new(&environment);
        let (top, deep) = (process.list("."), process.list("deep"));
        for (name, fields) in top.iter().filter(|(name, _)| *name != "..") {
            assert_eq!(
                process.stat(NO_FOLLOW, name).unwrap()[..2],
                *fields,
                "{name}"
            );
        }
        for path in ["hard", "soft", "deep/c", "other/c"] {
            assert_eq!(
                process.stat(FOLLOW, path).unwrap()[..2],
                deep["c"],
                "{path}"
            );
        }
        assert_eq!([top[".."], deep[".."]], [top["."]; 2]);
        let distinct = BTreeSet::from_iter(top.values().map(|[inode, _]| inode));
        assert_eq!((distinct.len(), top["soft"][1]), (top.len() - 1, LINK));
        (top, deep)
    });
    assert_eq!(listings[0], listings[1]);
}

#[test]
fn hard_links_share_their_bytes() {
    let (folder, environment) = host(&[(".", "/")]);
    for name in ["second", "third"] {
        fs::hard_link(folder.path().join("a"), folder.path().join(name)).unwrap();
    }
    let mut process = Process::new(&environment);
    process.write_file(FIRST, "a", "new");
    process.on_paths("path_unlink_file", &["a"]).unwrap();
    assert_eq!(process.read_file(FIRST, "second").unwrap(), "new");
    process.write_file(FIRST, "third", "newer");
    process
        .on_paths("path_rename", &["second", "third"])
        .unwrap();
    assert_eq!(process.changes(), ["second=newer", "third=newer", "-a"]);
}
