//! A file from someone else is data.

use crate::support::{Folder, SUM};

#[test]
fn a_header_reads_only_below_its_own_folder() {
    let folder = Folder::copy_of("cases/defaults");
    let message = folder.refused("run submission/student.i");
    assert!(
        message.contains("student.i:1:") && message.contains("--sim-input"),
        "{message}"
    );
    let secret = folder.ok("run submission/student.i --sim-input '-d secret.txt'");

    let student = folder.read("submission/student.i");
    folder.write("submission/in/data", folder.read("secret.txt"));
    folder.write(
        "submission/student.i",
        student.replace("../secret.txt", "in/data"),
    );
    assert_eq!(folder.ok("run submission/student.i"), secret);

    let absolute = folder.path("secret.txt");
    folder.write(
        "submission/student.i",
        student.replace("../secret.txt", absolute.to_str().unwrap()),
    );
    folder.refused("run submission/student.i");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(absolute, folder.path("submission/link")).unwrap();
        folder.write(
            "submission/student.i",
            student.replace("../secret.txt", "link"),
        );
        folder.refused("run submission/student.i");
    }
}

#[test]
fn a_file_needs_trust_for_flags_that_run_or_write() {
    let folder = Folder::copy_of("cases/defaults");
    for flags in [
        "-MD -MF made",
        "-fplugin=x.so",
        "-Wl,-Map=made",
        "-B .",
        "@more",
        "-Xclang -load",
    ] {
        folder.write(
            "study.toml",
            format!("programs = 'p.c'\nallocators = 'briggs'\ncflags = '{flags}'\n"),
        );
        let message = folder.refused("sweep study.toml --slurm 2 --dry-run");
        assert!(
            message.contains("study.toml:3") && message.contains("--trust"),
            "{message}"
        );
        folder.write(
            "b.csv",
            format!(
                "version,program,input,optimised,machine,routine,allocator,trials,seed,registers,ops,normalised,options\n\
                 1,p.c,first,yes,thesis,work,briggs,,,8,1,1,\"cflags='{flags}'\"\n"
            ),
        );
        assert!(
            folder
                .refused("regress --baseline b.csv")
                .contains("--trust")
        );
    }
    assert!(!folder.path("made").exists());
}

#[test]
fn the_values_of_variables_are_in_no_report() {
    let folder = Folder::new();
    folder.ok("reproduce table-6.1 --programs urand --env TOKEN=hunter2 --out out");
    folder.ok("explain urand -k 8 --env TOKEN=hunter2 -o out/why.html");
    for (path, bytes) in folder.files() {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("hunter2"),
            "{path}"
        );
    }
    assert!(folder.read("out/index.json").contains("--env=TOKEN="));
}

#[test]
fn messages_and_tables_have_no_raw_control_characters() {
    let folder = Folder::new();
    folder.write("sum.iloc", SUM.replace("unused", r#""\x1b[2J\x07""#));
    folder.write("bad.i", "add \u{1b}[2J => r1");
    for line in [
        "compare sum.iloc -k 8",
        "compare sum.iloc -k 8 --routines none",
        "run bad.i",
        "run '\u{1b}[2J.i'",
        "'\u{1b}[2J'",
    ] {
        let outcome = folder.run(line, "0");
        let shown = outcome.stdout + &outcome.stderr;
        assert!(!shown.contains(['\u{1b}', '\u{7}']), "{line}: {shown}");
    }
}
