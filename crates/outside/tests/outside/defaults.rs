//! The inputs in `crates/spillway/tests/cases/defaults` that need a compiler.

use std::process::Command;

use crate::succeed;
use crate::support::{Folder, records};

fn folder() -> Folder {
    Folder::copy_of("cases/defaults")
}

/// Each measured routine, with its operations before allocation.
fn bases(folder: &Folder, arguments: &str) -> Vec<(String, u64)> {
    let rows = records(&folder.ok(&format!(
        "compare {arguments} -a briggs -k 8 --format csv --no-store"
    )));
    rows.iter()
        .map(|row| (row["routine"].clone(), row["base"].parse().unwrap()))
        .collect()
}

#[test]
#[ignore = "needs clang"]
fn a_program_that_aborts_is_neither_better_nor_a_table() {
    let folder = folder();
    let blessed = folder.run(
        "regress abort.c --routines work --baseline b.csv --bless",
        "1000",
    );
    assert_eq!(blessed.status, 0, "{}", blessed.stderr);
    let checked = folder.run("regress --baseline b.csv", "");
    assert!(
        checked.status == 1 && checked.stderr.contains("`abort`"),
        "{}",
        checked.stderr
    );
    folder.refused("reproduce table-6.3 --quick --programs abort.c -q");
    assert!(!folder.path("reports/quick/table-6.3.csv").exists());
}

#[test]
#[ignore = "needs clang"]
fn a_failure_shows_the_end_of_stderr_and_the_file_that_was_not_there() {
    let folder = folder();
    folder.write(
        "reads.c",
        "#include <stdio.h>\nint main(void) { FILE *f = fopen(\"data.csv\", \"r\");\n\
         if (!f) { fputs(\"no luck\\n\", stderr); return 1; } return getc(f) != '1'; }",
    );
    let message = folder.refused("compare reads.c");
    for part in ["status 1", "| no luck", "`data.csv`", "--dir"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(
        folder
            .refused("run reads.c --dir . --stats data.csv")
            .contains("is an input")
    );
    assert_eq!(folder.read("data.csv"), "1\n");
}

#[test]
#[ignore = "needs clang"]
fn sources_headers_and_inputs_are_not_replaced() {
    let folder = folder();
    folder.write("README.md", "mine");
    folder.write("table.txt", "7");
    folder.write(
        "includes.c",
        "int main(void) { return 7 -\n#include \"table.txt\"\n; }",
    );
    let before = folder.files();
    for line in [
        "run p.c --stats p.c",
        "model p.c -k 8 -o p.c",
        "annotate p.c -k 8 -o p.c",
        "explain p.c -k 8 -o p.c",
        "scratchpad p.c -o p.c",
        "run includes.c --stats table.txt",
        "sweep own-input.toml --out .",
    ] {
        folder.refused(line);
        assert_eq!(folder.files(), before, "{line}");
    }
}

#[test]
#[ignore = "needs clang"]
fn define_is_a_macro() {
    let folder = folder();
    for flag in ["--define N=1000", "-D N=1000", "-DN=1000"] {
        assert!(folder.ok(&format!("run p.c {flag}")).starts_with("1000 "));
    }
    assert!(
        folder
            .refused("run p.c --define NO_SUCH=1")
            .contains("NO_SUCH")
    );
}

#[test]
#[ignore = "needs clang"]
fn trust_lets_a_file_give_any_flag() {
    let folder = folder();
    let study = "programs = 'p.c'\nallocators = 'briggs'\nregisters = 8\nroutines = 'work'\n";
    folder.write(
        "study.toml",
        format!("{study}cflags = '-O1 -DN=5 -I . -fno-inline -Wall -std=c99'"),
    );
    folder.ok("sweep study.toml");
    folder.write("study.toml", format!("{study}cflags = '-MD -MF made'"));
    folder.ok("sweep study.toml --trust");
    assert!(folder.path("made").exists());
}

#[test]
#[ignore = "needs clang and f2c"]
fn programs_write_files_and_run_saves_them() {
    let folder = folder();
    let before = folder.files();
    let counted = bases(&folder, "writes.c --dir . --routines work");
    assert!(counted[0].1 > 1_000_000, "{counted:?}");
    assert_eq!(folder.files(), before);

    let saved = folder.run("run writes.f --dir .", "").stderr;
    assert_eq!(saved, "Saved reports/runs/writes/res.txt\n");
    assert_eq!(folder.read("reports/runs/writes/res.txt").trim(), "42");
    folder.ok("run writes.c --out here -a briggs -k 8");
    assert_eq!(folder.read("here/out.txt").lines().count(), 1000);
    folder.write("res.txt", "mine");
    folder.refused("run writes.f --out .");
    assert_eq!(folder.read("res.txt"), "mine");
}

#[test]
#[ignore = "needs clang and f2c"]
fn a_name_selects_every_static_copy_and_the_body_of_an_entry() {
    let folder = folder();
    for program in ["st.wasm", "st.iloc"] {
        folder.ok(&format!(
            "import static/s1.c static/s2.c static/s3.c -o {program}"
        ));
        let [cold, hot] = &bases(&folder, &format!("{program} --routines helper"))[..] else {
            panic!("{program} has two");
        };
        assert!(cold.1 < 1000 && hot.1 > 100_000);
        let second = bases(&folder, &format!("{program} --routines helper_2"));
        assert_eq!(second, std::slice::from_ref(hot));
    }
    for names in ["fill,twice", "fill", "TWICE"] {
        let found = bases(&folder, &format!("entry.f --routines {names}"));
        assert!(
            found
                .iter()
                .any(|(name, base)| name == "fill.body" && *base > 500),
            "{found:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a dynamic linker that preloads"]
fn shards_work_on_a_file_system_without_locks() {
    let folder = folder();
    let library = folder.path("nolock.so");
    succeed(
        Command::new("cc")
            .args(["-shared", "-fPIC", "-o"])
            .args([&library, &folder.path("nolock.c")])
            .arg("-ldl"),
    );
    let study = "reproduce table-6.3 --quick --programs urand";
    let whole = folder.ok(&format!("{study} --out whole"));
    // ENOLCK and ENOSYS
    for error in ["37", "38"] {
        let run = |line: &str| {
            let mut command = folder.command(&format!("{line} --out {error}"));
            succeed(command.env("LD_PRELOAD", &library).env("ERR", error))
        };
        run(&format!("{study} --shard 1/2"));
        run(&format!("{study} --shard 2/2"));
        run(&format!("merge {error}/shards --complete"));
        assert_eq!(run(study), whole);
    }
}
