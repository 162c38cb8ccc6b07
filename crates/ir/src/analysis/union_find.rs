//! Disjoint sets.

use crate::EntityRef;

/// A partition of the keys below some bound. The least key names each set.
#[derive(Clone, Debug)]
pub struct UnionFind<K> {
    parents: Vec<K>,
}

impl<K: EntityRef> UnionFind<K> {
    pub fn new(keys: usize) -> Self {
        Self {
            parents: (0..keys).map(K::new).collect(),
        }
    }

    #[inline]
    pub fn find(&mut self, mut key: K) -> K {
        while self.parents[key.index()] != key {
            let grandparent = self.parents[self.parents[key.index()].index()];
            self.parents[key.index()] = grandparent;
            key = grandparent;
        }
        key
    }

    /// Joins two sets, and returns the name of the result.
    pub fn union(&mut self, a: K, b: K) -> K {
        let (a, b) = (self.find(a), self.find(b));
        let (root, child) = if a.index() < b.index() {
            (a, b)
        } else {
            (b, a)
        };
        self.parents[child.index()] = root;
        root
    }
}
