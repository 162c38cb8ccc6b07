//! The only unsafe code in Spillway: the two things that Wasmtime has to take on trust.

#![allow(unsafe_code)]

use wasmtime::{Config, Engine, Module};

/// With AVX2, BMI2 and FMA, which processors have had since 2013 to 2015. Functions start at a multiple
/// of `alignment` bytes, if that is more than Cranelift would choose.
pub(crate) fn target_x86_64_v3(config: &mut Config, alignment: u32) -> wasmtime::Result<()> {
    let system = if cfg!(target_os = "macos") {
        "apple-darwin"
    } else {
        "unknown-linux-gnu"
    };
    config.target(&format!("x86_64-{system}"))?;
    // SAFETY: one flag only moves functions. The other lets Cranelift use more instructions, and
    // Wasmtime refuses to load a module on a processor that lacks them.
    unsafe {
        config.cranelift_flag_set(
            "log2_min_function_alignment",
            &alignment.ilog2().to_string(),
        );
        config.cranelift_flag_enable("x86-64-v3");
    }
    Ok(())
}

/// A precompiled module that keeps to Wasmtime's sandbox.
pub(crate) struct MachineCode(Vec<u8>);

impl MachineCode {
    /// Tests aside, only `module.rs` calls this, with what Wasmtime has just compiled in this process.
    /// Each function's allocation is Cranelift's own, or has passed both our checker and regalloc2's.
    /// Any padding moves a register to itself, and any counters outlive the run and restore `rax`.
    pub(crate) fn checked(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn load(&self, engine: &Engine) -> wasmtime::Result<Module> {
        // SAFETY: see `checked`.
        unsafe { Module::deserialize(engine, &self.0) }
    }
}
