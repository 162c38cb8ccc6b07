//! What `compare`, `tune` and `sweep` print: the programs' totals first.

use crate::support::{Folder, Record, records};

/// It recomputes constants, but colours worse than [`FOR_THE_LOOP`].
const FOR_THE_COLD: &str = "classic:remat=on";
const FOR_THE_LOOP: &str = "briggs:remat=none";

/// Ten routines that run once and hold too many constants, and a loop whose sums only just fit.
fn cold_and_hot() -> String {
    let each = |line: &dyn Fn(u32) -> String| String::from_iter((1..=10).map(|n| line(n) + "\n"));
    let constants = each(&|n| format!("loadI {n} => r{n}"))
        + "jump -> L1\nL1: "
        + &each(&|n| format!("write r{n}"));
    let cold = each(&|n| format!(".routine cold{n}\nL0: {constants} ret"));
    let calls = each(&|n| format!("call cold{n}"));
    let starts = each(&|n| format!("addI r20, {n} => r{n}"));
    let sums = String::from_iter((1..=6).map(|n| format!("add r{n}, r20 => r{n}\n")));
    let results = each(&|n| format!("write r{n}"));
    format!(
        ".iloc 1\n.start hot\n{cold}.routine hot\nL0: {calls} loadI 5000 => r20\n{starts} jump -> L1\n\
         L1: {sums} subI r20, 1 => r20\n cbr r20 -> L1, L2\nL2: {results} ret\n"
    )
}

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The words of the first line that has this one.
fn line_with<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let mut lines = text
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()));
    lines
        .find(|words| words.contains(&word))
        .unwrap_or_else(|| panic!("{word}: {text}"))
}

/// The `explain` that the output ends with.
fn suggested(text: &str) -> String {
    let (_, command) = text.split_once("    spillway ").unwrap();
    command.split("\n\n").next().unwrap().replace("\\\n", "")
}

#[test]
fn the_headline_follows_the_hot_loop() {
    let folder = Folder::new();
    folder.write("p.iloc", cold_and_hot());
    let flags =
        format!("--no-opt -k 8 -a {FOR_THE_COLD} -a {FOR_THE_LOOP} --relative-to {FOR_THE_COLD}");
    let printed = folder.ok(&format!("compare p.iloc {flags}"));
    let row = line_with(&printed, FOR_THE_LOOP);
    let (rank, ratio, routine_mean) = (row[1], row[4], row[7]);
    assert!(
        rank == "1" && ratio < "1.0000" && routine_mean > "1.0000",
        "{printed}"
    );
    assert!(suggested(&printed).contains("--routine=hot"), "{printed}");
    folder.ok(&suggested(&printed));
    assert!(folder.read("why.html").contains(FOR_THE_LOOP));

    let rows = records(&folder.ok(&format!("compare p.iloc {flags} --by program --format csv")));
    assert_eq!((&*rows[1]["ops"], &*rows[1]["ratio"]), (row[3], ratio));
    folder.write(
        "p.toml",
        format!("programs = 'p.iloc'\noptimise = false\nregisters = 8\nallocators = ['{FOR_THE_COLD}', '{FOR_THE_LOOP}']"),
    );
    assert_eq!(line_with(&folder.ok("sweep p.toml"), FOR_THE_LOOP), row);
    let summary = records(&folder.ok("sweep p.toml --format csv")).remove(1);
    assert_eq!((&*summary["program_rank"], &*summary["rank"]), ("1", "2"));
}

#[test]
fn one_program_fits_a_screen() {
    let outcome = Folder::new().run("compare applu", "");
    let lines = Vec::from_iter(outcome.stderr.lines().chain(outcome.stdout.lines()));
    assert!(
        lines.len() <= 60 && lines.iter().all(|line| line.len() <= 100),
        "{}",
        outcome.stdout
    );
    assert_eq!(line_with(&outcome.stdout, "ssa")[..2], ["32", "1"]);
}

#[test]
fn programs_have_totals_and_a_mean_with_an_interval_if_there_are_enough() {
    let folder = Folder::new();
    let line = "compare fmm -a classic -k 8";
    let printed = folder.ok(line);
    let csv = folder.ok(&format!("{line} --by program --format csv"));
    assert!(csv.starts_with("program,allocator,machine,registers,base,ops,ratio,"));
    let (programs, routines) = (
        records(&csv),
        records(&folder.ok(&format!("{line} --format csv"))),
    );
    let briggs = records(&folder.ok("compare fmm -a briggs -k 8 --by program --format csv"));
    assert_eq!(programs.len(), 7);
    let mut logs = 0.0;
    for (row, baseline) in programs.iter().zip(&briggs) {
        let own = routines.iter().filter(|it| it["program"] == row["program"]);
        assert_eq!(
            own.map(|it| number(it, "ops")).sum::<f64>(),
            number(row, "ops")
        );
        let ratio = number(row, "ops") / number(baseline, "ops");
        assert_eq!(row["ratio"], format!("{ratio:.4}"));
        assert_eq!(
            line_with(&printed, &row["program"])[1..],
            [&baseline["ops"], &format!("{ratio:.3}")]
        );
        logs += ratio.ln();
    }
    assert_eq!(
        line_with(&printed, "Geometric")[2],
        format!("{:.3}", (logs / 7.0).exp())
    );
    assert!(printed.contains("95% from"));
    assert!(
        !folder
            .ok("compare fmin svd -a classic -k 8")
            .contains("95%")
    );
    assert!(
        !printed.contains("remats")
            && folder
                .ok(&format!("{line} --by routine"))
                .contains("remats")
    );
}

#[test]
fn many_series_get_the_rows_and_tables_keep_to_the_line() {
    let folder = Folder::new();
    folder.write(
        "many.toml",
        "programs = ['fmm', 'llu', 'sim', 'mxm', 'fft']\nregisters = 8\n[[series]]\nallocator = 'priority'\n\
         vary = { block-size = [0, 1, 2, 5], trim = [true, false], remat = [true, false] }",
    );
    let printed = folder.ok("sweep many.toml");
    let (totals, _) = printed.split_once("in 11 programs").unwrap();
    let headings = totals.lines().filter(|line| line.starts_with("Allocator"));
    assert!(
        headings.count() > 1 && totals.lines().skip(1).all(|line| line.len() <= 100),
        "{printed}"
    );
}

#[test]
fn the_suggested_command_shows_the_same_allocations() {
    let folder = Folder::copy_of("released");
    folder.write(
        "study/s.toml",
        "programs = [{ name = 'root', program = 'zeroin', input = 'second' }]\nmachines = '../tiny.toml'\n\
         timings = 'load=9'\nweights = '3/2'\nallocators = ['briggs', 'linear-scan:schedule=latency']",
    );
    let command = suggested(&folder.ok("sweep study/s.toml"));
    folder.ok(&command);
    let page = folder.read("why.html").replace(',', "");
    for row in records(&folder.read("reports/s-rows.csv")) {
        assert!(
            page.contains(&format!(">{}<", row["cost"])),
            "{command}: {row:?}"
        );
    }
}

#[test]
fn tuned_settings_are_shown_and_can_be_given_again() {
    let folder = Folder::new();
    for flags in ["", "--per-program"] {
        let line = format!("tune seval -k 8 --budget 10 {flags}");
        let (printed, rows) = (
            folder.ok(&line),
            records(&folder.ok(&format!("{line} --format csv"))),
        );
        assert!(
            printed.contains(&format!("\n    {}\n", rows[0]["allocator"])),
            "{printed}"
        );
        folder.ok(&suggested(&printed));
    }
    assert!(
        folder
            .ok("tune zeroin -k 8 --budget 4 --objective cycles")
            .starts_with("Cycles in zeroin")
    );
}
