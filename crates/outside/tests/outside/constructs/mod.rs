//! Each construct of WebAssembly behaves as it does under wasmi.

mod kernels;
mod numeric;
mod oracle;
mod programs;
mod random;

/// Runs `body` as `_start`, in a module with these other fields and a function to print each type.
fn agree(fields: &str, body: &str) -> oracle::Behaviour {
    let text = format!(
        r#"(module
        (import "spillway" "write_i32" (func $i32 (param i32)))
        (import "spillway" "write_i64" (func $i64 (param i64)))
        (import "spillway" "write_f64" (func $f64 (param f64)))
        {fields}
        (func $f32 (param f32) (call $f64 (f64.promote_f32 (local.get 0))))
        (func (export "_start") {body}))"#
    );
    oracle::agree(&wat::parse_str(&text).unwrap(), "42 2.5", &text)
}
