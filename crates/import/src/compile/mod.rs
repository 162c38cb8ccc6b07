//! C, C++ and Fortran 77 to WebAssembly, through clang and f2c.

mod flags;
mod fortran;
mod symbols;
mod tool;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

pub use self::flags::unusual_flag;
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
            "f" | "for" | "f77" => Language::Fortran,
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
    pub sysroot: Option<&'a Path>,
    /// Names and texts of more headers, which are searched last.
    pub headers: &'a [(&'a str, &'a str)],
    /// Keeps and exports every global function, as is done anyway if there is no `main`.
    pub library: bool,
    /// Makes an undefined function an import from `env`, not an error.
    pub allow_undefined: bool,
}

#[derive(Debug)]
pub struct Compiled {
    pub module: Vec<u8>,
    /// The C and C++ sources, and every header that they include.
    pub preprocessed: BTreeSet<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error("clang would take {} for a file of flags, since its name begins with `@`; rename it", .0.display())]
    ResponseFile(PathBuf),
    #[error("cannot run {program}: {cause}; install it with `{install}`, or name it in {variable}")]
    Missing {
        program: String,
        cause: io::Error,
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
    Scratch(#[from] io::Error),
}

/// Compiles the files, each of which exists and has a [`Language`], and links them into a module.
pub fn compile(files: &[PathBuf], build: Build) -> Result<Compiled, CompileError> {
    // clang passes the bare name on to its later stages, so `./` would not help.
    let is_marked = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b"@");
    if let Some(file) = files
        .iter()
        .find(|file| file.file_name().is_some_and(is_marked))
    {
        return Err(CompileError::ResponseFile(file.clone()));
    }
    let mut compiler = Compiler {
        build,
        scratch: TempDir::new()?,
        objects: Vec::new(),
    };
    for (name, text) in build.headers {
        fs::write(compiler.scratch.path().join(name), text)?;
    }
    // No file's name may pass for an option.
    let files: Vec<_> = files.iter().map(|file| as_operand(file)).collect();
    let of = |language| {
        files
            .iter()
            .filter(move |file| Language::of(file) == Some(language))
    };
    let defines = Vec::from_iter(
        build
            .defines
            .iter()
            .map(|(name, value)| format!("-D{name}={value}")),
    );
    let mut flags = Vec::from_iter(defines.iter().map(String::as_str));
    for file in of(Language::C) {
        compiler.object(file, &flags)?;
    }
    flags.push("-fno-exceptions");
    for file in of(Language::Cpp) {
        compiler.object(file, &flags)?;
    }
    let mut preprocessed = compiler.headers();
    preprocessed.extend(of(Language::C).chain(of(Language::Cpp)).cloned());
    let fortran: Vec<_> = of(Language::Fortran).map(PathBuf::as_path).collect();
    if !fortran.is_empty() {
        compiler.fortran(&fortran)?;
    }
    compiler.objects.extend(of(Language::Object).cloned());
    Ok(Compiled {
        module: compiler.link(of(Language::Cpp).next().is_some())?,
        preprocessed,
    })
}

fn as_operand(file: &Path) -> PathBuf {
    let is_ambiguous = file.to_string_lossy().starts_with(['-', '@']);
    Path::new(if is_ambiguous { "." } else { "" }).join(file)
}

struct Compiler<'a> {
    build: Build<'a>,
    scratch: TempDir,
    objects: Vec<PathBuf>,
}

impl Compiler<'_> {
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
