//! Runs an outside program, and says how to get it or what it lacks.

use std::process::{Command, Output, Stdio};

use super::CompileError;

pub(super) struct Tool {
    name: &'static str,
    /// The environment variable that names another.
    variable: &'static str,
    install: &'static str,
}

const NO_LINKER: &str = "clang needs its linker, wasm-ld: run `apt install lld`";
const NO_SETJMP: &str = "Spillway does not support setjmp; build the program without it";
const NO_BUILTINS: &str = "clang needs its own library for WebAssembly: run `apt install libclang-rt-dev-wasm32`, \
                           or name a WASI SDK's clang in SPILLWAY_CLANG";
const NO_LIBC: &str = "clang needs a WASI libc: run `apt install wasi-libc libclang-rt-dev-wasm32`, \
                       or give a WASI SDK's sysroot to --sysroot";
const NO_LIBCXX: &str = "C++ needs libc++ for WASI: run `apt install libc++-dev-wasm32`, \
                         or give a WASI SDK's sysroot to --sysroot";

/// What a tool may print, and what to do about it. The first match counts.
const REMEDIES: [(&str, &str); 22] = [
    ("\"wasm-ld", NO_LINKER),
    // All that a current clang says when it cannot start the linker.
    ("unable to execute command: posix_spawn failed", NO_LINKER),
    ("unable to execute command: No such file", NO_LINKER),
    (
        "No available targets",
        "this clang cannot emit WebAssembly: name the WASI SDK's in SPILLWAY_CLANG",
    ),
    // Debian's clang finds the host's header, and fails at its `bits/setjmp.h`.
    ("setjmp.h' file not found", NO_SETJMP),
    ("Setjmp/longjmp support requires", NO_SETJMP),
    ("undefined symbol: setjmp\n", NO_SETJMP),
    ("undefined symbol: longjmp\n", NO_SETJMP),
    (
        "exceptions disabled",
        "Spillway does not support exceptions; build the program without them",
    ),
    ("'iostream' file not found", NO_LIBCXX),
    ("'vector' file not found", NO_LIBCXX),
    ("'cstdio' file not found", NO_LIBCXX),
    ("-lc++", NO_LIBCXX),
    ("'stdio.h' file not found", NO_LIBC),
    ("'stdlib.h' file not found", NO_LIBC),
    ("'bits/", NO_LIBC),
    ("cannot open crt1", NO_LIBC),
    ("libclang_rt.builtins", NO_BUILTINS),
    ("unable to find library -lc", NO_LIBC),
    (
        "undefined symbol",
        "name the file that defines it too, as in `spillway compare main.c lib.c`: files without a main \
         program are linked into those that have one. Under --invoke or --static each file is a program, so \
         link them first with `spillway import a.c b.c -o all.wasm`. For Fortran, C must call `foo` `foo_`, and \
         `foo_bar` `foo_bar__`. Or add --stub env to make undefined functions do nothing",
    ),
    (
        "duplicate symbol",
        "leave out one of the files, or make its definition `static` or `extern`. WebAssembly has no `-fcommon`",
    ),
    (
        "Cannot open file",
        "name the folder of the INCLUDE file with -I",
    ),
];

impl Tool {
    pub(super) const CLANG: Tool = Tool {
        name: "clang",
        variable: "SPILLWAY_CLANG",
        install: "apt install clang lld wasi-libc libclang-rt-dev-wasm32",
    };
    pub(super) const F2C: Tool = Tool {
        name: "f2c",
        variable: "SPILLWAY_F2C",
        install: "apt install f2c",
    };

    pub(super) fn command(&self) -> Command {
        let named = std::env::var_os(self.variable).filter(|name| !name.is_empty());
        let mut command = Command::new(named.unwrap_or(self.name.into()));
        // Stdin is the program's input.
        command.stdin(Stdio::null());
        command
    }

    pub(super) fn run(&self, command: &mut Command) -> Result<Output, CompileError> {
        let output = command.output().map_err(|cause| CompileError::Missing {
            program: command.get_program().display().to_string(),
            cause: cause.into(),
            install: self.install,
            variable: self.variable,
        })?;
        if output.status.success() {
            return Ok(output);
        }
        let mut text = String::from_utf8_lossy(&output.stderr)
            .trim_end()
            .to_owned();
        if text.is_empty() {
            text = output.status.to_string();
        }
        let remedy = REMEDIES.iter().find(|(symptom, _)| text.contains(symptom));
        Err(CompileError::Failed {
            tool: self.name,
            remedy: remedy.map(|&(_, remedy)| remedy),
            output: text,
        })
    }
}
