//! The code for one class's parallel moves, once its segments have colours.
//!
//! Stores come first and loads last, so that the registers of both can serve to break a cycle.

use spillway_ir::{EntityRef, Op, Operand, Place, PrimaryMap, Reason, Reg, RegSet, Type, VReg};
use spillway_opt::parallel_copy::{self, sequence};

use super::Frame;
use super::segments::{End, Move, ParallelMove, Segments, Site};
use crate::families::ssa::context::{Context, RegisterFile};
use crate::shared::spill::{Home, store};

pub(super) struct MoveWriter<'a> {
    context: &'a Context<'a>,
    file: &'a RegisterFile,
    types: &'a PrimaryMap<VReg, Type>,
    segments: &'a Segments,
    colours: &'a [Reg],
    frame: &'a mut Frame,
    /// The registers that the routine may write. Any other needs no saving after all.
    written: RegSet,
    copies: Vec<parallel_copy::Move>,
    loads: Vec<Op>,
}

impl<'a> MoveWriter<'a> {
    pub(super) fn new(
        context: &'a Context,
        file: &'a RegisterFile,
        types: &'a PrimaryMap<VReg, Type>,
        segments: &'a Segments,
        colours: &'a [Reg],
        frame: &'a mut Frame,
    ) -> Self {
        let volatile = file.all - context.machine.callee_saved(file.class);
        let written = colours
            .iter()
            .fold(volatile, |all, &colour| all | RegSet::of(colour));
        Self {
            context,
            file,
            types,
            segments,
            colours,
            frame,
            written,
            copies: Vec::new(),
            loads: Vec::new(),
        }
    }

    #[inline]
    fn register(&self, end: End) -> Option<Reg> {
        match end {
            End::Segment(segment) => Some(self.colours[segment.index()]),
            End::Register(reg) => Some(reg),
            End::Home | End::CallersSlot => None,
        }
    }

    /// The registers that the moves read.
    pub(super) fn sources(&self, parallel: &ParallelMove) -> RegSet {
        let moves = self.segments.moves[parallel.moves.clone()].iter();
        let span = |each: &Move| Some(RegSet::span(self.register(each.from)?, self.width(each)));
        moves
            .filter_map(span)
            .fold(RegSet::EMPTY, |all, span| all | span)
    }

    fn width(&self, each: &Move) -> u32 {
        match each.to {
            End::CallersSlot => 1,
            _ => self.context.machine.width(self.types[each.variable]),
        }
    }

    pub(super) fn write(&mut self, parallel: &ParallelMove, code: &mut Vec<(Site, Op)>) {
        let (site, moves) = (parallel.site, &self.segments.moves[parallel.moves.clone()]);
        let reason = |each: &Move| match (site, each.from, each.to) {
            (Site::Edge(_), ..) => Reason::Boundary,
            (_, End::Home, _) | (_, _, End::Home) => Reason::Evicted,
            _ => Reason::Fixed,
        };
        let (mut copy_reason, mut filled) = (Reason::Fixed, RegSet::EMPTY);
        for each in moves {
            let ends = (self.register(each.from), self.register(each.to));
            if ends.0 == ends.1 {
                continue;
            }
            // An operand may go on living in the register where it is read.
            if let Some(to) = ends.1.map(RegSet::of) {
                if filled.intersects(to) {
                    continue;
                }
                filled |= to;
            }
            if each.from == End::CallersSlot || each.to == End::CallersSlot {
                self.save_or_restore(ends, site, code);
                continue;
            }
            let operand = |reg| Operand::new(Place::Register(reg), self.types[each.variable]);
            match (ends.0.map(operand), ends.1.map(operand)) {
                (Some(from), Some(to)) => {
                    self.copies.push((from, to));
                    copy_reason = reason(each);
                }
                (Some(from), _) => code.push((
                    site,
                    store(from, self.frame.slot(each.variable), reason(each)),
                )),
                (_, Some(to)) => {
                    let home = self.context.homes[each.variable]
                        .unwrap_or_else(|| Home::Slot(self.frame.slot(each.variable)));
                    self.loads.push(home.reload(to, reason(each)));
                }
                (None, None) => {}
            }
        }
        if self.copies.len() > 1 {
            self.order_copies(parallel);
        }
        let copies = self
            .copies
            .drain(..)
            .map(|(from, to)| Op::copy(from, to).inserted(copy_reason));
        code.extend(copies.chain(self.loads.drain(..)).map(|op| (site, op)));
    }

    fn save_or_restore(
        &mut self,
        ends: (Option<Reg>, Option<Reg>),
        site: Site,
        code: &mut Vec<(Site, Op)>,
    ) {
        let Some(reg) = ends.0.or(ends.1).filter(|&reg| self.written.contains(reg)) else {
            return;
        };
        let class = self.file.class;
        let (register, slot) = (
            Operand::new(Place::Register(reg), class.widest_type()),
            self.frame.callers_slot(class, reg),
        );
        match ends.0 {
            Some(_) => code.push((site, store(register, slot, Reason::CalleeSaved))),
            None => self
                .loads
                .push(Home::Slot(slot).reload(register, Reason::CalleeSaved)),
        }
    }

    /// A cycle goes through a slot only if no register is free.
    fn order_copies(&mut self, parallel: &ParallelMove) {
        let (machine, mut free) = (self.context.machine, None);
        let copies = std::mem::take(&mut self.copies);
        let scratch = |ty: Type| {
            let free = *free.get_or_insert_with(|| self.free(parallel));
            let starts = if self.file.is_mixed {
                free.starts(machine.width(ty))
            } else {
                free
            };
            let place = starts
                .lowest()
                .map_or_else(|| Place::Slot(self.frame.fresh()), Place::Register);
            Some(Operand::new(place, ty))
        };
        self.copies = sequence(&copies, |ty| machine.width(ty), scratch).unwrap_or_default();
    }

    fn free(&self, parallel: &ParallelMove) -> RegSet {
        let mut free = parallel.scratch & self.written;
        for each in &self.segments.moves[parallel.moves.clone()] {
            if let (Some(from), Some(to)) = (self.register(each.from), self.register(each.to)) {
                free = free
                    - RegSet::span(from, self.width(each))
                    - RegSet::span(to, self.width(each));
            }
        }
        free
    }
}
