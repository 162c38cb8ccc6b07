//! Reads the sections of a module, which must be valid.

use spillway_ir::{
    DataSegment, EntityRef, Global, GlobalId, Memory, Opcode, PrimaryMap, RoutineId, Strings, Type,
};
use wasmparser::{
    ConstExpr, Data, DataKind, Element, ElementItems, ElementKind, Export, ExternalKind,
    FromReader, FunctionBody, Import, KnownCustom, MemoryType, NameSectionReader, Operator, Parser,
    Payload, RecGroup, SectionLimited, TableType, TypeRef,
};

use crate::owners::{self, Owner};
use crate::types::{Signature, constant, value_type};
use crate::{Feature, ImportError, host};

/// The limit that browsers have agreed on.
const MAX_TABLE_ENTRIES: u64 = 10_000_000;

type Result<T = ()> = std::result::Result<T, ImportError>;

/// An imported or defined function.
pub(crate) struct Function<'a> {
    /// What a call to it becomes.
    pub opcode: Opcode,
    pub name: Option<&'a str>,
    type_index: u32,
}

/// Functions are referred to by their index in the module, in which imports come first.
#[derive(Default)]
pub(crate) struct Sections<'a> {
    pub types: Vec<Signature>,
    pub functions: Vec<Function<'a>>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub memory: Memory,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// Up to the last entry that a segment sets.
    pub table: Vec<Option<u32>>,
    /// For each of the first globals, the operation that stands for any use of it.
    pub imported_globals: Vec<Opcode>,
    pub strings: Strings,
    pub exports: Vec<(&'a str, u32)>,
    /// The module's start function.
    pub start: Option<u32>,
    /// One for each body, if Spillway linked the module.
    pub owners: Option<Vec<Owner>>,
    has_memory: bool,
    /// Whether the code may name data segments.
    counts_data: bool,
    table_size: Option<u64>,
}

impl<'a> Sections<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut sections = Self::default();
        let mut names = None;
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ExportSection(exports) => {
                    each(exports, |export, at| sections.export(export, at))?
                }
                Payload::CustomSection(custom) => {
                    if let KnownCustom::Name(section) = custom.as_known() {
                        names = Some(section);
                    } else if custom.name() == owners::SECTION {
                        sections.owners = owners::read(custom.data(), &sections.bodies);
                    }
                }
                payload => sections.payload(payload)?,
            }
        }
        if let Some(names) = names {
            sections.names(names);
        }
        Ok(sections)
    }

    pub(crate) fn signature(&self, function: u32) -> &Signature {
        &self.types[self.functions[function as usize].type_index as usize]
    }

    /// The exported function of that name, if it takes nothing.
    pub(crate) fn entry_point(&self, name: &str) -> Option<u32> {
        let &(_, function) = self.exports.iter().find(|export| export.0 == name)?;
        self.signature(function)
            .parameters
            .is_empty()
            .then_some(function)
    }

    fn payload(&mut self, payload: Payload<'a>) -> Result {
        match payload {
            Payload::TypeSection(groups) => each(groups, |group, at| self.type_group(group, at))?,
            Payload::ImportSection(imports) => {
                for import in imports.into_imports_with_offsets() {
                    let (offset, import) = import?;
                    self.import(import, offset)?;
                }
            }
            Payload::FunctionSection(type_indices) => {
                for (index, type_index) in type_indices.into_iter().enumerate() {
                    self.functions.push(Function {
                        opcode: Opcode::Call(RoutineId::new(index)),
                        name: None,
                        type_index: type_index?,
                    });
                }
            }
            Payload::TableSection(tables) => each(tables, |table, at| self.table(table.ty, at))?,
            Payload::MemorySection(all) => each(all, |memory, at| self.memory(memory, at))?,
            Payload::DataCountSection { .. } => self.counts_data = true,
            Payload::GlobalSection(globals) => each(globals, |global, offset| {
                self.globals.push(Global {
                    ty: value_type(global.ty.content_type, offset)?,
                    initial: evaluate(&global.init_expr)?,
                });
                Ok(())
            })?,
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(all) => each(all, |segment, at| self.elements(segment, at))?,
            Payload::DataSection(all) => each(all, |segment, at| self.data(segment, at))?,
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            _ => {}
        }
        Ok(())
    }

    fn type_group(&mut self, group: RecGroup, offset: u64) -> Result {
        for ty in group.types() {
            // Without GC, a valid module has function types only.
            self.types.push(Signature::new(ty.unwrap_func(), offset)?);
        }
        Ok(())
    }

    fn import(&mut self, import: Import<'a>, offset: u64) -> Result {
        match import.ty {
            TypeRef::Func(type_index) | TypeRef::FuncExact(type_index) => {
                let declared = &self.types[type_index as usize];
                self.functions.push(Function {
                    opcode: host::resolve(&import, declared, &mut self.strings, offset)?,
                    name: Some(import.name),
                    type_index,
                });
            }
            // Nobody else is there to fill these two, so they start empty.
            TypeRef::Memory(memory) => self.memory(memory, offset)?,
            TypeRef::Table(table) => self.table(table, offset)?,
            TypeRef::Global(global) => {
                let ty = value_type(global.content_type, offset)?;
                self.globals.push(Global { ty, initial: 0 });
                self.imported_globals
                    .push(host::deferred(&import, &mut self.strings));
            }
            TypeRef::Tag(_) => return Err(Feature::Exceptions.at(offset)),
        }
        Ok(())
    }

    fn memory(&mut self, memory: MemoryType, offset: u64) -> Result {
        if std::mem::replace(&mut self.has_memory, true) {
            return Err(Feature::MultipleMemories.at(offset));
        }
        self.memory.pages = memory.initial as u32;
        self.memory.max_pages = memory.maximum.map(|pages| pages as u32);
        Ok(())
    }

    fn table(&mut self, table: TableType, offset: u64) -> Result {
        let entries = table.initial;
        if self.table_size.replace(entries).is_some() {
            return Err(Feature::MultipleTables.at(offset));
        }
        if entries > MAX_TABLE_ENTRIES {
            return Err(ImportError::TableTooLarge {
                entries,
                limit: MAX_TABLE_ENTRIES,
                offset,
            });
        }
        Ok(())
    }

    fn export(&mut self, export: Export<'a>, offset: u64) -> Result {
        if export.kind == ExternalKind::Func {
            self.exports.push((export.name, export.index));
            let function = &mut self.functions[export.index as usize];
            function.name = function
                .name
                .or(Some(export.name).filter(|name| !name.is_empty()));
        }
        if export.name == "_start" && self.entry_point(export.name).is_none() {
            return Err(ImportError::BadStart { offset });
        }
        Ok(())
    }

    /// Passive segments are dropped, because the instructions that use them are refused.
    fn elements(&mut self, segment: Element, offset: u64) -> Result {
        let ElementKind::Active { offset_expr, .. } = segment.kind else {
            return Ok(());
        };
        let mut entries = Vec::new();
        match segment.items {
            ElementItems::Functions(functions) => each(functions, |function, _| {
                entries.push(Some(function));
                Ok(())
            })?,
            ElementItems::Expressions(_, expressions) => each(expressions, |expression, _| {
                entries.push(match expression.get_operators_reader().read()? {
                    Operator::RefFunc { function_index } => Some(function_index),
                    _ => None,
                });
                Ok(())
            })?,
        }
        let start = evaluate(&offset_expr)?;
        let end = start + entries.len() as u64;
        if end > self.table_size.unwrap_or(0) {
            return Err(ImportError::ElementsOutOfBounds { offset });
        }
        self.table.resize(self.table.len().max(end as usize), None);
        self.table[start as usize..end as usize].copy_from_slice(&entries);
        Ok(())
    }

    fn data(&mut self, segment: Data, offset: u64) -> Result {
        let DataKind::Active { offset_expr, .. } = segment.kind else {
            self.memory.passive.push(segment.data.to_vec());
            return Ok(());
        };
        // To `memory.init`, an active segment is an empty one.
        self.memory.passive.extend(self.counts_data.then(Vec::new));
        let address = evaluate(&offset_expr)?;
        if address + segment.data.len() as u64 > u64::from(self.memory.pages) * Memory::PAGE_BYTES {
            return Err(ImportError::DataOutOfBounds { offset });
        }
        if !segment.data.is_empty() {
            self.memory.data.push(DataSegment {
                address: address as u32,
                bytes: segment.data.to_vec(),
            });
        }
        Ok(())
    }

    /// A custom section cannot make a module invalid, so this reads as far as it can.
    fn names(&mut self, section: NameSectionReader<'a>) {
        for (index, name) in crate::names::in_section(section) {
            if let Some(function) = self.functions.get_mut(index as usize) {
                function.name = Some(name);
            }
        }
    }
}

/// Visits each item of a section with its offset.
fn each<'a, T: FromReader<'a>>(
    section: SectionLimited<'a, T>,
    mut visit: impl FnMut(T, u64) -> Result,
) -> Result {
    section.into_iter_with_offsets().try_for_each(|item| {
        let (offset, item) = item?;
        visit(item, offset)
    })
}

fn evaluate(expression: &ConstExpr) -> Result<u64> {
    let mut stack: Vec<(Type, u64)> = Vec::new();
    for next in expression.get_operators_reader().into_iter_with_offsets() {
        let (operator, offset) = next?;
        let combine = match operator {
            Operator::End => continue,
            Operator::I32Add | Operator::I64Add => u64::wrapping_add,
            Operator::I32Sub | Operator::I64Sub => u64::wrapping_sub,
            Operator::I32Mul | Operator::I64Mul => u64::wrapping_mul,
            _ => {
                stack.push(constant(&operator).ok_or(Feature::DynamicLinking.at(offset))?);
                continue;
            }
        };
        if let (Some((_, right)), Some((ty, left))) = (stack.pop(), stack.last_mut()) {
            *left = combine(*left, right) & u64::MAX >> (64 - 8 * ty.bytes());
        }
    }
    Ok(stack.pop().map_or(0, |(_, bits)| bits))
}
