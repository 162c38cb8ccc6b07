//! The symbols of an object file, as WebAssembly's linking conventions lay them out.

use std::ops::Range;

use wasm_encoder::Encode;
use wasmparser::{
    BinaryReader, KnownCustom, Linking, Parser, Payload, RelocationType, SymbolFlags, SymbolInfo,
    TypeRef,
};

use crate::types::Signature;

/// The magic number and the version.
const HEADER_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;
const SYMBOL_TABLE: u8 = 8;
const FUNCTION_SYMBOL: u8 = 0;
/// A call's operand is padded to this length, so that the linker can replace it.
const OPERAND_BYTES: usize = 5;
const DROP: u8 = 0x1a;

pub(super) struct Object {
    pub bytes: Vec<u8>,
    /// None if the file cannot be read, which the linker will report.
    pub symbols: Vec<Symbol>,
}

pub(super) struct Symbol {
    pub name: String,
    kind: Kind,
    flags: SymbolFlags,
    /// Its entry in the symbol table.
    entry: Range<usize>,
}

enum Kind {
    Function(Function),
    /// Where its bytes are in the file.
    Data(Range<usize>),
    Other,
}

pub(super) struct Function {
    index: u32,
    pub signature: Signature,
    /// If this object only takes its address, the parameters may be unknown.
    pub is_called: bool,
    pub is_result_used: bool,
}

pub(super) enum Edit {
    /// Of a function.
    Rename(String),
    /// Lets another definition replace it.
    Weaken,
}

impl Symbol {
    pub(super) fn is_undefined(&self) -> bool {
        self.flags.contains(SymbolFlags::UNDEFINED)
    }

    pub(super) fn is_weak(&self) -> bool {
        self.flags.contains(SymbolFlags::BINDING_WEAK)
    }

    pub(super) fn is_global_definition(&self) -> bool {
        !self
            .flags
            .intersects(SymbolFlags::UNDEFINED | SymbolFlags::BINDING_LOCAL)
    }

    pub(super) fn function(&self) -> Option<&Function> {
        match &self.kind {
            Kind::Function(function) => Some(function),
            _ => None,
        }
    }
}

impl Object {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        Self {
            symbols: read_symbols(&bytes).unwrap_or_default(),
            bytes,
        }
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.is_global_definition())
    }

    /// The initial value of a variable.
    pub(super) fn data(&self, symbol: &Symbol) -> Option<&[u8]> {
        match &symbol.kind {
            Kind::Data(range) => self.bytes.get(range.clone()),
            _ => None,
        }
    }

    /// The file, with changes to its symbols.
    pub(super) fn edited(&self, mut edit: impl FnMut(&Symbol) -> Option<Edit>) -> Vec<u8> {
        let (mut table, mut is_changed) = (Vec::new(), false);
        self.symbols.len().encode(&mut table);
        for symbol in &self.symbols {
            let (start, edit) = (table.len(), edit(symbol));
            is_changed |= edit.is_some();
            if let (Some(Edit::Rename(name)), Some(function)) = (&edit, symbol.function()) {
                let mut flags = symbol.flags;
                // Else an undefined function has the name of its import.
                flags.set(SymbolFlags::EXPLICIT_NAME, symbol.is_undefined());
                table.push(FUNCTION_SYMBOL);
                flags.bits().encode(&mut table);
                function.index.encode(&mut table);
                name.encode(&mut table);
            } else {
                table.extend(&self.bytes[symbol.entry.clone()]);
            }
            if let Some(Edit::Weaken) = edit {
                // The flags' lowest bits are in the byte after the kind.
                table[start + 1] |= SymbolFlags::BINDING_WEAK.bits() as u8;
            }
        }
        let edited = is_changed
            .then(|| with_symbol_table(&self.bytes, &table))
            .flatten();
        edited.unwrap_or_else(|| self.bytes.clone())
    }
}

fn read_symbols(bytes: &[u8]) -> Option<Vec<Symbol>> {
    let (mut types, mut function_types, mut import_names) = (Vec::new(), Vec::new(), Vec::new());
    let (mut segments, mut symbols, mut code_start) = (Vec::new(), Vec::<Symbol>::new(), 0);
    for payload in Parser::new(0).parse_all(bytes) {
        match payload.ok()? {
            Payload::TypeSection(section) => {
                for ty in section.into_iter_err_on_gc_types() {
                    types.push(Signature::new(&ty.ok()?, 0).ok());
                }
            }
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let import = import.ok()?;
                    if let TypeRef::Func(ty) = import.ty {
                        function_types.push(ty);
                        import_names.push(import.name);
                    }
                }
            }
            Payload::FunctionSection(section) => {
                function_types.extend(section.into_iter().map_while(Result::ok))
            }
            Payload::CodeSectionStart {
                unchecked_range, ..
            } => code_start = unchecked_range.start as usize,
            Payload::DataSection(section) => {
                for segment in section {
                    let segment = segment.ok()?;
                    let end = segment.range.end as usize;
                    segments.push(end - segment.data.len()..end);
                }
            }
            Payload::CustomSection(section) => match section.as_known() {
                KnownCustom::Linking(linking) => {
                    for (entry, info) in symbol_table(linking)? {
                        let (flags, name, kind) = match info {
                            SymbolInfo::Func { flags, index, name } => {
                                let ty = *function_types.get(index as usize)?;
                                let kind = types.get(ty as usize)?.clone().map_or(
                                    Kind::Other,
                                    |signature| {
                                        Kind::Function(Function {
                                            index,
                                            signature,
                                            is_called: false,
                                            is_result_used: false,
                                        })
                                    },
                                );
                                (
                                    flags,
                                    name.or(import_names.get(index as usize).copied())?,
                                    kind,
                                )
                            }
                            SymbolInfo::Data {
                                flags,
                                name,
                                symbol: Some(data),
                            } => {
                                let segment = segments.get(data.index as usize)?;
                                let start = segment.start + data.offset as usize;
                                let end = start + data.size as usize;
                                (
                                    flags,
                                    name,
                                    (end <= segment.end).then_some(Kind::Data(start..end))?,
                                )
                            }
                            _ => (SymbolFlags::BINDING_LOCAL, "", Kind::Other),
                        };
                        symbols.push(Symbol {
                            name: name.into(),
                            kind,
                            flags,
                            entry,
                        });
                    }
                }
                KnownCustom::Reloc(relocations) if section.name() == "reloc.CODE" => {
                    let entries = relocations.entries().into_iter().map_while(Result::ok);
                    for call in entries.filter(|entry| entry.ty == RelocationType::FunctionIndexLeb)
                    {
                        if let Kind::Function(callee) =
                            &mut symbols.get_mut(call.index as usize)?.kind
                        {
                            let next =
                                bytes.get(code_start + call.offset as usize + OPERAND_BYTES)?;
                            callee.is_called = true;
                            callee.is_result_used |=
                                *next != DROP && !callee.signature.results.is_empty();
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
    Some(symbols)
}

/// Each symbol, with the place of its entry.
fn symbol_table(
    linking: wasmparser::LinkingSectionReader<'_>,
) -> Option<Vec<(Range<usize>, SymbolInfo<'_>)>> {
    let table = linking
        .into_iter()
        .find_map(|subsection| match subsection {
            Ok(Linking::SymbolTable(table)) => Some(Some(table)),
            Ok(_) => None,
            Err(_) => Some(None),
        })??;
    let end = table.range().end;
    let entries: Vec<_> = table
        .into_iter_with_offsets()
        .collect::<Result<_, _>>()
        .ok()?;
    let ends = entries.iter().skip(1).map(|&(start, _)| start).chain([end]);
    let placed = entries.iter().zip(ends);
    Some(
        placed
            .map(|(&(start, info), end)| (start as usize..end as usize, info))
            .collect(),
    )
}

/// Relocations count from the start of their own section, so they stay right.
fn with_symbol_table(bytes: &[u8], table: &[u8]) -> Option<Vec<u8>> {
    map_sections(bytes, HEADER_BYTES, |id, section| {
        let mut reader = BinaryReader::new(section, 0);
        if id != CUSTOM_SECTION || reader.read_string().ok()? != "linking" {
            return Some(section.to_vec());
        }
        let _version = reader.read_var_u32().ok()?;
        map_sections(section, reader.current_position(), |id, subsection| {
            Some(
                if id == SYMBOL_TABLE {
                    table
                } else {
                    subsection
                }
                .to_vec(),
            )
        })
    })
}

/// Rewrites the sections that follow `start`, each of which is an id, a length and contents.
fn map_sections(
    bytes: &[u8],
    start: usize,
    rewrite: impl Fn(u8, &[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let (head, sections) = bytes.split_at_checked(start)?;
    let (mut rewritten, mut reader) = (head.to_vec(), BinaryReader::new(sections, 0));
    while !reader.eof() {
        let (id, length) = (reader.read_u8().ok()?, reader.read_var_u32().ok()?);
        rewritten.push(id);
        rewrite(id, reader.read_bytes(length as usize).ok()?)?
            .as_slice()
            .encode(&mut rewritten);
    }
    Some(rewritten)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::mutants;

    /// `f` calls `g` and drops its result.
    fn example() -> Vec<u8> {
        [
            &b"\0asm\x01\0\0\0"[..],
            b"\x01\x05\x01\x60\0\x01\x7f",
            b"\x02\x09\x01\x03env\x01g\0\0",
            b"\x03\x02\x01\0",
            b"\x0a\x0d\x01\x0b\0\x10\x80\x80\x80\x80\0\x1a\x41\0\x0b",
            b"\x0b\x08\x01\0\x41\0\x0b\x02ab",
            b"\0\x1b\x07linking\x02\x08\x10\x03\0\0\x01\x01f\0\x10\0\x01\0\x01d\0\0\x02",
            b"\0\x10\x0areloc.CODE\x03\x01\0\x04\x01",
        ]
        .concat()
    }

    fn edit(symbol: &Symbol) -> Option<Edit> {
        Some(match symbol.kind {
            Kind::Function(_) => Edit::Rename(symbol.name.repeat(200)),
            _ => Edit::Weaken,
        })
    }

    #[test]
    fn symbols_are_read_and_edited() {
        let object = Object::new(Object::new(example()).edited(edit));
        let [f, g, data] = &object.symbols[..] else {
            panic!("it has three symbols")
        };
        assert_eq!([&f.name, &g.name], [&"f".repeat(200), &"g".repeat(200)]);
        let callee = g.function().unwrap();
        assert!(g.is_undefined() && callee.is_called && !callee.is_result_used);
        assert!(data.is_weak() && !f.is_weak());
        assert_eq!(object.data(data), Some(&b"ab"[..]));
    }

    #[test]
    fn a_damaged_object_keeps_its_symbols_when_edited() {
        for object in mutants(&example()).map(Object::new) {
            assert_eq!(
                Object::new(object.edited(edit)).symbols.len(),
                object.symbols.len()
            );
        }
    }
}
