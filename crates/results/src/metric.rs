//! The declaration of a metric.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Something that is measured of an allocation. Every value is a whole number, so sums are exact.
#[derive(Debug, PartialEq, Eq)]
pub struct Metric {
    /// Its column in CSV, and its key in JSON and in the store.
    pub name: &'static str,
    pub unit: Unit,
    pub sum: Sum,
    pub section: Section,
}

/// What a value counts, and so how it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Operations,
    /// Operations with weights, or a spiller's estimate of them.
    Cost,
    Cycles,
    Microseconds,
    Slots,
    Bytes,
    /// Of anything else, such as values or trials.
    Count,
    /// Shown in percent, with three decimals.
    ThousandthsOfPercent,
    /// The value is a position among these words.
    Choice(&'static [&'static str]),
}

impl Unit {
    /// What a value is divided by when it is shown.
    pub fn scale(self) -> f64 {
        match self {
            Unit::ThousandthsOfPercent => 1000.0,
            _ => 1.0,
        }
    }
}

/// What a program's value is, given those of its routines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sum {
    Total,
    /// It means something for one routine only.
    Never,
}

/// Where a metric's column stands in a table of observations. The column is there if any row has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Counts,
    Frame,
    /// What an allocator tells of its own work.
    Allocator,
    Bound,
    /// What only an execution can measure.
    Execution,
    /// Only in the tables that ask for it by name.
    OnRequest,
}

/// Declares metrics: for each, its name, [`Unit`], [`Sum`] and [`Section`].
///
/// ```
/// use spillway_results::{Metrics, metrics};
///
/// metrics! {
///     /// How often the interference graph was built.
///     pub ROUNDS = "rounds", Count, Total, Allocator;
/// }
/// let measured = Metrics::default().with(&ROUNDS, 3);
/// assert_eq!(measured.get(&ROUNDS), Some(3));
/// ```
#[macro_export]
macro_rules! metrics {
    ($($(#[$doc:meta])* $visibility:vis $id:ident =
        $name:literal, $unit:ident $(($words:expr))?, $sum:ident, $section:ident;)*) => {
        $(
            $(#[$doc])*
            $visibility static $id: $crate::Metric = $crate::Metric {
                name: $name,
                unit: $crate::Unit::$unit $((&$words))?,
                sum: $crate::Sum::$sum,
                section: $crate::Section::$section,
            };
        )*
        $crate::inventory::submit!($crate::Declared {
            file_and_line: (file!(), line!()),
            metrics: &[$(&$id),*],
        });
    };
}

/// The metrics of one use of [`metrics!`].
#[doc(hidden)]
pub struct Declared {
    pub file_and_line: (&'static str, u32),
    pub metrics: &'static [&'static Metric],
}

inventory::collect!(Declared);

impl Metric {
    /// Every metric that is declared anywhere, in the order of their columns.
    pub fn all() -> &'static [&'static Metric] {
        static ALL: LazyLock<Vec<&Metric>> = LazyLock::new(|| {
            let mut declared = Vec::from_iter(inventory::iter::<Declared>);
            // The linker's order is arbitrary.
            declared.sort_by_key(|declared| declared.file_and_line);
            let mut all = Vec::from_iter(declared.iter().flat_map(|it| it.metrics).copied());
            all.sort_by_key(|metric| metric.section);
            let mut names = HashSet::new();
            for metric in &all {
                assert!(
                    names.insert(metric.name),
                    "two metrics are called `{}`",
                    metric.name
                );
            }
            all
        });
        &ALL
    }

    pub fn named(name: &str) -> Option<&'static Metric> {
        Self::all()
            .iter()
            .copied()
            .find(|metric| metric.name == name)
    }
}
