//! Whole commands, each in a process of its own.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use wait4::Wait4;

use crate::allocators::{ION, time};
use crate::common::{Results, Target, shapes, timed};
use crate::support::{Folder, records};
use crate::workload::Workload;

struct Usage {
    elapsed: Duration,
    cpu: Duration,
    peak_bytes: u64,
    messages: String,
}

fn run(folder: &Folder, line: &str) -> Usage {
    let mut messages = String::new();
    let (ended, elapsed) = timed(|| {
        let mut command = folder.command(line);
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        child
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut messages)
            .unwrap();
        child.wait4().unwrap()
    });
    assert!(ended.status.success(), "{line}: {messages}");
    Usage {
        elapsed,
        cpu: ended.rusage.utime + ended.rusage.stime,
        peak_bytes: ended.rusage.maxrss,
        messages,
    }
}

impl Usage {
    /// As the command announced them. Every search of Table 6.3 spends its whole budget.
    fn trials(&self) -> u32 {
        let (_, rest) = self.messages.split_once("up to ").unwrap();
        let (number, _) = rest.split_once(" trials").unwrap();
        number.replace(',', "").parse().unwrap()
    }
}

/// Ion's mean time on the routines and register counts that the table searched.
fn ion_per_trial(workload: &Workload, out: &str) -> Duration {
    let mut rows = records(
        &workload
            .folder
            .read(&format!("{out}/table-6.3-routines.csv")),
    );
    rows.retain(|row| row["version"] == "AC" && row["base"] != "0");
    let searched: BTreeSet<_> = rows
        .iter()
        .map(|row| (&row["routine"], &row["size"]))
        .collect();
    let registers: BTreeSet<u32> = rows
        .iter()
        .map(|row| row["registers"].parse().unwrap())
        .collect();
    let routines = workload
        .routines()
        .filter(|r| searched.contains(&(&r.name, &r.size().to_string())));
    let times: Vec<_> = routines
        .flat_map(|routine| registers.iter().map(|&k| time(routine, ION, k)))
        .collect();
    assert_eq!(times.len(), rows.len());
    times.iter().sum::<Duration>() / times.len() as u32
}

pub(crate) fn search(workload: &Workload, results: &mut Results) {
    let reproduce = |threads: u32| {
        let line = format!(
            "reproduce table-6.3 --threads {threads} --out {threads} {}",
            workload.flags
        );
        run(&workload.folder, &line)
    };
    let (two, again) = (reproduce(2), reproduce(2));
    let ion = ion_per_trial(workload, "2");
    let one = reproduce(1);
    let ratios = [
        (
            "CPU per trial / Ion",
            [two.cpu / two.trials(), ion],
            Target::AtMost(0.5),
        ),
        (
            "one thread / two",
            [one.elapsed, two.elapsed],
            Target::AtLeast(1.8),
        ),
        (
            "full store / empty",
            [again.elapsed, two.elapsed],
            Target::AtMost(0.05),
        ),
    ];
    for (measure, times, target) in ratios {
        results.add_ratio(
            &format!("table-6.3: {measure}"),
            workload.name,
            times,
            target,
        );
    }
}

pub(crate) fn memory(results: &mut Results) {
    let folder = Folder::new();
    folder.write("block.wasm", shapes::long_block(128_000));
    for (command, on) in [
        ("reproduce thesis", "suite"),
        ("compare block.wasm", "128,000 operations"),
    ] {
        let usage = run(&folder, command);
        let (gigabytes, from) = (
            usage.peak_bytes as f64 / 1e9,
            format!("in {:.1?}", usage.elapsed),
        );
        results.add(
            &format!("{command}: peak GB"),
            on,
            gigabytes,
            Target::AtMost(1.0),
            from,
        );
    }
}
