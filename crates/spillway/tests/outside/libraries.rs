//! bzip2, zlib and Lua, from the C sources in their crates.io packages.

use crate::oracle::agree;
use crate::packages::{LUA_SCRIPT, lua, unpack};

fn text() -> String {
    (0..2000u64)
        .map(|n| format!("{} bottles, {} left\n", n * n % 977, n % 13))
        .collect()
}

#[test]
#[ignore = "needs clang and crates.io"]
fn bzip2_runs_as_under_wasmi() {
    let modules = "blocksort bzlib compress crctable decompress huffman randtable";
    let (folder, files) = unpack(
        "bzip2-sys/bzip2-1.0.8",
        modules,
        include_str!("../programs/compress.c"),
    );
    let printed = agree(&folder, &format!("{files} --cflags -DBZIP2"), &text());
    assert!(printed.ends_with("round trip: same\n"), "{printed}");
}

#[test]
#[ignore = "needs clang and crates.io"]
fn zlib_runs_as_under_wasmi() {
    let modules = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil";
    let (folder, files) = unpack(
        "libz-sys/src/zlib",
        modules,
        include_str!("../programs/compress.c"),
    );
    let printed = agree(&folder, &files, &text());
    assert!(printed.ends_with("round trip: same\n"), "{printed}");
}

#[test]
#[ignore = "needs clang and crates.io"]
fn lua_runs_as_under_wasmi() {
    let (folder, sources) = lua();
    let printed = agree(&folder, &sources, LUA_SCRIPT);
    assert!(printed.starts_with("168 primes"), "{printed}");
}
