//! Register or memory at each point, for one class (after Appel and George 2001, with a value
//! allowed in both as in Colombet et al. 2011).
//!
//! A variable's life is cut at its references and at the ends of blocks. Frequency is constant
//! between two cuts, so it never pays to hold a register for only part of the way, and each piece
//! is one [`Node`] with one [`Location`]. [`Link`]s price the loads and stores between nodes.

use std::ops::Range;

use cranelift_entity::entity_impl;
use spillway_ir::analysis::{EdgeRef, Lists, UnionFind};
use spillway_ir::{BlockId, EntityRef, PrimaryMap, VReg};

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
    /// Where it starts.
    pub(crate) block: BlockId,
    /// The registers that it takes.
    pub(crate) width: u8,
    /// Its points, tight or not.
    pub(crate) span: Range<u32>,
    /// The tight ones, as indices into [`Model::capacity`].
    pub(crate) points: Range<u32>,
    /// What holding it costs: a copy that would otherwise take over its register.
    pub(crate) hold_cost: Weight,
}

impl Node {
    #[inline]
    pub(crate) fn points(&self) -> Range<usize> {
        self.points.start as usize..self.points.end as usize
    }
}

/// Where a link's code goes. Operations are numbered in the order of the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpillSite {
    Before(u32),
    /// The operation may reuse the register, so a store goes before it, and a load after.
    AfterUse(u32),
    /// In place of a load, the operation names the slot.
    Operand(u32),
    /// In place of a store, the operation names the slot, unless the result is held.
    Result(u32),
    Edge(EdgeRef),
}

/// Leads into `to`. It costs a load if that is held and `held` is not, and a store if `dirty` is
/// dirty and `to` is not. The two differ after a use, which leaves the value in a register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) held: NodeId,
    pub(crate) dirty: NodeId,
    pub(crate) to: NodeId,
    pub(crate) variable: VReg,
    /// What its load would cost, and its store.
    pub(crate) load: Weight,
    pub(crate) store: Weight,
    pub(crate) site: SpillSite,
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
    pub(super) fn renamed(&self, name: impl Fn(NodeId) -> NodeId) -> Self {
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
    pub(super) fn can_cost(&self) -> bool {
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
    /// Whether it decides for each variable. The others stay in registers.
    pub(super) is_tracked: Vec<bool>,
}

impl Model {
    /// Sorts nodes and links into components. `connected` joins the variables that links do.
    pub(super) fn new(
        capacity: Vec<i32>,
        nodes: &PrimaryMap<NodeId, Node>,
        links: &[Link],
        is_tracked: Vec<bool>,
        mut connected: UnionFind<VReg>,
    ) -> Self {
        let variables = is_tracked.len();
        let roots = Vec::from_iter((0..variables).map(|at| connected.find(VReg::new(at))));
        let own = (2..nodes.len()).map(NodeId::new);
        let members = own.map(|id| (roots[nodes[id].variable.index()], id));
        let members = Lists::group_all(variables, members);
        let mut renamed = vec![NodeId::OUT; nodes.len()];
        let mut sorted = PrimaryMap::with_capacity(nodes.len());
        for &old in [NodeId::OUT, NodeId::IN].iter().chain(members.items()) {
            renamed[old.index()] = sorted.push(nodes[old].clone());
        }
        let numbered = links.iter().zip(0..links.len() as u32);
        let numbered = numbered.map(|(link, at)| (roots[link.variable.index()], at));
        let numbers = Lists::group_all(variables, numbered);
        let links = numbers
            .items()
            .iter()
            .map(|&at| links[at as usize].renamed(|id| renamed[id.index()]));
        let components = (0..variables).map(VReg::new).filter_map(|root| {
            let (nodes, links) = (members.range(root), numbers.range(root));
            let nodes = nodes.start + 2..nodes.end + 2;
            (!nodes.is_empty() || !links.is_empty()).then_some(Component { nodes, links })
        });
        Self {
            capacity,
            is_tracked,
            nodes: sorted,
            links: links.collect(),
            components: components.collect(),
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
