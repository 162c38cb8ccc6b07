//! The spillers against brute force, and the slides' examples.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ilp::Limits;
use spillway_ir::{Class, EntityRef, Machine, MachineKind, text};

use super::clustering::{clustering, clusters, first_fit_by_bits, first_fit_by_intervals};
use super::colouring::colouring;
use super::form::Form;
use super::iterated::{heaviest_stable_set, iterated_optimal};
use super::optimal::{nests, optimal};
use super::problem::{Segment, SpillProblem, Spills, Var};
use super::scan::{Scan, Victim};
use super::split;
use super::tight::Tight;

const AMPLE: Limits = Limits {
    nodes: 100_000,
    rows: u32::MAX,
};

/// Each variable is its cost and its live points.
fn problem(mut variables: Vec<(u64, Vec<u32>)>) -> SpillProblem {
    variables.sort_by_key(|(_, points)| points[0]);
    let mut problem = SpillProblem::default();
    for (cost, points) in variables {
        let var = problem.costs.push(cost);
        let runs = points.chunk_by(|a, b| a + 1 == *b);
        problem.segments.extend(runs.map(|run| Segment {
            var,
            start: run[0],
            end: run[run.len() - 1] + 1,
        }));
        problem.points = problem.points.max(points[points.len() - 1] + 1);
    }
    problem.segments.sort_by_key(|segment| segment.start);
    problem
}

/// As under SSA, each variable lives in a subtree of the dominator tree.
fn random_problem(rng: &mut ChaCha8Rng) -> SpillProblem {
    let parents = Vec::from_iter((0..12u32).map(|point| {
        point.saturating_sub(1 + rng.random_range(0..5) / 3 * rng.random_range(1..4))
    }));
    let variables = (0..rng.random_range(1..10)).map(|_| {
        let mut points = vec![rng.random_range(0..8)];
        for point in points[0] + 1..12 {
            points.extend(
                (points.contains(&parents[point as usize]) && rng.random_ratio(6, 7))
                    .then_some(point),
            );
        }
        (rng.random_range(1..12), points)
    });
    let mut problem = problem(variables.collect());
    for point in 0..problem.points {
        let live = problem
            .segments
            .iter()
            .filter(|segment| (segment.start..segment.end).contains(&point));
        let referred = live.filter(|_| rng.random_ratio(1, 4)).take(2);
        problem
            .references
            .extend(referred.map(|segment| (point, segment.var)));
    }
    problem
}

fn subsets(problem: &SpillProblem) -> impl Iterator<Item = Spills> {
    let count = problem.costs.len();
    (0..1u32 << count).map(move |bits| (0..count).map(|at| bits >> at & 1 == 1).collect())
}

/// By the definition, which shares nothing with the spillers.
fn fits(problem: &SpillProblem, registers: u32, spills: &Spills) -> bool {
    (0..problem.points).all(|point| {
        let live = problem
            .segments
            .iter()
            .filter(|segment| (segment.start..segment.end).contains(&point));
        let held = live.filter(|segment| {
            !spills[segment.var] || problem.references.contains(&(point, segment.var))
        });
        held.count() <= registers as usize
    })
}

fn optima(problem: &SpillProblem, registers: u32) -> Vec<Spills> {
    let mut all =
        Vec::from_iter(subsets(problem).filter(|spills| fits(problem, registers, spills)));
    let least = all.iter().map(|spills| problem.cost(spills)).min();
    all.retain(|spills| Some(problem.cost(spills)) == least);
    all
}

fn is_within(inner: &Spills, outer: &Spills) -> bool {
    inner.keys().all(|var| outer[var] || !inner[var])
}

fn cases(count: u64) -> impl Iterator<Item = (u64, SpillProblem, u32)> {
    (0..count).map(|seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        (seed, random_problem(&mut rng), rng.random_range(2..5))
    })
}

#[test]
fn the_ilp_equals_brute_force_and_no_heuristic_beats_it() {
    let mut beaten = 0;
    for (seed, problem, registers) in cases(4000) {
        let (least, (spills, bound)) = (
            problem.cost(&optima(&problem, registers)[0]),
            optimal(&problem, registers, AMPLE).unwrap(),
        );
        assert_eq!(
            (problem.cost(&spills), bound),
            (least, least),
            "seed {seed}"
        );
        let (unaided, bound) = optimal(&problem, registers, Limits { nodes: 0, rows: 0 }).unwrap();
        assert!(bound <= least, "seed {seed}");
        let mut all = vec![spills, unaided, colouring(&problem, registers).unwrap()];
        for (victim, has_holes) in [Victim::FurthestEnd, Victim::LeastWeight]
            .into_iter()
            .flat_map(|it| [(it, false), (it, true)])
        {
            let scan = Scan::new(&problem, has_holes);
            all.push(scan.run(problem.no_spills(), registers, |var| scan.rank(victim, var)));
        }
        if let Some(tight) = Tight::new(&problem, registers) {
            all.extend(
                [1, 2].map(|step| iterated_optimal(&problem, tight.clone(), step, AMPLE).unwrap()),
            );
            assert_eq!(
                problem.cost(&iterated_optimal(&problem, tight.clone(), registers, AMPLE).unwrap()),
                least
            );
            let numbers = first_fit_by_intervals(&tight.candidates, &tight);
            let count = numbers.iter().max().map_or(0, |last| last + 1);
            let by_bits = |most| first_fit_by_bits(&tight.candidates, &tight, most);
            assert_eq!(by_bits(count), Some(numbers), "seed {seed}");
            assert!(count == 0 || by_bits(count - 1).is_none(), "seed {seed}");
            all.push(clustering(&problem, tight, registers));
        }
        for (nth, spills) in all.iter().enumerate() {
            assert!(
                fits(&problem, registers, spills) && problem.cost(spills) >= least,
                "seed {seed}, spiller {nth}"
            );
            beaten += u32::from(problem.cost(spills) > least);
        }
    }
    assert!(beaten > 1000);
}

#[test]
fn the_stable_set_is_the_heaviest() {
    for (seed, mut problem, _) in cases(4000) {
        // With no registers and no references, every variable is a candidate.
        problem.references.clear();
        let stable = heaviest_stable_set(&problem, &Tight::new(&problem, 0).unwrap());
        let spills = problem
            .costs
            .keys()
            .map(|var| !stable.contains(&var))
            .collect();
        assert!(optima(&problem, 1).contains(&spills), "seed {seed}");
    }
}

#[test]
fn inclusion_is_decided_over_all_optima() {
    let mut failures = 0;
    for (seed, problem, registers) in cases(3000) {
        let (outer, inner) = (optima(&problem, registers), optima(&problem, registers + 1));
        let expected = outer
            .iter()
            .any(|outer| inner.iter().any(|inner| is_within(inner, outer)));
        assert_eq!(
            nests(&problem, registers, &outer[0], AMPLE),
            Some(expected),
            "seed {seed}"
        );
        failures += u32::from(!expected);
    }
    assert!(failures > 0);
}

#[test]
fn the_online_stage_spills_only_what_the_offline_one_does() {
    let (mut annotated, mut spilled) = (0, 0);
    for (seed, problem, registers) in cases(4000) {
        let stage = split::offline(&problem, registers, AMPLE).unwrap();
        assert!(
            is_within(
                &split::online(&problem, registers, &stage.annotated),
                &stage.spills
            ),
            "seed {seed}"
        );
        assert!(fits(
            &problem,
            registers + 1,
            &split::online(&problem, registers + 1, &stage.annotated)
        ));
        annotated += stage.annotated.values().filter(|&&it| it).count();
        spilled += stage.spills.values().filter(|&&it| it).count();
    }
    assert!(0 < annotated && annotated < spilled);
}

/// The slides give the outcomes of these two, but draw their intervals. These agree with the text.
#[test]
fn the_slides_clusters_and_compression() {
    let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(Var::new);
    let lives = |all: [(u64, std::ops::Range<u32>); 6]| {
        problem(all.map(|(cost, points)| (cost, points.collect())).into())
    };
    let first = lives([
        (8, 0..4),
        (5, 1..3),
        (6, 2..4),
        (4, 3..6),
        (2, 4..6),
        (1, 5..6),
    ]);
    assert_eq!(
        clusters(&first, &Tight::new(&first, 0).unwrap()),
        [[a, e], [b, d], [c, f]]
    );

    let second = lives([
        (5, 0..3),
        (5, 1..3),
        (1, 2..4),
        (5, 4..9),
        (1, 5..7),
        (5, 6..8),
    ]);
    let members = |set: &Spills| Vec::from_iter(set.keys().filter(|&var| set[var]));
    let stage = split::offline(&second, 2, AMPLE).unwrap();
    assert_eq!(
        (members(&stage.spills), members(&stage.annotated)),
        (vec![c, e], vec![e])
    );
}

#[test]
fn the_slides_block_has_a_maxlive_of_three() {
    let body = "loadI 9 => r4\n read => r2\n mult r2, r4 => r2\n read => r1\n div r4, r1 => r1\n
                div r1, r2 => r3\n add r2, r3 => r1\n write r3\n write r1\n ret";
    let mut program = text::parse(&format!(".iloc 1\n.start main\n.routine main\n{body}")).unwrap();
    spillway_opt::prepare(&mut program, false);
    let machine = Machine::new(MachineKind::flat(), 3).unwrap();
    let form = Form::new(program.routines.values().next().unwrap(), &machine);
    let problem = &form.problems[Class::Int];
    let after_each = problem
        .pressure(&problem.no_spills())
        .into_iter()
        .skip(4)
        .step_by(2)
        .take(8);
    assert_eq!(Vec::from_iter(after_each), [1, 2, 2, 3, 2, 2, 2, 1]);
    // The slides spill d. It would still need a register at the division, so b2 must go instead.
    let (spills, bound) = optimal(problem, 2, AMPLE).unwrap();
    let spilled = spills
        .keys()
        .filter(|&var| spills[var])
        .map(|var| form.values[Class::Int][var].name.to_string());
    assert_eq!(
        (Vec::from_iter(spilled), bound),
        (vec!["1@3".to_owned()], 3)
    );
}
