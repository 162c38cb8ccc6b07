//! Assignment with its registers chosen beforehand, for a routine whose spill code is written.

use spillway_ir::{EntityRef, Machine, PerClass, RegSet, Routine};

use super::recolour::{Effort, recolour};
use super::strands::{StrandId, Strands};
use super::{Assignment, Role, Wish, colour};
use crate::shared::flow::{Flow, Frequencies};

/// The live values must fit into `palette` at every point.
pub(crate) fn coalesced(
    (routine, flow, frequencies): (&Routine, &Flow, &Frequencies),
    machine: Machine,
    palette: PerClass<RegSet>,
    effort: Effort,
) -> Routine {
    let mut strands = Strands::new((routine, flow, frequencies), &machine);
    let mut colours = colour::colour(&mut strands, palette);
    recolour(&strands, &mut colours, palette, effort);

    let wishes = Vec::from_iter(colours.iter().map(|&reg| Wish {
        chosen: Some(reg),
        ..Wish::NONE
    }));
    let mut assignment = Assignment::with_spill_code(routine, machine, palette);
    let (mut operands, mut roles, mut point) = (strands.operands.iter(), Vec::new(), 0);
    for &block in &flow.order {
        let heads = strands.heads[block.index()].clone();
        assignment.enter_with(
            block,
            heads.map(|at| (strands.all[StrandId::new(at)].variable, colours[at])),
        );
        point += 1;
        for op in &routine.blocks[block].ops {
            roles.clear();
            for (nth, operand) in op.operands().enumerate() {
                let Some(&id) = operand.vreg().and_then(|_| operands.next()) else {
                    roles.push(Role::NONE);
                    continue;
                };
                let (strand, is_result) = (&strands.all[id], nth >= op.uses.len());
                let dies = match is_result {
                    true => strand.end == point + 1 && !strand.is_read_last,
                    false => strand.end == point || op.defs.contains(operand),
                };
                roles.push(Role {
                    is_resident: true,
                    dies,
                    wish: &wishes[id.index()],
                });
            }
            assignment.op(op, &roles);
            point += 1;
        }
        assignment.leave(block);
    }
    assignment.finish(&flow.liveness)
}
