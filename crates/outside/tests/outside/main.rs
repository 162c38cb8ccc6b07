//! Tests that need more than Rust: wasmi as an oracle, the conformance files under
//! `SPILLWAY_CONFORMANCE`, or clang, f2c, Chromium, Graphviz, pdflatex, Python, Slurm and crates.io. All but
//! the first kind are ignored unless asked for, as `.ci/run` does.

mod browser;
mod build;
mod clocks;
mod constructs;
mod course;
mod debug_info;
mod defaults;
mod files;
mod index_page;
mod install;
mod kernel_host;
mod latex;
mod libraries;
mod linking;
mod manual;
mod oracle;
mod packages;
mod pages;
mod plugins;
mod python;
mod scratchpad;
mod slurm;
mod sources;
mod spec;
mod suites;
#[allow(dead_code, reason = "the command-line tests use the rest")]
#[path = "../../../spillway/tests/cli/support.rs"]
mod support;
mod tail_calls;
mod toolchains;
mod wasi;
mod wasi_host;

use std::path::PathBuf;
use std::process::Command;

use spillway_alloc::Spec;
use spillway_ir::{Machine, MachineKind};

use crate::build::{checkout, executable};

/// The flags that choose each allocator, with a machine that it serves.
fn allocators() -> impl Iterator<Item = String> {
    Spec::all().map(|spec| format!("-a {spec} --machine {}", spec.entry().first_machine()))
}

/// Each allocator on each real machine that it serves.
fn on_real_machines() -> impl Iterator<Item = (Spec, Machine)> {
    let machines = MachineKind::all().into_iter().flat_map(Machine::whole);
    machines.flat_map(|machine| Spec::serving(machine.kind()).map(move |spec| (spec, machine)))
}

fn conformance(folder: &str) -> PathBuf {
    let root = std::env::var_os("SPILLWAY_CONFORMANCE");
    PathBuf::from(root.expect("SPILLWAY_CONFORMANCE names the folder of conformance files"))
        .join(folder)
}

/// The stdout of another program, which must succeed.
fn succeed(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn is_root() -> bool {
    succeed(Command::new("id").arg("-u")).trim() == "0"
}
