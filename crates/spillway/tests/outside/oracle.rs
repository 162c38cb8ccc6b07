//! Demands of Spillway what wasmi does.

use crate::support::Folder;
use crate::wasi_host::under_wasmi;

/// Links `sources`, and gives what the program prints everywhere.
pub(crate) fn agree(folder: &Folder, sources: &str, input: &str) -> String {
    folder.ok(&format!("import {sources} -o program.wasm"));
    let expected = under_wasmi(&std::fs::read(folder.path("program.wasm")).unwrap(), input);
    let allocated =
        crate::allocators().flat_map(|flags| [8, 16].map(|k| format!("{flags} -k {k}")));
    for flags in allocated.chain(["--no-opt".to_owned(), String::new()]) {
        let outcome = folder.run(&format!("run program.wasm {flags}"), input);
        assert_eq!(
            (outcome.status, outcome.stdout),
            expected,
            "{flags}: {}",
            outcome.stderr
        );
    }
    // `compare` fails unless the output is the same, and each count is that of the run.
    folder.write("input", input);
    for (spec, machine) in crate::on_real_machines() {
        let flags = format!("-a {spec} --machine {} --format csv", machine.kind());
        folder.ok(&format!(
            "compare program.wasm --input input --no-store {flags}"
        ));
    }
    assert_eq!(expected.0, 0);
    expected.1
}
