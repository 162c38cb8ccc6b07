//! Liu's precise degree (§3.1): the registers that a node's neighbours could need.
//!
//! Tiny ranges interfere with each other only within one operation. So however many of them a node
//! meets, they need one register, or two if some pair of them interferes. As for `briggs`, an edge
//! counts 2 if either end is a register pair.

use spillway_ir::analysis::{Lists, SparseSet};
use spillway_ir::{PrimaryMap, VReg};

use crate::shared::colouring::Rounds;

#[derive(Clone, Copy)]
struct Node {
    width: u8,
    is_tiny: bool,
}

pub(super) struct Degrees {
    nodes: PrimaryMap<VReg, Node>,
    /// The tiny neighbours of each tiny range.
    tiny_neighbours: Lists<VReg, VReg>,
    /// The tiny ones among the neighbours being counted.
    met: SparseSet<VReg>,
}

impl Degrees {
    pub(super) fn new(rounds: &Rounds) -> Self {
        let facts = &rounds.ranges.facts;
        let mut tiny_neighbours = Lists::with_capacity(facts.len(), 0);
        let nodes = rounds.code().vregs.iter().map(|(node, &ty)| {
            if facts[node].tiny {
                let neighbours = rounds.graph.neighbours(node).iter().copied();
                tiny_neighbours.extend(neighbours.filter(|&other| facts[other].tiny));
            }
            tiny_neighbours.close();
            Node {
                width: rounds.machine.width(ty) as u8,
                is_tiny: facts[node].tiny,
            }
        });
        Self {
            nodes: nodes.collect(),
            tiny_neighbours,
            met: SparseSet::new(facts.len()),
        }
    }

    #[inline]
    pub(super) fn edge(&self, node: VReg, other: VReg) -> u32 {
        self.nodes[node].width.max(self.nodes[other].width).into()
    }

    /// Of a node with these distinct neighbours. It may stop counting once it reaches `horizon`.
    #[inline]
    pub(super) fn count(
        &mut self,
        node: VReg,
        neighbours: impl Iterator<Item = VReg>,
        horizon: u32,
    ) -> u32 {
        self.met.reset([]);
        let mut ordinary = 0;
        for other in neighbours {
            if self.nodes[other].is_tiny {
                self.met.insert(other);
            } else {
                ordinary += self.edge(node, other);
                if ordinary >= horizon {
                    return ordinary;
                }
            }
        }
        let need = |&tiny: &VReg| {
            let tiny_neighbours = self.tiny_neighbours[tiny]
                .iter()
                .filter(|&&other| self.met.contains(other));
            self.edge(node, tiny)
                + tiny_neighbours
                    .map(|&other| self.edge(node, other))
                    .max()
                    .unwrap_or(0)
        };
        ordinary + self.met.members().iter().map(need).max().unwrap_or(0)
    }
}
