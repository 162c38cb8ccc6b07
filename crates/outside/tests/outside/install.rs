//! The archive of `just dist`, made from the binary under test.

use std::process::Command;

use crate::support::{Folder, records};
use crate::{checkout, executable, succeed};

#[test]
#[ignore = "needs tar"]
fn the_archive_reproduces_table_6_3_in_an_empty_folder() {
    let unpacked = Folder::new();
    let archive = succeed(
        Command::new(checkout().join(".ci/dist"))
            .arg(executable())
            .arg(unpacked.path("")),
    );
    succeed(
        Command::new("tar")
            .args(["-xf", archive.trim(), "--strip-components=1"])
            .current_dir(unpacked.path("")),
    );
    assert!(unpacked.read("CITATION.cff").contains(concat!(
        "\nversion: ",
        env!("CARGO_PKG_VERSION"),
        "\n"
    )));
    assert!(
        unpacked
            .read("completions/spillway.bash")
            .contains("reproduce")
    );
    assert!(unpacked.read("LICENSE-MIT").contains("Permission"));

    let empty = Folder::running(unpacked.path("spillway"));
    succeed(empty.command("reproduce table-6.3 --quick").env_clear());
    // The search is cut short, but the other rows are those that are committed.
    let untuned = |text: String| {
        Vec::from_iter(
            records(&text)
                .into_iter()
                .filter(|row| row["version"] != "AC"),
        )
    };
    let committed =
        untuned(std::fs::read_to_string(checkout().join("reports/table-6.3.csv")).unwrap());
    assert_eq!(
        (
            committed.len(),
            untuned(empty.read("reports/quick/table-6.3.csv"))
        ),
        (8, committed)
    );
}
