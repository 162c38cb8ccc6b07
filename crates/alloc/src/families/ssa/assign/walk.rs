//! One backward walk makes the [`Segments`]. It leaves each operand in its final place, or else
//! naming its segment as a virtual register.

use std::ops::Range;

use spillway_ir::analysis::{EdgeRef, SparseSet};
use spillway_ir::{
    Block, BlockId, Class, Constraint, EntityRef, Op, Opcode, Place, PrimaryMap, RegSet, Routine,
    VReg,
};

use super::Frame;
use super::segments::{End, Move, ParallelMove, Segment, SegmentId, Segments, Site, Tie};
use crate::families::ssa::context::{Context, RegisterFile};
use crate::families::ssa::demands::{Limits, Role, commutes};
use crate::families::ssa::spill::{Action, Spills};
use crate::shared::flow::Weight;

struct Walk<'a> {
    context: &'a Context<'a>,
    file: &'a RegisterFile,
    spills: &'a Spills,
    frame: &'a mut Frame,
    moves_only: bool,
    /// Its points count backwards until the walk is over.
    found: Segments,
    has_started: bool,
    /// The variables that have an open segment, and which it is.
    live: SparseSet<VReg>,
    current: Vec<SegmentId>,
    /// For each of [`Spills::heads`].
    heads: Vec<SegmentId>,
    /// By variable, the latest operation or edge that finds it in memory.
    in_memory_at: Vec<Option<Site>>,
    /// Of the block in hand.
    pool: RegSet,
    weight: Weight,
    roles: Vec<Option<(VReg, Role)>>,
}

impl Segments {
    pub(super) fn new(
        routine: &mut Routine,
        context: &Context,
        file: &RegisterFile,
        spills: &Spills,
        frame: &mut Frame,
    ) -> Self {
        let (variables, heads) = (routine.vregs.len(), spills.heads.items().len());
        let expected = heads + context.points as usize / 2;
        let mut walk = Walk {
            context,
            file,
            spills,
            frame,
            moves_only: routine.moves_only,
            found: Segments {
                all: PrimaryMap::with_capacity(expected),
                by_start: Vec::with_capacity(expected),
                moves: Vec::with_capacity(2 * heads + 16),
                ..Segments::default()
            },
            has_started: false,
            live: SparseSet::new(variables),
            current: vec![SegmentId::new(0); variables],
            heads: vec![SegmentId::new(0); heads],
            in_memory_at: vec![None; variables],
            pool: RegSet::EMPTY,
            weight: 0,
            roles: Vec::new(),
        };
        let mut entered = None;
        for (rank, &id) in context.flow.order.iter().enumerate().rev() {
            walk.block(id, &mut routine.blocks[id], entered);
            entered = walk.only_way_in(id, context.flow.order[rank.saturating_sub(1)]);
            if entered.is_none() {
                walk.start_all(id);
            }
        }
        let Walk {
            mut found, heads, ..
        } = walk;
        for segment in found.all.values_mut() {
            (segment.start, segment.end) =
                (found.points - segment.start, found.points - segment.end);
        }
        found.by_start.reverse();
        // A move on an edge has so far named its place among the heads.
        for parallel in found
            .parallel_moves
            .iter()
            .filter(|it| matches!(it.site, Site::Edge(_)))
        {
            for each in &mut found.moves[parallel.moves.clone()] {
                if let End::Segment(head) = &mut each.to {
                    *head = heads[head.index()];
                }
            }
        }
        found
    }
}

impl Walk<'_> {
    /// The variable's segment, which ends here if it has none yet.
    #[inline]
    fn open(&mut self, variable: VReg) -> SegmentId {
        if self.live.insert(variable) {
            let width = self.file.width(variable);
            self.current[variable.index()] = self.found.all.push(Segment {
                allowed: self.pool.starts(width.into()),
                weight: self.weight,
                start: 0,
                end: self.found.points,
                variable,
                width,
                is_early: false,
            });
        }
        self.current[variable.index()]
    }

    /// Makes the variable's segment start at this point.
    #[inline]
    fn start(&mut self, variable: VReg) -> SegmentId {
        let segment = self.open(variable);
        self.live.remove(variable);
        let started = &mut self.found.all[segment];
        (started.start, started.weight) = (self.found.points + 1, self.weight);
        self.found.by_start.push(segment);
        self.has_started = true;
        segment
    }

    #[inline]
    fn leave_point(&mut self) {
        self.found.points += u32::from(std::mem::take(&mut self.has_started));
    }

    #[inline]
    fn add(&mut self, variable: VReg, from: End, to: End) {
        self.found.moves.push(Move { from, to, variable });
    }

    /// Groups the moves from `first` on.
    #[inline]
    fn finish_moves(&mut self, first: usize, site: Site, scratch: RegSet) {
        if first < self.found.moves.len() {
            let (moves, weight) = (first..self.found.moves.len(), self.weight);
            self.found.parallel_moves.push(ParallelMove {
                scratch,
                weight,
                site,
                moves,
                is_level: true,
            });
        }
    }

    fn save_and_restore(&mut self, before: RegSet, after: RegSet) {
        for reg in (before - after)
            .iter()
            .filter(|_| self.context.shrink_wraps)
        {
            self.add(VReg::new(0), End::Register(reg), End::CallersSlot);
        }
        for reg in (after - before)
            .iter()
            .filter(|_| self.context.shrink_wraps)
        {
            self.add(VReg::new(0), End::CallersSlot, End::Register(reg));
        }
    }

    /// The edge from the block before, if segments can go on along it.
    fn only_way_in(&self, id: BlockId, previous: BlockId) -> Option<EdgeRef> {
        let (spills, &[way]) = (self.spills, self.context.flow.cfg.incoming(id)) else {
            return None;
        };
        let is_bare =
            spills.untouched[id] == spills.untouched[previous] && spills.actions_on(way).is_empty();
        (way.from == previous && is_bare).then_some(way)
    }

    fn start_all(&mut self, id: BlockId) {
        for at in self.spills.heads.range(id) {
            self.heads[at] = self.start(self.spills.heads.items()[at]);
        }
        debug_assert!(self.live.members().is_empty());
        self.leave_point();
    }

    /// The open segments go on along the edge `continued`.
    fn block(&mut self, id: BlockId, block: &mut Block, continued: Option<EdgeRef>) {
        let (spills, extent) = (self.spills, self.context.extents[id]);
        self.pool = self.file.all - spills.untouched[id];
        self.weight = self.context.prices.copy * extent.frequency;
        if let Some(way) = continued.filter(|_| extent.has_critical_exit) {
            let open = self
                .live
                .members()
                .iter()
                .map(|it| (way, self.current[it.index()]));
            self.found.continuing.extend(open);
        }
        let ways = (0..block.successors.len() as u32).map(|index| EdgeRef { from: id, index });
        ways.filter(|&way| Some(way) != continued)
            .for_each(|way| self.edge(way, block));
        let mut actions = &spills.at_ops[id];
        for (op, number) in block
            .ops
            .iter_mut()
            .zip(extent.first_op..extent.end_op)
            .rev()
        {
            let is_own = |(_, action): &&(VReg, Action)| matches!(*action, Action::Store(at) | Action::Load(at) | Action::ReadHome(at) | Action::WriteHome(at) if at == number);
            let own;
            (actions, own) =
                actions.split_at(actions.len() - actions.iter().rev().take_while(is_own).count());
            self.op(op, number, id, own);
        }
    }

    fn edge(&mut self, way: EdgeRef, block: &Block) {
        let (spills, context, edge) = (
            self.spills,
            self.context,
            &block.successors[way.index as usize],
        );
        let (site, first) = (Site::Edge(way), self.found.moves.len());
        let mut has_code = false;
        for &(variable, action) in spills.actions_on(way) {
            has_code = true;
            if action == Action::LoadOn(way) {
                self.in_memory_at[variable.index()] = Some(site);
            } else {
                let segment = self.open(variable);
                self.add(variable, End::Segment(segment), End::Home);
            }
        }
        for at in spills.heads.range(edge.target) {
            let variable = spills.heads.items()[at];
            let from = match has_code && self.in_memory_at[variable.index()] == Some(site) {
                true => End::Home,
                false => End::Segment(self.open(variable)),
            };
            self.add(variable, from, End::Segment(SegmentId::new(at)));
        }
        let (before, after) = (spills.untouched[way.from], spills.untouched[edge.target]);
        if self.context.returning[edge.target.index()] && before != after {
            self.save_and_restore(before, after);
            has_code = true;
        }
        let jump = if has_code {
            0
        } else {
            context.jump_share(block, edge)
        };
        self.found.parallel_moves.push(ParallelMove {
            scratch: self.file.all - (before & after),
            weight: (context.prices.copy + jump) * context.frequencies.edge(edge),
            site,
            moves: first..self.found.moves.len(),
            is_level: before == after,
        });
    }

    #[inline]
    fn op(&mut self, op: &mut Op, number: u32, block: BlockId, actions: &[(VReg, Action)]) {
        let (class, commutes) = (self.file.class, commutes(op, self.moves_only));
        let limits = Limits::of(op, class, &self.context.machine);
        self.roles.clear();
        for (nth, used) in op.uses.iter().enumerate() {
            let variable = used.vreg().filter(|_| used.ty.class() == class);
            self.roles.push(
                variable.map(|it| (it, Role::of_use(op, nth, self.context.homes[it], commutes))),
            );
        }
        for &(variable, action) in actions {
            self.in_memory_at[variable.index()] = match action {
                Action::WriteHome(_) => Some(Site::After(number)),
                _ => continue,
            };
        }
        let first_result = self.found.by_start.len();
        self.results(op, number, block, limits);
        let results = first_result..self.found.by_start.len();
        for nth in 0..self.roles.len() {
            if let Some((variable, Role::LateUse)) = self.roles[nth] {
                self.open(variable);
            }
        }
        self.leave_point();

        let (site, first_move, first_dying) = (
            Site::Before(number),
            self.found.moves.len(),
            self.found.all.next_key(),
        );
        for &(variable, action) in actions {
            if matches!(action, Action::Load(_) | Action::ReadHome(_)) {
                self.in_memory_at[variable.index()] = Some(site);
            }
        }
        self.uses(op, actions);
        if let Some(&to) = self.found.by_start[results.clone()].first() {
            self.tie(op, to, commutes, first_dying);
        }
        if let Some(limits) = limits {
            self.restrict(op, limits);
        }
        let is_split = limits.is_some() || self.may_lack_a_pair(&results, actions);
        for &(variable, _) in actions.iter().filter(|it| matches!(it.1, Action::Load(_))) {
            let segment = self.start(variable);
            self.add(variable, End::Home, End::Segment(segment));
        }
        let first_split = self.found.moves.len();
        while let Some(&variable) = self.live.members().last().filter(|_| is_split) {
            let segment = self.start(variable);
            self.add(variable, End::Home, End::Segment(segment));
        }
        if is_split && self.has_started {
            for &result in &self.found.by_start[results] {
                let result = &mut self.found.all[result];
                result.is_early = result.width > 1 || result.allowed != self.pool;
            }
        }
        self.leave_point();

        for at in first_split..self.found.moves.len() {
            self.found.moves[at].from = End::Segment(self.open(self.found.moves[at].variable));
        }
        if limits.is_some() {
            self.arguments(op, site);
        }
        for &(variable, _) in actions.iter().filter(|it| matches!(it.1, Action::Store(_))) {
            let segment = self.open(variable);
            self.add(variable, End::Segment(segment), End::Home);
        }
        if op.opcode.returns() {
            self.save_and_restore(self.spills.untouched[block], self.spills.optional);
        }
        self.finish_moves(first_move, site, self.pool);
    }

    #[inline]
    fn results(&mut self, op: &mut Op, number: u32, block: BlockId, limits: Option<Limits>) {
        let (site, first) = (Site::After(number), self.found.moves.len());
        for nth in 0..op.defs.len() {
            let Some(variable) = op.defs[nth]
                .vreg()
                .filter(|_| op.defs[nth].ty.class() == self.file.class)
            else {
                continue;
            };
            let is_stored = self.in_memory_at[variable.index()] == Some(site);
            let constraint = op.constraints.as_ref().map(|demands| demands.defs[nth]);
            op.defs[nth].place = match (
                Role::of_result(op, nth, self.context.homes[variable]),
                constraint,
            ) {
                (_, Some(Constraint::Fixed(reg))) => {
                    let segment = self
                        .live
                        .contains(variable)
                        .then(|| End::Segment(self.start(variable)));
                    if let Some(to) = segment.or(is_stored.then_some(End::Home)) {
                        self.add(variable, End::Register(reg), to);
                    }
                    Place::Register(reg)
                }
                (role, _) if is_stored || role == Role::OnStack => {
                    Place::Slot(self.frame.slot(variable))
                }
                (Role::Constant, _)
                    if self.spills.is_placed[variable.index()] && !self.live.contains(variable) =>
                {
                    // It is loaded later. Without its result, the operation is left out.
                    op.defs.clear();
                    break;
                }
                _ => {
                    let segment = self.start(variable);
                    let allowed = &mut self.found.all[segment].allowed;
                    match (constraint, limits) {
                        (Some(Constraint::Subset(set)), _) => *allowed = *allowed & set,
                        // The tied use is copied there before the operation.
                        (_, Some(limits)) if op.tied_use().is_some() => {
                            *allowed = *allowed - limits.taken
                        }
                        _ => {}
                    }
                    named(segment)
                }
            };
        }
        if op.opcode == Opcode::Enter && self.context.returning[block.index()] {
            self.save_and_restore(self.spills.optional, self.spills.untouched[block]);
        }
        self.finish_moves(
            first,
            site,
            limits.map_or(RegSet::EMPTY, |limits| limits.written),
        );
    }

    /// All but the arguments.
    #[inline]
    fn uses(&mut self, op: &mut Op, actions: &[(VReg, Action)]) {
        for nth in 0..self.roles.len() {
            op.uses[nth].place = match self.roles[nth] {
                None | Some((_, Role::Argument)) => continue,
                Some((variable, Role::UseAnywhere)) if self.reads_home(variable, actions) => {
                    Place::Slot(self.frame.slot(variable))
                }
                Some((variable, _)) => named(self.open(variable)),
            };
        }
    }

    /// An operation's actions are in the order of their variables.
    fn reads_home(&self, variable: VReg, actions: &[(VReg, Action)]) -> bool {
        let own = actions[actions.partition_point(|it| it.0 < variable)..].iter();
        own.take_while(|it| it.0 == variable)
            .any(|it| matches!(it.1, Action::ReadHome(_)))
    }

    /// The uses that die here have the segments from `first_dying` on.
    #[inline]
    fn tie(&mut self, op: &Op, to: SegmentId, commutes: bool, first_dying: SegmentId) {
        let dying = |nth: usize| {
            let segment = SegmentId::new(op.uses[nth].vreg()?.index());
            (segment >= first_dying).then_some(segment)
        };
        let (first, second) = match op.tied_use() {
            Some(tied) => (dying(tied), commutes.then(|| dying(1 - tied)).flatten()),
            None if op.opcode == Opcode::Copy => (dying(0), None),
            None => return,
        };
        let alternative = second.filter(|_| first.is_some() && first != second);
        self.found.ties.extend(first.or(second).map(|from| Tie {
            from,
            alternative,
            to,
        }));
    }

    /// Keeps what is in registers out of those that the operation takes.
    fn restrict(&mut self, op: &Op, limits: Limits) {
        for variable in self.live.members() {
            let segment = &mut self.found.all[self.current[variable.index()]];
            segment.allowed = segment.allowed - limits.taken;
        }
        let constraints = op.constraints.iter().flat_map(|demands| &demands.uses);
        for (role, constraint) in self.roles.iter().zip(constraints) {
            let Some((variable, _)) = role.filter(|&(variable, _)| self.live.contains(variable))
            else {
                continue;
            };
            let allowed = &mut self.found.all[self.current[variable.index()]].allowed;
            match *constraint {
                // A value may stay where it is read.
                Constraint::Fixed(reg) => *allowed |= RegSet::of(reg) - limits.written,
                Constraint::Subset(set) => *allowed = *allowed & set,
                _ => {}
            }
        }
    }

    /// Whether a pair starts here, where single values could have taken half of every free one.
    #[inline]
    fn may_lack_a_pair(&self, results: &Range<usize>, actions: &[(VReg, Action)]) -> bool {
        let starts_pair = || {
            let mut loads = actions.iter().filter(|it| matches!(it.1, Action::Load(_)));
            loads.any(|it| self.file.width(it.0) > 1)
                || self.found.by_start[results.clone()]
                    .iter()
                    .any(|&it| self.found.all[it].width > 1)
        };
        self.file.is_mixed
            && 2 * (self.live.members().len() + results.len()) > self.pool.len() as usize
            && starts_pair()
    }

    /// Moves each to its register. The segments after the split are still `current` for the others.
    fn arguments(&mut self, op: &mut Op, site: Site) {
        let machine = &self.context.machine;
        for nth in 0..self.roles.len() {
            let Some((variable, Role::Argument)) = self.roles[nth] else {
                continue;
            };
            let reg = match op.constraints.as_ref().map(|demands| demands.uses[nth]) {
                Some(Constraint::Fixed(reg)) => reg,
                _ if let Some(kept) = self.kept_across(variable, site) => {
                    op.uses[nth].place = named(kept);
                    continue;
                }
                _ => {
                    let spare = machine.call_clobbers(Class::Int)
                        - machine.argument_registers(Class::Int).collect();
                    spare
                        .lowest()
                        .expect("a convention has a register for the target of a call")
                }
            };
            let from = match self.in_memory_at[variable.index()] == Some(site) {
                true => End::Home,
                false => End::Segment(self.open(variable)),
            };
            self.add(variable, from, End::Register(reg));
            op.uses[nth].place = Place::Register(reg);
        }
    }

    /// The segment in which the variable lives through the call whose moves are being made.
    fn kept_across(&self, variable: VReg, site: Site) -> Option<SegmentId> {
        let first = self
            .found
            .parallel_moves
            .last()
            .map_or(0, |it| it.moves.end);
        debug_assert!(
            self.found
                .parallel_moves
                .last()
                .is_none_or(|it| it.site != site)
        );
        self.found.moves[first..]
            .iter()
            .find_map(|each| match each.to {
                End::Segment(segment) if each.variable == variable => Some(segment),
                _ => None,
            })
    }
}

#[inline]
fn named(segment: SegmentId) -> Place {
    Place::Virtual(VReg::new(segment.index()))
}
