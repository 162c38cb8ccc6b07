//! File tests. Each file in `tests/files` is an ILOC program, with directives in its comments:
//!
//! ```text
//! // run: briggs thesis 4 < 0 5
//! // require: remats = 6; loads = 0
//! //> ops 59, remats 6
//! //> L0 {L0}: ...
//! ```
//!
//! `run` gives an allocator or `bound`, a machine, k and the program's input. The whole program is
//! allocated, checked and executed, and the results are those of the last routine above the line.
//! `SPILLWAY_BLESS=1` rewrites the `//>` lines, which hold its counts and its code. It never touches
//! `require`, which states what the test is about: one of the [`facts`], `=`, `<=`, `>=` or `has`, a value.
//! A line `// unprepared` keeps the blocks as they are written, where a figure depends on them, and
//! `// counts only` leaves the code out of the results.

use std::fs;
use std::path::Path;

use spillway_ir::{EntityRef, Insertion, Machine, Op, Origin, Routine, RoutineId, text};

use crate::support::{Reference, machine};

const EXPECTED: &str = "//>";

type Facts = Vec<(&'static str, String)>;

#[test]
fn every_file_gives_what_it_expects() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let is_blessing = std::env::var_os("SPILLWAY_BLESS").is_some_and(|value| value == "1");
    let mut failures = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        // A panic in an allocator would not name the file.
        println!("{}", path.display());
        let written = fs::read_to_string(&path).unwrap();
        let mut fail = |why: String| failures.push(format!("{}: {why}", path.display()));
        let found = with_results(&written, &mut fail);
        if found != written && is_blessing {
            fs::write(&path, found).unwrap();
        } else if found != written {
            fail(format!(
                "it differs; SPILLWAY_BLESS=1 would make it\n{found}"
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The file with fresh results after each run and its requirements.
fn with_results(source: &str, fail: &mut dyn FnMut(String)) -> String {
    assert!(source.contains("\n// run: "), "it runs nothing");
    let (mut result, mut routines) = (String::new(), 0);
    let mut lines = source
        .lines()
        .filter(|line| !line.starts_with(EXPECTED))
        .peekable();
    while let Some(line) = lines.next() {
        result += &format!("{line}\n");
        routines += usize::from(line.starts_with(".routine"));
        assert!(!line.starts_with("// require"), "`{line}` follows no run");
        let Some(run) = line.strip_prefix("// run: ") else {
            continue;
        };
        let (facts, mut shown) = execute(source, run, RoutineId::new(routines - 1));
        while let Some(line) = lines.next_if(|line| line.starts_with("// require: ")) {
            result += &format!("{line}\n");
            for requirement in line["// require: ".len()..].split("; ") {
                if let Some(found) = violation(requirement, &facts) {
                    fail(format!("`{run}` requires {requirement}, but it is {found}"));
                }
            }
        }
        if source.contains("\n// counts only\n") {
            shown.truncate(shown.find('\n').unwrap_or(shown.len()));
        }
        result.extend(shown.lines().map(|line| format!("{EXPECTED} {line}\n")));
    }
    result
}

/// The fact's value, if it is not as required.
fn violation<'a>(requirement: &str, facts: &'a Facts) -> Option<&'a String> {
    let [name, relation, wanted] = Vec::from_iter(requirement.splitn(3, ' '))[..] else {
        panic!("`{requirement}` is not a fact, a relation and a value");
    };
    let (_, found) = facts.iter().find(|fact| fact.0 == name).expect(name);
    let holds = match relation {
        "=" => found == wanted,
        ">=" => found.parse::<i64>().unwrap() >= wanted.parse().unwrap(),
        "<=" => found.parse::<i64>().unwrap() <= wanted.parse().unwrap(),
        "has" => found.contains(wanted),
        _ => panic!("there is no relation `{relation}`"),
    };
    (!holds).then_some(found)
}

/// With each line `// repeat N: TEXT` as N copies of the text, in which `#` counts and `;` ends a line.
fn expanded(source: &str) -> String {
    let line = |line: &str| match line
        .trim()
        .strip_prefix("// repeat ")
        .and_then(|it| it.split_once(": "))
    {
        Some((times, text)) => {
            let copy = |nth: u32| text.replace('#', &nth.to_string()).replace(';', "\n") + "\n";
            (0..times.parse().unwrap()).map(copy).collect()
        }
        None => format!("{line}\n"),
    };
    source.lines().map(line).collect()
}

fn execute(source: &str, run: &str, id: RoutineId) -> (Facts, String) {
    let (command, input) = run.split_once(" < ").unwrap_or((run, ""));
    let [allocator, kind, k] = Vec::from_iter(command.split(' '))[..] else {
        panic!("`{command}` is not an allocator, a machine and k");
    };
    let program = text::parse(&expanded(source)).unwrap();
    let reference = match source.contains("\n// unprepared\n") {
        true => Reference::as_written(program, input.as_bytes()),
        false => Reference::new(program, false, input.as_bytes()),
    };
    facts(&reference, allocator, machine(kind, k.parse().unwrap()), id)
}

/// What a test may require, and the text that it expects.
fn facts(
    reference: &Reference,
    allocator: &str,
    machine: Machine,
    id: RoutineId,
) -> (Facts, String) {
    if allocator == "bound" {
        let (bound, base) = (
            reference.bound(id, machine),
            reference.execution.counts[id].ops,
        );
        let facts = vec![
            ("excess", (bound.ops as i64 - base as i64).to_string()),
            ("kind", format!("{:?}", bound.kind).to_lowercase()),
        ];
        return (facts, format!("bound {}, unallocated {base}", bound.ops));
    }
    let allocated = reference.allocate(&allocator.parse().unwrap(), machine);
    let counts = reference.judge(&allocated).unwrap()[id.index()];
    let counts = [
        ("ops", counts.ops),
        ("loads", counts.loads),
        ("stores", counts.stores),
        ("copies", counts.copies),
        ("remats", counts.remats),
        ("jumps", counts.jumps),
        ("saves", counts.saves),
        ("restores", counts.restores),
    ];
    let listing = text::print_routine(&allocated, &allocated.routines[id]);
    let (_, code) = listing.split_once('\n').unwrap();
    let mut facts = Vec::from_iter(counts.map(|(name, count)| (name, count.to_string())));
    facts.push(("code", code.to_owned()));
    facts.push(("inserted", inserted(&allocated.routines[id])));
    if let Some(trace) = &allocated.traces[id] {
        facts.extend([
            ("degrees", format!("{:?}", trace.degrees)),
            ("coalesced", trace.coalesced.len().to_string()),
            ("spilled", trace.spilled.len().to_string()),
            ("spill_cost", trace.spill_cost.to_string()),
            ("written_loads", trace.loads.to_string()),
            ("written_stores", trace.stores.to_string()),
        ]);
    }
    let executed = counts.iter().filter(|(_, count)| *count > 0);
    let summary = Vec::from_iter(executed.map(|(name, count)| format!("{name} {count}")));
    (facts, format!("{}\n{code}", summary.join(", ")))
}

/// The kinds of spill code and copies in each block, as in `[[Store], [], [Load, Copy]]`.
fn inserted(routine: &Routine) -> String {
    let kind = |op: &Op| match (op.origin, op.as_copy()) {
        (Origin::Inserted(kind, _), _) => Some(kind),
        (_, Some((from, _))) if from.is_slot() => Some(Insertion::Load),
        (_, copy) => copy.map(|_| Insertion::Copy),
    };
    let blocks = routine.blocks.values();
    let kinds = blocks.map(|block| Vec::from_iter(block.ops.iter().filter_map(kind)));
    format!("{:?}", Vec::from_iter(kinds))
}
