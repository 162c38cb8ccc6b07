//! Runs clang for WASI, under whichever of the target's names it has libraries for.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use tempfile::TempDir;

use super::object::Object;
use super::tool::Tool;
use super::{Files, Result, as_operand};

/// Debian's clang 14 has libraries only for the second, and wasi-sdk 34 only for the first.
const TARGETS: [&str; 2] = ["--target=wasm32-wasip1", "--target=wasm32-wasi"];
/// Old programs expect `clock`, `signal` and `getpid`, which WASI leaves to these libraries.
pub(super) const EMULATED: [(&str, &str); 4] = [
    (
        "-D_WASI_EMULATED_PROCESS_CLOCKS",
        "-lwasi-emulated-process-clocks",
    ),
    ("-D_WASI_EMULATED_SIGNAL", "-lwasi-emulated-signal"),
    ("-D_WASI_EMULATED_GETPID", "-lwasi-emulated-getpid"),
    ("-D_WASI_EMULATED_MMAN", "-lwasi-emulated-mman"),
];
/// For Spillway's own C, which takes none of the user's flags.
pub(super) const LIBRARY_FLAGS: [&str; 3] = ["-w", "-std=gnu11", "-fvisibility=hidden"];
/// Where clang lists the headers that it reads.
const HEADER_LOG: &str = "headers.log";

/// The flags that say where clang's headers and libraries are.
pub(super) fn location_flags(sysroot: Option<&Path>, cflags: &[String]) -> Vec<OsString> {
    const NAMES: [&str; 4] = ["--sysroot", "--target", "-target", "-resource-dir"];
    let mut flags = Vec::from_iter(sysroot.map(|folder| joined("--sysroot=", folder)));
    let mut words = cflags.iter();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((name, _)) if NAMES.contains(&name) => flags.push(word.into()),
            None if NAMES.contains(&word.as_str()) => {
                flags.extend([word].into_iter().chain(words.next()).map(OsString::from));
            }
            _ => {}
        }
    }
    flags
}

/// A flag with a path attached.
pub(super) fn joined(flag: &str, path: &Path) -> OsString {
    OsString::from_iter([flag.as_ref(), as_operand(path).as_os_str()])
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Toolchain {
    compile_flags: Vec<OsString>,
    link_flags: Vec<OsString>,
    /// What `clang --version` prints.
    version: Vec<u8>,
    libc: Option<PathBuf>,
}

impl Toolchain {
    pub(super) fn find(location: &[OsString]) -> Result<Self> {
        let flags = |target: &str| {
            // Since clang 22, the older name draws a warning, which -Werror would make fatal.
            let own = [target, "-Wno-deprecated", "-Qunused-arguments"].map(OsString::from);
            [&own, location].concat()
        };
        let ask = |target, question| {
            let answer = Tool::CLANG.run(Tool::CLANG.command().args(flags(target)).arg(question));
            answer.map(|output| output.stdout)
        };
        let first_with = |question, targets: [&'static str; 2]| -> Result<_> {
            for target in targets {
                let answer = ask(target, question)?;
                let file = PathBuf::from(String::from_utf8_lossy(&answer).trim_end());
                // clang repeats the bare name of a file that it does not find.
                if file.parent() != Some(Path::new("")) && file.exists() {
                    return Ok((target, Some(file)));
                }
            }
            Ok((targets[0], None))
        };
        let (target, libc) = first_with("-print-file-name=libc.a", TARGETS)?;
        let other = TARGETS[usize::from(target == TARGETS[0])];
        let (link_target, _) = first_with("-print-libgcc-file-name", [target, other])?;
        let mut link_flags = flags(link_target);
        // clang's own library may have only one name, and the sysroot only the other.
        if let Some(folder) = libc.as_deref().and_then(Path::parent)
            && link_target != target
        {
            link_flags.extend([joined("-B", folder), joined("-L", folder)]);
        }
        Ok(Self {
            compile_flags: flags(target),
            link_flags,
            version: ask(target, "--version")?,
            libc,
        })
    }

    /// Changes when libc is replaced where it stands.
    pub(super) fn libc_date(&self) -> Option<std::time::SystemTime> {
        self.libc.as_ref()?.metadata().ok()?.modified().ok()
    }
}

/// clang, with a temporary folder for one job.
pub(super) struct Clang {
    toolchain: Arc<Toolchain>,
    scratch: TempDir,
}

impl Clang {
    /// The folder starts with `files`, and is searched last for headers.
    pub(super) fn new(toolchain: &Arc<Toolchain>, files: Files) -> Result<Self> {
        let clang = Self {
            toolchain: toolchain.clone(),
            scratch: TempDir::new()?,
        };
        for (name, text) in files {
            clang.write(name, text)?;
        }
        Ok(clang)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        fs::write(self.path(name), contents)?;
        Ok(self.path(name))
    }

    pub(super) fn compiler(&self, flags: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Tool::CLANG.command();
        command.args(&self.toolchain.compile_flags).arg("-O2");
        command.args(EMULATED.map(|(define, _)| define));
        // Symbols are hidden by default, and could then not be exported.
        command.arg("-fvisibility=default");
        command.arg("-idirafter").arg(self.scratch.path());
        let mut anonymous = joined("-fdebug-prefix-map=", self.scratch.path());
        anonymous.push("=spillway");
        command.arg(anonymous).args(flags);
        command.env("CC_PRINT_HEADERS", "1");
        command.env("CC_PRINT_HEADERS_FILE", self.path(HEADER_LOG));
        command
    }

    pub(super) fn linker(&self) -> Command {
        let mut command = Tool::CLANG.command();
        command.args(&self.toolchain.link_flags);
        command
    }

    pub(super) fn compile(
        &self,
        file: &Path,
        flags: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Object> {
        let object = self.path("object.o");
        self.run(
            self.compiler(flags)
                .arg("-c")
                .arg(file)
                .arg("-o")
                .arg(&object),
        )?;
        Ok(Object::new(fs::read(object)?))
    }

    /// Its errors leave out the temporary folder.
    pub(super) fn run(&self, command: &mut Command) -> Result<Output> {
        let outcome = Tool::CLANG.run(command);
        outcome.map_err(|error| error.reworded(|output| self.without_folder(output)))
    }

    /// The text, with temporary files by their bare names.
    pub(super) fn without_folder(&self, text: &str) -> String {
        text.replace(
            &format!("{}{MAIN_SEPARATOR}", self.scratch.path().display()),
            "",
        )
    }

    /// Those included so far, but for Spillway's own.
    pub(super) fn headers(&self) -> BTreeSet<PathBuf> {
        let log = fs::read(self.path(HEADER_LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let headers = log.lines().map(PathBuf::from);
        headers
            .filter(|header| !header.starts_with(&self.scratch))
            .collect()
    }
}
