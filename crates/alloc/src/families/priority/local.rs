//! Local allocation and spill code (§3.6.1), with smart loading (§4.6) and enhanced register
//! promotion (§4.8).
//!
//! One walk over each block gives every operand a place. A coloured piece has its colour; anything
//! else passes through the temporaries, which keep their contents across the cuts in a block.
//! Stores are lazy: a value is written back only when it loses its temporary.

use cranelift_entity::packed_option::PackedOption;
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, Operand, Place, Reason, Reg, RegSet};

use super::ColouringProblem;
use super::bits::{Segment, members};
use super::colouring::Colouring;
use super::crossings::{Action, BoundarySite, Crossing};
use super::families::{FamilyId, Reference, Role};
use super::graph::{Graph, PieceId, Status};
use super::shape::Position;
use super::temporaries::{Resident, Temporaries};
use crate::shared::spill::{Home, Transfer};

#[derive(Default)]
pub(super) struct LocalAllocation {
    /// One for each reference.
    pub(super) places: Vec<Place>,
    /// Operations to insert, each before the position that it names. Ascending.
    pub(super) code: Vec<(Position, Transfer)>,
    /// What the temporaries hand over on edges and cuts.
    pub(super) crossings: Vec<Crossing>,
}

/// A coloured piece starts a run of segments here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    segment: Segment,
    family: FamilyId,
    piece: PieceId,
    live: bool,
}

struct Local<'a> {
    problem: ColouringProblem<'a>,
    graph: &'a Graph,
    /// The piece of each reference that is in memory, if that piece is rematerialisable.
    owners: Vec<PackedOption<PieceId>>,
    arrivals: &'a [Arrival],
    /// The calls ahead that clobber the temporaries.
    calls: &'a [Position],
    temporaries: Temporaries,
    out: LocalAllocation,
}

pub(super) fn allocate(colouring: &Colouring, temporaries: RegSet) -> LocalAllocation {
    let problem = colouring.problem;
    let arrivals = arrivals(colouring);
    let references = &problem.families.references[..];
    let mut local = Local {
        problem,
        graph: &colouring.state.graph,
        owners: vec![None.into(); references.len()],
        arrivals: &arrivals,
        calls: problem.calls.map_or(&[], |calls| &calls.positions),
        temporaries: Temporaries::new(temporaries, problem.families.list.len()),
        out: LocalAllocation::default(),
    };
    local.place_globally();
    let (mut next, mut upcoming) = (local.next_in_memory(0), arrivals.iter().peekable());
    // Only the operations with an operand in memory are visited, and only their blocks.
    while let Some(first) = references.get(next) {
        let block = problem.segments.block(problem.segments.at(first.at));
        let end = problem.shape.positions(block).end;
        let mut arrive = |local: &mut Local, at: Position| {
            while let Some(arrival) = upcoming.next_if(|a| a.segment <= problem.segments.at(at)) {
                local.pass_calls_before(problem.segments.start(arrival.segment));
                local.arrive(arrival);
            }
            local.pass_calls_before(at);
        };
        while let Some(&Reference { at, .. }) = references.get(next).filter(|r| r.at < end) {
            let is_here = |reference: &&Reference| reference.at == at;
            let first = next - references[..next].iter().rev().take_while(is_here).count();
            let last = next + references[next..].iter().take_while(is_here).count();
            arrive(&mut local, at);
            local.operation(first, &references[first..last]);
            next = local.next_in_memory(last);
        }
        arrive(&mut local, end - 1);
        local.leave(block, end - 1);
    }
    local.out
}

/// Where a value in a temporary could meet a coloured piece of its family, ascending.
fn arrivals(colouring: &Colouring) -> Vec<Arrival> {
    let (problem, graph) = (colouring.problem, &colouring.state.graph);
    let mut arrivals = Vec::new();
    for (piece, _) in colouring
        .coloured()
        .filter(|&(id, _)| !graph.pieces[id].is_whole)
    {
        let family = graph.pieces[piece].family;
        for &word in graph.words(piece) {
            // A run that only continues from the previous word is harmless: no temporary holds it.
            let starts = word.mask & (!(word.mask << 1) | problem.segments.heads[word.index()]);
            arrivals.extend(members(word.index(), starts).map(|segment| Arrival {
                segment,
                family,
                piece,
                live: problem.units.of(word).live_in & segment.bit() != 0,
            }));
        }
    }
    arrivals.sort_unstable();
    arrivals
}

impl Local<'_> {
    /// Gives each reference its piece's colour, or else its slot for now.
    fn place_globally(&mut self) {
        let (families, units) = (self.problem.families, self.problem.units);
        let slots = families
            .references
            .iter()
            .map(|r| Place::Slot(families.list[r.family].slot));
        self.out.places = slots.collect();
        self.out.code.reserve(self.out.places.len() / 2);
        for (id, piece) in &self.graph.pieces {
            let place = match piece.status {
                Status::Coloured(colour) => Place::Register(colour),
                _ if piece.constant.is_none() => continue,
                _ => Place::Slot(families.list[piece.family].slot),
            };
            units.references(self.graph.words(id), |nth, _| {
                let reference = families.by_family.items()[nth] as usize;
                (self.out.places[reference], self.owners[reference]) = (place, id.into());
            });
        }
    }

    fn next_in_memory(&self, from: usize) -> usize {
        let places = self.out.places[from..].iter();
        from + places
            .take_while(|place| matches!(place, Place::Register(_)))
            .count()
    }

    /// Where a reference that is yet to be placed has its value, unless it is coloured.
    #[inline]
    fn home(&self, reference: usize) -> Option<Home> {
        let Place::Slot(slot) = self.out.places[reference] else {
            return None;
        };
        let (families, options) = (self.problem.families, self.problem.options);
        let constant = match self.owners[reference].expand() {
            _ if !options.rematerialise => None,
            Some(piece) => self.graph.pieces[piece].constant,
            None if options.global_locals => None,
            None => {
                let family = &families.list[families.references[reference].family];
                family.constant.filter(|_| family.is_local)
            }
        };
        Some(constant.map_or(Home::Slot(slot), Home::Constant))
    }

    /// Gives places to the operands of one operation, which are the references from `first` on.
    fn operation(&mut self, first: usize, operands: &[Reference]) {
        if let [from, to] = operands
            && from.role == Role::Copy
            && self.temporaries.holding(from.family).is_none()
            && let Some(home) = self.home(first)
        {
            return self.load_into_copy(first, home, to);
        }
        let (uses, defs) = operands.split_at(operands.iter().filter(|o| !o.is_def).count());
        for (group, first) in [(uses, first), (defs, first + uses.len())] {
            if let Some(result) = group.first().filter(|operand| operand.is_def) {
                self.pass_calls_before(result.at + 1);
            }
            // One source may not displace another, but a result may displace a source.
            let held = group.iter().filter_map(|operand| self.span(operand.family));
            let mut pinned = held.fold(RegSet::EMPTY, |all, span| all | span);
            for (operand, reference) in group.iter().zip(first..) {
                if let Some(home) = self.home(reference) {
                    self.out.places[reference] = self.place(operand, home, &mut pinned);
                }
            }
        }
    }

    /// Smart loading: the copy itself becomes the load, or gives way to a rematerialisation.
    fn load_into_copy(&mut self, first: usize, source: Home, to: &Reference) {
        if let Some(home) = self.home(first + 1) {
            let mut pinned = RegSet::EMPTY;
            self.out.places[first + 1] = self.place(to, home, &mut pinned);
        }
        if let Home::Constant(_) = source {
            let destination = self.out.places[first + 1];
            let ty = self.problem.families.list[to.family].ty;
            let remat = Transfer::reload(source, Operand::new(destination, ty), Reason::Spilled);
            self.out.code.push((to.at, remat));
            self.out.places[first] = destination;
        }
    }

    fn span(&self, family: FamilyId) -> Option<RegSet> {
        let register = self.temporaries.holding(family)?;
        Some(RegSet::span(
            register,
            self.problem.families.list[family].width,
        ))
    }

    fn place(&mut self, operand: &Reference, home: Home, pinned: &mut RegSet) -> Place {
        if let Some(resident) = self.temporaries.resident(operand.family) {
            resident.next_use = operand.next_use;
            resident.dirty |= operand.is_def;
            return Place::Register(resident.register);
        }
        let family = self.problem.families.list[operand.family];
        let Some(register) = self.find_temporary(operand, home, *pinned) else {
            return Place::Slot(family.slot);
        };
        *pinned |= RegSet::span(register, family.width);
        self.temporaries.admit(Resident {
            family: operand.family,
            register,
            width: family.width,
            next_use: operand.next_use,
            live_out: operand.live_out,
            dirty: operand.is_def,
        });
        let place = Place::Register(register);
        if !operand.is_def {
            let reload = Transfer::reload(home, Operand::new(place, family.ty), Reason::Spilled);
            self.out.code.push((operand.at, reload));
        }
        place
    }

    /// A temporary for the operand, freed if need be. An operand of a call gets none if its slot
    /// serves as well, or if every temporary holds something that is needed sooner.
    fn find_temporary(&mut self, operand: &Reference, home: Home, pinned: RegSet) -> Option<Reg> {
        let recomputed = !operand.is_def && matches!(home, Home::Constant(_));
        let optional = operand.role == Role::Call && !recomputed;
        let never_read = operand.is_def && !operand.live_out;
        let is_lost = !operand.is_def && self.calls.first() == Some(&operand.at);
        if optional && (is_lost || operand.next_use == Reference::NEVER && !never_read) {
            return None;
        }
        let width = self.problem.families.list[operand.family].width;
        if self.temporaries.lowest_free(width).is_none() {
            let spent = |held: &Resident| {
                held.next_use == Reference::NEVER && !held.span().intersects(pinned)
            };
            self.evict(operand.at, Reason::Evicted, spent);
        }
        if let Some(free) = self.temporaries.lowest_free(width) {
            return Some(free);
        }
        let (victim, needed) =
            self.temporaries
                .victim(width, pinned, self.problem.options.prefer_clean)?;
        if optional && needed <= operand.next_use {
            return None;
        }
        let place = RegSet::span(victim, width);
        self.evict(operand.at, Reason::Evicted, |held| {
            held.span().intersects(place)
        });
        Some(victim)
    }

    fn evict(&mut self, at: Position, reason: Reason, leaves: impl Fn(&Resident) -> bool) {
        self.temporaries.release(leaves, |held| {
            if held.needs_store() {
                let family = self.problem.families.list[held.family];
                let from = Operand::new(Place::Register(held.register), family.ty);
                self.out
                    .code
                    .push((at, Transfer::store(from, family.slot, reason)));
            }
        });
    }

    /// Empties the temporaries just before the first of the calls that precede `end`.
    #[inline]
    fn pass_calls_before(&mut self, end: Position) {
        while let Some((&call, later)) = self.calls.split_first().filter(|&(&call, _)| call < end) {
            self.evict(call, Reason::CallerSaved, |_| true);
            self.calls = later;
        }
    }

    /// A family is coloured from here on, so its temporary must hand the value over and forget it.
    fn arrive(&mut self, arrival: &Arrival) {
        if self.temporaries.holding(arrival.family).is_none() {
            return;
        }
        let site = BoundarySite::Cut(arrival.segment);
        self.temporaries.release(
            |held| held.family == arrival.family,
            |held| {
                if arrival.live {
                    let promoted = self.problem.options.promotion.then_some(arrival.piece);
                    self.out.crossings.extend(hand_over(site, held, promoted));
                }
            },
        );
    }

    /// Empties the temporaries at the end of a block: before its terminator, or under promotion on
    /// each edge where the value is live.
    fn leave(&mut self, block: BlockId, terminator: Position) {
        if !self.problem.options.promotion {
            return self.evict(terminator, Reason::BlockEnd, |_| true);
        }
        let (shape, segments) = (self.problem.shape, self.problem.segments);
        self.temporaries.release(
            |_| true,
            |held| {
                for (target, index) in shape.routine.blocks[block].targets().zip(0..) {
                    if held.live_out && self.problem.is_live_in(held.family, target) {
                        let key = (segments.head(target), held.family);
                        let found = self
                            .arrivals
                            .binary_search_by_key(&key, |a| (a.segment, a.family));
                        let promoted = found.ok().map(|at| self.arrivals[at].piece);
                        let site = BoundarySite::Edge(EdgeRef { from: block, index });
                        self.out.crossings.extend(hand_over(site, held, promoted));
                    }
                }
            },
        );
    }
}

/// How a value leaves its temporary: by a copy to the `promoted` piece, or else through its slot.
fn hand_over(site: BoundarySite, held: &Resident, promoted: Option<PieceId>) -> Option<Crossing> {
    let action = match promoted {
        Some(piece) => Action::Promote {
            from: held.register,
            piece,
            dirty: held.dirty,
        },
        None if held.dirty => Action::WriteBack(held.register),
        None => return None,
    };
    Some(Crossing {
        site,
        family: held.family,
        action,
    })
}
