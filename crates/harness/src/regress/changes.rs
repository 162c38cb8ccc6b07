//! How today's counts differ from the recorded ones.

use std::collections::BTreeSet;

use super::record::{Count, Key, Records, Setup};

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The program ends in another way, so nothing was counted.
    Ending,
    /// It prints or writes something else, so its counts are those of other work.
    Output,
    /// The routine ran, and no longer does.
    Unreached,
    Worse,
    Gone,
    Tolerated,
    Better,
    New,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Change::Ending => "ending",
            Change::Output => "output",
            Change::Unreached => "unreached",
            Change::Worse => "worse",
            Change::Gone => "gone",
            Change::Tolerated => "tolerated",
            Change::Better => "better",
            Change::New => "new",
        }
    }

    fn between(before: Option<Count>, now: Option<Count>, tolerance: f64) -> Option<Self> {
        let (before, now) = match (before, now) {
            (None, _) => return Some(Change::New),
            (_, None) => return Some(Change::Gone),
            (Some(before), Some(now)) => (before, now),
        };
        let worst = percentages(before, now)
            .into_iter()
            .flatten()
            .fold(0.0, f64::max);
        match worst {
            _ if before.ops > 0 && now.ops == 0 => Some(Change::Unreached),
            _ if before
                .output
                .zip(now.output)
                .is_some_and(|(before, now)| before != now) =>
            {
                Some(Change::Output)
            }
            _ if (before.ops, before.normalised) == (now.ops, now.normalised) => None,
            _ if worst > tolerance => Some(Change::Worse),
            _ if worst > 0.0 => Some(Change::Tolerated),
            _ => Some(Change::Better),
        }
    }
}

/// By how much the count and the normalised count grew. From zero, that is infinite.
fn percentages(before: Count, now: Count) -> [Option<f64>; 2] {
    let growth = |before: u64, now: u64| match i128::from(now) - i128::from(before) {
        0 => 0.0,
        more => (100 * more) as f64 / before as f64,
    };
    let ratios = before.normalised.zip(now.normalised);
    [
        Some(growth(before.ops, now.ops)),
        ratios.map(|(before, now)| growth(before.0, now.0)),
    ]
}

pub fn counts(number: usize) -> String {
    format!("{number} count{}", if number == 1 { "" } else { "s" })
}

pub struct Moved {
    pub change: Change,
    pub key: Key,
    pub before: Option<Count>,
    pub now: Option<Count>,
}

impl Moved {
    /// By how many percent the count and the normalised count grew, where that is finite.
    pub fn growth(&self) -> [Option<f64>; 2] {
        let both = self.before.zip(self.now);
        let grew = both.map_or([None; 2], |(before, now)| percentages(before, now));
        grew.map(|percent| percent.filter(|percent| percent.is_finite()))
    }
}

pub struct Changes {
    pub moved: Vec<Moved>,
    pub recorded: usize,
}

impl Changes {
    /// `failed` has the programs whose runs ended in another way than they should.
    pub(super) fn new(
        recorded: &Records,
        measured: &Records,
        failed: &BTreeSet<&Setup>,
        tolerance: f64,
    ) -> Self {
        let keys: BTreeSet<&Key> = recorded.keys().chain(measured.keys()).collect();
        let compare = |key: &Key| {
            let (before, now) = (recorded.get(key).copied(), measured.get(key).copied());
            let change = match failed.contains(&key.setup) {
                true => Change::Ending,
                false => Change::between(before, now, tolerance)?,
            };
            Some(Moved {
                change,
                key: key.clone(),
                before,
                now,
            })
        };
        let mut moved: Vec<_> = keys.into_iter().filter_map(compare).collect();
        moved.sort_by_key(|moved| moved.change);
        Self {
            moved,
            recorded: recorded.len(),
        }
    }

    pub fn fail(&self) -> bool {
        self.moved.iter().any(|moved| {
            !matches!(
                moved.change,
                Change::Tolerated | Change::Better | Change::New
            )
        })
    }

    /// Such as "40 counts: 1 worse, 2 new".
    pub fn tally(&self) -> String {
        let kinds = self.moved.chunk_by(|a, b| a.change == b.change);
        let kinds: Vec<_> = kinds
            .map(|kind| match kind[0].change {
                Change::Ending => {
                    format!("{} of a program that now ends in another way", kind.len())
                }
                Change::Output => format!("{} of a program whose output differs", kind.len()),
                Change::Unreached => format!("{} of routines that no longer run", kind.len()),
                change => format!("{} {}", kind.len(), change.name()),
            })
            .collect();
        let kinds = if kinds.is_empty() {
            "nothing moved".to_owned()
        } else {
            kinds.join(", ")
        };
        format!("{}: {kinds}", counts(self.recorded))
    }

    /// What to tell someone whose check passed.
    pub fn verdict(&self) -> String {
        let has = |change| self.moved.iter().any(|moved| moved.change == change);
        let advice = if has(Change::Tolerated) {
            " Nothing is worse by more than the tolerance."
        } else if has(Change::Better) {
            " Counts only got better; --bless keeps the gain."
        } else if has(Change::New) {
            " --bless records what is new."
        } else {
            ""
        };
        format!("Checked {}.{advice}", self.tally())
    }
}
