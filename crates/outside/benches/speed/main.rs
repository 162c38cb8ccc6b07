//! The speed targets, as ratios against peers measured in the same run. `docs/performance.md` has
//! the method.

mod allocators;
#[path = "../../tests/outside/build.rs"]
mod build;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod heuristics;
#[path = "../../tests/outside/kernel_host.rs"]
mod host;
mod interpreter;
#[path = "../../tests/outside/packages.rs"]
mod packages;
mod programs;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../spillway/tests/cli/support.rs"]
mod support;
#[path = "../../tests/outside/wasi_host.rs"]
mod wasi_host;
mod workload;

use std::cell::LazyCell;

use build::executable;
use common::{Results, is_wanted};
use workload::Workload;

type Measure = fn(&Workload, &mut Results);

fn main() {
    let workloads = LazyCell::new(|| [Workload::suite(), Workload::lua()]);
    let mut results = Results::new();
    let parts: [(&str, Measure); 4] = [
        ("allocators", allocators::measure),
        ("heuristics", heuristics::measure),
        ("interpreter", interpreter::measure),
        ("search", commands::search),
    ];
    for (part, measure) in parts.into_iter().filter(|(part, _)| is_wanted(part)) {
        for workload in &*workloads {
            eprintln!("Measuring {part} on {}", workload.name);
            measure(workload, &mut results);
        }
    }
    if is_wanted("programs") {
        programs::on_models(&mut results);
    }
    if is_wanted("wasmtime") {
        programs::in_wasmtime(&mut results);
    }
    if is_wanted("memory") {
        eprintln!("Measuring memory");
        commands::memory(&mut results);
    }
    results.print();
}
