use std::fs;

use spillway_report::{OutputFile, Report, ReportError, Table, write_atomically};

fn report(contents: &str) -> Report {
    let files = vec![OutputFile::new("a.csv", contents)];
    Report {
        text: String::new(),
        data: Table::new(["name"]),
        files,
    }
}

#[test]
fn a_report_makes_its_folder_and_replaces_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = scratch.path().join("new/folder");
    report("a longer text").write(&dir).unwrap();
    report("short").write(&dir).unwrap();
    assert_eq!(fs::read_to_string(dir.join("a.csv")).unwrap(), "short");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
}

#[test]
fn failures_name_the_path_and_leave_nothing_behind() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, file) = (scratch.path().join("a.csv"), scratch.path().join("file"));
    fs::create_dir(&folder).unwrap();
    fs::write(&file, "kept").unwrap();
    let error = report("x").write(scratch.path()).unwrap_err().to_string();
    assert!(
        error.starts_with(&format!("cannot write {}", folder.display())),
        "{error}"
    );
    assert!(matches!(
        report("x").write(&file),
        Err(ReportError::CreateFolder { .. })
    ));
    assert!(write_atomically(scratch.path().join("absent/a"), "x").is_err());
    assert_eq!(fs::read_to_string(file).unwrap(), "kept");
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_after_an_ordinary_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = tempfile::tempdir().unwrap();
    let [plain, atomic, link] = ["plain", "atomic", "link"].map(|name| scratch.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "old").unwrap();
    write_atomically(&atomic, "old").unwrap();
    assert_eq!(mode(&atomic), mode(&plain));

    fs::set_permissions(&atomic, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&atomic, &link).unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (mode(&atomic), fs::read(&atomic).unwrap()),
        (0o640, b"new".to_vec())
    );
}
