//! The figures that claims are judged by. Each is `None` if it was not measured.

use std::ops::RangeBounds;

use super::Check;
use crate::comparison::Comparison;
use crate::results::{Results, adapted_cases, frequencies, frequency};
use crate::statistics::percent;
use crate::thesis::table_6_4::LARGEST;
use crate::{Context, ReportError, Row};

/// The thesis's register counts.
pub(super) const EVERY_K: &[u32] = &[32, 24, 16, 8];

/// The parameters whose frequencies the thesis remarks on.
const REMARKED: [&str; 6] = [
    "block-size",
    "colour",
    "priority-function",
    "remat",
    "trim",
    "aggressive-motion",
];

pub(super) struct Evidence<'a> {
    results: Results<'a>,
    largest: Vec<&'a Row>,
    /// The adapted allocator's rows.
    pub(super) cases: Vec<&'a Row>,
    /// For each of `REMARKED`.
    tallies: Vec<Vec<(&'a str, usize)>>,
}

/// A check at each of `registers` where `check` has figures.
pub(super) fn at_each(
    registers: &[u32],
    check: impl Fn(u32) -> Option<(String, bool)>,
) -> Vec<Check> {
    let label = |&k: &u32| {
        let (measured, passed) = check(k)?;
        Some(Check::new(format!("k={k}: {measured}"), passed))
    };
    registers.iter().filter_map(label).collect()
}

impl<'a> Evidence<'a> {
    pub(super) fn new(context: &Context<'a>) -> Result<Self, ReportError> {
        let results = Results::new(context)?;
        let cases = adapted_cases(context.rows)?;
        let tallies = REMARKED
            .iter()
            .map(|parameter| frequencies(&cases, parameter));
        Ok(Self {
            largest: results.largest(LARGEST)?,
            tallies: tallies.collect::<Result<_, _>>()?,
            results,
            cases,
        })
    }

    pub(super) fn mean(&self, series: &str, k: u32) -> Option<f64> {
        self.results.get(series, k)?.geomean()
    }

    /// Needs routines beyond the largest, or the mean would be compared with itself.
    pub(super) fn mean_of_largest(&self, series: &str, k: u32) -> Option<f64> {
        let all = self.results.get(series, k)?;
        let enough = self.largest.len() == LARGEST && all.routines() > LARGEST;
        all.only(&self.largest).geomean().filter(|_| enough)
    }

    /// One of Table 6.2's series.
    fn extension(&self, group: &str, block_size: u32, k: u32) -> Option<&Comparison<'a>> {
        let varied = [("block-size".to_owned(), block_size.to_string())];
        self.results
            .at(k)
            .find(|c| c.first.group == group && c.first.varied == varied)
    }

    pub(super) fn extension_mean(&self, group: &str, block_size: u32, k: u32) -> Option<f64> {
        self.extension(group, block_size, k)?.geomean()
    }

    /// Checks that the mean of `series` is in `range`, at each of `registers`.
    pub(super) fn within(
        &self,
        series: &str,
        registers: &[u32],
        range: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        at_each(registers, |k| {
            in_range(self.results.get(series, k)?, &range)
        })
    }

    pub(super) fn extension_within(
        &self,
        (group, block_size): (&str, u32),
        registers: &[u32],
        range: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        at_each(registers, |k| {
            in_range(self.extension(group, block_size, k)?, &range)
        })
    }

    /// Grades how far the mean of `series` rises from one register count to another.
    pub(super) fn rises(&self, series: &str, [from, to]: [u32; 2], enough: f64) -> Vec<Check> {
        let grade = |(low, high): (f64, f64)| {
            let measured = format!("k={from}: {low:.3}; k={to}: {high:.3}");
            Check::graded(measured, high - low >= enough, high > low)
        };
        let means = self.mean(series, from).zip(self.mean(series, to));
        means.map(grade).unwrap_or_default()
    }

    fn tally(&self, parameter: &str) -> &[(&'a str, usize)] {
        let at = REMARKED.iter().position(|&name| name == parameter);
        at.map_or(&[], |at| &self.tallies[at])
    }

    /// The percentage of all cases that chose the setting.
    pub(super) fn share(&self, parameter: &str, setting: &str) -> Option<f64> {
        let tally = self.tally(parameter);
        percent(
            frequency(tally, setting),
            tally.iter().map(|entry| entry.1).sum(),
        )
    }

    /// Grades a setting's place among its parameter's. A tie counts against it.
    pub(super) fn most_frequent(&self, parameter: &str, setting: &str) -> Vec<Check> {
        let tally = self.tally(parameter);
        let count = frequency(tally, setting);
        let rivals = tally.iter().filter(|entry| entry.0 != setting);
        let place = 1 + rivals.clone().filter(|entry| entry.1 >= count).count();
        let grade = |share: f64| {
            let mut measured = format!("{setting}: {share:.1}%, in place {place}");
            if let Some((rival, _)) = rivals.max_by_key(|entry| (entry.1, entry.0)) {
                let share = self.share(parameter, rival).unwrap_or_default();
                measured += &format!("; {rival}: {share:.1}%");
            }
            Check::graded(measured, place == 1, place <= 2 && count > 0)
        };
        self.share(parameter, setting)
            .map(grade)
            .unwrap_or_default()
    }

    /// Grades the percentage of cases with a Boolean parameter on.
    pub(super) fn on_within(
        &self,
        parameter: &str,
        strict: impl RangeBounds<f64>,
        loose: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        let grade = |share: f64| {
            Check::graded(
                format!("{share:.1}%"),
                strict.contains(&share),
                loose.contains(&share),
            )
        };
        self.share(parameter, "on").map(grade).unwrap_or_default()
    }
}

fn in_range(comparison: &Comparison, range: &impl RangeBounds<f64>) -> Option<(String, bool)> {
    let estimate = comparison.estimate();
    Some((estimate.to_string(), range.contains(&estimate.geomean?)))
}
