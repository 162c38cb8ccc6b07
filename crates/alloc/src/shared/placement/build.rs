//! Builds a class's [`Model`] in one walk. Only a variable that may have to leave its register, or
//! that has no definition, gets nodes.

use spillway_ir::analysis::{EdgeRef, Lists, UnionFind};
use spillway_ir::{Block, BlockId, Class, EntityRef, Op, Opcode, Operand, PrimaryMap, VReg};

use super::model::{Link, Model, Node, NodeId, Site};
use super::pressure::is_crossed;
use super::{Problem, Purpose};
use crate::shared::flow::Weight;
use crate::shared::spill::Home;

/// A variable since its last cut.
#[derive(Clone, Copy)]
struct Stretch {
    held: NodeId,
    dirty: NodeId,
    since: u32,
    site: Site,
    /// Whether `held` is this stretch's own node, as it is from the head of a block.
    is_head: bool,
    pays_rent: bool,
}

impl Stretch {
    const UNDEFINED: Self = Self::new(NodeId::OUT, NodeId::OUT, 0, Site::Before(1));

    const fn new(held: NodeId, dirty: NodeId, since: u32, site: Site) -> Self {
        Self {
            held,
            dirty,
            since,
            site,
            is_head: false,
            pays_rent: false,
        }
    }
}

struct Builder<'a> {
    problem: &'a Problem<'a>,
    class: Class,
    is_relaxed: bool,
    tight: Vec<u32>,
    tracked: Vec<bool>,
    stretches: Vec<Stretch>,
    /// The last block of each head node.
    reaches: Vec<BlockId>,
    room: Vec<i32>,
    nodes: PrimaryMap<NodeId, Node>,
    links: Vec<Link>,
    kin: UnionFind<VReg>,
    /// Where the walk is.
    block: BlockId,
    weight: Weight,
    point: u32,
    op: u32,
    operand: usize,
}

impl Problem<'_> {
    /// `None` if there is nothing to decide.
    pub(crate) fn model(&self, class: Class) -> Option<Model> {
        let (routine, tight) = (self.routine, self.pressure.tight_before(class));
        let (variables, points) = (routine.vregs.len(), tight[tight.len() - 1] as usize);
        let tracked = self.tracked(class, &tight);
        tracked.contains(&true).then_some(())?;
        let mut builder = Builder {
            problem: self,
            class,
            is_relaxed: self.rules.purpose == Purpose::Bound,
            tight,
            tracked,
            stretches: vec![Stretch::UNDEFINED; variables],
            reaches: vec![routine.entry(); 2],
            room: vec![self.rules.registers[class]; points],
            nodes: PrimaryMap::with_capacity(points + 64),
            links: Vec::with_capacity(2 * points + 128),
            kin: UnionFind::new(variables),
            block: routine.entry(),
            weight: 0,
            point: 0,
            op: 0,
            operand: 0,
        };
        builder.walk();
        let kin = (builder.tracked, &mut builder.kin);
        Some(Model::new(
            builder.room,
            &builder.nodes,
            &builder.links,
            kin,
        ))
    }

    fn tracked(&self, class: Class, tight: &[u32]) -> Vec<bool> {
        let (routine, flow) = (self.routine, self.flow);
        let all = self.rules.purpose == Purpose::Bound;
        // Even where it fits, a constant is better loaded again than kept across a call.
        let has_convention = self.rules.preserved != spillway_ir::PerClass::default();
        let is_loose = |v| has_convention && matches!(self.homes[v], Some(Home::Constant(_)));
        let mut tracked = Vec::from_iter(routine.vregs.keys().map(|v| all || is_loose(v)));
        for (&block, ends) in flow.order.iter().zip(self.pressure.heads().windows(2)) {
            if tight[ends[0] as usize] < tight[ends[1] as usize] {
                let defined = routine.blocks[block].ops.iter().flat_map(Op::defined_vregs);
                let met = flow.liveness.live_in(block).chain(defined);
                met.for_each(|variable| tracked[variable.index()] = true);
            }
        }
        let on_stack = routine.ops().flat_map(super::on_stack);
        let undefined = flow.liveness.live_in(routine.entry());
        on_stack
            .chain(undefined)
            .for_each(|variable| tracked[variable.index()] = true);
        for (is_tracked, ty) in tracked.iter_mut().zip(routine.vregs.values()) {
            *is_tracked &= ty.class() == class;
        }
        tracked
    }
}

impl Builder<'_> {
    fn walk(&mut self) {
        let Problem {
            routine,
            flow,
            frequencies,
            ..
        } = *self.problem;
        let anyone = VReg::new(0);
        [NodeId::OUT, NodeId::IN]
            .iter()
            .for_each(|_| _ = self.node(anyone, 0, 0));
        let heads = self.heads();
        // What is live into the entry is a constant with no definition. It can be loaded after `enter`.
        for variable in flow.liveness.live_in(routine.entry()) {
            self.stretches[variable.index()].since = 3;
        }
        for &id in &flow.order {
            let block = &routine.blocks[id];
            (self.block, self.weight) = (id, frequencies.block(block));
            for &node in &heads[id] {
                let Node {
                    variable,
                    block: first,
                    ref span,
                    ..
                } = self.nodes[node];
                let since = if first == id { self.point } else { span.start };
                let stretch = self.after(node, variable, since, Site::Before(self.op));
                self.stretches[variable.index()] = Stretch {
                    is_head: true,
                    ..stretch
                };
            }
            self.point += 1;
            for op in &block.ops {
                if op.opcode.is_terminator() && self.has_likely_critical_edge(block) {
                    self.cut_live_out();
                }
                self.op(op);
            }
            self.leave(block, &heads);
        }
        if self.is_relaxed {
            self.callee_saved();
        }
    }

    /// The nodes that each block starts with.
    fn heads(&mut self) -> Lists<BlockId, NodeId> {
        let Problem {
            routine,
            flow,
            joined,
            ..
        } = *self.problem;
        // For each variable, the last block that refers to it, and its last head node that may go on.
        let (mut referred, mut open) = (
            vec![routine.entry(); self.tracked.len()],
            vec![NodeId::OUT; self.tracked.len()],
        );
        let mut heads = Vec::with_capacity(8 * routine.blocks.len());
        for pair in flow.order.windows(2) {
            let block = pair[1];
            self.block = block;
            let operands = routine.blocks[block].ops.iter().flat_map(Op::operands);
            operands
                .filter_map(|it| it.vreg())
                .for_each(|it| referred[it.index()] = block);
            for variable in flow.liveness.live_in(block) {
                if !self.tracked[variable.index()] {
                    continue;
                }
                let (mut node, passes) =
                    (open[variable.index()], referred[variable.index()] != block);
                if passes
                    && joined[block.index()]
                    && !node.is_fixed()
                    && self.reaches[node.index()] == pair[0]
                {
                    self.reaches[node.index()] = block;
                } else {
                    node = self.node(variable, 0, 0);
                    self.nodes[node].is_head = true;
                    self.reaches.push(block);
                }
                open[variable.index()] = if passes { node } else { NodeId::OUT };
                heads.push((block, node));
            }
        }
        Lists::group(routine.blocks.len(), &heads)
    }

    #[inline]
    fn variable(&self, operand: &Operand) -> Option<VReg> {
        operand
            .vreg()
            .filter(|variable| self.tracked[variable.index()])
    }

    #[inline]
    fn node(&mut self, variable: VReg, from: u32, to: u32) -> NodeId {
        let ty = self.problem.routine.vregs[variable];
        self.nodes.push(Node {
            variable,
            block: self.block,
            is_head: false,
            width: self.problem.rules.width(ty),
            span: from..to,
            points: self.tight[from as usize]..self.tight[to as usize],
            rent: 0,
        })
    }

    /// The stretch that follows a node. A value that can be recomputed is never dirty.
    #[inline]
    fn after(&self, node: NodeId, variable: VReg, since: u32, site: Site) -> Stretch {
        let dirty = self.problem.homes[variable].map_or(node, |_| NodeId::OUT);
        Stretch::new(node, dirty, since, site)
    }

    #[inline]
    fn link(&mut self, variable: VReg, to: NodeId, frequency: Weight, site: Site) {
        self.link_with_jump(variable, to, frequency, 0, site);
    }

    /// `jump` is the share of a jump that a load or store there pays for.
    #[inline]
    fn link_with_jump(
        &mut self,
        variable: VReg,
        to: NodeId,
        frequency: Weight,
        jump: Weight,
        site: Site,
    ) {
        let weights = self.problem.rules.weights;
        let reload = match self.problem.homes[variable] {
            Some(Home::Constant(_)) => 1,
            _ => weights.load,
        };
        let Stretch { held, dirty, .. } = self.stretches[variable.index()];
        let link = Link {
            held,
            dirty,
            to,
            variable,
            load: frequency * Weight::from(reload) + jump,
            store: frequency * Weight::from(weights.store) + jump,
            site,
        };
        if (held != to || to.is_fixed()) && link.can_cost() {
            self.links.push(link);
        }
    }

    /// Ends the variable's stretch before `point`. One that meets no tight point needs no node,
    /// unless `is_needed`. The next one starts at `site`, or else where this one did.
    #[inline]
    fn cut(&mut self, variable: VReg, point: u32, site: Site, is_needed: bool) {
        let stretch = self.stretches[variable.index()];
        let points = self.tight[stretch.since as usize]..self.tight[point as usize];
        let node = if stretch.is_head {
            let node = &mut self.nodes[stretch.held];
            (node.span, node.points) = (stretch.since..point, points);
            stretch.held
        } else if is_needed || !points.is_empty() {
            let node = self.node(variable, stretch.since, point);
            self.nodes[node].rent = if stretch.pays_rent { self.weight } else { 0 };
            self.link(variable, node, self.weight, stretch.site);
            node
        } else {
            self.stretches[variable.index()].since = point;
            return;
        };
        self.stretches[variable.index()] = self.after(node, variable, point, site);
    }

    /// Whether a load before the branch could be cheaper than one on an edge with its jump.
    fn has_likely_critical_edge(&self, block: &Block) -> bool {
        let Problem {
            flow, frequencies, ..
        } = *self.problem;
        let is_likely = |edge| 2 * frequencies.edge(edge) > self.weight;
        let mut edges = block.successors.iter();
        !self.is_relaxed && edges.any(|edge| flow.is_critical(block, edge) && is_likely(edge))
    }

    fn cut_live_out(&mut self) {
        for variable in self.problem.flow.liveness.live_out(self.block) {
            let Stretch { held, is_head, .. } = self.stretches[variable.index()];
            if self.tracked[variable.index()]
                && !(is_head && self.reaches[held.index()] != self.block)
            {
                self.cut(variable, self.point, Site::Before(self.op), false);
            }
        }
    }

    #[inline]
    fn take_room(&mut self, point: u32, registers: i32) {
        let [here, next] = [point, point + 1].map(|point| self.tight[point as usize]);
        if here < next {
            self.room[here as usize] -= registers;
        }
    }

    #[inline]
    fn op(&mut self, op: &Op) {
        let rules = self.problem.rules;
        let results = self.point + 1 + u32::from(is_crossed(op));
        if op.constraints.is_some() {
            self.take_room(self.point, rules.set_aside(op, self.class));
            if is_crossed(op) {
                let lost = rules.registers[self.class] - rules.preserved[self.class];
                self.take_room(self.point + 1, lost);
            }
        }
        if self.is_relaxed && op.opcode == Opcode::Copy {
            self.relay(op);
        } else {
            for (nth, used) in op.uses.iter().enumerate() {
                if let Some(variable) = self
                    .variable(used)
                    .filter(|_| !op.uses[nth + 1..].contains(used))
                {
                    self.read(op, variable, self.problem.pressure.dies(self.operand + nth));
                }
            }
            for (nth, def) in op.defs.iter().enumerate() {
                if let Some(variable) = self.variable(def) {
                    self.write(op, nth, variable, results);
                }
            }
        }
        self.point = results + 1;
        self.op += 1;
        self.operand += op.uses.len() + op.defs.len();
    }

    #[inline]
    fn read(&mut self, op: &Op, variable: VReg, dies: bool) {
        let (point, ty) = (self.point, self.problem.routine.vregs[variable]);
        self.cut(variable, point, Site::Before(self.op), false);
        let has_slot = self.is_relaxed || self.problem.homes[variable].is_none();
        if op.opcode.takes_slots() && has_slot {
            self.cut(variable, point + 1, Site::Before(self.op), true);
            let reads = op
                .uses
                .iter()
                .filter(|used| used.vreg() == Some(variable))
                .count();
            self.link(
                variable,
                NodeId::IN,
                self.weight * reads as Weight,
                Site::Operand(self.op),
            );
        } else {
            self.link(
                variable,
                NodeId::IN,
                self.weight,
                self.stretches[variable.index()].site,
            );
            self.take_room(point, self.problem.rules.width(ty).into());
            self.stretches[variable.index()].held = NodeId::IN;
        }
        let is_copied = op.as_copy().is_some_and(|(_, to)| !to.is_slot()) || is_crossed(op);
        let stretch = &mut self.stretches[variable.index()];
        (stretch.since, stretch.site) = (point + 1, Site::AfterUse(self.op));
        stretch.pays_rent = is_copied && !dies && !self.is_relaxed;
    }

    #[inline]
    fn write(&mut self, op: &Op, nth: usize, variable: VReg, point: u32) {
        let next = Site::Before(self.op + 1);
        // A constant is loaded wherever that is cheapest, here or later.
        let is_out = matches!(self.problem.homes[variable], Some(Home::Constant(_)))
            || super::on_stack(op).any(|it| it == variable);
        if is_out {
            self.stretches[variable.index()] = self.after(NodeId::OUT, variable, point + 1, next);
        } else if op.opcode.takes_slots() {
            self.stretches[variable.index()] =
                self.after(NodeId::IN, variable, point, Site::Result(self.op));
            self.cut(variable, point + 1, next, true);
        } else {
            self.stretches[variable.index()] = self.after(NodeId::IN, variable, point + 1, next);
            self.take_room(point, self.problem.rules.width(op.defs[nth].ty).into());
        }
    }

    /// A free parallel copy: each result starts out wherever its source is. One with no source is
    /// in both places.
    fn relay(&mut self, op: &Op) {
        let site = Site::Before(self.op + 1);
        for used in &op.uses {
            self.variable(used)
                .inspect(|&from| self.cut(from, self.point + 1, site, false));
        }
        let anywhere = Stretch::new(NodeId::IN, NodeId::OUT, self.point + 1, site);
        let stretch = |used| {
            self.variable(used)
                .map_or(anywhere, |from| self.stretches[from.index()])
        };
        let sources = Vec::from_iter(op.uses.iter().map(stretch));
        for ((used, def), source) in op.uses.iter().zip(&op.defs).zip(sources) {
            if let Some(to) = self.variable(def) {
                self.stretches[to.index()] = source;
                self.kin.union(used.vreg().unwrap_or(to), to);
            }
        }
    }

    fn leave(&mut self, block: &Block, heads: &Lists<BlockId, NodeId>) {
        let Problem {
            flow,
            frequencies,
            rules,
            ..
        } = *self.problem;
        for variable in flow.liveness.live_out(self.block) {
            if self.tracked[variable.index()] {
                self.cut(variable, self.point, Site::Before(self.op), true);
            }
        }
        for (edge, index) in block.successors.iter().zip(0..) {
            let (frequency, from) = (frequencies.edge(edge), self.block);
            let jump = match flow.is_critical(block, edge) {
                true => frequency * Weight::from(rules.jump_percent) / 100,
                false => 0,
            };
            for &node in &heads[edge.target] {
                self.link_with_jump(
                    self.nodes[node].variable,
                    node,
                    frequency,
                    jump,
                    Site::Edge(EdgeRef { from, index }),
                );
            }
        }
    }

    /// A callee-saved register holds its caller's value throughout, or is saved and restored.
    fn callee_saved(&mut self) {
        let Problem {
            routine,
            frequencies,
            rules,
            ..
        } = *self.problem;
        let returns = |block: &&Block| block.ops.last().is_some_and(|op| op.opcode.returns());
        let returns = routine.blocks.values().filter(returns);
        let weight = 2 * returns
            .map(|block| frequencies.block(block))
            .sum::<Weight>();
        for &variable in
            &self.problem.callers_values[self.class][..rules.preserved[self.class] as usize]
        {
            let node = self.node(variable, 0, self.point);
            self.stretches[variable.index()] = Stretch::new(node, NodeId::OUT, 0, Site::Before(0));
            self.link(variable, NodeId::IN, weight, Site::Before(0));
        }
    }
}
