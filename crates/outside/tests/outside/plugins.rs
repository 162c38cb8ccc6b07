//! The examples and some wrong plug-ins, built as a crate outside the workspace.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Folder, Record, records};
use crate::{checkout, executable, succeed};

const SOURCES: [(&str, &str); 4] = [
    ("greedy", "spillway/examples/greedy.rs"),
    ("heuristics", "spillway/examples/heuristics.rs"),
    ("descent", "spillway/examples/descent.rs"),
    ("probes", "outside/tests/programs/probes.rs"),
];

/// The folder of those programs.
pub(crate) fn built() -> &'static Path {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let programs = executable().parent().unwrap().to_owned();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins");
        std::fs::create_dir_all(folder.join("src/bin")).unwrap();
        for (name, source) in SOURCES {
            let copy = folder.join(format!("src/bin/{name}.rs"));
            std::fs::copy(checkout().join("crates").join(source), copy).unwrap();
        }
        std::fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        // With the workspace's profile, cargo reuses what it has built.
        let workspace = std::fs::read_to_string(checkout().join("Cargo.toml")).unwrap();
        let profile = &workspace[workspace.find("[profile.dev]").unwrap()..];
        let library = checkout().join("crates/spillway");
        let package = "[package]\nname = 'plugins'\nedition = '2024'\n[workspace]";
        let manifest = format!("{package}\n[dependencies]\nspillway.path = {library:?}\n{profile}");
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--target-dir"])
            .arg(programs.parent().unwrap());
        succeed(cargo.current_dir(folder));
        programs
    });
    &BUILT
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
    // A program without the plug-in keeps its description in the page.
    let (later, out) = (Folder::new(), folder.path("."));
    later.ok(&format!("reproduce table-5.2 --out {}", out.display()));
    assert!(
        folder
            .read("index.html")
            .contains(">greedy</dt><dd>Colours in order")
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
    assert_eq!(
        folder.ok("run fmin -a greedy --machine x86-64"),
        folder.ok("run fmin")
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
