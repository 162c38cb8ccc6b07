//! SSA spilling and assignment (after Braun and Hack 2009).
//!
//! Spilling comes first, and is finished before any register is chosen. Frequencies are estimated
//! from the loops, the [`pool`] of registers is fixed, and copies and constants [`sink`] to the ways
//! that read them. [`belady`] then walks each block, and where the live values do not fit it evicts
//! the one whose [`next_use`] is furthest. A loop starts with the values that it uses.
//!
//! That decides what is in a register where registers are scarce. Each spilled variable's loads and
//! stores then move to where they run least, by a minimum cut in the capacity that the others leave
//! ([`Packing`]). Once that code is written the live values fit everywhere, so the shared
//! [assignment](crate::shared::assignment) cannot fail, and only copies are left to avoid.
//!
//! The routine must be lowered and stamped. It need not be in SSA form. Each class needs as
//! many registers as one operation takes, with those that it clobbers.
//!
//! # Example
//!
//! The loop needs both of two registers. r1 only lives through it, so the loop starts without r1.
//! Its store and its load end up in the `read` and the `write`, which like any call may name a
//! slot (`tests/files/ssa_through_a_loop.iloc`).
//!
//! ```text
//!     read => r1                  read => @r0
//!     read => r2                  read => %r1
//!     jump -> L1                  jump -> L1
//! L1: read => r3              L1: read => %r2
//!     write r3                    write %r2
//!     addI r2, -1 => r2           addI %r1, -1 => %r1
//!     cbr r2 -> L1, L2            cbr %r1 -> L1, L2
//! L2: write r1                L2: write @r0
//! ```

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
    needs: |machine, class| machine.registers_at_once(class) * machine.widest(class),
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
