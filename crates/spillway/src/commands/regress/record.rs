//! A baseline's lines. Each says in full what was measured, so that the file needs no preamble
//! and survives sorting, filtering and spreadsheets.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use csv::{ReaderBuilder, StringRecord, Trim};
use spillway_alloc::Spec;
use spillway_harness::{Diagnostic, Mistakes, find_machine};
use spillway_ir::{Machine, MachineKind};
use spillway_report::{Cell, Table};
use spillway_results::Ending;

const VERSION: u32 = 1;

const COLUMNS: [&str; 12] = [
    "version",
    "program",
    "input",
    "optimised",
    "machine",
    "routine",
    "allocator",
    "trials",
    "seed",
    "registers",
    "ops",
    "normalised",
];

/// Further columns, each of which is there only if some line needs it.
const OPTIONS: &str = "options";
const OUTPUT: &str = "output";
const ENDING: &str = "ending";

/// How a program is run and what it is allocated for. Files are relative to the baseline.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Setup {
    pub(super) program: String,
    pub(super) input: String,
    /// Words of the form `key=value`, quoted as for a shell.
    pub(super) options: String,
    pub(super) optimised: bool,
    /// A built-in machine's name, or a file.
    pub(super) machine: String,
}

/// An allocator as text, since the baseline may record one that is gone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Method {
    pub(super) allocator: String,
    pub(super) search: Option<ShortSearch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ShortSearch {
    pub(super) trials: u32,
    pub(super) seed: u64,
}

impl Method {
    pub(super) fn plain(allocator: impl Display) -> Self {
        Self {
            allocator: allocator.to_string(),
            search: None,
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.allocator)?;
        match self.search {
            Some(ShortSearch { trials, seed }) => write!(f, " ({trials} trials, seed {seed})"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) setup: Setup,
    pub(super) routine: String,
    pub(super) method: Method,
    pub(super) registers: u32,
}

/// A ratio in millionths, so that it reads back exactly as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ratio(pub(super) u64);

impl Ratio {
    const DECIMALS: usize = 6;
    const ONE: f64 = 1e6;

    fn new(ratio: f64) -> Option<Self> {
        (ratio.is_finite() && ratio >= 0.0).then(|| Self((ratio * Self::ONE).round() as u64))
    }

    pub(super) fn of(ops: u64, briggs: u64) -> Option<Self> {
        Self::new(ops as f64 / briggs as f64)
    }
}

impl From<Ratio> for Cell {
    fn from(ratio: Ratio) -> Self {
        Cell::real(ratio.0 as f64 / Ratio::ONE, Ratio::DECIMALS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Count {
    pub(super) ops: u64,
    /// Of `ops` to those under `briggs`. A routine that never ran has none.
    pub(super) normalised: Option<Ratio>,
    /// Of the run that was counted, unless the count is an estimate or has none recorded.
    pub(super) output: Option<OutputHash>,
    pub(super) ending: Ending,
}

/// Stands for all that a run printed and wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OutputHash(pub(super) u32);

impl OutputHash {
    /// Without it, a spreadsheet would take some hashes for numbers.
    const MARK: [char; 2] = ['x', 'X'];

    fn parse(text: &str) -> Option<Self> {
        u32::from_str_radix(text.strip_prefix(Self::MARK)?, 16)
            .ok()
            .map(Self)
    }
}

impl From<OutputHash> for Cell {
    fn from(hash: OutputHash) -> Self {
        format!("{}{:08x}", OutputHash::MARK[0], hash.0).into()
    }
}

pub(super) type Records = std::collections::BTreeMap<Key, Count>;

pub(super) fn print(records: &Records) -> String {
    let mut table = Table::new(COLUMNS);
    for (
        Key {
            setup,
            routine,
            method,
            registers,
        },
        count,
    ) in records
    {
        let cells: [Cell; COLUMNS.len()] = [
            VERSION.into(),
            (&setup.program).into(),
            (&setup.input).into(),
            if setup.optimised { "yes" } else { "no" }.into(),
            (&setup.machine).into(),
            routine.into(),
            (&method.allocator).into(),
            method.search.map(|search| search.trials).into(),
            method.search.map(|search| search.seed).into(),
            (*registers).into(),
            count.ops.into(),
            count.normalised.into(),
        ];
        table.push(cells);
    }
    type Fill = fn((&Key, &Count)) -> Cell;
    let further: [(&str, Fill); 3] = [
        (OPTIONS, |(key, _)| {
            Some(&key.setup.options)
                .filter(|words| !words.is_empty())
                .into()
        }),
        (OUTPUT, |(_, count)| count.output.into()),
        (ENDING, |(_, count)| {
            (count.ending != Ending::SUCCESS)
                .then(|| count.ending.label())
                .into()
        }),
    ];
    for (column, cell) in further {
        let cells = Vec::from_iter(records.iter().map(cell));
        if cells.iter().any(|cell| *cell != Cell::Empty) {
            table.add_column(column, |line| cells[line].clone());
        }
    }
    table.to_csv()
}

/// `file` names the text in errors. Blank text has no records.
pub(super) fn parse(text: &str, file: &str) -> Result<Records, Mistakes> {
    let (mut records, mut list) = (Records::new(), Vec::new());
    let mut note = |span, message| list.push(Diagnostic { span, message });
    let lines = [b',', b';', b'\t', b'|']
        .into_iter()
        .map(|delimiter| lines(text, delimiter));
    // Whatever lies above the header is a title.
    let found = lines.into_iter().find_map(|mut lines| {
        Some((
            lines.find_map(|(span, line)| Some((span, Header::new(&line)?)))?,
            lines,
        ))
    });
    match found {
        Some(((span, header), lines)) => match header.missing() {
            Some(column) => note(span, format!("the column `{column}` is missing")),
            None => {
                for (span, line) in lines {
                    match header
                        .record(&line)
                        .map(|(key, count)| records.insert(key, count))
                    {
                        Ok(None) => {}
                        Ok(Some(_)) => note(
                            span,
                            "an earlier line records the same; keep one".to_owned(),
                        ),
                        Err(message) => note(span, message),
                    }
                }
            }
        },
        None if text.trim().is_empty() => {}
        None => note(
            0..0,
            format!("this is not a baseline, which begins {}", COLUMNS.join(",")),
        ),
    }
    if list.is_empty() {
        return Ok(records);
    }
    Err(Mistakes {
        file: file.to_owned(),
        text: text.to_owned(),
        list,
    })
}

/// The lines that are not blank, with their places.
fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = (Range<usize>, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    // Text in memory, with lines of any length, cannot fail to be read.
    let lines = builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten();
    lines
        .filter(|line| line.iter().any(|field| !field.is_empty()))
        .map(|line| {
            let start = line
                .position()
                .map_or(0, |position| position.byte() as usize);
            let rest = text.get(start..).unwrap_or_default().trim_start();
            let start = text.len() - rest.len();
            (
                start..start + rest.find(['\r', '\n']).unwrap_or(rest.len()),
                line,
            )
        })
}

/// The columns' names, in the file's order.
struct Header(Vec<String>);

impl Header {
    /// A line with most of the columns' names.
    fn new(line: &StringRecord) -> Option<Self> {
        let names: Vec<String> = line.iter().map(str::to_lowercase).collect();
        let known: BTreeSet<_> = names
            .iter()
            .filter(|name| COLUMNS.contains(&name.as_str()))
            .collect();
        (known.len() > COLUMNS.len() / 2).then_some(Self(names))
    }

    fn missing(&self) -> Option<&'static str> {
        COLUMNS
            .into_iter()
            .find(|column| !self.0.iter().any(|name| name == column))
    }

    fn record(&self, fields: &StringRecord) -> Result<(Key, Count), String> {
        let line = Line {
            header: self,
            fields,
        };
        if fields
            .iter()
            .skip(self.0.len())
            .any(|field| !field.is_empty())
        {
            return Err("this line has more fields than the header".to_owned());
        }
        let version: u32 = line.number("version")?;
        if version != VERSION {
            return Err(format!(
                "this is version {version} of the format, and this Spillway reads version {VERSION}"
            ));
        }
        let key = Key {
            setup: line.setup()?,
            routine: line.text("routine").to_owned(),
            method: line.method()?,
            registers: line.number("registers")?,
        };
        let kind = MachineKind::from_name(&key.setup.machine).unwrap_or_default();
        Machine::new(kind, key.registers).map_err(|error| error.to_string())?;
        Ok((key, line.count()?))
    }
}

struct Line<'a> {
    header: &'a Header,
    fields: &'a StringRecord,
}

impl Line<'_> {
    fn text(&self, column: &str) -> &str {
        let at = self.header.0.iter().position(|name| name == column);
        let field = at.and_then(|at| self.fields.get(at)).unwrap_or_default();
        // Tables put an apostrophe before text that a spreadsheet would take for a formula.
        let guarded = field.strip_prefix('\'').map(str::trim_start);
        guarded
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(field)
    }

    fn wrong(&self, column: &str, wanted: &str) -> String {
        format!("`{column}` must be {wanted}, not `{}`", self.text(column))
    }

    fn name(&self, column: &str) -> Result<String, String> {
        match self.text(column) {
            "" => Err(format!("`{column}` is empty")),
            name => Ok(name.to_owned()),
        }
    }

    fn number<T: FromStr>(&self, column: &str) -> Result<T, String> {
        let number = plain_digits(self.text(column)).parse();
        number.map_err(|_| self.wrong(column, "a whole number in plain digits"))
    }

    fn setup(&self) -> Result<Setup, String> {
        let machine = self.name("machine")?;
        // A file is read only if its lines are to be measured.
        let machine = match machine.contains(['.', '/']) {
            true => machine,
            false => find_machine(&machine, Path::new(""))
                .map_err(|error| error.to_string())?
                .to_string(),
        };
        Ok(Setup {
            program: self.name("program")?,
            input: self.name("input")?,
            options: self.text(OPTIONS).to_owned(),
            optimised: match self.text("optimised").to_lowercase().as_str() {
                "yes" | "true" => true,
                "no" | "false" => false,
                _ => return Err(self.wrong("optimised", "yes or no")),
            },
            machine,
        })
    }

    fn method(&self) -> Result<Method, String> {
        let written = self.name("allocator")?;
        let mut method = Method::plain(
            written
                .parse::<Spec>()
                .map_or(written, |spec| spec.to_string()),
        );
        if !self.text("trials").is_empty() || !self.text("seed").is_empty() {
            let trials: std::num::NonZeroU32 = self.number("trials")?;
            method.search = Some(ShortSearch {
                trials: trials.get(),
                seed: self.number("seed")?,
            });
        }
        Ok(method)
    }

    fn count(&self) -> Result<Count, String> {
        let ops = self.number("ops")?;
        let ratio = self.text("normalised").replace(',', ".");
        let normalised = ratio.parse().ok().and_then(Ratio::new);
        if normalised.is_none() && !(ops == 0 && ratio.is_empty()) {
            return Err(self.wrong("normalised", "a ratio such as 1.25"));
        }
        let output = match self.text(OUTPUT) {
            "" => None,
            text => Some(
                OutputHash::parse(text)
                    .ok_or_else(|| self.wrong(OUTPUT, "a hash such as x0123abcd"))?,
            ),
        };
        let ending = match self.text(ENDING).to_lowercase().trim_start_matches("exit") {
            "" => Ending::SUCCESS,
            text => text
                .parse()
                .map_err(|_| self.wrong(ENDING, "`trap`, or a status as in `exit 1`"))?,
        };
        Ok(Count {
            ops,
            normalised,
            output,
            ending,
        })
    }
}

/// A whole number without a spreadsheet's decimals or thousands marks. `12,000` could have either,
/// so it stays as it is.
fn plain_digits(text: &str) -> String {
    let groups: Vec<&str> = text
        .split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}'])
        .collect();
    match groups[..] {
        [whole, "0" | "00"] => whole.to_owned(),
        [_, "000"] if text.contains(['.', ',']) => text.to_owned(),
        [first, ref rest @ ..]
            if (1..=3).contains(&first.len()) && rest.iter().all(|group| group.len() == 3) =>
        {
            groups.concat()
        }
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formatted_count_is_read_unless_it_is_ambiguous() {
        for text in ["11955", "11955.0", "11955,00", "11,955", "11.955", "11 955"] {
            assert_eq!(plain_digits(text), "11955");
        }
        for text in ["12,000", "1.5", "1234,567"] {
            assert_eq!(plain_digits(text), text);
        }
    }
}
