//! Finds a measured routine's lines and variables, without touching the code that is measured.
//!
//! The routine is imported and prepared once more, from a build with debug information if there are
//! sources. What that says is used only if the code comes out the same.

mod text;
mod variables;

use spillway_import::{DebugError, Described, Language};
use spillway_ir::{DebugInfo, OpId, PrimaryMap, Routine, RoutineId, SecondaryMap, SourceLine};

use self::text::Sources;
use crate::{Benchmark, Error, Subject};

#[derive(Debug, Default)]
pub struct Debugged {
    pub info: Option<DebugInfo>,
    pub note: Option<DebugNote>,
}

/// Why some of the debug information is missing.
#[derive(Debug, thiserror::Error)]
pub enum DebugNote {
    #[error(
        "the module has no DWARF for this routine; to see source lines, build it with -g, as in `spillway import FILE... -o program.wasm --cflags -g`"
    )]
    NoDwarf,
    #[error(
        "no source lines are shown: this routine comes from a library or object without DWARF, or --cflags strip it"
    )]
    NoLines,
    #[error("no source lines are shown, because the module's DWARF cannot be read: {0}")]
    Damaged(#[from] DebugError),
    #[error("no source lines are shown, because the build with debug information failed: {0}")]
    Build(Box<Error>),
    #[error(
        "no source lines are shown, because debug information changes this routine's code; `--cflags -g` measures and shows that code instead"
    )]
    CodeDiffers,
    #[error(
        "no variables' names are shown, because -g changes this routine's code; `--cflags -g` measures and shows that code instead"
    )]
    LinesOnly,
}

impl Subject {
    /// The subject was made from `benchmark`, and `optimised` says how it was prepared.
    pub fn debug_info(&self, id: RoutineId, benchmark: &Benchmark, optimised: bool) -> Debugged {
        if self.native.is_some() {
            return Debugged::default();
        }
        let files = benchmark.source.files();
        let is_compiled = files.iter().any(|file| Language::of(file).is_some());
        let is_module = |file: &std::path::PathBuf| {
            file.extension()
                .is_none_or(|it| it.eq_ignore_ascii_case("wasm"))
                && file.is_file()
        };
        let attempt = |flag| self.built_with(flag, id, benchmark, optimised);
        let (found, note) = match is_compiled.then(|| attempt(Some("-g"))) {
            Some(Err(DebugNote::CodeDiffers)) => (
                attempt(Some("-gline-tables-only")),
                Some(DebugNote::LinesOnly),
            ),
            Some(found) => (found, None),
            None if files.iter().any(is_module) => (attempt(None), None),
            None => (Ok(None), None),
        };
        match found {
            Ok(info) => Debugged { info, note },
            Err(note) => Debugged {
                info: None,
                note: Some(note),
            },
        }
    }

    /// `None` if the program is ILOC.
    fn built_with(
        &self,
        flag: Option<&str>,
        id: RoutineId,
        benchmark: &Benchmark,
        optimised: bool,
    ) -> Result<Option<DebugInfo>, DebugNote> {
        let mut options = benchmark.options().clone();
        options.compile.cflags.extend(flag.map(String::from));
        let binary = benchmark.source.webassembly(&options);
        let Some(binary) = binary.map_err(|error| DebugNote::Build(error.into()))? else {
            return Ok(None);
        };
        let missing = flag.map_or(DebugNote::NoDwarf, |_| DebugNote::NoLines);
        let mut described = spillway_import::describe(&binary.bytes, id)?.ok_or(missing)?;
        let origins = spillway_opt::prepare_traced(
            &mut described.routine,
            optimised,
            self.program.immediates,
            options.prepare.phi_copies,
        );
        let Described { routine, .. } = &described;
        let measured = &self.program.routines[id];
        if routine.blocks != measured.blocks || routine.vregs != measured.vregs {
            return Err(DebugNote::CodeDiffers);
        }
        let mut info = DebugInfo {
            lines: lines(routine, &origins, &described.lines),
            variables: variables::of_registers(&described, &origins),
            ..DebugInfo::default()
        };
        // Only the files that keep a line are read.
        let mut sources = Sources::new(benchmark.source.files(), &options.compile.includes);
        let mut kept = SecondaryMap::<_, Option<_>>::new();
        for line in info.lines.values_mut().flatten() {
            let read = || info.files.push(sources.read(&described.files[line.file]));
            line.file = *kept[line.file].get_or_insert_with(read);
        }
        Ok(Some(info))
    }
}

/// An operation that a pass made takes the line before it in its block, or else the block's first.
fn lines(
    routine: &Routine,
    origins: &PrimaryMap<OpId, Option<OpId>>,
    imported: &SecondaryMap<OpId, Option<SourceLine>>,
) -> SecondaryMap<OpId, Option<SourceLine>> {
    let (mut lines, mut origins) = (SecondaryMap::new(), origins.iter());
    for block in routine.blocks.values() {
        let ops = Vec::from_iter(origins.by_ref().take(block.ops.len()));
        let mut neighbour = ops.iter().find_map(|&(_, &origin)| imported[origin?]);
        for (id, origin) in ops {
            lines[id] = origin.map_or(neighbour, |origin| imported[origin]);
            neighbour = lines[id].or(neighbour);
        }
    }
    lines
}
