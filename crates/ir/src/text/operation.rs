//! Parses one operation. Counts and types of operands are left to the verifier.

use rustc_hash::FxHashMap;

use super::literals::{Constant, letter, parse_count, parse_name};
use super::mnemonics::{Mode, RELOAD, SPILL, mnemonic, template};
use super::tokens::{Cursor, Parsed, Token, is_identifier};
use crate::verify::MAX_SLOTS;
use crate::{
    BlockId, BlockOrigin, Console, Constraint, Constraints, EdgeId, GlobalId, Insertion, Machine,
    Op, OpId, Opcode, Operand, Origin, Place, PrimaryMap, Reason, Reg, RegSet, RoutineId, Slot,
    StringId, Strings, Type, VReg,
};

/// Keeps the tables that are indexed by origin small.
const MAX_ORIGIN: u32 = (1 << 24) - 1;
const MAX_REGISTER: u32 = Machine::MAX_REGISTERS - 1;

/// What the whole file declares.
#[derive(Default)]
pub(super) struct Names {
    pub(super) routines: FxHashMap<String, RoutineId>,
    pub(super) globals: FxHashMap<String, GlobalId>,
    /// Gathered as they are met.
    pub(super) strings: Strings,
}

impl Names {
    fn string(&mut self, token: Token) -> Parsed<StringId> {
        Ok(self.strings.intern(&parse_name(token)?))
    }

    pub(super) fn routine(&self, token: Token) -> Parsed<RoutineId> {
        look_up(&self.routines, token, "routine")
    }

    fn global(&self, token: Token) -> Parsed<GlobalId> {
        look_up(&self.globals, token, "global")
    }
}

fn look_up<T: Copy>(names: &FxHashMap<String, T>, token: Token, what: &str) -> Parsed<T> {
    let found = names.get(&parse_name(token)?).copied();
    let remedy = || format!("declare it with `.{what}`");
    found.ok_or_else(|| token.unknown(what, suggestions(names), &remedy()))
}

/// The names to search for a misspelling: none if they are many, since every line may be wrong.
pub(super) fn suggestions<K: AsRef<str>, V>(names: &FxHashMap<K, V>) -> impl Iterator<Item = &str> {
    let few = (names.len() <= 200).then(|| names.keys().map(K::as_ref));
    let short = |name: &&str| name.len() <= 64 && is_identifier(name);
    few.into_iter().flatten().filter(short)
}

/// A routine's virtual registers, by type and by the digits of their number.
#[derive(Default)]
pub(super) struct Registers<'a> {
    numbers: FxHashMap<(Type, &'a str), VReg>,
    pub(super) types: PrimaryMap<VReg, Type>,
}

/// A label that an operation leads to, and the edge's origin.
pub(super) type Target<'a> = (Token<'a>, Option<EdgeId>);

/// Parses the rest of the line.
pub(super) fn parse_operation<'a>(
    cursor: &mut Cursor<'a>,
    names: &mut Names,
    registers: &mut Registers<'a>,
) -> Parsed<(Op, Vec<Target<'a>>)> {
    let word = cursor.take();
    let (opcode, mode) = template(word)?;
    let mut parser = OpParser {
        op: Op::new(opcode, &[], &[]),
        mode,
        constraints: Constraints::default(),
        registers,
    };
    parser.operands(cursor, names)?;
    let OpParser {
        mut op,
        mut constraints,
        ..
    } = parser;
    if (word.is(SPILL) || word.is(RELOAD)) && !word.is(&mnemonic(&op)) {
        let rule = "`spill` goes from a register to a slot, and `reload` back";
        return Err(word.mistake(format!("{rule}; use `{}`", mnemonic(&op))));
    }
    let targets = targets(cursor, op.opcode)?;
    let has_clobbers = cursor.eat("clobbers");
    if has_clobbers && !cursor.eat("none") {
        cursor.list(|cursor| clobber(cursor.take(), &mut constraints))?;
    }
    if has_clobbers || constraints.marks_an_operand() {
        op.constraints = Some(constraints.into());
    }
    if cursor.eat("{") {
        op.origin = op_origin(cursor)?;
        cursor.expect("}")?;
    }
    cursor.finish()?;
    Ok((op, targets))
}

struct OpParser<'a, 'r> {
    op: Op,
    mode: Mode,
    constraints: Constraints,
    registers: &'r mut Registers<'a>,
}

impl<'a> OpParser<'a, '_> {
    /// Reads all that precedes the targets, and fills in the opcode.
    fn operands(&mut self, cursor: &mut Cursor<'a>, names: &mut Names) -> Parsed<()> {
        match self.op.opcode {
            Opcode::Const(_) => {
                let constant = Constant::take(cursor)?;
                cursor.expect("=>")?;
                let ty = self.def(cursor)?;
                self.op.opcode = Opcode::Const(constant.bits(ty)?);
                return Ok(());
            }
            Opcode::BinaryImm(op, _) => {
                let ty = self.used(cursor)?;
                cursor.expect(",")?;
                self.op.opcode = Opcode::BinaryImm(op, Constant::take(cursor)?.bits(ty)?);
            }
            Opcode::Load(access, _) => {
                self.op.opcode = Opcode::Load(access, self.address(cursor, access.wraps())?);
            }
            Opcode::Reread(_) => {
                self.op.opcode =
                    Opcode::Reread(parse_count(cursor.take(), "an address", u32::MAX)?);
            }
            Opcode::Store(access, _) => {
                self.used(cursor)?;
                cursor.expect("=>")?;
                self.op.opcode = Opcode::Store(access, self.address(cursor, access.wraps())?);
            }
            Opcode::GetGlobal(_) => {
                self.op.opcode = Opcode::GetGlobal(names.global(cursor.take())?);
            }
            Opcode::SetGlobal(_) => {
                self.used(cursor)?;
                cursor.expect("=>")?;
                self.op.opcode = Opcode::SetGlobal(names.global(cursor.take())?);
            }
            Opcode::Call(_) => {
                self.op.opcode = Opcode::Call(names.routine(cursor.take())?);
                self.further_uses(cursor)?;
            }
            Opcode::Host { .. } => {
                let module = names.string(cursor.take())?;
                cursor.expect(",")?;
                let name = names.string(cursor.take())?;
                self.op.opcode = Opcode::Host { module, name };
                self.further_uses(cursor)?;
            }
            Opcode::Console(Console::Out(_)) => {
                self.op.opcode = Opcode::Console(Console::Out(names.string(cursor.take())?));
                self.further_uses(cursor)?;
            }
            Opcode::Opaque(kind, _) => {
                self.op.opcode = Opcode::Opaque(kind, names.string(cursor.take())?);
                self.further_uses(cursor)?;
            }
            Opcode::Console(Console::Output(_)) => {
                self.op.opcode = Opcode::Console(Console::Output(match self.mode {
                    Mode::Plain => wrapping_offset(cursor)?,
                    _ => self.address(cursor, true)?,
                }));
            }
            Opcode::Console(Console::OutputChar(_)) => {
                self.op.opcode = Opcode::Console(Console::OutputChar(wrapping_offset(cursor)?));
            }
            Opcode::Jump | Opcode::Fall => {}
            _ if ["", "=>", "->", "{", "clobbers"]
                .iter()
                .any(|end| cursor.peek().is(end)) => {}
            _ => cursor.list(|cursor| self.used(cursor).map(drop))?,
        }
        if !self.op.opcode.is_jump() && cursor.eat("=>") {
            cursor.list(|cursor| self.def(cursor).map(drop))?;
        }
        Ok(())
    }

    /// Reads an address, and gives its constant offset.
    fn address(&mut self, cursor: &mut Cursor<'a>, wraps: bool) -> Parsed<u32> {
        self.used(cursor)?;
        let comma = cursor.peek();
        match (self.mode, cursor.eat(",")) {
            (Mode::Plain, false) => Ok(0),
            (Mode::Plain, true) => Err(comma.mistake("an offset needs `loadAI` or `storeAI`")),
            (_, false) => Err(comma.expected("`,` and an offset")),
            (Mode::Offset, true) => self.used(cursor).map(|_| 0),
            (Mode::Immediate, true) if wraps => wrapping_offset(cursor),
            (Mode::Immediate, true) => parse_count(cursor.take(), "an offset", u32::MAX),
        }
    }

    fn further_uses(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        while cursor.eat(",") {
            self.used(cursor)?;
        }
        Ok(())
    }

    fn used(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Type> {
        let operand = self.registers.operand(cursor.take())?;
        let constraint = self.marks(cursor, "late")?;
        self.op.uses.push(operand);
        self.constraints.uses.push(constraint);
        Ok(operand.ty)
    }

    fn def(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Type> {
        let operand = self.registers.operand(cursor.take())?;
        let constraint = self.marks(cursor, "early")?;
        self.op.defs.push(operand);
        self.constraints.defs.push(constraint);
        Ok(operand.ty)
    }

    /// Reads the brackets after the next operand. `timing` is the word that holds it throughout.
    fn marks(&mut self, cursor: &mut Cursor, timing: &str) -> Parsed<Constraint> {
        if !cursor.eat("[") {
            return Ok(Constraint::Register);
        }
        let constraint = match cursor.peek().is(timing) {
            true => Constraint::Register,
            false => constraint(cursor, timing)?,
        };
        if cursor.eat(timing) {
            let operand = self.op.operands().count();
            self.constraints.held_throughout.push(operand);
        }
        cursor.expect("]")?;
        Ok(constraint)
    }
}

fn wrapping_offset(cursor: &mut Cursor) -> Parsed<u32> {
    Ok(Constant::take(cursor)?.bits(Type::I32)? as u32)
}

impl<'a> Registers<'a> {
    fn operand(&mut self, token: Token<'a>) -> Parsed<Operand> {
        let bare = token.text.strip_prefix(['%', '@']).unwrap_or(token.text);
        let (ty, digits) = split_type(bare)
            .filter(|(_, digits)| is_number(digits))
            .ok_or_else(|| token.expected("a register, such as `r1`, `l2`, `f3` or `d4`"))?;
        let at_most = |max: u32, what: &str| {
            let number = digits.parse().ok().filter(|&number| number <= max);
            number.ok_or_else(|| token.expected(&format!("{what} from 0 to {max}")))
        };
        let place = if token.text.starts_with('%') {
            Place::Register(Reg(at_most(MAX_REGISTER, "a machine register")? as u8))
        } else if token.text.starts_with('@') {
            Place::Slot(Slot::from_u32(at_most(MAX_SLOTS - 1, "a slot")?))
        } else {
            let entry = self.numbers.entry((ty, digits.trim_start_matches('0')));
            Place::Virtual(*entry.or_insert_with(|| self.types.push(ty)))
        };
        Ok(Operand::new(place, ty))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What follows an initial letter, in either case.
fn after(text: &str, initial: char) -> Option<&str> {
    text.strip_prefix([initial, initial.to_ascii_uppercase()])
}

fn split_type(text: &str) -> Option<(Type, &str)> {
    let mut types = Type::ALL.into_iter();
    types.find_map(|ty| Some((ty, after(text, letter(ty))?)))
}

/// `3` or `5-7`.
fn register_run(text: &str) -> Option<RegSet> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last && last <= MAX_REGISTER).then(|| RegSet::range(first, last + 1))
}

fn constraint(cursor: &mut Cursor, timing: &str) -> Parsed<Constraint> {
    Ok(if cursor.eat("tied") {
        Constraint::Tied(parse_count(cursor.take(), "a result's index", u8::MAX.into())? as u8)
    } else if cursor.eat("stack") {
        Constraint::Stack
    } else if cursor.eat("any") {
        Constraint::RegisterOrSlot
    } else if cursor.eat("in") {
        let mut set = RegSet::EMPTY;
        cursor.list(|cursor| {
            let token = cursor.take();
            let run = register_run(token.text);
            set |= run.ok_or_else(|| token.expected("registers, such as `3` or `5-7`"))?;
            Ok(())
        })?;
        Constraint::Subset(set)
    } else {
        let what = format!("`any`, `in`, `stack`, `tied`, `{timing}` or a register's number");
        Constraint::Fixed(Reg(parse_count(cursor.take(), &what, MAX_REGISTER)? as u8))
    })
}

fn clobber(token: Token, constraints: &mut Constraints) -> Parsed<()> {
    let typed = token.text.strip_prefix('%').and_then(split_type);
    // `%d2` would be one register or two, depending on the machine.
    let typed = typed.filter(|&(ty, _)| ty != Type::F64);
    let (class, set) = typed
        .and_then(|(ty, run)| Some((ty.class(), register_run(run)?)))
        .ok_or_else(|| token.expected("machine registers, such as `%r3` or `%f0-7`"))?;
    constraints.clobbers[class] |= set;
    Ok(())
}

fn targets<'a>(cursor: &mut Cursor<'a>, opcode: Opcode) -> Parsed<Vec<Target<'a>>> {
    let mut targets = Vec::new();
    if !opcode.is_jump() && !opcode.is_branch() {
        return Ok(targets);
    }
    cursor.expect("->")?;
    cursor.list(|cursor| {
        let label = cursor.take();
        if !is_identifier(label.text) {
            return Err(label.expected("a label"));
        }
        // Any other annotation here is the operation's.
        let mut ahead = cursor.clone();
        let origin = (ahead.eat("{").then(|| ahead.take())).and_then(edge_origin);
        if origin.is_some() {
            ahead.expect("}")?;
            *cursor = ahead;
        }
        targets.push((label, origin));
        Ok(())
    })?;
    Ok(targets)
}

fn origin_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|&number| number <= MAX_ORIGIN)
}

fn edge_origin(token: Token) -> Option<EdgeId> {
    origin_number(after(token.text, 'e')?).map(EdgeId::from_u32)
}

pub(super) fn block_origin(token: Token) -> Parsed<BlockOrigin> {
    let input = after(token.text, 'l').and_then(origin_number);
    (input.map(|number| BlockOrigin::Input(BlockId::from_u32(number))))
        .or(edge_origin(token).map(BlockOrigin::Edge))
        .or(token.is("new").then_some(BlockOrigin::New))
        .ok_or_else(|| token.expected("a block's origin, such as `L3`, `e4` or `new`"))
}

fn op_origin(cursor: &mut Cursor) -> Parsed<Origin> {
    let token = cursor.take();
    if let Some(number) = origin_number(token.text) {
        return Ok(Origin::Input(OpId::from_u32(number)));
    }
    let kind = Insertion::ALL.iter().find(|kind| token.is(kind.mnemonic()));
    let kind = kind.ok_or_else(|| token.expected("an origin, such as `12` or `load spilled`"))?;
    let token = cursor.take();
    let reason = Reason::ALL.iter().find(|why| token.is(why.mnemonic()));
    let known = Reason::ALL.iter().map(|reason| reason.mnemonic());
    let reason = reason.ok_or_else(|| token.unknown("reason", known, "docs/iloc.md lists them"))?;
    Ok(Origin::Inserted(*kind, *reason))
}
