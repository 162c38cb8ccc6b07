//! Runs a module both as imported and under wasmi, and demands the same behaviour.

use spillway_interp::{Cause, End, capture};
use spillway_ir::eval::ArithmeticTrap;
use spillway_ir::{EntityRef, Program, Routine, count, verify::verify};
use wasmi::TrapCode;

pub(crate) use crate::kernel_host::Behaviour;
use crate::kernel_host::under_wasmi;

pub(crate) fn agree(wasm: &[u8], input: &str, context: &str) -> Behaviour {
    let program = spillway_import::import(wasm).unwrap();
    verify(&program).unwrap();
    program.routines.values().for_each(assert_all_reachable);
    let ours = interpret(&program, input);
    assert_eq!(ours, under_wasmi(wasm, input), "{context}");
    ours
}

fn assert_all_reachable(routine: &Routine) {
    let mut seen = vec![false; routine.blocks.len()];
    let mut work = vec![routine.entry()];
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut seen[block.index()], true) {
            work.extend(routine.blocks[block].targets());
        }
    }
    assert!(!seen.contains(&false), "{}", routine.name);
}

fn interpret(program: &Program, input: &str) -> Behaviour {
    let (execution, output) = capture(program, input.as_bytes()).unwrap();
    for (id, routine) in program.routines.iter() {
        assert_eq!(count(routine, &execution.profile[id]), execution.counts[id]);
    }
    let end = match execution.end {
        End::Exit(status) => Ok(status),
        End::Trap(trap) => Err(trap_code(trap.cause)),
    };
    (end, String::from_utf8(output).unwrap())
}

fn trap_code(cause: Cause) -> TrapCode {
    match cause {
        Cause::Explicit => TrapCode::UnreachableCodeReached,
        Cause::Arithmetic(ArithmeticTrap::DivisionByZero) => TrapCode::IntegerDivisionByZero,
        Cause::Arithmetic(ArithmeticTrap::Overflow) => TrapCode::IntegerOverflow,
        Cause::Arithmetic(ArithmeticTrap::NanToInteger) => TrapCode::BadConversionToInteger,
        Cause::OutOfBounds => TrapCode::MemoryOutOfBounds,
        Cause::NoTableEntry(_) => TrapCode::IndirectCallToNull,
        Cause::WrongSignature(_) => TrapCode::BadSignature,
        Cause::StackExhausted => TrapCode::StackOverflow,
        _ => panic!("WebAssembly has no such trap: {cause}"),
    }
}
