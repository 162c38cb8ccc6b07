//! Fortran 77: f2c makes C of it, which is linked with the runtime in `fortran/`.

use std::fs::{self, File};
use std::path::Path;

use super::runtime::RUNTIME;
use super::tool::Tool;
use super::{CompileError, Job, MAIN};

/// K&R C has no prototypes for old code's loosely typed calls to contradict. The rest enlarge
/// f2c's tables.
const F2C_FLAGS: [&str; 10] = [
    "-K", "-w", "-Nn20011", "-Ns10000", "-Nx5000", "-Nq5000", "-Nc200", "-NC1000", "-Nl2000",
    "-NL5000",
];
/// All the files are one unit by now, in which clang would inline what a Fortran compiler keeps apart.
const C_FLAGS: [&str; 5] = [
    "-w",
    "-std=gnu11",
    "-fno-inline-functions",
    "-fno-strict-aliasing",
    "-fwrapv",
];

impl Job<'_> {
    pub(super) fn fortran(&mut self, files: &[&Path]) -> Result<(), CompileError> {
        let folder = self.scratch.path().to_owned();
        for (name, text) in RUNTIME {
            fs::write(folder.join(name), text)?;
        }
        let (joined, translated) = (folder.join("fortran.f"), folder.join("fortran.c"));
        fs::write(&joined, join(files)?)?;
        let mut command = Tool::F2C.command();
        command.args(F2C_FLAGS).stdin(File::open(joined)?);
        for folder in files.iter().filter_map(|file| file.parent()) {
            command.arg(format!("-I{}", Path::new(".").join(folder).display()));
        }
        fs::write(&translated, Tool::F2C.run(&mut command)?)?;
        self.object(&translated, &C_FLAGS)
    }

    pub(super) fn fortran_runtime(&mut self) -> Result<(), CompileError> {
        let folder = self.scratch.path().to_owned();
        for (name, text) in RUNTIME {
            fs::write(folder.join(name), text)?;
        }
        let needs_main = self.defines(&["MAIN__"]) && !self.defines(&MAIN);
        for &(name, _) in RUNTIME.iter().filter(|(name, _)| name.ends_with(".c")) {
            if name != "main.c" || needs_main {
                self.object(
                    &folder.join(name),
                    &["-w", "-std=gnu11", "-fvisibility=hidden"],
                )?;
            }
        }
        Ok(())
    }
}

/// The files as one, since WebAssembly has no common symbols: only f2c can give a COMMON block the
/// largest of its declared sizes.
fn join(files: &[&Path]) -> std::io::Result<Vec<u8>> {
    let mut joined = Vec::new();
    for file in files {
        let name = file.to_string_lossy().replace(['"', '\n'], "?");
        joined.extend(format!("# 1 \"{name}\"\n").bytes());
        let bytes = fs::read(file)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        joined.extend(bytes.iter().filter(|&&byte| byte != b'\r'));
        joined.push(b'\n');
    }
    Ok(joined)
}
