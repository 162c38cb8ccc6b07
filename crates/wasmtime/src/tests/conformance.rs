//! The WebAssembly specification's modules do under each allocator as they do in Wasmtime unaided.

use std::collections::BTreeMap;
use std::path::Path;

use spillway_alloc::Spec;
use spillway_ir::{Machine, MachineKind, Type, Weights};
use wasmtime::{Linker, Store, Trap, Val};
use wast::core::WastArgCore;
use wast::parser::{ParseBuffer, parse};
use wast::{Wast, WastArg, WastDirective, WastExecute, WastInvoke};

use super::{lowered, unaided, whole_machine};
use crate::guest::STACK_BYTES;
use crate::imports::bits_of;
use crate::trusted::MachineCode;

/// A module, and the calls that are made of it, each with whether it should trap.
struct Script<'a> {
    module: Vec<u8>,
    calls: Vec<(WastInvoke<'a>, bool)>,
}

/// The bits of each result that is a number.
type Outcome = Result<Vec<Option<(Type, u64)>>, Trap>;

#[test]
#[ignore = "needs the conformance files"]
fn conformance_modules_do_the_same_under_each_allocator() {
    let root = std::env::var_os("SPILLWAY_CONFORMANCE").expect("it names their folder");
    let mut calls = 0;
    for entry in Path::new(&root).join("wasm").read_dir().unwrap() {
        let file = entry.unwrap().path();
        if file
            .extension()
            .is_some_and(|extension| extension == "wast")
        {
            let text = std::fs::read_to_string(&file).unwrap();
            let buffer = ParseBuffer::new(&text).unwrap();
            for script in scripts(parse(&buffer).unwrap()) {
                check(&script, &file);
                calls += script.calls.len();
            }
        }
    }
    assert!(calls > 17_000, "{calls}");
}

fn check(script: &Script, file: &Path) {
    let expected = outcomes(unaided(&script.module), script);
    let traps = script.calls.iter().map(|&(_, traps)| traps);
    assert!(expected.iter().map(Result::is_err).eq(traps), "{file:?}");
    let (loaded, kind) = (lowered(&script.module), MachineKind::cranelift());
    for spec in Spec::serving(kind) {
        for machine in [whole_machine(), Machine::new(kind, 10).unwrap()] {
            let compiled = loaded.compile(&spec, machine, None, Weights::default());
            let compiled = compiled.unwrap_or_else(|error| panic!("{file:?}, {spec}: {error}"));
            assert!(
                outcomes(compiled.bytes().to_vec(), script) == expected,
                "{file:?}, {spec}"
            );
        }
    }
}

fn scripts(wast: Wast) -> Vec<Script> {
    let (mut scripts, mut named) = (Vec::new(), BTreeMap::new());
    for directive in wast.directives {
        let (call, traps) = match directive {
            WastDirective::Module(mut module) => {
                named.extend(module.name().map(|id| (id.name(), scripts.len())));
                scripts.push(Script {
                    module: module.encode().unwrap(),
                    calls: Vec::new(),
                });
                continue;
            }
            WastDirective::Invoke(call)
            | WastDirective::AssertReturn {
                exec: WastExecute::Invoke(call),
                ..
            } => (call, false),
            WastDirective::AssertExhaustion { call, .. }
            | WastDirective::AssertTrap {
                exec: WastExecute::Invoke(call),
                ..
            } => (call, true),
            _ => continue,
        };
        let script = call.module.map_or(scripts.len() - 1, |id| named[id.name()]);
        scripts[script].calls.push((call, traps));
    }
    scripts
}

fn outcomes(compiled: Vec<u8>, script: &Script) -> Vec<Outcome> {
    let module = crate::module::load(&MachineCode::checked(compiled)).unwrap();
    let (mut store, mut linker) = (
        Store::new(module.engine(), ()),
        Linker::new(module.engine()),
    );
    linker
        .define_unknown_imports_as_default_values(&mut store, &module)
        .unwrap();
    stacker::grow(2 * STACK_BYTES, || {
        let instance = linker.instantiate(&mut store, &module).unwrap();
        let outcome = |(call, _): &(WastInvoke, bool)| {
            let function = instance.get_func(&mut store, call.name).unwrap();
            let arguments = Vec::from_iter(call.args.iter().map(value));
            let mut results = vec![Val::I32(0); function.ty(&store).results().len()];
            let called = function.call(&mut store, &arguments, &mut results);
            called.map_err(|error| *error.downcast_ref::<Trap>().unwrap())?;
            Ok(results.iter().map(bits_of).collect())
        };
        script.calls.iter().map(outcome).collect()
    })
}

fn value(argument: &WastArg) -> Val {
    match argument {
        WastArg::Core(WastArgCore::I32(value)) => Val::I32(*value),
        WastArg::Core(WastArgCore::I64(value)) => Val::I64(*value),
        WastArg::Core(WastArgCore::F32(value)) => Val::F32(value.bits),
        WastArg::Core(WastArgCore::F64(value)) => Val::F64(value.bits),
        // The tests only pass a reference through, so any will do.
        _ => Val::ExternRef(None),
    }
}
