//! Makes tail calls from a loop, so that each caller has returned before its callee starts.
//!
//! A tail call leaves its arguments and its callee's number in globals. If the trampoline called
//! its routine, that then returns zeros. Otherwise it starts the trampoline. So routines keep their
//! signatures, and anything may call them as before.
//!
//! ```text
//! f(x):  nested = from_trampoline       trampoline:  loop
//!        from_trampoline = 0                           switch pending
//!        ...                                             0: return r
//!        argument = y; pending = 2                       1: ...
//!        if nested: return 0                             2: pending = 0; from_trampoline = 1
//!        return trampoline()                                r = g(argument)
//! ```
//!
//! A tail call has its caller's result types, so there is one trampoline for each list of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use spillway_ir::{
    Block, BlockId, Global, GlobalId, Op, Opcode, Operand, PrimaryMap, Program, Routine, Type,
};

use super::{Callee, Candidates, TailCall, end_with, take_call, types};

/// The value of [`Globals::pending`] when no tail call is.
const NONE: u64 = 0;

struct Globals {
    /// The number of the case that the trampoline is to call next.
    pending: GlobalId,
    /// Whether the routine that is just starting was called by the trampoline.
    from_trampoline: GlobalId,
    /// By position and type.
    arguments: FxHashMap<(usize, Type), GlobalId>,
}

/// A call that a trampoline can make.
struct Case {
    opcode: Opcode,
    /// The globals that hold its operands.
    operands: Vec<GlobalId>,
}

pub(super) fn reroute(program: &mut Program, calls: &[TailCall], candidates: &Candidates) {
    if calls.is_empty() {
        return;
    }
    let mut globals = Globals {
        pending: new_global(&mut program.globals, Type::I32),
        from_trampoline: new_global(&mut program.globals, Type::I32),
        arguments: FxHashMap::default(),
    };
    let mut by_results: BTreeMap<Vec<Type>, Vec<&TailCall>> = BTreeMap::new();
    for call in calls {
        let results = program.routines[call.caller].results.clone();
        by_results.entry(results).or_default().push(call);
    }
    for (results, calls) in by_results {
        add_trampoline(program, results, &calls, candidates, &mut globals);
    }
}

fn add_trampoline(
    program: &mut Program,
    results: Vec<Type>,
    calls: &[&TailCall],
    candidates: &Candidates,
    globals: &mut Globals,
) {
    let id = program.routines.next_key();
    let (mut cases, mut numbers) = (Vec::new(), FxHashMap::default());
    // Each caller is among them, since its call lies on a cycle.
    let mut callees = BTreeSet::new();
    let mut nested = BTreeMap::new();
    for call in calls {
        let caller = &mut program.routines[call.caller];
        let op = take_call(&mut caller.blocks[call.block]);
        let operands = globals.for_operands(&op.uses, &mut program.globals);
        let stores = op.uses.iter().zip(&operands);
        let mut ops = Vec::from_iter(stores.map(|(&value, &global)| set(global, value)));
        let number = *numbers.entry(&call.callee).or_insert_with(|| {
            match &call.callee {
                Callee::Routine(routine) => callees.extend([*routine]),
                Callee::Indirect(signature) => {
                    callees.extend(candidates[signature].iter().copied())
                }
            }
            cases.push(Case {
                opcode: op.opcode,
                operands,
            });
            cases.len() as u64
        });
        ops.extend(set_constant(caller, globals.pending, number));

        let is_nested = *nested
            .entry(call.caller)
            .or_insert_with(|| caller.fresh(Type::I32));
        let zeros = op.defs.iter().map(|&result| Op::constant(0, result));
        let start = Op::new(Opcode::Call(id), &[], &op.defs);
        let ways = [zeros.collect(), vec![start]].map(|ops| returning(caller, ops, &op.defs));
        let block = &mut caller.blocks[call.block];
        block.ops.extend(ops);
        end_with(block, Op::new(Opcode::Branch, &[is_nested], &[]), &ways);
    }
    // Even one without tail calls clears the flag, which its own callees would misread.
    for callee in callees {
        let routine = &mut program.routines[callee];
        let read = nested
            .get(&callee)
            .map(|&to| get(globals.from_trampoline, to));
        let (clear, entry) = (
            set_constant(routine, globals.from_trampoline, 0),
            routine.entry(),
        );
        routine.blocks[entry]
            .ops
            .splice(1..1, read.into_iter().chain(clear));
    }
    let trampoline = trampoline(results, &cases, globals, &program.globals);
    program.routines.push(trampoline);
}

fn trampoline(
    result_types: Vec<Type>,
    cases: &[Case],
    globals: &Globals,
    declared: &PrimaryMap<GlobalId, Global>,
) -> Routine {
    let mut routine = Routine::new("trampoline", result_types.clone());
    let results = Vec::from_iter(result_types.into_iter().map(|ty| routine.fresh(ty)));
    let [entry, dispatch] = [(); 2].map(|()| routine.blocks.push(Block::default()));
    routine.blocks[entry]
        .ops
        .push(Op::new(Opcode::Enter, &[], &[]));
    end_with(&mut routine.blocks[entry], Op::jump(), &[dispatch]);
    let mut targets = vec![returning(&mut routine, Vec::new(), &results)];
    for case in cases {
        let (mut block, mut operands) = (Block::default(), Vec::new());
        block
            .ops
            .extend(set_constant(&mut routine, globals.pending, NONE));
        block
            .ops
            .extend(set_constant(&mut routine, globals.from_trampoline, 1));
        for &global in &case.operands {
            let operand = routine.fresh(declared[global].ty);
            block.ops.push(get(global, operand));
            operands.push(operand);
        }
        block.ops.push(Op::new(case.opcode, &operands, &results));
        end_with(&mut block, Op::jump(), &[dispatch]);
        targets.push(routine.blocks.push(block));
    }
    let number = routine.fresh(Type::I32);
    let dispatch = &mut routine.blocks[dispatch];
    dispatch.ops.push(get(globals.pending, number));
    end_with(dispatch, Op::new(Opcode::Table, &[number], &[]), &targets);
    routine
}

impl Globals {
    fn for_operands(
        &mut self,
        operands: &[Operand],
        declared: &mut PrimaryMap<GlobalId, Global>,
    ) -> Vec<GlobalId> {
        let global = |(position, ty)| {
            let known = self.arguments.entry((position, ty));
            *known.or_insert_with(|| new_global(declared, ty))
        };
        types(operands)
            .into_iter()
            .enumerate()
            .map(global)
            .collect()
    }
}

fn new_global(declared: &mut PrimaryMap<GlobalId, Global>, ty: Type) -> GlobalId {
    declared.push(Global { ty, initial: 0 })
}

fn get(global: GlobalId, to: Operand) -> Op {
    Op::new(Opcode::GetGlobal(global), &[], &[to])
}

fn set(global: GlobalId, from: Operand) -> Op {
    Op::new(Opcode::SetGlobal(global), &[from], &[])
}

fn set_constant(routine: &mut Routine, global: GlobalId, bits: u64) -> [Op; 2] {
    let value = routine.fresh(Type::I32);
    [Op::constant(bits, value), set(global, value)]
}

/// A new block, which runs `ops` and returns.
fn returning(routine: &mut Routine, mut ops: Vec<Op>, results: &[Operand]) -> BlockId {
    ops.push(Op::new(Opcode::Return, results, &[]));
    routine.blocks.push(Block {
        ops,
        ..Block::default()
    })
}
