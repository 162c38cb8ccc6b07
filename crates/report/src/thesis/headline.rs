//! The comparison that Table 6.3 and Figure 6.4 both show: each version against Chaitin-Briggs.

use std::cmp::Reverse;

use unicode_width::UnicodeWidthStr;

use super::published::{Measure, Published};
use crate::comparison::Comparison;
use crate::frame::{Key, group_by};
use crate::results::check_uniform;
use crate::{ReportError, Row};

const BASELINE: &str = "CB";

/// A longer name is moved to a note, to keep the table within 100 columns.
const MAX_LABEL_WIDTH: usize = 18;

pub(crate) struct Headline<'a> {
    /// The series other than the baseline, by first appearance.
    pub(crate) versions: Vec<&'a str>,
    /// From most registers to fewest, and then in the order of `versions`.
    pub(crate) comparisons: Vec<Comparison<'a>>,
    published: Published,
}

impl<'a> Headline<'a> {
    pub(crate) fn new(rows: &'a [Row], published_csv: &str) -> Result<Self, ReportError> {
        check_uniform(rows)?;
        let groups = group_by(rows, &[Key::Series])?;
        let series = groups.iter().map(|group| rows[group[0]].series.as_str());
        let versions: Vec<_> = series.filter(|&series| series != BASELINE).collect();
        let mut comparisons = Comparison::all(rows, BASELINE)?;
        comparisons.retain(|comparison| comparison.series != BASELINE);
        comparisons.sort_by_cached_key(|comparison| {
            let version = versions
                .iter()
                .position(|&version| version == comparison.series);
            (Reverse(comparison.registers), version)
        });
        Ok(Self {
            versions,
            comparisons,
            published: Published::parse(published_csv)?,
        })
    }

    pub(crate) fn published(&self, comparison: &Comparison, measure: Measure) -> Option<f64> {
        self.published
            .get(comparison.registers, comparison.series, measure)
    }

    fn long_versions(&self) -> impl Iterator<Item = (usize, &&'a str)> {
        (1..).zip(
            self.versions
                .iter()
                .filter(|version| version.width() > MAX_LABEL_WIDTH),
        )
    }

    /// The version's name, or a mark that [`Self::label_notes`] explains.
    pub(crate) fn label(&self, version: &str) -> String {
        match self.long_versions().find(|&(_, &long)| long == version) {
            Some((number, _)) => format!("[{number}]"),
            None => version.to_owned(),
        }
    }

    pub(crate) fn label_notes(&self) -> impl Iterator<Item = String> {
        self.long_versions()
            .map(|(number, version)| format!("[{number}] is {version}"))
    }
}
