//! One of several processes' parts of the work.
//!
//! Every shard lists all the work and divides it in the same way, so none has to talk to another.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::fmt;
use std::str::FromStr;

use crate::digest::Digest;

/// Written `I/N`, with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "give I/N, with I from 1 to N and N at most {}, as in 2/8",
    Shard::MOST
)]
pub struct BadShard;

impl Shard {
    pub const MOST: u32 = 10_000;
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (index, count) = text.split_once('/').ok_or(BadShard)?;
        match (index.trim().parse(), count.trim().parse()) {
            (Ok(index @ 1..), Ok(count @ ..=Self::MOST)) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(BadShard),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Who does each unit of work. It remembers earlier experiments, since studies share units.
#[derive(Debug)]
pub(crate) struct Partition {
    own: u32,
    /// Each shard's work so far, with its index.
    loads: BinaryHeap<Reverse<(u64, u32)>>,
    owners: HashMap<Digest, u32>,
}

impl Partition {
    pub(crate) fn new(shard: Shard) -> Self {
        Self {
            own: shard.index,
            loads: (1..=shard.count).map(|index| Reverse((0, index))).collect(),
            owners: HashMap::new(),
        }
    }

    /// The largest unit goes first, each to the shard with the least. A unit may be listed in parts.
    pub(crate) fn assign(&mut self, units: impl IntoIterator<Item = (Digest, u64)>) {
        let mut new = HashMap::new();
        for (nth, (key, work)) in units
            .into_iter()
            .enumerate()
            .filter(|it| !self.owners.contains_key(&it.1.0))
        {
            let (total, _) = new.entry(key).or_insert((0, nth));
            *total = work.saturating_add(*total);
        }
        let mut new = Vec::from_iter(new);
        new.sort_unstable_by_key(|&(_, (work, nth))| (Reverse(work), nth));
        for (key, (work, _)) in new {
            let mut least = self.loads.peek_mut().expect("there is a shard");
            let Reverse((load, index)) = &mut *least;
            *load = load.saturating_add(work.max(1));
            self.owners.insert(key, *index);
        }
    }

    /// The same in all shards that have seen the same programs, inputs and series.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.owners
            .iter()
            .fold(0, |all, owned| all ^ Digest::of(owned).low_bits())
    }

    pub(crate) fn owns(&self, unit: Digest) -> bool {
        self.owners.get(&unit) == Some(&self.own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_has_one_owner_and_loads_differ_by_at_most_the_largest() {
        let units = Vec::from_iter((1..=200u64).map(|n| (Digest::of(n), n * n % 97 + 1)));
        let shares = Vec::from_iter((1..=7).map(|index| {
            let mut partition = Partition::new(Shard { index, count: 7 });
            // A second experiment has half of its units in common with the first.
            partition.assign(units[..150].iter().copied());
            partition.assign(units[100..].iter().copied());
            Vec::from_iter(units.iter().filter(|unit| partition.owns(unit.0)))
        }));
        assert!(
            units
                .iter()
                .all(|unit| shares.iter().filter(|share| share.contains(&unit)).count() == 1)
        );
        let loads = shares
            .iter()
            .map(|share| share.iter().map(|unit| unit.1).sum::<u64>());
        assert!(loads.clone().max().unwrap() - loads.min().unwrap() <= 97);
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { index: 2, count: 8 }));
        for text in ["0/8", "9/8", "1/0", "3", "a/b", "-1/2", "1/10001"] {
            assert_eq!(text.parse::<Shard>(), Err(BadShard), "{text}");
        }
    }
}
