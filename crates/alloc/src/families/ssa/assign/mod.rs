//! Assignment: a register for every value that the spiller has left room for, with few copies.
//!
//! The values of each class are cut into [`segments`], which moves and ties join by [`affinities`].
//! Whole [`webs`] reserve colours, each segment gets a [`colour`], and exchanging colours removes
//! copies ([`recolour`]). The [`moves`] that are left become code, which [`emit`] puts in place.

mod affinities;
mod colour;
mod emit;
mod gains;
mod moves;
mod recolour;
mod segments;
mod walk;
mod webs;

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{Class, EntityRef, Op, PerClass, Reg, RegSet, Routine, SecondaryMap, Slot, VReg};

use super::context::{Context, RegisterFile};
use super::spill::Spills;
use affinities::Affinities;
use moves::MoveWriter;
pub(crate) use recolour::Effort;
use segments::{Segments, Site};

/// The routine's slots, which are given out on demand.
pub(super) struct Frame {
    count: usize,
    /// A variable's values never overlap, so it needs only one.
    variables: SecondaryMap<VReg, Option<Slot>>,
    callers_values: Vec<((Class, Reg), Slot)>,
}

impl Frame {
    fn fresh(&mut self) -> Slot {
        self.count += 1;
        Slot::new(self.count - 1)
    }

    fn slot(&mut self, variable: VReg) -> Slot {
        let slot = self.variables[variable].unwrap_or_else(|| self.fresh());
        *self.variables[variable].insert(slot)
    }

    fn callers_slot(&mut self, class: Class, reg: Reg) -> Slot {
        let known = self.callers_values.iter().find(|it| it.0 == (class, reg));
        known.map(|it| it.1).unwrap_or_else(|| {
            let slot = self.fresh();
            self.callers_values.push(((class, reg), slot));
            slot
        })
    }
}

/// Takes the classes one by one.
pub(super) struct Assignment {
    frame: Frame,
    /// By segment.
    colours: PerClass<Vec<Reg>>,
    /// In the order that it runs at each site.
    code: Vec<(Site, Op)>,
    /// For each edge of a block that has a critical one, the registers that must reach it unchanged.
    needed: Vec<(EdgeRef, Class, RegSet)>,
}

impl Assignment {
    /// The first slots are the routine's outgoing area.
    pub(super) fn new(outgoing: usize) -> Self {
        Self {
            frame: Frame {
                count: outgoing,
                variables: SecondaryMap::new(),
                callers_values: Vec::new(),
            },
            colours: PerClass::default(),
            code: Vec::new(),
            needed: Vec::new(),
        }
    }

    pub(super) fn add_class(
        &mut self,
        routine: &mut Routine,
        context: &Context,
        file: &RegisterFile,
        spills: &Spills,
    ) {
        let segments = Segments::new(routine, context, file, spills, &mut self.frame);
        let affinities = Affinities::new(&segments);
        let mut colours = colour::colour(
            &segments,
            &affinities,
            file.all - context.machine.callee_saved(file.class),
        );
        recolour::recolour(
            &segments,
            &affinities,
            &mut colours,
            file.all,
            context.options.recolouring,
            context.prices.copy,
        );
        let mut writer = MoveWriter::new(
            context,
            file,
            &routine.vregs,
            &segments,
            &colours,
            &mut self.frame,
        );
        for parallel in segments.parallel_moves.iter().rev() {
            writer.write(parallel, &mut self.code);
            if let Site::Edge(edge) = parallel.site
                && context.extents[edge.from].has_critical_exit
            {
                self.needed.push((
                    edge,
                    file.class,
                    writer.sources(parallel) | spills.untouched[edge.from],
                ));
            }
        }
        for along in segments.continuing.chunk_by(|a, b| a.0 == b.0) {
            let spans = along
                .iter()
                .map(|&(_, id)| segments.all[id].span(colours[id.index()]));
            self.needed.push((
                along[0].0,
                file.class,
                spans.fold(RegSet::EMPTY, |all, span| all | span),
            ));
        }
        self.colours[file.class] = colours;
    }
}
