//! One row, as a buffer.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use spillway_scratchpad::{Buffer, Constraints};

use super::gaps;
use super::header::{Column, Header};
use crate::files::csv::{Line, NotWhole, whole};

/// It also gives the line one cell for each column, with its numbers in plain digits. `ids` and
/// `above` are of the earlier rows.
pub(super) fn read(
    header: &Header,
    line: &mut Line,
    ids: &mut HashSet<String>,
    above: &[Buffer],
) -> Result<Buffer, String> {
    line.fit(header.width())?;
    let mut row = Row {
        header,
        cells: &mut line.cells,
    };
    let buffer = row.buffer()?;
    let id = header.cell(row.cells, Column::Id);
    if id.is_empty() {
        Err(row.lacks(Column::Id))
    } else if !ids.insert(id.to_owned()) {
        Err(format!("another buffer has the id `{id}`; rename one"))
    } else if is_total(header, id, &buffer, above) {
        Err(
            "this row adds up those above it; delete it, or give it another id if it is a buffer"
                .to_owned(),
        )
    } else {
        Ok(buffer)
    }
}

/// A spreadsheet's row of sums would pass for a buffer that takes as much as all the others.
fn is_total(header: &Header, id: &str, own: &Buffer, above: &[Buffer]) -> bool {
    let is_sum =
        |field: &dyn Fn(&Buffer) -> i128| above.iter().map(field).sum::<i128>() == field(own);
    ["total", "totals", "grand total", "sum"]
        .iter()
        .any(|word| id.eq_ignore_ascii_case(word))
        && above.len() > 1
        && is_sum(&|it| it.size.into())
        && is_sum(&|it| i128::from(it.upper) - i128::from(header.has_inclusive_ends))
}

struct Row<'a> {
    header: &'a Header,
    cells: &'a mut [String],
}

impl Row<'_> {
    fn buffer(&mut self) -> Result<Buffer, String> {
        let lifetime = self.lifetime()?;
        let size = self.amount(Column::Size, 0..=Buffer::MOST_SIZE)?;
        let size = size.ok_or_else(|| self.lacks(Column::Size))?;
        let cost = self.amount(Column::Cost, 0..=Buffer::MOST_SIZE)?;
        let buffer = Buffer::new(lifetime, size, cost.unwrap_or(size));

        let alignment = self
            .amount(Column::Alignment, 1..=Constraints::MOST_ALIGNMENT)?
            .unwrap_or(1);
        let fixed = self.amount(Column::Offset, 0..=Constraints::MOST_OFFSET)?;
        if let Some(offset) = fixed.filter(|offset| !offset.is_multiple_of(alignment)) {
            return Err(format!(
                "the offset {offset} is not a multiple of the alignment {alignment}; change one of them, or empty the offset"
            ));
        }
        let hint = match self.number(Column::Hint)? {
            Some(0..) => self.amount(Column::Hint, 0..=Constraints::MOST_OFFSET)?,
            _ => None,
        };
        let written = self.header.cell(self.cells, Column::Gaps);
        let gaps = gaps::parse(written, &buffer, self.header.has_inclusive_ends)
            .map_err(|bad| bad.to_string())?;
        Ok(buffer.with(Constraints {
            alignment,
            fixed,
            hint,
            gaps,
        }))
    }

    fn lifetime(&mut self) -> Result<Range<i64>, String> {
        let mut time = |column| self.number(column)?.ok_or_else(|| self.lacks(column));
        let (lower, written) = (time(Column::Lower)?, time(Column::Upper)?);
        let [lower_name, upper_name] =
            [Column::Lower, Column::Upper].map(|it| self.header.name(it));
        match written.checked_add(self.header.has_inclusive_ends.into()) {
            Some(upper) if lower <= upper => Ok(lower..upper),
            Some(_) => Err(format!(
                "`{upper_name}` is {written}, before `{lower_name}` at {lower}; swap them"
            )),
            None => Err(format!(
                "`{upper_name}` is {written}, which is too large; write a smaller time"
            )),
        }
    }

    fn lacks(&self, column: Column) -> String {
        format!(
            "this row has no `{}`; fill it in, or remove the row",
            self.header.name(column)
        )
    }

    /// `None` for an empty cell.
    fn number(&mut self, column: Column) -> Result<Option<i64>, String> {
        let Some(at) = self
            .header
            .position(column)
            .filter(|&at| !self.cells[at].is_empty())
        else {
            return Ok(None);
        };
        let (name, cell) = (self.header.name(column), &mut self.cells[at]);
        let number: i64 =
            whole(cell).map_err(|why: NotWhole| format!("`{name}` is `{cell}`{why}"))?;
        *cell = number.to_string();
        Ok(Some(number))
    }

    fn amount(
        &mut self,
        column: Column,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, String> {
        let Some(number) = self.number(column)? else {
            return Ok(None);
        };
        match u64::try_from(number) {
            Ok(amount) if range.contains(&amount) => Ok(Some(amount)),
            _ => Err(format!(
                "`{}` is {number}; write a number from {} to {}{}",
                self.header.name(column),
                range.start(),
                range.end(),
                if column == Column::Size {
                    ""
                } else {
                    ", or leave the cell empty"
                }
            )),
        }
    }
}
