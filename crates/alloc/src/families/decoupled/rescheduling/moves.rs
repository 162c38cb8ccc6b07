//! The ways to free a register by rescheduling, and the stalls that each would cost.
//!
//! *Hoisting* runs now all that still reads an active value, with what that depends on. It stalls
//! for as long as their operands are late.
//!
//! *Sinking* takes the operation that started a range out of the order again, or holds back the one
//! in hand. It comes back once it fits and its first user is near, or else when that user needs it.
//! Its latency may then show in full, and that is its cost.

use std::cmp::Reverse;

use spillway_ir::{Class, EntityRef, PerClass};
use spillway_sched::Node;

use super::sweep::Sweep;
use crate::families::decoupled::problem::{Segment, Var};
use crate::shared::sort::sort_by_rank;

/// These keep the work for each operation within a constant.
const MOST_SUCCESSORS: usize = 64;
const MOST_LEAD: usize = 64;
const MOST_REVIVAL: usize = 256;
const MOST_SINKS: u8 = 4;

pub(super) struct Move {
    pub(super) stalls: u64,
    kind: Kind,
    /// Each after its predecessors.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Hoist,
    /// With when its result is needed, since the later is the better.
    Sink(Reverse<usize>),
}

impl Move {
    pub(super) fn postpones(&self, node: Node) -> bool {
        self.nodes == [node]
    }
}

impl Sweep<'_, '_> {
    /// The cheapest that brings `node` nearer to fitting in `class`.
    pub(super) fn best_move(&mut self, node: Node, class: Class) -> Option<Move> {
        if self.options.reach == 0 {
            return None;
        }
        let active = Vec::from_iter(self.registers[class].active.iter().map(|it| it.var));
        let hoist = |&var: &Var| self.hoist(var, class, node);
        let mut moves = Vec::from_iter(active.iter().filter_map(hoist));
        if self.options.sink {
            let definers = active
                .iter()
                .filter_map(|&var| self.registers[class].locals[var].definer);
            moves.extend(definers.filter_map(|definer| self.sink(definer, class)));
            moves.extend(self.sunk(vec![node]));
        }
        moves
            .into_iter()
            .min_by_key(|it| (it.stalls, it.kind, it.nodes.len()))
    }

    pub(super) fn make(&mut self, Move { kind, nodes, .. }: Move) {
        if kind == Kind::Hoist {
            for node in nodes {
                let live = |this: &Self| Class::ALL.map(|class| this.registers[class].active.len());
                let before = live(self);
                self.place(node);
                self.states[node.index()].may_rise = live(self)
                    .iter()
                    .zip(before)
                    .all(|(&now, before)| now <= before);
            }
        } else {
            nodes.iter().rev().for_each(|&node| self.take_back(node));
            for node in nodes {
                for &(class, segment) in &self.operands(node).read {
                    self.revive(class, segment);
                }
            }
        }
    }

    fn hoist(&mut self, var: Var, class: Class, node: Node) -> Option<Move> {
        let local = &self.registers[class].locals[var];
        if local.readers_left > self.options.reach + 1 {
            return None;
        }
        let most = MOST_SUCCESSORS.max(self.options.reach + 1);
        let latest = local.readers.iter().rev().take(most);
        let mut readers = Vec::from_iter(latest.copied().filter(|&it| !self.is_placed(it)));
        if readers.len() != local.readers_left {
            return None;
        }
        readers.retain(|&reader| reader != node);
        let nodes = self
            .with_predecessors(readers)
            .filter(|nodes| !nodes.contains(&node))?;
        let excess = |this: &Self, live: PerClass<usize>| {
            let of = |class| {
                this.need(node, class, live[class])
                    .most()
                    .saturating_sub(this.registers[class].count)
            };
            Class::ALL.into_iter().map(of).sum::<usize>()
        };
        let before = self.supposing(&[], excess)?;
        self.supposing(&nodes, excess)
            .filter(|&after| after < before)?;
        let mut issue = self.issue;
        let stalls = nodes.iter().map(|&node| self.time(node, &mut issue)).sum();
        Some(Move {
            stalls,
            kind: Kind::Hoist,
            nodes,
        })
    }

    /// All that is not placed and that these need, in order, if it is within reach and has no call.
    fn with_predecessors(&self, mut stack: Vec<Node>) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(&node) = stack.last() {
            let predecessors = &self.graph.predecessors[node];
            if predecessors.len() > MOST_SUCCESSORS
                || nodes.len() + stack.len() > self.options.reach
                || self.operands(node).is_fence
            {
                return None;
            }
            match predecessors
                .iter()
                .find(|from| !self.is_placed(from.node) && !nodes.contains(&from.node))
            {
                Some(from) => stack.push(from.node),
                None => {
                    stack.pop();
                    nodes.extend((!nodes.contains(&node)).then_some(node));
                }
            }
        }
        Some(nodes)
    }

    /// What `ask` finds after these nodes, given the live values then. `None` if one would not fit.
    fn supposing<T>(
        &mut self,
        nodes: &[Node],
        ask: impl FnOnce(&Self, PerClass<usize>) -> T,
    ) -> Option<T> {
        let mut live = PerClass::from_fn(|class| self.registers[class].active.len());
        let mut passed = 0;
        for &node in nodes {
            let needs = PerClass::from_fn(|class| self.need(node, class, live[class]));
            let overflows = |class| needs[class].most() > self.registers[class].count;
            if Class::ALL.into_iter().any(overflows) {
                break;
            }
            (live, passed) = (PerClass::from_fn(|class| needs[class].after), passed + 1);
            self.count_readers(node, -1);
        }
        let answer = (passed == nodes.len()).then(|| ask(self, live));
        for &node in &nodes[..passed] {
            self.count_readers(node, 1);
        }
        answer
    }

    fn count_readers(&mut self, node: Node, change: isize) {
        for &(class, Segment { var, .. }) in &self.operands(node).read {
            let left = &mut self.registers[class].locals[var].readers_left;
            *left = left.wrapping_add_signed(change);
        }
    }

    /// An operand that has died since must stay live instead, if it is of the other class and there
    /// has been room for it, or else be sunk too.
    fn sink(&self, definer: Node, short: Class) -> Option<Move> {
        let (mut nodes, mut revived, mut next) = (vec![definer], Vec::new(), 0);
        while let Some(&node) = nodes.get(next) {
            next += 1;
            for &(class, Segment { var, .. }) in &self.operands(node).read {
                let file = &self.registers[class];
                let local = &file.locals[var];
                let is_settled = revived.contains(&(class, var))
                    || local.definer.is_some_and(|it| nodes.contains(&it));
                if file.spills[var] || local.readers_left > 0 || is_settled {
                    continue;
                }
                let since = &self.placed[local.last_read..];
                let taken = since
                    .iter()
                    .map(|place| place.1[class])
                    .chain([file.active.len()]);
                if class != short
                    && since.len() <= MOST_REVIVAL
                    && taken.max()? + revived.len() < file.count
                {
                    revived.push((class, var));
                } else {
                    nodes.push(local.definer.filter(|_| nodes.len() < self.options.reach)?);
                }
            }
        }
        let position = |node: &Node| self.states[node.index()].position;
        sort_by_rank(&mut nodes, |node| {
            position(node).map_or(-1, |at| at as i128)
        });
        self.sunk(nodes)
    }

    /// The move, if nothing that is placed or being placed depends on these nodes.
    fn sunk(&self, nodes: Vec<Node>) -> Option<Move> {
        let mut needed_at = usize::MAX;
        for &node in &nodes {
            let (successors, operands) = (&self.graph.successors[node], self.operands(node));
            let is_movable = !operands.is_fence
                && !operands.defined.is_empty()
                && successors.len() <= MOST_SUCCESSORS;
            if !is_movable || self.states[node.index()].times_sunk == MOST_SINKS {
                return None;
            }
            for to in successors.iter().filter(|to| !nodes.contains(&to.node)) {
                let due = self.states[to.node.index()].due;
                needed_at = needed_at
                    .min(Some(due).filter(|&due| due > self.cursor && !self.is_placed(to.node))?);
            }
        }
        let stalls = nodes
            .iter()
            .map(|&node| u64::from(self.graph.latency(node) - 1))
            .sum();
        Some(Move {
            stalls,
            kind: Kind::Sink(Reverse(needed_at)),
            nodes,
        })
    }

    fn take_back(&mut self, node: Node) {
        if let Some(position) = self.states[node.index()].position.take() {
            self.placed[position].0 = None;
        }
        self.count_readers(node, 1);
        for &(class, segment) in &self.operands(node).defined {
            self.registers[class].release(segment.var);
        }
        self.defer(node);
    }

    /// Makes an operand of a sunk operation active again, if it had died.
    fn revive(&mut self, class: Class, segment: Segment) {
        let definer = self.registers[class].locals[segment.var].definer;
        let is_defined = definer.is_none_or(|definer| self.is_placed(definer));
        let file = &mut self.registers[class];
        if is_defined
            && !file.spills[segment.var]
            && file.active.iter().all(|other| other.var != segment.var)
        {
            file.active.push(segment);
            let since = &mut self.placed[file.locals[segment.var].last_read..];
            since.iter_mut().for_each(|place| place.1[class] += 1);
        }
    }

    /// Puts off an operation until just early enough to hide its latency.
    pub(super) fn defer(&mut self, node: Node) {
        let lead = (self.graph.latency(node) * self.machine.pipeline().width()) as usize;
        let state = &mut self.states[node.index()];
        state.times_sunk += 1;
        // One that keeps being sunk waits until it is needed.
        let lead = if state.times_sunk <= MOST_SINKS / 2 {
            lead.min(MOST_LEAD) - 1
        } else {
            0
        };
        self.await_turn(node, self.needed_at(node).saturating_sub(lead));
    }

    fn await_turn(&mut self, node: Node, due: usize) {
        let (due, needed_at) = (due.max(self.cursor + 1), self.needed_at(node));
        self.states[node.index()].due = due.min(needed_at);
        self.agenda
            .extend((due < needed_at).then_some(Reverse((due, node))));
    }

    /// Places a sunk operation if it fits.
    pub(super) fn retry(&mut self, node: Node) {
        match self.with_predecessors(vec![node]) {
            Some(nodes) if self.supposing(&nodes, |_, _| ()).is_some() => {
                nodes.into_iter().for_each(|node| self.place(node));
            }
            _ => self.await_turn(node, 0),
        }
    }

    /// Moves hoisted operations further up, past those that neither feed them nor share an operand.
    pub(super) fn raise_hoisted(&self, order: &mut [Node]) {
        for at in 0..order.len() {
            let node = order[at];
            let operands = self.operands(node);
            let values = || operands.read.iter().chain(&operands.defined);
            if !self.states[node.index()].may_rise
                || values().any(|it| self.registers[it.0].spills[it.1.var])
            {
                continue;
            }
            let is_passable = |&&other: &&Node| {
                let is_shared = |theirs: &(Class, Segment)| {
                    values().any(|it| (it.0, it.1.var) == (theirs.0, theirs.1.var))
                };
                self.graph.predecessors[node]
                    .iter()
                    .all(|from| from.node != other)
                    && !self.operands(other).read.iter().any(is_shared)
            };
            let above = order[..at].iter().rev().take(self.options.hoist);
            let passed = above.take_while(is_passable).count();
            order[at - passed..=at].rotate_right(1);
        }
    }
}
