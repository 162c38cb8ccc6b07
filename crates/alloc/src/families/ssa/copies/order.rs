//! Writes a block's copies afresh, from what each variable must hold at its end.
//!
//! A result goes straight to the variable that wants it. If that still holds a value that is needed,
//! the value first moves on to where it is wanted in turn.
//!
//! ```text
//! copy a => t             xor a, b => u
//! xor t, b => a           copy b => c
//! copy b => c             copy a => b
//! copy t => b             not u => a
//! not a => a
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spillway_ir::analysis::Liveness;
use spillway_ir::{BlockId, Op, Operand, Place, PrimaryMap, Reason, Routine, Type, VReg};
use spillway_opt::parallel_copy::sequence;

use super::{LocalValues, ends};

/// The most values that move on to make room for one.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Default)]
struct Value {
    /// One more than the position of the last operation that reads it.
    read_until: usize,
    /// The variables that must hold it at the end, and those that hold it now.
    exits: SmallVec<[VReg; 2]>,
    places: SmallVec<[VReg; 2]>,
}

struct Writer<'a> {
    types: &'a mut PrimaryMap<VReg, Type>,
    values: Vec<Value>,
    contents: FxHashMap<VReg, usize>,
    ops: Vec<Op>,
    copies: usize,
}

/// Keeps the block as it is unless that saves a copy, or might for a two-address operation.
/// Returns whether it has changed.
pub(super) fn reorder(routine: &mut Routine, id: BlockId, liveness: &Liveness) -> bool {
    let block = &routine.blocks[id];
    let copies = block.ops.iter().filter_map(ends).count();
    if copies == 0 {
        return false;
    }
    let local = LocalValues::new(block);
    let others = block.ops.iter().filter(|op| ends(op).is_none());
    let mut writer = Writer {
        types: &mut routine.vregs,
        values: vec![Value::default(); local.count],
        contents: FxHashMap::default(),
        ops: Vec::with_capacity(block.ops.len()),
        copies: 0,
    };
    let mut operands = local.operands.iter().copied();
    for (op, position) in others.clone().zip(1..) {
        operands
            .by_ref()
            .take(op.used_vregs().count())
            .for_each(|value| writer.values[value].read_until = position);
        operands
            .by_ref()
            .take(op.defined_vregs().count())
            .for_each(drop);
    }
    let exits = Vec::from_iter(
        local
            .leaving
            .iter()
            .copied()
            .filter(|&(variable, _)| liveness.is_live_out(id, variable)),
    );
    exits
        .iter()
        .for_each(|&(variable, value)| writer.values[value].exits.push(variable));
    local
        .entering
        .iter()
        .for_each(|&(variable, value)| writer.set(variable, value));
    let mut operands = &local.operands[..];
    for (position, op) in others.enumerate() {
        let own = operands
            .split_off(..op.operands().filter_map(|it| it.vreg()).count())
            .unwrap_or_default();
        if op.opcode.is_terminator() {
            writer.finish(&exits, &own[..op.used_vregs().count()]);
        }
        writer.op(op, position, own);
    }
    let may_tie_better = copies > 1 && block.ops.iter().any(|op| op.tied_use().is_some());
    let is_better = writer.copies < copies + usize::from(may_tie_better);
    if is_better {
        routine.blocks[id].ops = writer.ops;
    }
    is_better
}

impl Writer<'_> {
    fn operand(&self, variable: VReg) -> Operand {
        Operand::virt(variable, self.types[variable])
    }

    fn set(&mut self, variable: VReg, value: usize) {
        if let Some(old) = self.contents.insert(variable, value) {
            self.values[old].places.retain(|place| *place != variable);
        }
        self.values[value].places.push(variable);
    }

    fn copy(&mut self, from: VReg, to: VReg) {
        self.ops
            .push(Op::copy(self.operand(from), self.operand(to)).inserted(Reason::Sunk));
        self.set(to, self.contents[&from]);
        self.copies += 1;
    }

    /// The variable's value, if no other has it and it is read from `position` on, or at the end.
    fn precious(&self, variable: VReg, position: usize, spared: &[VReg]) -> Option<&Value> {
        let value = &self.values[*self.contents.get(&variable)?];
        let is_elsewhere = value
            .places
            .iter()
            .any(|place| *place != variable && !spared.contains(place));
        (!is_elsewhere && (value.read_until > position || !value.exits.is_empty())).then_some(value)
    }

    /// Lets the operation at `position` overwrite `target`. Its other results go to `targets`.
    fn make_room(&mut self, target: VReg, position: usize, targets: &[VReg]) {
        let Some(mut value) = self.precious(target, position + 1, targets) else {
            return;
        };
        let mut chain = SmallVec::<[VReg; 8]>::from_slice(targets);
        chain.retain(|it| *it != target);
        let first = chain.len();
        chain.push(target);
        loop {
            let next = value.exits.iter().find(|exit| !chain.contains(exit));
            let Some(&next) = next.filter(|_| chain.len() - first < LONGEST_CHAIN) else {
                let temporary = self.types.push(self.types[target]);
                return self.copy(target, temporary);
            };
            chain.push(next);
            match self.precious(next, position, &chain) {
                Some(displaced) => value = displaced,
                None => break,
            }
        }
        chain[first..]
            .windows(2)
            .rev()
            .for_each(|pair| self.copy(pair[0], pair[1]));
    }

    /// `values` are those of its virtual operands.
    fn op(&mut self, op: &Op, position: usize, values: &[usize]) {
        let (used, defined) = values.split_at(op.used_vregs().count());
        let mut targets = SmallVec::<[VReg; 2]>::new();
        for (own, &value) in op.defined_vregs().zip(defined) {
            let exits = &self.values[value].exits;
            let exit = exits
                .contains(&own)
                .then_some(own)
                .or(exits.first().copied());
            targets.push(exit.unwrap_or_else(|| self.types.push(self.types[own])));
        }
        targets
            .iter()
            .for_each(|&target| self.make_room(target, position, &targets));
        let (mut new, tied) = (op.clone(), op.tied_use());
        let virtual_uses = new
            .uses
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.vreg().is_some());
        for ((nth, operand), &value) in virtual_uses.zip(used) {
            let places = &self.values[value].places;
            // Only a use that can be overwritten gains from being where the result goes.
            let is_wanted = |place: &&VReg| {
                targets.contains(place) == (tied == Some(nth) || op.opcode.commutes())
            };
            operand.place = Place::Virtual(*places.iter().find(is_wanted).unwrap_or(&places[0]));
        }
        let virtual_results = new.defs.iter_mut().filter(|it| it.vreg().is_some());
        for ((operand, &target), &value) in virtual_results.zip(&targets).zip(defined) {
            operand.place = Place::Virtual(target);
            self.set(target, value);
        }
        self.ops.push(new);
    }

    /// Gives each variable its value. The terminator is yet to read `read`.
    fn finish(&mut self, exits: &[(VReg, usize)], read: &[usize]) {
        let wrong = Vec::from_iter(
            exits
                .iter()
                .copied()
                .filter(|(variable, value)| self.contents.get(variable) != Some(value)),
        );
        for &value in read {
            let Value { exits, places, .. } = &self.values[value];
            if exits.is_empty()
                && places
                    .iter()
                    .all(|place| wrong.iter().any(|it| it.0 == *place))
            {
                let (from, temporary) = (places[0], self.types.push(self.types[places[0]]));
                self.copy(from, temporary);
            }
        }
        let moves = Vec::from_iter(wrong.iter().map(|&(variable, value)| {
            (
                self.operand(self.values[value].places[0]),
                self.operand(variable),
            )
        }));
        let ordered = sequence(
            &moves,
            |_| 1,
            |ty| Some(Operand::virt(self.types.push(ty), ty)),
        );
        for (from, to) in ordered
            .into_iter()
            .flatten()
            .filter_map(|(from, to)| from.vreg().zip(to.vreg()))
        {
            self.copy(from, to);
        }
    }
}
