//! The bookkeeping of a [`Model`]: nodes, links and capacities, made in one walk over the routine.
//!
//! What each operation demands is for the caller to say. [`super::code_model`] and the bound's model
//! each take the blocks in the order of the flow, and describe every operation in these terms.
//! The builder itself adds only the links on edges and what calls clobber.

use spillway_ir::analysis::{EdgeRef, Lists, UnionFind};
use spillway_ir::{BlockId, Class, EntityRef, Op, Operand, PrimaryMap, VReg};

use super::PlacementProblem;
use super::model::{Link, Model, Node, NodeId, SpillSite};
use super::pressure::has_call_point;
use crate::shared::flow::Weight;
use crate::shared::spill::Home;

/// The point after the results of `enter`, where a constant with no definition can first be loaded.
const AFTER_ENTER: u32 = 3;

/// A variable since its last split: what will become its next node, and the link into that.
#[derive(Clone, Copy)]
struct OpenNode {
    held: NodeId,
    dirty: NodeId,
    since: u32,
    site: SpillSite,
    /// Whether the node exists already, as `held`. One that starts at a block's head does.
    is_head: bool,
    has_hold_cost: bool,
}

impl OpenNode {
    const fn new(held: NodeId, dirty: NodeId, since: u32, site: SpillSite) -> Self {
        Self {
            held,
            dirty,
            since,
            site,
            is_head: false,
            has_hold_cost: false,
        }
    }
}

pub(crate) struct Builder<'a> {
    problem: PlacementProblem<'a>,
    class: Class,
    /// For each point, how many tight ones come before it.
    tight: Vec<u32>,
    tracked: Vec<bool>,
    open: Vec<OpenNode>,
    /// The nodes that each block starts with, and the last block of each of those nodes.
    heads: Lists<BlockId, NodeId>,
    last_blocks: Vec<BlockId>,
    capacity: Vec<i32>,
    nodes: PrimaryMap<NodeId, Node>,
    links: Vec<Link>,
    connected: UnionFind<VReg>,
    /// Where the walk is.
    block: BlockId,
    frequency: Weight,
    point: u32,
    op: u32,
}

impl<'a> Builder<'a> {
    /// Only `tracked` variables get nodes. Where a block is `joined`, a variable that neither it nor
    /// the block before it in the order refers to has one node for both.
    pub(crate) fn new(
        problem: PlacementProblem<'a>,
        class: Class,
        tight: Vec<u32>,
        tracked: Vec<bool>,
        joined: &[bool],
    ) -> Self {
        let (entry, variables) = (problem.routine.entry(), tracked.len());
        let points = tight[tight.len() - 1] as usize;
        let undefined = OpenNode::new(NodeId::OUT, NodeId::OUT, 0, SpillSite::Before(1));
        let mut builder = Self {
            problem,
            class,
            tight,
            tracked,
            open: vec![undefined; variables],
            heads: Lists::with_capacity(0, 0),
            last_blocks: vec![entry; 2],
            capacity: vec![problem.rules.registers[class]; points],
            nodes: PrimaryMap::with_capacity(points + 64),
            links: Vec::with_capacity(2 * points + 128),
            connected: UnionFind::new(variables),
            block: entry,
            frequency: 0,
            point: 0,
            op: 0,
        };
        for _ in [NodeId::OUT, NodeId::IN] {
            builder.node(VReg::new(0), 0, 0);
        }
        builder.add_heads(joined);
        for variable in problem.flow.liveness.live_in(entry) {
            builder.open[variable.index()].since = AFTER_ENTER;
        }
        builder
    }

    fn add_heads(&mut self, joined: &[bool]) {
        let PlacementProblem { routine, flow, .. } = self.problem;
        // For each variable, the last block that refers to it, and its last head node that may go on.
        let mut referred = vec![routine.entry(); self.tracked.len()];
        let mut passing = vec![NodeId::OUT; self.tracked.len()];
        let mut heads = Vec::with_capacity(8 * routine.blocks.len());
        for pair in flow.order.windows(2) {
            let (previous, block) = (pair[0], pair[1]);
            self.block = block;
            let operands = routine.blocks[block].ops.iter().flat_map(Op::operands);
            for variable in operands.filter_map(|it| it.vreg()) {
                referred[variable.index()] = block;
            }
            for variable in flow.liveness.live_in(block) {
                if !self.tracked[variable.index()] {
                    continue;
                }
                let mut node = passing[variable.index()];
                let passes = referred[variable.index()] != block;
                let may_go_on = passes && joined[block.index()] && !node.is_fixed();
                if may_go_on && self.last_blocks[node.index()] == previous {
                    self.last_blocks[node.index()] = block;
                } else {
                    node = self.node(variable, 0, 0);
                    self.last_blocks.push(block);
                }
                passing[variable.index()] = if passes { node } else { NodeId::OUT };
                heads.push((block, node));
            }
        }
        self.heads = Lists::group(routine.blocks.len(), &heads);
    }

    pub(crate) fn begin_block(&mut self, id: BlockId) {
        let block = &self.problem.routine.blocks[id];
        (self.block, self.frequency) = (id, self.problem.frequencies.block(block));
        for &head in &self.heads[id] {
            let node = &self.nodes[head];
            let since = if node.block == id {
                self.point
            } else {
                node.span.start
            };
            let open = self.after(head, node.variable, since, SpillSite::Before(self.op));
            self.open[node.variable.index()] = OpenNode {
                is_head: true,
                ..open
            };
        }
        self.point += 1;
    }

    /// Links each live variable to its node at the head of each successor.
    pub(crate) fn end_block(&mut self) {
        let (problem, from) = (self.problem, self.block);
        for variable in problem.flow.liveness.live_out(from) {
            if self.tracked[variable.index()] {
                self.split(variable, self.point, SpillSite::Before(self.op), true);
            }
        }
        let block = &problem.routine.blocks[from];
        for (edge, index) in block.successors.iter().zip(0..) {
            let frequency = problem.frequencies.edge(edge);
            let jump = match problem.flow.is_critical(block, edge) {
                true => frequency * Weight::from(problem.rules.jump_percent) / 100,
                false => 0,
            };
            let site = SpillSite::Edge(EdgeRef { from, index });
            for at in self.heads.range(edge.target) {
                let head = self.heads.items()[at];
                self.link(self.nodes[head].variable, head, frequency, jump, site);
            }
        }
    }

    /// Moves on to the next operation. Only callee-saved registers hold values across a call.
    #[inline]
    pub(crate) fn end_op(&mut self, op: &Op) {
        if has_call_point(op) {
            let rules = self.problem.rules;
            let clobbered = rules.registers[self.class] - rules.preserved[self.class];
            self.reserve_at(self.point + 1, clobbered);
        }
        self.point = self.result_point(op) + 1;
        self.op += 1;
    }

    pub(crate) fn finish(self) -> Model {
        Model::new(
            self.capacity,
            &self.nodes,
            &self.links,
            self.tracked,
            self.connected,
        )
    }

    /// The operand's variable, if it is tracked.
    #[inline]
    pub(crate) fn variable(&self, operand: &Operand) -> Option<VReg> {
        operand.vreg().filter(|it| self.tracked[it.index()])
    }

    /// The same of the `nth` use, unless the operation reads the variable again.
    #[inline]
    pub(crate) fn distinct_use(&self, op: &Op, nth: usize) -> Option<VReg> {
        let (used, later) = (&op.uses[nth], &op.uses[nth + 1..]);
        self.variable(used).filter(|_| !later.contains(used))
    }

    /// The variable takes a register for the operation's reads, and costs a load unless it is held.
    #[inline]
    pub(crate) fn use_in_register(&mut self, variable: VReg) {
        self.split(variable, self.point, SpillSite::Before(self.op), false);
        let site = self.open[variable.index()].site;
        self.link(variable, NodeId::IN, self.frequency, 0, site);
        self.reserve(self.width(variable).into());
        self.open[variable.index()].held = NodeId::IN;
        self.resume_after_use(variable);
    }

    /// The operation may name the variable's slot, and then pays a load for each time that it does.
    pub(crate) fn use_anywhere(&mut self, op: &Op, variable: VReg) {
        self.split(variable, self.point, SpillSite::Before(self.op), false);
        self.split(variable, self.point + 1, SpillSite::Before(self.op), true);
        let reads = op.used_vregs().filter(|&used| used == variable).count();
        let frequency = self.frequency * reads as Weight;
        self.link(
            variable,
            NodeId::IN,
            frequency,
            0,
            SpillSite::Operand(self.op),
        );
        self.resume_after_use(variable);
    }

    /// The result takes a register, and costs a store if it ever leaves it while it lives.
    #[inline]
    pub(crate) fn define_in_register(&mut self, op: &Op, variable: VReg) {
        let (point, next) = (self.result_point(op), SpillSite::Before(self.op + 1));
        self.open[variable.index()] = self.after(NodeId::IN, variable, point + 1, next);
        self.reserve_at(point, self.width(variable).into());
    }

    /// The operation may write the result to its slot, for the cost of a store and no register.
    pub(crate) fn define_anywhere(&mut self, op: &Op, variable: VReg) {
        let (point, site) = (self.result_point(op), SpillSite::Result(self.op));
        self.open[variable.index()] = self.after(NodeId::IN, variable, point, site);
        self.split(variable, point + 1, SpillSite::Before(self.op + 1), true);
    }

    /// The result starts in memory, at no cost.
    pub(crate) fn define_in_memory(&mut self, op: &Op, variable: VReg) {
        let (point, next) = (self.result_point(op), SpillSite::Before(self.op + 1));
        self.open[variable.index()] = self.after(NodeId::OUT, variable, point + 1, next);
    }

    /// Each result of a parallel copy starts wherever its source is, at no cost. One whose source is
    /// not tracked starts in both a register and memory.
    pub(crate) fn copy_for_free(&mut self, op: &Op) {
        let (point, next) = (self.point + 1, SpillSite::Before(self.op + 1));
        for used in &op.uses {
            if let Some(from) = self.variable(used) {
                self.split(from, point, next, false);
            }
        }
        let in_both = OpenNode::new(NodeId::IN, NodeId::OUT, point, next);
        let source = |used| {
            self.variable(used)
                .map_or(in_both, |from| self.open[from.index()])
        };
        let sources = Vec::from_iter(op.uses.iter().map(source));
        for ((used, def), source) in op.uses.iter().zip(&op.defs).zip(sources) {
            if let Some(to) = self.variable(def) {
                self.open[to.index()] = source;
                self.connected.union(used.vreg().unwrap_or(to), to);
            }
        }
    }

    /// After the last block: the variable holds a register at every point, or costs so many loads.
    pub(crate) fn hold_throughout_or_pay(&mut self, variable: VReg, loads: Weight) {
        let (node, site) = (self.node(variable, 0, self.point), SpillSite::Before(0));
        self.open[variable.index()] = OpenNode::new(node, NodeId::OUT, 0, site);
        self.link(variable, NodeId::IN, loads, 0, site);
    }

    /// Keeping the variable in a register after the use just described costs one operation.
    #[inline]
    pub(super) fn charge_for_holding(&mut self, variable: VReg) {
        self.open[variable.index()].has_hold_cost = true;
    }

    /// Lets every variable that is live out of the block be loaded or stored before this operation.
    pub(super) fn split_live_out(&mut self) {
        for variable in self.problem.flow.liveness.live_out(self.block) {
            let OpenNode { held, is_head, .. } = self.open[variable.index()];
            let goes_on = is_head && self.last_blocks[held.index()] != self.block;
            if self.tracked[variable.index()] && !goes_on {
                self.split(variable, self.point, SpillSite::Before(self.op), false);
            }
        }
    }

    /// Takes so many registers from the capacity while the operation reads.
    #[inline]
    pub(super) fn reserve(&mut self, registers: i32) {
        self.reserve_at(self.point, registers);
    }

    #[inline]
    fn reserve_at(&mut self, point: u32, registers: i32) {
        let [here, next] = [point, point + 1].map(|point| self.tight[point as usize]);
        if here < next {
            self.capacity[here as usize] -= registers;
        }
    }

    #[inline]
    fn result_point(&self, op: &Op) -> u32 {
        self.point + 1 + u32::from(has_call_point(op))
    }

    #[inline]
    fn width(&self, variable: VReg) -> u8 {
        self.problem
            .rules
            .width(self.problem.routine.vregs[variable])
    }

    #[inline]
    fn resume_after_use(&mut self, variable: VReg) {
        let open = &mut self.open[variable.index()];
        (open.since, open.site) = (self.point + 1, SpillSite::AfterUse(self.op));
        open.has_hold_cost = false;
    }

    #[inline]
    fn node(&mut self, variable: VReg, from: u32, to: u32) -> NodeId {
        self.nodes.push(Node {
            variable,
            block: self.block,
            width: self.width(variable),
            span: from..to,
            points: self.tight[from as usize]..self.tight[to as usize],
            hold_cost: 0,
        })
    }

    /// What follows a node. A value that can be recomputed is never dirty.
    #[inline]
    fn after(&self, node: NodeId, variable: VReg, since: u32, site: SpillSite) -> OpenNode {
        let dirty = self.problem.homes[variable].map_or(node, |_| NodeId::OUT);
        OpenNode::new(node, dirty, since, site)
    }

    /// `jump` is the share of a jump that a load or store there pays for.
    #[inline]
    fn link(
        &mut self,
        variable: VReg,
        to: NodeId,
        frequency: Weight,
        jump: Weight,
        site: SpillSite,
    ) {
        let weights = self.problem.rules.weights;
        let reload = match self.problem.homes[variable] {
            Some(Home::Constant(_)) => 1,
            _ => weights.load.rounded(),
        };
        let OpenNode { held, dirty, .. } = self.open[variable.index()];
        let link = Link {
            held,
            dirty,
            to,
            variable,
            load: frequency * Weight::from(reload) + jump,
            store: frequency * Weight::from(weights.store.rounded()) + jump,
            site,
        };
        if (held != to || to.is_fixed()) && link.can_cost() {
            self.links.push(link);
        }
    }

    /// Ends the variable's open node before `point`. One that meets no tight point is not made,
    /// unless `is_needed`. The next one starts at `site`, or else where this one did.
    #[inline]
    fn split(&mut self, variable: VReg, point: u32, site: SpillSite, is_needed: bool) {
        let open = self.open[variable.index()];
        let points = self.tight[open.since as usize]..self.tight[point as usize];
        let node = if open.is_head {
            let node = &mut self.nodes[open.held];
            (node.span, node.points) = (open.since..point, points);
            open.held
        } else if is_needed || !points.is_empty() {
            let node = self.node(variable, open.since, point);
            self.nodes[node].hold_cost = Weight::from(open.has_hold_cost) * self.frequency;
            self.link(variable, node, self.frequency, 0, open.site);
            node
        } else {
            self.open[variable.index()].since = point;
            return;
        };
        self.open[variable.index()] = self.after(node, variable, point, site);
    }
}
