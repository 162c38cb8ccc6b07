//! `scratchpad`, and its two studies.

use crate::support::{Folder, Record, first_block, records};

const BUFFERS: &str = "id,lower,upper,size,cost\na,0,3,4,10\nb,1,4,4,1\nc,2,5,4,10\n";

fn number(row: &Record, column: &str) -> u64 {
    row[column].parse().unwrap()
}

#[test]
fn the_cheapest_buffer_stays_in_main_memory_and_the_columns_are_kept() {
    let folder = Folder::new();
    folder.write("in.csv", BUFFERS);
    let summary = &records(
        &folder.ok("scratchpad in.csv --capacity 8 -o out.csv --format csv --draw out.svg"),
    )[0];
    assert_eq!(
        ["cost", "peak", "optimal"].map(|column| &summary[column][..]),
        ["1", "8", "proven"]
    );
    let placed = folder.read("out.csv");
    assert!(
        placed.starts_with("id,lower,upper,size,cost,offset\n") && placed.contains("b,1,4,4,1,\n"),
        "{placed}"
    );
    assert_eq!(folder.ok("scratchpad out.csv --capacity 8"), placed);
    assert!(folder.read("out.svg").contains("Capacity"));
    let least = &records(&folder.ok("scratchpad in.csv --wrap -o out.csv --format csv"))[0];
    assert_eq!(
        ["capacity", "placed", "graph"].map(|column| &least[column][..]),
        ["12", "3", "proper"]
    );
}

#[test]
fn it_reads_what_spreadsheets_save() {
    let folder = Folder::new();
    let text = "\u{feff}Buffers, March;;;\r\n\r\n Size ;UPPER;Lower;ID;Note;\r\n4,0;3;0;=a;\"x;y\";\r\n;;;;;\r\n1 000;4;-1;b\r\n";
    folder.write("in.csv", text);
    assert_eq!(
        folder.ok("scratchpad in.csv --capacity 1K"),
        "Size,UPPER,Lower,ID,Note,offset\n4,3,0,'=a,x;y,1000\n1000,4,-1,b,,0\n"
    );
}

#[test]
fn each_bad_row_gets_its_line() {
    let folder = Folder::new();
    folder.write("in.csv", "id,lower,upper,size\r\n\r\na,0,3,x\r\nb,5,4,4\r\nc,0,1,4\r\nc,0,1,4\r\nd,0,1\r\ne,0,1,1,024\r\nf,0,1,-4\r\n");
    let errors = folder.refused("scratchpad in.csv --capacity 8");
    let lines = Vec::from_iter(errors.split("in.csv:").skip(1).map(|place| &place[..1]));
    assert_eq!(lines, ["3", "4", "6", "7", "8", "9"], "{errors}");
    folder.write("in.csv", format!("{BUFFERS}Total,3,12,12,21\n"));
    assert!(
        folder
            .refused("scratchpad in.csv")
            .contains("adds up those above it")
    );
    folder.write("in.csv", format!("{BUFFERS}sum,4,6,12,21\n"));
    folder.ok("scratchpad in.csv");
    folder.write("in.csv", "id,lower,upper\n");
    for (line, expected) in [
        ("in.csv --capacity 8", "no column `size`"),
        ("in.csv --capacity 8KB", "64K"),
        ("fmin --capacity 8", "scratchpad.h"),
        ("fft --latencies main=1", "cannot be faster"),
    ] {
        assert!(
            folder
                .refused(&format!("scratchpad {line}"))
                .contains(expected),
            "{line}"
        );
    }
}

/// A folder with one of the files of `cases/buffers` as `in.csv`.
fn case(name: &str) -> Folder {
    let (folder, cases) = (
        Folder::new(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/buffers"),
    );
    folder.write(
        "in.csv",
        std::fs::read(format!("{cases}/{name}.csv")).unwrap(),
    );
    folder
}

fn file(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("in.csv", text);
    folder
}

/// Places `in.csv`, and gives the summary and the offsets. The result must be proven, and its
/// output must come back unchanged when it is the input.
fn place(folder: &Folder, flags: &str) -> (Record, Vec<Option<u64>>) {
    let summary = records(&folder.ok(&format!(
        "scratchpad in.csv {flags} -o out.csv --format csv"
    )))
    .remove(0);
    assert_eq!(summary["optimal"], "proven", "{summary:?}");
    let placed = folder.read("out.csv");
    assert_eq!(folder.ok(&format!("scratchpad out.csv {flags}")), placed);
    let offsets = records(&placed)
        .into_iter()
        .map(|row| row["offset"].parse().ok());
    (summary, offsets.collect())
}

fn numbers<const N: usize>(row: &Record, columns: [&str; N]) -> [u64; N] {
    columns.map(|column| number(row, column))
}

#[test]
fn offsets_are_aligned() {
    let (summary, offsets) = place(&case("alignment"), "");
    assert_eq!(
        numbers(&summary, ["height", "capacity_bound", "peak"]),
        [19, 19, 14]
    );
    assert!(
        matches!(
            offsets[..],
            [Some(0), Some(16), Some(8)] | [Some(8), Some(16), Some(0)]
        ),
        "{offsets:?}"
    );
    let (summary, offsets) = place(&case("alignment"), "--capacity 18");
    assert_eq!((number(&summary, "cost"), offsets[1]), (3, None));

    let (summary, offsets) = place(&case("align-hex"), "");
    assert_eq!(
        (number(&summary, "height"), offsets),
        (24, vec![Some(0), Some(16)])
    );

    for method in ["ilp", "clustering"] {
        let (summary, offsets) = place(
            &case("align-wrap"),
            &format!("--wrap --capacity 40 --method {method}"),
        );
        assert_eq!(number(&summary, "placed"), 5);
        assert!(
            offsets.iter().flatten().all(|offset| offset % 16 == 0),
            "{offsets:?}"
        );
    }
}

#[test]
fn a_fixed_offset_is_kept_even_where_main_memory_would_be_cheaper() {
    let (summary, offsets) = place(&case("fixed-offset"), "");
    assert_eq!(
        (number(&summary, "capacity"), offsets),
        (8, vec![Some(4), Some(0)])
    );
    let folder = file("id,lower,upper,size,cost,offset\na,0,4,4,1,2\nb,1,5,4,100,\n");
    let (summary, offsets) = place(&folder, "--capacity 8");
    assert_eq!(
        (number(&summary, "cost"), offsets),
        (100, vec![Some(2), None])
    );
    assert_eq!(place(&folder, "--capacity 8 --wrap").1, [Some(2), Some(6)]);
}

#[test]
fn a_hint_is_followed_unless_it_costs_memory() {
    for (hints, expected) in [
        (["4", "-1"], [4, 0]),
        (["", "4"], [0, 4]),
        (["100", "0"], [4, 0]),
    ] {
        let folder = file(&format!(
            "id,lower,upper,size,hint\na,0,4,4,{}\nb,1,5,4,{}\n",
            hints[0], hints[1]
        ));
        assert_eq!(place(&folder, "").1, expected.map(Some), "{hints:?}");
    }
}

#[test]
fn a_gap_frees_all_but_its_window() {
    let (summary, _) = place(&case("gaps"), "");
    assert_eq!(numbers(&summary, ["capacity", "peak", "height"]), [8; 3]);
    let folder = file("id,lower,upper,size,gaps\na,-5,10,8,-3-7@2:5\nb,-3,7,2,\nc,3,7,3,\n");
    let (summary, offsets) = place(&folder, "");
    assert_eq!(
        (number(&summary, "peak"), offsets),
        (8, vec![Some(0), Some(0), Some(5)])
    );
}

#[test]
fn the_manual_s_buffers_are_placed_as_it_says() {
    let manual = include_str!("../../../../docs/scratchpad.md");
    let (summary, offsets) = place(&file(first_block(manual, "csv")), "");
    assert_eq!(
        (number(&summary, "capacity"), offsets),
        (12, vec![Some(0), Some(2), Some(8)])
    );
}

#[test]
fn a_gap_is_drawn_as_the_room_that_is_taken() {
    let drawn = |rows: &str| {
        let folder = file(&format!("id,lower,upper,size,offset,gaps\n{rows}"));
        folder.ok("scratchpad in.csv --capacity 8 --wrap --draw out.svg");
        folder.read("out.svg")
    };
    // The window lies wholly past the end of the memory.
    assert_eq!(drawn("a,0,9,6,6,0-2 2-5@3:5 5-9\n"), drawn("a,2,5,2,1,\n"));
    assert_ne!(drawn("a,0,9,6,0,2-5\n"), drawn("a,0,9,6,0,\n"));
}

#[test]
fn end_is_inclusive_in_lifetimes_and_in_gaps() {
    let folder = case("start-end-columns");
    assert_eq!(number(&place(&folder, "").0, "capacity"), 8);
    assert!(
        folder
            .read("out.csv")
            .starts_with("buffer_id,start,end,size,offset\np,0,2,4,")
    );
    for (gap, capacity) in [("3-6", 8), ("3-5", 16)] {
        let folder = file(&format!(
            "buffer,begin,end,size,gaps\na,0,9,8,{gap}\nb,3,6,8,\n"
        ));
        assert_eq!(number(&place(&folder, "").0, "capacity"), capacity);
    }
}

#[test]
fn an_empty_cell_is_the_default_and_an_exponent_may_give_every_digit() {
    let folder = file(
        "id,lower,upper,size,cost,alignment,offset,hint,gaps\na,0,4,4.096E+03,,,,,\nb,0,4,1\n",
    );
    assert_eq!(number(&place(&folder, "").0, "capacity"), 4097);
    assert_eq!(number(&place(&folder, "--capacity 1").0, "cost"), 4096);
}

#[test]
fn a_column_without_a_name_is_kept() {
    let folder = case("in-place");
    place(&folder, "");
    assert_eq!(
        folder.read("out.csv"),
        "id,lower,upper,size,column_5,offset\n'-a,0,3,4,keep me,8\n'@b,0,3,8,note,0\n"
    );
}

#[test]
fn a_contradiction_gets_its_line_and_a_remedy() {
    for (row, flags, expected) in [
        (
            "b,1,5,4,,2,",
            "",
            "overlaps `a`, of size 4 at offset 0, while both are live; change or empty",
        ),
        ("b,1,5,4,,6,", "--capacity 8 --wrap", "overlaps `a`"),
        (
            "b,5,9,4,,6,",
            "--capacity 8",
            "past the capacity of 8; raise --capacity, add --wrap",
        ),
        (
            "b,5,9,4,,8,",
            "--capacity 8 --wrap",
            "past the capacity of 8; raise --capacity, change",
        ),
        (
            "b,1,5,4,8,4,",
            "",
            "not a multiple of the alignment 8; change",
        ),
        ("b,1,5,4,0,,", "", "`alignment` is 0; write a number from 1"),
        ("b,1,5,4,,-1,", "", "or leave the cell empty"),
        ("b,1,5,1.05E+06,,,", "", "lost digits to rounding; write"),
        ("b,1,5,4,,,03-Feb", "", "is not a gap; write"),
        ("b,1,5,4,,,3-2", "", "ends before it starts; swap"),
        (
            "b,1,5,4,,,3-6",
            "",
            "not within the buffer's lifetime; shorten",
        ),
        ("b,1,5,4,,,2-3@1:5", "", "U <= 4"),
        ("b,1,5,4,,,2-4 1-3", "", "`1-3` and `2-4` overlap; shorten"),
        ("b,1,5,4,,,\"\nc,1,5,4,,,", "", "never closed"),
    ] {
        let folder = file(&format!(
            "id,lower,upper,size,alignment,offset,gaps\na,0,4,4,,0,\n{row}\n"
        ));
        let error = folder.refused(&format!("scratchpad in.csv {flags}"));
        assert!(
            error.contains("in.csv:3:") && error.contains(expected),
            "{error}"
        );
    }
    let error = file("id,lower,upper,end,size\n").refused("scratchpad in.csv");
    assert!(error.contains("`upper` and `end` both give"), "{error}");
}

#[test]
fn a_flag_that_could_not_act_on_buffers_is_refused() {
    for (flag, expected) in [
        ("--method ilp", "add --capacity"),
        ("--scheme live", "for a program"),
        ("--latencies main=200", "for a program"),
    ] {
        let error = file(BUFFERS).refused(&format!("scratchpad in.csv {flag}"));
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_tiled_program_replays_on_its_second_input_and_gains_from_a_local_memory() {
    let folder = Folder::new();
    for program in [
        "edge --capacity 20K",
        "fft --capacity 3K --wrap",
        "bmcm --capacity 2K",
        "mxm --capacity 10K",
    ] {
        let line = format!(
            "scratchpad {program} --input second --method clustering -o out.csv --format csv"
        );
        let summary = &records(&folder.ok(&line))[0];
        assert!(
            2 * number(summary, "cost") < number(summary, "all_in_main"),
            "{summary:?}"
        );
        assert!(number(summary, "peak") <= number(summary, "capacity"));
    }
}

#[test]
fn an_experiment_file_measures_both_studies() {
    let folder = Folder::new();
    folder.write("local.toml", "programs = 'fft'\n[scratchpad]\ncapacities = [100, 30]\n[fragmentation]\nbuffers = 20\ninstances = 5\n");
    folder.ok("sweep local.toml --out reports");
    let latencies = records(&folder.read("reports/scratchpad-latency.csv"));
    assert_eq!(latencies.len(), 3 * 2 * 2);
    assert!(
        latencies
            .chunks(2)
            .all(|pair| number(&pair[1], "latency") < number(&pair[0], "latency"))
    );
    let rows = records(&folder.read("reports/scratchpad-fragmentation.csv"));
    let linear = Vec::from_iter(
        rows.iter()
            .filter(|row| row["assigner"] == "submarine" && row["class"] != "general"),
    );
    assert!(!linear.is_empty() && linear.iter().all(|row| row["worst"] == "1.0000"));
}
