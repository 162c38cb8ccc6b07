//! Linear scan (Poletto and Sarkar 1999), as a spiller: when the registers overflow, one of the
//! active intervals is spilled, everywhere.

use spillway_ir::EntityRef;

use super::problem::{Point, Segment, SpillProblem, Spills, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Victim {
    FurthestEnd,
    LeastWeight,
}

impl Victim {
    pub(super) const ALL: [Self; 2] = [Self::FurthestEnd, Self::LeastWeight];
}

pub(super) struct Scan<'a> {
    problem: &'a SpillProblem,
    intervals: Vec<Segment>,
    has_holes: bool,
}

impl<'a> Scan<'a> {
    pub(super) fn new(problem: &'a SpillProblem, has_holes: bool) -> Self {
        Self {
            intervals: problem.intervals(),
            problem,
            has_holes,
        }
    }

    /// The highest is spilled first, and of equals the one that became active last.
    #[inline]
    pub(super) fn rank(&self, rule: Victim, var: Var) -> (u64, Point) {
        let cheapness = match rule {
            Victim::FurthestEnd => 0,
            Victim::LeastWeight => !self.problem.costs[var],
        };
        (cheapness, self.intervals[var.index()].end)
    }

    /// What becomes active, in order of its start.
    pub(super) fn starts(&self) -> &[Segment] {
        if self.has_holes {
            &self.problem.segments
        } else {
            &self.intervals
        }
    }

    /// The one of [`Self::starts`] that a segment lies in.
    pub(super) fn around(&self, segment: Segment) -> Segment {
        if self.has_holes {
            segment
        } else {
            self.intervals[segment.var.index()]
        }
    }

    /// Adds to `spills` the variables of the highest `rank`, wherever too many are active.
    #[inline]
    pub(super) fn run<R: Ord>(
        &self,
        spills: Spills,
        registers: u32,
        rank: impl Fn(Var) -> R,
    ) -> Spills {
        self.run_choosing(spills, registers, |eligible, excess, spills| {
            for &var in highest(eligible, excess, &rank) {
                spills[var] = true;
            }
        })
    }

    /// `spill` is given the variables whose spilling would free a register, and how many of them
    /// must go. It spills at least one.
    #[inline]
    pub(super) fn run_choosing(
        &self,
        mut spills: Spills,
        registers: u32,
        mut spill: impl FnMut(&mut [Var], usize, &mut Spills),
    ) -> Spills {
        let problem = self.problem;
        let mut starts = self.starts();
        let (mut references, mut reserved) = (&problem.references[..], &problem.reserved[..]);
        let (mut active, mut eligible) = (Vec::<Segment>::new(), Vec::new());
        loop {
            let next = [
                starts.first().map(|it| it.start),
                references.first().map(|it| it.0),
                reserved.first().copied(),
            ];
            let point = next.into_iter().fold(Point::MAX, |least, next| {
                least.min(next.unwrap_or(Point::MAX))
            });
            if point == Point::MAX {
                return spills;
            }
            let begun = split_while(&mut starts, |segment| segment.start == point);
            active.extend(begun.iter().filter(|segment| !spills[segment.var]));
            let here = split_while(&mut references, |&(at, _)| at == point);
            let passing = here.iter().filter(|&&(_, var)| spills[var]).count();
            let room =
                registers as usize - passing - split_while(&mut reserved, |&at| at == point).len();
            if active.len() > room {
                active.retain(|segment| segment.end > point);
            }
            while active.len() > room {
                eligible.clear();
                let vars = active.iter().map(|segment| segment.var);
                eligible.extend(vars.filter(|&var| !here.contains(&(point, var))));
                let excess = active.len() - room;
                assert!(
                    excess <= eligible.len(),
                    "the registers are enough for any one operation"
                );
                spill(&mut eligible, excess, &mut spills);
                active.retain(|segment| !spills[segment.var]);
            }
        }
    }
}

/// The `count` of the highest rank, and of equals the last. A loop's header may bring any number
/// too many at once, so they are not searched for one by one.
#[inline]
pub(super) fn highest<R: Ord>(among: &mut [Var], count: usize, rank: impl Fn(Var) -> R) -> &[Var] {
    let first = if count == 1 {
        (0..among.len())
            .max_by_key(|&at| rank(among[at]))
            .unwrap_or(0)
    } else {
        among.sort_by_key(|&var| rank(var));
        among.len() - count
    };
    &among[first..][..count]
}

#[inline]
pub(super) fn split_while<'a, T>(list: &mut &'a [T], is_wanted: impl Fn(&T) -> bool) -> &'a [T] {
    let count = list.iter().take_while(|item| is_wanted(item)).count();
    list.split_off(..count).unwrap_or_default()
}
