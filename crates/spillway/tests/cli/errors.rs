//! Bad input gets status 2 and a remedy.

use crate::support::{Folder, SUM};

#[test]
fn wrong_words_get_the_nearest_right_one() {
    let folder = Folder::new();
    for (line, remedy) in [
        ("compare fmn", "did you mean `fmin`?"),
        ("compare fmin -a brigs", "did you mean `briggs`?"),
        ("compare fmin --machine flta", "did you mean `flat`?"),
        ("reproduce table-63", "did you mean `table-6.3`?"),
        ("compare fmin -a classic -k 5", "the minimum is k = 6"),
        ("run fmin -a briggs -k 0", "the minimum is k = 4"),
        (
            "compare fmin -a priority:l=4 -k 8",
            "the minimum for this setting is k = 10",
        ),
        ("compare fmin -k 129", "at most 128"),
        ("run suite", "takes one"),
        ("run missing.iloc", "cannot read missing.iloc"),
        ("import fmin -o nowhere/fmin.iloc", "nowhere"),
    ] {
        let message = folder.refused(line);
        assert!(message.contains(remedy), "{line}: {message}");
    }
}

#[test]
fn a_wrong_file_gets_every_line_and_a_caret() {
    let folder = Folder::new();
    folder.write(
        "bad.iloc",
        SUM.replace("add r1", "ad r1")
            .replace("-> L1, L2", "-> L1, L9"),
    );
    let message = folder.refused("run bad.iloc");
    for expected in ["bad.iloc:9:5", "bad.iloc:10:", "^^"] {
        assert!(message.contains(expected), "{message}");
    }
    folder.write("bad.wasm", "not a module");
    assert!(folder.refused("run bad.wasm").contains("bad.wasm"));
}

#[test]
fn allocated_code_is_not_allocated_again() {
    let folder = Folder::new();
    folder.ok("alloc urand -a briggs -k 8 -o done.iloc");
    assert!(
        folder
            .refused("alloc done.iloc -a briggs -k 8")
            .contains("already allocated")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    for line in ["import applu", "run applu", "list programs"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::new()
            .command(line)
            .stdout(writer)
            .current_dir(".")
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &[][..]),
            "{line}"
        );
    }
}
