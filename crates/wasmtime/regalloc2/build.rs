//! Brings in the sources of the real regalloc2.
//!
//! Cargo allows one 0.15 in a build, so this crate cannot depend on the one that it replaces. An
//! older one would allocate differently, both for Cranelift and as Spillway's peer.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=upstream");
    let copy = PathBuf::from(env::var("OUT_DIR")?);
    copy_folder(&real_sources()?, &copy)?;
    // Included text can have no inner attributes, and export no macro for use by its path.
    edit(&copy.join("lib.rs"), "#![", "// #![")?;
    edit(&copy.join("index.rs"), "#[macro_export]", "")?;
    edit(
        &copy.join("lib.rs"),
        "mod index;",
        "mod index; use define_index;",
    )?;
    // `src/lib.rs` takes the entry point's name.
    Ok(edit(&copy.join("lib.rs"), "run_with_ctx", "run_unhooked")?)
}

fn edit(file: &Path, old: &str, new: &str) -> std::io::Result<()> {
    fs::write(file, fs::read_to_string(file)?.replace(old, new))
}

/// From the user's own registry, with the checksum of `upstream/Cargo.lock`.
fn real_sources() -> Result<PathBuf, Box<dyn Error>> {
    let output = Command::new(env::var("CARGO")?)
        .args([
            "metadata",
            "--locked",
            "--format-version=1",
            "--manifest-path=upstream/Cargo.toml",
        ])
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let real = packages.find(|package| package["name"] == "regalloc2");
    let manifest = real.and_then(|package| package["manifest_path"].as_str());
    Ok(Path::new(manifest.ok_or("Cargo lists no regalloc2")?).with_file_name("src"))
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        match entry.file_type()?.is_dir() {
            true => copy_folder(&entry.path(), &target)?,
            false => fs::write(target, fs::read(entry.path())?)?,
        }
    }
    Ok(())
}
