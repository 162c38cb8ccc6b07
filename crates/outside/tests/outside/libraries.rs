//! The corpus of real programs, and its recipe.

use std::process::Command;

use crate::oracle::{agree, runs_agree};
use crate::packages::{LUA_SCRIPT, built};
use crate::support::Folder;
use crate::{executable, succeed};

/// Runs each input unallocated and under its own allocator. What it prints must have its mark.
fn check(name: &str, allocations: [&str; 2], marks: [&str; 2]) -> Folder {
    let (folder, inputs) = built(name);
    let module = format!("{name}.wasm");
    for ((input, allocation), mark) in inputs.iter().zip(allocations).zip(marks) {
        let printed = runs_agree(&folder, &module, input, &["", allocation]);
        assert!(printed.contains(mark), "{printed}");
    }
    folder
}

const ROUND_TRIP: &str = "round trip: same\n";

#[test]
#[ignore = "needs clang and crates.io"]
fn bzip2_runs_as_under_wasmi() {
    let allocations = ["-a ssa -k 8", "-a chaitin -k 16"];
    let folder = check("bzip2", allocations, [ROUND_TRIP; 2]);
    assert!(agree(0, &folder, "bzip2.wasm", &text()).ends_with(ROUND_TRIP));
}

#[test]
#[ignore = "needs clang and crates.io"]
fn zlib_runs_as_under_wasmi() {
    let allocations = ["-a ssa --machine x86-64", "-a linear-scan -k 8"];
    let folder = check("zlib", allocations, [ROUND_TRIP; 2]);
    assert!(agree(1, &folder, "zlib.wasm", &text()).ends_with(ROUND_TRIP));
}

#[test]
#[ignore = "needs clang and crates.io"]
fn lua_runs_as_under_wasmi() {
    let allocations = ["-a ssa -k 16", "-a regalloc2 --machine flat -k 8"];
    let folder = check("lua", allocations, ["352 solutions", "1166 words"]);
    assert!(agree(2, &folder, "lua.wasm", LUA_SCRIPT).starts_with("168 primes"));
}

#[test]
#[ignore = "needs clang and crates.io"]
fn zstd_runs_as_under_wasmi() {
    let allocations = ["-a ssa -k 16", "-a linear-scan -k 8"];
    check("zstd", allocations, [ROUND_TRIP; 2]);
}

#[test]
#[ignore = "needs clang and crates.io"]
fn quickjs_runs_as_under_wasmi() {
    let allocations = ["-a briggs -k 8", "-a ssa --machine riscv64"];
    let marks = ["e 27182818284590452353", "513 requests"];
    check("quickjs", allocations, marks);
}

#[test]
#[ignore = "needs clang and crates.io"]
fn sqlite_runs_as_under_wasmi() {
    let allocations = ["-a ssa --machine x86-64", "-a briggs -k 16"];
    check("sqlite", allocations, ["\nok\n", "|2021-12-30\n"]);
}

#[test]
#[ignore = "needs clang and crates.io"]
fn the_hashes_run_as_under_wasmi() {
    let allocations = ["-a engineered -k 16", "-a ssa -k 8"];
    check("hash", allocations, ["blake3: test vector passed"; 2]);
}

#[test]
#[ignore = "needs clang and crates.io"]
fn the_ciphers_run_as_under_wasmi() {
    let allocations = ["-a best --budget 10 -k 16", "-a classic -k 8"];
    check("cipher", allocations, ["salsa20: test vector passed"; 2]);
}

#[test]
#[ignore = "needs Go"]
fn the_go_program_runs_as_under_wasmi() {
    let allocations = ["-a linear-scan -k 8", "-a ssa -k 16"];
    check("go", allocations, ["round trip: true\n"; 2]);
}

/// `just corpus`, into the folder's `corpus`.
fn recipe(folder: &Folder, programs: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_corpus"));
    command.arg(executable()).arg(folder.path("corpus"));
    command.args(programs);
    command
}

#[test]
#[ignore = "needs clang and crates.io"]
fn the_recipe_builds_what_is_named_and_stale() {
    let folder = Folder::new();
    let build = || succeed(&mut recipe(&folder, &["cipher"]));
    let module = folder.path("corpus/cipher.wasm");
    let modified = || module.metadata().unwrap().modified().unwrap();
    assert!(build().ends_with("corpus.toml\n"));
    let entry = r#"{ program = "cipher.wasm", input = "cipher.first.in", second-input = "cipher.second.in" }"#;
    assert_eq!(
        folder.read("corpus/corpus.toml"),
        format!("programs = [\n    {entry},\n]\n")
    );

    let first = modified();
    build();
    assert_eq!(modified(), first);
    let stamp = folder.read("corpus/stamps/cipher.wasm");
    folder.write("corpus/stamps/cipher.wasm", stamp.replace("aes", "des"));
    build();
    assert_ne!(modified(), first);

    let repeated = folder.run("run corpus/cipher.wasm -- 3", "aes128 16 1\n");
    assert_eq!(repeated.stdout.matches("aes128 16 1:").count(), 3);
}

#[test]
fn the_recipe_says_what_is_missing() {
    let folder = Folder::new();
    for (program, remedy) in [("go", "put Go 1.23"), ("gzip", "it has bzip2, zlib")] {
        let mut command = recipe(&folder, &[program]);
        let output = command.env("PATH", folder.path("")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(message.contains(remedy), "{message}");
    }
}

/// Something to compress.
fn text() -> String {
    (0..2000u64)
        .map(|n| format!("{} bottles, {} left\n", n * n % 977, n % 13))
        .collect()
}
