//! Unique names for routines.

use rustc_hash::{FxHashMap, FxHashSet};
use spillway_ir::Program;

/// The first routine with a name keeps it. Later ones get `_2`, `_3` and so on, passing over any
/// name that another routine has already.
pub(crate) fn make_unique(program: &mut Program) {
    let routines = program.routines.values();
    let mut taken: FxHashSet<String> = routines.map(|routine| routine.name.clone()).collect();
    let mut last_suffix: FxHashMap<String, usize> = FxHashMap::default();
    for routine in program.routines.values_mut() {
        let Some(suffix) = last_suffix.get_mut(&routine.name) else {
            last_suffix.insert(routine.name.clone(), 1);
            continue;
        };
        routine.name = loop {
            *suffix += 1;
            let candidate = format!("{}_{suffix}", routine.name);
            if taken.insert(candidate.clone()) {
                break candidate;
            }
        };
    }
}
