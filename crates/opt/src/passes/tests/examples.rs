//! What each pass must achieve, and what it must leave.

use spillway_ir::text::parse;

use super::*;

/// Applies a pass to a routine that starts by reading r0, r1 and r2.
fn apply(pass: Pass, body: &str) -> Program {
    after(pass, &program(body))
}

fn program(body: &str) -> Program {
    let head = ".iloc 1\n.memory 1\n.start main\n.routine main\nL0: enter";
    let text = format!("{head}; read => r0; read => r1; read => r2; {body}\n");
    parse(&text.replace(';', "\n")).unwrap()
}

/// Asserts the mnemonics that are left after the reads. Blocks are in reverse postorder, and each
/// is followed by `|`, or by `*` for each loop that it is in.
#[track_caller]
fn assert_shape(pass: Pass, body: &str, expected: &str) {
    let program = apply(pass, body);
    let routine = program.routines.values().next().unwrap();
    let text = spillway_ir::text::print(&program);
    let cfg = Cfg::new(routine);
    let loops = Loops::new(routine, &cfg);
    let mut words = Vec::new();
    for &block in cfg.order() {
        for op in &routine.blocks[block].ops {
            words.push(mnemonic(op));
        }
        words.push(match loops.depth(block) {
            0 => "|".to_owned(),
            depth => "*".repeat(depth as usize),
        });
    }
    assert_eq!(words[4..words.len() - 1].join(" "), expected, "\n{text}");
}

fn mnemonic(op: &Op) -> String {
    use spillway_ir::Opcode::*;
    match op.opcode {
        Binary(binary) => binary.mnemonic().to_owned(),
        BinaryImm(binary, _) => format!("{}I", binary.mnemonic()),
        Builtin(builtin) => builtin.mnemonic().to_owned(),
        Const(_) => "const".to_owned(),
        Load(..) => "load".to_owned(),
        Store(..) => "store".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    }
}

/// A loop that runs `body` r2 times, at least once.
fn repeat(body: &str) -> String {
    format!("jump -> L1; L1: {body}; subI r2, 1 => r2; cbr r2 -> L1, L9; L9: ret")
}

#[test]
fn ssa_survives_the_swap_and_the_lost_copy() {
    let swap = repeat("copy r0 => r3; copy r1 => r0; copy r3 => r1; write r0; write r1");
    let lost = "jump -> L1; L1: copy r2 => r3; subI r2, 1 => r2; cbr r2 -> L1, L2;
        L2: write r3; ret";
    for (body, output, copies) in [(&*swap, "8\n7\n7\n8\n", 3), (lost, "1\n", 1)] {
        let program = after(coalesce_copies, &apply(fold_copies, body));
        assert_eq!(run(&program, "7 8 2").0.0, output);
        assert_eq!(print(&program).matches("copy").count(), copies);
    }
}

#[test]
fn ssa_round_trip_adds_nothing() {
    let body = "cbr r0 -> L1, L2; L1: addI r1, 1 => r1; cbr r1 -> L2, L2; L2: write r1; ret";
    let expected = "branch | addI branch | write return";
    assert_shape(fold_copies, body, expected);
}

#[test]
fn dead_code_removes_useless_cycles_and_branches() {
    let body = repeat(
        "addI r0, 1 => r0; cbr r1 -> L2, L3; L2: mult r0, r0 => r0; jump -> L3; L3: write r2",
    );
    let expected = "jump | write subI branch * return";
    assert_shape(eliminate_dead_code, &body, expected);
}

#[test]
fn dead_code_keeps_traps_and_endless_loops() {
    let body = "div r0, r1 => r3; loadAI r0, 0 => r4; cbr r2 -> L1, L2; L1: jump -> L1; L2: ret";
    assert_shape(optimise, body, "div load branch | jump * return");
}

#[test]
fn value_numbering_finds_congruent_induction_variables() {
    let counters = "addI r3, 1 => r3; addI r4, 1 => r4; write r3; write r4";
    let body = format!("copy r0 => r3; copy r0 => r4; {}", repeat(counters));
    assert_shape(
        optimise,
        &body,
        "jump | addI write write subI branch * return",
    );
}

#[test]
fn value_numbering_knows_commutativity_and_integer_identities() {
    let body = "add r0, r1 => r3; add r1, r0 => r4; sub r3, r4 => r5; add r2, r5 => r6;
        write r6; write r4; ret";
    assert_shape(number_values, body, "add write write return");
    let floats = "read => d7; loadI 0.0 => d8; add d7, d8 => d9; write d9; ret";
    assert_shape(optimise, floats, "read const add write return");
}

#[test]
fn value_numbering_reuses_loads_until_a_write() {
    let body = "loadAI r0, 0 => r3; loadAI r0, 0 => r4; cbr r4 -> L1, L2;
        L1: storeAI r3 => r1, 0; jump -> L2; L2: loadAI r0, 0 => r5; write r5; ret";
    let expected = "load branch | store jump | load write return";
    assert_shape(number_values, body, expected);
}

#[test]
fn value_numbering_gives_up_optimism_on_a_long_chain() {
    let chain = 10..70;
    let zeros: String = (chain.clone().map(|r| format!("loadI 0 => r{r};"))).collect();
    let shifts: String = (chain.map(|r| format!("copy r{} => r{r};", r + 1))).collect();
    let shifting = repeat(&format!("{shifts} loadI 1 => r70; write r10"));
    let body = format!("{zeros} loadI 0 => r70; {shifting}");
    let output = run(&apply(number_values, &body), "0 0 61").0.0;
    assert_eq!(output, "0\n".repeat(60) + "1\n");
}

#[test]
fn code_motion_hoists_whole_trees_and_constants() {
    let tree = "loadI 9 => r3; sub r3, r0 => r4; div r4, r1 => r5; add r5, r2 => r6; write r6";
    let expected = "const sub div jump | add write subI branch * return";
    assert_shape(move_code, &repeat(tree), expected);
}

#[test]
fn code_motion_hoists_into_a_landing_pad() {
    let body = "cbr r2 -> L1, L2; L1: mult r0, r1 => r3; write r3; subI r2, 1 => r2;
        cbr r2 -> L1, L2; L2: ret";
    let expected = "branch | mult jump | write subI branch * return";
    assert_shape(move_code, body, expected);
}

#[test]
fn code_motion_removes_a_partial_redundancy() {
    let body = "cbr r2 -> L1, L2; L1: add r0, r1 => r3; write r3; jump -> L3;
        L2: write r2; jump -> L3; L3: add r1, r0 => r4; write r4; ret";
    let expected = "branch | add write jump | write add jump | write return";
    assert_shape(move_code, body, expected);
}

#[test]
fn code_motion_adds_no_jump_to_a_critical_edge() {
    let body = "cbr r2 -> L1, L3; L1: add r0, r1 => r3; write r3; jump -> L3;
        L3: add r0, r1 => r4; write r4; ret";
    let expected = "branch | add write jump | add write return";
    assert_shape(move_code, body, expected);
}

#[test]
fn code_motion_neither_speculates_nor_reorders_traps() {
    let guarded =
        repeat("cbr r1 -> L2, L3; L2: div r0, r1 => r3; write r3; jump -> L3; L3: write r2");
    let expected = "jump | branch * div write jump * write subI branch * return";
    assert_shape(move_code, &guarded, expected);
    let after_output = repeat("write r2; div r0, r1 => r3; write r3");
    let expected = "jump | write div write subI branch * return";
    assert_shape(move_code, &after_output, expected);
    let after_load = repeat("loadAI r2, 0 => r4; div r0, r1 => r3; write r3");
    let expected = "jump | load div write subI branch * return";
    assert_shape(move_code, &after_load, expected);
}

#[test]
fn code_motion_hoists_a_load_only_from_a_loop_without_writes() {
    let reading = repeat("loadAI r2, 0 => r4; loadAI r0, 0 => r3");
    assert_shape(move_code, &reading, "load jump | load subI branch * return");
    let writing = repeat("loadAI r0, 0 => r3; storeAI r3 => r2, 0");
    assert_shape(
        move_code,
        &writing,
        "jump | load store subI branch * return",
    );
}

#[test]
fn code_motion_keeps_a_trap_behind_a_loop_that_may_not_end() {
    let body = "jump -> L1; L1: addI r2, 1 => r2; jump -> L2; L2: cbr r1 -> L2, L3;
        L3: div r0, r0 => r3; cbr r2 -> L1, L4; L4: ret";
    let expected = "jump | addI jump * branch ** div branch * return";
    assert_shape(move_code, body, expected);
}

#[test]
fn constant_propagation_is_conditional() {
    let never = "cbr r3 -> L2, L3; L2: read => r3; jump -> L3; L3: cmp_LT r3, r0 => r4; write r4";
    let body = format!("loadI 0 => r3; {}", repeat(never));
    let expected = "jump | cmp_GTI write subI branch * return";
    assert_shape(propagate_constants, &body, expected);
}

#[test]
fn constant_propagation_keeps_traps_and_wrapping_adds() {
    let body = "loadI 1 => r3; loadI 0 => r4; div r3, r4 => r5;
        add r0, r3 => r6; loadAI r6, 0 => r7; ret";
    assert_shape(optimise, body, "const divI addI load return");
}

#[test]
fn a_hoisted_constant_stays_out_of_its_loop() {
    let body = repeat("loadI 2.5 => d3; copy d3 => d4; write d4");
    assert_shape(optimise, &body, "const jump | write subI branch * return");
}

#[test]
fn a_copied_constant_that_cannot_coalesce_is_loaded() {
    let counting = repeat("addI r3, 1 => r3; addI r4, 2 => r4; write r3; write r4");
    let body = format!("loadI 0 => r3; copy r3 => r4; {counting}");
    let expected = "const const jump | addI addI write write subI branch * return";
    assert_shape(optimise, &body, expected);
}

#[test]
fn clean_folds_and_hoists_branches() {
    let body = "cbr r0 -> L1, L1; L1: cbr r1 -> L2, L3; L2: read => r2; jump -> L3;
        L3: cbr r2 -> L4, L5; L4: write r2; ret; L5: ret";
    let expected = "branch | read branch | branch | write return | return";
    assert_shape(branches::fold_and_hoist, body, expected);
}

#[test]
fn clean_gives_no_loop_a_second_entry() {
    let body = repeat("cbr r0 -> L2, L3; L2: write r0; jump -> L3; L3: write r1");
    let expected = "jump | branch * write jump * write subI branch * return";
    assert_shape(branches::fold_and_hoist, &body, expected);
}

#[test]
fn a_negated_condition_swaps_the_targets_instead() {
    let body = "cmp_EQI r0, 0 => r3; cbr r3 -> L1, L2; L1: write r1; ret; L2: ret";
    assert_shape(optimise, body, "branch | return | write return");
}
