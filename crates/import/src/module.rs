//! A program with its exports, any of which can be made its start.

use spillway_ir::text::parse_constant;
use spillway_ir::{Block, Builtin, Op, Opcode, Program, Routine, RoutineId, Type};

use crate::names;

/// What WASI's libc runs at exit. It flushes stdout.
pub const FINALISER: &str = "__wasm_call_dtors";

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub program: Program,
    pub(crate) exports: Vec<(String, RoutineId)>,
    /// What must run before any export.
    pub(crate) initialisers: Vec<RoutineId>,
}

/// A routine, and the bits of its arguments.
#[derive(Clone, Debug)]
pub struct Call {
    pub routine: RoutineId,
    pub arguments: Vec<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum InvokeError {
    #[error("`{name}` takes {expected} arguments ({types}), but --invoke gives {found}")]
    Arity {
        name: String,
        expected: usize,
        types: String,
        found: usize,
    },
    #[error("the argument `{text}` of `{name}` is not an {ty}")]
    Argument {
        name: String,
        text: String,
        ty: Type,
    },
}

impl From<Program> for Module {
    fn from(program: Program) -> Self {
        Self {
            program,
            ..Self::default()
        }
    }
}

impl Module {
    /// What can be invoked: the exports, then every routine by its own name.
    pub fn callable(&self) -> impl Iterator<Item = (&str, RoutineId)> {
        let exports = self.exports.iter().map(|(name, id)| (name.as_str(), *id));
        let routines = self.program.routines.iter();
        exports.chain(routines.map(|(id, routine)| (routine.name.as_str(), id)))
    }

    pub fn find(&self, name: &str) -> Option<RoutineId> {
        let named = self
            .callable()
            .find_map(|(known, id)| (known == name).then_some(id));
        // A Fortran routine also goes by f2c's name. An entry shares that with its body, which has more.
        let aliases = |id: &RoutineId| &self.program.aliases[*id];
        let is_known =
            |id: &RoutineId| name.ends_with('_') && aliases(id).iter().any(|alias| alias == name);
        let known = self.program.routines.keys().filter(is_known);
        named.or_else(|| known.min_by_key(|id| aliases(id).len()))
    }

    pub fn call(&self, routine: RoutineId, texts: &[String]) -> Result<Call, InvokeError> {
        let callee = &self.program.routines[routine];
        let types = Vec::from_iter(callee.parameters().iter().map(|operand| operand.ty));
        let arguments = parse_arguments(&callee.name, &types, texts)?;
        Ok(Call { routine, arguments })
    }

    /// The program with a new start routine, which makes the calls and then prints each result.
    pub fn invoke(self, calls: &[Call]) -> Program {
        let mut program = self.program;
        let mut driver = Routine::new("invoke", Vec::new());
        let mut ops = vec![Op::new(Opcode::Enter, &[], &[])];
        let initialisers = self.initialisers.iter();
        ops.extend(initialisers.map(|&routine| Op::new(Opcode::Call(routine), &[], &[])));
        let mut results = Vec::new();
        for call in calls {
            let callee = &program.routines[call.routine];
            let mut op = Op::new(Opcode::Call(call.routine), &[], &[]);
            for (parameter, &bits) in callee.parameters().iter().zip(&call.arguments) {
                let argument = driver.fresh(parameter.ty);
                ops.push(Op::constant(bits, argument));
                op.uses.push(argument);
            }
            op.defs = callee.results.iter().map(|&ty| driver.fresh(ty)).collect();
            results.extend_from_slice(&op.defs);
            ops.push(op);
        }
        let finaliser = program.routine_named(FINALISER).filter(|&id| {
            let routine = &program.routines[id];
            routine.parameters().is_empty() && routine.results.is_empty()
        });
        ops.extend(finaliser.map(|id| Op::new(Opcode::Call(id), &[], &[])));
        let print = |result| Op::new(Opcode::Builtin(Builtin::Write), &[result], &[]);
        ops.extend(results.into_iter().map(print));
        ops.push(Op::new(Opcode::Return, &[], &[]));
        driver.blocks.push(Block {
            ops,
            ..Block::default()
        });
        driver.stamp();
        let driver = program.routines.push(driver);
        program.start = Some(driver);
        if !program.library.is_empty() {
            program.library.insert(driver);
        }
        names::make_unique(&mut program);
        program
    }
}

/// Reads the arguments of the routine `name`, which are written as in ILOC.
pub fn parse_arguments(
    name: &str,
    types: &[Type],
    texts: &[String],
) -> Result<Vec<u64>, InvokeError> {
    if texts.len() != types.len() {
        return Err(InvokeError::Arity {
            name: name.to_owned(),
            expected: types.len(),
            types: Vec::from_iter(types.iter().map(|ty| ty.name())).join(", "),
            found: texts.len(),
        });
    }
    let arguments = texts.iter().zip(types).map(|(text, &ty)| {
        parse_constant(text, ty).ok_or_else(|| InvokeError::Argument {
            name: name.to_owned(),
            text: text.clone(),
            ty,
        })
    });
    arguments.collect()
}
