//! The examples and some wrong plug-ins, built as a crate outside the workspace.

use std::path::Path;
use std::process::Command;
use std::sync::Once;

use crate::support::{Folder, Record, records};
use crate::{checkout, succeed};

const SOURCES: [(&str, &str); 4] = [
    ("greedy", "examples/greedy.rs"),
    ("heuristics", "examples/heuristics.rs"),
    ("descent", "examples/descent.rs"),
    ("probes", "tests/programs/probes.rs"),
];

/// The folder of those programs.
pub(crate) fn built() -> &'static Path {
    static BUILD: Once = Once::new();
    let programs = Path::new(env!("CARGO_BIN_EXE_spillway")).parent().unwrap();
    BUILD.call_once(|| {
        let (own, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins"));
        std::fs::create_dir_all(folder.join("src/bin")).unwrap();
        for (name, source) in SOURCES {
            std::fs::copy(own.join(source), folder.join(format!("src/bin/{name}.rs"))).unwrap();
        }
        std::fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        // With the workspace's profile, and the features that wasmi_wasi turns on, cargo reuses what it has built.
        let workspace = std::fs::read_to_string(checkout().join("Cargo.toml")).unwrap();
        let manifest = format!(
            "[package]\nname = 'plugins'\nedition = '2024'\n[workspace]\n[dependencies]\nspillway.path = {own:?}\nwasmi_wasi = '2'\n{}",
            &workspace[workspace.find("[profile.dev]").unwrap()..]
        );
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        succeed(Command::new(env!("CARGO")).args(["build", "--target-dir"]).arg(programs.parent().unwrap()).current_dir(folder));
    });
    programs
}

fn running(program: &str) -> Folder {
    Folder::running(built().join(program))
}

fn ops(row: &Record) -> u64 {
    row["ops"].parse().unwrap()
}

#[test]
#[ignore = "builds a crate"]
fn the_example_has_the_whole_command_line() {
    let folder = running("greedy");
    assert!(folder.ok("list parameters").contains("per-neighbour"));
    assert!(
        folder
            .ok("fuzz -a greedy --cases 100")
            .contains("100 random programs correctly.\n")
    );
    let plain = records(&folder.ok("compare svd -a greedy -k 8 --format csv"));
    let tuned = records(&folder.ok("tune svd -a greedy -k 8 --format csv"));
    assert!(
        plain
            .iter()
            .zip(&tuned)
            .all(|(plain, tuned)| ops(tuned) <= ops(plain) && tuned["trials"] == "10")
    );
    assert!(folder.ok("compare fmin -k 8").contains("greedy"));

    folder.ok("reproduce table-6.3 --quick --programs fmin -a greedy --out .");
    assert_eq!(
        records(&folder.read("table-6.3.csv"))
            .iter()
            .filter(|row| row["version"] == "greedy")
            .count(),
        4
    );
    assert!(
        folder
            .read("index.html")
            .contains("<code>greedy reproduce table-6.3")
    );
    folder.write("own.toml", "version = 1\nprograms = ['fmin']\nregisters = [8]\n[[series]]\nallocator = 'greedy'\nvary = { loop-weight = [1, 7] }\n");
    assert!(folder.ok("sweep own.toml").contains("loop-weight=7"));
    folder.ok("regress fmin -k 8 -a greedy --baseline own.csv --bless");
    folder.ok("regress --baseline own.csv");
    assert!(folder.read("own.csv").contains(",greedy,"));
    assert!(
        folder
            .ok("explain fmin -a greedy -k 8")
            .contains("got no register")
    );
    assert!(
        folder
            .refused("compare fmin -a greedy --machine x86-64")
            .contains("cannot honour")
    );
}

#[test]
#[ignore = "builds a crate"]
fn a_function_becomes_a_row_and_a_strategy_tunes() {
    let folder = running("heuristics");
    folder.ok("reproduce table-6.3 --quick --programs fmin -a per-area -a per-root --out .");
    let versions = Vec::from_iter(
        records(&folder.read("table-6.3.csv"))
            .into_iter()
            .map(|row| row["version"].clone()),
    );
    assert_eq!(versions[..5], ["AC", "EC", "CC", "per-area", "per-root"]);

    let folder = running("descent");
    let rows = records(&folder.ok("tune fmin -a priority -k 8 --strategy descent --format csv"));
    // The first point, and its 38 neighbours of Table 5.2.
    assert!(rows.iter().all(|row| row["trials"] == "39"));
    folder.ok("tune fmin -a engineered -k 8 --strategy descent --objective cycles --budget 3");
}

#[test]
#[ignore = "builds a crate"]
fn the_built_in_functions_plugged_in_give_the_same_counts() {
    let folder = running("probes");
    let counts = |allocator: &str| {
        let rows = records(&folder.ok(&format!(
            "compare svd rkf45 -a {allocator} -k 8 --format csv"
        )));
        Vec::from_iter(rows.iter().map(ops))
    };
    assert_eq!(counts("as-briggs"), counts("briggs"));
    assert_eq!(
        counts("as-bernstein"),
        counts("briggs:metric=cost-per-area-degree")
    );
    assert_eq!(counts("as-engineered"), counts("engineered"));
    assert_ne!(counts("perverse"), counts("briggs"));
    assert_ne!(counts("erratic"), counts("engineered"));
    for allocator in ["perverse", "erratic", "restless:fault=none"] {
        assert!(
            folder
                .ok(&format!("fuzz -a {allocator} --cases 60"))
                .ends_with("60 random programs correctly.\n")
        );
    }
}

#[test]
#[ignore = "builds a crate"]
fn a_wrong_plug_in_is_caught_and_shrunk_to_a_file_that_replays() {
    let folder = running("probes");
    for (fault, sign) in [
        ("edges", "to hold"),
        ("unplaced", "has no place"),
        ("panic", "it panicked: a loop!"),
    ] {
        let found = folder.run(&format!("fuzz -a restless:fault={fault} --cases 20"), "");
        assert!(
            found.status == 1 && found.stderr.contains(sign),
            "{}",
            found.stderr
        );
        assert!(fault == "panic" || found.stderr.contains("at `"));
        let listing = folder.read("failure.iloc");
        assert!(listing.lines().count() < 40, "{listing}");
        let replay = found
            .stderr
            .lines()
            .last()
            .unwrap()
            .trim()
            .strip_prefix("probes ")
            .unwrap();
        let again = folder.run(replay, "");
        assert!(
            again.status == 1 && again.stderr.contains(sign),
            "{}",
            again.stderr
        );
    }
    let astray = folder.run("tune fmin -k 8 --strategy astray", "");
    assert!(astray.status == 1 && astray.stderr.contains("`astray` asked for [99]"));
}
