//! The corpus, built by the executable under test, and a script small enough for every allocator.

use std::path::Path;

use spillway_outside::{Builder, Program};

use crate::support::Folder;

/// A folder with a program of the corpus as `NAME.wasm`, and its two inputs.
pub(crate) fn built(name: &str) -> (Folder, [String; 2]) {
    let program = Program::named(name).unwrap();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus");
    let builder = Builder::new(&cache, &crate::executable()).unwrap();
    if let Err(error) = builder.build(program) {
        panic!("{name}: {error}");
    }
    let folder = Folder::new();
    let module = folder.path(&format!("{name}.wasm"));
    std::fs::copy(builder.module(program), module).unwrap();
    let inputs = builder.inputs(program).map(std::fs::read_to_string);
    (folder, inputs.map(Result::unwrap))
}

pub(crate) const LUA_SCRIPT: &str = include_str!("../programs/script.lua");
