//! `fuzz` on allocators that are right. The outside tests plug in wrong ones.

use crate::support::Folder;

#[test]
fn a_right_allocator_passes_and_leaves_no_file() {
    let folder = Folder::new();
    for allocator in [
        "engineered",
        "rescheduling --post-schedule",
        "briggs --machine x86-32",
    ] {
        let said = folder.ok(&format!("fuzz --cases 30 -a {allocator}"));
        assert!(
            said.ends_with("allocated 30 random programs correctly.\n"),
            "{said}"
        );
    }
    assert!(!folder.path("failure.iloc").exists());
}

#[test]
fn an_allocator_that_refuses_every_case_has_not_passed() {
    let folder = Folder::new();
    assert!(
        folder
            .refused("fuzz -a optimal-spill --machine x86-64 --cases 5")
            .contains("no calling convention")
    );
    assert!(
        folder
            .refused("fuzz -a briggs --machine flat -k 2 --cases 5")
            .contains("too small")
    );
    assert!(
        folder
            .refused("fuzz -a briggs -o mine.c")
            .contains("not ILOC")
    );
}
