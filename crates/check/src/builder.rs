//! Writes routines an operation at a time.

use spillway_ir::{
    BinaryOp, Block, BlockId, Builtin, Edge, Op, Opcode, Operand, Routine, Type, UnaryOp,
};

/// The bits of a whole number in any type.
pub(crate) fn bits_of(number: i64, ty: Type) -> u64 {
    match ty {
        Type::I32 => u64::from(number as u32),
        Type::I64 => number as u64,
        Type::F32 => u64::from((number as f32).to_bits()),
        Type::F64 => (number as f64).to_bits(),
    }
}

/// A routine under construction, and the block that receives its next operation.
pub(crate) struct Builder {
    routine: Routine,
    current: BlockId,
}

impl Builder {
    pub(crate) fn new(name: &str, parameters: &[Type], results: &[Type]) -> Self {
        let mut routine = Routine::new(name, results.to_vec());
        let current = routine.blocks.push(Block::default());
        let parameters: Vec<_> = parameters.iter().map(|&ty| routine.fresh(ty)).collect();
        let mut builder = Self { routine, current };
        builder.emit(Opcode::Enter, &[], &parameters);
        builder
    }

    pub(crate) fn routine(&self) -> &Routine {
        &self.routine
    }

    pub(crate) fn finish(mut self) -> Routine {
        self.routine.stamp();
        self.routine
    }

    pub(crate) fn fresh(&mut self, ty: Type) -> Operand {
        self.routine.fresh(ty)
    }

    pub(crate) fn block(&mut self) -> BlockId {
        self.routine.blocks.push(Block::default())
    }

    pub(crate) fn blocks<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.block())
    }

    pub(crate) fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    pub(crate) fn emit(&mut self, opcode: Opcode, uses: &[Operand], defs: &[Operand]) {
        let ops = &mut self.routine.blocks[self.current].ops;
        ops.push(Op::new(opcode, uses, defs));
    }

    /// Emits an operation whose result is a new register.
    pub(crate) fn value(&mut self, opcode: Opcode, uses: &[Operand], ty: Type) -> Operand {
        let result = self.fresh(ty);
        self.emit(opcode, uses, &[result]);
        result
    }

    pub(crate) fn constant(&mut self, number: i64, ty: Type) -> Operand {
        self.value(Opcode::Const(bits_of(number, ty)), &[], ty)
    }

    /// A new register that holds `left op right`, for integers.
    pub(crate) fn immediate(&mut self, op: BinaryOp, left: Operand, right: i64) -> Operand {
        let ty = if op.is_comparison() {
            Type::I32
        } else {
            left.ty
        };
        self.value(Opcode::BinaryImm(op, bits_of(right, left.ty)), &[left], ty)
    }

    /// The integer as a value of the given type.
    pub(crate) fn convert(&mut self, integer: Operand, ty: Type) -> Operand {
        if integer.ty == ty {
            return integer;
        }
        self.value(Opcode::Unary(UnaryOp::Convert), &[integer], ty)
    }

    pub(crate) fn copy(&mut self, from: Operand, to: Operand) {
        self.emit(Opcode::Copy, &[from], &[to]);
    }

    /// Gives each variable the value of the next, and the last that of the first.
    pub(crate) fn rotate(&mut self, variables: &[Operand]) {
        let (Some(&first), Some(&last)) = (variables.first(), variables.last()) else {
            return;
        };
        let saved = self.value(Opcode::Copy, &[first], first.ty);
        for pair in variables.windows(2) {
            self.copy(pair[1], pair[0]);
        }
        self.copy(saved, last);
    }

    pub(crate) fn write(&mut self, value: Operand) {
        self.emit(Opcode::Builtin(Builtin::Write), &[value], &[]);
    }

    /// Spends one unit of fuel, and gives 1 if any is left, else 0.
    pub(crate) fn burn(&mut self, fuel: Operand) -> Operand {
        let decrement = Opcode::BinaryImm(BinaryOp::Add, bits_of(-1, fuel.ty));
        self.emit(decrement, &[fuel], &[fuel]);
        self.immediate(BinaryOp::Gt, fuel, 0)
    }

    pub(crate) fn terminate(&mut self, opcode: Opcode, uses: &[Operand], targets: &[BlockId]) {
        self.emit(opcode, uses, &[]);
        let edges = targets.iter().copied().map(Edge::to);
        self.routine.blocks[self.current].successors = edges.collect();
    }

    pub(crate) fn jump(&mut self, target: BlockId) {
        self.terminate(Opcode::Jump, &[], &[target]);
    }

    /// Jumps to a block and continues there.
    pub(crate) fn fall_into(&mut self, target: BlockId) {
        self.jump(target);
        self.switch_to(target);
    }

    pub(crate) fn branch(&mut self, condition: Operand, taken: BlockId, other: BlockId) {
        self.terminate(Opcode::Branch, &[condition], &[taken, other]);
    }

    pub(crate) fn ret(&mut self, results: &[Operand]) {
        self.terminate(Opcode::Return, results, &[]);
    }
}
