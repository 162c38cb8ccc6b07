//! The commands, code and links of the README, the docs and `--help`.
//!
//! Commands that take minutes get smaller programs. With `SPILLWAY_AS_WRITTEN` naming a release
//! binary, every command is run as written, on a real Slurm where it asks for one.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::slurm::Slurm;
use crate::support::{Folder, first_block};
use crate::{checkout, packages, plugins, succeed};

const PROGRAMS: [&str; 5] = [
    "spillway ",
    "greedy ",
    "heuristics ",
    "descent ",
    "python3 ",
];

const MYCODE: &str = "#include <stdio.h>\nint main(void) { int c, n = 0; while ((c = getchar()) >= 0) n = n * 31 + c; printf(\"%d\\n\", n); }\n";
const STEP: &str = "      subroutine step(x)\n      x = x * 0.5 + 1.0\n      end\n";
const MAIN: &str =
    "      program solver\n      x = 3.0\n      call step(x)\n      write (*, *) x\n      end\n";

/// The files that the manual takes its readers to have.
const FILES: [(&str, &str); 11] = [
    ("mycode.c", MYCODE),
    (
        "main.c",
        "int twice(int);\nint main(void) { return twice(0); }\n",
    ),
    ("util.c", "int twice(int n) { return 2 * n; }\n"),
    ("timer.c", "float second_(void) { return 0; }\n"),
    ("main.f", MAIN),
    ("lib.f", STEP),
    ("solver.in", "3\n"),
    ("mine.in", "text\n"),
    ("data/input.txt", "text\n"),
    (
        "block.i",
        "loadI 1024 => r1\nload r1 => r2\nadd r2, r2 => r3\nstore r3 => r1\noutput 1024\n",
    ),
    ("buffers.csv", "id,lower,upper,size\na,0,3,4\nb,1,4,4\n"),
];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = checkout()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(docs.chain([checkout().join("README.md")]));
    paths.sort();
    paths
        .into_iter()
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn commands(page: &str) -> Vec<&str> {
    let mut is_shell = false;
    let lines = page.lines().filter_map(|line| {
        is_shell = line
            .strip_prefix("```")
            .map_or(is_shell, |language| language == "sh");
        line.strip_prefix("    ").or(is_shell.then_some(line))
    });
    let lines = lines.map(|line| line.trim_start_matches("$ "));
    lines
        .filter(|line| PROGRAMS.iter().any(|program| line.starts_with(program)))
        .collect()
}

fn shortened(line: &str) -> String {
    let line = line
        .split(" #")
        .next()
        .unwrap()
        .trim_end()
        .replace(" suite ", " fmin ");
    let line = line
        .replace("--cases 200", "--cases 20")
        .replace("fuzz -a greedy", "fuzz -a greedy --cases 20");
    let has = |word| line.contains(word);
    let more = [
        (has(" reproduce ") && !has("--programs"), " --programs fmin"),
        (has(" reproduce ") && !has("--quick"), " --quick"),
        (has("--slurm") && !has("--dry-run"), " --dry-run"),
        (has("evolve.py"), " --generations 1"),
        (line == "spillway regress", " fmin"),
    ];
    more.iter()
        .filter(|it| it.0)
        .fold(line.clone(), |line, it| line + it.1)
}

#[test]
#[ignore = "needs clang, f2c, Graphviz and python3, and builds a crate"]
fn every_command_runs() {
    let as_written = std::env::var_os("SPILLWAY_AS_WRITTEN").map(PathBuf::from);
    let slurm = as_written.as_ref().map(|_| Slurm::start());
    let (folder, pages) = (Folder::new(), pages());
    std::os::unix::fs::symlink(checkout().join("examples"), folder.path("examples")).unwrap();
    FILES
        .iter()
        .for_each(|(name, text)| folder.write(name, text));
    folder.write("solver.f", [MAIN, STEP].concat());
    for (name, page, language) in [
        ("blocks.toml", "experiments", "toml"),
        ("tiny.toml", "machines", "toml"),
        ("blur.c", "scratchpad", "c"),
        ("smooth.c", "guide", "c"),
        ("score.py", "protocol", "python"),
    ] {
        let page = pages
            .iter()
            .find(|it| it.0.file_stem().unwrap() == page)
            .unwrap();
        folder.write(name, first_block(&page.1, language));
    }
    for name in ["tool.wasm", "mine.wasm", "mine.iloc"] {
        folder.ok(&format!("import mycode.c -o {name}"));
    }
    folder.ok("reproduce table-6.3 --quick --programs fmin --shard 1/1 --out reports");
    let (bzip2, _) = packages::built("bzip2");
    std::fs::copy(bzip2.path("bzip2.wasm"), folder.path("bzip2.wasm")).unwrap();

    let mut path = Vec::from_iter(
        as_written
            .iter()
            .map(|binary| binary.parent().unwrap().to_owned()),
    );
    path.push(plugins::built().to_owned());
    path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let examples = folder.help_examples();
    let lines = pages
        .iter()
        .flat_map(|page| commands(&page.1))
        .chain(examples.iter().map(|it| it.1.as_str()));
    let mut lines = Vec::from_iter(lines);
    assert!(lines.len() > 60);
    let mut seen = std::collections::BTreeSet::new();
    // `spillway-wasmtime` has its own tests run its commands.
    lines.retain(|line| seen.insert(*line) && !line.starts_with("spillway-wasmtime"));
    for line in lines {
        let line = if as_written.is_some() {
            line.to_owned()
        } else {
            shortened(line)
        };
        eprintln!("{line}");
        let mut shell = Command::new("bash");
        shell
            .args(["-o", "pipefail", "-c", &line])
            .current_dir(folder.path(""))
            .stdin(Stdio::null());
        shell.env("PATH", std::env::join_paths(&path).unwrap());
        succeed(
            shell.envs(
                slurm
                    .as_ref()
                    .map(|slurm| ("SLURM_CONF", slurm.configuration())),
            ),
        );
        slurm.iter().for_each(Slurm::drain);
    }
}

#[test]
#[ignore = "measures the whole suite several times"]
fn the_tutorial_on_formulas_prints_what_it_shows() {
    let folder = Folder::new();
    let page = std::fs::read_to_string(checkout().join("docs/heuristics.md")).unwrap();
    let sessions = Vec::from_iter(page.split("\n    $ spillway ").skip(1));
    assert_eq!(sessions.len(), 4);
    for session in sessions {
        let mut lines = session.lines().take_while(|line| !line.is_empty());
        let command = lines
            .next()
            .unwrap()
            .replace("table-6.3", "table-6.3 --quick");
        let printed = folder.ok(&command);
        let mut rest = printed.lines().map(str::trim);
        for shown in lines.map(str::trim).filter(|&line| line != "...") {
            assert!(rest.any(|line| line == shown), "{shown}\n{printed}");
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (path, page) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
        {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", path.display());
            let has_part = |text: String| {
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == part)
            };
            assert!(
                part.is_empty() || has_part(std::fs::read_to_string(target).unwrap()),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_tutorial_s_code_is_that_of_the_examples() {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let example = |name: &str| {
        std::fs::read_to_string(checkout().join(format!("crates/spillway/examples/{name}.rs")))
            .unwrap()
    };
    let [greedy, heuristics] = ["greedy", "heuristics"].map(example);
    assert!(greedy.lines().count() < 150 && heuristics.lines().count() <= 30);
    let tutorial = std::fs::read_to_string(checkout().join("docs/plugins.md")).unwrap();
    let blocks = Vec::from_iter(
        tutorial
            .split("```rust\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap()),
    );
    let all = words(&(greedy + &heuristics));
    assert!(blocks.len() > 2);
    blocks
        .iter()
        .for_each(|block| assert!(all.contains(&words(block)), "{block}"));
}
