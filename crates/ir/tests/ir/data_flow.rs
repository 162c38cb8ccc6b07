//! Liveness, pressure, interference, webs and tags against their definitions by paths.

use std::collections::BTreeSet;

use rand::Rng;
use spillway_ir::analysis::{
    Cfg, Interference, Liveness, Tag, UnionFind, ValueId, Values, peak_pressure,
};
use spillway_ir::{BlockId, Class, EntityRef, Op, Opcode, Routine, Type, VReg};

use crate::random::{self, reachable};

const SEEDS: u64 = 500;

/// An operation, by block and index.
type Point = (BlockId, usize);

fn at(routine: &Routine, (block, index): Point) -> &Op {
    &routine.blocks[block].ops[index]
}

fn points(routine: &Routine) -> Vec<Point> {
    let of_block = |block| (0..routine.blocks[block].ops.len()).map(move |index| (block, index));
    reachable(routine).into_iter().flat_map(of_block).collect()
}

fn after(routine: &Routine, (block, index): Point) -> Vec<Point> {
    if at(routine, (block, index)).opcode.is_terminator() {
        routine.blocks[block].targets().map(|to| (to, 0)).collect()
    } else {
        vec![(block, index + 1)]
    }
}

/// The operations that read `vreg` on some path from `work` that does not write it first.
fn readers(routine: &Routine, mut work: Vec<Point>, vreg: VReg) -> BTreeSet<Point> {
    let mut seen = BTreeSet::new();
    while let Some(point) = work.pop() {
        if seen.insert(point) && at(routine, point).defined_vregs().all(|def| def != vreg) {
            work.extend(after(routine, point));
        }
    }
    seen.retain(|&point| at(routine, point).used_vregs().any(|used| used == vreg));
    seen
}

fn live(routine: &Routine, starts: Vec<Point>) -> Vec<VReg> {
    let is_read = |&vreg: &VReg| !readers(routine, starts.clone(), vreg).is_empty();
    routine.vregs.keys().filter(is_read).collect()
}

#[test]
fn a_register_is_live_where_a_path_reads_it_before_writing_it() {
    let large = (0..6).map(|seed| (seed, random::large_routine(seed)));
    for (seed, mut routine) in (0..SEEDS)
        .map(|seed| (seed, random::routine(seed)))
        .chain(large)
    {
        // Some registers are then read before any write.
        routine.blocks[BlockId::new(0)].ops.drain(1..3);
        let liveness = Liveness::new(&routine, &Cfg::new(&routine));
        for block in reachable(&routine) {
            let last = (block, routine.blocks[block].ops.len() - 1);
            let live_in = live(&routine, vec![(block, 0)]);
            let live_out = live(&routine, after(&routine, last));
            assert_eq!(
                Vec::from_iter(liveness.live_in(block)),
                live_in,
                "seed {seed}"
            );
            assert_eq!(
                Vec::from_iter(liveness.live_out(block)),
                live_out,
                "seed {seed}"
            );
            for vreg in routine.vregs.keys() {
                assert_eq!(liveness.is_live_in(block, vreg), live_in.contains(&vreg));
                assert_eq!(liveness.is_live_out(block, vreg), live_out.contains(&vreg));
            }
        }
    }
}

#[test]
fn peak_pressure_is_the_widest_live_set() {
    let width = |ty| if ty == Type::F64 { 2 } else { 1 };
    for seed in 0..SEEDS {
        let routine = random::routine(seed);
        for class in Class::ALL {
            let pressure = |point| {
                let types = live(&routine, vec![point])
                    .into_iter()
                    .map(|v| routine.vregs[v]);
                types.filter(|ty| ty.class() == class).map(width).sum()
            };
            let peak: Option<u32> = points(&routine).into_iter().map(pressure).max();
            assert_eq!(
                Some(peak_pressure(&routine, width)[class]),
                peak,
                "seed {seed}"
            );
        }
    }
}

fn conflicts(routine: &Routine) -> BTreeSet<(VReg, VReg)> {
    let mut edges = BTreeSet::new();
    for point in points(routine) {
        let op = at(routine, point);
        let source = op.as_copy().and_then(|(from, _)| from.vreg());
        let mut others = live(routine, after(routine, point));
        others.extend(op.defined_vregs());
        for def in op.defined_vregs() {
            for &other in &others {
                let same_class = routine.vregs[def].class() == routine.vregs[other].class();
                if same_class && other != def && Some(other) != source {
                    edges.extend([(def, other), (other, def)]);
                }
            }
        }
    }
    edges
}

#[test]
fn a_definition_interferes_with_what_is_live_after_it_also_once_merged() {
    for seed in 0..SEEDS {
        let (routine, mut rng) = (random::routine(seed), random::rng(seed));
        let cfg = Cfg::new(&routine);
        let mut graph = Interference::new(&routine, &cfg, &Liveness::new(&routine, &cfg)).unwrap();
        let mut edges = conflicts(&routine);
        let pairs = |a| graph.neighbours(a).iter().map(move |&b| (a, b));
        let mut found: Vec<_> = routine.vregs.keys().flat_map(pairs).collect();
        found.sort();
        assert_eq!(found, Vec::from_iter(edges.clone()), "seed {seed}");

        for _ in 0..10 {
            let mut node = || graph.find(VReg::new(rng.random_range(0..routine.vregs.len())));
            let (a, b) = (node(), node());
            assert_eq!(
                graph.interfere(a, b),
                edges.contains(&(a, b)),
                "seed {seed}"
            );
            let is_one_class = routine.vregs[a].class() == routine.vregs[b].class();
            if a != b && is_one_class && !edges.contains(&(a, b)) {
                let merged = graph.merge(a, b);
                let rename = |v| if v == a || v == b { merged } else { v };
                edges = edges.iter().map(|&(x, y)| (rename(x), rename(y))).collect();
                let mut neighbours = Vec::from_iter(graph.current_neighbours(merged));
                neighbours.sort();
                neighbours.dedup();
                let expected = edges
                    .iter()
                    .filter(|edge| edge.0 == merged)
                    .map(|edge| edge.1);
                assert_eq!(neighbours, Vec::from_iter(expected), "seed {seed}");
            }
        }
    }
}

/// An operand, with the value that the analysis gives it.
struct Reference {
    point: Point,
    vreg: VReg,
    is_def: bool,
    value: ValueId,
}

/// A routine's operands, and each pair of a definition and a use that it reaches.
struct Chains {
    routine: Routine,
    values: Values,
    references: Vec<Reference>,
    links: Vec<(usize, usize)>,
}

impl Chains {
    fn new(seed: u64) -> Self {
        let mut routine = random::routine(seed);
        routine.reorder_blocks(&reachable(&routine));
        let cfg = Cfg::new(&routine);
        let values = Values::new(&routine, &cfg, &Liveness::new(&routine, &cfg));
        let mut references = Vec::new();
        for (id, block) in routine.blocks.iter() {
            let mut named = values.operands(id).iter();
            for (index, op) in block.ops.iter().enumerate() {
                references.extend(op.operands().enumerate().map(|(nth, operand)| Reference {
                    point: (id, index),
                    vreg: operand.vreg().unwrap(),
                    is_def: nth >= op.uses.len(),
                    value: *named.next().unwrap(),
                }));
            }
        }
        let mut links = Vec::new();
        for (d, def) in references.iter().enumerate().filter(|(_, r)| r.is_def) {
            let reached = readers(&routine, after(&routine, def.point), def.vreg);
            let reads =
                |r: &Reference| !r.is_def && r.vreg == def.vreg && reached.contains(&r.point);
            links.extend(
                (0..references.len())
                    .filter(|&u| reads(&references[u]))
                    .map(|u| (d, u)),
            );
        }
        Self {
            routine,
            values,
            references,
            links,
        }
    }

    /// The meet of all that flows into a reference, through any number of copies.
    fn tag(&self, reference: usize) -> Tag {
        let (mut seen, mut work) = (BTreeSet::new(), vec![reference]);
        let mut sources = BTreeSet::new();
        while let Some(n) = work.pop() {
            if !seen.insert(n) {
                continue;
            }
            let Reference { point, is_def, .. } = self.references[n];
            match (is_def, at(&self.routine, point).opcode) {
                (false, _) => work.extend(self.links.iter().filter(|l| l.1 == n).map(|l| l.0)),
                (true, Opcode::Copy) => work.push(n - 1),
                (true, opcode) => _ = sources.insert(opcode),
            }
        }
        match Vec::from_iter(sources)[..] {
            [Opcode::Const(bits)] => Tag::Const(bits),
            _ => Tag::Bottom,
        }
    }
}

#[test]
fn webs_are_the_connected_definitions_and_uses() {
    for seed in 0..SEEDS {
        let chains = Chains::new(seed);
        let mut expected = UnionFind::new(chains.references.len());
        for &(def, used) in &chains.links {
            expected.union(VReg::new(def), VReg::new(used));
        }
        let mut webs = chains.values.webs();
        for (m, a) in chains.references.iter().enumerate() {
            assert_eq!(chains.values.registers[a.value], a.vreg);
            for (n, b) in chains.references.iter().enumerate() {
                let connected = expected.find(VReg::new(m)) == expected.find(VReg::new(n));
                assert_eq!(
                    webs.find(a.value) == webs.find(b.value),
                    connected,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_tag_is_a_constant_when_nothing_else_flows_in() {
    for seed in 0..SEEDS {
        let chains = Chains::new(seed);
        let (tags, mut sets) = (&chains.values.tags, chains.values.remat_sets());
        for (n, reference) in chains.references.iter().enumerate() {
            assert_eq!(tags[reference.value], chains.tag(n), "seed {seed}");
        }
        for &(def, used) in &chains.links {
            let [def, used] = [def, used].map(|n| chains.references[n].value);
            let together = sets.find(def) == sets.find(used);
            assert_eq!(together, tags[def] == tags[used], "seed {seed}");
        }
    }
}
