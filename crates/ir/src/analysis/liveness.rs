//! Live variables, by walking back from each use.
//!
//! The work is proportional to the answer, and there is no fixed point to stop short of, so deep
//! nests and irreducible loops need no care.

use super::{Cfg, Lists, SparseSet};
use crate::{BlockId, EntityRef, Operand, PerClass, Routine, Type, VReg};

/// The variables that are live at the ends of each reachable block, in ascending order.
#[derive(Clone, Debug)]
pub struct Liveness<V = VReg> {
    live_in: Lists<BlockId, V>,
    live_out: Lists<BlockId, V>,
}

impl Liveness {
    pub fn new(routine: &Routine, cfg: &Cfg) -> Self {
        Self::of(routine, cfg, routine.vregs.len(), Operand::vreg)
    }
}

impl<V: EntityRef> Liveness<V> {
    /// Liveness of whatever `variable` picks out of operands: virtual registers, or slots.
    pub fn of(
        routine: &Routine,
        cfg: &Cfg,
        variables: usize,
        variable: impl Fn(Operand) -> Option<V>,
    ) -> Self {
        let (mut exposed, mut defined) = (Vec::new(), Vec::new());
        let mut defined_in = vec![None; variables];
        for &block in cfg.order() {
            for op in &routine.blocks[block].ops {
                for used in op.uses.iter().filter_map(|&operand| variable(operand)) {
                    if defined_in[used.index()] != Some(block) {
                        exposed.push((used, block));
                    }
                }
                for def in op.defs.iter().filter_map(|&operand| variable(operand)) {
                    defined_in[def.index()] = Some(block);
                    defined.push((def, block));
                }
            }
        }
        let exposed = Lists::group(variables, &exposed);
        let defined = Lists::group(variables, &defined);

        let blocks = cfg.block_count();
        let (mut live_in, mut live_out) = (Vec::new(), Vec::new());
        // Each block remembers the last variable that was killed in, live into and live out of it.
        let (mut kills, mut ins, mut outs) =
            (vec![None; blocks], vec![None; blocks], vec![None; blocks]);
        let mut work = Vec::new();
        for v in (0..variables)
            .map(V::new)
            .filter(|&v| !exposed[v].is_empty())
        {
            for block in &defined[v] {
                kills[block.index()] = Some(v);
            }
            work.extend(&exposed[v]);
            while let Some(block) = work.pop() {
                if ins[BlockId::index(block)].replace(v) == Some(v) {
                    continue;
                }
                live_in.push((block, v));
                for source in cfg.predecessors(block) {
                    if outs[source.index()].replace(v) != Some(v) {
                        live_out.push((source, v));
                        if kills[source.index()] != Some(v) {
                            work.push(source);
                        }
                    }
                }
            }
        }
        Self {
            live_in: Lists::group(blocks, &live_in),
            live_out: Lists::group(blocks, &live_out),
        }
    }

    #[inline]
    pub fn live_in(&self, block: BlockId) -> &[V] {
        &self.live_in[block]
    }

    #[inline]
    pub fn live_out(&self, block: BlockId) -> &[V] {
        &self.live_out[block]
    }

    #[inline]
    pub fn is_live_in(&self, block: BlockId, variable: V) -> bool {
        let found = self.live_in[block].binary_search_by_key(&variable.index(), |v| v.index());
        found.is_ok()
    }

    #[inline]
    pub fn is_live_out(&self, block: BlockId, variable: V) -> bool {
        let found = self.live_out[block].binary_search_by_key(&variable.index(), |v| v.index());
        found.is_ok()
    }
}

/// The most registers of each class that the values live between two operations take.
pub fn peak_pressure(routine: &Routine, width: impl Fn(Type) -> u32) -> PerClass<u32> {
    let cfg = Cfg::new(routine);
    let liveness = Liveness::new(routine, &cfg);
    let mut live = SparseSet::new(routine.vregs.len());
    let mut peak = PerClass::<u32>::default();
    for &block in cfg.order() {
        let mut pressure = PerClass::<u32>::default();
        live.reset(liveness.live_out(block));
        for ty in live.members().iter().map(|&v| routine.vregs[v]) {
            pressure[ty.class()] += width(ty);
        }
        for op in routine.blocks[block].ops.iter().rev() {
            for def in op.defined_vregs().filter(|&v| live.remove(v)) {
                pressure[routine.vregs[def].class()] -= width(routine.vregs[def]);
            }
            for used in op.used_vregs().filter(|&v| live.insert(v)) {
                pressure[routine.vregs[used].class()] += width(routine.vregs[used]);
            }
            peak = PerClass::from_fn(|class| peak[class].max(pressure[class]));
        }
    }
    peak
}
