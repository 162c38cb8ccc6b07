//! WASI as other toolchains use it.

use std::process::Command;

use crate::succeed;
use crate::support::Folder;

#[test]
#[ignore = "needs clang"]
fn a_module_may_import_wasi_by_its_early_name() {
    let folder = Folder::copy_of("cases/programs");
    assert_eq!(folder.ok("run wasi-unstable.c"), "early\n");
}

#[test]
#[ignore = "needs go"]
fn a_go_program_works_in_the_first_folder() {
    let folder = Folder::copy_of("cases/programs");
    succeed(
        Command::new("go")
            .args(["build", "-o", "relative.wasm", "relative.go"])
            .envs([("GOOS", "wasip1"), ("GOARCH", "wasm")])
            .current_dir(folder.path("")),
    );
    folder.write("d/a.txt", "text");
    let found = "\"text\" <nil>\n. <nil>\na.txt <nil>\n";
    let missing = "\"\" open a.txt: No such file or directory\n. <nil>\n";
    for (flags, expected) in [
        ("--dir d", found),
        ("--dir .::all --dir d::.", found),
        ("", missing),
    ] {
        let outcome = folder.run(&format!("run relative.wasm --no-opt {flags}"), "x\n");
        assert_eq!(outcome.stdout, format!("7\nin x\n{expected}"), "{flags}");
    }
}
