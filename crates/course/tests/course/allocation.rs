//! Random course programs behave the same in the simulator, in the interpreter, and in the
//! simulator again after every allocator, where they take just the counted operations.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::Spec;
use spillway_course::{Dialect, Flags, Reading, Simulator, parse, print, translate};
use spillway_interp::{End, capture};
use spillway_ir::{Machine, count, text, verify::verify};

use crate::simulate;

const FLAGS: &str = "-m 8192 -i 0 3 -8 100 7";
const SPILL_BASE: u32 = 4096;
const LABELS: u32 = 8;

/// `$` is any register, `#` a small number, `%` a word's offset and `?` a later label.
const OPERATIONS: [&str; 27] = [
    "add $, $ => $",
    "sub $, $ => $",
    "mult $, $ => $",
    "divI $, 3 => $",
    "rshift $, $ => $",
    "and $, $ => $",
    "orI $, # => $",
    "xor $, $ => $",
    "not $ => $",
    "cmp_LT $, $ => $",
    "cmp_EQ $, $ => $",
    "loadI # => $",
    "loadI # => $",
    "i2i $ => $",
    "i2i $ => $",
    "c2i $ => $",
    "rsubI $, # => $",
    "loadAI r_base, -% => $",
    "loadAO r_base, r_four => $",
    "cloadAI r_base, # => $",
    "storeAI $ => r_base, -%",
    "cstoreAO $ => r_base, r_four",
    "output %",
    "write $",
    "read => $",
    "out \"x \", $",
    "nop",
];

fn program(rng: &mut ChaCha8Rng) -> String {
    let mut lines = vec!["loadI 64 => r_base loadI 4 => r_four loadI 3 => r_fuel".to_owned()];
    for label in 0..LABELS {
        let mut block = vec![format!("L{label}:")];
        for _ in 0..*[0, 0, 1, 3, 9].choose(rng).unwrap() {
            let mut operation = || *OPERATIONS.choose(rng).unwrap();
            let (first, second) = (operation(), operation());
            block.push(match rng.random_range(0..8) {
                0 => format!(
                    "[{}; {}]",
                    first.replace("=> $", "=> r1"),
                    second.replace("=> $", "=> r2")
                ),
                _ => first.to_owned(),
            });
        }
        block.push(match rng.random_range(0..12) {
            0..3 => "cbr $ -> ?, ?".to_owned(),
            3 => "[addI r1, 1 => r1; cbr r1 -> ?, ?]".to_owned(),
            4 => "jumpI -> ?".to_owned(),
            5 if label > 4 => "halt".to_owned(),
            6..8 => format!(
                "subI r_fuel, 1 => r_fuel cmp_GT r_fuel, r0 => r_go cbr r_go -> L{}, ?",
                rng.random_range(0..=label)
            ),
            _ => String::new(),
        });
        let fill = |c| match c {
            '$' => format!("r{}", rng.random_range(1..10)),
            '#' => rng.random_range(-3..9).to_string(),
            '%' => (4 * rng.random_range(0..17)).to_string(),
            '?' => format!("L{}", rng.random_range(label + 1..=LABELS)),
            _ => c.to_string(),
        };
        lines.push(block.join("\n").chars().map(fill).collect());
    }
    lines.push(format!("L{LABELS}:"));
    lines.extend((1..rng.random_range(1..10)).map(|register| format!("write r{register}")));
    lines.join("\n")
}

#[test]
fn allocated_course_iloc_runs_the_same_in_the_counted_operations() {
    let input = "5 -2 0 9 ".repeat(200);
    let mut spilled = 0;
    for seed in 0..std::env::var("SPILLWAY_SEEDS").map_or(300, |n| n.parse().unwrap()) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (source, dialect) = (program(rng), Dialect::ALL.choose(rng).unwrap().1);
        let read = |text: &str| {
            parse(
                text,
                Reading {
                    dialect,
                    defines: &[],
                },
            )
            .unwrap_or_else(|e| panic!("{e:?}\n{text}"))
        };
        let listing = read(&source);
        let (expected, _) = simulate(&Simulator::default(), &listing, FLAGS, &input);

        let mut program = translate(
            &listing,
            FLAGS.parse::<Flags>().unwrap().memory(&[]).unwrap(),
        );
        verify(&program).unwrap();
        assert_eq!(
            text::print(&text::parse(&text::print(&program)).unwrap()),
            text::print(&program)
        );
        spillway_opt::prepare(&mut program, rng.random());
        let (execution, printed) = capture(&program, input.as_bytes()).unwrap();
        let printed = String::from_utf8_lossy(&printed)
            .trim_end()
            .replace('\n', " ");
        assert_eq!(
            (&printed, &execution.end),
            (&expected, &End::Exit(0)),
            "seed {seed}\n{source}"
        );

        let (id, routine) = program.routines.iter().next().unwrap();
        for spec in Spec::all() {
            let k = rng.random_range(4..9);
            let machine = Machine::new(spec.entry().first_machine(), k).unwrap();
            let lowered = spillway_alloc::lower(routine, machine).unwrap();
            let mut allocator = spec.entry().start(&lowered).unwrap();
            let allocation = allocator.allocate(spec.settings()).unwrap();
            let mut allocated = allocation.routine;
            spillway_opt::clean_up(&mut allocated, &machine);
            spillway_opt::share_slots(&mut allocated);
            spillway_check::check(
                allocation.reordered.as_ref().unwrap_or(routine),
                &allocated,
                &machine,
            )
            .unwrap();
            let counts = count(&allocated, &execution.profile[id]);
            if let Some(trial) = allocator.count(spec.settings(), &execution.profile[id]) {
                assert_eq!(trial, Ok(counts));
            }

            let text = print(&listing, &allocated, dialect, SPILL_BASE);
            let simulator = Simulator {
                registers: Some(k),
                trace: Some(&text),
                ..Simulator::default()
            };
            let (trace, totals) = simulate(&simulator, &read(&text), FLAGS, &input);
            let added = trace.matches("[nop]").count() + usize::from(allocated.slot_count() > 0);
            assert_eq!(
                totals.unwrap().operations,
                counts.ops + added as u64,
                "seed {seed}, {spec}\n{text}"
            );
            let untraced = Simulator {
                trace: None,
                ..simulator
            };
            assert_eq!(
                simulate(&untraced, &read(&text), FLAGS, &input).0,
                expected,
                "seed {seed}, {spec}\n{text}"
            );
            assert!(!text.contains("storeAO") && !text.contains("jumpI") && !text.contains("xorI"));
            spilled += u64::from(counts.loads > 0);
        }
    }
    assert!(spilled > 100);
}

#[test]
fn falling_into_a_label_and_off_the_end_count_nothing() {
    let listing =
        crate::listing("read => r1\nL1: subI r1, 1 => r1\ncbr r1 -> L1, L2\nL2: write r1");
    let mut program = translate(&listing, Flags::default().memory(&[]).unwrap());
    spillway_opt::prepare(&mut program, false);
    let (execution, _) = capture(&program, b"5").unwrap();
    assert_eq!(execution.counts.values().next().unwrap().ops, 1 + 5 * 2 + 1);
}

#[test]
fn a_damaged_program_is_refused_or_translates_validly() {
    let pieces = [
        "", "\n", "[", "]", ";", ":", "=>", "<-", "@n", "\"", "é", "-", "dis 4", "dcs 1 x", "r",
    ];
    let mut accepted = 0;
    for seed in 0..3000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut text = program(rng);
        let start = rng.random_range(0..text.len() - 4);
        text.replace_range(
            start..start + rng.random_range(0..4),
            pieces.choose(rng).unwrap(),
        );
        match parse(&text, Reading::default()) {
            Ok(listing) => {
                verify(&translate(&listing, Flags::default().memory(&[]).unwrap())).unwrap();
                accepted += 1;
            }
            Err(mistakes) => assert!(
                mistakes
                    .iter()
                    .all(|mistake| text.get(mistake.span.clone()).is_some())
            ),
        }
    }
    assert!((100..2900).contains(&accepted));
}
