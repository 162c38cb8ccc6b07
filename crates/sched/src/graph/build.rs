//! Builds the graph in one pass, in time proportional to the block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spillway_ir::analysis::Lists;
use spillway_ir::{Class, EntityRef, Footprint, Machine, Op, Place, Storage, Work};

use super::{Dependence, Graph, Node, is_fence};
use crate::addresses::{Sum, Unknown, Unknowns};

pub(super) fn build(ops: &[Op], machine: &Machine) -> Graph {
    let cost = |op: &Op| match Work::of(op) {
        _ if op.opcode.is_free() => (None, 0),
        work => (Some(work.unit()), machine.pipeline().latency(work)),
    };
    let mut builder = Builder {
        edges: Edges {
            costs: ops.iter().map(cost).collect(),
            next_join: ops.len(),
            ..Edges::default()
        },
        ..Builder::default()
    };
    builder.storage.reserve(ops.len());
    for (at, op) in ops.iter().enumerate() {
        builder.add(Node::new(at), op, machine);
    }
    let Edges {
        all,
        topological,
        costs,
        ..
    } = builder.edges;
    let reversed = all
        .iter()
        .map(|&(to, from)| (from.node, Dependence { node: to, ..from }));
    Graph {
        predecessors: Lists::group(topological.len(), &all),
        successors: Lists::group_all(topological.len(), reversed),
        topological,
        costs,
    }
}

#[derive(Default)]
struct Edges {
    /// Each with the node that it leads to.
    all: Vec<(Node, Dependence)>,
    /// Those into the operation in hand, perhaps several from one node.
    incoming: Vec<Dependence>,
    topological: Vec<Node>,
    costs: Vec<(Option<spillway_ir::Unit>, u32)>,
    next_join: usize,
}

impl Edges {
    fn after(&mut self, nodes: impl IntoIterator<Item = Node>) {
        let edges = nodes.into_iter().map(|node| Dependence {
            node,
            latency: 0,
            is_true: false,
        });
        self.incoming.extend(edges);
    }

    fn once_landed(&mut self, node: Option<Node>, is_true: bool) {
        let edge = |node: Node| Dependence {
            node,
            latency: self.costs[node.index()].1 as u16,
            is_true,
        };
        self.incoming.extend(node.map(edge));
    }

    /// Replaces the nodes with one that follows them all.
    fn join(&mut self, nodes: &mut Vec<Node>) -> Option<Node> {
        if nodes.len() > 1 {
            let join = Node::new(self.next_join);
            self.next_join += 1;
            self.topological.push(join);
            let edges = nodes.drain(..).map(|node| {
                (
                    join,
                    Dependence {
                        node,
                        latency: 0,
                        is_true: false,
                    },
                )
            });
            self.all.extend(edges);
            nodes.push(join);
        }
        nodes.first().copied()
    }

    fn close(&mut self, node: Node) {
        self.incoming
            .sort_unstable_by_key(|from| (from.node, !from.latency, !from.is_true));
        self.incoming.dedup_by_key(|from| from.node);
        let others = self.incoming.drain(..).filter(|from| from.node != node);
        self.all.extend(others.map(|from| (node, from)));
        self.topological.push(node);
    }
}

/// The last write to a place, and the reads since.
#[derive(Default)]
struct History {
    writer: Option<Node>,
    readers: SmallVec<[Node; 4]>,
    value: Option<Sum>,
}

impl History {
    fn read(&mut self, node: Node, is_true: bool, edges: &mut Edges) {
        edges.once_landed(self.writer, is_true);
        self.readers.push(node);
    }

    /// A write to a register waits for the last to land. One to memory need only follow it.
    fn write(&mut self, node: Node, waits: bool, edges: &mut Edges) {
        match (self.writer.replace(node), waits) {
            (writer, true) => edges.once_landed(writer, false),
            (writer, false) => edges.after(writer),
        }
        edges.after(self.readers.drain(..));
    }
}

/// Orders accesses whose addresses have different unknowns. A *run* is the latest writes, as far
/// back as they share one.
#[derive(Default)]
struct Aliases {
    base: Option<Unknown>,
    run: Vec<Node>,
    earlier_writes: Option<Node>,
    /// The reads that every later write follows.
    earlier_reads: Vec<Node>,
    /// The other reads: with the run's unknown, and with another.
    own_reads: Vec<Node>,
    other_reads: Vec<(Node, Option<Unknown>)>,
}

impl Aliases {
    fn read(&mut self, node: Node, base: Option<Unknown>, edges: &mut Edges) {
        if base == self.base {
            edges.after(self.earlier_writes);
            self.own_reads.push(node);
        } else {
            let run = edges.join(&mut self.run);
            edges.after(run);
            self.other_reads.push((node, base));
        }
    }

    fn write(&mut self, node: Node, base: Option<Unknown>, edges: &mut Edges) {
        if std::mem::replace(&mut self.base, base) != base {
            self.earlier_writes = edges.join(&mut self.run);
            self.run.clear();
            self.earlier_reads.append(&mut self.own_reads);
        }
        for (read, other) in self.other_reads.drain(..) {
            if other == base {
                &mut self.own_reads
            } else {
                &mut self.earlier_reads
            }
            .push(read);
        }
        let reads = edges.join(&mut self.earlier_reads);
        edges.after(self.earlier_writes.into_iter().chain(reads));
        self.run.push(node);
    }
}

/// Some operations keep their order with all of a group. Others of the group are free between them.
#[derive(Default)]
struct Barriers {
    last: Option<Node>,
    since: Vec<Node>,
}

impl Barriers {
    fn add(&mut self, node: Node, is_barrier: bool, edges: &mut Edges) {
        edges.after(self.last);
        if is_barrier {
            edges.after(self.since.drain(..));
            self.last = Some(node);
        } else {
            self.since.push(node);
        }
    }
}

#[derive(Default)]
struct Builder {
    edges: Edges,
    storage: FxHashMap<Storage, History>,
    bytes: FxHashMap<(Option<Unknown>, u32), History>,
    aliases: Aliases,
    unknowns: Unknowns,
    fences: Barriers,
    traps: Barriers,
}

impl Builder {
    fn add(&mut self, node: Node, op: &Op, machine: &Machine) {
        self.fences.add(node, is_fence(op), &mut self.edges);
        let (effects, footprint) = (op.effects(), Footprint::of(op));
        if effects.may_trap || footprint.is_some() {
            self.traps.add(
                node,
                effects.input_output || footprint.is_none(),
                &mut self.edges,
            );
        }
        let mut operands = SmallVec::<[Sum; 4]>::new();
        for storage in Storage::read_by(op, Some(machine)) {
            let history = self.storage.entry(storage).or_default();
            history.read(node, true, &mut self.edges);
            operands.push(*history.value.get_or_insert_with(|| self.unknowns.fresh()));
        }
        if let Some(footprint) = footprint {
            self.access(
                node,
                footprint,
                &operands[operands.len() - footprint.registers.len()..],
            );
        }
        let clobbered = clobbers(op, machine)
            .into_iter()
            .map(|storage| (storage, None));
        let result = Sum::of_result(op, &operands);
        let written = Storage::written_by(op, Some(machine))
            .into_iter()
            .map(|storage| (storage, result));
        for (storage, value) in clobbered.chain(written) {
            let history = self.storage.entry(storage).or_default();
            let waits = matches!(storage, Storage::Register(..) | Storage::Virtual(_));
            history.write(node, waits, &mut self.edges);
            history.value = value;
        }
        self.edges.close(node);
    }

    fn access(&mut self, node: Node, footprint: Footprint, registers: &[Sum]) {
        let address = registers
            .iter()
            .try_fold(Sum::constant(footprint.offset), |sum, &it| sum.plus(it));
        let Sum { base, offset } = address.unwrap_or_else(|| self.unknowns.fresh());
        for byte in 0..footprint.bytes {
            let history = self
                .bytes
                .entry((base, offset.wrapping_add(byte)))
                .or_default();
            match footprint.is_write {
                true => history.write(node, false, &mut self.edges),
                false => history.read(node, false, &mut self.edges),
            }
        }
        match footprint.is_write {
            true => self.aliases.write(node, base, &mut self.edges),
            false => self.aliases.read(node, base, &mut self.edges),
        }
    }
}

/// The machine registers that an operation overwrites besides its results.
fn clobbers(op: &Op, machine: &Machine) -> Vec<Storage> {
    let is_virtual = op
        .operands()
        .any(|it| matches!(it.place, Place::Virtual(_)));
    if is_virtual {
        return Vec::new();
    }
    let lost = machine.clobbers(op);
    let of_class = |class| {
        lost[class]
            .iter()
            .map(move |reg| Storage::Register(class, reg))
    };
    Class::ALL.into_iter().flat_map(of_class).collect()
}
