//! The limit on a guest's time.
//!
//! Wasmtime can interrupt a guest only through checks in its code, which would change what we measure.
//! So a guest that runs too long ends the process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);
/// Far fewer than a processor runs in a second, even with counters, so that the limit on operations
/// decides for any program that ends.
const OPS_PER_SECOND: u64 = 200_000_000;
const LEAST_SECONDS: u64 = 2;

/// Does `run`. Time does not count while `is_waiting`, as for input.
pub(crate) fn watch<T>(max_ops: u64, is_waiting: &AtomicBool, run: impl FnOnce() -> T) -> T {
    let seconds = (max_ops / OPS_PER_SECOND).max(LEAST_SECONDS);
    let (running, ended) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut spent = Duration::ZERO;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                spent += TICK * u32::from(!is_waiting.load(Ordering::Relaxed));
                if spent.as_secs() >= seconds {
                    eprintln!("error: stopped the program after {seconds} seconds; raise --max-ops if it does end");
                    std::process::exit(2);
                }
            }
        });
        let _running = running;
        run()
    })
}
