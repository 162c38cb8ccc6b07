//! Every function of a program is allocated and checked, and the program prints what it should.

use std::path::Path;

use spillway_outside::{Builder, PROGRAMS};

use crate::support::{Folder, records};
use crate::{ALLOCATORS, executable, number};

/// The interpreter is the oracle, since it shares only the host with Wasmtime.
fn prints_as_interpreted(folder: &Folder, program: &str, allocators: &[&str], flags: &str) {
    let expected = folder.ok(&format!("run {program}"));
    assert!(!expected.is_empty(), "{program}");
    for allocator in allocators {
        let command = format!("run {program} --machine cranelift -a {allocator} {flags}");
        assert!(folder.ok(&command) == expected, "{command}");
    }
}

#[test]
fn the_bundled_programs_print_as_interpreted() {
    for kernel in spillway_data::KERNELS {
        prints_as_interpreted(&Folder::new(), kernel.name, &ALLOCATORS, "");
    }
}

#[test]
fn a_cap_on_registers_is_kept_and_costs_operations() {
    let folder = Folder::new();
    prints_as_interpreted(&folder, "svd", &ALLOCATORS, "-k 9");
    let rows = records(&folder.ok(
        "compare svd --machine cranelift -a regalloc2 -a ssa -k 9,16 --by program --format csv",
    ));
    for allocator in ["regalloc2", "ssa"] {
        let ops = |k| {
            rows.iter()
                .find(|row| row["allocator"] == allocator && row["registers"] == k)
                .map(|row| number(row, "ops"))
        };
        assert!(ops("9").unwrap() > ops("16").unwrap(), "{allocator}");
    }
}

#[test]
fn vectors_exceptions_and_many_results_are_allocated() {
    let folder = Folder::new();
    folder.write("features.wat", include_str!("../programs/features.wat"));
    for allocator in ALLOCATORS {
        folder.ok(&format!(
            "run features.wat --machine cranelift -a {allocator}"
        ));
    }
    folder.ok("compare features.wat --machine cranelift -a ssa -a best --bound");
}

#[test]
fn tail_calls_print_as_interpreted() {
    let folder = Folder::new();
    folder.write(
        "tail.wat",
        include_str!("../../../outside/tests/programs/tail_calls.wat"),
    );
    folder.write("depth", 100_000u32.to_le_bytes());
    prints_as_interpreted(&folder, "tail.wat --input depth", &ALLOCATORS, "");
}

#[test]
fn a_plug_in_serves_the_machine() {
    let folder = Folder::running(executable().with_file_name("examples/greedy"));
    prints_as_interpreted(&folder, "svd", &["greedy"], "");
    folder.write("features.wat", include_str!("../programs/features.wat"));
    folder.ok("run features.wat --machine cranelift -a greedy");
}

fn corpus_prints_as_interpreted(is_chosen: impl Fn(&str) -> bool) {
    // The tests of the main workspace build it there too.
    let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tmp/corpus");
    let builder = Builder::new(&cache, &executable()).unwrap();
    for program in PROGRAMS.iter().filter(|program| is_chosen(program.name)) {
        builder
            .build(program)
            .unwrap_or_else(|error| panic!("{}: {error}", program.name));
        let (module, [input, _]) = (builder.module(program), builder.inputs(program));
        prints_as_interpreted(
            &Folder::new(),
            &format!("{module:?} --input {input:?}"),
            &ALLOCATORS,
            "",
        );
    }
}

#[test]
#[ignore = "needs clang and crates.io"]
fn some_of_the_corpus_prints_as_interpreted() {
    corpus_prints_as_interpreted(|name| ["bzip2", "hash", "lua"].contains(&name));
}

#[test]
#[ignore = "takes minutes, and needs clang, Go and crates.io"]
fn soak_of_the_whole_corpus() {
    corpus_prints_as_interpreted(|_| true);
}
