//! The colouring heuristics (§5.2.1). Ties, and finding nothing to go by, give the lowest colour.

use std::cmp::Reverse;

use spillway_ir::{Machine, Reg, RegSet};

use super::colouring::Colouring;
use super::graph::{PieceId, Status};
use super::options::ColourChoice;

impl Colouring<'_> {
    /// One of `free`, if there is any. A heuristic that consults neighbours needs them listed.
    pub(super) fn choose_colour(&self, id: PieceId, free: RegSet) -> Option<Reg> {
        let graph = &self.state.graph;
        let neighbours = self.state.neighbours.iter();
        let forbidden = neighbours.map(|&other| (graph.pieces[other].forbidden, other));
        match self.problem.options.colour_choice {
            _ if !free.has_several() => free.lowest(),
            ColourChoice::First => free.lowest(),
            ColourChoice::MostConstrained => {
                let helped = forbidden.filter(|(colours, _)| colours.intersects(free));
                let worst = helped.max_by_key(|&(colours, other)| (colours.len(), Reverse(other)));
                worst.map_or(free, |(colours, _)| colours & free).lowest()
            }
            ColourChoice::MostForbidden => most_voted(free, forbidden.map(|(colours, _)| colours)),
            ColourChoice::Family => {
                let held = graph.siblings(id).map(|sibling| match sibling.status {
                    Status::Coloured(colour) => RegSet::span(colour, 1),
                    _ => RegSet::EMPTY,
                });
                most_voted(free, held)
            }
        }
    }
}

/// The member of `free` that is in the most ballots.
fn most_voted(free: RegSet, ballots: impl Iterator<Item = RegSet>) -> Option<Reg> {
    let mut votes = [0u32; Machine::MAX_REGISTERS as usize];
    // A ballot with every candidate on it changes nothing.
    for ballot in ballots
        .map(|ballot| ballot & free)
        .filter(|&ballot| ballot != free)
    {
        ballot.iter().for_each(|colour| votes[colour.index()] += 1);
    }
    free.iter()
        .min_by_key(|colour| Reverse(votes[colour.index()]))
}
