//! regalloc2's answer as code.
//!
//! Its moves have no type, and ours do. A live place holds the same type along every path, so one
//! walk of a spanning tree finds them all.

use regalloc2::{Allocation, Block, Edit, InstOrEdit, Output};
use rustc_hash::FxHashMap;
use spillway_ir::{
    BlockId, Class, EntityRef, Machine, Op, Operand, Place, Reason, Routine, Slot, Type,
};

use super::function::{Function, register};

/// `code` is what `function` describes.
pub(super) fn apply(
    mut code: Routine,
    function: &Function,
    output: &Output,
    machine: &Machine,
) -> Routine {
    let mut writer = Writer {
        machine,
        first_slot: code.slot_count(),
        types: FxHashMap::default(),
        overwritten: Vec::new(),
    };
    let mut visited = vec![false; code.blocks.len()];
    let mut stack: Vec<(BlockId, usize)> = vec![(code.entry(), 0)];
    while let Some((id, writes)) = stack.pop() {
        if std::mem::replace(&mut visited[id.index()], true) {
            continue;
        }
        writer.go_back_to(writes);
        let block = &mut code.blocks[id];
        let mut ops = std::mem::take(&mut block.ops).into_iter();
        for step in output.block_insts_and_edits(function, Block::new(id.index())) {
            block.ops.extend(match step {
                InstOrEdit::Inst(inst) => ops
                    .next()
                    .map(|op| writer.assign(op, output.inst_allocs(inst))),
                InstOrEdit::Edit(&Edit::Move { from, to }) => Some(writer.transfer(from, to)),
            });
        }
        let writes = writer.overwritten.len();
        stack.extend(block.targets().map(|target| (target, writes)));
    }
    code.vregs.clear();
    code
}

struct Writer<'a> {
    machine: &'a Machine,
    /// Those before it are the outgoing area.
    first_slot: usize,
    /// What each place holds at this point of the walk.
    types: FxHashMap<Allocation, Option<Type>>,
    /// What it held before each write on the path here.
    overwritten: Vec<(Allocation, Option<Type>)>,
}

impl Writer<'_> {
    fn go_back_to(&mut self, writes: usize) {
        self.types.extend(self.overwritten.drain(writes..).rev());
    }

    fn write(&mut self, to: Allocation, ty: Type) {
        self.overwritten
            .push((to, self.types.insert(to, Some(ty)).flatten()));
    }

    fn place(&self, allocation: Allocation) -> Place {
        match allocation.as_reg() {
            Some(name) => Place::Register(register(name, self.machine).1),
            None => Place::Slot(Slot::new(self.first_slot + allocation.index())),
        }
    }

    fn assign(&mut self, mut op: Op, allocations: &[Allocation]) -> Op {
        let uses = op.used_vregs().count();
        let operands = op.operands_mut().filter(|it| it.vreg().is_some());
        for (operand, &allocation) in operands.zip(allocations) {
            operand.place = self.place(allocation);
        }
        for (def, &allocation) in op.defs.iter().zip(&allocations[uses..]) {
            self.write(allocation, def.ty);
        }
        op
    }

    fn transfer(&mut self, from: Allocation, to: Allocation) -> Op {
        let name = from.as_reg().or(to.as_reg());
        let class = name.map_or(Class::Int, |name| register(name, self.machine).0);
        let held = self.types.get(&from).copied().flatten();
        // To get a scratch register, it may save one that holds nothing.
        let ty = held
            .filter(|ty| ty.class() == class)
            .unwrap_or(class.widest_type());
        self.write(to, ty);
        let [from, to] = [from, to].map(|end| Operand::new(self.place(end), ty));
        Op::copy(from, to).inserted(Reason::Peer)
    }
}
