//! Expressions: the operations whose one result depends only on their operands and on memory.
//! Value numbering and lazy code motion both hash them.

use smallvec::SmallVec;
use spillway_ir::analysis::ssa::Ssa;
use spillway_ir::{BlockId, Op, Opcode, SecondaryMap, Type, VReg};

/// A place in a block: 0 for its head, where the φs are, and then one for each operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub(super) block: BlockId,
    pub(super) position: usize,
}

impl Position {
    pub(super) fn head(block: BlockId) -> Self {
        Self { block, position: 0 }
    }
}

/// A block's operations with their sites.
pub(super) fn sited_ops<'a>(
    ssa: &'a Ssa,
    block: BlockId,
) -> impl Iterator<Item = (Position, &'a Op)> {
    let sites = (1..).map(move |position| Position { block, position });
    sites.zip(&ssa.routine.blocks[block].ops)
}

/// Equal expressions have equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Expression {
    pub(super) opcode: Opcode,
    pub(super) ty: Type,
    pub(super) operands: SmallVec<[VReg; 2]>,
    /// For an expression that reads memory or a global, where their state last changed.
    pub(super) memory: Option<Position>,
}

impl Expression {
    /// The result of an operation that computes an expression.
    pub(super) fn result(op: &Op) -> Option<VReg> {
        use Opcode::*;
        let computes = matches!(
            op.opcode,
            Const(_) | Unary(_) | Binary(_) | BinaryImm(..) | Load(..) | GetGlobal(_)
        );
        let result = op.defined_vregs().next();
        result.filter(|_| computes && op.constraints.is_none())
    }

    /// What such an operation computes, with its operands renamed and in a canonical order.
    pub(super) fn new(op: &Op, memory: &MemoryStates, name: impl Fn(VReg) -> VReg) -> Self {
        let mut expression = Self {
            opcode: op.opcode,
            ty: op.defs[0].ty,
            operands: op.used_vregs().map(name).collect(),
            memory: op.defined_vregs().find_map(|result| memory.0[result]),
        };
        if let Opcode::Binary(binary) = op.opcode
            && let Some(swapped) = binary.swapped()
            && expression.operands[0] > expression.operands[1]
        {
            expression.opcode = Opcode::Binary(swapped);
            expression.operands.reverse();
        }
        expression
    }
}

/// Memory and the globals as one SSA variable, which every store and call redefines. For the result
/// of each read, the site of the definition that reaches it.
pub(super) struct MemoryStates(SecondaryMap<VReg, Option<Position>>);

impl MemoryStates {
    pub(super) fn new(ssa: &Ssa) -> Self {
        let writes = |op: &Op| op.effects().writes;
        let mut writers = ssa.cfg.order().to_vec();
        writers.retain(|&block| ssa.routine.blocks[block].ops.iter().any(writes));
        let mut has_phi = SecondaryMap::<BlockId, bool>::new();
        let place = |join| has_phi[join] = true;
        ssa.frontiers.search().iterate(&writers, |_| true, place);

        let mut states = SecondaryMap::new();
        let mut at_end = SecondaryMap::<BlockId, Option<Position>>::new();
        for &block in ssa.cfg.order() {
            let parent = ssa.dominators.parent(block).filter(|_| !has_phi[block]);
            let mut state = parent.map_or(Some(Position::head(block)), |parent| at_end[parent]);
            for (site, op) in sited_ops(ssa, block) {
                if writes(op) {
                    state = Some(site);
                } else if let Some(result) = Expression::result(op).filter(|_| op.effects().reads) {
                    states[result] = state;
                }
            }
            at_end[block] = state;
        }
        Self(states)
    }
}
