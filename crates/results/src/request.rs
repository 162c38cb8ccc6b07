//! The reports that an experiment asks for. The harness reads them from its file, and the report
//! crate makes them.

use crate::standard::COST;
use crate::{FieldRequest, Label, Metric};

#[derive(Clone, Debug, PartialEq)]
pub struct ReportRequest {
    /// What `reproduce` knows it by, and the stem of its files.
    pub name: String,
    pub description: String,
    /// The names under which `reproduce` makes it together with others.
    pub groups: Vec<String>,
    /// Other reports of the experiment, which `reproduce` makes whenever it makes this one.
    pub also: Vec<String>,
    pub kind: ReportKind,
}

impl ReportRequest {
    pub fn new(name: impl Into<String>, kind: ReportKind) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            groups: Vec::new(),
            also: Vec::new(),
            kind,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReportKind {
    /// Every observation, as CSV.
    Rows,
    /// Every recorded trial, as CSV.
    Trials,
    Table(TableRequest),
    Figure(FigureRequest),
    /// A report of a peculiar shape, which is written in Rust and found by its name.
    BuiltIn,
}

/// A `[[table]]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableRequest {
    pub kind: TableKind,
    pub caption: Option<String>,
    /// Without one, it has [that of its name](Label::of_report).
    pub label: Option<Label>,
    /// Those of a summary. With none, it has the usual ones.
    pub columns: Vec<ColumnRequest>,
    /// The same for totals or routines.
    pub fields: Vec<FieldRequest>,
    pub notes: Vec<String>,
    /// Whether the observations behind it are written too.
    pub with_routines: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableKind {
    /// Each series against the baseline.
    #[default]
    Summary,
    /// Each program's counts.
    Totals,
    /// Each routine's counts.
    Routines,
}

/// A column of a summary.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnRequest {
    /// In CSV and JSON.
    pub name: String,
    /// For people, who do not see a column that has none.
    pub heading: Option<String>,
    pub value: Statistic,
    /// The metrics whose sum the statistic is of, if it [takes any](Statistic::takes_metrics).
    pub of: Vec<&'static Metric>,
    pub decimals: Option<usize>,
}

impl ColumnRequest {
    /// The statistic under its own name and heading, and of the cost.
    pub fn of(value: Statistic) -> Self {
        Self::of_metrics(value, vec![&COST])
    }

    pub fn of_metrics(value: Statistic, of: Vec<&'static Metric>) -> Self {
        Self {
            name: value.name().to_owned(),
            heading: Some(value.heading(&of)),
            value,
            of,
            decimals: None,
        }
    }
}

/// What a summary can say of one series against the baseline, over the routines that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Machine,
    Registers,
    Weights,
    /// The series' label.
    Allocator,
    Guidance,
    Routines,
    /// 1 for the least geometric mean over routines, on that machine, with those registers and weights.
    Rank,
    MeanOverhead,
    /// The geometric mean of the operations over their bound.
    OverBound,
    /// Of the ratios to the baseline, like the five after it.
    Geomean,
    GeoStddev,
    TimesSigma,
    OverSigma,
    IntervalLow,
    IntervalHigh,
    /// The routines that have less than under the baseline.
    Better,
    Worse,
    Total,
    /// The total over the baseline's.
    TotalRatio,
    Mean,
    /// The mean for each operation that the routine executed before allocation.
    PerOperation,
    /// The programs in which some routine ran. What follows is of their totals.
    Programs,
    ProgramGeomean,
    ProgramIntervalLow,
    ProgramIntervalHigh,
    ProgramOverhead,
    ProgramPerOperation,
    /// As [`Self::Rank`], by [`Self::ProgramGeomean`].
    ProgramRank,
}

impl Statistic {
    /// Each under its name in experiment files.
    pub const ALL: [(&str, Statistic); 28] = [
        ("machine", Self::Machine),
        ("registers", Self::Registers),
        ("weights", Self::Weights),
        ("allocator", Self::Allocator),
        ("guidance", Self::Guidance),
        ("routines", Self::Routines),
        ("rank", Self::Rank),
        ("mean_overhead", Self::MeanOverhead),
        ("over_bound", Self::OverBound),
        ("geomean", Self::Geomean),
        ("geo_stddev", Self::GeoStddev),
        ("times_sigma", Self::TimesSigma),
        ("over_sigma", Self::OverSigma),
        ("ci_low", Self::IntervalLow),
        ("ci_high", Self::IntervalHigh),
        ("better", Self::Better),
        ("worse", Self::Worse),
        ("total", Self::Total),
        ("total_ratio", Self::TotalRatio),
        ("mean", Self::Mean),
        ("per_op", Self::PerOperation),
        ("programs", Self::Programs),
        ("program_geomean", Self::ProgramGeomean),
        ("program_ci_low", Self::ProgramIntervalLow),
        ("program_ci_high", Self::ProgramIntervalHigh),
        ("program_overhead", Self::ProgramOverhead),
        ("program_per_op", Self::ProgramPerOperation),
        ("program_rank", Self::ProgramRank),
    ];

    pub fn name(self) -> &'static str {
        let named = Self::ALL.iter().find(|(_, other)| *other == self);
        named.expect("every statistic is listed").0
    }

    pub fn takes_metrics(self) -> bool {
        use Statistic::*;
        let is_key = matches!(self, Machine | Registers | Weights | Allocator | Guidance);
        !is_key
            && !matches!(self, Routines | Rank | MeanOverhead | OverBound)
            && !matches!(self, Programs | ProgramOverhead | ProgramRank)
    }
}

/// A `[[figure]]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FigureRequest {
    pub kind: FigureKind,
    pub caption: Option<String>,
    pub x: Axis,
    pub y: Measure,
    pub by: Average,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FigureKind {
    #[default]
    Bars,
    Lines,
}

/// What lies along a figure's horizontal axis.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    #[default]
    Registers,
    /// Each program, and then the mean over them.
    Program,
    /// The values of the varied key of that name.
    Varied(String),
}

/// What a figure's means are over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Average {
    /// Those that ran.
    #[default]
    Routines,
    /// By their totals.
    Programs,
}

/// What a figure shows the mean of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The metric over the baseline's. The mean is geometric, and has a 95% interval.
    Relative(&'static Metric),
    /// What allocation adds to the operations executed.
    Overhead,
    Mean(&'static Metric),
    /// Each kind of spill code, as a share of the operations executed before allocation.
    SpillCode,
}

impl Default for Measure {
    fn default() -> Self {
        Self::Relative(&COST)
    }
}

impl Measure {
    pub fn metric(self) -> Option<&'static Metric> {
        match self {
            Self::Relative(metric) | Self::Mean(metric) => Some(metric),
            Self::Overhead | Self::SpillCode => None,
        }
    }
}
