//! The allocator of `docs/plugins.md`, with the machine `cranelift`.

#[path = "../../spillway/examples/greedy.rs"]
mod greedy;

fn main() -> std::process::ExitCode {
    spillway_wasmtime::install();
    greedy::main()
}
