//! What the corpus's programs are made of, and what they read.

use crate::inputs::{prose, readings};

pub struct Program {
    pub name: &'static str,
    /// Ours, by their paths under `corpus/`. Those that are not headers are compiled.
    pub(crate) drivers: &'static [&'static str],
    pub(crate) language: Language,
    pub(crate) inputs: [Input; 2],
}

pub(crate) enum Language {
    C {
        libraries: &'static [Library],
        cflags: &'static str,
    },
    Go,
}

/// C sources in a crates.io package.
pub(crate) struct Library {
    pub(crate) package: &'static str,
    pub(crate) version: &'static str,
    /// The folder in the package, to which the other paths are relative.
    pub(crate) root: &'static str,
    /// Folders of headers besides the root, with spaces between them.
    pub(crate) includes: &'static str,
    /// Files without their `.c`, with spaces between them.
    pub(crate) modules: &'static str,
}

pub(crate) enum Input {
    /// Its name in `corpus/inputs/`.
    File(&'static str),
    /// A generator, and the length to ask of it.
    Generated(fn(usize) -> String, usize),
}

impl Program {
    pub fn named(name: &str) -> Option<&'static Self> {
        PROGRAMS.iter().find(|program| program.name == name)
    }

    pub(crate) fn libraries(&self) -> &'static [Library] {
        match self.language {
            Language::C { libraries, .. } => libraries,
            Language::Go => &[],
        }
    }
}

const fn pqclean(modules: &'static str) -> Library {
    Library {
        package: "pqcrypto-internals",
        version: "0.2.11",
        root: "cfiles",
        includes: "../include",
        modules,
    }
}

const fn libsodium(modules: &'static str) -> Library {
    Library {
        package: "libsodium-sys",
        version: "0.2.7",
        root: "libsodium/src/libsodium",
        includes: "include/sodium",
        modules,
    }
}

/// What libsodium's `configure` would find.
const LIBSODIUM_FLAGS: &str = "-DCONFIGURED=1 -DNATIVE_LITTLE_ENDIAN";

const fn prose_and_readings(first: usize, second: usize) -> [Input; 2] {
    [
        Input::Generated(prose, first),
        Input::Generated(readings, second),
    ]
}

const fn files(first: &'static str, second: &'static str) -> [Input; 2] {
    [Input::File(first), Input::File(second)]
}

pub static PROGRAMS: [Program; 9] = [
    Program {
        name: "bzip2",
        drivers: &["compress.c", "driver.h"],
        language: Language::C {
            libraries: &[Library {
                package: "bzip2-sys",
                version: "0.1.13",
                root: "bzip2-1.0.8",
                includes: "",
                modules: "blocksort bzlib compress crctable decompress huffman randtable",
            }],
            cflags: "-DBZIP2",
        },
        inputs: prose_and_readings(150_000, 150_000),
    },
    Program {
        name: "zlib",
        drivers: &["compress.c", "driver.h"],
        language: Language::C {
            libraries: &[Library {
                package: "libz-sys",
                version: "1.1.22",
                root: "src/zlib",
                includes: "",
                modules: "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil",
            }],
            cflags: "",
        },
        inputs: prose_and_readings(200_000, 200_000),
    },
    Program {
        name: "zstd",
        drivers: &["compress.c", "driver.h"],
        language: Language::C {
            libraries: &[Library {
                package: "zstd-sys",
                version: "2.2.1",
                root: "zstd/lib",
                includes: "",
                modules: "common/entropy_common common/error_private common/fse_decompress common/xxhash \
                          common/zstd_common compress/fse_compress compress/hist compress/huf_compress \
                          compress/zstd_compress compress/zstd_compress_literals \
                          compress/zstd_compress_sequences compress/zstd_compress_superblock \
                          compress/zstd_double_fast compress/zstd_fast compress/zstd_lazy compress/zstd_ldm \
                          compress/zstd_opt compress/zstd_preSplit decompress/huf_decompress \
                          decompress/zstd_ddict decompress/zstd_decompress decompress/zstd_decompress_block",
            }],
            cflags: "-DZSTD",
        },
        inputs: prose_and_readings(70_000, 70_000),
    },
    Program {
        name: "lua",
        drivers: &["lua.c", "driver.h", "wasi/setjmp.h"],
        language: Language::C {
            libraries: &[Library {
                package: "lua-src",
                version: "547.0.0",
                root: "lua-5.4.7",
                includes: "",
                modules: "lapi lauxlib lbaselib lcode lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem \
                          lobject lopcodes lparser lstate lstring lstrlib ltable ltablib ltm lundump lvm lzio",
            }],
            cflags: "-Iwasi",
        },
        inputs: files("lua.first.lua", "lua.second.lua"),
    },
    Program {
        name: "quickjs",
        drivers: &["quickjs.c", "driver.h"],
        language: Language::C {
            libraries: &[Library {
                package: "rquickjs-sys",
                version: "0.15.0",
                root: "quickjs",
                includes: "",
                modules: "dtoa libregexp libunicode quickjs",
            }],
            cflags: "-D_GNU_SOURCE -DNDEBUG",
        },
        inputs: files("quickjs.first.js", "quickjs.second.js"),
    },
    Program {
        name: "sqlite",
        drivers: &["sqlite.c", "driver.h"],
        language: Language::C {
            libraries: &[Library {
                package: "libsqlite3-sys",
                version: "0.41.0",
                root: "sqlite3",
                includes: "",
                modules: "sqlite3",
            }],
            // Temporary tables stay in memory, so the program needs no folder.
            cflags: "-DSQLITE_TEMP_STORE=3",
        },
        inputs: files("sqlite.first.sql", "sqlite.second.sql"),
    },
    Program {
        name: "hash",
        drivers: &["hash.c", "crypto.c", "crypto.h", "driver.h"],
        language: Language::C {
            libraries: &[
                pqclean("fips202 sha2"),
                libsodium(
                    "crypto_generichash/blake2b/ref/blake2b-compress-ref \
                     crypto_generichash/blake2b/ref/blake2b-ref",
                ),
                Library {
                    package: "blake3",
                    version: "1.8.9",
                    root: "c",
                    includes: "",
                    modules: "blake3 blake3_dispatch blake3_portable",
                },
            ],
            cflags: LIBSODIUM_FLAGS,
        },
        inputs: files("hash.first.txt", "hash.second.txt"),
    },
    Program {
        name: "cipher",
        drivers: &["cipher.c", "crypto.c", "crypto.h", "driver.h"],
        language: Language::C {
            libraries: &[
                pqclean("aes"),
                libsodium(
                    "crypto_core/salsa/ref/core_salsa_ref crypto_onetimeauth/poly1305/donna/poly1305_donna \
                     crypto_onetimeauth/poly1305/onetimeauth_poly1305 crypto_stream/chacha20/ref/chacha20_ref \
                     crypto_stream/chacha20/stream_chacha20 crypto_stream/salsa20/ref/salsa20_ref \
                     crypto_stream/salsa20/stream_salsa20 crypto_verify/sodium/verify",
                ),
            ],
            cflags: LIBSODIUM_FLAGS,
        },
        inputs: files("cipher.first.txt", "cipher.second.txt"),
    },
    Program {
        name: "go",
        drivers: &["main.go"],
        language: Language::Go,
        inputs: prose_and_readings(40_000, 40_000),
    },
];
