//! What programs print, how they end, and what is counted.

use std::io;

use spillway_interp::{Cause, End, Execution, Limits, POISON, RunError, Trap, capture, run};
use spillway_ir::eval::ArithmeticTrap;
use spillway_ir::{
    BlockId, Counts, EntityRef, OpId, Program, Reason, RoutineId, Type, count, text, verify,
};

fn parse(body: &str) -> Program {
    let program = text::parse(&format!(".iloc 1\n.start main\n{body}")).unwrap();
    verify::verify(&program).unwrap();
    program
}

/// Also checks that the profile gives the same counts.
fn execute(body: &str, input: &str) -> (Execution, String) {
    let program = parse(body);
    let (execution, output) = capture(&program, input.as_bytes()).unwrap();
    for (id, routine) in program.routines.iter() {
        assert_eq!(count(routine, &execution.profile[id]), execution.counts[id]);
    }
    (execution, String::from_utf8(output).unwrap())
}

fn limited(body: &str, limits: Limits) -> Result<Execution, RunError> {
    run(&parse(body), &mut io::empty(), &mut io::sink(), &limits)
}

/// `stack` is the routine, then its callers.
fn trap(stack: &str, cause: Cause) -> End {
    let mut callers: Vec<_> = stack.split(' ').map(str::to_owned).collect();
    End::Trap(Trap {
        routine: callers.remove(0),
        callers,
        cause,
    })
}

fn first() -> RoutineId {
    RoutineId::new(0)
}

const COUNTDOWN: &str = "
    .routine main
    L0: enter
        loadI 3 => r0
        jump -> L1
    L1: write r0
        subI r0, 1 => r0
        cbr r0 -> L1, L2
    L2: cbr r0 -> L3, L3
    L3: ret";

#[test]
fn edges_are_numbered_by_block_and_successor() {
    let (execution, output) = execute(COUNTDOWN, "");
    assert_eq!((execution.end, &*output), (End::Exit(0), "3\n2\n1\n"));
    let profile = &execution.profile[first()];
    assert_eq!((profile.entries, &profile.stops), (1, &vec![]));
    assert_eq!(profile.edges, [1, 2, 1, 0, 1]);
    assert_eq!(execution.counts[first()].ops, 13);
}

#[test]
fn every_unfinished_activation_leaves_a_stop() {
    let program = "
        .routine down -> i32
        L0: enter => r0
            loadI 6 => r1
            div r1, r0 => r2
            subI r0, 1 => r0
            call down, r0 => r2
            ret r2
        .routine main
        L0: enter
            loadI 3 => r0
            call down, r0 => r0
            ret";
    let (execution, _) = execute(program, "");
    let cause = ArithmeticTrap::DivisionByZero.into();
    assert_eq!(execution.end, trap("down down down down main", cause));
    let stops: Vec<_> = execution.profile.values().map(|p| &p.stops[..]).collect();
    let op = OpId::new;
    assert_eq!(stops, [&[(op(2), 1), (op(4), 3)][..], &[(op(2), 1)]]);
    let ops: Vec<_> = execution.counts.values().map(|counts| counts.ops).collect();
    assert_eq!(ops, [3 * 4 + 2, 2]);
}

#[test]
fn slots_cost_a_load_at_the_start_and_a_store_at_the_finish() {
    let program = "
        .machine thesis 4
        .routine main
        L0: enter
            loadI 0 => %r1
            copy %r1 => @r0
            call quit, @r0 => @r1
            copy @r1 => %r2
            copy %r2 => %r3
            call quit, %r3 => @r1
            ret
        .routine quit -> i32
        L0: enter => r0
            cbr r0 -> L1, L2
        L1: exit r0
            trap
        L2: addI r0, 7 => r0
            ret r0";
    let (execution, _) = execute(program, "");
    assert_eq!(execution.end, End::Exit(7));
    let expected = Counts {
        ops: 8,
        loads: 2,
        stores: 2,
        copies: 1,
        ..Counts::default()
    };
    assert_eq!(execution.counts[first()], expected);
}

#[test]
fn inserted_constants_and_jumps_are_counted_by_kind() {
    let mut program = parse(COUNTDOWN);
    for op in &mut program.routines[first()].blocks[BlockId::new(0)].ops[1..] {
        *op = op.clone().inserted(Reason::Spilled);
    }
    let counts = capture(&program, b"").unwrap().0.counts[first()];
    assert_eq!((counts.ops, counts.remats, counts.jumps), (13, 1, 1));
}

#[test]
fn half_a_pair_damages_the_double_only_where_there_are_pairs() {
    let routine = "
        .routine main
        L0: enter
            loadI 1.5 => %d0
            loadI 2.0 => %f1
            loadI 3.0 => %f2
            loadI 4.0 => %f3
            add %f2, %f3 => %f2
            write %d0
            write %f2
            write %f3
            ret";
    let on = |machine| execute(&format!(".machine {machine} 4{routine}"), "").1;
    assert_eq!(on("flat"), "1.5\n7.0\n4.0\n");
    // 2.0f32 has the bits of the upper half of 2.0f64.
    assert_eq!(on("thesis"), "2.0\n7.0\n4.0\n");
}

#[test]
fn both_integer_widths_share_a_register() {
    let program = "
        .machine flat 4
        .routine main
        L0: enter
            loadI 4294967301 => %l3
            write %r3
            copy %r3 => %r2
            write %l2
            loadI -1 => %r3
            write %l3
            ret";
    assert_eq!(execute(program, "").1, "5\n5\n4294967295\n");
}

#[test]
fn each_activation_starts_with_zeros_or_poison() {
    let program = "
        .machine flat 4
        .routine virtual
        L0: enter
            write l0
            loadI 1 => l0
            ret
        .routine main
        L0: enter
            call virtual
            call virtual
            write %l1
            write @l0
            ret";
    let poison = POISON as i64;
    assert_eq!(
        execute(program, "").1,
        format!("0\n0\n{poison}\n{poison}\n")
    );
}

#[test]
fn clobbers_strike_between_the_uses_and_the_results() {
    let program = "
        .machine thesis 4
        .routine main
        L0: enter
            loadI 5 => %r1
            loadI 6 => %r2
            loadI 1.0 => %f0
            add %r1, %r2 => %r2 clobbers %r1-2, %f1
            write %r1
            write %r2
            write %f0
            bits %f1 => %r3
            write %r3
            ret";
    let poison = POISON as i32;
    assert_eq!(
        execute(program, "").1,
        format!("{poison}\n11\n1.0\n{poison}\n")
    );
}

#[test]
fn numbers_are_read_by_token_and_written_to_round_trip() {
    let program = "
        .routine main
        L0: enter
            read => r0
            write r0
            read => l1
            write l1
            read => f2
            write f2
            read => d3
            write d3
            ret";
    let (_, output) = execute(program, " -7\r\n\t-9000000000 0.1\n\n1e-7");
    assert_eq!(output, "-7\n-9000000000\n0.1\n1e-7\n");
    let end = |input: &str| execute(program, input).0.end;
    assert_eq!(end("1 2 \n"), trap("main", Cause::MissingInput(Type::F32)));
    let malformed = |token: &str| {
        let (token, expected) = (token.to_owned(), Type::I32);
        trap("main", Cause::MalformedInput { token, expected })
    };
    assert_eq!(end("1.5"), malformed("1.5"));
    assert_eq!(end("2147483648"), malformed("2147483648"));
    assert_eq!(end(&"0".repeat(5000)), malformed(&"0".repeat(40)));
}

#[test]
fn a_failed_write_is_an_error_and_not_a_trap() {
    let (program, mut full) = (parse(COUNTDOWN), &mut [0u8; 3][..]);
    let result = run(&program, &mut io::empty(), &mut full, &Limits::default());
    assert!(matches!(result, Err(RunError::Output(_))));
}

#[test]
fn the_operation_limit_is_exact() {
    let exits = ".routine main\nL0: enter\nloadI 1 => r0\nexit r0\ntrap";
    let endless = ".routine main\nL0: enter\njump -> L1\nL1: jump -> L1";
    let within = |program, max_ops| {
        let limits = Limits {
            max_ops,
            ..Limits::default()
        };
        !matches!(limited(program, limits), Err(RunError::TooManyOps { .. }))
    };
    assert!(within(COUNTDOWN, 13) && !within(COUNTDOWN, 12));
    assert!(within(exits, 2) && !within(exits, 1));
    assert!(!within(endless, 1000));
}

#[test]
fn endless_recursion_traps_at_the_depth_limit() {
    let (execution, _) = execute(".routine main\nL0: enter\ncall main\nret", "");
    assert_eq!(
        execution.end,
        trap(&["main"; 7].join(" "), Cause::StackExhausted)
    );
    let depth = Limits::default().max_depth as u64;
    assert_eq!(execution.profile[first()].stops, [(OpId::new(1), depth)]);
}

#[test]
fn memory_stops_growing_at_the_cap() {
    let program = "
        .memory 2
        .routine main
        L0: enter
            loadI 2 => r0
            memGrow r0 => r1
            exit r1
            trap";
    let with = |max_pages| {
        let limits = Limits {
            max_pages,
            ..Limits::default()
        };
        limited(program, limits).map(|execution| execution.end)
    };
    assert_eq!(with(4).unwrap(), End::Exit(2));
    assert_eq!(with(3).unwrap(), End::Exit(-1));
    assert!(matches!(with(1), Err(RunError::TooMuchMemory { .. })));
}

#[test]
fn a_program_without_a_start_cannot_run() {
    let result = capture(&Program::default(), b"");
    assert!(matches!(result, Err(RunError::NoStart)));
}
