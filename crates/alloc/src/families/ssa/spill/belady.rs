//! Braun and Hack's spiller ("Register Spilling and Live-Range Splitting for SSA-Form Programs",
//! 2009): Belady's MIN in each block, with a choice of what the block starts with.
//!
//! An eviction takes a whole piece, so a value leaves its register just after its last reference, or
//! before the block. It writes no code, and only says who holds the registers at tight points.

use std::cmp::Reverse;
use std::ops::Range;

use spillway_ir::{BlockId, EntityRef, Routine, SecondaryMap, VReg};

use super::eviction::{Rank, Ranking};
use super::next_use::NextUses;
use super::{Hold, Problem};
use crate::families::ssa::demands::Role;
use crate::shared::flow::Weight;

/// For more evictions at one point, sorting is quicker than a search for each.
const MOST_SEARCHES: i32 = 4;

#[derive(Clone)]
struct Piece {
    variable: VReg,
    points: Range<u32>,
    /// At the last point where something had to go.
    rank: Rank,
}

pub(super) struct Choice {
    /// In the order of the flow.
    pub(super) holds: Vec<Hold>,
    /// By variable.
    pub(super) is_evicted: Vec<bool>,
}

pub(super) struct Belady<'a> {
    problem: &'a Problem<'a>,
    /// `None` if every value fits everywhere.
    next_uses: Option<NextUses<'a>>,
    /// By loop header, the most by which the values in the loop exceed the capacity, and the loop's end.
    loops: SecondaryMap<BlockId, (i32, u32)>,
    /// The variables in registers at the ends of the finished blocks.
    leaving: Vec<VReg>,
    tails: SecondaryMap<BlockId, Option<Range<usize>>>,
    /// The pieces of the block in hand that hold a register, and have not ended long ago.
    working_set: Vec<Piece>,
    /// By variable: whether its latest piece is held, and the frequency of the ways in that hold it.
    is_held: Vec<bool>,
    arriving: Vec<Weight>,
    ranking: Ranking<'a>,
    /// By variable, its latest hold.
    latest: Vec<u32>,
    is_recording: bool,
    choice: Choice,
}

impl<'a> Belady<'a> {
    pub(super) fn new(problem: &'a Problem<'a>) -> Self {
        let (routine, context, pressure): (&Routine, _, _) =
            (problem.routine, problem.context, problem.pressure);
        let variables = routine.vregs.len();
        let (mut loops, mut store_costs) = (
            SecondaryMap::with_default((i32::MIN, 0)),
            vec![0; variables],
        );
        let is_overfull = context
            .flow
            .order
            .iter()
            .any(|&block| pressure.blocks[block].excess > 0);
        for &block in context.flow.order.iter().rev().filter(|_| is_overfull) {
            let (excess, end) = loops[block];
            loops[block] = (
                excess.max(pressure.blocks[block].excess),
                end.max(context.extents[block].end),
            );
            if let Some(header) = context.flow.loops.enclosing(block) {
                loops[header] = (
                    loops[header].0.max(loops[block].0),
                    loops[header].1.max(loops[block].1),
                );
            }
            for definition in pressure
                .references_in(block)
                .iter()
                .filter(|it| !it.role.is_use())
            {
                store_costs[definition.variable.index()] += context.extents[block].frequency;
            }
        }
        Self {
            problem,
            next_uses: is_overfull.then(|| NextUses::new(routine, context, pressure)),
            loops,
            leaving: Vec::new(),
            tails: SecondaryMap::with_capacity(routine.blocks.len()),
            working_set: Vec::new(),
            is_held: vec![false; variables],
            arriving: vec![0; variables],
            ranking: Ranking {
                problem,
                store_costs,
            },
            latest: vec![u32::MAX; variables],
            is_recording: true,
            choice: Choice {
                holds: Vec::new(),
                is_evicted: vec![false; variables],
            },
        }
    }

    /// It gives only the holds in the blocks that are `wanted`.
    pub(super) fn run(mut self, wanted: impl Fn(BlockId) -> bool) -> Choice {
        let Problem {
            context, pressure, ..
        } = *self.problem;
        for &block in &context.flow.order {
            let extent = context.extents[block];
            self.is_recording = wanted(block);
            if self.next_uses.is_none() {
                // Nothing is ever evicted, so blocks do not depend on one another.
                if !pressure.tight(extent.head..extent.end).is_empty() {
                    pressure
                        .live_in(block)
                        .iter()
                        .for_each(|it| self.take(it.variable, extent.head..it.until));
                    self.walk(block);
                }
                continue;
            }
            self.enter(block);
            self.walk(block);
        }
        self.choice
    }

    fn enter(&mut self, block: BlockId) {
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *self.problem;
        let (head, mut all) = (context.extents[block].head, 0);
        let ways = context.flow.cfg.incoming(block).iter();
        let finished = ways.filter_map(|way| Some((way, self.tails[way.from].clone()?)));
        for live in pressure.live_in(block) {
            (
                self.arriving[live.variable.index()],
                self.is_held[live.variable.index()],
            ) = (0, false);
        }
        for (way, tail) in finished {
            let edge = &routine.blocks[way.from].successors[way.index as usize];
            let frequency = context.frequencies.edge(edge).max(1);
            self.leaving[tail]
                .iter()
                .for_each(|variable| self.arriving[variable.index()] += frequency);
            all += frequency;
        }
        if context.flow.loops.is_header(block) {
            return self.enter_loop(block);
        }
        let least = (all * Weight::from(context.options.join_percent)).max(1);
        for live in pressure.live_in(block) {
            match 100 * self.arriving[live.variable.index()] >= least {
                true => self.take(live.variable, head..live.until),
                false => self.choice.is_evicted[live.variable.index()] = true,
            }
        }
    }

    /// It starts with the values that the loop uses, and of those that only live through it, as many
    /// as fit all the way.
    fn enter_loop(&mut self, header: BlockId) {
        let Problem {
            context,
            pressure,
            file,
            ..
        } = *self.problem;
        let (head, (mut excess, end)) = (context.extents[header].head, self.loops[header]);
        let mut passing = Vec::new();
        for at in pressure.blocks[header].live_ins.clone() {
            let live = pressure.live_ins[at];
            if self.problem.is_referred_to(live.variable, head..end) {
                self.take(live.variable, head..live.until);
            } else if self.arriving[live.variable.index()] == 0 {
                self.choice.is_evicted[live.variable.index()] = true;
                excess -= i32::from(file.width(live.variable));
            } else {
                let distance = self
                    .next_uses
                    .as_ref()
                    .map_or(0.0, |all| all.distance_at_head(at));
                passing.push((Rank::default(), live, distance));
            }
        }
        if excess > 0 {
            let candidates = passing.iter_mut();
            let candidates =
                candidates.map(|(rank, live, distance)| (rank, live.variable, *distance));
            self.ranking.rank(header, candidates);
            passing.sort_by_key(|&(rank, ..)| Reverse(rank));
        }
        for (_, live, _) in passing {
            if excess > 0 {
                excess -= i32::from(file.width(live.variable));
                self.evict(live.variable);
            } else {
                self.take(live.variable, head..live.until);
            }
        }
    }

    fn walk(&mut self, block: BlockId) {
        let Problem {
            context, pressure, ..
        } = *self.problem;
        let extent = context.extents[block];
        let mut references = pressure.references_in(block).iter().peekable();
        let mut is_focused = false;
        let contested = if pressure.blocks[block].excess > 0 {
            extent.head..extent.end
        } else {
            0..0
        };
        for point in contested.map(Some).chain([None]) {
            while let Some(reference) =
                references.next_if(|it| point.is_none_or(|point| it.point <= point))
            {
                let is_held = match reference.role {
                    Role::Argument | Role::UseAnywhere => self.is_held[reference.variable.index()],
                    role => role != Role::OnStack,
                };
                self.is_held[reference.variable.index()] = is_held;
                if is_held {
                    self.take(reference.variable, reference.piece());
                }
            }
            if let Some(point) = point
                && let Some(tight) = pressure.tight(point..point + 1).next()
            {
                self.limit(
                    pressure.capacity[tight as usize],
                    point,
                    block,
                    &mut is_focused,
                );
            }
        }
        let first = self.leaving.len();
        for at in 0..self.working_set.len() {
            let piece = self.working_set[at].clone();
            self.leaving
                .extend((piece.points.end == extent.end).then_some(piece.variable));
            self.record(piece);
        }
        self.working_set.clear();
        self.tails[block] = Some(first..self.leaving.len());
    }

    #[inline]
    fn take(&mut self, variable: VReg, points: Range<u32>) {
        self.is_held[variable.index()] = true;
        self.working_set.push(Piece {
            variable,
            points,
            rank: Rank::default(),
        });
    }

    fn evict(&mut self, variable: VReg) {
        self.is_held[variable.index()] = false;
        self.choice.is_evicted[variable.index()] = true;
        self.ranking.store_costs[variable.index()] = 0;
    }

    #[inline]
    fn record(
        &mut self,
        Piece {
            variable, points, ..
        }: Piece,
    ) {
        let (points, holds) = (self.problem.pressure.tight(points), &mut self.choice.holds);
        if points.is_empty() || !self.is_recording {
            return;
        }
        let latest = &mut self.latest[variable.index()];
        match holds.get_mut(*latest as usize) {
            Some(hold) if hold.end == points.start => hold.end = points.end,
            _ => {
                *latest = holds.len() as u32;
                holds.push(Hold {
                    variable,
                    start: points.start,
                    end: points.end,
                });
            }
        }
    }

    fn limit(&mut self, capacity: i32, point: u32, block: BlockId, is_focused: &mut bool) {
        let file = self.problem.file;
        if !file.is_mixed && self.working_set.len() as i32 <= capacity {
            return;
        }
        let (mut at, mut excess) = (0, -capacity);
        while let Some(piece) = self.working_set.get(at) {
            if piece.points.end <= point {
                let piece = self.working_set.swap_remove(at);
                self.record(piece);
                continue;
            }
            excess += if piece.points.start <= point {
                i32::from(file.width(piece.variable))
            } else {
                0
            };
            at += 1;
        }
        if excess <= 0 {
            return;
        }
        let next_uses = self.next_uses.as_mut().expect("some point is overfull");
        if !std::mem::replace(is_focused, true) {
            next_uses.focus_on(block);
        }
        // The others have never been ranked, and so stay.
        let begun = self
            .working_set
            .iter_mut()
            .filter(|it| it.points.start <= point);
        let candidates = begun.map(|piece| {
            let distance = next_uses.distance(piece.variable, point, piece.points.end);
            (&mut piece.rank, piece.variable, distance)
        });
        self.ranking.rank(block, candidates);
        let is_sorted = excess > MOST_SEARCHES;
        if is_sorted {
            self.working_set.sort_by_key(|piece| piece.rank);
        }
        while excess > 0 {
            let pieces = &mut self.working_set;
            let searched = if is_sorted { pieces.len() - 1 } else { 0 }..pieces.len();
            let first = searched.max_by_key(|&at| pieces[at].rank);
            let piece = pieces.swap_remove(first.expect("an operation's operands fit"));
            excess -= i32::from(file.width(piece.variable));
            self.evict(piece.variable);
        }
    }
}
