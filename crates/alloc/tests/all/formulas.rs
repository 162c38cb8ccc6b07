//! Formulas in the place of the allocators' own heuristics.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::{ALLOCATORS, Decision, Spec};
use spillway_check::generate;
use spillway_data::suite;
use spillway_ir::Routine;

use crate::properties::random_machine;
use crate::support::{Reference, allocate, machine, random_settings};

fn routines(every: usize) -> Vec<Routine> {
    let programs = suite().step_by(every).map(|kernel| {
        let mut program = spillway_import::import(kernel.wasm).unwrap();
        spillway_opt::prepare(&mut program, true);
        Vec::from_iter(
            program
                .routines
                .values()
                .filter(|it| it.size() < 1500)
                .cloned(),
        )
    });
    programs.flatten().collect()
}

/// Whether they give the same code for each routine, on a machine with pairs and one with calls.
fn are_alike(routines: &[Routine], specs: [&str; 2]) -> bool {
    let specs = specs.map(|text| text.parse::<Spec>().unwrap());
    let machines = [machine("thesis", 8), machine("x86-64", 9)];
    routines
        .iter()
        .zip(machines.into_iter().cycle())
        .all(|(routine, machine)| {
            let [first, second] = specs
                .each_ref()
                .map(|spec| allocate(routine, spec, machine));
            first == second
        })
}

#[test]
fn the_built_in_heuristics_as_formulas_give_the_same_code() {
    let routines = routines(3);
    for entry in ALLOCATORS {
        if let Some(decision) = entry.decision {
            let formula = format!("{}:formula={}", entry.name, decision.default_formula());
            assert!(are_alike(&routines, [entry.name, &formula]), "{formula}");
        }
    }
    for (built_in, formula) in [
        ("briggs:metric=cost", "cost"),
        (
            "briggs:metric=cost-per-degree-squared",
            "cost/(degree*degree)",
        ),
        ("briggs:metric=cost-per-area-degree", "cost/(area*degree)"),
        (
            "briggs:metric=cost-per-area-degree-squared",
            "cost/(area*degree*degree)",
        ),
        // Its form does not show that it falls with the degree.
        ("briggs", "cost/(degree-0)"),
        (
            "briggs:coalescing=iterated,metric=cost",
            "cost,coalescing=iterated",
        ),
        ("engineered", "savings/blocks"),
        ("engineered:x=total", "savings"),
        ("engineered:x=squared", "savings/(blocks*blocks)"),
        ("engineered:x=log", "log2(max(savings,1))/blocks"),
        (
            "classic:x=log-squared",
            "log2(max(savings,1))/(blocks*blocks)",
        ),
        ("ssa:store-weight=0,remat-distance=100", "next_use"),
    ] {
        let formula = format!("{}:formula={formula}", built_in.split(':').next().unwrap());
        assert!(are_alike(&routines, [built_in, &formula]), "{formula}");
    }
}

#[test]
fn every_feature_can_change_an_allocation() {
    let routines = routines(2);
    for (name, decision) in [
        ("briggs", Decision::Spill),
        ("engineered", Decision::Priority),
        ("ssa", Decision::Eviction),
    ] {
        for (feature, _) in decision.features() {
            let formulas = [
                format!("{name}:formula=1"),
                format!("{name}:formula=1+{}", feature.name()),
            ];
            assert!(
                !are_alike(&routines, [&formulas[0], &formulas[1]]),
                "{}",
                formulas[1]
            );
        }
    }
}

#[test]
fn no_formula_makes_an_allocation_wrong_or_endless() {
    let forms = [
        "0/0",
        "1/0",
        "-1/0",
        "0",
        "7",
        "-A",
        "A/B",
        "B/A",
        "A-B",
        "log(A-B)",
        "exp(A*B)",
        "sqrt(-A)",
        "(A<B)/(B<1)",
        "pow(-A,3)",
    ];
    let families = Vec::from_iter(ALLOCATORS.iter().filter(|entry| entry.decision.is_some()));
    for seed in 0..150 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), rng.random(), &[]);
        for entry in families.iter().cycle().take(16) {
            let features = entry.decision.unwrap().features();
            let [a, b] = [(); 2].map(|()| features.choose(rng).unwrap().0.name());
            let formula = forms.choose(rng).unwrap().replace('A', a).replace('B', b);
            let family: Spec = format!("{}:formula={formula}", entry.name).parse().unwrap();
            let machine = random_machine(&reference, &family, rng);
            let spec = random_settings(&family, &machine, rng);
            let verdict = reference.judge(&reference.allocate(&spec, machine));
            verdict.unwrap_or_else(|why| panic!("seed {seed}, {spec} on {machine:?}: {why}"));
        }
    }
}
