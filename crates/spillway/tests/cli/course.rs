//! Course ILOC on the command line.

use crate::support::{Folder, records};

const BLOCK: &str = "\
//SIM INPUT: -i 1024 5 6
//OUTPUT: 17
loadI 1024 => r1
load r1 => r2
loadAI r1, 4 => r3
mult r2, r3 => r4
sub r4, r2 => r5
sub r5, r3 => r6
div r4, r2 => r7
add r2, r3 => r8
add r8, r7 => r9
storeAO r6 => r1, r1
store r9 => r1
output 1024
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("block.i", BLOCK);
    folder
}

#[test]
fn sim_takes_the_simulators_flags_and_prints_its_closing_line() {
    let folder = folder();
    let closing = "\nExecuted 12 instructions and 12 operations in 26 cycles.\n";
    assert_eq!(
        folder.ok("sim -i 1024 5 6 block.i"),
        format!("17\n{closing}")
    );
    assert_eq!(
        folder.run("sim -i 1024 -5 -c 1031 6 -s 3", BLOCK).stdout,
        format!("7\n{closing}")
    );
    assert!(
        folder
            .ok("sim block.i -i 1024 5 6 --timing 412-alloc")
            .ends_with(" in 16 cycles.\n")
    );
    assert!(
        folder
            .ok("sim -t -i 1024 5 6 block.i")
            .contains("1:\t[load r1 => r2 (r1 = 1024)]\n")
    );
    assert!(
        folder
            .refused("sim -i 1024 5 6 -r 9 block.i")
            .contains("block.i:11:1")
    );
    assert!(
        folder
            .refused("sim -m 1028 -i 1024 5 block.i")
            .contains("block.i:5:1")
    );
    assert!(folder.refused("sim block.i").contains("ignores the header"));
}

#[test]
fn the_data_file_is_memory_or_input() {
    let folder = folder();
    folder.write("data", "dis 1024 1 2\n");
    assert!(folder.ok("sim -d data block.i").starts_with("5\n"));
    folder.write("echo.i", "read => r1 write r1");
    folder.write("numbers", "-8\r\n");
    assert!(folder.ok("sim -d numbers echo.i").starts_with("-8\n"));
    assert_eq!(folder.run("run echo.i -a briggs -k 3", "9").stdout, "9\n");
}

#[test]
fn other_commands_take_the_header_or_sim_input() {
    let folder = folder();
    assert_eq!(folder.ok("run block.i"), "17\n");
    let output = folder
        .command("run block.i")
        .args(["--sim-input", "-i 1024 1 2"])
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"5\n");
    // Only storeAO takes two operations, and running off the end takes none.
    let rows = records(&folder.ok("compare block.i -a briggs -k 16 --no-opt --format csv"));
    assert_eq!(
        (rows[0]["base"].as_str(), rows[0]["ops"].as_str()),
        ("13", "13")
    );
    folder.ok("import block.i -o own.iloc");
    assert_eq!(folder.ok("run own.iloc -a classic -k 4"), "17\n");
}

#[test]
fn alloc_prints_course_iloc_that_keeps_its_headers() {
    let folder = folder();
    folder.ok("alloc block.i -a briggs -k 4 -o allocated.i");
    let allocated = folder.read("allocated.i");
    for part in [
        "//SIM INPUT: -i 1024 5 6\n//OUTPUT: 17\n",
        "loadI 3000000 => r0",
        "storeAI",
    ] {
        assert!(allocated.contains(part), "{allocated}");
    }
    assert!(
        folder
            .ok("sim -r 4 -i 1024 5 6 allocated.i")
            .starts_with("17\n")
    );
    assert_eq!(folder.ok("run allocated.i"), "17\n");
    assert!(
        folder
            .ok("alloc block.i -a briggs -k 4 --spill-base 32768")
            .contains("loadI 32768 => r0")
    );
    assert!(
        folder
            .refused("alloc block.i -a briggs -k 4 --spill-base 1028")
            .contains("another --spill-base")
    );
}

#[test]
fn any_encoding_reads_and_every_mistake_gets_a_caret() {
    let folder = folder();
    let utf_16 = format!("\u{feff}{}", BLOCK.replace('\n', "\r\n"));
    folder.write(
        "wide.i",
        utf_16
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    folder.write("latin.i", [b"// caf\xe9\n", BLOCK.as_bytes()].concat());
    assert_eq!(
        [folder.ok("run wide.i"), folder.ok("run latin.i")],
        ["17\n"; 2]
    );
    folder.write("space.i", [b"\xa0", BLOCK.as_bytes()].concat());
    assert!(
        folder
            .refused("run space.i")
            .contains("save the file as UTF-8")
    );
    folder.write(
        "wrong.i",
        "nop\r\n".to_owned() + &"\tadd r1, é => r2\r\n".repeat(60) + "output",
    );
    let errors = folder.refused("run wrong.i");
    assert_eq!(errors.matches('^').count(), 61);
    assert!(
        errors.contains("wrong.i:61:10") && errors.contains("wrong.i:62:7"),
        "{errors}"
    );
}

#[test]
fn a_loop_of_free_operations_still_meets_the_limit() {
    let folder = Folder::new();
    folder.write("spin.i", "br -> B\nA: nop\nB: nop\nbr -> A");
    assert!(
        folder
            .refused("run spin.i --max-ops 1e4")
            .contains("--max-ops")
    );
}

#[test]
fn inputs_are_never_silently_ignored_or_overwritten() {
    let folder = folder();
    assert!(
        folder
            .refused("run block.i -- -i 1024 1 2")
            .contains("--sim-input")
    );
    assert!(
        folder
            .refused("sim -i 1024 5,6 block.i")
            .contains("`5,6` is not a whole number")
    );
    folder.write("numbers", "1028");
    assert!(
        folder
            .run("sim -i -d numbers block.i", "")
            .stderr
            .contains("which this program never does")
    );
    for output in ["./block.i", "block.c", "block.wat"] {
        assert!(
            folder
                .refused(&format!("alloc block.i -a briggs -k 5 -o {output}"))
                .contains("; write to an")
        );
    }
    folder.write(
        "poke.i",
        BLOCK
            .replace("1024", "0")
            .replace("storeAO r6 => r1, r1", "read => r10 store r6 => r10"),
    );
    assert!(
        folder
            .refused("alloc poke.i -a briggs -k 4 --spill-base 1028 --input numbers")
            .contains("another --spill-base")
    );
    folder.ok("alloc block.i -a briggs -k 4 --spill-base 5000000 -o far.i");
    assert_eq!(folder.ok("run far.i"), "17\n");
}
