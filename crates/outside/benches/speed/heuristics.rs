//! What a formula costs beside the built-in heuristic, and an answer of `serve` beside its work.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use spillway_alloc::{Decision, Spec};

use crate::allocators::time;
use crate::common::{Results, Target, allocate, flat, timed};
use crate::support::records;
use crate::workload::Workload;

const K: u32 = 8;
const ANSWERS: usize = 15;

pub(crate) fn measure(workload: &Workload, results: &mut Results) {
    for (name, settings, formula) in [
        ("briggs", "", Decision::Spill.default_formula()),
        (
            "briggs",
            "metric=cost-per-area-degree-squared",
            "cost/(area*degree*degree)",
        ),
        ("priority", "", Decision::Priority.default_formula()),
        ("engineered", "", Decision::Priority.default_formula()),
        ("engineered", "x=log", "log2(max(savings,1))/blocks"),
        ("ssa", "", Decision::Eviction.default_formula()),
    ] {
        let specs = [
            format!("{name}:formula={formula}"),
            format!("{name}:{settings}"),
        ];
        let mut totals = [Duration::ZERO; 2];
        for routine in workload.routines() {
            (totals.iter_mut().zip(&specs))
                .for_each(|(total, spec)| *total += time(routine, spec, K));
        }
        let measure = format!("{} / built in", specs[0]);
        results.add_ratio(&measure, workload.name, totals, Target::AtMost(1.3));
    }
    serve(workload, results);
}

/// Both sides have one thread, and take the routines that ran.
fn serve(workload: &Workload, results: &mut Results) {
    let (folder, allocator) = (&workload.folder, "briggs");
    let programs = match workload.flags {
        "" => workload.name.to_owned(),
        flags => flags.replace("--programs ", ""),
    };
    let rows = records(&folder.ok(&format!(
        "compare {programs} -a {allocator} -k {K} --format csv"
    )));
    let ran = rows.iter().filter(|row| row["base"] != "0");
    let ran = BTreeSet::from_iter(ran.map(|row| (&row["routine"], row["size"].parse().unwrap())));
    let routines = Vec::from_iter(
        workload
            .routines()
            .filter(|it| ran.contains(&(&it.name, it.size()))),
    );
    let (spec, machine) = (allocator.parse::<Spec>().unwrap(), flat(K));
    let allocate_and_check = || {
        for routine in &routines {
            let mut allocated = allocate(routine, &spec, machine).0;
            spillway_opt::clean_up(&mut allocated, &machine);
            spillway_opt::share_slots(&mut allocated);
            spillway_check::check(routine, &allocated, &machine).unwrap();
        }
    };
    let line = format!("serve {programs} -k {K} --machine flat --threads 1 --bound --quiet");
    let mut server = folder.command(&line).spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = || {
        writeln!(stdin, "{allocator}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains("\"gap\""));
    };
    let mut least = [Duration::MAX; 2];
    for _ in 0..ANSWERS {
        least = [
            least[0].min(timed(&mut ask).1),
            least[1].min(timed(allocate_and_check).1),
        ];
    }
    drop(stdin);
    server.wait().unwrap();
    let measure = "an answer of serve / its allocations and checks";
    results.add_ratio(measure, workload.name, least, Target::AtMost(1.2));
}
