//! Every point, from coarse to fine, so that a budget which ends early still spans the space.

use crate::{Point, Space, Strategy};

pub(crate) struct Grid {
    sizes: Vec<u32>,
    /// A power of two. This pass takes its multiples, less those that the last pass took.
    stride: u32,
    next: Option<Vec<u32>>,
}

impl Grid {
    pub(crate) fn new(space: &Space) -> Self {
        let sizes = space.sizes().to_vec();
        Self {
            stride: 1
                << sizes
                    .iter()
                    .max()
                    .and_then(|size| size.checked_ilog2())
                    .unwrap_or(0),
            next: (space.size() > 0).then(|| vec![0; sizes.len()]),
            sizes,
        }
    }

    fn after(&mut self, mut indices: Vec<u32>) -> Option<Vec<u32>> {
        loop {
            let stride = self.stride;
            let has_room = |at: &usize| self.sizes[*at] - indices[*at] > stride;
            let Some(at) = (0..indices.len()).rfind(has_room) else {
                self.stride = Some(stride / 2).filter(|&half| half > 0)?;
                indices.fill(0);
                continue;
            };
            indices[at] += stride;
            indices[at + 1..].fill(0);
            if indices.iter().any(|index| index & stride != 0) {
                return Some(indices);
            }
        }
    }
}

impl Strategy for Grid {
    fn ask(&mut self) -> Option<Point> {
        self.next.clone().map(Point::new)
    }

    fn tell(&mut self, _: u64) {
        self.next = self.next.take().and_then(|indices| self.after(indices));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_budget_gives_a_whole_coarser_grid() {
        let mut grid = Grid::new(&Space::new(vec![21, 21]));
        for _ in 0..6 * 6 {
            assert!(
                grid.ask()
                    .unwrap()
                    .indices()
                    .iter()
                    .all(|index| index % 4 == 0)
            );
            grid.tell(0);
        }
        assert_eq!(grid.ask().unwrap().indices(), [0, 2]);
    }
}
