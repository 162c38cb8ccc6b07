//! Tests that need more than Rust: the conformance files under `SPILLWAY_CONFORMANCE`, or clang,
//! f2c and crates.io. They are ignored unless asked for, as `.ci/run` does.

mod course;
mod libraries;
mod oracle;
mod packages;
mod sources;
mod spec;
#[allow(dead_code, reason = "the command-line tests use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod wasi_host;

use std::path::PathBuf;

use spillway_alloc::Spec;

/// The flags that choose each allocator, with a machine that it serves.
fn allocators() -> impl Iterator<Item = String> {
    Spec::all().map(|spec| format!("-a {spec} --machine {}", spec.entry().first_machine()))
}

fn conformance(folder: &str) -> PathBuf {
    let root = std::env::var_os("SPILLWAY_CONFORMANCE");
    PathBuf::from(root.expect("SPILLWAY_CONFORMANCE names the folder of conformance files"))
        .join(folder)
}
