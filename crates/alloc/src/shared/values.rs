//! A routine's operands, beside the SSA values that they name.

use spillway_ir::analysis::{ValueId, Values};
use spillway_ir::{Block, Op, Operand, Routine};

/// Each operation, with the values of its virtual operands.
pub(crate) fn operations<'a>(
    routine: &'a Routine,
    values: &'a Values,
) -> impl Iterator<Item = (&'a Op, &'a [ValueId])> {
    routine.blocks.iter().flat_map(|(id, block)| {
        let mut left = values.operands(id);
        block.ops.iter().map(move |op| {
            let count = op.operands().filter_map(|it| it.vreg()).count();
            (op, left.split_off(..count).unwrap_or_default())
        })
    })
}

/// Each virtual operand of a block, with its value. `values` are the block's own.
pub(crate) fn operands_mut<'a>(
    block: &'a mut Block,
    values: &'a [ValueId],
) -> impl Iterator<Item = (&'a mut Operand, &'a ValueId)> {
    let operands = block.ops.iter_mut().flat_map(Op::operands_mut);
    operands.filter(|it| it.vreg().is_some()).zip(values)
}
