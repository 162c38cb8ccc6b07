//! Gathers a routine's lines into blocks.

use rustc_hash::FxHashMap;

use super::operation::{Names, Registers, Target, block_origin, parse_operation, suggestions};
use super::source_map::{BlockSource, RoutineSource};
use super::tokens::{Cursor, Mistake, Parsed, Token, is_identifier};
use crate::{Block, BlockId, Edge, Op, Opcode, Origin, Routine};

/// A routine that is being read.
pub(super) struct Body<'a> {
    pub(super) routine: Routine,
    pub(super) source: RoutineSource,
    registers: Registers<'a>,
    labels: FxHashMap<&'a str, BlockId>,
    branches: Vec<(BlockId, Vec<Target<'a>>)>,
    annotated: bool,
}

impl<'a> Body<'a> {
    /// Begins the routine whose `.routine` directive is `header`.
    pub(super) fn new(header: Token) -> Self {
        let mut body = Self {
            routine: Routine::new("", Vec::new()),
            source: RoutineSource::new(header.span()),
            registers: Registers::default(),
            labels: FxHashMap::default(),
            branches: Vec::new(),
            annotated: false,
        };
        body.open_block(header);
        body
    }

    fn open_block(&mut self, label: Token) {
        self.routine.blocks.push(Block::default());
        self.source.blocks.push(BlockSource::new(label.span()));
    }

    fn current(&self) -> BlockId {
        let last = self.routine.blocks.keys().next_back();
        last.unwrap_or(self.routine.entry())
    }

    /// Reads a line of labels, an operation, or both.
    pub(super) fn line(
        &mut self,
        mut cursor: Cursor<'a>,
        names: &mut Names,
        errors: &mut Vec<Mistake>,
    ) {
        while starts_with_label(&cursor) {
            errors.extend(self.label(&mut cursor).err());
        }
        if cursor.at_end() {
            return;
        }
        let (id, first) = (self.current(), cursor.peek());
        let (block, source) = (&mut self.routine.blocks[id], &mut self.source.blocks[id]);
        match parse_operation(&mut cursor, names, &mut self.registers) {
            Ok((op, targets)) => {
                self.annotated |= op.origin != Origin::New;
                self.annotated |= targets.iter().any(|(_, origin)| origin.is_some());
                if op.opcode.is_terminator() {
                    self.branches.push((id, targets));
                }
                block.ops.push(op);
                source.ops.push(cursor.span_from(first));
            }
            Err(mistake) => {
                errors.push(mistake);
                source.damaged = true;
                // The lost operation may have been `enter`.
                self.source.signature_damaged |= id.as_u32() == 0 && block.ops.is_empty();
            }
        }
    }

    /// Takes a label with its colon, also when it is wrong.
    fn label(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let label = cursor.take();
        let origin = take_annotation(cursor);
        cursor.take();
        // Labels with nothing between them name one block.
        let last = &self.source.blocks[self.current()];
        if last.damaged || !last.ops.is_empty() {
            self.open_block(label);
        }
        let id = self.current();
        if !is_identifier(label.text) {
            return Err(label.expected("a label that is an identifier, such as `L1`"));
        }
        if self.labels.insert(label.text, id).is_some() {
            let label_text = label.shown();
            return Err(label.mistake(format!("{label_text} is already a label; rename one")));
        }
        if let Some(origin) = origin {
            self.annotated = true;
            self.routine.blocks[id].origin = block_origin(origin)?;
        }
        Ok(())
    }

    /// Resolves the labels, and supplies what may be omitted: `enter` and the origins.
    pub(super) fn finish(mut self, errors: &mut Vec<Mistake>) -> (Routine, RoutineSource) {
        for (id, targets) in self.branches {
            let edge = |(label, origin): Target| match self.labels.get(label.text) {
                Some(&target) => Ok(Edge { target, origin }),
                None => {
                    let remedy = "define it in this routine";
                    Err(label.unknown("label", suggestions(&self.labels), remedy))
                }
            };
            match targets.into_iter().map(edge).collect() {
                Ok(edges) => self.routine.blocks[id].successors = edges,
                Err(mistake) => {
                    errors.push(mistake);
                    self.source.blocks[id].damaged = true;
                }
            }
        }
        let entry = self.routine.entry();
        let ops = &mut self.routine.blocks[entry].ops;
        if ops.first().is_none_or(|op| op.opcode != Opcode::Enter) {
            ops.insert(0, Op::new(Opcode::Enter, &[], &[]));
            let header = self.source.header.clone();
            self.source.blocks[entry].ops.insert(0, header);
        }
        self.routine.vregs = self.registers.types;
        if !self.annotated {
            self.routine.stamp();
        }
        (self.routine, self.source)
    }
}

/// Takes `{word}`, if that comes next, and gives the word.
fn take_annotation<'a>(cursor: &mut Cursor<'a>) -> Option<Token<'a>> {
    let mut ahead = cursor.clone();
    let word = ahead.eat("{").then(|| ahead.take())?;
    ahead.eat("}").then(|| *cursor = ahead)?;
    Some(word)
}

pub(super) fn starts_with_label(cursor: &Cursor) -> bool {
    let mut ahead = cursor.clone();
    ahead.take();
    take_annotation(&mut ahead);
    ahead.eat(":")
}
