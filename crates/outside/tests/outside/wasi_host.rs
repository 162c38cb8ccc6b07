//! Runs a module under wasmi, with its own WASI.

use std::path::Path;

use wasmi::{Engine, Linker, Module, Store};
use wasmi_wasi::wasi_common::pipe::{ReadPipe, WritePipe};
use wasmi_wasi::{Dir, WasiCtxBuilder, add_to_linker, ambient_authority};

/// The exit status and stdout.
pub(crate) fn under_wasmi(wasm: &[u8], input: impl AsRef<[u8]>) -> (i32, String) {
    under_wasmi_in(wasm, input, None)
}

/// The same with a working folder, which the program really changes.
pub(crate) fn under_wasmi_in(
    wasm: &[u8],
    input: impl AsRef<[u8]>,
    folder: Option<&Path>,
) -> (i32, String) {
    let engine = Engine::default();
    let output = WritePipe::new_in_memory();
    let mut builder = WasiCtxBuilder::new();
    builder
        .stdin(Box::new(ReadPipe::from(input.as_ref())))
        .stdout(Box::new(output.clone()));
    if let Some(folder) = folder {
        let folder = Dir::open_ambient_dir(folder, ambient_authority()).unwrap();
        builder.preopened_dir(folder, "/").unwrap();
    }
    let mut store = Store::new(&engine, builder.arg("program").unwrap().build());
    let mut linker = Linker::new(&engine);
    add_to_linker(&mut linker, |context| context).unwrap();
    let instance = linker
        .instantiate_and_start(&mut store, &Module::new(&engine, wasm).unwrap())
        .unwrap();
    let ran = instance
        .get_typed_func::<(), ()>(&store, "_start")
        .unwrap()
        .call(&mut store, ());
    let status = ran.map_or_else(
        |error| error.i32_exit_status().expect("it does not trap"),
        |()| 0,
    );
    drop((store, builder));
    (
        status,
        String::from_utf8(output.try_into_inner().unwrap().into_inner()).unwrap(),
    )
}
