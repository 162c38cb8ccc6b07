//! `--shard`, `merge`, and the scripts of `--slurm`. A real Slurm is among the outside tests.

use std::process::Command;
use std::time::Duration;

use crate::support::{Folder, records};

const STUDY: &str = "reproduce table-6.3 --quick --programs fmm";

/// Every kind of work that a shard can have.
const EVERYTHING: &str = r#"
version = 1
programs = ["fft", "mxm"]
machines = ["flat"]
registers = [12]
bound = true
allocators = ["briggs", "ssa"]

[[series]]
label = "each"
allocator = "priority"
search = { budget = 5, runs = 2 }
effects = true

[[series]]
label = "whole"
allocator = "thresholds"
search = { budget = 5, scope = "program" }

[[series]]
label = "timed"
allocator = "rescheduling"
search = { budget = 2, objective = "cycles" }

[scratchpad]
capacities = [50]
work = 1

[fragmentation]
buffers = [10]
instances = 2
work = 1
"#;

fn trials(folder: &Folder, store: &str) -> u64 {
    let builds = records(&folder.ok(&format!("store info --store {store} --format csv")));
    builds
        .iter()
        .map(|build| build["trials"].parse::<u64>().unwrap())
        .sum()
}

#[test]
fn merged_shards_leave_nothing_to_do_and_give_the_same_bytes() {
    let folder = Folder::new();
    folder.write("all.toml", EVERYTHING);
    let whole = folder.ok("sweep all.toml --out whole");
    for index in 1..=3 {
        assert_eq!(folder.ok(&format!("sweep all.toml --shard {index}/3")), "");
    }
    assert!(!folder.path("reports/variants").exists());
    folder.ok("merge reports/shards --complete");
    let merged = folder.ok("store export");
    assert_eq!(folder.ok("sweep all.toml"), whole);
    assert_eq!(folder.ok("store export"), merged);
    for file in ["all-rows.csv", "index.html"] {
        let variant = folder.find("reports/variants", "");
        assert!(folder.read(&format!("{variant}/{file}")) == folder.read(&format!("whole/{file}")));
    }
}

#[test]
fn shards_are_disjoint_and_merge_in_any_order_and_again() {
    let folder = Folder::new();
    let stores = [1, 2, 3].map(|index| {
        folder.ok(&format!("{STUDY} --shard {index}/3 --out ."));
        folder.find("shards", &format!("-{index}-of-3.sqlite"))
    });
    // The same keys, with other times.
    folder.ok(&format!("{STUDY} --store whole.sqlite"));
    let (shares, all) = (
        stores.each_ref().map(|store| trials(&folder, store)),
        trials(&folder, "whole.sqlite"),
    );
    assert_eq!(shares.iter().sum::<u64>(), all);
    assert!(shares.iter().all(|&share| share > all / 5), "{shares:?}");
    let [a, b, c] = &stores;
    folder.ok(&format!(
        "merge {a} {b} {c} whole.sqlite --store one.sqlite"
    ));
    for store in ["whole.sqlite", c, a, c, "other.sqlite", b] {
        folder.ok(&format!("merge {store} --store other.sqlite"));
    }
    assert!(
        folder.ok("store export --store one.sqlite")
            == folder.ok("store export --store other.sqlite")
    );
}

#[test]
fn missing_unfinished_and_foreign_shards_are_named() {
    let folder = Folder::new();
    let study = "reproduce table-6.3 --programs fmin --threads 1";
    folder.ok(&format!("{study} --shard 1/4"));

    let mut running = folder
        .command(&format!("{study} --shard 2/4"))
        .spawn()
        .unwrap();
    let export = || {
        format!(
            "store export --store {}",
            folder.find("reports/shards", "-2-of-4.sqlite")
        )
    };
    while running.try_wait().unwrap().is_none()
        && !folder.run(&export(), "").stdout.contains("2/4 begun")
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    running.kill().unwrap();
    running.wait().unwrap();
    let was_cut_short = !folder.ok(&export()).contains("2/4 finished");

    // A shell writes it, since a thread that forks while we did would make the file busy.
    let other = format!("cp \"$0\" other && echo >> other && ./other {study} --shard 3/4");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &other, env!("CARGO_BIN_EXE_spillway")])
        .current_dir(folder.path(""));
    assert!(shell.output().unwrap().status.success());

    let outcome = folder.run("merge reports/shards --complete", "");
    let says = |shard: &str, what: &str| {
        let line =
            format!("shard {shard} of `spillway reproduce table-6.3 --programs fmin` is {what}");
        outcome.stderr.contains(&line)
    };
    assert!(
        says("4/4", "missing") && says("3/4", "from another build"),
        "{}",
        outcome.stderr
    );
    assert_eq!(
        (outcome.status, says("2/4", "unfinished")),
        (1, was_cut_short)
    );
    assert!(
        outcome
            .stderr
            .contains("-3-of-4.sqlite has rows from another build")
    );
    folder.ok("merge reports/shards");
    (2..=4).for_each(|index| drop(folder.ok(&format!("{study} --shard {index}/4"))));
    folder.ok("merge reports/shards --complete");
}

#[test]
fn a_shard_s_store_has_one_writer() {
    let folder = Folder::new();
    let shard = "reproduce table-6.3 --quick --programs fmin --shard 1/2 --store own.sqlite";
    folder.ok(shard);
    let lock = std::fs::File::open(folder.path("own.sqlite.lock")).unwrap();
    lock.lock().unwrap();
    assert!(folder.refused(shard).contains("still running"));
    assert!(folder.refused("merge own.sqlite").contains("still running"));
}

#[test]
fn a_bad_store_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.ok("tune fmin -k 8 --budget 5 --store good.sqlite");
    folder.write("bad.sqlite", "text ".repeat(200));
    let said = folder.refused("merge bad.sqlite gone.sqlite good.sqlite");
    assert!(
        said.contains("bad.sqlite is damaged") && said.contains("no store gone.sqlite"),
        "{said}"
    );
    assert_eq!(
        trials(&folder, "reports/results.sqlite"),
        trials(&folder, "good.sqlite")
    );
    folder.write("empty/note.txt", "");
    assert!(folder.refused("merge empty").contains("holds no store"));
}

#[test]
fn the_printed_scripts_run_as_they_are_with_any_path() {
    let (folder, out) = (Folder::new(), "a 'b' $(touch hit) %j {c,d}");
    let study = "reproduce table-6.3 --quick --programs fmin";
    let mut dry = folder.command(&format!("{study} --slurm 2 --dry-run --sbatch=--time=5"));
    let printed = String::from_utf8(dry.args(["--out", out]).output().unwrap().stdout).unwrap();
    assert!(!folder.path(out).exists() && printed.contains("#SBATCH --array=1-2\n"));
    assert!(
        printed.matches(" --time=5").count() == 2 && printed.contains("--dependency=afterany:")
    );
    let scripts = Vec::from_iter(printed.split("#!/bin/bash\n").skip(1));
    for (script, task) in [(0, "2"), (0, "1"), (1, "")] {
        let ran = Command::new("bash")
            .args(["-c", scripts[script]])
            .env("SLURM_ARRAY_TASK_ID", task)
            .output()
            .unwrap();
        assert!(
            ran.status.success(),
            "{}",
            String::from_utf8_lossy(&ran.stderr)
        );
    }
    folder.ok(&format!("{study} --out local"));
    assert_eq!(
        folder.read(&format!("{out}/table-6.3.md")),
        folder.read("local/table-6.3.md")
    );
    assert!(!folder.path("hit").exists());
}

#[test]
fn slips_are_refused_before_anything_is_submitted() {
    let folder = Folder::new();
    folder.write("sum.iloc", crate::support::SUM);
    for (options, remedy) in [
        ("--shard 0/2", "from 1 to N"),
        ("--shard 1/2 --no-store", "cannot be used with"),
        ("--dry-run", "--slurm"),
        (
            "--slurm 2 --dry-run --sbatch=--array=1-9",
            "leave `--array=1-9` out",
        ),
        ("--slurm 2 --dry-run --input -", "give --input a file"),
        (
            "--slurm 2 --dry-run --programs sum.iloc",
            "give --input a file",
        ),
        (
            "--slurm 2 --dry-run --programs fmin --routines fmn",
            "did you mean `fmin`?",
        ),
        (
            "--slurm 2 --dry-run --programs fmin -a optimal-spill",
            "no register pairs",
        ),
        ("--slurm 2 --dry-run --programs gone.c", "gone.c"),
    ] {
        let said = folder.refused(&format!("reproduce table-6.3 {options}"));
        assert!(said.contains(remedy), "{options}: {said}");
    }
}

#[test]
fn other_options_have_other_stores_and_an_edited_experiment_needs_every_shard_again() {
    let folder = Folder::new();
    let write = |programs: &str| {
        folder.write(
            "own.toml",
            format!("programs = {programs}\nallocators = 'briggs'\n"),
        )
    };
    write("'fmin'");
    for options in ["1/2", "2/2", "1/2 --no-opt", "2/2 --no-opt"] {
        folder.ok(&format!("sweep own.toml --quick --shard {options}"));
    }
    let merge = || folder.run("merge reports/quick/shards --complete", "");
    assert!(
        merge()
            .stderr
            .starts_with("Merged 4 of 4 stores into reports/quick/results.sqlite")
    );
    write("['fmin', 'seval']");
    folder.ok("sweep own.toml --quick --shard 1/2");
    let stale = merge();
    assert!(
        stale.status == 1
            && stale
                .stderr
                .contains("shard 2/2 of `spillway sweep own.toml --quick` is for other programs"),
        "{}",
        stale.stderr
    );
    folder.ok("sweep own.toml --quick --shard 2/2");
    assert_eq!(merge().status, 0);
}
