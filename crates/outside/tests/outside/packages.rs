//! The corpus, built by the executable under test, and a script small enough for every allocator.

use std::path::{Path, PathBuf};

use spillway_outside::{Builder, PROGRAMS, Program};

use crate::support::Folder;

/// One that has built these programs.
fn builder<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Builder {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus");
    let builder = Builder::new(&cache, &crate::executable()).unwrap();
    for program in programs {
        if let Err(error) = builder.build(program) {
            panic!("{}: {error}", program.name);
        }
    }
    builder
}

/// The list of all its programs.
#[allow(dead_code, reason = "only the benchmark needs them all at once")]
pub(crate) fn corpus() -> PathBuf {
    builder(&PROGRAMS).write_list().unwrap()
}

/// A folder with a program of the corpus as `NAME.wasm`, and its two inputs.
pub(crate) fn built(name: &str) -> (Folder, [String; 2]) {
    let program = Program::named(name).unwrap();
    let builder = builder([program]);
    let folder = Folder::new();
    let module = folder.path(&format!("{name}.wasm"));
    std::fs::copy(builder.module(program), module).unwrap();
    let inputs = builder.inputs(program).map(std::fs::read_to_string);
    (folder, inputs.map(Result::unwrap))
}

pub(crate) const LUA_SCRIPT: &str = include_str!("../programs/script.lua");
