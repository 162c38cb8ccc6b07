//! Damaged inputs for the tests of readers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MUTANTS: usize = 5000;

/// Copies of `valid`, each with a few bytes changed, added or removed, or its end cut off.
pub(crate) fn mutants(valid: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    (0..MUTANTS).map(move |_| {
        let mut bytes = valid.to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len().max(1));
            match random.random_range(0..8) {
                0 => bytes.truncate(at),
                1 | 2 => bytes.insert(at, valid[random.random_range(0..valid.len())]),
                _ if bytes.is_empty() => {}
                3 => _ = bytes.remove(at),
                _ => bytes[at] = random.random(),
            }
        }
        bytes
    })
}
