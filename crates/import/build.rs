//! Lists the files of the Fortran runtime, so that the crate embeds them all.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=fortran");
    let mut names = Vec::new();
    for entry in fs::read_dir("fortran")? {
        names.extend(entry?.file_name().into_string());
    }
    names.retain(|name| {
        Path::new(name)
            .extension()
            .is_some_and(|extension| extension == "c" || extension == "h")
    });
    names.sort();
    let entries = names.iter().map(|name| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/fortran/\", {name:?}))),")
    });
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(
        folder.join("runtime.rs"),
        format!("&[{}]", String::from_iter(entries)),
    )
}
