//! What is read from Fortran itself: its layout, its INCLUDE lines, and where its routines begin.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::compile::clang::Clang;
use crate::compile::error::Place;
use crate::compile::{CompileError, FREE_FORM, Options, Result, read};

/// Columns 1 to 5 hold a label, and column 6 marks a continuation.
const LABEL_COLUMNS: usize = 5;
const LAST_COLUMN: usize = 72;

pub(in crate::compile) struct Source {
    pub file: PathBuf,
    /// What f2c reads.
    pub input: Vec<u8>,
    /// The file's own lines.
    text: String,
}

impl Source {
    pub(in crate::compile) fn read(file: &Path) -> Result<Self> {
        let extension = file.extension().unwrap_or_default();
        if FREE_FORM
            .iter()
            .any(|free| extension.eq_ignore_ascii_case(free))
        {
            return Err(CompileError::FreeForm(Place {
                file: file.into(),
                line: None,
            }));
        }
        Ok(Self::new(file, &read(file)?))
    }

    pub(super) fn new(file: &Path, bytes: &[u8]) -> Self {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut input = format!("# 1 \"{}\"\n", quotable(file)).into_bytes();
        input.extend(bytes.iter().filter(|&&byte| byte != b'\r'));
        input.push(b'\n');
        Self {
            file: file.into(),
            input,
            text: String::from_utf8_lossy(bytes).into(),
        }
    }

    /// `.F` asks for it. But old systems wrote every name in capitals, and the preprocessor would
    /// misread a `/*` in their comments, so it runs only if it has something to do.
    pub(in crate::compile) fn needs_preprocessor(&self, options: &Options) -> bool {
        let extension = self.file.extension().unwrap_or_default();
        extension.as_encoded_bytes().starts_with(b"F")
            && (self.text.lines().any(|line| line.starts_with('#'))
                || !options.defines.is_empty()
                || options.cflags.iter().any(|flag| flag.starts_with("-D")))
    }

    pub(in crate::compile) fn preprocess(
        &mut self,
        clang: &Clang,
        options: &Options,
    ) -> Result<()> {
        let mut command = clang.compiler(options.after(&[]));
        // The traditional mode keeps columns, and the operator `//`.
        command.args([
            "-E",
            "-traditional-cpp",
            "-undef",
            "-w",
            "-std=gnu11",
            "-x",
            "c",
        ]);
        self.input = clang.run(command.arg(&self.file))?.stdout;
        self.input.retain(|&byte| byte != b'\r');
        Ok(())
    }

    /// Where f2c looks for an INCLUDE file that is not beside the file that names it.
    pub(super) fn search_path<'a>(
        &'a self,
        includes: &'a [PathBuf],
    ) -> impl Iterator<Item = &'a Path> {
        self.file
            .parent()
            .into_iter()
            .chain(includes.iter().map(PathBuf::as_path))
    }

    pub(in crate::compile) fn included(&self, includes: &[PathBuf]) -> BTreeSet<PathBuf> {
        let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut unread = vec![(self.file.clone(), self.input.clone())];
        while let Some((includer, bytes)) = unread.pop() {
            for name in statements(&String::from_utf8_lossy(&bytes))
                .filter_map(|(_, line)| included_name(line))
            {
                let folders = includer
                    .parent()
                    .into_iter()
                    .chain(self.search_path(includes));
                let file = folders
                    .map(|folder| folder.join(name))
                    .find(|file| file.is_file());
                // A file may include itself, under ever longer names.
                if let Some(file) = file
                    && seen.insert(file.canonicalize().ok())
                {
                    unread.push((file.clone(), read(&file).unwrap_or_default()));
                    found.insert(file);
                }
            }
        }
        found
    }

    /// The name and line of each statement that looks like the first of a routine or an ENTRY.
    pub(super) fn headings(&self) -> impl Iterator<Item = (String, usize)> {
        statements(&self.text).filter_map(|(number, line)| {
            let squeezed = line.to_ascii_lowercase().replace([' ', '\t'], "");
            let squeezed = squeezed
                .split('!')
                .next()
                .filter(|code| !code.contains(['=', '\'']))?;
            let plain = ["subroutine", "entry", "program"]
                .iter()
                .find_map(|word| squeezed.strip_prefix(word));
            let rest = plain.or_else(|| Some(squeezed.split_once("function")?.1))?;
            Some((rest.split(['(', '*']).next()?.to_owned(), number))
        })
    }

    /// The first line that fixed form cannot have, if the file is plainly in free form. One
    /// statement that starts too far left is more likely a slip.
    pub(super) fn free_form_line(&self) -> Option<usize> {
        let (mut count, mut too_far_left) = (0, Vec::new());
        for (number, line) in statements(&self.text) {
            if line.len() <= LAST_COLUMN
                && line.trim().len() > 1
                && line.trim_end().ends_with('&')
                && !line.contains(['!', '\''])
            {
                return Some(number);
            }
            let mut label = line.chars().take(LABEL_COLUMNS).take_while(|&c| c != '\t');
            too_far_left.extend(label.any(char::is_alphabetic).then_some(number));
            count += 1;
        }
        too_far_left
            .first()
            .copied()
            .filter(|_| too_far_left.len() > 1 && 4 * too_far_left.len() >= count)
    }
}

/// The name as it can stand in a `#line` directive, in which f2c knows no escapes.
pub(super) fn quotable(file: &Path) -> String {
    let name = file
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    name.replace(['"', '\\', '\n'], "?")
}

/// The lines that are not comments, with their numbers.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| {
        let is_comment =
            line.starts_with(['c', 'C', '*', '#']) || line.trim_start().starts_with('!');
        !is_comment && !line.trim().is_empty()
    })
}

fn included_name(line: &str) -> Option<&str> {
    let mut pieces = line.split(['\'', '"']);
    let keyword = pieces.next()?.replace([' ', '\t'], "");
    pieces
        .next()
        .filter(|_| keyword.eq_ignore_ascii_case("include"))
}
