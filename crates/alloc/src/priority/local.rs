//! Local allocation and spill code (§3.6.1), with smart loading (§4.6) and enhanced register
//! promotion (§4.8).
//!
//! One walk over each block gives every operand a place. A coloured piece has its colour; anything
//! else passes through the temporaries, which keep their contents across the cuts in a block.
//! Stores are lazy: a value is written back only when it loses its temporary.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, Op, Operand, Place, Reason, Reg, RegSet};

use super::Problem;
use super::bits::{Segment, members};
use super::colouring::Colouring;
use super::crossings::{Action, Crossing, Site};
use super::families::{FamilyId, Reference, Role};
use super::graph::{PieceId, Status};
use super::shape::Position;
use super::temporaries::{Resident, Temporaries};
use crate::spill::{Home, store};

#[derive(Default)]
pub(super) struct LocalAllocation {
    /// One for each reference.
    pub(super) places: Vec<Place>,
    /// Operations to insert, each before the position that it names. Ascending.
    pub(super) code: Vec<(Position, Op)>,
    /// What the temporaries hand over on edges and cuts.
    pub(super) crossings: Vec<Crossing>,
}

/// Where the global allocator left a reference.
#[derive(Clone, Copy)]
enum Owner {
    Colour(Reg),
    Memory(Home),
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
    problem: Problem<'a>,
    owners: Vec<Owner>,
    arrivals: &'a [Arrival],
    temporaries: Temporaries,
    out: LocalAllocation,
}

pub(super) fn allocate(colouring: &Colouring, temporaries: RegSet) -> LocalAllocation {
    let problem = colouring.problem;
    let arrivals = arrivals(colouring);
    let mut local = Local {
        problem,
        owners: owners(colouring),
        arrivals: &arrivals,
        temporaries: Temporaries::new(temporaries, problem.families.list.len()),
        out: LocalAllocation::default(),
    };
    let references = &problem.families.references;
    local.out.places.reserve(references.len());
    let mut ops = references.chunk_by(|a, b| a.at == b.at).peekable();
    let mut upcoming = arrivals.iter().peekable();
    for &block in problem.shape.cfg.order() {
        let end = problem.shape.positions(block).end;
        let mut arrive = |local: &mut Local, at: Position| {
            while let Some(arrival) = upcoming.next_if(|a| a.segment <= problem.segments.at(at)) {
                local.arrive(arrival);
            }
        };
        while let Some(operands) = ops.next_if(|operands| operands[0].at < end) {
            arrive(&mut local, operands[0].at);
            local.operation(operands);
        }
        arrive(&mut local, end - 1);
        local.leave(block, end - 1);
    }
    local.out
}

fn owners(colouring: &Colouring) -> Vec<Owner> {
    let (problem, graph) = (colouring.problem, &colouring.state.graph);
    // Trimming never drops a reference, so some piece owns each.
    let mut owners = vec![Owner::Colour(Reg(0)); problem.families.references.len()];
    for (id, piece) in graph.pieces.iter() {
        let owner = match (piece.status, piece.constant) {
            (Status::Coloured(colour), _) => Owner::Colour(colour),
            (_, Some(bits)) => Owner::Memory(Home::Constant(bits)),
            _ => Owner::Memory(Home::Slot(problem.families.list[piece.family].slot)),
        };
        let references = problem.families.by_family.items();
        problem.units.references(graph.words(id), |nth, _| {
            owners[references[nth] as usize] = owner
        });
    }
    owners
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
    /// Gives places to the operands of one operation.
    fn operation(&mut self, operands: &[Reference]) {
        let first = self.out.places.len();
        let (uses, defs) = operands.split_at(operands.partition_point(|operand| !operand.is_def));
        if let ([from], [to], Owner::Memory(home)) = (uses, defs, self.owners[first])
            && from.role == Role::Copy
            && self.temporaries.holding(from.family).is_none()
        {
            return self.load_into_copy(home, to);
        }
        for group in [uses, defs] {
            // One source may not displace another, but a result may displace a source.
            let held = group.iter().filter_map(|operand| self.span(operand.family));
            let mut pinned = held.fold(RegSet::EMPTY, |all, span| all | span);
            for operand in group {
                let place = self.place(operand, self.owners[self.out.places.len()], &mut pinned);
                self.out.places.push(place);
            }
        }
    }

    /// Smart loading: the copy itself becomes the load, or gives way to a rematerialisation.
    fn load_into_copy(&mut self, source: Home, to: &Reference) {
        let mut pinned = RegSet::EMPTY;
        let destination = self.place(to, self.owners[self.out.places.len() + 1], &mut pinned);
        if let Home::Slot(slot) = source {
            self.out.places.extend([Place::Slot(slot), destination]);
        } else {
            let operand = Operand::new(destination, self.problem.families.list[to.family].ty);
            self.out
                .code
                .push((to.at, source.reload(operand, Reason::Spilled)));
            self.out.places.extend([destination; 2]);
        }
    }

    fn span(&self, family: FamilyId) -> Option<RegSet> {
        let register = self.temporaries.holding(family)?;
        Some(RegSet::span(
            register,
            self.problem.families.list[family].width,
        ))
    }

    fn place(&mut self, operand: &Reference, owner: Owner, pinned: &mut RegSet) -> Place {
        let home = match owner {
            Owner::Colour(colour) => return Place::Register(colour),
            Owner::Memory(home) => home,
        };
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
            let reload = home.reload(Operand::new(place, family.ty), Reason::Spilled);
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
        if optional && operand.next_use == Reference::NEVER && !never_read {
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
                self.out.code.push((at, store(from, family.slot, reason)));
            }
        });
    }

    /// A family is coloured from here on, so its temporary must hand the value over and forget it.
    fn arrive(&mut self, arrival: &Arrival) {
        if self.temporaries.holding(arrival.family).is_none() {
            return;
        }
        let site = Site::Cut(arrival.segment);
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
        let Problem {
            shape, segments, ..
        } = self.problem;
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
                        let site = Site::Edge(EdgeRef { from: block, index });
                        self.out.crossings.extend(hand_over(site, held, promoted));
                    }
                }
            },
        );
    }
}

/// How a value leaves its temporary: by a copy to the `promoted` piece, or else through its slot.
fn hand_over(site: Site, held: &Resident, promoted: Option<PieceId>) -> Option<Crossing> {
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
