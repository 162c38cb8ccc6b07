//! Select: a colour for each node in turn, biased towards the other ends of its splits.

use spillway_ir::analysis::{Interference, Lists};
use spillway_ir::{Machine, PrimaryMap, Reg, RegSet, Routine, VReg};

use super::stakes::Stakes;

pub(super) struct Select<'a> {
    code: &'a Routine,
    graph: &'a Interference,
    machine: &'a Machine,
    /// The other end of each of a range's splits.
    partners: Lists<VReg, VReg>,
    pub(super) colours: PrimaryMap<VReg, RegSet>,
}

impl<'a> Select<'a> {
    pub(super) fn new(
        code: &'a Routine,
        graph: &'a Interference,
        splits: &[(VReg, VReg)],
        machine: &'a Machine,
    ) -> Self {
        let both_ways: Vec<_> = splits.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        Self {
            code,
            graph,
            machine,
            partners: Lists::group(code.vregs.len(), &both_ways),
            colours: code.vregs.keys().map(|_| RegSet::EMPTY).collect(),
        }
    }

    /// Returns whether the node got a colour.
    pub(super) fn colour(&mut self, node: VReg, stakes: Option<&mut Stakes>) -> bool {
        let colour = match stakes {
            Some(stakes) => self.choose_by_price(node, stakes),
            None => self.choose(node),
        };
        self.colours[node] = colour.map_or(RegSet::EMPTY, |colour| {
            RegSet::span(colour, self.width(node))
        });
        colour.is_some()
    }

    fn choose_by_price(&self, node: VReg, stakes: &mut Stakes) -> Option<Reg> {
        let partners = self.partners[node]
            .iter()
            .filter_map(|&partner| self.colours[partner].lowest());
        let waiting = self
            .graph
            .neighbours(node)
            .iter()
            .copied()
            .filter(|&other| self.colours[other].is_empty());
        stakes.choose(
            node,
            self.code.vregs[node].class(),
            self.free(node),
            partners,
            waiting,
        )
    }

    fn width(&self, node: VReg) -> u32 {
        self.machine.width(self.code.vregs[node])
    }

    /// The registers that no coloured neighbour holds.
    fn free(&self, node: VReg) -> RegSet {
        let neighbours = self.graph.neighbours(node).iter();
        let taken = neighbours.fold(RegSet::EMPTY, |taken, &other| taken | self.colours[other]);
        self.machine.allocatable(self.code.vregs[node].class()) - taken
    }

    fn choose(&self, node: VReg) -> Option<Reg> {
        let (width, free) = (self.width(node), self.free(node));
        let mut choices = free.starts(width);
        let partners = &self.partners[node];
        let mut partners_colours = partners
            .iter()
            .filter_map(|&partner| self.colours[partner].lowest());
        if let Some(biased) = partners_colours.find(|&colour| choices.contains(colour)) {
            return Some(biased);
        }
        let mut prefer = |wanted: RegSet| {
            if choices.intersects(wanted) {
                choices = choices & wanted;
            }
        };
        // Limited lookahead: avoid colours that an uncoloured partner cannot follow us to.
        for &partner in partners.iter().filter(|&&p| self.colours[p].is_empty()) {
            prefer(self.free(partner).starts(width));
        }
        if width < self.machine.widest(self.code.vregs[node].class()) {
            // A single takes half of a pair that is already broken, if there is one.
            let pairs = free.starts(2).iter().map(|first| RegSet::span(first, 2));
            prefer(pairs.fold(free, |rest, pair| rest - pair));
        }
        choices.lowest()
    }
}
