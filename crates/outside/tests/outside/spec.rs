//! The WebAssembly specification's assertions, as imported, optimised, and after each allocator.
//!
//! A module's state lasts from one assertion to the next, so one start routine makes all of its
//! calls. Each expected trap gets a run of its own, after the calls that precede it.

use std::collections::BTreeMap;

use spillway_alloc::Spec;
use spillway_harness::{AllocatorInput, allocate_program};
use spillway_import::{Call, ImportError, Module, import_module};
use spillway_interp::{Cause, End, capture};
use spillway_ir::eval::ArithmeticTrap;
use spillway_ir::{Class, Machine, Op, Opcode, Program, Type, UnaryOp};
use wast::core::{NanPattern, WastArgCore, WastRetCore};
use wast::parser::{ParseBuffer, parse};
use wast::{Wast, WastArg, WastDirective, WastExecute, WastInvoke, WastRet};

use crate::conformance;

enum Expected<'a> {
    Anything,
    Values(Vec<WastRet<'a>>),
    Trap(&'a str),
}

struct Action<'a> {
    invoke: WastInvoke<'a>,
    expected: Expected<'a>,
    place: String,
}

/// A module, and what is done with it.
struct Script<'a> {
    module: Result<Module, ImportError>,
    actions: Vec<Action<'a>>,
}

#[test]
#[ignore = "needs the conformance files"]
fn every_assertion_passes_or_needs_an_unsupported_feature() {
    let (mut passed, mut skipped) = (0, BTreeMap::<String, usize>::new());
    for entry in conformance("wasm").read_dir().unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_none_or(|extension| extension != "wast") {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let buffer = ParseBuffer::new(&text).unwrap();
        for script in scripts(parse(&buffer).unwrap(), &file.display().to_string()) {
            let assertions = script
                .actions
                .iter()
                .filter(|action| !matches!(action.expected, Expected::Anything));
            match &script.module {
                Ok(module) => {
                    variants(module)
                        .iter()
                        .for_each(|module| run(module, &script.actions));
                    passed += assertions.count();
                }
                Err(ImportError::Unsupported { feature, .. }) => {
                    *skipped.entry(feature.to_string()).or_default() += assertions.count();
                }
                Err(error) => panic!("{}: {error}", file.display()),
            }
        }
    }
    skipped.retain(|_, assertions| *assertions > 0);
    println!("{passed} assertions pass; skipped: {skipped:?}");
    assert!(passed > 17_000 && skipped.values().sum::<usize>() < 250);
}

fn scripts<'a>(wast: Wast<'a>, file: &str) -> Vec<Script<'a>> {
    let (mut scripts, mut named) = (Vec::new(), BTreeMap::new());
    for directive in wast.directives {
        let place = format!("{file}, byte {}", directive.span().offset());
        let (invoke, expected) = match directive {
            WastDirective::Module(mut module) => {
                named.extend(module.name().map(|id| (id.name(), scripts.len())));
                let module = import_module(&module.encode().unwrap());
                scripts.push(Script {
                    module,
                    actions: Vec::new(),
                });
                continue;
            }
            WastDirective::Invoke(invoke) => (invoke, Expected::Anything),
            WastDirective::AssertReturn {
                exec: WastExecute::Invoke(invoke),
                results,
                ..
            } => (invoke, Expected::Values(results)),
            WastDirective::AssertTrap {
                exec: WastExecute::Invoke(invoke),
                message,
                ..
            }
            | WastDirective::AssertExhaustion {
                call: invoke,
                message,
                ..
            } => (invoke, Expected::Trap(message)),
            WastDirective::AssertReturn { .. } | WastDirective::AssertTrap { .. } => {
                panic!("{place} is no call")
            }
            _ => continue,
        };
        let script = invoke
            .module
            .map_or(scripts.len() - 1, |id| named[id.name()]);
        scripts[script].actions.push(Action {
            invoke,
            expected,
            place,
        });
    }
    scripts
}

/// The module after each allocator, as imported, and optimised.
pub(crate) fn variants(imported: &Module) -> Vec<Module> {
    let mut optimised = imported.clone();
    spillway_opt::prepare(&mut optimised.program, true);
    let on_models = Spec::all().map(|spec| {
        let machine = Machine::new(spec.entry().first_machine(), 8).unwrap();
        (spec, machine)
    });
    let allocated = on_models
        .chain(crate::on_real_machines())
        .map(|(spec, machine)| {
            let mut module = optimised.clone();
            let input = |_, routine| AllocatorInput::new("module", routine);
            module.program = allocate_program(&optimised.program, input, &spec, machine).unwrap();
            module
        });
    allocated
        .chain([imported.clone(), optimised.clone()])
        .collect()
}

fn run(module: &Module, actions: &[Action]) {
    let (mut calls, mut returning) = (Vec::new(), Vec::new());
    for action in actions {
        let routine = module.find(action.invoke.name).unwrap();
        calls.push(Call {
            routine,
            arguments: action.invoke.args.iter().map(bits).collect(),
        });
        if let Expected::Trap(message) = action.expected {
            let (execution, _) = capture(&module.clone().invoke(&calls), b"").unwrap();
            let End::Trap(trap) = execution.end else {
                panic!("{}: no trap", action.place)
            };
            assert!(
                spellings(&trap.cause)
                    .iter()
                    .any(|known| message.starts_with(known)),
                "{}: {trap}",
                action.place
            );
            calls.pop();
        } else {
            returning.push((action, module.program.routines[routine].results.len()));
        }
    }
    let (execution, output) = capture(&printing_bits(module.clone().invoke(&calls)), b"").unwrap();
    assert_eq!(
        execution.end,
        End::Exit(0),
        "{:?}",
        actions.first().map(|action| &action.place)
    );
    let output = String::from_utf8(output).unwrap();
    let mut printed = output.lines().map(|line| line.parse::<i64>().unwrap());
    for (action, results) in returning {
        let found: Vec<_> = printed.by_ref().take(results).collect();
        if let Expected::Values(expected) = &action.expected {
            let agree = found.len() == expected.len()
                && found
                    .iter()
                    .zip(expected)
                    .all(|(&found, expected)| fits(found, expected));
            assert!(agree, "{}: {found:?} is not {expected:?}", action.place);
        }
    }
}

/// Makes the start routine print floats as integers, which keeps a NaN's payload.
fn printing_bits(mut program: Program) -> Program {
    let start = &mut program.routines[program.start.unwrap()];
    let entry = start.entry();
    for mut op in std::mem::take(&mut start.blocks[entry].ops) {
        if let (Opcode::Builtin(_), &[value]) = (op.opcode, &op.uses[..])
            && value.ty.class() == Class::Float
        {
            op.uses[0] = start.fresh(if value.ty == Type::F32 {
                Type::I32
            } else {
                Type::I64
            });
            start.blocks[entry].ops.push(Op::new(
                Opcode::Unary(UnaryOp::Reinterpret),
                &[value],
                &op.uses,
            ));
        }
        start.blocks[entry].ops.push(op);
    }
    program
}

fn bits(argument: &WastArg) -> u64 {
    match argument {
        WastArg::Core(WastArgCore::I32(value)) => value.cast_unsigned().into(),
        WastArg::Core(WastArgCore::I64(value)) => value.cast_unsigned(),
        WastArg::Core(WastArgCore::F32(value)) => value.bits.into(),
        WastArg::Core(WastArgCore::F64(value)) => value.bits,
        _ => panic!("{argument:?}"),
    }
}

fn fits(found: i64, expected: &WastRet) -> bool {
    fn float<T>(bits: u64, pattern: &NanPattern<T>, exact: fn(&T) -> u64, quiet_nan: u64) -> bool {
        let sign = quiet_nan.next_power_of_two();
        match pattern {
            NanPattern::CanonicalNan => bits & !sign == quiet_nan,
            NanPattern::ArithmeticNan => bits & quiet_nan == quiet_nan,
            NanPattern::Value(value) => bits == exact(value),
        }
    }
    match expected {
        WastRet::Core(WastRetCore::I32(value)) => found == i64::from(*value),
        WastRet::Core(WastRetCore::I64(value)) => found == *value,
        WastRet::Core(WastRetCore::F32(pattern)) => float(
            (found as u32).into(),
            pattern,
            |value| value.bits.into(),
            0x7fc0_0000,
        ),
        WastRet::Core(WastRetCore::F64(pattern)) => {
            float(found as u64, pattern, |value| value.bits, 0x7ff8 << 48)
        }
        _ => panic!("{expected:?}"),
    }
}

/// What the specification calls it.
fn spellings(cause: &Cause) -> &'static [&'static str] {
    match cause {
        Cause::Explicit => &["unreachable"],
        Cause::Arithmetic(ArithmeticTrap::DivisionByZero) => &["integer divide by zero"],
        Cause::Arithmetic(ArithmeticTrap::Overflow) => &["integer overflow"],
        Cause::Arithmetic(ArithmeticTrap::NanToInteger) => &["invalid conversion to integer"],
        Cause::OutOfBounds => &["out of bounds memory access"],
        Cause::NoTableEntry(_) => &["undefined element", "uninitialized element"],
        Cause::WrongSignature(_) => &["indirect call type mismatch"],
        Cause::StackExhausted => &["call stack exhausted"],
        _ => &[],
    }
}
