//! Lists this folder's experiment files, so that a new study needs no other edit.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let mut entries = Vec::new();
    for entry in fs::read_dir(".")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".toml") && !name.starts_with('.') && name != "Cargo.toml" {
            let text =
                format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {name:?}))"#);
            entries.push(format!("File {{ name: {name:?}, text: {text} }},\n"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    let list = format!("&[\n{}]", entries.concat());
    fs::write(Path::new(&out).join("files.rs"), list)
}
