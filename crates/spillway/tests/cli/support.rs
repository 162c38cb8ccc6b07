use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Sums its input up to a zero, prints the sum, and exits with 3.
pub(crate) const SUM: &str = "\
.iloc 1
.start main
.routine unused
L0: ret
.routine main
L0: loadI 0 => r1
    jump -> L1
L1: read => r2
    add r1, r2 => r1
    cbr r2 -> L1, L2
L2: write r1
    loadI 3 => r3
    exit r3
    ret
";

/// An empty folder to run commands in.
pub(crate) struct Folder(TempDir);

pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

pub(crate) type Record = BTreeMap<String, String>;

pub(crate) fn records(csv: &str) -> Vec<Record> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spillway"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str, stdin: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        // The command may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The stdout of a command that must succeed.
    pub(crate) fn ok(&self, line: &str) -> String {
        let outcome = self.run(line, "");
        assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    /// The stderr of a command that must be refused as bad input.
    pub(crate) fn refused(&self, line: &str) -> String {
        let outcome = self.run(line, "");
        assert_eq!(
            (outcome.status, outcome.stdout.as_str()),
            (2, ""),
            "{line}: {}",
            outcome.stderr
        );
        outcome.stderr
    }
}
