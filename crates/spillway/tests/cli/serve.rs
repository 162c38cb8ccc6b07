//! `serve`.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::support::{Folder, SUM, records};

#[test]
fn each_line_is_answered_at_once_with_what_compare_gives() {
    let folder = Folder::new();
    let flags = "fmin zeroin -k 8,12 --machine x86-64 --weights 3 --bound";
    let mut server = folder.command(&format!("serve {flags}")).spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    for allocator in ["ssa", "briggs:formula=cost/area", "best"] {
        writeln!(stdin, "{allocator}").unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        let rows = records(&folder.ok(&format!(
            "compare {flags} -a {allocator} --by program --format csv"
        )));
        let programs = answer["programs"].as_array().unwrap();
        assert_eq!((programs.len(), rows.len()), (4, 4));
        for (program, row) in programs.iter().zip(&rows) {
            assert_eq!(program["program"], row["program"]);
            for column in [
                "registers",
                "base",
                "ops",
                "cost",
                "loads",
                "stores",
                "copies",
                "saves",
                "bound",
            ] {
                assert_eq!(program[column].to_string(), row[column], "{column}");
            }
            let number = |column: &str| row[column].parse::<f64>().unwrap();
            assert!((program["ratio"].as_f64().unwrap() - number("ratio")).abs() < 1e-4);
            assert!(
                (program["gap"].as_f64().unwrap() + 1.0 - number("ops") / number("bound")).abs()
                    < 1e-9
            );
        }
        let each = |key: &'static str| programs.iter().map(move |it| it[key].as_f64().unwrap());
        assert_eq!(answer["ops"].as_f64(), Some(each("ops").sum()));
        assert!(
            (answer["ratio"].as_f64().unwrap().powi(4) - each("ratio").product::<f64>()).abs()
                < 1e-9
        );
    }
    drop(stdin);
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_bad_line_gets_an_error_and_the_next_is_still_served() {
    let long = "x".repeat(100_000);
    let lines = [
        ("\u{feff}briggs\r", ""),
        ("brigs", "did you mean `briggs`?"),
        ("", "there is no allocator"),
        (&long, "longer than 64 KiB"),
        ("briggs:formula=cost*{0..1}", "only a search can fill"),
        ("clustering", "--machine flat"),
        ("exec:command=./absent", "cannot be started"),
        ("  ssa  ", ""),
    ];
    let outcome = Folder::new().run(
        "serve fmin -k 8 --machine thesis",
        &lines.map(|it| it.0).join("\n"),
    );
    assert_eq!(
        (outcome.status, outcome.stdout.lines().count()),
        (0, lines.len())
    );
    for (answer, (_, error)) in outcome.stdout.lines().zip(lines) {
        let answer: Value = serde_json::from_str(answer).unwrap();
        assert!(
            answer["error"].as_str().unwrap_or("").contains(error),
            "{answer}"
        );
        assert_eq!(answer["ops"].is_u64(), error.is_empty(), "{answer}");
    }
}

#[test]
fn a_program_cannot_read_the_allocators() {
    let folder = Folder::new();
    folder.write("sum.iloc", SUM);
    let outcome = folder.run("serve sum.iloc -k 8", "0\n");
    assert!(outcome.status == 2 && outcome.stderr.contains("give --input a file"));
    folder.write("sum.in", "4 0");
    assert!(
        folder
            .run("serve sum.iloc -k 8 --input sum.in", "ssa\n")
            .stdout
            .contains("\"ops\":")
    );
}
