//! Each phase's time and memory at ten times the size and the same pressure.
//!
//! This is a program of its own, because counting bytes slows every allocation of memory.

mod common;

use std::process::Command;
use std::time::Duration;

use peak_alloc::PeakAlloc;
use spillway_alloc::{Entry, Spec, bound, lower};
use spillway_ir::{Machine, MachineKind, Routine};
use spillway_sched::{Scheduler, post_schedule, schedule};
use spillway_scratchpad::{
    GraphClass, Method, Settings, Work, generate, least_capacity, max_size, solve,
};

use common::{Results, Target, allocate, flat, is_wanted, shapes, timed};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const K: u32 = 8;
const ROUNDS: usize = 3;
const TARGET: Target = Target::AtMost(15.0);

/// Names the case and the multiple of its size that this process is to measure.
const CASE: &str = "SPILLWAY_SCALING_CASE";

/// A phase, its time, and its peak bytes.
type Cost = (String, Duration, usize);

#[derive(Default)]
struct Costs(Vec<Cost>);

impl Costs {
    /// On a new thread, which has no buffers left from the last.
    fn measure<T: Send>(&mut self, phase: &str, work: impl FnOnce() -> (T, Duration) + Send) -> T {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let (result, time) = std::thread::scope(|scope| scope.spawn(work).join().unwrap());
        self.0
            .push((phase.to_owned(), time, HEAP.peak_usage() - before));
        result
    }
}

fn pipeline(wasm: &[u8]) -> Vec<Cost> {
    let mut costs = Costs::default();
    let mut program = costs.measure("import", || {
        timed(|| spillway_import::import(wasm).unwrap())
    });
    costs.measure("optimisation", || {
        timed(|| spillway_opt::prepare(&mut program, true))
    });
    let routine: &Routine = program.routines.values().max_by_key(|r| r.size()).unwrap();
    let machine = flat(K);
    // How the peers scale is not ours to change.
    let is_measured =
        |entry: &Entry| !entry.name.starts_with("regalloc2") && !entry.is_profile_guided();
    for spec in Spec::all().filter(|spec| is_measured(spec.entry())) {
        let mut allocated = costs.measure(&spec.to_string(), || allocate(routine, &spec, machine));
        if spec.to_string() == "briggs" {
            costs.measure("clean-up", || {
                timed(|| {
                    spillway_opt::clean_up(&mut allocated, &machine);
                    spillway_opt::share_slots(&mut allocated);
                })
            });
            costs.measure("checker", || {
                timed(|| spillway_check::check(routine, &allocated, &machine).unwrap())
            });
        }
    }
    costs.0
}

/// What needs a run, on a machine with a calling convention.
fn profiled(wasm: &[u8]) -> Vec<Cost> {
    let (mut costs, mut program) = (Costs::default(), spillway_import::import(wasm).unwrap());
    spillway_opt::prepare(&mut program, true);
    let (execution, _) = spillway_interp::capture(&program, &[]).unwrap();
    let (id, routine) = program
        .routines
        .iter()
        .max_by_key(|(_, routine)| routine.size())
        .unwrap();
    let machine = Machine::whole(MachineKind::from_name("x86-64").unwrap()).unwrap();
    let lowered = lower(routine, machine)
        .unwrap()
        .guided_by(Some(&execution.profile[id]));
    for name in ["ssa", "best"] {
        let spec: Spec = name.parse().unwrap();
        costs.measure(&format!("{name} on x86-64"), || {
            timed(|| {
                spec.entry()
                    .start(&lowered)
                    .unwrap()
                    .allocate(spec.settings())
                    .unwrap()
            })
        });
    }
    costs.measure("bound", || {
        timed(|| bound(&lowered, &execution.profile[id]))
    });
    costs.0
}

fn scheduling(wasm: &[u8]) -> Vec<Cost> {
    let (mut costs, mut program, machine) = (
        Costs::default(),
        spillway_import::import(wasm).unwrap(),
        flat(K),
    );
    spillway_opt::prepare(&mut program, true);
    let routine: &Routine = program.routines.values().max_by_key(|r| r.size()).unwrap();
    for scheduler in [
        Scheduler::Latency,
        Scheduler::Pressure,
        Scheduler::Ips { threshold: 0 },
    ] {
        let mut scheduled = routine.clone();
        costs.measure(&format!("{scheduler:?}"), || {
            timed(|| schedule(&mut scheduled, scheduler, &machine))
        });
        if scheduler == Scheduler::Latency {
            costs.measure("checker of order", || {
                timed(|| spillway_check::check_order(routine, &scheduled, &machine).unwrap())
            });
        }
    }
    let spec = "rescheduling".parse().unwrap();
    let mut allocated = costs.measure("rescheduling", || allocate(routine, &spec, machine));
    costs.measure("post-schedule", || {
        timed(|| post_schedule(&mut allocated, &machine))
    });
    costs.0
}

fn scratchpad(class: GraphClass, count: usize) -> Vec<Cost> {
    let (mut costs, buffers) = (Costs::default(), generate::instance(class, count, 1));
    let (most, work) = (max_size(&buffers), Work::millions(0));
    let settings = |capacity, wraps| Settings {
        capacity,
        wraps,
        method: Method::Clustering,
        work,
    };
    costs.measure("ship heuristic", || {
        timed(|| least_capacity(&buffers, false, work))
    });
    costs.measure("clustering, then ship", || {
        timed(|| solve(&buffers, settings(most / 2, false)))
    });
    if class != GraphClass::General {
        costs.measure("linear submarine", || {
            timed(|| solve(&buffers, settings(most, true)))
        });
    }
    costs.0
}

/// A part of the benchmark, what it is measured on, and its costs at a multiple of the size.
type Case = (&'static str, &'static str, Box<dyn Fn(usize) -> Vec<Cost>>);

fn cases() -> Vec<Case> {
    let mut cases = Vec::<Case>::new();
    for (part, phases) in [
        ("scaling", pipeline as fn(&[u8]) -> _),
        ("scheduling", scheduling),
    ] {
        for (name, size, make) in shapes::ALL {
            cases.push((
                part,
                name,
                Box::new(move |multiple| phases(&make(multiple * size))),
            ));
        }
    }
    for (name, size, make) in shapes::ALL.into_iter().chain(shapes::PROFILED) {
        cases.push((
            "scaling",
            name,
            Box::new(move |multiple| profiled(&make(multiple * size))),
        ));
    }
    for class in GraphClass::ALL {
        cases.push((
            "scratchpad",
            class.name(),
            Box::new(move |multiple| scratchpad(class, multiple * 10_000)),
        ));
    }
    cases
}

/// In a process of its own, or only the larger size would pay for fresh pages of memory.
fn in_new_process(shape: usize, multiple: usize) -> Vec<Cost> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.env(CASE, format!("[{shape},{multiple}]")).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

fn main() {
    if let Ok(case) = std::env::var(CASE) {
        let [shape, multiple]: [usize; 2] = serde_json::from_str(&case).unwrap();
        return serde_json::to_writer(std::io::stdout(), &cases()[shape].2(multiple)).unwrap();
    }
    let mut results = Results::new();
    for (shape, (_, name, _)) in cases()
        .into_iter()
        .enumerate()
        .filter(|(_, case)| is_wanted(case.0))
    {
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| [10, 1].map(|multiple| in_new_process(shape, multiple)))
            .collect();
        for (nth, (phase, ..)) in rounds[0][0].iter().enumerate() {
            let least = |size: usize| rounds.iter().map(|round| round[size][nth].1).min().unwrap();
            results.add_ratio(
                &format!("{phase}: time at 10x"),
                name,
                [0, 1].map(least),
                TARGET,
            );
            let [more, fewer] = [0, 1].map(|size| rounds[0][size][nth].2 as f64 / 1e6);
            let from = format!("{more:.1}MB / {fewer:.1}MB");
            results.add(
                &format!("{phase}: memory at 10x"),
                name,
                more / fewer,
                TARGET,
                from,
            );
        }
    }
    results.print();
}
