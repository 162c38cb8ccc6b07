//! Lowers routines to flat code.
//!
//! Most operations become one instruction. The rare ones go through scratch cells, so that no
//! instruction has to know of them: half of a pair is read into one or written from one, and an
//! operation that clobbers registers has its uses moved to safety first.

mod calls;
mod ticks;

use rustc_hash::FxHashMap;
use spillway_ir::{
    Access, BinaryOp, Class, EntityRef, Machine, Op, Opcode, Operand, PerClass, Place, Program,
    RegSet, Routine, RoutineId, Type, UnaryOp,
};

use crate::code::{Cell, Code, Entry, Instr, JumpTable, Signature, Transfer, Value};
use crate::execute::STRAIGHT_IN_A_CHAIN;
use crate::frame::{Layout, Location, POISON, shared_cells};
use crate::tally::exit_count;
use crate::{RunError, work};

type Signatures = FxHashMap<(Vec<Type>, Vec<Type>), Signature>;

pub(crate) fn lower(program: &Program, is_timed: bool) -> Result<Code, RunError> {
    let (mut code, mut signatures) = (Code::default(), Signatures::default());
    code.shared = shared_cells(program.machine.as_ref())[Class::Float];
    for (id, routine) in &program.routines {
        let name = || routine.name.clone();
        if routine.ops().any(|op| op.opcode.is_opaque()) {
            return Err(RunError::Opaque { routine: name() });
        }
        let mut operands = routine.operands();
        let has_registers = operands.any(|operand| matches!(operand.place, Place::Register(_)));
        if has_registers && program.machine.is_none() {
            return Err(RunError::NoMachine { routine: name() });
        }
        let machine = program
            .machine
            .as_ref()
            .filter(|_| has_registers || code.shared > 0);
        let lowering = Lowering {
            code: &mut code,
            signatures: &mut signatures,
            machine,
            layout: Layout::new(routine, machine),
            parameters: Vec::new(),
            scratch_in_use: 0,
            work: 0,
        };
        let entry = lowering.routine(routine, is_timed.then_some(id));
        code.entries
            .push(entry.ok_or_else(|| RunError::Malformed { routine: name() })?);
    }
    Ok(code)
}

/// Lowers one routine. Its methods give `None` for what the verifier would have rejected.
struct Lowering<'a> {
    code: &'a mut Code,
    signatures: &'a mut Signatures,
    /// Only if the routine has machine registers, or shares them.
    machine: Option<&'a Machine>,
    layout: Layout,
    parameters: Vec<Value>,
    scratch_in_use: usize,
    /// Of the block so far, since its last call.
    work: u32,
}

impl Lowering<'_> {
    /// Its cycles are counted under the id `timed`, if there is one.
    fn routine(mut self, routine: &Routine, timed: Option<RoutineId>) -> Option<Entry> {
        let first_edge = self.code.targets.len();
        let mut starts = Vec::with_capacity(routine.blocks.len());
        let mut position = 0;
        for block in routine.blocks.values() {
            starts.push(self.code.instrs.len() as u32);
            block.ops.last().filter(|op| op.opcode.is_terminator())?;
            let mut paused = self.code.instrs.len();
            self.work = 0;
            for op in &block.ops {
                self.work += work::of(op);
                if self.code.instrs.len() >= paused + STRAIGHT_IN_A_CHAIN {
                    paused = self.code.instrs.len();
                    self.emit(Instr::Pause);
                }
                timed.map_or(Some(()), |id| self.ticks_before(op, id))?;
                self.op(op, block.successors.len() as u32)?;
                timed.inspect(|_| self.ticks_after(op));
                self.code.attribute(position);
                position += 1;
            }
            let targets = block.targets().map(|target| target.index() as u32);
            self.code
                .targets
                .extend(targets.chain([0]).take(exit_count(block)));
        }
        for target in &mut self.code.targets[first_edge..] {
            *target = *starts.get(*target as usize)?;
        }
        let parameter_types = types(routine.parameters());
        Some(Entry {
            pc: *starts.first()? as usize,
            signature: self.signature(parameter_types, routine.results.clone()),
            parameters: self.parameters,
            frame: self.layout.finish(routine),
        })
    }

    fn op(&mut self, op: &Op, successors: u32) -> Option<()> {
        self.scratch_in_use = 0;
        if let Some(demands) = self.convention(op) {
            return self.by_convention(op, &demands);
        }
        let clobbers = self.clobbers(op);
        let is_clobbering = clobbers != PerClass::default();
        let uses = op.uses.iter().map(|&from| self.read(from, is_clobbering));
        let uses = uses.collect::<Option<Vec<_>>>()?;
        if is_clobbering {
            self.poison(clobbers);
        }
        let mut write_backs = Vec::new();
        let defs = op.defs.iter().map(|&to| self.write(to, &mut write_backs));
        let defs = defs.collect::<Option<Vec<_>>>()?;
        match op.opcode {
            Opcode::Enter => self.parameters = defs,
            Opcode::Console(_) | Opcode::End => self.call_or_return(op, uses, defs, Vec::new())?,
            opcode if opcode.takes_slots() => self.call_or_return(op, uses, defs, Vec::new())?,
            opcode if opcode.is_terminator() => self.terminator(opcode, &uses, successors)?,
            opcode => self.computation(opcode, &uses, &defs)?,
        }
        self.code.instrs.append(&mut write_backs);
        Some(())
    }

    fn computation(&mut self, opcode: Opcode, uses: &[Value], defs: &[Value]) -> Option<()> {
        let instr = match (opcode, uses, defs) {
            (Opcode::Const(bits), [], [to]) => Instr::Const { to: to.cell, bits },
            (Opcode::Copy, &[from], [to]) => copy(from, to.cell),
            (Opcode::Unary(op), &[from], &[to]) => unary(op, from, to),
            (Opcode::Binary(op), [left, right], [to]) => {
                Instr::binary(op, left.ty, to.cell, left.cell, right.cell)
            }
            (Opcode::BinaryImm(op, bits), &[left], [to]) => self.immediate(op, left, bits, to.cell),
            (Opcode::Load(access, offset), [address, index @ ..], &[to]) => {
                let transfer = self.transfer(access, to, (*address, index.first(), offset));
                self.load(access, transfer, to);
                return Some(());
            }
            (Opcode::Reread(offset), [], &[to]) => {
                let (value, address) = (to.cell, self.constant(0));
                self.load(
                    Access::Whole,
                    Transfer {
                        value,
                        address,
                        offset,
                    },
                    to,
                );
                return Some(());
            }
            (Opcode::Store(access, offset), &[value, address], []) => {
                let transfer = self.transfer(access, value, (address, None, offset));
                match access.bytes(value.ty) {
                    _ if access == Access::Word => Instr::StoreWord(transfer),
                    1 => Instr::Store8(transfer),
                    2 => Instr::Store16(transfer),
                    4 => Instr::Store32(transfer),
                    _ => Instr::Store64(transfer),
                }
            }
            (Opcode::GetGlobal(global), [], &[Value { cell: to, .. }]) => {
                Instr::GetGlobal { to, global }
            }
            (Opcode::SetGlobal(global), &[Value { cell: from, .. }], []) => {
                Instr::SetGlobal { from, global }
            }
            _ => return None,
        };
        self.emit(instr);
        Some(())
    }

    fn immediate(&mut self, op: BinaryOp, left: Value, bits: u64, to: Cell) -> Instr {
        let specialised = Instr::immediate(op, to, left.cell, bits as u32);
        specialised
            .filter(|_| left.ty == Type::I32)
            .unwrap_or_else(|| {
                let right = self.constant(bits);
                Instr::binary(op, left.ty, to, left.cell, right)
            })
    }

    /// An address that wraps is added up first, since a transfer's own offset does not wrap.
    fn transfer(
        &mut self,
        access: Access,
        value: Value,
        (base, index, mut offset): (Value, Option<&Value>, u32),
    ) -> Transfer {
        let mut address = base.cell;
        if let Some(&Value { cell: right, .. }) = index {
            address = self.staged(|to| Instr::AddI32 {
                to,
                left: address,
                right,
            });
        } else if access.wraps() && offset != 0 {
            let right = std::mem::take(&mut offset);
            address = self.staged(|to| Instr::AddImm {
                to,
                left: address,
                right,
            });
        }
        Transfer {
            value: value.cell,
            address,
            offset,
        }
    }

    fn load(&mut self, access: Access, transfer: Transfer, to: Value) {
        self.emit(match access.bytes(to.ty) {
            _ if access == Access::Word => Instr::LoadWord(transfer),
            1 => Instr::Load8(transfer),
            2 => Instr::Load16(transfer),
            4 => Instr::Load32(transfer),
            _ => Instr::Load64(transfer),
        });
        match access {
            Access::S8 | Access::Char => self.emit(unary(UnaryOp::Extend8, to, to)),
            Access::S16 => self.emit(unary(UnaryOp::Extend16, to, to)),
            Access::S32 if to.ty == Type::I64 => self.emit(unary(UnaryOp::Extend32, to, to)),
            _ => {}
        }
    }

    fn terminator(&mut self, opcode: Opcode, uses: &[Value], successors: u32) -> Option<()> {
        let edge = self.code.targets.len() as u32;
        let instr = match (opcode, uses, successors) {
            (Opcode::Jump | Opcode::Fall, [], 1) => Instr::Jump { edge },
            (Opcode::Branch, [condition], 2) => Instr::Branch {
                edge,
                condition: condition.cell,
            },
            (Opcode::Table, [index], 1..) => {
                self.code.tables.push(JumpTable {
                    first_edge: edge,
                    last_index: successors - 1,
                });
                Instr::Table {
                    table: self.code.tables.len() as u32 - 1,
                    index: index.cell,
                }
            }
            (Opcode::Trap, [], 0) => Instr::Trap,
            _ => return None,
        };
        self.emit(instr);
        Some(())
    }

    fn clobbers(&self, op: &Op) -> PerClass<RegSet> {
        let is_virtual = op.operands().any(|operand| operand.vreg().is_some());
        // The parameters are in place before the entry runs, and nothing else is live there.
        let machine = self
            .machine
            .filter(|_| !is_virtual && op.opcode != Opcode::Enter);
        machine.map_or(PerClass::default(), |machine| machine.clobbers(op))
    }

    fn poison(&mut self, clobbers: PerClass<RegSet>) {
        let from = self.constant(POISON);
        for class in Class::ALL {
            for reg in clobbers[class].iter() {
                let instr = match self.layout.register(class, reg) {
                    Location::Whole(to) => Instr::Copy64 { to, from },
                    Location::Half { cell: to, shift } => Instr::SetHalf { to, from, shift },
                };
                self.emit(instr);
            }
        }
    }

    /// The cell from which an instruction can read the operand.
    fn read(&mut self, Operand { place, ty }: Operand, to_scratch: bool) -> Option<Value> {
        let cell = match self.layout.locate(place, ty)? {
            Location::Whole(cell) if !to_scratch => cell,
            Location::Whole(cell) => self.staged(|to| copy(Value { cell, ty }, to)),
            Location::Half { cell: from, shift } => {
                self.staged(|to| Instr::GetHalf { to, from, shift })
            }
        };
        Some(Value { cell, ty })
    }

    /// The cell to which an instruction can write the operand, if `write_backs` follow it.
    fn write(&mut self, operand: Operand, write_backs: &mut Vec<Instr>) -> Option<Value> {
        let Operand { place, ty } = operand;
        let cell = match self.layout.locate(place, ty)? {
            Location::Whole(cell) => cell,
            Location::Half { cell: to, shift } => {
                let from = self.scratch();
                write_backs.push(Instr::SetHalf { to, from, shift });
                from
            }
        };
        Some(Value { cell, ty })
    }

    fn constant(&mut self, bits: u64) -> Cell {
        self.staged(|to| Instr::Const { to, bits })
    }

    /// Fills a scratch cell.
    fn staged(&mut self, fill: impl FnOnce(Cell) -> Instr) -> Cell {
        let cell = self.scratch();
        self.emit(fill(cell));
        cell
    }

    fn scratch(&mut self) -> Cell {
        self.scratch_in_use += 1;
        self.layout.scratch(self.scratch_in_use)
    }

    fn signature(&mut self, parameters: Vec<Type>, results: Vec<Type>) -> Signature {
        let next = Signature(self.signatures.len() as u32);
        *self.signatures.entry((parameters, results)).or_insert(next)
    }

    fn emit(&mut self, instr: Instr) {
        self.code.instrs.push(instr);
    }
}

fn types(values: &[Operand]) -> Vec<Type> {
    values.iter().map(|value| value.ty).collect()
}

fn copy(Value { cell: from, ty }: Value, to: Cell) -> Instr {
    match ty.bytes() {
        4 => Instr::Copy32 { to, from },
        _ => Instr::Copy64 { to, from },
    }
}

fn unary(op: UnaryOp, from: Value, to: Value) -> Instr {
    Instr::Unary {
        op,
        from_ty: from.ty,
        to_ty: to.ty,
        to: to.cell,
        from: from.cell,
    }
}
