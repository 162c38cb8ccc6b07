//! What one program's seed decides for all of its routines.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use spillway_ir::Type;

/// Code within a block.
#[derive(Clone, Copy)]
pub(super) enum Statement {
    Compute,
    Repeat,
    Constant,
    Copy,
    Rotate,
    Load,
    Store,
    Global,
    Call,
    Write,
    Burst,
}

/// Code with blocks of its own.
#[derive(Clone, Copy)]
pub(super) enum Construct {
    Straight,
    If,
    ConstantJoin,
    Switch,
    Loop,
    Tangle,
    EarlyReturn,
}

/// Choices with weights.
pub(super) struct Mix<T>(Vec<T>);

impl<T: Copy> Mix<T> {
    /// Leaves out some choices (never the first) and favours others.
    fn vary(rng: &mut ChaCha8Rng, weights: &[(T, u32)]) -> Self {
        let mut tickets = vec![weights[0].0];
        for &(choice, weight) in weights {
            let scale = [0, 1, 1, 1, 3][rng.random_range(0..5u32) as usize];
            tickets.extend((0..weight * scale).map(|_| choice));
        }
        Self(tickets)
    }

    pub(super) fn tickets(&self) -> &[T] {
        &self.0
    }
}

pub(super) struct Style {
    /// Always includes i32.
    pub(super) types: &'static [Type],
    pub(super) variables: u32,
    pub(super) statements: u32,
    pub(super) block_length: u32,
    pub(super) callees: u32,
    pub(super) max_arguments: u32,
    pub(super) reads_unwritten: bool,
    /// Whether the program may exit or trap.
    pub(super) stops: bool,
    pub(super) statement_mix: Mix<Statement>,
    pub(super) construct_mix: Mix<Construct>,
}

impl Style {
    pub(super) fn draw(rng: &mut ChaCha8Rng) -> Self {
        Self {
            types: match rng.random_range(0..8u32) {
                0 => &[Type::I32],
                1 => &[Type::I32, Type::I64],
                2 | 3 => &[Type::I32, Type::F32, Type::F64, Type::F64],
                _ => &Type::ALL,
            },
            variables: match rng.random_range(0..16u32) {
                0 => rng.random_range(20..48),
                1..6 => rng.random_range(8..20),
                _ => rng.random_range(1..8),
            },
            statements: match rng.random_range(0..40u32) {
                0 => rng.random_range(40..200),
                _ => rng.random_range(4..24),
            },
            block_length: rng.random_range(1..6),
            callees: rng.random_range(0..5u32).saturating_sub(2) + u32::from(rng.random_bool(0.1)),
            max_arguments: if rng.random_bool(0.25) { 22 } else { 4 },
            reads_unwritten: rng.random_bool(0.2),
            stops: rng.random_bool(0.15),
            statement_mix: Mix::vary(rng, &STATEMENTS),
            construct_mix: Mix::vary(rng, &CONSTRUCTS),
        }
    }

    pub(super) fn draw_types(&self, rng: &mut ChaCha8Rng, most: u32) -> Vec<Type> {
        let (count, choices) = (rng.random_range(0..=most), self.types.len() as u32);
        let draw = |_| self.types[rng.random_range(0..choices) as usize];
        (0..count).map(draw).collect()
    }
}

const STATEMENTS: [(Statement, u32); 11] = [
    (Statement::Compute, 12),
    (Statement::Repeat, 4),
    (Statement::Constant, 2),
    (Statement::Copy, 3),
    (Statement::Rotate, 2),
    (Statement::Load, 2),
    (Statement::Store, 2),
    (Statement::Global, 1),
    (Statement::Call, 4),
    (Statement::Write, 3),
    (Statement::Burst, 1),
];

const CONSTRUCTS: [(Construct, u32); 7] = [
    (Construct::Straight, 4),
    (Construct::If, 4),
    (Construct::ConstantJoin, 2),
    (Construct::Switch, 1),
    (Construct::Loop, 6),
    (Construct::Tangle, 3),
    (Construct::EarlyReturn, 1),
];
