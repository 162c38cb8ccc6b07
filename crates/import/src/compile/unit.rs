//! One of the user's files, taken as far as it can be without the others.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clang::{Clang, joined};
use super::error::{Place, Role};
use super::fortran::{self, Translation};
use super::object::Object;
use super::{CompileError, Language, Options, Result, as_operand, c_text, read};

/// What clang calls `main`, depending on its version and the parameters.
pub(super) const MAIN: [&str; 4] = ["main", "__main_void", "__main_argc_argv", "__original_main"];
pub(super) const START: &str = "_start";
/// K&R C, which clang 15 and later refuse unless told otherwise, and C23 does not have.
pub(super) const C_FLAGS: [&str; 9] = [
    "-std=gnu17",
    "-Wno-unknown-warning-option",
    "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=return-type",
    "-Wno-error=return-mismatch",
];
const CPP_FLAGS: [&str; 1] = ["-fno-exceptions"];

pub(super) struct Unit {
    pub file: PathBuf,
    pub language: Language,
    pub code: Code,
    pub preprocessed: BTreeSet<PathBuf>,
    pub included: BTreeSet<PathBuf>,
}

pub(super) enum Code {
    Object(Arc<Object>),
    Archive(Vec<Object>),
    /// Its object depends on which of the runtime's routines the program replaces.
    Fortran(Translation),
}

impl Unit {
    pub(super) fn new(
        file: &Path,
        options: &Options,
        clang: impl Fn() -> Result<Clang>,
    ) -> Result<Self> {
        // clang passes the bare name on to its later stages, so `./` would not help.
        if file
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
        {
            return Err(CompileError::ResponseFile(file.into()));
        }
        let file = as_operand(file);
        let language = Language::of(&file).unwrap_or(Language::Object);
        let (mut preprocessed, mut included) = (BTreeSet::new(), BTreeSet::new());
        let mut note_headers =
            |clang: Clang| preprocessed.extend(clang.headers().into_iter().chain([file.clone()]));
        let code = match language {
            Language::C | Language::Cpp => {
                let defaults = if language == Language::C {
                    &C_FLAGS[..]
                } else {
                    &CPP_FLAGS
                };
                let clang = clang()?;
                let object = clang.compile(&file, options.after(defaults))?;
                note_headers(clang);
                Code::Object(object.into())
            }
            Language::Fortran => {
                let mut source = fortran::Source::read(&file)?;
                if source.needs_preprocessor(options) {
                    let clang = clang()?;
                    source.preprocess(&clang, options)?;
                    note_headers(clang);
                }
                included = source.included(&options.includes);
                Code::Fortran(Translation::new(&source, &options.includes)?)
            }
            Language::Object => match read(&file)? {
                bytes if bytes.starts_with(b"!<") => Code::Archive(members(&bytes)),
                bytes => Code::Object(Object::new(bytes).into()),
            },
        };
        Ok(Self {
            file,
            language,
            code,
            preprocessed,
            included,
        })
    }

    pub(super) fn translation(&self) -> Option<&Translation> {
        match &self.code {
            Code::Fortran(translation) => Some(translation),
            _ => None,
        }
    }

    /// Whether it defines a global function or variable, or has a COMMON block, of that name.
    pub(super) fn defines(&self, name: &str) -> bool {
        let defines = |object: &Object| object.definitions().any(|symbol| symbol.name == name);
        match &self.code {
            Code::Object(object) => defines(object),
            Code::Archive(members) => members.iter().any(defines),
            Code::Fortran(translation) => translation.defines(name),
        }
    }

    /// An archive's members are linked only on demand, so none of them counts.
    pub(super) fn starts_at(&self, names: &[&str]) -> bool {
        !matches!(self.code, Code::Archive(_)) && names.iter().any(|name| self.defines(name))
    }

    pub(super) fn has_main(&self) -> bool {
        self.starts_at(&MAIN) || self.starts_at(&[START, fortran::MAIN])
    }

    /// Where the source defines a function, or first calls it.
    pub(super) fn place(&self, name: &str, role: Role) -> Place {
        let line = match (&self.code, self.language) {
            (Code::Fortran(translation), _) => return translation.place(name, role),
            (_, Language::Object) => None,
            _ => read(&self.file)
                .ok()
                .and_then(|text| line_in_c(&String::from_utf8_lossy(&text), name, role)),
        };
        Place {
            file: self.file.clone(),
            line,
        }
    }
}

impl Options {
    /// The defaults, and then the user's flags.
    pub(super) fn after(&self, defaults: &[&str]) -> Vec<OsString> {
        let mut flags = Vec::from_iter(defaults.iter().map(OsString::from));
        flags.extend(
            self.defines
                .iter()
                .map(|(name, value)| format!("-D{name}={value}").into()),
        );
        flags.extend(self.includes.iter().map(|folder| joined("-I", folder)));
        flags.extend(self.cflags.iter().map(OsString::from));
        flags
    }
}

/// As many as can be read. The linker reports a damaged archive.
fn members(bytes: &[u8]) -> Vec<Object> {
    let (mut archive, mut members) = (ar::Archive::new(bytes), Vec::new());
    while let Some(Ok(mut entry)) = archive.next_entry() {
        let mut member = Vec::new();
        if entry.read_to_end(&mut member).is_ok() {
            members.push(Object::new(member));
        }
    }
    members
}

/// A call is inside braces. A definition is outside them, and no `;` or `,` follows its parameters.
fn line_in_c(text: &str, name: &str, role: Role) -> Option<usize> {
    let code = c_text::code_only(text);
    let fits = |&at: &usize| {
        let is_nested = code[..at].matches('{').count() > code[..at].matches('}').count();
        let (_, rest) = c_text::arguments(&code[at..]);
        match role {
            Role::Call => is_nested,
            Role::Definition => !is_nested && !rest.trim_start().starts_with([';', ',']),
        }
    };
    let at = c_text::call_positions(&code, name).find(fits)?;
    Some(c_text::line_at(&code, at))
}
