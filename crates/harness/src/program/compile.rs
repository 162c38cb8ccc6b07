//! A source as a WebAssembly module: read, assembled or compiled.

use std::path::PathBuf;

use spillway_import::{Build, Compiler, Language};

use crate::files::{note_input, read_bytes, read_text};
use crate::{Error, OptionUse, ProgramOptions, Source};

const WASM_MAGIC: &[u8] = b"\0asm";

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
            files => return self.compile(files, options).map(Some),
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
    pub fn require_files(&self) -> Result<(), Error> {
        self.files()
            .iter()
            .try_for_each(|file| read_bytes(file).map(drop))
    }

    fn compile(&self, files: &[PathBuf], options: &ProgramOptions) -> Result<Binary, Error> {
        if let Some(file) = files.iter().find(|file| Language::of(file).is_none()) {
            return Err(Error::NotLinkable(file.clone()));
        }
        self.require_files()?;
        let build = Build {
            cflags: &options.compile.cflags,
            defines: &options.compile.defines,
            sysroot: options.compile.sysroot.as_deref(),
            includes: &[],
            library: options.run.estimate || !options.run.invoke.is_empty(),
            allow_undefined: options.run.estimate
                || options.run.stubs.iter().any(|module| module == "env"),
        };
        let compiler = Compiler::new(&[("scratchpad.h", spillway_data::SCRATCHPAD_H)]);
        let compiled = compiler
            .link(files, build)
            .map_err(|source| Error::Compile {
                program: self.to_string(),
                source,
            })?;
        compiled
            .preprocessed
            .iter()
            .for_each(|file| note_input(file));
        Ok(Binary {
            bytes: compiled.module,
            option_use: OptionUse::of_source(options, Some(&compiled.preprocessed), None),
        })
    }

    pub(super) fn import_error(&self, source: spillway_import::ImportError) -> Error {
        Error::Import {
            program: self.to_string(),
            source,
        }
    }
}
