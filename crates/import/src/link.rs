//! Puts the program together: the module's own routines, then those that it needs made.

use rustc_hash::FxHashMap;
use spillway_ir::{
    Block, Builtin, Op, Opcode, Operand, PrimaryMap, Program, Routine, RoutineId, Type,
};

use crate::sections::Sections;
use crate::translate::{Locals, translate};
use crate::{ImportError, Module, names, tail_calls};

/// The routines are not yet stamped. `translated` is told of the locals of each body.
pub(crate) fn link(
    sections: Sections,
    mut translated: impl FnMut(RoutineId, Locals),
) -> Result<Module, ImportError> {
    let mut linker = Linker {
        sections: &sections,
        routines: PrimaryMap::new(),
        thunks: FxHashMap::default(),
    };
    let imports = sections.functions.len() - sections.bodies.len();
    let mut tail_calls = Vec::new();
    for (function, body) in (imports as u32..).zip(&sections.bodies) {
        let (routine, blocks, locals) =
            translate(&sections, linker.declare(function), function, body)?;
        let id = linker.routines.push(routine);
        translated(id, locals);
        tail_calls.push((id, blocks));
    }
    let entries = sections.table.iter();
    let table = entries.map(|entry| entry.map(|function| linker.routine(function)));
    let (table, start) = (table.collect(), linker.start());
    let exports = (sections.exports.iter())
        .map(|&(name, function)| (name.to_owned(), linker.routine(function)));
    let exports = exports.collect();
    let initialisers = sections
        .start
        .into_iter()
        .chain(sections.entry_point("_initialize"));
    let initialisers =
        initialisers.filter(|&function| sections.signature(function).results.is_empty());
    let initialisers = initialisers
        .map(|function| linker.routine(function))
        .collect();
    let mut program = Program {
        table,
        start,
        routines: linker.routines,
        memory: sections.memory,
        globals: sections.globals,
        strings: sections.strings,
        ..Program::default()
    };
    names::restore_main(&mut program);
    names::alias_derived(&mut program);
    tail_calls::bound_stack(&mut program, &tail_calls);
    names::settle(&mut program, sections.owners.as_deref());
    Ok(Module {
        program,
        exports,
        initialisers,
    })
}

struct Linker<'a> {
    sections: &'a Sections<'a>,
    routines: PrimaryMap<RoutineId, Routine>,
    thunks: FxHashMap<u32, RoutineId>,
}

impl Linker<'_> {
    /// A routine for the function, with no blocks yet.
    fn declare(&self, function: u32) -> Routine {
        let name = self.sections.functions[function as usize].name;
        let name = names::of_function(function, name);
        Routine::new(name, self.sections.signature(function).results.clone())
    }

    /// An import is an operation, so it needs a thunk to be a routine.
    fn routine(&mut self, function: u32) -> RoutineId {
        if let Opcode::Call(routine) = self.sections.functions[function as usize].opcode {
            return routine;
        }
        if let Some(&thunk) = self.thunks.get(&function) {
            return thunk;
        }
        let thunk = self.wrapper(self.declare(function), &[function], None);
        self.thunks.insert(function, thunk);
        thunk
    }

    fn start(&mut self) -> Option<RoutineId> {
        let sections = self.sections;
        let start = sections.entry_point("_start");
        let main = sections.entry_point("main").filter(|_| start.is_none());
        let exits = main.is_some_and(|main| sections.signature(main).results == [Type::I32]);
        let starts: Vec<u32> = [sections.start, start, main]
            .into_iter()
            .flatten()
            .collect();
        match starts[..] {
            [] => None,
            [function] if !exits => Some(self.routine(function)),
            [.., last] => {
                let routine = Routine::new("start", sections.signature(last).results.clone());
                Some(self.wrapper(routine, &starts, exits.then_some(Builtin::Exit)))
            }
        }
    }

    /// Makes `routine` call each function with its own parameters, and return the last's results,
    /// after handing them to `then`.
    fn wrapper(
        &mut self,
        mut routine: Routine,
        functions: &[u32],
        then: Option<Builtin>,
    ) -> RoutineId {
        let mut fresh = |types: &[Type]| -> Vec<Operand> {
            types.iter().map(|&ty| routine.fresh(ty)).collect()
        };
        let parameters = fresh(&self.sections.signature(functions[0]).parameters);
        let (mut block, mut results) = (Block::default(), Vec::new());
        block.ops.push(Op::new(Opcode::Enter, &[], &parameters));
        for &function in functions {
            let opcode = self.sections.functions[function as usize].opcode;
            results = fresh(&self.sections.signature(function).results);
            block.ops.push(Op::new(opcode, &parameters, &results));
        }
        block
            .ops
            .extend(then.map(|builtin| Op::new(Opcode::Builtin(builtin), &results, &[])));
        block.ops.push(Op::new(Opcode::Return, &results, &[]));
        routine.blocks.push(block);
        self.routines.push(routine)
    }
}
