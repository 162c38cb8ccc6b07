//! Every bundled program behaves as it does under wasmi.

use spillway_data::KERNELS;

use super::oracle;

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
