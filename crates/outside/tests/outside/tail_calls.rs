//! Tail calls give wasmi's results, in a stack that does not grow.

use spillway_import::{Call, import_module};
use spillway_interp::{Cause, End, Limits, capture, run};
use spillway_ir::Program;

use crate::spec::variants;
use crate::support::Folder;
use crate::wasi_host::under_wasmi;

const MODULE: &str = include_str!("../programs/tail_calls.wat");

/// Enough for the module's plain calls.
const FRAMES: usize = 12;

fn agree_at_depth<'a>(depth: u32, programs: impl IntoIterator<Item = &'a Program>) {
    let input = depth.to_le_bytes();
    let (status, expected) = under_wasmi(&wat::parse_str(MODULE).unwrap(), input);
    assert_eq!((status, expected.lines().count()), (0, 6));
    let limits = Limits {
        max_depth: FRAMES,
        ..Limits::default()
    };
    for program in programs {
        spillway_ir::verify::verify(program).unwrap();
        let mut output = Vec::new();
        let execution = run(program, &mut &input[..], &mut output, &limits).unwrap();
        assert_eq!(execution.end, End::Exit(0));
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }
}

#[test]
fn chains_take_no_stack_under_any_allocator() {
    let variants = variants(&import_module(&wat::parse_str(MODULE).unwrap()).unwrap());
    for depth in [0, 1, 2, 2051] {
        agree_at_depth(depth, variants.iter().map(|module| &module.program));
    }
}

#[test]
#[ignore = "takes several seconds"]
fn chains_may_be_ten_million_deep() {
    agree_at_depth(10_000_000, [&spillway_import::import_text(MODULE).unwrap()]);
}

#[test]
fn a_bad_indirect_tail_call_on_a_cycle_traps() {
    let module = r#"(table 3 funcref) (elem (i32.const 0) $next $other) (func $other)
        (func $next (param i32) (return_call_indirect (param i32) (i32.const 1) (local.get 0)))"#;
    let module = import_module(&wat::parse_str(module).unwrap()).unwrap();
    let routine = module.find("next").unwrap();
    for (entry, cause) in [(0, Cause::WrongSignature(1)), (2, Cause::NoTableEntry(2))] {
        let call = Call {
            routine,
            arguments: vec![entry],
        };
        let (execution, _) = capture(&module.clone().invoke(&[call]), b"").unwrap();
        assert!(matches!(execution.end, End::Trap(trap) if trap.cause == cause));
    }
}

#[test]
fn a_tail_call_on_no_cycle_is_a_plain_call() {
    let [tail, plain] = ["return_call", "call"].map(|call| {
        let module = format!("(func $a ({call} $b)) (func $b ({call} $c)) (func $c (call $a))");
        spillway_import::import_text(&module).unwrap()
    });
    assert_eq!(tail, plain);
}

#[test]
#[ignore = "needs clang"]
fn an_interpreter_threaded_by_musttail_runs() {
    let folder = Folder::new();
    folder.write("threaded.c", include_str!("../programs/threaded.c"));
    let printed = folder.ok("run threaded.c --cflags=-mtail-call -a briggs -k 8");
    assert_eq!(printed, "45000150000\n");
}
