//! The claims about the adapted allocator and its search (§6.3, §6.5 and chapter 7).

use spillway_results::Observation;
use spillway_results::Role::{Adapted, Classic, Engineered};
use spillway_results::standard::TRIALS;

use super::evidence::{EVERY_K, Evidence, at_each};
use super::{Check, Claim};
use crate::statistics::percent;
use crate::studies::peixotto::descent::EARLY_TRIALS;
use crate::studies::peixotto::namesakes::is_part_of;

pub(super) const QUALITY: &[Claim] = &[
    Claim {
        section: "6.5",
        claim: "With 32 or 24 registers, the engineered allocator is within 1% of Chaitin-Briggs.",
        criterion: "EC is below 1.015, so at most 1.01 when rounded, at k=32 and 24.",
        judge: |e| e.within(Engineered, &[32, 24], ..1.015),
    },
    Claim {
        section: "6.3.1, 7",
        claim: "It nearly equals Chaitin-Briggs with any number of registers but 8.",
        criterion: "EC is from 0.95 to 1.05, at k=32, 24 and 16.",
        judge: |e| e.within(Engineered, &[32, 24, 16], 0.95..=1.05),
    },
    Claim {
        section: "6.3.1, 7",
        claim: "It falls well behind with 8 registers.",
        criterion: "EC is higher at k=8 than at k=32 by 0.065, half the published rise; partly if by less.",
        judge: |e| e.rises(Engineered, [32, 8], 0.065),
    },
    Claim {
        section: "6.3.1, 7",
        claim: "The adapted allocator beats Chaitin-Briggs with any number of registers.",
        criterion: "AC is below 1.",
        judge: |e| e.within(Adapted, EVERY_K, ..1.0),
    },
    Claim {
        section: "6.5, 7",
        claim: "Its margin is slim, at 1 to 2%.",
        criterion: "AC is from 0.970 to 0.995.",
        judge: |e| e.within(Adapted, EVERY_K, 0.97..=0.995),
    },
    Claim {
        section: "6.3.2",
        claim: "Settings chosen for each routine beat the engineered allocator's fixed ones.",
        criterion: "AC is at least 0.01 below EC.",
        judge: |e| {
            at_each(EVERY_K, |k| {
                let (adapted, fixed) = (e.mean(Adapted, k)?, e.mean(Engineered, k)?);
                Some((
                    format!("AC {adapted:.3}, EC {fixed:.3}"),
                    fixed - adapted >= 0.01,
                ))
            })
        },
    },
    Claim {
        section: "6.3.1",
        claim: "The 20 largest routines give much the same results as all routines.",
        criterion: "For each of AC, EC and CC, the mean of the 20 minus that of all is within 0.05 \
                    of 0. The largest published difference is 0.04.",
        judge: |e| {
            at_each(EVERY_K, |k| {
                let shift = |role| Some(e.mean_of_largest(role, k)? - e.mean(role, k)?);
                let (ac, ec, cc) = (shift(Adapted)?, shift(Engineered)?, shift(Classic)?);
                let alike = [ac, ec, cc].iter().all(|shift| shift.abs() <= 0.05);
                Some((format!("AC {ac:+.3}, EC {ec:+.3}, CC {cc:+.3}"), alike))
            })
        },
    },
];

const FIRST_PLACE: &str = "Over all k, no other setting is chosen as often; partly if only one is.";

pub(super) const SEARCH: &[Claim] = &[
    Claim {
        section: "6.3.2",
        claim: "The block size chosen most often is one operation.",
        criterion: FIRST_PLACE,
        judge: |e| e.most_frequent("block-size", "1"),
    },
    Claim {
        section: "6.3.2",
        claim: "The colouring heuristic chosen most often takes the colour forbidden to most neighbours.",
        criterion: FIRST_PLACE,
        judge: |e| e.most_frequent("colour", "most-forbidden"),
    },
    Claim {
        section: "6.3.2",
        claim: "Even so, each of those two is chosen less than 30% of the time.",
        criterion: "One check for each: its share over all k is below 30%.",
        judge: |e| {
            let check = |(parameter, setting)| {
                let share = e.share(parameter, setting)?;
                Some(Check::new(
                    format!("{parameter} {setting}: {share:.1}%"),
                    share < 30.0,
                ))
            };
            [("block-size", "1"), ("colour", "most-forbidden")]
                .into_iter()
                .filter_map(check)
                .collect()
        },
    },
    Claim {
        section: "6.3.2",
        claim: "The priority function chosen most often ignores the size of the live range.",
        criterion: FIRST_PLACE,
        judge: |e| e.most_frequent("priority-function", "total"),
    },
    Claim {
        section: "6.3.2",
        claim: "Rematerialisation is rarely chosen.",
        criterion: "Over all k it is on in at most 35% of cases (published: 29%); partly up to 45%.",
        judge: |e| e.on_within("remat", ..=35.0, ..=45.0),
    },
    Claim {
        section: "6.3.2",
        claim: "Trimming is chosen only about half the time.",
        criterion: "Over all k it is on in 45 to 55% of cases; partly from 40 to 60%.",
        judge: |e| e.on_within("trim", 45.0..=55.0, 40.0..=60.0),
    },
    Claim {
        section: "6.3.2",
        claim: "Aggressive code motion is chosen a little over half the time.",
        criterion: "Over all k it is on in 50 to 60% of cases; partly from 45 to 65%.",
        judge: |e| e.on_within("aggressive-motion", 50.0..=60.0, 45.0..=65.0),
    },
    Claim {
        section: "6.3.3",
        claim: "After 200 evaluations, every routine of rkf45 is within 2% of its best result.",
        criterion: "That is so of each routine's first run.",
        judge: |e| every_routine_early(e, "rkf45", 2.0),
    },
    Claim {
        section: "6.3.3",
        claim: "After 200 evaluations, every routine of applu is within 1% of its best result.",
        criterion: "That is so of each routine's first run.",
        judge: |e| every_routine_early(e, "applu", 1.0),
    },
    Claim {
        section: "6.3.3",
        claim: "The search tends to find good settings early.",
        criterion: "For 90% of routines, the first run is within 2% of the best result after 200 evaluations.",
        judge: |e| nine_in_ten(e, |case| Some(early_excess(case)? <= 2.0)),
    },
    Claim {
        section: "6.3.3",
        claim: "1000 evaluations are enough to find good settings.",
        criterion: "For 90% of routines, every run ends within 1% of the best result. The optimum \
                    is unknown, so agreement between independent runs stands in for it.",
        judge: |e| {
            nine_in_ten(e, |case| {
                let ends = case.descents.iter().filter_map(|run| run.last());
                let worst = ends.map(|step| step.cost).max()?;
                (case.descents.len() > 1 && went_on(case)).then(|| excess(case, worst) <= 1.0)
            })
        },
    },
];

/// Whether the runs outlasted `EARLY_TRIALS`. A shorter run is trivially at its best by then.
fn went_on(case: &Observation) -> bool {
    case.count(&TRIALS) > u64::from(EARLY_TRIALS) * case.descents.len() as u64
}

/// The percentage by which `cost` is above the best that any run found.
fn excess(case: &Observation, cost: u64) -> f64 {
    100.0 * cost.saturating_sub(case.cost()) as f64 / case.cost() as f64
}

fn early_excess(case: &Observation) -> Option<f64> {
    let first_run = case.descents.first()?;
    let step = first_run.iter().rfind(|step| step.trial <= EARLY_TRIALS)?;
    went_on(case).then(|| excess(case, step.cost))
}

fn every_routine_early(e: &Evidence, program: &str, bound: f64) -> Vec<Check> {
    at_each(EVERY_K, |k| {
        let cases = e.cases.at(k).filter(|case| is_part_of(&case.key, program));
        let worst = cases.filter_map(early_excess).reduce(f64::max)?;
        Some((format!("up to {worst:.2}%"), worst <= bound))
    })
}

fn nine_in_ten(e: &Evidence, test: fn(&Observation) -> Option<bool>) -> Vec<Check> {
    at_each(EVERY_K, |k| {
        let outcomes = Vec::from_iter(e.cases.at(k).filter_map(test));
        let passes = outcomes.iter().filter(|&&passed| passed).count();
        let share = percent(passes, outcomes.len())?;
        Some((format!("{share:.1}%"), share >= 90.0))
    })
}
