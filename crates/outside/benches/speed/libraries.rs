//! `ssa` and `best` on bzip2, zlib and Lua, which are not bundled.

use crate::allocators::{ION, time};
use crate::common::{Results, Target};
use crate::packages::{LUA_SCRIPT, built, text};
use crate::workload::Module;

const EXPERIMENT: &str = r#"
programs = ["program.wasm"]
input = "measured"
machines = ["flat"]
registers = [8, 16]
allocators = ["briggs", "regalloc2", "ssa", "best"]
bound = true
reports = ["best-other-input"]

[[series]]
label = "best-other"
allocator = "best"
tuned-on = "other"
"#;

pub(crate) fn measure(results: &mut Results) {
    let prose = include_str!("../../../../LICENSE-APACHE");
    for (name, program, inputs) in [
        ("bzip2", "bzip2", [&text(), prose]),
        ("zlib", "zlib", [&text(), prose]),
        (
            "Lua",
            "lua",
            [LUA_SCRIPT, include_str!("../../tests/programs/other.lua")],
        ),
    ] {
        let (folder, _) = built(program);
        folder.ok(&format!("import {program}.wasm -o program.wasm"));
        folder.write("measured", inputs[0]);
        folder.write("other", inputs[1]);
        folder.write("study.toml", EXPERIMENT);
        folder.ok("sweep study.toml --no-store");
        println!("# {name}\n\n{}", folder.read("reports/best-other-input.md"));
        for machine in ["riscv64", "x86-64"] {
            let printed = folder.ok(&format!("compare program.wasm --input measured -a ssa -a {ION} --machine {machine} --no-store"));
            println!("{printed}");
        }

        let module = Module::new(
            std::fs::read(folder.path("program.wasm")).unwrap(),
            String::new(),
            None,
        );
        for k in [8, 16] {
            let turns = module
                .program
                .routines
                .values()
                .map(|routine| ["ssa", ION].map(|allocator| time(routine, allocator, k)));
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
