//! Text to programs.
//!
//! A first pass collects the names of routines and globals, so that they may be used before they
//! are declared. The second reads each line on its own, so that a mistake costs only that line.

use rustc_hash::FxHashMap;

use super::body::{Body, starts_with_label};
use super::literals::{Constant, integer, parse_count, parse_name, parse_string, parse_type};
use super::operation::Names;
use super::source_map::SourceMap;
use super::tokens::{BYTE_ORDER_MARK, Cursor, Mistake, Parsed, Span, Token, lines};
use super::{ParseError, VERSION};
use crate::verify::MAX_PAGES;
use crate::{
    DataSegment, EntityRef, Global, Immediates, Machine, MachineKind, Memory, Program, Type,
};

const DIRECTIVES: [&str; 11] = [
    ".machine",
    ".immediates",
    ".memory",
    ".data",
    ".passive",
    ".global",
    ".table",
    ".start",
    ".alias",
    ".library",
    ".routine",
];

/// Reads and verifies a program. The errors come in the order of the text.
pub fn parse(text: &str) -> Result<Program, Vec<ParseError>> {
    let cursors = lines(text).map(|line| Cursor::new(text, line));
    let cursors: Vec<_> = cursors.filter(|cursor| !cursor.at_end()).collect();
    // Without the right header this is another language, and more errors would be noise.
    let header = cursors.first().cloned().unwrap_or(Cursor::new(text, 0..0));
    check_header(header).map_err(|mistake| locate(text, vec![mistake]))?;

    let mut parser = Parser::default();
    parser.names.routines = parser.declare(&cursors, ".routine");
    parser.names.globals = parser.declare(&cursors, ".global");
    for cursor in cursors.into_iter().skip(1) {
        let outcome = parser.line(cursor);
        parser.errors.extend(outcome.err());
    }
    parser.finish_routine();
    parser.program.strings = parser.names.strings;
    parser.errors.extend(parser.map.verify(&parser.program));
    if parser.errors.is_empty() {
        Ok(parser.program)
    } else {
        Err(locate(text, parser.errors))
    }
}

/// Whether the text is meant to be in this format, and not in a course's, even if it is wrong.
pub fn is_versioned(text: &str) -> bool {
    let mut firsts = lines(text).map(|line| Cursor::new(text, line).peek());
    firsts.any(|first| first.is(".iloc") || first.is(".routine"))
}

fn check_header(mut cursor: Cursor) -> Parsed<()> {
    if !cursor.eat(".iloc") {
        let message = format!("the header is missing; begin the file with `.iloc {VERSION}`");
        return Err(cursor.peek().mistake(message));
    }
    let token = cursor.take();
    match integer(token.text) {
        Some(version) if version == VERSION.into() => cursor.finish(),
        Some(version) if version > VERSION.into() => Err(token.mistake(format!(
            "this is ILOC version {version}, but this Spillway reads only version {VERSION}; \
             use a newer Spillway"
        ))),
        _ => Err(token.expected(&format!("the version, as in `.iloc {VERSION}`"))),
    }
}

/// Gives the mistakes their lines and columns, in one walk over the text.
fn locate(text: &str, mut mistakes: Vec<Mistake>) -> Vec<ParseError> {
    mistakes.sort_by_key(|mistake| mistake.span.start);
    let mut starts = lines(text).map(|line| line.start).peekable();
    let (mut line, mut column, mut at) = (0, 1, 0);
    let locate = |Mistake { span, message }| {
        while let Some(start) = starts.next_if(|&start| start <= span.start) {
            (line, column, at) = (line + 1, 1, start);
        }
        let passed = text[at..span.start].chars();
        column += passed.filter(|&c| c != BYTE_ORDER_MARK).count();
        at = span.start;
        ParseError {
            line,
            column,
            span,
            message,
        }
    };
    mistakes.into_iter().map(locate).collect()
}

#[derive(Clone, Copy)]
enum Segment {
    Data,
    Passive,
}

#[derive(Default)]
struct Parser<'a> {
    program: Program,
    names: Names,
    map: SourceMap,
    body: Option<Body<'a>>,
    /// The segment that a line of strings would continue: the last of this kind.
    open: Option<Segment>,
    errors: Vec<Mistake>,
}

impl<'a> Parser<'a> {
    /// Numbers the lines that have this directive, and gives the number of each name.
    fn declare<Id: EntityRef>(
        &mut self,
        lines: &[Cursor],
        directive: &str,
    ) -> FxHashMap<String, Id> {
        let mut names = FxHashMap::default();
        let declares = |line: &&Cursor| line.peek().is(directive) && !starts_with_label(line);
        for (index, mut cursor) in lines.iter().filter(declares).cloned().enumerate() {
            cursor.take();
            let token = cursor.take();
            let Ok(name) = parse_name(token) else {
                continue;
            };
            if *names.entry(name).or_insert(Id::new(index)) != Id::new(index) {
                let message = format!("{} is already declared; rename one", token.shown());
                self.errors.push(token.mistake(message));
            }
        }
        names
    }

    fn line(&mut self, mut cursor: Cursor<'a>) -> Parsed<()> {
        let first = cursor.peek();
        if first.is_string() && self.open.is_some() {
            return self.data_strings(&mut cursor);
        }
        self.open = None;
        if first.text.starts_with('.') && !starts_with_label(&cursor) {
            self.directive(&mut cursor)?;
            return cursor.finish();
        }
        let Some(body) = &mut self.body else {
            return Err(first.expected("a directive (code must follow `.routine NAME`)"));
        };
        body.line(cursor, &mut self.names, &mut self.errors);
        Ok(())
    }

    fn directive(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let word = cursor.take();
        match word.text.to_ascii_lowercase().as_str() {
            ".machine" => self.machine(word, cursor),
            ".memory" => self.memory(word, cursor),
            ".data" => self.data(word, cursor),
            ".passive" => {
                self.program.memory.passive.push(Vec::new());
                self.open = Some(Segment::Passive);
                self.data_strings(cursor)
            }
            ".immediates" => {
                self.program.immediates = Immediates::Course;
                cursor.expect("course")
            }
            ".global" => self.global(cursor),
            ".table" => self.table(cursor),
            ".start" => {
                once(&mut self.map.start, word)?;
                self.program.start = Some(self.names.routine(cursor.take())?);
                Ok(())
            }
            ".alias" => {
                let routine = self.names.routine(cursor.take())?;
                self.program.aliases[routine].push(parse_name(cursor.take())?);
                Ok(())
            }
            ".library" => {
                let routine = self.names.routine(cursor.take())?;
                self.program.library.insert(routine);
                Ok(())
            }
            ".routine" => self.routine(word, cursor),
            ".iloc" => Err(word.mistake("a file has one header; remove this one")),
            _ => {
                let remedy = format!("use one of {}", DIRECTIVES.join(" "));
                Err(word.unknown("directive", DIRECTIVES, &remedy))
            }
        }
    }

    fn machine(&mut self, word: Token, cursor: &mut Cursor) -> Parsed<()> {
        once(&mut self.map.machine, word)?;
        let name = cursor.take();
        let kind = if name.is_string() {
            let described = MachineKind::parse(&String::from_utf8_lossy(&parse_string(name)?));
            described
                .map_err(|error| name.mistake(format!("this describes no machine: {error}")))?
        } else {
            MachineKind::from_name(name.text).ok_or_else(|| {
                let known = MachineKind::all().map(MachineKind::name);
                name.expected(&format!("a machine ({})", known.join(", ")))
            })?
        };
        let size = cursor.take();
        let k = parse_count(size, "a number of registers", Machine::MAX_REGISTERS)?;
        let machine = Machine::new(kind, k).map_err(|error| size.mistake(error.to_string()))?;
        self.program.machine = Some(machine);
        Ok(())
    }

    fn memory(&mut self, word: Token, cursor: &mut Cursor) -> Parsed<()> {
        once(&mut self.map.memory, word)?;
        let mut ahead = cursor.clone();
        if let (size, true) = (ahead.take(), ahead.eat("bytes")) {
            let bytes = parse_count(size, "a number of bytes", u32::MAX);
            (self.map.memory_damaged, *cursor) = (bytes.is_err(), ahead);
            let Memory { pages, end, .. } = Memory::of_bytes(bytes?);
            (self.program.memory.pages, self.program.memory.end) = (pages, end);
            return Ok(());
        }
        let pages = |token| parse_count(token, "a number of 64 KiB pages", MAX_PAGES);
        let initial = pages(cursor.take());
        self.map.memory_damaged = initial.is_err();
        self.program.memory.pages = initial?;
        if !cursor.at_end() {
            cursor.expect("max")?;
            self.program.memory.max_pages = Some(pages(cursor.take())?);
        }
        Ok(())
    }

    fn data(&mut self, word: Token, cursor: &mut Cursor) -> Parsed<()> {
        // Even a bad address opens a segment, for the lines that continue it.
        let address = parse_count(cursor.take(), "an address", u32::MAX);
        self.program.memory.data.push(DataSegment {
            address: *address.as_ref().unwrap_or(&0),
            bytes: Vec::new(),
        });
        self.map.data.push(cursor.span_from(word));
        self.open = Some(Segment::Data);
        address?;
        self.data_strings(cursor)
    }

    fn data_strings(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let memory = &mut self.program.memory;
        let mut segment = match self.open {
            Some(Segment::Passive) => memory.passive.last_mut(),
            _ => memory.data.last_mut().map(|segment| &mut segment.bytes),
        };
        while let Some(bytes) = segment.as_mut().filter(|_| !cursor.at_end()) {
            bytes.extend(parse_string(cursor.take())?);
        }
        Ok(())
    }

    fn global(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        // Even a bad global takes the number that the first pass gave it.
        let (ty, initial) = (Type::I32, 0);
        let id = self.program.globals.push(Global { ty, initial });
        let ty = parse_name(cursor.take()).and_then(|_| parse_type(cursor.take()));
        if ty.is_err() {
            self.map.damaged_globals.insert(id);
        }
        let global = &mut self.program.globals[id];
        global.ty = ty?;
        if !cursor.at_end() {
            global.initial = Constant::take(cursor)?.bits(global.ty)?;
        }
        Ok(())
    }

    fn table(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        cursor.list(|cursor| {
            let entry = (!cursor.eat("-")).then(|| self.names.routine(cursor.take()));
            self.program.table.push(entry.transpose()?);
            Ok(())
        })
    }

    fn routine(&mut self, word: Token, cursor: &mut Cursor) -> Parsed<()> {
        self.finish_routine();
        let body = self.body.insert(Body::new(word));
        body.source.signature_damaged = true;
        body.routine.name = parse_name(cursor.take())?;
        body.routine.moves_only = cursor.eat("moves-only");
        if !cursor.at_end() {
            cursor.expect("->")?;
            cursor.list(|cursor| {
                body.routine.results.push(parse_type(cursor.take())?);
                Ok(())
            })?;
        }
        body.source.header = cursor.span_from(word);
        body.source.signature_damaged = !cursor.at_end();
        Ok(())
    }

    fn finish_routine(&mut self) {
        if let Some(body) = self.body.take() {
            let (routine, source) = body.finish(&mut self.errors);
            self.program.routines.push(routine);
            self.map.routines.push(source);
        }
    }
}

/// Records the place of a directive that may appear only once.
fn once(place: &mut Option<Span>, word: Token) -> Parsed<()> {
    if place.is_some() {
        return Err(word.mistake(format!("{} appears twice; remove one", word.shown())));
    }
    *place = Some(word.span());
    Ok(())
}
