//! Loads and stores at the boundaries of pieces (Algorithm 6), and aggressive motion (§4.4).
//!
//! Chow moves a load out to the entering edges only if the piece also reaches the block from
//! within, and a store likewise. Aggressive motion always moves both, and where they meet on one
//! edge the load becomes a copy. The store stays, for the clean-up to remove if nothing reads it.
//! At each site the order is stores, copies, then promotions and loads.

use smallvec::SmallVec;
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, Machine, Operand, Place, Reason, Reg};
use spillway_opt::parallel_copy::{Move, sequence};

use super::ColouringProblem;
use super::bits::Segment;
use super::colouring::Colouring;
use super::families::FamilyId;
use super::graph::{Graph, PieceId};
use super::shape::Position;
use crate::shared::spill::{Home, Transfer};

/// Where boundary code goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BoundarySite {
    /// Before the segment's first operation: a cut, or the top of a block.
    Cut(Segment),
    /// Before the terminator.
    Bottom(BlockId),
    Edge(EdgeRef),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Store(Reg),
    Load(Reg, Home),
    /// A store from a temporary.
    WriteBack(Reg),
    /// A temporary holds what `piece` is about to load.
    Promote {
        from: Reg,
        piece: PieceId,
        dirty: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub(super) site: BoundarySite,
    pub(super) family: FamilyId,
    pub(super) action: Action,
}

/// The boundary code of one class.
#[derive(Default)]
pub(super) struct BoundaryCode {
    /// Each operation goes before the position that it names. Ascending.
    pub(super) inside: Vec<(Position, Transfer)>,
    pub(super) on_edges: Vec<(EdgeRef, Transfer)>,
}

/// Adds the coloured pieces' loads and stores to the local allocator's `crossings`, and makes code.
pub(super) fn place(
    colouring: &mut Colouring,
    mut crossings: Vec<Crossing>,
    machine: &Machine,
) -> BoundaryCode {
    let problem = colouring.problem;
    // Promoting a dirty value leaves the slot stale, just as a definition does.
    let mut promotions: Vec<(PieceId, Segment)> = (crossings.iter())
        .filter_map(|crossing| match crossing.action {
            Action::Promote {
                piece, dirty: true, ..
            } => Some((piece, crossing.site.destination(problem))),
            _ => None,
        })
        .collect();
    promotions.sort_unstable();
    let mut promotions = promotions.into_iter().peekable();
    let mut defined = Vec::new();
    for (piece, colour) in colouring.coloured().collect::<Vec<_>>() {
        defined.clear();
        defined.extend(
            std::iter::from_fn(|| promotions.next_if(|&(to, _)| to == piece)).map(|(_, at)| at),
        );
        if !colouring.state.graph.pieces[piece].is_whole {
            insert_loads_and_stores(colouring, piece, colour, &defined, &mut crossings);
        }
    }
    crossings.sort_unstable_by_key(|it| (it.site.position(problem), it.site, it.family));

    let mut code = BoundaryCode::default();
    let mut ops = Vec::new();
    for here in crossings.chunk_by(|a, b| a.site == b.site) {
        instantiate(problem, here, machine, &mut ops);
        match here[0].site {
            BoundarySite::Edge(edge) => code.on_edges.extend(ops.drain(..).map(|op| (edge, op))),
            site => code
                .inside
                .extend(ops.drain(..).map(|op| (site.position(problem), op))),
        }
    }
    code
}

/// Algorithm 6.
fn insert_loads_and_stores(
    colouring: &mut Colouring,
    id: PieceId,
    colour: Reg,
    also_defined: &[Segment],
    crossings: &mut Vec<Crossing>,
) {
    let (problem, state) = (colouring.problem, &mut *colouring.state);
    let (shape, segments) = (problem.shape, problem.segments);
    let (families, options) = (problem.families, problem.options);
    let (graph, piece) = (&state.graph, &state.graph.pieces[id]);
    let family = piece.family;
    state
        .boundary
        .mark(problem, family, graph.words(id), also_defined);
    let inside = |segment| state.boundary.inside.contains(segment);
    let mut add = |site, action| {
        crossings.push(Crossing {
            site,
            family,
            action,
        })
    };

    let own_home = piece
        .constant
        .map_or(Home::Slot(families.list[family].slot), Home::Constant);
    let load_from = |source: Segment| {
        let constant = options
            .rematerialise
            .then(|| constant_in(graph, id, source));
        Action::Load(colour, constant.flatten().map_or(own_home, Home::Constant))
    };
    for &entry in &state.boundary.loads {
        let is_head = segments.heads.contains(entry);
        if is_head
            && (options.aggressive_motion
                || segments.predecessors(entry).iter().any(|&s| inside(s)))
        {
            for &edge in shape.cfg.incoming(segments.block(entry)) {
                if !inside(segments.tail(edge.from)) {
                    add(
                        BoundarySite::Edge(edge),
                        load_from(segments.tail(edge.from)),
                    );
                }
            }
        } else if options.aggressive_motion {
            add(BoundarySite::Cut(entry), load_from(entry.previous()));
        } else {
            add(BoundarySite::Cut(entry), Action::Load(colour, own_home));
        }
    }
    for &exit in &state.boundary.stores {
        let from = segments.block(exit);
        if !segments.tails.contains(exit) {
            add(BoundarySite::Cut(exit.next()), Action::Store(colour));
        } else if options.aggressive_motion || segments.successors(exit).iter().any(|&s| inside(s))
        {
            for (&head, index) in segments.successors(exit).iter().zip(0..) {
                if !inside(head) && problem.is_live_in(family, segments.block(head)) {
                    add(
                        BoundarySite::Edge(EdgeRef { from, index }),
                        Action::Store(colour),
                    );
                }
            }
        } else {
            add(BoundarySite::Bottom(from), Action::Store(colour));
        }
    }
}

/// The constant that the piece's family holds in a segment, if a rematerialisable piece owns it.
fn constant_in(graph: &Graph, piece: PieceId, segment: Segment) -> Option<u64> {
    graph.sibling_ids(piece).find_map(|sibling| {
        let constant = graph.pieces[sibling].constant?;
        let mut words = graph.words(sibling).iter();
        let owns =
            words.any(|word| word.index() == segment.word() && word.mask & segment.bit() != 0);
        owns.then_some(constant)
    })
}

/// The code for one site, whose crossings are sorted by family.
fn instantiate(
    problem: ColouringProblem,
    here: &[Crossing],
    machine: &Machine,
    ops: &mut Vec<Transfer>,
) {
    let mut copies: Vec<Move> = Vec::new();
    let (mut replaced, mut loads) = (Vec::new(), SmallVec::<[Transfer; 8]>::new());
    for of_family in here.chunk_by(|a, b| a.family == b.family) {
        let family = problem.families.list[of_family[0].family];
        let operand = |register| Operand::new(Place::Register(register), family.ty);
        let store = |from, reason| Transfer::store(operand(from), family.slot, reason);
        let (mut stored, mut promoted, mut loaded) = (None, None, None);
        for crossing in of_family {
            match crossing.action {
                Action::Store(from) => {
                    ops.push(store(from, Reason::Boundary));
                    stored = Some(operand(from)).filter(|_| problem.options.aggressive_motion);
                }
                Action::WriteBack(from) => ops.push(store(from, Reason::BlockEnd)),
                Action::Promote { from, .. } => promoted = Some(operand(from)),
                Action::Load(to, home) => loaded = Some((operand(to), home)),
            }
        }
        let Some((to, home)) = loaded else { continue };
        if let Some(from) = promoted {
            loads.push(Transfer::copy(from, to, Reason::Promoted));
        } else if let Some(from) = stored {
            copies.push((from, to));
            replaced.push(Transfer::reload(home, to, Reason::Boundary));
        } else {
            loads.push(Transfer::reload(home, to, Reason::Boundary));
        }
    }
    let copy = |(from, to)| Transfer::copy(from, to, Reason::Boundary);
    // There is no spare register to break a cycle with, so then all of the copies revert to loads.
    match sequence(&copies, |ty| machine.width(ty), |_| None) {
        Some(ordered) => ops.extend(ordered.into_iter().map(copy)),
        None => ops.extend(replaced),
    }
    ops.extend(loads);
}

impl BoundarySite {
    /// The operation that the site's code precedes, or for an edge follows.
    fn position(self, problem: ColouringProblem) -> Position {
        match self {
            BoundarySite::Cut(segment) => problem.segments.start(segment),
            BoundarySite::Bottom(from) | BoundarySite::Edge(EdgeRef { from, .. }) => {
                problem.shape.positions(from).end - 1
            }
        }
    }

    /// The segment in which the site's code takes effect.
    fn destination(self, problem: ColouringProblem) -> Segment {
        match self {
            BoundarySite::Cut(segment) => segment,
            BoundarySite::Bottom(block) => problem.segments.tail(block),
            BoundarySite::Edge(EdgeRef { from, index }) => {
                let edge = problem.shape.routine.blocks[from].successors[index as usize];
                problem.segments.head(edge.target)
            }
        }
    }
}
