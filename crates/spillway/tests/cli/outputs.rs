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

const TABLE: &str = "reproduce table-5.2 --no-store --out out";

/// The name and text of each backup.
fn backups(folder: &Folder) -> Vec<[String; 2]> {
    let names = folder.files().into_keys().filter(|it| it.ends_with(".bak"));
    Vec::from_iter(names.map(|name| [name.clone(), folder.read(&name)]))
}

#[test]
fn each_edit_of_a_report_is_kept_as_a_backup() {
    let folder = folder();
    folder.ok(TABLE);
    let [report, page] = ["out/table-5.2.md", "out/index.html"].map(|name| folder.read(name));
    let edited_page = page + "<p>Mine</p>";
    folder.write("out/index.html", &edited_page);
    for (number, edit) in [(1, "first"), (2, "second")] {
        folder.write("out/table-5.2.md", edit);
        let said = folder.run(&format!("{TABLE} --quiet"), "").stderr;
        assert!(
            said.contains(&format!("table-5.2.md.{number}.bak")),
            "{said}"
        );
        assert_eq!(folder.read("out/table-5.2.md"), report);
    }
    let kept = [
        ["out/index.html.1.bak", &edited_page],
        ["out/table-5.2.md.1.bak", "first"],
        ["out/table-5.2.md.2.bak", "second"],
    ];
    assert_eq!(backups(&folder), kept);
}

#[test]
fn an_unedited_report_gives_way_to_a_different_one() {
    let folder = folder();
    folder.ok(TABLE);
    let first = folder.read("out/table-5.2.md");
    folder.ok(&format!("{TABLE} --machine flat"));
    assert_ne!(folder.read("out/table-5.2.md"), first);
    // As when git puts back an index that does not list the report.
    folder.write("out/index.json", r#"{"version":1,"reports":[]}"#);
    folder.ok(TABLE);
    assert_eq!(folder.read("out/table-5.2.md"), first);
    assert!(backups(&folder).is_empty());
}

/// A clone has no checksums, nor has a folder from the first release, or from a run that was killed.
#[test]
fn without_checksums_only_the_files_that_differ_are_kept() {
    for checksums in [None, Some("{ damaged")] {
        let folder = folder();
        folder.ok(TABLE);
        let mut expected = folder.files();
        std::fs::remove_file(folder.path("out/.spillway-checksums.json")).unwrap();
        if let Some(text) = checksums {
            folder.write("out/.spillway-checksums.json", text);
            expected.insert("out/.spillway-checksums.json.1.bak".into(), text.into());
        }
        folder.write("out/table-5.2.tex", "mine");
        folder.ok(TABLE);
        expected.insert("out/table-5.2.tex.1.bak".into(), b"mine".into());
        assert_eq!(folder.files(), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_link_under_a_report_s_name_does_not_lead_spillway_to_another_file() {
    let folder = folder();
    folder.ok(TABLE);
    let link = folder.path("out/table-5.2.md");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../README.md", &link).unwrap();
    folder.ok(TABLE);
    assert_eq!(folder.read("README.md"), "mine");
    assert!(!link.is_symlink());
}

/// Writes `hi` to the file `a.txt`.
const WRITER: &str = r#"(module
  (import "wasi_snapshot_preview1" "path_open"
    (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\15\00\00\00\02\00\00\00")
  (data (i32.const 16) "a.txthi")
  (func (export "_start")
    (drop (call $open (i32.const 3) (i32.const 0) (i32.const 16) (i32.const 5) (i32.const 1)
      (i64.const 64) (i64.const 0) (i32.const 0) (i32.const 8)))
    (drop (call $write (i32.load (i32.const 8)) (i32.const 0) (i32.const 1) (i32.const 12)))))"#;

#[test]
fn an_edit_of_a_file_that_a_program_wrote_is_kept_as_a_backup() {
    let (folder, saved) = (folder(), "reports/runs/writer/a.txt");
    for text in ["ho", "hi"] {
        folder.write("writer.wat", WRITER.replace("txthi", &format!("txt{text}")));
        folder.ok("run writer.wat");
        assert_eq!(folder.read(saved), text);
    }
    folder.write(saved, "mine");
    folder.ok("run writer.wat");
    assert_eq!(folder.read(saved), "hi");
    assert_eq!(backups(&folder), [[&format!("{saved}.1.bak"), "mine"]]);
}
