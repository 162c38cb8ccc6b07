//! Annotation files, which carry the offline stage of `split` to the online one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use spillway_alloc::{Annotated, Spec, lower};
use spillway_ir::{Machine, Program, Routine, RoutineId, SecondaryMap, ValueName};
use toml::Spanned;

use crate::digest::hash_code;
use crate::{AllocatorInput, Diagnostic, Error, Mistakes, read_text};

const VERSION: u32 = 1;
const REMEDY: &str = "run `spillway annotate` on this program, with the same options";

/// For each routine, the values that an offline stage has advised spilling, if there was one.
pub(crate) type Annotations = SecondaryMap<RoutineId, Option<Vec<ValueName>>>;

#[derive(Deserialize)]
struct Header {
    version: Spanned<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    /// The offline k, for people.
    registers: Option<u32>,
    #[serde(default)]
    routines: BTreeMap<Spanned<String>, Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    code: Spanned<String>,
    spill: Vec<Spanned<String>>,
}

/// The same in every build, unlike the store's digests.
fn fingerprint(routine: &Routine) -> String {
    let mut hash = Sha256::new();
    hash_code(routine, &mut hash);
    hash.finalize()
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Runs the offline stage on every routine of a prepared program. Gives the file's text, and what
/// was found in each routine.
pub fn annotate(
    program: &Program,
    name: &str,
    split: &Spec,
    machine: Machine,
) -> Result<(String, Vec<Annotated>), Error> {
    let routines = program.routines.values().as_slice();
    let found = routines.par_iter().map(|routine| {
        let found =
            lower(routine, machine).and_then(|it| spillway_alloc::annotate(&it, split.settings()));
        found.map_err(|source| AllocatorInput::new(name, routine).refusal(split, source))
    });
    let found: Vec<Annotated> = found
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<_, _>>()?;
    let text = |text: String| Spanned::new(0..0, text);
    let entries = routines.iter().zip(&found).map(|(routine, found)| {
        let spill = found
            .annotation
            .iter()
            .map(|name| text(name.to_string()))
            .collect();
        (
            text(routine.name.clone()),
            Entry {
                code: text(fingerprint(routine)),
                spill,
            },
        )
    });
    let file = File {
        version: VERSION,
        registers: Some(machine.k()),
        routines: entries.collect(),
    };
    Ok((toml::to_string(&file).expect("it is plain data"), found))
}

/// Those in the file, which must have been made for this prepared program.
pub(crate) fn read(path: &Path, program: &Program) -> Result<Annotations, Error> {
    let text = read_text(path)?;
    let mut list = match parse(&text).map(|file| distribute(file, program)) {
        Ok(Ok(annotations)) => return Ok(annotations),
        Ok(Err(mistakes)) => mistakes,
        Err(mistake) => vec![mistake],
    };
    list.sort_by_key(|mistake| mistake.span.start);
    Err(Mistakes {
        file: path.display().to_string(),
        text,
        list,
    }
    .into())
}

fn parse(text: &str) -> Result<File, Diagnostic> {
    let broken = |error: toml::de::Error| Diagnostic {
        span: error.span().unwrap_or(0..0),
        message: format!("{}; `spillway annotate` writes such files", error.message()),
    };
    let Header { version } = toml::from_str(text).map_err(broken)?;
    if *version.get_ref() != VERSION {
        return Err(Diagnostic {
            span: version.span(),
            message: format!("this Spillway reads only `version = {VERSION}`"),
        });
    }
    toml::from_str(text).map_err(broken)
}

fn distribute(file: File, program: &Program) -> Result<Annotations, Vec<Diagnostic>> {
    let (mut annotations, mut mistakes) = (Annotations::new(), Vec::new());
    let mut note = |span, message| mistakes.push(Diagnostic { span, message });
    for (id, routine) in &program.routines {
        let name = routine.name.escape_debug();
        let hash = fingerprint(routine);
        let is_current = |entry: &Entry| entry.code.get_ref().eq_ignore_ascii_case(&hash);
        // The file may know a Fortran routine by f2c's name for it.
        let mut names = program.names(id);
        let known_as = names.find(|&name| file.routines.get(name).is_some_and(is_current));
        let mut names = known_as.into_iter().chain(program.names(id));
        let entry = names.find_map(|name| file.routines.get(name));
        let spill = match entry {
            Some(entry) if known_as.is_some() => &entry.spill,
            // A library changes with the toolchain, and `split` can solve its routines itself.
            _ if program.library.contains(&id) => continue,
            Some(Entry { code, .. }) => {
                note(
                    code.span(),
                    format!("the annotation for `{name}` was made for other code; {REMEDY}"),
                );
                continue;
            }
            None => {
                note(
                    0..0,
                    format!("there is no annotation for `{name}`; {REMEDY}"),
                );
                continue;
            }
        };
        let values = spill.iter().filter_map(|value| {
            let parsed = value.get_ref().parse::<ValueName>();
            parsed
                .map_err(|error| note(value.span(), error.to_string()))
                .ok()
        });
        annotations[id] = Some(values.collect());
    }
    // Where there is a library, a name may be that of a routine which it no longer has.
    let names = BTreeSet::from_iter(program.routines.keys().flat_map(|id| program.names(id)));
    let is_stray = |name: &&Spanned<String>| {
        program.library.is_empty() && !names.contains(name.get_ref().as_str())
    };
    for name in file.routines.keys().filter(is_stray) {
        note(
            name.span(),
            format!(
                "the program has no routine `{}`; {REMEDY}",
                name.get_ref().escape_debug()
            ),
        );
    }
    mistakes.is_empty().then_some(annotations).ok_or(mistakes)
}
