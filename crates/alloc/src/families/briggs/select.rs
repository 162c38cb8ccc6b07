//! Select: a colour for each node in turn, biased towards the other ends of its copies.

use spillway_ir::analysis::Lists;
use spillway_ir::{PrimaryMap, Reg, RegSet, VReg};

use super::colour_costs::ColourCosts;
use super::options::Options;
use crate::shared::colouring::{Rounds, free};

pub(super) struct Select<'a> {
    rounds: &'a Rounds,
    options: &'a Options,
    /// The other end of each of a range's copies.
    partners: Lists<VReg, VReg>,
    pub(super) colours: PrimaryMap<VReg, RegSet>,
}

impl<'a> Select<'a> {
    pub(super) fn new(rounds: &'a Rounds, copies: &[(VReg, VReg)], options: &'a Options) -> Self {
        let both_ways: Vec<_> = copies.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        let nodes = &rounds.code().vregs;
        Self {
            rounds,
            options,
            partners: Lists::group(nodes.len(), &both_ways),
            colours: nodes.keys().map(|_| RegSet::EMPTY).collect(),
        }
    }

    /// Returns whether the node got a colour.
    pub(super) fn colour(&mut self, node: VReg, colour_costs: Option<&mut ColourCosts>) -> bool {
        let colour = match colour_costs {
            Some(colour_costs) => self.choose_by_cost(node, colour_costs),
            None => self.choose(node),
        };
        self.colours[node] = colour.map_or(RegSet::EMPTY, |colour| {
            RegSet::span(colour, self.width(node))
        });
        colour.is_some()
    }

    /// The colours that would remove a copy.
    fn biases(&self, node: VReg) -> impl Iterator<Item = Reg> {
        let partners = self.partners[node].iter().filter(|_| self.options.bias);
        partners.filter_map(|&partner| self.colours[partner].lowest())
    }

    fn choose_by_cost(&self, node: VReg, colour_costs: &mut ColourCosts) -> Option<Reg> {
        let neighbours = self.rounds.graph.neighbours(node).iter().copied();
        let waiting = neighbours.filter(|&other| self.colours[other].is_empty());
        let class = self.rounds.code().vregs[node].class();
        colour_costs.choose(node, class, self.free(node), self.biases(node), waiting)
    }

    fn width(&self, node: VReg) -> u32 {
        self.rounds.machine.width(self.rounds.code().vregs[node])
    }

    fn free(&self, node: VReg) -> RegSet {
        free(self.rounds, &self.colours, node)
    }

    fn choose(&self, node: VReg) -> Option<Reg> {
        let (width, free) = (self.width(node), self.free(node));
        let mut choices = free.starts(width);
        if let Some(biased) = self.biases(node).find(|&colour| choices.contains(colour)) {
            return Some(biased);
        }
        let mut prefer = |wanted: RegSet| {
            if choices.intersects(wanted) {
                choices = choices & wanted;
            }
        };
        // Limited lookahead: avoid colours that an uncoloured partner cannot follow us to.
        let partners = self.partners[node]
            .iter()
            .filter(|_| self.options.lookahead);
        for &partner in partners.filter(|&&p| self.colours[p].is_empty()) {
            prefer(self.free(partner).starts(width));
        }
        let class = self.rounds.code().vregs[node].class();
        if width < self.rounds.machine.widest(class) {
            // A single takes half of a pair that is already broken, if there is one.
            let pairs = free.starts(2).iter().map(|first| RegSet::span(first, 2));
            prefer(pairs.fold(free, |rest, pair| rest - pair));
        }
        choices.lowest()
    }
}
