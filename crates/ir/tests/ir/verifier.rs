//! Each of the verifier's rules rejects: through text where text can break it.

use spillway_ir::verify::{Defect, MAX_SLOTS, verify, verify_alone, verify_routine};
use spillway_ir::{
    BinaryOp, Block, BlockId, EntityRef, GlobalId, Op, Opcode, Place, Program, Routine, RoutineId,
    Slot, Type, UnaryOp, VReg, eval, text,
};

use crate::parse_errors::assert_errors;
use crate::round_trip::routine_with;
use crate::{ALLOCATED, VIRTUAL, parsed};

#[test]
fn blocks_must_be_well_formed() {
    assert_errors(
        ".iloc 1
        .routine empty          //! no terminator
        .routine f
        top: cbr r1 -> top, a   //! entry block cannot be a target
        a: read => r1           //! no terminator
        b: ret                  //! give the next one a label
            enter               //! first operation
            jump -> a, b        //! needs one target, but has 2
        c: cbr r1 -> a          //! needs two targets
        d:                      //! no terminator",
    );
}

#[test]
fn operands_must_suit_their_opcode() {
    assert_errors(
        ".iloc 1
        .global g f64
        .routine f -> i32
            enter r1 => r2              //! results only
            copy r1 => l1               //! a result of its type
            add r1, r2, r3 => r4        //! two values
            cmp_LT d1, d2 => d3         //! an i32 result
            addI d1, 1 => d2            //! one integer
            minI r1, 1 => r2            //! on integers
            cmp_EQI l1, 1 => l2         //! an i32, if compared
            load l1 => r1               //! an i32 address
            load.u8 r1 => f1            //! a wider integer
            store.u32 r1 => r2          //! a wider integer
            store.s8 r1 => r2           //! no sign
            getGlobal g => f1           //! the global is an f64
            setGlobal r1 => g           //! the global is an f64
            call f => r1                //! the callee has `(i32) => (i32)`
            call f, r1 => d1            //! the callee has
            icall d1                    //! table index
            icall r1 => r2, r2          //! share a register
            read                        //! one result
            write r1, r2                //! one value
            putc l1                     //! one i32
            memSize => l1               //! one i32 result
            memGrow r1                  //! `i32 => i32`
            memFill r1, r2              //! `i32, i32, i32`
            cbr d1 -> a, b              //! one i32
        a: trap r1                      //! absent
        b: ret d1                       //! declares `(i32)`",
    );
}

#[test]
fn arithmetic_is_legal_exactly_where_it_is_defined() {
    let legal =
        |opcode, uses: &[_], to| verify_alone(&routine_with(opcode, uses, &[to]), None).is_ok();
    let defined = |outcome| outcome != Err(eval::ArithmeticTrap::IllTyped);
    for (from, to) in Type::ALL
        .into_iter()
        .flat_map(|a| Type::ALL.map(|b| (a, b)))
    {
        for &op in UnaryOp::ALL {
            let expected = defined(eval::unary(op, from, to, 1));
            assert_eq!(
                legal(Opcode::Unary(op), &[from], to),
                expected,
                "{op:?} {from} {to}"
            );
        }
        for &op in BinaryOp::ALL {
            let result = if op.is_comparison() { Type::I32 } else { from };
            let expected = defined(eval::binary(op, from, 1, 1)) && to == result;
            assert_eq!(
                legal(Opcode::Binary(op), &[from; 2], to),
                expected,
                "{op:?} {from} {to}"
            );
        }
    }
}

#[test]
fn allocated_code_must_suit_the_machine() {
    assert_errors(
        ".iloc 1
        .machine thesis 7
        .routine f
            enter => %r1, %f1, @r0, %d2
            read => %r0                 //! from 1 and below 7
            read => %l7                 //! not allocatable
            read => %d6                 //! from 0 and below 6
            read => %d1                 //! must be even
            icall %r1 => %d0, %f1       //! share a register
            icall %r1 => %r2, %l2       //! share a register
            icall %r1 => @r2, @d2       //! share a register or slot
            addI @r0, 1 => %r1          //! must be a register
            copy @r0 => @r1             //! must be a register
            write r1                    //! cannot share a routine
            write r2
            ret",
    );
    assert_errors(".iloc 1\n.routine f\nread => %r1 //! need a machine\nwrite %r1\nret");
}

#[test]
fn constraints_must_leave_a_choice() {
    assert_errors(
        ".iloc 1
        .machine thesis 8
        .routine f
            copy r1[0] => r2                    //! no register
            copy d1 => d2[in 1, 3, 8-9]         //! no register
            copy r1[tied 1] => r2               //! can be tied
            copy r1 => r2[tied 0]               //! can be tied
            cvt r1[tied 0] => d1                //! can be tied
            add r1[tied 0], r2[tied 0] => r3    //! can be tied
            ret",
    );
}

#[test]
fn declarations_must_agree() {
    assert_errors(
        r#".iloc 1
        .memory 2 max 1         //! larger than its maximum
        .data 131071 "a"
        .data 131071 "ab"       //! end at byte 131073
        .data 4294967295 "ab"   //! end at byte 4294967297
        .start f                //! cannot have parameters
        .routine f
            enter => r1
            ret"#,
    );
}

fn first(program: &mut Program) -> &mut Routine {
    &mut program.routines[RoutineId::new(0)]
}

fn entry(program: &mut Program) -> &mut Block {
    &mut first(program).blocks[BlockId::new(0)]
}

/// Breaks a sample, which must still print, and looks for the text in the error.
#[track_caller]
fn assert_rejects(sample: &str, expected: &str, damage: impl FnOnce(&mut Program)) {
    let mut program = parsed(sample);
    damage(&mut program);
    assert!(text::print(&program).starts_with(".iloc"));
    let error = verify(&program).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn routines_that_text_cannot_express_are_rejected() {
    let rejects = |expected, damage: fn(&mut Program)| assert_rejects(VIRTUAL, expected, damage);
    rejects("no blocks", |p| {
        *p = Program {
            routines: [Routine::new("f", vec![])].into_iter().collect(),
            ..Program::default()
        }
    });
    rejects("open with `enter`", |p| entry(p).ops[0] = Op::jump());
    rejects("no block L9", |p| {
        entry(p).successors[0].target = BlockId::new(9)
    });
    rejects("no targets", |p| {
        entry(p).ops[6] = Op::new(Opcode::Trap, &[], &[])
    });
    rejects("at least one target", |p| {
        entry(p).ops[6].opcode = Opcode::Table;
        entry(p).successors.clear();
    });
    rejects("no routine9", |p| {
        entry(p).ops[1].opcode = Opcode::Call(RoutineId::new(9))
    });
    rejects("no global g9", |p| {
        entry(p).ops[1].opcode = Opcode::GetGlobal(GlobalId::new(9))
    });
    rejects("no virtual register v0", |p| first(p).vregs.clear());
    rejects("`d0` is declared as an i32", |p| {
        first(p).vregs[VReg::new(0)] = Type::I32
    });
    rejects("do not fit an i32", |p| {
        entry(p).ops[3].opcode = Opcode::BinaryImm(BinaryOp::Add, u64::MAX)
    });
    rejects("do not fit an i32", |p| {
        entry(p).ops[1] = Op::constant(1 << 32, first(p).fresh(Type::I32))
    });
    rejects("one constraint for each", |p| {
        entry(p).ops[1].constraints = Some(Default::default())
    });
    assert_rejects(ALLOCATED, "still declares", |p| {
        _ = first(p).fresh(Type::I32)
    });
    assert_rejects(ALLOCATED, "number slots below", |p| {
        entry(p).ops[0].defs[0].place = Place::Slot(Slot::from_u32(MAX_SLOTS));
    });
}

#[test]
fn declarations_that_text_cannot_express_are_rejected() {
    let rejects = |expected, damage: fn(&mut Program)| assert_rejects(VIRTUAL, expected, damage);
    rejects("at most 65536 pages", |p| p.memory.max_pages = Some(65_537));
    rejects("global g0: the bits", |p| {
        p.globals[GlobalId::new(0)].initial = u64::MAX
    });
    rejects("table entry 1", |p| p.table[1] = Some(RoutineId::new(3)));
    rejects("start routine: there is no", |p| {
        p.start = Some(RoutineId::new(3))
    });
    rejects("has this name", |p| first(p).name = "main".into());
}

#[test]
fn an_error_names_routine_block_and_operation() {
    let place = r#"routine "half", block L0, `sqrt d0, d2 => d3`: the operands are"#;
    assert_rejects(VIRTUAL, place, |p| {
        entry(p).ops[2].opcode = Opcode::Unary(UnaryOp::Sqrt)
    });
}

#[test]
fn a_routine_alone_is_verified_without_its_callees() {
    let program = parsed(ALLOCATED);
    let mut routine = program.routines[RoutineId::new(0)].clone();
    assert_eq!(verify_routine(&program, &routine), Ok(()));
    routine.blocks[BlockId::new(2)].ops[0].uses.clear();
    let error = verify_routine(&program, &routine).unwrap_err();
    assert!(matches!(error.problem, Defect::CallSignature { .. }));
    assert_eq!(verify_alone(&routine, program.machine.as_ref()), Ok(()));
    assert_eq!(
        verify_alone(&routine, None).unwrap_err().problem,
        Defect::NoMachine
    );
}
