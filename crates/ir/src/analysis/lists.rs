//! Many short lists in one allocation.

use std::marker::PhantomData;
use std::ops::{Index, Range};

use crate::EntityRef;

/// A list of `T` for each key.
#[derive(Clone, Debug)]
pub struct Lists<K, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<K>,
}

impl<K: EntityRef, T: Copy> Lists<K, T> {
    /// No lists yet. [`Self::push`] and [`Self::close`] add them in order of key.
    pub fn with_capacity(keys: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(keys + 1);
        starts.push(0);
        Self {
            starts,
            items: Vec::with_capacity(items),
            key: PhantomData,
        }
    }

    /// Adds an item to the list that is not yet closed.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Ends the next key's list.
    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    /// Groups `pairs` by key, keeping their order within each list.
    pub fn group(keys: usize, pairs: &[(K, T)]) -> Self {
        Self::group_all(keys, pairs.iter().copied())
    }

    /// As [`Self::group`], for pairs that are quicker to make twice than to keep.
    #[inline]
    pub fn group_all(keys: usize, pairs: impl DoubleEndedIterator<Item = (K, T)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let filler = pairs.clone().next();
        let mut items = filler.map_or(Vec::new(), |(_, item)| vec![item; total as usize]);
        pairs.rev().for_each(|(key, item)| {
            starts[key.index()] -= 1;
            items[starts[key.index()] as usize] = item;
        });
        Self {
            starts,
            items,
            key: PhantomData,
        }
    }

    /// All lists, end to end.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a key's list lies in [`Self::items`].
    #[inline]
    pub fn range(&self, key: K) -> Range<usize> {
        self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize
    }
}

impl<K: EntityRef, T: Copy> Index<K> for Lists<K, T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: K) -> &[T] {
        &self.items[self.range(key)]
    }
}

impl<K, T> Extend<T> for Lists<K, T> {
    #[inline]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.items.extend(items);
    }
}
