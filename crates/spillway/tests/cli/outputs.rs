//! No file of the user's is replaced.

use crate::support::{Folder, SUM};

const STUDY: &str =
    "programs = 'sum.iloc'\ninput = 'data.csv'\nregisters = 8\nallocators = 'briggs'\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("sum.iloc", SUM);
    folder.write("data.csv", "1 0");
    folder.write("other.c", "int main(void) { return 0; }");
    folder.write("README.md", "mine");
    folder
}

/// The command is refused, and leaves every file as it was.
fn spares(folder: &Folder, line: &str, file: &str) {
    let before = folder.files();
    let message = folder.refused(&format!("{line} --no-store"));
    assert!(message.contains(file), "{line}: {message}");
    assert_eq!(folder.files(), before, "{line}");
}

#[test]
fn no_output_replaces_an_input_or_a_source() {
    let folder = folder();
    for line in [
        "run sum.iloc --input data.csv --stats",
        "alloc sum.iloc -a briggs -k 8 -o",
        "import sum.iloc -o",
        "model sum.iloc -k 8 -o",
        "annotate sum.iloc -k 8 -o",
        "explain sum.iloc -k 8 --input data.csv -o",
        "scratchpad sum.iloc --input data.csv -o",
    ] {
        for file in ["sum.iloc", "./sum.iloc", "other.c"] {
            spares(&folder, &format!("{line} {file}"), file);
        }
        if line.contains("data.csv") {
            spares(&folder, &format!("{line} data.csv"), "data.csv");
        }
    }
    spares(&folder, "fuzz -a briggs --cases 1 -o other.c", "other.c");
}

#[test]
fn a_commands_own_earlier_output_is_replaced() {
    let folder = folder();
    for _ in 0..2 {
        folder.ok("run sum.iloc --input data.csv --stats stats.csv");
        folder.ok("alloc sum.iloc -a briggs -k 8 -o allocated.iloc");
        folder.ok("annotate sum.iloc -k 8 -o spills.toml");
        folder.ok("reproduce table-5.1 --out .");
    }
}

#[test]
fn out_keeps_the_files_that_spillway_did_not_write() {
    let folder = folder();
    for (name, file) in [("README", "README.md"), ("data", "data.csv")] {
        folder.write("study.toml", format!("{STUDY}[[table]]\nname = '{name}'\n"));
        spares(&folder, "sweep study.toml --out .", file);
    }
    folder.write("table-6.3.md", "mine");
    spares(&folder, "reproduce table-6.3 --out .", "table-6.3.md");
}

#[test]
fn a_report_that_has_become_an_input_is_kept() {
    let folder = folder();
    folder.write("study.toml", format!("{STUDY}[[table]]\nname = 'first'\n"));
    folder.ok("sweep study.toml --out . --no-store");
    spares(
        &folder,
        "sweep study.toml --out . --input first.csv --expect-exit trap",
        "first.csv",
    );
}

#[test]
fn a_changed_study_has_a_folder_of_its_own() {
    let folder = folder();
    folder.ok("reproduce table-5.2 --no-store");
    let plain = folder.files();
    for machine in ["flat", "riscv64"] {
        folder.ok(&format!(
            "reproduce table-5.2 --no-store --machine {machine}"
        ));
    }
    let (variants, rest) = folder
        .files()
        .into_iter()
        .partition(|(path, _)| path.starts_with("reports/variants/"));
    assert_eq!(plain, rest);
    assert_eq!(
        variants
            .keys()
            .filter(|path| path.ends_with("table-5.2.csv"))
            .count(),
        2
    );
}
