//! A file of course ILOC, with the input that its header or the simulator's flags give it.

mod spill_base;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use spillway_course::{
    Dialect, FlagError, Flags, Header, Listing, Mistake, Reading, parse, parse_data, print,
    spill_area,
};
use spillway_ir::{Memory, Routine};

use crate::files::{decode, read_all, read_bytes, require_text};
use crate::{Diagnostic, Error, Mistakes, ProgramOptions};

#[derive(Clone, Debug)]
pub struct Course {
    file: PathBuf,
    pub text: String,
    pub listing: Listing,
    dialect: Dialect,
    pub memory: Memory,
    /// What `read` takes, if `-d` names it.
    pub input: Option<Vec<u8>>,
    /// The flags that gave the input.
    sim_input: Option<String>,
    /// Whether any flags were stated, even none.
    has_sim_input: bool,
}

impl Course {
    /// Reads a file, or else stdin. It has no input yet.
    pub fn read(file: Option<&Path>, options: &ProgramOptions) -> Result<Self, Error> {
        let name = file.unwrap_or(Path::new("<stdin>"));
        let bytes = file.map_or_else(|| read_all(Ok(io::stdin().lock()), name), read_bytes)?;
        let text = require_text(decode(&bytes), name)?;
        if spillway_ir::text::is_versioned(&text) {
            return Err(Error::NotCourse(name.to_owned()));
        }
        Self::parse(name, text, options)
    }

    pub(crate) fn parse(
        file: &Path,
        text: String,
        options: &ProgramOptions,
    ) -> Result<Self, Error> {
        let dialect = options.course.dialect.unwrap_or_default();
        let number = |(name, value): &(String, String)| {
            let number = spillway_course::number(value).map(u32::cast_signed);
            Ok((
                name.clone(),
                number.ok_or_else(|| Error::CourseDefine(name.clone()))?,
            ))
        };
        let defines = options
            .compile
            .defines
            .iter()
            .map(number)
            .collect::<Result<Vec<_>, Error>>()?;
        let listing = parse(
            &text,
            Reading {
                dialect,
                defines: &defines,
            },
        );
        Ok(Self {
            listing: listing.map_err(|list| mistakes(file, &text, list))?,
            file: file.to_owned(),
            text,
            dialect,
            memory: Memory::default(),
            input: None,
            sim_input: None,
            has_sim_input: false,
        })
    }

    /// Whether `@name` stands in its code.
    pub(crate) fn has_symbol(&self, name: &str) -> bool {
        let code = self
            .text
            .split(['\n', '\r'])
            .filter_map(|line| line.split("//").next());
        let mut symbols = code.flat_map(|line| line.split('@').skip(1));
        symbols.any(|rest| {
            let symbol = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next();
            symbol.is_some_and(|symbol| symbol.eq_ignore_ascii_case(name))
        })
    }

    pub fn header(&self, header: Header) -> Option<&str> {
        header.find(&self.text).map(|span| &self.text[span])
    }

    /// Takes its input from `--sim-input`, or else from its header.
    pub(crate) fn supply_own(&mut self, options: &ProgramOptions) -> Result<(), Error> {
        let header = Header::SimInput.find(&self.text);
        let (text, base) = match &options.course.sim_input {
            Some((text, base)) => (text.as_str(), base.as_path()),
            None => (
                header.clone().map_or("", |span| &self.text[span]),
                self.file.parent().unwrap_or(Path::new("")),
            ),
        };
        let wrong = |error: FlagError| {
            self.mistake(
                header.clone().unwrap_or_default(),
                format!("{error}; mend the header, or give --sim-input"),
            )
        };
        let mut flags: Flags = text.parse().map_err(wrong)?;
        flags.data_file = flags.data_file.map(|file| base.join(file));
        let from_header = flags
            .data_file
            .as_ref()
            .filter(|_| options.course.sim_input.is_none());
        if from_header.is_some_and(|file| !is_within(file, base)) {
            let message = "a header's -d must name a file in this program's folder or below it; \
                           move the file there, or name it with --sim-input";
            return Err(self.mistake(header.unwrap_or_default(), message.to_owned()));
        }
        self.has_sim_input = options.course.sim_input.is_some() || header.is_some();
        self.sim_input = Some(text.to_owned()).filter(|text| !text.is_empty());
        self.supply(flags)
    }

    pub fn supply(&mut self, mut flags: Flags) -> Result<(), Error> {
        if let Some(file) = &flags.data_file {
            let text = require_text(decode(&read_bytes(file)?), file)?;
            match parse_data(&text) {
                Some(data) => flags
                    .preloads
                    .extend(data.map_err(|list| mistakes(file, &text, list))?),
                None => self.input = Some(text.into_bytes()),
            }
        }
        let memory = flags.memory(&self.listing.data);
        self.memory = memory.map_err(|source| Error::SimFlags {
            file: self.file.clone(),
            source,
        })?;
        Ok(())
    }

    /// An error that shows a place in the text.
    pub fn mistake(&self, span: Range<usize>, message: String) -> Error {
        mistakes(&self.file, &self.text, vec![Mistake { span, message }])
    }

    /// An allocation of the program, with the headers that let the other commands run it.
    pub fn print(&self, allocated: &Routine, spill_base: u32) -> String {
        let area = spill_area(allocated, spill_base);
        let mut sim_input = self.sim_input.clone();
        if !area.is_empty() && u64::from(area.end) > self.memory.bytes() {
            sim_input
                .get_or_insert_default()
                .push_str(&format!(" -m {}", area.end));
        }
        let mut text = String::new();
        if self.dialect != Dialect::default() {
            text += &format!("// Run it with --dialect {}\n", self.dialect.name());
        }
        // What the file says it prints is what it prints on its own input.
        let is_own_input =
            self.sim_input.as_deref().unwrap_or("") == self.header(Header::SimInput).unwrap_or("");
        let output = self.header(Header::Output).filter(|_| is_own_input);
        for (header, value) in [
            (Header::SimInput, sim_input.as_deref()),
            (Header::Output, output),
        ] {
            text.extend(value.map(|value| {
                let words: Vec<_> = value.split_whitespace().collect();
                format!("//{}: {}\n", header.name(), words.join(" "))
            }));
        }
        text + &print(&self.listing, allocated, self.dialect, spill_base)
    }
}

/// Whether the file exists and lies under the folder, once links are followed. A file that is outside
/// and one that is absent get one answer, so that a header cannot probe for files either.
fn is_within(file: &Path, folder: &Path) -> bool {
    let folder = Path::new(".").join(folder).canonicalize();
    file.canonicalize()
        .is_ok_and(|file| folder.is_ok_and(|folder| file.starts_with(folder)))
}

fn mistakes(file: &Path, text: &str, list: Vec<Mistake>) -> Error {
    let list = list
        .into_iter()
        .map(|Mistake { span, message }| Diagnostic { span, message });
    Error::Mistakes(Mistakes {
        file: file.display().to_string(),
        text: text.to_owned(),
        list: list.collect(),
    })
}
