//! How today's counts differ from the recorded ones.

use std::collections::BTreeSet;

use spillway_report::{Cell, Table};

use super::record::{Count, Key, Records, Setup};

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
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
    fn name(self) -> &'static str {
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

pub(super) fn counts(number: usize) -> String {
    format!("{number} count{}", if number == 1 { "" } else { "s" })
}

struct Moved<'a> {
    change: Change,
    key: &'a Key,
    before: Option<Count>,
    now: Option<Count>,
}

pub(super) struct Changes<'a> {
    moved: Vec<Moved<'a>>,
    recorded: usize,
}

impl<'a> Changes<'a> {
    /// `failed` has the programs whose runs ended in another way than they should.
    pub(super) fn new(
        recorded: &'a Records,
        measured: &'a Records,
        failed: &BTreeSet<&Setup>,
        tolerance: f64,
    ) -> Self {
        let keys: BTreeSet<&Key> = recorded.keys().chain(measured.keys()).collect();
        let compare = |key: &'a Key| {
            let (before, now) = (recorded.get(key).copied(), measured.get(key).copied());
            let change = match failed.contains(&key.setup) {
                true => Change::Ending,
                false => Change::between(before, now, tolerance)?,
            };
            Some(Moved {
                change,
                key,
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

    pub(super) fn is_empty(&self) -> bool {
        self.moved.is_empty()
    }

    pub(super) fn fail(&self) -> bool {
        self.moved.iter().any(|moved| {
            !matches!(
                moved.change,
                Change::Tolerated | Change::Better | Change::New
            )
        })
    }

    pub(super) fn table(&self) -> Table {
        let columns = "change,program,routine,allocator,machine,registers,ops_before,ops,percent,\
                       normalised_before,normalised,normalised_percent";
        let mut table = Table::new(columns.split(','));
        for &Moved {
            change,
            key,
            before,
            now,
        } in &self.moved
        {
            let grew = before
                .zip(now)
                .map_or([None; 2], |(before, now)| percentages(before, now));
            let [ops, normalised] =
                grew.map(|percent| Cell::optional_real(percent.filter(|p| p.is_finite()), 4));
            table.push([
                change.name().into(),
                (&key.setup.program).into(),
                (&key.routine).into(),
                key.method.to_string().into(),
                (&key.setup.machine).into(),
                key.registers.into(),
                before.map(|count| count.ops).into(),
                now.map(|count| count.ops).into(),
                ops,
                before.and_then(|count| count.normalised).into(),
                now.and_then(|count| count.normalised).into(),
                normalised,
            ]);
        }
        table
    }

    /// Such as "40 counts: 1 worse, 2 new".
    pub(super) fn tally(&self) -> String {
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
    pub(super) fn verdict(&self) -> String {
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
