//! Hashes that stand for content in the store.

use std::fmt;
use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader};

use sha2::{Digest as _, Sha256};
use spillway_ir::{EntityRef, Routine, text};
use xxhash_rust::xxh3::Xxh3;

/// 128 bits of XXH3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digest(u128);

impl Digest {
    /// Comparable only within one build, since `Hash` promises no more.
    pub(crate) fn of(value: impl Hash) -> Self {
        let mut hasher = Xxh3::new();
        value.hash(&mut hasher);
        Self(hasher.digest128())
    }

    pub(crate) fn of_executable() -> io::Result<Self> {
        // Linux gives the running image, even after a rebuild has replaced the file.
        let file =
            File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
        let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 18, file), Xxh3::new());
        while let chunk @ [_, ..] = reader.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        Ok(Self(hasher.digest128()))
    }

    pub(crate) fn low_bits(self) -> u64 {
        self.0 as u64
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Feeds in a routine's operations and edges as text, which is the same in every build.
pub(crate) fn hash_code(routine: &Routine, hash: &mut Sha256) {
    for block in routine.blocks.values() {
        block
            .ops
            .iter()
            .for_each(|op| hash.update(text::print_op(op)));
        block
            .targets()
            .for_each(|target| hash.update(format!(" {}\n", target.index())));
    }
}
