//! A CSV file of buffers, in MiniMalloc's columns and as spreadsheets save it.

mod gaps;
mod header;
mod row;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use spillway_scratchpad::{Buffer, Constraints, Invalid, validate};

use self::header::{Column, Header};
use crate::files::csv::Csv;
use crate::{Diagnostic, Error, Mistakes, read_text};

#[derive(Clone, Debug)]
pub struct BufferFile {
    /// As written, less `offset`. One that has cells but no name is given a name.
    pub columns: Vec<String>,
    /// The cells of those, for each buffer. The numbers that are read are in plain digits.
    pub rows: Vec<Vec<String>>,
    pub buffers: Vec<Buffer>,
}

/// The rows that were read as buffers.
#[derive(Default)]
struct Body {
    buffers: Vec<Buffer>,
    /// With a cell for each of the header's.
    rows: Vec<Vec<String>>,
    /// Bytes of the text.
    spans: Vec<Range<usize>>,
}

impl BufferFile {
    /// Its fixed offsets must suit the memory, whose capacity may be left open.
    pub fn read(file: &Path, capacity: Option<u64>, wraps: bool) -> Result<Self, Error> {
        let text = read_text(file)?;
        Self::parse(&text, capacity, wraps).map_err(|list| {
            Mistakes {
                file: file.display().to_string(),
                text,
                list,
            }
            .into()
        })
    }

    fn parse(text: &str, capacity: Option<u64>, wraps: bool) -> Result<Self, Vec<Diagnostic>> {
        let (header, csv) = Header::find(text).map_err(|mistake| vec![mistake])?;
        let mut body = Body::read(&csv, &header)?;
        body.check_fixed(&header, capacity.unwrap_or(u64::MAX), wraps)
            .map_err(|mistake| vec![mistake])?;
        let names = header.copied_names(&body.rows);
        for row in &mut body.rows {
            let mut names = names.iter();
            row.retain(|_| names.next().is_some_and(Option::is_some));
        }
        Ok(Self {
            columns: names.into_iter().flatten().collect(),
            rows: body.rows,
            buffers: body.buffers,
        })
    }
}

impl Body {
    fn read(csv: &Csv, header: &Header) -> Result<Self, Vec<Diagnostic>> {
        let (mut body, mut mistakes) = (Self::default(), Vec::new());
        let (mut ids, mut gaps) = (HashSet::new(), 0);
        for mut line in csv.rows() {
            let past_the_limit = |most: usize, what: &str| Diagnostic {
                span: line.span.clone(),
                message: format!("this is past the limit of {most} {what}; split the file"),
            };
            if body.buffers.len() + mistakes.len() == Buffer::MOST {
                mistakes.push(past_the_limit(Buffer::MOST, "buffers"));
                break;
            }
            gaps += header
                .cell(&line.cells, Column::Gaps)
                .split_whitespace()
                .count();
            if gaps > Constraints::MOST_GAPS {
                mistakes.push(past_the_limit(Constraints::MOST_GAPS, "gaps"));
                break;
            }
            match row::read(header, &mut line, &mut ids, &body.buffers) {
                Ok(buffer) => {
                    body.buffers.push(buffer);
                    body.rows.push(line.cells);
                    body.spans.push(line.span);
                }
                Err(message) => mistakes.push(line.mistake(message)),
            }
        }
        mistakes.is_empty().then_some(body).ok_or(mistakes)
    }

    /// The fixed offsets must be a valid placement by themselves.
    fn check_fixed(&self, header: &Header, capacity: u64, wraps: bool) -> Result<(), Diagnostic> {
        const REMEDY: &str = "change or empty an offset, or rename the column to `hint`";
        let fixed = Vec::from_iter(self.buffers.iter().map(|it| it.constraints().fixed));
        let Err(invalid) = validate(&self.buffers, &fixed, capacity, wraps) else {
            return Ok(());
        };
        let describe = |at: usize| {
            let id = header.cell(&self.rows[at], Column::Id);
            let (offset, size) = (fixed[at].unwrap_or(0), self.buffers[at].size);
            format!("`{id}`, of size {size} at offset {offset}")
        };
        let (at, message) = match invalid {
            Invalid::Overlap(one, other) => {
                let (earlier, later) = (one.min(other), one.max(other));
                let [first, second] = [later, earlier].map(describe);
                (
                    later,
                    format!("{first}, overlaps {second}, while both are live; {REMEDY}"),
                )
            }
            Invalid::Outside(at) => {
                let could_wrap = fixed[at] < Some(capacity) && self.buffers[at].size <= capacity;
                let flags = if could_wrap {
                    "raise --capacity, add --wrap"
                } else {
                    "raise --capacity"
                };
                (
                    at,
                    format!(
                        "{}, goes past the capacity of {capacity}; {flags}, {REMEDY}",
                        describe(at)
                    ),
                )
            }
            Invalid::Misaligned(_) | Invalid::Moved(_) => {
                unreachable!("each row's offset is its fixed one, and was found to be aligned")
            }
        };
        Err(Diagnostic {
            span: self.spans[at].clone(),
            message,
        })
    }
}
