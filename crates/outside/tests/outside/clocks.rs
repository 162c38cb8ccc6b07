//! A program's clocks follow its work, and no allocation changes what they show.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::Spec;
use spillway_harness::{AllocatorInput, allocate_program};
use spillway_interp::capture;
use spillway_ir::{Access, Builtin, Machine, MachineKind, Op, Opcode, Program, Type, text};

use crate::support::Folder;

/// Of a unit of work, at the default rate.
const NANOSECONDS: u64 = 100;

fn printed(program: &Program) -> String {
    String::from_utf8_lossy(&capture(program, b"").unwrap().1).into_owned()
}

/// A random program that prints the time as it starts, and at random places.
fn printing_the_time(seed: u64, rng: &mut ChaCha8Rng) -> Program {
    let mut program = spillway_check::generate::program(seed);
    let clock_time_get = Opcode::Host {
        module: program.strings.intern("wasi_snapshot_preview1"),
        name: program.strings.intern("clock_time_get"),
    };
    let last_word = program.memory.bytes() - 8;
    for routine in program.routines.values_mut() {
        for block in routine.blocks.keys() {
            let is_entry = block == routine.entry();
            if !is_entry && rng.random_ratio(2, 3) {
                continue;
            }
            let [clock, address, errno] = [Type::I32; 3].map(|ty| routine.fresh(ty));
            let [precision, time] = [Type::I64; 2].map(|ty| routine.fresh(ty));
            let reading = [
                Op::constant(1, clock),
                Op::constant(0, precision),
                Op::constant(last_word, address),
                Op::new(clock_time_get, &[clock, precision, address], &[errno]),
                Op::new(Opcode::Load(Access::Whole, 0), &[address], &[time]),
                Op::new(Opcode::Builtin(Builtin::Write), &[time], &[]),
            ];
            let ops = &mut routine.blocks[block].ops;
            let at = rng.random_range(usize::from(is_entry)..ops.len());
            ops.splice(at..at, reading);
        }
        routine.stamp();
    }
    program
}

#[test]
fn every_allocation_reads_the_same_times() {
    let mut lines = 0;
    for seed in 0..24 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut prepared = printing_the_time(seed, &mut rng);
        spillway_opt::prepare(&mut prepared, rng.random());
        let (expected, mut with_copies) = (printed(&prepared), prepared.clone());
        lines += expected.lines().count();
        (with_copies.routines.values_mut()).for_each(spillway_opt::restore_phi_copies);
        for kind in MachineKind::all() {
            for mut spec in Spec::serving(kind) {
                let program = *[&prepared, &with_copies].choose(&mut rng).unwrap();
                let scheduler = ["none", "latency", "pressure", "ips"].choose(&mut rng);
                spec.set("schedule", scheduler.unwrap()).unwrap();
                spec.set("post-schedule", ["on", "off"].choose(&mut rng).unwrap())
                    .unwrap();
                spec.offer_budget(5).unwrap();
                let roomy = Machine::new(kind, 32).unwrap();
                let minima = program
                    .routines
                    .values()
                    .map(|routine| spec.entry().minimum_k(routine, &roomy));
                let k = minima.max().unwrap() + rng.random_range(0..6);
                let machine = Machine::new(kind, k.min(spec.entry().maximum_k(kind))).unwrap();
                let input = |_, routine| AllocatorInput::new("random", routine);
                let allocated = allocate_program(program, input, &spec, machine).unwrap();
                let read_back = text::parse(&text::print(&allocated)).unwrap();
                for program in [allocated, read_back] {
                    assert_eq!(
                        printed(&program),
                        expected,
                        "seed {seed}, {spec} on {machine:?}"
                    );
                }
            }
        }
    }
    assert!(lines > 500, "{lines}");
}

/// The work between two readings, beyond that of the readings.
fn work_of(body: &str) -> u64 {
    let [with, without] = [body, ""].map(|body| {
        let module = format!(
            r#"(import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
            (import "spillway" "write_i64" (func $write (param i64)))
            (memory 1)
            (func (export "_start") (local $n i32)
              (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 0)))
              {body}
              (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 8)))
              (call $write (i64.sub (i64.load (i32.const 8)) (i64.load (i32.const 0)))))"#
        );
        let program = spillway_import::import_text(&module).unwrap();
        printed(&program).trim().parse::<u64>().unwrap()
    });
    (with - without) / NANOSECONDS
}

#[test]
fn time_follows_the_work_in_loops_long_blocks_and_bulk_memory() {
    let step = "(local.set $n (i32.add (local.get $n) (i32.const 1)))";
    assert_eq!(work_of(&step.repeat(5000)), 5000);
    let counting = format!("(loop {step} (br_if 0 (i32.lt_u (local.get $n) (i32.const 9000))))");
    assert_eq!(work_of(&counting), 3 * 9000);
    let copy = "(memory.copy (i32.const 32000) (i32.const 0) (i32.const 32000))";
    assert_eq!(work_of(copy), 1 + 1000);
}

#[test]
#[ignore = "needs clang"]
fn a_benchmark_calibrates_itself_and_a_busy_wait_ends() {
    let folder = Folder::copy_of("cases/programs");
    let rounds = folder.ok("run calibrate.c --max-ops 1e6");
    // 10 ms are 100,000 units, and a round takes a few.
    assert!(
        (8000..=64_000).contains(&rounds.trim().parse().unwrap()),
        "{rounds}"
    );
    assert_eq!(
        folder.ok("run calibrate.c -a briggs -k 4 --phi-copies"),
        rounds
    );
    folder.write(
        "wait.c",
        "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 20); }",
    );
    folder.ok("run wait.c --max-ops 2e6");
}
