//! The time of `ssa` on bzip2, zlib and Lua, which are not bundled.

use crate::allocators::{ION, time};
use crate::common::{Results, Target};
use crate::packages::built;
use crate::workload::Module;

pub(crate) fn measure(results: &mut Results) {
    for (name, program) in [("bzip2", "bzip2"), ("zlib", "zlib"), ("Lua", "lua")] {
        let (folder, _) = built(program);
        let wasm = std::fs::read(folder.path(&format!("{program}.wasm"))).unwrap();
        let module = Module::new(wasm, String::new(), None);
        for k in [8, 16] {
            let routines = module.program.routines.values();
            let turns =
                routines.map(|routine| ["ssa", ION].map(|allocator| time(routine, allocator, k)));
            let totals = turns.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).unwrap();
            results.add_ratio(
                "ssa / Ion",
                &format!("{name}, k = {k}"),
                totals,
                Target::AtMost(1.0),
            );
        }
    }
}
