//! Register or memory at each point, for one class (after Appel and George 2001, with a value
//! allowed in both as in Colombet et al. 2011).
//!
//! A variable's life is cut at its references and at the ends of blocks. Frequency is constant
//! between two cuts, so it never pays to hold a register for only part of the way, and each piece
//! is one [`Node`] with one [`Location`]. [`Link`]s price the loads and stores between nodes.

use std::ops::Range;

use cranelift_entity::entity_impl;
use spillway_ir::{EntityRef, PrimaryMap, VReg};

use crate::shared::flow::Weight;
use crate::shared::sums::accumulate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);
entity_impl!(NodeId);

impl NodeId {
    /// Always in memory only.
    pub(crate) const OUT: Self = Self(0);
    /// Always in a register only, as after a definition.
    pub(crate) const IN: Self = Self(1);

    #[inline]
    pub(crate) fn is_fixed(self) -> bool {
        self <= Self::IN
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Memory,
    Both,
    Register,
}

impl Location {
    #[inline]
    pub(crate) fn is_held(self) -> bool {
        self != Location::Memory
    }

    #[inline]
    pub(crate) fn is_dirty(self) -> bool {
        self == Location::Register
    }
}

pub(crate) type Locations = PrimaryMap<NodeId, Location>;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) variable: VReg,
    /// The registers that it takes.
    pub(crate) width: u8,
    /// Its tight points as it was made.
    pub(crate) span: Range<u32>,
    /// The same as indices into [`Model::capacity`], which reduction may shorten.
    pub(crate) points: Range<u32>,
    /// What holding it costs: a copy that would otherwise take over its register.
    pub(crate) hold_cost: Weight,
}

impl Node {
    #[inline]
    pub(crate) fn new(variable: VReg, width: u8, points: Range<u32>, hold_cost: Weight) -> Self {
        Self {
            variable,
            width,
            span: points.clone(),
            points,
            hold_cost,
        }
    }

    #[inline]
    pub(crate) fn points(&self) -> Range<usize> {
        self.points.start as usize..self.points.end as usize
    }
}

/// Leads into `to`. It costs a load if that is held and `held` is not, and a store if `dirty` is
/// dirty and `to` is not. The two differ after a use, which leaves the value in a register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) held: NodeId,
    pub(crate) dirty: NodeId,
    pub(crate) to: NodeId,
    /// What its load would cost, and its store.
    pub(crate) load: Weight,
    pub(crate) store: Weight,
}

impl Link {
    #[inline]
    pub(crate) fn loads(&self, at: &Locations) -> bool {
        at[self.to].is_held() && !at[self.held].is_held()
    }

    #[inline]
    pub(crate) fn stores(&self, at: &Locations) -> bool {
        at[self.dirty].is_dirty() && !at[self.to].is_dirty()
    }

    #[inline]
    pub(crate) fn cost(&self, at: &Locations) -> Weight {
        self.load * Weight::from(self.loads(at)) + self.store * Weight::from(self.stores(at))
    }

    #[inline]
    pub(crate) fn renamed(&self, name: impl Fn(NodeId) -> NodeId) -> Self {
        let [held, dirty, to] = [self.held, self.dirty, self.to].map(name);
        Self {
            held,
            dirty,
            to,
            ..*self
        }
    }

    /// Whether any locations make it cost something.
    #[inline]
    pub(crate) fn can_cost(&self) -> bool {
        self.to != NodeId::OUT && self.held != NodeId::IN
            || self.to != NodeId::IN && self.dirty != NodeId::OUT
    }
}

/// Nodes that no link joins to any others: one variable's, unless copies are free.
#[derive(Clone, Debug)]
pub(crate) struct Component {
    pub(super) nodes: Range<usize>,
    pub(super) links: Range<usize>,
}

impl Component {
    #[inline]
    pub(crate) fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        self.nodes.clone().map(NodeId::new)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// For each tight point, the registers that its operation's own operands leave.
    pub(crate) capacity: Vec<i32>,
    /// Component by component, after the two fixed ones.
    pub(crate) nodes: PrimaryMap<NodeId, Node>,
    /// Component by component, and within each in the order of the flow.
    pub(crate) links: Vec<Link>,
    pub(crate) components: Vec<Component>,
}

impl Model {
    /// It has only the fixed nodes.
    pub(crate) fn new(capacity: Vec<i32>) -> Self {
        let fixed = [NodeId::OUT, NodeId::IN].map(|_| Node::new(VReg::new(0), 1, 0..0, 0));
        Self {
            capacity,
            nodes: fixed.into_iter().collect(),
            links: Vec::new(),
            components: Vec::new(),
        }
    }

    /// Drops the components, and keeps their memory.
    pub(crate) fn clear(&mut self) {
        let fixed = self.nodes[NodeId::OUT].clone();
        self.nodes.clear();
        self.nodes.push(fixed.clone());
        self.nodes.push(fixed);
        self.links.clear();
        self.components.clear();
    }

    /// Makes a component of the nodes and links that have been added since the last.
    pub(crate) fn close_component(&mut self) {
        let (nodes, links) = self
            .components
            .last()
            .map_or((2, 0), |last| (last.nodes.end, last.links.end));
        if nodes < self.nodes.len() || links < self.links.len() {
            self.components.push(Component {
                nodes: nodes..self.nodes.len(),
                links: links..self.links.len(),
            });
        }
    }

    #[inline]
    pub(crate) fn links(&self, component: &Component) -> &[Link] {
        &self.links[component.links.clone()]
    }

    /// Every node in memory, which always fits.
    pub(crate) fn in_memory(&self) -> Locations {
        let location = |id| match id {
            NodeId::IN => Location::Register,
            _ => Location::Memory,
        };
        self.nodes.keys().map(location).collect()
    }

    #[inline]
    pub(crate) fn component_cost(&self, component: &Component, at: &Locations) -> Weight {
        let held = component.nodes().filter(|&node| at[node].is_held());
        let hold_costs: Weight = held.map(|node| self.nodes[node].hold_cost).sum();
        let links = self.links(component).iter();
        hold_costs + links.map(|link| link.cost(at)).sum::<Weight>()
    }

    pub(crate) fn cost(&self, at: &Locations) -> Weight {
        let cost = |component| self.component_cost(component, at);
        self.components.iter().map(cost).sum()
    }

    /// The registers that are left at each tight point, if these nodes are held.
    pub(crate) fn slack(&self, is_held: impl Fn(NodeId) -> bool) -> Vec<i32> {
        let mut changes = vec![0; self.capacity.len() + 1];
        for (_, node) in self.nodes.iter().filter(|&(id, _)| is_held(id)) {
            changes[node.points.start as usize] += i32::from(node.width);
            changes[node.points.end as usize] -= i32::from(node.width);
        }
        accumulate(&mut changes);
        let points = self.capacity.iter().zip(changes);
        points.map(|(capacity, taken)| capacity - taken).collect()
    }
}
