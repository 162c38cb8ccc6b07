//! Demands of Spillway what wasmi does.

use spillway_alloc::Spec;
use spillway_ir::MachineKind;

use crate::support::Folder;
use crate::wasi_host::under_wasmi;

const TURNS: usize = 4;

/// Runs a module once with each set of flags, and gives what it prints every time.
pub(crate) fn runs_agree(folder: &Folder, module: &str, input: &str, runs: &[&str]) -> String {
    let expected = under_wasmi(&std::fs::read(folder.path(module)).unwrap(), input);
    assert_eq!(expected.0, 0, "{}", expected.1);
    for flags in runs {
        let outcome = folder.run(&format!("run {module} {flags}"), input);
        assert_eq!(
            (outcome.status, outcome.stdout),
            expected,
            "{flags}: {}",
            outcome.stderr
        );
    }
    expected.1
}

/// Links `sources`, and gives what the program prints everywhere.
pub(crate) fn agree(turn: usize, folder: &Folder, sources: &str, input: &str) -> String {
    folder.ok(&format!("import {sources} -o program.wasm"));
    let runs = [
        "--no-opt",
        "",
        "-a briggs -k 8",
        "-a engineered -k 16 --schedule ips --post-schedule",
    ];
    let printed = runs_agree(folder, "program.wasm", input, &runs);
    // `compare` fails unless the output is the same, and each count is that of the run.
    folder.write("input", input);
    // The programs take turns, so each allocator meets each machine in one of them.
    for (nth, kind) in MachineKind::all().into_iter().enumerate() {
        let is_model = kind.size().is_none();
        let specs =
            Spec::serving(kind).filter(|spec| !is_model || spec.entry().first_machine() == kind);
        let specs = specs.skip((turn + nth) % TURNS).step_by(TURNS);
        let flags = String::from_iter(specs.map(|mut spec| {
            spec.offer_budget(10).unwrap();
            format!(" -a {spec}")
        }));
        let k = if is_model {
            ["-k 8", "-k 16"][turn % 2]
        } else {
            ""
        };
        folder.ok(&format!(
            "compare program.wasm --input input --no-store --format csv --machine {kind} {k}{flags}"
        ));
    }
    printed
}
