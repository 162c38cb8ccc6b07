//! Diouf's array-clustering allocator, reconstructed from his slides.
//!
//! A *cluster* is a stripe of memory, as large as the array that founded it. It holds *batches*
//! that do not interfere with each other. In order of decreasing benefit, an array joins the first
//! cluster where it fits: in the batch that it interferes with, or in one of its own. The clusters
//! that are worth most for their size are kept.
//!
//! Stripes waste room that MaxSize does not, so whatever else still fits is then kept too.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Candidate, Room, by_density};

/// An array tries only so many of the latest clusters, so that the work stays linear.
const MOST_TRIED: usize = 256;

struct Cluster {
    size: u64,
    /// By start: the end, and the sum of the sizes.
    batches: BTreeMap<usize, (usize, u64)>,
    members: Vec<usize>,
    benefit: u128,
}

/// What clustering needs of a candidate, so that the sorted ones lie together in memory.
struct Array {
    at: usize,
    hull: Range<usize>,
    size: u64,
    benefit: u64,
}

impl Cluster {
    /// An array that interferes with several batches makes them one.
    fn admit(&mut self, array: &Array) -> bool {
        let Range { start, end } = array.hull;
        let (mut hull, mut size) = (start..end, array.size);
        for (&first, &(last, own)) in self
            .batches
            .range(..end)
            .rev()
            .take_while(|(_, batch)| batch.0 > start)
        {
            (hull, size) = (hull.start.min(first)..hull.end.max(last), size + own);
            if size > self.size {
                return false;
            }
        }
        if size > self.size {
            return false;
        }
        self.batches
            .extract_if(hull.clone(), |_, _| true)
            .for_each(drop);
        self.batches.insert(hull.start, (hull.end, size));
        self.members.push(array.at);
        self.benefit += u128::from(array.benefit);
        true
    }
}

/// Whether each is in local memory.
pub(crate) fn clustering(candidates: &[Candidate], points: usize, capacity: u64) -> Vec<bool> {
    let arrays = candidates.iter().enumerate().map(|(at, it)| Array {
        at,
        hull: it.hull(),
        size: it.size,
        benefit: it.benefit,
    });
    let is_open = |array: &Array| array.size <= capacity && !candidates[array.at].is_required;
    let mut order = Vec::from_iter(arrays.filter(is_open));
    order.sort_by_key(|array| Reverse(array.benefit));
    let mut clusters = Vec::<Cluster>::new();
    for array in &order {
        let first = clusters.len().saturating_sub(MOST_TRIED);
        if !clusters[first..]
            .iter_mut()
            .any(|cluster| array.size <= cluster.size && cluster.admit(array))
        {
            let mut cluster = Cluster {
                size: array.size,
                batches: BTreeMap::new(),
                members: Vec::new(),
                benefit: 0,
            };
            cluster.admit(array);
            clusters.push(cluster);
        }
    }
    clusters
        .sort_by_cached_key(|cluster| Reverse((cluster.benefit << 40) / u128::from(cluster.size)));
    let (mut left, mut is_kept, mut room) = (
        capacity,
        vec![false; candidates.len()],
        Room::new(points, capacity),
    );
    for cluster in clusters {
        if let Some(rest) = left.checked_sub(cluster.size) {
            left = rest;
            cluster
                .members
                .into_iter()
                .for_each(|at| is_kept[at] = true);
        }
    }
    for candidate in candidates.iter().filter(|it| it.is_required) {
        room.admit(candidate);
    }
    for (candidate, is_kept) in candidates.iter().zip(&mut is_kept) {
        *is_kept = candidate.is_required || *is_kept && room.admit(candidate);
    }
    for at in by_density(candidates) {
        is_kept[at] = is_kept[at] || room.admit(&candidates[at]);
    }
    is_kept
}
