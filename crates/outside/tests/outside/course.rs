//! Real course programs, against the output, operations and cycles of the real simulator.

use std::collections::BTreeSet;
use std::fs;

use spillway_harness::{Loaded, OptionKey, ProgramOptions, Source};
use spillway_interp::Limits;
use spillway_ir::Pipeline;

use crate::conformance;
use crate::support::{Folder, Record};

/// The lines of the index, each with its file copied to `program.i` of a folder of its own.
fn index() -> impl Iterator<Item = (Record, Folder)> {
    let root = conformance("iloc");
    let reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_path(root.join("index.tsv"));
    reader.unwrap().into_deserialize().map(move |record| {
        let (record, folder): (Record, _) = (record.unwrap(), Folder::new());
        let file = root.join(&record["file"]);
        folder.write("program.i", fs::read(&file).unwrap());
        if let Ok(input) = fs::read(file.with_extension("in")) {
            folder.write(record["flags"].trim_start_matches("-d "), input);
        }
        if let Ok(expected) = fs::read(file.with_extension("expected")) {
            folder.write("expected", expected);
        }
        (record, folder)
    })
}

fn runnable() -> impl Iterator<Item = (Record, Folder)> {
    index().filter(|(record, _)| !record["operations"].is_empty())
}

#[test]
#[ignore = "needs the conformance files"]
fn sim_matches_the_real_simulator() {
    let mut programs = 0;
    for (record, folder) in runnable() {
        let (operations, cycles) = (&record["operations"], &record["cycles_506"]);
        let closing = format!(
            "\nExecuted {operations} instructions and {operations} operations in {cycles} cycles.\n"
        );
        let printed = folder.ok(&format!("sim {} program.i", record["flags"]));
        assert_eq!(
            printed,
            folder.read("expected") + &closing,
            "{}",
            record["file"]
        );
        programs += 1;
    }
    assert!(programs > 30);
}

#[test]
#[ignore = "needs the conformance files"]
fn the_interpreter_s_clock_matches_the_real_simulator() {
    let mut programs = 0;
    for (record, folder) in runnable() {
        let mut options = ProgramOptions::default();
        options
            .add(OptionKey::SimInput, &record["flags"], &folder.path(""))
            .unwrap();
        let source = Source::file(folder.path("program.i"));
        let Loaded {
            program, course, ..
        } = Loaded::new(&source, &options).unwrap();
        let limits = Limits {
            timed_on: Some(Pipeline::default()),
            ..Limits::default()
        };
        let input = course.unwrap().input.unwrap_or_default();
        let execution =
            spillway_interp::run(&program, &mut &input[..], &mut Vec::new(), &limits).unwrap();
        let ops: u64 = execution.counts.values().map(|counts| counts.ops).sum();
        // The IR has no `nop`.
        if ops.to_string() == record["operations"] {
            let cycles: u64 = execution.cycles.unwrap().values().sum();
            assert_eq!(
                cycles.to_string(),
                record["cycles_506"],
                "{}",
                record["file"]
            );
            programs += 1;
        }
    }
    assert!(programs > 15, "{programs}");
}

/// Each program under each of `choices`, at one k after another. A huge block takes only a few.
fn assert_all_print_the_same(choices: &[String]) {
    // The optimiser folds most of these programs away.
    let cases = [(5, "--no-opt"), (8, "--no-opt"), (16, "--no-opt"), (5, "")];
    for (nth, (record, folder)) in runnable().enumerate() {
        let is_huge = folder.path("program.i").metadata().unwrap().len() > 100_000;
        let stride = if is_huge { 5 } else { 1 };
        for (turn, choice) in choices
            .iter()
            .enumerate()
            .skip(nth % stride)
            .step_by(stride)
        {
            let (k, optimiser) = cases[(nth + turn) % cases.len()];
            let flags = format!("{choice} -k {k} {optimiser}");
            let input = &record["flags"];
            folder.ok(&format!(
                "alloc program.i {flags} --sim-input '{input}' -o allocated.i"
            ));
            let printed = folder.ok(&format!("sim -r {k} {} allocated.i", record["flags"]));
            let (output, _) = printed.rsplit_once("\nExecuted").unwrap();
            assert_eq!(
                output,
                folder.read("expected"),
                "{} {flags}",
                record["file"]
            );
        }
    }
}

#[test]
#[ignore = "needs the conformance files"]
fn every_allocation_prints_the_same() {
    assert_all_print_the_same(&Vec::from_iter(crate::allocators()));
}

#[test]
#[ignore = "needs the conformance files"]
fn every_schedule_prints_the_same() {
    let mut choices = Vec::new();
    for before in ["none", "latency", "pressure", "ips"] {
        for rest in [
            "linear-scan",
            "linear-scan --post-schedule",
            "rescheduling --post-schedule",
        ] {
            choices.push(format!("--schedule {before} -a {rest}"));
        }
    }
    assert_all_print_the_same(&choices);
}

#[test]
#[ignore = "needs the conformance files"]
fn wrong_files_get_their_listed_lines() {
    let mut files = 0;
    for (record, folder) in index().filter(|(record, _)| record["file"].starts_with("errors/")) {
        let listed = record["note"]
            .rsplit(' ')
            .next()
            .unwrap()
            .split(',')
            .flat_map(|run| {
                let (first, last) = run.split_once('-').unwrap_or((run, run));
                // A file without operations lists no line, and is blamed on its first.
                first.parse().unwrap_or(1)..=last.parse().unwrap_or(1)
            });
        let errors = folder.refused("sim program.i");
        let places = errors.split("program.i:").skip(1);
        let reported = places.map(|place| place.split(':').next().unwrap().parse().unwrap());
        assert_eq!(
            reported.collect::<BTreeSet<u32>>(),
            listed.collect(),
            "{errors}"
        );
        files += 1;
    }
    assert!(files > 5);
}

#[test]
#[ignore = "needs the conformance files"]
fn neighbouring_dialects_run_or_are_refused_by_name() {
    for (record, folder) in
        index().filter(|(record, _)| record["file"].starts_with("other-dialects/"))
    {
        let defines = match &record["file"] {
            file if file.contains("fib_reg") => "--define n=10",
            file if file.contains("max") => "--define a=0 --define alength=3",
            _ => "",
        };
        let line = &format!("compare program.i -k 5 --no-store {defines}");
        if record["file"].contains("frame-vr") {
            assert!(folder.refused(line).contains("`.frame`/`%vr` dialect"));
        } else {
            assert!(folder.ok(line).contains("main"));
        }
    }
}
