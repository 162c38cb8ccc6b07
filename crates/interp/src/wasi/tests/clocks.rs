//! Reading the clocks, and sleeping.

use super::*;
use crate::ClockRate;

const REAL_TIME: u64 = 0;
const MONOTONIC: u64 = 1;
const CPU_TIMES: [u64; 2] = [2, 3];
const SECOND: u64 = 1_000_000_000;

fn at_rate(rate: u64) -> Environment {
    Environment {
        clock_rate: ClockRate(rate.try_into().unwrap()),
        ..Environment::default()
    }
}

impl Process<'_> {
    /// The call itself is one unit of work.
    fn time(&mut self, clock: u64) -> Result<u64, Refusal> {
        self.work += 1;
        self.call("clock_time_get", &[clock, 0, RESULT])
    }

    /// Waits for each clock, timeout and flags, and gives the index of the first that fires.
    fn sleep(&mut self, timers: &[[u64; 3]]) -> Result<u64, Refusal> {
        let mut words = Vec::new();
        for (index, &[clock, timeout, flags]) in (0..).zip(timers) {
            words.extend([index, 0]);
            words.extend((self.version == Version::Unstable).then_some(u64::MAX));
            words.extend([clock, timeout, 0, flags]);
        }
        let bytes = Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes));
        self.put(TEXTS[0], &bytes);
        self.work += 1;
        let arguments = [TEXTS[0], TEXTS[1], timers.len() as u64, RESULT];
        assert_eq!(self.call("poll_oneoff", &arguments)?, 1);
        Ok(self.number(TEXTS[1], 8))
    }
}

#[test]
fn time_is_work_at_the_rate_and_sleeps_take_no_cpu_time() {
    for version in [Version::Unstable, Version::Preview1] {
        let environment = at_rate(1);
        let mut process = Process::new(&environment);
        (process.version, process.work) = (version, 9);
        assert_eq!(process.time(MONOTONIC), Ok(10 * SECOND));
        let timers = [[MONOTONIC, 500 * SECOND, 0], [REAL_TIME, 100 * SECOND, 0]];
        assert_eq!(process.sleep(&timers), Ok(1));
        assert_eq!(process.time(MONOTONIC), Ok(112 * SECOND));
        assert_eq!(process.time(CPU_TIMES[0]), Ok(13 * SECOND));
        let deadline = [MONOTONIC, 200 * SECOND, 1];
        assert_eq!(process.sleep(&[deadline]), Ok(0));
        assert_eq!(process.time(REAL_TIME), Ok((946_684_800 + 201) * SECOND));
        assert_eq!(process.time(CPU_TIMES[1]), Ok(16 * SECOND));
    }
}

#[test]
fn the_resolution_is_the_least_step_at_every_rate() {
    for rate in [1, 3, 10_000_000, SECOND, 7 * SECOND, u64::MAX] {
        let environment = at_rate(rate);
        let mut process = Process::new(&environment);
        let readings = Vec::from_iter((0..20).map(|_| process.time(MONOTONIC).unwrap()));
        let least = readings.windows(2).map(|pair| pair[1] - pair[0]).min();
        let resolution = process.call("clock_res_get", &[MONOTONIC, RESULT]).unwrap();
        assert!(resolution > 0 && least == Some(resolution), "{rate}");
    }
}

#[test]
fn unknown_clocks_and_sleeps_that_cannot_end_are_invalid() {
    let environment = Environment::default();
    let mut process = Process::new(&environment);
    let invalid = errno(Errno::Invalid);
    assert_eq!(process.time(4), invalid);
    assert_eq!(process.call("clock_res_get", &[4, RESULT]), invalid);
    assert_eq!(process.sleep(&[[4, 1, 0]]), invalid);
    assert_eq!(process.sleep(&[[CPU_TIMES[0], 1, 0]]), invalid);
}
