//! Liu's setting: φ copies, one setting for a program, and recorded trials.

use crate::support::{Folder, records};

fn total(csv: &str, column: &str) -> u64 {
    records(csv)
        .iter()
        .map(|row| row[column].parse::<u64>().unwrap())
        .sum()
}

#[test]
fn phi_copies_reach_the_allocator() {
    let folder = Folder::new();
    let copies = |flags: &str| {
        total(
            &folder.ok(&format!("compare llu -k 16 --format csv {flags}")),
            "copies",
        )
    };
    let timid = "-a thresholds:coalesce-int=0";
    assert!(copies(&format!("{timid} --phi-copies")) > 2 * copies(timid));
    assert!(copies("-a aggressive --phi-copies") < copies(&format!("{timid} --phi-copies")));
    assert_eq!(
        folder.ok("run llu --phi-copies -a conservative --machine x86-32"),
        folder.ok("run llu")
    );
}

#[test]
fn a_grid_over_a_program_finds_the_best_of_the_table() {
    let folder = Folder::new();
    let table = records(&folder.ok("reproduce liu-table-4.2 --programs llu --format csv"));
    let allocator = "thresholds:coalesce-float=8,simplify-float=8,metric=cost";
    let flags = "--machine x86-32 --phi-copies --strategy grid --per-program --format csv";
    let tuned = folder.ok(&format!("tune llu -a {allocator} {flags}"));
    assert_eq!(table[0]["best"], total(&tuned, "ops").to_string());
    assert!(records(&tuned).iter().all(|row| row["trials"] == "441"));
}

#[test]
fn a_sweep_writes_the_trials_that_it_records() {
    let folder = Folder::new();
    let file = |keys: &str| {
        let search =
            format!("{{ strategy = 'liu-climb', patience = [25, 100], budget = 12, {keys} }}");
        let text = format!(
            "programs = 'llu'\nregisters = 6\n[[series]]\nallocator = 'thresholds'\nsearch = {search}"
        );
        folder.write("own.toml", text);
    };
    file("scope = 'program', record = 'traces'");
    folder.ok("sweep own.toml");
    let first = folder.read("reports/own-trials.csv");
    let trials = records(&first);
    assert_eq!(
        (trials.len(), &trials[12]["series"][..]),
        (24, "thresholds (tuned) patience=100")
    );
    assert_eq!(
        Vec::from_iter(trials[..4].iter().map(|trial| &trial["step"][..])),
        ["0", "1", "1", "1"]
    );
    assert!(total(&first, "spilled") > 0);
    folder.ok("sweep own.toml");
    assert_eq!(folder.read("reports/own-trials.csv"), first);
    file("record = 'costs'");
    assert!(
        folder
            .refused("sweep own.toml")
            .contains("add scope = \"program\"")
    );
}
