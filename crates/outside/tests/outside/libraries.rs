//! bzip2, zlib and Lua, from the C sources in their crates.io packages.

use crate::oracle::agree;
use crate::packages::{LUA_SCRIPT, bzip2, lua, text, zlib};

#[test]
#[ignore = "needs clang and crates.io"]
fn bzip2_runs_as_under_wasmi() {
    let (folder, sources) = bzip2();
    let printed = agree(0, &folder, &sources, &text());
    assert!(printed.ends_with("round trip: same\n"), "{printed}");
}

#[test]
#[ignore = "needs clang and crates.io"]
fn zlib_runs_as_under_wasmi() {
    let (folder, sources) = zlib();
    let printed = agree(1, &folder, &sources, &text());
    assert!(printed.ends_with("round trip: same\n"), "{printed}");
}

#[test]
#[ignore = "needs clang and crates.io"]
fn lua_runs_as_under_wasmi() {
    let (folder, sources) = lua();
    let printed = agree(2, &folder, &sources, LUA_SCRIPT);
    assert!(printed.starts_with("168 primes"), "{printed}");
}
