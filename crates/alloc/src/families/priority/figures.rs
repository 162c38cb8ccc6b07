//! The worked examples of the thesis's chapters 3 and 4. Where only a caption survives, the control
//! flow is rebuilt to fit it. Those that show finished code are file tests, `priority_*.iloc`.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, EntityRef, MachineKind, Reg, RegSet, text};

use super::bits::narrow;
use super::families::FamilyId;
use super::graph::{PieceId, Status};
use super::*;
use crate::Spec;
use crate::shared::spill::Transfer;

fn routine(body: &str) -> Routine {
    let program = text::parse(&format!(".iloc 1\n.routine main\n{body}")).unwrap();
    program.routines.values().next().unwrap().clone()
}

fn machine(k: u32) -> Machine {
    Machine::new(MachineKind::thesis(), k).unwrap()
}

/// Hands `work` the uncoloured integer ranges of `body`, with this many colours.
fn with_ranges<T>(
    body: &str,
    settings: &str,
    colours: u32,
    work: impl FnOnce(Colouring) -> T,
) -> T {
    let (routine, machine) = (routine(body), machine(colours + 3));
    let spec: Spec = format!("priority:{settings}").parse().unwrap();
    let options = Options::both(spec.settings())[Class::Int];
    let registers = options.registers(&machine).unwrap();
    Priority::new(&routine, machine)
        .with_colouring(&options, registers, None, work)
        .unwrap()
}

fn blocks(colouring: &Colouring, piece: usize) -> Vec<usize> {
    let words = colouring.state.graph.words(PieceId::new(piece));
    let segments = words.iter().flat_map(|word| word.members());
    let mut blocks: Vec<_> = segments
        .map(|s| colouring.problem.segments.block(s).index())
        .collect();
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}

fn adjacency(colouring: &mut Colouring) -> Vec<Vec<usize>> {
    let graph = &mut colouring.state.graph;
    let neighbours = |piece| {
        let mut found = Vec::new();
        graph.neighbours(PieceId::new(piece), &mut found);
        found.sort_unstable();
        found.into_iter().map(PieceId::index).collect()
    };
    (0..colouring.problem.families.list.len())
        .map(neighbours)
        .collect()
}

fn is_colourable(graph: &[Vec<usize>], colours: usize) -> bool {
    (0..colours.pow(graph.len() as u32)).any(|code| {
        let colour = |node: usize| code / colours.pow(node as u32) % colours;
        (0..graph.len()).all(|a| graph[a].iter().all(|&b| colour(a) != colour(b)))
    })
}

/// Ranges in order of definition: A, B, F, C, D, E.
const FIGURE_3_1: &str = "
L0: loadI 1 => r1
    loadI 2 => r2
    cbr r2 -> L1, L2
L1: multI r2, 2 => r3
    jump -> L3
L2: multI r2, 3 => r1
    jump -> L3
L3: add r1, r2 => r4
    loadI 5 => r2
    add r4, r2 => r5
    ret";

#[test]
fn figure_3_1_a_redefinition_starts_a_range_unless_the_old_value_meets_it() {
    with_ranges(FIGURE_3_1, "g", 3, |colouring| {
        let ranges: Vec<_> = (0..colouring.state.graph.pieces.len())
            .map(|p| blocks(&colouring, p))
            .collect();
        let everywhere = vec![0, 1, 2, 3];
        assert_eq!(
            ranges,
            [
                everywhere.clone(),
                everywhere,
                vec![1],
                vec![3],
                vec![3],
                vec![3]
            ]
        );
    });
}

#[test]
fn figure_3_2_disjoint_definitions_make_the_graph_two_colourable() {
    let body = "
    L0: read => r1
        read => r2
        jump -> L1
    L1: read => r3
        write r2
        jump -> L2
    L2: read => r1
        write r3
        ret";
    let graph = with_ranges(body, "g", 2, |mut colouring| adjacency(&mut colouring));
    assert_eq!(graph, [vec![1], vec![0, 2], vec![1, 3], vec![2]]);
}

#[test]
fn figure_3_3_a_use_and_a_redefinition_in_one_block_interfere() {
    let body = "
    L0: read => r1
        read => r2
        jump -> L1
    L1: write r1
        read => r1
        write r2
        ret";
    let graph = with_ranges(body, "g", 2, |mut colouring| adjacency(&mut colouring));
    assert_eq!(graph, [vec![1, 2], vec![0, 2], vec![0, 1]]);
}

#[test]
fn figures_3_4_and_3_5_small_blocks_make_the_graph_three_colourable() {
    let whole = with_ranges(FIGURE_3_1, "g", 3, |mut colouring| {
        adjacency(&mut colouring)
    });
    assert_eq!(whole[0], [1, 2, 3, 4, 5]);
    assert_eq!(whole[2], [0, 1]);
    assert_eq!(whole[3], [0, 1, 4, 5]);
    assert!(!is_colourable(&whole, 3));
    let cut = with_ranges(FIGURE_3_1, "g,b=1", 3, |mut colouring| {
        adjacency(&mut colouring)
    });
    assert!(is_colourable(&cut, 3) && !is_colourable(&cut, 2));
}

#[test]
fn figures_3_8_and_3_9_boundary_code_is_marked_and_moved() {
    let body = "
    top: read => r1
         cbr r1 -> A, E
    A:   addI r1, 1 => r1
         cbr r1 -> B, C
    B:   addI r1, 2 => r1
         cbr r1 -> D, F
    C:   jump -> D
    D:   write r1
         jump -> end
    E:   cbr r1 -> C, end
    F:   jump -> end
    end: write r1
         ret";
    let [a, b, c, d, e] = [1, 2, 3, 4, 5].map(BlockId::new);
    with_ranges(body, "", 1, |mut colouring| {
        let (problem, x) = (colouring.problem, PieceId::new(0));
        let head = |block| problem.segments.head(block);
        let mut shaded = colouring.state.graph.words(x).to_vec();
        narrow(&mut shaded, |_| {
            [a, b, c, d].map(|block| head(block).bit()).iter().sum()
        });
        colouring.state.graph.shrink(x, &shaded);
        colouring.state.graph.pieces[x].is_whole = false;

        let marks = &mut colouring.state.boundary;
        marks.mark(problem, FamilyId::new(0), &shaded, &[]);
        assert_eq!(marks.loads, [head(a), head(c)]);
        assert_eq!(marks.stores, [head(b), head(d)]);

        colouring.assign_colour(x);
        let code = crossings::place(&mut colouring, Vec::new(), &machine(4));
        let is_load = |transfer: &Transfer| transfer.op().uses[0].is_slot();
        let inside: Vec<_> = code
            .inside
            .iter()
            .map(|(at, op)| (*at, is_load(op)))
            .collect();
        let top_of_a = problem.shape.positions(a).start;
        let bottom_of_d = problem.shape.positions(d).end - 1;
        assert_eq!(inside, [(top_of_a, true), (bottom_of_d, false)]);
        let edges: Vec<_> = code
            .on_edges
            .iter()
            .map(|(edge, op)| (*edge, is_load(op)))
            .collect();
        let edge = |from, index| EdgeRef { from, index };
        assert_eq!(edges, [(edge(b, 1), false), (edge(e, 0), true)]);
    });
}

#[test]
fn figure_4_1_trimming_drops_blocks_between_no_references() {
    let body = "
    A: read => r1
       jump -> B
    B: jump -> C
    C: jump -> D
    D: cbr r1 -> E, G
    E: jump -> F
    F: jump -> H
    G: jump -> I
    H: addI r1, 1 => r2
       jump -> L
    I: read => r3
       jump -> J
    J: jump -> K
    K: jump -> L
    L: write r1
       ret";
    let pieces = |settings| {
        with_ranges(body, settings, 1, |mut colouring| {
            let x = PieceId::new(0);
            for other in [1, 2].map(PieceId::new) {
                colouring.assign_colour(other);
            }
            let start = colouring.splitting_point(x).unwrap();
            colouring.split(x, start);
            [blocks(&colouring, 3), blocks(&colouring, 0)]
        })
    };
    assert_eq!(
        pieces("g"),
        [vec![0, 1, 2, 3, 4, 5, 6], vec![7, 8, 9, 10, 11]]
    );
    assert_eq!(pieces("g,t"), [vec![0, 1, 2, 3], vec![7, 11]]);
}

/// `r1` is the figure's x, and `r2` takes the one colour from its constant part.
const FIGURE_4_3: &str = "
L0: read => r2
    loadI 1 => r1
    write r2
    write r2
    write r2
    jump -> L1
L1: write r1
    write r2
    write r2
    cbr r2 -> L3, L2
L2: read => r1
    write r1
    jump -> L3
L3: write r1
    write r1
    write r1
    ret";

#[test]
fn figures_4_2_and_4_3_the_constant_part_is_split_off() {
    with_ranges(FIGURE_4_3, "z", 1, |colouring| {
        let constant = |piece| colouring.state.graph.pieces[PieceId::new(piece)].constant;
        assert_eq!((constant(1), blocks(&colouring, 1)), (Some(1), vec![0, 1]));
        assert_eq!((constant(2), blocks(&colouring, 2)), (None, vec![2, 3]));
    });
}

#[test]
fn a_block_that_reads_a_variable_and_then_makes_it_constant_is_not_constant() {
    let body = "
    L0: read => r1
        jump -> L1
    L1: write r1
        loadI 7 => r1
        cbr r1 -> L1, L2
    L2: write r1
        ret";
    with_ranges(body, "z", 1, |colouring| {
        let pieces = colouring.state.graph.pieces.iter();
        let constant = pieces.filter(|(_, piece)| piece.constant.is_some());
        let constant: Vec<_> = constant
            .map(|(id, _)| blocks(&colouring, id.index()))
            .collect();
        assert_eq!(constant, [[2]]);
    });
}

#[test]
fn figure_4_5_aggressive_motion_turns_a_load_into_a_copy_and_keeps_a_needed_store() {
    let body = "
    L0: read => r1
        read => r2
        jump -> L1
    L1: write r1
        read => r3
        jump -> L2
    L2: write r1
        ret";
    let code = |settings| {
        with_ranges(body, settings, 2, |mut colouring| {
            let (x, colours) = (PieceId::new(0), colouring.colours);
            // Each of the other two ranges takes a different colour, so x must change.
            for (other, colour) in [1, 2].map(PieceId::new).into_iter().zip(colours.iter()) {
                colouring.state.graph.pieces[other].forbidden = colours - RegSet::span(colour, 1);
                colouring.assign_colour(other);
            }
            colouring.split_neighbours();
            colouring.run();
            assert_eq!(
                colouring.state.graph.pieces[x].status,
                Status::Coloured(Reg(3))
            );
            let code = crossings::place(&mut colouring, Vec::new(), &machine(5));
            let ops = code.inside.into_iter().map(|(_, transfer)| transfer.op());
            let ops = ops.chain(code.on_edges.into_iter().map(|(_, transfer)| transfer.op()));
            ops.map(|op| text::print_op(&op)).collect::<Vec<_>>()
        })
    };
    assert_eq!(code("g,a"), ["spill %r4 => @r0", "reload @r0 => %r3"]);
    assert_eq!(code("g,a,e"), ["spill %r4 => @r0", "copy %r4 => %r3"]);
}

#[test]
fn figure_4_6_simplification_colours_the_path_that_priority_order_cannot() {
    // Range n meets n + 1 only. Extra uses put E, B and C first, in that order.
    let uses = [1, 7, 5, 1, 9, 1];
    let mut body = "L0: read => r0\n jump -> L1\n".to_owned();
    for (n, uses) in uses.into_iter().enumerate() {
        let (writes, label) = (format!("write r{n}\n").repeat(uses), n + 1);
        let next = format!("read => r{label}\n jump -> L{}\n", n + 2);
        body += &format!("L{label}: {writes}{}", if n < 5 { &next } else { "ret" });
    }
    let splits = |settings| {
        with_ranges(&body, settings, 2, |mut colouring| {
            assert!(is_colourable(&adjacency(&mut colouring), 2));
            colouring.run();
            (
                colouring.state.splits,
                colouring
                    .coloured()
                    .take_while(|(id, _)| id.index() < 6)
                    .count(),
            )
        })
    };
    assert_eq!(splits("").0, 1);
    assert_eq!(splits("o"), (0, 6));
}

#[test]
fn figures_4_8_and_4_9_trimming_cuts_five_splits_to_one() {
    let mut body = "L0: read => r0\n jump -> L1\n".to_owned();
    for n in 1..=4 {
        let writes = format!("write r{n}\n").repeat(n);
        body += &format!("L{n}: read => r{n}\n {writes} jump -> L{}\n", n + 1);
    }
    body += "L5: write r0\n ret";
    let splits = |settings| {
        with_ranges(&body, settings, 1, |mut colouring| {
            // The figure splits x before the main loop can find any piece not worth a colour.
            colouring.separate_constrained();
            for n in (1..=4).rev() {
                colouring.assign_colour(PieceId::new(n));
                colouring.split_neighbours();
            }
            let graph = &colouring.state.graph;
            let units = colouring.problem.units;
            let empty = graph.pieces.keys().filter(|&id| {
                let mut words = graph.words(id).iter();
                words.all(|&word| word.mask & units.of(word).referenced() == 0)
            });
            (colouring.state.splits, empty.count())
        })
    };
    assert_eq!(splits("g"), (5, 4));
    assert_eq!(splits("g,t"), (1, 0));
    assert_eq!(splits("g,u=2").0, 2);
}
