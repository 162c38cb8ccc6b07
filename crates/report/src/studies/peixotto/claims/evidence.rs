//! The figures that claims are judged by. Each is `None` if it was not measured.

use std::ops::RangeBounds;

use spillway_results::{Observation, Role};

use super::Check;
use crate::comparison::Comparison;
use crate::statistics::percent;
use crate::studies::one_machine::Comparisons;
use crate::studies::peixotto::choices::Cases;
use crate::studies::peixotto::subset::{LARGEST, largest};
use crate::{Context, Result, distinct};

/// The thesis's register counts.
pub(super) const EVERY_K: &[u32] = &[32, 24, 16, 8];

pub(super) struct Evidence<'a> {
    comparisons: Comparisons<'a>,
    largest: Vec<&'a Observation>,
    pub(super) cases: Cases<'a>,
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
    pub(super) fn new(context: &Context<'a>) -> Result<Self> {
        let comparisons = Comparisons::new(context, context.baseline)?;
        Ok(Self {
            largest: largest(context, &comparisons),
            cases: Cases::at_all_counts(context)?,
            comparisons,
        })
    }

    pub(super) fn mean(&self, role: Role, k: u32) -> Option<f64> {
        self.comparisons.with_role(role, k)?.geomean()
    }

    /// Needs routines beyond the largest, or the mean would be compared with itself.
    pub(super) fn mean_of_largest(&self, role: Role, k: u32) -> Option<f64> {
        let all = self.comparisons.with_role(role, k)?;
        let enough = self.largest.len() == LARGEST && all.routines() > LARGEST;
        let largest = all.only(|pair| self.largest.iter().any(|it| it.name() == pair.own.name()));
        largest.geomean().filter(|_| enough)
    }

    /// The labels of the groups of series that have the role.
    pub(super) fn groups(&self, role: Role) -> Vec<&'a str> {
        let own = self
            .comparisons
            .others()
            .filter(|it| it.role() == Some(role));
        distinct(own.map(|it| it.first.key.series.group.as_str()))
    }

    /// The first of them. With none, it is a label that no series has.
    pub(super) fn group(&self, role: Role) -> &'a str {
        self.groups(role).first().unwrap_or(&"")
    }

    /// One of Table 6.2's series.
    fn extension(&self, group: &str, block_size: u32, k: u32) -> Option<&Comparison<'a>> {
        let varied = [("block-size".to_owned(), block_size.to_string())];
        self.comparisons.at(k).find(|it| {
            let series = &it.first.key.series;
            series.group == group && series.varied == varied
        })
    }

    pub(super) fn extension_mean(&self, group: &str, block_size: u32, k: u32) -> Option<f64> {
        self.extension(group, block_size, k)?.geomean()
    }

    /// Checks that the mean of the series with the role is in `range`, at each of `registers`.
    pub(super) fn within(
        &self,
        role: Role,
        registers: &[u32],
        range: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        at_each(registers, |k| {
            in_range(self.comparisons.with_role(role, k)?, &range)
        })
    }

    pub(super) fn extension_within(
        &self,
        (role, block_size): (Role, u32),
        registers: &[u32],
        range: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        at_each(registers, |k| {
            in_range(self.extension(self.group(role), block_size, k)?, &range)
        })
    }

    /// Grades how far a mean rises from one register count to another.
    pub(super) fn rises(&self, role: Role, [from, to]: [u32; 2], enough: f64) -> Vec<Check> {
        let grade = |(low, high): (f64, f64)| {
            let measured = format!("k={from}: {low:.3}; k={to}: {high:.3}");
            Check::graded(measured, high - low >= enough, high > low)
        };
        let means = self.mean(role, from).zip(self.mean(role, to));
        means.map(grade).unwrap_or_default()
    }

    /// The percentage of all cases that chose the setting.
    pub(super) fn share(&self, parameter: &'static str, setting: &str) -> Option<f64> {
        let tally = self.cases.frequencies(parameter);
        percent(*tally.get(setting).unwrap_or(&0), tally.values().sum())
    }

    /// Grades a setting's place among its parameter's. A tie counts against it.
    pub(super) fn most_frequent(&self, parameter: &'static str, setting: &str) -> Vec<Check> {
        let Some(share) = self.share(parameter, setting) else {
            return Vec::new();
        };
        let mut rivals = self.cases.frequencies(parameter);
        let count = rivals.remove(setting).unwrap_or(0);
        let place = 1 + rivals.values().filter(|&&other| other >= count).count();
        let mut measured = format!("{setting}: {share:.1}%, in place {place}");
        if let Some((rival, _)) = rivals.iter().max_by_key(|&(_, count)| count) {
            let share = self.share(parameter, rival).unwrap_or_default();
            measured += &format!("; {rival}: {share:.1}%");
        }
        Check::graded(measured, place == 1, place <= 2 && count > 0)
    }

    /// Grades the percentage of cases with a Boolean parameter on.
    pub(super) fn on_within(
        &self,
        parameter: &'static str,
        strict: impl RangeBounds<f64>,
        loose: impl RangeBounds<f64>,
    ) -> Vec<Check> {
        let grade = |share: f64| {
            let measured = format!("{share:.1}%");
            Check::graded(measured, strict.contains(&share), loose.contains(&share))
        };
        self.share(parameter, "on").map(grade).unwrap_or_default()
    }
}

fn in_range(comparison: &Comparison, range: &impl RangeBounds<f64>) -> Option<(String, bool)> {
    let estimate = comparison.estimate();
    Some((estimate.to_string(), range.contains(&estimate.geomean?)))
}
