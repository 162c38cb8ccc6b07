//! Briggs and Torczon's sparse set: constant-time updates and clearing, iteration by members.

use crate::EntityRef;

#[derive(Clone, Debug)]
pub struct SparseSet<K> {
    members: Vec<K>,
    positions: Vec<u32>,
}

impl<K: EntityRef> SparseSet<K> {
    /// An empty set for keys below `universe`.
    pub fn new(universe: usize) -> Self {
        Self {
            members: Vec::new(),
            positions: vec![0; universe],
        }
    }

    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.members.get(self.positions[key.index()] as usize) == Some(&key)
    }

    /// Returns whether the key is new.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        let new = !self.contains(key);
        if new {
            self.positions[key.index()] = self.members.len() as u32;
            self.members.push(key);
        }
        new
    }

    /// Returns whether the key was a member.
    #[inline]
    pub fn remove(&mut self, key: K) -> bool {
        let member = self.contains(key);
        if member {
            let position = self.positions[key.index()];
            self.members.swap_remove(position as usize);
            if let Some(moved) = self.members.get(position as usize) {
                self.positions[moved.index()] = position;
            }
        }
        member
    }

    /// Makes `keys` the only members.
    pub fn reset(&mut self, keys: impl IntoIterator<Item = K>) {
        self.members.clear();
        for key in keys {
            self.insert(key);
        }
    }

    #[inline]
    pub fn members(&self) -> &[K] {
        &self.members
    }
}
