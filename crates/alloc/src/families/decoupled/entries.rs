//! The decoupled allocators and their parameters.

use spillway_ilp::Limits;

use super::scan::Victim;
use super::{Decoupled, Spiller};
use crate::entry::{Reach, Start};
use crate::shared::constraints::Skill;
use crate::{Entry, Parameter, Settings};

macro_rules! starting {
    ($spiller:expr) => {
        Start::Static(|routine, machine| Box::new(Decoupled::new(routine, machine, $spiller)))
    };
}

pub(crate) const LINEAR_SCAN: Entry = Entry {
    name: "linear-scan",
    description: "Poletto and Sarkar's linear scan, spilling everywhere",
    parameters: &[SPILL, HOLES],
    presets: &[],
    starts: &[],
    decision: None,
    reach: Reach::EVERY_MACHINE,
    needs: |machine, class| 2 * machine.widest(class),
    start: starting!(|settings| Spiller::Scan {
        victim: settings.choice(&SPILL, &Victim::ALL),
        has_holes: settings.flag(&HOLES),
    }),
};

pub(crate) const OPTIMAL: Entry = Entry {
    name: "optimal-spill",
    description: "The least spill-everywhere cost, by integer programming",
    parameters: &[NODES, ROWS, INCLUSION],
    decision: None,
    reach: Reach {
        pairs: false,
        conventions: false,
        skill: Skill::Calls,
        ..Reach::EVERY_MACHINE
    },
    start: starting!(|settings| Spiller::Optimal {
        limits: limits(settings),
        tests_inclusion: settings.flag(&INCLUSION)
    }),
    ..LINEAR_SCAN
};

pub(crate) const ITERATED: Entry = Entry {
    name: "iterated-optimal",
    description: "Diouf's heuristic: the best variables for a few registers at a time",
    parameters: &[STEP, NODES, ROWS],
    start: starting!(|settings| Spiller::Iterated {
        step: settings.integer(&STEP),
        limits: limits(settings)
    }),
    ..OPTIMAL
};

pub(crate) const CLUSTERING: Entry = Entry {
    name: "clustering",
    description: "Diouf's heuristic: the heaviest greedy cluster for each register",
    parameters: &[],
    start: starting!(|_| Spiller::Clustering),
    ..OPTIMAL
};

pub(crate) const COLOURING: Entry = Entry {
    name: "ssa-colouring",
    description: "Optimistic graph colouring as a spill-everywhere spiller",
    start: starting!(|_| Spiller::Colouring),
    ..CLUSTERING
};

pub(crate) const SPLIT: Entry = Entry {
    name: "split",
    description: "A linear scan that obeys the annotation of an optimal offline stage",
    parameters: &[OFFLINE_K, NODES, ROWS],
    start: Start::Annotated(|lowered| {
        let spiller = |settings: &Settings| Spiller::Split {
            offline_k: settings.integer(&OFFLINE_K),
            limits: limits(settings),
        };
        Box::new(Decoupled {
            annotation: lowered.annotation(),
            ..Decoupled::new(lowered, lowered.machine(), spiller)
        })
    }),
    ..OPTIMAL
};

pub(super) const SPILL: Parameter = Parameter::choice(
    "spill",
    "Which active interval is spilled",
    &["furthest-end", "least-weight"],
    0,
);
pub(super) const HOLES: Parameter = Parameter::flag(
    "holes",
    "An interval gives up its register where its value is not live",
    false,
);
const INCLUSION: Parameter = Parameter::flag(
    "inclusion",
    "Also find whether the optimal spills for one more register can lie within these",
    false,
);
const STEP: Parameter = Parameter::integer(
    "step",
    "The registers that each layer takes; more than 1 needs the solver",
    (1, 1, 128),
    &[1, 2, 4],
);
const NODES: Parameter = Parameter::integer(
    "nodes",
    "The most branch-and-bound nodes for each independent part",
    (0, 200, u32::MAX),
    &[],
);
const ROWS: Parameter = Parameter::integer(
    "rows",
    "The most rows in a part that the solver is given",
    (0, 4000, u32::MAX),
    &[],
);
const OFFLINE_K: Parameter = Parameter::integer(
    "offline-k",
    "Without an annotation file, the k that the offline stage solves for; 0 is the same k",
    (0, 0, 128),
    &[],
);

pub(super) fn limits(settings: &Settings) -> Limits {
    Limits {
        nodes: settings.integer(&NODES),
        rows: settings.integer(&ROWS),
    }
}
