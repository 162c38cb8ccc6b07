//! MiniMalloc's buffers, and a user's own program with `scratchpad.h`.

use crate::conformance;
use crate::support::{Folder, records};

#[test]
#[ignore = "needs the conformance files"]
fn conformance_buffers_are_all_placed_within_a_tenth_more_than_their_capacity() {
    let files = conformance("buffers")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "csv")));
    assert!(!files.is_empty());
    for file in files {
        let stated: i64 = file
            .to_str()
            .unwrap()
            .rsplit('.')
            .nth(1)
            .unwrap()
            .parse()
            .unwrap();
        let (folder, capacity) = (Folder::new(), stated * 11 / 10);
        folder.write("in.csv", std::fs::read(&file).unwrap());
        let rows = records(&folder.ok(&format!("scratchpad in.csv --capacity {capacity}")));
        assert_eq!(rows.len(), records(&folder.read("in.csv")).len());
        let boxes = rows.iter().map(|row| {
            ["lower", "upper", "offset", "size"].map(|it| row[it].parse::<i64>().unwrap())
        });
        let boxes = Vec::from_iter(boxes);
        for (nth, &[lower, upper, offset, size]) in boxes.iter().enumerate() {
            let meets = |it: &[i64; 4]| {
                it[0] < upper && lower < it[1] && it[2] < offset + size && offset < it[2] + it[3]
            };
            assert!(
                offset + size <= capacity && !boxes[..nth].iter().any(meets),
                "{file:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn the_manual_s_program_is_placed_and_replayed() {
    let manual = include_str!("../../../../docs/scratchpad.md");
    let folder = Folder::new();
    folder.write("blur.c", crate::support::first_block(manual, "c"));
    let summary =
        &records(&folder.ok("scratchpad blur.c --capacity 2K -o out.csv --format csv"))[0];
    let [cost, in_main] =
        ["cost", "all_in_main"].map(|column| summary[column].parse::<u64>().unwrap());
    assert!(2 * cost < in_main, "{summary:?}");
    assert!(folder.ok("run blur.c").starts_with("sum "));
}
