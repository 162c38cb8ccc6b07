//! Beside a Wasmtime that has the real regalloc2 and nothing of ours.

use std::process::Command;
use std::sync::Once;

use crate::executable;
use crate::support::Folder;

fn stock() -> Folder {
    static BUILD: Once = Once::new();
    BUILD.call_once(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--release", "--locked", "--target-dir"]);
        cargo.arg(executable().ancestors().nth(2).unwrap());
        let project = concat!(env!("CARGO_MANIFEST_DIR"), "/stock");
        assert!(cargo.current_dir(project).status().unwrap().success());
    });
    Folder::running(executable().with_file_name("stock-wasmtime"))
}

#[test]
#[ignore = "builds a crate"]
fn our_regalloc2_gives_the_module_of_stock_wasmtime() {
    let (ours, stock) = (Folder::new(), stock());
    for kernel in spillway_data::KERNELS {
        stock.write("in.wasm", kernel.wasm);
        stock.ok("compile in.wasm out.cwasm");
        ours.ok(&format!(
            "compile {} -a regalloc2 -o out.cwasm",
            kernel.name
        ));
        assert!(
            ours.files()["out.cwasm"] == stock.files()["out.cwasm"],
            "{}",
            kernel.name
        );
    }
}

#[test]
#[ignore = "builds a crate"]
fn stock_wasmtime_runs_what_compile_writes() {
    let folder = Folder::new();
    folder.write("features.wat", include_str!("../programs/features.wat"));
    folder.ok("compile features.wat -a best -o out.cwasm");
    assert_eq!(
        stock().ok(&format!("run {:?}", folder.path("out.cwasm"))),
        "0\n"
    );
}
