fn main() -> std::process::ExitCode {
    spillway_wasmtime::install();
    spillway::main()
}
