//! The C sources that some crates.io packages carry.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::Folder;

const MANIFEST: &str = r#"
[package]
name = "sources"
version = "0.0.0"
edition = "2021"

[lib]
path = "lib.rs"

[workspace]

[dependencies]
bzip2-sys = "=0.1.13"
libz-sys = "=1.1.22"
lua-src = "=547.0.0"
"#;

static VENDORED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sources");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Cargo.toml"), MANIFEST).unwrap();
    std::fs::write(folder.join("lib.rs"), "").unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    let fetched = cargo
        .args(["vendor", "--respect-source-config"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(
        fetched.status.success(),
        "{}",
        String::from_utf8_lossy(&fetched.stderr)
    );
    folder.join("vendor")
});

/// A folder with a package's files and a driver, and the names of the files to compile.
fn unpack(package: &str, modules: &str, driver: &str) -> (Folder, String) {
    let folder = Folder::new();
    for entry in VENDORED
        .join(package)
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
    {
        if entry.path().is_file() {
            std::fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
        }
    }
    folder.write("driver.c", driver);
    let files = modules
        .split_whitespace()
        .map(|module| format!(" {module}.c"));
    (
        folder,
        files.fold("driver.c".to_owned(), |all, file| all + &file),
    )
}

const COMPRESS: &str = include_str!("../programs/compress.c");

/// A folder with a program that compresses its stdin and expands it again, and the words that compile it.
pub(crate) fn bzip2() -> (Folder, String) {
    let modules = "blocksort bzlib compress crctable decompress huffman randtable";
    let (folder, files) = unpack("bzip2-sys/bzip2-1.0.8", modules, COMPRESS);
    (folder, files + " --cflags -DBZIP2")
}

/// As [`bzip2`].
pub(crate) fn zlib() -> (Folder, String) {
    let modules = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil";
    unpack("libz-sys/src/zlib", modules, COMPRESS)
}

/// Something to compress.
pub(crate) fn text() -> String {
    (0..2000u64)
        .map(|n| format!("{} bottles, {} left\n", n * n % 977, n % 13))
        .collect()
}

pub(crate) const LUA_SCRIPT: &str = include_str!("../programs/script.lua");

/// A folder with an interpreter that runs its stdin, and the words that compile it.
pub(crate) fn lua() -> (Folder, String) {
    let modules = "lapi lauxlib lbaselib lcode lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem lobject \
                   lopcodes lparser lstate lstring lstrlib ltable ltablib ltm lundump lvm lzio";
    let (folder, files) = unpack(
        "lua-src/lua-5.4.7",
        modules,
        include_str!("../programs/lua.c"),
    );
    // WASI has no setjmp, so an error in a script is fatal.
    let no_setjmp =
        "#define LUAI_THROW(L, c) abort()\n#define LUAI_TRY(L, c, a) a\n#define luai_jmpbuf int\n";
    folder.write("setjmp.h", no_setjmp);
    (folder, files + " --cflags -I.")
}
