//! What spilling and assignment both read: the order of the code, its costs, and one class's registers.

use spillway_ir::{
    Block, BlockId, Class, Edge, EntityRef, Machine, PrimaryMap, RegSet, Routine, SecondaryMap,
    Type, VReg,
};

use super::options::Options;
use super::prices::Prices;
use crate::heuristic::{Features, Scorer};
use crate::shared::flow::{Flow, Frequencies, Weight};
use crate::shared::spill::Homes;

/// Blocks lie in the order of the flow. Each has a point at its head, and then two for each operation.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// Operations are numbered in the same order.
    pub(super) first_op: u32,
    pub(super) end_op: u32,
    pub(super) head: u32,
    pub(super) end: u32,
    pub(super) frequency: Weight,
    /// Whether code on some edge into the block would need a jump, and on some edge out of it.
    pub(super) has_critical_entry: bool,
    pub(super) has_critical_exit: bool,
}

pub(super) struct Context<'a> {
    pub(super) machine: Machine,
    pub(super) flow: Flow,
    pub(super) frequencies: &'a Frequencies,
    pub(super) prices: Prices,
    pub(super) options: &'a Options,
    /// It chooses what is evicted, in the place of Belady's rule.
    pub(super) scorer: Option<&'a Scorer<'a>>,
    /// What the scorer reads of the code, found before assignment renames any variable.
    pub(super) features: SecondaryMap<VReg, Features>,
    pub(super) homes: Homes,
    pub(super) extents: PrimaryMap<BlockId, Extent>,
    pub(super) points: u32,
    /// By block, whether some path from it returns.
    pub(super) returning: Vec<bool>,
    /// Whether saves and restores may go anywhere. If not, the clean-up adds them.
    pub(super) shrink_wraps: bool,
}

/// Gives the number of points too.
pub(super) fn extents(
    routine: &Routine,
    flow: &Flow,
    frequencies: &Frequencies,
) -> (PrimaryMap<BlockId, Extent>, u32) {
    let mut extents = PrimaryMap::<BlockId, _>::from(vec![Extent::default(); routine.blocks.len()]);
    let (mut ops, mut points) = (0, 0);
    for &id in &flow.order {
        let (block, extent) = (&routine.blocks[id], &mut extents[id]);
        (extent.first_op, extent.head) = (ops, points);
        ops += block.ops.len() as u32;
        points += 1 + 2 * block.ops.len() as u32;
        (extent.end_op, extent.end, extent.frequency) = (ops, points, frequencies.block(block));
        for edge in block
            .successors
            .iter()
            .filter(|edge| flow.is_critical(block, edge))
        {
            extents[id].has_critical_exit = true;
            extents[edge.target].has_critical_entry = true;
        }
    }
    (extents, points)
}

impl Context<'_> {
    /// The part of a jump that each transfer on the edge pays for.
    #[inline]
    pub(super) fn jump_share(&self, block: &Block, edge: &Edge) -> Weight {
        match self.flow.is_critical(block, edge) {
            true => self.prices.jump * Weight::from(self.options.jump_percent) / 100,
            false => 0,
        }
    }
}

/// One class's registers, as a routine can use them.
pub(super) struct RegisterFile {
    pub(super) class: Class,
    /// Where every value takes a pair, the first of each.
    pub(super) all: RegSet,
    /// Whether some values take a pair, and others one register.
    pub(super) is_mixed: bool,
    /// By variable, how many of `all` it takes. That is 0 in the other class.
    widths: Vec<u8>,
}

impl RegisterFile {
    /// `None` if the routine has no such value.
    pub(super) fn new(routine: &Routine, machine: &Machine, class: Class) -> Option<Self> {
        let has = |width| {
            routine
                .vregs
                .values()
                .any(|&ty| ty.class() == class && machine.width(ty) == width)
        };
        let (has_singles, has_pairs) = (has(1), machine.widest(class) == 2 && has(2));
        let (whole, is_mixed) = (machine.allocatable(class), has_singles && has_pairs);
        let all = match (has_singles, has_pairs) {
            (false, false) => return None,
            (true, false) => whole,
            (false, true) => whole.starts(2),
            (true, true) => whole
                .starts(2)
                .iter()
                .fold(RegSet::EMPTY, |all, reg| all | RegSet::span(reg, 2)),
        };
        let width = |&ty: &Type| match ty.class() == class {
            true if is_mixed => machine.width(ty) as u8,
            is_member => u8::from(is_member),
        };
        Some(Self {
            class,
            all,
            is_mixed,
            widths: routine.vregs.values().map(width).collect(),
        })
    }

    #[inline]
    pub(super) fn width(&self, variable: VReg) -> u8 {
        self.widths[variable.index()]
    }

    #[inline]
    pub(super) fn has(&self, variable: VReg) -> bool {
        self.width(variable) > 0
    }
}
