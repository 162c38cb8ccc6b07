//! The live ranges of one class before any splitting (§3.4.2, Algorithms 7 and 15).
//!
//! All the pieces that are ever split from one range are its *family*, and share one spill slot.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;
use spillway_ir::analysis::{Lists, ValueId, Values};
use spillway_ir::{
    BlockId, Class, EntityRef, Machine, Opcode, PerClass, PrimaryMap, Slot, Type, VReg,
};

use super::shape::{Position, Shape};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FamilyId(u32);
entity_impl!(FamilyId, "family");

#[derive(Clone, Copy, Debug)]
pub(super) struct Family {
    pub(super) vreg: VReg,
    pub(super) ty: Type,
    pub(super) width: u32,
    pub(super) slot: Slot,
    /// Never live across an edge of the uncut routine (§3.4.3).
    pub(super) is_local: bool,
    /// What its first definition loads. A local family has no other.
    pub(super) constant: Option<u64>,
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

/// Consecutive positions over which one part of a family is live.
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
    /// The different widths among them.
    pub(super) widths: SmallVec<[u32; 2]>,
    /// Every operand of the class, by position, with uses before results.
    pub(super) references: Vec<Reference>,
    /// Each family's indices into `references`, ascending.
    pub(super) by_family: Lists<FamilyId, u32>,
    /// Ascending.
    pub(super) spans: Lists<FamilyId, Span>,
}

impl Families {
    pub(super) fn find(shape: &Shape, machine: &Machine) -> PerClass<Families> {
        let values = Values::new(shape.routine, &shape.cfg, &shape.liveness);
        let mut finder = Finder::new(shape, &values, machine);
        let mut previous = None;
        for &block in shape.cfg.order() {
            if let Some(previous) = previous.replace(block) {
                finder.pass(previous, block, values.entering(block));
            }
            finder.walk(block, values.operands(block));
        }
        for vreg in previous.iter().flat_map(|&it| shape.liveness.live_out(it)) {
            finder.run_out(vreg, shape.size() as Position - 1);
        }
        PerClass::from_fn(|class| std::mem::take(&mut finder.found[class]).finish())
    }
}

/// What an SSA name belongs to.
#[derive(Clone, Copy)]
struct Name {
    vreg: VReg,
    class: Class,
    family: FamilyId,
    remat_set: ValueId,
}

/// A virtual register at the point that the walk has reached.
#[derive(Clone, Copy)]
struct Current {
    value: ValueId,
    /// Its latest span, among those of its class.
    span: u32,
}

/// One walk over the blocks, in which a span goes on from block to block for as long as it can.
struct Finder<'a> {
    shape: &'a Shape<'a>,
    values: &'a Values,
    names: PrimaryMap<ValueId, Name>,
    current: Vec<Current>,
    found: PerClass<Found>,
}

/// One class's families while they are being found.
#[derive(Default)]
struct Found {
    list: PrimaryMap<FamilyId, Family>,
    references: Vec<Reference>,
    spans: Vec<(FamilyId, Span)>,
    /// The last two operations at which the walk back has seen each family used.
    next_uses: Vec<[Position; 2]>,
}

impl<'a> Finder<'a> {
    fn new(shape: &'a Shape, values: &'a Values, machine: &Machine) -> Self {
        let (mut webs, mut remat_sets) = (values.webs(), values.remat_sets());
        let mut found = PerClass::<Found>::default();
        found[Class::Int].list.reserve(shape.routine.vregs.len());
        let mut names = PrimaryMap::<ValueId, Name>::with_capacity(values.registers.len());
        let outgoing = if machine.kind().has_convention() {
            shape.routine.outgoing_area()
        } else {
            0
        };
        let mut slots = (outgoing..).map(Slot::new);
        for (value, &vreg) in &values.registers {
            let ty = shape.routine.vregs[vreg];
            let known = names.get(webs.find(value)).map(|name| name.family);
            let family = known.unwrap_or_else(|| {
                found[ty.class()].list.push(Family {
                    vreg,
                    ty,
                    width: machine.width(ty),
                    slot: slots.next().expect("there is no last slot"),
                    is_local: true,
                    constant: values.tags[value].constant(),
                })
            });
            let (class, remat_set) = (ty.class(), remat_sets.find(value));
            names.push(Name {
                vreg,
                class,
                family,
                remat_set,
            });
        }
        for class in Class::ALL {
            let own = &mut found[class];
            own.next_uses.resize(own.list.len(), [0; 2]);
            own.references.reserve(4 * own.list.len());
            own.spans.reserve(2 * own.list.len());
        }
        let unset = Current {
            value: ValueId::new(0),
            span: 0,
        };
        Self {
            shape,
            values,
            names,
            current: vec![unset; shape.routine.vregs.len()],
            found,
        }
    }

    #[inline]
    fn open(&mut self, value: ValueId, at: Position, live_in: bool) {
        let name = self.names[value];
        let spans = &mut self.found[name.class].spans;
        self.current[name.vreg.index()] = Current {
            value,
            span: spans.len() as u32,
        };
        spans.push((
            name.family,
            Span {
                first: at,
                last: at,
                live_in,
                live_out: false,
                remat_set: name.remat_set,
                constant: self.values.tags[value].constant(),
            },
        ));
    }

    #[inline]
    fn span(&mut self, vreg: VReg) -> &mut Span {
        let class = self.shape.routine.vregs[vreg].class();
        &mut self.found[class].spans[self.current[vreg.index()].span as usize].1
    }

    /// Ends a span that is still live at the end of its block.
    #[inline]
    fn run_out(&mut self, vreg: VReg, last: Position) {
        let span = self.span(vreg);
        (span.last, span.live_out) = (last, true);
    }

    /// Goes from one block to the next in order, whether or not an edge does.
    fn pass(&mut self, previous: BlockId, block: BlockId, entering: &[ValueId]) {
        let (liveness, start) = (&self.shape.liveness, self.shape.positions(block).start);
        for vreg in liveness.lost_between(previous, block) {
            self.run_out(vreg, start - 1);
        }
        for &value in entering {
            let Name {
                vreg, remat_set, ..
            } = self.names[value];
            let old = std::mem::replace(&mut self.current[vreg.index()].value, value);
            if self.names[old].remat_set != remat_set && liveness.is_live_out(previous, vreg) {
                self.run_out(vreg, start - 1);
                self.open(value, start, true);
            }
        }
        for vreg in liveness.gained_between(previous, block) {
            self.open(self.current[vreg.index()].value, start, true);
        }
    }

    fn walk(&mut self, block: BlockId, operands: &[ValueId]) {
        let (mut operands, positions) = (operands.iter(), self.shape.positions(block));
        let firsts = PerClass::from_fn(|class| self.found[class].references.len());
        for (op, at) in self.shape.routine.blocks[block].ops.iter().zip(positions) {
            let role = match op.opcode {
                Opcode::Copy if !op.defs[0].is_slot() => Role::Copy,
                Opcode::Const(_) => Role::Constant,
                opcode if opcode.takes_slots() => Role::Call,
                _ => Role::Plain,
            };
            for (count, is_def) in [
                (op.used_vregs().count(), false),
                (op.defined_vregs().count(), true),
            ] {
                for &value in operands.by_ref().take(count) {
                    let name = self.names[value];
                    if is_def {
                        self.open(value, at, false);
                    } else {
                        self.span(name.vreg).last = at;
                    }
                    self.found[name.class].references.push(Reference {
                        family: name.family,
                        at,
                        next_use: Reference::NEVER,
                        is_def,
                        role,
                        live_out: false,
                    });
                }
            }
        }
        for class in Class::ALL {
            self.look_ahead(block, class, firsts[class]);
        }
    }

    /// Fills in what the local allocator needs to know of the future of the block's references.
    fn look_ahead(&mut self, block: BlockId, class: Class, first: usize) {
        let Found {
            list,
            references,
            next_uses,
            ..
        } = &mut self.found[class];
        for reference in references[first..].iter_mut().rev() {
            let family = &mut list[reference.family];
            let uses = &mut next_uses[reference.family.index()];
            // Whatever an earlier block left there is smaller.
            let next = uses[usize::from(uses[0] == reference.at)];
            reference.next_use = if next > reference.at {
                next
            } else {
                Reference::NEVER
            };
            if !reference.is_def {
                *uses = [reference.at, next];
            }
            reference.live_out = self.shape.liveness.is_live_out(block, family.vreg)
                && self.names[self.current[family.vreg.index()].value].family == reference.family;
            family.is_local &= !reference.live_out;
        }
    }
}

impl Found {
    fn finish(self) -> Families {
        let owners = self.references.iter().map(|reference| reference.family);
        let occurs = |&width: &u32| self.list.values().any(|family| family.width == width);
        Families {
            widths: [1, 2].into_iter().filter(occurs).collect(),
            by_family: Lists::group_all(
                self.list.len(),
                owners.zip(0..self.references.len() as u32),
            ),
            spans: Lists::group(self.list.len(), &self.spans),
            list: self.list,
            references: self.references,
        }
    }
}
