//! Which of the input's values each place holds, at each operation of an allocation.
//!
//! An input operation names its own. The need for them flows backwards through inserted copies,
//! loads and stores, which so learn what they move.

use std::collections::BTreeMap;

use spillway_ir::analysis::Cfg;
use spillway_ir::{
    BlockId, Class, Op, OpId, Operand, Origin, Place, PrimaryMap, Routine, SecondaryMap, VReg,
};

/// Only machine registers are numbered by class.
pub(crate) type Location = (Option<Class>, Place);

/// The places that will be read, each with the value that it will be read as.
pub(crate) type Needs = BTreeMap<Location, (Operand, VReg)>;

pub(crate) fn location(operand: Operand) -> Location {
    (
        (!operand.is_slot()).then(|| operand.ty.class()),
        operand.place,
    )
}

pub(crate) struct Values {
    /// For each operation, one for each of [`Op::operands`]. Saves and restores have none.
    pub(crate) named: SecondaryMap<BlockId, Vec<Vec<Option<VReg>>>>,
    pub(crate) live_out: SecondaryMap<BlockId, Needs>,
}

impl Values {
    pub(crate) fn find(input: &Routine, allocated: &Routine) -> Self {
        let originals: PrimaryMap<OpId, &Op> = input.ops().collect();
        let mut found = Self {
            named: SecondaryMap::new(),
            live_out: SecondaryMap::new(),
        };
        let mut live_in = SecondaryMap::<BlockId, Needs>::new();
        Cfg::new(allocated).until_stable_backwards(|id| {
            let block = &allocated.blocks[id];
            let onward = block
                .targets()
                .rev()
                .flat_map(|target| live_in[target].clone());
            let mut needs = Needs::from_iter(onward);
            found.live_out[id] = needs.clone();
            let named = block
                .ops
                .iter()
                .rev()
                .map(|op| step_back(op, &originals, &mut needs));
            found.named[id] = named.collect();
            found.named[id].reverse();
            // The places only grow. Names that alternate, as coalesced ones may, must not go on for ever.
            let has_grown = needs.len() > live_in[id].len();
            live_in[id] = needs;
            has_grown
        });
        found
    }
}

fn step_back(op: &Op, originals: &PrimaryMap<OpId, &Op>, needs: &mut Needs) -> Vec<Option<VReg>> {
    let needed = op
        .defs
        .iter()
        .fold(None, |needed, &def| needs.remove(&location(def)).or(needed));
    let named: Vec<_> = match op.origin {
        Origin::Input(id) => originals[id].operands().map(|it| it.vreg()).collect(),
        _ => op.operands().map(|_| needed.map(|it| it.1)).collect(),
    };
    for (&used, value) in op.uses.iter().zip(&named) {
        needs.extend(value.map(|value| (location(used), (used, value))));
    }
    named
}
