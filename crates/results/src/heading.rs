//! What people see above a column, in place of its name in CSV.

use crate::standard::COST;
use crate::{Metric, Statistic};

/// The names that do not make a heading by themselves.
const HEADINGS: [(&str, &str); 20] = [
    ("registers", "k"),
    ("ratio", "Ratio to baseline"),
    ("size", "Size before"),
    ("code_size", "Size after"),
    ("base", "Executed before"),
    ("ops", "Executed"),
    ("remats", "Recomputed"),
    ("saves", "Saves and restores"),
    ("frame", "Frame slots"),
    ("bound", "Lower bound"),
    ("bound_kind", "Kind of bound"),
    ("micros", "Time (µs)"),
    ("spill_cost", "Estimated spill cost"),
    ("spill_bound", "Bound on spill cost"),
    ("proven", "Proven optimal"),
    ("gap", "Gap %"),
    ("offline_spilled", "Spilled offline"),
    ("moving", "Latency of transfers"),
    ("max_size", "Most bytes live"),
    ("needed", "Capacity needed"),
];

/// Of a metric, or of another column of totals or of routines.
pub fn heading_of(name: &str) -> String {
    if let Some((_, heading)) = HEADINGS.iter().find(|known| known.0 == name) {
        return (*heading).to_owned();
    }
    let words = name.replace('_', " ");
    let mut letters = words.chars();
    let initial = letters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(letters).collect()
}

impl Statistic {
    /// It says whether the statistic is over routines or over programs, and of which metrics.
    pub fn heading(self, of: &[&Metric]) -> String {
        use Statistic::*;
        let words = match self {
            Machine | Registers | Weights | Allocator | Guidance | Routines | Programs => {
                return heading_of(self.name());
            }
            Rank => "Routine rank",
            MeanOverhead => "Routine overhead",
            OverBound => "Routine ratio to bound",
            Geomean => "Routine geomean",
            GeoStddev => "Routine σ",
            TimesSigma => "Routine ×σ",
            OverSigma => "Routine /σ",
            IntervalLow => "Routine 95% from",
            IntervalHigh => "Routine 95% to",
            Better => "Routines better",
            Worse => "Routines worse",
            Total => "Total",
            TotalRatio => "Ratio of totals",
            Mean => "Routine mean",
            PerOperation => "Routine mean per operation",
            ProgramGeomean => "Program geomean",
            ProgramIntervalLow => "Program 95% from",
            ProgramIntervalHigh => "Program 95% to",
            ProgramOverhead => "Program overhead",
            ProgramPerOperation => "Program mean per operation",
            ProgramRank => "Program rank",
        };
        // A comparison is of the cost unless it says otherwise. An amount always says what it is of.
        if of == [&COST] && !matches!(self, Total | Mean | PerOperation | ProgramPerOperation) {
            return words.to_owned();
        }
        let metrics = of.iter().map(|it| heading_of(it.name).to_lowercase());
        format!("{words}: {}", Vec::from_iter(metrics).join(" + "))
    }
}
