//! Every bundled program behaves as it does under wasmi.

mod oracle;

use spillway_data::KERNELS;

#[test]
fn kernels_print_and_exit_as_under_wasmi() {
    for kernel in KERNELS {
        for input in kernel.inputs {
            let (end, output) = oracle::agree(kernel.wasm, input, kernel.name);
            assert_eq!(end, Ok(0), "{} rejects its own answer", kernel.name);
            assert!(!output.is_empty(), "{} prints nothing", kernel.name);
        }
    }
}

#[test]
fn the_measured_routines_keep_their_names_and_run() {
    for kernel in KERNELS {
        let program = spillway_import::import(kernel.wasm).unwrap();
        let input = kernel.inputs[0].as_bytes();
        let (execution, _) = spillway_interp::capture(&program, input).unwrap();
        for name in kernel.routines {
            let entries = program
                .routine_named(name)
                .map(|id| execution.profile[id].entries);
            assert!(entries > Some(0), "{}: {name}", kernel.name);
        }
    }
}
