//! Text and programs determine each other.

use rand::Rng;
use spillway_ir::text::{parse, print, print_op};
use spillway_ir::verify::{verify, verify_alone};
use spillway_ir::{
    Access, BinaryOp, Block, BlockOrigin, Builtin, Console, Constraint, DataSegment, EntityRef,
    Global, Insertion, Op, Opcode, Origin, Program, Reason, Reg, Routine, RoutineId, Type, UnaryOp,
};

use crate::{ALLOCATED, VIRTUAL, parsed, random};

fn assert_round_trips(program: &Program) {
    assert_eq!(&parsed(&print(program)), program);
}

fn program_of(routine: Routine) -> Program {
    let mut program = Program::default();
    program.routines.push(routine);
    program
}

/// A stamped routine around one operation, which need not be valid.
pub(crate) fn routine_with(opcode: Opcode, uses: &[Type], defs: &[Type]) -> Routine {
    let mut routine = Routine::new("f", Vec::new());
    let [uses, defs] =
        [uses, defs].map(|types| Vec::from_iter(types.iter().map(|&ty| routine.fresh(ty))));
    let [enter, ret] = [Opcode::Enter, Opcode::Return].map(|opcode| Op::new(opcode, &[], &[]));
    let ops = vec![enter, Op::new(opcode, &uses, &defs), ret];
    routine.blocks.push(Block {
        ops,
        ..Block::default()
    });
    routine.stamp();
    routine
}

#[test]
fn the_samples_print_as_they_are_written() {
    for sample in [VIRTUAL, ALLOCATED] {
        assert_eq!(print(&parsed(sample)), sample.replace('\r', ""));
    }
}

#[test]
fn the_text_means_what_it_says() {
    let program = parsed(VIRTUAL);
    let [half, two, main] = [0, 1, 2].map(|n| Some(RoutineId::new(n)));
    assert_eq!(
        (&program.table[..], program.start),
        (&[half, None, two][..], main)
    );
    assert_eq!(program.routine_named("two \"résults\""), two);
    let bytes = b"a // string \"with\" \\ \n\x00\xff 0123456789";
    assert_eq!(program.memory.data[0].bytes, bytes);
    let ops: Vec<_> = program.routines.values().flat_map(Routine::ops).collect();
    assert_eq!(ops[3].opcode, Opcode::BinaryImm(BinaryOp::Add, 0xffff_ffff));
    assert_eq!(ops[5].opcode, Opcode::Store(Access::Whole, 16));
    assert_eq!(ops[5].uses[..], [ops[4].defs[0], ops[4].uses[0]]);
    assert_eq!(print_op(ops[5]), "storeAI d5 => r4, 16");
    let constraints = ops.iter().find_map(|op| op.constraints.as_ref()).unwrap();
    let subset = [2, 3, 4, 7].map(Reg).into_iter().collect();
    assert_eq!(
        constraints.uses,
        [Constraint::Fixed(Reg(1)), Constraint::Subset(subset)]
    );
}

#[test]
fn the_examples_in_the_manual_parse() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/iloc.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let examples = manual.split("```iloc").skip(1);
    let examples: Vec<_> = examples
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_round_trips(&parsed(example));
    }
}

#[test]
fn every_opcode_round_trips_at_every_type_that_it_takes() {
    let mut opcodes = vec![Opcode::Copy, Opcode::Const(1 << 31), Opcode::CallIndirect];
    opcodes.extend(UnaryOp::ALL.iter().map(|&op| Opcode::Unary(op)));
    opcodes.extend(BinaryOp::ALL.iter().map(|&op| Opcode::Binary(op)));
    opcodes.extend(
        BinaryOp::ALL
            .iter()
            .map(|&op| Opcode::BinaryImm(op, 1 << 31)),
    );
    opcodes.extend(Builtin::ALL.iter().map(|&builtin| Opcode::Builtin(builtin)));
    let (output, character) = (Console::Output(u32::MAX), Console::OutputChar(7));
    let consoles = [
        Console::Read,
        Console::ReadChar,
        Console::Write,
        Console::WriteChar,
        output,
        character,
    ];
    opcodes.extend(consoles.map(Opcode::Console));
    for &access in Access::ALL {
        opcodes.extend([0, 1, u32::MAX].map(|offset| Opcode::Load(access, offset)));
        opcodes.extend([0, 1, u32::MAX].map(|offset| Opcode::Store(access, offset)));
    }
    let mut lists = vec![vec![], vec![Type::I32; 3], vec![Type::I32; 4]];
    for ty in Type::ALL {
        lists.extend([vec![ty], vec![ty, ty], vec![ty, Type::I32]]);
    }
    let mut invalid = Vec::new();
    for opcode in opcodes {
        let of_uses = |uses| {
            lists
                .iter()
                .map(move |defs| routine_with(opcode, uses, defs))
        };
        let routines = lists.iter().map(Vec::as_slice).flat_map(of_uses);
        let valid: Vec<_> = routines.filter(|r| verify_alone(r, None).is_ok()).collect();
        invalid.extend(valid.is_empty().then_some(opcode));
        for routine in valid {
            assert_round_trips(&program_of(routine));
        }
    }
    // The five operations on floats alone have no immediate form, and stores have no sign.
    assert_eq!(invalid.len(), 5 + 3 * 3, "{invalid:?}");
}

#[test]
fn constants_keep_their_bits() {
    let rng = &mut random::rng(0);
    let mut program = Program::default();
    for ty in Type::ALL {
        let width = 8 * ty.bytes();
        let fraction = if width == 32 { 23 } else { 52 };
        let (mask, sign) = (u64::MAX >> (64 - width), 1 << (width - 1));
        let infinity = (sign - 1) >> fraction << fraction;
        let mut all = vec![0, 1, infinity - 1, infinity, infinity + 1, sign - 1];
        all.push(infinity | 1 << (fraction - 1));
        all.extend((0..2000).map(|_| rng.random::<u64>() & mask));
        for initial in all.into_iter().flat_map(|bits| [bits, bits ^ sign]) {
            program.globals.push(Global { ty, initial });
        }
    }
    assert_round_trips(&program);
}

#[test]
fn constants_have_their_usual_spellings() {
    let cases = [
        ("i32 4294967295", 0xffff_ffff),
        ("i32 -0x10", 0xffff_fff0),
        ("i64 +7", 7),
        ("f32 0.1", 0x3dcc_cccd),
        ("f32 -0", 0x8000_0000),
        ("f32 NaN", 0x7fc0_0000),
        ("f32 -nan:0x1", 0xff80_0001),
        ("f64 2", 0x4000_0000_0000_0000),
        ("f64 \u{2212}inf", 0xfff0_0000_0000_0000),
        ("f64", 0),
    ];
    for (text, bits) in cases {
        let program = parsed(&format!(".iloc 1\n.global x {text}"));
        assert_eq!(program.globals.last().unwrap().1.initial, bits, "{text}");
    }
}

#[test]
fn any_name_and_any_bytes_round_trip() {
    let mut program = Program::default();
    for name in [
        "",
        "-",
        "r1",
        "ret",
        "a b",
        "a:b",
        "a//b",
        "\\",
        "\n",
        "\u{feff}λ",
        "1",
        ".x",
    ] {
        let callee = program.routines.next_key();
        let mut routine = routine_with(Opcode::Call(callee), &[], &[]);
        routine.name = name.into();
        program.start = Some(program.routines.push(routine));
        program.table.push(Some(callee));
    }
    let (address, bytes) = (3, (0..=255).collect());
    program.memory.pages = 1;
    program.memory.data.push(DataSegment { address, bytes });
    assert_round_trips(&program);
}

#[test]
fn random_routines_round_trip_with_any_origins() {
    for seed in 0..300 {
        let (mut routine, mut rng) = (random::routine(seed), random::rng(seed));
        assert_round_trips(&program_of(routine.clone()));
        for block in routine.blocks.values_mut() {
            match rng.random_range(0..12) {
                0 => block.origin = BlockOrigin::New,
                1 => block
                    .successors
                    .iter_mut()
                    .for_each(|edge| edge.origin = None),
                2 => block.successors.reverse(),
                3 => block.ops[0].origin = Origin::New,
                4 => {
                    let kind = Insertion::ALL[rng.random_range(0..Insertion::ALL.len())];
                    let reason = Reason::ALL[rng.random_range(0..Reason::ALL.len())];
                    block.ops[0].origin = Origin::Inserted(kind, reason);
                }
                _ => {}
            }
        }
        assert_round_trips(&program_of(routine.clone()));

        // Registers that are not numbered by first appearance still print as a fixed point.
        routine.blocks.values_mut().next().unwrap().ops.drain(1..4);
        let text = print(&program_of(routine));
        assert_eq!(print(&parsed(&text)), text);
    }
}

#[test]
fn files_may_be_written_loosely() {
    let tidy = ".iloc 1\n.machine flat 4\n.routine f\nL0: enter\nloadI 1 => r0\nread => d1\n\
                jump -> L1\nL1: cmp_LTI r0, 2 => r2\ncbr r2 -> L1, L1\n";
    let loose = "\u{feff}// A title.\r\n\r\n.ILOC\t1 // one\r\n.Machine FLAT 4\r.routine\u{a0}f\r\n\
                 \tLOADI 1=>R99999999999999999999999\r\nread => d7//x\r\njump->again\r\n\
                 größe:\r\nagain :\r\n CMP_lti r099999999999999999999999,0x2 => r7\r\n\
                 cbr r7 -> größe,again";
    assert_eq!(parsed(loose), parsed(tidy));
}

#[test]
fn an_allocated_routine_without_annotations_is_stamped() {
    let source = ".iloc 1\n.machine flat 4\n.routine f\nenter => @d9\nreload @d9 => %d1\nret";
    let program = parsed(source);
    let mut stamped = program.clone();
    stamped.routines.values_mut().for_each(Routine::stamp);
    assert_eq!(program, stamped);
    assert!(!print(&program).contains('{'));
}

/// Replaces one random stretch of the text, often with a piece from elsewhere in it.
fn garble(text: &mut Vec<char>, rng: &mut impl Rng) {
    const PIECES: &[&str] = &[
        "",
        "\n",
        "\r",
        " ",
        ",",
        ":",
        "{",
        "}",
        "[",
        "]",
        "\"",
        "\\",
        "-",
        "=>",
        "->",
        "%",
        "@",
        ".",
        "é",
        "\u{feff}",
        "\0",
        "0",
        "9",
        "4294967296",
        "nan:",
        "r1",
        "d",
        "L0",
        "//",
    ];
    let mut stretch = |longest: usize| {
        let start = rng.random_range(0..=text.len());
        start..text.len().min(start + rng.random_range(0..=longest))
    };
    let (old, other) = (stretch(4), stretch(40));
    let piece: Vec<_> = match PIECES.get(rng.random_range(0..PIECES.len() + 8)) {
        Some(piece) => piece.chars().collect(),
        None => text[other].to_vec(),
    };
    text.splice(old, piece);
}

#[test]
fn garbled_text_is_a_valid_program_or_has_well_placed_errors() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..10_000 {
        let rng = &mut random::rng(seed);
        let mut chars = [VIRTUAL, ALLOCATED][seed as usize % 2].chars().collect();
        for _ in 0..rng.random_range(1..4) {
            garble(&mut chars, rng);
        }
        let text = String::from_iter(chars);
        match parse(&text) {
            Ok(program) => {
                assert_eq!(verify(&program), Ok(()), "{text}");
                assert_round_trips(&program);
                accepted += 1;
            }
            Err(errors) => {
                assert!(!errors.is_empty());
                for error in errors {
                    assert!(!text[error.span.clone()].contains(['\n', '\r']));
                    let before = text[..error.span.start].replace("\r\n", "\n");
                    assert_eq!(error.line, before.split(['\n', '\r']).count(), "{text}");
                }
                rejected += 1;
            }
        }
    }
    assert!(accepted > 100 && rejected > 100);
}

#[test]
fn imports_and_what_course_iloc_needs_round_trip() {
    let text = r#".iloc 1
.immediates course
.memory 70000 bytes
.data 69999 "x"
.passive "abc"
.passive ""

.routine main
L0: enter
    host "my env", f => r0, d1
    loadAI.word r0, -4 => r2
    loadAO.char r0, r2 => r3
    fall -> L1
L1: out "Sum: ", r3
    outputAI r0, -8
    end
"#;
    let program = parsed(text);
    assert_eq!(print(&program), text);
    assert_eq!((program.memory.pages, program.memory.bytes()), (2, 70_000));
    assert_eq!(
        program.routines.values().map(Routine::size).sum::<usize>(),
        5
    );
}
