//! The bookkeeping of the bound's model: nodes, links and capacities, made in one walk over the routine.
//!
//! What each operation demands is for [`super::model`] to say. It takes the blocks in the order of the
//! flow, and the builder itself adds only the links on edges and what calls clobber.

use smallvec::SmallVec;
use spillway_ir::analysis::{Lists, UnionFind};
use spillway_ir::{BlockId, Class, EntityRef, Op, Operand, PrimaryMap, VReg};

use super::model::Problem;
use super::pressure::has_call_point;
use crate::shared::flow::Weight;
use crate::shared::placement::{Link, Model, Node, NodeId};

/// The point after the results of `enter`, where a constant with no definition can first be loaded.
const AFTER_ENTER: u32 = 3;

/// An operation that an allocation needs if it holds all of these nodes.
#[derive(Clone)]
pub(super) struct Conflict {
    pub(super) nodes: SmallVec<[NodeId; 3]>,
    pub(super) cost: Weight,
}

/// A variable since its last split: what will become its next node, and the link into that.
#[derive(Clone, Copy)]
struct OpenNode {
    held: NodeId,
    dirty: NodeId,
    since: u32,
    /// Whether the node exists already, as `held`. One that starts at a block's head does.
    exists: bool,
}

pub(super) struct Builder<'a> {
    problem: Problem<'a>,
    class: Class,
    /// For each point, how many tight ones come before it.
    tight: Vec<u32>,
    open: Vec<OpenNode>,
    /// The nodes that each block starts with.
    heads: Lists<BlockId, NodeId>,
    capacity: Vec<i32>,
    nodes: PrimaryMap<NodeId, Node>,
    links: Vec<(VReg, Link)>,
    conflicts: Vec<Conflict>,
    connected: UnionFind<VReg>,
    /// Where the walk is.
    block: BlockId,
    pub(super) frequency: Weight,
    point: u32,
}

impl<'a> Builder<'a> {
    pub(super) fn new(problem: Problem<'a>, class: Class) -> Self {
        let (routine, tight) = (problem.routine, problem.pressure.tight_before(class));
        let undefined = OpenNode {
            held: NodeId::OUT,
            dirty: NodeId::OUT,
            since: AFTER_ENTER,
            exists: false,
        };
        let Model {
            nodes, capacity, ..
        } = Model::new(vec![
            problem.registers[class];
            tight[tight.len() - 1] as usize
        ]);
        let mut builder = Self {
            problem,
            class,
            tight,
            open: vec![undefined; routine.vregs.len()],
            heads: Lists::with_capacity(0, 0),
            capacity,
            nodes,
            links: Vec::new(),
            conflicts: Vec::new(),
            connected: UnionFind::new(routine.vregs.len()),
            block: routine.entry(),
            frequency: 0,
            point: 0,
        };
        let mut heads = Vec::new();
        for &block in problem.flow.order[1..]
            .iter()
            .filter(|&&block| problem.has_run(block))
        {
            for variable in problem
                .flow
                .liveness
                .live_in(block)
                .filter(|&it| routine.vregs[it].class() == class)
            {
                heads.push((block, builder.node(variable, 0, 0)));
            }
        }
        builder.heads = Lists::group(routine.blocks.len(), &heads);
        builder
    }

    /// `head` is its first point.
    pub(super) fn begin_block(&mut self, id: BlockId, head: u32) {
        let block = &self.problem.routine.blocks[id];
        (self.block, self.frequency) = (id, self.problem.frequencies.block(block));
        for &node in &self.heads[id] {
            let variable = self.nodes[node].variable;
            self.open[variable.index()] = OpenNode {
                exists: true,
                ..self.after(node, variable, head)
            };
        }
        self.point = head + 1;
    }

    /// Links each live variable to its node at the head of each successor.
    pub(super) fn end_block(&mut self) {
        let (problem, from) = (self.problem, self.block);
        for variable in problem.flow.liveness.live_out(from) {
            if problem.routine.vregs[variable].class() == self.class {
                self.split(variable, self.point, true);
            }
        }
        for edge in &problem.routine.blocks[from].successors {
            for at in self.heads.range(edge.target) {
                let head = self.heads.items()[at];
                self.link(
                    self.nodes[head].variable,
                    head,
                    problem.frequencies.edge(edge),
                );
            }
        }
    }

    /// Moves on to the next operation. Only callee-saved registers hold values across a call.
    pub(super) fn end_op(&mut self, op: &Op) {
        if has_call_point(op) {
            self.reserve(
                self.point + 1,
                self.problem.registers[self.class] - self.problem.preserved[self.class],
            );
        }
        self.point = self.result_point(op) + 1;
    }

    /// Sorts the nodes and links into components.
    pub(super) fn finish(mut self) -> (Model, Vec<Conflict>) {
        let variables = self.open.len();
        let roots = Vec::from_iter((0..variables).map(|at| self.connected.find(VReg::new(at))));
        let own = (2..self.nodes.len()).map(NodeId::new);
        let members = Lists::group_all(
            variables,
            own.map(|id| (roots[self.nodes[id].variable.index()], id)),
        );
        let links = Lists::group_all(
            variables,
            self.links
                .iter()
                .map(|&(variable, link)| (roots[variable.index()], link)),
        );
        let (mut model, mut renamed) =
            (Model::new(self.capacity), Vec::from_iter(self.nodes.keys()));
        for root in (0..variables).map(VReg::new) {
            for &old in &members[root] {
                renamed[old.index()] = model.nodes.push(self.nodes[old].clone());
            }
            model.links.extend(
                links[root]
                    .iter()
                    .map(|link| link.renamed(|id| renamed[id.index()])),
            );
            model.close_component();
        }
        for node in self
            .conflicts
            .iter_mut()
            .flat_map(|conflict| &mut conflict.nodes)
        {
            *node = renamed[node.index()];
        }
        (model, self.conflicts)
    }

    /// The operand's variable, if it is of this class.
    pub(super) fn variable(&self, operand: &Operand) -> Option<VReg> {
        operand.vreg().filter(|_| operand.ty.class() == self.class)
    }

    /// The variable takes a register for the operation's reads, and costs a load unless it is held.
    /// Gives the node that ends here, if the piece needs one.
    pub(super) fn use_in_register(&mut self, variable: VReg) -> Option<NodeId> {
        let node = self.split(variable, self.point, false);
        self.link(variable, NodeId::IN, self.frequency);
        self.reserve(self.point, self.width(variable).into());
        let open = &mut self.open[variable.index()];
        (open.held, open.since) = (NodeId::IN, self.point + 1);
        node
    }

    /// The operation may name the variable's slot, and then pays a load for each of its `reads`.
    pub(super) fn use_anywhere(&mut self, variable: VReg, reads: usize) {
        self.split(variable, self.point, false);
        self.split(variable, self.point + 1, true);
        self.link(variable, NodeId::IN, self.frequency * reads as Weight);
    }

    /// The result takes a register, and costs a store if it ever leaves it while it lives.
    pub(super) fn define_in_register(&mut self, op: &Op, variable: VReg) {
        let point = self.result_point(op);
        self.open[variable.index()] = self.after(NodeId::IN, variable, point + 1);
        self.reserve(point, self.width(variable).into());
    }

    /// The operation may write the result to its slot, for the cost of a store and no register.
    pub(super) fn define_anywhere(&mut self, op: &Op, variable: VReg) {
        let point = self.result_point(op);
        self.open[variable.index()] = self.after(NodeId::IN, variable, point);
        self.split(variable, point + 1, true);
    }

    /// The result starts in memory, at no cost.
    pub(super) fn define_in_memory(&mut self, op: &Op, variable: VReg) {
        self.open[variable.index()] = self.after(NodeId::OUT, variable, self.result_point(op) + 1);
    }

    /// Each result of a parallel copy starts wherever its source is, at no cost. One whose source is
    /// no variable starts in both a register and memory.
    pub(super) fn copy_for_free(&mut self, op: &Op) {
        let point = self.point + 1;
        for used in &op.uses {
            self.variable(used)
                .and_then(|from| self.split(from, point, false));
        }
        let in_both = OpenNode {
            held: NodeId::IN,
            dirty: NodeId::OUT,
            since: point,
            exists: false,
        };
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

    /// The node that says whether the variable was in a register just before its open piece.
    pub(super) fn previous(&self, variable: VReg) -> NodeId {
        self.open[variable.index()].held
    }

    /// The node of the variable's open piece, which then has one whether or not it needs one.
    pub(super) fn current(&mut self, variable: VReg) -> NodeId {
        let open = self.open[variable.index()];
        if open.exists {
            return open.held;
        }
        let node = self.node(variable, 0, 0);
        self.link(variable, node, self.frequency);
        self.open[variable.index()] = OpenNode {
            exists: true,
            ..self.after(node, variable, open.since)
        };
        node
    }

    pub(super) fn conflict(&mut self, nodes: &[NodeId], cost: Weight) {
        if cost > 0 && !nodes.contains(&NodeId::OUT) {
            let nodes = nodes
                .iter()
                .copied()
                .filter(|&node| node != NodeId::IN)
                .collect();
            self.conflicts.push(Conflict { nodes, cost });
        }
    }

    fn reserve(&mut self, point: u32, registers: i32) {
        let [here, next] = [point, point + 1].map(|point| self.tight[point as usize]);
        if here < next {
            self.capacity[here as usize] -= registers;
        }
    }

    fn result_point(&self, op: &Op) -> u32 {
        self.point + 1 + u32::from(has_call_point(op))
    }

    fn width(&self, variable: VReg) -> u8 {
        self.problem
            .machine
            .width(self.problem.routine.vregs[variable]) as u8
    }

    fn node(&mut self, variable: VReg, from: u32, to: u32) -> NodeId {
        let points = self.tight[from as usize]..self.tight[to as usize];
        self.nodes
            .push(Node::new(variable, self.width(variable), points, 0))
    }

    /// What follows a node. A value that can be recomputed is never dirty.
    fn after(&self, node: NodeId, variable: VReg, since: u32) -> OpenNode {
        let dirty = self.problem.homes[variable].map_or(node, |_| NodeId::OUT);
        OpenNode {
            held: node,
            dirty,
            since,
            exists: false,
        }
    }

    fn link(&mut self, variable: VReg, to: NodeId, frequency: Weight) {
        let OpenNode { held, dirty, .. } = self.open[variable.index()];
        let link = Link {
            held,
            dirty,
            to,
            load: frequency,
            store: frequency,
        };
        if (held != to || to.is_fixed()) && link.can_cost() && frequency > 0 {
            self.links.push((variable, link));
        }
    }

    /// Ends the variable's open node before `point`. One that meets no tight point is not made,
    /// unless it `is_needed`.
    fn split(&mut self, variable: VReg, point: u32, is_needed: bool) -> Option<NodeId> {
        let open = self.open[variable.index()];
        let points = self.tight[open.since as usize]..self.tight[point as usize];
        if !open.exists && !is_needed && points.is_empty() {
            self.open[variable.index()].since = point;
            return None;
        }
        let node = self.current(variable);
        (self.nodes[node].span, self.nodes[node].points) = (points.clone(), points);
        self.open[variable.index()] = self.after(node, variable, point);
        Some(node)
    }
}
