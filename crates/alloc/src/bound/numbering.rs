//! Which values are equal on every path, by way of copies, constants and φs: optimistic
//! value numbering, with no other operations.

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Lists, ValueId, Values};
use spillway_ir::{EntityRef, Routine};

/// For each value, the first that it equals.
pub(super) fn leaders(routine: &Routine, values: &Values) -> Vec<ValueId> {
    let count = values.registers.len();
    let (mut sources, mut joins) = (vec![None; count], vec![None; count]);
    for (id, block) in &routine.blocks {
        let mut named = values.operands(id);
        for op in &block.ops {
            let own;
            (own, named) = named.split_at(op.operands().filter_map(|it| it.vreg()).count());
            if let (Some(_), &[from, to]) = (op.as_copy(), own) {
                sources[to.index()] = Some(from);
            }
        }
    }
    for flow in &values.phi_arguments {
        let edge = routine.blocks[flow.edge.from].successors[flow.edge.index as usize];
        joins[flow.phi.index()] = Some(edge.target);
    }
    let arguments = values
        .phi_arguments
        .iter()
        .map(|flow| (flow.phi, flow.argument));
    let arguments = Lists::group_all(count, arguments);

    let mut constants = FxHashMap::default();
    let mut known = Vec::from_iter(values.registers.iter().map(|(value, &register)| {
        let constant = values.tags[value]
            .constant()
            .map(|bits| (bits, routine.vregs[register]));
        let is_derived = sources[value.index()].is_some() || joins[value.index()].is_some();
        match constant {
            Some(constant) => Some(*constants.entry(constant).or_insert(value)),
            None => (!is_derived).then_some(value),
        }
    }));
    let open = Vec::from_iter(
        values
            .registers
            .keys()
            .filter(|value| known[value.index()].is_none()),
    );
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        let mut phis = FxHashMap::default();
        for &value in &open {
            let reaching = Vec::from_iter(arguments[value].iter().map(|it| known[it.index()]));
            let found = match (sources[value.index()], reaching.iter().flatten().next()) {
                (Some(source), _) => known[source.index()],
                (None, first) if reaching.iter().flatten().all(|it| Some(it) == first) => {
                    first.copied()
                }
                _ => Some(
                    *phis
                        .entry((joins[value.index()], reaching))
                        .or_insert(value),
                ),
            };
            has_changed |= std::mem::replace(&mut known[value.index()], found) != found;
        }
    }
    values
        .registers
        .keys()
        .map(|value| known[value.index()].unwrap_or(value))
        .collect()
}
