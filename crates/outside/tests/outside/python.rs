//! `exec` and `serve` from Python: the examples, and the manual's scorer.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, first_block, records};
use crate::{checkout, executable, succeed};

const GREEDY: &str = "'exec:command=python3 greedy.py'";

fn read(path: &str) -> String {
    std::fs::read_to_string(checkout().join(path)).unwrap()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("greedy.py", read("examples/python/greedy.py"));
    folder.write("score.py", first_block(&read("docs/protocol.md"), "python"));
    folder
}

fn ops(folder: &Folder, line: &str) -> Vec<String> {
    let rows = records(&folder.ok(&format!("{line} --format csv")));
    assert!(!rows.is_empty());
    rows.iter().map(|row| row["ops"].clone()).collect()
}

#[test]
#[ignore = "needs python3"]
fn the_allocator_passes_the_fuzzer_and_works_in_every_command() {
    let folder = folder();
    assert!(
        folder
            .ok(&format!("fuzz -a {GREEDY} --cases 150"))
            .contains("150 random programs correctly")
    );
    for command in [
        "compare svd -k 8 --machine x86-64 --bound --cycles",
        "compare fmin -k 8 --schedule ips",
        "tune fmin -k 8 --budget 3",
        "run fmin -k 8",
        "alloc fmin -k 8",
        "explain fmin -k 8 -o fmin.html",
        "reproduce table-6.3 --quick --programs fmin",
        "reproduce table-6.3 --quick --programs fmin --shard 1/2",
        "regress fmin -k 8 --baseline b.csv --bless",
        "regress --baseline b.csv",
    ] {
        folder.ok(&format!("{command} -a {GREEDY}"));
    }
    let served = folder
        .run("serve fmin -k 8", GREEDY.trim_matches('\''))
        .stdout;
    assert!(served.contains("\"ops\":"), "{served}");
}

#[test]
#[ignore = "needs python3"]
fn a_wrong_allocation_gets_the_checker_s_message() {
    let folder = folder();
    folder.write(
        "greedy.py",
        folder
            .read("greedy.py")
            .replace("taken.update(", "set().update("),
    );
    for command in ["compare fmin -k 8", "fuzz"] {
        let outcome = folder.run(&format!("{command} -a {GREEDY}"), "");
        assert!(
            outcome.status == 1 && outcome.stderr.contains(" wrongly at k = "),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_scorer_decides_as_its_formula_does_and_never_from_the_store() {
    let folder = folder();
    let script = folder.read("score.py");
    let manual = r#"c["cost"] / c["degree"] ** 0.5"#;
    assert!(script.contains(manual));
    let same = |command: &str, allocator: &str, formula: &str, python: &str| {
        folder.write("score.py", script.replace(manual, python));
        let by_command = format!("'exec:command=python3 score.py,scores={allocator}'");
        let [theirs, ours] = [by_command, format!("'{allocator}:formula={formula}'")]
            .map(|it| ops(&folder, &format!("{command} -k 8 -a {it}")));
        assert_eq!(theirs, ours, "{command}, {allocator}: {formula}");
        ours
    };
    for (allocator, a, b) in [
        ("briggs", "cost", "degree"),
        ("engineered", "savings", "blocks"),
        ("ssa", "next_use", "area"),
    ] {
        for command in [
            "compare svd",
            "tune fmin --budget 6",
            "tune fmin --budget 3 --objective cycles",
        ] {
            let counts = ["/", "*"].map(|operator| {
                let sign = if operator == "*" { "1/" } else { "" };
                let python = format!(r#"{sign}((1+c["{a}"]){operator}c["{b}"])"#);
                same(
                    command,
                    allocator,
                    &format!("{sign}((1+{a}){operator}{b})"),
                    &python,
                )
            });
            assert_ne!(counts[0], counts[1], "{command}, {allocator}");
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn a_routine_is_sent_with_its_constraints() {
    let folder = folder();
    let logging = "request = json.loads(line); open('sent', 'a').write(line)";
    folder.write(
        "greedy.py",
        folder
            .read("greedy.py")
            .replace("request = json.loads(line)", logging),
    );
    folder.write(
        "shift.iloc",
        ".iloc 1\n.start main\n.routine main\nL0: read => r1\n read => r2\n lshift r1, r2 => r3\n write r3\n ret\n",
    );
    folder.ok(&format!(
        "alloc shift.iloc --machine x86-64 --static --no-opt -a {GREEDY}"
    ));
    let sent: Value = serde_json::from_str(&folder.read("sent")).unwrap();
    let operations = sent["blocks"][0]["operations"].as_array().unwrap();
    let shift = operations
        .iter()
        .find(|it| it["text"].as_str().unwrap().starts_with("lshift"))
        .unwrap();
    let (reads, writes) = (&shift["reads"], &shift["writes"]);
    assert_eq!(
        shift["constraints"][0],
        json!({"kind": "tie", "read": reads[0], "write": writes[0]})
    );
    assert_eq!(shift["constraints"][1]["value"], reads[1]);
    assert_eq!(
        shift["constraints"][1]["registers"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let call = operations.iter().find(|it| it["is_call"] == true).unwrap();
    assert!(
        call["constraints"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["kind"] == "clobber")
    );
}

#[test]
#[ignore = "needs python3"]
fn the_search_repeats_and_reports_what_compare_gives_on_the_programs_held_out() {
    let folder = Folder::new();
    for allocator in ["briggs", "engineered", "ssa"] {
        let evolve = || {
            let mut python = Command::new("python3");
            python
                .arg(checkout().join("examples/python/evolve.py"))
                .arg(allocator);
            python.args(
                "--train fmin --test zeroin --population 8 --generations 3 --spillway".split(' '),
            );
            succeed(python.arg(executable()).current_dir(folder.path("")))
        };
        let printed = evolve();
        assert_eq!(printed, evolve());
        let rows = records(&printed);
        assert!(
            rows.iter()
                .all(|row| rows[0]["training"] <= row["training"]),
            "{printed}"
        );
        let found = format!(
            "'{allocator}:formula={}' --relative-to {allocator}",
            rows[0]["formula"]
        );
        let compared = folder.ok(&format!(
            "compare zeroin -k 8 -a {found} --by program --format csv"
        ));
        let ratio: f64 = records(&compared)[0]["ratio"].parse().unwrap();
        assert!((ratio - rows[0]["held_out"].parse::<f64>().unwrap()).abs() < 1e-4);
    }
}
