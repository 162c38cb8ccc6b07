//! A CSV file of buffers, in MiniMalloc's columns and as spreadsheets save it.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use spillway_scratchpad::Buffer;

use crate::files::{Text, read_bytes};
use crate::{Diagnostic, Error, Mistakes};

const REQUIRED: [&str; 4] = ["id", "lower", "upper", "size"];
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header may follow so many titles.
const MOST_TITLES: usize = 50;
const NO_HEADER: &str =
    "no line names the columns id, lower, upper and size; add one above the buffers";

#[derive(Clone, Debug)]
pub struct BufferFile {
    /// As written, less any that is called `offset`.
    pub columns: Vec<String>,
    /// The cells of those, for each buffer. The numbers that are read are in plain digits.
    pub rows: Vec<Vec<String>>,
    pub buffers: Vec<Buffer>,
    /// Whether a column `alignment` asks for more than the sizes give by themselves.
    pub needs_alignment: bool,
}

/// A line that is not blank.
struct Line {
    cells: Vec<String>,
    /// Bytes of the text.
    span: Range<usize>,
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|record| {
        let rest = text[record.position()?.byte() as usize..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        let cells = Vec::from_iter(record.iter().map(|cell| cell.trim().to_owned()));
        let span = start..start + rest.find(['\r', '\n']).unwrap_or(rest.len());
        cells
            .iter()
            .any(|cell| !cell.is_empty())
            .then_some(Line { cells, span })
    })
}

impl Line {
    fn column(&self, name: &str) -> Option<usize> {
        self.cells
            .iter()
            .position(|cell| cell.trim_matches('"').eq_ignore_ascii_case(name))
    }

    fn mistake(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            span: self.span.clone(),
            message: message.into(),
        }
    }
}

impl BufferFile {
    pub fn read(file: &Path) -> Result<Self, Error> {
        let text = Text::decode(&read_bytes(file)?, file)?.lossy;
        Self::parse(&text).map_err(|list| {
            Mistakes {
                file: file.display().to_string(),
                text,
                list,
            }
            .into()
        })
    }

    fn parse(text: &str) -> Result<Self, Vec<Diagnostic>> {
        let named = |line: &Line| {
            REQUIRED
                .iter()
                .filter(|name| line.column(name).is_some())
                .count()
        };
        let starts = DELIMITERS.iter().flat_map(|&delimiter| {
            lines(text, delimiter)
                .take(MOST_TITLES)
                .enumerate()
                .map(move |(nth, line)| (delimiter, nth, line))
        });
        let likeliest = starts.min_by_key(|(_, _, line)| std::cmp::Reverse(named(line)));
        let Some((delimiter, titles, header)) = likeliest.filter(|(_, _, line)| named(line) > 1)
        else {
            return Err(vec![Diagnostic {
                span: 0..0,
                message: NO_HEADER.to_owned(),
            }]);
        };
        if let Some(name) = REQUIRED.iter().find(|name| header.column(name).is_none()) {
            return Err(vec![header.mistake(format!("there is no column `{name}`; the columns are id, lower, upper, size and perhaps cost"))]);
        }
        let is_kept =
            |&at: &usize| !header.cells[at].is_empty() && Some(at) != header.column("offset");
        let kept = Vec::from_iter((0..header.cells.len()).filter(is_kept));
        if let Some(&at) = kept
            .iter()
            .find(|&&at| header.column(header.cells[at].trim_matches('"')) != Some(at))
        {
            return Err(vec![header.mistake(format!(
                "two columns are called `{}`; rename one",
                header.cells[at]
            ))]);
        }
        let pick = |line: &Line| {
            Vec::from_iter(
                kept.iter()
                    .map(|&at| line.cells.get(at).cloned().unwrap_or_default()),
            )
        };
        let mut file = Self {
            columns: pick(&header),
            rows: Vec::new(),
            buffers: Vec::new(),
            needs_alignment: false,
        };
        let (mut mistakes, mut ids, mut alignments) = (Vec::new(), HashSet::new(), HashSet::new());
        // Files that were joined repeat their header.
        for mut line in lines(text, delimiter)
            .skip(titles + 1)
            .filter(|line| line.cells != header.cells)
        {
            if file.buffers.len() + mistakes.len() == Buffer::MOST {
                mistakes.push(line.mistake(format!(
                    "this is past the limit of {} buffers",
                    Buffer::MOST
                )));
                break;
            }
            match buffer(&header, &mut line, &mut ids) {
                Ok(buffer) if is_total(&line, &header, &buffer, &file.buffers) => mistakes.push(line.mistake(
                    "this row adds up those above it; delete it, or give it another id if it is a buffer",
                )),
                Ok(buffer) => file.buffers.push(buffer),
                Err(message) => mistakes.push(line.mistake(message)),
            }
            alignments.extend(
                header
                    .column("alignment")
                    .and_then(|at| whole(line.cells.get(at)?)),
            );
            file.rows.push(pick(&line));
        }
        // Every offset is a sum of sizes.
        let divides_all = |&alignment: &i64| {
            file.buffers
                .iter()
                .all(|it| it.size.is_multiple_of(alignment.max(1) as u64))
        };
        file.needs_alignment = !alignments.iter().take(64).all(divides_all);
        mistakes.is_empty().then_some(file).ok_or(mistakes)
    }
}

/// A spreadsheet's row of sums would pass for a buffer that takes as much as all the others.
fn is_total(line: &Line, header: &Line, own: &Buffer, above: &[Buffer]) -> bool {
    let id = header.column("id").map_or("", |at| &line.cells[at]);
    let sum = |field: fn(&Buffer) -> i128| above.iter().map(field).sum::<i128>() == field(own);
    ["total", "totals", "grand total", "sum"]
        .iter()
        .any(|word| id.eq_ignore_ascii_case(word))
        && above.len() > 1
        && sum(|it| it.size.into())
        && sum(|it| it.upper.into())
}

fn buffer(header: &Line, line: &mut Line, ids: &mut HashSet<String>) -> Result<Buffer, String> {
    let is_named = |at: usize| header.cells.get(at).is_some_and(|name| !name.is_empty());
    let last_named = (0..header.cells.len())
        .rfind(|&at| is_named(at))
        .unwrap_or(0);
    if line
        .cells
        .iter()
        .skip(last_named + 1)
        .any(|cell| !cell.is_empty())
    {
        return Err(
            "this row has more cells than the header; take any separators out of its numbers"
                .to_owned(),
        );
    }
    line.cells.resize(header.cells.len(), String::new());
    let id = header
        .column("id")
        .map(|at| line.cells[at].clone())
        .unwrap_or_default();
    let mut number = |name: &str, least: i64, most: i64| {
        let Some(cell) = header
            .column(name)
            .map(|at| &mut line.cells[at])
            .filter(|cell| !cell.is_empty())
        else {
            return Ok(None);
        };
        let number = whole(cell).filter(|number| (least..=most).contains(number));
        let range = if least == 0 {
            format!(" from 0 to {most}")
        } else {
            String::new()
        };
        let number = number.ok_or_else(|| {
            format!("`{name}` is `{cell}`; write a whole number{range}, in plain digits")
        })?;
        *cell = number.to_string();
        Ok::<_, String>(Some(number))
    };
    let mut required = |name, least, most| {
        number(name, least, most)?
            .ok_or_else(|| format!("this row has no `{name}`; fill it in, or remove the row"))
    };
    let (lower, upper) = (
        required("lower", i64::MIN, i64::MAX)?,
        required("upper", i64::MIN, i64::MAX)?,
    );
    let size = required("size", 0, Buffer::MOST_SIZE as i64)?;
    let cost = number("cost", 0, Buffer::MOST_SIZE as i64)?.unwrap_or(size);
    match id {
        _ if upper < lower => Err(format!(
            "`upper` is {upper}, before `lower` at {lower}; swap them"
        )),
        id if id.is_empty() => {
            Err("this row has no `id`; fill it in, or remove the row".to_owned())
        }
        id if !ids.insert(id.clone()) => {
            Err(format!("another buffer has the id `{id}`; rename one"))
        }
        _ => Ok(Buffer {
            lower,
            upper,
            size: size as u64,
            cost: cost as u64,
        }),
    }
}

/// Also `12.0`, `12,00`, and digits grouped in threes where that can mean nothing else. `1,024` and
/// `1.000` could be fractions, and a spreadsheet's `1.05E+06` has lost digits.
fn whole(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let is_zeros = |tail: &str| tail.len() != 3 && tail.bytes().all(|byte| byte == b'0');
    let text = text
        .rsplit_once(['.', ','])
        .filter(|(_, tail)| is_zeros(tail))
        .map_or(text, |(head, _)| head);
    let Some(separator) = text
        .chars()
        .find(|c| ",.' \u{a0}\u{202f}\u{2019}".contains(*c))
    else {
        return text.parse().ok();
    };
    let groups = Vec::from_iter(text.split(separator));
    let is_clear = groups.len() > 2 || !",.".contains(separator);
    (is_clear && groups[1..].iter().all(|group| group.len() == 3))
        .then(|| groups.concat().parse().ok())?
}
