//! Running times of machine code, each as a ratio to a baseline's. They are never stored.
//!
//! A computer's speed drifts, so the builds take turns, and each is compared with the baseline's turn
//! of the same round. The same code runs faster or slower at another address, so each build is
//! emitted in several layouts of its own. A layout gives one sample, and their spread the interval.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use spillway_alloc::Spec;
use spillway_ir::SecondaryMap;
use spillway_results::TimeSample;

use super::jobs::all_or_first_error;
use super::site::Site;
use crate::native::{Code, Executable, Layout};
use crate::{Error, Subject};

/// A turn repeats a short program until it has run for this long.
const SHORTEST_TURN: Duration = Duration::from_millis(10);
const MOST_REPEATS: u32 = 200;

/// As Liu (2009) has it, however many run at once.
const SIMULTANEOUS_RUNS: u32 = 8;

/// Two measurements at once would share caches and memory.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) layouts: usize,
    pub(super) rounds: usize,
}

impl Effort {
    pub(super) const REPORTED: Self = Self {
        layouts: 12,
        rounds: 5,
    };
    pub(super) const TRIAL: Self = Self {
        layouts: 3,
        rounds: 3,
    };
}

/// One program under one series, in several layouts.
pub(super) struct Builds<'a> {
    series: &'a str,
    site: &'a Site,
    layouts: Vec<Box<dyn Executable>>,
}

impl<'a> Builds<'a> {
    /// `parts` are some routines of one program. Builds with different seeds share no layout.
    pub(super) fn new(
        series: &'a str,
        parts: &[(&'a Site, &Spec)],
        seed: u64,
        effort: Effort,
    ) -> Result<Self, Error> {
        let allocate = |&(site, spec): &(&Site, &Spec)| {
            Ok((
                site.id,
                Code::new(spec, site.allocate(spec)?.allocation.routine),
            ))
        };
        let mut code = SecondaryMap::new();
        for (id, allocated) in all_or_first_error(parts.par_iter().map(allocate).collect())? {
            code[id] = allocated;
        }
        let count = effort.layouts;
        let layouts = (0..count).map(|nth| Layout::Padded { seed, nth, count });
        let site = parts[0].0;
        let native = site
            .subject
            .native
            .as_ref()
            .expect("the plan times only machine code");
        let layouts = native.emit(site.machine, &code, &Vec::from_iter(layouts))?;
        Ok(Self {
            series,
            site,
            layouts,
        })
    }

    /// The least time of so many runs, each of which must do as the profiled one did.
    fn turn(&self, layout: usize, repeats: u32) -> Result<Duration, Error> {
        let subject: &Subject = &self.site.subject;
        let (native, recording) = subject
            .native
            .as_ref()
            .zip(subject.recording())
            .expect("it has run");
        let run = |least: Duration, _| {
            Ok(least.min(recording.repeat_natively(native, &*self.layouts[layout])?))
        };
        let least = (0..repeats).try_fold(Duration::MAX, run);
        let least = least.map_err(|difference| Error::Diverged {
            program: subject.name.clone(),
            series: self.series.to_owned(),
            k: self.site.machine.k(),
            difference,
        })?;
        Ok(least.max(Duration::from_nanos(1)))
    }
}

/// The seconds of each of several runs, of which `copies` go on at a time.
pub(super) fn simultaneously(builds: &Builds, copies: u32) -> Result<Vec<f64>, Error> {
    let _alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let runs = |_| {
        (0..SIMULTANEOUS_RUNS.div_ceil(copies))
            .map(|_| builds.turn(0, 1))
            .collect::<Vec<_>>()
    };
    let times = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..copies).map(|copy| scope.spawn(move || runs(copy))));
        Vec::from_iter(
            threads
                .into_iter()
                .flat_map(|thread| thread.join().expect("a run does not panic")),
        )
    });
    times
        .into_iter()
        .map(|time| Ok(time?.as_secs_f64()))
        .collect()
}

/// The samples of each of the `others`.
pub(super) fn compare(
    baseline: &Builds,
    others: &[Builds],
    effort: Effort,
) -> Result<Vec<Vec<TimeSample>>, Error> {
    let _alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let repeats = SHORTEST_TURN.div_duration_f64(baseline.turn(0, 1)?).ceil() as u32;
    let repeats = repeats.clamp(1, MOST_REPEATS);
    let all = Vec::from_iter([baseline].into_iter().chain(others));
    // By layout, build and round.
    let mut seconds = vec![vec![Vec::new(); all.len()]; baseline.layouts.len()];
    for round in 0..effort.rounds {
        for (layout, seconds) in seconds.iter_mut().enumerate() {
            // Each build goes first equally often.
            for nth in (0..all.len()).map(|turn| (turn + round + layout) % all.len()) {
                seconds[nth].push(all[nth].turn(layout, repeats)?.as_secs_f64());
            }
        }
    }
    let sample = |(own, baseline): (&Vec<f64>, &Vec<f64>)| TimeSample {
        seconds: median(own.clone()),
        ratio: median(
            own.iter()
                .zip(baseline)
                .map(|(own, baseline)| own / baseline)
                .collect(),
        ),
    };
    let samples = (1..all.len()).map(|nth| {
        seconds
            .iter()
            .map(|builds| sample((&builds[nth], &builds[0])))
            .collect()
    });
    Ok(samples.collect())
}

/// Of an odd number.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
