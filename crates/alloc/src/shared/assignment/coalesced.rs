//! Assignment with its registers chosen beforehand, for a routine whose spill code is written.

use spillway_ir::{EntityRef, Machine, PerClass, RegSet, Routine};

use super::recolour::{Effort, recolour};
use super::segments::{LiveSegments, SegmentId};
use super::{Assignment, Hint, OperandInfo, colour};
use crate::shared::flow::WeightedRoutine;

/// The live values must fit into `pool` at every point.
pub(crate) fn coalesced(
    code: WeightedRoutine,
    machine: Machine,
    pool: PerClass<RegSet>,
    effort: Effort,
) -> Routine {
    let WeightedRoutine { routine, flow, .. } = code;
    let mut segments = LiveSegments::new(code, &machine);
    let mut colours = colour::colour(&mut segments, pool);
    recolour(&segments, &mut colours, pool, effort);

    let hints = Vec::from_iter(colours.iter().map(|&reg| Hint {
        chosen: Some(reg),
        ..Hint::NONE
    }));
    let mut assignment = Assignment::with_spill_code(routine, machine, pool);
    let (mut operands, mut infos, mut point) = (segments.operands.iter(), Vec::new(), 0);
    for &block in &flow.order {
        let heads = segments.heads[block.index()].clone();
        assignment.enter_with(
            block,
            heads.map(|at| (segments.all[SegmentId::new(at)].variable, colours[at])),
        );
        point += 1;
        for op in &routine.blocks[block].ops {
            infos.clear();
            for (nth, operand) in op.operands().enumerate() {
                let Some(&id) = operand.vreg().and_then(|_| operands.next()) else {
                    infos.push(OperandInfo::NONE);
                    continue;
                };
                let (segment, is_result) = (&segments.all[id], nth >= op.uses.len());
                let dies = match is_result {
                    true => segment.end == point + 1 && !segment.is_read_last,
                    false => segment.end == point || op.defs.contains(operand),
                };
                infos.push(OperandInfo {
                    is_resident: true,
                    dies,
                    hint: &hints[id.index()],
                });
            }
            assignment.op(op, &infos);
            point += 1;
        }
        assignment.leave(block);
    }
    assignment.finish(&flow.liveness)
}
