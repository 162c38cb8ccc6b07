//! C, C++ and Fortran 77 to WebAssembly, through clang and f2c.

mod flags;
mod fortran;
mod memo;
mod runtime;
mod symbols;
mod tool;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;
use tempfile::TempDir;

pub use self::flags::unusual_flag;
use self::memo::Memo;
use self::symbols::defines;
use self::tool::Tool;
use crate::module::FINALISER;

/// Old programs expect `clock`, `signal` and `getpid`, which WASI leaves to these libraries.
const EMULATED: [(&str, &str); 4] = [
    (
        "-D_WASI_EMULATED_PROCESS_CLOCKS",
        "-lwasi-emulated-process-clocks",
    ),
    ("-D_WASI_EMULATED_SIGNAL", "-lwasi-emulated-signal"),
    ("-D_WASI_EMULATED_GETPID", "-lwasi-emulated-getpid"),
    ("-D_WASI_EMULATED_MMAN", "-lwasi-emulated-mman"),
];
/// A native program's stack, placed so that overflowing it traps.
const STACK: &str = "-Wl,--stack-first,-z,stack-size=8388608";
/// Where clang lists the headers that it reads.
const HEADER_LOG: &str = "headers.log";
/// What clang calls `main`, depending on its version and the parameters.
const MAIN: [&str; 4] = ["main", "__main_void", "__main_argc_argv", "__original_main"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Fortran,
    /// An object file or an archive, which goes straight to the linker.
    Object,
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            _ if extension == "C" => Language::Cpp,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "f" | "for" | "f77" | "f90" | "f95" | "f03" | "f08" => Language::Fortran,
            "o" | "a" => Language::Object,
            _ => return None,
        })
    }
}

/// How sources are built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build<'a> {
    /// They follow the defaults, and so override them.
    pub cflags: &'a [String],
    /// Macros of C and C++, each with its value.
    pub defines: &'a [(String, String)],
    /// Folders to search for headers and for Fortran's INCLUDE files.
    pub includes: &'a [PathBuf],
    pub sysroot: Option<&'a Path>,
    /// Keeps and exports every global function, as is done anyway if there is no `main`.
    pub library: bool,
    /// Makes an undefined function an import from `env`, not an error.
    pub allow_undefined: bool,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub module: Vec<u8>,
    /// The C and C++ sources, and every header that they include.
    pub preprocessed: BTreeSet<PathBuf>,
    /// The files that Fortran's INCLUDE lines name.
    pub included: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum CompileError {
    #[error("clang would take {} for a file of flags, since its name begins with `@`; rename it", .0.display())]
    ResponseFile(PathBuf),
    #[error("cannot run {program}: {cause}; install it with `{install}`, or name it in {variable}")]
    Missing {
        program: String,
        cause: Arc<io::Error>,
        install: &'static str,
        variable: &'static str,
    },
    #[error("{tool} failed:\n{output}{}", remedy.map_or(String::new(), |remedy| format!("\nhelp: {remedy}")))]
    Failed {
        tool: &'static str,
        output: String,
        remedy: Option<&'static str>,
    },
    #[error("cannot use a temporary folder: {0}")]
    Scratch(Arc<io::Error>),
}

impl From<io::Error> for CompileError {
    fn from(cause: io::Error) -> Self {
        Self::Scratch(cause.into())
    }
}

/// Compiles and links, and does neither twice. Each file must exist and have a [`Language`].
pub struct Compiler {
    headers: &'static [(&'static str, &'static str)],
    objects: Memo<(PathBuf, Flags), Result<Arc<Object>, CompileError>>,
    modules: Memo<LinkKey, Result<Compiled, CompileError>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Flags(
    Vec<String>,
    Vec<(String, String)>,
    Vec<PathBuf>,
    Option<PathBuf>,
);

impl From<Build<'_>> for Flags {
    fn from(build: Build) -> Self {
        let sysroot = build.sysroot.map(PathBuf::from);
        Self(
            build.cflags.into(),
            build.defines.into(),
            build.includes.into(),
            sysroot,
        )
    }
}

type LinkKey = (Vec<PathBuf>, Flags, bool, bool);

struct Object {
    bytes: Vec<u8>,
    preprocessed: BTreeSet<PathBuf>,
}

impl Compiler {
    /// `headers` has the names and texts of more headers, which are searched last.
    pub fn new(headers: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            headers,
            objects: Memo::default(),
            modules: Memo::default(),
        }
    }

    /// Whether each file has a main program.
    pub fn has_main(&self, files: &[PathBuf], build: Build) -> Result<Vec<bool>, CompileError> {
        let has_main = |object: &Arc<Object>| {
            defines(&object.bytes, &MAIN) || defines(&object.bytes, &["_start", "MAIN__"])
        };
        Ok(self.objects(files, build)?.iter().map(has_main).collect())
    }

    /// Links the files into a module.
    pub fn link(&self, files: &[PathBuf], build: Build) -> Result<Compiled, CompileError> {
        let objects = self.objects(files, build)?;
        let key = (
            files.into(),
            build.into(),
            build.library,
            build.allow_undefined,
        );
        self.modules.get(key, || {
            let mut job = self.job(build)?;
            let has = |language| {
                files
                    .iter()
                    .any(|file| Language::of(file) == Some(language))
            };
            for object in &objects {
                let path = job.scratch.path().join(format!("{}.o", job.objects.len()));
                fs::write(&path, &object.bytes)?;
                job.objects.push(path);
            }
            if has(Language::Fortran) {
                job.fortran_runtime()?;
            }
            Ok(Compiled {
                module: job.link(has(Language::Cpp))?,
                preprocessed: objects
                    .iter()
                    .flat_map(|object| object.preprocessed.clone())
                    .collect(),
                included: BTreeSet::new(),
            })
        })
    }

    fn objects(&self, files: &[PathBuf], build: Build) -> Result<Vec<Arc<Object>>, CompileError> {
        let object = |file: &PathBuf| {
            self.objects.get((file.clone(), build.into()), || {
                self.compile(file, build).map(Arc::new)
            })
        };
        let objects: Vec<_> = files.par_iter().map(object).collect();
        objects.into_iter().collect()
    }

    fn job<'a>(&self, build: Build<'a>) -> io::Result<Job<'a>> {
        let scratch = TempDir::new()?;
        for (name, text) in self.headers {
            fs::write(scratch.path().join(name), text)?;
        }
        Ok(Job {
            build,
            scratch,
            objects: Vec::new(),
        })
    }

    fn compile(&self, file: &Path, build: Build) -> Result<Object, CompileError> {
        // clang passes the bare name on to its later stages, so `./` would not help.
        if file
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
        {
            return Err(CompileError::ResponseFile(file.into()));
        }
        let (mut job, file) = (self.job(build)?, as_operand(file));
        let defines = build
            .defines
            .iter()
            .map(|(name, value)| format!("-D{name}={value}"));
        let includes = build
            .includes
            .iter()
            .map(|folder| format!("-I{}", as_operand(folder).display()));
        let flags = Vec::from_iter(defines.chain(includes));
        let mut flags = Vec::from_iter(flags.iter().map(String::as_str));
        let mut preprocessed = BTreeSet::new();
        match Language::of(&file) {
            Some(language @ (Language::C | Language::Cpp)) => {
                flags.extend((language == Language::Cpp).then_some("-fno-exceptions"));
                job.object(&file, &flags)?;
                preprocessed = job.headers();
                preprocessed.insert(file);
            }
            Some(Language::Fortran) => job.fortran(&[&file])?,
            _ => job.objects.push(file),
        }
        Ok(Object {
            bytes: fs::read(&job.objects[0])?,
            preprocessed,
        })
    }
}

fn as_operand(file: &Path) -> PathBuf {
    let is_ambiguous = file.to_string_lossy().starts_with(['-', '@']);
    Path::new(if is_ambiguous { "." } else { "" }).join(file)
}

struct Job<'a> {
    build: Build<'a>,
    scratch: TempDir,
    objects: Vec<PathBuf>,
}

impl Job<'_> {
    fn clang(&self) -> std::process::Command {
        let mut command = Tool::CLANG.command();
        command.arg("--target=wasm32-wasi");
        if let Some(sysroot) = self.build.sysroot {
            let mut option = OsString::from("--sysroot=");
            option.push(as_operand(sysroot));
            command.arg(option);
        }
        command
    }

    fn object(&mut self, file: &Path, flags: &[&str]) -> Result<(), CompileError> {
        let object = self
            .scratch
            .path()
            .join(format!("{}.o", self.objects.len()));
        let mut command = self.clang();
        command.args(["-O2", "-Qunused-arguments"]);
        command.args(EMULATED.map(|(define, _)| define));
        // Symbols are hidden by default, and could then not be exported.
        command.arg("-fvisibility=default");
        command.arg("-idirafter").arg(self.scratch.path());
        command.args(flags).args(self.build.cflags);
        command.env("CC_PRINT_HEADERS", "1");
        command.env(
            "CC_PRINT_HEADERS_FILE",
            self.scratch.path().join(HEADER_LOG),
        );
        Tool::CLANG.run(command.arg("-c").arg(file).arg("-o").arg(&object))?;
        self.objects.push(object);
        Ok(())
    }

    /// Those included so far.
    fn headers(&self) -> BTreeSet<PathBuf> {
        let log = fs::read(self.scratch.path().join(HEADER_LOG)).unwrap_or_default();
        String::from_utf8_lossy(&log)
            .lines()
            .map(PathBuf::from)
            .collect()
    }

    fn defines(&self, names: &[&str]) -> bool {
        let mut objects = self.objects.iter();
        objects.any(|object| fs::read(object).is_ok_and(|bytes| defines(&bytes, names)))
    }

    fn link(&self, is_cpp: bool) -> Result<Vec<u8>, CompileError> {
        let module = self.scratch.path().join("program.wasm");
        let mut command = self.clang();
        command.args(is_cpp.then_some("--driver-mode=g++"));
        command
            .args(&self.objects)
            .args([STACK, "-Qunused-arguments"]);
        if self.defines(&["_start"]) {
            command.arg("-nostartfiles");
        } else if self.build.library || !self.defines(&MAIN) {
            command.args(["-mexec-model=reactor", "-Wl,--export-dynamic"]);
            command.arg(format!(
                "-Wl,--undefined={FINALISER},--export-if-defined={FINALISER}"
            ));
        }
        command.args(
            self.build
                .allow_undefined
                .then_some("-Wl,--allow-undefined"),
        );
        // Given -O, clang would also run wasm-opt wherever that is installed.
        command.args(
            self.build
                .cflags
                .iter()
                .filter(|flag| !flag.starts_with("-O")),
        );
        command
            .arg("-lm")
            .args(EMULATED.map(|(_, library)| library));
        Tool::CLANG.run(command.arg("-o").arg(&module))?;
        Ok(fs::read(module)?)
    }
}
