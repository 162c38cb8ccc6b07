//! The Chaitin-Briggs allocator (Briggs, Cooper and Torczon, "Improvements to Graph Coloring
//! Register Allocation" and "Rematerialization").
//!
//! After `renumber`, each round builds the interference graph, coalesces, estimates spill costs,
//! simplifies and selects. Ranges that get no colour are spilled, and the round repeats on the new
//! code. Every result in Spillway is divided by this allocator's, so it has all of Briggs's
//! refinements.

mod coalesce;
mod colour;
mod ranges;
mod renumber;
mod spill_code;
mod spill_plan;

use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{Class, Machine, Op, Place, Routine};

use crate::registry::Reach;
use crate::{AllocError, Allocator, Domain, Entry, Parameter, Settings, Value};
use ranges::Ranges;
use spill_plan::{Planner, Sharing};

pub(crate) const ENTRY: Entry = Entry {
    name: "briggs",
    description: "Chaitin-Briggs: optimistic colouring, coalescing and rematerialisation",
    parameters: &[REMATERIALISE, CLOSE_REFERENCES],
    presets: &[],
    reach: Reach::EVERY_MACHINE,
    needs: |machine: &Machine, class: Class| 2 * machine.widest(class),
    start: |routine, machine| Box::new(Briggs { routine, machine }),
};

const REMATERIALISE: Parameter = Parameter {
    name: "remat",
    letter: None,
    description: "Which values are recomputed instead of stored and loaded",
    domain: Domain::Choice(&["none", "briggs"]),
    default: Value::Choice(1),
};
const CLOSE_REFERENCES: Parameter = Parameter {
    name: "close-references",
    letter: None,
    description: "References to a spilled range share a register if no range dies between them",
    domain: Domain::Flag,
    default: Value::Flag(true),
};

/// After this many rounds, spilled ranges stop sharing reloads. Each spill then leaves only ranges
/// that are sure of a colour, so the rounds end.
const PATIENT_ROUNDS: u32 = 12;

struct Briggs<'a> {
    routine: &'a Routine,
    machine: Machine,
}

impl Allocator for Briggs<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Routine, AllocError> {
        let mut ranges = renumber::renumber(
            self.routine,
            settings.choice(&REMATERIALISE, &[false, true]),
        );
        let shares = settings.flag(&CLOSE_REFERENCES);
        let cfg = Cfg::new(&ranges.code);
        let loops = Loops::new(&ranges.code, &cfg);
        let mut round = 0;
        loop {
            round += 1;
            let (liveness, graph) = coalesce::coalesce(&mut ranges, &cfg, &loops, &self.machine);
            let planner = Planner::new(&ranges, &liveness, &loops);
            let (costs, mut sharing) = planner.spill_costs(if shares {
                Sharing::All
            } else {
                Sharing::Nothing
            });
            let splits = coalesce::splits(&ranges.code, &loops);
            match colour::colour(&ranges.code, &graph, &costs, &splits, &self.machine) {
                Ok(colours) => return Ok(assign(ranges, |vreg| Place::Register(colours[vreg]))),
                Err(spilled) => {
                    for &range in &spilled {
                        if round > PATIENT_ROUNDS || !costs[range].is_finite() {
                            sharing[range] = Sharing::Nothing;
                        }
                    }
                    let plan = planner.plan(&sharing);
                    spill_code::insert(&mut ranges, &spilled, &plan, &sharing);
                }
            }
        }
    }
}

fn assign(ranges: Ranges, place: impl Fn(spillway_ir::VReg) -> Place) -> Routine {
    let mut code = ranges.code;
    for operand in code.ops_mut().flat_map(Op::operands_mut) {
        operand.place = operand.vreg().map_or(operand.place, &place);
    }
    code.vregs.clear();
    code
}
