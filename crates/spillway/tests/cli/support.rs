use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Sums its input up to a zero, and prints the sum. It traps if there is no zero.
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
    loadI 0 => r3
    exit r3
    ret
";

/// [`SUM`], ending with that status.
pub(crate) fn exiting_with(status: u8) -> String {
    SUM.replace("loadI 0 => r3", &format!("loadI {status} => r3"))
}

/// [`SUM`], with a `main` whose name is markup in several languages.
pub(crate) fn marked_up() -> (String, &'static str) {
    let name = r#"</title></template><img src=x onerror="window.hit=1">&amp;'\"#;
    (SUM.replace("main", &format!("{name:?}")), name)
}

/// The first block of code in a language on a page of the manual.
pub(crate) fn first_block<'a>(page: &'a str, language: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// An empty folder to run commands in.
pub(crate) struct Folder {
    root: TempDir,
    program: PathBuf,
}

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

fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = files_under(&entry.path()).into_iter();
            files.extend(inner.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self::running(crate::executable())
    }

    /// For another build of Spillway.
    pub(crate) fn running(program: PathBuf) -> Self {
        Self {
            root: TempDir::new().unwrap(),
            program,
        }
    }

    /// With a copy of the files under `tests/NAME`, since commands write beside them.
    pub(crate) fn copy_of(name: &str) -> Self {
        let folder = Self::new();
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../spillway/tests")
            .join(name);
        for (path, bytes) in files_under(&source) {
            folder.write(&path, bytes);
        }
        folder
    }

    /// Every file in it, by its path.
    pub(crate) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.root.path())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The path of the first file in a folder whose name has that ending, or else an empty one.
    pub(crate) fn find(&self, folder: &str, ending: &str) -> String {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names
            .find(|name| name.ends_with(ending))
            .map_or_else(String::new, |name| format!("{folder}/{name}"))
    }

    /// `line` is split as a shell would.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.root);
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

    /// Each command and subcommand, with the example in its help.
    pub(crate) fn help_examples(&self) -> Vec<(String, String)> {
        let (mut examples, mut unread) = (Vec::new(), vec![String::new()]);
        while let Some(command) = unread.pop() {
            let help = self.ok(&format!("{command} --help"));
            let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
            let names = listed
                .map_while(|line| line.split_whitespace().next())
                .filter(|&name| name != "help");
            unread.extend(names.map(|name| format!("{command} {name}").trim().to_owned()));
            if !command.is_empty() {
                let example = help.lines().find_map(|line| line.strip_prefix("Example: "));
                let example = example.unwrap_or_else(|| panic!("`{command}` has no example"));
                examples.push((command, example.to_owned()));
            }
        }
        examples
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
