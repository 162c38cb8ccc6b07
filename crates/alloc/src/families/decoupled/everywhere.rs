//! Spilling everywhere: hands a solution of the problem to the assignment.

use spillway_ir::{Machine, Operand, PerClass, Routine};

use super::form::Form;
use super::problem::Spills;
use crate::shared::assignment::{Assignment, Hint, OperandInfo};

pub(super) fn assign(
    routine: &Routine,
    machine: Machine,
    form: &Form,
    spills: &PerClass<Spills>,
) -> Routine {
    let mut assignment = Assignment::new(routine, machine);
    let (mut entering, mut operands) = (form.entering.iter(), form.operands.iter());
    let (mut residents, mut infos, mut point) = (Vec::new(), Vec::new(), 0);
    for (&block, &count) in form.order.iter().zip(&form.entering_counts) {
        let kept = entering
            .by_ref()
            .take(count as usize)
            .filter(|&&(class, var)| !spills[class][var]);
        residents.clear();
        residents.extend(
            kept.map(|&(class, var)| &form.values[class][var])
                .map(|value| (value.name.register, &value.hint)),
        );
        assignment.enter(block, &form.cfg, &form.loops, &residents);
        point += 1;
        for op in &routine.blocks[block].ops {
            infos.clear();
            let mut info = |operand: &Operand, point, is_result: bool| {
                let (class, Some(&segment)) = (
                    operand.ty.class(),
                    operand.vreg().and_then(|_| operands.next()),
                ) else {
                    return OperandInfo::NONE;
                };
                let segment = form.problems[class].segments[segment as usize];
                OperandInfo {
                    is_resident: !spills[class][segment.var],
                    dies: segment.end == point,
                    hint: if is_result {
                        &form.values[class][segment.var].hint
                    } else {
                        &Hint::NONE
                    },
                }
            };
            for used in &op.uses {
                infos.push(info(used, point + 1, false));
            }
            for def in &op.defs {
                infos.push(info(def, point + 2, true));
            }
            point += 2;
            assignment.op(op, &infos);
        }
        assignment.leave(block);
    }
    assignment.finish(&form.liveness)
}
