//! Compiles a module with Wasmtime, while a hook answers for regalloc2.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use regalloc2::{HOOK, MachineEnv, Output, Problem, RegallocOptions};
use spillway_harness::native::NativeError;
use wasmtime::{Config, Engine};

use crate::counters::{markers, name_marker};
use crate::guest::STACK_BYTES;
use crate::routine::Function;
use crate::vcode::VCode;

pub(crate) const CACHE_LINE_BYTES: u32 = 64;

/// Where functions start.
#[derive(Clone, Copy)]
pub(crate) enum Alignment {
    Usual,
    CacheLine,
}

/// Wasmtime's defaults, for a fixed processor, so that counts are the same on every computer.
pub(crate) fn engine(alignment: Alignment) -> Result<&'static Engine, NativeError> {
    static ENGINES: LazyLock<[wasmtime::Result<Engine>; 2]> = LazyLock::new(|| {
        [1, CACHE_LINE_BYTES].map(|bytes| {
            let mut config = Config::new();
            config
                .max_wasm_stack(STACK_BYTES)
                .async_stack_size(2 * STACK_BYTES);
            crate::trusted::target_x86_64_v3(&mut config, bytes)?;
            Engine::new(&config)
        })
    });
    let engine = ENGINES[alignment as usize].as_ref();
    engine.map_err(|error| NativeError::Compile(format!("{error:#}")))
}

/// One call of regalloc2.
pub(crate) struct Recorded {
    pub(crate) vcode: VCode,
    pub(crate) environment: MachineEnv,
    pub(crate) listing: String,
    /// As in `wasm[0]::function[7]::main`, or `wasmtime_builtin_memory_grow`.
    pub(crate) symbol: String,
}

/// Every function of the module, and Wasmtime's own for it, in the order that they are compiled.
pub(crate) fn record(module: &[u8]) -> Result<Vec<Recorded>, NativeError> {
    let (bytes, mut all) = compile(
        module,
        Alignment::Usual,
        Vec::new(),
        |all: &mut Vec<Recorded>, problem, environment| {
            let vcode = VCode::new(problem);
            let answer = regalloc2::run(&vcode, environment, &RegallocOptions::default());
            let answer = answer.expect("Cranelift expects the same of regalloc2");
            // The hook is not told whose function this is, so the code is marked and its symbol looked up.
            let marked = crate::answer::with_moves(&answer, name_marker(&vcode, all.len()));
            all.push(Recorded {
                vcode,
                environment: environment.clone(),
                listing: format!("{problem:?}"),
                symbol: String::new(),
            });
            marked
        },
    )?;
    let file = object::File::parse(&bytes[..]).expect("Wasmtime writes ELF");
    let text = file
        .section_by_name(".text")
        .and_then(|it| it.data().ok())
        .unwrap_or_default();
    for symbol in file
        .symbols()
        .filter(|symbol| symbol.kind() == SymbolKind::Text)
    {
        let code = &text[symbol.address() as usize..][..symbol.size() as usize];
        // Only the prologue comes before it, so no constant of the program's can be taken for it.
        if let Some(function) = markers(code).next().and_then(|(_, nth)| all.get_mut(nth)) {
            function.symbol = symbol.name().unwrap_or_default().to_owned();
        }
    }
    Ok(all)
}

/// The module with these answers, each beside its function, in the order of [`record`].
pub(crate) fn replay(
    module: &[u8],
    alignment: Alignment,
    answers: Vec<(Arc<Function>, Output)>,
) -> Result<Vec<u8>, NativeError> {
    let (bytes, left) = compile(
        module,
        alignment,
        answers.into_iter(),
        |answers, problem, _| {
            let (function, answer) = answers
                .next()
                .expect("Wasmtime compiles the functions that it did before");
            // Another function's answer would break the sandbox.
            assert!(
                function.vcode == VCode::new(problem),
                "Cranelift selects the instructions that it did before"
            );
            answer
        },
    )?;
    assert_eq!(left.len(), 0, "every answer is asked for");
    Ok(bytes)
}

fn compile<State: 'static>(
    module: &[u8],
    alignment: Alignment,
    state: State,
    answer: fn(&mut State, &dyn Problem, &MachineEnv) -> Output,
) -> Result<(Vec<u8>, State), NativeError> {
    /// Takes the hook away, also if Cranelift panics.
    struct Unhook;
    impl Drop for Unhook {
        fn drop(&mut self) {
            HOOK.set(None);
        }
    }
    let state = Rc::new(RefCell::new(state));
    let shared = Rc::clone(&state);
    HOOK.set(Some(Box::new(move |problem, environment| {
        answer(&mut shared.borrow_mut(), problem, environment)
    })));
    let unhook = Unhook;
    let compiled = engine(alignment)?.precompile_module(module);
    drop(unhook);
    let bytes = compiled.map_err(|error| NativeError::Compile(format!("{error:#}")))?;
    Ok((
        bytes,
        Rc::into_inner(state)
            .expect("the hook is gone")
            .into_inner(),
    ))
}
