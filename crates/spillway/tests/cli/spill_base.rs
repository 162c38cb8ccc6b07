//! `alloc` keeps the spills of course ILOC clear of the program's data.

use crate::support::Folder;

fn folder() -> Folder {
    Folder::copy_of("cases/defaults")
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap()
}

#[test]
fn a_long_run_is_followed_to_its_end() {
    let folder = folder();
    folder.ok("alloc spill-clash.i -a briggs -k 5 -o out.i");
    assert_eq!(first_line(&folder.ok("sim -r 5 out.i")), "-54210176");
    let message = folder.refused("alloc spill-clash.i -a briggs -k 5 --max-ops 1000");
    assert!(
        message.contains("--max-ops") && message.contains("--spill-base"),
        "{message}"
    );
}

#[test]
fn stdin_is_followed_or_asked_for() {
    let folder = folder();
    let (line, input) = (
        "alloc spill-clash-stdin.i -a briggs -k 4",
        folder.read("spill-clash-stdin.in"),
    );
    for flag in ["--input -", ""] {
        folder.write(
            "out.i",
            folder.run(&format!("{line} {flag}"), &input).stdout,
        );
        assert_eq!(
            first_line(&folder.run("sim -r 4 out.i", &input).stdout),
            "-1750271744"
        );
    }
    let message = folder.refused(line);
    assert!(
        message.contains("--input") && message.contains("--spill-base"),
        "{message}"
    );
    assert!(
        folder
            .ok(&format!("{line} --spill-base 3500000"))
            .contains("loadI 3500000 => r0")
    );
}

#[test]
fn memory_that_the_simulator_would_fill_is_asked_for() {
    let folder = folder();
    let program = folder.read("spill-clash-stdin.i");
    folder.write("filled.i", program.replace("read => r2", "load r1 => r2"));
    let line = "alloc filled.i -a briggs -k 4 -o out.i";
    assert!(folder.refused(line).contains("--sim-input"));
    folder.ok(&format!("{line} --sim-input '-i 0 3200000'"));
    assert_eq!(
        first_line(&folder.ok("sim -r 4 -i 0 3200000 out.i")),
        "-1750271744"
    );
}

#[test]
fn input_that_decides_no_address_is_not_needed() {
    let folder = folder();
    let program = folder.read("spill-clash-stdin.i");
    let values = program
        .replace("read => r2", "loadI 400 => r2")
        .replace("loadI 7 => r3", "read => r3");
    let no_memory = program
        .replace("store r3 => r1", "nop")
        .replace("load r1 => r8", "i2i r1 => r8");
    for text in [values, no_memory] {
        folder.write("p.i", text);
        assert!(
            folder
                .ok("alloc p.i -a briggs -k 4")
                .contains("loadI 3000000 => r0")
        );
    }
}

#[test]
fn a_full_memory_is_enlarged() {
    let folder = folder();
    let line = "spill-clash-stdin.i --sim-input '-m 400' --input full";
    folder.write("full", "400");
    folder.ok(&format!("alloc {line} -a briggs -k 4 -o out.i"));
    assert_eq!(
        folder.ok("run out.i --input full"),
        folder.ok(&format!("run {line}"))
    );
}
