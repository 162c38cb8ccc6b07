//! Strict SSA, as regalloc2 wants it: no critical edges, no copies, and no needless φs.
//!
//! It infers loop depth from the order of the blocks, so each loop's blocks lie together.

use spillway_ir::analysis::ssa::{Phi, Ssa, rename_all};
use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{BlockId, Op, PrimaryMap, Routine, SecondaryMap, VReg};
use spillway_opt::edges::split_critical_edges;

#[derive(Clone)]
pub(super) struct Strict {
    pub(super) code: Routine,
    pub(super) phis: SecondaryMap<BlockId, Vec<Phi>>,
}

impl Strict {
    pub(super) fn new(routine: &Routine) -> Self {
        let mut code = routine.clone();
        split_critical_edges(&mut code);
        let cfg = Cfg::new(&code);
        code.reorder_blocks(&Loops::new(&code, &cfg).nested_order(&cfg));
        let Ssa { phis, .. } = Ssa::new(&mut code);
        let mut strict = Self { code, phis };
        strict.fold();
        strict
    }

    /// Deletes the copies, and the φs that then have only one argument besides themselves.
    fn fold(&mut self) {
        let mut aliases = Aliases(self.code.vregs.keys().collect());
        for block in self.code.blocks.values_mut() {
            block.ops.retain(|op| {
                let ends = op
                    .as_copy()
                    .and_then(|(from, to)| from.vreg().zip(to.vreg()));
                ends.inspect(|&(from, to)| aliases.0[to] = from).is_none()
            });
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for phis in self.phis.values_mut() {
                phis.retain(|phi| {
                    let only = aliases.only_argument(phi);
                    changed |= only.is_some();
                    only.inspect(|&only| aliases.0[phi.result] = only).is_none()
                });
            }
        }
        for Op { uses, .. } in self.code.ops_mut() {
            rename_all(uses, |value| aliases.resolve(value));
        }
        for phi in self.phis.values_mut().flatten() {
            for (_, argument) in &mut phi.arguments {
                *argument = aliases.resolve(*argument);
            }
        }
    }
}

/// For each value, an earlier one that is equal to it, or itself.
struct Aliases(PrimaryMap<VReg, VReg>);

impl Aliases {
    fn resolve(&mut self, mut value: VReg) -> VReg {
        while self.0[value] != value {
            self.0[value] = self.0[self.0[value]];
            value = self.0[value];
        }
        value
    }

    fn only_argument(&mut self, phi: &Phi) -> Option<VReg> {
        let arguments = phi.arguments.iter().map(|&(_, value)| self.resolve(value));
        let mut others = arguments.filter(|&value| value != phi.result);
        let first = others.next()?;
        others.all(|value| value == first).then_some(first)
    }
}
