//! CSV as people and spreadsheets save it: with any usual delimiter, titles above the header, blank
//! rows, and a header repeated where files were joined.

mod lines;
mod number;

use std::cmp::Reverse;

pub(crate) use self::lines::Line;
use self::lines::lines;
pub(crate) use self::number::{NotWhole, integer, whole};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header may follow so many titles.
const MOST_TITLES: usize = 50;

pub(crate) struct Csv<'a> {
    text: &'a str,
    delimiter: u8,
    /// How many lines that are not blank lie above the header.
    titles: usize,
    pub(crate) header: Line,
}

impl<'a> Csv<'a> {
    /// The header is the first line that has the most known names, under any delimiter. There is none
    /// if that is fewer than `least`.
    pub(crate) fn find(
        text: &'a str,
        least: usize,
        known_names: impl Fn(&[String]) -> usize,
    ) -> Option<Self> {
        let starts = DELIMITERS.into_iter().flat_map(|delimiter| {
            let first = lines(text, delimiter).take(MOST_TITLES).enumerate();
            first.map(move |(titles, header)| Self {
                text,
                delimiter,
                titles,
                header,
            })
        });
        let likeliest = starts.min_by_key(|csv| Reverse(known_names(&csv.header.cells)));
        likeliest.filter(|csv| known_names(&csv.header.cells) >= least)
    }

    /// The number of columns up to the last that has a name.
    pub(crate) fn width(&self) -> usize {
        let last = self.header.cells.iter().rposition(|name| !name.is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Line> {
        let below = lines(self.text, self.delimiter).skip(self.titles + 1);
        below.filter(|line| line.cells != self.header.cells)
    }
}
