//! Each phase's time and memory at ten times the size and the same pressure.
//!
//! This is a program of its own, because counting bytes slows every allocation of memory.

mod common;

use std::time::Duration;

use peak_alloc::PeakAlloc;
use spillway_alloc::Spec;
use spillway_ir::Routine;

use common::{Results, Target, allocate, flat, is_wanted, shapes, timed};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const K: u32 = 8;
const ROUNDS: usize = 5;
const TARGET: Target = Target::AtMost(15.0);

/// What one phase took.
struct Cost {
    phase: String,
    target: Target,
    time: Duration,
    bytes: usize,
}

#[derive(Default)]
struct Costs(Vec<Cost>);

impl Costs {
    /// On a new thread, which has no buffers left from the last.
    fn measure<T: Send>(
        &mut self,
        phase: &str,
        target: Target,
        work: impl FnOnce() -> (T, Duration) + Send,
    ) -> T {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let (result, time) = std::thread::scope(|scope| scope.spawn(work).join().unwrap());
        let (phase, bytes) = (phase.to_owned(), HEAP.peak_usage() - before);
        self.0.push(Cost {
            phase,
            target,
            time,
            bytes,
        });
        result
    }
}

fn pipeline(wasm: &[u8]) -> Vec<Cost> {
    let mut costs = Costs::default();
    let mut program = costs.measure("import", TARGET, || {
        timed(|| spillway_import::import(wasm).unwrap())
    });
    costs.measure("optimisation", TARGET, || {
        timed(|| spillway_opt::prepare(&mut program, true))
    });
    let routine: &Routine = program.routines.values().max_by_key(|r| r.size()).unwrap();
    let machine = flat(K);
    for spec in Spec::all() {
        // How the peers scale is not ours to change.
        let target = if spec.entry().name.starts_with("regalloc2") {
            Target::None
        } else {
            TARGET
        };
        let mut allocated = costs.measure(&spec.to_string(), target, || {
            allocate(routine, &spec, machine)
        });
        if spec.to_string() == "briggs" {
            costs.measure("clean-up", TARGET, || {
                timed(|| {
                    spillway_opt::clean_up(&mut allocated, &machine);
                    spillway_opt::share_slots(&mut allocated);
                })
            });
            costs.measure("checker", TARGET, || {
                timed(|| spillway_check::check(routine, &allocated, &machine).unwrap())
            });
        }
    }
    costs.0
}

fn main() {
    let mut results = Results::new();
    for (name, size, make) in shapes::ALL.into_iter().filter(|_| is_wanted("scaling")) {
        let modules = [make(size), make(10 * size)];
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| modules.each_ref().map(|wasm| pipeline(wasm)))
            .collect();
        for (nth, (small, large)) in rounds[0][0].iter().zip(&rounds[0][1]).enumerate() {
            let least = |size: usize| {
                rounds
                    .iter()
                    .map(|round| round[size][nth].time)
                    .min()
                    .unwrap()
            };
            results.add_ratio(
                &format!("{}: time at 10x", large.phase),
                name,
                [least(1), least(0)],
                large.target,
            );
            let [more, fewer] = [large, small].map(|cost| cost.bytes as f64 / 1e6);
            let from = format!("{more:.1}MB / {fewer:.1}MB");
            results.add(
                &format!("{}: memory at 10x", large.phase),
                name,
                more / fewer,
                large.target,
                from,
            );
        }
    }
    results.print();
}
