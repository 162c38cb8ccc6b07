//! SSA spilling and assignment (after Braun and Hack 2009).
//!
//! [`belady`] decides what is in a register at each point. Each spilled variable's loads and stores
//! then move to where they run least, by minimum cut. Once that code is written the live values fit
//! everywhere, so the shared assignment cannot fail, and only copies are left to avoid.

mod belady;
mod hoist;
mod next_use;
mod options;
mod pool;
mod prepared;
mod sink;

use spillway_ir::{Machine, Routine};

use crate::entry::{Reach, Start};
use crate::shared::assignment::Effort;
use crate::shared::flow::{Flow, Frequencies};
use crate::shared::placement::Packing;
use crate::{AllocError, Allocation, Allocator, Entry, Settings};
use belady::Belady;
pub(crate) use hoist::hoist;
pub(crate) use options::{Options, Remat};
pub(crate) use prepared::Prepared;

pub(crate) const ENTRY: Entry = Entry {
    name: "ssa",
    description: "Braun and Hack's spiller, with spill code placed by minimum cut, and coalescing",
    parameters: options::PARAMETERS,
    presets: &[],
    starts: &[],
    reach: Reach::EVERY_MACHINE,
    needs: |machine, class| pool::fewest_registers(machine, class) * machine.widest(class),
    start: Start::Static(|routine, machine| Box::new(Ssa { routine, machine })),
};

struct Ssa<'a> {
    routine: &'a Routine,
    machine: Machine,
}

impl Allocator for Ssa<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let (options, flow) = (Options::new(settings), Flow::new(self.routine));
        let frequencies = Frequencies::estimate(self.routine, &flow, options.heuristics);
        let prepared = Prepared::new(self.routine, self.machine, flow, &frequencies, &options);
        let joined = prepared.runs(options.span, |_| true);
        let spilled = prepared.spill(&joined, |problem, model, class| {
            let mut packing =
                Packing::new(&model, Belady::new(problem, &model, &options).run(class));
            if options.sweeps == 0 {
                packing.place_stores();
            }
            for _ in 0..options.sweeps {
                if packing.improve() == 0 {
                    break;
                }
            }
            let locations = packing.locations;
            (model, locations)
        });
        let effort = Effort {
            segments: options.recolour,
            indirect_sweeps: 0,
        };
        Ok(prepared.assign(spilled, effort).into())
    }
}
