//! A file of course ILOC, with the input that its header or the simulator's flags give it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use spillway_course::{
    Dialect, FlagError, Flags, Header, Listing, Mistake, Reading, SimError, SimFault, Simulator,
    parse, parse_data, print, spill_area,
};
use spillway_ir::{Memory, Routine};

use crate::files::{Text, read_all, read_bytes};
use crate::{Diagnostic, Error, Input, Mistakes, ProgramOptions};

/// How far a program is run to see whether it uses the addresses meant for spills.
const TRIAL_OPS: u64 = 20_000_000;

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
}

impl Course {
    /// Reads a file, or else stdin. It has no input yet.
    pub fn read(file: Option<&Path>, options: &ProgramOptions) -> Result<Self, Error> {
        let name = file.unwrap_or(Path::new("<stdin>"));
        let bytes = file.map_or_else(|| read_all(Ok(io::stdin().lock()), name), read_bytes)?;
        let text = Text::decode(&bytes, name)?.lossy;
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
        let dialect = options.dialect.unwrap_or_default();
        let listing = parse(
            &text,
            Reading {
                dialect,
                defines: &options.defines,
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
        })
    }

    pub fn header(&self, header: Header) -> Option<&str> {
        header.find(&self.text).map(|span| &self.text[span])
    }

    /// Takes its input from `--sim-input`, or else from its header.
    pub(crate) fn supply_own(&mut self, options: &ProgramOptions) -> Result<(), Error> {
        let header = Header::SimInput.find(&self.text);
        let (text, base) = match &options.sim_input {
            Some((text, base)) => (text.as_str(), base.as_path()),
            None => (
                header.clone().map_or("", |span| &self.text[span]),
                self.file.parent().unwrap_or(Path::new("")),
            ),
        };
        let wrong = |error: FlagError| {
            self.mistake(
                header.unwrap_or_default(),
                format!("{error}; mend the header, or give --sim-input"),
            )
        };
        let mut flags: Flags = text.parse().map_err(wrong)?;
        flags.data_file = flags.data_file.map(|file| base.join(file));
        self.sim_input = Some(text.to_owned()).filter(|text| !text.is_empty());
        self.supply(flags)
    }

    pub fn supply(&mut self, mut flags: Flags) -> Result<(), Error> {
        if let Some(file) = &flags.data_file {
            let text = Text::decode(&read_bytes(file)?, file)?.lossy;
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
    pub fn print(
        &self,
        allocated: &Routine,
        spill_base: u32,
        input: Option<&Input>,
    ) -> Result<String, Error> {
        let area = spill_area(allocated, spill_base);
        let mut sim_input = self.sim_input.clone();
        if !area.is_empty() && u64::from(area.end) > self.memory.bytes() {
            sim_input
                .get_or_insert_default()
                .push_str(&format!(" -m {}", area.end));
        }
        match input {
            Some(Input::File(file)) => self.require_unused(area, &read_bytes(file)?)?,
            _ => self.require_unused(area, self.input.as_deref().unwrap_or_default())?,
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
        Ok(text + &print(&self.listing, allocated, self.dialect, spill_base))
    }

    /// Runs as far as the known input goes, so it can miss a use but never invents one.
    fn require_unused(&self, area: Range<u32>, mut input: &[u8]) -> Result<(), Error> {
        if area.is_empty() {
            return Ok(());
        }
        let (first, last) = (area.start, area.end - 1);
        let simulator = Simulator {
            max_ops: TRIAL_OPS,
            reserved: area,
            ..Simulator::default()
        };
        match simulator.run(&self.listing, &self.memory, &mut input, &mut io::sink()) {
            Err(SimError { span, fault: SimFault::Reserved(address) }) => Err(self.mistake(
                span,
                format!("this uses the address {address}, but spills go from {first} to {last}; choose another --spill-base"),
            )),
            _ => Ok(()),
        }
    }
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
