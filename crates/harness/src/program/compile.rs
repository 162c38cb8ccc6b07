//! A source as a WebAssembly module: read, assembled or compiled.

use std::path::PathBuf;
use std::sync::LazyLock;

use spillway_import::{Build, CompileError, Compiler, Language};

use crate::files::{note_input, read_bytes, read_text};
use crate::{Error, OptionUse, ProgramOptions, Source};

const WASM_MAGIC: &[u8] = b"\0asm";

/// One for the process, so that a command compiles nothing twice.
static COMPILER: LazyLock<Compiler> =
    LazyLock::new(|| Compiler::new(&[("scratchpad.h", spillway_data::SCRATCHPAD_H)]));

/// A WebAssembly module.
pub struct Binary {
    pub bytes: Vec<u8>,
    pub option_use: OptionUse,
}

impl Source {
    /// The program as a binary module, compiled if need be. `None` if it is ILOC.
    pub fn webassembly(&self, options: &ProgramOptions) -> Result<Option<Binary>, Error> {
        let precompiled = |bytes| Binary {
            bytes,
            option_use: OptionUse::of_source(options, None, None),
        };
        if let Some(kernel) = self.kernel() {
            return Ok(Some(precompiled(kernel.wasm.to_vec())));
        }
        let file = match self.files() {
            [file] if Language::of(file).is_none() => file,
            _ => return self.link(options).map(Some),
        };
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match extension.to_str() {
            Some("wasm") => read_bytes(file).map(Some),
            Some("wat") => {
                let assembled = spillway_import::assemble(&read_text(file)?, Some(file));
                assembled
                    .map(Some)
                    .map_err(|error| self.import_error(error))
            }
            Some("iloc" | "i" | "il") => Ok(None),
            Some("") => Ok(Some(read_bytes(file)?).filter(|bytes| bytes.starts_with(WASM_MAGIC))),
            _ => Err(Error::UnknownFormat(file.clone())),
        };
        Ok(bytes?.map(precompiled))
    }

    /// Fails unless each of its files can be read.
    pub(crate) fn require_files(&self) -> Result<(), Error> {
        self.files()
            .iter()
            .try_for_each(|file| read_bytes(file).map(drop))
    }

    /// Those of its files that have a main program.
    pub(super) fn mains(&self, options: &ProgramOptions) -> Result<Vec<&PathBuf>, Error> {
        let has_main = COMPILER.has_main(self.sources()?, build(options));
        let has_main = has_main.map_err(|error| self.compile_error(error))?;
        let files = self.files().iter().zip(has_main);
        Ok(files.filter(|it| it.1).map(|it| it.0).collect())
    }

    fn link(&self, options: &ProgramOptions) -> Result<Binary, Error> {
        let compiled = COMPILER.link(self.sources()?, build(options));
        let compiled = compiled.map_err(|error| self.compile_error(error))?;
        let read = compiled.preprocessed.iter().chain(&compiled.included);
        read.for_each(|file| note_input(file));
        Ok(Binary {
            bytes: compiled.module,
            option_use: OptionUse::of_source(options, Some(&compiled.preprocessed), None),
        })
    }

    /// Its files, if the compiler can take them.
    fn sources(&self) -> Result<&[PathBuf], Error> {
        if let Some(file) = self.files().iter().find(|it| Language::of(it).is_none()) {
            return Err(Error::NotLinkable(file.clone()));
        }
        self.require_files().map(|()| self.files())
    }

    fn compile_error(&self, source: CompileError) -> Error {
        Error::Compile {
            program: self.to_string(),
            source,
        }
    }

    pub(super) fn import_error(&self, source: spillway_import::ImportError) -> Error {
        Error::Import {
            program: self.to_string(),
            source,
        }
    }
}

fn build(options: &ProgramOptions) -> Build<'_> {
    let ProgramOptions { compile, run, .. } = options;
    Build {
        cflags: &compile.cflags,
        defines: &compile.defines,
        includes: &compile.includes,
        sysroot: compile.sysroot.as_deref(),
        library: run.estimate || !run.invoke.is_empty(),
        allow_undefined: run.estimate || run.stubs.iter().any(|module| module == "env"),
    }
}
