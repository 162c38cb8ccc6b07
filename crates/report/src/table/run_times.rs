//! Measured running times, each against the baseline's.

use spillway_results::{Key, RunTime};

use super::{Cell, Table};
use crate::statistics::{Interval, geomean};

/// Some ratios of running time: their geometric mean, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeRatio {
    pub(crate) mean: f64,
    pub(crate) interval: Option<Interval>,
}

impl TimeRatio {
    /// Over the program's layouts.
    pub(crate) fn of(time: &RunTime) -> Option<Self> {
        Self::of_ratios(&Vec::from_iter(time.samples.iter().map(|it| it.ratio)))
    }

    /// Of the mean over these very programs, so the interval is of the measurement alone. Each of its
    /// samples takes one layout of every program.
    pub(crate) fn over_programs(times: &[&RunTime]) -> Option<Self> {
        let layouts = 0..times.first()?.samples.len();
        let means = layouts.filter_map(|nth| geomean(times.iter().map(|it| it.samples[nth].ratio)));
        Self::of_ratios(&Vec::from_iter(means))
    }

    fn of_ratios(ratios: &[f64]) -> Option<Self> {
        Some(Self {
            mean: geomean(ratios.iter().copied())?,
            interval: Interval::of_few(ratios.iter().copied()),
        })
    }

    pub(crate) fn cells(ratio: Option<Self>, decimals: usize) -> [Cell; 3] {
        let interval = ratio.and_then(|it| it.interval);
        let values = [
            ratio.map(|it| it.mean),
            interval.map(|it| it.low),
            interval.map(|it| it.high),
        ];
        values.map(|value| Cell::optional_real(value, decimals))
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self.interval {
            Some(Interval { high: ..1.0, .. }) => Verdict::Faster,
            Some(Interval { low, .. }) if low > 1.0 => Verdict::Slower,
            _ => Verdict::Unclear,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Faster,
    Slower,
    Unclear,
}

impl Verdict {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Verdict::Faster => "faster",
            Verdict::Slower => "slower",
            Verdict::Unclear => "within the noise",
        }
    }
}

pub(crate) fn seconds(time: &RunTime) -> Option<f64> {
    geomean(time.samples.iter().map(|it| it.seconds))
}

/// `keys` has one for each row. The baseline's row has the control.
pub(super) fn add_time_columns(table: &mut Table, keys: &[&Key], times: &[RunTime]) {
    let time = |row: usize| {
        times.iter().find(|time| {
            time.key
                == Key {
                    routine: Key::WHOLE_PROGRAM.to_owned(),
                    ..keys[row].clone()
                }
        })
    };
    let times = Vec::from_iter((0..keys.len()).map(time));
    table.add_column("seconds", |row| {
        Cell::optional_real(times[row].and_then(seconds), 6)
    });
    for (nth, name) in ["time_ratio", "time_low", "time_high"]
        .into_iter()
        .enumerate()
    {
        table.add_column(name, |row| {
            TimeRatio::cells(times[row].and_then(TimeRatio::of), 4)[nth].clone()
        });
    }
}

pub(crate) fn processor_note(processor: Option<&str>) -> String {
    format!(
        "Times are thread CPU times of whole programs, on {}.",
        processor.unwrap_or("one computer")
    )
}

/// For people: a row for each program and series, and then the means over programs.
pub fn run_times_table(times: &[RunTime], baseline: &str, processor: Option<&str>) -> Table {
    let mut table = Table::new([
        "program",
        "k",
        "allocator",
        "seconds",
        "ratio",
        "low",
        "high",
        "verdict",
    ]);
    let mut push = |program: &str, key: &Key, seconds, ratio: Option<TimeRatio>| {
        let (label, is_control) = (key.series.label.as_str(), key.series.label == baseline);
        let verdict = if is_control {
            "the control"
        } else {
            ratio.map_or("", |it| it.verdict().words())
        };
        let first = [
            program.into(),
            key.machine.k().into(),
            label.into(),
            Cell::optional_real(seconds, 6),
        ];
        table.push(
            first
                .into_iter()
                .chain(TimeRatio::cells(ratio, 3))
                .chain([verdict.into()]),
        );
    };
    for time in times {
        push(
            &time.key.program,
            &time.key,
            seconds(time),
            TimeRatio::of(time),
        );
    }
    for first in times
        .iter()
        .filter(|it| it.key.program == times[0].key.program)
    {
        let case = |key: &Key| (key.series.label.clone(), key.machine, key.weights);
        let alike = Vec::from_iter(times.iter().filter(|it| case(&it.key) == case(&first.key)));
        if alike.len() > 1 {
            push(
                "geometric mean",
                &first.key,
                None,
                TimeRatio::over_programs(&alike),
            );
        }
    }
    let layouts = times.first().map_or(0, |it| it.samples.len());
    let notes = [
        processor_note(processor),
        format!("`low` and `high` bound a 95% interval over {layouts} layouts of the code."),
        format!("The control is {baseline} against itself, in other layouts."),
    ];
    table
        .with_title(format!("Running time, relative to {baseline}"))
        .with_notes(notes)
}
