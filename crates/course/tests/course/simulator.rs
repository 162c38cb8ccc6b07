use spillway_course::{Dialect, Interlocks, Reading, Simulator, parse, translate};
use spillway_interp::Limits;
use spillway_ir::{Memory, Pipeline, Timing};

use crate::{listing, output, simulate};

#[test]
fn operations_compute_what_the_simulators_do() {
    for (operation, expected) in [
        ("add r1, r2", -5),
        ("sub r1, r2", -9),
        ("mult r1, r2", -14),
        ("div r1, r2", -3),
        ("rsubI r1, 1", 8),
        ("lshiftI r2, 33", 4),
        ("rshift r1, r2", -2),
        ("and r1, r2", 1),
        ("andI r1, 0", 0),
        ("or r0, r2", 1),
        ("xor r1, r2", -5),
        ("not r0", 1),
        ("not r1", 0),
        ("cmp_LT r1, r2", 1),
        ("cmp_GE r1, r2", 0),
        ("addI r2, 2147483647", i32::MIN + 1),
        ("loadI 4294967295", -1),
        ("loadI 010", 10),
        ("loadI 384 => r3 i2c r3", -128),
    ] {
        let text = format!("loadI -7 => r1 loadI 2 => r2 {operation} => r9 write r9");
        assert_eq!(output(&text), expected.to_string(), "{operation}");
    }
}

#[test]
fn rutgers_has_bitwise_logic_and_output_at_an_offset() {
    let text = "loadI 12 => r1 andI r1, 10 => r2 orI r2, 1 => r2 store r2 => r1 outputAI r2, 3";
    let reading = Reading {
        dialect: Dialect::Rutgers,
        ..Reading::default()
    };
    assert_eq!(
        simulate(
            &Simulator::default(),
            &parse(text, reading).unwrap(),
            "",
            ""
        )
        .0,
        "9"
    );
}

#[test]
fn memory_is_big_endian_and_characters_are_signed() {
    let text = "dis 8 258 -1\ndcs 16 hi there\n
        loadI 12 => r1  cloadAI r1, -2 => r2  write r2  cload r1 => r2  write r2  coutput 17
        loadI 4 => r3  cstoreAO r1 => r3, r3  loadAO r3, r3 => r2  write r2  out \"n = \", r3";
    assert_eq!(output(text), "1 -1 t 201326850 n = 4");
}

#[test]
fn flags_fill_memory_and_reads_take_the_input() {
    let code = listing("output 4 output 8 read => r1 cread => r2 write r1 cwrite r2");
    let (printed, _) = simulate(
        &Simulator::default(),
        &code,
        "-i 4 -5 -c 11 7",
        "\u{feff}42 x",
    );
    assert_eq!(printed, "-5 7 42 x");
}

fn pipeline(timing: &str) -> Pipeline {
    timing
        .parse::<Timing>()
        .unwrap()
        .applied_to(Pipeline::default())
}

fn interpreted_cycles(text: &str, timing: &str) -> u64 {
    let limits = Limits {
        timed_on: Some(pipeline(timing)),
        ..Limits::default()
    };
    let program = translate(&listing(text), Memory::of_bytes(64));
    let execution = spillway_interp::run(&program, &mut &[][..], &mut Vec::new(), &limits);
    execution.unwrap().cycles.unwrap().values().sum()
}

#[test]
fn the_interpreter_s_clock_agrees_with_the_simulator_across_blocks() {
    let text = "loadI 3 => r1  loadI 8 => r2
        L0: load r2 => r3  mult r1, r1 => r4  br -> L1
        L1: add r3, r4 => r3  store r3 => r2  cloadAI r2, 3 => r5  loadI 0 => r5  storeAI r1 => r2, 4
            output 8  subI r1, 1 => r1  divI r3, 3 => r6  cbr r1 -> L0, L2
        L2: store r6 => r2";
    for timing in [
        "506",
        "412-alloc",
        "load=20,store=2",
        "store=30,other=2,multiply=9",
    ] {
        let simulator = Simulator {
            pipeline: pipeline(timing),
            ..Simulator::default()
        };
        let totals = simulate(&simulator, &listing(text), "", "").1.unwrap();
        assert_eq!(interpreted_cycles(text, timing), totals.cycles, "{timing}");
    }
}

#[test]
fn a_wide_machine_issues_together_what_could_be_bundled() {
    let bundled = "[loadI 4 => r1 loadI 8 => r2] [load r1 => r3] [load r2 => r4 mult r1, r2 => r5] [mult r1, r1 => r6]";
    let simulator = Simulator {
        pipeline: pipeline("412-sched"),
        ..Simulator::default()
    };
    let cycles = simulate(&simulator, &listing(bundled), "", "")
        .1
        .unwrap()
        .cycles;
    let plain = bundled.replace(['[', ']'], "");
    assert_eq!(
        [
            cycles,
            interpreted_cycles(&plain, "412-sched"),
            interpreted_cycles(&plain, "506")
        ],
        [7, 7, 8]
    );
}

#[test]
fn each_course_has_its_latencies() {
    let chain = listing("load r0 => r1  addI r1, 1 => r2  store r2 => r0  output 0");
    let drained = listing("loadI 1 => r1  mult r1, r1 => r2  div r2, r1 => r3");
    for (timing, cycles) in [
        ("506", [12, 10]),
        ("412-alloc", [8, 3]),
        ("412-sched", [12, 5]),
    ] {
        let simulator = Simulator {
            pipeline: pipeline(timing),
            ..Simulator::default()
        };
        let taken =
            [&chain, &drained].map(|code| simulate(&simulator, code, "", "").1.unwrap().cycles);
        assert_eq!(taken, cycles, "{timing:?}");
    }
}

#[test]
fn without_an_interlock_an_early_read_sees_the_old_value() {
    let code = listing("loadI 3 => r1  store r1 => r0  output 0  mult r1, r1 => r1  write r1");
    for (interlocks, expected) in [
        (Interlocks::Branches, "0 3"),
        (Interlocks::Memory, "3 3"),
        (Interlocks::Registers, "3 9"),
    ] {
        let simulator = Simulator {
            interlocks,
            ..Simulator::default()
        };
        assert_eq!(simulate(&simulator, &code, "", "").0, expected);
    }
}

#[test]
fn a_bundle_reads_before_it_writes_and_is_one_instruction() {
    let code =
        listing("[loadI 1 => r1; loadI 2 => r2] [i2i r1 => r2 ; i2i r2 => r1] write r1 write r2");
    let (printed, totals) = simulate(&Simulator::default(), &code, "", "");
    assert_eq!(printed, "2 1");
    assert_eq!(
        totals.unwrap().to_string(),
        "Executed 4 instructions and 6 operations in 4 cycles."
    );
}

#[test]
fn a_failed_run_says_why() {
    let simulator = Simulator {
        pipeline: pipeline("412-sched"),
        registers: Some(3),
        max_ops: 100,
        ..Simulator::default()
    };
    for (text, expected) in [
        ("output 2", "multiple of 4"),
        ("output 4000000", "outside the memory"),
        ("loadAI r0, -4 => r1", "address -4"),
        ("div r0, r0 => r1", "division by zero"),
        ("read => r1", "input ended"),
        ("loadI 1 => r003", "no register r3"),
        ("write r_sum", "no register r_sum"),
        ("L: br -> L", "stopped after 100"),
        ("[load r0 => r1; store r0 => r0]", "1 of its memory"),
        ("[nop; nop; nop]", "2 operations"),
    ] {
        let fault = simulate(&simulator, &listing(text), "", "")
            .1
            .unwrap_err()
            .to_string();
        assert!(fault.contains(expected), "{text}: {fault}");
    }
}
