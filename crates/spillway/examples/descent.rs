//! A search strategy: it tries every setting of one parameter after another, and keeps the best.

use std::process::ExitCode;

use spillway::{Plugin, Strategy};

struct Descent {
    /// Each parameter with each setting but its first, in reverse order of trial.
    changes: Vec<(usize, u32)>,
    next: Option<Vec<u32>>,
    best: (u64, Vec<u32>),
}

impl Strategy for Descent {
    const NAME: &str = "descent";
    const DESCRIPTION: &str = "One pass of coordinate descent";

    fn start(sizes: &[u32], _seed: u64) -> Self {
        let settings = |at| (1..sizes[at]).map(move |setting| (at, setting));
        let origin = vec![0; sizes.len()];
        Self {
            changes: (0..sizes.len()).flat_map(settings).rev().collect(),
            next: Some(origin.clone()),
            best: (u64::MAX, origin),
        }
    }

    fn ask(&mut self) -> Option<Vec<u32>> {
        self.next.clone()
    }

    fn tell(&mut self, cost: u64) {
        if let Some(point) = self.next.take().filter(|_| cost < self.best.0) {
            self.best = (cost, point);
        }
        self.next = self.changes.pop().map(|(at, setting)| {
            let mut point = self.best.1.clone();
            point[at] = setting;
            point
        });
    }
}

fn main() -> ExitCode {
    spillway::main_with([Plugin::strategy::<Descent>()])
}
