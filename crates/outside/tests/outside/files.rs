//! The files that compiled programs write.

use std::path::Path;

use spillway_import::Build;
use spillway_interp::{End, Environment, Execution, Limits, Streams, run_in};
use spillway_ir::Program;

use crate::support::Folder;
use crate::wasi_host::under_wasmi_in;

fn compile(source: &str) -> (Vec<u8>, Program) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    let wasm = spillway_import::Compiler::new(&[])
        .link(&[source], Build::default())
        .unwrap()
        .module;
    let program = spillway_import::import(&wasm).unwrap();
    (wasm, program)
}

/// Runs the program in the folder, and gives its stdout too.
fn run(program: &Program, folder: &Folder, input: &str) -> (Execution, String) {
    let (mut environment, mut output) = (Environment::default(), Vec::new());
    environment.files.allow(&folder.path(""), "/").unwrap();
    let streams = Streams {
        input: &mut input.as_bytes(),
        output: &mut output,
        errors: &mut std::io::stderr(),
    };
    let execution = run_in(&environment, program, streams, &Limits::default()).unwrap();
    assert_eq!(execution.end, End::Exit(0));
    (execution, String::from_utf8(output).unwrap())
}

#[test]
#[ignore = "needs clang"]
fn random_calls_do_in_the_layer_what_they_do_on_a_real_folder() {
    let (wasm, program) = compile("tests/programs/random_files.c");
    for seed in (0..40).map(|seed| seed.to_string()) {
        let folder = Folder::new();
        for path in ["a", "d/a", "d/e/b"] {
            folder.write(path, path);
        }
        let mut files = folder.files();
        let (execution, output) = run(&program, &folder, &seed);
        assert_eq!(folder.files(), files);

        let (_, expected) = under_wasmi_in(&wasm, &seed, Some(&folder.path("")));
        for (line, expected) in output.lines().zip(expected.lines()) {
            assert_eq!(line, expected, "seed {seed}");
        }
        assert_eq!(output.len(), expected.len());
        let is_gone = |path: &String| {
            let mut deleted = execution.deleted.iter();
            deleted.any(|gone| Path::new(path).starts_with(gone))
        };
        files.retain(|path, _| !is_gone(path));
        files.extend(execution.written);
        assert_eq!(files, folder.files(), "seed {seed}");
    }
}

#[test]
#[ignore = "needs clang and f2c"]
fn fortran_units_are_real_files() {
    let folder = Folder::new();
    folder.write("old.txt", "first\nsecond\n");
    folder.write("gone.txt", "x\n");
    folder.write("empty.txt", "replaced\n");
    let (execution, output) = run(&compile("tests/fortran/saved.f").1, &folder, "");
    assert_eq!(output, "device\nthird 17  2 -1\n");
    let expected = [
        ("empty.txt", ""),
        ("fort.11", "first\nlong!\n"),
        ("fort.12", "\x02\0\0\0ab\x02\0\0\0"),
        ("old.txt", "first\nsecond\nthird\n"),
        ("printed.txt", "redirected\n"),
    ];
    let expected = expected.map(|(path, text)| (path.to_owned(), text.into()));
    assert_eq!(execution.written, expected.into());
    assert_eq!(execution.deleted, ["gone.txt".to_owned()].into());
    assert_eq!(execution.unopened, ["old.txt", "none/x", "fort.14"]);
}
