//! Search spaces and their neighbourhoods (Peixotto 2008, §5.2).
//!
//! A space is a product of dimensions, each with a number of settings. Two points are neighbours
//! when they differ in exactly one dimension, and *adjacent* when they differ there by one.

use crate::random::Random;

/// One setting for each dimension of a [`Space`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point(Vec<u32>);

impl Point {
    pub fn new(indices: Vec<u32>) -> Self {
        Self(indices)
    }

    /// The index of the chosen setting in each dimension.
    pub fn indices(&self) -> &[u32] {
        &self.0
    }
}

/// Every combination of settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Space {
    sizes: Vec<u32>,
    /// Whether a dimension goes on past its last setting, for a strategy that steps there.
    open: Vec<bool>,
    scales: Vec<Vec<u32>>,
    starts: Vec<Point>,
}

/// A dimension, or one of its scales.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    dimension: usize,
    stride: u32,
    pub(crate) size: u32,
    /// Whether near settings are alike.
    pub(crate) is_ordered: bool,
}

impl Axis {
    pub(crate) fn get(self, point: &Point) -> u32 {
        point.0[self.dimension] / self.stride % self.size
    }

    pub(crate) fn set(self, point: &mut Point, setting: u32) {
        point.0[self.dimension] -= self.get(point) * self.stride;
        point.0[self.dimension] += setting * self.stride;
    }
}

impl Space {
    /// A space with `sizes[d]` settings in dimension `d`.
    ///
    /// With no dimensions it has one point; with a dimension of no settings it has none.
    pub fn new(sizes: Vec<u32>) -> Self {
        Self {
            open: vec![false; sizes.len()],
            scales: vec![Vec::new(); sizes.len()],
            starts: Vec::new(),
            sizes,
        }
    }

    /// Takes a flag for each dimension.
    #[must_use]
    pub fn with_open_ends(self, open: Vec<bool>) -> Self {
        Self { open, ..self }
    }

    /// Takes, for each dimension, the sizes of the ordered scales that it is the product of, with the
    /// one that varies fastest first. A dimension with none has settings in no order.
    #[must_use]
    pub fn with_scales(self, scales: Vec<Vec<u32>>) -> Self {
        Self { scales, ..self }
    }

    /// Takes points that are likely to be good, for a strategy that can use them.
    #[must_use]
    pub fn with_starts(self, starts: Vec<Point>) -> Self {
        Self { starts, ..self }
    }

    pub(crate) fn starts(&self) -> &[Point] {
        &self.starts
    }

    /// Those that leave a choice.
    pub(crate) fn axes(&self) -> Vec<Axis> {
        let mut axes = Vec::new();
        for (dimension, (size, scales)) in self.sizes.iter().zip(&self.scales).enumerate() {
            let (mut stride, is_ordered) = (1, !scales.is_empty());
            for &size in if is_ordered {
                scales
            } else {
                std::slice::from_ref(size)
            } {
                axes.extend((size > 1).then_some(Axis {
                    dimension,
                    stride,
                    size,
                    is_ordered,
                }));
                stride *= size;
            }
        }
        axes
    }

    /// Whether the point lies past no open end.
    pub(crate) fn contains(&self, point: &Point) -> bool {
        point
            .0
            .iter()
            .zip(&self.sizes)
            .all(|(index, size)| index < size)
    }

    /// The points that are one lower or one higher in one dimension.
    pub(crate) fn adjacent(&self, point: &Point) -> Vec<Point> {
        let mut all = Vec::new();
        for (dimension, &index) in point.0.iter().enumerate() {
            let exists = |&next: &u32| next < self.sizes[dimension] || self.open[dimension];
            for next in [index.checked_sub(1), index.checked_add(1)]
                .into_iter()
                .flatten()
                .filter(exists)
            {
                let mut indices = point.0.clone();
                indices[dimension] = next;
                all.push(Point(indices));
            }
        }
        all
    }

    /// How many settings each dimension has.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The number of points, or `u128::MAX` if there are more.
    pub fn size(&self) -> u128 {
        let sizes = self.sizes.iter().map(|&size| u128::from(size));
        sizes.fold(1, u128::saturating_mul)
    }

    /// The number of neighbours, which is the same for every point.
    pub fn neighbours(&self) -> u64 {
        if self.sizes.contains(&0) {
            return 0;
        }
        self.sizes.iter().map(|&size| u64::from(size - 1)).sum()
    }

    /// Draws each dimension uniformly. The space must not be empty.
    pub(crate) fn random_point(&self, random: &mut Random) -> Point {
        let draw = |&size: &u32| random.below(size.into()) as u32;
        Point(self.sizes.iter().map(draw).collect())
    }

    /// The neighbour at `rank` in the flat list of all of them, ordered by dimension, then setting.
    pub(crate) fn neighbour(&self, point: &Point, mut rank: u64) -> Point {
        debug_assert!(rank < self.neighbours());
        let mut indices = point.0.clone();
        for (index, &size) in indices.iter_mut().zip(&self.sizes) {
            let others = u64::from(size - 1);
            if rank < others {
                let setting = rank as u32;
                *index = setting + u32::from(setting >= *index);
                break;
            }
            rank -= others;
        }
        Point(indices)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// The dimensions of Table 5.1 for `k` registers.
    pub(crate) fn thesis_space(k: u32) -> Space {
        let locals = (k - 3) * ((k - 6) / 2 + 1);
        Space::new(vec![11, locals, 2, 2, 2, 4, 2, 2, 2, 2, 2, 4, 2, 5])
    }

    #[test]
    fn sizes_and_neighbours_are_those_of_table_5_2() {
        for (k, size, neighbours) in [
            (32, 182_927_360, 434),
            (24, 94_617_600, 238),
            (16, 35_143_680, 106),
            (8, 4_505_600, 38),
        ] {
            let space = thesis_space(k);
            assert_eq!((space.size(), space.neighbours()), (size, neighbours));
        }
    }

    #[test]
    fn extreme_spaces_have_sane_sizes() {
        let measure = |sizes: &[u32]| {
            let space = Space::new(sizes.to_vec());
            (space.size(), space.neighbours())
        };
        let max = u32::MAX;
        assert_eq!(measure(&[]), (1, 0));
        assert_eq!(measure(&[3, 0]), (0, 0));
        assert_eq!(measure(&[max; 5]), (u128::MAX, 5 * u64::from(max - 1)));
        assert_eq!(measure(&[max, max, max, max, max, 0]), (0, 0));
    }

    #[test]
    fn the_flat_list_holds_each_neighbour_once() {
        let space = Space::new(vec![3, 1, 4]);
        let point = Point::new(vec![1, 0, 3]);
        let list: Vec<_> = (0..space.neighbours())
            .map(|rank| space.neighbour(&point, rank).0)
            .collect();
        let expected = [[0, 0, 3], [2, 0, 3], [1, 0, 0], [1, 0, 1], [1, 0, 2]];
        assert_eq!(list, expected);
    }
}
