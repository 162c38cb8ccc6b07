//! The live ranges of one class before any splitting (§3.4.2, Algorithms 7 and 15).
//!
//! All the pieces that are ever split from one range are its *family*, and share one spill slot.

use cranelift_entity::entity_impl;
use spillway_ir::analysis::{Lists, Liveness, ValueId, Values};
use spillway_ir::{
    BlockId, Class, EntityRef, Machine, Opcode, PerClass, PrimaryMap, SecondaryMap, Slot, Type,
};

use super::shape::{Position, Shape};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FamilyId(u32);
entity_impl!(FamilyId, "family");

#[derive(Clone, Copy, Debug)]
pub(super) struct Family {
    pub(super) ty: Type,
    pub(super) width: u32,
    pub(super) slot: Slot,
    /// Never live across an edge of the uncut routine (§3.4.3).
    pub(super) is_local: bool,
}

/// What kind of operation an operand belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Constant,
    Copy,
    /// The operand may name a slot.
    Call,
}

/// One operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    pub(super) family: FamilyId,
    pub(super) at: Position,
    /// The next later operation of the block that uses the family, or [`Reference::NEVER`].
    pub(super) next_use: Position,
    pub(super) is_def: bool,
    pub(super) role: Role,
    /// Whether the family is live out of the block.
    pub(super) live_out: bool,
}

impl Reference {
    pub(super) const NEVER: Position = Position::MAX;
}

/// The stretch of one block over which an SSA name is live.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) first: Position,
    pub(super) last: Position,
    pub(super) live_in: bool,
    pub(super) live_out: bool,
    /// Names the part of the family that has one rematerialisation tag.
    pub(super) remat_set: ValueId,
    pub(super) constant: Option<u64>,
}

pub(super) struct Families {
    pub(super) list: PrimaryMap<FamilyId, Family>,
    /// Every operand of the class, by position, with uses before results.
    pub(super) references: Vec<Reference>,
    /// Each family's indices into `references`, ascending.
    pub(super) by_family: Lists<FamilyId, u32>,
    /// Ascending.
    pub(super) spans: Lists<FamilyId, Span>,
    /// Ascending.
    live_in: Lists<BlockId, FamilyId>,
}

/// One class's families while they are being found.
#[derive(Default)]
struct Found {
    list: PrimaryMap<FamilyId, Family>,
    references: Vec<Reference>,
    spans: Vec<(FamilyId, Span)>,
    live_in: Vec<(BlockId, FamilyId)>,
}

impl Families {
    pub(super) fn find(shape: &Shape, machine: &Machine) -> PerClass<Families> {
        let routine = shape.routine;
        let liveness = Liveness::new(routine, &shape.cfg);
        let values = Values::new(routine, &shape.cfg, &liveness);
        let (mut webs, mut remat_sets) = (values.webs(), values.remat_sets());
        let mut found = PerClass::<Found>::default();

        // Each value's class, its family, and where its span will be.
        let mut homes = PrimaryMap::<ValueId, (Class, FamilyId, usize)>::new();
        for (value, &vreg) in values.registers.iter() {
            let ty = routine.vregs[vreg];
            let slot = Slot::new(found[Class::Int].list.len() + found[Class::Float].list.len());
            let class = &mut found[ty.class()];
            let known = homes.get(webs.find(value)).map(|&(_, family, _)| family);
            let family = known.unwrap_or_else(|| {
                let (width, is_local) = (machine.width(ty), true);
                class.list.push(Family {
                    ty,
                    width,
                    slot,
                    is_local,
                })
            });
            homes.push((ty.class(), family, class.spans.len()));
            let span = Span {
                first: 0,
                last: 0,
                live_in: false,
                live_out: false,
                remat_set: remat_sets.find(value),
                constant: values.tags[value].constant(),
            };
            class.spans.push((family, span));
        }

        for &block in shape.cfg.order() {
            let positions = shape.positions(block);
            for nth in 0..liveness.live_in(block).len() {
                let (class, family, span) = homes[values.phi(block, nth)];
                found[class].enter(block, family, span, positions.start);
            }
            let mut names = values.operands(block).iter();
            for (op, at) in routine.blocks[block].ops.iter().zip(positions) {
                let role = match op.opcode {
                    Opcode::Copy => Role::Copy,
                    Opcode::Const(_) => Role::Constant,
                    opcode if opcode.takes_slots() => Role::Call,
                    _ => Role::Plain,
                };
                for (nth, &value) in (0..op.uses.len() + op.defs.len()).zip(&mut names) {
                    let (class, family, span) = homes[value];
                    found[class].refer(family, span, at, nth >= op.uses.len(), role);
                }
            }
        }
        for flow in &values.phi_arguments {
            let (class, _, span) = homes[flow.argument];
            let span = &mut found[class].spans[span].1;
            (span.last, span.live_out) = (shape.positions(flow.edge.from).end - 1, true);
        }
        PerClass::from_fn(|class| std::mem::take(&mut found[class]).finish(shape))
    }

    #[inline]
    pub(super) fn is_live_in(&self, family: FamilyId, block: BlockId) -> bool {
        self.live_in[block].binary_search(&family).is_ok()
    }
}

impl Found {
    fn enter(&mut self, block: BlockId, family: FamilyId, span: usize, at: Position) {
        let span = &mut self.spans[span].1;
        (span.first, span.last, span.live_in) = (at, at, true);
        self.list[family].is_local = false;
        self.live_in.push((block, family));
    }

    fn refer(&mut self, family: FamilyId, span: usize, at: Position, is_def: bool, role: Role) {
        let span = &mut self.spans[span].1;
        span.last = at;
        if is_def {
            span.first = at;
        }
        self.references.push(Reference {
            family,
            at,
            next_use: Reference::NEVER,
            is_def,
            role,
            live_out: false,
        });
    }

    fn finish(mut self, shape: &Shape) -> Families {
        let count = self.list.len();
        self.live_in.sort_unstable();
        let owners = self.references.iter().zip(0..);
        let by_family: Vec<_> = owners
            .map(|(reference, nth)| (reference.family, nth))
            .collect();
        let mut families = Families {
            by_family: Lists::group(count, &by_family),
            spans: Lists::group(count, &self.spans),
            live_in: Lists::group(shape.cfg.block_count(), &self.live_in),
            list: self.list,
            references: self.references,
        };
        families.look_ahead(shape);
        families
    }
}

impl Families {
    /// Fills in what the local allocator needs to know of each reference's future.
    fn look_ahead(&mut self, shape: &Shape) {
        let mut references = std::mem::take(&mut self.references);
        let mut next_uses = SecondaryMap::with_default(Reference::NEVER);
        let mut rest = &mut references[..];
        for &block in shape.cfg.order().iter().rev() {
            let positions = shape.positions(block);
            let (before, inside) =
                rest.split_at_mut(rest.partition_point(|r| r.at < positions.start));
            for op in inside.chunk_by_mut(|a, b| a.at == b.at).rev() {
                for reference in op.iter_mut() {
                    let family = reference.family;
                    if positions.contains(&next_uses[family]) {
                        reference.next_use = next_uses[family];
                    }
                    let mut targets = shape.routine.blocks[block].targets();
                    reference.live_out = targets.any(|target| self.is_live_in(family, target));
                }
                for used in op.iter().filter(|reference| !reference.is_def) {
                    next_uses[used.family] = used.at;
                }
            }
            rest = before;
        }
        self.references = references;
    }
}
