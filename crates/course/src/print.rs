//! An allocation of a translated listing, as course ILOC that Rice's 506 simulator runs.
//!
//! r0 is the frame pointer, and slots are words above it. Blocks are laid out so that each fall
//! leads to the next. So the printed code executes the counted operations and two kinds more: the
//! one that sets r0, and a `nop` wherever a label would have no operation.

use std::ops::Range;

use spillway_ir::{
    Access, BlockId, EntityRef, Op, Opcode, Operand, Place, Reg, Routine, SecondaryMap, StringId,
    Type,
};

use crate::forms::{Dialect, Form, Part, forms, replace_constant};
use crate::listing::Listing;

const FRAME_POINTER: Operand = Operand {
    place: Place::Register(Reg(0)),
    ty: Type::I32,
};
const SLOT_BYTES: u32 = 4;

/// The addresses of the routine's slots, if they start at `base`.
pub fn spill_area(routine: &Routine, base: u32) -> Range<u32> {
    base..base.saturating_add(SLOT_BYTES * routine.slot_count() as u32)
}

/// `routine` is an allocation of the listing, which was read in `dialect`.
pub fn print(listing: &Listing, routine: &Routine, dialect: Dialect, spill_base: u32) -> String {
    let (forms, order) = (forms(dialect), layout(routine));
    let mut bodies = Vec::new();
    let mut is_target = SecondaryMap::<BlockId, bool>::new();
    for (nth, &id) in order.iter().enumerate() {
        let (block, next) = (&routine.blocks[id], order.get(nth + 1).copied());
        let mut lines = Vec::new();
        for op in &block.ops {
            let Some(op) = lower(op, routine, spill_base, block.targets().next() == next) else {
                continue;
            };
            if op.opcode.is_terminator() {
                block.targets().for_each(|target| is_target[target] = true);
            }
            lines.push(spell(&op, block.targets(), listing, &forms));
        }
        bodies.push(lines);
    }
    let is_empty = bodies.iter().all(Vec::is_empty);
    let mut text: String = listing
        .directives
        .iter()
        .map(|line| format!("{line}\n"))
        .collect();
    for (id, mut lines) in order.into_iter().zip(bodies) {
        if lines.is_empty() && (is_target[id] || is_empty) {
            lines.push("nop".to_owned());
        }
        let mut label = if is_target[id] {
            format!("{id}:")
        } else {
            String::new()
        };
        for line in lines {
            text += &format!("{:7} {line}\n", std::mem::take(&mut label));
        }
    }
    text
}

/// Chains of blocks that fall into each other. The entry's comes first, and the one that runs off
/// the end comes last.
fn layout(routine: &Routine) -> Vec<BlockId> {
    let falls_into = |id: BlockId| {
        let block = &routine.blocks[id];
        block.targets().next().filter(|_| block.ends_in_fall())
    };
    let mut is_continued = SecondaryMap::<BlockId, bool>::new();
    for target in routine.blocks.keys().filter_map(falls_into) {
        is_continued[target] = true;
    }
    let mut heads: Vec<_> = routine.blocks.keys().collect();
    // A cycle of falls has no head, so any block left over starts a chain.
    heads.sort_by_key(|&id| is_continued[id]);
    let mut placed = SecondaryMap::<BlockId, bool>::new();
    let chain = |head| {
        let blocks = std::iter::successors(Some(head), |&id| falls_into(id));
        blocks
            .take_while(|&id| !std::mem::replace(&mut placed[id], true))
            .collect()
    };
    let mut chains: Vec<Vec<BlockId>> = heads.into_iter().map(chain).collect();
    let ends = |&id: &BlockId| {
        routine.blocks[id]
            .ops
            .iter()
            .any(|op| op.opcode == Opcode::End)
    };
    chains[1..].sort_by_key(|chain| chain.last().is_some_and(ends));
    chains.concat()
}

/// The operation to print, if any. `goes_on` says that the block leads to what is printed next.
fn lower(op: &Op, routine: &Routine, spill_base: u32, goes_on: bool) -> Option<Op> {
    let offset = |operand: Operand| match operand.place {
        Place::Slot(slot) => Some(SLOT_BYTES * slot.as_u32()),
        _ => None,
    };
    Some(match (op.opcode, op.as_copy()) {
        (Opcode::Enter, _) if routine.slot_count() == 0 => return None,
        (Opcode::Enter, _) => Op::constant(spill_base.into(), FRAME_POINTER),
        (Opcode::Fall | Opcode::End, _) if goes_on => return None,
        (Opcode::Fall, _) => Op::jump(),
        (Opcode::End, _) => Op::new(Opcode::Return, &[], &[]),
        (_, Some((from, to))) => match (offset(from), offset(to)) {
            (Some(at), _) => Op::new(Opcode::Load(Access::Word, at), &[FRAME_POINTER], &[to]),
            (_, Some(at)) => Op::new(Opcode::Store(Access::Word, at), &[from, FRAME_POINTER], &[]),
            _ => op.clone(),
        },
        _ => op.clone(),
    })
}

fn spell(
    op: &Op,
    mut targets: impl Iterator<Item = BlockId>,
    listing: &Listing,
    forms: &[Form],
) -> String {
    let mut template = op.opcode;
    let constant = replace_constant(&mut template, 0);
    // Spill code always shows its offset.
    let has_constant = constant != 0 || op.uses.contains(&FRAME_POINTER);
    let fits = |form: &&Form| {
        let count = |wanted: &[Part]| {
            form.parts
                .iter()
                .filter(|part| wanted.contains(part))
                .count()
        };
        form.opcode == Some(template)
            && count(&[Part::Use]) == op.uses.len()
            && count(&[Part::Constant, Part::Text]) >= usize::from(has_constant)
    };
    let form = forms.iter().find(fits);
    let form = form.expect(
        "the optimiser keeps to `Immediates::Course`, and allocators add only what has a form",
    );
    let (mut uses, mut defs) = (op.uses.iter(), op.defs.iter());
    let register = |operand: Option<&Operand>| match operand.map(|operand| operand.place) {
        Some(Place::Register(register)) => format!("r{}", register.index()),
        _ => String::new(),
    };
    form.spell(|part| match part {
        Part::Use => register(uses.next()),
        Part::Def => register(defs.next()),
        Part::Label => targets.next().map(|id| id.to_string()).unwrap_or_default(),
        Part::Text => format!("\"{}\"", &listing.strings[StringId::new(constant as usize)]),
        _ => constant.cast_signed().to_string(),
    })
}
