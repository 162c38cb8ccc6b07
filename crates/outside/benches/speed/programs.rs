//! `ssa` and `best` on whole programs: the suite and the corpus, by their totals.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use spillway_outside::PROGRAMS;

use crate::build::checkout;
use crate::common::{Results, Target};
use crate::packages::corpus;
use crate::support::{Folder, Record, records};

/// No constant of `ssa` or `best` was chosen on these.
const HELD_OUT: [&str; 3] = ["zlib", "quickjs", "cipher"];

/// `best` with the profile of each program's other input.
const UNSEEN: &str = "best-other";

/// One program's totals on one machine, by series.
struct Totals {
    program: String,
    rows: BTreeMap<String, Record>,
}

impl Totals {
    fn get(&self, series: &str, column: &str) -> Option<f64> {
        self.rows.get(series)?.get(column)?.parse().ok()
    }

    fn of(&self, series: &str, column: &str) -> f64 {
        self.get(series, column)
            .unwrap_or_else(|| panic!("{} has no {column} for {series}", self.program))
    }

    /// Operations, or their cost where the machine has prices.
    fn cost(&self, series: &str) -> Option<f64> {
        self.get(series, "cost").or(self.get(series, "ops"))
    }

    fn added(&self, series: &str) -> f64 {
        self.cost(series).unwrap() / self.of(series, "base") - 1.0
    }
}

/// Every program on one machine.
struct Measured {
    machine: String,
    programs: Vec<Totals>,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
    mean(values.map(f64::ln)).exp()
}

impl Measured {
    /// All the programs with the target, and then those held out.
    fn add(
        &self,
        results: &mut Results,
        measure: &str,
        target: Target,
        figure: impl Fn(&[&Totals]) -> (f64, String),
    ) {
        let all = Vec::from_iter(&self.programs);
        let held_out = Vec::from_iter(
            self.programs
                .iter()
                .filter(|it| HELD_OUT.contains(&it.program.as_str())),
        );
        for (programs, name, target) in [(all, "", target), (held_out, ", held out", Target::None)]
        {
            let (value, from) = figure(&programs);
            results.add(
                measure,
                &format!("{}{name}", self.machine),
                value,
                target,
                from,
            );
        }
    }

    fn worst(
        &self,
        results: &mut Results,
        measure: &str,
        most: f64,
        ratio: impl Fn(&Totals) -> f64,
    ) {
        self.add(results, measure, Target::AtMost(most), |programs| {
            let worst = programs
                .iter()
                .max_by(|a, b| ratio(a).total_cmp(&ratio(b)))
                .unwrap();
            (ratio(worst), worst.program.clone())
        });
    }

    fn overhead(&self, results: &mut Results, [ours, theirs]: [&str; 2], most: f64) {
        self.add(
            results,
            &format!("added: {ours} / {theirs}"),
            Target::AtMost(most),
            |programs| {
                let [ours, theirs] = [ours, theirs]
                    .map(|series| 100.0 * mean(programs.iter().map(|it| it.added(series))));
                (ours / theirs, format!("{ours:.2}% / {theirs:.2}%"))
            },
        );
    }

    fn allocation_time(&self, results: &mut Results, series: &str, most: f64) {
        let corpus = self
            .programs
            .iter()
            .filter(|it| PROGRAMS.iter().any(|program| program.name == it.program));
        let [ours, ion] = [series, "regalloc2"].map(|series| {
            corpus
                .clone()
                .map(|it| it.of(series, "micros"))
                .sum::<f64>()
                / 1e6
        });
        let (measure, on) = (
            format!("allocation time: {series} / Ion"),
            format!("{}, corpus", self.machine),
        );
        results.add(
            &measure,
            &on,
            ours / ion,
            Target::AtMost(most),
            format!("{ours:.1}s / {ion:.1}s"),
        );
    }

    /// What every machine is held to.
    fn basics(&self, results: &mut Results, time: f64) {
        self.worst(results, "worst: ssa / briggs or regalloc2", 1.01, |it| {
            let others = ["briggs", "regalloc2"]
                .into_iter()
                .filter_map(|series| it.cost(series));
            it.cost("ssa").unwrap() / others.fold(f64::INFINITY, f64::min)
        });
        if self.programs[0].rows.contains_key("regalloc2") {
            self.allocation_time(results, "ssa", time);
        }
    }
}

/// Runs an experiment with these keys and series on the suite and the corpus.
fn sweep(folder: &Folder, keys: &str, series: &[&str]) -> Vec<Measured> {
    eprintln!("Measuring programs with {}", keys.replace('\n', ", "));
    let mut text = format!("programs = ['suite', {:?}]\n{keys}\n", corpus());
    for &label in series {
        text += &format!("[[series]]\nlabel = '{label}'\n");
        text += &match label {
            UNSEEN => "allocator = 'best'\ntuned-on = 'second'\n".to_owned(),
            allocator => format!("allocator = '{allocator}'\n"),
        };
    }
    // The rows of `--by program` have no allocation times.
    text += "[[table]]\nname = 'times'\nkind = 'totals'\n";
    text += "columns = ['program', 'allocator', 'machine', 'registers', 'micros']\n";
    folder.write("programs.toml", text);
    let totals = records(&folder.ok("sweep programs.toml --by program --format csv"));
    let times = records(&folder.read("reports/times.csv"));
    let mut machines = BTreeMap::<String, BTreeMap<String, BTreeMap<String, Record>>>::new();
    for row in totals.into_iter().chain(times) {
        let machine = format!("{}, k = {}", row["machine"], row["registers"]);
        let program = PathBuf::from(&row["program"])
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .into_owned();
        machines
            .entry(machine)
            .or_default()
            .entry(program)
            .or_default()
            .entry(row["allocator"].clone())
            .or_default()
            .extend(row);
    }
    let measured = |(machine, programs): (String, BTreeMap<_, _>)| Measured {
        machine,
        programs: programs
            .into_iter()
            .map(|(program, rows)| Totals { program, rows })
            .collect(),
    };
    machines.into_iter().map(measured).collect()
}

pub(crate) fn on_models(results: &mut Results) {
    let (folder, all) = (
        Folder::new(),
        ["briggs", "ssa", "regalloc2", UNSEEN, "best"],
    );
    for (keys, series) in [
        ("machines = 'thesis'\nregisters = [16, 8]", &all[..2]),
        ("machines = 'flat'\nregisters = [16, 8]", &all[..3]),
        ("machines = 'x86-32'", &all[..3]),
    ] {
        sweep(&folder, keys, series)
            .iter()
            .for_each(|measured| measured.basics(results, 1.0));
    }
    for measured in sweep(
        &folder,
        "machines = ['riscv64', 'aarch64', 'x86-64']\nbound = true",
        &all,
    ) {
        let [ssa, best, gap] = if measured.machine.starts_with("x86") {
            [0.85, 0.7, 1.08]
        } else {
            [0.75, 0.5, 1.03]
        };
        measured.basics(results, 1.0);
        measured.allocation_time(results, "best", 10.0);
        measured.overhead(results, ["ssa", "briggs"], ssa);
        measured.overhead(results, [UNSEEN, "briggs"], best);
        measured.add(results, "best / bound", Target::AtMost(gap), |programs| {
            (
                geometric_mean(
                    programs
                        .iter()
                        .map(|it| it.of("best", "ops") / it.of("best", "bound")),
                ),
                String::new(),
            )
        });
    }
}

pub(crate) fn in_wasmtime(results: &mut Results) {
    let project = checkout().join("crates/wasmtime");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--target-dir", "target"]);
    assert!(cargo.current_dir(&project).status().unwrap().success());
    let folder = Folder::running(project.join("target/release/spillway-wasmtime"));
    let (keys, all) = (
        "machines = 'cranelift'\ninput = 'long'",
        ["regalloc2", "ssa", UNSEEN, "briggs"],
    );
    for measured in sweep(&folder, keys, &all) {
        measured.basics(results, 1.5);
        measured.allocation_time(results, UNSEEN, 10.0);
        measured.overhead(results, ["ssa", "regalloc2"], 0.8);
        measured.overhead(results, [UNSEEN, "regalloc2"], 0.65);
    }
    for measured in sweep(&folder, &format!("{keys}\ntime = true"), &all[..3]) {
        for (series, most) in [("ssa", 0.98), (UNSEEN, 0.95)] {
            measured.add(
                results,
                &format!("running time: {series} / Ion"),
                Target::AtMost(most),
                |programs| {
                    (
                        geometric_mean(programs.iter().map(|it| it.of(series, "time_ratio"))),
                        String::new(),
                    )
                },
            );
            measured.worst(
                results,
                &format!("worst running time: {series} / Ion"),
                1.02,
                |it| it.of(series, "time_ratio"),
            );
        }
    }
}
