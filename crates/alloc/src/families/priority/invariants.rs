//! The incremental bookkeeping against its plain definition, after every step of the main loop.
//!
//! A wrong degree or priority still gives a valid allocation, so the checker cannot see it.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::{EntityRef, MachineKind, RegSet};
use spillway_search::Point;

use super::bits::{Segment, Word};
use super::graph::{Degree, PieceId, Status};
use super::split::SplitBuffers;
use super::trim::Trimmer;
use super::*;
use crate::Tuning;

type Set = BTreeSet<Segment>;

fn set(words: &[Word]) -> Set {
    words.iter().flat_map(|word| word.members()).collect()
}

fn edges(problem: ColouringProblem) -> Vec<(Segment, Segment)> {
    let out_of = |from| {
        problem
            .segments
            .successors(from)
            .iter()
            .map(move |&to| (from, to))
    };
    (0..problem.segments.len())
        .map(Segment::new)
        .flat_map(out_of)
        .collect()
}

/// All that `seeds` reach along `edges`, themselves included.
fn closure(mut seeds: Set, edges: &[(Segment, Segment)]) -> Set {
    let mut work: Vec<_> = seeds.iter().copied().collect();
    while let Some(at) = work.pop() {
        let next = edges.iter().filter(|edge| edge.0 == at).map(|edge| edge.1);
        work.extend(next.filter(|&to| seeds.insert(to)));
    }
    seeds
}

fn assert_degrees_and_forbidden_sets(colouring: &Colouring) {
    let graph = &colouring.state.graph;
    let present = graph
        .pieces
        .iter()
        .filter(|(_, piece)| piece.status != Status::Memory);
    let present: Vec<_> = present
        .map(|(id, piece)| (piece, set(graph.words(id)), id))
        .collect();
    for (piece, segments, id) in &present {
        let (mut degree, mut forbidden) = (0, RegSet::EMPTY);
        for (other, ..) in present
            .iter()
            .filter(|(_, s, o)| o != id && !s.is_disjoint(segments))
        {
            degree += other.width * u32::from(other.status != Status::Simplified);
            if let Status::Coloured(colour) = other.status {
                forbidden |= RegSet::span(colour, other.width);
            }
        }
        assert_eq!(piece.forbidden, forbidden);
        if piece.status.is_candidate() {
            let constrained = degree >= colouring.colours.starts(piece.width).len();
            assert_eq!(piece.status == Status::Constrained, constrained);
            match piece.degree {
                Degree::Saturated(segment) => {
                    assert!(segments.contains(&segment) && graph.saturation.is_saturated(segment))
                }
                exact => assert_eq!(exact, Degree::Exactly(degree)),
            }
            assert!(!colouring.free(forbidden, piece.width).is_empty());
        }
    }
}

/// Against Algorithm 11's search, a segment at a time.
fn assert_carving(colouring: &mut Colouring, id: PieceId) {
    let Some(start) = colouring.splitting_point(id) else {
        return;
    };
    let (problem, state) = (colouring.problem, &*colouring.state);
    let (mut open, width) = (set(state.graph.words(id)), state.graph.pieces[id].width);
    let (mut queue, mut taken, mut next) = (vec![start], state.used[start.index()], 0);
    open.remove(&start);
    while let Some(&segment) = queue.get(next) {
        next += 1;
        for &offered in problem
            .segments
            .adjacent(segment, problem.options.split_upwards)
        {
            let more = taken | state.used[offered.index()];
            if !colouring.free(more, width).is_empty() && open.remove(&offered) {
                taken = more;
                queue.push(offered);
            }
        }
    }
    let mut buffers = SplitBuffers::default();
    buffers.reset(problem.segments.words());
    colouring.carve(id, start, &mut buffers);
    assert_eq!(set(&buffers.carved), Set::from_iter(queue));
}

fn assert_marks_and_trimming(colouring: &mut Colouring) {
    let (problem, state) = (colouring.problem, &mut *colouring.state);
    let edges = edges(problem);
    for (id, piece) in state
        .graph
        .pieces
        .iter()
        .filter(|(_, piece)| !piece.is_whole)
    {
        let words = state.graph.words(id);
        let inside = set(words);
        let units = |pick: fn(&units::UnitWord) -> u64| -> Set {
            let all = problem.units.words(piece.family);
            all.flat_map(|word| bits::members(word.index(), pick(problem.units.of(word))))
                .collect()
        };
        let live_in = units(|u| u.live_in);
        let reached = closure(&units(|u| u.defs) & &inside, &edges);
        let crossing = edges
            .iter()
            .filter(|(a, b)| live_in.contains(b) && inside.contains(a) != inside.contains(b));
        let loads: Set = crossing
            .clone()
            .map(|edge| edge.1)
            .filter(|s| inside.contains(s))
            .collect();
        let stores: Set = crossing
            .map(|edge| edge.0)
            .filter(|s| inside.contains(s) && reached.contains(s))
            .collect();
        state.boundary.mark(problem, piece.family, words, &[]);
        assert_eq!(Set::from_iter(state.boundary.loads.clone()), loads);
        assert_eq!(Set::from_iter(state.boundary.stores.clone()), stores);

        let within = edges
            .iter()
            .filter(|(a, b)| inside.contains(a) && inside.contains(b));
        let (down, up): (Vec<_>, Vec<_>) = within.map(|&(a, b)| ((a, b), (b, a))).unzip();
        let referenced = &units(|u| u.referenced()) & &inside;
        let useful = &closure(referenced.clone(), &down) & &closure(referenced, &up);
        let (mut trimmer, mut trimmed) = (Trimmer::default(), words.to_vec());
        trimmer.reset(problem.segments.words());
        trimmer.trim(problem, &mut trimmed);
        assert_eq!(set(&trimmed), useful);
    }
}

#[test]
fn the_bookkeeping_equals_its_definition() {
    let mut splits = 0;
    for seed in 0..150 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut program = spillway_check::generate::program(seed);
        spillway_opt::prepare(&mut program, rng.random());
        let machine = Machine::new(MachineKind::thesis(), rng.random_range(6..14)).unwrap();
        let tuning = Tuning::new(&"priority:l=0".parse().unwrap(), &machine);
        for routine in program
            .routines
            .values()
            .filter(|routine| routine.size() < 300)
        {
            let space = tuning.space();
            let point = space.sizes().iter().map(|&size| rng.random_range(0..size));
            let spec = tuning.spec(&Point::new(point.collect()));
            for options in Class::ALL.map(|class| Options::both(spec.settings())[class]) {
                let registers = options.registers(&machine).unwrap();
                Priority::new(routine, machine)
                    .with_colouring(&options, registers, None, |mut colouring| {
                        colouring.separate_constrained();
                        while let Some(top) = colouring.highest_priority() {
                            let chosen = colouring.priority(top);
                            for other in colouring.state.graph.pieces.keys() {
                                if colouring.state.graph.pieces[other].status == Status::Constrained
                                {
                                    colouring.state.graph.pieces[other].priority = None;
                                    assert!(colouring.priority(other) <= chosen);
                                    assert_carving(&mut colouring, other);
                                }
                            }
                            colouring.assign_colour(top);
                            colouring.split_neighbours();
                            assert_degrees_and_forbidden_sets(&colouring);
                        }
                        assert_marks_and_trimming(&mut colouring);
                        splits += colouring.state.splits;
                    })
                    .unwrap();
            }
        }
    }
    assert!(splits > 500, "only {splits} splits were examined");
}
