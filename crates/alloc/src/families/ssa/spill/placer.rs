//! Holds that fit, and the move that improves them: take one variable out, and put it back by
//! minimum cut into the registers that the others leave. That also decides its loads and stores.

use std::ops::Range;

use spillway_ir::analysis::Lists;
use spillway_ir::{EntityRef, VReg};

use super::network::{Networks, Room, Site};
use super::{Action, Hold, Problem};
use crate::shared::flow::Weight;
use crate::shared::placement::{Locations, MinCut};
use crate::shared::sums::accumulate;

/// The registers that are free at each tight point.
pub(super) struct Slack(pub(super) Vec<i32>);

impl Slack {
    #[inline]
    pub(super) fn add(&mut self, points: Range<u32>, registers: i32) {
        self.0[points.start as usize..points.end as usize]
            .iter_mut()
            .for_each(|slack| *slack += registers);
    }
}

impl Room for Slack {
    #[inline]
    fn fits(&self, points: Range<u32>, width: u8) -> bool {
        self.0[points.start as usize..points.end as usize]
            .iter()
            .all(|&slack| slack >= width.into())
    }
}

/// Only where a variable is held already.
struct Within<'a>(&'a [Hold]);

impl Room for Within<'_> {
    fn fits(&self, points: Range<u32>, _: u8) -> bool {
        let mut holds = self.0[self.0.partition_point(|hold| hold.end <= points.start)..].iter();
        holds
            .next()
            .is_some_and(|hold| hold.start <= points.start && points.end <= hold.end)
    }
}

/// One variable's part of the placer's lists.
#[derive(Clone, Default)]
pub(super) struct Placement {
    holds: Range<usize>,
    /// `None` while it is in a register wherever it is live.
    actions: Option<Range<usize>>,
    pub(super) cost: Weight,
}

pub(super) struct Placer<'a> {
    problem: &'a Problem<'a>,
    pub(super) slack: Slack,
    pub(super) placements: Vec<Placement>,
    /// Both only grow, so that a placement can be taken back.
    holds: Vec<Hold>,
    actions: Vec<Action>,
    networks: Networks<'a>,
    pub(super) min_cut: MinCut,
    locations: Locations,
}

impl<'a> Placer<'a> {
    /// The holds must fit.
    pub(super) fn new(problem: &'a Problem<'a>, holds: &[Hold]) -> Self {
        let (variables, capacity) = (problem.routine.vregs.len(), &problem.pressure.capacity);
        let mut changes = vec![0; capacity.len() + 1];
        for hold in holds {
            let width = i32::from(problem.file.width(hold.variable));
            changes[hold.start as usize] += width;
            changes[hold.end as usize] -= width;
        }
        accumulate(&mut changes);
        let slack = Slack(
            capacity
                .iter()
                .zip(changes)
                .map(|(capacity, taken)| capacity - taken)
                .collect(),
        );
        debug_assert!(slack.0.iter().all(|&slack| slack >= 0));
        let grouped = Lists::group_all(variables, holds.iter().map(|&hold| (hold.variable, hold)));
        let unplaced = |variable| Placement {
            holds: grouped.range(variable),
            ..Placement::default()
        };
        Self {
            problem,
            slack,
            placements: problem.routine.vregs.keys().map(unplaced).collect(),
            holds: grouped.items().to_vec(),
            actions: Vec::new(),
            networks: Networks::new(problem, Vec::new()),
            min_cut: MinCut::default(),
            locations: Locations::new(),
        }
    }

    #[inline]
    pub(super) fn holds(&self, variable: VReg) -> &[Hold] {
        &self.holds[self.placements[variable.index()].holds.clone()]
    }

    /// `None` if it is in a register wherever it is live.
    pub(super) fn actions(&self, variable: VReg) -> Option<&[Action]> {
        Some(&self.actions[self.placements[variable.index()].actions.clone()?])
    }

    /// Takes the variable's registers, or with a `sign` of 1 gives them back.
    fn account(&mut self, variable: VReg, sign: i32) {
        let registers = sign * i32::from(self.problem.file.width(variable));
        for hold in &self.holds[self.placements[variable.index()].holds.clone()] {
            self.slack.add(hold.start..hold.end, registers);
        }
    }

    /// Gives the variable its cheapest pieces that fit, or unless it `may_grow`, of those that it
    /// holds. Returns what it had.
    pub(super) fn place(&mut self, variable: VReg, may_grow: bool) -> Placement {
        self.account(variable, 1);
        self.networks.clear();
        if may_grow {
            self.networks.add(variable, &self.slack);
        } else {
            let own = &mut self.holds[self.placements[variable.index()].holds.clone()];
            own.sort_unstable_by_key(|hold| hold.start);
            self.networks.add(variable, &Within(own));
        }
        let model = &self.networks.model;
        self.min_cut.cut_whole(model, &mut self.locations);
        let (at, firsts) = (&self.locations, (self.holds.len(), self.actions.len()));
        let mut cost = 0;
        for (_, node) in model
            .nodes
            .iter()
            .skip(2)
            .filter(|&(id, _)| at[id].is_held())
        {
            cost += node.hold_cost;
            match self.holds[firsts.0..].last_mut() {
                _ if node.points.is_empty() => {}
                Some(last) if last.end == node.points.start => last.end = node.points.end,
                _ => self.holds.push(Hold {
                    variable,
                    start: node.points.start,
                    end: node.points.end,
                }),
            }
        }
        let entries = self
            .networks
            .entries()
            .filter(|&(_, node)| at[node].is_held());
        self.actions
            .extend(entries.map(|(block, _)| Action::Enter(block)));
        for (link, &site) in model.links.iter().zip(&self.networks.sites) {
            let (loads, stores) = (link.loads(at), link.stores(at));
            if !loads && !stores {
                continue;
            }
            cost += link.cost(at);
            let (load, store) = match site {
                Site::Before(op) => (Some(Action::Load(op)), Action::Store(op)),
                Site::AfterUse(op) => (Some(Action::Load(op + 1)), Action::Store(op)),
                Site::Operand(op) => (Some(Action::ReadHome(op)), Action::Store(op)),
                Site::Result(op) if at[link.to].is_held() => (None, Action::Store(op + 1)),
                Site::Result(op) => (None, Action::WriteHome(op)),
                Site::Definition => continue,
                Site::Edge(edge) => (Some(Action::LoadOn(edge)), Action::StoreOn(edge)),
            };
            self.actions.extend(
                load.filter(|_| loads)
                    .into_iter()
                    .chain(stores.then_some(store)),
            );
        }
        let placement = Placement {
            holds: firsts.0..self.holds.len(),
            actions: Some(firsts.1..self.actions.len()),
            cost,
        };
        let old = std::mem::replace(&mut self.placements[variable.index()], placement);
        self.account(variable, -1);
        old
    }

    /// Undoes [`Self::place`].
    pub(super) fn restore(&mut self, variable: VReg, old: Placement) {
        self.account(variable, 1);
        self.placements[variable.index()] = old;
        self.account(variable, -1);
    }
}
