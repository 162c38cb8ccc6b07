//! Which values are equal on every path, by way of copies, constants and φs: optimistic
//! value numbering, with no other operations.

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Lists, ValueId, Values};
use spillway_ir::{EntityRef, Routine};

use crate::shared::edges::target;
use crate::shared::values::operations;

/// For each value, the first that it equals.
pub(super) fn leaders(routine: &Routine, values: &Values) -> Vec<ValueId> {
    let count = values.registers.len();
    let (mut sources, mut joins) = (vec![None; count], vec![None; count]);
    for (op, named) in operations(routine, values) {
        if let (Some(_), &[from, to]) = (op.as_copy(), named) {
            sources[to.index()] = Some(from);
        }
    }
    let flows = values.phi_arguments.iter();
    for flow in flows.clone() {
        joins[flow.phi.index()] = Some(target(routine, flow.edge));
    }
    let arguments = Lists::group_all(count, flows.map(|flow| (flow.phi, flow.argument)));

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
    let all = values.registers.keys();
    let open = Vec::from_iter(all.filter(|value| known[value.index()].is_none()));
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
                _ => {
                    let key = (joins[value.index()], reaching);
                    Some(*phis.entry(key).or_insert(value))
                }
            };
            has_changed |= std::mem::replace(&mut known[value.index()], found) != found;
        }
    }
    let leader = |value: ValueId| known[value.index()].unwrap_or(value);
    values.registers.keys().map(leader).collect()
}
