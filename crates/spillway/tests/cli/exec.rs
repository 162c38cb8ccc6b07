//! `exec` with commands that go wrong. The outside tests have those that work, in Python.

use std::time::Duration;

use crate::support::Folder;

/// It starts a child of its own, notes both processes, and never answers.
const HANGS: &str = "sleep 600 & echo $$ $! >> pids; wait";

/// Answers every request with these fields.
fn answering(fields: &str) -> String {
    format!(r#"n=0; while read -r line; do n=$((n+1)); echo '{{"id":'$n',{fields}}}'; done"#)
}

fn assert_none_is_left(folder: &Folder) {
    let pids = folder.read("pids");
    assert!(!pids.is_empty());
    for pid in pids.split_whitespace() {
        // A killed process is a zombie until init has reaped it.
        let is_gone = |_| {
            std::thread::sleep(Duration::from_millis(10));
            let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok();
            status.is_none_or(|it| it.contains("State:\tZ"))
        };
        assert!((0..2000).any(is_gone), "{pid} is still running");
    }
}

#[test]
fn each_way_to_fail_has_its_message_and_names_the_routine() {
    let folder = Folder::new();
    for (script, options, status, message) in [
        (
            "echo oh dear >&2; exit 3".to_owned(),
            "",
            1,
            "ended (exit status: 3) without a reply to a request of kind `allocate`",
        ),
        (
            "exec >&-; sleep 600".to_owned(),
            "",
            1,
            "it closed its output",
        ),
        (HANGS.to_owned(), ",timeout=1", 1, "no reply within 1 s"),
        (
            HANGS.to_owned(),
            ",timeout=1,scores=ssa",
            1,
            "no reply within 1 s",
        ),
        (
            "yes loading".to_owned(),
            "",
            1,
            "malformed: expected value at line 1 column 1, in `loading`",
        ),
        ("cat /dev/zero".to_owned(), "", 1, "longer than 256 MiB"),
        (
            r#"yes '{"version":1,"id":0}'"#.to_owned(),
            "",
            1,
            "`id` must be 1",
        ),
        (
            answering(r#""places":[]"#),
            "",
            1,
            "it needs `\"version\": 1`",
        ),
        (answering(r#""version":2"#), "", 2, "speaks version 2"),
        (
            answering(r#""version":1,"refusal":"too few""#),
            "",
            2,
            "refused: too few",
        ),
        (
            answering(r#""version":1,"place":[]"#),
            "",
            1,
            "unknown field `place`",
        ),
        (
            answering(r#""version":1,"places":[99]"#),
            "",
            1,
            "cannot be in register 99",
        ),
        (answering(r#""version":1"#), "", 1, "has no place"),
        (
            answering(&format!(
                r#""version":1,"scores":[{}-Infinity]"#,
                "1,".repeat(99)
            )),
            ",scores=ssa",
            1,
            "must be finite, in `...,1,1",
        ),
        (
            "true".to_owned(),
            ",folder=nope",
            2,
            "`nope`, which is no folder",
        ),
        (
            answering(r#""version":1,"scores":[]"#),
            ",scores=briggs",
            1,
            "it has 0 scores for",
        ),
    ] {
        folder.write("it.sh", &script);
        let outcome = folder.run(
            &format!("compare fmin zeroin -k 8,9 -a 'exec:command=sh it.sh{options}'"),
            "",
        );
        let said = &outcome.stderr;
        assert!(
            said.contains(message) && said.contains("cannot allocate `"),
            "{script}: {said}"
        );
        assert_eq!(outcome.status, status, "{script}");
    }
    // One for each thread at most, where each routine might have had its own.
    assert!(folder.read("pids").lines().count() <= 2 * 4);
    assert_none_is_left(&folder);
}

#[test]
fn a_command_ends_when_spillway_is_killed() {
    let folder = Folder::new();
    folder.write("it.sh", HANGS);
    let line = "compare fmin -k 8 --threads 1 -a 'exec:command=sh it.sh,timeout=600'";
    let mut spillway = folder.command(line).spawn().unwrap();
    while !std::fs::read(folder.path("pids")).is_ok_and(|it| it.ends_with(b"\n")) {
        assert!(spillway.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    spillway.kill().unwrap();
    spillway.wait().unwrap();
    assert_none_is_left(&folder);
}

#[test]
fn fuzz_catches_a_hang_and_shrinks_a_crash() {
    let folder = Folder::new();
    let fuzz = |script: &str| {
        folder.write("it.sh", script);
        let outcome = folder.run("fuzz -a 'exec:command=sh it.sh,timeout=1' --cases 200", "");
        assert_eq!(outcome.status, 1, "{}", outcome.stderr);
        (outcome.stderr, folder.read("failure.iloc").lines().count())
    };
    let (said, whole) = fuzz(HANGS);
    assert!(said.contains("no reply within 1 s"), "{said}");
    assert_none_is_left(&folder);
    let (said, shrunk) = fuzz("exit 3");
    assert!(
        said.contains("exit status: 3") && shrunk < whole / 2,
        "{said}"
    );
}

#[test]
fn arguments_reach_the_command_as_they_are() {
    let folder = Folder::new();
    folder.write("it.sh", r#"printf '[%s]' "$@" > arguments"#);
    folder.run(
        r#"alloc fmin -k 8 -a "exec:command=sh it.sh * \$HOME ; 'a, b' > out""#,
        "",
    );
    assert_eq!(folder.read("arguments"), "[*][$HOME][;][a, b][>][out]");
}

#[test]
fn a_file_starts_a_command_only_when_it_is_trusted() {
    let folder = Folder::new();
    let allocator = "exec:command=touch started";
    folder.write(
        "sub/e.toml",
        format!("programs = ['fmin']\nregisters = [8]\nallocators = ['briggs', '{allocator}']\n"),
    );
    folder.ok("regress fmin -a ssa -k 8 --baseline b.csv --bless");
    folder.write(
        "b.csv",
        folder
            .read("b.csv")
            .replace(",ssa,", &format!(",{allocator},")),
    );
    // An experiment's command runs beside the file.
    for (line, mark) in [
        ("sweep sub/e.toml", "sub/started"),
        ("regress --baseline b.csv", "started"),
        ("regress --baseline b.csv --bless", "started"),
    ] {
        assert!(
            folder
                .refused(line)
                .contains("if you trust this file, add --trust")
        );
        assert!(!folder.path(mark).exists());
        folder.run(&format!("{line} --trust"), "");
        std::fs::remove_file(folder.path(mark)).unwrap();
    }
}

#[test]
fn an_edge_may_move_copies_that_share_a_register() {
    let folder = Folder::new();
    folder.write(
        "swap.iloc",
        ".iloc 1\n.start main\n.routine main\nL0: read => r0\n copy r0 => r1\n read => r2\n cbr r2 -> L1, L2\n\
         L1: write r0\n write r1\n write r2\n ret\nL2: ret\n",
    );
    let moves =
        r#"[{"value":0,"from":1,"to":2},{"value":2,"from":2,"to":1},{"value":1,"from":1,"to":2}]"#;
    let reads = [(0, 2), (1, 2), (2, 1)]
        .map(|(nth, at)| format!(r#"{{"block":1,"position":{nth},"reads":[[{nth},{at}]]}}"#));
    let reads = reads.join(",");
    let reply = format!(
        r#""version":1,"places":[1,1,2],"operations":[{reads}],"edges":[{{"from":0,"to":1,"moves":{moves}}}]"#
    );
    folder.write("it.sh", answering(&reply));
    let outcome = folder.run(
        "run swap.iloc -k 8 --no-opt -a 'exec:command=sh it.sh'",
        "3 4",
    );
    assert_eq!(outcome.stdout, "3\n3\n4\n", "{}", outcome.stderr);
}
