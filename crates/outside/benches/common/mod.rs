//! What the benchmarks share.

pub(crate) mod shapes;

use std::time::{Duration, Instant};

use spillway_alloc::Spec;
use spillway_harness::AllocatorInput;
use spillway_ir::{Machine, MachineKind, Routine};

/// Whether the command line names this part, or none.
pub(crate) fn is_wanted(part: &str) -> bool {
    let named: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    named.is_empty() || named.iter().any(|name| name == part)
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    let result = work();
    (result, started.elapsed())
}

pub(crate) fn flat(k: u32) -> Machine {
    Machine::new(MachineKind::flat(), k).unwrap()
}

/// The time is that of the column `micros`.
pub(crate) fn allocate(routine: &Routine, spec: &Spec, machine: Machine) -> (Routine, Duration) {
    let timed = spillway_harness::run_allocator(AllocatorInput::new("", routine), spec, machine);
    timed
        .map(|timed| (timed.allocation.routine, timed.time))
        .unwrap()
}

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "one benchmark has only the first kind")]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// Shown for comparison.
    None,
}

/// Measurements against their targets.
pub(crate) struct Results(Vec<[String; 6]>);

impl Results {
    pub(crate) fn new() -> Self {
        Self(vec![
            ["measure", "on", "value", "target", "verdict", "from"].map(String::from),
        ])
    }

    /// `from` gives the figures behind a ratio.
    pub(crate) fn add(
        &mut self,
        measure: &str,
        on: &str,
        value: f64,
        target: Target,
        from: String,
    ) {
        let (target, is_met) = match target {
            Target::AtMost(limit) => (format!("<= {limit}"), Some(value <= limit)),
            Target::AtLeast(limit) => (format!(">= {limit}"), Some(value >= limit)),
            Target::None => (String::new(), None),
        };
        let verdict = is_met.map_or("", |is_met| if is_met { "met" } else { "MISSED" });
        self.0
            .push([measure, on, &format!("{value:.3}"), &target, verdict, &from].map(String::from));
    }

    pub(crate) fn add_ratio(
        &mut self,
        measure: &str,
        on: &str,
        times: [Duration; 2],
        target: Target,
    ) {
        let [ours, theirs] = times;
        self.add(
            measure,
            on,
            ours.div_duration_f64(theirs),
            target,
            format!("{ours:.1?} / {theirs:.1?}"),
        );
    }

    pub(crate) fn print(&self) {
        let width = |at: usize| self.0.iter().map(|row| row[at].len()).max().unwrap_or(0);
        for row in self.0.iter().filter(|_| self.0.len() > 1) {
            let cells = row
                .iter()
                .enumerate()
                .map(|(at, cell)| format!("{cell:0$}  ", width(at)));
            println!("{}", String::from_iter(cells).trim_end());
        }
    }
}
