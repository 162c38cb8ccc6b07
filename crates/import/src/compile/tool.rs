//! Runs an outside program, and says how to get it or what it lacks.

use std::process::{Command, Stdio};

use super::CompileError;

pub(super) struct Tool {
    name: &'static str,
    /// The environment variable that names another.
    variable: &'static str,
    install: &'static str,
}

const NO_LIBC: &str = "clang needs a WASI libc: run `apt install wasi-libc libclang-rt-dev-wasm32`, \
                       or give a WASI SDK's sysroot to --sysroot";
const NO_LIBCXX: &str = "C++ needs libc++ for WASI: run `apt install libc++-dev-wasm32`, \
                         or give a WASI SDK's sysroot to --sysroot";

/// What a tool may print, and what to do about it. The first match counts.
const REMEDIES: [(&str, &str); 15] = [
    ("\"wasm-ld", "clang needs its linker: run `apt install lld`"),
    (
        "No available targets",
        "this clang cannot emit WebAssembly: name the WASI SDK's in SPILLWAY_CLANG",
    ),
    (
        "'setjmp.h' file not found",
        "WASI's libc has no setjmp; build the program without it",
    ),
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
    ("libclang_rt.builtins", NO_LIBC),
    ("unable to find library -lc", NO_LIBC),
    (
        "undefined symbol",
        "link several files with `spillway import FILE... -o program.wasm`, \
         or add --stub env to make undefined functions do nothing",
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

    /// Gives what it writes to stdout.
    pub(super) fn run(&self, command: &mut Command) -> Result<Vec<u8>, CompileError> {
        let output = command.output().map_err(|cause| CompileError::Missing {
            program: command.get_program().display().to_string(),
            cause: cause.into(),
            install: self.install,
            variable: self.variable,
        })?;
        if output.status.success() {
            return Ok(output.stdout);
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
