//! Each pass alone and the whole sequence keep a program's behaviour.

mod examples;

use spillway_check::{generate, shapes};
use spillway_interp::{End, capture};
use spillway_ir::text::print;
use spillway_ir::verify::verify;
use spillway_ir::{Program, Routine};

use super::*;

type Pass = fn(&mut Routine);

const PASSES: [(&str, Pass); 9] = [
    ("negations", branches::fold_negations),
    ("copy folding", fold_copies),
    ("dead code", eliminate_dead_code),
    ("value numbering", number_values),
    ("lazy code motion", move_code),
    ("constant propagation", propagate_constants),
    ("copied constants", load_copied_constants),
    ("branches", branches::fold_and_hoist),
    ("all", optimise),
];

fn number_values(routine: &mut Routine) {
    super::number_values(routine, Immediates::All).unwrap();
}

fn propagate_constants(routine: &mut Routine) {
    super::propagate_constants(routine, Immediates::All).unwrap();
}

fn eliminate_dead_code(routine: &mut Routine) {
    super::eliminate_dead_code(routine).unwrap();
}

fn move_code(routine: &mut Routine) {
    super::move_code(routine).unwrap();
}

fn load_copied_constants(routine: &mut Routine) {
    super::load_copied_constants(routine).unwrap();
}

fn optimise(routine: &mut Routine) {
    super::optimise(routine, Immediates::All);
}

fn fold_copies(routine: &mut Routine) {
    in_ssa(routine, |ssa| ssa.fold_copies()).unwrap();
}

fn after(pass: Pass, program: &Program) -> Program {
    let mut program = program.clone();
    for routine in program.routines.values_mut() {
        pass(routine);
        routine.stamp();
    }
    if let Err(error) = verify(&program) {
        panic!("{error}\n{}", print(&program));
    }
    program
}

/// The output and ending of a run, and the operations that it took.
fn run(program: &Program, input: &str) -> ((String, End), u64) {
    let (execution, output) = capture(program, input.as_bytes()).unwrap();
    let ops = execution.counts.values().map(|counts| counts.ops).sum();
    let output = String::from_utf8_lossy(&output).into_owned();
    ((output, execution.end), ops)
}

fn assert_passes_keep_behaviour(name: &str, program: &Program) {
    let expected = run(program, "").0;
    let program = after(crate::define_unwritten, program);
    for (pass_name, pass) in PASSES {
        let actual = run(&after(pass, &program), "").0;
        assert_eq!(actual, expected, "{pass_name} on {name}");
    }
}

#[test]
fn random_programs_keep_their_behaviour() {
    let seeds = std::env::var("SPILLWAY_SEEDS").map_or(150, |n| n.parse().unwrap());
    for seed in 0..seeds {
        assert_passes_keep_behaviour(&format!("seed {seed}"), &generate::program(seed));
    }
}

#[test]
fn hard_shapes_keep_their_behaviour() {
    for (name, program) in shapes::all() {
        assert_passes_keep_behaviour(name, &program);
    }
}

#[test]
fn code_motion_lengthens_no_run_but_for_landing_pads() {
    let with_pads: Pass = |routine| {
        crate::define_unwritten(routine);
        clean(routine);
        lazy_code_motion::add_landing_pads(routine);
    };
    let moved: Pass = |routine| {
        let mut ssa = Ssa::new(routine);
        lazy_code_motion::move_expressions(&mut ssa);
        ssa.leave();
    };
    let mut shortened = 0;
    for seed in 0..300 {
        let program = after(with_pads, &generate::program(seed));
        let ((_, end), before) = run(&program, "");
        // A run that stops early may have computed something that it would have needed later.
        if end == End::Exit(0) {
            let ops = run(&after(moved, &program), "").1;
            assert!(ops <= before, "seed {seed}: {before} became {ops}");
            shortened += usize::from(ops < before);
        }
    }
    assert!(shortened > 100);
}
