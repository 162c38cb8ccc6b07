//! `scratchpad`, and its two studies.

use crate::support::{Folder, Record, records};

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
    folder.ok("sweep local.toml");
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
