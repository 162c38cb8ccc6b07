//! Programs to text. Invalid programs print too, because error messages show them.

use std::fmt;

use rustc_hash::FxHashMap;

use super::VERSION;
use super::literals::{letter, print_constant, print_name, print_string};
use super::mnemonics::mnemonic;
use crate::{
    Access, Block, BlockId, BlockOrigin, Class, Console, Constraint, EdgeId, EntityRef, Immediates,
    Op, OpId, Opcode, Operand, Origin, Place, Program, RegSet, Routine, RoutineId, StringId, Type,
    VReg,
};

const DATA_BYTES_PER_LINE: usize = 32;
const TABLE_ENTRIES_PER_LINE: usize = 8;
/// Where the origins of operations line up, counted from the mnemonic.
const ORIGIN_COLUMN: usize = 36;

/// The program as ILOC.
pub fn print(program: &Program) -> String {
    let mut text = declarations(program).join("\n") + "\n";
    for routine in program.routines.values() {
        text.push('\n');
        text += &print_routine(program, routine);
    }
    text
}

/// One routine, with its virtual registers numbered by first appearance. The program names its
/// callees, and need not contain it.
pub fn print_routine(program: &Program, routine: &Routine) -> String {
    let mut text = format!(".routine {}", print_name(&routine.name));
    text.extend(routine.moves_only.then_some(" moves-only"));
    let results = routine.results.iter().map(Type::to_string);
    push_list(&mut text, " -> ", results);
    text.push('\n');

    let mut numbers = FxHashMap::default();
    for vreg in routine.operands().filter_map(|operand| operand.vreg()) {
        let next = VReg::new(numbers.len());
        numbers.entry(vreg).or_insert(next);
    }
    let printer = Printer {
        program: Some(program),
        numbers,
        annotated: !is_own_origin(routine),
    };
    let label_width = format!("L{}: ", routine.blocks.len().saturating_sub(1)).len();
    for (id, block) in routine.blocks.iter() {
        printer.block(&mut text, id, block, label_width);
    }
    text
}

/// One operation, without targets or origin. A callee appears by number.
pub fn print_op(op: &Op) -> String {
    let printer = Printer::default();
    printer.op(op) + &clobbers(op)
}

/// A part of an operation's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// By its place in [`Op::operands`].
    Operand(usize),
}

/// One operation for marking up, without targets, origin or constraints.
pub fn pieces(program: &Program, op: &Op) -> Vec<Piece> {
    // Names are printed with escapes, so no other NUL can occur.
    let marks = |range: std::ops::Range<usize>| range.map(|at| format!("\0{at}\0")).collect();
    let (uses, all) = (op.uses.len(), op.uses.len() + op.defs.len());
    let printer = Printer {
        program: Some(program),
        ..Printer::default()
    };
    let assembly = match op.opcode {
        Opcode::Opaque(_, text) => program
            .strings
            .get(text)
            .filter(|it| !it.contains(char::is_control)),
        _ => None,
    };
    let (left, right) = (marks(0..uses), marks(uses..all));
    let text = match assembly {
        Some(template) => filled_in(template, op, left, right),
        None => printer.op_with(op, left, right),
    };
    let piece = |(nth, part): (usize, &str)| match part.parse() {
        Ok(at) if nth % 2 == 1 => Piece::Operand(at),
        _ => Piece::Text(part.to_owned()),
    };
    text.split('\0').enumerate().map(piece).collect()
}

/// An opaque operation's text, with operand `n` for each `{n}`. The other operands follow it.
fn filled_in(template: &str, op: &Op, uses: Vec<String>, defs: Vec<String>) -> String {
    let mut text = template.to_owned();
    let ties = op.constraints.iter().flat_map(|all| all.ties());
    let mut met = Vec::new();
    for (used, result) in ties.filter(|&(used, result)| op.uses[used] == op.defs[result]) {
        let result = uses.len() + result;
        text = text.replace(
            &format!("({{{result}}} <- {{{used}}})"),
            &format!("{{{result}}}"),
        );
        met.push(used);
    }
    let mut fill = |first: usize, operands: Vec<String>| {
        let others = (first..).zip(operands).filter(|(nth, operand)| {
            let is_named = text.contains(&format!("{{{nth}}}"));
            text = text.replace(&format!("{{{nth}}}"), operand);
            !is_named && !met.contains(nth)
        });
        Vec::from_iter(others.map(|(_, operand)| operand))
    };
    let (left, right) = (fill(0, uses), fill(op.uses.len(), defs));
    push_list(&mut text, " ", left);
    push_list(&mut text, " => ", right);
    text
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sigil, number) = match self.place {
            Place::Virtual(vreg) => ("", vreg.index()),
            Place::Register(reg) => ("%", reg.index()),
            Place::Slot(slot) => ("@", slot.index()),
        };
        write!(f, "{sigil}{}{number}", letter(self.ty))
    }
}

fn declarations(program: &Program) -> Vec<String> {
    let name = |id| routine_name(Some(program), id);
    let mut lines = vec![format!(".iloc {VERSION}")];
    lines.extend(program.machine.map(|machine| match machine.kind() {
        kind if kind.is_built_in() => format!(".machine {kind} {}", machine.k()),
        kind => format!(
            ".machine {} {}",
            print_string(kind.text().as_bytes()),
            machine.k()
        ),
    }));
    if program.immediates == Immediates::Course {
        lines.push(".immediates course".to_owned());
    }
    let memory = &program.memory;
    match (memory.pages, memory.max_pages, memory.end) {
        (_, _, Some(end)) => lines.push(format!(".memory {end} bytes")),
        (0, None, _) => {}
        (pages, None, _) => lines.push(format!(".memory {pages}")),
        (pages, Some(max), _) => lines.push(format!(".memory {pages} max {max}")),
    }
    let active = (memory.data.iter()).map(|data| (format!(".data {}", data.address), &data.bytes));
    let passive = (memory.passive.iter()).map(|bytes| (".passive".to_owned(), bytes));
    for (directive, bytes) in active.chain(passive) {
        let mut pieces = bytes.chunks(DATA_BYTES_PER_LINE);
        let first = print_string(pieces.next().unwrap_or_default());
        lines.push(format!("{directive} {first}"));
        lines.extend(pieces.map(|piece| format!("    {}", print_string(piece))));
    }
    for (id, global) in program.globals.iter() {
        let initial = print_constant(global.initial, global.ty);
        lines.push(format!(".global {id} {} {initial}", global.ty));
    }
    for entries in program.table.chunks(TABLE_ENTRIES_PER_LINE) {
        let mut line = String::new();
        let names = entries.iter().map(|entry| entry.map_or("-".into(), name));
        push_list(&mut line, ".table ", names);
        lines.push(line);
    }
    lines.extend(program.start.map(|id| format!(".start {}", name(id))));
    for (id, aliases) in program.aliases.iter() {
        let line = |alias: &String| format!(".alias {} {}", name(id), print_name(alias));
        lines.extend(aliases.iter().map(line));
    }
    let library = program.library.iter();
    lines.extend(library.map(|&id| format!(".library {}", name(id))));
    lines
}

fn routine_name(program: Option<&Program>, id: RoutineId) -> String {
    let routine = program.and_then(|program| program.routines.get(id));
    routine.map_or_else(|| id.to_string(), |routine| print_name(&routine.name))
}

/// Whether the origins are those that [`Routine::stamp`] gives, so that the parser can supply them.
fn is_own_origin(routine: &Routine) -> bool {
    let edges = routine.blocks.values().flat_map(|block| &block.successors);
    (routine.blocks.iter()).all(|(id, block)| block.origin == BlockOrigin::Input(id))
        && (routine.ops().zip(0..)).all(|(op, n)| op.origin == Origin::Input(OpId::new(n)))
        && (edges.zip(0..)).all(|(edge, n)| edge.origin == Some(EdgeId::new(n)))
}

/// Adds the items with commas between them, and `opening` before them if there are any.
fn push_list(text: &mut String, opening: &str, items: impl IntoIterator<Item = String>) {
    for (index, item) in items.into_iter().enumerate() {
        *text += if index == 0 { opening } else { ", " };
        *text += &item;
    }
}

#[derive(Default)]
struct Printer<'a> {
    program: Option<&'a Program>,
    /// The printed number of each virtual register, if not its own.
    numbers: FxHashMap<VReg, VReg>,
    annotated: bool,
}

impl Printer<'_> {
    fn block(&self, text: &mut String, id: BlockId, block: &Block, label_width: usize) {
        let mut label = format!("{id}:");
        if self.annotated || block.ops.is_empty() {
            *text += &match block.origin {
                BlockOrigin::New => format!("{id} {{new}}:\n"),
                BlockOrigin::Input(origin) => format!("{id} {{{origin}}}:\n"),
                BlockOrigin::Edge(origin) => format!("{id} {{{origin}}}:\n"),
            };
            label.clear();
        }
        for (index, op) in block.ops.iter().enumerate() {
            let mut line = self.op(op);
            if index + 1 == block.ops.len() {
                let targets = block.successors.iter().map(|edge| match edge.origin {
                    Some(origin) if self.annotated => format!("{} {{{origin}}}", edge.target),
                    _ => edge.target.to_string(),
                });
                push_list(&mut line, " -> ", targets);
            }
            line += &clobbers(op);
            let line = match op.origin {
                Origin::Input(origin) if self.annotated => {
                    format!("{line:ORIGIN_COLUMN$} {{{}}}", origin.index())
                }
                Origin::Inserted(kind, reason) => {
                    let (kind, reason) = (kind.mnemonic(), reason.mnemonic());
                    format!("{line:ORIGIN_COLUMN$} {{{kind} {reason}}}")
                }
                _ => line,
            };
            *text += &format!("{:label_width$}{line}\n", std::mem::take(&mut label));
        }
    }

    fn op(&self, op: &Op) -> String {
        let mut left = Vec::from_iter(
            (op.operands().enumerate()).map(|(nth, &it)| self.operand(it) + &marks(op, nth)),
        );
        let right = left.split_off(op.uses.len());
        self.op_with(op, left, right)
    }

    /// Given the text of its uses, and of its results.
    fn op_with(&self, op: &Op, mut left: Vec<String>, mut right: Vec<String>) -> String {
        let constant = |bits, typed: &[Operand]| {
            print_constant(bits, typed.first().map_or(Type::I64, |operand| operand.ty))
        };
        let offset = |access: Access, offset: u32| match offset {
            0 => None,
            _ if access.wraps() => Some(offset.cast_signed().to_string()),
            _ => Some(offset.to_string()),
        };
        match op.opcode {
            Opcode::Const(bits) => left.push(constant(bits, &op.defs)),
            Opcode::BinaryImm(_, bits) => left.push(constant(bits, &op.uses)),
            Opcode::Load(access, bytes) => left.extend(offset(access, bytes)),
            Opcode::Reread(address) => left.push(address.to_string()),
            Opcode::Store(access, bytes) => {
                right.extend(left.drain(left.len().min(1)..));
                right.extend(offset(access, bytes));
            }
            Opcode::GetGlobal(id) => left.push(id.to_string()),
            Opcode::SetGlobal(id) => right.push(id.to_string()),
            Opcode::Call(id) => left.insert(0, routine_name(self.program, id)),
            Opcode::Host { module, name } => {
                left.splice(0..0, [module, name].map(|id| self.string(id)));
            }
            Opcode::Console(Console::Out(text)) | Opcode::Opaque(_, text) => {
                left.insert(0, self.string(text))
            }
            Opcode::Console(Console::Output(address) | Console::OutputChar(address)) => {
                left.push(address.cast_signed().to_string());
            }
            _ => {}
        }
        let mut text = mnemonic(op).into_owned();
        push_list(&mut text, " ", left);
        push_list(&mut text, " => ", right);
        text
    }

    fn string(&self, id: StringId) -> String {
        let text = self.program.and_then(|program| program.strings.get(id));
        text.map_or_else(|| id.to_string(), print_name)
    }

    fn operand(&self, operand: Operand) -> String {
        let renamed = operand.vreg().and_then(|vreg| self.numbers.get(&vreg));
        renamed
            .map_or(operand, |&vreg| Operand::virt(vreg, operand.ty))
            .to_string()
    }
}

/// The brackets after an operand, if it has any.
fn marks(op: &Op, nth: usize) -> String {
    let Some(all) = &op.constraints else {
        return String::new();
    };
    let place = match all.iter().nth(nth) {
        None | Some(Constraint::Register) => None,
        Some(Constraint::RegisterOrSlot) => Some("any".to_owned()),
        Some(Constraint::Fixed(reg)) => Some(reg.0.to_string()),
        Some(Constraint::Subset(set)) => Some(format!("in {}", runs(set).join(", "))),
        Some(Constraint::Tied(result)) => Some(format!("tied {result}")),
        Some(Constraint::Stack) => Some("stack".to_owned()),
    };
    let timing = if nth < op.uses.len() { "late" } else { "early" };
    match (place, all.is_held_throughout(nth)) {
        (None, false) => String::new(),
        (None, true) => format!("[{timing}]"),
        (Some(place), false) => format!("[{place}]"),
        (Some(place), true) => format!("[{place} {timing}]"),
    }
}

/// The `clobbers` clause, if there is any.
fn clobbers(op: &Op) -> String {
    let Some(all) = &op.constraints else {
        return String::new();
    };
    let file = |class, prefix| {
        let runs = runs(all.clobbers[class]).into_iter();
        runs.map(move |run| format!("{prefix}{run}"))
    };
    let mut text = String::new();
    let registers = file(Class::Int, "%r").chain(file(Class::Float, "%f"));
    push_list(&mut text, " clobbers ", registers);
    // Constraints that demand nothing would otherwise leave no trace.
    if text.is_empty() && !all.marks_an_operand() {
        text += " clobbers none";
    }
    text
}

/// The set as `3` and `5-7`.
fn runs(set: RegSet) -> Vec<String> {
    let members: Vec<_> = set.iter().map(|reg| reg.0).collect();
    let print = |run: &[u8]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    members.chunk_by(|a, b| a + 1 == *b).map(print).collect()
}
