//! The only unsafe code in Spillway: the three things that Wasmtime has to take on trust.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use spillway_interp::RunError;
use wasmtime::{Config, Module, Store};

use crate::compile::engine;
use crate::guest::{Limiter, Services};

/// With AVX2, BMI2 and FMA, which processors have had since 2013 to 2015.
pub(crate) fn target_x86_64_v3(config: &mut Config) -> wasmtime::Result<()> {
    let system = if cfg!(target_os = "macos") {
        "apple-darwin"
    } else {
        "unknown-linux-gnu"
    };
    config.target(&format!("x86_64-{system}"))?;
    // SAFETY: the flag only lets Cranelift use more instructions, and Wasmtime refuses to load a
    // module on a processor that lacks them.
    unsafe { config.cranelift_flag_enable("x86-64-v3") };
    Ok(())
}

/// A precompiled module that keeps to Wasmtime's sandbox.
pub(crate) struct MachineCode(Vec<u8>);

impl MachineCode {
    /// Only `module.rs` calls this, with what Wasmtime has just compiled in this process. Each
    /// function's allocation is Cranelift's own, or has passed both our checker and regalloc2's. Any
    /// padding moves a register to itself, and any counters outlive the run and restore `rax`.
    pub(crate) fn checked(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn load(&self) -> Result<Module, RunError> {
        let engine = engine().map_err(|error| RunError::Native(error.to_string()))?;
        // SAFETY: see `checked`. The bytes never come from a file.
        let module = unsafe { Module::deserialize(engine, &self.0) };
        module.map_err(|error| {
            RunError::Native(format!(
                "this computer cannot run code for x86-64-v3 ({error:#}); estimate with --static"
            ))
        })
    }
}

/// A store's data. Wasmtime wants it to borrow nothing, but a run borrows its streams.
pub(crate) struct StoreData {
    services: NonNull<dyn Services>,
    pub(crate) limiter: Limiter,
}

impl StoreData {
    pub(crate) fn services(&mut self) -> &mut dyn Services {
        // SAFETY: `with_store` holds the only borrow of them for as long as the store exists.
        unsafe { self.services.as_mut() }
    }
}

/// Lends `work` a store, whose data leads to `services`.
pub(crate) fn with_store<T>(
    module: &Module,
    services: &mut dyn Services,
    limiter: Limiter,
    work: impl FnOnce(wasmtime::StoreContextMut<StoreData>) -> T,
) -> T {
    // SAFETY: this changes only a lifetime. The store is dropped here, and `guest.rs` makes one at a
    // time on a thread, so its data is never exchanged with another's.
    let services = unsafe {
        std::mem::transmute::<NonNull<dyn Services + '_>, NonNull<dyn Services>>(NonNull::from(
            services,
        ))
    };
    let mut store = Store::new(module.engine(), StoreData { services, limiter });
    store.limiter(|data| &mut data.limiter);
    work(wasmtime::AsContextMut::as_context_mut(&mut store))
}
