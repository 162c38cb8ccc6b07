//! Files, through WASI's functions as a program calls them.

mod clocks;
#[cfg(unix)]
mod links;

use std::collections::BTreeMap;
use std::{fs, io};

use tempfile::TempDir;

use super::abi::load;
use super::*;
use crate::Limits;
use crate::memory::Memory;

const CREATE: u64 = 1;
const EXCLUSIVE: u64 = 4;
const TRUNCATE: u64 = 8;
const READ: u64 = 1 << 1;
const WRITE: u64 = 1 << 6;
/// The first folder that a program starts with.
const FIRST: u64 = 3;
/// Addresses for a call's result, its list of buffers, and its texts.
const RESULT: u64 = 0;
const BUFFERS: u64 = 8;
const TEXTS: [u64; 2] = [1024, 8192];

#[derive(Debug, PartialEq, Eq)]
enum Refusal {
    Errno(u16),
    Limit(FileLimit),
}

fn errno<T>(errno: Errno) -> Result<T, Refusal> {
    Err(Refusal::Errno(errno as u16))
}

struct Process<'a> {
    wasi: Wasi<'a>,
    memory: Memory,
    version: Version,
    work: u64,
}

impl<'a> Process<'a> {
    fn new(environment: &'a Environment) -> Self {
        let declared = spillway_ir::Memory::of_bytes(1 << 16);
        Self {
            wasi: Wasi::new(environment),
            version: Version::Preview1,
            work: 0,
            memory: Memory::new(&declared, &Limits::default()).unwrap(),
        }
    }

    /// Gives the number at `RESULT`.
    fn call(&mut self, name: &str, arguments: &[u64]) -> Result<u64, Refusal> {
        let mut streams = Streams {
            input: &mut io::empty(),
            output: &mut io::sink(),
            errors: &mut io::sink(),
        };
        self.put(RESULT, &[0; 8]);
        let call = Call {
            version: self.version,
            name,
            arguments,
            work: self.work,
        };
        match self.wasi.call(call, &mut self.memory.view(), &mut streams) {
            Ok(Some(0)) => Ok(self.number(RESULT, 8)),
            Ok(Some(errno)) => Err(Refusal::Errno(errno)),
            Err(Halt::Error(RunError::FileLimit(limit))) => Err(Refusal::Limit(limit)),
            other => panic!("{name}: {other:?}"),
        }
    }

    fn number(&mut self, at: u64, bytes: u64) -> u64 {
        load(&mut self.memory.view(), at, bytes).ok().unwrap()
    }

    fn text(&mut self, at: u64, length: u64) -> String {
        String::from_utf8(self.memory.span(at, length).unwrap().to_vec()).unwrap()
    }

    fn put(&mut self, at: u64, bytes: &[u8]) -> u64 {
        self.memory.bytes()[at as usize..][..bytes.len()].copy_from_slice(bytes);
        bytes.len() as u64
    }

    fn open(&mut self, base: u64, path: &str, flags: u64, rights: u64) -> Result<u64, Refusal> {
        let length = self.put(TEXTS[0], path.as_bytes());
        let arguments = [base, 1, TEXTS[0], length, flags, rights, 0, 0, RESULT];
        self.call("path_open", &arguments)
    }

    /// Calls a function that takes only paths, which start from the first folder.
    fn on_paths(&mut self, name: &str, paths: &[&str]) -> Result<(), Refusal> {
        let mut arguments = Vec::new();
        for (path, at) in paths.iter().zip(TEXTS) {
            arguments.extend([FIRST, at, self.put(at, path.as_bytes())]);
        }
        self.call(name, &arguments).map(drop)
    }

    fn write(&mut self, fd: u64, text: &str) -> Result<u64, Refusal> {
        let length = self.put(TEXTS[0], text.as_bytes());
        self.put(BUFFERS, &(length << 32 | TEXTS[0]).to_le_bytes());
        self.call("fd_write", &[fd, BUFFERS, 1, RESULT])
    }

    fn read(&mut self, fd: u64) -> Result<String, Refusal> {
        self.put(BUFFERS, &(1000 << 32 | TEXTS[0]).to_le_bytes());
        let length = self.call("fd_read", &[fd, BUFFERS, 1, RESULT])?;
        Ok(self.text(TEXTS[0], length))
    }

    fn read_file(&mut self, base: u64, path: &str) -> Result<String, Refusal> {
        let fd = self.open(base, path, 0, READ)?;
        self.read(fd)
    }

    fn write_file(&mut self, base: u64, path: &str, text: &str) {
        let fd = self.open(base, path, CREATE | TRUNCATE, WRITE).unwrap();
        self.write(fd, text).unwrap();
        self.call("fd_close", &[fd]).unwrap();
    }

    /// `PATH=TEXT` for each written file, then `-PATH` for each deleted one.
    fn changes(self) -> Vec<String> {
        let (Changes { written, deleted }, _) = self.wasi.finish().unwrap();
        let written = written.into_iter();
        let written = written.map(|(path, bytes)| format!("{path}={}", bytes.escape_ascii()));
        let deleted = deleted.into_iter().map(|path| format!("-{path}"));
        written.chain(deleted).collect()
    }
}

const HOST_FILES: [(&str, &str); 3] = [("a", "one"), ("sub/b", "two"), ("sub/deep/c", "three")];

/// `roots` are folders among `HOST_FILES`, with their names.
fn host(roots: &[(&str, &str)]) -> (TempDir, Environment) {
    let (folder, mut environment) = (TempDir::new().unwrap(), Environment::default());
    fs::create_dir_all(folder.path().join("sub/deep")).unwrap();
    for (path, text) in HOST_FILES {
        fs::write(folder.path().join(path), text).unwrap();
    }
    for (path, name) in roots {
        let path = folder.path().join(path);
        environment.files.allow(&path, name).unwrap();
    }
    (folder, environment)
}

#[test]
fn without_a_folder_a_program_writes_in_an_empty_one() {
    let environment = Environment::default();
    let mut process = Process::new(&environment);
    assert_eq!(process.read_file(FIRST, "out"), errno(Errno::NotFound));
    let fd = process.open(FIRST, "./out", CREATE, READ | WRITE).unwrap();
    process.write(fd, "abcdef").unwrap();
    process.call("fd_filestat_set_size", &[fd, 4]).unwrap();
    process.write(fd, "g").unwrap();
    process.call("fd_seek", &[fd, 1, 0, RESULT]).unwrap();
    process.write(fd, "B").unwrap();
    assert_eq!(process.read(fd).unwrap(), "cd\0\0g");
    process.call("fd_seek", &[fd, 0, 0, RESULT]).unwrap();
    process.call("fd_fdstat_set_flags", &[fd, 1]).unwrap();
    process.write(fd, "h").unwrap();
    assert_eq!(process.changes(), [r"out=aBcd\x00\x00gh"]);
}

#[test]
fn each_run_starts_afresh_and_the_host_never_changes() {
    let (folder, environment) = host(&[(".", "/")]);
    for _ in 0..2 {
        let mut process = Process::new(&environment);
        let fd = process.open(FIRST, "a", 0, WRITE).unwrap();
        assert_eq!(process.read_file(FIRST, "a").unwrap(), "one");
        process.write(fd, "O").unwrap();
        process.on_paths("path_unlink_file", &["sub/b"]).unwrap();
        process.on_paths("path_rename", &["sub", "moved"]).unwrap();
        assert_eq!(process.read_file(FIRST, "sub/b"), errno(Errno::NotFound));
        assert_eq!(
            process.changes(),
            ["a=One", "moved/deep/c=three", "-sub", "-sub/b"]
        );
    }
    for (path, text) in HOST_FILES {
        assert_eq!(fs::read_to_string(folder.path().join(path)).unwrap(), text);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn what_is_undone_is_no_change() {
    let (_folder, environment) = host(&[(".", "/")]);
    let mut process = Process::new(&environment);
    process.open(FIRST, "a", CREATE, READ | WRITE).unwrap();
    process.on_paths("path_rename", &["sub", "away"]).unwrap();
    process.on_paths("path_rename", &["away", "sub"]).unwrap();
    let scratch = process.open(FIRST, "tmp", CREATE, READ | WRITE).unwrap();
    process.on_paths("path_unlink_file", &["tmp"]).unwrap();
    process.write(scratch, "kept").unwrap();
    process.call("fd_seek", &[scratch, 0, 0, RESULT]).unwrap();
    assert_eq!(process.read(scratch).unwrap(), "kept");
    assert_eq!(process.changes(), [""; 0]);
}

#[test]
fn errors_are_those_of_posix() {
    let (_folder, environment) = host(&[(".", "/")]);
    let mut process = Process::new(&environment);
    for (path, flags, expected) in [
        ("a", CREATE | EXCLUSIVE, Errno::Exists),
        ("sub", 0, Errno::IsFolder),
        ("new/", CREATE, Errno::IsFolder),
        ("none/new", CREATE, Errno::NotFound),
        ("a/new", CREATE, Errno::NotFolder),
        ("../new", CREATE, Errno::NotPermitted),
        ("/new", CREATE, Errno::NotPermitted),
        (&"n".repeat(256), CREATE, Errno::NameTooLong),
    ] {
        let opened = process.open(FIRST, path, flags, WRITE);
        assert_eq!(opened, errno(expected), "{path}");
    }
    for (function, paths, expected) in [
        ("path_create_directory", &["a"][..], Errno::Exists),
        ("path_remove_directory", &["sub"], Errno::NotEmpty),
        ("path_remove_directory", &["a"], Errno::NotFolder),
        ("path_remove_directory", &["."], Errno::Invalid),
        ("path_unlink_file", &["sub"], Errno::IsFolder),
        ("path_rename", &["sub", "sub/deep/in"], Errno::Invalid),
        ("path_rename", &["sub/deep", "sub"], Errno::NotEmpty),
        ("path_rename", &["sub", "a"], Errno::NotFolder),
        ("path_rename", &["a", "sub"], Errno::IsFolder),
        ("path_rename", &["a", "../a"], Errno::NotPermitted),
    ] {
        let outcome = process.on_paths(function, paths);
        assert_eq!(outcome, errno(expected), "{function} {paths:?}");
    }
    let reader = process.open(FIRST, "a", 0, READ).unwrap();
    assert_eq!(process.write(reader, "x"), errno(Errno::BadDescriptor));
    let writer = process.open(FIRST, "a", 0, WRITE).unwrap();
    assert_eq!(process.read(writer), errno(Errno::BadDescriptor));
    assert_eq!(process.changes(), [""; 0]);
}

#[test]
fn a_file_is_one_file_by_whatever_name() {
    let (_folder, environment) = host(&[("sub", "sub"), (".", "all"), ("sub", "/")]);
    let mut process = Process::new(&environment);
    process.write_file(FIRST, "deep/../b", "changed");
    assert_eq!(process.read_file(FIRST + 1, "sub/b").unwrap(), "changed");
    assert_eq!(process.read_file(FIRST + 2, "b").unwrap(), "changed");
    assert_eq!(process.read_file(FIRST, "../a"), errno(Errno::NotPermitted));
    process.write_file(FIRST + 1, "new", "outer");
    assert_eq!(process.changes(), ["all/new=outer", "b=changed"]);
}

#[test]
fn a_folders_name_leads_to_it_from_the_working_folder() {
    let (_folder, environment) = host(&[("sub", "/"), (".", "./all"), ("sub/deep", "all/x/")]);
    let mut process = Process::new(&environment);
    assert_eq!(process.read_file(FIRST, "all/a").unwrap(), "one");
    assert_eq!(process.read_file(FIRST, "all/x/c").unwrap(), "three");
    assert_eq!(process.read_file(FIRST, "all"), errno(Errno::IsFolder));
    assert_eq!(process.read_file(FIRST, "alla"), errno(Errno::NotFound));
    assert_eq!(
        process.read_file(FIRST, "all/.."),
        errno(Errno::NotPermitted)
    );
}

#[test]
fn the_early_interface_has_its_own_whence_and_filestat() {
    let (_folder, environment) = host(&[(".", "/")]);
    let mut process = Process::new(&environment);
    process.version = Version::Unstable;
    let fd = process.open(FIRST, "a", 0, READ).unwrap();
    let (current, end, start) = (0, 1, 2);
    for (whence, position) in [(end, 4), (current, 5), (start, 1)] {
        assert_eq!(
            process.call("fd_seek", &[fd, 1, whence, RESULT]),
            Ok(position)
        );
    }
    assert_eq!(process.call("fd_tell", &[fd, RESULT]), Ok(1));
    let to = TEXTS[1];
    process.put(to, &[0xff; 64]);
    process.call("fd_filestat_get", &[fd, to]).unwrap();
    let [links, size, beyond] =
        [(20, 4), (24, 8), (56, 1)].map(|(at, bytes)| process.number(to + at, bytes));
    assert_eq!((links, size, beyond), (1, 3, 0xff));
}

#[test]
fn further_folders_get_safe_and_distinct_prefixes() {
    let (_folder, mut environment) = host(&[(".", "/")]);
    let others = ["../out", "/out", ".."].map(|name| (TempDir::new().unwrap(), name));
    for (folder, name) in &others {
        environment.files.allow(folder.path(), name).unwrap();
    }
    let mut process = Process::new(&environment);
    for nth in 0..4 {
        process.write_file(FIRST + nth, "x", &nth.to_string());
    }
    assert_eq!(
        process.changes(),
        ["dir-2/x=2", "dir-3/x=3", "out/x=1", "x=0"]
    );
}

#[cfg(unix)]
#[test]
fn a_write_through_a_link_stays_in_the_layer() {
    let (folder, environment) = host(&[("sub", "/")]);
    for (link, target) in [("inside", "deep/c"), ("out", "../a"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, folder.path().join("sub").join(link)).unwrap();
    }
    let mut process = Process::new(&environment);
    process.write_file(FIRST, "inside", "new");
    let escape = process.open(FIRST, "out", TRUNCATE, WRITE);
    assert_eq!(escape, errno(Errno::NotPermitted));
    assert_eq!(process.read_file(FIRST, "loop"), errno(Errno::LinkLoop));
    process.on_paths("path_unlink_file", &["inside"]).unwrap();
    assert_eq!(process.changes(), ["deep/c=new", "-inside"]);
}

#[test]
fn passing_a_limit_ends_the_run() {
    let environment = Environment::default();
    let mut process = Process::new(&environment);
    let fd = process.open(FIRST, "sparse", CREATE, WRITE).unwrap();
    let end = FileLimit::BytesWritten.value();
    process.call("fd_seek", &[fd, end, 0, RESULT]).unwrap();
    let too_long = process.write(fd, "x");
    assert_eq!(too_long, Err(Refusal::Limit(FileLimit::BytesWritten)));

    let mut process = Process::new(&environment);
    let mut created = BTreeMap::new();
    for nth in 0..=FileLimit::FilesCreated.value() {
        // A deleted file no longer counts.
        if nth < 10 {
            process.write_file(FIRST, "tmp", "x");
            process.on_paths("path_unlink_file", &["tmp"]).unwrap();
        }
        let outcome = process.on_paths("path_create_directory", &[&nth.to_string()]);
        created.extend(outcome.err().map(|refusal| (nth, refusal)));
    }
    let refusal = Refusal::Limit(FileLimit::FilesCreated);
    assert_eq!(created, [(FileLimit::FilesCreated.value(), refusal)].into());

    let (folder, environment) = host(&[(".", "/")]);
    let huge = fs::File::create(folder.path().join("huge")).unwrap();
    huge.set_len(FileLimit::BytesRead.value() + 1).unwrap();
    let too_large = Process::new(&environment).read_file(FIRST, "huge");
    assert_eq!(too_large, Err(Refusal::Limit(FileLimit::BytesRead)));
}

#[test]
fn the_last_paths_that_failed_to_open_are_kept() {
    let (_folder, environment) = host(&[("sub", "data"), ("sub", "/")]);
    let mut process = Process::new(&environment);
    for path in ["1", "2", "3", "4", "3", "out"] {
        process.read_file(FIRST + 1, path).unwrap_err();
    }
    process.write_file(FIRST + 1, "out", "so it was no input");
    process.read_file(FIRST, "deep/none").unwrap_err();
    let (_, unopened) = process.wasi.finish().unwrap();
    assert_eq!(unopened, ["2", "4", "3", "data/deep/none"]);
}
