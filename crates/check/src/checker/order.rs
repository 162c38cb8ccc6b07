//! Proves that a routine is another with each block reordered, and its values perhaps renamed.
//!
//! It builds no graph, and shares nothing with the schedulers. It runs both versions of a block on
//! names, and requires that:
//!
//! 1. each operand comes from the same operation in both, or from the same place on entry;
//! 2. each place of the original ends with the same operation's result;
//! 3. nothing crosses a call, the entry or the terminator;
//! 4. input, output and arithmetic traps cross neither each other nor an access to memory;
//! 5. no write to memory crosses an access, unless they are a known distance apart.
//!
//! Two accesses that would both trap may change places. The program ends there either way.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use spillway_ir::text::print_op;
use spillway_ir::verify::verify_alone;
use spillway_ir::{
    BinaryOp, Class, Console, EntityRef, GlobalId, Machine, Op, Opcode, Operand, Origin, Place,
    Routine, Type,
};

use super::equations::{Cell, cells};
use super::error::{Fault, Violation};

pub(super) fn check<'a>(
    before: &'a Routine,
    after: &'a Routine,
    machine: &Machine,
) -> Result<(), Fault<'a>> {
    verify_alone(before, Some(machine)).map_err(Violation::MalformedInput)?;
    verify_alone(after, Some(machine)).map_err(Violation::Malformed)?;
    let shapes = |routine: &'a Routine| {
        routine
            .blocks
            .values()
            .map(|it| (it.ops.len(), &it.successors, it.origin))
    };
    let keeps_types = after
        .vregs
        .values()
        .as_slice()
        .starts_with(before.vregs.values().as_slice());
    if before.results != after.results || !keeps_types || !shapes(before).eq(shapes(after)) {
        return Err(Violation::ChangedBlocks.into());
    }
    for (old, new) in before.blocks.values().zip(after.blocks.values()) {
        if old.ops != new.ops {
            let positions = positions(&old.ops, &new.ops)?;
            let known = same_values(
                (&old.ops, &new.ops),
                &positions,
                before.vregs.len(),
                machine,
            )?;
            same_effects(&old.ops, &positions, &known)?;
        }
    }
    Ok(())
}

/// For each of `new`, its position in `old`. Equal inserted operations are taken in turn.
fn positions<'a>(old: &'a [Op], new: &'a [Op]) -> Result<Vec<usize>, Fault<'a>> {
    let key = |op: &'a Op| {
        (
            op.origin,
            (!matches!(op.origin, Origin::Input(_))).then_some(op),
        )
    };
    let mut unmatched = FxHashMap::<_, VecDeque<usize>>::default();
    for (at, op) in old.iter().enumerate() {
        unmatched.entry(key(op)).or_default().push_back(at);
    }
    let shape = |operand: &Operand| {
        (
            operand.ty,
            operand.vreg().is_none().then_some(operand.place),
        )
    };
    let find = |op: &'a Op| {
        let at = unmatched.get_mut(&key(op)).and_then(VecDeque::pop_front);
        let at = at.ok_or_else(|| Violation::BadOrigin.at(op))?;
        let original = &old[at];
        let is_same = (op.opcode, op.uses.len(), &op.constraints)
            == (original.opcode, original.uses.len(), &original.constraints)
            && op.operands().map(shape).eq(original.operands().map(shape));
        is_same
            .then_some(at)
            .ok_or_else(|| Violation::Changed(print_op(original)).at(op))
    };
    new.iter().map(find).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Cell(Cell),
    Global(GlobalId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Entry(Holder),
    /// The operation at this position of the original, and which of the things that it writes.
    Result(usize, usize),
}

/// An i32 as a source plus a constant, or a constant alone.
type Linear = (Option<Source>, u32);

/// What a block has written so far.
#[derive(Default)]
struct State(FxHashMap<Holder, Source>);

impl State {
    fn source(&self, holder: Holder) -> Source {
        self.0
            .get(&holder)
            .copied()
            .unwrap_or(Source::Entry(holder))
    }

    /// Runs the operation from position `at`, and gives what it reads.
    fn run(&mut self, op: &Op, at: usize, machine: &Machine) -> Vec<Source> {
        let holders = |operands: &[Operand]| {
            Vec::from_iter(
                operands
                    .iter()
                    .flat_map(|&it| cells(it, machine))
                    .map(Holder::Cell),
            )
        };
        let (mut read, mut written) = (holders(&op.uses), holders(&op.defs));
        match op.opcode {
            Opcode::GetGlobal(global) => read.push(Holder::Global(global)),
            Opcode::SetGlobal(global) => written.push(Holder::Global(global)),
            _ => {}
        }
        let read = read.into_iter().map(|holder| self.source(holder)).collect();
        if op.operands().all(|operand| operand.vreg().is_none()) {
            let lost = machine.clobbers(op);
            for class in Class::ALL {
                written.extend(
                    lost[class]
                        .iter()
                        .map(|reg| Holder::Cell(Cell::Register(class, reg))),
                );
            }
        }
        // Backwards, so that a result replaces a clobber.
        for (nth, holder) in written.into_iter().enumerate().rev() {
            self.0.insert(holder, Source::Result(at, nth));
        }
        read
    }
}

/// Rules 1 and 2. Gives each of the original's operands as a [`Linear`].
fn same_values<'a>(
    (old, new): (&'a [Op], &'a [Op]),
    positions: &[usize],
    vregs: usize,
    machine: &Machine,
) -> Result<Vec<Vec<Linear>>, Fault<'a>> {
    let (mut original, mut reordered) = (State::default(), State::default());
    let sources = Vec::from_iter(
        old.iter()
            .enumerate()
            .map(|(at, op)| original.run(op, at, machine)),
    );
    for (op, &at) in new.iter().zip(positions) {
        if reordered.run(op, at, machine) != sources[at] {
            return Err(Violation::ReadsAnother.at(op));
        }
    }
    let is_new = |holder: &Holder| matches!(holder, Holder::Cell(Cell::Named(Place::Virtual(vreg))) if vreg.index() >= vregs);
    let written = original
        .0
        .keys()
        .chain(reordered.0.keys().filter(|holder| !is_new(holder)));
    let ends = written.map(|&holder| [original.source(holder), reordered.source(holder)]);
    let writers =
        ends.filter(|[old, new]| old != new)
            .flatten()
            .filter_map(|source| match source {
                Source::Result(at, _) => Some(at),
                Source::Entry(_) => None,
            });
    if let Some(at) = writers.max() {
        return Err(Violation::LeavesAnother.at(&old[at]));
    }
    let (mut results, mut operands) = (Vec::<Option<Linear>>::new(), Vec::new());
    for (op, sources) in old.iter().zip(sources) {
        let linear = |source| match source {
            Source::Result(at, 0) => results[at].unwrap_or((Some(source), 0)),
            _ => (Some(source), 0),
        };
        let read = Vec::from_iter(sources.into_iter().map(linear));
        results.push(match op.opcode {
            _ if op.defs.first().is_none_or(|result| result.ty != Type::I32) => None,
            Opcode::Const(bits) => sum(&[], bits as u32),
            Opcode::Copy | Opcode::Binary(BinaryOp::Add) => sum(&read, 0),
            Opcode::BinaryImm(BinaryOp::Add, bits) => sum(&read, bits as u32),
            Opcode::BinaryImm(BinaryOp::Sub, bits) => sum(&read, (bits as u32).wrapping_neg()),
            _ => None,
        });
        operands.push(read);
    }
    Ok(operands)
}

fn sum(terms: &[Linear], constant: u32) -> Option<Linear> {
    let mut sources = terms.iter().filter_map(|term| term.0);
    let total = terms
        .iter()
        .fold(constant, |total, term| total.wrapping_add(term.1));
    Some((sources.next(), total)).filter(|_| sources.next().is_none())
}

/// Of the accesses seen, the one that was last in the original, and the last with another source.
#[derive(Default)]
struct Latest([Option<(usize, Option<Source>)>; 2]);

impl Latest {
    fn apart_from(&self, source: Option<Source>) -> Option<usize> {
        self.0
            .iter()
            .flatten()
            .find(|it| it.1 != source)
            .map(|it| it.0)
    }

    fn note(&mut self, at: usize, source: Option<Source>) {
        let mut all = [self.0[0], self.0[1], Some((at, source))];
        all.sort_by_key(|it| std::cmp::Reverse(it.map(|it| it.0)));
        let is_other = |it: &(usize, _)| Some(it.1) != all[0].map(|first| first.1);
        self.0 = [all[0], all.into_iter().flatten().find(is_other)];
    }
}

/// Rules 3 to 5. Walking the new order, an operation is wrongly placed if one that it conflicts
/// with has been seen already, and was later in the original.
fn same_effects<'a>(
    old: &'a [Op],
    positions: &[usize],
    operands: &[Vec<Linear>],
) -> Result<(), Fault<'a>> {
    let (mut any, mut fence, mut trapping, mut observed) = (None, None, None, None);
    // Each pair is for accesses of either kind, and for writes.
    let mut by_source = <[Latest; 2]>::default();
    let mut by_byte = FxHashMap::<Linear, [Option<usize>; 2]>::default();
    for &at in positions {
        let (op, this) = (&old[at], Some(at));
        let is_fence =
            op.opcode.is_call() || op.opcode.is_terminator() || op.opcode == Opcode::Enter;
        let mut latest = if is_fence { any } else { fence };
        (any, fence) = (any.max(this), fence.max(this.filter(|_| is_fence)));
        let access = access(op, at, &operands[at]);
        if op.effects().may_trap || access.is_some() {
            let is_observed = access.is_none() || op.effects().input_output;
            latest = latest.max(if is_observed { trapping } else { observed });
            (trapping, observed) = (
                trapping.max(this),
                observed.max(this.filter(|_| is_observed)),
            );
        }
        if let Some(((source, first), bytes)) = access {
            let is_write = matches!(op.opcode, Opcode::Store(..));
            let (conflicting, own) = if is_write { (0, 0..2) } else { (1, 0..1) };
            latest = latest.max(by_source[conflicting].apart_from(source));
            by_source[own.clone()]
                .iter_mut()
                .for_each(|seen| seen.note(at, source));
            for byte in 0..bytes {
                let seen = by_byte
                    .entry((source, first.wrapping_add(byte)))
                    .or_default();
                latest = latest.max(seen[conflicting]);
                seen[own.clone()]
                    .iter_mut()
                    .for_each(|seen| *seen = this.max(*seen));
            }
        }
        if let Some(later) = latest.filter(|&other| other > at) {
            return Err(Violation::Overtakes(print_op(op)).at(&old[later]));
        }
    }
    Ok(())
}

/// The first address that an operation touches, and how many.
fn access(op: &Op, at: usize, operands: &[Linear]) -> Option<(Linear, u32)> {
    let (registers, offset, bytes) = match op.opcode {
        Opcode::Load(access, offset) => (op.uses.len(), offset, access.bytes(op.defs[0].ty)),
        Opcode::Store(access, offset) => (1, offset, access.bytes(op.uses[0].ty)),
        Opcode::Reread(offset) => (0, offset, op.defs[0].ty.bytes()),
        Opcode::Console(Console::Output(offset) | Console::OutputChar(offset)) => {
            (op.uses.len(), offset, 4)
        }
        _ => return None,
    };
    let unlike_any = (Some(Source::Result(at, usize::MAX)), 0);
    Some((
        sum(&operands[operands.len() - registers..], offset).unwrap_or(unlike_any),
        bytes,
    ))
}
