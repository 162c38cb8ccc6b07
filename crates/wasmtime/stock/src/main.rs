//! `compile IN OUT` precompiles a module for x86-64-v3. `run FILE` loads a precompiled one under
//! Wasmtime's default settings, and prints what its `main` returns.

#[path = "../../src/trusted.rs"]
mod trusted;

use std::fs;

use wasmtime::{Config, Engine, Instance, Store};

use crate::trusted::MachineCode;

fn main() -> wasmtime::Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["compile", input, output] => {
            let mut config = Config::new();
            trusted::target_x86_64_v3(&mut config, 1)?;
            let compiled = Engine::new(&config)?.precompile_module(&fs::read(input)?)?;
            fs::write(output, MachineCode::checked(compiled).bytes())?;
        }
        ["run", file] => {
            let mut store = Store::new(&Engine::default(), ());
            let module = MachineCode::checked(fs::read(file)?).load(store.engine())?;
            let instance = Instance::new(&mut store, &module, &[])?;
            let main = instance.get_typed_func::<(), i32>(&mut store, "main")?;
            println!("{}", main.call(&mut store, ())?);
        }
        _ => wasmtime::bail!("usage: compile IN OUT, or run FILE"),
    }
    Ok(())
}
