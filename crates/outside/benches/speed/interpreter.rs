//! The interpreter, profiling, against wasmi. Both times include lowering to their own code.

use std::time::Duration;

use crate::common::{Results, Target, timed};
use crate::workload::Workload;

const RUNS: usize = 9;

pub(crate) fn measure(workload: &Workload, results: &mut Results) {
    let mut totals = [Duration::ZERO; 2];
    for module in &workload.modules {
        let mut least = [Duration::MAX; 2];
        for _ in 0..RUNS {
            let (ran, ours) =
                timed(|| spillway_interp::capture(&module.program, module.input.as_bytes()));
            let (printed, theirs) = timed(|| (workload.under_wasmi)(&module.wasm, &module.input));
            assert_eq!(ran.unwrap().1, printed.as_bytes());
            least = [least[0].min(ours), least[1].min(theirs)];
        }
        totals = [totals[0] + least[0], totals[1] + least[1]];
    }
    results.add_ratio(
        "interpreter / wasmi",
        workload.name,
        totals,
        Target::AtMost(1.5),
    );
}
