//! Reads one function's lines and variables from DWARF 4 or 5.

use std::ops::Range;
use std::path::PathBuf;

use gimli::{AttributeValue, EndianSlice, LittleEndian, Operation};
use rustc_hash::FxHashMap;
use spillway_ir::{FileId, PrimaryMap, SourceLine};

use super::{DebugError, SourcePath, Variable};
use crate::compile::{F2C_OUTPUT, fortran_variable};

type Bytes<'a> = EndianSlice<'a, LittleEndian>;
type Unit<'a> = gimli::UnitRef<'a, Bytes<'a>>;
type Entry<'a, 'b> = gimli::DebuggingInformationEntry<'b, 'b, Bytes<'a>>;
type Result<T = ()> = std::result::Result<T, DebugError>;

/// Entries can share lists and strings, so a small module could ask for any amount of work.
const MAX_STEPS: usize = 100_000_000;
/// Parts of the paths of toolchains' headers and libraries, and of Spillway's own header.
const SYSTEM_PATHS: [&str; 7] = [
    "/usr/include/",
    "sysroot/include/",
    "/include/c++/",
    "/include/wasm32-",
    "/lib/clang/",
    "/rustc/",
    "spillway/scratchpad.h",
];

/// Positions count from the start of the function's body.
#[derive(Default)]
pub(super) struct Function {
    pub files: PrimaryMap<FileId, SourcePath>,
    /// For each position.
    pub lines: Vec<Option<SourceLine>>,
    pub variables: Vec<Variable>,
    pub locations: Vec<Location>,
}

/// A variable is in a local.
pub(super) struct Location {
    pub variable: usize,
    pub local: u32,
    /// `None` if it is there throughout its scope.
    pub start: Option<usize>,
    /// Of its scope.
    pub depth: isize,
    /// Of the function itself, and not of one that was inlined.
    pub is_parameter: bool,
}

struct Budget(usize);

impl Budget {
    fn spend(&mut self, steps: usize) -> Result {
        self.0 = self.0.checked_sub(steps).ok_or(DebugError::TooLarge)?;
        Ok(())
    }
}

/// `sections` are the module's custom ones, and `code` has the addresses of the function's body.
pub(super) fn read(
    sections: &FxHashMap<&str, &[u8]>,
    code: Range<u64>,
) -> Result<Option<Function>> {
    let dwarf = gimli::Dwarf::load(|id| {
        let bytes = sections.get(id.name()).copied().unwrap_or_default();
        gimli::Result::Ok(Bytes::new(bytes, LittleEndian))
    })?;
    let (mut headers, mut budget) = (dwarf.units(), Budget(MAX_STEPS));
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let unit = unit.unit_ref(&dwarf);
        let line_header = unit
            .line_program
            .as_ref()
            .map(|it| it.header().header_length());
        budget.spend(1000 + line_header.unwrap_or(0))?;
        let mut ranges = unit.unit_ranges()?;
        while let Some(range) = ranges.next()? {
            budget.spend(1)?;
            // The linker may move a function that it drops to 0.
            if range.begin != 0 && (range.begin..range.end).contains(&code.start) {
                let reader = Reader {
                    is_fortran: unit
                        .name
                        .is_some_and(|name| name.slice().ends_with(F2C_OUTPUT.as_bytes())),
                    function: Function {
                        lines: vec![None; (code.end - code.start) as usize],
                        ..Function::default()
                    },
                    files: FxHashMap::default(),
                    unit,
                    code,
                    budget,
                };
                return reader.read().map(Some);
            }
        }
    }
    Ok(None)
}

struct Reader<'a> {
    unit: Unit<'a>,
    code: Range<u64>,
    is_fortran: bool,
    function: Function,
    files: FxHashMap<SourcePath, FileId>,
    budget: Budget,
}

impl<'a> Reader<'a> {
    /// Each line covers those before it, so that the innermost in the user's files remains.
    fn read(mut self) -> Result<Function> {
        self.entries()?;
        let Some(program) = self.unit.line_program.clone() else {
            return Ok(self.function);
        };
        let (mut rows, mut last) = (program.rows(), None::<gimli::LineRow>);
        while let Some((_, &row)) = rows.next_row()? {
            if let Some(last) = last.filter(|last| !last.end_sequence()) {
                let line = last.line().map_or(0, u64::from);
                self.cover(last.address()..row.address(), last.file_index(), line)?;
            }
            last = Some(row);
        }
        Ok(self.function)
    }

    fn entries(&mut self) -> Result {
        let unit = self.unit;
        let (mut entries, mut depth, mut function_depth) = (unit.entries(), 0, None);
        while let Some((change, entry)) = entries.next_dfs()? {
            depth += change;
            self.budget.spend(10)?;
            match (function_depth, entry.tag()) {
                (None, gimli::DW_TAG_subprogram) => {
                    let start = self.code.start;
                    let is_it = self.ranges(entry)?.iter().any(|range| range.start == start);
                    function_depth = is_it.then_some(depth);
                }
                (None, _) => {}
                (Some(outer), _) if depth <= outer => break,
                (_, gimli::DW_TAG_inlined_subroutine) => self.inlined(entry)?,
                (Some(outer), gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter) => {
                    self.variable(entry, depth - outer)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn ranges(&mut self, entry: &Entry<'a, '_>) -> Result<Vec<Range<u64>>> {
        let (mut ranges, mut all) = (self.unit.die_ranges(entry)?, Vec::new());
        while let Some(range) = ranges.next()? {
            self.budget.spend(10)?;
            all.push(range.begin..range.end);
        }
        Ok(all)
    }

    fn inlined(&mut self, entry: &Entry<'a, '_>) -> Result {
        let number = |name| gimli::Result::Ok(entry.attr(name)?.and_then(|it| it.udata_value()));
        if let (Some(file), Some(line)) = (
            number(gimli::DW_AT_call_file)?,
            number(gimli::DW_AT_call_line)?,
        ) {
            for range in self.ranges(entry)? {
                self.cover(range, file, line)?;
            }
        }
        Ok(())
    }

    /// Gives addresses a line. One in a system header goes only where there is none yet.
    fn cover(&mut self, addresses: Range<u64>, file: u64, line: u64) -> Result {
        let Range { start, end } = self.code;
        let position = |address: u64| (address.clamp(start, end) - start) as usize;
        let positions = position(addresses.start)..position(addresses.end);
        let (Ok(number @ 1..), false) = (u32::try_from(line), positions.is_empty()) else {
            return Ok(());
        };
        let Some(path) = self.path(file)? else {
            return Ok(());
        };
        self.budget.spend(positions.len())?;
        let name = path.path.to_string_lossy().replace('\\', "/");
        let is_system = SYSTEM_PATHS.iter().any(|part| name.contains(part));
        // The C of a Fortran program is f2c's or the runtime's.
        if self.is_fortran
            && (name.ends_with(F2C_OUTPUT) || name.starts_with("spillway/") && name.ends_with(".h"))
        {
            return Ok(());
        }
        let files = &mut self.function.files;
        let file = *self
            .files
            .entry(path)
            .or_insert_with_key(|path| files.push(path.clone()));
        for line in &mut self.function.lines[positions] {
            if !is_system || line.is_none() {
                *line = Some(SourceLine { file, number });
            }
        }
        Ok(())
    }

    fn path(&mut self, index: u64) -> Result<Option<SourcePath>> {
        let unit = self.unit;
        let header = unit.line_program.as_ref().map(|program| program.header());
        let Some((header, file)) = header.and_then(|it| Some((it, it.file(index)?))) else {
            return Ok(None);
        };
        let mut path = PathBuf::new();
        // Folder 0 is where the compiler ran.
        if let Some(folder) = file
            .directory(header)
            .filter(|_| file.directory_index() != 0)
        {
            path.push(self.text(unit.attr_string(folder)?)?);
        }
        path.push(self.text(unit.attr_string(file.path_name())?)?);
        let folder = unit.comp_dir.map(|it| self.text(it)).transpose()?;
        Ok(Some(SourcePath {
            folder: folder.unwrap_or_default().into(),
            path,
        }))
    }

    fn text(&mut self, bytes: Bytes) -> Result<String> {
        self.budget.spend(bytes.len())?;
        Ok(bytes.to_string_lossy().into_owned())
    }

    fn name(&mut self, entry: &Entry<'a, '_>) -> Result<Option<String>> {
        let unit = self.unit;
        let name = match entry.attr_value(gimli::DW_AT_abstract_origin)? {
            Some(AttributeValue::UnitRef(origin)) => {
                unit.entry(origin)?.attr_value(gimli::DW_AT_name)?
            }
            _ => entry.attr_value(gimli::DW_AT_name)?,
        };
        let Some(name) = name else { return Ok(None) };
        let name = self.text(unit.attr_string(name)?)?;
        Ok(if self.is_fortran {
            fortran_variable(&name).map(String::from)
        } else {
            // Such names are the library's and the compiler's.
            Some(name).filter(|name| !name.starts_with("__"))
        })
    }

    fn variable(&mut self, entry: &Entry<'a, '_>, depth: isize) -> Result {
        let (Some(location), Some(name)) =
            (entry.attr_value(gimli::DW_AT_location)?, self.name(entry)?)
        else {
            return Ok(());
        };
        let mut places = Vec::from_iter(location.exprloc_value().map(|it| (None, it)));
        if let Some(mut list) = self.unit.attr_locations(location)? {
            while let Some(gimli::LocationListEntry { range, data }) = list.next()? {
                self.budget.spend(10)?;
                if self.code.contains(&range.begin) {
                    places.push((Some((range.begin - self.code.start) as usize), data));
                }
            }
        }
        let mut constants = Vec::new();
        for (start, expression) in places {
            let mut operations = expression.operations(self.unit.encoding());
            // Anything longer is an address, a part, or a value computed from the local's.
            let mut next = || operations.next();
            let (Ok(Some(value)), Ok(Some(Operation::StackValue)), Ok(None)) =
                (next(), next(), next())
            else {
                continue;
            };
            match value {
                Operation::UnsignedConstant { value } => constants.push(value),
                Operation::SignedConstant { value } => constants.push(value as u64),
                Operation::WasmLocal { index } => self.function.locations.push(Location {
                    variable: self.function.variables.len(),
                    local: index,
                    start,
                    depth,
                    is_parameter: depth == 1 && entry.tag() == gimli::DW_TAG_formal_parameter,
                }),
                _ => {}
            }
        }
        self.function.variables.push(Variable { name, constants });
        Ok(())
    }
}
