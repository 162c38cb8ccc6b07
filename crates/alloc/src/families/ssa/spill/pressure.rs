//! One backward walk finds a class's references, and the points where its values may not fit.
//!
//! A variable's life in a block falls into *pieces*, which end at its references. Each piece may be
//! in a register or not. The operands that must be in one take theirs out of the point's *capacity*.

use std::ops::Range;

use spillway_ir::analysis::SparseSet;
use spillway_ir::{BlockId, EntityRef, Op, Opcode, RegSet, Routine, SecondaryMap, VReg};

use crate::families::ssa::context::{Context, RegisterFile};
use crate::families::ssa::demands::{Limits, Role, commutes};

/// One operation's uses of a variable, or its definition of it.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) variable: VReg,
    pub(super) block: BlockId,
    pub(super) op: u32,
    /// The operation's first point.
    pub(super) point: u32,
    /// Where the piece after it ends.
    pub(super) until: u32,
    pub(super) role: Role,
    pub(super) lives_on: bool,
    /// Whether keeping the value in a register afterwards takes a copy.
    pub(super) is_copied: bool,
    pub(super) reads: u8,
}

impl Reference {
    /// Where the piece before a use ends.
    #[inline]
    pub(super) fn reached(&self) -> u32 {
        self.point + u32::from(self.role == Role::UseAnywhere)
    }

    /// The piece after it.
    #[inline]
    pub(super) fn piece(&self) -> Range<u32> {
        let start = self.point
            + match self.role {
                Role::Argument => 0,
                Role::Use
                | Role::UseAnywhere
                | Role::ResultAnywhere
                | Role::FixedResult
                | Role::Constant => 1,
                Role::LateUse | Role::Result | Role::OnStack => 2,
            };
        // Even a result that nothing reads must go somewhere.
        let exists = self.lives_on || matches!(self.role, Role::ResultAnywhere | Role::Constant);
        start..if exists { self.until } else { start }
    }
}

/// A variable that is live into a block, and where its first piece ends.
#[derive(Clone, Copy)]
pub(in crate::families::ssa) struct LiveIn {
    pub(in crate::families::ssa) variable: VReg,
    pub(super) until: u32,
}

#[derive(Clone, Default)]
pub(super) struct BlockPressure {
    pub(super) references: Range<usize>,
    pub(super) live_ins: Range<usize>,
    /// The most by which its pieces exceed the capacity.
    pub(super) excess: i32,
}

#[derive(Clone, Copy)]
struct Point {
    capacity: i32,
    /// Of all the pieces there.
    demand: i32,
    is_call: bool,
}

pub(super) struct Pressure {
    /// In the order of the flow.
    pub(super) references: Vec<Reference>,
    pub(super) live_ins: Vec<LiveIn>,
    pub(super) blocks: SecondaryMap<BlockId, BlockPressure>,
    /// The callee-saved registers that the routine can do without.
    pub(super) optional: RegSet,
    /// For each point and for the end, how many *tight* points come before it: those where the
    /// pieces do not fit without the optional registers.
    tight_before: Vec<u32>,
    /// Of each tight point, with those registers.
    pub(super) capacity: Vec<i32>,
    /// For each tight point and for the end, how many calls come before it.
    calls_before: Vec<u32>,
    pub(super) crosses_call: Vec<bool>,
}

struct Walk<'a> {
    context: &'a Context<'a>,
    file: &'a RegisterFile,
    moves_only: bool,
    live: SparseSet<VReg>,
    /// The registers that the live variables would take.
    demand: i32,
    /// For each live variable, where its piece ends and its latest reference.
    next: Vec<(u32, u32)>,
    /// Both last first.
    points: Vec<Point>,
    references: Vec<Reference>,
    required: RegSet,
    crosses_call: Vec<bool>,
}

impl Pressure {
    pub(super) fn new(routine: &Routine, context: &Context, file: &RegisterFile) -> Self {
        let (variables, registers) = (routine.vregs.len(), file.all.len() as i32);
        let mut walk = Walk {
            context,
            file,
            moves_only: routine.moves_only,
            live: SparseSet::new(variables),
            demand: 0,
            next: vec![(0, 0); variables],
            points: Vec::with_capacity(context.points as usize),
            references: Vec::with_capacity(context.points as usize),
            required: RegSet::EMPTY,
            crosses_call: vec![false; variables],
        };
        let mut blocks = SecondaryMap::<_, BlockPressure>::with_capacity(routine.blocks.len());
        let mut live_ins = Vec::with_capacity(8 * routine.blocks.len());
        for &id in context.flow.order.iter().rev() {
            let extent = context.extents[id];
            let firsts = (walk.references.len(), live_ins.len(), walk.points.len());
            walk.begin(id, extent.end);
            let mut point = extent.end;
            for (op, number) in routine.blocks[id]
                .ops
                .iter()
                .zip(extent.first_op..extent.end_op)
                .rev()
            {
                point -= 2;
                walk.step_back(op, id, number, point);
            }
            walk.points.push(Point {
                capacity: registers,
                demand: walk.demand,
                is_call: false,
            });
            let live = walk.live.members().iter();
            live_ins.extend(live.map(|&variable| LiveIn {
                variable,
                until: walk.next[variable.index()].0,
            }));
            let excesses = walk.points[firsts.2..]
                .iter()
                .map(|point| point.demand - point.capacity);
            blocks[id] = BlockPressure {
                references: firsts.0..walk.references.len(),
                live_ins: firsts.1..live_ins.len(),
                excess: excesses.max().unwrap_or(0),
            };
        }
        let Walk {
            mut references,
            points,
            required,
            crosses_call,
            ..
        } = walk;
        references.reverse();
        for BlockPressure {
            references: own, ..
        } in blocks.values_mut()
        {
            *own = references.len() - own.end..references.len() - own.start;
        }
        let optional = context.machine.callee_saved(file.class) - required;
        let (mut capacity, mut calls_before, spare) = (Vec::new(), vec![0], optional.len() as i32);
        let mut tight_before = Vec::with_capacity(points.len() + 1);
        for point in points.iter().rev() {
            tight_before.push(capacity.len() as u32);
            if point.demand > point.capacity - spare {
                calls_before.push(calls_before[capacity.len()] + u32::from(point.is_call));
                capacity.push(point.capacity);
            }
        }
        tight_before.push(capacity.len() as u32);
        Self {
            references,
            live_ins,
            blocks,
            optional,
            tight_before,
            capacity,
            calls_before,
            crosses_call,
        }
    }

    /// The tight ones among these points, by their own numbers.
    #[inline]
    pub(super) fn tight(&self, points: Range<u32>) -> Range<u32> {
        self.tight_before[points.start as usize]..self.tight_before[points.end as usize]
    }

    #[inline]
    pub(super) fn has_call(&self, tight: &Range<u32>) -> bool {
        self.calls_before[tight.start as usize] < self.calls_before[tight.end as usize]
    }

    #[inline]
    pub(super) fn references_in(&self, block: BlockId) -> &[Reference] {
        &self.references[self.blocks[block].references.clone()]
    }

    #[inline]
    pub(super) fn live_in(&self, block: BlockId) -> &[LiveIn] {
        &self.live_ins[self.blocks[block].live_ins.clone()]
    }
}

impl Walk<'_> {
    fn begin(&mut self, block: BlockId, end: u32) {
        let (file, live_out) = (self.file, self.context.flow.liveness.live_out(block));
        self.live
            .reset(live_out.filter(|&variable| file.has(variable)));
        self.demand = 0;
        for &variable in self.live.members() {
            self.next[variable.index()].0 = end;
            self.demand += i32::from(file.width(variable));
        }
    }

    #[inline]
    fn step_back(&mut self, op: &Op, block: BlockId, number: u32, point: u32) {
        let (context, file) = (self.context, self.file);
        let free = Point {
            capacity: file.all.len() as i32,
            demand: 0,
            is_call: false,
        };
        let (mut reading, mut writing) = (free, free);
        let reference = |variable, role, lives_on, until| Reference {
            variable,
            block,
            op: number,
            point,
            until,
            role,
            lives_on,
            is_copied: false,
            reads: 1,
        };
        for (nth, def) in op.defs.iter().enumerate() {
            let Some(variable) = def.vreg().filter(|_| def.ty.class() == file.class) else {
                continue;
            };
            let (role, width) = (
                Role::of_result(op, nth, context.homes[variable]),
                i32::from(file.width(variable)),
            );
            let lives_on = self.live.remove(variable);
            self.demand -= if lives_on { width } else { 0 };
            match role {
                Role::Result => writing.capacity -= width,
                Role::FixedResult if !lives_on => {}
                _ => writing.demand += width,
            }
            let until = if lives_on {
                self.next[variable.index()].0
            } else {
                point + 2
            };
            self.references
                .push(reference(variable, role, lives_on, until));
        }
        reading.demand += self.demand;
        writing.demand += self.demand;
        if let Some(limits) = Limits::of(op, file.class, &context.machine) {
            self.apply(op, limits, &mut reading, &mut writing);
        }

        let (first, commutes) = (self.references.len(), commutes(op, self.moves_only));
        for (nth, used) in op.uses.iter().enumerate() {
            let Some(variable) = used.vreg().filter(|_| used.ty.class() == file.class) else {
                continue;
            };
            let role = Role::of_use(op, nth, context.homes[variable], commutes);
            let (until, latest) = self.next[variable.index()];
            let own = self.references[first..].get_mut((latest as usize).wrapping_sub(first));
            if let Some(same) = own.filter(|same| same.variable == variable) {
                (same.role, same.reads) = (same.role.max(role), same.reads.saturating_add(1));
            } else {
                self.next[variable.index()].1 = self.references.len() as u32;
                self.references.push(reference(
                    variable,
                    role,
                    self.live.contains(variable),
                    until,
                ));
            }
        }
        let overwritten = match op.opcode {
            Opcode::Copy if !op.defs[0].is_slot() => op.uses[0].vreg(),
            _ => op.tied_use().and_then(|tied| op.uses[tied].vreg()),
        };
        let all_live_on = self.references[first..].iter().all(|it| it.lives_on);
        for reference in &mut self.references[first..] {
            let (variable, role, lives_on) =
                (reference.variable, reference.role, reference.lives_on);
            let width = i32::from(file.width(variable));
            let counted = if lives_on { width } else { 0 };
            reference.is_copied = match commutes {
                true => all_live_on,
                false => lives_on && (role == Role::Argument || overwritten == Some(variable)),
            };
            if role >= Role::Use {
                (reading.capacity, reading.demand) =
                    (reading.capacity - width, reading.demand - counted);
            }
            if role == Role::LateUse {
                (writing.capacity, writing.demand) =
                    (writing.capacity - width, writing.demand - counted);
            }
            if role == Role::UseAnywhere {
                reading.demand += width - counted;
            }
            self.live.insert(variable);
            self.demand += width - counted;
            self.next[variable.index()].0 = reference.reached();
        }
        self.points.extend([writing, reading]);
    }

    /// The variables in `live` are those that outlast the operation.
    fn apply(&mut self, op: &Op, limits: Limits, reading: &mut Point, writing: &mut Point) {
        let (machine, class) = (&self.context.machine, self.file.class);
        let taken = (limits.taken & self.file.all).len() as i32;
        reading.capacity -= taken;
        if op.tied_use().is_some() {
            writing.capacity -= taken;
        }
        self.required |= limits.taken;
        if let Some(subset) = limits
            .subset
            .filter(|&it| (it - machine.callee_saved(class)).is_empty())
        {
            self.required |= subset.lowest().into_iter().collect();
        }
        reading.is_call = op.opcode.is_call();
        for variable in self.live.members().iter().filter(|_| reading.is_call) {
            self.crosses_call[variable.index()] = true;
        }
    }
}
