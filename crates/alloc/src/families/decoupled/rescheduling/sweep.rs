//! The linear scan over the latency schedule, which writes each block's new order as it goes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;
use spillway_ir::analysis::DepthWeights;
use spillway_ir::{Class, EntityRef, Issue, Machine, Op, PerClass, Routine, SecondaryMap, Work};
use spillway_sched::{Graph, Node, permute};

use super::Options;
use super::registers::{Local, Registers};
use crate::families::decoupled::form::Form;
use crate::families::decoupled::problem::{Point, Segment, Spills, Var};
use crate::families::decoupled::scan::Scan;
use crate::shared::spill::TRIPS;

/// Reorders the routine that `form` describes, and gives the values to spill.
pub(super) fn sweep(
    routine: &mut Routine,
    form: &Form,
    machine: &Machine,
    options: Options,
) -> PerClass<Spills> {
    let scans = PerClass::from_fn(|class| Scan::new(&form.problems[class], options.has_holes));
    let mut registers = PerClass::from_fn(|class| {
        let count = crate::families::decoupled::registers(machine, class);
        Registers::new(&form.problems[class], &scans[class], count, options)
    });
    let (mut starts, mut ends, mut point) = (SecondaryMap::new(), SecondaryMap::new(), 0);
    for &block in &form.order {
        starts[block] = point;
        point += 1 + 2 * routine.blocks[block].ops.len() as Point;
        ends[block] = point;
    }
    let mut loop_ends = ends.clone();
    for &block in form.order.iter().rev() {
        if let Some(header) = form.loops.enclosing(block) {
            loop_ends[header] = loop_ends[header].max(loop_ends[block]);
        }
    }
    let (weights, mut operands) = (DepthWeights::new(TRIPS), form.operands.iter());
    for &id in &form.order {
        let around = form
            .loops
            .innermost(id)
            .map(|header| starts[header]..loop_ends[header]);
        for class in Class::ALL {
            registers[class].enter(starts[id], around.clone());
        }
        let block = &mut routine.blocks[id];
        let weight = weights.at(form.loops.depth(id)) as u64;
        let mut uses = describe(&block.ops, &mut operands, ends[id], weight, &mut registers);
        let graph = Graph::new(&block.ops, machine);
        uses.resize_with(graph.node_count(), Operands::default);
        let order = Sweep::new(&graph, &uses, &mut registers, machine, weight, options).run();
        for &(class, segment) in uses.iter().flat_map(|op| op.read.iter().chain(&op.defined)) {
            registers[class].locals[segment.var] = Local::default();
        }
        permute(block, &order);
    }
    PerClass::from_fn(|class| std::mem::take(&mut registers[class].spills))
}

/// The values that an operation reads, each once, and those that it defines.
#[derive(Default)]
pub(super) struct Operands {
    pub(super) read: SmallVec<[(Class, Segment); 2]>,
    pub(super) defined: SmallVec<[(Class, Segment); 1]>,
    takes_slots: bool,
    pub(super) is_fence: bool,
}

/// Also fills in the block's [`Local`]s.
fn describe<'a>(
    ops: &[Op],
    segments: &mut impl Iterator<Item = &'a u32>,
    end: Point,
    weight: u64,
    registers: &mut PerClass<Registers>,
) -> Vec<Operands> {
    let describe = |(at, op): (usize, &Op)| {
        let mut own = Operands {
            takes_slots: op.opcode.takes_slots(),
            is_fence: spillway_sched::is_fence(op),
            ..Operands::default()
        };
        for ((nth, operand), &segment) in op.operands().enumerate().zip(&mut *segments) {
            let (class, node) = (operand.ty.class(), Node::new(at));
            let file = &mut registers[class];
            let segment = file.scan.around(file.problem.segments[segment as usize]);
            let local = &mut file.locals[segment.var];
            if nth >= op.uses.len() {
                (local.definer, file.store_costs[segment.var]) = (Some(node), weight);
                own.defined.push((class, segment));
            } else if local.readers.last() != Some(&node) {
                local.readers.push(node);
                own.read.push((class, segment));
            }
            local.readers_left = local.readers.len() + usize::from(segment.end >= end);
        }
        own
    };
    ops.iter().enumerate().map(describe).collect()
}

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    /// In [`Sweep::placed`].
    pub(super) position: Option<usize>,
    /// The place in the latency schedule at which the scan will want it.
    pub(super) due: usize,
    /// When it issues, if it is placed.
    pub(super) cycle: u64,
    pub(super) times_sunk: u8,
    /// Whether it was hoisted, and takes no more registers than it frees.
    pub(super) may_rise: bool,
}

/// One block's scan. An operation's node is its place in the latency schedule.
pub(super) struct Sweep<'a, 'b> {
    pub(super) graph: &'a Graph,
    operands: &'a [Operands],
    pub(super) registers: &'a mut PerClass<Registers<'b>>,
    pub(super) machine: &'a Machine,
    pub(super) weight: u64,
    pub(super) options: Options,
    pub(super) states: Vec<State>,
    /// The new order, with gaps where operations were sunk, and the registers that each takes.
    pub(super) placed: Vec<(Option<Node>, PerClass<usize>)>,
    pub(super) agenda: BinaryHeap<Reverse<(usize, Node)>>,
    /// How far the scan has come in the latency schedule.
    pub(super) cursor: usize,
    pub(super) issue: Issue,
}

/// How many registers of each class are needed as an operation reads, as it writes, and afterwards.
#[derive(Clone, Copy)]
pub(super) struct Need {
    reading: usize,
    writing: usize,
    pub(super) after: usize,
}

impl Need {
    pub(super) fn most(self) -> usize {
        self.reading.max(self.writing)
    }
}

impl<'a, 'b> Sweep<'a, 'b> {
    fn new(
        graph: &'a Graph,
        operands: &'a [Operands],
        registers: &'a mut PerClass<Registers<'b>>,
        machine: &'a Machine,
        weight: u64,
        options: Options,
    ) -> Self {
        let mut sweep = Self {
            states: vec![State::default(); graph.node_count()],
            placed: Vec::with_capacity(graph.node_count()),
            agenda: BinaryHeap::new(),
            cursor: 0,
            issue: Issue::new(*machine.pipeline()),
            graph,
            operands,
            registers,
            machine,
            weight,
            options,
        };
        for &node in graph.topological.iter().rev() {
            sweep.states[node.index()].due = if graph.is_op(node) {
                node.index()
            } else {
                sweep.needed_at(node)
            };
        }
        sweep
    }

    fn run(mut self) -> Vec<Node> {
        for at in 0..self.graph.op_count() {
            self.cursor = at;
            while let Some(&Reverse((due, node))) = self.agenda.peek()
                && due <= at
            {
                self.agenda.pop();
                if !self.is_placed(node) && self.states[node.index()].due == due {
                    self.retry(node);
                }
            }
            if !self.is_placed(Node::new(at)) && self.states[at].times_sunk == 0 {
                self.pull(Node::new(at));
            }
        }
        let mut order = Vec::from_iter(self.placed.iter().filter_map(|place| place.0));
        self.raise_hoisted(&mut order);
        order.retain(|&node| self.graph.is_op(node));
        order
    }

    pub(super) fn operands(&self, node: Node) -> &'a Operands {
        &self.operands[node.index()]
    }

    pub(super) fn is_placed(&self, node: Node) -> bool {
        self.states[node.index()].position.is_some()
    }

    /// When the first of its successors is due.
    pub(super) fn needed_at(&self, node: Node) -> usize {
        let dues = self.graph.successors[node]
            .iter()
            .map(|to| self.states[to.node.index()].due);
        dues.min().unwrap_or(0)
    }

    /// Places an operation, after whichever of its predecessors have been sunk.
    fn pull(&mut self, goal: Node) {
        let mut stack = vec![(goal, self.graph.predecessors[goal].iter())];
        while let Some((node, predecessors)) = stack.last_mut() {
            let node = *node;
            self.states[node.index()].due = self.cursor;
            match predecessors.find(|from| !self.is_placed(from.node)) {
                Some(from) => stack.push((from.node, self.graph.predecessors[from.node].iter())),
                None => {
                    stack.pop();
                    if !self.is_placed(node) && self.make_room(node) {
                        self.place(node);
                    }
                }
            }
        }
    }

    /// With `live` values in registers before it.
    pub(super) fn need(&self, node: Node, class: Class, live: usize) -> Need {
        let (file, operands) = (&self.registers[class], self.operands(node));
        let own = |list: &'a [(Class, Segment)]| {
            list.iter()
                .filter(move |it| it.0 == class)
                .map(|it| it.1.var)
        };
        let is_kept_with =
            |var: Var, readers| !file.spills[var] && file.locals[var].readers_left == readers;
        let reloaded = own(&operands.read).filter(|&var| file.spills[var]).count();
        let left = live
            - own(&operands.read)
                .filter(|&var| is_kept_with(var, 1))
                .count();
        let staying =
            own(&operands.defined).filter(|&var| !file.spills[var] && !is_kept_with(var, 0));
        Need {
            reading: live + reloaded,
            writing: left + own(&operands.defined).count(),
            after: left + staying.count(),
        }
    }

    fn need_now(&self, node: Node, class: Class) -> Need {
        self.need(node, class, self.registers[class].active.len())
    }

    /// Reschedules or spills until the operation fits. Returns false if it is itself sunk instead.
    fn make_room(&mut self, node: Node) -> bool {
        let operands = self.operands(node);
        while let Some(class) = Class::ALL.into_iter().find(|&class| {
            !operands.takes_slots && self.need_now(node, class).most() > self.registers[class].count
        }) {
            let file = &self.registers[class];
            let is_reading = self.need_now(node, class).reading > file.count;
            let is_read = |var: Var| {
                operands
                    .read
                    .iter()
                    .any(|it| it.0 == class && it.1.var == var)
            };
            let victim = file
                .victim(|var| !is_read(var) || !is_reading && file.locals[var].readers_left > 1);
            let victim = victim.expect("the registers are enough for any one operation");
            let spill = file.spill_cost(victim, self.machine.pipeline().latency(Work::Load));
            let price = u128::from(self.weight) * u128::from(self.options.stall_percent);
            match self
                .best_move(node, class)
                .filter(|it| u128::from(it.stalls) * price <= 100 * spill)
            {
                Some(found) if found.postpones(node) => {
                    self.defer(node);
                    return false;
                }
                Some(found) => self.make(found),
                None => self.registers[class].spill(victim),
            }
        }
        true
    }

    /// Issues a node on this clock, and gives the cycles that it stalls.
    pub(super) fn time(&mut self, node: Node, issue: &mut Issue) -> u64 {
        let landings = self.graph.predecessors[node].iter();
        let ready =
            landings.map(|from| self.states[from.node.index()].cycle + u64::from(from.latency));
        let ready = ready.max().unwrap_or(0);
        let (earliest, cycle) = match self.graph.unit(node) {
            Some(unit) => (issue.earliest(unit), issue.issue(unit, ready)),
            None => (ready, ready),
        };
        self.states[node.index()].cycle = cycle;
        cycle - earliest
    }

    /// Appends a node that fits, or that can take slots.
    pub(super) fn place(&mut self, node: Node) {
        let (operands, position, mut issue) = (self.operands(node), self.placed.len(), self.issue);
        self.time(node, &mut issue);
        self.issue = issue;
        self.states[node.index()].position = Some(position);
        self.placed.push((
            Some(node),
            PerClass::from_fn(|class| self.need_now(node, class).most()),
        ));
        for &(class, Segment { var, .. }) in &operands.read {
            let local = &mut self.registers[class].locals[var];
            (local.readers_left, local.last_read) = (local.readers_left - 1, position);
        }
        self.release_dead(&operands.read);
        for &(class, segment) in &operands.defined {
            let file = &mut self.registers[class];
            file.active
                .extend((!file.spills[segment.var]).then_some(segment));
        }
        for class in Class::ALL {
            self.registers[class].limit();
        }
        self.release_dead(&operands.defined);
    }

    fn release_dead(&mut self, values: &[(Class, Segment)]) {
        for &(class, Segment { var, .. }) in values {
            if self.registers[class].locals[var].readers_left == 0 {
                self.registers[class].release(var);
            }
        }
    }
}
