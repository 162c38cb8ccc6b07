//! The line that names the columns.

use std::collections::HashSet;

use crate::Diagnostic;
use crate::files::csv::{Csv, Line};

const NO_HEADER: &str =
    "no line names the columns id, lower, upper and size; add one above the buffers";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Lower,
    Upper,
    Size,
    Cost,
    Alignment,
    Offset,
    Hint,
    Gaps,
}

const NAMES: [(&str, Column); 14] = [
    ("id", Column::Id),
    ("buffer", Column::Id),
    ("buffer_id", Column::Id),
    ("lower", Column::Lower),
    ("start", Column::Lower),
    ("begin", Column::Lower),
    ("upper", Column::Upper),
    (INCLUSIVE_END, Column::Upper),
    ("size", Column::Size),
    ("cost", Column::Cost),
    ("alignment", Column::Alignment),
    ("offset", Column::Offset),
    ("hint", Column::Hint),
    ("gaps", Column::Gaps),
];
const INCLUSIVE_END: &str = "end";

impl Column {
    const COUNT: usize = Self::Gaps as usize + 1;
    const REQUIRED: [Self; 4] = [Self::Id, Self::Lower, Self::Upper, Self::Size];

    fn called(name: &str) -> Option<Self> {
        let name = normal(name);
        NAMES
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1)
    }

    fn usual_name(self) -> &'static str {
        NAMES
            .iter()
            .find(|known| known.1 == self)
            .map_or("", |known| known.0)
    }
}

/// A name in the form in which names are compared.
fn normal(name: &str) -> String {
    name.trim_matches('"')
        .to_ascii_lowercase()
        .replace([' ', '-'], "_")
}

pub(super) struct Header {
    names: Vec<String>,
    /// By [`Column`].
    positions: [Option<usize>; Column::COUNT],
    /// Whether a lifetime or a gap includes the time that is written as its end.
    pub(super) has_inclusive_ends: bool,
}

impl Header {
    /// With the rows below it.
    pub(super) fn find(text: &str) -> Result<(Self, Csv<'_>), Diagnostic> {
        let required = |names: &[String]| {
            let columns = Vec::from_iter(names.iter().filter_map(|name| Column::called(name)));
            Column::REQUIRED
                .iter()
                .filter(|it| columns.contains(it))
                .count()
        };
        let csv = Csv::find(text, 2, required).ok_or_else(|| Diagnostic {
            span: 0..0,
            message: NO_HEADER.to_owned(),
        })?;
        let mut line = csv.header.clone();
        line.fit(csv.width())
            .map_err(|message| line.mistake(message))?;
        let header = Self {
            positions: positions(&line).map_err(|message| line.mistake(message))?,
            has_inclusive_ends: line.cells.iter().any(|name| normal(name) == INCLUSIVE_END),
            names: line.cells,
        };
        Ok((header, csv))
    }

    pub(super) fn width(&self) -> usize {
        self.names.len()
    }

    pub(super) fn position(&self, column: Column) -> Option<usize> {
        self.positions[column as usize]
    }

    /// It is empty if the file or the row lacks the column.
    pub(super) fn cell<'a>(&self, cells: &'a [String], column: Column) -> &'a str {
        self.position(column)
            .and_then(|at| cells.get(at))
            .map_or("", String::as_str)
    }

    /// As the file spells it.
    pub(super) fn name(&self, column: Column) -> &str {
        self.cell(&self.names, column)
    }

    /// The name of each column in the output, or `None` for one that is not copied.
    pub(super) fn copied_names(&self, rows: &[Vec<String>]) -> Vec<Option<String>> {
        let taken = HashSet::<_>::from_iter(self.names.iter().map(|name| normal(name)));
        let name = |at: usize| {
            if !self.names[at].is_empty() {
                return (Some(at) != self.position(Column::Offset)).then(|| self.names[at].clone());
            }
            let mut name = format!("column_{}", at + 1);
            while taken.contains(&name) {
                name.push('_');
            }
            rows.iter().any(|row| !row[at].is_empty()).then_some(name)
        };
        (0..self.width()).map(name).collect()
    }
}

fn positions(line: &Line) -> Result<[Option<usize>; Column::COUNT], String> {
    let (mut positions, mut seen) = ([None; Column::COUNT], HashSet::new());
    for (at, name) in line.cells.iter().enumerate() {
        if !name.is_empty() && !seen.insert(name.trim_matches('"').to_ascii_lowercase()) {
            return Err(format!("two columns are called `{name}`; rename one"));
        }
        if let Some(column) = Column::called(name)
            && let Some(first) = positions[column as usize].replace(at)
        {
            return Err(format!(
                "the columns `{}` and `{name}` both give `{}`; rename or remove one",
                line.cells[first],
                column.usual_name()
            ));
        }
    }
    match Column::REQUIRED
        .iter()
        .find(|&&it| positions[it as usize].is_none())
    {
        Some(missing) => Err(format!(
            "there is no column `{}`; add it, since every buffer needs an id, lower, upper and size",
            missing.usual_name()
        )),
        None => Ok(positions),
    }
}
