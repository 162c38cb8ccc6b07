//! `[scratchpad]` and `[fragmentation]`.

use spillway_scratchpad::Work;

use super::values::{Keys, Reader};
use crate::{Experiment, FragmentationStudy, LatencyStudy};

const MOST_BUFFERS: u32 = 100_000;

/// Each brings its report with it.
pub(super) fn read(reader: &mut Reader, keys: Keys, seed: u64, experiment: &mut Experiment) {
    let known = ["capacities", "wrap", "latencies", "work"];
    experiment.scratchpad = keys
        .get("scratchpad")
        .and_then(|value| reader.table(value, &known))
        .map(|keys| {
            let latencies = keys.get("latencies").and_then(|value| {
                let latencies = reader.text(value)?.parse();
                reader.accept(value, latencies)
            });
            LatencyStudy {
                capacities: numbers(reader, keys, "capacities", 100)
                    .unwrap_or(vec![10, 25, 50, 75, 100]),
                wraps: keys
                    .get("wrap")
                    .and_then(|value| reader.flag(value))
                    .unwrap_or(false),
                latencies: latencies.unwrap_or_default(),
                work: work(reader, keys),
            }
        });
    let known = ["buffers", "instances", "work"];
    experiment.fragmentation = keys
        .get("fragmentation")
        .and_then(|value| reader.table(value, &known))
        .map(|keys| FragmentationStudy {
            buffers: numbers(reader, keys, "buffers", MOST_BUFFERS).unwrap_or(vec![50]),
            instances: keys
                .get("instances")
                .and_then(|value| reader.number(value, 1..=10_000))
                .unwrap_or(20),
            work: work(reader, keys),
            seed,
        });
    let reports = [
        ("scratchpad-latency", experiment.scratchpad.is_some()),
        (
            "scratchpad-fragmentation",
            experiment.fragmentation.is_some(),
        ),
    ];
    for (report, is_measured) in reports {
        if is_measured && !experiment.reports.iter().any(|name| name == report) {
            experiment.reports.push(report.to_owned());
        }
    }
}

fn numbers(reader: &mut Reader, keys: Keys, key: &str, most: u32) -> Option<Vec<u32>> {
    let mut list = reader.list(keys.get(key)?, |reader, value| {
        reader.number(value, 1..=most)
    });
    list.sort_unstable();
    Some(list)
}

fn work(reader: &mut Reader, keys: Keys) -> u32 {
    keys.get("work")
        .and_then(|value| reader.number(value, 0..=u32::MAX))
        .unwrap_or(Work::DEFAULT_MILLIONS)
}
