//! regalloc2, with a hook on the one function through which Cranelift calls it.

// They would be about the real crate's code.
#![allow(warnings, clippy::all)]

include!(concat!(env!("OUT_DIR"), "/lib.rs"));

/// A function to allocate. Cranelift's prints as assembly.
pub trait Problem: Function + core::fmt::Debug {}

impl<F: Function + core::fmt::Debug> Problem for F {}

/// Answers in regalloc2's place.
pub type Hook = alloc::boxed::Box<dyn FnMut(&dyn Problem, &MachineEnv) -> Output>;

std::thread_local! {
    pub static HOOK: core::cell::RefCell<Option<Hook>> = core::cell::RefCell::new(None);
}

/// Asks this thread's hook, or else regalloc2.
pub fn run_with_ctx<'a, F: Problem>(
    function: &F,
    environment: &MachineEnv,
    options: &RegallocOptions,
    context: &'a mut Ctx,
) -> Result<&'a Output, RegAllocError> {
    let answer = HOOK.with_borrow_mut(|hook| hook.as_mut().map(|hook| hook(function, environment)));
    match answer {
        Some(output) => {
            context.output = output;
            Ok(&context.output)
        }
        None => run_unhooked(function, environment, options, context),
    }
}
