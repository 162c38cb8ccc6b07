//! What a decoupled allocator decided, in the terms of the spill-everywhere model.

use crate::row::RowColumn;
use crate::{Cell, Row};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spilling {
    pub values: u32,
    pub cost: u64,
    /// A cost that no spiller's is below, if the allocator sought one.
    pub bound: Option<u64>,
    /// Whether optimal spill sets nest between this k and the next, if that was decided.
    pub nests: Option<bool>,
    pub offline: Option<Offline>,
}

/// What the offline stage of a split allocator found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offline {
    pub spilled: u32,
    pub cost: u64,
    pub is_optimal: bool,
    pub annotated: u32,
}

impl Spilling {
    pub(crate) fn is_proven(self) -> bool {
        self.bound == Some(self.cost)
    }

    /// How much of the cost may be needless, in percent. It rounds up, so only a proof gives 0.
    pub(crate) fn gap(self) -> Option<f64> {
        let share = (self.cost - self.bound?) as f64 / self.cost.max(1) as f64;
        Some((share * 1e5).ceil() / 1e3)
    }
}

const COLUMNS: [RowColumn<Cell>; 3] = [
    ("spill_cost", |row| row.spilling.map(|it| it.cost).into()),
    ("proven", |row| {
        row.spilling
            .filter(|it| it.bound.is_some())
            .map(|it| it.is_proven().to_string())
            .into()
    }),
    ("gap", |row| {
        Cell::optional_real(row.spilling.and_then(Spilling::gap), 3)
    }),
];

/// Those that some row has a value for.
pub(crate) fn columns(rows: &[Row]) -> &'static [RowColumn<Cell>] {
    let mut all = rows.iter().filter_map(|row| row.spilling).peekable();
    match all.peek() {
        None => &[],
        Some(_) => {
            &COLUMNS[..if all.any(|it| it.bound.is_some()) {
                3
            } else {
                1
            }]
        }
    }
}
