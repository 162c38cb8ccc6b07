//! The schedulers, `rescheduling`, and the checker's proof of a reordering.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::Spec;
use spillway_check::{Violation, check_order, generate, mutate, shapes};
use spillway_interp::{Limits, run};
use spillway_ir::analysis::peak_pressure;
use spillway_ir::{Class, EntityRef, Machine, MachineKind, Origin, Program, Routine, RoutineId};
use spillway_sched::{Graph, Node, Scheduler, permute, schedule};

use crate::properties::{SHORT, random_machine};
use crate::support::{Reference, main_routine, spill_code};

fn flat(k: u32) -> Machine {
    Machine::new(MachineKind::flat(), k).unwrap()
}

fn main_of(program: &Program) -> &Routine {
    &program.routines[RoutineId::new(0)]
}

/// The input's operations in the routine's order, by their places in the input.
fn order(routine: &Routine) -> Vec<usize> {
    let origins = routine.ops().filter_map(|op| match op.origin {
        Origin::Input(origin) => Some(origin.index()),
        _ => None,
    });
    origins.collect()
}

/// Of each routine.
fn cycles(program: &Program, machine: Machine, mut input: &[u8]) -> Vec<u64> {
    let limits = Limits {
        timed_on: Some(*machine.pipeline()),
        ..Limits::default()
    };
    let execution = run(program, &mut input, &mut Vec::new(), &limits).unwrap();
    execution.cycles.unwrap().values().copied().collect()
}

/// Goodman and Hsu's block, numbered as on the poster. `r0` holds the address of the variables.
const EXAMPLE: [&str; 11] = [
    "loadAI r0, 0 => r1",
    "loadAI r0, 4 => r2",
    "mult r1, r2 => r3",
    "loadAI r0, 8 => r4",
    "loadAI r0, 12 => r5",
    "add r4, r5 => r6",
    "loadAI r0, 16 => r7",
    "add r1, r7 => r8",
    "mult r6, r8 => r9",
    "add r3, r9 => r10",
    "storeAI r10 => r0, 20",
];

#[test]
fn the_poster_s_example_needs_no_spill_and_comes_out_in_its_order() {
    let prescheduled = [4, 5, 7, 1, 2, 6, 8, 3, 9, 10, 11];
    for written in [std::array::from_fn(|at| at + 1), prescheduled] {
        let body = written.map(|number| EXAMPLE[number - 1]).join("\n");
        let reference = main_routine(&format!("loadI 64 => r0\n{body}\nret"), "");
        // Three registers, besides `r0` and the frame pointer.
        let allocate = |spec: &str| {
            let allocated = reference.allocate(&spec.parse().unwrap(), flat(5));
            let places = order(main_of(&allocated));
            let numbers = Vec::from_iter(places[2..13].iter().map(|place| written[place - 2]));
            (numbers, spill_code(reference.judge(&allocated).unwrap()[0]))
        };
        assert_eq!(
            allocate("rescheduling"),
            (vec![4, 5, 7, 6, 1, 8, 9, 2, 3, 10, 11], [0; 4])
        );
        let (optimistic, spills) = allocate("linear-scan:schedule=latency");
        assert_eq!(optimistic, prescheduled);
        assert!(spills[0] > 0);
    }
}

#[test]
fn a_value_that_only_lives_through_a_loop_is_spilled_to_keep_the_loop_s_schedule() {
    let body = format!(
        "loadI 64 => r0\n loadI 50 => r20\n loadAI r0, 24 => r21\n jump -> L1\n\
         L1: {}\n subI r20, 1 => r20\n cbr r20 -> L1, L2\n L2: write r21\n ret",
        EXAMPLE.join("\n")
    );
    let reference = main_routine(&body, "");
    let outcome = |spec: &str| {
        let allocated = reference.allocate(&spec.parse().unwrap(), flat(8));
        (
            reference.judge(&allocated).unwrap()[0].loads,
            cycles(&allocated, flat(8), &[])[0],
        )
    };
    let weighed = outcome("rescheduling");
    let never = outcome("rescheduling:stall-weight=0");
    assert_eq!((weighed.0, never.0), (1, 0));
    assert!(weighed.1 < never.1, "{weighed:?} {never:?}");
}

#[test]
fn without_its_moves_rescheduling_is_linear_scan_over_the_latency_schedule() {
    let specs = [
        "rescheduling:reach=0,through-first=off",
        "linear-scan:schedule=latency",
    ];
    for seed in 0..60 {
        let reference = Reference::new(generate::program(seed), seed % 2 == 0, &[]);
        let machine = flat(3 + seed as u32 % 6);
        let [ours, theirs] = specs.map(|spec| reference.allocate(&spec.parse().unwrap(), machine));
        assert_eq!(ours.program, theirs.program, "seed {seed}");
    }
}

#[test]
fn every_setting_of_rescheduling_changes_some_cycles() {
    let kernel = spillway_data::kernel("wave5").unwrap();
    let reference = Reference::new(
        spillway_import::import(kernel.wasm).unwrap(),
        true,
        kernel.inputs[0].as_bytes(),
    );
    let settings = "sink stall-weight=0 stall-weight=400 reach=1 hoist=4 sink=off through-first=off holes spill=least-weight";
    let orders = settings.split(' ').map(|setting| {
        let allocated =
            reference.allocate(&format!("rescheduling:{setting}").parse().unwrap(), flat(8));
        reference.judge(&allocated).unwrap();
        cycles(&allocated, flat(8), &reference.input)
    });
    assert_eq!(
        BTreeSet::from_iter(orders).len(),
        settings.split(' ').count()
    );
}

#[test]
fn each_scheduler_serves_its_goal() {
    let sums = (0..6).map(|n| {
        format!(
            "loadAI r0, {} => r1\n addI r1, 1 => r1\n storeAI r1 => r0, {}\n",
            4 * n,
            4 * n
        )
    });
    let reference = main_routine(
        &format!("loadI 64 => r0\n{}ret", String::from_iter(sums)),
        "",
    );
    let outcome = |scheduler: Option<Scheduler>| {
        let mut program = reference.program.clone();
        let main = &mut program.routines[RoutineId::new(0)];
        scheduler.inspect(|&scheduler| schedule(main, scheduler, &flat(5)));
        (
            peak_pressure(main, |_| 1)[Class::Int],
            cycles(&program, flat(5), &[])[0],
        )
    };
    // Each sum stalls for 4 cycles, unless others fill them. The last store takes 4 to land.
    assert_eq!(outcome(None), (2, 19 + 6 * 4 + 4));
    assert_eq!(outcome(Some(Scheduler::Pressure)).0, 2);
    assert_eq!(outcome(Some(Scheduler::Latency)), (7, 19 + 4));
    let (pressure, cycles) = outcome(Some(Scheduler::Ips { threshold: 0 }));
    assert!(pressure == 4 && cycles < 35, "{pressure} {cycles}");
}

#[test]
fn scheduling_for_pressure_never_raises_it_and_often_lowers_it() {
    let mut lowered = 0;
    for seed in 0..150 {
        for routine in Reference::new(generate::program(seed), seed % 2 == 0, &[])
            .program
            .routines
            .values()
        {
            let mut scheduled = routine.clone();
            schedule(&mut scheduled, Scheduler::Pressure, &flat(8));
            let [before, after] = [routine, &scheduled].map(|it| peak_pressure(it, |_| 1));
            assert!(
                Class::ALL
                    .iter()
                    .all(|&class| after[class] <= before[class]),
                "seed {seed}"
            );
            lowered += usize::from(after != before);
        }
    }
    assert!(lowered > 20, "{lowered}");
}

#[test]
fn hard_shapes_keep_their_output_under_every_combination() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (name, program) in shapes::all() {
        let reference = Reference::new(program, false, &[]);
        for before in ["none", "latency", "pressure", "ips"] {
            for (family, after) in [
                ("linear-scan", "on"),
                ("briggs", "off"),
                ("rescheduling", "on"),
            ] {
                let spec: Spec = format!("{family}:schedule={before},post-schedule={after}")
                    .parse()
                    .unwrap();
                let machine = random_machine(&reference, &spec, &mut rng);
                let verdict = reference.judge(&reference.allocate(&spec, machine));
                verdict.unwrap_or_else(|why| panic!("{name}, {spec} on {machine:?}: {why}"));
            }
        }
    }
}

/// Whether the second of two operations may go first, by the graph and by the checker.
fn may_swap(before: &str, first: &str, second: &str) -> [bool; 2] {
    let text = format!(
        ".iloc 1\n.memory 1\n.start main\n.routine main\nL0: enter\n read => r1\n read => r2\n{before}\n{first}\n{second}\n ret"
    );
    let mut routine = main_of(&spillway_ir::text::parse(&text).unwrap()).clone();
    routine.stamp();
    let (entry, mut swapped) = (routine.entry(), routine.clone());
    let at = routine.blocks[entry].ops.len() - 3;
    swapped.blocks[entry].ops.swap(at, at + 1);
    let graph = Graph::new(&routine.blocks[entry].ops, &flat(8));
    let mut needed = BTreeSet::from([Node::new(at + 1)]);
    for node in graph.topological.iter().rev() {
        if needed.contains(node) {
            needed.extend(graph.predecessors[*node].iter().map(|from| from.node));
        }
    }
    [
        !needed.contains(&Node::new(at)),
        check_order(&routine, &swapped, &flat(8)).is_ok(),
    ]
}

#[test]
fn the_graph_and_the_checker_know_each_kind_of_dependence() {
    for (before, first, second, is_free) in [
        ("", "addI r1, 1 => r3", "addI r1, 2 => r4", true),
        ("", "addI r1, 1 => r3", "addI r3, 2 => r4", false),
        ("", "addI r1, 1 => r3", "loadI 2 => r1", false),
        ("", "loadI 1 => r3", "loadI 2 => r3", false),
        ("", "load r1 => r3", "load r2 => r4", true),
        ("", "store r1 => r1", "load r2 => r4", false),
        ("", "load r2 => r4", "store r1 => r1", false),
        ("", "store r1 => r1", "store r1 => r2", false),
        ("", "store r2 => r1", "loadAI r1, 4 => r4", true),
        ("", "store r2 => r1", "loadAI r1, 3 => r4", false),
        (
            "addI r1, 8 => r3",
            "storeAI r2 => r1, 4",
            "load r3 => r4",
            true,
        ),
        (
            "subI r1, 8 => r3",
            "storeAI r2 => r3, 8",
            "load r1 => r4",
            false,
        ),
        (
            "loadI 8 => r3\n loadI 12 => r4",
            "store r1 => r3",
            "store r1 => r4",
            true,
        ),
        ("loadI 8 => r3", "store r1 => r3", "store r1 => r2", false),
        (
            "store r1 => r2\n loadAI r1, 8 => r5",
            "store r2 => r1",
            "loadAI r1, 4 => r4",
            true,
        ),
        ("", "div r1, r2 => r3", "load r1 => r4", false),
        ("", "divI r1, 3 => r3", "load r1 => r4", true),
        ("", "div r1, r2 => r3", "div r2, r1 => r4", false),
        ("", "write r1", "load r1 => r4", false),
        ("", "div r1, r2 => r3", "write r1", false),
    ] {
        assert_eq!(
            may_swap(before, first, second),
            [is_free; 2],
            "{before}; {first}; {second}"
        );
    }
}

/// Any order that the graph allows, not just the few that the schedulers choose.
fn shuffled(routine: &Routine, machine: &Machine, rng: &mut impl Rng) -> Routine {
    let mut shuffled = routine.clone();
    for block in shuffled.blocks.values_mut() {
        let graph = Graph::new(&block.ops, machine);
        let mut times = vec![0u64; graph.node_count()];
        for &node in &graph.topological {
            let after = graph.predecessors[node]
                .iter()
                .map(|from| times[from.node.index()])
                .max();
            times[node.index()] = after.unwrap_or(0) + (1 << rng.random_range(0..12));
        }
        let mut order = Vec::from_iter((0..graph.op_count()).map(Node::new));
        order.sort_by_key(|node| times[node.index()]);
        permute(block, &order);
    }
    shuffled
}

#[test]
fn the_checker_passes_any_order_of_the_graph_and_rejects_every_mutant_that_changes_a_run() {
    let (mut caught, mut passed) = ([0; 3], 0);
    for seed in 0..200 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), rng.random(), &[]);
        let spec = "briggs".parse().unwrap();
        let machine = random_machine(&reference, &spec, &mut rng);
        for correct in [
            &reference.program,
            &reference.allocate(&spec, machine).program,
        ] {
            let runs_alike = |id, routine| {
                let (mut program, mut output) = (correct.clone(), Vec::new());
                program.routines[id] = routine;
                let end = run(&program, &mut &[][..], &mut output, &SHORT).map(|run| run.end);
                output == reference.output && end.is_ok_and(|end| end == reference.execution.end)
            };
            for (id, routine) in &correct.routines {
                let legal = shuffled(routine, &machine, &mut rng);
                assert_eq!(
                    check_order(routine, &legal, &machine),
                    Ok(()),
                    "seed {seed}"
                );
                assert!(runs_alike(id, legal), "seed {seed}");
                for mutant in (0..8).filter_map(|_| mutate::hoisted(routine, rng.random())) {
                    match (
                        check_order(routine, &mutant, &machine).map_err(|it| it.problem),
                        runs_alike(id, mutant),
                    ) {
                        (Ok(()), true) => passed += 1,
                        (Ok(()), false) => {
                            panic!("seed {seed}: a harmful mutant passed the checker")
                        }
                        (Err(Violation::ReadsAnother), false) => caught[0] += 1,
                        (Err(Violation::LeavesAnother), false) => caught[1] += 1,
                        (Err(Violation::Overtakes(_)), false) => caught[2] += 1,
                        (Err(_), _) => {}
                    }
                }
            }
        }
    }
    assert!(
        passed > 0 && caught.iter().all(|&count| count > 0),
        "{passed} {caught:?}"
    );
}
