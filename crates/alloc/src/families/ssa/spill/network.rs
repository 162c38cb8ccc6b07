//! One variable's part of a placement model: a node for each piece, and links that price the loads
//! and stores between them.
//!
//! Most blocks that a spilled variable lives through have no register for it. So the model grows
//! backwards from the uses and forwards from the definitions, only for as long as the pieces fit.
//! Everywhere else the variable is in memory.

use std::ops::Range;

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, EntityRef, VReg};

use super::Problem;
use super::pressure::Reference;
use crate::families::ssa::demands::Role;
use crate::shared::flow::Weight;
use crate::shared::placement::{Link, Model, Node, NodeId};
use crate::shared::spill::Home;

/// The search goes as far as if every variable had so many more.
const FREE_REFERENCES: usize = 4;

/// Where a link's code goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Before(u32),
    /// The operation may reuse the register, so a store goes before it, and a load after.
    AfterUse(u32),
    /// In place of a load, the operation takes its operand from memory.
    Operand(u32),
    /// In place of a store, the result goes straight to its slot, unless it is held.
    Result(u32),
    /// The constant's own definition is the load.
    Definition,
    Edge(EdgeRef),
}

/// Where a variable may be held.
pub(super) trait Room {
    fn fits(&self, points: Range<u32>, width: u8) -> bool;

    /// Whether holding what fits costs nothing.
    fn is_free(&self) -> bool {
        true
    }

    /// The model ignores all other blocks, with their references and edges.
    fn includes(&self, _block: BlockId) -> bool {
        true
    }
}

/// What the next link leads from.
#[derive(Clone, Copy)]
struct State {
    held: NodeId,
    dirty: NodeId,
}

const IN_MEMORY: State = State {
    held: NodeId::OUT,
    dirty: NodeId::OUT,
};

/// The variable in one block.
#[derive(Clone, Copy)]
struct Visit {
    /// The search that made it.
    search: u32,
    /// `None` if it is not live there.
    entry: Option<NodeId>,
    exit: Option<State>,
    has_references: bool,
    /// Whether it can stay in a register from the head to the end, with no new value.
    passes: bool,
    /// Whether the search has gone on from here: backwards, and forwards.
    is_expanded: [bool; 2],
}

/// The piece in hand.
struct Open {
    state: State,
    since: u32,
    site: Site,
    is_head: bool,
    hold_cost: Weight,
    /// What holding it costs besides, if it has a call: a move out of a fixed register.
    cost_across_calls: Weight,
    /// Whether every piece so far fits.
    fits: bool,
}

pub(super) struct Networks<'a> {
    problem: &'a Problem<'a>,
    pub(super) model: Model,
    /// One for each link.
    pub(super) sites: Vec<Site>,
    visits: Vec<Visit>,
    visited: Vec<BlockId>,
    search: u32,
    queue: Vec<(BlockId, bool)>,
    /// Of the variable in hand.
    variable: VReg,
    has_home: bool,
    load_price: Weight,
    store_price: Weight,
}

impl<'a> Networks<'a> {
    pub(super) fn new(problem: &'a Problem<'a>, capacity: Vec<i32>) -> Self {
        let unvisited = Visit {
            search: 0,
            entry: None,
            exit: None,
            has_references: false,
            passes: false,
            is_expanded: [false; 2],
        };
        Self {
            problem,
            model: Model::new(capacity),
            sites: Vec::new(),
            visits: vec![unvisited; problem.routine.blocks.len()],
            visited: Vec::new(),
            search: 0,
            queue: Vec::new(),
            variable: VReg::new(0),
            has_home: false,
            load_price: 0,
            store_price: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.model.clear();
        self.sites.clear();
    }

    /// The nodes with which the last variable enters blocks.
    pub(super) fn entries(&self) -> impl Iterator<Item = (BlockId, NodeId)> {
        self.visited
            .iter()
            .filter_map(|&block| Some((block, self.visits[block.index()].entry?)))
    }

    /// Adds the variable's component to the model.
    pub(super) fn add(&mut self, variable: VReg, room: &impl Room) {
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *self.problem;
        let references = self.problem.references_to(variable);
        self.begin(variable, references);
        let block_of = |&at: &u32| pressure.references[at as usize].block;
        for own in references
            .chunk_by(|a, b| block_of(a) == block_of(b))
            .filter(|own| room.includes(block_of(&own[0])))
        {
            let block = block_of(&own[0]);
            let visit = self.visit(block, own, room);
            let is_defined = own
                .iter()
                .any(|&at| !pressure.references[at as usize].role.is_use());
            self.expand(
                block,
                false,
                visit.entry.is_some_and(|entry| entry != NodeId::OUT),
            );
            self.expand(
                block,
                true,
                is_defined && visit.exit.is_some_and(|exit| exit.dirty != NodeId::OUT),
            );
        }
        let (mut next, most) = (
            0,
            (references.len() + FREE_REFERENCES).saturating_mul(context.options.span as usize),
        );
        while let Some(&(block, is_forwards)) =
            self.queue.get(next).filter(|_| self.visited.len() < most)
        {
            next += 1;
            if is_forwards {
                for target in routine.blocks[block].targets() {
                    if room.includes(target) && context.flow.liveness.is_live_in(target, variable) {
                        let visit = self.visit(target, &[], room);
                        self.expand(target, true, visit.passes && visit.exit.is_some());
                    }
                }
            } else {
                for source in context
                    .flow
                    .cfg
                    .predecessors(block)
                    .filter(|&it| room.includes(it))
                {
                    let visit = self.visit(source, &[], room);
                    self.expand(source, false, visit.passes && !visit.has_references);
                }
            }
        }
        self.link_edges(room);
        self.model.close_component();
    }

    /// A value that passes through fixed registers and also lives across calls needs copies if it
    /// stays in a register. Where those are not in one block with a call, no node can pay for them,
    /// so the loads and stores that would replace them are cheaper instead.
    fn begin(&mut self, variable: VReg, references: &[u32]) {
        let Problem {
            context, pressure, ..
        } = *self.problem;
        (self.variable, self.search) = (variable, self.search + 1);
        self.visited.clear();
        self.queue.clear();
        self.has_home = context.homes[variable].is_some();
        self.load_price = match context.homes[variable] {
            Some(Home::Constant(_)) => context.prices.constant,
            _ => context.prices.load,
        };
        self.store_price = context.prices.store;
        let mut definitions = references
            .iter()
            .map(|&at| &pressure.references[at as usize])
            .filter(|it| !it.role.is_use());
        let is_moved_later = |it: &Reference| {
            it.role == Role::FixedResult && !pressure.has_call(&pressure.tight(it.piece()))
        };
        if pressure.crosses_call[variable.index()] && definitions.all(is_moved_later) {
            self.store_price = discounted(self.store_price, context.prices.copy);
        }
    }

    #[inline]
    fn expand(&mut self, block: BlockId, is_forwards: bool, is_wanted: bool) {
        let is_expanded = &mut self.visits[block.index()].is_expanded[usize::from(is_forwards)];
        if is_wanted && !std::mem::replace(is_expanded, true) {
            self.queue.push((block, is_forwards));
        }
    }

    #[inline]
    fn visited(&self, block: BlockId) -> Option<Visit> {
        Some(self.visits[block.index()]).filter(|visit| visit.search == self.search)
    }

    /// Makes the block's nodes, unless it has them. A block with `references` comes before all others.
    #[inline]
    fn visit(&mut self, block: BlockId, references: &[u32], room: &impl Room) -> Visit {
        if let Some(visit) = self.visited(block) {
            return visit;
        }
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *self.problem;
        let (extent, reference) = (&context.extents[block], |&at: &u32| {
            &pressure.references[at as usize]
        });
        let is_live_in = references
            .first()
            .is_none_or(|at| reference(at).role.is_use());
        let is_live_out = references.last().is_none_or(|at| reference(at).lives_on);
        let mut open = Open {
            state: IN_MEMORY,
            since: extent.head,
            site: Site::Before(extent.first_op),
            is_head: is_live_in,
            hold_cost: 0,
            cost_across_calls: 0,
            fits: true,
        };
        self.visits[block.index()].entry = None;
        if block == routine.entry() {
            // A constant that has no definition can first be loaded after `enter`.
            (open.is_head, open.since, open.site) = (false, extent.head + 3, Site::Before(1));
        }
        // Code at the block's own ends saves the jumps that it would need on critical edges.
        let (points, width) = (
            pressure.tight(extent.head + 1..extent.end),
            self.problem.file.width(self.variable),
        );
        let has_critical_edge = extent.has_critical_entry || extent.has_critical_exit;
        let is_tight = has_critical_edge
            && !points.is_empty()
            && !(room.is_free() && references.is_empty() && room.fits(points, width));
        if is_live_in && is_tight && extent.has_critical_entry {
            self.close(
                &mut open,
                block,
                extent.head + 1,
                Site::Before(extent.first_op),
                false,
                room,
            );
        }
        for at in references {
            self.refer(&mut open, reference(at), room);
        }
        if is_live_out {
            let (terminator, branch) = (Site::Before(extent.end_op - 1), extent.end - 2);
            if is_tight && extent.has_critical_exit && open.since < branch {
                self.close(&mut open, block, branch, terminator, false, room);
            }
            // A result that must leave its register on the way out may as well go straight to its slot.
            let is_needed = extent.has_critical_exit || matches!(open.site, Site::Result(_));
            self.close(&mut open, block, extent.end, terminator, is_needed, room);
        }
        self.visited.push(block);
        let visit = &mut self.visits[block.index()];
        *visit = Visit {
            search: self.search,
            entry: visit.entry,
            exit: is_live_out.then_some(open.state),
            has_references: !references.is_empty(),
            passes: open.fits && references.iter().all(|at| reference(at).role.is_use()),
            is_expanded: [false; 2],
        };
        *visit
    }

    fn refer(&mut self, open: &mut Open, reference: &Reference, room: &impl Room) {
        let Problem {
            context, pressure, ..
        } = *self.problem;
        let (block, op) = (reference.block, reference.op);
        let frequency = context.extents[block].frequency;
        let copy = context.prices.copy * frequency;
        let defined = State {
            held: NodeId::IN,
            dirty: if self.has_home {
                NodeId::OUT
            } else {
                NodeId::IN
            },
        };
        if reference.role.is_use() {
            let mut load = self.load_price * frequency;
            if reference.role == Role::Argument && !reference.lives_on {
                open.cost_across_calls += copy;
                let has_call = pressure.has_call(&pressure.tight(open.since..reference.point));
                if pressure.crosses_call[self.variable.index()]
                    && !has_call
                    && open.state.held != NodeId::IN
                {
                    load = discounted(load, copy);
                }
            }
            self.close(
                open,
                block,
                reference.reached(),
                Site::Before(op),
                false,
                room,
            );
            let site = match reference.role {
                Role::Argument | Role::UseAnywhere => Site::Operand(op),
                _ if open.site == Site::Definition => Site::Definition,
                _ => Site::Before(op),
            };
            if reference.role == Role::UseAnywhere {
                load *= Weight::from(reference.reads);
            }
            self.link(open.state, NodeId::IN, [load, 0], site);
        }
        (open.state, open.site) = match reference.role {
            Role::Argument => (open.state, Site::Before(op)),
            Role::UseAnywhere => (open.state, Site::AfterUse(op)),
            Role::Use | Role::LateUse => (
                State {
                    held: NodeId::IN,
                    ..open.state
                },
                Site::AfterUse(op),
            ),
            Role::Result => (defined, Site::Before(op + 1)),
            Role::ResultAnywhere | Role::FixedResult => (defined, Site::Result(op)),
            Role::OnStack => (IN_MEMORY, Site::Before(op + 1)),
            Role::Constant => (IN_MEMORY, Site::Definition),
        };
        open.since = reference.piece().start;
        open.hold_cost = if reference.is_copied { copy } else { 0 };
        open.cost_across_calls = if reference.role == Role::FixedResult {
            copy
        } else {
            0
        };
        if !reference.lives_on && reference.role == Role::ResultAnywhere {
            self.close(
                open,
                block,
                reference.until,
                Site::Before(op + 1),
                false,
                room,
            );
        }
    }

    /// Ends the piece before the point `until`, and starts the next at `site`. One that has no tight
    /// point needs no node, unless it `is_needed`: the next piece then takes it in.
    #[inline]
    fn close(
        &mut self,
        open: &mut Open,
        block: BlockId,
        until: u32,
        site: Site,
        is_needed: bool,
        room: &impl Room,
    ) {
        let Problem {
            context,
            pressure,
            file,
            ..
        } = *self.problem;
        let (points, width) = (pressure.tight(open.since..until), file.width(self.variable));
        open.since = until;
        if points.is_empty() && !open.is_head && !is_needed {
            return;
        }
        let mut node = NodeId::OUT;
        if points.is_empty() || room.fits(points.clone(), width) {
            let across = if open.cost_across_calls > 0 && pressure.has_call(&points) {
                open.cost_across_calls
            } else {
                0
            };
            node = self.model.nodes.push(Node::new(
                self.variable,
                width,
                points,
                open.hold_cost + across,
            ));
        }
        if open.is_head {
            self.visits[block.index()].entry = Some(node);
        } else {
            let frequency = context.extents[block].frequency;
            self.link(
                open.state,
                node,
                [self.load_price * frequency, self.store_price * frequency],
                open.site,
            );
        }
        *open = Open {
            state: State {
                held: node,
                dirty: if self.has_home { NodeId::OUT } else { node },
            },
            since: until,
            site,
            is_head: false,
            hold_cost: 0,
            cost_across_calls: 0,
            fits: open.fits && node != NodeId::OUT,
        };
    }

    #[inline]
    fn link(
        &mut self,
        State { held, dirty }: State,
        to: NodeId,
        [load, store]: [Weight; 2],
        site: Site,
    ) {
        let link = Link {
            held,
            dirty,
            to,
            load,
            store,
        };
        if (held != to || to.is_fixed()) && link.can_cost() {
            self.model.links.push(link);
            self.sites.push(site);
        }
    }

    fn link_edges(&mut self, room: &impl Room) {
        let Problem {
            routine, context, ..
        } = *self.problem;
        for at in 0..self.visited.len() {
            let id = self.visited[at];
            let visit = self.visits[id.index()];
            if let Some(entry) = visit.entry.filter(|&entry| entry != NodeId::OUT) {
                for &way in context
                    .flow
                    .cfg
                    .incoming(id)
                    .iter()
                    .filter(|way| room.includes(way.from))
                {
                    let state = self.visited(way.from).and_then(|it| it.exit);
                    self.link_edge(way, state.unwrap_or(IN_MEMORY), entry);
                }
            }
            let Some(state) = visit.exit.filter(|exit| exit.dirty != NodeId::OUT) else {
                continue;
            };
            for (target, index) in routine.blocks[id].targets().zip(0..) {
                let is_in_memory = match self.visited(target) {
                    Some(visit) => visit.entry == Some(NodeId::OUT),
                    None => {
                        room.includes(target)
                            && context.flow.liveness.is_live_in(target, self.variable)
                    }
                };
                if is_in_memory {
                    self.link_edge(EdgeRef { from: id, index }, state, NodeId::OUT);
                }
            }
        }
    }

    #[inline]
    fn link_edge(&mut self, way: EdgeRef, from: State, to: NodeId) {
        let (context, block) = (self.problem.context, &self.problem.routine.blocks[way.from]);
        let edge = &block.successors[way.index as usize];
        let (frequency, jump) = (
            context.frequencies.edge(edge),
            context.jump_share(block, edge),
        );
        let costs = [self.load_price, self.store_price].map(|price| (price + jump) * frequency);
        self.link(from, to, costs, Site::Edge(way));
    }
}

/// The cost of a load or store that will probably replace a copy.
pub(super) fn discounted(cost: Weight, copy: Weight) -> Weight {
    cost - copy.min(cost) * 2 / 3
}
