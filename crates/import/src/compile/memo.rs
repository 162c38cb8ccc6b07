//! Computes each key's value, or its failure, once, even if several threads ask for it together.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Result;

pub(super) struct Memo<K, V>(Mutex<FxHashMap<K, Arc<Cell<V>>>>);

type Cell<V> = OnceLock<Result<V>>;

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `compute` must not use rayon: its thread could then take up a task that waits for this key.
    pub(super) fn get(&self, key: K, compute: impl FnOnce() -> Result<V>) -> Result<V> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(key).or_default());
        drop(cells);
        cell.get_or_init(compute).clone()
    }
}
