//! The programs that speed is measured on.

use spillway_data::suite;
use spillway_ir::{Program, Routine};

use crate::packages::{LUA_SCRIPT, built};
use crate::support::Folder;
use crate::{host, wasi_host};

pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) modules: Vec<Module>,
    /// Runs a module on an input, and gives what it prints.
    pub(crate) under_wasmi: fn(&[u8], &str) -> String,
    /// Where commands run, and the flags that give them these programs.
    pub(crate) folder: Folder,
    pub(crate) flags: &'static str,
}

pub(crate) struct Module {
    pub(crate) wasm: Vec<u8>,
    pub(crate) input: String,
    /// As allocators receive it.
    pub(crate) program: Program,
    /// The routines that commands measure. `None` is all.
    measured: Option<&'static [&'static str]>,
}

impl Module {
    pub(crate) fn new(
        wasm: Vec<u8>,
        input: String,
        measured: Option<&'static [&'static str]>,
    ) -> Self {
        let mut program = spillway_import::import(&wasm).unwrap();
        spillway_opt::prepare(&mut program, true);
        Self {
            wasm,
            input,
            program,
            measured,
        }
    }

    fn measures(&self, routine: &Routine) -> bool {
        self.measured
            .is_none_or(|names| names.contains(&routine.name.as_str()))
    }
}

impl Workload {
    pub(crate) fn suite() -> Self {
        let modules =
            suite().map(|k| Module::new(k.wasm.to_vec(), k.inputs[0].to_owned(), Some(k.routines)));
        Self {
            name: "suite",
            modules: modules.collect(),
            under_wasmi: |wasm, input| host::under_wasmi(wasm, input).1,
            folder: Folder::new(),
            flags: "",
        }
    }

    pub(crate) fn lua() -> Self {
        let (folder, _) = built("lua");
        folder.write("script.lua", LUA_SCRIPT);
        // Once is so short that starting up would be most of the time.
        let input = format!("for _ = 1, 20 do\n{LUA_SCRIPT}end\n");
        Self {
            name: "Lua",
            modules: vec![Module::new(
                std::fs::read(folder.path("lua.wasm")).unwrap(),
                input,
                None,
            )],
            under_wasmi: |wasm, input| wasi_host::under_wasmi(wasm, input).1,
            folder,
            flags: "--input script.lua --all-routines --programs lua.wasm",
        }
    }

    pub(crate) fn routines(&self) -> impl Iterator<Item = &Routine> {
        let modules = self.modules.iter();
        modules.flat_map(|module| {
            module
                .program
                .routines
                .values()
                .filter(|r| module.measures(r))
        })
    }
}
