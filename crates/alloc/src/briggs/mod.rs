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
mod select;
mod spill_code;
mod spill_plan;
mod stakes;

use spillway_ir::analysis::{Cfg, Interference, Liveness, Loops};
use spillway_ir::{Class, Machine, PerClass, Place, PrimaryMap, RegSet, Routine, VReg};

use crate::convention::{pin, save_across_calls};
use crate::registry::Reach;
use crate::{AllocError, Allocator, Domain, Entry, Parameter, Settings, Value};
use spill_plan::{Planner, Sharing};
use stakes::Stakes;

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
        let (mut code, is_regular) = (self.routine.clone(), self.machine.kind().is_regular());
        if !is_regular {
            pin(&mut code);
        }
        let mut ranges = renumber::renumber(code, settings.choice(&REMATERIALISE, &[false, true]));
        let at_most = if settings.flag(&CLOSE_REFERENCES) {
            Sharing::All
        } else {
            Sharing::Nothing
        };
        let cfg = Cfg::new(&ranges.code);
        let loops = Loops::new(&ranges.code, &cfg);
        let mut liveness = Liveness::new(&ranges.code, &cfg);
        let mut graph = Interference::new(&ranges.code, &cfg, &liveness);
        for round in 1.. {
            let analyses = (&mut liveness, &mut graph);
            coalesce::coalesce(&mut ranges, analyses, (&cfg, &loops), &self.machine);
            let planner = Planner::new(&ranges, &liveness, &loops);
            let (costs, mut plan) = planner.spill_costs(at_most);
            let splits = coalesce::splits(&ranges.code, &loops);
            let stakes = (!is_regular)
                .then(|| Stakes::new(&ranges, (&liveness, &loops), &costs, &self.machine));
            let (colours, spilled) =
                colour::colour(&ranges.code, &graph, &costs, &splits, stakes, &self.machine);
            let mut spills = PerClass::<bool>::default();
            spilled
                .iter()
                .for_each(|&range| spills[ranges.code.vregs[range].class()] = true);
            if !spilled.is_empty() {
                let unshared = |&range: &VReg| round > PATIENT_ROUNDS || !costs[range].is_finite();
                planner.stop_sharing(&mut plan, spilled.iter().copied().filter(unshared));
                spill_code::insert(&mut ranges, &spilled, &plan);
            }
            // The classes are independent, so one that spills nothing is finished.
            assign(&mut ranges.code, &colours, spills);
            if spilled.is_empty() {
                break;
            }
            liveness = Liveness::new(&ranges.code, &cfg);
            graph.rebuild(&ranges.code, &cfg, &liveness, PerClass::new(true, true));
        }
        ranges.code.vregs.clear();
        save_across_calls(&mut ranges.code, &self.machine);
        Ok(ranges.code)
    }
}

fn assign(code: &mut Routine, colours: &PrimaryMap<VReg, RegSet>, except: PerClass<bool>) {
    for op in code.ops_mut() {
        for operand in op
            .operands_mut()
            .filter(|operand| !except[operand.ty.class()])
        {
            let colour = operand.vreg().and_then(|range| colours[range].lowest());
            operand.place = colour.map_or(operand.place, Place::Register);
        }
    }
}
