//! A flag acts, or it is a usage error.

use std::collections::BTreeSet;

use crate::support::{Folder, records};

/// Accepted everywhere, since they change no result or are true of any command.
const HARMLESS: [&str; 11] = [
    "help", "version", "threads", "quiet", "out", "store", "no-store", "trust", "max-ops", "seed",
    "no-opt",
];

/// Each other shared flag, with a value that is not its default.
const FLAGS: [(&str, &str); 29] = [
    ("machine", "flat"),
    ("timing", "load=20"),
    ("cycles", ""),
    ("schedule", "latency"),
    ("post-schedule", ""),
    ("input", "second"),
    ("weights", "7"),
    ("figure-width", "300"),
    ("font-size", "6"),
    ("format", "json"),
    ("args", "word"),
    ("env", "A=b"),
    ("dir", "."),
    ("stub", "bench"),
    ("invoke", "print_int 5"),
    ("expect-exit", "9"),
    ("routines", "no_such"),
    ("exclude", "zeroin"),
    ("static", ""),
    ("cflags", "-O1"),
    ("sysroot", "."),
    ("include", "."),
    ("all-routines", ""),
    ("clock-rate", "5"),
    ("dialect", "rutgers"),
    ("define", "N=1"),
    ("sim-input", "'-i 0 1'"),
    ("phi-copies", ""),
    ("annotations", "annotation.toml"),
];

/// These reach a program that happens not to ask for them, and has no library.
const GIVEN_TO_THE_PROGRAM: &str = "args env dir stub clock-rate all-routines";

/// Each command, with the flags that it obeys though its result here stays the same.
const COMMANDS: [(&str, &str); 19] = [
    ("reproduce table-6.1 --programs zeroin", "GIVEN"),
    ("sweep study.toml", "GIVEN"),
    (
        "regress zeroin -a briggs -k 8 --baseline new.csv --bless",
        "GIVEN",
    ),
    ("compare zeroin -a briggs -k 8 --by routine", "GIVEN"),
    ("tune zeroin -k 8 --budget 2 --by routine", "GIVEN"),
    (
        "serve zeroin -k 8",
        "GIVEN post-schedule timing annotations",
    ),
    (
        "run zeroin -a briggs -k 8 --stats stats.csv",
        "GIVEN post-schedule",
    ),
    ("alloc zeroin -a briggs -k 8", "stub static"),
    ("explain zeroin -k 8", "GIVEN"),
    (
        "fuzz -a briggs --cases 1",
        "machine timing schedule post-schedule",
    ),
    (
        "annotate zeroin -k 6 -o new.toml",
        "stub static machine all-routines",
    ),
    (
        "model zeroin -k 6",
        "stub static machine invoke all-routines",
    ),
    ("import zeroin", "stub static"),
    ("sim block.i", "machine cycles"),
    ("scratchpad buffers.csv", ""),
    ("store info --store store.sqlite", ""),
    ("merge store.sqlite --store merged.sqlite", ""),
    ("completions bash", ""),
    ("list allocators", ""),
];

/// What a command printed and wrote, less its timings and stores. `None` if it was refused.
fn result(line: &str) -> Option<String> {
    let folder = Folder::copy_of("released");
    folder.write(
        "study.toml",
        "programs = 'zeroin'\nregisters = 8\nallocators = 'briggs'\n",
    );
    folder.write(
        "block.i",
        "loadI 6 => r1\nload r0 => r2\nand r1, r1 => r3\nadd r2, r3 => r3\nwrite r3",
    );
    folder.write("buffers.csv", "id,lower,upper,size\na,0,1,4\n");
    let outcome = folder.run(
        line,
        if line.starts_with("serve") {
            "briggs"
        } else {
            ""
        },
    );
    if outcome.status == 2 {
        return None;
    }
    assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
    let (rest, rows) = (outcome.stdout.rsplit_once("\n\n")).unwrap_or(("", &outcome.stdout));
    let timed = rows
        .split_whitespace()
        .position(|column| column == "micros");
    let words = rows
        .lines()
        .flat_map(|line| line.split_whitespace().enumerate());
    let untimed = words.filter(|&(at, word)| Some(at) != timed && !word.starts_with("---"));
    let stdout = String::from_iter(untimed.map(|(_, word)| word)) + rest;
    let files = folder
        .files()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".csv") || path.ends_with(".toml"));
    Some(stdout + &String::from_iter(files.map(|(_, bytes)| String::from_utf8(bytes).unwrap())))
}

fn long_flags(help: &str) -> BTreeSet<&str> {
    let starts = help
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with('-'));
    starts
        .filter_map(|line| line.split_once("--")?.1.split([' ', '[']).next())
        .collect()
}

#[test]
fn the_walk_has_every_command_and_shared_flag() {
    let folder = Folder::new();
    let listed = FLAGS.iter().map(|flag| flag.0).chain(HARMLESS);
    assert_eq!(long_flags(&folder.ok("--help")), listed.collect());
    for (command, _) in folder.help_examples() {
        let first = command.split(' ').next().unwrap();
        assert!(
            // `spillway-wasmtime` has the tests of `compile`.
            first == "compile" || COMMANDS.iter().any(|(line, _)| line.starts_with(first)),
            "{command}"
        );
    }
}

#[test]
fn every_shared_flag_changes_the_result_or_is_refused() {
    let (mut ignored, mut unlisted) = (Vec::new(), Vec::new());
    for (line, obeyed) in COMMANDS {
        let obeyed = obeyed.replace("GIVEN", GIVEN_TO_THE_PROGRAM);
        let plain = result(line).unwrap_or_else(|| panic!("{line}"));
        let help = Folder::new().ok(&format!("{line} --help"));
        for (flag, value) in FLAGS {
            let flagged = format!("{line} --{flag} {value}");
            let Some(result) = result(&flagged) else {
                continue;
            };
            if !long_flags(&help).contains(flag) {
                unlisted.push(flagged);
            } else if result == plain && !obeyed.split(' ').any(|name| name == flag) {
                ignored.push(flagged);
            }
        }
    }
    assert!(
        ignored.is_empty() && unlisted.is_empty(),
        "{ignored:#?}\nNot in --help: {unlisted:#?}"
    );
}

#[test]
fn help_has_a_command_s_own_options_first_and_none_that_it_refuses() {
    let folder = Folder::new();
    let help = folder.ok("compare --help");
    assert!(help.find("--allocator") < help.find("--machine"));
    assert!(help.lines().all(|line| line.chars().count() <= 100));
    for (command, refused) in [
        ("compare", "font-size"),
        ("sim", "cflags"),
        ("store info", "machine"),
        ("run", "static"),
    ] {
        let help = folder.ok(&format!("{command} --help"));
        assert!(!long_flags(&help).contains(refused), "{command}");
    }
    assert_eq!(
        long_flags(&folder.ok("completions --help")),
        ["help"].into()
    );
    // A shared option may still come before the command.
    assert!(
        folder
            .ok("--machine flat compare urand -k 8")
            .contains(" on flat")
    );
}

#[test]
fn a_commands_own_flags_are_refused_where_they_would_do_nothing() {
    let folder = Folder::new();
    folder.write("buffers.csv", "id,lower,upper,size\na,0,1,4\n");
    folder.write("block.i", "n <- 4\nloadI @n => r1 // not @m\nwrite r1");
    for (line, flag) in [
        ("scratchpad buffers.csv --method ilp", "--method"),
        ("scratchpad buffers.csv --scheme live", "--scheme"),
        (
            "alloc urand -a briggs -k 8 --spill-base 400",
            "--spill-base",
        ),
        (
            "compare urand --relative-to ssa --format csv",
            "--relative-to",
        ),
        ("compare urand --budget 5", "--budget"),
        ("tune urand --patience 5 --strategy random", "--patience"),
        ("reproduce table-5.1 --programs urand", "--programs"),
        ("compare urand --exclude none,neither", "--exclude"),
        ("compare urand --routines check", "check"),
        ("run block.i --define m=1", "--define"),
        ("sim block.i --define m=1", "--define"),
    ] {
        assert!(folder.refused(line).contains(flag), "{line}");
    }
    assert_eq!(folder.ok("run block.i --define n=7"), "7\n");
    folder.ok("compare urand zeroin -a briggs -k 8 --exclude none,zeroin");
}

#[test]
fn best_minimises_the_weighted_cost() {
    let folder = Folder::new();
    let row = |weights: &str| {
        let line =
            format!("compare svd -a best -k 8 --machine flat --format csv --weights {weights}");
        let row = records(&folder.ok(&line)).remove(0);
        ["ops", "loads", "stores"].map(|column| row[column].parse::<u64>().unwrap())
    };
    let cost = |[ops, _, stores]: [u64; 3]| ops + 19 * stores;
    assert!(cost(row("1/20")) < cost(row("1")));
}

#[test]
fn model_covers_the_routines_that_compare_does() {
    let model = Folder::new().ok("model zeroin -k 4");
    assert!(
        model.contains("zeroin") && !model.contains("_start"),
        "{model}"
    );
}
