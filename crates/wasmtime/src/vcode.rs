//! A copy of the function that Cranelift gives regalloc2, which outlives the compilation.

use std::ops::Range;

use regalloc2::{Block, Function, Inst, InstRange, Operand, PRegSet, RegClass, VReg};

#[derive(Debug, PartialEq)]
pub(crate) struct VCode {
    blocks: Vec<BlockData>,
    instructions: Vec<Instruction>,
    operands: Vec<Operand>,
    entry: Block,
    values: usize,
    /// Of the integer and the float class.
    slot_sizes: [usize; 2],
}

#[derive(Debug, PartialEq)]
struct BlockData {
    first: Inst,
    end: Inst,
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    parameters: Vec<VReg>,
    /// For each successor.
    arguments: Vec<Vec<VReg>>,
}

#[derive(Debug, PartialEq)]
struct Instruction {
    operands: Range<usize>,
    clobbers: PRegSet,
    is_branch: bool,
    is_return: bool,
}

impl VCode {
    pub(crate) fn new(function: &(impl Function + ?Sized)) -> Self {
        let block = |id: Block| {
            let (range, successors) = (function.block_insns(id), function.block_succs(id));
            let arguments = |nth| function.branch_blockparams(id, range.last(), nth).to_vec();
            BlockData {
                first: range.first(),
                end: range.last().next(),
                successors: successors.to_vec(),
                predecessors: function.block_preds(id).to_vec(),
                parameters: function.block_params(id).to_vec(),
                arguments: (0..successors.len()).map(arguments).collect(),
            }
        };
        let mut operands = Vec::new();
        let instructions = (0..function.num_insts()).map(Inst::new).map(|inst| {
            let first = operands.len();
            operands.extend_from_slice(function.inst_operands(inst));
            Instruction {
                operands: first..operands.len(),
                clobbers: function.inst_clobbers(inst),
                is_branch: function.is_branch(inst),
                is_return: function.is_ret(inst),
            }
        });
        Self {
            blocks: (0..function.num_blocks())
                .map(Block::new)
                .map(block)
                .collect(),
            instructions: instructions.collect(),
            operands,
            entry: function.entry_block(),
            values: function.num_vregs(),
            slot_sizes: [RegClass::Int, RegClass::Float]
                .map(|class| function.spillslot_size(class)),
        }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        (0..self.blocks.len()).map(Block::new)
    }

    pub(crate) fn first_instruction(&self, block: Block) -> Inst {
        self.blocks[block.index()].first
    }

    /// Whether the block ends by going on to its one successor, and does nothing else there.
    pub(crate) fn ends_in_jump(&self, block: Block) -> bool {
        let last = self.block_insns(block).last();
        self.block_succs(block).len() == 1
            && self.inst_operands(last).is_empty()
            && self.inst_clobbers(last) == PRegSet::empty()
    }
}

impl Function for VCode {
    fn num_insts(&self) -> usize {
        self.instructions.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        self.entry
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let data = &self.blocks[block.index()];
        InstRange::new(data.first, data.end)
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_ret(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].is_return
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.instructions[inst.index()].is_branch
    }

    fn branch_blockparams(&self, block: Block, _: Inst, successor: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments[successor]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.operands[self.instructions[inst.index()].operands.clone()]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.instructions[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        self.slot_sizes[usize::from(class != RegClass::Int)]
    }

    /// As Cranelift's own says.
    fn allow_multiple_vreg_defs(&self) -> bool {
        true
    }
}
