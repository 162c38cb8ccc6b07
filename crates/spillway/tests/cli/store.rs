//! The store: killed runs, shared and broken files, and other builds.

use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Folder, Record, records};

const SHORT: &str = "tune fmin zeroin -k 8 --budget 60 --format csv --quiet";

/// More trials than any test waits for.
const ENDLESS: u64 = 1_000_000_000;

fn one_search(budget: u64) -> String {
    format!("tune fmin -k 8 --budget {budget} --format csv --quiet")
}

/// All but the times.
fn results(csv: &str) -> Vec<Record> {
    let mut rows = records(csv);
    assert!(!rows.is_empty());
    rows.iter_mut().for_each(|row| drop(row.remove("micros")));
    rows
}

/// A folder with the store `s.db`, and the results that filled it.
fn filled() -> (Folder, Vec<Record>) {
    let folder = Folder::new();
    let results = results(&folder.ok(&format!("{SHORT} --store s.db")));
    (folder, results)
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

/// A column of `store info`, summed over builds. It is 0 until the store exists.
fn held(folder: &Folder, column: &str) -> u64 {
    let info = folder
        .run("store info --store s.db --format csv", "")
        .stdout;
    let builds = records(&info);
    builds
        .iter()
        .map(|build| build[column].parse::<u64>().unwrap())
        .sum()
}

/// Killed when dropped, with no chance to tidy up.
struct Doomed(Child);

impl Drop for Doomed {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_search_that_is_killed_resumes_to_the_same_result() {
    let folder = Folder::new();
    let start = |budget| {
        let line = format!("{} --store s.db", one_search(budget));
        Doomed(folder.command(&line).spawn().unwrap())
    };
    let mut endless = start(ENDLESS);
    while held(&folder, "trials") == 0 {
        assert_eq!(endless.0.try_wait().unwrap(), None);
        sleep(Duration::from_millis(200));
    }
    drop(endless);
    assert_eq!(held(&folder, "searches"), 0);

    // Sized by this computer's speed, so that the kills below come in the middle.
    let budget = 3 * held(&folder, "trials");
    let mut state: u64 = 3;
    for longest_millis in [50, 400, 1500, 1500] {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        let _search = start(budget);
        sleep(Duration::from_millis((state >> 33) % longest_millis));
    }
    let resumed = folder.ok(&format!("{} --store s.db", one_search(budget)));
    let unbroken = folder.ok(&format!("{} --no-store", one_search(budget)));
    assert_eq!(results(&resumed), results(&unbroken));
    // Six processes took the same path, and none computed a trial that another had stored.
    assert_eq!(
        (held(&folder, "trials"), held(&folder, "computed")),
        (budget, budget)
    );
}

#[test]
fn processes_share_a_store_that_neither_found_there() {
    let folder = Folder::new();
    let lines = [1, 2, 1].map(|seed| format!("{SHORT} --seed {seed}"));
    let start = |line| {
        folder
            .command(&format!("{line} --store s.db"))
            .spawn()
            .unwrap()
    };
    for (child, line) in lines.each_ref().map(start).into_iter().zip(&lines) {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let alone = folder.ok(&format!("{line} --no-store"));
        assert_eq!(
            results(str::from_utf8(&output.stdout).unwrap()),
            results(&alone)
        );
    }
    assert_eq!(held(&folder, "searches"), 4);
}

#[test]
fn damaged_newer_and_foreign_files_are_left_as_they_were() {
    let (folder, _) = filled();
    let sound = bytes(&folder, "s.db");
    let patched = |at: usize, patch: &[u8]| {
        let mut bytes = sound.clone();
        bytes[at..at + patch.len()].copy_from_slice(patch);
        bytes
    };
    // SQLite's header has the schema version at byte 60 and the application id at byte 68.
    for (contents, complaint) in [
        (patched(60, &99_u32.to_be_bytes()), "schema version 99"),
        (patched(68, b"Else"), "is not a Spillway store"),
        (patched(sound.len() - 4096, &[0xaa; 4096]), "is damaged"),
        (sound[..sound.len() / 2].to_vec(), "is damaged"),
        (b"notes\n".repeat(500), "is damaged"),
        (b"x".to_vec(), "is damaged"),
    ] {
        folder.write("bad/s.db", &contents);
        for command in [SHORT, "store info", "store export", "store prune"] {
            let error = folder.refused(&format!("{command} --store bad/s.db"));
            assert!(
                error.contains("s.db") && error.contains(complaint),
                "{error}"
            );
            assert!(
                bytes(&folder, "bad/s.db") == contents,
                "{command}: {complaint}"
            );
            assert_eq!(fs::read_dir(folder.path("bad")).unwrap().count(), 1);
        }
    }
}

#[test]
fn an_export_has_every_row_and_spares_the_store() {
    let (folder, found) = filled();
    let csv = folder.ok("store export --store s.db");
    folder.ok("store export --store s.db -o rows.csv");
    assert_eq!(folder.read("rows.csv"), csv);
    let rows = records(&csv);
    let of_kind = |kind| rows.iter().filter(move |row| row["kind"] == kind);
    assert_eq!(
        (of_kind("trial").count(), of_kind("search").count()),
        (120, 2)
    );

    let trials = of_kind("trial").filter(|row| row["routine"] == "fmin");
    let best = trials
        .min_by_key(|row| row["ops"].parse::<u64>().unwrap())
        .unwrap();
    assert_eq!(best["ops"], found[0]["ops"]);
    assert!(of_kind("measurement").any(|row| row["ops"] == best["ops"]));
    let replay = format!(
        "compare fmin -k 8 -a {} --format csv --no-store",
        best["allocator"]
    );
    assert_eq!(records(&folder.ok(&replay))[0]["ops"], best["ops"]);

    assert!(
        folder
            .refused("store export --store s.db -o s.db")
            .contains("is an input")
    );
    assert!(
        folder
            .refused("store info --store none.db")
            .contains("does not exist")
    );
    assert!(!folder.path("none.db").exists());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    /// A shell in which `$0` is Spillway.
    fn shell(folder: &Folder, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_spillway")]);
        shell.current_dir(folder.path(""));
        shell
    }

    /// What the command says: on stdout if it must succeed, and otherwise on stderr.
    fn expect(status: i32, command: &mut Command) -> String {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        String::from_utf8(if status == 0 {
            output.stdout
        } else {
            output.stderr
        })
        .unwrap()
    }

    #[test]
    fn a_full_disk_stops_the_run() {
        let (folder, found) = filled();
        let before = bytes(&folder, "s.db");
        // A limit on file size fails writes as a full disk does, also for root.
        for blocks in [0, 80] {
            let search = one_search(ENDLESS);
            let script =
                format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {search} --store s.db");
            let error = expect(2, &mut shell(&folder, &script));
            assert!(error.contains("the disk is full"), "{error}");
            assert!(bytes(&folder, "s.db") == before);
        }
        assert_eq!(results(&folder.ok(&format!("{SHORT} --store s.db"))), found);
    }

    #[test]
    fn a_read_only_folder_is_refused_but_can_be_exported() {
        let (folder, _) = filled();
        let (before, csv) = (
            bytes(&folder, "s.db"),
            folder.ok("store export --store s.db"),
        );
        expect(
            0,
            &mut shell(&folder, "cp \"$0\" copy; chmod 755 copy; chmod 666 s.db"),
        );
        let set_mode = |mode| fs::set_permissions(folder.path(""), PermissionsExt::from_mode(mode));
        set_mode(0o555).unwrap();
        let run = |status, line: &str| {
            let mut command = shell(&folder, &format!("./copy {line}"));
            // Permissions do not bind root, so root runs the copy as nobody.
            if fs::metadata(folder.path("s.db")).unwrap().uid() == 0 {
                command.uid(65534).gid(65534);
            }
            expect(status, &mut command)
        };
        for store in ["s.db", "new.db", "new/s.db"] {
            let error = run(2, &format!("{SHORT} --store {store}"));
            assert!(error.contains("read-only"), "{error}");
        }
        assert_eq!(run(0, "store export --store s.db"), csv);
        assert!(bytes(&folder, "s.db") == before);
        set_mode(0o755).unwrap();
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn another_build_gets_no_answers_and_can_be_pruned() {
        let (folder, found) = filled();
        let own_rows = folder.ok("store export --store s.db");
        let script = format!("cp \"$0\" edited && echo >> edited && ./edited {SHORT} --store s.db");
        assert_eq!(results(&expect(0, &mut shell(&folder, &script))), found);
        assert_eq!(
            (held(&folder, "trials"), held(&folder, "computed")),
            (240, 240)
        );
        let all_rows = records(&folder.ok("store export --store s.db"));
        assert_eq!(all_rows.len(), 2 * records(&own_rows).len());

        let size = bytes(&folder, "s.db").len();
        folder.ok("store prune --store s.db");
        assert_eq!(folder.ok("store export --store s.db"), own_rows);
        assert!(bytes(&folder, "s.db").len() < size);
    }
}
